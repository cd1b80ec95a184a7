"""ODS as sheets, and ODT by way of the HTML that it stands for."""

from __future__ import annotations

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import compress
from pathlib import Path
from typing import Any

import odfdo

from hillock.documents import web
from hillock.documents.characters import clean
from hillock.documents.checklists import TICKED, UNTICKED, drawn
from hillock.documents.office import archives
from hillock.documents.office.annotations import Anchors, Annotation, placed
from hillock.documents.office.grids import Grids, Rows
from hillock.documents.parts import HIDDEN, PLACEHOLDER, STRUCK, Draft, Omitted, Part

_TAGS = {
    **{"text:p": "p", "text:list-item": "li", "text:list-header": "div", "draw:text-box": "div"},
    **{"table:table": "table", "table:table-header-rows": "thead", "table:table-row": "tr"},
}
_SPACES = {"text:s": " ", "text:tab": " ", "text:line-break": "<br>"}
_BREAKS = {
    "table:table-row": "\n",
    "text:list-item": "\n",
    **dict.fromkeys((*_SPACES, "text:p"), " "),
}
_NOTES = ("text:note", "office:annotation")
# Each with the kind of text that it holds, if any.
_UNREAD = {
    **{"text:tracked-changes": "tracked deletion", "text:table-of-content": "contents list"},
    **{"text:placeholder": PLACEHOLDER, "text:hidden-text": HIDDEN},
    **dict.fromkeys(("svg:title", "svg:desc", "office:binary-data", "office:forms"), ""),
    **dict.fromkeys(("table:covered-table-cell", "text:number", "office:change-info"), ""),
}
_CELLS = ("table:table-cell", "table:covered-table-cell")
_DEEPEST = 30  # styles that are based on one another; this also ends a loop


def draft(data: bytes, path: Path) -> Draft:
    with archives.opened(data, path, "an OpenDocument file") as archive:
        document = odfdo.Document(io.BytesIO(data))
        content = archives.xml(archive, "content.xml")
        source = " ".join(
            "".join(map(str, paragraph.itertext()))
            for paragraph in content.iter("{*}p", "{*}h")
            if paragraph.find(".//{*}p") is None
        )
        if document.body.tag == "office:spreadsheet":
            return _workbook(document, Grids(path), source)
        writer = _HtmlWriter(document, path)
        parts = [replace(part, lines=()) for part in placed(writer.parts(document.body))]
        for kind, tag in {"running head": "{*}header", "running foot": "{*}footer"}.items():
            margins = (
                " ".join(map(str, one.itertext()))
                for one in archives.xml(archive, "styles.xml").iter(tag)
            )
            writer.omitted += (
                Omitted(kind, text) for text in margins if any(map(str.isalpha, text))
            )
        return Draft(parts, source=source, omitted=tuple(writer.omitted))


def _workbook(document: Any, grids: Grids, source: str) -> Draft:
    unseen = "descendant::style:style[style:table-properties/@table:display='false']"
    hiding = {_get(style, "style:name") for style in document.content.get_elements(unseen)}
    notes = document.body.get_elements("descendant::office:annotation")
    omitted = [Omitted("comment", _paragraphs(note)) for note in notes]
    for sheet in document.body.get_elements("table:table"):
        if _get(sheet, "table:style-name") in hiding:
            omitted.append(Omitted("hidden sheet", _paragraphs(sheet)))
        else:
            grids.add(_get(sheet, "table:name"), _rows(sheet, grids, omitted))
    return replace(grids.draft(source), omitted=tuple(omitted))


def _get(element: Any, name: str) -> str:
    return str(element.get_attribute_string(name) or "")


def _is_hidden(element: Any) -> bool:
    """By hand, or by a filter or a condition as it stood when the file was saved."""
    folded = _get(element, "table:visibility") in ("collapse", "filter")
    return folded or _get(element, "text:is-hidden") == "true"


def _times(element: Any, name: str) -> int:
    return max(int(_get(element, name) or 1), 1)


