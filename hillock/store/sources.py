"""The sources that a memory was read from or told by, and the folders that it follows."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection

from hillock.results import Source
from hillock.store.sections import stamp

_SELECT = "SELECT id, kind, name, digest, signature, dated, format, voice FROM source"

READ_AS = 3  # the latest format that changed how a file is read


@dataclass(frozen=True, slots=True)
class Origin:
    id: int
    kind: str
    name: str
    digest: str | None
    signature: str | None
    dated: str | None
    format: int | None
    voice: str | None = None

    @property
    def is_outdated(self) -> bool:
        """Whether it is a file that was read for an older format, and so needs reading again."""
        return self.kind == "file" and (self.format or 1) < READ_AS


def agent_name(agent: str) -> str:
    return f"agent:{agent}"


def named(c: Connection, name: str) -> Origin | None:
    row = c.execute(f"{_SELECT} WHERE name = ?", (name,)).fetchone()
    return Origin(*row) if row else None


def tellers(c: Connection) -> list[int]:
    """The ids of the user and the agents."""
    query = "SELECT id FROM source WHERE name = 'user' OR name BETWEEN 'agent:' AND 'agent;'"
    return [id_ for (id_,) in c.execute(query)]


def files(c: Connection) -> list[Origin]:
    return [Origin(*row) for row in c.execute(f"{_SELECT} WHERE kind = 'file' ORDER BY name")]


def files_with(c: Connection, digest: str) -> list[Origin]:
    rows = c.execute(f"{_SELECT} WHERE digest = ? AND kind = 'file'", (digest,))
    return [Origin(*row) for row in rows]


def under(c: Connection, prefix: str) -> list[Origin]:
    """The sources whose names start with a prefix."""
    rows = c.execute(f"{_SELECT} WHERE substr(name, 1, length(?1)) = ?1", (prefix,))
    return [Origin(*row) for row in rows]


def every(c: Connection) -> list[Origin]:
    return [Origin(*row) for row in c.execute(_SELECT)]


def ensure(c: Connection, kind: str, name: str, now: datetime) -> int:
    """The id of the source of this name, which is added if it is new."""
    if found := named(c, name):
        return found.id
    row = c.execute(
        "INSERT INTO source (kind, name, added_at) VALUES (?, ?, ?)", (kind, name, stamp(now))
    )
    return row.lastrowid or 0


def have_speakers(c: Connection) -> bool:
    """Whether any file is a chat, a transcript or mail."""
    return c.execute("SELECT 1 FROM source WHERE voice NOTNULL LIMIT 1").fetchone() is not None


def describe(
    c: Connection, source_id: int, title: str, dated: str | None, voice: str | None = None
) -> None:
    """Record what a file, just read, says of itself."""
    c.execute(
        "UPDATE source SET title = ?, dated = ?, format = ?, voice = ? WHERE id = ?",
        (title, dated, READ_AS, voice, source_id),
    )


def locate(c: Connection, source_id: int, name: str, digest: str, signature: str | None) -> None:
    """Record where a source's file is, and what it held when it was read."""
    c.execute(
        "UPDATE source SET name = ?, digest = ?, signature = ? WHERE id = ?",
        (name, digest, signature, source_id),
    )


def title(c: Connection, source_id: int) -> str:
    return str(c.execute("SELECT title FROM source WHERE id = ?", (source_id,)).fetchone()[0])


def titles(c: Connection) -> list[tuple[int, str]]:
    return c.execute("SELECT id, title FROM source WHERE title != ''").fetchall()


def retitle(c: Connection, source_id: int, title: str) -> None:
    c.execute("UPDATE source SET title = ? WHERE id = ?", (title, source_id))


def delete(c: Connection, source_id: int) -> None:
    c.execute("DELETE FROM source WHERE id = ?", (source_id,))


def size(c: Connection, source_id: int) -> tuple[int, int]:
    """How many sentences a source has, and how many facts they support."""
    sentences, facts = c.execute(
        "SELECT (SELECT count(*) FROM passage WHERE source_id = ?1), (SELECT count(DISTINCT"
        " fact_id) FROM passage JOIN support ON passage_id = id WHERE source_id = ?1)",
        (source_id,),
    ).fetchone()
    return sentences, facts


def listing(c: Connection) -> list[Source]:
    rows = c.execute("SELECT id, name, kind, dated, added_at FROM source ORDER BY name").fetchall()
    return [Source(name, kind, dated, at, *size(c, id_)) for id_, name, kind, dated, at in rows]


def folders(c: Connection) -> list[str]:
    return [path for (path,) in c.execute("SELECT path FROM folder ORDER BY path")]


def follow(c: Connection, folder: str) -> None:
    c.execute("INSERT OR IGNORE INTO folder VALUES (?)", (folder,))


def unfollow(c: Connection, folder: str) -> None:
    c.execute("DELETE FROM folder WHERE path = ?", (folder,))


def missing(c: Connection) -> list[str]:
    """The files that were found deleted, and that no followed folder would bring back."""
    return [path for (path,) in c.execute("SELECT path FROM missing ORDER BY path")]


def set_missing(c: Connection, path: str, is_missing: bool) -> None:
    insert, delete = (
        "INSERT OR IGNORE INTO missing VALUES (?)",
        "DELETE FROM missing WHERE path = ?",
    )
    c.execute(insert if is_missing else delete, (path,))
