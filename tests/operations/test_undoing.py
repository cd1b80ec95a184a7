import pytest

from hillock import InputError


def rows(memory):
    return list(memory.export())[1:]  # the header holds the count of turns, which only grows


def test_each_small_change_is_taken_back_exactly_and_in_order(memory, clock):
    changes = [
        lambda: memory.tell("Orla lives in Tarn. Bob works at Brimco."),
        lambda: memory.tell("Orla moved to Vesk."),
        lambda: memory.tell("Robert works at Brimco.", agent="helper"),
        lambda: memory.confirm(next(memory.facts("Vesk")).id),
        lambda: memory.merge("Bob", "Robert"),
        lambda: memory.alias("Orla", "Ollie"),
        lambda: memory.set_many("lives in", True),
    ]
    states = []
    for change in changes:
        states.append((rows(memory), memory.stats().sentences))
        clock.advance(days=45)
        change()
        assert rows(memory) != states[-1][0]
    while states:
        assert memory.undo().startswith("Took back")
        assert (rows(memory), memory.stats().sentences) == states.pop()
    with pytest.raises(InputError, match="nothing to undo"):
        memory.undo()
    assert memory.check() == []


def test_another_process_can_undo_a_correction(memory, open_memory, answers):
    memory.tell("Orla lives in Tarn.")
    memory.tell("Orla moved to Vesk.")
    assert answers("Where does Orla live?") == ["Vesk"]
    assert "Orla moved to Vesk" in open_memory().undo()
    assert answers("Where does Orla live?") == ["Tarn"]


def test_an_ingest_is_taken_back_whole_and_its_folder_is_let_go(memory, notes):
    memory.tell("Orla lives in Tarn.")
    notes.write("a.txt", "Orla lives in Tarn. Pim likes figs.")
    notes.write("b.txt", "Ivo owns Kelmill.")
    memory.ingest(notes)
    assert memory.undo() == "Took back the ingest of 2 files."
    assert [fact.subject for fact in memory.facts()] == ["Orla"]
    assert memory.sync().files == ()
    memory.undo()
    assert memory.stats().entities == 0


def test_an_import_is_taken_back_and_can_be_made_again(memory, notes):
    table = notes.write("t.csv", "subject,predicate,object\nPim,likes,figs\n")
    memory.import_file(table)
    memory.undo()
    assert (memory.stats().facts, memory.sources()) == (0, [])
    assert memory.import_file(table).facts == 1


def test_undo_stops_at_a_forget_and_at_an_edit(memory, notes):
    memory.tell("Orla lives in Tarn. Pim likes figs.")
    memory.forget(entity="Orla")
    memory.tell("Ivo owns Kelmill.")
    memory.undo()
    with pytest.raises(InputError, match="Cannot undo a forget"):
        memory.undo()
    memory.ingest(notes.write("a.txt", "Sefa leads Norvik."))
    memory.ingest(notes.write("a.txt", "Sefa leads Brimco."))
    with pytest.raises(InputError, match="re-reading"):
        memory.undo()
    assert [fact.subject for fact in memory.facts()] == ["Pim", "Sefa"]


def test_undoing_a_retelling_puts_the_marker_back(memory, notes):
    memory.tell("Orla lives in Tarn.")
    memory.forget(entity="Orla")
    memory.tell("Orla lives in Tarn.")
    memory.undo()
    assert memory.ingest(notes.write("a.txt", "Orla lives in Tarn.")).files[0].facts == 0


def test_a_change_that_failed_leaves_nothing_to_undo_and_no_trigger(memory):
    memory.tell("Orla lives in Tarn.")
    with pytest.raises(InputError):
        memory.set_many("juggles", True)
    memory.alias("Orla", "Ollie")
    assert "Ollie" in memory.undo()
    assert "Tarn" in memory.undo()
