"""What replaces what, and what must be left standing."""

import pytest

# Each case is what was told, one statement a line, then questions with their answers.
REPLACED = [
    (
        "Orla works at Brimco.|Orla lives in Tarn.|Orla moved to Vesk.",
        "Where does Orla live?",
        ["Vesk"],
    ),
    (
        "Orla works at Brimco.|Orla lives in Tarn.|Orla moved to Vesk.",
        "Where does Orla work?",
        ["Brimco"],
    ),
    (
        "Orla lives in Tarn.|Orla lives in Vesk.|Orla lives in Tarn.",
        "Where does Orla live?",
        ["Tarn"],
    ),
    ("Orla lives in Tarn.|Orla moved to Vesk.", "Who lives in Tarn?", []),
    ("Orla lives in Tarn.|Orla moved to Vesk.", "Does Orla live in Tarn?", ["no"]),
    ("Orla lives in Tarn.|Orla lives in Vesk, not Tarn.", "Where does Orla live?", ["Vesk"]),
    ("Orla works at Brimco.|Orla now works for Norvik.", "Who is Orla's employer?", ["Norvik"]),
    ("Orla works at Brimco.|Orla left Brimco.", "Where does Orla work?", []),
    ("Orla works at Brimco.|Orla no longer works there.", "Does Orla work at Brimco?", ["no"]),
    ("Orla works at Brimco.|Orla used to work at Brimco.", "Where does Orla work?", []),
    (
        "Orla works at Brimco as a clerk.|Orla now works as a buyer.",
        "What is Orla's job?",
        ["a buyer"],
    ),
    ("Pim likes figs.|Pim hates figs.", "What does Pim like?", []),
    ("Pim likes figs.|Pim hates figs.", "What does Pim hate?", ["figs"]),
    ("Pim plays chess.|Pim stopped playing chess.", "What does Pim play?", []),
    ("Juno is insured.|Juno is not insured.", "Is Juno insured?", ["no"]),
    ("I'm vegan.|I'm not vegan any more.", "Am I vegan?", ["no"]),
    ("Orla works at Brimco.|Orla quit her job at Brimco.", "Where does Orla work?", []),
    ("Orla is a vet.|She married Tom.|He is a pilot.", "What does Tom do?", ["a pilot"]),
    (
        "The ferry leaves on 2 May.|The ferry leaves on 4 May, not 2 May.",
        "When does the ferry leave?",
        ["4 May"],
    ),
    ("I bank with Norvik.|I closed my Norvik account.", "Who do I bank with?", []),
    ("Juno is not insured.|Juno is insured.", "Is Juno insured?", ["yes"]),
    ("Ivo owns Kelmill.|Ivo sold Kelmill.", "Who owns Kelmill?", []),
    ("Ivo owns Kelmill.|Sefa now owns Kelmill.", "Who owns Kelmill?", ["Sefa"]),
    ("Ivo owns Kelmill.|Actually, Ivo owns Tarnmill.", "What does Ivo own?", ["Tarnmill"]),
    ("Sefa leads Norvik.|Ivo leads Norvik.", "Who leads Norvik?", ["Ivo"]),
    ("Pia reports to Ivo.|Pia's boss is Sefa.", "Who manages Pia?", ["Sefa"]),
    ("My locker code is 4471.|My locker code is 9020.", "What is my locker code?", ["9020"]),
    ("My rent is £700.|The rent is now £750.", "How much is my rent?", ["£750"]),
    ("The rent is £700.|My rent went up to £750.", "How much is the rent?", ["£750"]),
    ("My bank is Norvik.|I switched my bank to Brimco.", "What is my bank?", ["Brimco"]),
    (
        "The ferry ticket costs £8.|The ticket is now £9.",
        "How much does the ferry ticket cost?",
        ["£9"],
    ),
    (
        "The recital is on 3 May.|The recital was moved to 9 June.",
        "When is the recital?",
        ["9 June"],
    ),
    (
        "The torch is in the van.|I put the torch in the attic.",
        "Where is the torch?",
        ["in the attic"],
    ),
    (
        "The colour of the gate is green.|The colour of the gate is red.",
        "What is the colour of the gate?",
        ["red"],
    ),
    ("Ansel was born in Tarn in 1956.|Ansel was born in 1957.", "When was Ansel born?", ["1957"]),
    ("Ansel was born in Tarn in 1956.|Ansel was born in 1957.", "Where was Ansel born?", ["Tarn"]),
    ("Ada is married to Bo.|Bo married Cyr.", "Who is Bo married to?", ["Cyr"]),
    ("Juno lives in Tarn.|Juno Vale moved to Vesk.", "Where does Juno live?", ["Vesk"]),
]

