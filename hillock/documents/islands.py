"""Find the separate tables of one sheet, stacked or side by side."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise

from hillock.documents import headers
from hillock.documents.cells import kind
from hillock.documents.headers import SAMPLED, Row
from hillock.documents.parts import Part
from hillock.documents.tables import table

Grid = list[tuple[int, Row]]  # each row with its number; empty ones are among them

_MAX_ABREAST = 20  # each table of those side by side costs a pass over the rows


def sheet(rows: Sequence[tuple[int, Row]], bold: Container[int] = ()) -> list[Part]:
    """The parts of each table in turn. `bold` has the numbers of the rows that are wholly so."""
    found = [
        list(table((row for _, row in grid), lines=[number for number, _ in grid]))
        for side in _abreast(list(rows))
        for stack in _stacked(side, bold)
        for grid in _abreast(stack)
    ]
    tables = [parts for parts in found if any(part.kind == "row" for part in parts)]
    # A heading would also stand over a later table that has no title of its own.
    if len(tables) > 1 and all(parts[0].kind == "text" for parts in tables[1:]):
        for parts in tables:
            if parts[0].kind == "text":
                parts[0] = replace(parts[0], kind="heading", level=2, leads=True)
    return [part for parts in found for part in parts]


def _abreast(grid: Grid) -> list[Grid]:
    """An empty column parts two tables, unless only more figures for the same rows lie past it."""
    full = [row for _, row in grid if _filled(row) > 1]
    used = sorted({at for row in full for at, cell in enumerate(row) if cell})
    runs = [[at for _, at in run] for _, run in groupby(enumerate(used), lambda at: at[1] - at[0])]
    cuts = [0]
    for left, right in islice(pairwise(runs), _MAX_ABREAST):
        if len(right) > 1 and left[-1] > max(cuts[-1], used[0]):
            ours, theirs = (
                [at for at, row in enumerate(full) if any(row[first : last + 1])]
                for first, last in ((cuts[-1], left[-1]), (right[0], right[-1]))
            )
            opening = ["".join(full[at][right[0] : right[0] + 1]) for at in theirs[:SAMPLED]]
            figures = sum(kind(cell) == "figure" for cell in opening) * 2 >= len(opening)
            if not figures or not set(theirs[1:]) <= set(ours) or len(theirs) * 2 < len(ours):
                cuts.append(left[-1] + 1)
    if len(cuts) == 1:
        return [grid]
    return [[(n, row[start:end]) for n, row in grid] for start, end in pairwise([*cuts, None])]


def _stacked(grid: Grid, bold: Container[int]) -> Iterator[Grid]:
    """An empty row parts two tables if a header follows it, with or without a title between."""
    current: Grid = []
    held: Grid = []  # lone cells, which are the next table's title or the last one's notes
    for filled, run in groupby(grid, lambda row: any(row[1])):
        rows = list(run) if filled else []
        top = next((at for at, (_, row) in enumerate(rows) if _filled(row) > 1), len(rows))
        if top == len(rows):
            held += rows
            continue
        above = [row for _, row in current[-SAMPLED:] if _filled(row) > 1]
        marked = rows[top][0] in bold and rows[-1][0] not in bold
        below = [row for _, row in rows[top : top + SAMPLED]]
        again = not (held or top) and any(row == below[0] for _, row in current[:SAMPLED])
        if len(above) > 1 and not again and _starts_anew(above, below, marked):
            yield current
            current = []
        current += held + rows
        held = []
    yield from (current, held)


def _starts_anew(above: Sequence[Row], rows: Sequence[Row], marked: bool) -> bool:
    first, *below = rows
    if any(kind(cell) == "figure" for cell in first):
        return _extent(rows).isdisjoint(_extent(above))
    if not below:
        return False
    if marked or not _extent([first]) <= _extent(above):
        return True
    labels = 0
    for at, cell in enumerate(first):
        earlier, later = ([c for row in g for c in row[at : at + 1] if c] for g in (above, below))
        if kind(cell) and kind(cell) in map(kind, later):
            return False
        numbered = any(side and all(map(_has_digit, side)) for side in (earlier[1:], later))
        labels += bool(cell) and (headers.is_label(cell) or (numbered and not _has_digit(cell)))
    return labels > 0


def _extent(rows: Sequence[Row]) -> set[int]:
    return {at for row in rows for at, cell in enumerate(row) if cell}


def _filled(row: Row) -> int:
    return len(set(row) - {""})


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))
