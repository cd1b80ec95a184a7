"""What each mode tells Ollama and shows, through a real memory."""

import json
from dataclasses import replace

import pytest

QUESTION, STRICT = "How much is my car insurance?", "Your car insurance is £612."
FULL = "Your car insurance is £612 with Aviva."


@pytest.fixture
def ask(memory, scripted):
    def ask_(question, reply, mode="balanced", **options):
        scripted.script = lambda server: server.begin().say(reply)
        memory.settings = replace(memory.settings, ollama_host=scripted.host, mode=mode)
        return memory.ask(question, **options)

    return ask_


def test_only_the_strict_mode_may_add_nothing_from_the_note(memory, ask, scripted):
    memory.tell("car insurance £612 with Aviva")
    full = "Your car insurance is £612, with Aviva."
    assert ask(QUESTION, STRICT, "strict").text == STRICT
    assert ask(QUESTION, full, "strict").notice
    assert "Aviva" not in json.dumps(scripted.chats)
    assert ask(QUESTION, full).text == full


def test_an_agents_note_adds_nothing(memory, ask, scripted):
    memory.tell("My car insurance is £612 with Aviva.", agent="clerk")
    assert ask("How much is the car insurance?", FULL).answers == ("£612",)
    assert "Aviva" not in json.dumps(scripted.chats[0])


def test_the_plain_answer_comes_before_ollama_is_asked_and_only_then(memory, ask, scripted):
    memory.tell("Ines manages Tomas.")
    seen = []

    def early(plain):
        seen.append((plain.text, plain.answers, len(scripted.paths)))

    answer = ask("Who manages Tomas?", "Tomas is managed by Ines.", early=early)
    assert answer.text == "Tomas is managed by Ines."
    assert ask("Who manages Zed?", "Nobody.", early=early).refused
    ask("Who manages Tomas?", "", early=early, llm=False)
    assert seen == [("Ines manages Tomas.", ("Ines",), 0)]


def test_the_conversational_mode_adds_one_current_associate_with_its_citation(memory, ask):
    for note in ("Ines manages Tomas.", "Ines lives in Braga.", "Ines lives in Porto now."):
        memory.tell(note)
    reply = "Tomas is managed by Ines."
    assert ask("Who manages Tomas?", reply).text == reply
    chatty = ask("Who manages Tomas?", reply, "conversational")
    assert chatty.text == f"{reply} By the way: Ines lives in Porto."
    assert [cited.quote for cited in chatty.evidence][1:] == ["Ines lives in Porto now."]
    assert chatty.answers == ("Ines",)