KEPT = [
    (
        "Orla works at Brimco.|Orla also works at Norvik.",
        "Where does Orla work?",
        ["Brimco", "Norvik"],
    ),
    ("Orla lives in Tarn.|Pia lives in Tarn.", "Who lives in Tarn?", ["Orla", "Pia"]),
    ("Orla lives in Vesk.|Orla lived in Tarn.", "Where does Orla live?", ["Vesk"]),
    ("Orla moved to Vesk in 2024.|Orla moved to Tarn in 2020.", "Where does Orla live?", ["Vesk"]),
    ("Pim speaks Danish.|Pim now speaks Welsh.", "What does Pim speak?", ["Danish", "Welsh"]),
    ("Ivo manages Pia.|Ivo manages Ren.", "Who does Ivo manage?", ["Pia", "Ren"]),
    ("My sister is Ada.|My sister is Bea.", "Who are my sisters?", ["Ada", "Bea"]),
    (
        "Ivo takes 5 mg of Zorin.|Ivo takes 20 mg of Plavex.",
        "How much Zorin does Ivo take?",
        ["5 mg of Zorin"],
    ),
    ("Ivo owes Pia £20.|Ivo owes Ren £35.", "How much does Ivo owe Pia?", ["£20"]),
    (
        "Ivo drinks coffee.|Ivo does not drink coffee after dinner.",
        "Does Ivo drink coffee?",
        ["yes"],
    ),
    ("I visited Tarn in 2019.|I visited Tarn in 2022.", "When did I visit Tarn?", ["2019", "2022"]),
]

DOUBTS = [
    "Orla might move to Vesk.",
    "Orla will move to Vesk.",
    "Orla is moving to Vesk next year.",
    "Orla plans to move to Vesk.",
    "Pia says that Orla lives in Vesk.",
    "Apparently Orla lives in Vesk.",
    "There is a rumour that Orla moved to Vesk.",
    "If Orla lives in Vesk, she needs a car.",
    "I doubt that Orla moved to Vesk.",
    "Orla does not live in Vesk.",
    "It is not true that Orla lives in Vesk.",
]


@pytest.mark.parametrize(("told", "question", "expected"), REPLACED + KEPT)
def test_the_answer_after_a_later_statement(memory, told, question, expected):
    first, *later = told.split("|")
    memory.tell(first)
    if not expected:  # or refusing everything would pass
        assert memory.ask(question, llm=False).answers
    for statement in later:
        memory.tell(statement)
    assert sorted(memory.ask(question, llm=False).answers) == expected


@pytest.mark.parametrize("doubt", DOUBTS)
def test_what_is_doubted_neither_answers_nor_replaces(memory, doubt):
    memory.tell("Orla lives in Tarn.")
    memory.tell(doubt)
    assert memory.ask("Where does Orla live?", llm=False).answers == ("Tarn",)
    assert memory.ask("Does Orla live in Vesk?", llm=False).answers != ("yes",)
    assert memory.ask("Who lives in Vesk?", llm=False).refused


def test_the_reply_names_what_was_replaced_and_history_keeps_it(memory):
    memory.tell("Orla works at Brimco. Orla lives in Tarn.")
    learned = memory.tell("Orla moved to Vesk.")
    assert [fact.object for fact in learned.replaced] == ["Tarn"]
    assert [fact.object for fact in memory.history("Orla") if fact.retired] == ["Tarn"]


def test_when_unsure_both_are_kept_and_the_reply_says_so(memory):
    memory.tell("Orla lives in Tarn.")
    learned = memory.tell("Orla lives in a houseboat.")
    assert [fact.object for fact in learned.kept] == ["Tarn"]
    assert not learned.replaced


def test_saying_it_twice_is_one_fact_confirmed(memory):
    memory.tell("Ivo owns Kelmill.")
    learned = memory.tell("Kelmill is owned by Ivo.")
    assert not learned.added
    assert [fact.strength for fact in memory.facts()] == [1.25]


def test_repetition_does_not_outweigh_a_correction(memory):
    for _ in range(5):
        memory.tell("Orla lives in Tarn.")
    memory.tell("Orla lives in Vesk.")
    assert memory.ask("Where does Orla live?", llm=False).answers == ("Vesk",)


def test_the_user_can_say_that_a_predicate_holds_many_values(memory):
    memory.tell("Orla works at Brimco.")
    memory.set_many("works at", True)
    memory.tell("Orla works at Norvik.")
    assert len(memory.ask("Where does Orla work?", llm=False).answers) == 2


def test_namesakes_with_different_roles_stay_apart(memory):
    memory.tell("The vet Ren Oda owns a boat.")
    memory.tell("The judge Ren Oda owns a mill.")
    assert memory.ask("What does the vet own?", llm=False).answers == ("a boat",)
    refusal = memory.ask("What does Ren Oda own?", llm=False)
    assert refusal.reason == "ambiguous"
    assert "the vet Ren Oda" in refusal.notes[0]


def test_whom_a_thing_is_with_changes_by_the_reader_s_verdict(memory):
    memory.tell("the ladder is with Mr Voss")

    (replaced,) = memory.tell("ladder is with Ottilie now").replacements

    assert replaced.sure and "Voss" in replaced.value
    assert [fact.object for fact in memory.facts()] == ["Ottilie"]
