"""Turn threads into examples: a question at one point of its thread, among other notes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from hillock.english.text import terms
from hillock.models.note_reader import WHAT_CHANGED
from training.corpus import POLAR, Cell, Thread

_EARLIER_CELL = 0.3  # the chance of also asking before the note that changes the answer
_NEVER_TOLD = 0.1  # the chance of also asking with only the nearest other threads to read
_CHANGES = 0.45  # the chance that a thread also teaches what each note replaces
_UNRELATED_NOTE = 0.5  # the chance that a thread's first note is also tried as another's last
_UNTOLD = 0.4  # the chance of also asking a scene without the one note that answers
_DISTRACTORS = (0, 0, 0, 1, 1, 1, 2, 2, 3)
_FRAGMENT_WORDS = 9
_UNCHANGING = 0.7  # the chance that a scene's note which replaces nothing is asked about
_EARLIER = (1, 2, 3, 3)  # how many notes it is read after


@dataclass(frozen=True, slots=True)
class Example:
    notes: tuple[str, ...]
    question: str
    answer: Cell
    own: tuple[int, ...]  # which notes are the thread's
    stale: Cell = ()  # what would have answered earlier
    turns: tuple[int, ...] = ()  # those of the thread's notes, from 0, that changed the answer


def of_writer(threads: Sequence[Thread], random: Random, kept: float = 1.0) -> Iterator[Example]:
    """`kept` is the chance of asking what no later note changes."""
    for thread in threads:
        others = [other for other in threads if other is not thread]
        yield from _questions(thread, others, random, kept)
        if random.random() < _CHANGES:
            yield from _changes(thread, others, random)


def alone(threads: Sequence[Thread]) -> Iterator[Example]:
    for thread in threads:
        for question, cells in thread.questions:
            yield _example(thread.notes, question, cells, tuple(range(len(cells))))


def scenes(threads: Sequence[Thread], random: Random) -> Iterator[Example]:
    """Each question at the end, and some before a change or with only the look-alikes left."""
    for thread in threads:
        notes, every = thread.notes, tuple(range(len(thread.notes)))
        for question, cells in thread.questions:
            yield (whole := _example(notes, question, cells, every))
            for at in whole.turns[1:]:
                if random.random() < _EARLIER_CELL:
                    yield _example(notes[:at], question, cells[:at], every[:at])
            if len(whole.turns) == 1 and whole.answer not in POLAR and random.random() < _UNTOLD:
                rest = tuple(note for at, note in enumerate(notes) if at not in whole.turns)
                if rest and not any(v.lower() in n.lower() for v in whole.answer for n in rest):
                    yield Example(rest, question, (), every[:-1])


def scene_changes(threads: Sequence[Thread], random: Random) -> Iterator[Example]:
    """What a note replaces among the few before it, as a search would bring them then."""
    for thread in threads:
        for at, note in enumerate(thread.notes):
            gone = _gone(thread, at) if at else None
            if gone is None or not (gone or random.random() < _UNCHANGING):
                continue
            ranked = sorted(
                thread.notes[:at], key=lambda old: (any(v in old for v in gone), overlap(note, old))
            )
            kept = ranked[-random.choice(_EARLIER) :]
            notes = (*(old for old in thread.notes[:at] if old in kept), note)
            held = tuple(value for value in gone if any(value in old for old in kept))
            yield Example(notes, WHAT_CHANGED, held, tuple(range(len(notes))))


def overlap(a: str, b: str) -> int:
    return len(set(terms(a)) & set(terms(b)))


def _example(
    notes: tuple[str, ...], question: str, cells: tuple[Cell, ...], own: tuple[int, ...]
) -> Example:
    stale = _dropped([value for cell in cells for value in cell], cells[-1])
    turns = tuple(at for at, cell in enumerate(cells) if cell != ((), *cells)[at])
    return Example(notes, question, cells[-1], own, stale, turns)


def _questions(
    thread: Thread, others: list[Thread], random: Random, kept: float
) -> Iterator[Example]:
    for question, cells in thread.questions:
        answered = {cell for cell in cells if cell}
        easy = len(answered) == 1 and cells[-1] not in ((), *POLAR)
        points = [len(cells)] if not easy or random.random() < kept else []
        turns = [at for at in range(1, len(cells)) if cells[at - 1] != cells[at]]
        points += [at for at in turns if random.random() < _EARLIER_CELL]
        for point in points:
            notes, own = _among(thread.notes[:point], question, others, random)
            yield _example(notes, question, cells[:point], own)
        if answered and random.random() < _NEVER_TOLD:
            yield Example(_among((), question, others, random)[0], question, (), ())


def _changes(thread: Thread, others: list[Thread], random: Random) -> Iterator[Example]:
    for at in range(1, len(thread.notes)):
        if (gone := _gone(thread, at)) is not None:
            notes, own = _among(thread.notes[: at + 1], thread.notes[at], others, random, last=True)
            yield Example(notes, WHAT_CHANGED, gone, own)
    if random.random() < _UNRELATED_NOTE:
        note = random.choice(runs(thread.notes))[0]
        like = nearest(note, others)[0].notes[:2]
        yield Example((*like, note), WHAT_CHANGED, (), (len(like),))


def _gone(thread: Thread, at: int) -> Cell | None:
    """What a note makes untrue is whatever stops being an answer. None if only a "yes" does."""
    pairs = [(cells[at - 1], cells[at]) for _, cells in thread.questions]
    gone = tuple(dict.fromkeys(v for before, after in pairs for v in _dropped(before, after)))
    turned = any(before != after and before in POLAR for before, after in pairs)
    return gone if gone or not turned else None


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
    wanted = min(random.choice(_DISTRACTORS), 2 if last else 4) or int(not notes)
    near = nearest(" ".join([topic, *notes[: random.randint(0, 1)]]), others)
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
        return sum(len(term) for term in wanted if term in _held(thread.notes))

    return sorted(threads, key=shared, reverse=True)


@cache
def _held(notes: tuple[str, ...]) -> frozenset[str]:
    return frozenset(terms(" ".join(notes)))
