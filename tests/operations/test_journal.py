"""Notes are listed as typed, back-dated, edited and asked for by their day."""

from datetime import date, datetime, timedelta, timezone

import pytest

from hillock import InputError, Note

pytestmark = pytest.mark.usefixtures("scripted")


def texts(found):
    return [note.text for note in found]


def test_a_note_comes_back_as_typed_even_from_an_export(memory, open_memory, tmp_path):
    typed = [
        "Shopping:\n\n  - oat milk.  Eggs!\n\tfigs",
        "👍",
        "Orla lives in Tarn. " * 60 + "End.",
    ]
    ids = [memory.tell(text).note for text in typed]
    expected = [Note(id_, text, "2026-06-15", "user") for id_, text in zip(ids, typed, strict=True)]
    assert memory.notes() == expected
    (tmp_path / "all.jsonl").write_text("\n".join(memory.export()))
    (copy := open_memory("copy.db")).import_file(tmp_path / "all.jsonl")
    assert copy.notes() == expected


def test_notes_are_picked_by_words_and_days_and_mark_what_was_replaced(memory, clock):
    for text in ("bank pin 4821", "the vans need tyres", "bank pin 9911"):
        memory.tell(text)
        clock.advance(days=1)
    memory.tell("Pim likes figs.", agent="bot")
    assert [note.replaced for note in memory.notes("pin")] == [((9, 13),), ()]
    assert texts(memory.notes("the van")) == ["the vans need tyres"]
    assert len(memory.notes(since=date(2026, 6, 16), until=date(2026, 6, 17))) == 2
    assert [note.source for note in memory.notes(limit=1)] == ["agent:bot"]


def test_an_erased_note_s_id_is_never_given_out_again(memory):
    first = memory.tell("buy rope").note
    memory.forget(note=first)
    assert memory.tell("buy nails").note != first
    with pytest.raises(InputError, match="no note"):
        memory.forget(note=first)


def test_a_note_s_day_is_the_teller_s_own(memory, clock):
    clock.now = datetime(2026, 6, 15, 23, tzinfo=timezone(timedelta(hours=-8)))
    (fact,) = memory.tell("Pim likes figs.").added
    assert memory.notes()[0].told == fact.citations[0].told == "2026-06-15"


def test_questions_about_what_was_noted_are_answered_from_the_journal(memory, answers):
    memory.tell("van mileage 4821", day=date(2026, 6, 9))
    memory.tell("van mileage 5002", day=date(2026, 6, 14))
    memory.tell("buy rope", day=date(2026, 6, 14))
    memory.tell("the van is blue")
    memory.tell("van keys lost", agent="bot", day=date(2026, 6, 14))
    assert answers("What did I note yesterday?") == ["van mileage 5002", "buy rope"]
    assert answers("what did I say about the van last week") == [
        "van mileage [replaced: 4821]",
        "van mileage 5002",
    ]
    assert answers("What did I note in May?") == answers("What did I say about figs today?") == []


def test_a_back_dated_note_replaces_nothing_that_was_told_after_its_day(memory, answers):
    memory.tell("Orla lives in Vesk.")
    memory.tell("bank pin 9911")
    long_ago = date(2020, 3, 2)
    for text in ("Orla lives in Tarn.", "My bank pin is 4821.", "Bex arrived yesterday."):
        assert not memory.tell(text, day=long_ago).replacements
    assert (answers("Where does Orla live?"), answers("What is my bank pin?")) == (
        ["Vesk"],
        ["9911"],
    )
    assert answers("When did Bex arrive?") == ["1 March 2020"]
    assert memory.notes()[0].told == "2020-03-02"
    with pytest.raises(InputError, match="cannot be dated"):
        memory.tell("too soon", day=date(2026, 6, 16))


def test_an_edit_keeps_the_id_the_day_and_the_rest_and_erases_the_old_words(
    memory, clock, answers, in_bytes
):
    memory.tell("Orla likes figs.")
    learned = memory.tell("Pim owns a van. Orla Quarnby lives in Quixmoor.")
    clock.advance(days=3)
    memory.edit(learned.note, text := "Pim owns a van.\nOrla lives in Vesk. She keeps bees.")
    assert memory.notes()[1] == Note(learned.note, text, "2026-06-15", "user")
    assert next(memory.facts("Pim")).id == learned.added[0].id
    assert (answers("Where does Orla live?"), answers("Who keeps bees?")) == (["Vesk"], ["Orla"])
    assert in_bytes(memory, "quixmoor", "quarnby") == memory.check() == []


@pytest.mark.parametrize(
    ("old", "new", "mended", "question", "value"),
    [
        ("Orla lives in Tarn.", "Orla lives in Vesk.", "Orla lives in Porto.", "Orla live", "Vesk"),
        ("bnak pin 4821", "bank pin 9911", "bank pin 4821", "bank pin", "9911"),
        ("bank pin 4821", "bank pin 9911", "the bank pin 4821", "bank pin", "9911"),
    ],
)
def test_mending_an_old_note_does_not_make_it_the_newest(
    memory, answers, old, new, mended, question, value
):
    first = memory.tell(old).note
    memory.tell(new)
    memory.edit(first, mended)
    assert answers(question.replace("Orla live", "Where does Orla live?")) == [value]


def test_an_edit_frees_what_its_old_words_replaced_unless_the_user_settled_that(memory, answers):
    memory.tell("bank pin 4821")
    memory.tell("Orla lives in Tarn.")
    memory.edit(memory.tell("bank pin 9911").note, "gym pin 9911")
    memory.edit(memory.tell("Orla lives in Vesk.").note, "Pim lives in Vesk.")
    assert (answers("bank pin"), answers("Where does Orla live?")) == (["4821"], ["Tarn"])
    assert not any(note.replaced for note in memory.notes())

    learned = memory.tell("Orla lives in Prto.")
    memory.settle(learned.replacements[0].id, False)
    memory.edit(learned.note, "Orla lives in Porto.")
    assert {fact.object for fact in memory.facts("Orla")} == {"Tarn", "Porto"}
    assert not any(note.replaced for note in memory.notes())
