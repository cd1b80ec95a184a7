"""Turn the parts that the reader picks into items with days and amounts, after any corrections."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from hillock.answer.calculating import agenda, picking
from hillock.answer.calculating.calculator import OF_AMOUNTS, Item, Side
from hillock.answer.calculating.picking import Picked
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading.likeness import has_digit
from hillock.english import amounts, lexicon
from hillock.english.amounts import Amount
from hillock.english.dates import Period
from hillock.english.text import words
from hillock.english.wording import is_past
from hillock.results import Citation
from hillock.store import sections
from hillock.store.layout import Layout
from hillock.store.sections import Section

_DOUBTFUL = -1.5  # the log-odds from which a part that is left out is shown
_AN_AMOUNT = -2.0  # and from which a stretch is the amount that is asked about
_MAX_CORRECTIONS = 5


@dataclass
class Tally:
    """What counts for one question, and what was left out."""

    inquiry: Inquiry
    weighed: dict[tuple[str, Period | None], list[Picked]] = field(default_factory=dict)
    picked: list[Picked] = field(default_factory=list)
    doubtful: list[Picked] = field(default_factory=list)
    cited: dict[int, list[Citation]] = field(default_factory=dict)  # by item
    correcting: set[int] = field(default_factory=set)  # notes that only mend another's figure
    remarks: list[str] = field(default_factory=list)

    def side(self, name: str, question: str, matter: str, period: Period | None) -> Side:
        # A terse note of what happened is often taken for a state, or for no part at all.
        kinds = ["event", "state", ""] + ["plan"] * (self.inquiry.wanted.operation == "interval")
        if (question, period) not in self.weighed:
            self.weighed[question, period] = picking.weighed(
                self.inquiry, question, kinds, period, matter
            )
        found = self.weighed[question, period]
        if any(one.odds > 0 and one.part.kind == "event" for one in found):
            found = [_as_event(one) for one in found]
        elif period:
            found = [one for one in found if one.part.kind in ("event", "plan")]
        found = sorted(found, key=lambda one: one.section.age)
        items = [(one, item) for one in found if (item := self._item(one, period))]
        items = [(one, item) for one, item in items if one.section.key not in self.correcting]
        if self.inquiry.wanted.operation == "count":
            items = _occasions(items)
        elif self.inquiry.wanted.operation in ("more", "less"):
            items = self._with_amounts(items)
        self.picked += [one for one, _ in items]
        return Side(name, [item for _, item in items])

    def overruling(self, part: Picked) -> Tally:
        """A new tally of the same readings, with one of them taken the other way."""
        weighed = {
            key: [one.overruled() if one is part else one for one in found]
            for key, found in self.weighed.items()
        }
        return Tally(self.inquiry, weighed)

    def _with_amounts(self, items: list[tuple[Picked, Item]]) -> list[tuple[Picked, Item]]:
        """Amounts are compared where most give one, and otherwise how many there are."""
        bare = [one for one, item in items if not item.amount]
        if 2 * len(bare) >= len(items):
            return [(one, replace(item, amount=None)) for one, item in items]
        self.remarks += map(_without_amount, bare)
        return [(one, item) for one, item in items if item.amount]

    def _item(self, one: Picked, period: Period | None) -> Item | None:
        part, days = one.part, _days(one, self.inquiry.today)
        if period and days and (days[1] < period[0] or period[1] < days[0]):
            return None
        if _is_anothers(one) and any(w.among("first_person") for w in self.inquiry.words):
            return None
        if _is_the_other_way(self.inquiry, one.text):
            return None
        if one.odds <= 0:
            self.doubtful += [one] * (one.odds > _DOUBTFUL)
            return None
        has_ended = part.kind == "state" and (part.last_day or "~") < self.inquiry.today.isoformat()
        if has_ended or (corrected := _corrected(self.inquiry, one)) is None:
            return None
        amount, mending = corrected
        self.correcting |= {note.key for note in mending}
        if period and not (days and period[0] <= days[0] and days[1] <= period[1]):
            self.remarks.append(f'Left out, since I cannot tell its day: "{one.text}"')
            return None
        if amount is None and self.inquiry.wanted.operation in (*OF_AMOUNTS, "balance"):
            self.remarks.append(_without_amount(one))
            return None
        own = [passage for passage, _, _ in one.layout.within(part.start, part.end)]
        day = part.first_day if part.first_day == part.last_day else None
        self.cited[number := len(self.cited)] = [
            replace(one.section.citation(Layout(own).text, own[0]), day=day),
            *(note.citation(Layout(note.passages).text, note.passages[0]) for note in mending),
        ]
        label = one.layout.text[slice(*one.counted.item)] if one.counted.item else ""
        return Item(number, amount, days, label, part.day_start is not None)


def _as_event(one: Picked) -> Picked:
    if one.part.kind not in ("state", "") or one.part.first_day or one.part.last_day:
        return one
    told = one.section.added_at[:10]
    days = (told, told) if one.section.is_note else (None, None)
    return replace(one, part=one.part._replace(kind="event", first_day=days[0], last_day=days[1]))


def _without_amount(one: Picked) -> str:
    why = "I am not sure that it counts" if amounts.found_in(one.text) else "it gives no amount"
    return f'Left out, since {why}: "{one.text}"'


def _days(one: Picked, today: date) -> Period | None:
    """An event whose day cannot be told was at least no later than its note."""
    part = one.part
    for day, _ in agenda.occurrences(part, today, date.max)[:1] if part.repeats else ():
        return day, day
    if part.first_day and part.last_day:
        return date.fromisoformat(part.first_day), date.fromisoformat(part.last_day)
    told = date.fromisoformat(one.section.added_at[:10])
    return (date.min, told) if part.kind == "event" else None


def _is_the_other_way(inquiry: Inquiry, part: str) -> bool:
    """Whether "Tom paid me" stands against "did I pay Tom". The reader is weak on direction."""
    asked, said = [word.low for word in inquiry.words], words(part)
    if "i" not in asked or inquiry.asked.has("from", "owe", "owes", "me") or "i" in said:
        return False
    acts = said[0] in asked[asked.index("i") + 2 :] and said[0] not in lexicon.words("function")
    is_to_us = not {"me", "back"}.isdisjoint(said[2:5]) and "from" not in said[2:5]
    return acts and is_to_us and is_past(said[1])


def _is_anothers(one: Picked) -> bool:
    """Whether its "I" is a letter's writer or a chat's speaker, and not the user."""
    return any(
        why == "quoted" and start < last and first < end
        for passage, first, last in one.layout.within(one.part.start, one.part.end)
        for start, end, why in passage.doubts
    )


def _occasions(items: list[tuple[Picked, Item]]) -> list[tuple[Picked, Item]]:
    """A further part of one note is another occasion only with a day or an amount of its own."""
    seen: set[int] = set()
    kept = []
    for one, item in items:
        if one.section.key not in seen or item.is_day_stated or item.amount:
            kept.append((one, item))
        seen.add(one.section.key)
    return kept


def _corrected(inquiry: Inquiry, one: Picked) -> tuple[Amount | None, list[Section]] | None:
    """A part's amount, and the notes that have mended it. None if the part was taken back."""
    layout, start, end = one.layout, one.part.start, one.part.end
    amount, mending = _amount(inquiry, one), list[Section]()
    stored = layout.part_at(start, end)
    is_restated = not (stored and stored.kind == "event")
    for _ in range(_MAX_CORRECTIONS):
        changes = (c for c in layout.changed if c.start < end and start < c.end)
        if (change := next((c for c in changes if c.verdict == "replaced"), None)) is None:
            break
        old = _amount_at(layout, change.start, change.end)
        later = sections.load(inquiry.c, filter(None, [change.successor]))
        if not (later and one.part.kind == "event"):
            return None
        layout = Layout(later[0].passages)
        if not old:  # whatever has changed since, it did happen, unless that is taken back
            return (amount, mending) if change.since and layout.parts else None
        if is_restated and change.since and old.number not in _numbers(layout.text):
            break  # "tolls $19" was taken for a new value, and is one more payment
        if (new := _in_place_of(old, layout.text)) is None:
            return None
        if amount and amount.number == old.number:
            amount = new if new.is_measured else new._replace(unit=amount.unit)
        mending, start, end = [*mending, later[0]], new.start, new.end
    return amount, mending


