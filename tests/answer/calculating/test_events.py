"""What happened adds up, by its own day. The clock starts on Monday 15 June 2026."""

from datetime import date

import pytest

SHOPPING = ["spent £62.40 at Tesco", "spent £48.10 at Tesco", "Tesco again, £71.25"]


def ask(memory, question):
    return memory.ask(question, llm=False)


@pytest.fixture
def shopped(memory):
    memory.tell("spent £30 at Tesco", day=date(2026, 5, 20))
    memory.tell("spent £12 at Boots", day=date(2026, 6, 2))
    for day, note in zip((3, 10, 14), SHOPPING, strict=True):
        assert not any(one.sure for one in memory.tell(note, day=date(2026, 6, day)).replacements)
    return memory


def test_a_total_cites_all_that_counts_and_nothing_else(shopped):
    answer = ask(shopped, "how much did I spend at Tesco this month?")

    assert (answer.answers, answer.route) == (("£181.75",), "computed")
    assert [one.quote for one in answer.evidence] == SHOPPING
    assert (answer.working.operation, answer.working.rows) == ("sum", 3)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("how many times did I shop at Tesco?", "4"),
        ("what's the most I have spent at Tesco?", "£71.25"),
        ("what was my average Tesco shop in June?", "£60.58"),
        ("when did I last shop at Tesco?", "14 June 2026"),
        ("did I spend more at Tesco or at Boots?", "Tesco"),
    ],
)
def test_each_way_of_working_out(shopped, question, wanted):
    (answer,) = ask(shopped, question).answers

    assert answer.removeprefix("at ") == wanted


def test_nothing_recorded_is_a_refusal_and_never_zero(shopped):
    assert ask(shopped, "how much did I spend at Tesco in March?").refused
    assert ask(shopped, "how much did I spend at Lidl?").refused


def test_a_corrected_amount_counts_once_and_undo_takes_that_back(shopped):
    shopped.tell("sorry, that last one was £17.25")
    assert ask(shopped, "how much did I spend at Tesco this month?").answers == ("£127.75",)

    shopped.undo()
    assert ask(shopped, "how much did I spend at Tesco this month?").answers == ("£181.75",)


def test_a_forgotten_note_leaves_the_total(shopped):
    shopped.forget(words="48.10")

    assert ask(shopped, "how much did I spend at Tesco this month?").answers == ("£133.65",)


def test_a_total_covers_many_notes(memory):
    for number in range(1, 31):
        memory.tell(f"parking £{number}.50")

    assert ask(memory, "how much have I spent on parking in total?").answers == ("£480.00",)


def test_currencies_are_never_added_together(memory):
    for note in ("paid £20 for a taxi", "paid €35 for a taxi", "paid £15 for a taxi"):
        memory.tell(note)

    refusal = ask(memory, "how much have I spent on taxis in total?")

    assert refusal.refused and "£35" in refusal.notes[0] and "€35" in refusal.notes[0]


def test_a_repayment_is_no_loan(memory):
    memory.tell("lent Tom £40")
    memory.tell("Tom paid me back £15")

    owed = ask(memory, "what does Tom owe me?")

    assert ask(memory, "how much did I lend Tom?").answers == ("£40",)
    assert owed.answers == ("£25",) and "£40 - £15" in owed.text
    assert ask(memory, "how much do I owe Tom?").refused


def test_what_is_done_is_told_from_what_is_open(memory):
    first, _ = memory.tell("todo: renew passport, descale the kettle").entries
    memory.done(first.id)

    assert ask(memory, "which to-dos have I finished?").answers == ("renew passport",)
    assert ask(memory, "what's on my to do list?").answers == ("descale the kettle",)


def test_events_go_by_their_own_days_whatever_the_order_of_telling(memory):
    for day in ("3 March 2025", "20 April 2026", "9 January 2024"):
        memory.tell(f"boiler serviced on {day}")

    assert ask(memory, "when was the boiler last serviced?").answers == ("20 April 2026",)
    assert ask(memory, "when was the boiler first serviced?").answers == ("9 January 2024",)
    assert ask(memory, "how many days since the boiler was last serviced?").answers == ("56 days",)


