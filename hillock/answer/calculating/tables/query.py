"""A plan over a table: filters, and one operation."""

from __future__ import annotations

from dataclasses import dataclass, field

from hillock.answer.calculating.tables.links import Tie
from hillock.store.grids import Column


@dataclass
class Query:
    operation: str = "list"  # one of the tagger's, or "whether"
    filters: list[Tie] = field(default_factory=list)
    shown: list[Column] = field(default_factory=list)  # the columns that answer
    measure: Column | None = None  # what is added up or compared; with none, rows or their order
    by: Column | None = None  # what rows are grouped by, or of which the different values count
    span: str = ""  # "month" or "year", if they are grouped by a day
    sides: list[Tie] = field(default_factory=list)
    anchor: list[Tie] = field(default_factory=list)  # the row that others are before or after
    step: int = 0  # 1 for after it, and -1 for before
    is_adjacent: bool = False
    flow: str = ""  # of money
    guesses: int = 0  # words that were placed by their meaning, and not their spelling

    @property
    def tests(self) -> list[Tie]:
        return [*self.filters, *self.sides, *self.anchor]

    @property
    def columns(self) -> set[Column]:
        tested = (one for tie in self.tests for one in tie.columns)
        return {*tested, *self.shown, *filter(None, (self.measure, self.by))}