def _rows(sheet: Any, grids: Grids, omitted: list[Omitted]) -> Rows:
    """odfdo's own rows would spell out the million empty ones that end most sheets."""
    rows: Rows = {}
    number = 1
    above: dict[int, tuple[int, str]] = {}  # column: a merged cell's last row, and its text
    for row in sheet.get_elements("descendant::table:table-row"):
        cells: list[str] = []
        at, down = 0, _times(row, "table:number-rows-repeated")
        for cell in (child for child in row.children if child.tag in _CELLS):
            across, text = _times(cell, "table:number-columns-repeated"), _value(cell)
            if text:
                wide = max(across, _times(cell, "table:number-columns-spanned"))
                grids.count((at - len(cells) + wide) * down, wide * down * len(text))
                cells[at:] = [""] * (at - len(cells)) + [text] * wide
                last = number + _times(cell, "table:number-rows-spanned") - 1
                above |= dict.fromkeys(range(at, at + wide), (last, text)) if last > number else {}
            at += across
        if cells:  # an empty row is not counted, so it must cost nothing
            above = {column: kept for column, kept in above.items() if kept[0] >= number}
            for column, (_, text) in above.items():
                grids.count(max(column + 1 - len(cells), 1) * down, len(text) * down)
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            if _is_hidden(row):
                omitted += [Omitted("hidden row", " ".join(cells))] * down
            rows |= dict.fromkeys(range(number, number + down), cells * (not _is_hidden(row)))
        number += down
    return _without_hidden_columns(sheet, rows, omitted)


def _without_hidden_columns(sheet: Any, rows: Rows, omitted: list[Omitted]) -> Rows:
    width, shown = max(map(len, rows.values()), default=0), list[bool]()
    for column in sheet.get_elements("descendant::table:table-column"):
        times = min(_times(column, "table:number-columns-repeated"), width - len(shown))
        shown += [not _is_hidden(column)] * times
    shown += [True] * (width - len(shown))
    held: dict[int, list[str]] = defaultdict(list)
    for cells in rows.values():
        for at in (at for at, text in enumerate(cells) if text and not shown[at]):
            held[at].append(cells[at])
    omitted += (Omitted("hidden column", " ".join(texts)) for texts in held.values())
    return {number: list(compress(cells, shown)) for number, cells in rows.items()}


def _value(cell: Any) -> str:
    """What a cell shows, but a date as YYYY-MM-DD, since 01/02/24 could be either of two."""
    if day := _get(cell, "office:date-value"):
        return clean(day[:16].replace("T", " ").removesuffix(" 00:00"))
    shown = " ".join("".join(_plain(child)) for child in cell.children if child.tag == "text:p")
    return clean(shown or _get(cell, "office:value"))


def _plain(element: Any) -> Iterator[str]:
    yield " " if element.tag in _SPACES else element.text or ""
    for child in element.children:
        yield from () if child.tag in _UNREAD or child.tag in _NOTES else _plain(child)
        yield child.tail or ""


def _paragraphs(element: Any) -> str:
    """All the text in an element, seen or not."""
    inner = element.get_elements("descendant::text:p | descendant::text:h")
    return " ".join("".join(_plain(one)) for one in inner or [element])


