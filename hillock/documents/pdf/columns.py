"""Tell a table from columns of prose among lines that wide gaps divide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from hillock.documents import shapes
from hillock.documents.parts import Part
from hillock.documents.pdf.lines import Line
from hillock.documents.tables import table

_PROSE_WORDS = 4  # a cell of a table seldom has as many as a line of a column
_ALIGNED = 3  # characters


def arrange(lines: Sequence[Line]) -> Iterator[Line | Part]:
    """Lines of prose in reading order, and the rows of tables where they stand."""
    at = 0
    open_header: Line | None = None  # of a table that has only just ended
    while at < len(lines):
        end = max(_divided_end(lines, at), at + 1)
        run = lines[at:end]
        # A table that goes on over the page may not repeat its header.
        goes_on = (
            open_header and open_header.page != run[0].page and open_header.text != run[0].text
        )
        if open_header and goes_on and len(open_header.cells) == len(run[0].cells):
            grid = [open_header, *run]
        else:
            grid = (
                list(run)
                if _has_rows(run, lines[end : end + 1]) and _may_be_header(lines, at)
                else []
            )
        open_header = None
        if len(run) > 1 and _is_prose(run):
            yield from _by_column(run)
        elif grid and (rows := _rows(grid)):
            open_header = grid[0]
            yield from (replace(part, pages=((0, run[0].page),)) for part in table(rows))
        else:
            yield from run
        at = end


def _has_rows(run: Sequence[Line], after: Sequence[Line]) -> bool:
    """Any two lines may have their gaps in line, so the first must show itself a header."""
    if len(run) != 2:
        return len(run) > 2
    if any(line.page != run[0].page and len(line.cells) == len(run[0].cells) for line in after):
        return True
    top, below = (any(map(str.isdigit, line.text)) for line in run)
    return (run[0].bold and not run[1].bold) or (len(run[0].cells) > 2 and below and not top)


def _may_be_header(lines: Sequence[Line], at: int) -> bool:
    """A wrapped cell breaks a table in two, and the row after the break is no header."""
    line = lines[at]
    if any(len(text) > 5 and shapes.ends_sentence(text) for _, text in line.cells):
        return False
    return not any(
        _is_divided(above) and above.page == line.page and 0 < line.y - above.y < 4 * line.size
        for above in lines[max(at - 4, 0) : at]
    )


def _is_divided(line: Line) -> bool:
    return len(line.cells) > 1 and not shapes.BULLET.fullmatch(f"{line.cells[0][1]} ")


def _divided_end(lines: Sequence[Line], start: int) -> int:
    end = start
    while end < len(lines) and _is_divided(lines[end]) and lines[end].page == lines[start].page:
        if end > start and not 0 < lines[end].y - lines[end - 1].y < 3.2 * lines[end].size:
            break
        end += 1
    return end


def _is_prose(run: Sequence[Line]) -> bool:
    """Whether these are columns that were drawn across the page, a line of each at a time."""
    if len({len(line.cells) for line in run}) > 1:
        return False
    columns = list(zip(*(line.cells for line in run), strict=True))
    return all(
        median(len(text.split()) for _, text in column) >= _PROSE_WORDS
        and max(at for at, _ in column) - min(at for at, _ in column) <= 2 * _ALIGNED
        for column in columns
    )


def _by_column(run: Sequence[Line]) -> Iterator[Line]:
    for column in range(len(run[0].cells)):
        for line in run:
            yield replace(line, text=line.cells[column][1], cells=())


def _rows(run: Sequence[Line]) -> list[list[str]] | None:
    """The cells, if they stand under one another. Justified prose has wide gaps at random."""
    header = run[0].cells
    spans = [(at - _ALIGNED, at + len(text) + _ALIGNED) for at, text in header]
    rows = []
    for line in run:
        row = [""] * len(header)
        for position, (at, text) in enumerate(line.cells):
            under = [
                n for n, (left, right) in enumerate(spans) if at < right and at + len(text) > left
            ]
            if len(line.cells) == len(header) and (position in under or len(run) > 2):
                under = [position]
            if len(under) != 1 or row[under[0]]:
                return None
            row[under[0]] = text
        rows.append(row)
    runs_on = sum(row[0][:1].islower() for row in rows) * 2 >= len(rows)
    wordy = median(len(line.text.split()) / len(line.cells) for line in run) >= 3
    return None if runs_on and wordy else rows
