"""Follow-ups, two questions in one line, and questions about a whole topic."""

import pytest

from hillock import Conversation, Memory, Settings
from hillock.answer import following
from hillock.english.sentence import past_tense

NOTES = [
    "My boat insurance is with Pantaenius.",
    "The boat insurance expires on 9 April.",
    "My bike insurance is with Laka.",
    "The gym credits roll over.",
    "They empty the septic tank on Thursdays.",
    "Odile lives in Nantes.",
    "Odile lives in Rennes now.",
    "Bram lives in Ghent.",
    "Farouk said the flue on the stove needs sweeping before October.",
]
GRADES = """# Grades

| Grade | Duties | Pay |
|---|---|---|
| Deckhand | lines and cleaning | £24,000 |
| Bosun | the deck crew | £33,000 |
| Purser | tickets | £29,000 |
"""


@pytest.fixture(scope="module")
def told(tmp_path_factory, dead_host):
    folder = tmp_path_factory.mktemp("talking")
    (folder / "grades.md").write_text(GRADES)
    with Memory(folder / "m.db", settings=Settings(ollama_host=dead_host)) as memory:
        for note in NOTES:
            memory.tell(note)
        for note in ("The user prefers tabs.", "The user prefers pytest.", "The user hates emoji."):
            memory.tell(note, agent="coder")
        memory.ingest(folder / "grades.md")
        yield memory


@pytest.fixture
def ask(told):
    conversation = Conversation()
    return lambda question: told.ask(question, conversation=conversation, llm=False)


def test_both_parts_of_a_question_are_answered(ask):
    answer = ask("who's my boat insurance with and when does it expire?")
    assert answer.answers == ("Pantaenius", "9 April")
    assert [cited.quote for cited in answer.evidence] == NOTES[:2]


def test_the_part_that_is_unknown_is_named(ask):
    answer = ask("Where does Bram live and what is his shoe size?")
    assert answer.answers == ("Ghent",)
    assert answer.text.splitlines()[1] == "What is Bram's shoe size? Not known."
    assert ask("Where does Zed live and what is his shoe size?").refused


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("when and where is the regatta", 2),
        ("Where is the key? Who has the spare?", 2),
        ("is the van taxed, and is it insured", 2),
        ("Who directed Love and How to Cure It?", 1),
        ("who lives in Ghent and is the treasurer", 1),
        ("what is the name of the man who sails and who owns a van", 1),
        ("Who founded the firm, which makes ropes?", 1),
        ("where are the salt and pepper", 1),
    ],
)
def test_a_line_is_cut_only_between_questions(line, count):
    assert len(following.parts(line)) == count


@pytest.mark.parametrize(
    ("last", "typed", "understood"),
    [
        ("how much is my rent", "what about last year?", "how much was my rent last year"),
        ("what did I spend in March", "and April?", "what did I spend in April"),
        ("when does the shop open on Monday", "and Sunday?", "when does the shop open on Sunday"),
        ("when is the car's MOT", "and the van?", "when is the van's MOT"),
        ("where does Odile live", "how about Bram?", "where does Bram live"),
        ("where does Odile live", "and before?", "where did Odile live before"),
        ("what is the fare to Hull", "and to York?", "what is the fare to York"),
        ("how much is my rent", "and Bram's?", "how much is Bram's rent"),
        ("what did I order", "and Bram?", "what did Bram order"),
        ("when is the regatta", "where?", "where is the regatta"),
        ("where does Odile live", "and who is my dentist?", None),
        ("where does Odile live", "and is the van taxed?", None),
        ("where does Odile live", "van tyre pressure", None),
        ("", "and the van?", None),
    ],
)
def test_a_fragment_is_read_with_the_question_before_it(last, typed, understood):
    assert following.completed(typed, last) == understood


def test_follow_ups_chain_and_say_how_they_were_understood(ask):
    assert ask("Who is my boat insurance with?").understood is None
    answer = ask("and the bike?")
    assert (answer.answers, answer.understood) == (("Laka",), "Who is the bike insurance with?")
    assert ask("and the caravan?").refused


def test_a_pronoun_goes_back_to_what_the_last_question_was_about(ask):
    assert ask("do they roll over?").reason == "ambiguous"
    ask("How many gym credits do I get?")
    answer = ask("do they roll over?")
    assert (answer.answers, answer.understood) == (("yes",), "do gym credits roll over?")


def test_a_question_that_stands_alone_is_not_bent_to_the_last_one(ask):
    ask("How many gym credits do I get?")
    answer = ask("when do they empty the septic tank?")
    assert "Thursdays" in answer.answers[0]
    assert answer.understood is None


def test_the_last_question_fades_and_belongs_to_one_conversation(told):
    ours = Conversation()
    told.ask("Where does Odile live?", conversation=ours, llm=False)
    assert told.ask("and Bram?", conversation=Conversation(), llm=False).understood is None
    assert ours.last_question == "Where does Odile live"
    for _ in range(12):
        told.note("Lovely weather.", ours)
    assert ours.last_question == ""


def test_a_replayed_chat_can_be_followed_up(told):
    conversation = Conversation()
    for message in ("Where does Odile live?", "Odile lives in Rennes."):
        told.note(message, conversation)
    assert told.ask("and Bram?", conversation=conversation, llm=False).answers == ("Ghent",)


def test_what_someone_said_is_given_whole(told):
    question = "what did Farouk say about the stove?"
    [said] = told.ask(question, conversation=Conversation(), gate="eager", llm=False).answers
    assert said == "the flue on the stove needs sweeping before October"


def test_only_what_has_ended_is_in_the_past_tense(ask):
    assert ask("Where did Odile live before?").text == "Odile lived in Nantes."
    assert ask("Where does Odile live?").text == "Odile lives in Rennes."


def test_no_past_tense_is_misspelt():
    verbs = ["is", "works", "carries", "teaches", "shops", "uses", "washes", "moved", "plays"]
    assert list(map(past_tense, verbs)) == [
        *("was", "worked", "carried", "used to teach", "used to shop"),
        *("used", "washed", "moved", "played"),
    ]


def test_a_topic_gives_its_current_notes_with_their_days(ask):
    answer = ask("Tell me everything about the boat insurance")
    assert answer.text == "On the boat insurance: 2 notes."
    assert [(cited.quote, bool(cited.told)) for cited in answer.evidence] == [
        (note, True) for note in NOTES[:2]
    ]
    assert ask("What do I know about Odile?").answers == ("Odile lives in Rennes now.",)
    assert ask("What do I know about the caravan?").refused


def test_two_things_that_are_compared_each_get_their_own_passages(ask):
    answer = ask("how do a deckhand and a bosun differ?")
    first, second = answer.answers
    assert "£24,000" in first and "£33,000" in second and "Purser" not in first + second
    assert ask("how do a deckhand and a stoker differ?").refused


def test_some_of_a_kind_never_stand_for_all_of_it(ask):
    answer = ask("what are the user's preferences?")
    shown = " ".join(cited.quote for cited in answer.evidence)
    assert "tabs" in shown or "pytest" in shown
    assert "There may be more, which a search lists." in answer.notes
