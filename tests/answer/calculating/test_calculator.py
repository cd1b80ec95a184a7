"""The calculator against plain arithmetic."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.answer import question
from hillock.answer.calculating.calculator import Item, Side, Unworkable, calculate
from hillock.english import amounts

PENCE = st.lists(st.integers(-50_000, 99_999_999), min_size=1, max_size=300)
DAYS = st.lists(st.dates(date(1990, 1, 1), date(2026, 1, 1)), min_size=2, max_size=2, unique=True)


def typed(pence):
    return f"paid {'-' * (pence < 0)}£{abs(pence) // 100:,}.{abs(pence) % 100:02} on the way home"


def worked(operation, *sides, asking="how much"):
    asked = question.read(tuple(map(question.plain, asking.split())))
    found = [Side(str(at), side) for at, side in enumerate(sides)]
    return calculate(operation, found, asked, date(2026, 6, 15)).values[0]


def items(notes):
    return [Item(at, amounts.found_in(note)[0]) for at, note in enumerate(notes)]


def in_pence(shown):
    return Decimal(shown.replace("£", "").replace(",", "")) * 100


@settings(derandomize=True, max_examples=60, deadline=None)
@given(PENCE)
def test_totals_are_exact(pence):
    paid = items(map(typed, pence))

    assert in_pence(worked("sum", paid)) == sum(pence)
    assert in_pence(worked("max", paid)) == max(pence)
    assert in_pence(worked("min", paid)) == min(pence)
    assert worked("count", paid) == str(len(pence))
    mean = Fraction(in_pence(worked("average", paid)))
    assert abs(mean - Fraction(sum(pence), len(pence))) <= Fraction(1, 2)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(DAYS)
def test_days_between_and_which_came_first(days):
    sides = [[Item(at, None, (day, day))] for at, day in enumerate(days)]

    assert int(worked("interval", *sides).split()[0]) == abs((days[0] - days[1]).days)
    assert worked("earlier", *sides) == str(days.index(min(days)))


@pytest.mark.parametrize("notes", [("£5", "$5"), ("5 km", "3 miles"), ("2 hours", "£2")])
def test_unlike_units_are_not_added(notes):
    with pytest.raises(Unworkable, match="different units"):
        worked("sum", items(notes))


@pytest.mark.parametrize(
    ("notes", "total"),
    [
        (["lost 2 pounds", "lost 1 pound"], "3 pounds"),
        (["paid £4", "paid 5 pounds"], "£9"),
        (["picked 4 lb", "picked 5 pounds"], "9 lb"),
    ],
)
def test_pounds_are_money_only_beside_money(notes, total):
    assert worked("sum", items(notes)) == total


def test_pounds_are_not_added_to_dollars():
    with pytest.raises(Unworkable, match="different units"):
        worked("sum", items(["paid $4", "paid 5 pounds"]))
