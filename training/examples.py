"""Turn threads into examples: a question at one point of its thread, among other notes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from hillock.english.text import terms
from hillock.models.prompts import WHAT_CHANGED
from training.corpus import POLAR, Cell, Thread

_EARLIER_CELL = 0.3  # the chance of also asking before the note that changes the answer
_UNCHANGED_CELL = 0.6  # the chance of asking what no later note changes; these are the easy ones
_CHANGES = 0.6  # the chance that a thread also teaches what each note replaces
_UNRELATED_NOTE = 0.3  # the chance that a thread's first note is also tried as another's last
_DISTRACTORS = (0, 0, 1, 1, 1, 2, 2, 3, 4)
_FRAGMENT_WORDS = 9


@dataclass(frozen=True, slots=True)
class Example:
    notes: tuple[str, ...]
    question: str
    answer: Cell
    own: tuple[int, ...]  # which notes are the thread's
    stale: Cell = ()  # what would have answered earlier


def of_writer(threads: Sequence[Thread], random: Random) -> Iterator[Example]:
    for thread in threads:
        others = [other for other in threads if other is not thread]
        yield from _questions(thread, others, random)
        if random.random() < _CHANGES:
            yield from _changes(thread, others, random)


def _questions(thread: Thread, others: list[Thread], random: Random) -> Iterator[Example]:
    for question, cells in thread.questions:
        answered = {cell for cell in cells if cell}
        easy = len(answered) == 1 and cells[-1] not in ((), *POLAR)
        points = [len(cells)] if not easy or random.random() < _UNCHANGED_CELL else []
        turns = [at for at in range(1, len(cells)) if cells[at - 1] != cells[at]]
        points += [at for at in turns if random.random() < _EARLIER_CELL]
        for point in points:
            notes, own = _among(thread.notes[:point], question, others, random)
            stale = _dropped([v for cell in cells[:point] for v in cell], cells[point - 1])
            yield Example(notes, question, cells[point - 1], own, stale)


def _changes(thread: Thread, others: list[Thread], random: Random) -> Iterator[Example]:
    """What each note makes untrue is whatever stops being an answer when it is typed."""
    for at in range(1, len(thread.notes)):
        pairs = [(cells[at - 1], cells[at]) for _, cells in thread.questions]
        gone = tuple(dict.fromkeys(v for before, after in pairs for v in _dropped(before, after)))
        if gone or not any(before != after and before in POLAR for before, after in pairs):
            notes, own = _among(thread.notes[: at + 1], thread.notes[at], others, random, last=True)
            yield Example(notes, WHAT_CHANGED, gone, own)
    if random.random() < _UNRELATED_NOTE:
        like = nearest(thread.notes[0], others)[0].notes[:2]
        yield Example((*like, thread.notes[0]), WHAT_CHANGED, (), (len(like),))


def _dropped(before: Sequence[str], after: Cell) -> Cell:
    """A value that a later answer holds, or is part of, was only reworded."""
    return tuple(
        value
        for value in before
        if (value,) not in POLAR and not any(value in kept or kept in value for kept in after)
    )


def _among(
    notes: tuple[str, ...], topic: str, others: list[Thread], random: Random, last: bool = False
) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The notes in order with others between, as retrieval gathers them; and where they stand."""
    wanted = min(random.choice(_DISTRACTORS), 2 if last else 4)
    near = nearest(f"{topic} {topic} {notes[0]}", others)
    strands = [runs(notes)]
    while wanted > 0:
        other = near.pop(0 if random.random() < 0.7 else random.randrange(len(near)))
        taken = other.notes[: random.randint(1, min(wanted, 2))]
        strands.append(runs(taken))
        wanted -= len(taken)
    final = strands[0].pop() if last else []
    order = [index for index, strand in enumerate(strands) for _ in strand]
    random.shuffle(order)
    mixed = [(index, note) for index in order for note in strands[index].pop(0)]
    mixed += [(0, note) for note in final]
    return tuple(note for _, note in mixed), tuple(at for at, (i, _) in enumerate(mixed) if not i)


def runs(notes: Sequence[str]) -> list[list[str]]:
    """A note that leans on the one before it, such as "sorry 5862", is never parted from it."""
    found: list[list[str]] = []
    for at, note in enumerate(notes):
        short = len(note.split()) <= _FRAGMENT_WORDS
        points_back = re.match(r"(?i)(\W*\w+){0,2}?\W*(s?he|his|her|it|they|that|sorry)\b", note)
        if (
            at
            and (short or points_back)
            and set(terms(" ".join(notes[:at]))).isdisjoint(terms(note))
        ):
            found[-1].append(note)
        else:
            found.append([note])
    return found


def nearest(text: str, threads: list[Thread]) -> list[Thread]:
    wanted = terms(text)

    def shared(thread: Thread) -> float:
        held = set(terms(" ".join(thread.notes[:2])))
        return sum(len(term) for term in wanted if term in held)

    return sorted(threads, key=shared, reverse=True)
