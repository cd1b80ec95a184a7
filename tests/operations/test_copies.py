"""A forget follows a value into the notes that correct it, as the real reader links them."""

import pytest


def tell(memory, *texts):
    return [memory.tell(text) for text in texts]


def left(memory):
    return [note.text for note in memory.notes()]


@pytest.mark.parametrize("way", ["fact", "note", "words"])
def test_a_code_goes_from_every_place_and_its_correction_still_answers(
    memory, notes, answers, in_bytes, way
):
    path = notes.write("a.md", "# Card 4821\n\n## Was 4821\n\nPim likes figs.\n")
    memory.ingest(path)
    first = tell(memory, "My old code was 4821.", "My PIN is 4821.")[1]
    memory.tell("Actually my PIN is 9911, not 4821.")
    target = {way: {"fact": first.added[0].id, "note": first.note, "words": "4821"}[way]}

    shown = memory.forget(**target, dry_run=True).excerpts
    assert [one.kind for one in shown if one.kind != "name"] == [*["note"] * 3, "heading", "title"]
    memory.forget(**target)

    assert left(memory) == ["Actually my PIN is 9911, not ████."]
    assert answers("What is my PIN?") == ["9911"]
    path.write_text(path.read_text() + "\nIvo owns Kelmill.\n")
    memory.sync()
    assert in_bytes(memory, "4821") == memory.check() == []


def test_an_ordinary_value_goes_only_from_the_same_matter(memory, answers):
    told = tell(
        memory, "Pim lives in Tarn.", "Orla lives in Tarn.", "Orla moved from Tarn to Vesk."
    )
    memory.forget(note=told[1].note)
    assert left(memory) == ["Pim lives in Tarn.", "Orla moved from ████ to Vesk."]
    assert [fact.subject for fact in memory.history("Tarn")] == ["Pim"]
    assert answers("Where does Orla live?") == ["Vesk"]


def test_words_reach_a_correction_that_has_none_of_them_but_not_other_lines(memory, in_bytes):
    tell(memory, "buy rope\nwifi password:\nsunflower", "My wifi password is hunter22.")
    tell(memory, "sorry, hunter23", "the wifi is slow")
    memory.forget(words="wifi passwords")
    assert left(memory) == ["buy rope", "the wifi is slow"]
    assert in_bytes(memory, "hunter2", "sunflow", "password is") == []


def test_a_note_that_loses_a_code_keeps_its_place_in_the_agenda(memory):
    told = tell(memory, "door code 4821", "viewing 20 June 10am, door code 4821")
    memory.forget(note=told[0].note)

    assert left(memory) == ["viewing 20 June 10am, door code ████"]
    assert [(entry.day, entry.time) for entry in memory.agenda()] == [("2026-06-20", "10:00")]
