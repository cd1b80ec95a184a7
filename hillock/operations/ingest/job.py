"""One new or edited file on its way in: what is left to parse, and what has been parsed."""

from __future__ import annotations

import pickle
from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile

from hillock.documents.document import Document
from hillock.errors import StoreError
from hillock.extract.units import Unit, units
from hillock.operations.ingest import fingerprints
from hillock.operations.ingest.parsing import PIECE_CHARS, Outcome, Piece, Read, unit_chars
from hillock.store.sources import Origin

_HELD_BYTES = 4_000_000  # parsed sentences beyond this wait in a nameless file


class Job:
    """A document is stored in one transaction, so its sentences wait here until all are parsed."""

    def __init__(
        self,
        path: Path,
        digest: str,
        signature: str,
        document: Document,
        *,
        source: Origin | None,
        stored_units: Container[str],
        spool_folder: Path,
        voice: str | None = None,
    ) -> None:
        self.path, self.digest = path, digest
        self.signature = fingerprints.marked(signature, document.awaits_ocr)
        self.document = document
        self.voice = voice if any(b.speaker or b.writer for b in document.blocks) else None
        self.source = source  # as it was when the work was planned
        self.units = _keyed(document)
        self.unparsed = {key for key in self.units if key not in stored_units}
        self.pieces = self._split()
        self.received = 0
        self.failure = ""
        self._last: list[list[Read]] = []  # the last piece is stored at once, so it need not wait
        self._spool_folder = spool_folder
        self._spool = SpooledTemporaryFile(_HELD_BYTES, dir=str(spool_folder))  # noqa: SIM115

    def receive(self, outcome: Outcome) -> None:
        """Take the outcome of the next piece."""
        self.received += 1
        if isinstance(outcome, str):
            self.failure = outcome
        elif self.received == len(self.pieces):
            self._last = outcome
        elif not self.failure:
            try:
                pickle.dump(outcome, self._spool)
                self._spool.flush()
            except OSError as error:
                raise StoreError(
                    f"Cannot write in {self._spool_folder}: {error.strerror}. Nothing stored was "
                    "lost. Free some space and run the command again."
                ) from error

    def parsed(self) -> Iterator[list[Read]]:
        """The sentences of each unit that needed parsing, in order."""
        self._spool.seek(0)
        for _ in self.pieces[:-1]:
            yield from pickle.load(self._spool)
        yield from self._last

    def close(self) -> None:
        self._spool.close()

    def _split(self) -> list[Piece]:
        """At least one piece, so that even a file with nothing to parse keeps its turn."""
        runs: list[list[Unit]] = [[]]
        chars = 0
        for key, unit in self.units.items():
            if key in self.unparsed:
                if chars >= PIECE_CHARS:
                    runs.append([])
                    chars = 0
                runs[-1].append(unit)
                chars += unit_chars(unit)
        return [Piece(self.document.title, self.document.dated, tuple(run)) for run in runs]


def _keyed(document: Document) -> dict[str, Unit]:
    """The units in order, each under a digest of all that its parse depends on."""
    seen: Counter[str] = Counter()
    keyed = {}
    for unit in units(document.blocks):
        # An item is parsed as prose is, and was keyed as prose before it had a kind of its own.
        content = [(b.text, b.kind.replace("item", "prose"), b.headings, b.columns) for b in unit]
        about = [
            (b.subject, b.aliases, b.is_entry, b.speaker or b.writer, b.by_user, b.said)
            for b in unit
        ]
        known = [about] if any(map(any, about)) else []  # without any, its key is as it always was
        digest = fingerprints.of_values(document.title, document.dated, content, *known)
        keyed[f"{digest}.{seen[digest]}"] = unit
        seen[digest] += 1
    return keyed
