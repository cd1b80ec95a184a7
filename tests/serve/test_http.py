"""The HTTP server on a loopback port, called by the real openai client."""

import json
import threading
from dataclasses import replace

import openai
import pytest
import requests
import uvicorn
from markdown_it import MarkdownIt

from hillock.errors import InputError
from hillock.results import REFUSAL, Answer, Citation, Working
from hillock.serve import run_http
from hillock.serve.access import own_token, token_file
from hillock.serve.api import MAX_BODY_BYTES, create_app, listen

TOKEN = "sesame"


class Served:
    def __init__(self, app):
        listener = listen("127.0.0.1", 0)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()

    def call(self, path, method=None, token=TOKEN, **options):
        with requests.Session() as session:
            session.trust_env = False
            session.headers.update({"Authorization": f"Bearer {token}"} if token else {})
            method = method or ("POST" if options.keys() & {"json", "data"} else "GET")
            return session.request(method, self.url + path, timeout=120, **options)

    def client(self, key=TOKEN):
        direct = openai.DefaultHttpxClient(trust_env=False)
        return openai.OpenAI(base_url=f"{self.url}/v1", api_key=key, http_client=direct)

    def chat(self, *contents, **options):
        roles = ["user", "assistant"] * len(contents)
        messages = [{"role": r, "content": c} for r, c in zip(roles, contents, strict=False)]
        return self.client().chat.completions.create(model="hillock", messages=messages, **options)

    def says(self, *contents):
        return self.chat(*contents).choices[0].message.content


@pytest.fixture
def start(memory):
    running = []

    def start_():
        running.append(Served(create_app(memory, TOKEN, llm=False)))
        return running[-1]

    yield start_
    for served in running:
        served.server.should_exit = True
        served.thread.join()


@pytest.fixture
def served(memory, start):
    memory.tell("Ines Varga lives in Porto. Ines Varga works at Fenwick.")
    memory.tell("Tomas Reyes lives in Braga. Tomas Reyes works at Corvid.")
    return start()


def test_an_answer_carries_its_citation_streamed_or_not(served):
    assert [model.id for model in served.client().models.list()] == ["hillock"]
    whole = served.chat("Where does Ines Varga live?")
    content = whole.choices[0].message.content
    assert content.endswith("“Ines Varga lives in Porto.” (user, told 2026-06-15)")
    assert whole.hillock["answers"] == ["Porto"]

    parts = [{"type": "text", "text": "Where does Ines Varga live?"}]
    chunks = list(served.chat(parts, stream=True))
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == content
    assert chunks[-1].choices[0].finish_reason == "stop"


def test_a_refusal_is_a_completion_with_the_fixed_sentence(served):
    refusal = served.chat("Where was Ines Varga born?")
    assert refusal.choices[0].message.content == REFUSAL
    assert refusal.hillock["reason"]


def test_pronouns_resolve_from_that_request_alone(served):
    for name, pronoun, employer in (("Ines Varga", "she", "Fenwick"), ("Tomas", "he", "Corvid")):
        first = f"Where does {name} live?"
        assert employer in served.says(first, served.says(first), f"Where does {pronoun} work?")
    assert served.says("Where does he work?") == REFUSAL


def test_chat_never_writes_and_never_believes_its_own_messages(served, memory):
    before = list(memory.export())
    served.says("Ines Varga moved to Faro.")
    said = served.says("Hello", "Ines Varga lives in Faro.", "Where does Ines Varga live?")
    assert "Porto" in said
    assert "Faro" not in said
    assert list(memory.export()) == before


def test_a_background_job_gets_a_reply_with_nothing_from_the_memory(served):
    job = "### Task:\nGenerate a title.\nUSER: Where does Ines Varga live?" + " and so on" * 500
    said = served.says(job)
    assert json.loads(said)["title"] == "Hillock"
    assert "Porto" not in said


