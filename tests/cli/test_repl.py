"""The REPL, with piped input."""

from datetime import UTC, datetime, timedelta

import pytest

from hillock.cli.repl.arguments import pair
from hillock.cli.repl.handlers import DEMO_QUESTIONS
from hillock.cli.repl.table import COMMANDS
from hillock.memory import Memory
from hillock.results import REFUSAL


def objects(hillock):
    return {fact["object"] for fact in hillock("facts", "--json").rows}


def test_questions_need_no_capitals_or_mark_and_are_never_stored(repl, hillock):
    run = repl("Ines lives in Porto.", "where does ines live", "cello teacher")

    assert '"Ines lives in Porto." (told on ' in run.out
    assert hillock("stats", "--json").rows[0]["sentences"] == 1


def test_a_refusal_shows_its_reason_and_marks_what_is_near_as_no_answer(repl):
    repl("Ansel was born in Tarn.")

    lines = repl("Where did Ansel die?").out.splitlines()

    assert lines[0] == REFUSAL
    assert lines[1].startswith("  ") and lines[1].endswith(".")
    assert lines[2].endswith("(not an answer):")
    assert "Ansel was born in Tarn." in lines[3]


def test_a_correction_says_what_it_replaced_and_undo_takes_it_back(repl, hillock):
    run = repl("Orla lives in Tarn.", "Orla moved to Vesk.", "/history Orla", "/undo")

    assert 'Kept as note 2.\n  Replaced: Tarn in "Orla lives in Tarn."' in run.out
    assert "retired" in run.out
    assert objects(hillock) == {"Tarn"}


def test_why_says_how_it_was_answered_and_only_json_has_the_scores(repl, hillock):
    run = repl("Ines lives in Porto.", "Where does Ines live?", "/why")

    assert "answered from a stored fact" in run.out
    assert '"Ines lives in …": it answers the question.' in run.out
    (reply,) = hillock("ask", "--json", "--no-llm", "Where does Ines live?").rows
    assert reply["candidates"][0]["scores"]["relation"] == 1 and "relation" not in run.out


def test_related_items_are_three_named_things_at_most(repl):
    notes = ["likes figs", "owns Kelmill", "knows Pim", "lives in Tarn", "was born in Vesk"]
    repl(*(f"Orla {note}." for note in notes), "Orla works at Brimco.", "What does Orla like?")

    related = repl("Where does Orla work?").out.partition("Related: ")[2].strip().split(", ")

    assert len(related) == 3 and set(related) < {"Kelmill", "Pim", "Tarn", "Vesk"}


def test_a_refusals_nearby_facts_are_on_its_subject(hillock):
    hillock("tell", "-", stdin="Pim works at Brimco.\nPim likes figs.\n")

    def nearby(question):
        return [fact["text"] for fact in hillock("ask", "--json", question).rows[0]["nearby"]]

    assert nearby("What is the phone number of Brimco?") == []
    assert "Pim works at Brimco." in nearby("Where was Pim born?")


@pytest.mark.parametrize(
    "typed", ["my notes.txt", '"my notes.txt"', r"my\ notes.txt", "~/my notes.txt", "my *.txt"]
)
def test_ingest_takes_a_path_as_people_type_it(repl, notes, monkeypatch, typed):
    monkeypatch.setenv("HOME", str(notes.parent))

    assert "Read 1 file" in repl(f"/ingest {typed}").out


def test_the_demo_answers_its_own_questions_and_can_be_taken_out(repl, hillock):
    run = repl("/demo", *DEMO_QUESTIONS)

    assert REFUSAL not in run.out
    assert all(value in run.out for value in ("Maren Oskeld", "Dunmarrow", "9 euros"))
    repl("/forget demo.md", "y")
    assert objects(hillock) == set()


@pytest.mark.parametrize("command", ["/reset", "/forget Ines", "/forget 1", "/forget source user"])
def test_erasing_asks_first_and_an_unrelated_line_is_not_taken_as_the_reply(repl, hillock, command):
    repl("Ines lives in Porto.", command, "n", command, "Pim likes figs.", command)
    assert objects(hillock) == {"Porto", "figs"}

    repl(command, "y")
    assert "Porto" not in objects(hillock)


