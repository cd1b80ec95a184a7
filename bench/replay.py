"""Keep what the reader and the ranker said, so that asking again costs no model time."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

from hillock.models import ranker, reader


@dataclass
class Tape:
    outputs: dict[tuple[str, str, str], Any] = field(default_factory=dict)
    playing: bool = True  # when False the models always run, as they must while being timed

    def through(
        self, name: str, run: Callable[[list[str]], list[Any]], question: str, texts: Sequence[str]
    ) -> list[Any]:
        new = [t for t in texts if not self.playing or (name, question, t) not in self.outputs]
        if new:
            self.outputs.update(zip(((name, question, t) for t in new), run(new), strict=True))
        return [self.outputs[name, question, text] for text in texts]


@contextmanager
def taped(path: Path | None = None) -> Iterator[Tape]:
    """Route both models through a tape. `path` keeps it between runs; it is a pickle of yours."""
    tape = Tape(pickle.loads(path.read_bytes()) if path and path.exists() else {})
    real_read, real_score = reader.read, ranker.score

    def read(question: str, texts: Sequence[str]) -> list[Any]:
        return tape.through("reader", lambda new: real_read(question, new), question, texts)

    def score(question: str, texts: Sequence[str]) -> list[Any]:
        return tape.through("ranker", lambda new: real_score(question, new), question, texts)

    try:
        with patch.object(reader, "read", read), patch.object(ranker, "score", score):
            yield tape
    finally:
        if path:
            path.write_bytes(pickle.dumps(tape.outputs))
