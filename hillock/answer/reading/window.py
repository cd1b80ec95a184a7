"""The text that the reader sees, and the way back from it to the sentences as written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hillock.store.sections import Passage

CELL_BREAK = " | "


@dataclass(frozen=True, slots=True)
class Written:
    """A stretch of a passage as written."""

    passage: Passage
    start: int
    end: int

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end

    @property
    def text(self) -> str:
        """Its words, with a pronoun replaced by what it stands for."""
        inside = [g for g in _glosses(self.passage) if self.start <= g[0] < g[1] <= self.end]
        return _edited(self.passage.text, inside, self.start, self.end)


class Window:
    """A section's sentences under their heading, each made readable by its glosses."""

    def __init__(self, lead_in: str, passages: Sequence[Passage]) -> None:
        self.text = lead_in
        self.places: list[tuple[Passage, int, int]] = []
        for passage in passages:
            text = glossed(passage)
            self.places.append((passage, len(self.text), len(self.text) + len(text)))
            self.text += text + (" " if text.endswith((".", "?", "!", ":")) else "\n")
        self.text = self.text.rstrip()


def glossed(passage: Passage) -> str:
    return _edited(passage.text, _glosses(passage), 0, len(passage.text))


def cells(passage: Passage) -> list[tuple[str, int, int]]:
    """A row's cells as (header, start, end) in its glossed text. Prose has none."""
    found, at = [], 0
    for cell in passage.text.split(CELL_BREAK) if is_row(passage) else ():
        header = "".join(text for start, end, text in passage.glosses if start == end == at)
        start = len(_edited(passage.text, [g for g in _glosses(passage) if g[1] <= at], 0, at))
        found.append((header, start, start + len(cell)))
        at += len(cell) + len(CELL_BREAK)
    return found


def as_written(passage: Passage, start: int, end: int) -> Written:
    """The span of a passage that a stretch of its glossed text comes from."""
    first, last, shift = start, end, 0
    for old_start, old_end, text in _glosses(passage):
        new_start = old_start + shift
        new_end = new_start + len(text)
        shift = new_end - old_end
        if start >= new_start:
            first = start - shift if start >= new_end else old_start
        if end > new_start:
            last = end - shift if end >= new_end else old_end
    return Written(passage, first, last)


def _glosses(passage: Passage) -> list[tuple[int, int, str]]:
    """Its glosses in order, without any that overlaps an earlier one."""
    kept: list[tuple[int, int, str]] = []
    for gloss in sorted([*passage.glosses, *_cell_breaks(passage)]):
        if not kept or gloss[0] >= kept[-1][1]:
            kept.append(gloss)
    return kept


def _cell_breaks(passage: Passage) -> list[tuple[int, int, str]]:
    """The reader was trained on prose, and takes a row's cells better with commas between."""
    breaks = re.finditer(re.escape(CELL_BREAK), passage.text) if is_row(passage) else ()
    return [(found.start(), found.end(), ", ") for found in breaks]


def is_row(passage: Passage) -> bool:
    return CELL_BREAK in passage.text and any(start == end for start, end, _ in passage.glosses)


def _edited(text: str, glosses: Sequence[tuple[int, int, str]], start: int, end: int) -> str:
    parts = []
    for gloss_start, gloss_end, gloss in glosses:
        parts += [text[start:gloss_start], gloss]
        start = gloss_end
    return "".join(parts) + text[start:end]