def test_why_does_not_bring_back_what_was_forgotten(repl):
    run = repl("Ines lives in Porto.", "Where does Ines live?", "/forget Ines", "y", "/why")

    assert "Porto" not in run.out.split("Erased")[1]
    assert "Ask a question first" in run.err


def test_faded_facts_can_be_confirmed_forgotten_or_left(repl):
    with Memory(clock=lambda: datetime.now(UTC) - timedelta(days=400)) as memory:
        memory.tell("Ines lives in Porto. Pim likes figs. Ivo owns Kelmill.")

    assert "3 faded facts." in repl("/faded", "c", "f", "y", "s").out

    with Memory() as memory:
        assert (len(list(memory.facts())), len(memory.faded())) == (2, 1)


def test_merge_and_alias_mend_identity(repl):
    repl("Mina Roe lives in Tarn.", "Wilhelmina Stagg works at Brimco.")

    run = repl(
        "/merge Wilhelmina Stagg into Mina Roe", "/alias Mina Roe as Billie", "/facts Billie"
    )

    assert all(value in run.out for value in ("Tarn", "Brimco"))


def test_quotes_keep_a_joiner_inside_a_name():
    assert pair('"Dip into Art" into Dip', "into") == ("Dip into Art", "Dip")
    assert pair("Mina Billie", "as") == ("Mina", "Billie")


def test_a_predicate_set_to_many_keeps_both_values(repl, hillock):
    repl("Orla lives in Tarn.", "/predicate lives in many", "Orla lives in Vesk.")

    assert objects(hillock) == {"Tarn", "Vesk"}


def test_use_keeps_memories_apart(repl, hillock):
    run = repl(
        "Ines lives in Porto.", "/use work", "Pim likes figs.", "Where does Ines live?", "/use"
    )

    assert REFUSAL in run.out
    assert "Named memories: default, work" in run.out
    assert objects(hillock) == {"Porto"}


def test_recall_marks_its_guesses_as_not_answers(repl):
    out = repl("Ines lives in Porto.", "/recall Ines").out

    assert "Porto" in out.split("(not answers)")[1]


def test_settings_change_and_a_wrong_one_lists_the_choices(repl):
    run = repl("/gate careful", "/mode strict", "/gate lax", "/stats")

    assert "careful, normal, eager" in run.err
    assert "gate careful, mode strict" in run.out
    assert "device" in run.out


def test_model_lists_and_switches_among_the_local_models(hillock, monkeypatch):
    monkeypatch.setattr("hillock.render.ollama.local_models", lambda _: ["tiny:1b", "big:latest"])

    run = hillock(stdin="/model\n/model big\n/model absent\n/model\n")

    assert [line.split()[1] for line in run.out.splitlines()] == ["tiny:1b", *["big:latest"] * 2]
    assert "no local model 'absent'. It has: tiny:1b, big:latest." in run.err
    assert "ollama pull" in hillock("--model", "absent", "doctor").out


def test_forget_takes_a_folder_by_its_path(repl, hillock, notes):
    repl("Pim likes figs.", f"/ingest {notes}", f"/forget {notes.parent}", "y")

    assert objects(hillock) == {"figs"}


@pytest.mark.parametrize("argument", ["", "'", "\x1b", "no such thing", "9" * 30, "x into x"])
def test_no_argument_to_any_command_ends_the_repl(repl, argument):
    lines = [f"{name} {argument}" for name in COMMANDS if name not in ("/exit", "/demo")]

    run = repl(*lines, "/fcats", "Ines lives in Porto.")

    assert "Did you mean /facts?" in run.err
    assert run.out.splitlines()[-1].startswith("Kept as note")
    assert run.status == 1


def test_exit_leaves_the_later_lines_unread(repl, hillock):
    run = repl("help", "exit", "Ines lives in Porto.")

    assert all(command.usage in run.out for command in COMMANDS.values())
    assert (run.status, objects(hillock)) == (0, set())
