"""What a format's reader finds in a file, before it is assembled into a Document."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, NamedTuple

from hillock.documents import marks
from hillock.documents.characters import verbatim
from hillock.documents.marks import Marks


@dataclass(frozen=True, slots=True)
class Part:
    """A heading, paragraph, list item, table row or code block. Its text is already clean."""

    kind: Literal["heading", "text", "item", "row", "field", "code"]
    text: str
    level: int = 0  # how deep a heading or an item lies; a heading of level 0 is the title
    columns: tuple[str, ...] = ()
    pages: Marks = ()
    lines: Marks = ()
    number: int | None = None  # of an item in a numbered list
    shared: int = 0  # how many lists, items and boxes hold both it and the part before it
    leads: bool = False  # its markup makes it a label for what follows
    subject: str = ""  # these are as in Block
    aliases: tuple[str, ...] = ()
    in_title: bool = False
    is_entry: bool = False
    speaker: str = ""
    writer: str = ""
    by_user: bool = False
    said: date | None = None
    scanned: bool = False
    address: str = ""  # of the speaker, in mail
    quoted: int = 0  # how many block quotations hold it

    def excerpt(self, start: int, text: str) -> Part:
        pages, lines = (marks.excerpt(m, start, len(text)) for m in (self.pages, self.lines))
        return replace(self, text=text, pages=pages, lines=lines)


# The kinds of omission that several formats share.
HIDDEN, STRUCK, PLACEHOLDER = "hidden passage", "struck-out passage", "placeholder"


class Omitted(NamedTuple):
    """Something that a reader passed over."""

    kind: str  # as in LeftOut; empty for markup, which is no loss
    text: str = ""  # its words, if they are among those of the draft's source


@dataclass(frozen=True, slots=True)
class Draft:
    parts: list[Part]
    title: str = ""  # from outside the body: front matter or a page's <title>
    dated: str = ""  # likewise, as written
    warnings: tuple[str, ...] = ()
    source: str = ""  # all the words that the file holds, taken without regard to its structure
    properties: int = 0  # how many of the first parts are its front matter
    aliases: tuple[str, ...] = ()  # the other names that its front matter gives it
    awaits_ocr: bool = False  # as in Document
    omitted: tuple[Omitted, ...] = ()
    author: str = ""  # from outside the body, as its title is


def code(text: str, line: int | None = None) -> Part:
    """A code block whose text, blank lines included, starts on a line."""
    rows = verbatim(text).split("\n")
    first = next((at for at, row in enumerate(rows) if row), 0)
    text, lines = marks.joined(
        (f"{row}\n", marks.only(line + at if line and row else None))
        for at, row in enumerate(rows[first:], first)
    )
    return Part("code", text.rstrip(), lines=lines)
