"""XLSX, with each cell as its format shows it, and dates as YYYY-MM-DD."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import product
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from hillock.documents.characters import clean
from hillock.documents.files import check_size
from hillock.documents.office import archives
from hillock.documents.office.grids import Grids, Rows
from hillock.documents.parts import Draft
from hillock.errors import InputError

# openpyxl's streaming mode reports neither of these, and its other mode holds every cell at once.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_NEVER_WORKED_OUT = re.compile(  # with t="str", an empty value is the result ""
    rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_WITH_TEXT = re.compile(r"xl/(?:sharedStrings|comments/?\w*|drawings/drawing\d*)\.xml")
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_NUMBER = re.compile(r"(?P<whole>[#0?][#0?,]*)(?:\.(?P<places>[#0?]*))?")
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
# Empty cells are not kept, but openpyxl makes every one up to the last that is formatted, and a few
# bytes can put that far away. This allows for whole columns up to EJ, or A to M on three sheets.
_MAX_STEPS = 200_000_000
_ROW_STEPS = 50  # a cell is one


class _Walk:
    """The work of going through a workbook's sheets, whether or not they hold anything."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._steps = self._bytes = 0

    def sheet(self, markup: bytes) -> None:
        self._bytes += len(markup)  # many sheets can name one member of the archive
        check_size(self._path, self._bytes, "unpacks to")

    def row(self, cells: int) -> None:
        self._steps += _ROW_STEPS + cells
        if self._steps > _MAX_STEPS:
            raise InputError(
                f"{self._path} is formatted over too many empty rows and columns. "
                "Delete those beyond its data, and save it again."
            )


def draft(data: bytes, path: Path) -> Draft:
    grids, walk, blank = Grids(path), _Walk(path), 0
    with archives.opened(data, path, "an Excel workbook") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about features that hold no text
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            markup = archive.read(sheet._worksheet_path)
            walk.sheet(markup)
            blank += len(_NEVER_WORKED_OUT.findall(markup))
            grids.add(sheet.title, _merged(dict(_rows(sheet, grids, walk)), markup, grids))
        source = archives.text(archive, _WITH_TEXT, "t")
    notice = (
        f"{blank:,} of its formulas have no saved result, so those cells were not read. "
        "Open it in a spreadsheet program and save it again."
    )
    return grids.draft(source, (notice,) * bool(blank))


def _rows(sheet: Any, grids: Grids, walk: _Walk) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # the size that a file states for a sheet is often wrong
    for number, row in enumerate(sheet.iter_rows(), 1):
        walk.row(len(row))
        texts = {at: clean(_shown(cell)) for at, cell in enumerate(row) if cell.value is not None}
        if width := max((at + 1 for at, text in texts.items() if text), default=0):
            grids.count(width, sum(map(len, texts.values())))
            yield number, [texts.get(at, "") for at in range(width)]


def _merged(rows: Rows, markup: bytes, grids: Grids) -> Rows:
    """The rows, with a merged cell repeated in every place that it covers."""
    last = max(rows, default=0)
    for area in _MERGED.findall(markup):
        left, top, right, bottom = range_boundaries(area.decode())
        if text := "".join(rows.get(top, [])[left - 1 : left]):
            down, across = range(top, min(bottom, last) + 1), range(left - 1, right)
            grids.count(len(down) * len(across), len(down) * len(across) * len(text))
            for number, at in product(filter(rows.__contains__, down), across):
                grids.count(max(at - len(rows[number]), 0), 0)  # the gap before it
                rows[number] += [""] * (at + 1 - len(rows[number]))
                rows[number][at] = text
    return rows


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, bool):
        return str(value).upper()
    return formatted(value, cell.number_format) if isinstance(value, int | float) else str(value)


def formatted(value: float, pattern: str) -> str:
    """A number with the places, leading zeros, currency and unit that its format gives it."""
    plain = str(value) if isinstance(value, int) else f"{value:.15g}"  # an id keeps every digit
    first = pattern[:100].partition(";")[0]
    bare = _LITERAL.sub(lambda literal: " " * len(literal[0]), first)
    found = list(_NUMBER.finditer(bare))
    if len(found) != 1 or "e" in plain or found[0]["whole"].endswith(","):
        return plain  # a fraction, an exponent or thousands: the number itself says it best
    (number,) = found
    least, most = (number["places"] or "").count("0"), len(number["places"] or "")
    exact = abs(Decimal(plain)) * (100 if "%" in bare else 1)
    rounded = exact.quantize(Decimal(10) ** -most, context=_WIDE)
    whole, _, places = format(rounded, ",f" if "," in number["whole"] else "f").partition(".")
    digits = f"{whole.zfill(number['whole'].count('0'))}.{places.rstrip('0').ljust(least, '0')}"
    before, after = (
        _LITERAL.sub(lambda literal: "".join(literal.groups("")), side)
        for side in (first[: number.start()], first[number.end() :])
    )
    return f"{'-' * (value < 0)}{before.lstrip()}{digits.rstrip('.')}{after}".strip()
