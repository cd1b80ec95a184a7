"""Work out one answer from the events or rows that count. All the arithmetic is here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from hillock.answer.question import Asked
from hillock.english import periods
from hillock.english.amounts import Amount
from hillock.english.dates import Period

OF_AMOUNTS = ("sum", "average", "max", "min", "difference", "group")
OF_TWO = ("more", "less", "earlier", "later", "difference", "interval")
OVER_MANY = (*dict.fromkeys((*OF_AMOUNTS, *OF_TWO)), "balance", "count", "first", "last")

_CENT = Decimal("0.01")
_NAMES = {"max": "largest", "min": "smallest", "last": "latest", "first": "earliest"}


class Unworkable(Exception):
    """What counts does not give an answer. The message says why, as a sentence."""


@dataclass(frozen=True, slots=True)
class Item:
    """An event or a row that counts."""

    id: int  # of its passage
    amount: Amount | None = None
    days: Period | None = None
    label: str = ""  # what it would answer with
    is_day_stated: bool = True  # or else it is only the day on which it was noted


class Side(NamedTuple):
    name: str
    items: Sequence[Item]


class Result(NamedTuple):
    values: tuple[str, ...]
    how: str  # words that "3 notes" can follow: "the sum of"
    used: Sequence[Item]  # the one that answers is first
    table: tuple[tuple[str, ...], ...] = ()


def calculate(operation: str, sides: Sequence[Side], asked: Asked, today: date) -> Result:
    """No side may be empty."""
    items = sides[0].items
    if operation == "interval":
        return _interval(sides, asked, today)
    if operation in OF_TWO:
        if len(sides) != 2:
            raise Unworkable("I could not tell which two things are to be compared.")
        return _of_two(operation, sides, asked)
    if operation == "count":
        return Result((str(len(items)),), "the count of", items)
    if operation == "sum":
        if asked.form == "many" and (asked.has("times") or total(items).is_money):
            raise Unworkable("I could not tell whether to count those or to add them up.")
        return Result((str(total(items)),), "the sum of", items)
    if operation == "average":
        whole = total(items)
        mean = (whole.number / len(items)).quantize(_CENT, ROUND_HALF_UP)
        return Result(
            (str(whole._replace(number=mean if whole.is_money else mean.normalize())),),
            "the average of",
            items,
        )
    if operation == "group":
        groups = {item.label: list[Item]() for item in items}
        for item in items:
            groups[item.label].append(item)
        rows = tuple(
            (name, str(total(some) if items[0].amount else len(some)))
            for name, some in groups.items()
        )
        table = (("", "Total" if items[0].amount else "Count"), *rows)
        return Result(
            tuple(f"{name}: {value}" for name, value in rows), "the totals of", items, table
        )
    if operation == "list":
        return Result(
            tuple(dict.fromkeys(_shown(item, asked, "label") for item in items)), "from", items
        )
    by_amount = operation in ("max", "min")
    if by_amount:
        unit = total(items).unit
        items = [replace(item, amount=_amount(item)._replace(unit=unit)) for item in items]

    def key(item: Item) -> tuple[Decimal | date | int, ...]:
        return (_amount(item).number,) if by_amount else (_ends(item)[operation == "last"], item.id)

    ranked = sorted(items, key=key, reverse=operation in ("max", "last"))
    if not by_amount:
        _days(ranked[0])  # one whose day cannot be told may be the one
    tied = [item for item in ranked if key(item) == key(ranked[0])]
    values = dict.fromkeys(_shown(item, asked, "amount" if by_amount else "day") for item in tied)
    return Result(tuple(values), f"the {_NAMES[operation]} of", ranked)


def total(items: Sequence[Item]) -> Amount:
    """A bare number takes the unit of the others, and so do "pounds"."""
    amounts = [_amount(item) for item in items]
    pounds = next((one.unit for one in amounts if one.unit in ("£", "lb")), "pounds")
    amounts = [one._replace(unit=pounds) if one.unit == "pounds" else one for one in amounts]
    measures = dict.fromkeys(one.unit for one in amounts if one.is_measured)
    if not any(one.is_money for one in amounts) and measures:  # "two bags" are no kilos
        measures |= dict.fromkeys(one.unit for one in amounts if one.unit.endswith("s"))
    if len(measures) > 1:
        each = (
            Amount(sum(one.number for one in amounts if one.unit == unit) + Decimal(0), unit)
            for unit in measures
        )
        totals = ", ".join(map(str, each))
        raise Unworkable(f"The amounts are in different units, which I do not convert: {totals}.")
    words = {one.unit for one in amounts}
    return Amount(
        sum((one.number for one in amounts), Decimal(0)),
        next(iter(measures or (words if len(words) == 1 else [""]))),
    )


def _of_two(operation: str, sides: Sequence[Side], asked: Asked) -> Result:
    used = [item for side in sides for item in side.items]
    if operation in ("earlier", "later"):
        ours, theirs = (sorted(map(_days, side.items))[-(operation == "later")] for side in sides)
        if ours[0] <= theirs[1] and theirs[0] <= ours[1]:
            raise Unworkable("Their days do not tell which came first.")
        return Result(
            (sides[(ours < theirs) != (operation == "earlier")].name,), "by the days of", used
        )
    if all(item.amount for item in used):
        unit = total(used).unit
        a, b = (total(side.items).number for side in sides)
    elif any(item.amount for item in used):
        raise Unworkable("Not all of them give an amount.")
    else:
        unit, a, b = "", *(Decimal(len(side.items)) for side in sides)
    figures = f"{Amount(a, unit)} against {Amount(b, unit)}, from"
    if operation == "difference":
        return Result((str(Amount(abs(a - b), unit)),), figures, used)
    if a == b:
        raise Unworkable(f"Both come to {Amount(a, unit)}.")
    return Result((sides[(a > b) != (operation == "more")].name,), figures, used)


def _interval(sides: Sequence[Side], asked: Asked, today: date) -> Result:
    used = [item for side in sides for item in side.items]
    is_since = len(sides) == 1 and sides[0].name and not asked.has("between")
    if is_since and not asked.has("first"):  # only the latest matters
        sides = [Side(sides[0].name, [max(used, key=lambda item: _ends(item)[1])])]
    days = [sorted({_one_day(item) for item in side.items}) for side in sides]
    if len(sides) == 2:
        which = asked.has("first") + asked.has("last")
        if sum(len(own) > 1 for own in days) > (which if days[0] == days[1] else min(which, 1)):
            raise Unworkable("That has happened more than once, and I cannot tell which is meant.")
        ends = sorted(
            own[0 if "first" in side.name.lower() else -1]
            for side, own in zip(sides, days, strict=True)
        )
    elif is_since or len(days[0]) == 1:
        ends = sorted((today, days[0][0 if asked.has("first") else -1]))
    elif len(days[0]) == 2 or (asked.has("last", "two") and not asked.has("first")):
        ends = days[0][-2:]
    else:
        gaps = tuple(_length(a, b, asked) for a, b in zip(days[0], days[0][1:], strict=False))
        return Result(
            (_length(days[0][0], days[0][-1], asked),) if asked.has("first") else gaps,
            "between the days of",
            used,
        )
    if ends[0] == ends[1] and not all(item.is_day_stated for item in used):
        raise Unworkable("The notes do not say on which days those happened.")
    return Result(
        (_length(ends[0], ends[1], asked),),
        f"{periods.spell((ends[0], ends[1]))}, by the days of",
        used,
    )


def _length(first: date, last: date, asked: Asked) -> str:
    """In the unit that is asked for, and in days for what is left over."""
    span, days = relativedelta(last, first), (last - first).days
    counts = {"day": days}
    if asked.has("weeks"):
        counts = {"week": days // 7, "day": days % 7}
    elif asked.has("months"):
        counts = {"month": 12 * span.years + span.months, "day": span.days}
    elif asked.has("years"):
        counts = {"year": span.years, "month": span.months}
    return (
        " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n) or f"{days} days"
    )


def _shown(item: Item, asked: Asked, otherwise: str) -> str:
    is_open = otherwise == "day" and asked.form in ("what", "terse")
    if asked.kind == "date" or (is_open and (not item.label or asked.has("time", "date"))):
        return periods.spell(_days(item))
    if (
        item.amount
        and (asked.kind == "amount" or asked.form == "how" or not item.label)
        and (otherwise == "amount" or not item.label)
    ):
        return str(item.amount)
    if not item.label:
        raise Unworkable("What is noted of that does not say.")
    return item.label


def _amount(item: Item) -> Amount:
    if item.amount is None:
        raise Unworkable("Not all of them give an amount.")
    return item.amount


def _ends(item: Item) -> Period:
    return item.days or (date.min, date.max)


def _days(item: Item) -> Period:
    if item.days is None or item.days[0] == date.min:
        raise Unworkable("Not all of them have a day that I can tell.")
    return item.days


def _one_day(item: Item) -> date:
    first, last = _days(item)
    if first != last:
        raise Unworkable(
            f'"{periods.spell((first, last))}" is not exact enough to count days from.'
        )
    return first
