"""Find where the words of stored passages stand in a new reading of the same file."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

Span = tuple[int, int]

# Bullets and numbers are passed over, as are the blocks that stand for what was forgotten.
_TOKEN = re.compile(r"^(?:-|\d{1,4}\.) |(\w+|[^\w\s█])", re.MULTILINE)
_REACH = 300  # lines of new text, such as code, that may stand before a passage's own
_SHORT = 150  # words; in a longer passage, matching from common words too would be slow


class Lost(NamedTuple):
    """A passage with no exact match, and the new positions of the nearest that have one."""

    id: int
    text: str
    after: int
    before: int | None


class Match(NamedTuple):
    """The words that a lost passage shares with one new sentence."""

    old_id: int
    position: int
    pairs: list[tuple[Span, Span]]  # in the old text, and in the new
    whole: bool  # one of the two has no word that the other lacks

    def moved(self, start: int, end: int) -> Span | None:
        """Where as much of a stretch as this sentence holds now stands."""
        first = bisect_left(self.pairs, start, key=lambda pair: pair[0][1] - 1)
        last = bisect_left(self.pairs, end, key=lambda pair: pair[0][0])
        return (self.pairs[first][1][0], self.pairs[last - 1][1][1]) if first < last else None


def tokens(text: str) -> list[Span]:
    return [token.span() for token in _TOKEN.finditer(text) if token[1]]


def matches(lost: Iterable[Lost], new: Sequence[tuple[int, str]]) -> Iterator[Match]:
    """Both are in the order of the file; `new` holds each sentence's position and text."""
    reading, anchor = _Reading(new), -1
    for old in lost:
        if old.after != anchor:
            reading.skip_to(anchor := old.after)
        limit = old.before if old.before is not None and old.before > old.after else None
        lead, *items = _lines(old.text)
        start, found = reading.cursor, defaultdict[int, list[_Shared]](list)
        for shared in (shared for item in items for shared in reading.find(item, limit)):
            found[shared.position].append(shared)
        # A list's lead-in may now be repeated over each piece of it.
        repeats = [opening for at in found if (opening := reading.opening(at, lead))]
        if not repeats:
            end, reading.cursor = reading.cursor, start
            repeats = reading.find(lead, limit)
            reading.cursor = max(end, reading.cursor)
        for shared in repeats:
            found[shared.position].insert(0, shared)
        for position, lines in found.items():
            pairs = [pair for shared in lines for pair in shared.pairs]
            yield Match(old.id, position, pairs, all(shared.whole for shared in lines))


class _Line(NamedTuple):
    words: tuple[str, ...]
    spans: list[Span]


class _Shared(NamedTuple):
    position: int
    pairs: list[tuple[Span, Span]]
    whole: bool


def _lines(text: str) -> list[_Line]:
    found, start = [], 0
    for line in text.split("\n"):
        spans = [(start + first, start + last) for first, last in tokens(line)]
        found.append(_Line(tuple(text[first:last] for first, last in spans), spans))
        start += len(line) + 1
    return found


class _Reading:
    """The lines of the new sentences, searched forwards from a cursor."""

    def __init__(self, new: Sequence[tuple[int, str]]) -> None:
        placed = [(position, line) for position, text in new for line in _lines(text)]
        self._positions = [position for position, _ in placed]
        self._lines = [line for _, line in placed]
        self._exact: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for at, line in enumerate(self._lines):
            self._exact[line.words].append(at)
        self.cursor = 0

    def skip_to(self, position: int) -> None:
        self.cursor = bisect_left(self._positions, position)

    def opening(self, position: int, line: _Line) -> _Shared | None:
        at = bisect_left(self._positions, position)
        return self._same(at, line) if self._lines[at].words == line.words else None

    def find(self, line: _Line, limit: int | None) -> list[_Shared]:
        """The next line that is the same, or else those that share most of their words with it."""
        end = len(self._lines) if limit is None else bisect_left(self._positions, limit)
        end = min(end, self.cursor + _REACH)
        alike = self._exact.get(line.words, []) if line.words else []
        index = bisect_left(alike, self.cursor)
        if index < len(alike) and alike[index] < end:
            self.cursor = alike[index] + 1
            return [self._same(alike[index], line)]
        near = [
            (at, n) for at in range(self.cursor, end) for n in range(len(self._lines[at].words))
        ]
        words = [self._lines[at].words[n] for at, n in near]
        runs = SequenceMatcher(None, line.words, words, autojunk=len(line.words) > _SHORT)
        shared: dict[int, list[tuple[Span, Span]]] = defaultdict(list)
        for mine, theirs, size in runs.get_matching_blocks():
            for step, (at, n) in enumerate(near[theirs : theirs + size]):
                shared[at].append((line.spans[mine + step], self._lines[at].spans[n]))
        found = []
        for at, pairs in shared.items():
            most = min(len(line.words), len(self._lines[at].words))
            if 2 * len(pairs) > most:  # or it is only a stray word
                found.append(_Shared(self._positions[at], pairs, len(pairs) == most))
                self.cursor = at  # the next passage may now be part of the same sentence
        return found

    def _same(self, at: int, line: _Line) -> _Shared:
        pairs = list(zip(line.spans, self._lines[at].spans, strict=True))
        return _Shared(self._positions[at], pairs, True)
