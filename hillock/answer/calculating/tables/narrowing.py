"""Narrow a table to the rows that a plan is about, and keep each step in plain words."""

from __future__ import annotations

from itertools import accumulate
from pathlib import PurePath

from hillock.answer.calculating.calculator import Unworkable
from hillock.answer.calculating.tables import roles
from hillock.answer.calculating.tables.conditions import TURNED
from hillock.answer.calculating.tables.links import FILLED, Links, Tie, Unplanned
from hillock.answer.calculating.tables.query import Query
from hillock.store import sections, selection
from hillock.store.grids import JOINT, Column
from hillock.store.selection import Selection, Test

ISO_HINT = "Write its dates as YYYY-MM-DD."

_LAST_ROW = 2**62
_NAMED = 3  # files, or values that were left out


class Narrowed:
    """The rows that pass a plan's filters. `Unworkable` says why there are none to work with."""

    def __init__(self, links: Links, query: Query) -> None:
        self._links, self._query, self.rows = links, query, links.rows
        self.said: list[str] = []
        self.notes: list[str] = []
        self.sign = 1  # -1 where what is asked for is written with a minus
        named = [one for one in links.holding("money") if one in query.columns]
        self._money = next(iter(named or roles.money(links)), None)
        self._leave_out_replaced()
        if query.flow and self._money:
            self._by_flow(self._money)
        for tie in query.filters:
            self.apply(tie)
        if query.anchor:
            self._beside_anchor()
        self.require_rows()
        is_spread = query.operation != "list" and len(self.rows.grids()) > 1
        if is_spread and (not links.holding("day") or self.rows.has_copies()):
            raise Unworkable(f"That could be {self.files('or')}, whose rows may overlap. Name one.")

    def __str__(self) -> str:
        return f"{counted(self.rows.count())} of {self.files()}{self._where()}"

    def require_rows(self) -> None:
        if not self.rows.count():
            raise Unworkable(f"There is no row of {self.files()}{self._where()}.")

    def keep(self, test: Test, said: str = "") -> None:
        self.rows = self.rows.where(test)
        self.said += [said] * bool(said)

    def keep_end(self, is_last: bool) -> None:
        row = self.rows.ends(0, "row")[is_last] or 0
        self.keep(Test((0,), "rows", ((row, row),)))

    def apply(self, tie: Tie) -> None:
        self.rows = self.passing(self.rows, tie)
        self.said.append(f"{' or '.join(one.label for one in tie.columns)} {tie.said}")
        if tie.others and self._query.operation != "list":
            more = " and others" * (len(tie.others) > _NAMED)
            self.notes.append(f"Not counted: {', '.join(tie.others[:_NAMED])}{more}.")

    def passing(self, rows: Selection, tie: Tie) -> Selection:
        if (test := tie.test) is None:
            return rows
        if self.sign < 0 and test.how[0] in "<=>" and tie.columns == (self._money,):
            values = tuple((-abs(float(value)),) for (value,) in test.values)
            test = test._replace(how=test.how.translate(TURNED), values=values)
        if test.how == "during":
            edge = test._replace(how="touches", negated=False), test._replace(negated=True)
            for cell in rows.where(*edge).cells(test.columns[0], 1):
                place = f'"{cell.text}" in {self.files()}'
                raise Unworkable(f"I cannot tell whether {place} {tie.said}. {ISO_HINT}")
        return rows.where(test)

    def files(self, joint: str = "and") -> str:
        every = self._links.grids
        used = self.rows.grids() if len(every) > 1 else ()
        found = [grid for grid in every if grid.id in used] or every
        names = list(dict.fromkeys(PurePath(grid.source).name for grid in found))
        if len(names) == 1 and len(every) > 1 and found[0].heading:
            names = [f"{names[0]} ({grid.titles[-1]})" for grid in found]
        return f" {joint} ".join(names) if len(names) <= _NAMED else f"{len(names)} tables"

    def _where(self) -> str:
        return f" where {' and '.join(self.said)}" if self.said else ""

    def _by_flow(self, column: Column) -> None:
        """Keep the money that went the way that is asked. Minus is out, unless it is rare."""
        links, is_out = self._links, self._query.flow == "outgoing"
        below, above = (Test((column.number,), sign, ((0,),)) for sign in "<>")
        minus, plus = (links.rows.where(test).count() for test in (below, above))
        if roles.side_of(column):
            self.sign = 1 if plus else -1
            if column not in self._query.columns:
                self.keep(FILLED._replace(columns=(column.number,)))
        elif minus:
            self.sign = -1 if (2 * minus >= plus) == is_out else 1
            test, side = (below, "below") if self.sign < 0 else (above, "above")
            self.keep(test, f"{column.label} is {side} 0")
        elif "total" in column.words or not any(column in tie.columns for tie in links.headers):
            is_ledger = roles.says(column, "sum_paid") or roles.is_dated(links)
            is_own = links.has("i", "we", "my", "our", "me", "us", "out")
            is_takings = roles.is_takings(links)
            if is_own and (is_takings or not is_ledger) if is_out else not is_takings:
                raise Unplanned

    def _leave_out_replaced(self) -> None:
        """A row no longer holds if a note has replaced a cell of it that the plan reads."""
        c, used = self.rows.c, {column.number for column in self._query.columns}
        for row in self.rows.replaced():
            passage = sections.passage(c, selection.passage_of(c, row))
            cells = passage.text.split(JOINT)
            starts = list(accumulate((len(cell) + len(JOINT) for cell in cells), initial=0))
            read = [starts[at : at + 2] for at in used if at < len(cells)]
            if any(a < end and start < b for start, end in read for a, b in passage.replaced):
                self.keep(Test((0,), "rows", ((row, row),), True))
                name = cells[next((one.number for one in roles.naming(self._links)), 0)]
                self.notes.append(f"Left out, since a later note changes it: the row of {name}.")

    def _beside_anchor(self) -> None:
        query, rows, is_after = self._query, self._links.rows, self._query.step > 0
        for tie in query.anchor:
            rows = self.passing(rows, tie)
        first, last = rows.ends(0, "row")
        if first is None or len(self._links.grids) > 1:
            raise Unplanned
        named = " and ".join(f"{tie.columns[0].label} {tie.said}" for tie in query.anchor)
        self.keep(
            Test((0,), "rows", ((last + 1, _LAST_ROW) if is_after else (0, first - 1),)),
            f"it comes {'after' if is_after else 'before'} the row in which {named}",
        )
        if query.is_adjacent:
            self.keep_end(not is_after)


def counted(rows: int) -> str:
    return f"{rows:,} row{'s' * (rows != 1)}"
