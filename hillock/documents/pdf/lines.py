"""A page's lines of text, with their place, type size and table cells."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

from pypdf import PageObject

from hillock.documents.characters import clean

_DIGITS, _RAISED_DIGITS = "0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE = str.maketrans(_DIGITS, _RAISED_DIGITS)
_LOWER = str.maketrans(_RAISED_DIGITS, _DIGITS)
# Raised digits point to a footnote, unless they are the power of a unit or of ten.
_FOOTNOTE_MARK = re.compile(
    rf"(?:(?<=[^\W{_RAISED_DIGITS}]{{3}})|(?<=[.,;:)”]))[{_RAISED_DIGITS}]+"
)
_BOLD = re.compile(r"bold|black|demi|cmbx|sfbx", re.IGNORECASE)
_CELL = re.compile(r"\S+(?: {1,2}\S+)*")
_PRIVATE_GLYPHS = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")  # icons and symbol fonts
_BULLET_GLYPH = re.compile(r"^\s*[\x7f\uf000-\uf0ff]")  # as standard and symbol fonts encode it
_MAX_CELLS = 24


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    page: int
    x: float  # points from the left edge to its start
    y: float  # points from the top edge to its baseline
    size: float
    bold: bool
    in_margin: bool = False  # near the top or the bottom of the page
    cells: tuple[tuple[int, str], ...] = ()  # (character column, text), if wide gaps divide it


def page_lines(page: PageObject, number: int) -> list[Line]:
    """The lines in the order in which they are drawn, which is nearly always reading order."""
    if page.rotation:
        page.transfer_rotation_to_content()
    top, height = float(page.mediabox.top), float(page.mediabox.height)
    drawn: list[list[Line]] = [[]]

    def visit(text: str, cm: list[float], tm: list[float], font: Any, size: float) -> None:
        x = tm[4] * cm[0] + tm[5] * cm[2] + cm[4]
        y = top - (tm[4] * cm[1] + tm[5] * cm[3] + cm[5])
        size *= math.hypot(tm[2] * cm[0] + tm[3] * cm[2], tm[2] * cm[1] + tm[3] * cm[3])
        bold = bool(font and _BOLD.search(str(font.get("/BaseFont", ""))))
        in_margin = not 0.12 * height < y < 0.88 * height
        for at, piece in enumerate(text.split("\n")):
            if at:
                drawn.append([])
            drawn[-1].append(Line(piece, number, x, y + at * size, round(size, 1), bold, in_margin))

    page.extract_text(visitor_text=visit)
    lines = [line for fragments in drawn if (line := _joined(fragments))]
    gaps = _gaps(page) if len(lines) > 1 else {}
    return [_finished(line, gaps.get(_key(line.text), [])) for line in lines]


def _joined(fragments: list[Line]) -> Line | None:
    inked = [fragment for fragment in fragments if fragment.text.strip()]
    if not inked:
        return None
    main = max(inked, key=lambda fragment: len(fragment.text))
    text = "".join(
        part.text.translate(_RAISE)
        if part.size < main.size * 0.85 and part.y < main.y - 1 and part.text.strip().isdigit()
        else part.text
        for part in fragments
    )
    text = _BULLET_GLYPH.sub("• ", re.sub(r"\xad\s*$", "-", text))
    text = clean(_PRIVATE_GLYPHS.sub("", text))
    bold = all(fragment.bold for fragment in inked)
    return replace(main, text=text, x=inked[0].x, bold=bold) if text else None


def _key(text: str) -> str:
    return clean(_PRIVATE_GLYPHS.sub("", text)).replace(" ", "").translate(_LOWER)


def _gaps(page: PageObject) -> dict[str, list[tuple[int, int]]]:
    """For each stretch of text that wide gaps divide, the column and length of its cells.

    pypdf's plain mode keeps reading order and loses the gaps; its layout mode does the reverse.
    """
    found: dict[str, list[tuple[int, int]]] = {}
    laid_out = page.extract_text(extraction_mode="layout", layout_mode_space_vertically=False)
    for row in laid_out.split("\n"):
        cells = [(cell.start(), _key(cell[0])) for cell in _CELL.finditer(row)][:_MAX_CELLS]
        for start in range(len(cells)):
            for end in range(start + 2, len(cells) + 1):
                span = cells[start:end]
                found["".join(key for _, key in span)] = [(at, len(key)) for at, key in span]
    return found


def _finished(line: Line, gaps: list[tuple[int, int]]) -> Line:
    letters = [at for at, character in enumerate(line.text) if character != " "] + [len(line.text)]
    cuts = [letters[count] for count in accumulate((size for _, size in gaps), initial=0)]
    cells = tuple(
        (column, _FOOTNOTE_MARK.sub("", line.text[start:end].strip()))
        for (column, _), (start, end) in zip(gaps, pairwise(cuts), strict=True)
    )
    text = " ".join(cell for _, cell in cells) or _FOOTNOTE_MARK.sub("", line.text)
    return replace(line, text=text, cells=cells)
