"""Plans and tasks. The clock starts on Monday 15 June 2026."""

from datetime import date

import pytest


def ask(memory, question):
    return memory.ask(question, llm=False)


def days(memory, *period):
    return [(entry.day, entry.time) for entry in memory.agenda(*period)]


@pytest.fixture
def planned(memory):
    memory.tell("parents evening 25 June 6pm")
    memory.tell("Hannah's birthday is 22 June")
    memory.tell("MOT on 23 June")
    memory.tell("MOT moved to Wednesday")
    return memory


def test_what_is_coming_up_is_in_order_and_a_moved_plan_is_there_once(planned):
    answer = ask(planned, "what's coming up next week?")

    assert days(planned) == [("2026-06-22", None), ("2026-06-24", None), ("2026-06-25", "18:00")]
    assert [value.split()[0] for value in answer.answers] == ["Hannah's", "MOT", "parents"]


def test_one_day_has_only_its_own_plans(planned):
    (answer,) = ask(planned, "what have I got on 25 June?").answers

    assert "parents evening" in answer
    assert ask(planned, "what have I got on 27 June?").refused


def test_birthdays_and_weekly_plans_recur(planned):
    planned.tell("choir every Tuesday 7pm")

    assert days(planned, date(2027, 6, 21), date(2027, 6, 30)) == [
        ("2027-06-22", None),
        ("2027-06-22", "19:00"),
        ("2027-06-29", "19:00"),
    ]


def test_a_cancelled_plan_leaves_the_agenda(planned):
    planned.tell("parents evening is cancelled")

    assert [day for day, _ in days(planned)] == ["2026-06-22", "2026-06-24"]


def test_doing_one_task_leaves_the_others_open(memory):
    memory.tell("todo: renew passport, cancel the gym, call Martin")
    memory.tell("cancelled the gym")

    assert ask(memory, "what's on my list?").answers == ("renew passport", "call Martin")
    memory.done(memory.todo()[0].id)
    assert [task.text for task in memory.todo()] == ["call Martin"]


def test_a_reminder_is_a_task_and_on_the_agenda(memory):
    (understood,) = memory.tell("remind me to pay the water bill on 24 June").entries

    assert (understood.kind, understood.day) == ("task", "2026-06-24")
    assert "water bill" in ask(memory, "what are my reminders?").answers[0]
    assert days(memory) == [("2026-06-24", None)]


@pytest.mark.parametrize(
    "moved",
    ["chiropodist moved from 22 June to 26 June", "chiropodist is 26 June instead of 22 June"],
)
def test_a_move_that_names_both_days_lands_on_the_new_one(memory, moved):
    memory.tell("chiropodist 22 June 3pm")
    memory.tell(moved)

    assert [(one.day, one.time) for one in memory.agenda()] == [("2026-06-26", "15:00")]
    (answer,) = ask(memory, "when is the chiropodist?").answers
    assert answer.startswith("26 June")


@pytest.mark.parametrize("days", ["between 7 and 12 July", "jul 7-12", "from 6 July to 12 July"])
def test_the_agenda_of_a_span_however_it_is_written(memory, days):
    for note in ("boiler service 24 June", "piano tuner 8 July 10am", "haircut 20 July"):
        memory.tell(note)

    assert ask(memory, f"what is planned {days}?").answers == ("piano tuner 8 July 10am",)


def test_a_plan_that_has_passed_is_not_the_next_one(memory, clock):
    memory.tell("haircut booked for 20 June")
    assert not ask(memory, "when is my next haircut?").refused

    clock.advance(days=10)
    assert ask(memory, "when is my next haircut?").refused
