"""What a reader of a web page sees of one element: nothing, a line of text, code or a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import cast

from lxml.etree import _Element as Element

from hillock.documents import marks
from hillock.documents.characters import clean
from hillock.documents.checklists import TICKED, UNTICKED
from hillock.documents.parts import HIDDEN, STRUCK, Omitted, Part
from hillock.documents.raised import superscript
from hillock.documents.tables import table

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = (
    "p div section article main header footer aside blockquote figure figcaption address details "
    "summary form fieldset legend center caption dl dt dd hr table tr td th ul ol menu li pre"
)
BLOCK_TAGS = frozenset(_BLOCKS.split()) | HEADINGS.keys()
# Each with the kind of text that it holds, if any.
UNREAD_TAGS = {
    **dict.fromkeys(("head", "title", "script", "style"), ""),
    **dict.fromkeys(("noscript", "template", "iframe"), HIDDEN),
    **dict.fromkeys(("del", "s", "strike"), STRUCK),
    **{"nav": "menu", "select": "menu", "button": "button", "svg": "drawing"},
}
_MARK_CLASSES = frozenset(
    {"footnote-backref", "footnote-back", "headerlink", "mw-editsection", "linenos"}
)
# How EPUB, ARIA and publishers' classes name the mark of a page or of a note.
_MARK_ROLE = re.compile(r"\b(?:page-?(?:break|num|number|no)|(?:foot|end)?note-?ref|backlink)\b")
_MARK_TEXT = re.compile(r"\W*(?:[^\W\d]{1,4}\.? ?)?\w{0,7}\W*")  # "13", "[Pg xiv]"
_NOTE_NUMBER = re.compile(r"\d{1,3}|[*†‡]{1,3}")
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_CITATION = re.compile(r"\[[^\]]{1,20}\]")
_ALL_TEXT = "//text()[not(ancestor::*[self::script or self::style or self::head])]"
_MAX_SPAN = 100


def is_unread(element: Element) -> bool:
    return _unread_kind(element) is not None


def _unread_kind(element: Element) -> str | None:
    """What an element is, if it is not read. Mere markup has no name."""
    if element.tag in UNREAD_TAGS or not isinstance(element.tag, str):
        return UNREAD_TAGS.get(element.tag, "")
    if element.tag == "sup" and _CITATION.fullmatch(_written(element)):
        return ""
    if not element.attrib:
        return None
    if _is_mark(element):
        return ""
    if element.get("hidden") is not None or _HIDING_STYLE.search(element.get("style", "")):
        return HIDDEN
    if "line-through" in element.get("style", "").lower():
        return STRUCK
    return "menu" if element.get("role") == "navigation" else None


def _is_mark(element: Element) -> bool:
    """Whether it numbers a page, a line or a note, and so would run into the figures beside it."""
    if not _MARK_CLASSES.isdisjoint(element.get("class", "").split()):
        return True
    if _MARK_ROLE.search(
        " ".join(element.get(name, "") for name in ("epub:type", "role", "class"))
    ):
        return _MARK_TEXT.fullmatch(" ".join(_written(element).split())[:50]) is not None
    if "#" not in element.get("href", "") or not _NOTE_NUMBER.fullmatch(_written(element)):
        return False
    return bool(re.search(r"[\w.,;!?”’]$", _before(element)[-1:]))  # unlike in "see rule 2"


def _written(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def omitted(element: Element) -> Iterator[Omitted]:
    """All that is not read of an element."""
    if (kind := _unread_kind(element)) is None:
        for child in element:
            yield from omitted(child)
    elif isinstance(element.tag, str) and (kind or element.tag not in UNREAD_TAGS):
        text = " ".join(map(str, element.itertext()))
        if any(map(str.isalnum, text)):
            yield Omitted(kind, text)


def with_signs(page: Element) -> Element:
    """The page with its raised digits and its tick boxes spelt as characters."""
    for element in page.iter("sup", "input"):
        if element.tag == "input" and element.get("type", "").lower() == "checkbox":
            element.text = UNTICKED if element.get("checked") is None else TICKED
        elif element.tag == "sup" and len(inner := list(islice(element.iter(), 4))) < 4:
            written = _written(element)
            if (shown := superscript(_before(element), written)) != written:
                for one in inner[1:]:
                    one.text = one.tail = None
                element.text = shown
    return page


def _before(element: Element) -> str:
    """The last of the text that stands before an element in its paragraph."""
    earlier, parent = element.getprevious(), element.getparent()
    if earlier is not None:
        return earlier.tail or earlier.text or _written(earlier)
    if parent is None or parent.text or parent.tag in BLOCK_TAGS:
        return "" if parent is None else parent.text or ""
    return _before(parent)


def all_text(page: Element) -> str:
    """Every word of a page, seen or not, but for its head and its scripts."""
    return " ".join(map(str, cast("list[object]", page.xpath(_ALL_TEXT))))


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
    top = [cell for cell in rows[0] if text_of(cell)]
    headed = bool(top) and all(
        cell.tag == "th" or bold_text(cell) or next(cell.iterancestors("thead"), None) is not None
        for cell in top
    )
    yield from table(_spread(rows), headed=headed, marks_headers=True, lines=starts)


def _spread(rows: list[list[Element]]) -> Iterator[list[str]]:
    """Each row's texts, with a merged cell repeated in every place that it covers."""
    above: dict[int, tuple[int, str]] = {}  # column: the last row that a cell covers, and its text
    for at, row in enumerate(rows):
        if at and _group(row[0]) is not _group(rows[at - 1][0]):
            above.clear()  # no cell reaches beyond its own head, body or foot
        cells = {column: text for column, (last, text) in above.items() if last >= at}
        column = 0
        for cell in row:
            text = "" if is_unread(cell) else text_of(cell)
            for _ in range(min(_span(cell, "colspan"), _MAX_SPAN) or 1):
                while column in cells:
                    column += 1
                cells[column] = text
                if column < _MAX_SPAN:  # or each row could be a cell wider than the last
                    above[column] = (at + (_span(cell, "rowspan") or len(rows)) - 1, text)
        yield [cells.get(column, "") for column in range(max(cells) + 1)]


def _group(cell: Element) -> Element | None:
    return next(cell.iterancestors("thead", "tbody", "tfoot"), None)


def _span(cell: Element, name: str) -> int:
    """Zero rows means all that are left."""
    written = cell.get(name, "").strip()[:6]
    return int(written) if written.isdecimal() else 1
