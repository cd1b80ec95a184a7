"""HTML: the text that a reader of the page sees, without its menus and scripts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby
from pathlib import Path
from typing import cast

from bs4.dammit import EncodingDetector
from lxml import etree
from lxml.etree import _Element as Element

from hillock.documents import elements, marks, shapes, wraps
from hillock.documents.characters import clean
from hillock.documents.elements import BLOCK_TAGS, HEADINGS, is_unread, text_of
from hillock.documents.files import decode
from hillock.documents.parts import Draft, Omitted, Part, code
from hillock.errors import InputError

LINE = "hillock-line"  # in HTML made from another format, an element's line in that file

_DATE_NAMES = ("date", "dc.date", "dcterms.date", "article:published_time")
_GROUPS = frozenset({"ul", "ol", "menu", "li", "dd", "blockquote", "aside", "details", "figure"})
_LABELS = frozenset({"summary", "legend"})
_INLINE_DATA = re.compile(
    r"data:[\w/+.;=-]{1,100};base64,[\w+/=%]*+(?:\n *+[\w+/=]{60,}+)*+(?:\n *+[\w+/=]++(?=[\"')]))?"
)
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea)\b([^<>]{0,1000})/>")
_LAST_KNOWN_LINE = 65_535  # libxml2 gives this for every later line
_BOLD_HEADING_LEVEL = 7
_TERM = -1  # the level of a definition list's term, until it is joined to its definition


def draft(data: bytes, path: Path) -> Draft:
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    return of_page(decode(data, path, declared or ""), path)


def of_page(markup: str, path: Path) -> Draft:
    # XHTML may close any element in its own tag, which to HTML leaves it open.
    page = _parse(_SELF_CLOSED.sub(r"<\1\2></\1>", without_pictures(markup)), path)
    named = {
        (meta.get("name") or meta.get("property") or "").lower(): meta.get("content", "")
        for meta in page.iter("meta")
    }
    dated = next((named[name] for name in _DATE_NAMES if named.get(name)), "")
    found = _Reader(rendered=False).read(page)
    # A <title> often carries the site's name too, so an opening <h1> is the better title.
    opens = bool(found) and found[0].kind == "heading" and found[0].level == 1
    alone = sum(part.kind == "heading" and part.level == 1 for part in found) == 1
    title = "" if opens and alone else clean(page.findtext("head/title") or "")
    return Draft(
        found,
        title,
        clean(dated),
        source=elements.all_text(page),
        omitted=tuple(elements.omitted(page)),
        author=clean(named.get("author", ""))[:80],
    )


def without_pictures(markup: str) -> str:
    """The markup without the bytes of the pictures that are set in it. Its lines are kept."""
    return _INLINE_DATA.sub(lambda found: "#" + "\n" * found[0].count("\n"), markup)


def rendered(markup: str, path: Path, source: str = "") -> Draft:
    """Read the HTML that a file of another format stands for. `source` is as in Draft."""
    page = _parse(f"<body>{markup}</body>", path)
    remarks = (one.text or "" for one in page.iter(etree.Comment))
    omitted = (*elements.omitted(page), *(Omitted("comment", t) for t in remarks if t.strip()))
    return Draft(_Reader(rendered=True).read(page), source=source, omitted=omitted)


def _parse(markup: str, path: Path) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_pis=True)
    page = etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(
            f"{path} is too deeply nested or too long in one piece at line {error.line}. "
            "Save it as plain text."
        )
    return etree.Element("html") if page is None else elements.with_signs(page)


class _Reader:
    """Gathers inline text until a block's edge closes it into a part."""

    def __init__(self, rendered: bool) -> None:
        self._rendered = rendered
        self._parts: list[Part] = []
        self._line = 1
        self._text: list[tuple[int, list[str]] | None] = []  # by line of the file; None for <br>
        self._depth = 0  # how many list items are open
        self._groups = 0  # how many lists, items and boxes are open
        self._quotes = 0  # how many block quotations are open
        self._shared = 0  # the fewest that have been since the last part
        self._numbers: Iterator[int] | None = None
        self._next = Part("text", "")  # what the next text will be

    def read(self, page: Element) -> list[Part]:
        self._visit(page)
        self._close()
        return list(_with_terms(wraps.mend(self._parts)))

    def _visit(self, element: Element) -> None:
        tag = element.tag
        if is_unread(element):
            self._pass(element)
            return
        self._arrive(element)
        bold = elements.bold_text(element) if tag == "p" else ""
        if tag == "br":
            self._text.append(None)
        elif tag in HEADINGS:
            self._whole(element, Part("heading", text_of(element), HEADINGS[tag]))
        elif tag == "dt":
            self._whole(element, Part("text", text_of(element), _TERM, leads=True))
        elif tag == "pre":
            found = code(elements.code_of(element), self._line)
            self._emit([replace(found, level=self._depth)])
            self._pass(element)
        elif tag == "table" and elements.holds_data(element):
            self._emit(list(elements.table_of(element, self._pass(element))))
        elif bold and not self._depth and _is_heading(bold):
            self._whole(element, Part("heading", bold, _BOLD_HEADING_LEVEL))
        elif tag in BLOCK_TAGS:
            self._block(element, bool(bold))
        else:
            self._descend(element)

    def _block(self, element: Element, bold: bool) -> None:
        self._close()
        tag, classes, numbers = element.tag, element.get("class", "").split(), self._numbers
        item, group = tag == "li", tag in _GROUPS or "admonition" in classes
        if tag in ("ol", "ul", "menu"):
            start = element.get("start", "1").strip()
            first = int(start) if start.isdecimal() and len(start) < 5 else 1
            self._numbers = count(first) if tag == "ol" else None
        elif item:
            self._next = Part("item", "", number=next(numbers) if numbers else None)
        elif bold or tag in _LABELS or "admonition-title" in classes:
            self._next = replace(self._next, leads=True)
        # Tabs say one thing in several ways, so they hold together as a list's items do.
        tab = "tab" in classes and tag == "aside"
        self._shared += tab
        self._depth += item
        self._groups += group + tab
        self._quotes += tag == "blockquote"
        self._descend(element)
        self._close()
        self._quotes -= tag == "blockquote"
        self._depth -= item
        self._groups -= group + tab
        self._shared = min(self._shared, self._groups)
        self._numbers = numbers
        if item:
            self._next = Part("text", "")

    def _descend(self, element: Element) -> None:
        self._add(element.text)
        for child in element:
            self._visit(child)
            self._add(child.tail)

    def _arrive(self, element: Element) -> None:
        """Counting line feeds misses those inside tags, so each element puts the count right."""
        if not isinstance(element.tag, str):
            return
        if self._rendered:
            stated = element.get(LINE, "")
            self._line = int(stated) if stated.isdecimal() and len(stated) < 12 else self._line
        elif (line := cast("int | None", element.sourceline) or 0) < _LAST_KNOWN_LINE:
            self._line = line or self._line

    def _pass(self, element: Element) -> dict[Element, int]:
        """Count the lines of an element that is not read piecemeal. Returns where its own start."""
        starts = {}
        self._arrive(element)
        starts[element] = self._line
        self._line += (element.text or "").count("\n")
        for child in element:
            starts.update(self._pass(child))
            self._line += (child.tail or "").count("\n")
        return starts

    def _add(self, text: str | None) -> None:
        for at, piece in enumerate(text.split("\n") if text else ()):
            self._line += at > 0
            last = self._text[-1] if self._text else None
            if last and last[0] == self._line:
                last[1].append(piece)
                continue
            if last and not at and not last[1][-1][-1:].isspace():  # a word stays on one line
                space = re.search(r"\s", piece)
                last[1].append(piece[: space.start()] if space else piece)
                if not space:
                    continue
                piece = piece[space.start() :]
            self._text.append((self._line, [piece]))

    def _whole(self, element: Element, part: Part) -> None:
        blank = re.match(r"\s*", element.text or "")
        line = self._line + (blank[0].count("\n") if blank else 0)
        self._emit([replace(part, lines=marks.only(line))])
        self._pass(element)

    def _emit(self, found: Sequence[Part]) -> None:
        self._close()
        for part in found:
            self._append(part)

    def _append(self, part: Part) -> None:
        if part.text:
            part = replace(part, quoted=self._quotes) if self._quotes else part
            self._parts.append(replace(part, shared=self._shared) if self._shared else part)
            self._shared = self._groups

    def _close(self) -> None:
        """One <br> starts a line, and two start a paragraph."""
        cleaned = [row and (row[0], clean("".join(row[1]))) for row in self._text]
        self._text.clear()
        paragraphs: list[list[tuple[str, marks.Marks]]] = [[]]
        for broken, rows in groupby((r for r in cleaned if not r or r[1]), lambda row: not row):
            if not broken:
                for line, text in filter(None, rows):
                    paragraphs[-1] += [(text, marks.only(line)), (" ", ())]
            elif len(list(rows)) > 1:
                paragraphs.append([])
            elif paragraphs[-1]:
                paragraphs[-1][-1] = ("\n", ())
        for paragraph in filter(None, paragraphs):
            text, lines = marks.joined(paragraph[:-1])
            self._append(replace(self._next, text=text, level=self._depth, lines=lines))
            self._next = Part("text", "")


def _is_heading(bold: str) -> bool:
    return shapes.may_be_heading(bold) and not shapes.field(bold) and not re.search(r"\d{3}", bold)


def _with_terms(parts: Sequence[Part]) -> Iterator[Part]:
    """A term and the first paragraph of its definition are one part: "Berth: 12"."""
    term: Part | None = None
    for part in parts:
        if term and part.kind == "text" and part.level != _TERM:
            label = f"{term.text.rstrip(':')}: "
            text, lines = marks.joined([(label, term.lines), (part.text, part.lines)])
            part = replace(part, text=text, lines=lines, shared=term.shared)
        elif term:
            yield replace(term, level=0)
        term = part if part.level == _TERM else None
        if term is None:
            yield part
    if term:
        yield replace(term, level=0)
