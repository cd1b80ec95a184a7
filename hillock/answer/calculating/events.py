"""Propose an answer that is worked out from the parts of notes that count."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from hillock.answer import checks
from hillock.answer.calculating import calculator, picking
from hillock.answer.calculating.calculator import OF_AMOUNTS, OF_TWO, Item, Side, Unworkable
from hillock.answer.calculating.picking import Picked
from hillock.answer.confidence import Proposal
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading.pointing import bounded
from hillock.english import amounts, periods
from hillock.english.amounts import Amount
from hillock.english.dates import Period
from hillock.english.text import terms
from hillock.evidence import Evidence
from hillock.models.prompt import about_one_side
from hillock.results import Citation, Working
from hillock.store import sections
from hillock.store.layout import Layout

_DOUBTFUL = -1.5  # the log-odds from which a part that is left out is shown
_AN_AMOUNT = -2.0
_SHOWN = 3  # of those
_MAX_CORRECTIONS = 5


@dataclass
class _Tally:
    """What counts for one question, and what was left out."""

    inquiry: Inquiry
    picked: list[Picked] = field(default_factory=list)
    doubtful: list[Picked] = field(default_factory=list)
    passed_over: float = -6.0  # the best score of a part that does not count
    cited: dict[int, list[Citation]] = field(default_factory=dict)  # by item
    correcting: set[int] = field(default_factory=set)  # notes that only mend another's figure
    remarks: list[str] = field(default_factory=list)

    def side(self, name: str, question: str, period: Period | None) -> Side:
        operation = self.inquiry.wanted.operation
        kinds = (
            ("event", "plan")
            if operation == "interval"
            else ("event",)
            if period
            else ("event", "state")
        )
        found = picking.weighed(self.inquiry, question, kinds, period)
        if any(one.counted.score > 0 and one.part.kind == "event" for one in found):
            found = [
                one for one in found if one.part.kind != "state"
            ]  # a standing price is no payment
        items = [
            (one, item)
            for one in sorted(found, key=lambda one: one.section.age)
            if (item := self._item(one, period))
        ]
        self.picked += [one for one, _ in items if one.section.key not in self.correcting]
        return Side(name, [item for one, item in items if one.section.key not in self.correcting])

    def _item(self, one: Picked, period: Period | None) -> Item | None:
        part, text = one.part, one.layout.text
        days = (
            (date.fromisoformat(part.first_day), date.fromisoformat(part.last_day))
            if part.first_day and part.last_day
            else None
        )
        if period and days and (days[1] < period[0] or period[1] < days[0]):
            return None
        if one.counted.score <= 0:
            self.passed_over = max(self.passed_over, one.counted.score)
            self.doubtful += [one] * (one.counted.score > _DOUBTFUL)
            return None
        cited = [self._quoted(one)]
        amount = self._corrected(one, cited)
        if not cited or (
            part.kind == "state"
            and part.last_day
            and part.last_day < self.inquiry.today.isoformat()
        ):
            return None
        if period and not (days and period[0] <= days[0] and days[1] <= period[1]):
            self.remarks.append(f'Left out, since I cannot tell its day: "{one.text}"')
            return None
        if amount is None and self.inquiry.wanted.operation in OF_AMOUNTS:
            self.remarks.append(f'Left out, since it gives no amount: "{one.text}"')
            return None
        label = text[slice(*one.counted.item)] if one.counted.item else ""
        self.cited[number := len(self.cited)] = cited
        return Item(number, amount, days, label, part.day_start is not None)

    def _quoted(self, one: Picked) -> Citation:
        passages = [passage for passage, _, _ in one.layout.within(one.part.start, one.part.end)]
        return one.section.citation(Layout(passages).text, passages[0])

    def _corrected(self, one: Picked, cited: list[Citation]) -> Amount | None:
        """Its amount, after any notes that mend it. `cited` gains those, or is emptied if it was taken back."""
        layout, (start, end), span = one.layout, one.part[1:3], one.counted.amount
        pointed = span if span and one.counted.amount_score > _AN_AMOUNT else (0, 0)
        amount = next(
            (
                a
                for a in amounts.found_in(layout.text)
                if a.start < pointed[1] and pointed[0] < a.end
            ),
            None,
        )
        for _ in range(_MAX_CORRECTIONS):
            change = next(
                (
                    c
                    for c in layout.changed
                    if c.verdict == "replaced" and c.start < end and start < c.end
                ),
                None,
            )
            if change is None:
                break
            old = [
                a
                for a in amounts.found_in(layout.text)
                if a.start < change.end and change.start < a.end
            ]
            later = (
                sections.load(self.inquiry.c, filter(None, [change.successor]))
                if one.part.kind == "event"
                else []
            )
            layout = Layout(later[0].passages if later else ())
            new = [
                a
                for a in amounts.found_in(layout.text)
                if old
                and a.number != old[0].number
                and (a.unit == old[0].unit or not a.is_measured or not old[0].is_measured)
            ]
            if not new:
                cited.clear()
                return None
            self.correcting.add(later[0].key)
            cited.append(later[0].citation(layout.text, later[0].passages[0]))
            best = max(new, key=lambda a: (a.unit == old[0].unit, not a.unit))
            if amount and amount.number == old[0].number:
                amount = best._replace(unit=best.unit if best.is_measured else amount.unit)
            start, end = best.start, best.end
        return amount


def propose(inquiry: Inquiry) -> Proposal | None:
    """None if nothing at all counts."""
    wanted, tally = inquiry.wanted, _Tally(inquiry)
    operation, phrase = wanted.operation, inquiry.time_words
    try:
        if phrase and not inquiry.period:
            tally.side("", about_one_side(inquiry.text, wanted.periods, None), None)
            raise Unworkable(f'I cannot tell which days "{phrase}" means.')
        sides = _sides(inquiry, tally)
        if not all(side.items for side in sides):
            if inquiry.period and not tally.picked:
                tally.side("", about_one_side(inquiry.text, wanted.periods, None), None)
            raise Unworkable(
                f"Nothing of the kind is noted{_during(inquiry)}."
                if len(sides) == 1
                else "One of the two is not noted."
            )
        if _is_left_to_the_reader(inquiry, sides[0].items, tally.picked):
            return None
        result = calculator.calculate(operation, sides, inquiry.asked, inquiry.today)
        veto = None
    except Unworkable as fault:
        result, veto = calculator.Result(("nothing",), "", []), str(fault)
    if not tally.picked or (
        veto
        and (
            (operation == "list"
            and not phrase)
            or all(one.part.kind == "state" for one in tally.picked)
        )
    ):
        return None
    cited = (
        dict.fromkeys(one for item in result.used for one in tally.cited[item.id]) or tally.cited[0]
    )
    count = len(result.used)
    basis = f"{count:,} note{'s' * (count != 1)}{_during(inquiry)}"
    left = [f'Left out, since I am not sure that it counts: "{one.text}"' for one in tally.doubtful]
    listed = ", ".join(result.values)
    evidence = Evidence(
        inquiry.text,
        result.values,
        f"{listed}, {'from' if count == 1 and operation not in OF_TWO else result.how} {basis}.",
        tuple(cited),
        "computed",
        0.0,
        notes=tuple(dict.fromkeys((*tally.remarks, *left[:_SHOWN]))),
        verbatim=True,
        working=Working(operation, basis, count, result.table),
    )
    read = " ".join(Layout(one.section.passages).searchable for one in tally.picked)
    if not veto and (
        unfit := checks.other_name(
            inquiry, "", f"{read} {' '.join(inquiry.text[a:b] for a, b in wanted.periods)}"
        )
    ):
        veto = unfit
    return Proposal("computed", evidence, _signals(inquiry, tally, read), veto, 20)


def _sides(inquiry: Inquiry, tally: _Tally) -> list[Side]:
    wanted, text = inquiry.wanted, inquiry.text
    if wanted.operation == "balance":
        return _lent_and_repaid(inquiry, tally)
    sides = []
    for span in (wanted.sides[:2] if wanted.operation in OF_TWO else ()) or [None]:
        own = [text[a:b] for a, b in wanted.periods if span and a < span[1] and span[0] < b]
        if own and not inquiry.days(own[0]):
            raise Unworkable(f'I cannot tell which days "{own[0]}" means.')
        name = text[slice(*span)].removeprefix("in ") if span else ""
        period = inquiry.days(own[0]) if own else inquiry.period
        sides.append(tally.side(name, about_one_side(text, wanted.periods, span), period))
    return sides


def _lent_and_repaid(inquiry: Inquiry, tally: _Tally) -> list[Side]:
    """Which way money went is too fine a point to work out, so the notes are given and no figure."""
    side = tally.side("", inquiry.text, None)
    quotes = "; ".join(f'"{tally.cited[item.id][0].quote}"' for item in side.items[: 2 * _SHOWN])
    raise Unworkable(f"I do not work out what is owed. These notes bear on it: {quotes}.")


def _is_left_to_the_reader(
    inquiry: Inquiry, items: Sequence[Item], picked: Sequence[Picked]
) -> bool:
    """One thing that happened is a value like any other, and things that stand are not counted."""
    operation = inquiry.wanted.operation
    if any(one.part.kind == "state" for one in picked):
        return operation != "sum" or len(items) < 2
    if operation != "list":
        return False
    if inquiry.asked.kind == "date":  # "bought the van from Jim" does not say that it was today
        return all(not item.is_day_stated and item.days == (inquiry.today,) * 2 for item in items)
    return len(items) == 1 and not inquiry.period


def _during(inquiry: Inquiry) -> str:
    if not inquiry.period:
        return ""
    spelt = periods.spell(inquiry.period)
    word = (
        "on "
        if inquiry.period[0] == inquiry.period[1]
        else ""
        if spelt.startswith(("from", "up to"))
        else "from "
        if " to " in spelt
        else "in "
    )
    return f" {word}{spelt}"


def _signals(inquiry: Inquiry, tally: _Tally, read: str) -> dict[str, float]:
    scores = [one.counted.score for one in tally.picked]
    return {
        "weakest": bounded(min(scores)),
        "strongest": bounded(max(scores)),
        "passed_over": bounded(tally.passed_over),
        "operation": inquiry.wanted.chance,
        "coverage": float(not set(inquiry.probe.stems).isdisjoint(terms(read))),
        "left_out": float(bool(tally.remarks)),
        "listing": float(inquiry.wanted.operation == "list"),
    }
