"""The command line that scripts rely on."""

import time

import pytest

from hillock.results import REFUSAL


def values(hillock, question, *flags):
    return hillock("ask", "--json", "--no-llm", *flags, question).rows[0]["answers"]


def test_an_answer_in_json_has_the_promised_fields(hillock, notes):
    assert hillock("ingest", notes).status == 0

    run = hillock("ask", "--json", "--no-llm", "Where does Ines Varga live?")

    (reply,) = run.rows
    assert (run.status, run.err) == (0, "")
    assert reply["question"] == "Where does Ines Varga live?"
    assert (reply["status"], reply["answers"], reply["route"]) == ("answered", ["Porto"], "fact")
    assert (reply["reason"], reply["model_called"]) == (None, False)
    assert "Porto" in reply["text"]
    assert reply["ms"] > 0
    (evidence,) = reply["evidence"]
    assert evidence["quote"] == "Ines Varga lives in Porto."
    assert (evidence["source"], evidence["page"]) == (str(notes), None)


def test_a_refusal_is_a_result_and_exits_zero(hillock):
    run = hillock("ask", "--json", "Where does Ines live?")

    (reply,) = run.rows
    assert (run.status, run.err) == (0, "")
    assert (reply["status"], reply["answers"], reply["text"]) == ("refused", [], REFUSAL)
    assert (reply["route"], reply["model_called"]) == (None, False)


def test_piped_statements_are_one_conversation_and_piped_questions_are_not(hillock):
    hillock("tell", "-", stdin="Ines Varga works at Brimco.\n\nShe lives in Porto.\n")

    run = hillock(
        "ask",
        "--json",
        "--no-llm",
        "-",
        stdin="Where does Ines Varga live?\nWhere does she work?\n",
    )

    assert [reply["answers"] for reply in run.rows] == [["Porto"], []]


@pytest.mark.parametrize("flags", [["--json"], []])
def test_each_piped_line_gets_exactly_one_line_even_a_bad_one(hillock, flags):
    hillock("tell", "Ines lives in Porto.")
    lines = [b"", b"\xff\xfe?", b"why " * 600, "a\u2028b\x0cc".encode(), b"Where does Ines live?"]

    run = hillock("ask", "--no-llm", *flags, "-", stdin=b"\r\n".join(lines))

    out = run.out.splitlines()
    assert [REFUSAL in line for line in out] == [True, True, True, True, False]
    assert "Porto" in out[-1]
    assert run.status == 1
    assert [line[:14] for line in run.err.splitlines()] == ["Error: Line 2:", "Error: Line 3:"]


def test_an_undecodable_statement_is_named_and_the_rest_are_learned(hillock):
    run = hillock(
        "tell",
        "-",
        stdin=b"\xef\xbb\xbfInes lives in Porto.\nZo\xeb lives in Tarn.\nPim likes figs.\n",
    )

    assert run.status == 1
    assert "Line 2" in run.err
    assert {fact["subject"] for fact in hillock("facts", "--json").rows} == {"Ines", "Pim"}


def test_without_ollama_the_answers_come_with_one_notice(hillock):
    hillock("tell", "Ines lives in Porto.")

    run = hillock("ask", "--json", "-", stdin="Where does Ines live?\n" * 3)

    assert [reply["answers"] for reply in run.rows] == [["Porto"]] * 3
    assert (run.status, run.err.count("ollama serve")) == (0, 1)


def test_as_of_answers_with_what_held_then(hillock):
    hillock("tell", "-", stdin="Orla moved to Tarn in 2015.\nOrla moved to Vesk in 2022.\n")

    assert values(hillock, "Where does Orla live?", "--as-of", "2018-06-01") == ["Tarn"]
    assert values(hillock, "Where does Orla live?") == ["Vesk"]


def test_one_bad_file_sets_the_status_and_the_rest_are_read(hillock, notes, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"not a PDF")

    run = hillock("ingest", "broken.pdf", notes)

    assert run.status == 1
    assert "broken.pdf" in run.err
    assert "Read 1 file (2 sentences, 2 facts), 1 failed." in run.out
    assert "1 unchanged" in hillock("ingest", notes).out


