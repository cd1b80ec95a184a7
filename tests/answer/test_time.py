"""Questions about the past, and the age of an answer."""

from datetime import date

import pytest


@pytest.fixture
def moved(memory, clock):
    memory.tell("Orla moved to Tarn in March 2024.")
    memory.tell("Orla moved to Vesk in June 2026.")
    return memory


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where does Orla live?", ("Vesk",)),
        ("Where did Orla live before?", ("Tarn",)),
        ("Where did Orla use to live?", ("Tarn",)),
        ("Where did Orla live in May 2026?", ("Tarn",)),
        ("Where did Orla live in 2025?", ("Tarn",)),
        ("Where did Orla live in 2019?", ()),
        ("Where does Orla live in 2040?", ()),
        ("When did Orla move to Vesk?", ("June 2026",)),
    ],
)
def test_a_question_about_a_time(moved, question, expected):
    assert moved.ask(question, llm=False).answers == expected


def test_as_of_answers_for_that_day(moved):
    def lived(day):
        return moved.ask("Where does Orla live?", llm=False, as_of=day).answers

    assert lived(date(2025, 1, 1)) == ("Tarn",)
    assert lived(date(2026, 6, 10)) == ("Vesk",)
    assert lived(date(2020, 1, 1)) == ()


def test_a_fact_with_no_date_holds_from_when_it_was_told(memory, clock):
    memory.tell("The rent is £700.")
    clock.advance(days=90)
    memory.tell("The rent is £750.")
    assert memory.ask("How much was the rent in July 2026?", llm=False).answers == ("£700",)
    assert memory.ask("How much was the rent in 2015?", llm=False).refused


def test_a_mistake_never_held(memory):
    memory.tell("Orla lives in Tarn.")
    memory.tell("Sorry, I got that wrong, Orla lives in Vesk.")
    assert memory.ask("Where did Orla live before?", llm=False).refused


def test_a_change_dated_ahead_waits_for_its_day(memory, clock):
    memory.tell("The fee is £5.")
    memory.tell("From 1 August 2026 the fee is £6.")
    assert memory.ask("How much is the fee?", llm=False).answers == ("£5",)
    clock.advance(days=60)
    assert memory.ask("How much is the fee?", llm=False).answers == ("£6",)


def test_a_dateline_sets_the_day_for_what_follows(memory):
    memory.tell("A note dated 2021-03-10: Bex arrived yesterday.")
    assert memory.ask("When did Bex arrive?", llm=False).answers == ("9 March 2021",)


def test_an_old_changeable_answer_states_its_age_and_still_comes(memory, clock):
    memory.tell("Orla lives in Tarn. Orla was born in Vesk.")
    clock.advance(days=400)
    assert "400 days" in memory.ask("Where does Orla live?", llm=False).notes[0]
    assert memory.ask("Where was Orla born?", llm=False).notes == ()
