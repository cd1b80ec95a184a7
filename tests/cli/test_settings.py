"""Where settings come from, and when models are downloaded."""

import runpy
from pathlib import Path

import pytest

from hillock.models import catalogue, installing
from hillock.settings import default_db

ROOT = Path(__file__).parents[2]


def test_flags_outrank_the_environment_which_outranks_config(hillock, monkeypatch):
    config = {"DB": "config.db", "GATE": "eager"}

    def chosen(*flags, config=config):
        out = hillock(*flags, "stats", config=config).out
        return Path(out.split()[1]).name, out.split("gate ")[1].split(",")[0]

    assert chosen(config=None) == ("default.db", "normal")
    assert chosen() == ("config.db", "eager")
    monkeypatch.setenv("HILLOCK_DB", "environment.db")
    monkeypatch.setenv("HILLOCK_GATE", "careful")
    assert chosen() == ("environment.db", "careful")
    assert chosen("--db", "flag.db", "--gate", "normal") == ("flag.db", "normal")
    assert chosen("--memory", "work") == ("work.db", "careful")


def test_the_checkouts_config_is_accepted_and_a_misspelt_setting_is_not(hillock):
    config = runpy.run_path(str(ROOT / "config.py"))

    assert hillock("--db", "own.db", "stats", config=config).status == 0
    assert "MODLE" in hillock("stats", config={"MODLE": "x"}).err


def test_a_memorys_name_cannot_leave_the_data_folder(hillock, data_home):
    assert default_db("работа-2").parent == default_db().parent
    assert hillock("--memory", "../outside", "stats").status == 1
    assert not list(data_home.rglob("*.db"))


@pytest.fixture
def fetched(monkeypatch):
    """The reader looks missing, and its download is recorded instead of done."""
    done = []
    monkeypatch.setattr(catalogue, "missing", lambda: [] if done else [catalogue.RANKER])
    monkeypatch.setattr(installing, "install", done.append)
    monkeypatch.setattr(installing, "damaged", list)
    monkeypatch.setattr(installing, "free_unused", int)
    return done


@pytest.mark.parametrize(
    ("terminal", "reply", "downloads"), [(True, "y\n", 1), (True, "\n", 0), (False, "", 1)]
)
def test_a_download_is_announced_and_asked_about_at_a_terminal(
    hillock, fetched, terminal, reply, downloads
):
    run = hillock("setup", stdin=reply, terminal=terminal)

    assert (len(fetched), run.status) == (downloads, 1 - downloads)
    assert all(part in run.err for part in (catalogue.RANKER.name, " MB", catalogue.RANKER.licence))
    assert ("[y/N]" in run.err) == terminal


def test_only_commands_that_need_a_model_download_one(hillock, fetched):
    for command in ("facts", "stats", "sources", "export", "context", "agenda", "todo", "doctor"):
        hillock(command)
    assert fetched == []

    hillock("ask", "Who is Ines?")
    assert fetched == [catalogue.RANKER]
