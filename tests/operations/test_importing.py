import json
from pathlib import Path

import pytest

from hillock import InputError

HEADER = "subject,predicate,object\n"
QUESTIONS = [
    "Where does Orla live?",
    "Where did Orla live before?",
    "What does Pim like?",
    "Why is the gate locked?",
    "Who owns Kelmill?",
    "Where does Sefa work?",
]


@pytest.fixture
def exported(memory, notes, clock):
    memory.ingest(notes.write("a.txt", "The gate is locked because the goats escape."))
    memory.import_file(notes.write("t.csv", f"{HEADER}Pim,likes,figs\n"))
    memory.tell("Orla lives in Tarn. Ivo owns Kelmill. Sefa works at Brimco.")
    clock.advance(days=30)
    memory.tell("Orla moved to Vesk.")
    memory.forget(entity="Kelmill")
    return notes.write("export.jsonl", "\n".join(memory.export()) + "\n")


def test_a_table_imported_again_changes_only_its_edited_rows(memory, notes, answers):
    table = notes.write("t.csv", f"{HEADER}Pim,likes,figs\nOrla,lives in,Tarn\n")
    assert memory.import_file(table).facts == 2
    assert memory.import_file(table).status == "unchanged"
    kept = list(memory.facts("Pim"))
    notes.write("t.csv", f"{HEADER}Orla,lives in,Vesk\nPim,likes,figs\n")
    assert memory.import_file(table).facts == 2
    assert list(memory.facts("Pim")) == kept
    assert answers("Where does Orla live?") == ["Vesk"]


def test_a_bad_row_imports_nothing_and_keeps_the_earlier_import(memory, notes):
    table = notes.write("t.csv", f"{HEADER}Pim,likes,figs\n")
    memory.import_file(table)
    before = list(memory.export())
    notes.write("t.csv", f"{HEADER}Orla,lives in,Tarn\nIvo,owns\n")
    with pytest.raises(InputError, match="line 3"):
        memory.import_file(table)
    assert list(memory.export()) == before


def test_an_export_gives_a_new_memory_the_same_rows_answers_and_markers(
    memory, open_memory, exported, notes
):
    copy = open_memory("copy.db")
    copy.import_file(exported)
    assert list(copy.export()) == list(memory.export())
    assert copy.history("Orla") == memory.history("Orla")
    ours, theirs = ([m.ask(q, llm=False) for q in QUESTIONS] for m in (memory, copy))
    assert [(a.answers, a.evidence) for a in ours] == [(a.answers, a.evidence) for a in theirs]
    assert [a.refused for a in theirs] == [False, False, False, False, True, False]
    assert copy.ingest(notes.write("b.txt", "Ivo owns Kelmill.")).files[0].facts == 0
    assert copy.tell("Juno likes plums.").added
    assert copy.check() == []


def test_an_export_is_refused_by_a_memory_in_use(memory, exported):
    before = list(memory.export())
    with pytest.raises(InputError, match="already in use"):
        memory.import_file(exported)
    assert list(memory.export()) == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: text.rindex("{")], "cut short"),
        (lambda text: text[: len(text) // 2] + "\n", r"line \d+"),
        (lambda text: text.replace('"format": ', '"format": 9', 1), "Upgrade"),
        (lambda text: text.replace('"subject_id": ', '"subject_id": 9'), "missing entity"),
        (lambda text: text.replace('"confirmed_at": "', '"confirmed_at": "x'), "confirmed_at"),
        (lambda text: text.replace('"record": "alias"', '"record": "meta"'), "no kind of record"),
    ],
)
def test_a_spoilt_export_imports_nothing(open_memory, exported, spoil, message):
    copy = open_memory("copy.db")
    before = list(copy.export())
    exported.write_text(spoil(exported.read_text()))
    with pytest.raises(InputError, match=message):
        copy.import_file(exported)
    assert list(copy.export()) == before


def test_an_export_is_one_snapshot_while_its_reader_writes(memory):
    memory.tell("Orla lives in Tarn.")
    lines = memory.export()
    next(lines)
    memory.tell("Pim likes figs.")
    assert [r["subject"] for r in map(json.loads, lines) if r["record"] == "fact"] == ["Orla"]


def test_a_backup_answers_like_the_original(memory, open_memory, tmp_path):
    memory.tell("Orla lives in Tarn.")
    memory.backup(tmp_path / "copy.db")
    copy = open_memory(tmp_path / "copy.db")
    assert copy.ask("Where does Orla live?", llm=False).answers == ("Tarn",)


@pytest.mark.parametrize("path", ["no such file.csv", Path(__file__).parent, "nul\0.csv"])
def test_what_is_not_a_file_gets_a_clear_message(memory, path):
    with pytest.raises(InputError):
        memory.import_file(path)
