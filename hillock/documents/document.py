"""A file's content, in the form that every format is read into."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import Literal


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, list or table row, without markup.

    - prose: a paragraph with its wraps mended, or a list item that stands alone.
    - list: a lead-in that ends in a colon, then each item on a line that starts with "- ".
    - row: a table's cells joined by " | "; `columns` holds their headers.
    - field: one "Label: value" line.
    """

    text: str
    kind: Literal["prose", "list", "row", "field"] = "prose"
    headings: tuple[str, ...] = ()  # outermost first, without the title
    pages: tuple[tuple[int, int], ...] = ()  # (offset in text, page that starts there)
    columns: tuple[str, ...] = ()

    def page_at(self, offset: int) -> int | None:
        return next((page for start, page in reversed(self.pages) if start <= offset), None)


@dataclass(frozen=True, slots=True)
class Document:
    title: str  # empty when the file states none
    blocks: tuple[Block, ...]
    dated: date | None = None  # the date that the document gives for itself
    warnings: tuple[str, ...] = ()
