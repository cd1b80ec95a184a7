"""What a format's reader finds in a file, before it is assembled into a Document."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Part:
    """A heading, paragraph, list item or table row. Its text is already clean."""

    kind: Literal["heading", "text", "item", "row", "field"]
    text: str
    level: int = 0  # how deep a heading or an item lies; a heading of level 0 is the title
    columns: tuple[str, ...] = ()
    pages: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Draft:
    parts: list[Part]
    title: str = ""  # from outside the body: front matter or a page's <title>
    dated: str = ""  # likewise, as written
    warnings: tuple[str, ...] = ()
