"""Read the threads of notes in threads/. Its README gives the format."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "threads"
ALONE = {*"nopxy"}  # the batches that are read with no other notes: sections, and drills
SCENES = {*"stuvwz", "aa"}  # those whose threads are several matters, as gathering brings them
POLAR = (("yes",), ("no",))

Cell = tuple[str, ...]  # the values of an answer; none for a refusal


@dataclass(frozen=True, slots=True)
class Thread:
    notes: tuple[str, ...]
    questions: tuple[tuple[str, tuple[Cell, ...]], ...]  # each with its answer after every note


def writers(batch: str) -> dict[str, list[Thread]]:
    """The threads of each writer of a batch, by the writer's number."""
    paths = sorted(FOLDER.glob(f"{batch}[0-9]*.txt"))
    return {path.stem.removeprefix(batch): list(read(path)) for path in paths}


def read(path: Path) -> Iterator[Thread]:
    for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
        lines = paragraph.splitlines()
        notes = tuple(line[2:].strip() for line in lines if line.startswith("- "))
        rows = ([part.strip() for part in line[2:].split("|")] for line in lines if line[:1] == "?")
        questions = tuple((question, tuple(map(_cell, cells))) for question, *cells in rows)
        questions += tuple(_by_changes(line, len(notes)) for line in lines if line[:1] == ">")
        for question, cells in questions:
            if len(cells) != len(notes) or not all(_is_literal(notes, cells)):
                raise ValueError(f"{path}: {question!r} needs one literal cell for each note.")
        if notes:
            yield Thread(notes, questions)


def _by_changes(line: str, count: int) -> tuple[str, tuple[Cell, ...]]:
    """A question that gives a cell only for the notes that change it: "> rent | 2: £9 | 5: -"."""
    question, *parts = (part.strip() for part in line[2:].split("|"))
    changes = {int(number): _cell(text) for number, text in (p.split(": ", 1) for p in parts)}
    cells: list[Cell] = [()]
    for number in range(1, max([count, *changes]) + 1):
        cells.append(changes.get(number, cells[-1]))
    return question, tuple(cells[1:])


def _cell(text: str) -> Cell:
    return () if text == "-" else tuple(text.split("; "))


def _is_literal(notes: tuple[str, ...], cells: tuple[Cell, ...]) -> Iterator[bool]:
    for count, cell in enumerate(cells, 1):
        yield cell in POLAR or all(any(v in note for note in notes[:count]) for v in cell)
