"""Keep what the models said, so that asking again costs no model time."""

from __future__ import annotations

import hashlib
import pickle
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from hillock.models import embedder, entailment, pointer, ranker, reader, thread_reader


class Tape:
    def __init__(self, c: sqlite3.Connection) -> None:
        self._c = c
        self.playing = True  # when False the models always run, as they must while being timed
        c.execute("CREATE TABLE IF NOT EXISTS said (key TEXT PRIMARY KEY, output BLOB)")

    def once(self, name: str, run: Callable[..., Any]) -> Callable[..., Any]:
        def taped(*arguments: Any) -> Any:
            return self._through([repr((name, arguments))], lambda _: [run(*arguments)])[0]

        return taped

    def each(self, name: str, run: Callable[[str, list[str]], list[Any]]) -> Callable[..., Any]:
        """For a model that takes a question and several texts."""

        def taped(question: str, texts: Sequence[str]) -> list[Any]:
            keys = [repr((name, question, text)) for text in texts]
            return self._through(keys, lambda new: run(question, [texts[at] for at in new]))

        return taped

    def _through(self, keys: list[str], run: Callable[[list[int]], list[Any]]) -> list[Any]:
        rows = (self._c.execute("SELECT output FROM said WHERE key = ?", (k,)) for k in keys)
        kept = {at: pickle.loads(row[0]) for at, found in enumerate(rows) for row in found}
        if new := [at for at in range(len(keys)) if at not in kept or not self.playing]:
            kept.update(zip(new, run(new), strict=True))
            said = ((keys[at], pickle.dumps(kept[at])) for at in new)
            self._c.executemany("INSERT OR REPLACE INTO said VALUES (?, ?)", said)
        return [kept[at] for at in range(len(keys))]


@contextmanager
def taped(path: Path | None = None) -> Iterator[Tape]:
    """Route the models through a tape. `path` keeps it between runs; it holds pickles of yours."""
    adapter = hashlib.sha256(thread_reader.ADAPTER.read_bytes()).hexdigest()[:12]
    with closing(sqlite3.connect(path or ":memory:", timeout=60, isolation_level=None)) as c:
        c.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
        tape = Tape(c)
        with (
            patch.object(embedder, "embed_closely", tape.once("embedder", embedder.embed_closely)),
            patch.object(reader, "read", tape.each("reader", reader.read)),
            patch.object(ranker, "score", tape.each("ranker", ranker.score)),
            patch.object(pointer, "read_text", tape.once("text", pointer.read_text)),
            patch.object(pointer, "holds_answer", tape.once("holds", pointer.holds_answer)),
            patch.object(entailment, "judged", tape.once("entailment", entailment.judged)),
            patch.object(thread_reader, "read", tape.once(adapter, thread_reader.read)),
        ):
            yield tape