class _HtmlWriter:
    def __init__(self, document: Any, path: Path) -> None:
        styles, self._path = document.get_styles(), path
        self._styles = {(s.tag, _get(s, "style:name")): s for s in styles}
        self._looks: dict[str, dict[str, str]] = {}
        self._counts: dict[str, int] = {}  # how far the last list of each style got
        self._controls = {
            _get(box, "form:id") or _get(box, "xml:id"): _get(box, "form:current-state")
            for box in document.body.get_elements("descendant::form:checkbox")
        }
        self._anchors = Anchors()
        self._notes: list[Annotation] = []  # those of the paragraph, list or table in hand
        self._ranges: dict[str, Annotation] = {}  # the comments whose last word is yet to come
        self.omitted: list[Omitted] = []

    def parts(self, body: Any) -> Iterator[Part | Annotation]:
        markup: list[str] = []
        for block in self._blocks(body):
            self._anchors.read("\n")
            markup += self.write(block)
            if self._notes:
                yield from web.rendered("".join(markup), self._path).parts
                yield from self._notes
                markup, self._notes = [], []
        yield from web.rendered("".join(markup), self._path).parts

    def _blocks(self, element: Any) -> Iterator[Any]:
        for child in element.children:
            shown = child.tag == "text:section" and self._unread_kind(child, {}) is None
            yield from self._blocks(child) if shown else [child]

    def write(self, element: Any, listed: str = "", depth: int = 0) -> Iterator[str]:
        """`listed` is the style of the list that holds an element, `depth` levels deep."""
        name = _get(element, "text:style-name")
        look = self._look(name) if name and element.tag != "text:list" else {}
        if (kind := self._unread_kind(element, look)) is not None:
            text = _paragraphs(element) if element.tag != "office:binary-data" else ""
            self.omitted += [Omitted(kind, text)] * bool(text.strip())
            return
        if element.tag in (*_NOTES, "office:annotation-end"):
            self._note(element)
            return
        if box := self._box(element):
            yield box
            return
        tag, attributes = _TAGS.get(element.tag, ""), ""
        if element.tag == "text:list":
            listed, depth = name or listed, depth + 1
            tag, attributes = self._list(element, listed, depth)
        elif element.tag == "text:h":
            tag = f"h{min(_times(element, 'text:outline-level') + 1, 6)}"
        elif element.tag == "table:table-cell":
            across, down = (
                _times(element, f"table:number-{x}-spanned") for x in ("columns", "rows")
            )
            tag = "th" if "Table_20_Heading" in self._look_of_first(element) else "td"
            attributes = f' colspan="{across}" rowspan="{down}"'
        elif tag == "p":
            tag = "h1" if "Title" in look else "pre" if "Preformatted_20_Text" in look else tag
        elif look.get("style:text-position", "0").startswith(("super", *"123456789")):
            tag = "sup"
        elif look.get("fo:font-weight") == "bold":
            tag = "b"
        self._anchors.read(_BREAKS.get(element.tag, ""))
        font = look.get("style:font-name", "")
        yield f"<{tag}{attributes}>" * bool(tag) + _SPACES.get(element.tag, "")
        yield "" if element.tag in _SPACES else self._text(drawn(element.text or "", font))
        for child in element.children:
            yield from self.write(child, listed, depth)
            yield self._text(child.tail or "")
        yield f"</{tag}>" * bool(tag)

    def _text(self, text: str) -> str:
        self._anchors.read(text)
        return escape(text)

    def _unread_kind(self, element: Any, look: dict[str, str]) -> str | None:
        """What an element is, if it is not read. Mere markup has no name."""
        if element.tag == "text:section":
            hidden = _get(element, "text:display") == "none" or _is_hidden(element)
            return "hidden section" if hidden else None
        if look.get("style:text-line-through-style", "none") != "none":
            return STRUCK
        fields = element.get_elements("text:hidden-paragraph") if element.tag == "text:p" else ()
        if look.get("text:display") == "none" or any(map(_is_hidden, fields)):
            return HIDDEN
        return _UNREAD.get(element.tag)

    def _note(self, element: Any) -> None:
        """A comment on some words stands before them, and its end after them."""
        key = _get(element, "office:name")
        if element.tag not in _NOTES:
            if note := self._ranges.pop(key, None):
                note.anchor = self._anchors.words(key)
            return
        anchors, self._anchors = self._anchors, Anchors()
        body = element.get_elements("text:note-body/* | text:p | text:list")
        found = web.rendered("".join(m for one in body for m in self.write(one)), self._path)
        self._anchors = anchors
        label = _get(element, "text:note-class").title()[:20] or "Comment"
        author = clean("".join(one.text for one in element.get_elements("dc:creator")))[:60]
        note = Annotation(
            label, " ".join(part.text for part in found.parts), author, anchors.words()
        )
        self._notes.append(note)
        if key:
            self._ranges[key] = note
            anchors.start(key)

    def _box(self, element: Any) -> str:
        """A check-box, in any of the three ways that it may be stored."""
        if element.tag == "loext:content-control" and _get(element, "loext:checkbox") == "true":
            ticked = _get(element, "loext:checked") == "true"
        elif element.tag == "field:fieldmark" and _get(element, "field:type").endswith("CHECKBOX"):
            ticked = any(_get(one, "field:value") == "true" for one in element.children)
        elif element.tag == "draw:control" and _get(element, "draw:control") in self._controls:
            ticked = self._controls[_get(element, "draw:control")] == "checked"
        else:
            return ""
        return TICKED if ticked else UNTICKED

    def _list(self, element: Any, listed: str, depth: int) -> tuple[str, str]:
        style = self._styles.get(("text:list-style", listed))
        levels = style.get_elements("text:list-level-style-number") if style is not None else []
        level = next((one for one in levels if _times(one, "text:level") == depth), None)
        if level is None or not _get(level, "style:num-format"):
            return "ul", ""
        start = _times(level, "text:start-value")
        if depth == 1:
            goes_on = _get(element, "text:continue-numbering") == "true"
            if goes_on or _get(element, "text:continue-list"):
                start = self._counts.get(listed, start)
            self._counts[listed] = start + len(element.get_elements("text:list-item"))
        return "ol", f' start="{start}"'

    def _look_of_first(self, cell: Any) -> dict[str, str]:
        return self._look("".join(_get(child, "text:style-name") for child in cell.children[:1]))

    def _look(self, name: str) -> dict[str, str]:
        """A style's text properties, and the names of all the styles that it is based on."""
        if name not in self._looks:
            look, based_on = dict[str, str](), name
            for _ in range(_DEEPEST):
                look[based_on] = ""
                if (style := self._styles.get(("style:style", based_on))) is None:
                    break
                for own in style.get_elements("style:text-properties"):
                    look = own.attributes | look
                based_on = _get(style, "style:parent-style-name")
            self._looks[name] = look
        return self._looks[name]
