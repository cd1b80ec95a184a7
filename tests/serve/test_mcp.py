"""The MCP tools, called by the SDK's real client."""

import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from hillock.results import REFUSAL, Citation, Learned, Replacement
from hillock.serve.tools import create_server

WHERE = "Where does Ines live?"


@pytest.fixture
def call(memory):
    memory.tell("Ines lives in Porto.")

    def call_(tool, agent="Scribe", **arguments):
        async def run():
            named = Implementation(name=agent, version="1")
            async with Client(create_server(memory), client_info=named) as client:
                return await client.call_tool(tool, arguments)

        return anyio.run(run)

    return call_


def test_the_command_serves_stdio_and_read_only_drops_the_writing_tools(memory):
    memory.tell("Ines lives in Porto.")
    command = ["-m", "hillock", "--db", str(memory.path), "mcp", "--read-only"]
    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))

    async def run():
        async with Client(server) as client:
            return await client.list_tools(), await client.call_tool("ask", {"question": WHERE})

    listed, asked = anyio.run(run)
    reading = {"ask", "search", "facts", "notes", "history", "context", "agenda", "todo"}
    assert {tool.name for tool in listed.tools} == reading
    assert asked.structured_content["answers"] == ["Porto"]


def test_tools_are_structured_and_marked_by_what_they_can_do(memory):
    tools = anyio.run(create_server(memory).list_tools)
    assert all(tool.output_schema for tool in tools)
    writing = {t.name for t in tools if not t.annotations.read_only_hint}
    assert writing == {"remember", "done", "forget"}
    assert {t.name for t in tools if t.annotations.destructive_hint} == {"forget"}


def test_ask_gives_evidence_or_the_refusal_with_no_model_and_no_write(call, memory):
    before = list(memory.export())
    answer = call("ask", question=WHERE).structured_content
    assert answer["evidence"][0]["quote"] == "Ines lives in Porto."
    assert (answer["model_called"], answer["notice"]) == (False, None)
    refusal = call("ask", question="Where was Ines born?").structured_content
    assert (refusal["text"], refusal["evidence"]) == (REFUSAL, [])
    assert list(memory.export()) == before


def test_search_spells_out_what_was_replaced_and_a_source_narrows(call, memory):
    memory.tell("Ines moved to Faro.")
    call("remember", statement="Ines owns a kayak.")

    hits = call("search", query="Ines", source="user").structured_content["hits"]

    assert {hit["text"]: hit["no_longer_true"] for hit in hits} == {
        "Ines lives in Porto.": ["Porto"],
        "Ines moved to Faro.": [],
    }
    assert call("ask", question=WHERE, source="agent:scribe").structured_content["text"] == REFUSAL
    assert call("search", query="Ines", source="absent.md").is_error


def test_remember_reports_a_replacement(call, memory, monkeypatch):
    unsure = Replacement(3, "4821", Citation("pin 4821", "user"), False)
    monkeypatch.setattr(memory, "tell", lambda *_, **__: Learned(replacements=(unsure,)))

    [told] = call("remember", statement="pin 9911").structured_content["replacements"]

    assert (told["id"], told["sure"], told["old"]["quote"]) == (3, False, "pin 4821")


def test_only_history_shows_a_retired_fact(call, memory):
    memory.tell("Ines moved to Faro.")

    def objects(tool):
        return [fact["object"] for fact in call(tool, entity="Ines").structured_content["facts"]]

    assert (objects("facts"), objects("history")) == (["Faro"], ["Porto", "Faro"])
    context = call("context", budget=100).structured_content["result"]
    assert "Faro" in context
    assert "Porto" not in context


@pytest.mark.parametrize(
    "statement",
    ["Actually, Ines moved to Faro.", "Ines no longer lives in Porto.", "Ines lives in Faro."],
)
def test_an_agent_cannot_replace_what_the_user_said(call, memory, statement):
    learned = call("remember", statement=statement).structured_content
    assert learned["replaced"] == []
    assert learned["kept"] or learned["notes"]
    assert memory.ask(WHERE, llm=False).answers == ("Porto",)


def test_an_agent_can_forget_only_what_it_alone_said(call, memory):
    [users] = memory.facts("Ines")
    call("remember", statement="Ines lives in Porto.")
    refused = call("forget", fact_id=users.id)
    assert refused.is_error
    assert f"hillock forget --fact {users.id}" in refused.content[0].text

    [own] = call("remember", statement="Pia owns a kayak.").structured_content["added"]
    assert own["citations"][0]["source"] == "agent:scribe"
    assert call("forget", agent="Another", fact_id=own["id"]).is_error
    assert not call("forget", fact_id=own["id"]).is_error
    assert [fact.id for fact in memory.facts()] == [users.id]


def test_forgetting_its_own_fact_takes_no_sentence_of_the_users_with_it(call, memory):
    sentence = "Kayak, paddle, owns, Pia: crossword answers."
    memory.tell(sentence)
    [own] = call("remember", statement="Pia owns a kayak.").structured_content["added"]
    call("forget", fact_id=own["id"])
    assert any(sentence in line for line in memory.export())


def test_an_agent_sees_every_task_and_closes_only_its_own(call, memory, clock):
    memory.tell("remind me to pay the water bill on 20 June")
    clock.advance(minutes=1)
    call("remember", statement="todo: update the changelog")

    users, own = call("todo").structured_content["tasks"]

    assert (users["due"], own["due"], own["source"]) == ("2026-06-20", None, "agent:scribe")
    assert [entry["id"] for entry in call("agenda").structured_content["entries"]] == [users["id"]]
    assert call("done", id=users["id"]).is_error
    assert call("done", id=own["id"]).structured_content == own
    context = call("context", topic="water").structured_content["result"]
    assert "water bill" in context and "Porto" not in context


def test_an_error_reaches_the_caller_with_its_remedy(call):
    result = call("ask", question="x" * 3000)
    assert result.is_error
    assert "Shorten it" in result.content[0].text


def test_an_agent_lists_every_note_and_erases_only_its_own(call, scripted):
    own = call("remember", statement="bank pin 4821").structured_content["note"]
    call("remember", statement="bank pin 9911")
    users, first, _ = call("notes", since="2026-06-15").structured_content["notes"]
    assert (users["source"], first["id"], first["no_longer_true"]) == ("user", own, ["4821"])
    assert call("forget", note_id=users["id"]).is_error and call("forget").is_error
    assert not call("forget", note_id=own).is_error
    assert len(call("notes", words="pin").structured_content["notes"]) == 1
