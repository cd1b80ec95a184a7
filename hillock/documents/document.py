"""A file's content, in the form that every format is read into."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from hillock.documents import checklists, marks
from hillock.documents.marks import Marks
from hillock.english.text import ITEM_NUMBER
from hillock.results import LeftOut

Kind = Literal["prose", "item", "list", "row", "field", "code", "plan"]

UNKNOWN_SPEAKER = "Someone"
NAMELESS = "|"  # the subject of a row whose naming cell is empty; no cell holds a bar


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, list, table row or piece of code, without markup.

    - prose: a paragraph with its wraps mended.
    - item: a list item that stands alone. It has no bullet, but keeps a number, as in "2. ".
    - list: a lead-in that ends in a colon, then each item on a line, after "- " or its number.
    - row: a table's cells joined by " | "; `columns` holds their headers.
    - field: one "Label: value" line.
    - code: lines as they were written.
    - plan: a calendar's event or to-do, in the lines that `calendars` gives it.
    """

    text: str
    kind: Kind = "prose"
    headings: tuple[str, ...] = ()  # outermost first, without the title
    pages: Marks = ()
    columns: tuple[str, ...] = ()
    # What it is about: a row's naming cell if that is not the first, or a note's or bullet's name.
    subject: str = ""
    aliases: tuple[str, ...] = ()  # the subject's other names
    in_title: bool = False  # the subject is the note's own, so its heading already names it
    is_entry: bool = False  # a row among many about its subject, as in a bank statement
    speaker: str = ""  # who said or sent it
    writer: str = (
        ""  # whose "I" it holds if it is no turn: who signed it, or whose byline it is under
    )
    by_user: bool = False  # the speaker or the writer is the memory's owner
    said: date | None = None  # and on which day
    scanned: bool = False  # it was recognised in a picture, so it may be misread
    # An edit elsewhere in the file changes these, and leaves it the same block.
    lines: Marks = field(default=(), compare=False)
    sections: Marks = field(default=(), compare=False)

    @property
    def number(self) -> str:
        """How the text of a numbered item opens."""
        found = ITEM_NUMBER.match(self.text) if self.kind in ("item", "field") else None
        return found[0] if found else ""

    @property
    def open_tasks(self) -> list[tuple[int, int]]:
        return [] if self.kind == "code" else list(checklists.unticked(self.text))

    @property
    def stored_kind(self) -> str:
        """Its kind, or "task" for an open one, or "turn" or "own turn" for what is said."""
        if self.kind in ("row", "code"):
            return self.kind
        if self.speaker:
            return "own turn" if self.by_user else "turn"
        opens = any(start <= len(self.number) for start, _ in self.open_tasks)
        dropped = self.text.startswith(checklists.DROPPED, len(self.number))
        return "task" if opens and not dropped else self.kind

    def page_at(self, offset: int) -> int | None:
        return marks.at(self.pages, offset)

    def line_at(self, offset: int) -> int | None:
        return marks.at(self.lines, offset)

    def section_at(self, offset: int) -> int | None:
        """A sentence belongs to the section in which it starts."""
        return marks.at(self.sections, offset)


@dataclass(frozen=True, slots=True)
class Document:
    title: str  # empty when the file states none
    blocks: tuple[Block, ...]
    dated: date | None = None  # the date that the document gives for itself
    warnings: tuple[str, ...] = ()
    awaits_ocr: bool = False  # it has pages that went unread for want of the `ocr` extra
    left_out: tuple[LeftOut, ...] = ()
