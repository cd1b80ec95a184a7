"""Tell a question from a statement, and a question from the politeness around it."""

from __future__ import annotations

import re

from hillock.english import amounts, lexicon
from hillock.english.text import stem, words
from hillock.english.wording import is_past

_WH = "(?:who|whom|whose|what|which|when|where|why|how|if|whether)"
_ASKING = (
    r"(?:(?:tell|telling|remind|reminding|show|give) (?:me|us)|know|knew|wonder|wondering|wondered"
    r"|ask|asking|recall|remember|forgot|forget|forgotten|find out|check|confirm|say|curious|idea"
    r"|look up|explain)"
)
# Lower case only, so that a title such as "I Know What You Did" is left alone.
_EMBEDDING = re.compile(rf"\b{_ASKING}(?: again| please| exactly)?[,:]? (?=(?i:{_WH})\b)")
_REQUEST = re.compile(
    r"(?:^|\b(?:can|could|would|will|do) you (?:\w+ ){0,3}?|\bplease |\bto |\bmind )"
    r"(?:(?:tell|telling|remind|reminding|show|give)(?: me| us)(?: of)?|know|name|list|give) ",
    re.I,
)
_CLAUSE_BREAK = re.compile(r"(?<=[,;:!?])\s+|(?<=\w{4}\.)\s+|\s+[-–—]+\s+")
_SPECIFIC = re.compile(r"\d|(?<=\s)(?!I\b|Hillock)[A-Z]")
_CONTRACTIONS = (
    (
        re.compile(r"\b(who|what|where|when|how|it|that|there)(?:['’]s|(?<!\bit)s)\b", re.I),
        r"\1 is",
    ),
    (re.compile(r"\b(who|what|where|we|they)['’]re\b", re.I), r"\1 are"),
    (re.compile(r"\b([Ii])['’]m\b(?! [A-Z])"), r"\1 am"),
    (re.compile(r"\b([Ii](?=['’]?ve)|we(?=['’]ve))['’]?ve\b(?! [A-Z])"), r"\1 have"),
    (re.compile(r"\b(can)(?:['’]t|not)\b"), r"\1 not"),
    (re.compile(r"\b(is|are|was|were|do|does|did|has|have|should)n['’]t\b"), r"\1 not"),
)
_PRICE = re.compile(r"(?<![\w.])\d\d+\.\d\d$")  # "3.11" is as likely a version
_REMINDER = re.compile(r"(?:please,? )?remind (?:me|us) (?:to|that|not to) ", re.I)
_FORGET = re.compile(
    r"(?:(?:please|now|ok|(?:can|could|would|will) you),? )*forget:? "
    r"(?:(?:(?:all|everything|what I (?:said|told you)) )?about |that (?=\S+ \S))?"
    r"(?P<matter>(?:[^,;.!?]|[.,;!?](?=\S))+?)(?:,? please)?(?:[,;.!?]+| [-–—]|$)(?P<rest>.*)",
    re.I,
)


def is_question(text: str) -> bool:
    """Whether a line asks rather than tells. A few words with no verb are a terse question.

    But a label and then a value, as in "bank pin 4821", are a note.
    """
    found = words(text)
    if to_forget(text):
        return False
    if "?" in text.rstrip()[-3:] or not found:
        return True
    if _REMINDER.match(text):
        return False
    if re.match(r"(?i)I (?:do |still )?(?:know|knew|remember)\b[^,]*$", text):
        return False
    core = words(unpadded(text)) or found
    revises = " ".join(found).startswith(
        tuple(f"{p} " for p in lexicon.phrases("corrects") + lexicon.phrases("retracts"))
    )
    opening = lexicon.words("be", "have", "do", "modal", "wh") | {"whether", "describe", "about"}
    named = core[0] in ("will", "may", "had") and not set(core[1:2]) & _SUBJECTS
    subordinate = core[0] in ("when", "while") and "," in text and core[1:2] != ["is"]
    if core[0] in opening and not named and not subordinate:
        return True
    if core[-1] in lexicon.words("wh") or _REQUEST.match(text):
        return True
    if _PRICE.search(text) or any(one.is_money for one in amounts.found_in(text)):  # "Lidl £31"
        return False
    if revises or text.rstrip().endswith((".", "!")) or ":" in text or len(core) > 5:
        return False
    if len(text.split()) > 2 and re.search(r"\d", text.split()[-1]):
        return False
    return not any(
        _may_be_verb(word, core[index + 2 :]) for index, word in enumerate(core[1:])
    ) and (not is_past(core[0]) and core[0] not in ("i", "we", "always", "never"))


def is_plain_question(text: str) -> bool:
    """Whether a question could be nothing else. "cello teacher" and "do the taxes" could."""
    found = words(text)
    if "?" in text.rstrip()[-3:] or not found or ":" in text:
        return "?" in text.rstrip()[-3:]
    first, second, *_ = [*words(unpadded(text)), "", ""]
    if first == "when" or (first, second) == ("how", "to"):  # "when it rains shut the hatch"
        return second in lexicon.words("be", "have", "do", "modal")
    return (
        not lexicon.words("wh").isdisjoint((first, found[-1]))
        or first in lexicon.words("be") | {"does", "whether"}
        or (first in lexicon.words("have", "do", "modal") and second in _SUBJECTS - {"the", "my"})
        or found[:3] == ["tell", "me", "about"]
    )


