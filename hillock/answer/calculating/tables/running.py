"""Have SQLite run a plan, and give its result as evidence with the working."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from pathlib import PurePath

from hillock.answer.calculating import calculator
from hillock.answer.calculating.calculator import Item, Side, Unworkable
from hillock.answer.calculating.tables import roles
from hillock.answer.calculating.tables.conditions import TURNED
from hillock.answer.calculating.tables.links import DATED, Links, Tie, Unplanned
from hillock.answer.calculating.tables.planning import Query
from hillock.english import columns, periods
from hillock.english.amounts import Amount
from hillock.evidence import Evidence
from hillock.results import Working
from hillock.store import grids, sections, selection
from hillock.store.grids import JOINT, Column
from hillock.store.selection import Selection, Test

_SHOWN = 20  # rows
_LISTED = 200  # values
_LAST_ROW = 2**62
_GUESSED = 0.9  # the confidence that is left by each word that was linked by its meaning
_ENDS = {"max": "highest", "min": "lowest", "last": "latest", "first": "earliest"}


class Execution:
    """One plan over its rows. `Unworkable` says why they give no answer."""

    def __init__(self, links: Links, query: Query) -> None:
        self._links, self._query, self._rows = links, query, links.rows
        self._said: list[str] = []
        self._notes: list[str] = []
        self._table: tuple[tuple[str, ...], ...] = ()
        self._sign = 1  # -1 where what is asked for is written with a minus

    def evidence(self) -> Evidence:
        links, query = self._links, self._query
        self._filter()
        values, how = self._worked_out()
        count, used = self._rows.count(), self._rows.grids()
        cited = [
            sections.cited(links.rows.c, selection.passage_of(links.rows.c, cell.row))[1]
            for cell in self._rows.cells(0, _SHOWN)
        ]
        basis = f"{_counted(count)} of {self._names(used)}{self._where()}"
        if erased := sum(grid.erased for grid in links.grids):
            self._notes += [f"Left out: {_counted(erased)} erased in part."] * (
                count > 1 or query.operation != "list"
            )
        header = tuple(column.label for column in links.columns)
        table = self._table or (header, *(tuple(one.quote.split(JOINT)) for one in cited))
        operation = (
            "value" if count == 1 and query.operation in ("list", "whether") else query.operation
        )
        return Evidence(
            links.inquiry.text,
            tuple(values),
            f"{', '.join(values)}, {how} {basis}.",
            tuple(cited),
            "computed",
            _GUESSED**query.guesses,
            notes=tuple(self._notes),
            verbatim=True,
            working=Working(operation, basis, count, table),
        )

    def _filter(self) -> None:
        query = self._query
        self._leave_out_replaced()
        if query.flow and (spent := self._money()):
            self._by_flow(spent)
        for tie in query.filters:
            self._apply(tie)
        if query.anchor:
            self._beside_anchor()
        if not self._rows.count():
            raise Unworkable(f"There is no row of {self._names()}{self._where()}.")
        if len(used := self._rows.grids()) > 1 and query.operation != "list":
            if not self._links.holding("day") or self._rows.has_copies():
                raise Unworkable(
                    f"That could be {self._names(used, 'or')}, whose rows may overlap. Name one."
                )

    def _apply(self, tie: Tie) -> None:
        self._rows = self._passing(self._rows, tie)
        self._said.append(f"{' or '.join(one.label for one in tie.columns)} {tie.said}")
        if tie.others and self._query.operation != "list":
            self._notes.append(
                f"Not counted: {', '.join(tie.others[:3])}{' and others' * (len(tie.others) > 3)}."
            )

    def _passing(self, rows: Selection, tie: Tie) -> Selection:
        if (test := tie.test) is None:
            return rows
        if self._sign < 0 and test.how[0] in "<=>" and tie.columns == (self._money(),):
            turned = test.how.translate(TURNED)
            test = test._replace(
                how=turned, values=tuple((-abs(float(v)),) for (v,) in test.values)
            )
        if test.how == "during":
            unsure = rows.where(
                test._replace(how="touches", negated=False), test._replace(negated=True)
            )
            for cell in unsure.cells(test.columns[0], 1):
                raise Unworkable(
                    f'I cannot tell whether "{cell.text}" in {self._names()} {tie.said}. '
                    "Write its dates as YYYY-MM-DD."
                )
        return rows.where(test)

    def _money(self) -> Column | None:
        """The column through which the question's money goes."""
        named = [one for one in self._links.holding("money") if one in self._query.columns]
        return next(iter(named or roles.money(self._links)), None)

    def _by_flow(self, column: Column) -> None:
        """Keep what went the way that is asked. With both signs, minus is out unless most are plus."""
        links, flow = self._links, self._query.flow
        below, above = (Test((column.number,), sign, ((0,),)) for sign in "<>")
        least, greatest = links.rows.ends(column.number, "number")
        if side := roles.side_of(column):
            if column not in self._query.columns:
                self._rows = self._rows.where(Test((column.number,), "filled", (("",),)))
            self._sign = -1 if side == "outgoing" and greatest is not None and greatest <= 0 else 1
        elif least is not None and least < 0:
            is_minus_out = 2 * links.rows.where(below).count() >= links.rows.where(above).count()
            self._sign = -1 if is_minus_out == (flow == "outgoing") else 1
            self._rows = self._rows.where(below if self._sign < 0 else above)
            self._said.append(f"{column.label} is {'below' if self._sign < 0 else 'above'} 0")
        elif not any(column in tie.columns for tie in links.headers) or "total" in column.words:
            is_own = links.has("i", "we", "my", "our", "me", "us", "out")
            is_takings = roles.is_takings(links)
            is_ledger = roles.says(column, "sum_paid") or any(
                roles.says(one, "dating") for one in links.holding("day")
            )
            if (flow == "incoming" and not is_takings) or (
                flow == "outgoing" and is_own and (is_takings or not is_ledger)
            ):
                raise Unplanned

    def _leave_out_replaced(self) -> None:
        """A row in which a note has replaced a cell that the plan reads no longer holds."""
        c, used = self._rows.c, {column.number for column in self._query.columns}
        for row in self._rows.replaced():
            passage = sections.passage(c, selection.passage_of(c, row))
            cells = passage.text.split(JOINT)
            places = enumerate(zip(cells, grids.starts(cells), strict=False))
            if any(
                at in used and a < start + len(cell) and start < b
                for at, (cell, start) in places
                for a, b in passage.replaced
            ):
                self._rows = self._rows.where(Test((0,), "rows", ((row, row),), True))
                name = (
                    cells[roles.naming(self._links)[0].number]
                    if roles.naming(self._links)
                    else cells[0]
                )
                self._notes.append(f"Left out, since a later note changes it: the row of {name}.")

    def _beside_anchor(self) -> None:
        query, rows = self._query, self._links.rows
        for tie in query.anchor:
            rows = self._passing(rows, tie)
        first, last = rows.ends(0, "row")
        if first is None or len(rows.grids()) > 1:
            raise Unplanned
        self._rows = self._rows.where(
            Test((0,), "rows", ((last + 1, _LAST_ROW) if query.step > 0 else (0, first - 1),))
        )
        if query.is_adjacent and (row := self._rows.ends(0, "row")[query.step < 0]):
            self._rows = self._rows.where(Test((0,), "rows", ((row, row),)))
        named = " and ".join(f"{tie.columns[0].label} {tie.said}" for tie in query.anchor)
        self._said.append(
            f"it comes {'after' if query.step > 0 else 'before'} the row in which {named}"
        )

    def _worked_out(self) -> tuple[Sequence[str], str]:
        """The values, and words that the rows can follow."""
        query = self._query
        operation, label = query.operation, query.measure.label if query.measure else ""
        if query.sides:
            return self._of_two()
        if operation == "count":
            if query.by:
                return [
                    f"{len(self._rows.different(query.by.number, -1))}"
                ], f"the different values of {query.by.label} in"
            return [str(self._rows.count())], "the count of"
        if query.by:
            return self._grouped()
        if operation in ("sum", "average"):
            (value,) = self._totals(self._rows).values()
            if operation == "sum":
                self._check_stated(value)
            return [str(value)], f"the {operation} of {label} in"
        if operation in _ENDS:
            self._keep_extreme()
        return self._read(), f"the {' and '.join(one.label for one in query.shown)} in"

    def _totals(self, rows: Selection) -> dict[str, Amount]:
        """For each group, its sum, its average or, with nothing to add, its count."""
        query, measure = self._query, self._query.measure
        found = rows.subtotals(
            measure.number if measure else 0, query.by and query.by.number, query.span
        )
        if measure and (lacking := sum(one.rows for one in found if one.unit is None)):
            if not (found := [one for one in found if one.unit is not None]):
                raise Unworkable(
                    f"{measure.label} is empty in {_counted(lacking)} of {self._names()}{self._where()}."
                )
            filled = Test((measure.number,), "filled", (("",),), True)
            self._rows = self._rows.where(Test((measure.number,), ">=", ((float("-inf"),),)))
            if not roles.side_of(measure) or rows.where(filled).count() < lacking:
                self._notes.append(
                    f"Left out: {_counted(lacking)} with no amount under {measure.label}."
                )
        groups: dict[str, list[selection.Subtotal]] = {}
        for one in found:
            groups.setdefault(one.group, []).append(one)
        if measure is None:
            return {
                name: Amount(Decimal(sum(one.rows for one in own))) for name, own in groups.items()
            }
        unit = calculator.total([Item(0, Amount(one.total, one.unit or "")) for one in found]).unit
        totals = {}
        for name, own in groups.items():
            number = sum((one.total for one in own), Decimal(0)) * self._sign + 0
            if query.operation == "average":
                number = (number / sum(one.rows for one in own)).quantize(
                    Decimal("0.01"), ROUND_HALF_UP
                )
            totals[name] = Amount(number, unit)
        return totals

    def _check_stated(self, value: Amount) -> None:
        """A table's own total may hold more than its rows do, as an invoice's holds the tax."""
        query = self._query
        totals = [row for grid in self._links.grids for row in grid.totals]
        if query.measure and totals and not self._said:
            stated = [one for row in totals if (one := columns.figure(row[query.measure.number]))]
            numbers = [abs(one.number) for one in stated]
            if stated and abs(value.number) not in (numbers[-1], sum(numbers)):
                if len(totals) > 1:
                    raise Unplanned
                self._notes.append(f"The table's own total is {totals[0][query.measure.number]}.")

    def _grouped(self) -> tuple[Sequence[str], str]:
        query = self._query
        totals = self._totals(self._rows)
        by, label = (
            query.span or (query.by.label if query.by else ""),
            query.measure.label if query.measure else "rows",
        )
        ranked = sorted(totals.items(), key=lambda pair: pair[0] if query.span else -pair[1].number)
        named = [(_group_name(name, query.span), total) for name, total in ranked]
        self._table = ((by, label), *((name, str(total)) for name, total in named[:_SHOWN]))
        if query.operation not in _ENDS:
            return self._cut(
                [f"{name}: {total}" for name, total in named]
            ), f"the {label} by {by} in"
        known = [total.number for name, total in totals.items() if name]
        best = (max if query.operation == "max" else min)(known, default=None)
        if best is None or (len(known) > 1 and len(set(known)) == 1):
            raise Unworkable(f"No {by} of {self._names()} stands out by its {label}.")
        names = [
            shown
            for (name, total), (shown, _) in zip(ranked, named, strict=True)
            if name and total.number == best
        ]
        return (
            names,
            f"the {by} with the {'most' if query.operation == 'max' else 'least'} {label} in",
        )

    def _keep_extreme(self) -> None:
        query, measure = self._query, self._query.measure
        is_last = query.operation in ("max", "last")
        if measure:
            is_day = measure.holds in DATED
            if not is_day:
                self._totals(self._rows)  # they must be of one unit
            end = self._rows.ends(measure.number, "day" if is_day else "number")[
                is_last != (self._sign < 0 and not is_day)
            ]
            if end is None:
                raise Unworkable(
                    f"{measure.label} is empty in the rows of {self._names()}{self._where()}."
                )
            everything, self._rows = (
                self._rows,
                self._rows.where(Test((measure.number,), "starts" if is_day else "=", ((end,),))),
            )
            if measure.holds == "day":
                self._check_order(everything, measure)
            self._said.append(
                f"{measure.label} is the {_ENDS[query.operation] if self._sign > 0 or is_day else 'largest' if is_last else 'smallest'}"
            )
            if measure.holds != "year" or not (trend := self._links.trend(measure)):
                return
            is_last ^= trend < 0  # the rows of one year are in order too
        else:
            self._said.append(f"it is listed {query.operation}")
        row = self._rows.ends(0, "row")[is_last]
        self._rows = self._rows.where(Test((0,), "rows", ((row, row),)))

    def _check_order(self, rows: Selection, column: Column) -> None:
        for cell in rows.cells(column.number, _LISTED):
            if cell.first_day != cell.last_day and columns.SLASHED.fullmatch(cell.text):
                raise Unworkable(
                    f'"{cell.text}" in {self._names()} may have its day or its month first. Write its dates as YYYY-MM-DD.'
                )

    def _read(self) -> Sequence[str]:
        query, links = self._query, self._links
        first = query.shown[0]
        for tie in query.filters:
            is_vague = (
                not tie.is_exact
                and query.operation in ("list", "whether")
                and first not in tie.columns
            )
            if (
                is_vague
                and tie.columns == tuple(roles.naming(links)[:1])
                and tie.columns[0].variety == 1
            ):
                if len(
                    names := self._rows.different(tie.columns[0].number, 4)
                ) > 1 and not links.has("which", "all", "list", "are", "were"):
                    raise Unworkable(
                        f'"{links.text(tie.start, tie.end)}" could be {" or ".join(names.values())}.'
                    )
        if query.operation == "whether":
            found = list(self._rows.different(first.number, 2))
            if len(found) > 1:
                raise Unplanned
        elif len(query.shown) > 1:
            each = (self._rows.cells(one.number, _LISTED + 1) for one in query.shown)
            found = [
                ", ".join(cell.text for cell in row if cell.key) for row in zip(*each, strict=True)
            ]
        elif first.holds == "text" or self._rows.count() == 1:
            found = list(self._rows.different(first.number, _LISTED + 1).values())
        else:
            found = list(
                dict.fromkeys(cell.text for cell in self._rows.cells(first.number, -1) if cell.key)
            )
        if not any(found):
            raise Unworkable(
                f"{first.label} is empty in {_counted(self._rows.count())} of {self._names()}{self._where()}."
            )
        return self._cut(
            [
                one.removeprefix("-") if self._sign < 0 and first.holds == "money" else one
                for one in found
            ]
        )

    def _of_two(self) -> tuple[Sequence[str], str]:
        query, links, sides = self._query, self._links, []
        for tie in query.sides:
            rows, name = (
                self._passing(self._rows, tie),
                tie.said.removeprefix("is ").removeprefix("in "),
            )
            if not (count := rows.count()):
                self._apply(tie)
                raise Unworkable(f"There is no row of {self._names()}{self._where()}.")
            if tie.test and tie.test.how == "has":
                found = list(rows.different(tie.columns[0].number, 2).values())
                name = found[0] if len(found) == 1 else links.text(tie.start, tie.end)
            elif tie.test and tie.test.how == "=":
                name = f"{tie.columns[0].label} {name}"
            if query.measure and query.measure.holds in DATED:
                days = [
                    (date.fromisoformat(c.first_day), date.fromisoformat(c.last_day or ""))
                    for c in rows.cells(query.measure.number, -1)
                    if c.first_day
                ]
                items = [Item(0, days=one) for one in days] or [Item(0)]
            elif (
                count > 1
                and query.measure
                and (
                    query.measure.holds in ("place", "clock")
                    or roles.says(query.measure, "rate", "running")
                )
            ):
                raise Unplanned
            else:
                items = [Item(0, one) for one in self._totals(rows).values()]
            sides.append(Side(name, items))
        result = calculator.calculate(
            query.operation, sides, links.inquiry.asked, links.inquiry.today
        )
        first, second = (tie.test for tie in query.sides)
        if first and second:
            both = first._replace(
                how=first.how if first.how == second.how else "has",
                values=first.values + second.values,
            )
            self._apply(
                replace(
                    query.sides[0],
                    test=both,
                    said=f"is {sides[0].name} or {sides[1].name}",
                    others=(),
                )
            )
        return result.values, result.how

    def _cut(self, values: list[str]) -> list[str]:
        self._notes += [f"These are only the first {_LISTED}."] * (len(values) > _LISTED)
        return values[:_LISTED]

    def _where(self) -> str:
        return f" where {' and '.join(self._said)}" if self._said else ""

    def _names(self, used: set[int] | None = None, joint: str = "and") -> str:
        found = [grid for grid in self._links.grids if used is None or grid.id in used]
        files = list(dict.fromkeys(PurePath(grid.source).name for grid in found))
        if len(files) == 1 and len(found) > 1:
            files = [grid.titles[-1] for grid in found]
        return f" {joint} ".join(files) if len(files) < 4 else f"{len(files)} tables"


def _counted(rows: int) -> str:
    return f"{rows:,} row{'s' * (rows != 1)}"


def _group_name(name: str, span: str) -> str:
    if span == "month" and name:
        return periods.spell((date.fromisoformat(f"{name}-01"),) * 2).partition(" ")[2]
    return name or "(none)"
