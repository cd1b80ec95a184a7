"""A grid of cells to rows under their headers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from hillock.documents import marks
from hillock.documents.parts import Part


def table(
    grid: Iterable[Sequence[str]], *, headed: bool = False, lines: Sequence[int] = ()
) -> Iterator[Part]:
    """The parts of a table of clean cells. `headed` says that the file marks its header row."""
    filled = [(row, line) for row, line in zip_longest(grid, lines) if any(row)]
    for at, part in _parts([row for row, _ in filled], headed):
        yield replace(part, lines=marks.only(filled[at][1]))


def _parts(rows: list[Sequence[str]], headed: bool) -> Iterator[tuple[int, Part]]:
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    if used and len(used) <= used[-1]:
        rows = [[row[at] for at in used if at < len(row)] for row in rows]
    start = _header_row(rows, headed)
    yield from enumerate(map(_caption, rows[:start]))
    if start >= len(rows) - 1:
        yield from enumerate(map(_caption, rows[start:]), start)
    elif len(used) == 2 and not headed and _holds_fields(rows[start:]):
        yield from enumerate(map(_field, rows[start:]), start)
    else:
        header = rows[start]
        body = enumerate(rows[start + 1 :], start + 1)
        yield from ((at, _row(row, header)) for at, row in body if row != header)


def _header_row(rows: Sequence[Sequence[str]], headed: bool) -> int:
    """Titles and notes above a table fill few of its columns."""
    filled = [len(set(filter(None, row))) for row in rows[:50]]
    if not filled or max(filled) == 1:
        return 0 if headed else len(rows)
    least = 2 if headed else max(2, sorted(filled)[len(filled) * 2 // 3] * 3 // 5 + 1)
    return next((at for at, count in enumerate(filled) if count >= least), 0)


def _holds_fields(rows: Sequence[Sequence[str]]) -> bool:
    """Whether two columns are labels and values, with no header."""
    label, value = rows[0][0], rows[0][-1]
    is_figure = len(value) > 4 and not value[0].isalpha() and any(map(str.isdigit, value))
    return label.endswith(":") or is_figure or "@" in value


def _caption(row: Sequence[str]) -> Part:
    return Part("text", " ".join(dict.fromkeys(filter(None, row))))


def _field(row: Sequence[str]) -> Part:
    if len(row) < 2 or not all(row):
        return _caption(row)
    return Part("field", f"{row[0].rstrip(': ')}: {row[1]}")


def _row(row: Sequence[str], header: Sequence[str]) -> Part:
    # An empty cell goes together with its header, and no cell keeps the bar that joins them.
    kept = [(cell, name) for cell, name in zip_longest(row, header, fillvalue="") if cell]
    if len(kept) == 1 and len(header) > 1:
        return _caption(row)
    text = " | ".join(cell.replace("|", "¦") for cell, _ in kept)
    return Part("row", text, columns=tuple(name.rstrip(":")[:200] for _, name in kept))
