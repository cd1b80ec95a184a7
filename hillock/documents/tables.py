"""A grid of cells to rows under their headers, each with the cell that names it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from hillock.documents import marks, shapes
from hillock.documents.document import NAMELESS
from hillock.documents.parts import Part
from hillock.english import dates, lexicon, names
from hillock.english.text import words
from hillock.errors import InputError
from hillock.settings import MAX_FILE_BYTES

Row = Sequence[str]

_SAMPLED = 50  # rows from which a table's shape is judged
_LEDGER_ROWS = 5  # with this many rows, a name has a history and not a value
_MOSTLY = 0.8
_NAME_WORDS = 8


def table(
    grid: Iterable[Row],
    *,
    headed: bool = False,
    marks_headers: bool = False,
    lines: Sequence[int] = (),
) -> Iterator[Part]:
    """The parts of a table of clean cells.

    `headed` says that the file marks a header row, and `marks_headers` that its format would have.
    """
    filled = [(row, line) for row, line in zip_longest(grid, lines) if row and any(row)]
    if sum(len(cell) for row, _ in filled for cell in row) > MAX_FILE_BYTES:
        raise InputError(
            "A table's merged cells, repeated in each row that they cover, come to over "
            f"{MAX_FILE_BYTES // 1_000_000} MB. Unmerge the long ones."
        )
    for at, part in _parts([row for row, _ in filled], headed, marks_headers):
        yield replace(part, lines=marks.only(filled[at][1]))


def _parts(rows: list[Row], headed: bool, marks_headers: bool) -> Iterator[tuple[int, Part]]:
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    if used and len(used) <= used[-1]:
        rows = [[row[at] for at in used if at < len(row)] for row in rows]
    start = _header_row(rows, headed)
    yield from enumerate(map(_caption, rows[:start]))
    if start >= len(rows) - 1:
        yield from enumerate(map(_caption, rows[start:]), start)
    elif len(used) == 2 and not headed and _holds_fields(rows[start:]):
        yield from enumerate(map(_field, rows[start:]), start)
    elif headed or _is_header(rows[start], rows[start + 1 : start + _SAMPLED], marks_headers):
        header = rows[start]
        naming = _naming_column(header, rows[start + 1 : start + _SAMPLED])
        body = enumerate(rows[start + 1 :], start + 1)
        counts = Counter("".join(row[naming : naming + 1]) for row in rows[start + 1 :])
        for at, row in body:
            if row != header:
                is_entry = counts["".join(row[naming : naming + 1])] >= _LEDGER_ROWS
                yield at, _row(row, header, naming, is_entry)
    else:
        yield from enumerate((_row(row, (), 0) for row in rows[start:]), start)


def _header_row(rows: Sequence[Row], headed: bool) -> int:
    """Titles and notes above a table fill few of its columns."""
    filled = [len(set(filter(None, row))) for row in rows[:_SAMPLED]]
    if not filled or max(filled) == 1:
        return 0 if headed else len(rows)
    least = 2 if headed else max(2, sorted(filled)[len(filled) * 2 // 3] * 3 // 5 + 1)
    return next((at for at, count in enumerate(filled) if count >= least), 0)


def _is_header(first: Row, body: Sequence[Row], marks_headers: bool) -> bool:
    """Whether an unmarked first row differs in kind from the rows beneath it."""
    columns = [(cell, _column(body, at)) for at, cell in enumerate(first) if cell]
    kinds = [(_kind(cell), set(map(_kind, below))) for cell, below in columns if below]
    if any(not own and "" not in below for own, below in kinds):
        return True  # a word over figures
    if any(own and own in below for own, below in kinds):
        return False
    if any(own for own, _ in kinds) or any(_is_label(cell) for cell, _ in columns):
        return True  # years or days over amounts, or a word such as "Town"
    cases = [(cell[0].islower(), {one[0].islower() for one in below}) for cell, below in columns]
    if len({own for own, _ in cases}) > 1 and all(below == {own} for own, below in cases):
        return False  # headers share one letter case, where names and trades do not
    return not marks_headers and not any(cell in below for cell, below in columns)


def _kind(cell: str) -> str:
    """ "day", "year" or "figure", or nothing for words."""
    if dates.CALENDAR.fullmatch(cell):
        return "day"
    return (
        "year"
        if dates.YEAR.fullmatch(cell)
        else "figure" * bool(shapes.FIGURE.fullmatch(cell[:100]))
    )


def _is_label(cell: str) -> bool:
    return bool(names.noun_kind(cell.lower())) or cell.lower() in lexicon.words("attribute")


def _column(body: Sequence[Row], at: int) -> list[str]:
    return [row[at] for row in body if at < len(row) and row[at]]


def _naming_column(header: Row, body: Sequence[Row]) -> int:
    """The column that says what each row is about. With nothing against it, that is the first."""
    labels = [words(label) for label in header]
    columns = [_column(body, at) for at in range(len(header))]
    for at, label in enumerate(labels):
        if label in (["name"], ["full", "name"]):
            return at
    distinct = [len(set(column)) >= _MOSTLY * len(body) for column in columns]
    naming = [
        at
        for at, column in enumerate(columns)
        if distinct[at] and not any(_kind(c) or len(c.split()) > _NAME_WORDS for c in column)
    ]
    # "41" under "Locker" names a locker. Under "id" it only counts the rows.
    counts = labels[0] in ([], ["id"], ["no"]) and all(map(str.isdecimal, columns[0]))
    if counts or not distinct[0]:
        return min(naming, key=lambda at: labels[at][-1:] != ["name"], default=0)
    return 0


def _holds_fields(rows: Sequence[Row]) -> bool:
    """Whether two columns are labels and values, with no header."""
    label, value = rows[0][0], rows[0][-1]
    is_figure = len(value) > 4 and not value[0].isalpha() and any(map(str.isdigit, value))
    return label.endswith(":") or is_figure or "@" in value


def _caption(row: Row) -> Part:
    return Part("text", " ".join(dict.fromkeys(filter(None, row))))


def _field(row: Row) -> Part:
    if len(row) < 2 or not all(row):
        return _caption(row)
    return Part("field", f"{row[0].rstrip(': ')}: {row[1]}")


def _row(row: Row, header: Row, naming: int, is_entry: bool = False) -> Part:
    # An empty cell goes together with its header, and no cell keeps the bar that joins them.
    cells = [cell.replace("|", "¦") for cell in row]
    kept = [(cell, name) for cell, name in zip_longest(cells, header, fillvalue="") if cell]
    if len(kept) == 1 and len(header) != 1:
        return _caption(row)
    return Part(
        "row",
        " | ".join(cell for cell, _ in kept),
        columns=tuple(name.rstrip(":")[:200] for _, name in kept),
        subject=("".join(cells[naming : naming + 1]) or NAMELESS) if naming else "",
        is_entry=is_entry,
    )
