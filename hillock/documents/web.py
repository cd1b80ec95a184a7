"""HTML: the text that a reader of the page sees, without its menus, scripts and code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from hillock.documents import shapes, wraps
from hillock.documents.characters import clean
from hillock.documents.files import decode
from hillock.documents.parts import Draft, Part
from hillock.documents.tables import table
from hillock.errors import InputError

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_NOT_CONTENT = (
    "head title script style noscript template nav svg iframe select button pre del s strike"
)
_BLOCKS = (
    "p div section article main header footer aside blockquote figure figcaption address details "
    "summary form fieldset legend center caption dl dt dd hr table tr td th ul ol menu li"
)
_UNREAD_TAGS = frozenset(_NOT_CONTENT.split())
_BLOCK_TAGS = frozenset(_BLOCKS.split()) | _HEADINGS.keys()
_UNREAD_CLASSES = frozenset({"footnote-ref", "footnote-backref", "headerlink", "mw-editsection"})
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden|line-through", re.IGNORECASE)
_CITATION = re.compile(r"\[[^\]]{1,20}\]")
_DATE_NAMES = ("date", "dc.date", "dcterms.date", "article:published_time")
_MAX_SPAN = 100


def draft(data: bytes, path: Path) -> Draft:
    page = parse(decode(data, path), path)
    named = {
        (meta.get("name") or meta.get("property") or "").lower(): meta.get("content", "")
        for meta in page.iter("meta")
    }
    dated = next((named[name] for name in _DATE_NAMES if named.get(name)), "")
    found = parts(page)
    # A <title> often carries the site's name too, so an opening <h1> is the better title.
    opens = bool(found) and found[0].kind == "heading" and found[0].level == 1
    alone = sum(part.kind == "heading" and part.level == 1 for part in found) == 1
    title = "" if opens and alone else clean(page.findtext("head/title") or "")
    return Draft(found, title, clean(dated))


def parse(markup: str, path: Path) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(
            f"{path} is too deeply nested or too long in one piece at line {error.line}. "
            "Save it as plain text."
        )
    return etree.Element("html") if page is None else page


def parts(page: Element) -> list[Part]:
    reader = _Reader()
    reader.visit(page)
    reader.close()
    return wraps.mend(reader.parts)


class _Reader:
    """Gathers inline text until a block's edge closes it into a part."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self._text: list[str] = []
        self._depth = 0  # how many list items are open
        self._opens_item = False

    def visit(self, element: Element) -> None:
        tag = element.tag
        if _unread(element):
            if tag == "pre":
                self.close()
        elif tag == "br":
            self._text.append("\n")
        elif tag in _HEADINGS:
            self._emit([Part("heading", _text_of(element), _HEADINGS[tag])])
        elif tag == "table" and _holds_data(element):
            self._emit(list(_table(element)))
        elif tag == "dl":
            self._emit(list(_definitions(element)))
        elif tag == "p" and not self._depth and (heading := _bold_line(element)):
            self._emit([Part("heading", heading, 7)])
        else:
            self._descend(element)

    def _descend(self, element: Element) -> None:
        block, item = element.tag in _BLOCK_TAGS, element.tag == "li"
        if block:
            self.close()
        self._depth += item
        self._opens_item |= item
        self._text.append((element.text or "").replace("\n", " "))
        for child in element:
            self.visit(child)
            self._text.append((child.tail or "").replace("\n", " "))
        if block:
            self.close()
        self._depth -= item
        self._opens_item &= not item

    def _emit(self, found: list[Part]) -> None:
        self.close()
        self.parts += (part for part in found if part.text)

    def close(self) -> None:
        lines = "\n".join(map(clean, "".join(self._text).split("\n")))
        self._text.clear()
        for text in filter(None, (run.strip() for run in lines.split("\n\n"))):
            self.parts.append(Part("item" if self._opens_item else "text", text, self._depth))
            self._opens_item = False


def _unread(element: Element) -> bool:
    if element.tag in _UNREAD_TAGS or not isinstance(element.tag, str):
        return True
    if element.tag == "sup" and _CITATION.fullmatch("".join(map(str, element.itertext()))):
        return True
    return bool(element.attrib) and (
        element.get("hidden") is not None
        or element.get("role") == "navigation"
        or not _UNREAD_CLASSES.isdisjoint(element.get("class", "").split())
        or _HIDING_STYLE.search(element.get("style", "")) is not None
    )


def _text_of(element: Element) -> str:
    """An element's visible text on one line."""

    def strings(node: Element) -> Iterator[str]:
        gap = " " if node.tag in _BLOCK_TAGS or node.tag == "br" else ""
        yield gap + (node.text or "")
        for child in node:
            if not _unread(child):
                yield from strings(child)
            yield child.tail or ""
        yield gap

    return clean("".join(strings(element)))


def _bold_line(paragraph: Element) -> str:
    """The text of a paragraph that is made a heading by being wholly bold."""
    if len(paragraph) != 1 or paragraph[0].tag not in ("b", "strong"):
        return ""
    text = _text_of(paragraph)
    whole = text == _text_of(paragraph[0]) and shapes.may_be_heading(text)
    return text if whole and not shapes.field(text) and not re.search(r"\d{3}", text) else ""


def _holds_data(element: Element) -> bool:
    """Tables that hold tables or headings only lay out a page."""
    return next(element.iterdescendants("table", "h1", "h2", "h3"), None) is None


def _table(element: Element) -> Iterator[Part]:
    yield from (Part("text", _text_of(caption)) for caption in element.iter("caption"))
    rows = [list(row.iterchildren("td", "th")) for row in element.iter("tr") if not _unread(row)]
    rows = [row for row in rows if row]
    if all([cell.tag for cell in row] == ["th", "td"] for row in rows):
        for label, value in ((_text_of(name), _text_of(cell)) for name, cell in rows):
            yield Part("field", f"{label.rstrip(':')}: {value}" if label and value else value)
        return
    headed = all(cell.tag == "th" for cell in rows[0])
    yield from table(_spread(rows), headed=headed)


def _spread(rows: list[list[Element]]) -> Iterator[list[str]]:
    """Each row's texts, with a merged cell repeated in every place that it covers."""
    above: dict[int, tuple[int, str]] = {}  # column: the last row that a cell covers, and its text
    for at, row in enumerate(rows):
        cells = {column: text for column, (last, text) in above.items() if last >= at}
        column = 0
        for cell in row:
            text = "" if _unread(cell) else _text_of(cell)
            for _ in range(_span(cell, "colspan")):
                while column in cells:
                    column += 1
                cells[column] = text
                above[column] = (at + _span(cell, "rowspan") - 1, text)
        yield [cells.get(column, "") for column in range(max(cells) + 1)]


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "").strip()[:6]
    return min(max(int(written), 1), _MAX_SPAN) if written.isdecimal() else 1


def _definitions(element: Element) -> Iterator[Part]:
    term = ""
    for child in element:
        for entry in child if child.tag == "div" else [child]:
            text = "" if _unread(entry) else _text_of(entry)
            if entry.tag == "dt":
                term = text.rstrip(":")
            elif text:
                yield Part("text", f"{term}: {text}" if term else text)
