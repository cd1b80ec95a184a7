"""Tell whether some facts, with nothing around them, say just what their sentence says."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from hillock.english import lexicon, names
from hillock.english.names import MEASURES, USER
from hillock.english.sentence import is_plural
from hillock.english.text import ITEM_NUMBER, WORD, fold, stem, words
from hillock.english.wording import is_past

Gloss = tuple[int, int, str]

_LINKS = frozenset(
    {"a", "an", "the", "and", "'s", "of", "i", "my", "me", "we", "our", "do", "have"}
)
_VALUE_WORDS = 4  # a longer value that is no name is a remark
_MOST_WORDS = 24  # a longer fact from a document is a list run together
_CODE = re.compile(r"[=\[\]]|\. \. ")  # or the dots of an index
_NAME_OF = re.compile(r"^The name of (?:the (?:current )?)?")
_CLEFT = re.compile(r"The (?:[a-z]+ ){1,3}(?:that|which|who|where) (.+) (?:is|was) ([^,]+?)\.?")
_BREAK = re.compile(r"[,;] | [-–—+>]+ ")


class Triple(NamedTuple):
    """A claim or a fact, as words."""

    subject: str
    is_named: bool  # the subject is a name, and not a description
    predicate: str
    values: tuple[tuple[str, str], ...]  # the object and qualifiers, each after its preposition
    stance: str
    cue: str

    @property
    def text(self) -> str:
        return " ".join((self.subject, self.predicate, *map(" ".join, self.values)))


def are_whole(
    sentence: str,
    glosses: Sequence[Gloss],
    triples: Sequence[Triple],
    *,
    told: bool,
    aliases: str = "",
) -> bool:
    """Whether triples give back every word of a sentence, if by an alias, and add none."""
    if not triples or sentence.rstrip().endswith("?"):
        return False
    if {"hers", "theirs"} & set(words(sentence)) or (told and _is_jotted(sentence, triples)):
        return False
    wordings = [sentence] if glosses else _plainly(sentence)
    return any(_give_back(one, glosses, triples, told, aliases) for one in wordings)


def _plainly(sentence: str) -> list[str]:
    """ "The firm that made it is Brimco" also says "Brimco made it", whatever firm that is."""
    found = [sentence, _NAME_OF.sub("The ", sentence)]
    if cleft := _CLEFT.fullmatch(sentence):
        found += [f"{cleft[2]} {cleft[1]}.", f"{cleft[1]} {cleft[2]}."]
    return list(dict.fromkeys(found))


def _is_jotted(sentence: str, triples: Sequence[Triple]) -> bool:
    """Whether it is a jotting, in which the parser guesses at the verb or at what a comma joins."""
    text, first = sentence.strip(), triples[0]
    verb = first.predicate.split()[0]
    if first.subject == USER and lexicon.words("first_person").isdisjoint(words(text)[:3]):
        is_sure = is_past(verb) or verb in lexicon.words("be", "have")
    else:
        is_bare = not first.is_named and words(text)[0] not in _LINKS
        is_sure = not is_bare or verb in lexicon.words("be", "have", "do", "modal") | {"'s"}
    held = " ".join(one.text for one in triples)
    pieces = [one for one in _BREAK.split(text) if not set(words(one)).isdisjoint(words(held))]
    breaks = len(pieces) - 1 - len(_BREAK.findall(held))  # "Actually," joins nothing
    is_tidy = not text[0].islower() and text.endswith(".")
    is_spliced = breaks > 0 and " and " not in text and not (is_tidy and breaks % 2 == 0)
    is_doubled = len({frozenset(words(one.text)) for one in triples}) < len(triples)
    is_headline = is_past(verb) and first.subject != USER  # "Keypad reprogrammed 5540."
    return is_spliced or is_doubled or not (is_sure or first.cue or (is_tidy and not is_headline))


def _give_back(
    sentence: str, glosses: Sequence[Gloss], triples: Sequence[Triple], told: bool, aliases: str
) -> bool:
    said = _said(sentence, glosses, triples)
    given = {stem(word) for one in triples for word in words(f"{one.text} {aliases}")}
    verbs = {stem(word) for one in triples for word in words(one.predicate.removeprefix("'s "))}
    verbs -= {stem(word) for _, _, meant in glosses for word in words(meant)}  # "I work": "works"
    lost = [word for word in said if word not in given and word not in _LINKS]
    denied = [one for one in triples if one.stance == "denied"]
    if denied and len(denied) == len(triples) and _denies(sentence, denied[0]):
        lost = [word for word in lost if word not in lexicon.stems("negation", "joined_negation")]
    elif denied:
        return False
    if any(
        one.stance == "hedged" and _modals().isdisjoint(words(one.predicate)) for one in triples
    ):
        return False  # its own words would not show the doubt
    added = verbs - set(said) - _LINKS - {"at", "in"} - ({"be"} if len(triples) > 1 else set())
    if any(one.predicate.startswith("'s ") for one in triples):
        lost = [word for word in lost if word not in ("be", "in")]
    is_outcome = len(triples) == 1 and triples[0].cue in ("updates", "corrects")
    if is_outcome and not lexicon.stems("changing").isdisjoint(lost):  # "the fee was raised to £9"
        lost = [w for w in lost if w not in lexicon.stems("changing") | {"be", "to", "up", "down"}]
        added -= {"be"}
    added |= {"as"} & {marker for one in triples for marker, _ in one.values} - set(said)
    is_fit = all(_keeps_order(one, said) and _stands_alone(one, sentence, told) for one in triples)
    return is_fit and not lost and not added


def _keeps_order(triple: Triple, said: Sequence[str]) -> bool:
    """Whether its words come as the sentence has them. "From Tarn" may stand anywhere."""
    if triple.predicate.startswith("'s ") or triple.predicate in ("is", "was"):
        phrases = [" ".join(one) for one in triple.values]  # either side may come first
    else:
        phrases = [" ".join((triple.subject, triple.predicate, *map(" ".join, triple.values[:1])))]
        phrases += [" ".join(one) for one in triple.values[1:]]
    found = [[w for w in map(stem, words(one)) if w in said and w not in _LINKS] for one in phrases]
    spoken = " ".join(["", *(word for word in said if word not in _LINKS), ""])
    free = [
        one
        for one, (marker, _) in zip(found[1:], triple.values[1:], strict=True)
        if marker and f" {' '.join(one)} " in spoken
    ]
    if triple.predicate in ("is", "was"):
        free = []  # "is with Bo at no. 12" does not say "is 12 with Bo at no."
    rest = iter(said)
    return all(word in rest for one in found if one not in free for word in one)


def is_whole_field(label: str, value: str) -> bool:
    """Whether "Label: value" names a thing and gives its name, number or code, and not a gloss."""
    found = words(names.key(label))
    if not found or not lexicon.words("pointing", "preposition").isdisjoint(found[:1]):
        return False
    if found[-1] in lexicon.words("preposition") or _CODE.search(value):
        return False  # "Report faults to: …"
    if names.is_number(found[-1]) and not names.measure(value):
        return False  # "Step 4: Confirm"
    # "Date" and "Price" say what kind of value follows, but not whose.
    vague = names.noun_kind(found[0]) in MEASURES or is_plural(found[0]) or is_past(found[0])
    measured = bool(names.measure(value)) and len(value.split()) <= _VALUE_WORDS
    exact = all(_is_exact(word) or word == "&" for word in value.split())
    return not (vague and len(found) == 1) and (exact or measured)


def is_value(cell: str) -> bool:
    """Whether a cell is a name or a value, and not a remark that needs its column to make sense."""
    found = cell.split()
    is_name = all(_is_exact(one) or one in lexicon.words("function") for one in found)
    if is_name or names.measure(cell):
        return True
    return len(found) < _VALUE_WORDS and not (cell[0].isupper() and cell.endswith("."))


def _said(sentence: str, glosses: Sequence[Gloss], triples: Sequence[Triple]) -> list[str]:
    """The sentence's stems, without its pronouns and the words that a cue stands for."""
    text = sentence
    for start, end, _ in sorted(glosses, reverse=True):
        text = text[:start] + " " * (end - start) + text[end:]
    # The "A" of "type A" is no article.
    found = [
        m[0] if m[0] == "A" and m.start() else fold(m[0])
        for m in WORD.finditer(ITEM_NUMBER.sub("", text))
    ]
    if "A" in found and any(re.search(r"\bA\b", one.text) for one in triples):
        found = [word.lower() for word in found]
    plain = f" {' '.join(found)} "
    plain = re.sub(r" (?:ca|wo|(\w+))n t ", r" \1 not ", plain).replace(" m ", " am ")
    if cues := {one.cue for one in triples} - {""}:
        for phrase in (*lexicon.phrases("corrects"), *lexicon.phrases("updates")):
            plain = plain.replace(f" {phrase} ", " ")
        idle = lexicon.words("adds", "updates", "former") | {"as well", "new"}
        idle |= (
            {"used to"}
            if "former" in cues
            else {"no longer", "any more", "anymore"}
            if "ends" in cues
            else set()
        )
        for phrase in idle:
            plain = plain.replace(f" {phrase} ", " ")
    return [word if word == "A" else stem(word) for word in plain.split()]


