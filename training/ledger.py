"""Read the ledgers in ledgers/: notes with their parts marked, and questions over many of them.

Its README gives the format.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hillock.models.channels import OPERATIONS

FOLDER = Path(__file__).parent / "ledgers"
KINDS = {"S": "state", "E": "event", "P": "plan", "Y": "yearly", "T": "task"}
TIMES = {"@": "day", ">": "from", "<": "until"}
SIDES = "AB"

_MARK = re.compile(r"\{(\S) |\}")


class Span(NamedTuple):
    tag: str
    start: int
    end: int


class Marked(NamedTuple):
    text: str
    spans: tuple[Span, ...]

    def tagged(self, tags: str) -> list[Span]:
        return [span for span in self.spans if span.tag in tags]


class Pick(NamedTuple):
    """A part that counts. Its amount and its item are stretches of it, or empty."""

    sides: str
    note: int
    part: Span
    amount: str
    item: str


class Asking(NamedTuple):
    operation: str
    question: Marked
    picks: tuple[Pick, ...]


@dataclass(frozen=True, slots=True)
class Ledger:
    notes: tuple[Marked, ...]
    questions: tuple[Asking, ...]


def writers(batch: str) -> dict[str, list[Ledger]]:
    return {path.stem: list(read(path)) for path in sorted(FOLDER.glob(f"{batch}[0-9]*.txt"))}


def read(path: Path) -> Iterator[Ledger]:
    for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
        notes: list[Marked] = []
        questions = []
        for line in paragraph.splitlines():
            try:
                if line.startswith("? "):
                    questions.append(_asking(line[2:], notes))
                elif not line.startswith("=="):
                    notes.append(_note(line, len(notes) + 1))
            except ValueError as error:
                raise ValueError(f"{path}: {line!r}: {error}") from None
        if notes or questions:
            yield Ledger(tuple(notes), tuple(questions))


def marked(line: str, tags: str) -> Marked:
    text, done, opened, spans = "", 0, [], []
    for mark in _MARK.finditer(line):
        text, done = text + line[done : mark.start()], mark.end()
        if mark[1] and mark[1] in tags:
            opened.append((mark[1], len(text)))
        elif opened and not mark[1]:
            spans.append(Span(*opened.pop(), len(text)))
        else:
            raise ValueError(f"{mark[0]!r} is out of place")
    if opened or "{" in (text := text + line[done:]):
        raise ValueError("a mark is not closed, or has no tag")
    return Marked(text, tuple(sorted(spans, key=lambda span: span.start)))


def _note(line: str, number: int) -> Marked:
    if not line.startswith(f"{number}. "):
        raise ValueError(f"this should be note {number}")
    note = marked(line.partition(". ")[2], "".join([*KINDS, *TIMES]))
    parts = note.tagged("".join(KINDS))
    for span in note.spans:
        if sum(part.start <= span.start and span.end <= part.end for part in parts) != 1:
            raise ValueError("parts cannot nest, and a time must lie in one")
    return note


def _asking(line: str, notes: list[Marked]) -> Asking:
    operation, question, *cells = (cell.strip() for cell in line.split("|"))
    if operation not in OPERATIONS:
        raise ValueError("there is no such operation")
    picks = tuple(_pick(cell, notes) for cell in cells if cell != "-")
    return Asking(operation, marked(question, "@" + SIDES), picks)


def _pick(cell: str, notes: list[Marked]) -> Pick:
    head = re.match(r"([AB]?) ?(\d+)", cell)
    if head is None or not 0 < int(head[2]) <= len(notes):
        raise ValueError(f"{cell!r} names no note")
    note, given = notes[int(head[2]) - 1], marked(cell, "$=")
    amount, item = ("".join(given.text[a:b] for _, a, b in given.tagged(tag)) for tag in "$=")
    parts = [
        part
        for part in note.tagged("".join(KINDS))
        if all(stretch in note.text[part.start : part.end] for stretch in (amount, item))
    ]
    if len(parts) != 1:
        raise ValueError(f"{cell!r} must fit exactly one part of its note")
    return Pick(head[1] or SIDES, int(head[2]) - 1, parts[0], amount, item)
