"""The sheets of a workbook, within a limit on their cells."""

from __future__ import annotations

from collections.abc import Container
from pathlib import Path

from hillock.documents.characters import clean
from hillock.documents.files import check_size
from hillock.documents.islands import sheet
from hillock.documents.parts import Draft, Part
from hillock.errors import InputError

MAX_CELLS = 2_000_000

Rows = dict[int, list[str]]  # by their numbers


class Grids:
    """A few bytes can repeat a cell a billion times, so cells are counted before they are made."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._cells = self._chars = 0
        self._sheets: list[tuple[str, list[Part]]] = []

    def count(self, cells: int, chars: int) -> None:
        self._cells += cells
        self._chars += chars
        if self._cells > MAX_CELLS:
            raise InputError(
                f"{self._path} has more than the limit of {MAX_CELLS:,} cells. "
                "Split it into smaller files."
            )
        check_size(self._path, self._chars, "unpacks to")

    def add(self, name: str, rows: Rows, bold: Container[int] = ()) -> None:
        """A row that is missing from `rows` is empty, and one with no cells is hidden."""
        spaced: list[tuple[int, list[str]]] = []
        for number, cells in rows.items():
            spaced += [(number - 1, [])] * (number - 1 not in rows)
            spaced += [(number, cells)] * bool(cells)
        if parts := sheet(spaced, bold):
            self._sheets.append((clean(name), parts))

    def draft(self, source: str, warnings: tuple[str, ...] = ()) -> Draft:
        """Each sheet's rows under its name. That is often "Sheet1", so the file's is the title."""
        parts = [
            part
            for name, rows in self._sheets
            for part in (Part("heading", name, 1, leads=True), *rows)
        ]
        return Draft(parts, clean(self._path.stem.replace("_", " ")), "", warnings, source)
