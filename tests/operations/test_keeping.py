"""What a memory makes of vaults, tables and chats, from the file to the answer."""

import json
from dataclasses import replace

import pytest

from hillock import Memory, Settings

FILES = {
    "Marta Quill.md": "---\naliases: [Marty]\n---\nPhone: 555 0177\n\nShe lives in Dunmore.\n\n"
    "Employer:\nBrimco\n",
    "books.md": "- [[Salt Roads]]\n  author:: [[Nadia Ferro]]\n- [[Low Tide]]\n"
    "  - author:: [[Ren Oda]]\n",
    "flat.md": "- [ ] Hana signed the lease\n- [x] Piet paid the deposit\n\n☐ Oskar owns the van\n",
    "people.csv": "town,name,phone,born,score\nPorto,Ines Varga,555 0142,1984-03-14,#DIV/0!\n"
    "Tarn,Bo Lind,555 0199,02-Jul-1990,NaN\nOrrin,,555 0100,,\n",
    "chat.txt": "14/03/2025, 10:32 - Milo: Hello. I work at Fenwick Mills.\nI live in Leeds.\n"
    "14/03/2025, 10:33 - Ada: I live in Vesk.\n"
    "20/04/2025, 09:00 - Milo: I'm tired. I live in York.\n",
    **{f"film {n}.md": "---\nrating: 7\n---\n" for n in range(11)},
}


@pytest.fixture(scope="module")
def kept(tmp_path_factory, dead_host):
    folder = tmp_path_factory.mktemp("kept")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with Memory(folder / ".m.db", settings=Settings(ollama_host=dead_host, me="Ada")) as memory:
        assert not memory.ingest(folder).failed
        yield memory


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is Marta Quill's phone?", "555 0177"),
        ("Where does Marta Quill live?", "Dunmore"),
        ("Where does Marty live?", "Dunmore"),
        ("Who is Marta Quill's employer?", "Brimco"),
        ("Who is the author of Salt Roads?", "Nadia Ferro"),
        ("Who is the author of Low Tide?", "Ren Oda"),
        ("Who paid the deposit?", "Piet"),
        ("Whose phone is 555 0142?", "Ines Varga"),
        ("Who was born on 14 March 1984?", "Ines Varga"),
        ("Who was born on July 2nd, 1990?", "Bo Lind"),
        ("Where does Milo work?", "Fenwick Mills"),
        ("Where does Milo live?", "York"),
    ],
)
def test_a_value_belongs_to_its_subject(kept, question, answer):
    assert kept.ask(question, llm=False).answers == (answer,)


@pytest.mark.parametrize(
    "question", ["Where do I work?", "Who signed the lease?", "What is Ines Varga's score?"]
)
def test_anothers_words_an_open_task_and_an_error_are_no_answer(kept, question):
    assert kept.ask(question, llm=False).refused


def test_the_users_own_turns_are_facts_about_the_user(kept):
    assert [fact.text for fact in kept.facts("me")] == ["You live in Vesk."]


def test_a_row_with_no_name_gives_its_values_to_no_other_cell(kept):
    assert kept.search("555 0100") and "555 0100" not in {fact.object for fact in kept.facts()}


def test_equal_fields_of_different_notes_are_different_facts(kept):
    assert len({fact.subject for fact in kept.facts() if fact.predicate == "rating"}) == 11


def test_open_tasks_are_listed_and_a_ticked_one_is_not(kept):
    listed = kept.ask("What is still to do?", llm=False).answers
    assert listed == ("Hana signed the lease", "Oskar owns the van")


def test_a_turn_is_quoted_as_written_with_its_speaker_and_day(kept):
    answer = kept.ask("Where does Milo work?", llm=False)
    (cited,) = answer.evidence
    assert answer.text == "Milo works at Fenwick Mills."
    assert (cited.quote, cited.remarks) == ("I work at Fenwick Mills.", ["Milo", "2025-03-14"])


def stated(memory):
    return {(fact.subject, fact.object) for fact in memory.facts()}


def test_a_new_name_for_a_note_or_for_the_user_is_followed(memory, tmp_path):
    (tmp_path / "Marta Quill.md").write_text("Phone: 555 0177\n")
    (tmp_path / "chat.txt").write_text("[00:01:12] Milo: I work at Fenwick Mills.\n")
    memory.ingest(tmp_path)
    assert stated(memory) == {("Marta Quill", "555 0177"), ("Milo", "Fenwick Mills")}

    (tmp_path / "Marta Quill.md").rename(tmp_path / "Marta Lind.md")
    memory.settings = replace(memory.settings, me="Milo")
    memory.sync()
    assert stated(memory) == {("Marta Lind", "555 0177"), ("I", "Fenwick Mills")}
    assert {file.status for file in memory.sync().files} == {"unchanged"}


def test_forgetting_a_speaker_leaves_no_trace_of_the_name(memory, tmp_path):
    (tmp_path / "chat.txt").write_text(
        "[00:01:12] Milo: I work at the mill. Ines lives in Porto.\n"
    )
    memory.ingest(tmp_path)
    memory.forget(entity="Milo")
    assert "Milo" not in str(list(memory.export()))


def test_a_corrected_turn_stays_so_through_an_absence_and_an_export(
    memory, open_memory, notes, scripted, tmp_path
):
    """Ada says the same words as Milo, and must not take on what a note did to his."""
    text = "14/03/2025, 10:32 - Milo: I live in Leeds.\n15/03/2025, 10:33 - Ada: I live in Leeds.\n"
    notes.write("other.md", "Ines owns a van.")
    chat = notes.write("chat.txt", text)
    memory.ingest(notes)
    memory.tell("Milo lives in York.")
    chat.unlink()
    memory.sync()
    notes.write("chat.txt", text)
    memory.sync()
    (dump := tmp_path / "all.jsonl").write_text("\n".join(memory.export()))
    (copy := open_memory("copy.db")).import_file(dump)

    assert stated(copy) == stated(memory)
    assert stated(copy) & {("Milo", "Leeds"), ("Ada", "Leeds")} == {("Ada", "Leeds")}
    rows = [*map(json.loads, copy.export())]
    assert [row["said"] for row in rows if row.get("kind") == "turn"] == [
        "2025-03-14",
        "2025-03-15",
    ]
    assert sum(bool(row.get("voice")) for row in rows) == 1
