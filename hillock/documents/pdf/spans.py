"""A page as spans: stretches of text on one baseline that no wide gap divides."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from hillock.documents.cells import kind
from hillock.documents.characters import clean
from hillock.documents.raised import superscript

_BOLD = re.compile(r"bold|black|demi|heavy|medi(?!um)|cmbx|sfbx", re.IGNORECASE)
_UNREADABLE = re.compile(r"\(cid:\d+\)|[\ue000-\uf8ff\U000f0000-\U0010ffff]")  # such as icons
# As standard and symbol fonts encode it. Word's second level is the letter o.
_BULLET = re.compile(r"[•◦▪▫●○■‣⁃·o\x7f\uf000-\uf0ff]|\(cid:127\)")
_CURRENCY = re.compile(r"-?[$£€¥₹]")
_FILLER = re.compile(r"[.…]{4,}$|^[.…]{4,}|_{4,}")  # dots that lead the eye, or a line to write on
# Gaps, in units of the type size.
_SPACE = 0.14
_WIDE_SPACE = 0.42
_GAP = 0.95


@dataclass(frozen=True, slots=True, eq=False)
class Span:
    text: str
    left: float  # points from the left edge
    right: float
    y: float  # points from the top edge to its baseline
    size: float
    bold: bool = False
    ink: object = None
    order: int = 0  # in which it was drawn

    @property
    def look(self) -> tuple[int, bool, object]:
        return round(self.size), self.bold, self.ink

    @property
    def words(self) -> int:
        return self.text.count(" ") + 1

    def follows(self, other: Span) -> bool:
        """Whether it was drawn straight after the other, as the next cell of a row is."""
        return 0 < self.order - other.order <= other.words + 1

    def overlaps(self, left: float, right: float) -> bool:
        return self.left < right and left < self.right


Row = list[Span]


def rows_of(spans: Iterable[Span]) -> list[Row]:
    """The spans by baseline, from the top, and each row from the left."""
    rows: list[Row] = []
    for span in sorted(spans, key=lambda span: span.y):
        if not rows or span.y - rows[-1][0].y > 0.4 * max(span.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(span)
    return [sorted(row, key=lambda span: span.left) for row in rows]


def step(above: Row, below: Row) -> float:
    """From one baseline to the next, in units of the type size."""
    return (below[0].y - above[0].y) / max(above[0].size, below[0].size)


def merged(spans: Sequence[Span], text: str | None = None) -> Span:
    """One span for several, in the type of the longest."""
    return replace(
        max(spans, key=lambda span: len(span.text)),
        text=" ".join(span.text for span in spans) if text is None else text,
        left=min(span.left for span in spans),
        right=max(span.right for span in spans),
        bold=all(span.bold for span in spans if any(map(str.isalnum, span.text))),
        order=min(span.order for span in spans),
    )


def read(chars: Sequence[Any], walls: Sequence[tuple[float, float, float]]) -> list[Span]:
    """The spans of pdfplumber's upright characters. A wall is a vertical line: x, top, bottom."""
    words = list(_words(chars))
    spaces = Counter(spaced for _, spaced in words)
    has_spaces = spaces[True] > spaces[False] / 2  # TeX, for one, draws none
    spaced = {word for word, space in words if space}
    found = []
    for row in rows_of(word for word, _ in words):
        near = [x for x, top, bottom in walls if top < row[0].y - 2 < bottom]
        runs: list[Row] = []
        for word in _without_dots(row):
            if not runs or _parted(runs[-1], word, has_spaces and word not in spaced, near):
                runs.append([])
            runs[-1].append(word)
        found += [span for run in runs if (span := _span(run)).text]
    return found


def _words(chars: Sequence[Any]) -> Iterator[tuple[Span, bool]]:
    """Each word, and whether a space was drawn before it."""
    seen: set[tuple[str, int, int]] = set()
    word: list[Any] = []
    spaced = pending = False
    order = 0
    for char in chars:
        place = char["text"], round(char["x0"]), round(char["y"])
        pending = pending or char["text"].isspace()
        if char["text"].isspace() or place in seen:  # overprinting stands in for bold
            continue
        seen.add(place)
        if word:
            last = word[-1]
            size = max(char["size"], last["size"])
            gap = (char["x0"] - last["x1"]) / size
            moved = abs(char["bottom"] - last["bottom"]) > 0.7 * size
            labelled = last["text"] == ":" and last["font"] != char["font"]
            if moved or labelled or not -0.8 < gap < (0.05 if pending else _SPACE):
                yield _word(word, order := order + 1), spaced
                word = []
        if not word:
            spaced = pending
        word.append(char)
        pending = False
    if word:
        yield _word(word, order + 1), spaced


def _word(chars: Sequence[Any], order: int) -> Span:
    main = max(chars, key=itemgetter("size"))
    size, text = main["size"], ""
    for raised, run in groupby(
        chars, lambda c: c["size"] < 0.85 * size and c["bottom"] < main["bottom"] - 0.2 * size
    ):
        piece = "".join(char["text"] for char in run)
        text += superscript(text, piece) if raised else piece
    inked = [char for char in chars if char["text"] not in "._…"] if _FILLER.search(text) else chars
    first, last = (inked or chars)[0], (inked or chars)[-1]
    look = round(size, 1), bool(_BOLD.search(main["font"])), str(main["ink"])
    return Span(_FILLER.sub(" ", text), first["x0"], last["x1"], main["y"], *look, order)


def _without_dots(row: Row) -> Iterator[Span]:
    for dotted, run in groupby(row, lambda word: word.text.strip() in (".", "")):
        words = list(run)
        yield from (word for word in words if word.text.strip() and not (dotted and len(words) > 3))


def _parted(run: Row, word: Span, spaceless: bool, walls: Sequence[float]) -> bool:
    last = run[-1]
    gap = (word.left - last.right) / max(min(last.size, word.size), 1)
    if gap > _SPACE and any(last.right - 1 <= x <= word.left + 1 for x in walls):
        return True
    if len(run) == 1 and _BULLET.fullmatch(last.text):
        return gap > 4
    if len(run) == 1 and _CURRENCY.fullmatch(last.text) and kind(word.text):
        return gap > 10  # accounts set the sign at the left of its cell
    if gap <= _WIDE_SPACE or gap > _GAP:
        return gap > _GAP
    # A typewriter's space is as wide as the gap between two close columns.
    letter = (word.right - word.left) / len(word.text) / word.size
    return spaceless or (
        kind(last.text) == kind(word.text) == "figure" and abs(gap - letter) > 0.03
    )


def _span(run: Row) -> Span:
    texts = [word.text for word in run]
    set_off = len(run) > 1 and (texts[0] != "o" or run[1].left - run[0].right > 0.7 * run[0].size)
    if set_off and _BULLET.fullmatch(texts[0]):
        texts[0] = "•"
    text = re.sub(r"\xad$", "-", " ".join(texts))
    return merged(run, clean(_UNREADABLE.sub("", text)))
