"""The rows of a CSV or TSV file, each with the line that it starts on."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hillock.errors import InputError

SEPARATORS = "\t;,|"  # on a tie the earlier wins: it is the less likely to be part of a value
OPENING_LINES = 50

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"[^"]*+(?:""[^"]*+)*+"(?![^\t\n])')


def unfenced(text: str) -> str:
    """The text without the ``` lines of a table copied from a chat. Line numbers are kept."""
    return _FENCE.sub("", text) if text.startswith("```") else text


def lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def opening_rows(text: str, separator: str) -> list[list[str]]:
    """The first lines as cells, each line read alone and leniently."""
    return [
        next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
        for line in islice(lines(text), OPENING_LINES)
    ]


def find_separator(text: str) -> str:
    """The separator that cuts the most opening lines into the same number of cells."""

    def agreement(separator: str) -> int:
        widths = Counter(len(row) for row in opening_rows(text, separator) if len(row) > 1)
        return max(widths.values(), default=0)

    return max(SEPARATORS, key=agreement)


def rows(text: str, separator: str, path: Path, skip: int = 0) -> Iterator[tuple[int, list[str]]]:
    """(line, cells) for each row after the first `skip` lines."""
    reader = csv.reader(
        islice(lines(text), skip, None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if separator != "\t" or _quotes_cells(text) else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,  # or an unclosed quote would swallow the rows after it
    )
    line = skip + 1
    try:
        for cells in reader:
            yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: the row cannot be read ({error}). "
            'Close each quoted cell, and write a quote mark inside one as "".'
        ) from error


def _quotes_cells(text: str) -> bool:
    """Spreadsheets quote the cells of a TSV file. Most programs take quote marks as text."""
    explained = 0
    for cell in _QUOTED_CELL.finditer(text):
        if "\n" in cell[0] and "\t" in cell[0]:  # two stray marks with whole rows between them
            return False
        explained += cell[0].count('"')
    return explained == text.count('"')
