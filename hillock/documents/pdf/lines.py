"""What a page's layout comes to: lines of text, fields and tables, in reading order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from hillock.documents import shapes
from hillock.documents.cells import kind
from hillock.documents.pdf.spans import Span

_LABEL_WORDS = 12


@dataclass(frozen=True, slots=True, eq=False)
class PageTable:
    head: list[list[str]]  # the rows of its header
    labels: list[Span]  # where its columns are headed, if no lines show them
    rows: list[list[str]]
    pages: list[int]  # of each row
    across: Sequence[float] = ()  # a point within each column, if lines show them


@dataclass(frozen=True, slots=True)
class PageLine:
    text: str
    page: int
    x: float  # points from the left edge to its start
    y: float  # points from the top edge to its baseline
    size: float
    bold: bool
    in_margin: bool = False  # near the top or the bottom of the page
    is_field: bool = False
    table: PageTable | None = None  # which stands here, in place of text


def may_head(row: Sequence[Span]) -> bool:
    """Whether a row could be the labels of columns."""
    return not all(span.text.endswith(":") for span in row) and not any(
        kind(span.text) == "figure"
        or span.words > _LABEL_WORDS
        or span.text.startswith("•")
        or span.text.endswith(",")
        or shapes.field(span.text)
        or (span.words > 3 and shapes.ends_sentence(span.text) and span.text[-3] != ".")
        for span in row
    )


def has_figures(column: Sequence[str]) -> bool:
    """Whether a column is of amounts or dates, with or without a unit."""
    filled = [cell for cell in column if any(map(str.isalnum, cell))]
    return bool(filled) and sum(map(is_figure, filled)) >= 0.7 * len(filled)


def is_figure(text: str) -> bool:
    number, _, unit = text.rpartition(" ")
    return bool(kind(text) or (len(unit) < 6 and kind(number)) or kind(text.replace("–", "-")))
