"""A CSV or TSV file as a document of rows."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from hillock.documents import delimited
from hillock.documents.characters import clean
from hillock.documents.files import decode
from hillock.documents.islands import sheet
from hillock.documents.parts import Draft

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n')  # Excel's way to state the separator


def draft(data: bytes, path: Path) -> Draft:
    text = delimited.unfenced(decode(data, path))
    stated = _SEPARATOR_LINE.match(text)
    separator = stated[1] if stated else delimited.find_separator(text)
    read = delimited.rows(text, separator, path, skip=1 if stated else 0)
    parts = sheet([(line, list(map(clean, cells))) for line, cells in read])
    if parts and parts[0].kind == "text" and any(part.kind == "row" for part in parts):
        parts[0] = replace(parts[0], kind="heading")
    return Draft(parts, source=text)