def opens_with_chatter(text: str) -> bool:
    """Whether a short line begins as a greeting or thanks would."""
    found = words(text)
    openers = lexicon.words("chatter") - lexicon.words("function", "first_person", "preposition")
    return 0 < len(found) <= 6 and found[0] in openers and not re.search(r"\d", text)


def is_small_talk(text: str) -> bool:
    """Whether it is that and no more ("ok, thank you"), or is about no one but "you"."""
    found = words(text)
    idle = lexicon.words("chatter", "filler") | {"there", "very", "much"}
    if opens_with_chatter(text) and idle.issuperset(found):
        return True
    asking = lexicon.words("wh", "be", "do", "modal") | idle - {"i"}
    return "you" in found and asking.issuperset(found)


def to_forget(text: str) -> str | None:
    """What "forget the wifi password" is about.

    "Forget that" only points, and "forget Friday, it is at 6 on Monday" corrects: both give None.
    """
    asked = _FORGET.fullmatch(" ".join(text.split()))
    if not asked or _SPECIFIC.search(asked["rest"]):
        return None
    if not set(words(asked["matter"])) - lexicon.words("function", "pointing", "filler"):
        return None
    return re.sub(r"(?i)^(?:the|my|our) ", "", asked["matter"])


_SUBJECTS = {"i", "we", "he", "she", "it", "they", "you", "the", "my", "there"}


def _may_be_verb(word: str, rest: list[str]) -> bool:
    if word in lexicon.words("be", "have", "do", "modal") or is_past(word):
        return True
    return bool(rest) and word.endswith("s") and word != "'s" and stem(word) != word


def unpadded(question: str, *, with_story: bool = False) -> str:
    """The question itself, without greetings, apologies and "could you tell me".

    `with_story` keeps what the asker says of their own case, which a rule may turn on.
    """
    text = " ".join(question.split())
    clauses = _CLAUSE_BREAK.split(text)
    while len(clauses) > 1 and _is_chatter(clauses[-1], closing=True):
        clauses.pop()
    while len(clauses) > 1 and _is_chatter(clauses[0], closing=False):
        clauses.pop(0)
    while len(clauses) > 1 and not with_story and _is_preamble(clauses[0], " ".join(clauses[1:])):
        clauses.pop(0)
    text = re.sub(r"^(?:but|and|so|anyway) ", "", " ".join(clauses))
    if not with_story and set(words(text)[:1]).isdisjoint(lexicon.words("wh")):
        text = _without_request(text)
    for pattern, full in _CONTRACTIONS:
        text = pattern.sub(full, text)
    idle = "|".join(lexicon.phrases("idle"))
    text = re.sub(rf"^[Pp]lease,? |,? (?:please|thanks|thank you|{idle})\b(?! [A-Z])", "", text)
    return text.strip(" ,;:?").removesuffix(".") or question.strip()


def _without_request(text: str) -> str:
    found = list(_EMBEDDING.finditer(text)) or list(_REQUEST.finditer(text))[:1]
    if not found:
        return re.sub(r"^(?:can|could|would|will) you (?:please )?", "", text, flags=re.I)
    request = found[-1]
    core = re.sub(r"^if\b", "whether", text[request.end() :])
    if re.match(r"whether you\b", core):
        return _without_request(core.removeprefix("whether you "))
    # A name or number before the request is part of what is asked.
    before = _CLAUSE_BREAK.split(text[: request.start()])[:-1]
    return " ".join([*filter(_SPECIFIC.search, before), core])


def _is_preamble(clause: str, rest: str) -> bool:
    """Whether a clause only tells why the asker wants to know, and the rest stands without it."""
    found, after = words(clause), words(rest.replace("it was that", ""))
    asks = lexicon.words("wh", "be", "do", "modal")
    if len(found) < 3 or not {"i", "we", "me", "you"} & set(found) or found[0] in (*asks, "if"):
        return False
    if asks.isdisjoint(after) or {"it", "they", "he", "she", "there"} & set(after[1:]):
        return False
    return not _SPECIFIC.search(clause) or (
        bool(_SPECIFIC.search(rest)) and not re.search(r"\d", clause)
    )


def _is_chatter(clause: str, closing: bool) -> bool:
    found = words(clause)
    if not found:
        return True
    if _SPECIFIC.search(clause) or lexicon.words("wh") & set(found):
        return False
    if found[0] in ("if", "by", "out", "one", "i") and not closing:
        # These also begin real conditions, so the clause must be about the conversation.
        return bool({"you", "way", "question", "thing", "curiosity", "interest"} & set(found))
    if found[0] in ("if", "by", "out", "one"):
        return "you" in found or "possible" in found
    return found[0] in lexicon.words("chatter") and not _REQUEST.search(clause + " ")
