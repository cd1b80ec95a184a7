"""Keep what notes have done to a file's sentences while those are away, but not their words."""

from __future__ import annotations

import json
from collections.abc import Iterable
from sqlite3 import Connection

from hillock.store.erased import Erased
from hillock.store.replacements import Verdict

# The same words from another speaker are another sentence. A turn's speaker is its first gloss.
_SENTENCE = "iif(p.kind LIKE '%turn', coalesce(json_extract(glosses, '$[0][2]'), ''), '') || text"
_LEAVING = (
    "CROSS JOIN passage p ON p.id = {} CROSS JOIN source s ON s.id = p.source_id"
    " WHERE s.kind = 'file' AND p.id IN (SELECT value FROM json_each(?))"
)
_USERS = (
    "(SELECT source_id FROM passage WHERE id = {}) = (SELECT id FROM source WHERE name = 'user')"
)
# What a file's or an agent's words replaced is worked out again when the sentence is learned.
_REPLACEMENTS = (
    f"SELECT {_SENTENCE}, r.start, r.end, new_id, verdict, confidence, at, since, settled"
    f" FROM replacement r {_LEAVING.format('old_id')}"
    f" AND (new_id ISNULL OR {_USERS.format('new_id')})"
)
_CONFIRMATIONS = (
    f"SELECT {_SENTENCE}, value_start, value_end, NULL, NULL, strength, confirmed_at, NULL, NULL"
    f" FROM support u CROSS JOIN fact f ON f.id = u.fact_id {_LEAVING.format('u.passage_id')}"
    " AND f.id IN (SELECT value FROM json_each(?)) AND retired_at ISNULL AND strength != 1"
)
_CONFIRM = (
    "UPDATE fact SET (strength, confirmed_at) = (k.weight, k.at) FROM parked k, support u"
    " WHERE k.digest = ?2 AND k.verdict ISNULL AND u.passage_id = ?1 AND u.fact_id = fact.id"
    " AND (u.value_start, u.value_end) = (k.start, k.end) AND retired_at ISNULL"
)
_VERDICTS = (
    "SELECT DISTINCT ?1, start, end, new_id, verdict, weight, since, settled FROM parked"
    " WHERE digest = ?2 AND verdict NOTNULL"
)


def park(c: Connection, passage_ids: Iterable[int], fact_ids: Iterable[int]) -> None:
    """Call before these passages go, with the facts that rest on them. Only files' count."""
    leaving, digest = json.dumps(list(passage_ids)), Erased(c).digest
    rows = c.execute(_REPLACEMENTS, (leaving,)).fetchall()
    rows += c.execute(_CONFIRMATIONS, (leaving, json.dumps(list(fact_ids))))
    c.executemany(
        "INSERT INTO parked VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((digest(("parked", text)), *rest) for text, *rest in rows),
    )


def restore(c: Connection, source_id: int) -> list[Verdict]:
    """Put back the confirmations of a source's sentences, and return the verdicts on them."""
    if not c.execute("SELECT 1 FROM parked LIMIT 1").fetchone():
        return []
    digest = Erased(c).digest
    rows = c.execute(f"SELECT id, {_SENTENCE} FROM passage p WHERE source_id = ?", (source_id,))
    keys = ((id_, digest(("parked", text))) for id_, text in rows)
    query = "SELECT 1 FROM parked WHERE digest = ?"
    back = [(id_, key) for id_, key in keys if c.execute(query, (key,)).fetchone()]
    c.executemany(_CONFIRM, back)
    verdicts = [Verdict(*row) for pair in back for row in c.execute(_VERDICTS, pair)]
    c.executemany("DELETE FROM parked WHERE digest = ?", ((key,) for _, key in back))
    return verdicts
