"""The index of tables: each as typed cells, drawn from the text of its rows.

A change to any row has its source's tables drawn again before it commits, so whatever edits,
erases or restores text need know nothing of them.
"""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import PurePath
from sqlite3 import Connection
from typing import NamedTuple

from hillock.english import columns, dates
from hillock.english.columns import Holds, Typed
from hillock.english.text import words
from hillock.store import sections
from hillock.store.sources import READ_AS

JOINT = " | "

_TOTAL = re.compile(r"(?:(?:grand|sub)[- ]?)?totals?\b|sum$", re.I)
_FOOT = 4  # rows at a table's end, in which "Total due" is a total whatever it comes to
_FEW = 5
_CANDIDATES = 40


class Column(NamedTuple):
    number: int
    label: str
    holds: Holds
    variety: float  # the share of the rows that it tells apart
    length: float  # in words, on average
    capitals: float  # the share of its values that are written as names
    unit: str  # of most of its amounts
    openings: str  # the first stems of its values, if there are few

    @property
    def words(self) -> list[str]:
        return words(self.label)


class Grid(NamedTuple):
    id: int
    source: str
    heading: str
    columns: tuple[Column, ...]
    totals: list[list[str]]  # the rows that add up others, and so have no cells
    erased: int  # rows that were blacked out in part, and have none either

    @property
    def titles(self) -> list[str]:
        return [PurePath(self.source).stem, *filter(None, self.heading.split(" > "))]


_Rows = dict[int, dict[tuple[str, int], str]]  # by position, and then by label and its repeat


def refresh(c: Connection) -> None:
    """Draw the tables of each source whose rows this transaction has changed."""
    for (source_id,) in c.execute("DELETE FROM grid_changed RETURNING source_id").fetchall():
        c.execute("DELETE FROM grid WHERE source_id = ?", (source_id,))
        tables: dict[tuple[str, object], _Rows] = defaultdict(dict)
        erased: Counter[str] = Counter()
        name = ""
        for position, text, glosses, heading, is_shown, is_old, name in c.execute(  # noqa: B007
            "SELECT position, text, glosses, heading,"
            " p.id IN (SELECT passage_id FROM searchable),"
            " coalesce(format, 1) < ?, name FROM source s CROSS JOIN passage p ON source_id = s.id"
            " WHERE s.id = ? AND p.kind = 'row' ORDER BY position",
            (READ_AS, source_id),
        ):
            if not is_shown:
                erased[heading] += 1
            elif glosses:  # older formats left out an empty cell, and its header with it
                row = _labelled(text, json.loads(glosses))
                tables[heading, is_old or tuple(row)][position] = row
        for (heading, _), rows in tables.items():
            _draw(c, Grid(0, name, heading, (), [], erased[heading]), source_id, rows)


def _labelled(text: str, glosses: sections.Stretches) -> dict[tuple[str, int], str]:
    row: dict[tuple[str, int], str] = {}
    for label, cell in zip(sections.columns_in(text, glosses), text.split(JOINT), strict=True):
        row[label, len(row) * ((label, 0) in row)] = cell.strip()
    return row


def _draw(c: Connection, grid: Grid, source_id: int, rows: _Rows) -> None:
    keys = list(dict.fromkeys(key for row in rows.values() for key in row))
    lines = {at: [row.get(key, "") for key in keys] for at, row in rows.items()}
    years = set(dates.YEAR.findall(" ".join(grid.titles).replace("_", " ")))
    year = years.pop() if len(years) == 1 else ""
    read = [
        columns.read(label, [line[at] for line in lines.values()], year)
        for at, (label, _) in enumerate(keys)
    ]
    totals = [lines.pop(at) for at in list(_totals(lines, [typed for _, typed in read]))]
    if not lines:
        return
    used = [
        {line[at]: typed[line[at]] for line in lines.values()} for at, (_, typed) in enumerate(read)
    ]
    described = [
        _described(at, keys[at][0], read[at][0], own, len(lines)) for at, own in enumerate(used)
    ]
    grid_id = c.execute(
        "INSERT INTO grid VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (
            source_id,
            grid.heading,
            JOINT.join(label for label, _ in keys).lower(),
            json.dumps(described),
            json.dumps(totals),
            grid.erased,
        ),
    ).lastrowid
    found = {
        (word, -1)
        for title in (*grid.titles, *(k[0] for k in keys))
        for word in columns.key_of(title).split()
    }
    for at, own in enumerate(used):
        stored = {text: _stored(text, one) for text, one in own.items()}
        c.executemany(
            "INSERT INTO cell VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (grid_id, at, sections.key(source_id, n), *stored[line[at]])
                for n, line in lines.items()
            ),
        )
        found |= {(word, at) for one in own.values() if not one.days for word in one.key.split()}
    c.executemany(
        "INSERT INTO grid_word VALUES (?, ?, ?)", ((grid_id, *one) for one in sorted(found))
    )


