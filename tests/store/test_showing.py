"""Which facts are shown away from their sentences, and what becomes of the others."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.english.standalone import Cut, field_stands_alone, needs_no_document, stands_alone

PLAIN = [
    "Odile Varn runs the Kestrel Bakery.",
    "The oven was installed in 2019.",
    "Deliveries arrive on Tuesdays.",
    "The van does not carry passengers.",
    "Odile Varn might open a second shop.",
]
DEPENDENT = [
    "This keeps the crust soft.",
    "The timer rings when the loaves are brown.",
    "Ask Odile Varn whether the mixer needs oil.",
    "The dough should feel sticky.",
    "Our ovens reward patience.",
    "Two lemons, zested",
    "The tray left by the door goes to the cellar unless it is wet.",
]


@pytest.fixture
def read(memory, tmp_path):
    def read_(*paragraphs, name="notes.md"):
        (tmp_path / name).write_text("\n\n".join(paragraphs), encoding="utf-8")
        memory.ingest(tmp_path / name)

    return read_


def texts(facts):
    return [fact.text for fact in facts]


def test_plain_statements_are_shown_and_cuts_that_lean_on_their_page_are_not(memory, read):
    read(*PLAIN, *DEPENDENT[:5])
    assert texts(memory.facts()) == [*PLAIN[:-1], f"Unconfirmed: {PLAIN[-1]}"]
    assert memory.stats().facts > len(PLAIN) + 3


def test_in_intricate_prose_a_fact_has_to_name_what_it_is_about(memory, read):
    read(*DEPENDENT, *PLAIN[:2])
    assert texts(memory.facts()) == PLAIN[:1]


def test_a_hidden_fact_is_in_no_view_but_history_and_can_be_forgotten(memory, read, clock):
    read(PLAIN[0], "Odile Varn likes that oven.")
    hidden = memory.history("Odile Varn")[-1]
    assert hidden.text == "Odile Varn likes that oven."

    assert texts(memory.facts("Odile Varn")) == PLAIN[:1]
    assert texts(link.fact for link in memory.graph()) == PLAIN[:1]
    assert texts(link.fact for link in memory.graph("Odile Varn")) == PLAIN[:1]
    assert memory.context(500) == PLAIN[0]
    assert {guess.object for guess in memory.recall("Odile Varn")} == {"the Kestrel Bakery"}
    assert texts(memory.ask("Where was Odile Varn born?", llm=False).nearby) == PLAIN[:1]
    clock.advance(days=5_000)
    assert texts(memory.faded()) == PLAIN[:1]

    memory.forget(fact=hidden.id)
    assert hidden.text not in texts(memory.history("Odile Varn"))


def test_what_is_told_or_in_a_table_is_always_shown(memory, read):
    read(DEPENDENT[3], "| Item | Note |\n|---|---|\n| this one | yours |")
    assert len(texts(memory.facts())) == 1
    memory.tell(DEPENDENT[3])
    assert DEPENDENT[3] in texts(memory.facts())


def test_a_limit_fills_past_any_number_of_hidden_facts(memory, read):
    noise = [f"Odile Varn likes that {n}-litre bowl." for n in range(2, 202)]
    read(*noise[:70], PLAIN[0], *noise[70:])
    assert memory.stats().facts > 100
    assert texts(memory.facts(limit=1)) == PLAIN[:1]
    assert texts(link.fact for link in memory.graph(limit=1)) == PLAIN[:1]
    assert texts(link.fact for link in memory.graph("Odile Varn", limit=1)) == PLAIN[:1]
    assert texts(memory.ask("Where was Odile Varn born?", llm=False).nearby) == PLAIN[:1]
    assert memory.context(12) == PLAIN[0]


def test_a_label_that_every_page_fills_in_differently_is_not_shown(memory, read):
    read("Landlord: Brimco", "Mood: a little tired")
    for name in ("Ada Roe", "Bo Lund", "Cyr Vale"):
        read(f"Reviewer: {name}", name=f"{name}.md")
    assert texts(memory.facts()) == ["Landlord is Brimco."]


PIECES = ["", " ", "the", "Ada", "is", "'s ", ", ", " and ", ":\n- ", "(", ")", ".", "£9", "—", "I"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
VALUES = st.lists(st.tuples(TEXT, TEXT), max_size=2).map(tuple)
FLAG, AT = st.booleans(), st.integers(0, 20)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.builds(Cut, TEXT, FLAG, TEXT, VALUES, FLAG, FLAG, TEXT.map("Ada{}.".format), AT, AT))
def test_any_stored_text_gets_a_verdict(cut):
    assert stands_alone(cut) in (True, False)
    assert needs_no_document(cut) in (True, False)
    assert field_stands_alone(cut.subject, cut.sentence) in (True, False)
