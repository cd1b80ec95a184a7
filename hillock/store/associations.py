"""Hebbian weights between entities that are active in the same turn.

A row keeps its weight as of the turn it was last touched, and decay is worked out on reading, so
a turn costs the same whatever the table holds. Weights order and suggest; they prove nothing.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from sqlite3 import Connection

from hillock.store import entities

RATE = 0.15
RETENTION = 0.99  # each turn, for a pair that is not active in it
DEAD = 0.01  # a pair that was active once sinks to this in 270 turns
MAX_ACTIVE = 5  # of a long list answer, only the most salient entities are linked
_PRUNED_A_TURN = 16  # more than a turn can add, so the dead never pile up


def reinforce(c: Connection, entity_ids: Sequence[int]) -> None:
    """Take one turn, in which these entities (the most salient last) were active."""
    turn = _turn(c) + 1
    c.execute("UPDATE meta SET value = ? WHERE key = 'turn'", (turn,))
    active = list(dict.fromkeys(reversed(entity_ids)))[:MAX_ACTIVE]
    stored = [id_ for id_ in active if entities.exists(c, id_)]  # one may have just been forgotten
    for a, b in combinations(sorted(stored), 2):
        before = _weight(c, a, b, turn - 1)
        _put(c, a, b, before + RATE * (1 - before), turn)
    dead = c.execute(
        "SELECT a, b FROM association WHERE expiry < ? LIMIT ?", (turn, _PRUNED_A_TURN)
    ).fetchall()
    c.executemany("DELETE FROM association WHERE a = ? AND b = ?", dead)


def weight(c: Connection, a: int, b: int) -> float:
    """A pair's weight now; 0 if it has none."""
    return _weight(c, min(a, b), max(a, b), _turn(c))


def strongest(c: Connection, entity_ids: Sequence[int], limit: int) -> list[int]:
    """The other entities that are most strongly associated with any of these."""
    turn, active = _turn(c), entity_ids[-MAX_ACTIVE:]
    found: list[tuple[float, int]] = []
    for entity_id in active:
        for near, far in ("ab", "ba"):
            found += c.execute(
                f"SELECT expiry, {far} FROM association WHERE {near} = ? AND expiry >= ?"
                " ORDER BY expiry DESC LIMIT ?",
                (entity_id, turn, limit + len(active)),
            )
    ranked = dict.fromkeys(other for _, other in sorted(found, reverse=True))
    return [other for other in ranked if other not in entity_ids][:limit]


def sever(c: Connection, pairs: Iterable[tuple[int, int]]) -> None:
    c.executemany("DELETE FROM association WHERE a = ? AND b = ?", map(sorted, pairs))


def inherit(c: Connection, entity_id: int, heir: int) -> None:
    """Give one entity's associations to another, which keeps its own where they are stronger."""
    turn = _turn(c)
    pairs = c.execute("SELECT a, b FROM association WHERE a = ?1 OR b = ?1", (entity_id,))
    for a, b in pairs.fetchall():
        other = b if a == entity_id else a
        passed = _weight(c, a, b, turn)
        if other != heir and passed > weight(c, heir, other):
            _put(c, min(heir, other), max(heir, other), passed, turn)


def count(c: Connection) -> int:
    return int(
        c.execute("SELECT count(*) FROM association WHERE expiry >= ?", (_turn(c),)).fetchone()[0]
    )


def _turn(c: Connection) -> int:
    return int(c.execute("SELECT value FROM meta WHERE key = 'turn'").fetchone()[0])


def _weight(c: Connection, a: int, b: int, turn: int) -> float:
    row = c.execute(
        "SELECT weight, turn FROM association WHERE a = ? AND b = ? AND expiry >= ?", (a, b, turn)
    ).fetchone()
    return float(row[0] * RETENTION ** (turn - row[1])) if row else 0.0


def _put(c: Connection, a: int, b: int, value: float, turn: int) -> None:
    c.execute(
        "INSERT INTO association VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
        " SET weight = excluded.weight, turn = excluded.turn, expiry = excluded.expiry",
        (a, b, value, turn, turn + math.log(DEAD / value, RETENTION)),
    )
