"""Vary an example without changing its answer: other names and codes, lower case, typos."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random

from hillock.english.text import fold
from hillock.models import embedder
from hillock.models.note_reader import WHAT_CHANGED
from training import strays
from training.examples import Example

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d_A-Z]{3,}\b")
_CODE = re.compile(r"(?!19\d\d|20\d\d)\d\d[1-9]\d*")  # years and round amounts mean something
_RUN = re.compile(r"[^\W\d_]+|\d+")
_SWAPPED, _LOWERED, _MISTYPED = 0.3, 0.12, 0.08
_NAMESAKE, _NAMESAKE_ALONE = 0.6, 0.25


def names(texts: Iterable[str]) -> list[str]:
    """The capitalised words in mid-sentence that are too rare to mean anything to a model."""
    found = {name for text in texts for name in _NAME.findall(text)}
    return sorted(name for name in found if not embedder.is_word(fold(name)))


def varied(example: Example, pool: Sequence[str], random: Random) -> Example:
    if random.random() < _NAMESAKE:
        example = _with_namesake(example, pool, random)
    if random.random() < _SWAPPED:
        example = _rewritten(example, _swapper(example, pool, random))
    if random.random() < _LOWERED:
        example = _rewritten(example, lambda text: text.lower().replace("'", "").rstrip(".?"))
    if example.question != WHAT_CHANGED and random.random() < _MISTYPED:
        example = replace(example, question=mistyped(example.question, random))
    return example


def _with_namesake(example: Example, pool: Sequence[str], random: Random) -> Example:
    """Say the same of someone else, beside the thread or in its place."""
    own = [example.notes[at] for at in example.own]
    asked = (name for name in names(f"a {n}" for n in own) if name in example.question)
    if not any(all(name in note for note in own) for name in asked):
        return example
    swap = _swapper(example, pool, random)
    if random.random() < _NAMESAKE_ALONE:
        return Example(tuple(map(swap, example.notes)), example.question, (), ())
    at = 0
    for note in own[: random.randint(1, 2)]:
        at = random.choice([at, len(example.notes)])
        example, at = strays.inserted(example, at, swap(note)), at + 1
    return example


def _swapper(example: Example, pool: Sequence[str], random: Random) -> Callable[[str], str]:
    new = {name.lower(): random.choice(pool) for name in names(f"a {n}" for n in example.notes)}
    for run in _RUN.findall(" ".join(example.notes)):
        if _CODE.fullmatch(run):
            new[run] = run[0] + "".join(random.choices("0123456789", k=len(run) - 1))

    def swap(found: re.Match[str]) -> str:
        other = new.get(found[0].lower(), found[0])
        return other.lower() if found[0].islower() else other

    return lambda text: _RUN.sub(swap, text)


def _rewritten(example: Example, change: Callable[[str], str]) -> Example:
    """The example with every text changed alike, unless that would cut its answer."""
    notes, answer, stale = (
        tuple(map(change, texts)) for texts in (example.notes, example.answer, example.stale)
    )
    if not all(any(v in notes[at] for at in example.own) for v in {*answer} - {"yes", "no"}):
        return example
    question = WHAT_CHANGED if example.question == WHAT_CHANGED else change(example.question)
    return replace(example, notes=notes, question=question, answer=answer, stale=stale)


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
