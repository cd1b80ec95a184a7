"""What the note reader makes of a note or a question by itself, and which notes count for one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from hillock.english.text import terms
from hillock.models import note_reader
from hillock.models.channels import AT, KINDS, OPERATIONS, SIDES, TIMES, Kind, Operation
from hillock.models.note_reader import Scores
from hillock.models.prompt import QUESTION, Prompt
from hillock.models.stretches import Stretch, whole_words

Span = tuple[int, int]

_LEAST_ITEM = -1.5  # log-odds
_TASK, _SURE_OF_A_TASK = KINDS.index("task"), 0.9  # a false one would stay open for good
_MAX_GAP = 3  # tokens in no part, across which one goes on unless another opens


class Tagged(NamedTuple):
    """A part of a note, with the words that give its day, its start and its end."""

    kind: Kind
    start: int
    end: int
    times: dict[str, list[Span]]


@dataclass(frozen=True, slots=True)
class Wanted:
    """What a question asks to have done."""

    operation: Operation
    chance: float
    periods: tuple[Span, ...] = ()
    sides: tuple[Span, ...] = ()  # the one or two things that it sets against each other
    otherwise: tuple[Operation, float] = ("value", 0.0)  # the next likeliest, with its chance


class Counted(NamedTuple):
    """A part of a note, held against a question. Spans are in the note."""

    score: float  # the log-odds that it is an instance of what is asked about
    amount: Span | None
    amount_score: float
    item: Span | None


def parts(note: str) -> list[Tagged]:
    shown, scores = note_reader.scored([note], "")
    runs: list[list[int]] = []
    for at in np.flatnonzero((shown.owners == 0) & (scores[:, AT["kind"]].argmax(1) > 0)).tolist():
        in_word = note[shown.offsets[at][0] - 1 : shown.offsets[at][0] + 1].isalnum()
        gap = at - runs[-1][-1] - 1 if runs else len(scores)
        if (in_word and not gap) or (gap <= _MAX_GAP and scores[at, AT["opens"]].item() < 0):
            runs[-1] += range(at - gap, at + 1)
        else:
            runs.append([at])
    odds = np.exp(scores[:, AT["kind"]].astype(float))
    chances = [(odds[run] / odds[run].sum(1, keepdims=True)).mean(0) for run in runs]
    if all(chance[_TASK] < _SURE_OF_A_TASK for chance in chances):
        for chance in chances:
            chance[_TASK] = 0
    return [
        Tagged(
            KINDS[1 + int(chance[1:].argmax())],
            *span,
            _runs(shown, scores, run, "time", TIMES),
        )
        for run, chance in zip(runs, chances, strict=True)
        if (span := _span(shown, run)) and terms(note[slice(*span)])
    ]


def wanted(question: str) -> Wanted:
    shown, scores = note_reader.scored([], question)
    tokens = np.flatnonzero(shown.owners == QUESTION).tolist()
    if not tokens:
        return Wanted("value", 1.0)
    odds = np.exp(scores[tokens, AT["operation"]].mean(0).astype(float))
    times, sides = (
        _runs(shown, scores, tokens, *pair) for pair in (("time", TIMES), ("side", SIDES))
    )
    best, second = ((OPERATIONS[at], float(odds[at] / odds.sum())) for at in np.argsort(-odds)[:2])
    return Wanted(
        *best,
        tuple(sorted(span for spans in times.values() for span in spans)),
        tuple((spans[0][0], spans[-1][1]) for _, spans in sorted(sides.items())),
        second,
    )


def counted(notes: Sequence[str], question: str, places: Sequence[Stretch]) -> list[Counted]:
    """For each of some parts of the notes, how it bears on the question."""
    shown, scores = note_reader.scored(notes, question)
    stretches = [note_reader.stretches(shown, scores[:, AT[name]]) for name in ("amount", "item")]
    found = []
    for place in places:
        tokens = shown.tokens(*place) or [0]
        outside = np.ones(len(scores), bool)
        outside[tokens] = False
        (amount, odds), (item, item_odds) = (
            next(
                ((one[1:], score) for one, score, _ in note_reader.best(shown, inside, 1)),
                (None, -np.inf),
            )
            for inside in (np.where(outside[:, None], -np.inf, every) for every in stretches)
        )
        found.append(
            Counted(
                float(scores[tokens, AT["counts"]].mean()),
                amount,
                odds,
                item if item_odds > _LEAST_ITEM else None,
            )
        )
    return found


def _runs(
    shown: Prompt, scores: Scores, tokens: list[int], channel: str, names: Sequence[str]
) -> dict[str, list[Span]]:
    """The stretches of each class but the first, which is none."""
    found: dict[str, list[Span]] = {}
    for number, run in _grouped(tokens, scores[:, AT[channel]].argmax(1)):
        if number and (span := _span(shown, run)):
            found.setdefault(names[number], []).append(span)
    return found


def _grouped(tokens: list[int], classes: Scores) -> Iterator[tuple[int, list[int]]]:
    return ((number, list(run)) for number, run in groupby(tokens, lambda at: int(classes[at])))


def _span(shown: Prompt, tokens: list[int]) -> Span | None:
    rough = Stretch(0, shown.offsets[tokens[0]][0], shown.offsets[tokens[-1]][1])
    whole = whole_words(shown.texts[shown.owners[tokens[0]]], rough)
    return whole and whole[1:]
