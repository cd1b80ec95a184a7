"""Tables whose cells are boxed in by lines or shading."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from hillock.documents import wraps
from hillock.documents.cells import is_amount, kind
from hillock.documents.pdf.fields import labelled
from hillock.documents.pdf.lines import PageTable, has_figures, may_head
from hillock.documents.pdf.page import Box
from hillock.documents.pdf.spans import Row, Span, merged, rows_of

Grid = list[list[Span | None]]  # a merged cell is in every place that it covers


def read(
    boxes: Sequence[Box], spans: Sequence[Span], above: PageTable | None
) -> tuple[PageTable | list[Span], list[Span]] | None:
    """The table or the fields that some boxes hold, and the spans that are used up."""
    held = _held(boxes, spans)
    used = [span for inside in held.values() for span in inside]
    if len(held) < 4 or _is_part(boxes, used, spans) or _too_coarse(list(held.values())):
        return None
    if sum(map(_is_captioned, held.values())) * 2 >= len(held):
        fields = (labelled(c[0], c[1:]) if _is_captioned(c) else _cell(c) for c in held.values())
        return list(fields), used
    cells = {box: _cell(inside) for box, inside in held.items()}
    above = above if above and _fits(boxes, cells, above.across) else None
    across = above.across if above else _places([box[::2] for box in cells])
    grid = _grid(cells, across)
    texts = [[cell.text if cell else "" for cell in row] for row in grid]
    top = next((at for at, row in enumerate(grid) if len(_cells(row)) > 1), len(grid))
    if top == len(grid):
        return None
    first = _cells(grid[top])
    below = next((_cells(row) for row in grid[top + 1 :] if len(_cells(row)) > 1), first)
    styled = first[-1].look != below[-1].look and first[0].look == first[-1].look
    figures = any(map(has_figures, zip(*texts[top + 1 :], strict=True)))
    heads = may_head(first) and not any(kind(c.text) == "day" and not styled for c in first)
    if above and not (heads and (styled or figures)):
        return PageTable(above.head, [], texts, [], across), used
    if heads and (styled or not _is_paired(grid[top:], figures)) and top + 1 < len(grid):
        return PageTable(texts[: top + 1], [], texts[top + 1 :], [], across), used
    if _is_paired(grid[top:], figures=False):
        return [span for row in grid for span in _fields(_cells(row))], used
    return None


def _held(boxes: Sequence[Box], spans: Sequence[Span]) -> dict[Box, list[Span]]:
    ordered = sorted(spans, key=_middle)
    held = {}
    for box in boxes:
        first, last = (bisect_left(ordered, y, key=_middle) for y in box[1::2])
        level = ordered[first:last]
        if inside := [span for span in level if box[0] <= (span.left + span.right) / 2 < box[2]]:
            held[box] = inside
    return held


def _middle(span: Span) -> float:
    return span.y - 0.3 * span.size


def _is_part(boxes: Sequence[Box], used: Sequence[Span], spans: Sequence[Span]) -> bool:
    """Whether the table goes on beyond its boxes, as it does with no border or with stripes."""
    inside, bottom = set(used), max(box[3] for box in boxes)
    rows = [row for row in rows_of(spans) if row[0].y > min(box[1] for box in boxes)]
    ours = [row for row in rows if inside.intersection(row)]
    beside = sum(any(s not in inside and s.words < 8 for s in row) for row in ours)
    after = next((row for row in rows if row[0].y > bottom), [])
    alike = len(after) >= max(len(ours[-1]), 3) and not may_head(after)
    return beside >= 0.8 * len(ours) or (alike and after[0].y - bottom < 2 * after[0].size)


def _too_coarse(cells: Sequence[Row]) -> bool:
    """Whether the boxes hold whole columns or rows, and not single cells."""
    stacked = sum(sum(is_amount(span.text) for span in cell) > 1 for cell in cells)
    divided = sum(sum(len(row) > 1 for row in rows_of(cell)) > 2 for cell in cells)
    return (stacked + divided) * 8 > len(cells)


def _is_captioned(cell: Row) -> bool:
    """Whether a box holds a small label over its value, as on a form."""
    return len(cell) > 1 and cell[0].size < 0.9 * cell[1].size and cell[0].text[0].isalpha()


def _cell(spans: Sequence[Span]) -> Span:
    texts = [span.text for row in rows_of(spans) for span in row]
    ends = (text if wraps.is_broken(text, after) else f"{text} " for text, after in pairwise(texts))
    return merged(spans, "".join(ends) + texts[-1])


def _fits(boxes: Sequence[Box], filled: Iterable[Box], across: Sequence[float]) -> bool:
    """Whether some boxes have the columns of an earlier table."""
    return all(any(0 < box[2] - x < 4 for box in boxes) for x in across) and all(
        any(box[0] < x < box[2] for x in across) for box in filled
    )


def _grid(cells: dict[Box, Span], across: Sequence[float]) -> Grid:
    down = _places([box[1::2] for box in cells])
    grid: Grid = [[None] * len(across) for _ in down]
    for (left, top, right, bottom), cell in cells.items():
        for row in grid[bisect_left(down, top) : bisect_left(down, bottom)]:
            first, last = bisect_left(across, left), bisect_left(across, right)
            row[first:last] = [cell] * (last - first)
    return grid


def _places(extents: Sequence[tuple[float, float]]) -> list[float]:
    """The fewest points that put one within each extent, so that a stray line makes no column."""
    places: list[float] = []
    for start, end in sorted(extents, key=lambda extent: extent[1]):
        if not places or places[-1] < start:
            places.append(end - 2)
    return places


def _cells(row: Sequence[Span | None]) -> Row:
    return list(dict.fromkeys(filter(None, row)))


def _is_labelled(grid: Grid) -> bool:
    """Whether every other cell is set apart as a label, by a colon or by its type."""
    pairs = [pair for row in grid for pair in zip(row[::2], row[1::2], strict=False) if all(pair)]
    marked = sum(bool(a and b and (a.text.endswith(":") or a.look != b.look)) for a, b in pairs)
    return marked * 2 > len(pairs)


def _is_paired(grid: Grid, figures: bool) -> bool:
    """Whether the cells are labels and values. A word over `figures` would be their header."""
    if len(grid[0]) != 2:
        return len(grid[0]) % 2 == 0 and _is_labelled(grid)
    named = grid[0][1] and grid[0][1].words == 1
    return _is_labelled(grid) or not (figures or named)


def _fields(cells: Row) -> Row:
    if len(cells) % 2:
        return [merged(cells)] if cells else []
    return [labelled(label, [value]) for label, value in zip(cells[::2], cells[1::2], strict=True)]
