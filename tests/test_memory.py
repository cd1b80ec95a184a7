import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import hillock
from hillock import REFUSAL, Conversation, InputError, Memory
from hillock.render import Renderer, Worded

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def rendered(monkeypatch):
    """The evidence that reaches the renderer."""

    def word(self, evidence, *_context):
        calls.append(evidence)
        return Worded("Worded.", True, is_models=True)

    calls = []
    monkeypatch.setattr(Renderer, "word", word)
    return calls


def test_opening_and_listing_load_no_heavy_library(tmp_path):
    script = (
        "import sys, hillock; m = hillock.Memory(sys.argv[1]); list(m.facts()); m.stats();"
        "print(*{'numpy', 'spacy', 'torch', 'requests'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "m.db"], text=True)
    assert loaded.split() == []


def test_every_export_exists_and_the_default_memory_starts_empty(data_home):
    assert all(getattr(hillock, name) for name in hillock.__all__)
    with Memory() as memory:
        assert memory.path.is_relative_to(data_home)
        assert (list(memory.facts()), memory.sources()) == ([], [])


def test_a_memory_of_format_1_opens_answers_and_keeps_its_markers(open_memory, tmp_path):
    memory = open_memory(shutil.copy(FIXTURES / "format-1.db", tmp_path))
    assert memory.ask("Where does Orla live?", llm=False).answers == ("Vesk",)
    assert [fact.object for fact in memory.history("Orla") if fact.retired] == ["Tarn"]
    assert "goats" in memory.ask("Why is the gate locked?", llm=False).text
    (tmp_path / "again.txt").write_text("Ivo owns Kelmill.")
    assert memory.ingest(tmp_path / "again.txt").files[0].facts == 0
    assert memory.tell("Juno likes plums.").added


def test_only_evidence_reaches_the_renderer(memory, rendered):
    memory.tell("Orla lives in Tarn.")
    refusal = memory.ask("Where does Pim live?")
    assert (refusal.text, refusal.model_called, refusal.answers) == (REFUSAL, False, ())
    assert not memory.ask("Where does Orla live?", llm=False).model_called
    assert rendered == []
    assert memory.ask("Where does Orla live?").text == "Worded."


@pytest.mark.parametrize("text", ["", " \n", "why " * 501, "caf\udce9?"])
def test_an_unusable_question_is_refused_as_input(memory, text):
    with pytest.raises(InputError):
        memory.ask(text)


def test_an_unknown_gate_lists_the_choices(memory):
    with pytest.raises(InputError, match="careful, normal, eager"):
        memory.ask("Where does Orla live?", gate="bold")


def test_conversations_are_separate_and_note_stores_nothing(memory):
    memory.tell("Ines works at Brimco.")
    memory.tell("Orla works at Norvik.")
    before, other = list(memory.export()), Conversation()
    asked = {"llm": False, "associate": False}
    assert memory.ask("Where does she work?", conversation=other, **asked).refused
    memory.note("Tell me about Ines.", other)
    assert memory.ask("Where does she work?", conversation=other, **asked).answers == ("Brimco",)
    assert memory.ask("Where does she work?", **asked).answers == ("Norvik",)
    assert list(memory.export()) == before


def test_a_pronoun_picks_neither_of_two_equals(memory):
    def resolved():
        return memory.ask("Where does she live?", llm=False).answers

    memory.tell("Ines lives in Tarn. Tomas lives in Vesk.")
    assert resolved() == ("Vesk",)
    memory.tell("Ines and Tomas own a boat.")
    assert resolved() == ()
    memory.ask("Where does Ines live?", llm=False)
    assert resolved() == ("Tarn",)
    assert len(memory.ask("Who owns a boat?", llm=False).answers) == 2
    assert resolved() == ()


def test_associations_give_the_related_line_and_prime_with_true_facts_only(memory, rendered):
    for statement in ("lives in Tarn", "moved to Vesk", "likes figs", "does not own Kelmill"):
        memory.tell(f"Orla {statement}.")
    memory.tell("Orla works at Brimco.")
    memory.ask("What does Orla like?", llm=False)
    related = memory.ask("Where does Orla work?").related
    assert "Vesk" in related and not {"figs", "Tarn"} & set(related)
    memory.settings = replace(memory.settings, mode="conversational")
    assert memory.ask("Where does Orla work?").text == "Worded. By the way: Orla likes figs."


def test_a_question_does_not_wait_for_a_writer_and_its_turn_is_saved_later(memory, open_memory):
    memory.tell("Orla lives in Tarn.")
    other = open_memory()
    with other._db.write():
        assert memory.ask("Where does Orla live?", llm=False).answers == ("Tarn",)
    memory.close()
    assert other.graph("Orla")[0].weight == pytest.approx(0.15 + 0.15 * 0.85)


def test_silence_fades_a_fact_out_of_the_context_but_not_out_of_answers(memory, clock):
    (old,) = memory.tell("Orla lives in Tarn.").added
    clock.advance(days=135)
    memory.tell("Pim likes figs. Ivo may own Kelmill.")
    assert [(fact.id, fact.strength) for fact in memory.faded()] == [(old.id, 0.125)]
    assert memory.context(100) == "Pim likes figs."
    assert memory.ask("Where does Orla live?", llm=False).answers == ("Tarn",)

    assert memory.confirm(old.id).strength == 0.375
    assert memory.faded() == []
    assert memory.context(100) == "Pim likes figs.\nOrla lives in Tarn."
    assert (memory.context(7), memory.context(0)) == ("Pim likes figs.", "")


def test_a_retired_fact_cannot_be_confirmed(memory):
    memory.tell("Orla lives in Tarn.")
    (old,) = memory.tell("Orla moved to Vesk.").replaced
    with pytest.raises(InputError, match="history"):
        memory.confirm(old.id)


def test_a_merge_joins_repeats_and_settles_rivals(memory):
    memory.tell("Bob lives in Tarn. Bob works at Brimco.")
    memory.tell("Robert lives in Vesk. Robert works at Brimco.")
    memory.merge("Bob", "Robert")
    found = {fact.object: len(fact.citations) for fact in memory.facts("Bob")}
    assert found == {"Vesk": 1, "Brimco": 2}
    assert memory.ask("Where does Bob live?", llm=False).answers == ("Vesk",)
    with pytest.raises(InputError, match="already one"):
        memory.merge("Bob", "Robert")


def test_an_alias_answers_and_cannot_take_another_s_name(memory):
    memory.tell("Orla lives in Tarn. Pim likes figs.")
    memory.alias("Orla", "Ollie")
    assert memory.ask("Where does Ollie live?", llm=False).answers == ("Tarn",)
    assert memory.name("ollie") == "Orla"
    with pytest.raises(InputError, match="/merge"):
        memory.alias("Orla", "Pim")


def test_the_graph_and_recall_stay_bounded_beside_a_hub(memory, tmp_path):
    rows = "".join(f"Worker {n},works at,Brimco\n" for n in range(1_000))
    (tmp_path / "staff.csv").write_text(f"subject,predicate,object\n{rows}")
    memory.import_file(tmp_path / "staff.csv")
    memory.tell("Orla works at Brimco. Orla lives in Tarn. Orla moved to Vesk. Pim lives in Vesk.")

    assert {link.fact.object for link in memory.graph("Orla", depth=1)} == {
        "Brimco",
        "Tarn",
        "Vesk",
    }
    near = [link.fact.subject for link in memory.graph("Orla", limit=30)]
    assert len(near) <= 30 and "Pim" in near
    assert len(memory.graph(limit=30)) == 30
    verified = {guess.object for guess in memory.recall("Orla") if guess.verified}
    assert verified == {"Brimco", "Vesk"}


def test_facts_can_be_forgotten_while_they_are_listed(memory):
    memory.tell("Orla lives in Tarn. Pim likes figs.")
    for fact in memory.facts():
        memory.forget(fact=fact.id)
    assert memory.stats().facts == 0


def test_the_examples_in_the_library_s_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (FIXTURES.parent / "docs" / "library.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 2
    for example in examples:
        exec(example, {})
