"""A memory of format 1, made by the code of its day, meets the sections and verdicts of today."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock import InputError
from hillock.learn import verdicts
from hillock.operations.ingest import alignment
from hillock.store.replacements import Verdict

OLD = Path(__file__).parents[2] / "fixtures" / "format-1-notes"
EXPORT = [json.loads(line) for line in (OLD / "export.jsonl").read_text().splitlines()]
OF_FACTS = {"fact", "qualifier", "support", "predicate", "entity", "alias", "association"}


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as c, c:
        return c.execute(statement, values).fetchall()


def texts(memory):
    query = "SELECT text FROM passage WHERE source_id = 1 ORDER BY position"
    return [text for (text,) in sql(memory.path, query)]


def current(memory):
    """Each fact with whether it is retired, and the words that the file gives for its value."""
    return set(
        sql(
            memory.path,
            "SELECT f.id, subject_id, retired_by, retired_at, strength,"
            " substr(text, value_start + 1, value_end - value_start) FROM fact f JOIN support ON"
            " fact_id = f.id JOIN passage p ON p.id = passage_id WHERE coalesce(object_id, 0)"
            " NOT IN (SELECT id FROM entity WHERE name LIKE '%<%')",  # markup taken for words
        )
    )


def replace_stretch(memory, words):
    """Store the verdict that the newest note replaces some words of the file."""
    with memory._db.write() as c:
        ((newest,),) = c.execute("SELECT max(id) FROM passage")
        query = "SELECT id, instr(text, ?1) - 1 FROM passage WHERE instr(text, ?1)"
        for id_, start in c.execute(query, (words,)).fetchall():
            verdict = Verdict(id_, start, start + len(words), newest, "replaced", 0.9, "2026-01-01")
            verdicts.record(c, verdict, memory._db.now())


def replaced(memory):
    query = "SELECT substr(text, r.start + 1, r.end - r.start) FROM replacement r JOIN passage p"
    return {words for (words,) in sql(memory.path, f"{query} ON p.id = old_id AND new_id NOTNULL")}


@pytest.fixture
def harbour(notes):
    return Path(shutil.copy(OLD / "harbour.md", notes))


@pytest.fixture
def old(open_memory, data_home, harbour):
    path = shutil.copy(OLD / "memory.db", data_home)
    assert sql(path, "PRAGMA user_version") == [(1,)]
    sql(path, "UPDATE source SET name = ? WHERE kind = 'file'", str(harbour))
    return open_memory(path)


@pytest.mark.parametrize("way", ["opened", "imported"])
def test_every_row_but_those_of_broken_facts_comes_through(old, open_memory, scripted, way):
    memory = old if way == "opened" else open_memory("new.db")
    if way == "imported":
        memory.import_file(OLD / "export.jsonl")
    records = list(map(json.loads, memory.export()))
    assert memory.notes()[-1].text in {record.get("text") for record in EXPORT}
    lost = [old for old in EXPORT[1:-1] if not any(old.items() <= new.items() for new in records)]
    assert {one["record"] for one in lost if one.get("name") != "/harbour.md"} <= OF_FACTS
    assert {one["subject"] for one in lost if one["record"] == "fact"} <= {
        *("the gate", "the goats", "the ferry", "the hives", "the loft"),
        "Juno Vale",  # "teaches Greek, not Latin"
    }
    assert [fact.object for fact in memory.history("Orla")] == ["Tarn", "Vesk"]
    assert "goats" in memory.search("gate locked")[0].text


@pytest.mark.parametrize("synced", [False, True])
def test_undo_takes_back_events_of_format_1(old, synced):
    if synced:  # a re-reading that changes no fact need not end undo
        sql(old.path, "DELETE FROM passage WHERE source_id = 1")
        sql(old.path, "UPDATE source SET digest = NULL WHERE id = 1")
        Path(old.sources()[0].name).write_text("```\nzorp\n```")
        assert old.sync().files[0].status == "read"
    assert "Acme" in old.undo() and "merge" in old.undo()
    assert [fact.object for fact in old.facts("Sef")] == ["plums"]
    assert synced or [fact.object for fact in old.facts("Pim")] == ["Brimco"]


def test_sync_reads_again_and_loses_nothing_that_the_user_did(old, parsed, scripted):
    stretches, earlier = {"goats", "Latin", "north pier", "a brass sextant"}, replaced(old)
    for words in stretches:
        replace_stretch(old, words)
    facts, aliases = current(old), sql(old.path, "SELECT * FROM alias")
    same = "SELECT id FROM passage WHERE text IN ('Sefa leads Norvik.', 'The hives face south.')"
    kept = sql(old.path, same)

    assert [file.status for file in old.sync().files] == ["read"]

    assert {
        "1. Orla lives in Tarn.",
        "5. The ferry leaves at dawn from the north pier.",
        "zorp upgrade --all",
        "Ivo sells rope.",
    } <= set(texts(old))
    assert (
        sql(old.path, "SELECT 1 FROM passage WHERE source_id = 1 AND line + section ISNULL") == []
    )
    assert sql(old.path, same) == kept and "Sefa leads Norvik." not in "".join(parsed)
    new = {row[-1] for row in current(old) - facts}
    assert {value for value in new if "crate" not in value} == {"rope", "Petrel"}
    assert facts <= current(old) and replaced(old) == stretches | earlier
    assert [fact.object for fact in old.facts("Orla")] == ["Vesk"]
    assert (old.name("Prof"), old.name("Sef")) == ("Juno Vale", "Sefa")
    assert len(set(aliases) - set(sql(old.path, "SELECT * FROM alias"))) <= 4  # of the markup
    assert [file.status for file in old.sync().files] == ["unchanged"]


@pytest.mark.parametrize("edited", [False, True])
def test_nothing_forgotten_comes_back(old, harbour, edited):
    if edited:
        harbour.write_text(harbour.read_text().replace("leads Norvik", "leads Quarn"))
    old.ingest(harbour)
    left = sql(old.path, "SELECT group_concat(heading || text, ' ') FROM passage")[0][0]
    assert not any(word in left for word in ("Ren", "Kelmill", "bees", "smoker", "tacks"))
    assert "Pim works at Brimco" in left and "rack 50" in left
    assert [fact.object for fact in old.facts("Orla")] == ["Vesk"]
    assert ("Quarn" in left, "Norvik" in left) == (edited, not edited)
    # Nor at the next edit, when every sentence is parsed again.
    harbour.write_text(harbour.read_text().replace("# Harbour", "# Port"))
    old.sync()
    assert not any(word in " ".join(texts(old)) for word in ("Ren", "Kelmill"))


def test_a_value_edited_in_the_meantime_is_learned_afresh(old, harbour):
    harbour.write_text(
        harbour.read_text().replace("Vale teaches Latin", "Vale never teaches Latin")
    )
    old.sync()
    assert "affirmed" not in [fact.stance for fact in old.facts("Prof") if fact.object == "Latin"]


def test_restore_brings_back_what_format_1_forgot(old, harbour):
    old.ingest(harbour, restore=True)
    assert "2. Pim works at Brimco and owns Kelmill." in texts(old)
    assert "█" not in "".join(old.export()).encode().decode("unicode_escape")


def test_a_renamed_file_is_read_again_too(old, harbour):
    old.ingest(harbour.rename(harbour.with_name("port.md")))
    assert "zorp upgrade --all" in texts(old)
    assert sum(source.kind == "file" for source in old.sources()) == 1
    with pytest.raises(InputError, match="Cannot undo"):
        old.undo()


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=12), st.integers(1, 9))
def test_every_item_is_found_again_wherever_a_list_is_cut(runs, old_run):
    items = [f"a crate of rope from shelf {n}" for n in range(sum(runs))]
    lost = [
        alignment.Lost(at, "We hold:\n- " + "\n- ".join(items[at : at + old_run]), -1, None)
        for at in range(0, len(items), old_run)
    ]
    numbered = (f"{n}. {item}" for n, item in enumerate(items, 1))
    new = ["\n".join(["We hold:", *(next(numbered) for _ in range(run))]) for run in runs]
    found = [
        new[match.position][slice(*moved)]
        for match in alignment.matches(lost, list(enumerate(new)))
        for old in [lost[match.old_id // old_run]]
        for item in items[old.id : old.id + old_run]
        if (moved := match.moved(at := old.text.index(item), at + len(item)))
    ]
    assert found == items
