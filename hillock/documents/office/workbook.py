"""XLSX, with the true value of each cell that shows, and dates as YYYY-MM-DD."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections import Counter
from datetime import datetime, time, timedelta
from itertools import product
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

from hillock.documents.characters import clean
from hillock.documents.files import check_size
from hillock.documents.office import archives
from hillock.documents.office.grids import Grids, Rows
from hillock.documents.office.numerals import formatted
from hillock.documents.parts import Draft

_WITH_TEXT = re.compile(r"xl/(?:sharedStrings|comments/?\w*|drawings/drawing\d*)\.xml")
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_TO_BE_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_ON = ("1", "true")
_LAST_COLUMN = 16_384
_NOTICES = {
    "formula": "{:,} of its formulas have no saved result, so those cells were not read. "
    "Open it in a spreadsheet program and save it again.",
    **{
        kind: f"{{:,}} of its {kind}s are hidden, and were left out. Unhide them to have them read."
        for kind in ("sheet", "row", "column")
    },
}


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's streaming mode drops what is hidden or merged, and its other holds every cell."""

    def __init__(self, markup: bytes, sheet: Any, stale: bool, left_out: Counter[str]) -> None:
        book = sheet.parent
        formats = book._date_formats, book._timedelta_formats
        super().__init__(io.BytesIO(markup), sheet._shared_strings, True, book.epoch, *formats)
        # Libraries that work out no formula save it as 0, and ask for it to be calculated.
        self._unknown = ("", "0") if stale else ("",)
        self._left_out = left_out

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        # With t="str", an empty value is the result "".
        is_formula = element.find(FORMULA_TAG) is not None and element.get("t") != "str"
        if is_formula and element.findtext(VALUE_TAG, "") in self._unknown:
            self._left_out["formula"] += 1
            cell["value"] = None
        return cell


def draft(data: bytes, path: Path) -> Draft:
    grids, left_out, size = Grids(path), Counter[str](), 0
    with archives.opened(data, path, "an Excel workbook") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about features that hold no text
        settings = b"".join(archive.read(n) for n in archive.namelist() if n == "xl/workbook.xml")
        stream = _transitional(archive) if _STRICT.search(settings) else io.BytesIO(data)
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        stale = bool(_TO_BE_CALCULATED.search(settings))
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                left_out["sheet"] += 1
                continue
            markup = book._archive.read(sheet._worksheet_path)
            size += len(markup)  # many sheets can name one member of the archive
            check_size(path, size, "unpacks to")
            parser = _Parser(markup, sheet, stale, left_out)
            rows, bold = _rows(parser, sheet, grids)
            _merge(rows, parser, grids)
            grids.add(sheet.title, _showing(rows, parser, left_out), bold)
        source = archives.text(archive, _WITH_TEXT, "t")
    return grids.draft(source, tuple(_NOTICES[kind].format(n) for kind, n in (+left_out).items()))


def _transitional(archive: zipfile.ZipFile) -> io.BytesIO:
    """A Strict workbook under the usual names for its markup, which are all that openpyxl knows."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
        for name in set(archive.namelist()):
            usual = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(name))
            copy.writestr(name, usual)
    return stream


def _rows(parser: _Parser, sheet: Any, grids: Grids) -> tuple[Rows, set[int]]:
    """The rows that hold anything, and the numbers of those that are wholly bold."""
    rows, bold = {}, set()
    for number, row in parser.parse():
        cells = [ReadOnlyCell(sheet, **cell) for cell in row if cell["value"] is not None]
        texts = {cell.column - 1: text for cell in cells if (text := clean(_value(cell)))}
        if texts:
            grids.count(max(texts) + 1, sum(map(len, texts.values())))
            rows[number] = [texts.get(at, "") for at in range(max(texts) + 1)]
            bold |= {number} if all(cell.has_style and cell.font.b for cell in cells) else set()
    return rows, bold


def _merge(rows: Rows, parser: _Parser, grids: Grids) -> None:
    """Repeat a merged cell in every place that it covers."""
    last = max(rows, default=0)
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        left, top, right, bottom = area.bounds
        if text := "".join(rows.get(top, [])[left - 1 : left]):
            down, across = range(top, min(bottom, last) + 1), range(left - 1, right)
            grids.count(len(down) * len(across), len(down) * len(across) * len(text))
            for number, at in product(filter(rows.__contains__, down), across):
                grids.count(max(at - len(rows[number]), 0), 0)  # the gap before it
                rows[number] += [""] * (at + 1 - len(rows[number]))
                rows[number][at] = text


def _showing(rows: Rows, parser: _Parser, left_out: Counter[str]) -> Rows:
    hidden = {int(n) for n, row in parser.row_dimensions.items() if row.get("hidden") in _ON}
    unseen = bytearray(_LAST_COLUMN)
    for one in parser.column_dimensions.values():
        if one.get("hidden") in _ON:
            run = slice(int(one["min"]) - 1, int(one.get("max", one["min"])))
            unseen[run] = b"\1" * len(unseen[run])
    left_out["row"] += len(hidden & rows.keys())
    left_out["column"] += len(
        {at for row in rows.values() for at, cell in enumerate(row) if cell and unseen[at]}
    )
    return {
        number: [cell for at, cell in enumerate(row) if not (unseen[at] or number in hidden)]
        for number, row in rows.items()
    }


def _value(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        sign, rest = "-" * (value.days < 0), f":{seconds:02}" * bool(seconds)
        return f"{sign}{minutes // 60}:{minutes % 60:02}{rest}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return formatted(value, cell.number_format)
    return str(unescape(str(value)))
