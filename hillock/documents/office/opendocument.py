"""ODS as sheets, and ODT by way of the HTML that it stands for."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import odfdo

from hillock.documents import web
from hillock.documents.characters import clean
from hillock.documents.office import archives
from hillock.documents.office.grids import Grids, Rows
from hillock.documents.parts import Draft

_TAGS = {
    **{"text:p": "p", "text:list-item": "li", "text:list-header": "div", "draw:text-box": "div"},
    **{"table:table": "table", "table:table-header-rows": "thead", "table:table-row": "tr"},
}
_SPACES = {"text:s": " ", "text:tab": " ", "text:line-break": "<br>"}
_ASIDES = frozenset(
    {"text:note", "office:annotation", "text:tracked-changes", "text:table-of-content"}
    | {"svg:title", "svg:desc", "office:binary-data", "table:covered-table-cell", "text:number"}
    | {"text:placeholder", "text:hidden-text"}
)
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
            grids = Grids(path)
            for sheet in document.body.get_elements("table:table"):
                grids.add(_get(sheet, "table:name"), _rows(sheet, grids))
            return grids.draft(source)
        parts = web.rendered("".join(_Writer(document).write(document.body)), path)
        return Draft([replace(part, lines=()) for part in parts], source=source)


def _get(element: Any, name: str) -> str:
    return str(element.get_attribute_string(name) or "")


def _times(element: Any, name: str) -> int:
    return max(int(_get(element, name) or 1), 1)


def _rows(sheet: Any, grids: Grids) -> Rows:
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
            rows |= dict.fromkeys(range(number, number + down), cells)
        number += down
    return rows


def _value(cell: Any) -> str:
    """What a cell shows, but a date as YYYY-MM-DD, since 01/02/24 could be either of two."""
    if day := _get(cell, "office:date-value"):
        return clean(day[:16].replace("T", " ").removesuffix(" 00:00"))
    shown = " ".join("".join(_plain(child)) for child in cell.children if child.tag == "text:p")
    return clean(shown or _get(cell, "office:value"))


def _plain(element: Any) -> Iterator[str]:
    yield " " if element.tag in _SPACES else element.text or ""
    for child in element.children:
        yield from () if child.tag in _ASIDES else _plain(child)
        yield child.tail or ""


class _Writer:
    def __init__(self, document: Any) -> None:
        styles = document.get_styles()
        self._styles = {(s.tag, _get(s, "style:name")): s for s in styles}
        self._looks: dict[str, dict[str, str]] = {}
        self._counts: dict[str, int] = {}  # how far the last list of each style got

    def write(self, element: Any, listed: str = "", depth: int = 0) -> Iterator[str]:
        """`listed` is the style of the list that holds an element, `depth` levels deep."""
        name = _get(element, "text:style-name")
        look = self._look(name) if name and element.tag != "text:list" else {}
        struck = look.get("style:text-line-through-style", "none") != "none"
        if element.tag in _ASIDES or struck or look.get("text:display") == "none":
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
        yield f"<{tag}{attributes}>" * bool(tag) + _SPACES.get(
            element.tag, escape(element.text or "")
        )
        for child in element.children:
            yield from self.write(child, listed, depth)
            yield escape(child.tail or "")
        yield f"</{tag}>" * bool(tag)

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
