"""What code can check of an answer, however sure a reader is. Each gives its verdict, or None."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from hillock.answer.inquiry import Inquiry
from hillock.answer.question import Asked, Token
from hillock.answer.reading.likeness import has_digit, matches
from hillock.english import lexicon
from hillock.english.dates import MONTHS, WEEKDAYS
from hillock.english.text import WORD, fold, stem, words
from hillock.models import note_reader
from hillock.store import removal

UNSUPPORTED = "unsupported constraint"
NEAR_NAME = "another name"
WRONG_KIND = "wrong kind of answer"
PART_OF_A_WHOLE = "one value, where several are to be worked out"

_CALENDAR = frozenset({*MONTHS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)})
_NEAR_SPELLING = 0.7
_SAME_NAME = 0.6  # by meaning: "France" and "French" pass, and two countries do not
_DERIVED = re.compile("i?an|n|ese|ish|ic|e?s")


def repeats(asked: Asked, answers: Sequence[str]) -> str | None:
    """The answer adds no word to the question, which offered no choice to pick from."""
    said = {word.low for word in asked.words}
    added = set(words(" ".join(answers))) - said - lexicon.words("function")
    is_letter = any(len(answer) == 1 and answer.isupper() for answer in answers)  # grade A
    return None if added or is_letter or "or" in said else "repeats the question"


def other_name(inquiry: Inquiry, own: str, cited: str, *, loosely: bool = False) -> str | None:
    """Each name of the question is in the cited text, and the answer's `own` has no near one.

    `loosely`, one word of a name is enough, and so is another form of it.
    """
    present, own_stems = set(map(stem, words(cited))), set(map(stem, words(own)))
    asked = {word.stem for word in inquiry.words}
    for word in inquiry.words:
        if word.stem not in own_stems and (word.capital or _may_be_name(word)):
            for other in WORD.findall(own):
                if (
                    stem(fold(other)) not in asked
                    and _is_near_name(word.low, other)
                    and not _goes_by(inquiry, word, own_stems)
                ):
                    return f"{NEAR_NAME}: {other.title() if other.islower() else other}"
    missing = []
    for name in _names(inquiry):
        absent = [
            w.low for w in name if w.stem not in present and not _goes_by(inquiry, w, present)
        ]
        absent = [low for low in absent if not any(_is_form_of(low, other) for other in present)]
        if loosely and (
            len(absent) < len(name) or max(matches(absent, cited).values()) >= _SAME_NAME
        ):
            continue
        missing += absent
    return f"{UNSUPPORTED}: {' '.join(missing)}" if missing else None


def namesakes(inquiry: Inquiry, texts: Sequence[str]) -> str | None:
    """The notes tell "my cousin Robin" from "my plumber Robin", and the question does not."""
    asked = {word.stem for word in inquiry.words}
    for name in (word.low for word in inquiry.words if word.capital):
        roles = {
            found[1].lower()
            for text in texts
            for found in re.finditer(rf"(?i)\b(?:my|our) (\w+) {re.escape(name)}\b", text)
        }
        if len(roles) > 1 and asked.isdisjoint(map(stem, roles)):
            return (
                f"{name.title()} could be {' or '.join(f'your {role}' for role in sorted(roles))}."
            )
    return None


def other_number(question: str, text: str) -> str | None:
    """Numbers and codes match exactly."""
    present = set(map(stem, words(text)))
    present |= {
        str(n) for n, word in enumerate(lexicon.ordered("number")[:21]) if stem(word) in present
    }
    present |= {digits for word in present for digits in re.findall(r"\d+(?:[.,:]\d+)*", word)}
    missing = dict.fromkeys(
        word for word in words(question) if has_digit(word) and stem(word) not in present
    )
    return f"{UNSUPPORTED}: {' '.join(missing)}" if missing else None


def other_level(asked: Asked, answers: Sequence[str], text: str) -> str | None:
    """Countries and continents can be listed, so a town is known not to be one."""
    given = f" {' '.join(words(' '.join(answers)))} "
    wanted = {asked.words[at].low for at in asked.typed[-1:]} - set(words(text))
    for level in wanted & {"country", "continent"}:
        if not any(f" {name} " in given for name in lexicon.phrases(level)):
            return WRONG_KIND
    return None


def other_kind(asked: Asked, answer: str, before: str) -> str | None:
    """No date for "when", no amount for "how much", or one of those for "who" or "where"."""
    found = words(answer)
    numeric = any(
        has_digit(word) or word in lexicon.words("number", "rough_number") for word in found
    )
    kind = "" if any(asked.words[at].among("sortal") for at in asked.typed) else asked.kind
    if kind == "date":
        fits = numeric or not (lexicon.words("time") | _CALENDAR | {"time"}).isdisjoint(
            [*words(before)[-1:], *found]
        )
    elif kind == "amount":
        fits = numeric or not lexicon.words("quantity").isdisjoint(found)
    else:
        fits = kind not in ("person", "place") or not (
            numeric and all(has_digit(w) or w in MONTHS for w in found)
        )
    return None if fits else WRONG_KIND


def _names(inquiry: Inquiry) -> list[list[Token]]:
    """The runs of words with capitals. "PIN" and "URL" name no one, and nor does a period."""
    runs: list[list[Token]] = [[]]
    for word in inquiry.words:
        written = inquiry.text[word.start : word.end]
        if (
            word.capital
            and word.low not in lexicon.words("function", "title")
            and not written.isupper()
            and not has_digit(written)
        ):
            runs[-1].append(word)
        else:
            runs.append([])
    return [run for run in runs if run]


def _may_be_name(word: Token) -> bool:
    return (
        len(word.low) > 2
        and word.low not in _CALENDAR
        and not word.among("function")
        and note_reader.is_name(word.low)
    )


def _is_near_name(asked: str, written: str) -> bool:
    other = fold(written)
    if asked[0] != other[0] or _is_form_of(asked, other) or has_digit(asked + other):
        return False
    is_near = (
        SequenceMatcher(None, asked, other).ratio() >= _NEAR_SPELLING
        or other.startswith(asked)
        or (len(other) > 2 and asked.startswith(other))
    )
    return (
        is_near
        and other not in lexicon.words("function", "title")
        and (written.istitle() or note_reader.is_name(other))
    )


def _is_form_of(a: str, b: str) -> bool:
    """As "Brazilian" is of "Brazil", and "Thurs" of "Thursday"."""
    short, long = sorted((a, b), key=len)
    is_calendar = long in _CALENDAR or stem(long) in _CALENDAR
    return (
        len(short) > 2
        and long.startswith(short)
        and (is_calendar or (len(short) > 4 and bool(_DERIVED.fullmatch(long[len(short) :]))))
    )


def _goes_by(inquiry: Inquiry, word: Token, present: set[str]) -> bool:
    """Whether the entity that a word names stands in a text under another of its names."""
    at = inquiry.words.index(word)
    named = (
        one
        for link in inquiry.links
        if at in link.span and len(link.entities) == 1
        for one in link.entities
    )
    keys = (
        alias.key for one in named if one.proper for alias in removal.aliases(inquiry.c, one.id)
    )
    return any(present.issuperset(map(stem, key.split())) for key in keys)
