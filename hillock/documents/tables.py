"""A grid of cells to rows under their headers, each with the cell that names it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from hillock.documents import headers, marks, shapes
from hillock.documents.cells import kind, respelt
from hillock.documents.document import NAMELESS
from hillock.documents.headers import SAMPLED, Row
from hillock.documents.parts import Part
from hillock.english.text import words
from hillock.errors import InputError
from hillock.settings import MAX_FILE_BYTES

SECTION = "Section"  # heads the column that is added for the labels between a table's rows

_LEDGER_ROWS = 5  # with this many rows, a name has a history and not a value
_MOSTLY = 0.8
_NAME_WORDS = 8
_MAX_LABEL_CHARS = 200  # each row beneath a label carries a copy of it
_EMPTY_CELL_BYTES = 10


def table(
    grid: Iterable[Row],
    *,
    headed: bool = False,
    marks_headers: bool = False,
    lines: Sequence[int] = (),
) -> Iterator[Part]:
    """The parts of a table of clean cells. Its rows come together, and all have every column.

    `headed` says that the file marks a header row, and `marks_headers` that its format would have.
    """
    filled = [(row, line) for row, line in zip_longest(grid, lines) if row and any(row)]
    used = sorted({at for row, _ in filled for at, cell in enumerate(row) if cell})
    empty = sum(max(len(used) - len(row), 0) for row, _ in filled)
    size = sum(len(cell) for row, _ in filled for cell in row) + empty * _EMPTY_CELL_BYTES
    if size > MAX_FILE_BYTES:
        raise InputError(
            "A table, with its merged cells repeated and its short rows filled out, comes to over "
            f"{MAX_FILE_BYTES // 1_000_000} MB. Unmerge the long cells, or split it."
        )
    rows = [[row[at] if at < len(row) else "" for at in used] for row, _ in filled]
    for at, part in _parts(rows, headed, marks_headers):
        yield replace(part, lines=marks.only(filled[at][1]))


def _parts(rows: Sequence[Row], headed: bool, marks_headers: bool) -> Iterator[tuple[int, Part]]:
    start, end, header = headers.find(rows, headed, marks_headers)
    if start < len(rows) and not headed and _holds_fields(rows[start]):
        start = len(rows)
    yield from enumerate(map(_aside, rows[:start]))
    if start == len(rows):
        return
    body = {at: rows[at] for at in range(end, len(rows)) if rows[at] not in rows[start:end]}
    labels = _labels(body)
    data = {at: row for at, row in body.items() if at not in labels}
    header = header or [""] * len(rows[0])
    naming = _naming_column(header, list(data.values())[:SAMPLED]) if any(header) else 0
    if sum(at + 1 in data for at in labels) > 1:
        header, label = [*header, SECTION], ""
        for at in body:
            if at in data:
                data[at] = [*data[at], label]
            elif at + 1 in data:
                label = _aside(body[at]).text[:_MAX_LABEL_CHARS]
                labels.remove(at)
    first = min(data, default=0)
    if not data:
        yield from enumerate(map(_aside, rows[start:end]), start)
    yield from ((at, _aside(rows[at])) for at in sorted(labels) if at < first)
    yield from zip(data, _rows(list(data.values()), tuple(header), naming), strict=True)
    yield from ((at, _aside(rows[at])) for at in sorted(labels) if at >= first)


def _labels(body: dict[int, Row]) -> set[int]:
    """The rows that are a label or a note. A name with nothing known about it is still a row."""
    lone = {at: row for at, row in body.items() if len(row) > 1 and len(set(row) - {""}) == 1}
    divided = min(body, default=0) in lone and len(lone) * 2 <= len(body)
    return {
        at
        for at, row in lone.items()
        if not kind(text := max(row))
        and (
            (len(row) > 2 and all(row))
            or (divided and row[0])
            or (len(text.split()) > 3 and shapes.has_stop(text))
        )
    }


def _rows(rows: Sequence[Row], header: tuple[str, ...], naming: int) -> Iterator[Part]:
    columns = [respelt(column) for column in zip(*rows, strict=True)]
    counts = Counter(columns[naming] if columns else ())
    for row in zip(*columns, strict=True):
        cells = [cell.replace("|", "¦") for cell in row]  # no cell keeps the bar that joins them
        yield Part(
            "row",
            " | ".join(cells),
            columns=header,
            subject=cells[naming] * bool(naming) if cells[naming] else NAMELESS,
            is_entry=any(header) and counts[row[naming]] >= _LEDGER_ROWS,
        )


def _naming_column(header: Row, body: Sequence[Row]) -> int:
    """The column that says what each row is about. With nothing against it, that is the first."""
    labels = [words(label) for label in header]
    columns = [headers.column(body, at) for at in range(len(header))]
    for at, label in enumerate(labels):
        if label in (["name"], ["full", "name"]):
            return at
    distinct = [len(set(column)) >= _MOSTLY * len(body) for column in columns]
    naming = [
        at
        for at, column in enumerate(columns)
        if distinct[at] and not any(kind(c) or len(c.split()) > _NAME_WORDS for c in column)
    ]
    # "41" under "Locker" names a locker. Under "id" it only counts the rows.
    counts = labels[0] in ([], ["id"], ["no"]) and all(map(str.isdecimal, columns[0]))
    if counts or not distinct[0]:
        return min(naming, key=lambda at: labels[at][-1:] != ["name"], default=0)
    return 0


def _holds_fields(first: Row) -> bool:
    """Whether two columns are labels and values, with no header."""
    label, value = first[0], first[-1]
    is_figure = len(value) > 4 and not value[0].isalpha() and any(map(str.isdigit, value))
    named = not kind(label) and (is_figure or "@" in value)
    return len(first) == 2 and (label.endswith(":") or named)


def _aside(row: Row) -> Part:
    """A row that is none of the table's: a label with its value, or else text."""
    texts = list(dict.fromkeys(filter(None, row)))
    if (
        len(texts) == 2
        and not kind(texts[0])
        and (len(row) == 2 or kind(texts[1]) or ":" in row[0])
    ):
        return Part("field", f"{texts[0].rstrip(': ')}: {texts[1]}")
    return Part("text", " ".join(texts))