def _amount(inquiry: Inquiry, one: Picked) -> Amount | None:
    """The one that the reader points at, or else the only price or measure that could be meant."""
    if one.counted.amount and one.counted.amount_score > _AN_AMOUNT:
        return _amount_at(one.layout, *one.counted.amount)
    if inquiry.wanted.operation not in OF_AMOUNTS:
        return None
    units = {amounts.unit_of(word.low) for word in inquiry.words} - {None}
    found = [
        amount
        for amount in amounts.found_in(one.text)
        if (amount.unit in units if units else amount.is_money or amount.number % 1)
    ]
    return found[0] if len(found) == 1 else None


def _numbers(text: str) -> set[Decimal]:
    return {one.number for one in amounts.found_in(text)}


def _amount_at(layout: Layout, start: int, end: int) -> Amount | None:
    return next((a for a in amounts.found_in(layout.text) if a.start < end and start < a.end), None)


def _in_place_of(old: Amount, text: str) -> Amount | None:
    """The other amount of the same unit that a correction gives."""
    found = (
        new
        for new in amounts.found_in(text)
        if new.number != old.number
        if new.unit == old.unit or not (new.is_measured and old.is_measured)
    )

    def fit(new: Amount) -> tuple[bool, ...]:
        in_digits = has_digit(text[new.start : new.end])  # "that one" is no amount
        return in_digits, new.unit == old.unit, not new.unit

    return max(found, key=fit, default=None)
