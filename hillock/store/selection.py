"""Filter, group and order the cells of tables. Cell text reaches SQL only as a parameter."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

from hillock.store import sections

Order = Literal["number", "day", "row"]

_NUMBER = "CAST(amount AS REAL)"
_ORDERS = {"number": _NUMBER, "day": "first_day", "row": "row"}
_TESTS = {
    "is": "key = ?",
    "has": "instr(' ' || key || ' ', ' ' || ? || ' ')",
    "unread": "text != ? AND amount ISNULL",
    "filled": f"key != ? AND {_NUMBER} IS NOT 0",
    **{sign: f"{_NUMBER} {sign} ?" for sign in ("<", "<=", "=", ">=", ">")},
    "during": "first_day >= ? AND last_day <= ?",
    "touches": "last_day >= ? AND first_day <= ?",
    "starts": "first_day = ?",
    "rows": "row BETWEEN ? AND ?",
}
_GROUPS = {"": "g.key", "month": "substr(g.first_day, 1, 7)", "year": "substr(g.first_day, 1, 4)"}


class Test(NamedTuple):
    """A row passes if one of these columns fits one of the sets of `values`."""

    columns: tuple[int, ...]
    how: str
    values: tuple[tuple[str | float, ...], ...]
    negated: bool = False


class Cell(NamedTuple):
    row: int
    text: str
    key: str
    amount: str | None
    unit: str | None
    first_day: str | None
    last_day: str | None


class Subtotal(NamedTuple):
    group: str
    unit: str | None  # None for the rows that give no amount
    rows: int
    total: Decimal


@dataclass(frozen=True, slots=True)
class Selection:
    """The rows of some tables that pass every test."""

    c: Connection
    grid_ids: tuple[int, ...]
    tests: tuple[Test, ...] = ()

    def where(self, *tests: Test) -> Selection:
        return replace(self, tests=(*self.tests, *tests))

    def count(self) -> int:
        return int(self._select("count(*)", 0)[0][0])

    def grids(self) -> set[int]:
        return {id_ for (id_,) in self._select("DISTINCT grid_id", 0)}

    def cells(self, column: int, limit: int = -1) -> list[Cell]:
        return [
            Cell(*row) for row in self._select(", ".join(Cell._fields), column, f"LIMIT {limit}")
        ]

    def different(self, column: int, limit: int = -1) -> dict[str, str]:
        """The keys of a column's values, each with one of its spellings, in order."""
        tail = f"AND key != '' GROUP BY key ORDER BY min(row) LIMIT {limit}"
        return dict(self._select("key, text", column, tail))

    def ends(self, column: int, order: Order) -> tuple[Any, Any]:
        """The least and the greatest, or None twice."""
        ((least, greatest),) = self._select(f"min({_ORDERS[order]}), max({_ORDERS[order]})", column)
        return least, greatest

    def subtotals(self, of: int, by: int | None = None, span: str = "") -> list[Subtotal]:
        """A column's exact sum in each unit, for each value, month or year of another."""
        other = (
            "(SELECT {} FROM cell g WHERE g.grid_id = r.grid_id AND g.col = {:d} AND g.row = r.row)"
        )
        key, name = (
            "NULL" if by is None else other.format(one, by)
            for one in (_GROUPS[span], _GROUPS[span] if span else "g.text")
        )
        found = self._select(
            f"{name}, unit, count(*), group_concat(amount, ' '), min({key})",
            of,
            f"GROUP BY {key}, unit",
        )
        names = {row[4]: row[0] or "" for row in reversed(found)}
        return [
            Subtotal(names[key], unit, rows, sum(map(Decimal, (each or "").split()), Decimal(0)))
            for _, unit, rows, each, key in found
        ]

    def has_copies(self) -> bool:
        """Whether one row stands in two of the tables."""
        text = (
            "(SELECT text FROM passage WHERE source_id = row >> 32 AND position = row & 0xFFFFFFFF)"
        )
        return bool(
            self._select("1", 0, f"GROUP BY {text} HAVING min(grid_id) < max(grid_id) LIMIT 1")
        )

    def replaced(self) -> list[int]:
        """The rows, whether they pass or not, of which a later note replaces some part."""
        rows = self.c.execute(
            "SELECT DISTINCT row FROM replacement CROSS JOIN passage p ON p.id = old_id"
            " CROSS JOIN cell ON grid_id IN (SELECT value FROM json_each(?)) AND col = 0"
            " AND row = source_id << 32 | position WHERE verdict = 'replaced'",
            (json.dumps(self.grid_ids),),
        )
        return [row for (row,) in rows]

    def _select(self, what: str, column: int, tail: str = "") -> list[Any]:
        cells = f"FROM cell r WHERE grid_id IN ({_listed(self.grid_ids)}) AND col IN"
        sql, values = f"SELECT {what} {cells} ({column:d})", list[object]()
        for test in self.tests:
            fits = " OR ".join([f"({_TESTS[test.how]})"] * len(test.values))
            values += [value for some in test.values for value in some]
            if test.how != "rows" and test.columns != (column,):
                fits = f"row IN (SELECT row {cells} ({_listed(test.columns)}) AND ({fits}))"
            sql += f" AND ({fits}) IS NOT 1" if test.negated else f" AND ({fits})"
        return self.c.execute(f"{sql} {tail}", values).fetchall()


def passage_of(c: Connection, row: int) -> int:
    query = "SELECT id FROM passage WHERE source_id = ? AND position = ?"
    return int(c.execute(query, sections.split(row)).fetchone()[0])


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(f"{number:d}" for number in numbers)
