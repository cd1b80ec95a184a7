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
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from hillock.documents import shapes, wraps
from hillock.documents.characters import clean
from hillock.documents.checklists import TICKED, UNTICKED, drawn
from hillock.documents.office import archives
from hillock.documents.office.annotations import Anchors, Annotation, placed
from hillock.documents.office.counters import WordLists, labelled
from hillock.documents.office.styles import Styles, is_on, value
from hillock.documents.parts import PLACEHOLDER, Draft, Omitted, Part, code
from hillock.documents.raised import superscript
from hillock.documents.tables import table

_MARKS = {"w:tab": " ", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "-"}
_CHARACTERS = {qn(tag): character for tag, character in _MARKS.items()}
_REMOVED = {qn("w:del"), qn("w:moveFrom")}
_UNREAD_STYLES = re.compile(r"toc \d")
_CODE_STYLES = re.compile(r".*\bcode\b.*|html preformatted|macro")
_WITH_TEXT = re.compile(r"word/(?:document|footnotes|endnotes|comments)\d*\.xml")
_MARGINS = {"running head": r"word/header\d*\.xml", "running foot": r"word/footer\d*\.xml"}
_NOTES = {
    "footnote": RELATIONSHIP_TYPE.FOOTNOTES,
    "endnote": RELATIONSHIP_TYPE.ENDNOTES,
    "comment": RELATIONSHIP_TYPE.COMMENTS,
}
_REFERENCES = {qn(f"w:{kind}Reference"): kind for kind in _NOTES}
_BOLD_HEADING_LEVEL = 10


def draft(data: bytes, path: Path) -> Draft:
    with archives.opened(data, path, "a Word document") as archive:
        document = docx.Document(io.BytesIO(data))
        reader = _WordReader(document)
        parts = wraps.mend(list(_with_code(placed(reader.parts(document.element.body)))))
        omitted = (*reader.omitted(), *archives.omitted(archive, _MARGINS))
        return Draft(parts, source=archives.text(archive, _WITH_TEXT, "t"), omitted=omitted)


