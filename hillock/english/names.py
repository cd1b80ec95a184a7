"""What a name or description is: its kind, its key, and the shorter ways to say it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal

from hillock.english import dates, lexicon
from hillock.english.text import name_key, stem, words

Kind = Literal["person", "place", "group", "date", "amount", "thing", ""]
MEASURES = ("date", "amount")
USER = "I"  # the name of the entity that stands for the memory's owner
USER_KEY = "<user>"  # no spelling folds to this, so a film called "I" is someone else

_NOUN_KINDS: tuple[Kind, ...] = ("person", "place", "group", "date", "amount")
_CURRENCY = re.compile(r"[$£€¥₹] ?\d")


def is_number(word: str) -> bool:
    return word[:1].isdigit() or word in lexicon.words("number")


@lru_cache(maxsize=50_000)
def measure(text: str) -> Kind:
    """Whether a value is a "date", an "amount" or neither."""
    found = words(text)
    if not found:
        return ""
    if len(found) <= 8 and not _CURRENCY.search(text) and dates.is_date(text):
        return "date"
    lead = next((w for w in found if w not in lexicon.words("approximator", "determiner")), "")
    ordinal = re.fullmatch(r"\d+(?:st|nd|rd|th)", lead)
    return "amount" if (is_number(lead) and not ordinal) or _CURRENCY.match(text) else ""


def noun_kind(noun: str) -> Kind:
    """The kind of thing that a common noun such as "cities" names, if it is a known one."""
    return _noun_kinds().get(stem(noun), "")


@lru_cache(maxsize=1)
def _noun_kinds() -> dict[str, Kind]:
    kinds: dict[str, Kind] = {stem(word): "person" for word in lexicon.words("male", "female")}
    return kinds | {stem(word): kind for kind in _NOUN_KINDS for word in lexicon.words(kind)}


@lru_cache(maxsize=4096)
def head(description: str) -> str:
    """The noun that a description is about: "key" in "the spare key to the shed"."""
    found = words(description)
    stops = lexicon.words("preposition", "wh") | {"that"}
    for index, word in enumerate(found[1:]):
        if word in stops and found[index] not in lexicon.words("approximator"):
            return found[index]
    return found[-1] if found else ""


@lru_cache(maxsize=4096)
def kind_of(name: str, proper: bool) -> Kind:
    """The kind that a name's own words show: a title, or a noun such as "Street" or "Ltd"."""
    found = words(name)
    if not found:
        return ""
    if proper and found[0] in lexicon.words("title", "male", "female"):
        return "person"
    kind = noun_kind(head(name))
    if kind in MEASURES or not kind:
        return "" if proper else "thing"
    return kind


@lru_cache(maxsize=4096)
def gender(name: str) -> Literal["male", "female", ""]:
    """What a pronoun, title or noun such as "aunt" says of the one it stands for."""
    marks = {*words(name)[:1], head(name)} if "'s" not in words(name) else {head(name)}
    if marks & lexicon.words("female") - {"her"} or name.lower() == "her":
        return "female"
    return "male" if marks & lexicon.words("male") else ""


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """The key of a name or description in a sentence, where "the" and "my" come and go."""
    if name == USER:
        return USER_KEY
    first, _, rest = (whole := name_key(name)).partition(" ")
    return rest if rest and first in ("the", "a", "an", "my", "our") else whole


def short_keys(name: str, kind: Kind, proper: bool) -> set[str]:
    """The parts that can stand for the whole: a surname, a brand, or a description's noun."""
    found = key(name).split()
    if name == USER or not found or kind == "date":
        return set()
    if not proper:
        counted = found[-1:] if kind == "amount" else []
        return {stem(word) for word in (head(name), *counted) if not is_number(word)}
    if len(found) > 5 or lexicon.words("function") & set(found):
        return set()  # the University of Lisbon is not Lisbon
    ends = [found[:size] for size in range(1, len(found))]
    ends += [found[size:] for size in range(1, len(found))]
    generic = lexicon.words("title", "place", "group", "name_particle")
    return {
        " ".join(part)
        for part in ends
        if not all(word in generic or is_number(word) or len(word) < 2 for word in part)
        and not is_number(found[-1] if part[-1] != found[-1] else "")  # Unit 7 is not "Unit"
    }


def is_other_sense(text: str, start: int, end: int) -> bool:
    """Whether a word that can be a name is plainly none: "3 May", "the will", "Will you come?"."""
    word, before = text[start:end], words(text[max(0, start - 20) : start])[-1:]
    if word.islower() and set(before) & (lexicon.words("determiner", "first_person") | {"'s"}):
        return True
    asks = not before and word.lower() in lexicon.words("modal")
    if asks and set(words(text[end : end + 20])[:1]) & lexicon.words("pointing", "first_person"):
        return True
    return dates.is_part(text, start, end)


def pattern(value: str) -> str:
    """A value's first number with its currency, unit or label, and the digits left out."""
    if re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z]{3})\S+", value):
        return "code"
    found = re.search(
        r"(?P<label>[A-Za-z]+ )?(?P<sign>[$£€¥₹])?\d[\d,.]*(?P<unit> ?[A-Za-z%]+)?", value
    )
    if not found:
        return ""
    unit = stem((found["unit"] or "").strip().lower())
    return found["sign"] or f"{(found['label'] or '').lower()}#{unit}"
