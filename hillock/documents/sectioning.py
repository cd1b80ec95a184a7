"""Cut what stands under one heading into sections of a readable size, where it is weakest."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from math import ceil
from typing import NamedTuple

from hillock.documents import shapes
from hillock.documents.characters import pieces
from hillock.documents.document import Block
from hillock.documents.parts import Part

USUAL_CHARS = 900
MOST_CHARS = 1_300
WHOLE_CHARS = 1_100  # a longer code block is cut, which leaves room for its lead-in
_FEWEST_CHARS = 200
_SLACK_CHARS = 100  # beyond MOST_CHARS, to keep a lead-in with what it leads in to

# What a cut costs. On this scale, a section of MOST_CHARS costs 1, and one of USUAL_CHARS nothing.
IN_PARAGRAPH = 0.8
_IN_GROUP = 1.2  # for each list, item, table or box that it goes through
_AFTER_LEAD_IN = 5.0
_TINY = 2.0
_OVERLONG = 3.0
_DEEPEST = 4

_NEXT_SENTENCE = re.compile(r"(?<=[^\s.]{2}[.!?])[\"'”’)]{0,3} (?=[^a-z])|[。！？]")


class Held(NamedTuple):
    """A block, and the cost of a cut before it."""

    block: Block
    bond: float


def bond(before: Part | None, part: Part) -> float:
    """How much it harms the reading to start a section at a part."""
    if before is None:
        return 0.0
    shared = part.shared
    if part.kind == before.kind != "text":
        shared = max(shared, 1 + (part.kind == "item" and part.level > before.level))
    return _IN_GROUP * min(shared, _DEEPEST) + _lead(before, part)


def _lead(before: Part, part: Part) -> float:
    if before.kind in ("code", "row"):
        return 0.0
    if before.kind == "heading" or before.leads or before.text.endswith(":") or part.kind == "code":
        return _AFTER_LEAD_IN
    if before.kind != "text":
        return 0.0
    if shapes.may_be_heading(before.text.removesuffix("?")) and not shapes.field(before.text):
        return _AFTER_LEAD_IN
    return _IN_GROUP if part.kind in ("item", "row") else 0.0


def sectioned(runs: Iterable[Sequence[Held]]) -> Iterator[Block]:
    """The blocks with their sections marked. Each run is what stands under one heading."""
    number = -1
    for run in runs:
        places = list(_places(run))
        starts = set(_cuts([place.size for place in places], [place.bond for place in places]))
        for index, group in groupby(enumerate(places), lambda pair: pair[1].block):
            found = []
            for at, place in group:
                number += at in starts
                if at in starts or not place.offset:
                    found.append((place.offset, number))
            yield replace(run[index].block, sections=tuple(found))


def even_runs(sizes: Sequence[int], bonds: Sequence[float], most: int) -> Iterator[slice]:
    """Cut the lines of a list or of code into runs of about one size, and of at most `most`."""
    scaled = [size * USUAL_CHARS / most for size in sizes]
    starts = list(_cuts(scaled, bonds, USUAL_CHARS))
    return map(slice, starts, [*starts[1:], len(sizes)])


class _Place(NamedTuple):
    """Where a section could start, and how much text lies before the next such place."""

    block: int
    offset: int
    size: int
    bond: float


def _places(run: Sequence[Held]) -> Iterator[_Place]:
    for index, (block, before) in enumerate(run):
        starts = [0]
        if block.kind in ("prose", "item"):
            # The parser, too, cuts a long stretch that has no full stop.
            starts = [start for start, _ in sentence_spans(block.text, USUAL_CHARS)]
        # A sentence lies in all the groups that its paragraph does, and holds a little tighter.
        after = run[index + 1].bond if index + 1 < len(run) else 0.0
        around = max(b - _AFTER_LEAD_IN if b >= _AFTER_LEAD_IN else b for b in (before, after))
        around = around if block.kind == "item" else min(before, around)
        within = IN_PARAGRAPH + (around if around >= _IN_GROUP else 0.0)
        room = max(1 - len(" | ".join(block.columns)) / MOST_CHARS, 0.5)  # a header is repeated
        for start, end in zip(starts, [*starts[1:], len(block.text) + 1], strict=True):
            yield _Place(index, start, round((end - start) / room), within if start else before)


def sentence_spans(text: str, longest: int) -> list[tuple[int, int]]:
    """Where a text's sentences seem to lie. One that is longer than `longest` is cut at spaces."""
    found = (end.end() for end in _NEXT_SENTENCE.finditer(text))
    starts = [0, *(at for at in found if at < len(text) and not (at < 7 and text[0].isdigit()))]
    return [
        (start + offset, start + offset + len(piece.rstrip()))
        for start, end in pairwise([*starts, len(text)])
        for offset, piece in pieces(text[start:end], longest)
    ]


def _cuts(
    sizes: Sequence[float], bonds: Sequence[float], most: int = MOST_CHARS + _SLACK_CHARS
) -> Iterator[int]:
    """Where each section starts. Each takes an even share of what is left, as near as it can."""
    reach = [0.0, *accumulate(sizes)]
    start = 0
    while start < len(sizes):
        yield start
        left = reach[-1] - reach[start]
        share = left / max(ceil(left / USUAL_CHARS), 1)
        last = max(bisect_right(reach, reach[start] + most) - 1, start + 1)
        costs = []
        for end in range(start + 1, last + 1):
            size = reach[end] - reach[start]
            cost = max(size - USUAL_CHARS, 0) / (MOST_CHARS - USUAL_CHARS)
            cost += _OVERLONG * (size > MOST_CHARS)
            if end < len(sizes):
                cost += bonds[end] + abs(size - share) / USUAL_CHARS
                cost += _TINY * (min(size, left - size) < _FEWEST_CHARS)
            costs.append((cost, -end))
        start = -min(costs)[1]
