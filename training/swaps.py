"""Vary an example without changing its answer: other names, numbers and codes, and typos."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from hillock.english.text import fold
from hillock.models import embedder
from hillock.models.prompts import WHAT_CHANGED
from training.examples import Example

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d_A-Z]{3,}\b")
_CODE = re.compile(r"(?!19\d\d|20\d\d)\d\d[1-9]\d*")  # years and round amounts mean something
_RUN = re.compile(r"[^\W\d_]+|\d+")
_SWAPPED, _MISTYPED = 0.3, 0.08


def names(texts: Iterable[str]) -> list[str]:
    """The capitalised words in mid-sentence that are too rare to mean anything to a model."""
    found = {name for text in texts for name in _NAME.findall(text)}
    return sorted(name for name in found if not embedder.is_word(fold(name)))


def varied(example: Example, pool: Sequence[str], random: Random) -> Example:
    new = {name.lower(): random.choice(pool) for name in names(example.notes)}
    for run in _RUN.findall(" ".join(example.notes)):
        if _CODE.fullmatch(run):
            new[run] = run[0] + "".join(random.choices("0123456789", k=len(run) - 1))

    def swap(found: re.Match[str]) -> str:
        other = new.get(found[0].lower(), found[0])
        return other.lower() if found[0].islower() else other

    def swapped(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(_RUN.sub(swap, text) for text in texts)

    notes, answer = swapped(example.notes), swapped(example.answer)
    whole = all(any(value in note for note in notes) for value in set(answer) - {"yes", "no"})
    if whole and random.random() < _SWAPPED:
        (question,) = swapped([example.question])
        example = Example(notes, question, answer, example.own, swapped(example.stale))
    if example.question != WHAT_CHANGED and random.random() < _MISTYPED:
        example = replace(example, question=mistyped(example.question, random))
    return example


def mistyped(text: str, random: Random) -> str:
    """The text with one slip inside a longer word: a letter lost, doubled or out of turn."""
    places = [
        at for m in re.finditer(r"[A-Za-z]{5,}", text) for at in range(m.start() + 1, m.end() - 1)
    ]
    if not places:
        return text
    at = random.choice(places)
    slip = random.choice((text[at + 1], text[at] * 2 + text[at + 1], text[at + 1] + text[at]))
    return text[:at] + slip + text[at + 2 :]
