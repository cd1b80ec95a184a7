"""Notes as people type them: the value that holds now, by every route."""

from datetime import date
from pathlib import Path

import pytest

from bench import scoring
from hillock import InputError
from hillock.answer import confidence, gather
from hillock.answer.confidence import Curve
from hillock.answer.reading import threads
from hillock.models import note_reader

CHANGES = [
    ("My tutor is Abel Voss.", "Dorte took over as my tutor.", "Who is my tutor?", "Dorte"),
    (
        "quiz night is at Ulf's barn",
        "quiz night has switched to the Lantern Inn",
        "where is quiz night",
        "Lantern Inn",
    ),
    (
        "Ann's birthday is May 3",
        "oops, Ann's birthday is the 5th not the 3rd",
        "When is Ann's birthday?",
        "5th",
    ),
    ("bank pin 4821", "bank pin 9911", "bank pin", "9911"),
]


def tell(memory, *notes):
    return [memory.tell(note) for note in notes][-1]


def ask(memory, question, **options):
    return memory.ask(question, llm=False, **options)


@pytest.fixture
def sureness(monkeypatch):
    """Set how sure Hillock is of whatever the real reader takes a note to replace."""

    def set_to(logit):
        curve = Curve(logit, {}, {"link": 0.2, "retire": 0.8})
        monkeypatch.setitem(confidence.calibration(), "replacement", curve)

    return set_to


@pytest.mark.parametrize(("old", "new", "question", "value"), CHANGES)
def test_the_later_value_answers(memory, old, new, question, value):
    tell(memory, old, "bins go out on Monday", new)

    assert value in ask(memory, question).answers[0]


def test_what_has_ended_is_refused_and_the_rest_stays(memory):
    tell(memory, "Nadia leads the billing team.", "Omar leads the design team.")
    tell(memory, "Nadia stepped down from the billing team.")

    assert ask(memory, "Who leads the billing team?").refused
    assert ask(memory, "Who leads the design team?").answers == ("Omar",)


@pytest.mark.parametrize("value", ["pine-Crow-31", "Þórður-7", "Дмитрий"])
def test_an_answer_is_whole_and_as_typed(memory, value):
    tell(memory, f"gate password {value}")

    assert ask(memory, "what is the gate password", gate="eager").answers == (value,)


def test_a_fragment_is_cited_with_the_note_that_it_needs(memory):
    tell(memory, "shed padlock code 5826", "sorry 5862")

    answer = ask(memory, "shed padlock code", gate="eager")

    assert answer.answers == ("5862",)
    assert {one.quote for one in answer.evidence} == {"sorry 5862", "shed padlock code 5826"}


def test_a_later_note_that_names_only_the_value_is_read(memory):
    tell(memory, "Treasurer: Wilma.", "bins go out on Monday")
    assert ask(memory, "Who is treasurer?").answers == ("Wilma",)

    tell(memory, "Wilma stood down, Oskar has the job from today")
    assert ask(memory, "Who is treasurer?").answers == ("Oskar",)


def test_a_later_note_is_read_though_its_facts_seem_to_be_about_something_else(memory):
    tell(memory, "We use Rotaly for shifts.", "Dropped Rotaly, everyone's on Wexcal.")

    assert ask(memory, "what do we use for shifts").answers == ("Wexcal",)


def test_hearsay_retires_nothing(memory, sureness):
    sureness(5)
    learned = tell(memory, "Orla lives in Tarn.", "Pia says that Orla lives in Vesk.")

    answer = ask(memory, "Where does Orla live?")

    assert not any(one.sure for one in learned.replacements)
    assert answer.answers == ("Tarn",)


def test_a_replaced_statement_about_the_past_never_held(memory, sureness):
    sureness(5)
    tell(memory, "The plumber charged £80.", "misread the plumber's bill, he charged 95 quid")

    assert "95" in ask(memory, "How much did the plumber charge?").answers[0]


def test_my_thing_is_not_one_with_a_longer_description(memory):
    tell(memory, "tobys rent is 590 with bills")

    assert ask(memory, "how much is my rent").refused
    assert "590" in ask(memory, "how much is tobys rent").answers[0]


def test_the_second_reading_drops_the_strays_and_takes_in_a_later_note(memory, monkeypatch):
    fees = [f"{thing} fee is £{n}" for n, thing in enumerate(("locker", "towel", "guest"), 4)]
    change = "marina put it up, £365 from now on"
    tell(memory, "mooring fee at the marina is £340", *fees, change)
    monkeypatch.setattr(
        threads,
        "thread",
        lambda _, __, notes, ___: gather.oldest_first(
            note for note in notes if note.layout.text != change
        ),
    )
    read, shown = note_reader.read, []
    monkeypatch.setattr(note_reader, "read", lambda n, q: shown.append(n) or read(n, q))

    answer = ask(memory, "mooring fee", gate="eager")

    assert change not in shown[0] and change in shown[-1]
    assert set(fees) <= set(shown[0]) and not set(fees) <= set(shown[-1])
    assert answer.answers == ("£365",)


