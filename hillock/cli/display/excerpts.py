"""A passage as lines: cut to what matched, with the matches and what was replaced marked."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from hillock.cli.screen import Part

Stretch = tuple[int, int]

MAX_LINES = 5
MAX_CHARS = 400
PIECE_CHARS = 80  # a paragraph is one long line, and is cut in pieces about as long as a row
GAP: Part = ("…", "dim")
MATCH_STYLE = "bold magenta"

_LINE = re.compile(r"[^\r\n\u2028\u2029]+")
_WORD = re.compile(rf"\s*\S{{1,{PIECE_CHARS}}}")
_BREAK = re.compile(r"\r\n|[\r\n\u2028\u2029]")
_MATCHED, _REPLACED = 1, 2


def whole(
    text: str, matches: Sequence[Stretch] = (), replaced: Sequence[Stretch] = ()
) -> Iterator[list[Part]]:
    """Every line, blank ones too."""
    marks, start = _marks(text, matches, replaced), 0
    for found in _BREAK.finditer(text):
        yield _marked(text, marks, start, found.start())
        start = found.end()
    if start < len(text):
        yield _marked(text, marks, start, len(text))


def cut(
    text: str, matches: Sequence[Stretch] = (), replaced: Sequence[Stretch] = ()
) -> list[list[Part]]:
    """The few lines around the best matches. A gap shows wherever text is left out."""
    marks, pieces = _marks(text, matches, replaced), list(_pieces(text))
    lines: list[list[Part]] = []
    shown_to = -1
    for first, last in _runs(_chosen(text, pieces, matches), pieces):
        line, start, end = pieces[first][0], pieces[first][1], pieces[last][2]
        parts = _marked(text, marks, start, end)
        if first and pieces[first - 1][0] == line:
            parts.insert(0, GAP)
        elif first > shown_to + 1 and not (lines and lines[-1][-1] is GAP):
            lines.append([GAP])
        if last + 1 < len(pieces) and pieces[last + 1][0] == line:
            parts += [" ", GAP]
        lines.append(parts)
        shown_to = last
    if lines and shown_to + 1 < len(pieces) and lines[-1][-1] is not GAP:
        lines.append([GAP])
    return lines


def shortened(text: str, limit: int = 2 * PIECE_CHARS) -> str:
    """The start of a text as one line, ending at a word where it has any."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    at = line.rfind(" ", limit // 2, limit + 1)
    return f"{line[:at]} …" if at > 0 else f"{line[:limit]}…"


def _pieces(text: str) -> Iterator[tuple[int, int, int]]:
    """The line's number, start and end of each piece. Code is seldom long enough to be split."""
    for number, line in enumerate(_LINE.finditer(text)):
        start = end = line.start()
        stop = start + len(line[0].rstrip())
        if stop - start > 2 * PIECE_CHARS:
            for word in _WORD.finditer(text, start, stop):
                if word.end() - start > PIECE_CHARS and end > start:
                    yield number, start, end
                    start = end
                end = word.end()
        if stop > start:
            yield number, start, stop


def _chosen(
    text: str, pieces: Sequence[tuple[int, int, int]], matches: Sequence[Stretch]
) -> list[int]:
    """The pieces that show the most different matches, and then those nearest to them."""
    words: defaultdict[int, set[str]] = defaultdict(set)
    at = 0
    for start, end in sorted(matches) if pieces else ():
        while at + 1 < len(pieces) and pieces[at][2] <= start:
            at += 1
        words[at].add(text[start:end].casefold())
    centres: list[int] = []
    seen: set[str] = set()
    while words and len(centres) < 2:
        best = max(words, key=lambda index: len(words[index] - seen))
        if words[best] <= seen:
            break
        centres.append(best)
        seen |= words[best]

    def distance(index: int) -> float:
        # What follows a match comes first, since a lead-in stands before its list or command.
        return min(index - c if index >= c else 1.5 * (c - index) for c in centres or [0])

    chosen: list[int] = []
    room = MAX_CHARS
    for index in sorted(range(len(pieces)), key=distance)[:MAX_LINES]:
        room -= pieces[index][2] - pieces[index][1]
        if room < 0 and chosen:
            break
        chosen.append(index)
    return sorted(chosen)


def _runs(chosen: Sequence[int], pieces: Sequence[tuple[int, int, int]]) -> Iterator[Stretch]:
    """The first and last of each run of pieces that follow each other in one line."""
    for _, run in groupby(enumerate(chosen), lambda at: (at[1] - at[0], pieces[at[1]][0])):
        indices = [index for _, index in run]
        yield indices[0], indices[-1]


def _marks(text: str, matches: Sequence[Stretch], replaced: Sequence[Stretch]) -> bytearray:
    marks = bytearray(len(text))
    for mark, stretches in ((_MATCHED, matches), (_REPLACED, replaced)):
        for start, end in stretches:
            marks[start:end] = bytes(old | mark for old in marks[start:end])
    return marks


def _marked(text: str, marks: bytearray, start: int, end: int) -> list[Part]:
    """What was replaced is marked in words on every line, since a pipe drops the styles."""
    parts: list[Part] = []
    for gone, stretch in groupby(range(start, end), lambda at: marks[at] & _REPLACED):
        inner: list[Part] = []
        for matched, run in groupby(stretch, lambda at: marks[at] & _MATCHED):
            style = f"{MATCH_STYLE if matched else ''} {'strike' if gone else ''}".strip()
            inner.append(("".join(text[at] for at in run).replace("\t", "    "), style))
        parts += [("[replaced: ", "yellow"), *inner, ("]", "yellow")] if gone else inner
    return parts
