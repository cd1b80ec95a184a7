"""Parse a stream of pieces of documents in order, on every core when there is enough to share."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from datetime import date
from itertools import chain, groupby, islice
from typing import NamedTuple, TypeVar

from hillock.errors import HillockError, ModelError
from hillock.extract.claims import Sentence
from hillock.extract.units import Unit
from hillock.operations.extractors import read_units
from hillock.settings import ExtractorName

T = TypeVar("T")

PIECE_CHARS = 40_000  # about a second's parsing
# A worker spends about five seconds on loading spaCy, which less text than this does not repay.
PARALLEL_CHARS = 600_000
_PIECE_OVERHEAD = 500  # in characters; it bounds how many tiny files are open at once
_WORKER_BYTES = 800_000_000
_COLLECT_AFTER = 50_000  # new objects; by default a batch's trees are scanned again and again
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True, slots=True)
class Piece:
    """Some units of one document."""

    title: str
    dated: date | None
    units: tuple[Unit, ...]

    @property
    def chars(self) -> int:
        return _PIECE_OVERHEAD + sum(map(unit_chars, self.units))


class Read(NamedTuple):
    """A sentence, with its heading."""

    sentence: Sentence
    heading: str


# The sentences of each unit of a piece, or why the piece could not be parsed.
Outcome = list[list[Read]] | str


def unit_chars(unit: Unit) -> int:
    return sum(len(block.text) for block in unit)


def parse(
    tagged: Iterable[tuple[T, Piece]], extractor: ExtractorName
) -> Generator[tuple[T, Outcome], None, None]:
    """Each piece's outcome with its tag. Only a bounded stretch of the input is held at once."""
    rest = iter(tagged)
    ahead = _take(rest, PARALLEL_CHARS)
    # The neural extractor batches on its own device, and is too large to load once a core.
    large = extractor == "parser" and sum(piece.chars for _, piece in ahead) >= PARALLEL_CHARS
    pieces = chain(_drain(ahead), rest)
    if large and (workers := _workers()) > 1:
        yield from _in_parallel(pieces, extractor, workers)
    else:
        while batch := _take(pieces, PIECE_CHARS):
            outcomes = _parse_batch([piece for _, piece in batch], extractor)
            yield from zip((tag for tag, _ in batch), outcomes, strict=True)


def _parse_batch(pieces: list[Piece], extractor: ExtractorName) -> list[Outcome]:
    alike = groupby(pieces, lambda piece: (piece.title, piece.dated))
    return [outcome for _, run in alike for outcome in _parse_together(list(run), extractor)]


def _parse_together(pieces: list[Piece], extractor: ExtractorName) -> list[Outcome]:
    """Small files that agree in title and date, as most plain notes do, share one model call."""
    title, units = pieces[0].title, [unit for piece in pieces for unit in piece.units]
    try:
        parsed = read_units(extractor, units, title, pieces[0].dated) if units else ()
        reads = (_headed(title, *pair) for pair in zip(units, parsed, strict=True))
        return [list(islice(reads, len(piece.units))) for piece in pieces]
    except ModelError:
        raise
    except Exception as error:  # whatever one file provokes must not stop the others
        if len(pieces) == 1:
            return [f"it could not be parsed ({error!r:.200})"]
    return [_parse_together([piece], extractor)[0] for piece in pieces]


def _headed(title: str, unit: Unit, sentences: list[Sentence]) -> list[Read]:
    return [
        Read(one, " > ".join(filter(None, (title, *unit[one.block].headings)))) for one in sentences
    ]


def _in_parallel(
    tagged: Iterator[tuple[T, Piece]], extractor: ExtractorName, workers: int
) -> Iterator[tuple[T, Outcome]]:
    # Unlike multiprocessing, loky does not run the caller's main script again in each worker.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
    )
    running: deque[tuple[list[T], Future[list[Outcome]]]] = deque()
    try:
        while True:
            while len(running) < 3 * workers and (batch := _take(tagged, PIECE_CHARS)):
                pieces = [piece for _, piece in batch]
                running.append(
                    ([t for t, _ in batch], pool.submit(_parse_batch, pieces, extractor))
                )
            if not running:
                return
            tags, future = running.popleft()
            yield from zip(tags, future.result(), strict=True)
    except BrokenExecutor as error:
        raise HillockError(
            "A parsing process was killed, perhaps for lack of memory. "
            "The files read so far are stored. Run the command again to read the rest."
        ) from error
    finally:
        pool.shutdown(kill_workers=bool(running))


def _workers() -> int:
    import psutil
    from loky import cpu_count

    return int(min(cpu_count(), psutil.virtual_memory().available // _WORKER_BYTES))


def _start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, do not outlive it, and load no more than parsing needs."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
    # spaCy imports torch if it can, which doubles a worker's start-up and memory for nothing.
    sys.modules["torch"] = None  # type: ignore[assignment]
    gc.set_threshold(_COLLECT_AFTER)


def _take(tagged: Iterator[tuple[T, Piece]], chars: int) -> deque[tuple[T, Piece]]:
    taken: deque[tuple[T, Piece]] = deque()
    while chars > 0 and (pair := next(tagged, None)):
        taken.append(pair)
        chars -= pair[1].chars
    return taken


def _drain(held: deque[T]) -> Iterator[T]:
    while held:
        yield held.popleft()