def test_watch_reports_an_edit_once_and_stops_at_ctrl_c(hillock, notes, monkeypatch):
    hillock("ingest", notes)
    pauses = [lambda: notes.write_text("Ines Varga lives in Braga.\n"), lambda: None]
    sleep = time.sleep

    def pause(seconds):
        if seconds != 77:
            return sleep(seconds)
        if not pauses:
            raise KeyboardInterrupt
        return pauses.pop(0)()

    monkeypatch.setattr(time, "sleep", pause)
    run = hillock("sync", "--watch", "--interval", 77)

    assert run.status == 0
    assert [line[:6] for line in run.out.splitlines()] == ["Read 0", "Read 1"]
    assert values(hillock, "Where does Ines Varga live?") == ["Braga"]


def test_facts_says_when_its_list_is_cut_and_json_is_never_cut(hillock, tmp_path):
    rows = "".join(f"Crate {n},holds,Part {n}\n" for n in range(210))
    (tmp_path / "crates.csv").write_text("subject,predicate,object\n" + rows)
    assert "Imported 210 facts" in hillock("import", "crates.csv").out

    cut = hillock("facts")

    assert (len(cut.out.splitlines()), "--limit 0" in cut.err) == (200, True)
    assert len(hillock("facts", "--limit", 0).out.splitlines()) == 210
    assert len(hillock("facts", "--json").rows) == 210
    assert [fact["object"] for fact in hillock("facts", "Crate 7", "--json").rows] == ["Part 7"]


@pytest.mark.parametrize(
    ("flags", "terminal", "reply", "status", "left"),
    [
        ([], False, "y\n", 1, 1),
        ([], True, "\n", 0, 1),
        ([], True, "y\n", 0, 0),
        (["--yes"], False, "", 0, 0),
    ],
)
def test_forget_erases_only_with_consent(hillock, flags, terminal, reply, status, left):
    hillock("tell", "Ines lives in Porto.")
    (fact,) = hillock("facts", "--json").rows

    run = hillock("forget", "--fact", fact["id"], *flags, stdin=reply, terminal=terminal)

    assert run.status == status
    assert flags or "Ines lives in Porto" in run.out
    assert len(hillock("facts", "--json").rows) == left


def test_forgotten_text_is_read_again_only_with_restore(hillock, notes):
    hillock("ingest", notes)
    hillock("forget", "--source", notes.name, "--yes")

    hillock("ingest", notes)
    assert hillock("facts", "--json").rows == []
    hillock("ingest", "--restore", notes)
    assert len(hillock("facts", "--json").rows) == 2


def test_an_export_and_a_backup_both_keep_the_history(hillock, tmp_path):
    hillock("tell", "-", stdin="Zoë lives in Tarn.\nZoë moved to Vesk.\n")
    (tmp_path / "all.jsonl").write_text(hillock("export").out, encoding="utf-8")
    hillock("--db", "imported.db", "import", "all.jsonl")
    hillock("backup", "copy.db")

    for db in ("imported.db", "copy.db"):
        past = hillock("--db", db, "history", "Zoë", "--json").rows
        assert {fact["object"]: bool(fact["retired"]) for fact in past} == {
            "Tarn": True,
            "Vesk": False,
        }


def test_extract_gives_the_words_as_written_and_stores_nothing(hillock, notes, tmp_path):
    run = hillock("--db", "unused.db", "extract", "--json", "--extractor", "parser", notes)

    first = run.rows[0]
    assert first["sentence"] == "Ines Varga lives in Porto."
    assert " ".join(first["words"]) == "Ines Varga lives in Porto"
    assert not (tmp_path / "unused.db").exists()


def test_the_listings_show_what_was_ingested(hillock, notes, tmp_path):
    hillock("ingest", notes)

    assert hillock("stats", "--json").rows[0]["facts"] == 2
    assert "2 current" in hillock("stats").out
    assert [source["name"] for source in hillock("sources", "--json").rows] == [str(notes)]
    assert str(notes) in hillock("sources").out
    assert "Porto" in hillock("context", "--budget", 100).out
    assert hillock("graph", "ines varga").out.splitlines() == [
        "Ines Varga",
        "└── Ines Varga lives in Porto.",
    ]
    assert hillock("graph", "--out", "all.html").status == 0
    assert "Brimco" in (tmp_path / "all.html").read_text(encoding="utf-8")


def test_doctor_warns_of_ollama_and_fails_on_a_damaged_memory(hillock, tmp_path):
    (tmp_path / "bad.db").write_bytes(b"not a database" * 100)

    sound, damaged = hillock("doctor"), hillock("--db", "bad.db", "doctor")

    assert sound.status == 0
    assert [line.split()[0] for line in sound.out.splitlines()] == ["ok", "ok", "warning"]
    assert damaged.status == 1
    assert damaged.out.startswith("problem memory:")
