"""A memory of format 2, made by the release of its day on 2026-03-10, meets format 3.

format-2.jsonl is that release's export of format-2.db. format-2-rules.jsonl is its export of some
statements that its rules alone had judged, rightly or wrongly.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from hillock import InputError, Memory
from hillock.operations import replacing, upkeep

FIXTURES = Path(__file__).parents[2] / "fixtures"
TEXTS = [
    record["text"]
    for record in map(json.loads, (FIXTURES / "format-2.jsonl").read_text("utf-8").splitlines())
    if record["record"] == "passage"
]


def sql(memory, query):
    with closing(sqlite3.connect(memory.path)) as c:
        return c.execute(query).fetchall()


def verdicts(memory, word):
    """The stretches that have a verdict."""
    query = "SELECT substr(text, r.start + 1, r.end - r.start), since FROM replacement r"
    return dict(sql(memory, f"{query} JOIN passage p ON p.id = old_id WHERE verdict = '{word}'"))


def current(memory, entity=None):
    return {fact.object for fact in memory.facts(entity)}


def answers(memory, question):
    return memory.ask(question, llm=False, associate=False).answers


@pytest.fixture
def opened(open_memory, data_home, scripted):
    shutil.copyfile(FIXTURES / "format-2.db", data_home / "old.db").chmod(0o600)
    return open_memory("old.db")


@pytest.fixture(params=["opened", "imported"])
def old(request, open_memory, scripted):
    """With scripted readers, which find nothing in these notes."""
    if request.param == "opened":
        return request.getfixturevalue("opened")
    memory = open_memory()
    memory.import_file(FIXTURES / "format-2.jsonl")
    return memory


def test_it_opens_whole(old):
    assert [text for (text,) in sql(old, "SELECT text FROM passage ORDER BY id")] == TEXTS
    assert [note.text for note in old.notes()] == TEXTS[3:]
    assert "Pets are not allowed" in old.search("pets")[0].text
    assert old.check() == []


def test_facts_that_do_not_say_what_their_sentence_says_are_dropped(old):
    held = " ".join(fact.text for fact in old.facts())

    assert not any(junk in held for junk in ("Aviva", "todo", "blood type", "Pets", "agree"))
    assert {"£1,400", "Brimco Homes", "Abel Voss", "Dorte Lind", "9911", "Vesk"} <= current(old)
    assert old.entities("Avi") == []


def test_a_wrong_retirement_is_undone_and_a_right_one_stays(old):
    assert verdicts(old, "replaced") == dict.fromkeys(("Tarn", "Lisbon", "4821"), "2026-03-10")
    assert {"£62.40", "£48.10"} <= current(old)
    assert [(fact.object, bool(fact.retired)) for fact in old.history("Ines")] == [
        ("Lisbon", True),
        ("Porto", False),
    ]
    assert answers(old, "Where does Ines live?") == ("Porto",)


def test_what_the_user_settled_outlasts_the_reader(opened, monkeypatch):
    """Here the reader is sure that the later dentist replaces the earlier one."""

    def sure(before, text, *_):
        for one in before:
            if "Abel" in one.layout.text and "Dorte" in text:
                asked.append(text)
                yield replacing.Suspect(one.section, *next(one.layout.within(14, 23)), {})

    asked = []
    monkeypatch.setattr(replacing, "_read", sure)
    monkeypatch.setattr("hillock.conflicts.facts_decide", lambda *_: False)
    opened.todo()

    assert asked and list(verdicts(opened, "kept")) == ["Abel Voss"]
    assert set(verdicts(opened, "replaced")) == {"Tarn", "Lisbon", "4821"}


def test_what_the_user_merged_or_forgot_stays_so(old):
    assert (old.name("Bob"), current(old, "Bob")) == ("Robert Vane", {"the oboe", "Kelmill"})
    assert "bank pin" not in "".join(old.export())
    assert sql(old, "SELECT count(*) FROM erased") == [(1,)]


def test_a_guess_of_the_old_reader_counts_only_until_it_is_judged_again(opened):
    """Until then it may well be right, and a forget must follow it."""

    def reached():
        return [one.text for one in opened.forget(words="spent", dry_run=True).excerpts]

    assert "Tesco again, £71.25" in reached()
    opened.todo()
    assert "Tesco again, £71.25" not in reached()


def test_undo_takes_back_events_of_format_2(opened):
    opened.todo()

    assert "Porto" in opened.undo()
    assert answers(opened, "Where does Ines live?") == ("Lisbon",)
    assert "Lisbon" not in verdicts(opened, "replaced")
    assert "Lisbon" in opened.undo()
    with pytest.raises(InputError, match="a forget"):
        opened.undo()
    assert opened.check() == []


def test_an_export_of_the_upgraded_memory_imports_as_it_is(opened, open_memory, tmp_path):
    opened.todo()
    (tmp_path / "again.jsonl").write_text("\n".join(opened.export()))
    open_memory().import_file(tmp_path / "again.jsonl")

    assert list(open_memory().export()) == list(opened.export())


def test_a_reading_that_is_stopped_goes_on_where_it_was(opened, monkeypatch):
    def read(db, write, key, ids):
        keys.append(key)
        if len(keys) == 5:
            raise KeyboardInterrupt
        real(db, write, key, ids)

    keys, real = [], upkeep._read
    monkeypatch.setattr(upkeep, "_read", read)
    with pytest.raises(KeyboardInterrupt):
        opened.todo()
    opened.todo()
    opened.todo()

    assert len(keys) - 1 == len(set(keys)) == len(opened.notes())


def test_an_old_note_replaces_nothing_in_a_file_that_came_after_it(opened, notes, monkeypatch):
    """The scripted reader has a note replace any line with its label."""
    with monkeypatch.context() as patch:
        patch.setattr(upkeep, "catch_up", lambda *_: None)
        opened.ingest(notes.write("gate.txt", "gate code 7305"))
    opened.todo()

    assert "7305" not in verdicts(opened, "replaced")
    opened.tell("gate code 1066")
    assert "7305" in verdicts(opened, "replaced")


def test_rules_keep_only_the_retirements_that_whole_facts_gave(memory, scripted):
    memory.import_file(FIXTURES / "format-2-rules.jsonl")

    assert verdicts(memory, "replaced") == dict.fromkeys(
        ("Brimco", "figs", "£10", "Kelmill"), "2026-03-10"
    )
    assert set(verdicts(memory, "unsure")) == {"£950", "Hull", "4821"}  # left to the reader
    assert current(memory, "rent") == {"£950"}
    assert [current(memory, name) for name in ("Pim", "Ivo", "Sefa")] == [set(), set(), {"Acme"}]

    ((job,),) = sql(memory, "SELECT id FROM replacement WHERE old_id = 6")
    memory.settle(job, replaces=False)
    assert sql(memory, "SELECT held_until, retired_at FROM fact WHERE id = 8") == [
        ("2028-03-31", None)
    ]


def test_the_reader_gives_old_notes_their_events_plans_and_tasks(tmp_path):
    path = shutil.copyfile(FIXTURES / "format-2.db", tmp_path / "old.db")
    with Memory(path, clock=lambda: datetime(2026, 3, 20, 12, tzinfo=UTC)) as memory:
        (plan,) = memory.agenda(date(2026, 8, 1), date(2026, 8, 31))

        assert (plan.day, plan.time) == ("2026-08-14", "10:30") and "optician" in plan.text
        assert [task.text for task in memory.todo()] == ["renew passport", "call Martin"]
        assert set(verdicts(memory, "replaced")) == {"Tarn", "Lisbon", "4821"}
        assert answers(memory, "How much did I spend at Tesco this month?") == ("£181.75",)
        assert answers(memory, "How much is the deposit?") == ("£1,400",)
        assert answers(memory, "What is the gate code?") == ("9911",)
