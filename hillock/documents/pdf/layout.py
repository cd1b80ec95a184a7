"""Put a page in reading order: its columns, and in each the tables, fields and lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from statistics import median
from typing import TypeVar

from hillock.documents import shapes
from hillock.documents.pdf import aligned, fields, ruled
from hillock.documents.pdf.fields import Field
from hillock.documents.pdf.lines import PageLine, PageTable, is_figure
from hillock.documents.pdf.page import Page
from hillock.documents.pdf.spans import Row, Span, merged, rows_of, step

T = TypeVar("T")

_PROSE_WORDS = 4  # a cell of a table seldom has as many as a line of a column
_PROSE_LINES = 3
_GUTTERS = 12  # that are tried
_DEEPEST = 8
_EDGE_LINES = 12  # no more stand beneath a table that goes on, or above its next part


def arrange(pages: Sequence[Page]) -> Iterator[list[PageLine]]:
    above: PageTable | None = None  # the last page's last table, which this one may continue
    for page in pages:
        lines = list(_lines(page, above))
        above = next((line.table for line in lines[:-_EDGE_LINES:-1] if line.table), None)
        yield lines


def _lines(page: Page, above: PageTable | None) -> Iterator[PageLine]:
    spans, tables = list(page.spans), dict[Span, PageTable]()
    for boxes in page.grids:
        free = [span for span in spans if span not in tables and not isinstance(span, Field)]
        if found := ruled.read(boxes, free, None if tables else above):
            content, used = found
            new = [_place(content, used, tables)] if isinstance(content, PageTable) else content
            spans = [*new, *_without(spans, used)]
    for region in _regions(spans, _DEEPEST):
        rows, at = rows_of(span for span in region if span not in tables), 0
        while at < len(rows):
            table = aligned.read(rows, at, page.rules)
            first = not tables and at < _EDGE_LINES
            if first and above and above.labels and not (table and table[0].head == above.head):
                table = aligned.resumed(rows, at, page.rules, above) or table
            if table:
                region.append(_place(table[0], [span for row in table[1] for span in row], tables))
                at -= sum(row[0].y < rows[at][0].y for row in table[1])
                rows = _without(rows, table[1])
            else:
                at += 1
        for span in _ordered([*fields.paired(rows), *(span for span in region if span in tables)]):
            if held := tables.get(span):
                held.pages[:] = [page.number] * len(held.rows)
            in_margin = not 0.12 * page.height < span.y < 0.88 * page.height
            place = page.number, span.left, span.y, span.size, span.bold, in_margin
            yield PageLine(span.text, *place, isinstance(span, Field), held)
    if page.sideways:
        yield PageLine(page.sideways, page.number, 0, page.height / 2, 1, False)


def _without(items: Sequence[T], used: Sequence[T]) -> list[T]:
    gone = set(map(id, used))
    return [item for item in items if id(item) not in gone]


def _place(table: PageTable, used: Sequence[Span], tables: dict[Span, PageTable]) -> Span:
    """A span with no text, which keeps a table's place among the others."""
    span = replace(merged(used, ""), y=min(span.y for span in used))
    tables[span] = table
    return span


def _regions(spans: list[Span], depth: int) -> Iterator[list[Span]]:
    """The parts of a page in turn, where a column of prose stands beside something else."""
    rows = rows_of(spans)
    wordy = [span for span in spans if span.words >= _PROSE_WORDS]
    edges = Counter(round(span.left) - 2 for span in wordy)
    edges.update(round(span.right) + 2 for span in wordy)
    figures = {span for row in rows if len(row) > 3 for span in row if is_figure(span.text)}

    def crosses(x: float, row: Row) -> bool:
        sides = {span.left < x for span in row if span in figures}  # a table's row has both
        return len(sides) > 1 or any(span.overlaps(x, x) for span in row)

    splits = [
        (x, run)
        for x, count in edges.most_common(_GUTTERS * bool(depth))
        for crossed, group in groupby(rows, partial(crosses, x))
        if count > 1 and not crossed
        for stretch in _stretches(list(group))
        if (run := _columned(stretch, x))
    ]
    if not splits:
        yield spans
        return
    x, run = max(splits, key=lambda split: len(split[1]))
    inside = [span for row in run for span in row]
    rest = _without(spans, inside)
    parts = (
        [span for span in rest if span.y < run[0][0].y],
        [span for span in inside if span.left < x],
        [span for span in inside if span.left >= x],
        [span for span in rest if span.y >= run[0][0].y],
    )
    for part in filter(None, parts):
        yield from _regions(part, depth - 1)


def _stretches(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """The runs of rows that no gap across the whole page divides."""
    start = 0
    for at in range(1, len(rows) + 1):
        if at == len(rows) or step(rows[at - 1], rows[at]) > 2.6:
            yield rows[start:at]
            start = at


def _columned(rows: Sequence[Row], x: float) -> Sequence[Row]:
    """The rows, if what stands on the two sides of a gutter is to be read separately."""
    left, right = (
        [[s for s in row if (s.left < x) == way] for row in rows] for way in (True, False)
    )
    if min(sum(map(bool, side)) for side in (left, right)) < _PROSE_LINES:
        return []
    prose = [_is_prose([row for row in side if row]) for side in (left, right)]
    # The cells of a row share a baseline, and the lines of two columns often do not.
    other = right if prose[0] else left
    level = sum(
        bool(a and b and abs(a[0].y - b[0].y) < 1) for a, b in zip(left, right, strict=True)
    )
    apart = level < 0.5 * sum(map(bool, other)) and sum(map(bool, other)) > 2 * _PROSE_LINES
    cells = [span for row in other for span in row]
    centred = len(cells) < len(rows) and any(is_figure(span.text) for span in cells)
    return rows if all(prose) or (any(prose) and apart and not centred) else []


def _is_prose(rows: Sequence[Row]) -> bool:
    lines = [merged(row) for row in rows]
    tabular = sum(len(row) > 1 and is_figure(row[-1].text) for row in rows)
    runs_on = sum(line.text[:1].islower() for line in lines)
    wordy = median(max(span.words for span in row) for row in rows) >= _PROSE_WORDS
    return wordy and runs_on * 4 >= len(rows) > tabular * 3


def _ordered(spans: Sequence[Span]) -> Iterator[Span]:
    """Downwards, but blocks that stand side by side come in the order in which they were drawn."""
    bands: list[list[Span]] = []
    above: Row = []
    for row in rows_of(spans):
        if not above or step(above, row) > 2 or not all(span.text for span in row):  # a table
            bands.append([])
        bands[-1] += _joined(above := row)
    for band in bands:
        abreast = any(len(row) > 1 for row in rows_of(band)) or any(
            not a.overlaps(b.left, b.right) for a, b in pairwise(band)
        )
        yield from sorted(band, key=lambda span: span.order) if abreast else band


def _joined(row: Row) -> Iterator[Span]:
    """A row's lines. Spans are one line if they are close, or were drawn one after the other."""
    run = row[:1]
    for span in row[1:]:
        last = run[-1]
        gap = (span.left - last.right) / span.size
        whole = any(isinstance(one, Field) or not one.text for one in (last, span))
        drawn_next = span.follows(last) or is_figure(span.text)
        another = gap > 4 and shapes.field(span.text)
        if whole or another or not (gap < 1.5 or drawn_next):
            yield merged(run) if len(run) > 1 else last
            run = []
        run.append(span)
    yield merged(run) if len(run) > 1 else run[0]
