"""Short values from documents, with the real models: what is answered and what is blocked."""

import pytest

from hillock import Conversation, Memory
from hillock.models import document_reader, note_reader, ranker

GUIDE = """\
# Harrow Pottery guide

## The kiln

The KL-20 kiln weighs 84 kg. To cancel a firing, hold the STOP button. The spring sale was
postponed because the roof leaked. The studio does not sell raw clay.

## People

Ottilie Brandreth trained Caspar Wend. Ottilie Brandreth was born in Lowick in 1961.
There is a rumour that Caspar Wend bought the old mill.

## Classes

Each student receives:

- an apron
- a sponge
- a trimming knife

| Room | Tutor | Wheels |
|---|---|---|
| Loft | Petra Noakes | 6 |
| Barn | Emil Sarto | 11 |
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pottery")
    (folder / "guide.md").write_text(GUIDE, encoding="utf-8")
    with Memory(folder / "memory.db") as memory:
        memory.ingest(folder / "guide.md")
        memory.tell("Sunil Achterberg lives in Tarn.")
        memory.tell("Sunil Achterberg moved to Vesk.")

        def ask(text, gate="normal"):
            return memory.ask(text, conversation=Conversation(), llm=False, gate=gate)

        yield ask


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("How heavy is the KL-20 kiln?", "84 kg"),
        ("How do I cancel a firing?", "STOP button"),
        ("Why was the spring sale postponed?", "roof leaked"),
        ("who trained caspar wend", "Ottilie Brandreth"),
        ("Who is the tutor in the Barn room?", "Emil Sarto"),
    ],
)
def test_a_span_answers_with_its_sentence_as_written(ask, question, wanted):
    verdict = ask(question)

    assert wanted in verdict.answers[0]
    assert wanted in verdict.evidence[0].quote
    assert verdict.evidence[0].quote in " ".join(GUIDE.split())


def test_a_list_is_answered_whole(ask):
    verdict = ask("What does each student receive?")

    assert verdict.answers == ("an apron", "a sponge", "a trimming knife")


@pytest.mark.parametrize(
    "question",
    [
        "How much does the KL-30 kiln weigh?",
        "Where was Marcus Brandreth born?",
        "Who trained Caspar Wend in 1999?",
        "Whom did Caspar Wend train?",
        "Who bought the old mill?",
    ],
)
def test_vetoes_hold_even_at_the_eager_gate(ask, question):
    assert ask(question, "eager").refused


def test_what_is_denied_is_never_a_value(ask):
    """The eager gate may quote the section, which then shows the denial."""
    assert ask("What does the studio sell?").refused
    assert ask("What does the studio sell?", "eager").route in (None, "section")


def test_a_retired_sentence_neither_answers_nor_shows_as_a_near_miss(ask):
    assert "Tarn" not in repr(ask("Where does Sunil Achterberg live?", "eager"))


def test_no_needs_a_stated_denial(ask):
    def verdict(question):
        found = ask(question, "eager")
        return found.answers if found.route in ("fact", "passage") else None

    assert verdict("Did Ottilie Brandreth train Caspar Wend?") == ("yes",)
    assert verdict("Does the studio sell raw clay?") == ("no",)
    assert verdict("Does the studio sell glaze?") is None
    assert verdict("Did Caspar Wend train Ottilie Brandreth?") is None
    assert verdict("Did Caspar Wend buy the old mill?") is None


def test_a_close_refusal_offers_the_nearest_sentence(ask):
    assert "born in Lowick" in ask("Where did Ottilie Brandreth die?").near_misses[0].quote


def test_no_model_runs_when_nothing_relevant_is_stored(ask, monkeypatch):
    monkeypatch.delattr(document_reader, "read")
    monkeypatch.delattr(note_reader, "read")
    monkeypatch.delattr(ranker, "score")

    assert ask("Who painted Guernica?").refused


def test_search_operators_in_a_question_stay_text(ask):
    assert ask('body: NEAR("glaze* OR NOT ^x) -"').refused