class _WordReader:
    def __init__(self, document: Any) -> None:
        self._styles = Styles(document.styles.element)
        related = {
            r.reltype: r.target_part for r in document.part.rels.values() if not r.is_external
        }
        numbering = related.get(RELATIONSHIP_TYPE.NUMBERING)
        self._lists = WordLists(numbering.element if numbering else None)
        self._notes = {
            (kind, note.get(qn("w:id"))): note
            for kind, relation in _NOTES.items()
            if relation in related
            for note in parse_xml(related[relation].blob)
        }
        self._unseen: dict[Any, str] = {}  # the kind of each element that was passed over

    def parts(self, container: Any) -> Iterator[Part | Annotation]:
        for child in container:
            if child.tag == qn("w:p"):
                yield from self._paragraph(child)
                yield from self._attached(child)
                # A text box is stored twice, once for older readers, so equal boxes are read once.
                boxes = {self._text(box): box for box in child.xpath(".//w:txbxContent")}
                for box in boxes.values():
                    yield from self.parts(box)
            elif child.tag == qn("w:tbl") and _holds_data(child):
                headed = is_on(value(child, "w:tr", "w:trPr", "w:tblHeader"))
                yield from table(self._grid(child), headed=headed)
                for row in child.iter(qn("w:tr")):
                    yield from self._attached(row)
            elif self._shows(child):
                yield from self.parts(child)

    def omitted(self) -> Iterator[Omitted]:
        """Word cuts a passage into many runs, so those of one paragraph count as one."""
        for (kind, _), run in groupby(self._unseen, lambda e: (self._unseen[e], e.getparent())):
            found = (one for element in run for one in element.iter(qn("w:t"), qn("w:delText")))
            if (text := "".join(one.text or "" for one in found)).strip():
                yield Omitted(kind, text)

    def _shows(self, element: Any) -> bool:
        """False for what was deleted, and for a content control that nobody has filled in."""
        if element.tag in _REMOVED:
            self._unseen[element] = "tracked deletion"
        elif element.tag == qn("w:sdt") and is_on(value(element, "w:sdtPr", "w:showingPlcHdr")):
            self._unseen |= {} if _box(element) else {element: PLACEHOLDER}
        return element not in self._unseen

    def _attached(self, element: Any) -> Iterator[Annotation]:
        """The notes of a paragraph or a row."""
        if not self._notes or next(element.iter(*_REFERENCES), None) is None:
            return
        anchors = Anchors()
        for one in element.iter(*map(qn, ("w:p", "w:t", "w:commentRangeStart")), *_REFERENCES):
            key = one.get(qn("w:id"), "")
            if not self._unseen.keys().isdisjoint(one.iterancestors()):
                continue
            if one.tag == qn("w:commentRangeStart"):
                anchors.start(key)
            elif not (kind := _REFERENCES.get(one.tag)):
                anchors.read(one.text or "" if one.tag == qn("w:t") else " ")
            elif (note := self._notes.pop((kind, key), None)) is not None:
                author, anchor = (
                    note.get(qn("w:author"), ""),
                    anchors.words(key * (kind == "comment")),
                )
                yield Annotation(kind.title(), clean(self._text(note)), clean(author)[:60], anchor)

    def _paragraph(self, element: Any) -> Iterator[Part]:
        names = self._styles.names(element)
        if names and _CODE_STYLES.fullmatch(names[0]):
            yield Part("code", self._text(element))
            return
        text = "\n".join(filter(None, map(clean, self._text(element).split("\n"))))
        depth, label = self._place_in_list(element, names, bool(text))
        if names and _UNREAD_STYLES.fullmatch(names[0]):
            self._unseen[element] = "contents list"
        if not text or element in self._unseen:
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
            if box := _box(child):
                yield box, False
            elif child.tag != qn("w:r"):
                yield from self._runs(child, style) if self._shows(child) else ()
                yield from [("\n", False)] * (child.tag == qn("w:p"))
            elif kind := self._styles.hidden_as(child, style):
                self._unseen[child] = kind
            else:
                text = "".join(map(_characters, child))
                yield text, self._styles.of_run(child, style, "w:vertAlign") == "superscript"

    def _grid(self, element: Any) -> Iterator[list[str]]:
        """Each row's texts, with a merged cell repeated in every place that it covers."""
        above: list[str] = []
        for row in element.xpath(".//w:tr[not(w:trPr/w:del)]"):
            cells = [""] * min(row.grid_before, 100)
            for cell in row.xpath(".//w:tc"):
                merged = cell.vMerge == "continue" and len(cells) < len(above)
                shown = all(map(self._shows, cell.iterancestors(qn("w:sdt"))))
                text = above[len(cells)] if merged else clean(self._text(cell)) * shown
                cells += [text] * min(cell.grid_span, 100)
            yield (above := cells)


def _box(element: Any) -> str:
    """The state of a check-box control, whose own character may be any of any font."""
    box = element.find(f"{qn('w:sdtPr')}/{{*}}checkbox") if element.tag == qn("w:sdt") else None
    if box is None:
        return ""
    checked = box.find("{*}checked")
    return TICKED if checked is not None and is_on(checked.get(qn("w14:val"), "on")) else UNTICKED


def _characters(part: Any) -> str:
    """What one child of a run shows."""
    if part.tag == qn("w:t"):
        return part.text or ""
    if part.tag == qn("w:sym"):
        return drawn(chr(int(part.get(qn("w:char"), "20"), 16)), part.get(qn("w:font"), ""))
    if part.tag == qn("w:fldChar") and value(part, "w:ffData", "w:checkBox"):
        states = (
            value(part, "w:ffData", "w:checkBox", name) for name in ("w:checked", "w:default")
        )
        return TICKED if is_on(next(filter(None, states), None)) else UNTICKED
    return _CHARACTERS.get(part.tag, "")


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
