"""Neither a file that comes and goes nor an agent undoes what the user said."""

import json

import pytest

from hillock import InputError

pytestmark = pytest.mark.usefixtures("scripted")


def statuses(report):
    return sorted(file.status for file in report.files)


@pytest.mark.parametrize("given", ["", "a.txt"])
def test_a_file_that_is_away_for_one_sync_returns_as_it_was(memory, notes, in_bytes, given):
    def state():
        found = sorted((f.text, f.strength, f.held_until) for f in memory.facts())
        replaced = memory.search("gate code", source="a.txt")[0].replaced
        return found, replaced, memory.name("Ollie"), memory.name("Bob")

    text = "Orla lives in Tarn. Bob owns Kelmill. Robert likes figs.\n\n# Gate\n\ngate code 4821"
    path = notes.write("a.txt", text.replace("# Gate", "Gate\n===="))
    notes.write("b.txt", "Ivo keeps bees.")
    memory.ingest(notes / given)
    memory.alias("Orla", "Ollie")
    memory.merge("Bob", "Robert")
    memory.confirm(next(memory.facts("figs")).id)
    assert memory.tell("Orla left Tarn.").replaced and memory.tell("gate code 9911").replacements
    before = state()

    away = path.rename(notes.parent / "away")
    assert "removed" in statuses(memory.sync())
    assert in_bytes(memory, "kelmill", "4821") == []
    away.rename(path)
    assert "read" in statuses(memory.sync())
    assert state() == before


def test_a_deleted_file_that_is_forgotten_is_no_longer_waited_for(memory, notes):
    notes.write("b.txt", "")
    memory.ingest(path := notes.write("a.txt", "Pim likes figs."))
    path.unlink()
    memory.sync()
    memory.forget(source=path)
    notes.write("a.txt", "Pim likes figs.")
    assert memory.sync().files == ()


def test_a_folder_with_only_the_system_s_litter_is_unmounted(memory, notes):
    memory.ingest(notes.write("a.txt", "Pim likes figs.").parent)
    (notes / "a.txt").unlink()
    (notes / "lost+found").mkdir()
    notes.write("Desktop.ini", "[.ShellClassInfo]")
    assert statuses(memory.sync(prune=True)) == ["skipped"] and memory.stats().facts == 1


def test_a_mass_removal_waits_to_be_allowed(memory, notes):
    paths = [notes.write(f"{n}.txt", f"Locker {n} holds skis.") for n in range(5)]
    memory.ingest(notes)
    for path in paths[:3]:
        path.unlink()
    assert statuses(memory.sync()).count("missing") == 3 and memory.stats().facts == 5
    assert statuses(memory.sync(prune=True)).count("removed") == 3 and memory.stats().facts == 2


def test_forgetting_an_agent_leaves_every_row_as_it_was(memory, notes, clock):
    def rows():
        return [row for row in map(json.loads, memory.export()) if row["record"] != "end"]

    memory.ingest(notes.write("a.txt", "Sefa has lived in Porto since 2020."))
    for text in ("Orla lives in Tarn.", "Pim likes figs.", "Ada was born in Vesk in 1956."):
        memory.tell(text)
    memory.tell("Ivo lives in Tarn.", agent="other")
    before = rows()
    clock.advance(days=9)
    for text in (
        "Orla Quarnby owns a van.",
        "Orla used to live in Tarn.",
        "Pim likes figs.",
        "The vet Pim knows Orla.",
        "Ada was born in 1957.",
        "Sefa has lived in Vesk since 2024.",
        "Ivo moved to Vesk.",
    ):
        memory.tell(text, agent="bot")
    assert memory.name("Orla") == "Orla"
    memory.forget(source="agent:bot")
    assert rows() == before


def test_a_surname_that_only_an_agent_gave_goes_with_the_agent(memory, in_bytes):
    memory.tell("Orla Quarnby owns a van.", agent="bot")
    memory.tell("Orla lives in Tarn. She likes figs.")
    memory.forget(source="agent:bot")
    assert (memory.name("Orla"), in_bytes(memory, "quarnby")) == ("Orla", [])


@pytest.mark.parametrize("mine", ["bank pin 4821", "My bank pin is 4821."])
@pytest.mark.parametrize("theirs", ["bank pin 0000", "My bank pin is 0000."])
def test_the_user_s_value_answers_and_the_agent_s_is_shown_beside_it(memory, mine, theirs):
    memory.tell(mine)
    memory.tell(theirs, agent="bot")
    answer = memory.ask("What is my bank pin?", llm=False)
    assert answer.answers == ("4821",)
    assert "agent:bot" in answer.notes[-1] and theirs in answer.notes[-1]


@pytest.mark.parametrize("way", ["fact", "note"])
def test_the_user_s_undo_outlives_an_agent_s_forget(memory, in_bytes, way):
    memory.tell("Pim likes figs.")
    learned = memory.tell("Zelvira lives in Quixmoor.", agent="bot")
    memory.tell("Zelvira moved to Vesk.")
    memory.forget(**{way: learned.note if way == "note" else learned.added[0].id}, agent="bot")
    assert in_bytes(memory, "quixmoor") == []
    assert "Vesk" in memory.undo() and in_bytes(memory, "zelvira") == []
    assert "figs" in memory.undo()
    assert (memory.stats().entities, memory.check()) == (0, [])


def test_an_agent_cannot_forget_another_s_note(memory):
    for note in (memory.tell("buy rope").note, memory.tell("buy nails", agent="other").note):
        with pytest.raises(InputError, match="only the user"):
            memory.forget(note=note, agent="bot")
