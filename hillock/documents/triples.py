"""Read subject, predicate and object from CSV, TSV or JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from hillock.documents import delimited
from hillock.documents.characters import MAX_BLOCK_CHARS, clean
from hillock.documents.files import decode, read_bytes
from hillock.errors import InputError

Triple = tuple[int, str, str, str]  # line, subject, predicate, object

_ROLES = ("subject", "predicate", "object")
# What each role's column may be called, the surest name first.
_NAMES = (
    ("subject", "subjects", "subj", "s", "head", "entity"),
    ("predicate", "predicates", "pred", "p", "relation", "relationship", "property", "attribute"),
    ("object", "objects", "obj", "o", "tail", "value"),
)
_JSON_START = re.compile(r"(?:\s*+(?:#|//).*+)*+\s*+(\{|\[\s*[\[{])")
# White space, comments, and the brackets and commas of a file that is one JSON array.
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\]]++|\[(?=\s*+[\[{])|(?:#|//).*+)*+")
_WORKBOOKS = (".xls", ".xlsx", ".ods", ".numbers")


def read_triples(path: str | Path) -> Iterator[Triple]:
    """Each row in order. A bad row raises an InputError that names its line."""
    path = Path(path)
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{path} is a workbook. Save the sheet as CSV and import that.")
    text = delimited.unfenced(decode(read_bytes(path), path))
    if not text or text.isspace():
        raise InputError(f"{path} is empty. It needs subject, predicate and object columns.")
    return _from_json(text, path) if _JSON_START.match(text) else _from_table(text, path)


def _columns(names: Iterable[str]) -> list[int] | None:
    """Where subject, predicate and object stand among some headers."""
    folded = [re.sub(r"[\W_]", "", name.lower()) for name in names]
    found = [next((folded.index(n) for n in known if n in folded), -1) for known in _NAMES]
    return None if -1 in found else found


def _find_header(text: str, path: Path) -> tuple[int, str, list[str], list[int]]:
    """The header's line, the separator, the header's cells and the three columns."""
    for separator in delimited.SEPARATORS:
        for line, cells in enumerate(delimited.opening_rows(text, separator), 1):
            if columns := _columns(cells):
                names = [cell.strip().lower() for cell in cells]
                if twice := next((names[at] for at in columns if names.count(names[at]) > 1), ""):
                    raise InputError(
                        f"{path}, line {line}: two columns are called {twice!r}. Rename one."
                    )
                return line, separator, cells, columns
    first = clean(text.lstrip()[:80].partition("\n")[0])
    raise InputError(
        f"{path} has no header row that names subject, predicate and object; it starts {first!r}. "
        "Add that row, or use `hillock ingest` for a table of another shape."
    )


def _from_table(text: str, path: Path) -> Iterator[Triple]:
    start, separator, header, columns = _find_header(text, path)
    first, second, third = columns
    width = max(at for at, name in enumerate(header) if name.strip()) + 1
    for line, cells in delimited.rows(text, separator, path, skip=start):
        if len(cells) != width:
            if "".join(cells[width:]).strip() and not cells[0].startswith("#"):
                raise InputError(
                    f"{path}, line {line}: the row has {len(cells)} cells and the header has "
                    f"{width}. Put quote marks round a value that holds {separator!r}."
                )
            cells = (cells + [""] * width)[:width]
        triple = line, clean(cells[first]), clean(cells[second]), clean(cells[third])
        if all(triple):
            if triple[2] != header[second] or _columns(cells) != columns:  # a repeated header
                yield _bounded(triple, path)
        elif any(triple[1:]) and not cells[0].startswith("#"):
            raise _incomplete(triple, path)


def _from_json(text: str, path: Path) -> Iterator[Triple]:
    # Numbers stay as written: 4.20 is not 4.2, and a long code is not rounded.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
    line, counted, end = 1, 0, 0
    while (between := _BETWEEN_RECORDS.match(text, end)) and between.end() < len(text):
        line += text.count("\n", counted, between.end())
        counted = between.end()
        try:
            record, end = decoder.raw_decode(text, counted)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply"
            raise InputError(
                f"{path}, line {line}: not valid JSON ({cause}). Write one whole object a line."
            ) from error
        yield from _from_record(record, line, path)


def _from_record(record: object, line: int, path: Path) -> Iterator[Triple]:
    if isinstance(record, dict) and (columns := _key_columns(tuple(record))):
        held = list(record.values())
        record = [held[at] for at in columns]
    if not isinstance(record, list) or len(record) != len(_ROLES):
        raise InputError(
            f"{path}, line {line}: expected an object with the keys subject, predicate and object."
        )
    subject, predicate, objects = record
    for value in objects if isinstance(objects, list) and objects else [objects]:
        texts = [_as_text(part, line, path) for part in (subject, predicate, value)]
        triple = line, texts[0], texts[1], texts[2]
        if not all(triple):
            raise _incomplete(triple, path)
        yield _bounded(triple, path)


_key_columns = lru_cache(maxsize=64)(_columns)


def _as_text(value: object, line: int, path: Path) -> str:
    if isinstance(value, dict | list):
        raise InputError(f"{path}, line {line}: a value is nested. Give text or a number.")
    return clean(value) if isinstance(value, str) else "" if value is None else json.dumps(value)


def _bounded(triple: Triple, path: Path) -> Triple:
    line, subject, predicate, value = triple
    if len(subject) + len(predicate) + len(value) > MAX_BLOCK_CHARS:
        raise InputError(
            f"{path}, line {line}: the row is over {MAX_BLOCK_CHARS:,} characters long. "
            "Shorten it, or use `hillock ingest` for long text."
        )
    return triple


def _incomplete(triple: Triple, path: Path) -> InputError:
    line, *values = triple
    missing = " or ".join(role for role, value in zip(_ROLES, values, strict=True) if not value)
    shown = " | ".join(str(value)[:40] for value in values if value)
    return InputError(
        f"{path}, line {line}: the row {shown!r} has no {missing}. Fill it in or remove the row."
    )
