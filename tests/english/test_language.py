"""Folding, dates, and telling a question from a statement."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.english import dates, periods
from hillock.english.registry import Registry, first_rows
from hillock.english.text import name_key
from hillock.english.utterance import is_plain_question, is_question, to_forget


@pytest.mark.parametrize(("a", "b"), [("Zoë", "ZOE"), ("Straße", "strasse"), ("£1,200", "£1200")])
def test_spellings_of_one_name_fold_together(a, b):
    assert name_key(a) == name_key(b)


@pytest.mark.parametrize(
    ("a", "b"), [("李明", "李华"), ("Иван", "Ивар"), ("4.2", "42"), ("C++", "C"), ("काम", "कम")]
)
def test_different_names_stay_distinct(a, b):
    assert name_key(a) != name_key(b)


@settings(derandomize=True)
@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)))
def test_every_spelling_of_a_day_covers_that_day(day):
    for text in (dates.spell(day), day.isoformat(), f"{day:%B} {day.day}, {day.year}"):
        assert dates.period(text) == (day, day)


def test_a_day_that_could_be_read_two_ways_is_not_guessed():
    assert dates.period("01/02/2024") == (date(2024, 1, 1), date(2024, 12, 31))
    assert dates.period("25/02/2024") == (date(2024, 2, 25),) * 2


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("yesterday", "28 February 2021"),
        ("last Friday", "26 February 2021"),
        ("next Monday", "8 March 2021"),
        ("three months ago", "December 2020"),
        ("the next year", "the next year"),
    ],
)
def test_relative_dates(text, meant):
    assert periods.resolved(text, date(2021, 3, 1)) == meant


@pytest.mark.parametrize(
    "text",
    [
        "where does ada live",
        "is ada insured",
        "oboe teacher",
        "is the rent £950",
        "who paid £40",
        "tell me about Ada",
        "ada lives where",
        "hi, who is Ada",
        "whats the code for the shed padlock",
        "whos doing the flyers for the fair",
    ],
)
def test_questions(text):
    assert is_question(text)


@pytest.mark.parametrize(
    "text",
    [
        "ada lives in tarn",
        "Will lives in Tarn",
        "sold the van",
        "sorry, York",
        "Bex arrived",
        "I keep bees",
        "its lid is kept in the shed",
        "I know where Ada lives.",
        "When it rains, the roof leaks",
        "wifi pw hunter22",
        "bank pin 4821",
        "petrol £54.20",
        "remind me to ask what the bank charges",
    ],
)
def test_statements(text):
    assert not is_question(text)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("where does ada live", True),
        ("is ada insured", True),
        ("do i owe Bo", True),
        ("wifi pw?", True),
        ("wifi pw sunflower", False),
        ("do the taxes", False),
        ("give Bo the keys", False),
        ("how to reset it: hold the button", False),
    ],
)
def test_only_some_questions_could_be_nothing_else(text, plain):
    assert is_question(text) and is_plain_question(text) == plain


@pytest.mark.parametrize(
    ("text", "matter"),
    [
        ("forget the wifi password", "wifi password"),
        ("Please forget what I said about Bo's van.", "Bo's van"),
        ("forget that", None),
        ("forget the van, we sold it", "van"),
        ("forget Friday, it is at 6 on Monday", None),
        ("don't forget the milk", None),
    ],
)
def test_what_a_line_asks_to_forget(text, matter):
    assert to_forget(text) == matter


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("last night", "2021-02-28 2021-02-28"),
        ("last week", "2021-02-22 2021-02-28"),
        ("on Friday", "2021-02-26 2021-02-26"),
        ("in May", "2020-05-01 2020-05-31"),
        ("29 February", "2020-02-29 2020-02-29"),
        ("since 2021-01-05", "2021-01-05 2021-03-01"),
        ("in the last three days", "2021-02-26 2021-03-01"),
        ("the last 99999999 years", ""),
        ("2021-02-30", ""),
        ("the van", ""),
    ],
)
def test_a_time_that_looks_back(text, days):
    assert " ".join(map(str, periods.days(text, date(2021, 3, 1)) or ())) == days


def test_the_registry_refers_only_to_its_own_relations():
    relations = Registry(first_rows()).relations
    named = {name.removeprefix("~") for r in relations.values() for name in (r.implies, r.opposite)}
    assert named - {""} <= set(relations)