def _totals(
    lines: Mapping[int, Sequence[str]], typed: Sequence[Mapping[str, Typed]]
) -> Iterator[int]:
    """The rows that add up others. Total Fitness is a gym, and a row with a day is an entry."""
    part, whole = [Decimal(0)] * len(typed), [Decimal(0)] * len(typed)
    for count, (at, line) in enumerate(lines.items()):
        cells = [own[text] for own, text in zip(typed, line, strict=True)]
        numbers = [cell.amount.number if cell.amount else Decimal(0) for cell in cells]
        if not any(cell.days for cell in cells):
            texts = [
                t.strip(": ")
                for t, cell in zip(line, cells, strict=True)
                if cell.key and not cell.amount
            ]
            adds_up = count > 1 and any(
                n and n in sums for n, *sums in zip(numbers, part, whole, strict=True)
            )
            is_foot = len(set(texts)) == 1 and len(lines) - count <= _FOOT and "" in line
            is_named = any(map(_TOTAL.fullmatch, texts)) or (is_foot and _TOTAL.match(texts[0]))
            if is_named or (adds_up and (any(map(_TOTAL.search, texts)) or not (texts or line[0]))):
                part = [Decimal(0)] * len(typed)
                yield at
                continue
        part, whole = (
            [a + b for a, b in zip(sums, numbers, strict=True)] for sums in (part, whole)
        )


def _described(
    number: int, label: str, holds: Holds, own: Mapping[str, Typed], rows: int
) -> Column:
    texts = [text for text, one in own.items() if one.key]
    length = sum(text.count(" ") + 1 for text in texts) / (len(texts) or 1)
    capitals = sum(t[0].isupper() and t.split()[-1].lstrip("(")[:1].isupper() for t in texts)
    units = Counter(one.amount.unit for one in own.values() if one.amount)
    openings = {own[text].key.partition(" ")[0] for text in texts}
    return Column(
        number,
        label,
        holds,
        len(texts) / rows,
        length,
        capitals / (len(texts) or 1),
        max(units, key=units.__getitem__, default=""),
        " ".join(sorted(openings)) if len(openings) <= _FEW else "",
    )


def _stored(text: str, one: Typed) -> tuple[str | None, ...]:
    amount = (f"{one.amount.number:f}", one.amount.unit) if one.amount else (None, None)
    return text, one.key, *amount, *(map(str, one.days) if one.days else (None, None))


def naming(c: Connection, stems: Iterable[str], source_ids: Iterable[int] | None) -> list[Grid]:
    """The tables that have most of some words, each with all others that have its columns."""
    rows = c.execute(
        "WITH shown AS NOT MATERIALIZED (SELECT * FROM grid"
        " WHERE ?2 ISNULL OR source_id IN (SELECT value FROM json_each(?2)))"
        " SELECT g.id, name, heading, columns, totals, erased FROM shown g CROSS JOIN source s"
        " ON s.id = source_id WHERE labels IN (SELECT labels FROM grid_word CROSS JOIN shown"
        " ON id = grid_id WHERE word IN (SELECT value FROM json_each(?1)) GROUP BY id"
        f" ORDER BY count(DISTINCT word) DESC LIMIT {_CANDIDATES}) ORDER BY g.id",
        (json.dumps(list(stems)), None if source_ids is None else json.dumps(list(source_ids))),
    )
    return [
        Grid(
            id_,
            name,
            heading,
            tuple(Column(*one) for one in json.loads(own)),
            json.loads(totals),
            erased,
        )
        for id_, name, heading, own, totals, erased in rows
    ]


def holding(c: Connection, grids: Iterable[Grid], stems: Iterable[str]) -> dict[str, set[int]]:
    """For each of some stems, the columns that have it in a cell."""
    found = defaultdict(set)
    for word, number in c.execute(
        "SELECT word, col FROM grid_word WHERE grid_id IN (SELECT value FROM json_each(?))"
        " AND word IN (SELECT value FROM json_each(?)) AND col >= 0",
        (json.dumps([grid.id for grid in grids]), json.dumps(list(stems))),
    ):
        found[word].add(number)
    return found
