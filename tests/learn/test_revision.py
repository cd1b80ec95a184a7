"""Corrections that come as fragments, or in other words than the fact that they correct."""

import pytest

REVISED = [
    ("The plumber charged £80.|Sorry, £95.", "How much did the plumber charge?", ("£95",)),
    ("My tutor is Ada Lunt.|Oops, typo: Ada Lund.", "Who is my tutor?", ("Ada Lund",)),
    ("My tutor lives in Tarn.|no wait, Leeds", "Where does my tutor live?", ("Leeds",)),
    (
        "Rex weighs 14 kg.|Pia lives in Tarn.|Rex is down to 12 kg.",
        "How much does Rex weigh?",
        ("12 kg",),
    ),
    (
        "My berth is number 12.|I own a kayak.|I said number 12 but it's number 21.",
        "What is my berth?",
        ("21",),
    ),
    ("The recital is on 3 May.|The recital was called off.", "When is the recital?", ()),
    ("Pia owns a parrot.|Scratch that.", "What does Pia own?", ()),
]

UNTOUCHED = [
    ("Sefa moved to Tarn.|Orla moved to Tarn.", "Where does Sefa live?", ("Tarn",)),
    ("The rent is £700.|The garage rent is now £50.", "How much is the rent?", ("£700",)),
    ("The rent is £700.|Pia's new rent is £900.", "How much is the rent?", ("£700",)),
    ("Rex weighs 14 kg.|Actually, Pip weighs 3 kg.", "How much does Rex weigh?", ("14 kg",)),
    ("My tutor is Ada Lunt.|Actually, Ada Lunt lives in Vesk.", "Who is my tutor?", ("Ada Lunt",)),
    ("Pia lives in Tarn.|Actually, I met Ivo yesterday.", "Where does Pia live?", ("Tarn",)),
    ("Pia lives in Tarn.|Actually, I have a cousin called Ivo.", "Where does Pia live?", ("Tarn",)),
    ("Pia lives in Tarn.|Actually, Pia is Danish.", "Where does Pia live?", ("Tarn",)),
    ("Ivo owes me £20.|Ivo now earns £900.", "How much does Ivo owe me?", ("£20",)),
    ("The rent is £700.|Actually, the deposit is £900.", "How much is the rent?", ("£700",)),
    ("Pia lives in Tarn.|Actually, Ivo lives in Vesk.", "Where does Pia live?", ("Tarn",)),
    ("Pia lives in Tarn.|Actually, Pia works at Brimco.", "Where does Pia live?", ("Tarn",)),
    ("Pia owns a parrot.|Don't forget the parrot food.", "What does Pia own?", ("a parrot",)),
    ("Pia owns a parrot.|The concert was cancelled.", "What does Pia own?", ("a parrot",)),
    ("Pia owns a parrot.|I cancelled my gym membership.", "What does Pia own?", ("a parrot",)),
    ("Pia owns a parrot.|Pia cancelled the newspaper.", "What does Pia own?", ("a parrot",)),
    ("Pia lives in Tarn.|I sold some scrap to Pia.", "Where does Pia live?", ("Tarn",)),
    (
        "The van costs £900.|I bought a new tyre for the van for £60.",
        "How much does the van cost?",
        ("£900",),
    ),
    ("My dentist is Ada Roe.|My dentist now uses Zorin.", "Who is my dentist?", ("Ada Roe",)),
    (
        "The recital is on 3 May.|The new recital hall opened on 9 June.",
        "When is the recital?",
        ("3 May",),
    ),
]


@pytest.mark.parametrize(("told", "question", "expected"), REVISED + UNTOUCHED)
def test_the_answer_after_a_fragment(memory, told, question, expected):
    *earlier, last = told.split("|")
    for statement in earlier:
        memory.tell(statement)
    assert memory.ask(question, llm=False).answers  # or refusing everything could pass
    memory.tell(last)
    assert memory.ask(question, llm=False).answers == expected


def test_a_slip_that_the_reader_cannot_make_out_still_stops_the_old_value(memory):
    memory.tell("My tutor lives in Tarn.")
    assert memory.ask("Where does my tutor live?", llm=False).answers == ("Tarn",)
    memory.tell("no wait, Vesk")

    assert "Tarn" not in memory.ask("Where does my tutor live?", llm=False).answers


def test_a_loose_retraction_is_put_to_the_user_and_shown_until_it_is_settled(memory):
    memory.tell("Pia owns a parrot.")
    memory.tell("Ivo lives in Tarn.")
    (offered,) = memory.tell("Ignore what I said about Pia's parrot.").replacements

    assert "Ignore what I said" in " ".join(memory.ask("What does Pia own?", llm=False).notes)
    memory.settle(offered.id, True)
    assert memory.ask("What does Pia own?", llm=False).refused


def test_an_agent_cannot_take_back_what_the_user_said(memory):
    memory.tell("Pia owns a parrot.")
    memory.tell("Ignore that about Pia's parrot.", agent="helper")
    assert memory.ask("What does Pia own?", llm=False).answers == ("a parrot",)