def _denies(sentence: str, triple: Triple) -> bool:
    """Whether the one denial stands before the values, so that it is not of some other."""
    found = [
        at
        for at, word in enumerate(words(sentence))
        if word in lexicon.words("negation", "joined_negation")
    ]
    last = [word for _, value in triple.values for word in words(value)[-1:]]
    return len(found) <= 1 and all(word in words(sentence)[at:] for at in found for word in last)


def _stands_alone(triple: Triple, sentence: str, told: bool) -> bool:
    """Away from a document, "this", "you" and a bare "the file" could be anything."""
    found = set(words(triple.text)) - {"i", "my"}
    if (
        triple.predicate.split()[0].endswith("ing")
        and stem(triple.predicate.split()[0]) != triple.predicate.split()[0]
    ):
        return False  # "You staying at the inn."
    if not triple.values or not lexicon.words("conditional").isdisjoint(found):
        return False
    if not all(len(value) > 1 or value.isalnum() for _, value in triple.values):
        return False
    if names.is_number(fold(triple.subject)) or names.measure(triple.subject) == "date":
        return False  # it stands for something else
    own = {word for word in WORD.findall(triple.text) if word.islower()}
    if not own.isdisjoint(lexicon.words("pointing") | {"he", "him", "his", "she", "her"}):
        return False
    if told:
        return True
    if _CODE.search(sentence) or not _is_stated_or_set_off(triple, sentence):
        return False
    if len(triple.text.split()) > _MOST_WORDS or triple.text.count("“") != triple.text.count("”"):
        return False
    if not sentence.rstrip("\"'”’)").endswith((".", "!")) and ":\n" not in sentence:
        return sentence[:1].isupper() and _is_exact(triple.values[-1][1]) and ": " not in sentence
    if not own.isdisjoint(lexicon.words("wh") | _modals() - {"must", "will"} | {"we", "our", "us"}):
        return False
    return (
        triple.is_named
        or triple.subject == USER
        or any(_is_exact(value) for _, value in triple.values)
    )


def _is_stated_or_set_off(triple: Triple, sentence: str) -> bool:
    """An "is" that the sentence lacks needs a comma or a bracket between its two sides."""
    said = words(sentence)
    if triple.predicate != "is" or "is" in said or "are" in said:
        return True
    sides = (re.escape(one) for one in (triple.subject, triple.values[0][1]))
    return any(re.search(rf"(?i){one}(?:,| \(|:| [–—-]) ?\w", sentence) for one in sides)


def _is_exact(value: str) -> bool:
    return any(letter.isupper() or letter.isdigit() for letter in value)


def _modals() -> frozenset[str]:
    return lexicon.words("modal")
