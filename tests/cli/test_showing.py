"""How sections, refusals, reasons, hits and replacements look, given the memory's values."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.cli.display import excerpts
from hillock.memory import Memory
from hillock.results import (
    REFUSAL,
    Answer,
    Candidate,
    Citation,
    Entry,
    Learned,
    Replacement,
    Working,
)

STEPS = "Upgrade Zorp by running:\n\n    zorp self update\n\t--to 2"
CITED = Citation(STEPS, "/manual/zorp.md", line=41, heading="Zorp > Upgrading")
SECTION = Answer("How?", "answered", STEPS, (STEPS,), (CITED,), "section", 0.91)
REFUSED = Answer(
    "How much?",
    "refused",
    REFUSAL,
    reason="no such relation",
    notes=("The closest passage gives no price.",),
    near_misses=(replace(CITED, quote="word " * 500), Citation("Zorp is free.", "/a.pdf", 3)),
    candidates=(Candidate("Zorp is free.", "passage", {"confidence": 0.2}, "too uncertain"),),
)


@pytest.fixture
def gives(monkeypatch):
    return lambda method, value: monkeypatch.setattr(Memory, method, lambda *_, **__: value)


def plain(lines):
    return ["".join(p if isinstance(p, str) else p[0] for p in line) for line in lines]


def test_a_section_is_shown_once_with_its_lines_and_its_place_beneath(hillock, gives):
    gives("ask", SECTION)

    assert hillock("ask", "How?").out.splitlines() == [
        *STEPS.replace("\t", "    ").splitlines(),
        "  /manual/zorp.md:41  Zorp > Upgrading",
    ]
    (line,) = hillock("ask", "-", stdin="How?\n").out.splitlines()
    assert (line.count("zorp self update"), line.endswith("(zorp.md:41)")) == (1, True)


def test_a_narrow_terminal_wraps_prose_and_never_breaks_a_command(hillock, gives, monkeypatch):
    prose, command = (
        "Run this when " + "all is well and " * 4 + "wait:",
        "zorp" + " --go" * 20 + " .",
    )
    gives("ask", replace(SECTION, text=f"{prose}\n{command}"))
    for name, value in (("FORCE_COLOR", "1"), ("TERM", "xterm"), ("COLUMNS", "40")):
        monkeypatch.setenv(name, value)

    out = hillock("ask", "How?").out

    assert (command in out, prose in out) == (True, False)


def test_citations_are_numbered_only_where_there_are_several(hillock, gives):
    one, two = Citation("Red.", "/a.md", line=2), Citation("Blue.", "user", told="2026-01-02")
    answer = Answer("Which?", "answered", "Red and blue.", ("red", "blue"), (one, two), "fact")

    gives("ask", answer)
    assert hillock("ask", "Which?").out.splitlines()[1:] == [
        '  1. "Red." (a.md:2)',
        '  2. "Blue." (told on 2026-01-02)',
    ]
    gives("ask", replace(answer, evidence=(one,)))
    assert hillock("ask", "Which?").out.splitlines()[1:] == ['  "Red." (a.md:2)']


def test_a_refusal_gives_people_words_and_scripts_the_code(hillock, gives):
    gives("ask", REFUSED)

    lines = hillock("ask", "How much?").out.splitlines()

    assert lines[:3] == [REFUSAL, f"  {REFUSED.notes[0]}", "  Closest passages (not an answer):"]
    assert lines[3].endswith('word …" (zorp.md:41)')
    assert len(lines[3]) < 200
    assert lines[4:] == ['    2. "Zorp is free." (a.pdf, page 3)']
    assert hillock("ask", "-", stdin="How much?").out == f"{REFUSAL} {REFUSED.notes[0]}\n"
    assert hillock("ask", "--json", "How much?").rows[0]["reason"] == "no such relation"


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (SECTION, ["by quoting a section", "91% sure", "Ollama was not called"]),
        (REFUSED, ["refused. The closest passage gives no price.", "not sure enough."]),
        (replace(SECTION, route="fact", model_called=True), ["stored fact", "Ollama was called"]),
    ],
)
def test_why_gives_sentences_and_no_signals(repl, gives, answer, said):
    gives("ask", answer)

    sentences = repl("How?", "/why").out.split("You asked")[1]

    assert [part for part in [answer.question, *said] if part not in sentences] == []
    assert "no such relation" not in sentences and "0.2" not in sentences


def test_the_reply_to_a_note_gives_its_id_its_day_and_what_it_replaced(hillock, gives):
    old = Citation("flat 4 at Tarn", "user", told="2026-01-02")
    replacements = (Replacement(7, "flat 4", old, True), Replacement(9, "Tarn", old, False))
    plan = Entry(1, "plan", "move on Friday at 9", "user", 5, "2026-06-19", time="09:00")
    gives("tell", Learned(replacements=replacements, note=5, entries=(plan,)))

    assert hillock("tell", "move on Friday at 9").out.splitlines() == [
        "Kept as note 5.",
        "  Planned: Fri 19 June 2026 09:00",
        '  Replaced: flat 4 in "flat 4 at Tarn" [replacement 7]',
        '  This may replace Tarn in "flat 4 at Tarn" (told on 2026-01-02) [replacement 9]',
        "    `hillock settle 9 yes` replaces it, and `hillock settle 9 no` keeps both.",
    ]


@pytest.fixture
def terminal(monkeypatch):
    for name, value in (("FORCE_COLOR", "1"), ("TERM", "xterm"), ("COLUMNS", "80")):
        monkeypatch.setenv(name, value)


def test_a_total_shows_its_notes_and_its_working(hillock, gives):
    notes = tuple(Citation(f"fuel £{n}", "user", told=f"2026-06-0{n}") for n in (1, 2))
    working = Working("sum", "2 notes", 2)
    total = Answer("?", "answered", "£3, the sum of 2 notes.", ("£3",), notes, "computed")
    gives("ask", replace(total, working=working, understood="how much on fuel?"))

    assert hillock("ask", "and fuel?").out.splitlines() == [
        "Understood as: how much on fuel?",
        "£3, the sum of 2 notes.",
        '  1. "fuel £1" (2026-06-01)',
        '  2. "fuel £2" (2026-06-02)',
    ]
    (reply,) = hillock("ask", "--json", "and fuel?").rows
    assert reply["working"] == {"operation": "sum", "applied_to": "2 notes", "rows": 2, "table": []}


def test_a_grouping_is_a_table_with_bars_only_at_a_terminal(hillock, gives, request):
    table = (("[b]Shop", "Total"), ("Aldi", "£5.00"), ("Spar", "£120.00"))
    row = Citation("Aldi | £5.00", "/bank.csv", line=2, columns=("Shop", "Paid"))
    grouped = Answer("?", "answered", "By shop.", ("a",), (row,), "computed")
    gives("ask", replace(grouped, working=Working("group", "Paid", 1, table)))

    assert hillock("ask", "by shop?").out.splitlines()[1:] == [
        "  [b]Shop    Total",
        "  Aldi       £5.00",
        "  Spar     £120.00",
        "  (bank.csv:2)",
    ]
    request.getfixturevalue("terminal")
    assert [line.count("█") for line in hillock("ask", "?").out.splitlines()[2:4]] == [1, 24]


def test_a_cited_row_stands_under_its_headers_and_a_shell_pipe_does_not(hillock, gives, tmp_path):
    (tmp_path / "shop.csv").write_text("Item,Price\nKettle,£24.00\nToaster,£131.50\n")
    hillock("ingest", "shop.csv")

    lines = hillock("ask", "--no-llm", "What is the price of the toaster?").out.splitlines()

    assert [line.split() for line in lines[1:3]] == [
        ["Item", "Price"],
        ["Toaster", "£131.50", "(shop.csv:3)"],
    ]
    gives("ask", replace(SECTION, route="passage", evidence=(Citation("ls | wc", "/a.md"),)))
    assert '"ls | wc"' in hillock("ask", "How?").out


@pytest.mark.parametrize("skipped", [False, True])
def test_the_value_is_on_the_screen_before_ollama_is_waited_for(
    hillock, monkeypatch, capsys, terminal, skipped
):
    plain = Answer("?", "answered", "£612", ("£612",), (Citation("paid £612", "/a.md"),), "passage")
    before = []

    def ask(self, question, early, **_):
        early(plain)
        before.append(capsys.readouterr().out)
        if skipped:
            raise KeyboardInterrupt
        return replace(plain, text="Your cover is £612.", model_called=True)

    monkeypatch.setattr(Memory, "ask", ask)
    run = hillock("ask", "How much?")

    assert "paid £612" in before[0]
    assert (run.status, run.out) == (0, "" if skipped else "Your cover is £612.\n")


def test_a_long_section_is_cut_to_the_lines_around_its_match():
    text = "\n".join(f"  step {number}" for number in range(100))
    start = text.index("step 50")

    lines = plain(excerpts.cut(text, [(start, start + 7)]))

    assert lines == ["…", *(f"  step {number}" for number in range(48, 53)), "…"]


def test_what_was_replaced_is_marked_on_each_of_its_lines():
    lines = plain(excerpts.whole("pin 48\n21 now", [(4, 5)], [(4, 9)]))

    assert lines == ["pin [replaced: 48]", "[replaced: 21] now"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["word ", "x" * 99, "\n", " " * 70, "OLD ", "\r\n"]), max_size=80))
def test_a_cut_is_short_shows_the_match_and_leaves_no_replaced_word_bare(parts):
    half = len(parts) // 2
    before = "".join(parts[:half]) + " "
    text = before + "NEEDLE " + "".join(parts[half:])
    old = [(at, at + 3) for at in range(len(text)) if text.startswith("OLD", at)]

    lines = excerpts.cut(text, [(len(before), len(before) + 6)], old)

    assert ("NEEDLE", excerpts.MATCH_STYLE) in [part for line in lines for part in line]
    shown = "".join(plain(lines)).replace("[replaced: OLD]", "")
    assert not set(shown) & {"O"}
    assert len("".join(shown.split())) <= excerpts.MAX_CHARS + 10
