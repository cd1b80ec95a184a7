"""DOCX, as it reads with its tracked changes accepted."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import docx
from docx.exceptions import PythonDocxError
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn
from lxml import etree

from hillock.documents import shapes, wraps
from hillock.documents.characters import clean
from hillock.documents.files import check_size
from hillock.documents.parts import Draft, Part, code
from hillock.documents.tables import table
from hillock.errors import InputError

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how both encrypted and old binary Word files begin
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, OpcError, PythonDocxError),
    *(KeyError, ValueError, EOFError, RuntimeError, AttributeError),
)
_MARKS = {"w:tab": " ", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "-"}
_CHARACTERS = {qn(tag): character for tag, character in _MARKS.items()}
_REMOVED = {qn("w:del"), qn("w:moveFrom")}
_UNREAD_STYLES = re.compile(r"toc \d")
_CODE_STYLES = re.compile(r".*\bcode\b.*|html preformatted|macro")
_ON = "not(@w:val='0' or @w:val='false')"
_BOLD_HEADING_LEVEL = 10


def draft(data: bytes, path: Path) -> Draft:
    if data.startswith(_COMPOUND_FILE):
        raise InputError(
            f"{path} needs a password or is in Word's old format. Save an open copy as .docx."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()), "unpacks to")
        document = docx.Document(io.BytesIO(data))
        styles = {style.style_id: _lineage(style) for style in document.styles}
        return Draft(wraps.mend(list(_with_code(_parts(document.element.body, styles)))))
    except _DAMAGE as error:
        raise InputError(
            f"{path} is damaged or is not a Word document. Open it in Word and save it again."
        ) from error


def _lineage(style: Any) -> list[str]:
    """A style's name and the names of those that it is based on."""
    names: list[str] = []
    while style is not None and (name := (style.name or "").lower()) not in names:
        names.append(name)
        style = getattr(style, "base_style", None)
    return names


def _parts(container: Any, styles: dict[str, list[str]]) -> Iterator[Part]:
    for child in container:
        if child.tag == qn("w:p"):
            yield from _paragraph(child, styles)
            # A text box is stored twice, once for older readers, so equal boxes are read once.
            boxes = {_text(box): box for box in child.xpath(".//w:txbxContent")}
            for box in boxes.values():
                yield from _parts(box, styles)
        elif child.tag == qn("w:tbl") and _holds_data(child):
            headed = bool(child.xpath(f"w:tr[1]/w:trPr/w:tblHeader[{_ON}]"))
            yield from table(_grid(child), headed=headed)
        elif child.tag not in _REMOVED:
            yield from _parts(child, styles)


def _with_code(parts: Iterator[Part]) -> Iterator[Part]:
    """Word makes each line of code a paragraph."""
    for is_code, run in groupby(parts, lambda part: part.kind == "code"):
        alike = list(run)
        yield from [code("\n".join(part.text for part in alike))] if is_code else alike


def _paragraph(element: Any, styles: dict[str, list[str]]) -> Iterator[Part]:
    names = styles.get(element.style, [])
    if names and _CODE_STYLES.fullmatch(names[0]):
        yield Part("code", _text(element))
        return
    lines = map(clean, _text(element).split("\n"))
    text = "\n".join(filter(None, lines))
    if not text or (names and _UNREAD_STYLES.fullmatch(names[0])):
        return
    level = _heading_level(element, names, text)
    if level is not None:
        yield Part("heading", clean(text), level)
    elif element.xpath("w:pPr/w:numPr/w:numId[@w:val!='0']") or any(
        name.startswith(("list bullet", "list number")) for name in names
    ):
        depths = element.xpath("w:pPr/w:numPr/w:ilvl/@w:val") or re.findall(r"\d", "".join(names))
        yield Part("item", text, int(depths[0]) if depths else 0)
    elif bullet := shapes.BULLET.match(text):
        yield Part("item", text[bullet.end() :], number=shapes.item_number(bullet[0]))
    else:
        yield Part("text", text)


def _heading_level(element: Any, names: list[str], text: str) -> int | None:
    for name in names:
        if name == "title":
            return 0
        if numbered := re.fullmatch(r"heading (\d)", name):
            return int(numbered[1])
    if outline := element.xpath("w:pPr/w:outlineLvl[@w:val<9]/@w:val"):
        return int(outline[0]) + 1
    bold = not element.xpath(f".//w:r[normalize-space(w:t)][not(w:rPr/w:b[{_ON}])]")
    if bold and shapes.may_be_heading(text) and not shapes.field(text):
        return _BOLD_HEADING_LEVEL
    return None


def _text(element: Any) -> str:
    """The text in an element. python-docx's own `text` leaves out insertions and form fields."""
    found: list[str] = []
    for child in element:
        if child.tag == qn("w:r"):
            if not child.xpath(
                f"w:rPr/*[self::w:strike or self::w:dstrike or self::w:vanish][{_ON}]"
            ):
                found += (
                    (part.text or "") if part.tag == qn("w:t") else _CHARACTERS.get(part.tag, "")
                    for part in child
                )
        elif child.tag not in _REMOVED:
            found += [_text(child), "\n" if child.tag == qn("w:p") else ""]
    return "".join(found)


def _holds_data(element: Any) -> bool:
    """A table of one row, or with a table inside it, only lays out the page."""
    return len(element.tr_lst) > 1 and not element.xpath(".//w:tbl")


def _grid(element: Any) -> Iterator[list[str]]:
    """Each row's texts, with a merged cell repeated in every place that it covers."""
    above: list[str] = []
    for row in element.xpath(".//w:tr[not(w:trPr/w:del)]"):
        cells = [""] * min(row.grid_before, 100)
        for cell in row.xpath(".//w:tc"):
            merged = cell.vMerge == "continue" and len(cells) < len(above)
            cells += [above[len(cells)] if merged else clean(_text(cell))] * min(
                cell.grid_span, 100
            )
        yield (above := cells)
