"""Which source is believed when they differ."""

import pytest


@pytest.fixture
def read(memory, tmp_path):
    def read_(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        assert not memory.ingest(tmp_path / name).failed

    return read_


@pytest.mark.parametrize("user_first", [True, False])
def test_the_user_outranks_a_document(memory, read, user_first):
    steps = [
        lambda: memory.tell("Orla lives in Vesk."),
        lambda: read("a.txt", "Orla lives in Tarn."),
    ]
    for step in steps if user_first else steps[::-1]:
        step()
    assert memory.ask("Where does Orla live?", llm=False).answers == ("Vesk",)


def test_undated_documents_that_disagree_are_both_shown(memory, read):
    read("a.txt", "Sefa leads Norvik.")
    read("b.txt", "Ivo leads Norvik.")
    answer = memory.ask("Who leads Norvik?", llm=False)
    assert sorted(answer.answers) == ["Ivo", "Sefa"]
    assert len({citation.source for citation in answer.evidence}) == 2
    assert "disagree" in answer.notes[0]


@pytest.mark.parametrize("order", [1, -1])
def test_their_own_dates_settle_it_whichever_is_read_first(memory, read, order):
    for day, who in [("2020-01-05", "Sefa"), ("2024-01-05", "Ivo")][::order]:
        read(f"{who}.md", f"---\ndate: {day}\n---\n\n{who} leads Norvik.\n")
    assert memory.ask("Who leads Norvik?", llm=False).answers == ("Ivo",)


def test_a_relative_date_counts_from_the_documents_own(memory, read):
    read("note.md", "---\ndate: 2021-03-10\n---\n\nBex arrived yesterday.\n")
    assert memory.ask("When did Bex arrive?", llm=False).answers == ("9 March 2021",)


@pytest.mark.parametrize(
    "text", ['Dov said: "I keep goats."', '"I keep goats," Dov wrote.', "Dov: I keep goats."]
)
def test_a_quoted_i_is_not_the_user(memory, read, text):
    read("letter.txt", text)
    assert memory.ask("What do I keep?", llm=False).refused
    memory.tell("I keep bees.")
    assert memory.ask("What do I keep?", llm=False).answers == ("bees",)


def test_a_documents_we_and_a_regnal_number_are_not_the_user(memory, read):
    read("paper.txt", "We define two classes. King Olaf I founded Tarn. I keep bees.")
    assert [fact.object for fact in memory.facts("I")] == ["bees"]


@pytest.mark.parametrize(
    ("text", "question", "outdated"),
    [
        (
            "The mooring fee was set at £90. A vote in May raised it to £120.",
            "What is the mooring fee?",
            "£90",
        ),
        ("Pia Roe has taken over from Ivo Kell as treasurer.", "Who is the treasurer?", "Ivo Kell"),
        ("Ivo Kell owns the ferry. That was a mistake.", "Who owns the ferry?", "Ivo Kell"),
    ],
)
def test_a_document_can_take_back_its_own_words(memory, read, text, question, outdated):
    read("minutes.txt", f"{text} The harbour opened in 1902.")
    assert outdated not in " ".join(memory.ask(question, llm=False).answers)
    assert memory.ask("When did the harbour open?", llm=False).answers == ("1902",)


def test_a_table_row_answers_by_its_columns(memory, read):
    read(
        "huts.md",
        "| Hut | Site warden | Beds | Opened |\n|---|---|---|---|\n"
        "| Tarn | Ivo Kell | 12 | 1990 |\n| Vesk | Pia Roe | 30 | 2005 |\n",
    )
    for question, expected in [
        ("Who is the warden of Vesk?", "Pia Roe"),
        ("How many beds does the Tarn hut have?", "12"),
        ("Which hut opened in 2005?", "Vesk"),
    ]:
        assert memory.ask(question, llm=False).answers == (expected,)


@pytest.mark.parametrize(
    ("label", "question"),
    [
        ("writtenBy", "Who is the author of Saltwind?"),
        ("has_author", "Who wrote Saltwind?"),
        ("author", "Saltwind was written by whom?"),
        ("published_by", "Who is the publisher of Saltwind?"),
        ("illustrator", "Who illustrated Saltwind?"),
        ("cover artist", "Who is Saltwind's cover artist?"),
    ],
)
def test_an_imported_predicate_answers_in_other_words(memory, tmp_path, label, question):
    (tmp_path / "t.csv").write_text(f"subject,predicate,object\nSaltwind,{label},Pia Roe\n")
    memory.import_file(tmp_path / "t.csv")
    assert memory.ask(question, llm=False).answers == ("Pia Roe",)
    assert memory.ask("Who translated Saltwind?", llm=False).refused
    assert [fact.predicate for fact in memory.facts()] == [label]


def test_the_user_outranks_an_import(memory, tmp_path):
    memory.tell("Orla lives in Vesk.")
    (tmp_path / "t.csv").write_text(
        "subject,predicate,object\nOrla,lives_in,Tarn\nPia,lives_in,Tarn\n"
    )
    memory.import_file(tmp_path / "t.csv")
    assert memory.ask("Who lives in Tarn?", llm=False).answers == ("Pia",)
