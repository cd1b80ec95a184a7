"""`search`, `--source`, and the ways from a hit to its text and its file."""

import json
import subprocess
import sys

import pytest

from hillock.cli.editor import open_file
from hillock.cli.repl.arguments import option
from hillock.cli.screen import Screen
from hillock.errors import InputError
from hillock.results import REFUSAL, Citation

MANUAL = """# Zorp

## Installing

Zorp comes as one archive.

## Caching

The flag --no-cache-dir turns the cache off. Ines Varga lives in Porto.

## Leaving

Delete the folder to be rid of it.
"""


@pytest.fixture
def manual(hillock, tmp_path):
    (tmp_path / "my manual.md").write_text(MANUAL)
    hillock("ingest", "my manual.md")
    hillock("tell", "Pim keeps a cache of figs.")
    return tmp_path / "my manual.md"


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Installs an editor under some name, and returns what reads the arguments that it got."""

    def install(name, options=""):
        program, log = tmp_path / name, tmp_path / "arguments"
        program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > "{log}"\n')
        program.chmod(0o700)
        monkeypatch.setenv("VISUAL", f"{program} {options}")
        monkeypatch.setenv("EDITOR", "outranked")
        return lambda: log.read_text().splitlines()

    return install


def test_a_query_may_begin_with_dashes_and_hits_have_the_promised_fields(hillock, manual):
    (found,) = hillock("search", "--no-cache-dir", "--json", "--limit", 1).rows

    (hit,) = found["hits"]
    assert (found["query"], hit["source"]) == ("--no-cache-dir", str(manual))
    assert hit.keys() >= {"text", "heading", "line", "page", "score"}
    shown = hillock("search", "--no-cache-dir").out
    assert shown.startswith("1. my manual.md")
    assert "--no-cache-dir turns" in shown


@pytest.mark.parametrize(
    ("args", "query"), [(["-chmod", "x"], "-chmod x"), (["--", "--json"], "--json")]
)
def test_no_word_is_taken_for_an_option(hillock, args, query):
    assert hillock("search", "--json", *args).rows == [{"query": query, "hits": []}]
    assert "Usage:" in hillock("search", "-h").out


def test_each_piped_query_gets_exactly_one_line_even_a_bad_one(hillock, manual):
    run = hillock("search", "--json", "-", stdin=b"\n\xff\n" + b"x " * 2000 + b"\nfigs\n")

    assert [(bool(row["hits"]), "error" in row) for row in run.rows] == [
        (False, False),
        (False, True),
        (False, True),
        (True, False),
    ]
    assert run.status == 1


def test_a_piped_query_is_answered_at_once_and_without_a_heavy_import(manual, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "hillock", "search", "--json", "-"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(command, stderr=log, **pipes) as child,
    ):
        print("figs", file=child.stdin, flush=True)
        assert json.loads(child.stdout.readline())["hits"]

    imported = {line.split("|")[-1].strip() for line in (tmp_path / "log").read_text().splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "spacy", "transformers", "requests", "prompt_toolkit"}


def test_search_marks_what_was_replaced_in_a_pipe(hillock):
    hillock("tell", "-", stdin="Orla lives in Tarn.\nOrla moved to Vesk.\n")

    assert "[replaced: Tarn]" in hillock("search", "Orla").out


def test_words_that_nothing_bears_on_find_nothing(hillock, manual):
    rows = hillock("search", "--json", "-", stdin="volcano\nzxqv\narchives\n").rows

    assert [bool(row["hits"]) for row in rows] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "found"),
    [("CACHE  of f", ["cache of f"]), ("o-cache-d", ["o-cache-d"]), ("caches", []), ("c.che", [])],
)
def test_an_exact_search_gives_only_what_holds_the_text(hillock, repl, manual, text, found):
    (row,) = hillock("search", "--exact", "--json", text).rows

    assert [hit["text"][a:b] for hit in row["hits"] for a, b in hit["matches"]] == found
    assert bool(repl(f'/search --limit 2 --exact "{text}"').out) == bool(found)


def test_source_narrows_a_search_and_a_question_everywhere(hillock, repl, manual):
    where = "Where does Ines Varga live?"

    (found,) = hillock("search", "--json", "--source", "user", "cache").rows
    assert [hit["source"] for hit in found["hits"]] == ["user"]
    assert "figs" not in repl('/search --source "my manual.md" cache --limit 9').out
    assert "Porto" in hillock("ask", "--no-llm", "--source", manual, where).out
    assert REFUSAL in hillock("ask", "--source", "user", where).out
    assert repl(f"{where} --source user", f"/ask --source=user {where}").out.count(REFUSAL) == 2
    assert "absent.md" in repl(f"--source absent.md {where}").err


@pytest.mark.parametrize(
    ("typed", "split"),
    [
        (r"--source my\ a.md who is it", ("who is it", "my a.md")),
        ("who's that? --source 'a b.md'", ("who's that?", "a b.md")),
        ("What does --source do?", None),
        ("the --source flag narrows it", None),
        ("--source-dir x y", None),
    ],
)
def test_an_option_counts_only_first_or_last(typed, split):
    assert option(typed, "--source") == (split or (typed, None))


def test_more_shows_the_sections_beside_a_hit_until_it_is_forgotten(repl, manual):
    run = repl("/search turns --limit 1", "/more", "/more 2", "/forget my manual.md", "y", "/more")

    assert all(part in run.out for part in ("one archive", "Delete the folder"))
    assert "'2' is not one of the choices" in run.err
    assert "Ask a question or /search first" in run.err


def test_open_takes_a_hit_to_the_editor_and_explains_a_note(repl, manual, editor):
    arguments = editor("vim")

    run = repl("/search archive", "/open 1", "/search figs", "/open")

    assert arguments()[-1] == str(manual)
    assert "That is a note" in run.err


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("nano", "", ["+7", "FILE"]),
        ("code", "--wait", ["--wait", "--goto", "FILE:7"]),
        ("hx", "", ["FILE:7"]),
        ("kate", "", ["--line", "7", "FILE"]),
        ("unheard of", "", ["FILE"]),
    ],
)
def test_an_editor_gets_its_own_syntax_and_the_name_whole(
    editor, tmp_path, name, options, expected
):
    file = tmp_path / "-a {line} $(touch made); 'b'.md"
    file.touch()
    arguments = editor(name, options)

    open_file(Screen(), Citation("", str(file), line=7))

    assert arguments() == [part.replace("FILE", str(file)) for part in expected]
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("name", "visual", "message"),
    [
        ("gone.md", "vi", "no longer there"),
        ("a.md", " ", "No editor is set"),
        ("a.md", "no-such-editor -w", "not a program"),
        ("a.md", "'vi", "open quote"),
        ("a.md", "false", "status 1"),
        ("a.pdf", "vi", r"a\.pdf, page 3 yourself"),
    ],
)
def test_what_cannot_be_opened_is_explained(tmp_path, monkeypatch, name, visual, message):
    (tmp_path / "a.md").touch()
    (tmp_path / "a.pdf").touch()
    monkeypatch.setenv("VISUAL", visual)
    monkeypatch.delenv("EDITOR", raising=False)
    monkeypatch.setattr("click.launch", lambda _: 1)

    with pytest.raises(InputError, match=message):
        open_file(Screen(), Citation("", str(tmp_path / name), 3))