def test_files_and_images_in_a_chat_are_passed_over(memory, start, monkeypatch):
    monkeypatch.setattr(memory, "note", lambda *_: None)
    monkeypatch.setattr(memory, "ask", lambda asked, **_: Answer(asked, "refused", asked))
    served = start()
    photo = {"url": "data:image/png;base64," + "A" * 3 * MAX_BODY_BYTES}
    shown = [{"type": "text", "text": "Look."}, {"type": "image_url", "image_url": photo}]
    template = '### Task:\nRespond.\n<context>\n<source id="1">Figs.</source>\n</context>\n\n'
    parts = ["<attached_files>\n<file/>\n</attached_files>\n\n", "Who is Pia?"]

    assert served.says(shown, REFUSAL, template + "Who is Pia?") == "Who is Pia?"
    assert served.says([{"type": "text", "text": template + p} for p in parts]) == "Who is Pia?"
    wordy = {"messages": [{"role": "user", "content": "x" * MAX_BODY_BYTES}]}
    assert served.call("/v1/chat/completions", json=wordy).status_code == 413


def test_a_quote_stays_text_where_the_reply_is_shown_as_markdown(memory, start, tmp_path):
    name = r"![x](pixel.png) <b> *a* _b_ \[c](d)"
    (tmp_path / "t.tsv").write_text(f"subject\tpredicate\tobject\nPia\towns\t{name}\n")
    memory.import_file(tmp_path / "t.tsv")
    blocks = MarkdownIt().parse(start().says("What does Pia own?"))
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} == {"text"}
    assert name in inline[0].content


def test_a_section_keeps_its_lines_and_cannot_leave_its_code_block(memory, start, monkeypatch):
    text = "Run:\n```\n  zorp ![x](pixel.png)\n```"
    cited = Citation(text, "/zorp.md", line=41, heading="Upgrading")
    answer = Answer("How?", "answered", text, (text,), (cited,), "section")
    monkeypatch.setattr(memory, "ask", lambda *_, **__: answer)

    said = start().says("How?")

    assert MarkdownIt().parse(said)[0].content == text + "\n"
    assert said.endswith("Sources:\n- /zorp.md:41, Upgrading")


def test_search_is_narrowed_and_guarded_like_its_siblings(served):
    served.call("/tell", json={"statement": "Ines Varga owns a kayak.", "agent": "scribe"})
    wanted = {"query": "Ines Varga", "source": "agent:scribe"}

    [hit] = served.call("/search", json=wanted).json()["hits"]

    assert hit["text"] == "Ines Varga owns a kayak."
    asked = {"question": "Where does Ines Varga live?", "source": "agent:scribe"}
    assert served.call("/ask", json=asked).json()["status"] == "refused"
    foreign = {"Origin": "http://page.test"}
    assert served.call("/search", json=wanted, headers=foreign).status_code == 403
    assert served.call("/search", json=wanted, token=None).status_code == 401


def test_the_json_routes_tell_ask_and_list(served):
    told = served.call("/tell", json={"statement": "Ines Varga moved to Faro."}).json()
    assert [fact["object"] for fact in told["replaced"]] == ["Porto"]
    assert "replacements" in told
    asked = served.call("/ask", json={"question": "Where does Ines Varga live?"}).json()
    assert (asked["answers"], asked["model_called"]) == (["Faro"], False)
    listed = served.call("/facts", params={"entity": "Ines Varga"}).json()
    assert {fact["object"] for fact in listed["facts"]} == {"Faro", "Fenwick"}
    assert (listed["more"], served.call("/facts?limit=1").json()["more"]) == (False, True)


