"""The statements that a question can be turned into, as patterns over a sentence's tokens.

The question's words keep their order, so its parties keep their roles. Only its auxiliary moves,
and the value goes where the question word came from. In a pattern every token ends with a space.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

from hillock.english import lexicon
from hillock.english.text import stem
from hillock.english.wording import is_past
from hillock.render.brief import Brief

VALUE = "\ufffc"  # stands for the value, which is compared letter by letter

# Every character but a space is in some token, so a sign, a unit or an escape code always counts.
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|(?<=\w)'s\b|\w+|[^\s,.!]")
_SPELT_OUT = (
    (r"\b(?:can't|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
)
_SAME = {"am": "is", "are": "is", "were": "was", "have": "has", "does": "do"}
_TO_USER = {"i am": "you are", "i'm": "you're", "i was": "you were", "my": "your", "our": "your"}
_TO_USER |= dict.fromkeys(("i", "me", "we", "us"), "you")
_FIRST_PERSON = re.compile(
    rf"(?:^(?i:{'|'.join(_TO_USER)})|\b(?:I am|I'm|I was|I|{'|'.join(_TO_USER)}))\b"
)
_ARTICLES = ("the", "a", "an")
_AUXILIARIES = ("be", "have", "do", "modal")
_PLAIN = {"in", "on", "at"}


def tokens(text: str, brief: Brief) -> list[str]:
    """Without articles, commas and full stops, and with one form for "is" and "are"."""
    text = unicodedata.normalize("NFC", text).replace("’", "'").lower()
    for pattern, full in _SPELT_OUT:
        text = re.sub(pattern, full, text)
    idle = (*_ARTICLES, *["your"] * brief.is_own)
    return [_SAME.get(token, token) for token in _TOKEN.findall(text) if token not in idle]


def turned(text: str) -> str:
    """With "you" for "I", as it is said back to the asker."""

    def second(first: re.Match[str]) -> str:
        said = _TO_USER[first[0].lower()]
        return said if first.start() else said.capitalize()

    return _FIRST_PERSON.sub(second, text)


def exactly(some: Sequence[str]) -> str:
    return "".join(f"{re.escape(token)} " for token in some)


def patterns(brief: Brief, offered: Sequence[str]) -> Iterator[str]:
    """`offered` are the tokens under test, from which another form of a verb may be taken."""
    asked = tokens(turned(brief.question).replace("?", ""), brief)
    if brief.is_polar:
        return _polar(brief.value, asked, offered)
    at = next((at for at, word in enumerate(asked) if word in lexicon.words("wh")), None)
    if at is None:  # "depot gate code"
        return _equations(asked, "is", _value(brief, "", []), "")
    if at > 1 or (at and asked[0] not in lexicon.words("preposition")):  # "MOT due when"
        wh, rest = asked[at:], asked[: at - (asked[at - 1] == "is")]
        if wh in (["when"], ["where"]):
            return _inverted(brief, wh, "is", rest, offered)
        value = _value(brief, "", [])
        in_place = [_words(asked[:at]) + value] * (asked[at - 1] in _PLAIN)  # "is at what time"
        return iter([*_equations(rest, "is", value, ""), *in_place] if len(wh) < 3 else ())
    opening, fronted = asked[at:], asked[:at]
    for end, word in enumerate(opening):
        if word in lexicon.words(*_AUXILIARIES) or (word == "'s" and end < 3):
            wh, rest = opening[:end], [*opening[end + 1 :], *fronted]
            return _inverted(brief, wh, word.replace("'s", "is"), rest, offered)
        if word == "you" and (opening[0] != "who" or end == 1):
            return _inverted(brief, opening[:end], "do", opening[end:], offered)
    if opening[0] in ("when", "where", "why") or opening[1:2] in (["time"], ["day"]):
        end = 1 + (opening[0] in ("what", "which"))  # as in "tell me where Ines lives"
        return _inverted(brief, opening[:end], "do", opening[end:], offered)
    return _as_subject(opening, _value(brief, opening[0], []), offered)


def _inverted(
    brief: Brief, wh: list[str], auxiliary: str, rest: list[str], offered: Sequence[str]
) -> Iterator[str]:
    """For a question word with what it is of ("which van"), an auxiliary, and the rest."""
    typed = wh[2:] if wh[1:2] in (["much"], ["many"]) else wh[1:]
    value, kind = _value(brief, wh[0], typed), f"(?:{_words(typed)})?"
    may_be_subject = wh[0] in ("who", "what", "which", "whose") or wh[1:2] == ["many"]
    is_stranded = not lexicon.words("preposition").isdisjoint(rest[-1:])  # "who is it with"
    if may_be_subject and not is_stranded:
        yield from _as_subject(["who", auxiliary, *rest], value, offered)
        if typed and auxiliary == "is":  # "the yard mending your skiff is Tolk"
            yield f"{_words(typed)}(?:that is )?{_words(rest)}is {value}"
    if auxiliary in ("is", "was") and not is_stranded:
        yield from _equations(
            rest[: -1 if rest[-1:] == ["called"] else None], auxiliary, value, kind
        )
    has_subject = any(word in ("you", "to") or is_past(word) for word in rest)
    if may_be_subject and auxiliary in ("has", "had") and not has_subject:
        return  # as in "who has the children on Friday"
    adjuncts = lexicon.words("preposition", "time", "filler", "conditional") | {
        "last",
        "next",
        "this",
    }
    for before, after in _clauses(auxiliary, rest, offered):
        for at in range(len(after) + 1):
            if at == len(after) or after[at] in adjuncts:
                yield f"{before}{_words(after[:at])}{value}{_words(after[at:])}"
        if typed:  # "the van that you have got is a Transit"
            be = "(?:is|was)" if auxiliary in ("did", "was") else "is"
            described = f"{_words(typed)}(?:that )?{before}{_words(after)}"
            yield from (f"{described}{be} {value}", f"{value}{be} {described}")
        if wh[0] in ("when", "where") or typed in (["day"], ["time"]):
            yield f"{value}{before}{_words(after)}"  # "on Friday you ring home"


def _clauses(
    auxiliary: str, rest: list[str], offered: Sequence[str]
) -> Iterator[tuple[str, list[str]]]:
    """Each way to put the auxiliary back: a pattern up to the verb, and the words after it."""
    for at in range(1, len(rest) + 1):
        if auxiliary not in ("do", "did") or rest[at : at + 1] == ["not"]:
            yield f"{_words(rest[:at])}{auxiliary} ", rest[at:]
        elif at < len(rest) and (verb := _verb(rest[at], auxiliary == "did", offered)):
            yield _words(rest[:at]) + verb, rest[at + 1 :]


def _as_subject(asked: list[str], value: str, offered: Sequence[str]) -> Iterator[str]:
    """For "who manages Tomas" and "which team won": the value stands for the question word."""
    wh, *rest = asked
    rest = rest[1:] if wh == "how" and rest[:1] in (["many"], ["much"]) else rest
    if wh not in ("who", "what", "which", "whose", "how") or not rest:
        return
    yield value + _words(rest)
    if wh in ("what", "which"):
        yield f"{exactly(rest[:1])}{value}{_words(rest[1:])}"
        yield f"{exactly(rest[:1])}(?:that |which |who )?{_words(rest[1:])}is {value}"
    if wh == "which":
        yield value + _words(rest[1:])
    if stem(rest[0]) not in ("be", "have") and (verb := _verb(rest[0], True, offered)):
        yield f"{_words(rest[1:])}{'was' if is_past(rest[0]) else 'is'} {verb}by {value}"


def _equations(phrase: list[str], be: str, value: str, kind: str) -> Iterator[str]:
    """ "Pia's mother is Ines", either way round, and with "the mother of Pia"."""
    names = [_words(phrase, owning=True)]
    for at in range(1, len(phrase)):
        head, tail = phrase[:at], phrase[at:]
        if tail[0] in ("of", "for"):
            names.append(_words([*tail[1:], *head], owning=True))
        elif lexicon.words("preposition").isdisjoint(phrase):
            names.append(f"{_words(tail)}(?:of|for) {_words(head)}")
            names.append(f"{_words(head)}for {_words(tail)}")
    name = f"(?:{'|'.join(names)})"
    yield f"(?:{kind}(?:of |for ))?{name}{kind}{be} {value}"
    yield f"{value}{be} {name}{kind}"
    for at in range(1, len(phrase)):  # "the rate is 1.18 per drop"
        if phrase[at] in lexicon.words("preposition") - {"of"}:
            yield f"{_words(phrase[:at], owning=True)}{be} {value}{_words(phrase[at:])}"


def _polar(verdict: str, asked: list[str], offered: Sequence[str]) -> Iterator[str]:
    """With a second auxiliary or a negation, it is not certain what a "not" would deny."""
    auxiliary, *rest = asked or [""]
    if auxiliary not in lexicon.words(*_AUXILIARIES):  # it is a statement already
        yield from [f"yes {_words(asked)}"] * (verdict == "yes" and "not" not in asked)
        return
    if any(word in lexicon.words("negation", "modal", "quantity") | {"is", "was"} for word in rest):
        return
    if verdict == "yes":
        clauses = _clauses(auxiliary, rest, offered)
        yield from (f"yes {before}{_words(after)}" for before, after in clauses)
    else:
        for at in range(1, len(rest) + 1):
            yield f"no {_words(rest[:at])}{auxiliary} not {_words(rest[at:])}"


def _value(brief: Brief, wh: str, typed: list[str]) -> str:
    """The value, with its own preposition or one that claims nothing, and with its noun."""
    if wh == "who":
        leads = {""}
    elif brief.lead and brief.lead not in _PLAIN:
        leads = {brief.lead}  # "by Friday" is not "Friday"
    else:  # and "in the piano" is not "on the piano"
        leads = {"", brief.lead} if brief.lead and wh in ("where", "") else {"", *_PLAIN}
    if wh != "who" and brief.link:
        leads.add(brief.link)
    if wh == "why":
        leads |= {"because", "because of"}
    if typed == ["long"] and "" in leads:
        leads.add("for")
    lead, noun = "|".join(exactly(one.split()) for one in leads), _words(typed)
    owning = "(?:'s )?" * (wh == "whose")
    return f"(?:{lead})(?:{noun}{VALUE} |{VALUE} {owning}(?:(?:of )?{noun})?)"


def _verb(word: str, past: bool, offered: Sequence[str]) -> str:
    """A pattern for the offered forms of a verb in one tense. Empty if there is none."""
    forms = {
        form
        for form in offered
        if stem(form) == stem(word)
        and (is_past(form) if past else form == word or form.endswith("s") > is_past(form))
    }
    return f"(?:{'|'.join(map(re.escape, forms))}) " if forms else ""


def _words(some: Sequence[str], owning: bool = False) -> str:
    """A question's words as a pattern. An apostrophe may be put in, and a filler left out."""
    found = []
    for word in some:
        if word in ("now", "currently", "still", "again", "exactly", "actually", "'s"):
            found.append(f"(?:{word} )?")
        elif word.endswith("s") and word.isalpha():
            found.append(f"(?:{word} (?:' )?|{word[:-1]} 's )")
        else:
            found.append(f"{re.escape(word)} ")
    return ("(?:'s )?" if owning else "").join(found)
