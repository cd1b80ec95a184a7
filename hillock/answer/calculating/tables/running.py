"""Run a plan's operation on its rows, and give the result as evidence with the working."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from hillock.answer.calculating import calculator
from hillock.answer.calculating.calculator import Item, Side, Unworkable
from hillock.answer.calculating.tables import conditions, roles
from hillock.answer.calculating.tables.links import DATED, Links, Tie, Unplanned
from hillock.answer.calculating.tables.narrowing import ISO_HINT, Narrowed, counted
from hillock.answer.calculating.tables.query import Query
from hillock.english import columns, dates
from hillock.english.amounts import Amount
from hillock.evidence import Evidence
from hillock.results import Working
from hillock.store import sections, selection
from hillock.store.grids import JOINT, Column
from hillock.store.selection import Selection, Subtotal, Test

_SHOWN = 20  # rows
_LISTED = 200  # values
_GUESSED = 0.9  # the confidence that is left by each word that was placed by its meaning
_ENDS = {"max": "largest", "min": "smallest", "last": "latest", "first": "earliest"}
_PLAIN = {":": "seconds", "th": ""}
_CENT = Decimal("0.01")

_Worked = tuple[Sequence[str], str]  # the values, and words that the rows can follow


class Execution:
    """One plan over its rows. `Unworkable` says why they give no answer."""

    def __init__(self, links: Links, query: Query) -> None:
        self._links, self._query, self._kept = links, query, Narrowed(links, query)
        self._table: tuple[tuple[str, ...], ...] = ()

    def evidence(self) -> Evidence:
        links, query, kept, c = self._links, self._query, self._kept, self._links.rows.c
        values, how = self._worked_out()
        count, basis = kept.rows.count(), str(kept)
        ids = (selection.passage_of(c, cell.row) for cell in kept.rows.cells(0, _SHOWN))
        cited = tuple(sections.cited(c, id_)[1] for id_ in ids)
        is_cell = count == 1 and query.operation in ("list", "whether")
        if (erased := sum(grid.erased for grid in links.grids)) and not is_cell:
            kept.notes.append(f"Left out: {counted(erased)} erased in part.")
        if len(values) > _LISTED:
            kept.notes.append(f"These are the first {_LISTED} of {len(values):,}.")
        header = tuple(column.label for column in links.columns)
        table = self._table or (header, *(tuple(one.quote.split(JOINT)) for one in cited))
        return Evidence(
            links.inquiry.text,
            tuple(values[:_LISTED]),
            f"{', '.join(values[:_LISTED])}, {how} {basis}.",
            cited,
            "computed",
            _GUESSED**query.guesses,
            notes=tuple(dict.fromkeys(kept.notes)),
            verbatim=True,
            working=Working("value" if is_cell else query.operation, basis, count, table),
        )

    def _worked_out(self) -> _Worked:
        query, rows = self._query, self._kept.rows
        if query.sides:
            return self._of_two()
        if query.operation == "sum" and query.measure and rows.count() == 1:
            query.operation, query.shown = "list", [query.measure]
        if query.operation == "count":
            count = rows.count()
            if query.by and (different := len(rows.different(query.by.number))) != count:
                return [str(different)], f"the different values of {query.by.label} in"
            return [str(count)], "the count of"
        if query.by:
            return self._grouped(query.span or query.by.label)
        if query.measure and query.operation in ("sum", "average"):
            (value,) = self._totals(rows).values()
            self._check_stated(query.measure, value)
            return [str(value)], f"the {query.operation} of {query.measure.label} in"
        if query.operation in _ENDS:
            self._keep_extreme(query.operation in ("max", "last"))
        return self._read(), f"the {' and '.join(one.label for one in query.shown)} in"

    def _totals(self, rows: Selection) -> dict[str, Amount]:
        """For each group, its sum, its average or, with nothing to add, its count."""
        query, measure = self._query, self._query.measure
        found = rows.subtotals(
            measure.number if measure else 0, query.by and query.by.number, query.span
        )
        unit = ""
        if measure:
            lacking = sum(one.rows for one in found if one.unit is None)
            found = [one for one in found if one.unit is not None]
            unread = rows.where(Test((measure.number,), "unread", (("",),)))
            is_paired = lacking and roles.side_of(measure)  # of Paid in and Paid out, one is empty
            self._note_empty(measure, unread.count() if is_paired else lacking, bool(found))
            if lacking:
                self._kept.keep(Test((measure.number,), ">", ((float("-inf"),),)))
            unit = calculator.total(
                [Item(0, Amount(one.total, one.unit or "")) for one in found]
            ).unit
        groups: dict[str, list[Subtotal]] = defaultdict(list)
        for one in found:
            groups[one.group].append(one)
        totals = {}
        for name, own in groups.items():
            count = Decimal(sum(one.rows for one in own))
            number = sum((one.total * self._kept.sign for one in own), Decimal(0))
            if query.operation == "average":
                number = (number / count).quantize(
                    number * _CENT if number % _CENT else _CENT, ROUND_HALF_UP
                )
            totals[name] = Amount(number if measure else count, unit)
        return totals

    def _note_empty(self, column: Column, lacking: int, has_some: bool) -> None:
        if not has_some:
            raise Unworkable(f"{column.label} has no value in {self._kept}.")
        if lacking:
            self._kept.notes.append(
                f"Left out: {counted(lacking)} with no value under {column.label}."
            )

    def _check_stated(self, column: Column, value: Amount) -> None:
        """A table's own total may hold more than its rows do, as an invoice's holds the tax."""
        written = [row[column.number] for grid in self._links.grids for row in grid.totals]
        stated = [abs(one.number) for one in map(columns.figure, written) if one]
        is_whole = self._query.operation == "sum" and not self._kept.said
        if stated and is_whole and abs(value.number) not in (stated[-1], sum(stated)):
            if len(written) > 1:
                raise Unplanned
            self._kept.notes.append(f"The table's own total is {written[0]}.")

    def _grouped(self, by: str) -> _Worked:
        query = self._query
        label = query.measure.label if query.measure else "rows"
        found = self._totals(self._kept.rows)
        ranked = (
            sorted(found) if query.span else sorted(found, key=lambda name: -found[name].number)
        )
        totals = {_group_name(name, query.span): found[name] for name in ranked}
        rows = [(name or "(none)", str(total)) for name, total in totals.items()]
        self._table = ((by, label), *rows[:_SHOWN])
        if query.operation not in _ENDS:
            return [f"{name}: {total}" for name, total in rows], f"the {label} by {by} in"
        known = {name: total.number for name, total in totals.items() if name}
        best = (max if query.operation == "max" else min)(known.values(), default=None)
        names = [name for name in known if known[name] == best]
        if len(names) == len(known) != 1:
            raise Unworkable(f"No {by} of {self._kept.files()} stands out by its {label}.")
        return (
            names,
            f"the {by} with the {'most' if query.operation == 'max' else 'least'} {label} in",
        )

    def _keep_extreme(self, is_last: bool) -> None:
        kept, measure, operation = self._kept, self._query.measure, self._query.operation
        if measure is None:
            kept.said.append(f"it is listed {operation}")
            kept.keep_end(is_last)
            return
        if measure.holds in DATED:
            for cell in kept.rows.cells(measure.number, _LISTED):
                if cell.first_day != cell.last_day and columns.SLASHED.fullmatch(cell.text):
                    place = f'"{cell.text}" in {kept.files()}'
                    raise Unworkable(f"{place} may have its day or its month first. {ISO_HINT}")
            how, end = "starts", kept.rows.ends(measure.number, "day")[is_last]
            self._note_empty(measure, 0, end is not None)
        else:
            self._totals(kept.rows)  # they must be of one unit
            how, end = "=", kept.rows.ends(measure.number, "number")[is_last == (kept.sign > 0)]
        kept.keep(
            Test((measure.number,), how, ((end,),)), f"{measure.label} is the {_ENDS[operation]}"
        )
        if measure.holds == "year" and (trend := self._links.trend(measure)):
            kept.keep_end(is_last == (trend > 0))  # the rows of one year are in order too

    def _read(self) -> list[str]:
        query, first = self._query, self._query.shown[0]
        if query.operation not in _ENDS:
            self._check_one_is_meant()
        rows = list(zip(*(self._kept.rows.cells(one.number) for one in query.shown), strict=True))
        if query.operation == "whether":
            texts = [row[0].key for row in rows]
        else:
            texts = [", ".join(cell.text for cell in row if cell.key) for row in rows]
        self._note_empty(first, texts.count(""), any(texts))
        if self._kept.sign < 0 and first.holds == "money":
            texts = [text.replace("-", "", 1) for text in texts]
        found = list(dict.fromkeys(filter(None, texts)))
        if query.operation == "whether" and len(found) > 1:
            raise Unplanned
        return found

    def _check_one_is_meant(self) -> None:
        """There may be two Sams."""
        links = self._links
        for tie in () if links.has("which", "all", "list", "are", "were") else self._query.filters:
            column = tie.columns[0]
            is_name = (
                column.variety == 1 and [column] == roles.naming(links)[:1] != self._query.shown
            )
            if (
                is_name
                and not tie.is_exact
                and len(names := self._kept.rows.different(column.number, 4)) > 1
            ):
                raise Unworkable(
                    f'"{links.text(tie.start, tie.end)}" could be {" or ".join(names.values())}.'
                )

    def _of_two(self) -> _Worked:
        query, inquiry = self._query, self._links.inquiry
        sides = [self._side(tie) for tie in query.sides]
        result = calculator.calculate(query.operation, sides, inquiry.asked, inquiry.today)
        self._kept.apply(conditions.either(*query.sides))
        return result.values, result.how

    def _side(self, tie: Tie) -> Side:
        kept, measure, column = self._kept, self._query.measure, tie.columns[0]
        rows, name = kept.passing(kept.rows, tie), tie.said.removeprefix("is ").removeprefix("in ")
        if not (count := rows.count()):
            kept.apply(tie)
            kept.require_rows()
        if not tie.is_exact:
            found = list(rows.different(column.number, 2).values())
            name = found[0] if len(found) == 1 else self._links.text(tie.start, tie.end)
        elif tie.test and tie.test.how == "=":
            name = f"{column.label} {name}"
        if measure and measure.holds in DATED:
            ends = ((cell.first_day, cell.last_day) for cell in rows.cells(measure.number))
            days = [(date.fromisoformat(a), date.fromisoformat(b)) for a, b in ends if a and b]
            return Side(name, [Item(0, days=one) for one in days] or [Item(0)])
        if measure and count > 1 and (not roles.can_add(measure) or roles.says(measure, "rate")):
            raise Unplanned
        (total,) = self._totals(rows).values()
        return Side(name, [Item(0, total._replace(unit=_PLAIN.get(total.unit, total.unit)))])


def _group_name(name: str, span: str) -> str:
    return (
        f"{dates.MONTHS[int(name[5:]) - 1].title()} {name[:4]}"
        if name and span == "month"
        else name
    )
