"""The days and amounts that phrases mean. Today is Monday 15 June 2026."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.english import amounts, periods

TODAY = date(2026, 6, 15)


@pytest.mark.parametrize(
    ("phrase", "day", "time", "repeats"),
    [
        ("tomorrow at 6", "2026-06-16", "18:00", None),
        ("7 Jan 6pm", "2027-01-07", "18:00", None),
        ("thurs 09:30", "2026-06-18", "09:30", None),
        ("in two weeks", "2026-06-29", None, None),
        ("through July 4", "2026-07-04", None, None),
        ("Tue 7 July, 0930", "2026-07-07", "09:30", None),
        ("by the 3rd", "2026-07-03", None, None),
        ("Friday next week", "2026-06-26", None, None),
        ("every second Friday at 7", "2026-06-15", "19:00", "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"),
        ("every other Tuesday", "2026-06-15", None, "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU"),
        ("last Friday of the month", "2026-06-15", None, "FREQ=MONTHLY;INTERVAL=1;BYDAY=-1FR"),
    ],
)
def test_a_time_that_looks_ahead(phrase, day, time, repeats):
    found = periods.when(phrase, TODAY, 1)

    assert (found.days[0].isoformat(), found.time, found.repeats) == (day, time, repeats)


def test_a_day_of_digits_is_read_only_where_one_reading_is_near():
    assert periods.days("3/6", TODAY) == (date(2026, 6, 3),) * 2
    assert periods.days("2/1", TODAY) is None


@settings(derandomize=True, deadline=None)
@given(st.dates(date(1950, 1, 1), date(2090, 1, 1)), st.integers(0, 364), st.sampled_from([-1, 1]))
def test_a_day_without_its_year_is_the_nearest_that_way(today, apart, lean):
    day = date.fromordinal(today.toordinal() + lean * apart)

    assert periods.days(f"{day.day} {day:%b}", today, lean) == (day, day)


@settings(derandomize=True, deadline=None)
@given(st.integers(7, 12), st.integers(1, 14), st.integers(15, 28))
def test_a_span_names_its_month_once_on_either_side(month, first, last):
    ends = date(2026, month, first), date(2026, month, last)
    name = f"{ends[0]:%b}"

    for phrase in (f"{first} to {last} {name}", f"{name} {first}-{last}"):
        assert periods.days(phrase, TODAY, 1) == ends


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("£1,200.50", "1200.50", "£"),
        ("1.200,50 €", "1200.50", "€"),
        ("40 quid", "40", "£"),
        ("$2k", "2000", "$"),
        ("ran 5k", "5", "km"),
        ("48 Swiss francs", "48", "francs"),
        ("12.40 mostly stamps", "12.40", ""),
        ("80p", "0.8", "£"),
        ("balance -240.75", "-240.75", ""),
    ],
)
def test_amounts(text, number, unit):
    assert amounts.found_in(text)[0][:2] == (Decimal(number), unit)
