"""`agenda`, `todo` and `done`, and that every kind of change reaches them."""

from datetime import date, timedelta
from pathlib import Path

import pytest
from icalendar import Calendar

SOON = date.today() + timedelta(3)
PLAN = f"dentist on {SOON:%-d %B} at 10:30"


@pytest.fixture
def listed(hillock):
    return lambda command, *db: [row["text"] for row in hillock(*db, command, "--json").rows]


@pytest.fixture
def told(hillock):
    hillock("tell", "-", stdin=f"{PLAN}\ntodo: renew passport, call Martin\n")


def test_the_lines_have_the_promised_fields(hillock, told):
    (plan,) = hillock("agenda", "--json").rows
    first, _ = hillock("todo", "--json").rows

    promised = {"day": str(SOON), "time": "10:30", "text": PLAN, "source": "user", "note": 1}
    assert plan.items() >= promised.items()
    assert first.items() >= {"text": "renew passport", "due": None, "source": "user"}.items()
    assert hillock("agenda", "--until", "tomorrow").out == ""
    assert PLAN in hillock("agenda", "--since", f"{SOON:%A}", "--until", f"{SOON:%-d %b}").out
    assert hillock("agenda", "--since", "9999-12-30").status == 0


def test_done_closes_one_task_and_undo_opens_it(hillock, repl, told, listed):
    first, _ = hillock("todo", "--json").rows

    assert repl(f"/done {first['id']}").out == "Done: renew passport\n"
    assert listed("todo") == ["call Martin"]
    assert hillock("done", first["id"]).status == 1
    assert "renew passport" in repl("/undo", "/todo").out
    repl("/undo", "/undo")
    assert listed("todo") == listed("agenda") == []


def test_an_edit_and_a_forget_reach_them(repl, told, listed):
    later = SOON + timedelta(1)

    out = repl(f"/edit 1 dentist on {later:%-d %B} at 9:15", f"/agenda {later}").out

    assert out.count("09:15") == 2 and "Kept as" not in out
    assert len(listed("agenda")) == 1
    repl("/forget dentist", "y", "/forget note 2", "y")
    assert listed("todo") == listed("agenda") == []


def test_an_export_keeps_plans_and_what_was_done(hillock, told, listed):
    hillock("done", hillock("todo", "--json").rows[0]["id"])
    Path("all.jsonl").write_text(hillock("export").out, encoding="utf-8")

    hillock("--db", "new.db", "import", "all.jsonl")

    assert listed("agenda", "--db", "new.db") == [PLAN]
    assert listed("todo", "--db", "new.db") == ["call Martin"]


def test_sync_follows_a_files_tasks_and_a_closed_one_stays_closed(hillock, listed):
    Path("jobs.md").write_text("- [ ] oil the gate\n- [ ] mend the roof\n- [ ] sweep up\n")
    hillock("ingest", "jobs.md")
    assert "is not changed" in hillock("done", hillock("todo", "--json").rows[2]["id"]).out

    Path("jobs.md").write_text(
        "- [ ] buy nails\n- [x] oil the gate\n- [ ] mend the roof\n- [ ] sweep up\n"
    )
    hillock("sync")

    assert sorted(listed("todo")) == ["buy nails", "mend the roof"]


def test_the_agenda_is_written_as_a_calendar_that_sync_then_follows(hillock, told, listed):
    other = ("--db", "other.db")
    written = hillock("agenda", "--ics").out
    Path("out.ics").write_text(written)
    (event,) = Calendar.from_ical(written).walk("VEVENT")
    assert (event["SUMMARY"], f"{event.start:%F %H:%M}") == (PLAN, f"{SOON} 10:30")

    hillock(*other, "ingest", "out.ics")
    assert listed("agenda", *other) == [PLAN]
    Path("out.ics").write_text(written.replace("T103000", "T114500"))
    hillock(*other, "sync")
    assert [row["time"] for row in hillock(*other, "agenda", "--json").rows] == ["11:45"]
    hillock(*other, "forget", "--source", "out.ics", "--yes")
    assert listed("agenda", *other) == []