def test_visits_are_counted(memory):
    memory.tell("went to the dentist", day=date(2026, 2, 4))
    memory.tell("went to the dentist, filling", day=date(2026, 6, 9))

    assert ask(memory, "when did I last go to the dentist?").answers == ("9 June 2026",)
    assert ask(memory, "how many times did I go to the dentist this year?").answers == ("2",)


def test_a_coming_change_waits_for_its_day(memory, clock):
    memory.tell("rent is £1150")
    memory.tell("rent going up to £1200 from August")

    now = ask(memory, "how much is the rent?")
    clock.advance(days=60)

    assert now.answers == ("£1150",) and "£1200" in now.notes[0]
    assert ask(memory, "how much is the rent?").answers == ("£1200",)


def test_a_stay_and_a_plan_lapse(memory, clock):
    memory.tell("staying at the Heron Hotel until 9 July")
    memory.tell("the plumber is coming tomorrow")
    assert "Heron Hotel" in ask(memory, "where am I staying?").answers[0]
    assert ask(memory, "is the plumber coming tomorrow?").answers == ("yes",)

    clock.advance(days=90)

    assert ask(memory, "where am I staying?").refused
    assert ask(memory, "is the plumber coming tomorrow?").refused


def test_changes_are_listed_old_and_new(memory):
    for note in ("Orla lives in Tarn.", "The gate code is 4821.", "The gate code is now 9911."):
        memory.tell(note)

    answer = ask(memory, "what changed this week?")

    assert "4821" in answer.text and "9911" in answer.text and "Tarn" not in answer.text


def test_a_diary_page_takes_its_day_from_its_path(memory, tmp_path):
    (tmp_path / "2026" / "03").mkdir(parents=True)
    (tmp_path / "2026" / "03" / "14.md").write_text("Bram sold the trailer yesterday.\n")
    memory.ingest(tmp_path / "2026")

    assert ask(memory, "When did Bram sell the trailer?").answers == ("13 March 2026",)


def test_like_notes_count_alike_however_much_else_they_say(memory):
    notes = ["ferry £14.20", "ferry back from Oban £9.80, rough crossing", "ferry again £11.50"]
    for note in (notes[0], "dentist £45", notes[1], "bought paint £22", notes[2]):
        memory.tell(note)

    total = ask(memory, "how much have I spent on the ferry?")

    assert (total.answers, [one.quote for one in total.evidence]) == (("£35.50",), notes)
    assert ask(memory, "how many ferry trips have I taken in total?").answers == ("3",)


def test_a_correction_that_names_the_wrong_figure_finds_it_among_others(shopped):
    shopped.tell("walked the dog")
    shopped.tell("that Tesco one was 84.10 not 48.10")

    assert ask(shopped, "how much did I spend at Tesco this month?").answers == ("£217.75",)


def test_totals_that_notes_state_are_not_added_to_each_other(memory):
    memory.tell("I've knitted 4 hats for the fair so far.", day=date(2026, 5, 20))
    memory.tell("I have now knitted 9 hats for the fair.")

    (answer,) = ask(memory, "how many hats have I knitted in total?").answers

    assert answer.removesuffix(" hats") == "9"


def test_what_goes_with_a_thing_that_has_ended_ends_too(memory, clock):
    memory.tell("my pool pass is good through June 20, the number is K7714")
    assert ask(memory, "what is my pool pass number?").answers == ("K7714",)

    clock.advance(days=30)
    assert ask(memory, "what is my pool pass number?").refused


def test_a_price_that_looks_like_a_far_day_is_added_up(shopped):
    shopped.tell("Tesco again 30.11")

    assert ask(shopped, "how much did I spend at Tesco this month?").answers == ("£211.86",)