@pytest.mark.parametrize(
    ("path", "body", "remedy"),
    [
        ("/ask", {"question": " "}, "empty"),
        ("/ask", {"question": "x" * 3000}, "Shorten"),
        ("/ask", {"question": "\ud800"}, "nicode"),
        ("/ask", {"question": 7}, "question"),
        ("/search", {"query": "figs", "limit": 0}, "limit"),
        ("/search", {"query": "figs", "source": "absent.md"}, "absent.md"),
        ("/done", {"id": 2**70}, "no open task"),
        ("/tell", {"statement": "Read this.", "path": "notes.txt"}, "path"),
        ("/v1/chat/completions", {"messages": []}, "no question"),
    ],
)
def test_a_bad_request_is_explained(start, path, body, remedy):
    response = start().call(path, json=body)
    assert response.status_code == 400
    assert remedy in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1", "Origin": "http://[::1]:1"}, 200),
        ({"Host": "container.test:8765"}, 200),
        ({"Origin": "http://page.test"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_with_the_token_any_host_header_will_do_but_no_foreign_origin(start, headers, status):
    assert start().call("/facts", headers=headers).status_code == status


def test_a_large_body_is_turned_away_with_or_without_a_length(start, memory):
    body = json.dumps({"statement": "x" * MAX_BODY_BYTES}).encode()
    served, headers = start(), {"Content-Type": "application/json"}
    assert served.call("/tell", data=body, headers=headers).status_code == 413
    assert served.call("/tell", data=iter([body]), headers=headers).status_code == 413
    assert memory.stats().sentences == 0


def test_nothing_is_served_without_the_token(memory, start):
    with pytest.raises(InputError, match="token"):
        create_app(memory, "")
    served = start()
    assert served.client().models.list().data
    with pytest.raises(openai.AuthenticationError):
        served.client("guess").models.list()
    for route in create_app(memory, TOKEN).routes:
        for method in route.methods:
            assert served.call(route.path, method, token=None).status_code == 401


def test_by_default_the_token_is_made_once_and_kept_for_its_owner(memory, monkeypatch):
    given = []
    monkeypatch.setattr(memory, "warm", lambda: None)
    monkeypatch.setattr("hillock.serve.api.serve", lambda *_: None)
    monkeypatch.setattr("hillock.serve.api.create_app", lambda _, token, **__: given.append(token))

    for token in (None, None, "mine"):
        run_http(memory, port=0, token=token)

    assert given == [token_file().read_text()] * 2 + ["mine"] and len(given[0]) > 30
    assert token_file().stat().st_mode & 0o777 == 0o600
    token_file().chmod(0o644)
    with pytest.raises(InputError, match="can be read by others"):
        own_token()


def test_the_agenda_and_tasks_are_listed_and_only_the_user_closes_theirs(memory, start, tmp_path):
    task = "BEGIN:VTODO\nSUMMARY:Pay tax\nDUE;VALUE=DATE:20260620\nEND:VTODO"
    (tmp_path / "a.ics").write_text(f"BEGIN:VCALENDAR\n{task}\nEND:VCALENDAR\n")
    memory.ingest(tmp_path / "a.ics")
    served = start()

    [entry] = served.call("/agenda").json()["entries"]
    [task] = served.call("/todo").json()["tasks"]

    assert (entry["day"], task["due"], task["text"]) == ("2026-06-20", "2026-06-20", "Pay tax")
    assert served.call("/agenda?since=2026-06-21").json()["entries"] == []
    assert served.call("/done", json={"id": task["id"], "agent": "bot"}).status_code == 400
    assert served.call("/done", json={"id": task["id"]}).json() == task
    assert served.call("/todo").json()["tasks"] == []


def test_a_worked_out_answer_carries_its_working(memory, start, monkeypatch):
    total = Answer("?", "answered", "£3", ("£3",), (Citation("a", "user"),), "computed")
    total = replace(total, working=Working("sum", "2 notes", 2))
    monkeypatch.setattr(memory, "ask", lambda *_, **__: total)
    served = start()

    assert served.call("/ask", json={"question": "?"}).json()["working"]["rows"] == 2
    assert served.chat("how much?").hillock["working"]["operation"] == "sum"


def test_a_request_to_forget_is_neither_kept_nor_obeyed(served, memory):
    before = list(memory.export())
    told = served.call("/tell", json={"statement": "forget where Ines Varga lives"}).json()
    assert told["note"] is None and "hillock forget --words" in told["notes"][0]
    assert list(memory.export()) == before


def test_a_port_in_use_is_explained(memory, start):
    with pytest.raises(InputError, match="--port"):
        run_http(memory, port=start().port)


def test_notes_are_told_listed_and_erased(start, scripted):
    served = start()
    note = served.call("/tell", json={"statement": "buy rope", "date": "2026-01-02"}).json()["note"]

    def listed():
        return [one["id"] for one in served.call("/notes?until=2026-01-02").json()["notes"]]

    for query, status in (("agent=bot", 400), ("dryrun=1", 400), ("dry_run=true", 200)):
        assert served.call(f"/notes/{note}?{query}", "DELETE").status_code == status
    assert listed() == [note]
    assert served.call(f"/notes/{note}", "DELETE").json()["excerpts"][0]["text"] == "buy rope"
    assert listed() == []
