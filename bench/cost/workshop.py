"""The memories that the rows share. Each is built once, when a row first needs it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from bench.cost import synthetic
from bench.cost.measuring import Cost, hillock, watched

FACTS = (10_000, 100_000, 1_000_000)
SENTENCES = (2_000, 20_000, 200_000)
NOTES = (200, 20_000)


class Built(NamedTuple):
    source: Path  # the table or the folder
    db: Path
    cost: Cost
    asked: list[synthetic.Asked]


class Workshop:
    def __init__(self, folder: Path, scale: float) -> None:
        self.folder, self.scale = folder, scale
        self.fact_sizes = [self.scaled(size) for size in FACTS]
        self.sentence_sizes = [self.scaled(size) for size in SENTENCES]
        self.note_sizes = [self.scaled(size) for size in NOTES]
        self._tables: dict[int, Built] = {}
        self._notes: dict[int, Built] = {}

    def scaled(self, size: int) -> int:
        return round(size * self.scale)

    def imported(self, facts: int) -> Built:
        if facts not in self._tables:
            rows = (row for n in range(synthetic.people(facts)) for row in synthetic.record(n))
            table = synthetic.write_table(self.folder / f"facts-{facts}.tsv", rows)
            db = table.with_suffix(".db")
            cost = watched(hillock(db, "import", table))
            self._tables[facts] = Built(table, db, cost, synthetic.fact_questions(facts, 500))
        return self._tables[facts]

    def ingested(self, sentences: int) -> Built:
        if sentences not in self._notes:
            notes = self.folder / f"notes-{sentences}"
            asked = synthetic.write_notes(notes, sentences)
            db = notes.with_suffix(".db")
            self._notes[sentences] = Built(notes, db, watched(hillock(db, "ingest", notes)), asked)
        return self._notes[sentences]
