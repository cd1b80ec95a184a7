"""The tables that hold a memory's content, described for code that treats them all alike."""

from __future__ import annotations

from dataclasses import dataclass
from sqlite3 import Connection

# Parents come before their children. The search index and the undo log are not content.
_CONTENT = (
    *("folder", "missing", "source", "note", "passage", "entity", "alias", "relation", "predicate"),
    *("fact", "qualifier", "support", "replacement", "entry", "parked", "association", "erased"),
)


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: dict[str, str]  # name: declared type
    key: tuple[str, ...]

    @property
    def quoted(self) -> list[str]:
        return [f'"{name}"' for name in self.columns]

    def insert(self, on_conflict: str = "") -> str:
        return (
            f"INSERT {on_conflict} INTO {self.name} VALUES ({', '.join('?' * len(self.columns))})"
        )


def content(c: Connection) -> list[Table]:
    return [_describe(c, name) for name in _CONTENT]


def parents(c: Connection, table: Table) -> list[tuple[int, str, bool]]:
    """Each column that refers to a table: its index, that table, and whether it can do without."""
    query = 'SELECT "from", "table", on_delete FROM pragma_foreign_key_list(?)'
    names = list(table.columns)
    return [
        (names.index(column), parent, on_delete == "SET NULL")
        for column, parent, on_delete in c.execute(query, (table.name,))
    ]


def _describe(c: Connection, name: str) -> Table:
    rows = c.execute("SELECT name, type, pk FROM pragma_table_info(?)", (name,)).fetchall()
    key = tuple(f'"{column}"' for column, _, place in rows if place)
    return Table(name, {column: kind for column, kind, _ in rows}, key)
