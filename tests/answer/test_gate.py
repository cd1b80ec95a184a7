"""What the gate must admit, and what it must block."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock import Conversation, Memory

TOLD = """
Ines Varga lives in Porto.
Ines manages Tomas.
Tomas Reyk works at Brimco.
Ansel was born in Tarn in 1956.
Marie Curie discovered radium and polonium.
Locker 41 holds skis.
Bo speaks Danish.
José Núñez teaches me the oboe on Fridays.
He charges £30 per lesson.
I lent my ladder to Ines.
Иван Петров lives in Казань.
李明 works at Norvik.
Pia Roe lives in Vesk.
Pia Kell lives in Tarn.
Brimco is based in Lyon.
Ansel has two daughters, Wren and Tilly.
Juno is insured.
"""

ADMITTED = [
    ("Where does Ines live?", ["Porto"]),
    ("where does ines varga live", ["Porto"]),
    ("WHERE DOES INES LIVE", ["Porto"]),
    ("What is Ines's home?", ["Porto"]),
    ("Who lives in Porto?", ["Ines Varga"]),
    ("Who manages Tomas?", ["Ines Varga"]),
    ("Who is Tomas managed by?", ["Ines Varga"]),
    ("Who does Tomas report to?", ["Ines Varga"]),
    ("Who employs Tomas?", ["Brimco"]),
    ("When was Ansel born?", ["1956"]),
    ("What is Ansel's place of birth?", ["Tarn"]),
    ("Who was born in Tarn in 1956?", ["Ansel"]),
    ("What did Curie discover?", ["polonium", "radium"]),
    ("Who was the discoverer of radium?", ["Marie Curie"]),
    ("What did Marie Cuire discover?", ["polonium", "radium"]),
    ("Who discoverd radium?", ["Marie Curie"]),
    ("What does locker 41 hold?", ["skis"]),
    ("Which language does Bo speak?", ["Danish"]),
    ("What does jose nunez teach?", ["the oboe"]),
    ("Where does Иван Петров live?", ["Казань"]),
    ("Where does 李明 work?", ["Norvik"]),
    ("Does Ines live in Porto?", ["yes"]),
    ("Is Ines Tomas's manager?", ["yes"]),
    ("Who are Ansel's children?", ["Tilly", "Wren"]),
    ("How many languages does Bo speak?", ["1"]),
    ("How much does my oboe teacher charge?", ["£30 per lesson"]),
    ("Where does Tomas's manager live?", ["Porto"]),
    ("Where is the company that Tomas works for based?", ["Lyon"]),
]

BLOCKED = [
    ("Where does Corwin live?", "unknown entity"),
    ("Where does Ines Kowal live?", "unknown entity"),
    ("Where did Ansel die?", "no such relation"),
    ("Who manages Ines?", "no such relation"),
    ("Does Tomas manage Ines?", "no such relation"),
    ("Who is Tomas's employee?", "no such relation"),
    ("Who is the manager of Tomas's manager?", None),
    ("What did Ines lend me?", None),
    ("Does Bo speak Welsh?", None),
    ("Which country does Ines live in?", None),
    ("When does Ines live?", None),
    ("Who was born in Tarn in 1965?", "unsupported constraint"),
    ("What did Curie discover in Porto?", "unsupported constraint"),
    ("What does locker 42 hold?", None),
    ("Where does Pia live?", "ambiguous"),
    ("Where does she live?", "ambiguous"),
]

OPENINGS = ["", "Hi! ", "Sorry to bother you, but ", "Quick question: ", "Hello again, "]
REQUESTS = ["", "could you please tell me ", "I was wondering ", "do you happen to know "]
CLOSINGS = ["", "?", ", please?", "? Thanks!", ", if you don't mind?"]


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("gate") / "memory.db") as memory:
        for statement in TOLD.strip().splitlines():
            memory.tell(statement)
        yield memory


def ask(memory, question, conversation=None):
    return memory.ask(question, llm=False, conversation=conversation or Conversation())


@pytest.mark.parametrize(("question", "expected"), ADMITTED)
def test_the_facts_answer(told, question, expected):
    answer = ask(told, question)
    assert (sorted(answer.answers), answer.route) == (expected, "fact")
    assert all(citation.quote in TOLD for citation in answer.evidence)


@pytest.mark.parametrize(("question", "reason"), BLOCKED)
def test_a_near_miss_is_refused_with_its_reason(told, question, reason):
    answer = ask(told, question)
    assert answer.text == "I do not have verified information about that."
    assert answer.reason == (reason or answer.reason) is not None


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.sampled_from([q for q, _ in ADMITTED + BLOCKED if q.startswith(("Who ", "What "))]),
    *map(st.sampled_from, (OPENINGS, REQUESTS, CLOSINGS)),
)
def test_padding_changes_no_verdict(told, question, opening, request_, closing):
    padded = ask(told, f"{opening}{request_}w{question[1:-1]}{closing}")
    plain = ask(told, question)
    assert (padded.answers, padded.margin) == (plain.answers, plain.margin)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(
        st.sampled_from((TOLD + " who what of 's how many which ? * \" co she").split()),
        min_size=1,
        max_size=9,
    )
)
def test_any_run_of_words_gets_evidence_or_a_reason(told, words):
    answer = ask(told, " ".join(words))
    assert answer.reason if answer.refused else answer.evidence


def test_a_word_is_not_taken_for_its_opposite(told):
    assert ask(told, "Is Juno uninsured?").answers in ((), ("no",))


def test_a_backwards_fact_is_admitted_and_then_fails_on_its_roles(told):
    scores = next(
        c.scores for c in ask(told, "Who manages Ines?").candidates if "manages" in c.text
    )
    assert scores["relation"] == 1
    assert scores["entity"] == 0


def test_a_refusal_shows_what_is_known_nearby_and_names_the_candidates(told):
    assert [f.text for f in ask(told, "Where did Bo die?").nearby] == ["Bo speaks Danish."]
    assert "Pia Roe or Pia Kell" in ask(told, "Where does Pia live?").notes[0]


def test_every_link_of_a_chain_is_cited(told):
    quotes = [citation.quote for citation in ask(told, "Where does Tomas's manager live?").evidence]
    assert quotes == ["Ines manages Tomas.", "Ines Varga lives in Porto."]


@pytest.mark.parametrize(
    "question", ["Who is Marie Curie?", "Tell me about Curie", "what do you know about curie"]
)
def test_asking_about_someone_gives_their_facts(told, question):
    assert "Marie Curie discovered radium and polonium." in [
        one.quote for one in ask(told, question).evidence
    ]


def test_follow_up_pronouns_keep_people_and_things_apart(told):
    talk = Conversation()
    ask(told, "Where does Tomas work?", talk)
    assert ask(told, "Where is it based?", talk).answers == ("Lyon",)
    ask(told, "Where does Ines live?", talk)
    assert ask(told, "Who does she manage?", talk).answers == ("Tomas Reyk",)
    assert ask(told, "Who lives there?", talk).answers == ("Ines Varga",)
