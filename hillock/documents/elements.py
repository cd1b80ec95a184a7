"""What a reader of a web page sees of one element: nothing, a line of text, code or a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from lxml.etree import _Element as Element

from hillock.documents import marks
from hillock.documents.characters import clean
from hillock.documents.parts import Part
from hillock.documents.tables import table

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_NOT_CONTENT = "head title script style noscript template nav svg iframe select button del s strike"
_BLOCKS = (
    "p div section article main header footer aside blockquote figure figcaption address details "
    "summary form fieldset legend center caption dl dt dd hr table tr td th ul ol menu li pre"
)
BLOCK_TAGS = frozenset(_BLOCKS.split()) | HEADINGS.keys()
_UNREAD_TAGS = frozenset(_NOT_CONTENT.split())
_UNREAD_CLASSES = frozenset(
    {"footnote-ref", "footnote-backref", "headerlink", "mw-editsection", "linenos"}
)
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden|line-through", re.IGNORECASE)
_CITATION = re.compile(r"\[[^\]]{1,20}\]")
_MAX_SPAN = 100


def is_unread(element: Element) -> bool:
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


def text_of(element: Element) -> str:
    """An element's visible text on one line."""
    return clean("".join(_strings(element, " ")))


def code_of(element: Element) -> str:
    return "".join(_strings(element, ""))


def _strings(node: Element, gap: str) -> Iterator[str]:
    edge = gap if node.tag in BLOCK_TAGS else ""
    yield "\n" if node.tag == "br" else edge + (node.text or "")
    for child in node:
        if not is_unread(child):
            yield from _strings(child, gap)
        yield child.tail or ""
    yield edge


def bold_text(paragraph: Element) -> str:
    """The text of a paragraph that is wholly bold."""
    if len(paragraph) != 1 or paragraph[0].tag not in ("b", "strong"):
        return ""
    text = text_of(paragraph)
    return text if text == text_of(paragraph[0]) else ""


def holds_data(element: Element) -> bool:
    """Tables that hold tables or headings, or one row with code in it, only lay out a page."""
    if next(element.iterdescendants("table", "h1", "h2", "h3"), None) is not None:
        return False
    return element.find(".//pre") is None or len(element.findall(".//tr")) > 1


def table_of(element: Element, lines: Mapping[Element, int]) -> Iterator[Part]:
    for caption in element.iter("caption"):
        yield Part("text", text_of(caption), lines=marks.only(lines[caption]), leads=True)
    rows = [list(row.iterchildren("td", "th")) for row in element.iter("tr") if not is_unread(row)]
    rows = [row for row in rows if row]
    starts = [lines[row[0]] for row in rows]
    if all([cell.tag for cell in row] == ["th", "td"] for row in rows):
        for row, line in zip(rows, starts, strict=True):
            label, value = map(text_of, row)
            text = f"{label.rstrip(':')}: {value}" if label and value else value
            yield Part("field", text, lines=marks.only(line))
        return
    headed = all(cell.tag == "th" for cell in rows[0])
    yield from table(_spread(rows), headed=headed, lines=starts)


def _spread(rows: list[list[Element]]) -> Iterator[list[str]]:
    """Each row's texts, with a merged cell repeated in every place that it covers."""
    above: dict[int, tuple[int, str]] = {}  # column: the last row that a cell covers, and its text
    for at, row in enumerate(rows):
        cells = {column: text for column, (last, text) in above.items() if last >= at}
        column = 0
        for cell in row:
            text = "" if is_unread(cell) else text_of(cell)
            for _ in range(_span(cell, "colspan")):
                while column in cells:
                    column += 1
                cells[column] = text
                above[column] = (at + _span(cell, "rowspan") - 1, text)
        yield [cells.get(column, "") for column in range(max(cells) + 1)]


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "").strip()[:6]
    return min(max(int(written), 1), _MAX_SPAN) if written.isdecimal() else 1
