"""Keep what the models said, so that asking again costs no model time."""

from __future__ import annotations

import hashlib
import io
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar
from unittest.mock import patch

import numpy as np

from hillock.models.catalogue import Model
from hillock.models.runtime import Network

T = TypeVar("T")


@dataclass
class Tape:
    playing: bool = True  # when False the models always run, as they must while being timed


@contextmanager
def taped(path: Path | None = None) -> Iterator[Tape]:
    """Route the models through a tape. `path` keeps it between runs."""
    tape, really_run = Tape(), Network.run

    def run(network: Network, **inputs: Any) -> list[Any]:
        if not (path and tape.playing):
            return really_run(network, **inputs)
        given = b"".join(np.asarray(one).tobytes() for one in inputs.values())
        key = hashlib.sha256(_digest(network.model) + given).digest()
        if row := c.execute("SELECT output FROM said WHERE key = ?", (key,)).fetchone():
            return list(np.load(io.BytesIO(row[0])).values())
        outputs, kept = really_run(network, **inputs), io.BytesIO()
        np.savez(kept, *outputs)
        c.execute("INSERT OR REPLACE INTO said VALUES (?, ?)", (key, kept.getvalue()))
        return outputs

    with closing(sqlite3.connect(path or ":memory:", timeout=60, isolation_level=None)) as c:
        c.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
        c.execute("CREATE TABLE IF NOT EXISTS said (key BLOB PRIMARY KEY, output BLOB)")
        with patch.object(Network, "run", run):
            yield tape


def each(work: Callable[[Path], T], folders: Iterable[Path], path: Path | None) -> list[T]:
    """Do some work on each set, with a process for each core and all on one tape."""
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return list(pool.map(partial(_on_tape, work, path), folders))


def _on_tape(work: Callable[[Path], T], path: Path | None, folder: Path) -> T:
    os.environ["OMP_NUM_THREADS"] = "1"
    with taped(path):
        return work(folder)


@cache
def _digest(model: Model) -> bytes:
    return hashlib.sha256(model.graph.read_bytes()).digest()