def test_a_change_to_one_value_of_a_note_leaves_its_others(memory):
    tell(memory, "rent is 540 a month and goes to Mrs Quennell", "rent is going up to 585")

    assert ask(memory, "who does the rent go to", gate="eager").answers == ("Mrs Quennell",)


def test_the_gate_sees_through_typos(memory):
    tell(memory, "passport number X4471902", "dad's flight lands 14:20")

    assert ask(memory, "pasport nmber").answers == ("X4471902",)
    assert ask(memory, "when does dads flight land").answers == ("14:20",)


def test_an_imported_relation_answers_in_a_wording_that_the_registry_lacks(memory, tmp_path):
    table = tmp_path / "fleet.tsv"
    table.write_text("subject\tpredicate\tobject\nMarigold\tfunded_by\tIvo Brandt\n")
    memory.import_file(table)

    assert ask(memory, "Who financed Marigold?").answers == ("Ivo Brandt",)
    assert ask(memory, "Who stole Marigold?").refused


def test_an_untouched_fact_needs_no_reader(memory, monkeypatch):
    tell(memory, "Orla lives in Tarn.", "Orla works at Brimco.")
    monkeypatch.delattr(note_reader, "read")

    assert ask(memory, "Where does Orla live?").answers == ("Tarn",)


def test_a_sure_replacement_is_obeyed_by_every_route(memory, clock, sureness):
    sureness(5)
    tell(memory, "My tutor is Abel Voss.")
    clock.advance(days=10)
    learned = tell(memory, "Dorte took over as my tutor.")

    (hit,) = (hit for hit in memory.search("tutor") if "Abel" in hit.text)
    assert [(one.value, one.sure) for one in learned.replacements] == [("Abel Voss", True)]
    assert [hit.text[a:b] for a, b in hit.replaced] == ["Abel Voss"]
    assert "Abel" not in memory.context(100) + " ".join(fact.text for fact in memory.facts())
    assert memory.history("Abel Voss")[0].retired
    assert ask(memory, "Who is my tutor?", as_of=date(2026, 6, 20)).answers == ("Abel Voss",)


def test_a_note_with_no_fact_answers_as_of_a_day(memory, clock):
    tell(memory, "bank pin 4821")
    clock.advance(days=10)
    tell(memory, "bank pin 9911")

    assert ask(memory, "bank pin", as_of=date(2026, 6, 20)).answers == ("4821",)
    assert ask(memory, "bank pin", as_of=date(2026, 6, 1)).refused


def test_an_unsure_replacement_waits_for_the_user_and_can_be_undone(memory, sureness):
    sureness(0)
    (maybe,) = tell(memory, "My tutor is Abel Voss.", "Dorte took over as my tutor.").replacements

    def listed():
        return any("Abel" in fact.text for fact in memory.facts())

    assert not maybe.sure and listed()
    memory.settle(maybe.id, True)
    assert not listed()
    memory.settle(maybe.id, False)
    assert listed()
    assert "Abel Voss" in ask(memory, "Who is my tutor?").answers
    memory.undo()
    assert not listed()
    with pytest.raises(InputError, match="no replacement"):
        memory.settle(maybe.id + 1, True)


def test_undoing_a_note_revives_what_it_replaced_and_erasing_it_does_not(memory, sureness):
    sureness(5)
    tell(memory, "bank pin 4821", "bank pin 9911")
    memory.undo()
    assert ask(memory, "bank pin").answers == ("4821",)

    tell(memory, "My tutor is Abel Voss.", "Dorte took over as my tutor.")
    memory.forget(entity="Dorte")
    assert ask(memory, "Who is my tutor?", gate="eager").refused
    assert ask(memory, "bank pin").answers == ("4821",)


def test_a_note_corrects_a_document(memory, tmp_path):
    (tmp_path / "club.md").write_text("# Club\n\nQuiz night is at Ulf's barn.\n")
    memory.ingest(tmp_path / "club.md")
    tell(memory, "quiz night has switched to the Lantern Inn")

    assert "Lantern Inn" in ask(memory, "Where is quiz night?").answers[0]


def test_an_agent_cannot_replace_what_the_user_said(memory, sureness):
    sureness(5)
    tell(memory, "bank pin 4821")

    assert not memory.tell("bank pin 0000", agent="bot").replacements
    assert ask(memory, "bank pin").answers == ("4821",)


def test_accuracy_on_a_committed_journal_does_not_fall():
    folder = Path(__file__).parents[2] / "fixtures" / "journals" / "studio"
    with scoring.loaded(folder) as memory:
        card = scoring.figures(
            case.judge(scoring.ask(memory, case)) for case in scoring.cases(folder)
        )

    assert card["right"] >= 0.72
    assert card["blocked"] >= 0.85
    assert card["stale"] <= 3
