"""DOCX, as Word shows it with its tracked changes accepted."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from hillock.documents import shapes, wraps
from hillock.documents.characters import clean
from hillock.documents.office import archives
from hillock.documents.office.counters import WordLists, labelled
from hillock.documents.office.styles import Styles, is_on, value
from hillock.documents.parts import Draft, Part, code
from hillock.documents.raised import superscript
from hillock.documents.tables import table

_MARKS = {"w:tab": " ", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "-"}
_CHARACTERS = {qn(tag): character for tag, character in _MARKS.items()}
_REMOVED = {qn("w:del"), qn("w:moveFrom")}
_UNREAD_STYLES = re.compile(r"toc \d")
_CODE_STYLES = re.compile(r".*\bcode\b.*|html preformatted|macro")
_WITH_TEXT = re.compile(r"word/(?:document|footnotes|endnotes|comments|header|footer)\d*\.xml")
_BOLD_HEADING_LEVEL = 10


def draft(data: bytes, path: Path) -> Draft:
    with archives.opened(data, path, "a Word document") as archive:
        document = docx.Document(io.BytesIO(data))
        parts = wraps.mend(list(_with_code(_Reader(document).parts(document.element.body))))
        return Draft(parts, source=archives.text(archive, _WITH_TEXT, "t"))


class _Reader:
    def __init__(self, document: Any) -> None:
        self._styles = Styles(document.styles.element)
        related = document.part.rels.values()
        found = (one.target_part for one in related if one.reltype == RELATIONSHIP_TYPE.NUMBERING)
        self._lists = WordLists(next((part.element for part in found), None))

    def parts(self, container: Any) -> Iterator[Part]:
        for child in container:
            if child.tag == qn("w:p"):
                yield from self._paragraph(child)
                # A text box is stored twice, once for older readers, so equal boxes are read once.
                boxes = {self._text(box): box for box in child.xpath(".//w:txbxContent")}
                for box in boxes.values():
                    yield from self.parts(box)
            elif child.tag == qn("w:tbl") and _holds_data(child):
                headed = is_on(value(child, "w:tr", "w:trPr", "w:tblHeader"))
                yield from table(self._grid(child), headed=headed)
            elif _is_shown(child):
                yield from self.parts(child)

    def _paragraph(self, element: Any) -> Iterator[Part]:
        names = self._styles.names(element)
        if names and _CODE_STYLES.fullmatch(names[0]):
            yield Part("code", self._text(element))
            return
        text = "\n".join(filter(None, map(clean, self._text(element).split("\n"))))
        depth, label = self._place_in_list(element, names, bool(text))
        if not text or (names and _UNREAD_STYLES.fullmatch(names[0])):
            return
        level = _heading_level(element, names, text)
        if level is not None:
            yield labelled(Part("heading", clean(text), level), label)
        elif depth is not None:
            yield labelled(Part("item", text, depth), label)
        elif bullet := shapes.BULLET.match(text):
            yield Part("item", text[bullet.end() :], number=shapes.item_number(bullet[0]))
        else:
            yield Part("text", text)

    def _place_in_list(self, element: Any, names: list[str], shown: bool) -> tuple[int | None, str]:
        """A paragraph's depth and label. An empty one takes a number too, unless it is unseen."""
        list_id = self._styles.of_paragraph(element, "w:numPr", "w:numId")
        stated = self._styles.of_paragraph(element, "w:numPr", "w:ilvl") or ""
        styled = any(name.startswith(("list bullet", "list number")) for name in names)
        gone = not shown and element.xpath("w:pPr/w:rPr/*[self::w:del or self::w:vanish]")
        if gone or list_id == "0" or not (list_id or styled):
            return None, ""
        depth = int(stated[:2]) if stated.isdecimal() else 0
        by_style = re.findall(r"\d", "".join(names)) if styled and not stated else []
        return int(by_style[0]) if by_style else depth, clean(
            self._lists.next(list_id or "", depth)
        )

    def _text(self, element: Any) -> str:
        """The text in an element. python-docx's own leaves out insertions and form fields."""
        found: list[str] = []
        for is_raised, runs in groupby(self._runs(element, None), lambda run: run[1]):
            text = "".join(text for text, _ in runs)
            found.append(superscript("".join(found[-1:]), text) if is_raised else text)
        return "".join(found)

    def _runs(self, element: Any, style: str | None) -> Iterator[tuple[str, bool]]:
        """Each piece of text that shows, and whether it is raised."""
        if element.tag == qn("w:p"):
            style = value(element, "w:pPr", "w:pStyle")
        for child in element:
            if child.tag != qn("w:r"):
                yield from self._runs(child, style) if _is_shown(child) else ()
                yield from [("\n", False)] * (child.tag == qn("w:p"))
            elif not self._styles.hides(child, style):
                text = "".join(
                    (part.text or "") if part.tag == qn("w:t") else _CHARACTERS.get(part.tag, "")
                    for part in child
                )
                yield text, self._styles.of_run(child, style, "w:vertAlign") == "superscript"

    def _grid(self, element: Any) -> Iterator[list[str]]:
        """Each row's texts, with a merged cell repeated in every place that it covers."""
        above: list[str] = []
        for row in element.xpath(".//w:tr[not(w:trPr/w:del)]"):
            cells = [""] * min(row.grid_before, 100)
            for cell in row.xpath(".//w:tc"):
                merged = cell.vMerge == "continue" and len(cells) < len(above)
                shown = all(map(_is_shown, cell.iterancestors(qn("w:sdt"))))
                text = above[len(cells)] if merged else clean(self._text(cell)) * shown
                cells += [text] * min(cell.grid_span, 100)
            yield (above := cells)


def _is_shown(element: Any) -> bool:
    """False for what was deleted, and for a content control that nobody has filled in."""
    unfilled = element.tag == qn("w:sdt") and is_on(value(element, "w:sdtPr", "w:showingPlcHdr"))
    return not unfilled and element.tag not in _REMOVED


def _with_code(parts: Iterator[Part]) -> Iterator[Part]:
    """Word makes each line of code a paragraph."""
    for is_code, run in groupby(parts, lambda part: part.kind == "code"):
        alike = list(run)
        yield from [code("\n".join(part.text for part in alike))] if is_code else alike


def _heading_level(element: Any, names: list[str], text: str) -> int | None:
    for name in names:
        if name == "title":
            return 0
        if numbered := re.fullmatch(r"heading (\d)", name):
            return int(numbered[1])
    if outline := element.xpath("w:pPr/w:outlineLvl[@w:val<9]/@w:val"):
        return int(outline[0]) + 1
    bold = all(
        is_on(value(r, "w:rPr", "w:b")) for r in element.xpath(".//w:r[normalize-space(w:t)]")
    )
    if bold and shapes.may_be_heading(text) and not shapes.field(text):
        return _BOLD_HEADING_LEVEL
    return None


def _holds_data(element: Any) -> bool:
    """A table of one row, or with a table inside it, only lays out the page."""
    return len(element.xpath(".//w:tr")) > 1 and not element.xpath(".//w:tbl")
