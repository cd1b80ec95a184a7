import json
from dataclasses import replace

import pytest

from hillock.errors import ModelError
from hillock.render import Renderer, Worded
from hillock.render.brief import MAX_BYTES
from hillock.render.ollama import base_url, is_too_small, local_models
from hillock.render.renderer import REST_SECONDS
from hillock.settings import Settings

PLAIN, REWORDED = "Ines manages Tomas.", "Tomas is managed by Ines."


@pytest.fixture
def known(evidence):
    quote = "Ines manages Tomas and has a secret."
    return evidence(PLAIN, "Ines", "Ines", "Tomas", question="Who manages Tomas?", quote=quote)


@pytest.fixture
def settings(scripted):
    scripted.script = lambda reply: reply.begin().say("Tomas is ", False).say("managed by Ines.")
    return Settings(ollama_host=scripted.host)


def test_a_faithful_wording_is_shown_and_the_model_sees_only_the_match(scripted, settings, known):
    assert Renderer().word(known, settings) == Worded(REWORDED, True, is_models=True)
    [chat] = scripted.chats
    assert chat["messages"][-1]["content"] == "Q: Who manages Tomas?\nA: Ines"
    assert "secret" not in json.dumps(chat)
    assert chat["think"] is False


@pytest.mark.parametrize("quoted", [{"route": "section"}, {"verbatim": True}])
def test_a_section_or_a_command_never_reaches_the_model(scripted, settings, known, quoted):
    assert Renderer().word(replace(known, **quoted), settings) == Worded(PLAIN)
    assert scripted.paths == []


@pytest.mark.parametrize(
    ("script", "remedy", "called"),
    [
        (lambda r: r.begin().say("Tomas manages Ines."), "strayed", True),
        (lambda r: r.begin().say(f"{REWORDED} " * 5000), "strayed", True),
        (lambda r: r.begin().say(REWORDED, False).line(error="out of memory"), "broke off", True),
        (lambda r: r.begin().say(REWORDED, False), "broke off", True),
        (lambda r: r.begin(**{"Content-Length": "999"}).say(REWORDED), "broke off", True),
        (lambda r: r.begin().wfile.write(b"<html>"), "OLLAMA_HOST", True),
        (lambda r: r.begin().line(message=7, done=True), "OLLAMA_HOST", True),
        (lambda r: [r.begin(), *(r.say("x" * 9999, False) for _ in range(999))], "OLLAMA_", True),
        (lambda r: r.begin().line(message={"thinking": "Hm"}, done=True), "on thinking", True),
        (lambda r: r.begin().say(f"<think>Perhaps: {REWORDED}"), "on thinking", True),
        (lambda r: r.begin().say("<think>Hm.</think>Tomas manages Ines."), "strayed", True),
        (lambda r: r.begin().line(done=True, done_reason="length"), "ran on", True),
        (lambda r: r.begin().say(""), "empty", True),
        (lambda r: r.begin(500).line(error="no\x1b\nroom"), '"no room"', False),
        (lambda r: r.begin(500).line(error=["odd"]), "status 500", False),
        (lambda r: r.begin(500, **{"Content-Length": "999"}), "status 500", False),
        (lambda r: r.begin(404), "ollama pull", False),
        (lambda r: r.begin(503), "busy", False),
        (lambda r: r.begin(307, Location="/elsewhere"), "status 307", False),
    ],
)
def test_a_lie_or_fault_gives_the_plain_answer_and_one_notice(
    scripted, settings, known, script, remedy, called
):
    scripted.script, renderer = script, Renderer()
    first, second = renderer.word(known, settings), renderer.word(known, settings)
    assert (first.text, first.model_called) == (PLAIN, called)
    assert remedy in first.notice
    assert second == replace(first, notice=None)
    assert "/elsewhere" not in scripted.paths


def test_ollamas_own_words_are_given_once_though_their_figures_change(scripted, settings, known):
    said = "model requires more system memory (5.5 GiB) than is available ({} GiB)"
    scripted.script = lambda r: r.begin(500).line(error=said.format(len(scripted.chats)))
    renderer = Renderer()
    assert said.format(1) in renderer.word(known, settings).notice
    assert renderer.word(known, settings) == Worded(PLAIN)


@pytest.mark.parametrize("thinking", ["<think>Who?</think>\n\n", "Who?</think>"])
def test_an_answer_after_unasked_thinking_is_shown_without_it(scripted, settings, known, thinking):
    scripted.script = lambda reply: reply.begin().say(thinking, False).say(REWORDED)
    assert Renderer().word(known, settings) == Worded(REWORDED, True, is_models=True)


def test_a_model_that_ollama_cannot_describe_gives_way_to_the_next(scripted, settings, known):
    scripted.models = [{"name": "broken", "size": 1}]
    assert "invalid file magic" in Renderer().word(known, settings).notice

    scripted.models += [{"name": "sound", "size": 2}]
    assert local_models(settings) == ["sound"]
    assert Renderer().word(known, settings).text == REWORDED


def test_an_absent_server_is_reported_again_only_after_a_recovery(settings, known, dead_host):
    renderer, absent = Renderer(), Settings(ollama_host=dead_host)
    first = renderer.word(known, absent)
    assert (first.text, first.model_called) == (PLAIN, False)
    assert "ollama serve" in first.notice
    assert renderer.word(known, absent).notice is None
    assert renderer.word(known, settings).text == REWORDED
    assert renderer.word(known, absent) == first


def stall(reply):
    reply.server.over.wait()


def drip(reply):
    reply.begin()
    while not reply.server.over.wait(0.02):
        reply.wfile.write(b" ")


@pytest.mark.parametrize("script", [stall, drip])
def test_the_deadline_is_total_and_a_slow_model_is_then_rested(scripted, settings, known, script):
    """A timeout on each read alone would wait for the dripping server for ever."""
    now, healthy = [0.0], scripted.script
    scripted.script, renderer = script, Renderer(timer=lambda: now[0])
    slow = renderer.word(known, replace(settings, ollama_timeout=0.5))
    assert slow.text == PLAIN
    assert "0.5 seconds" in slow.notice

    scripted.script = healthy
    assert renderer.word(known, settings) == Worded(PLAIN)
    now[0] += REST_SECONDS
    assert renderer.word(known, settings).text == REWORDED


def test_proxy_variables_are_ignored(settings, known, dead_host, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, f"http://{dead_host}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert Renderer().word(known, settings).text == REWORDED


def test_no_cloud_or_embedding_model_is_chosen_unasked(scripted, settings, known):
    scripted.models = [
        {"name": "huge:120b-cloud", "size": 1},
        {"name": "renamed:latest", "size": 2, "remote_host": "cloud.invalid"},
        {"name": "embedder:latest", "size": 3},
    ]
    assert "no local chat model" in Renderer().word(known, settings).notice
    assert scripted.chats == []

    scripted.models += [{"name": "large", "size": 9}, {"name": "small", "size": 4}]
    assert local_models(settings) == ["small", "large"]
    Renderer().word(known, settings)
    Renderer().word(known, replace(settings, model="large"))
    assert [chat["model"] for chat in scripted.chats] == ["small", "large"]


def test_the_default_is_the_smallest_model_that_is_large_enough(scripted, settings):
    sizes = {"speck": "134.52M", "crumb": "494M", "fair": "1.7B", "vast": "70.6B"}
    scripted.models = [
        {"name": name, "size": at, "details": {"parameter_size": size}}
        for at, (name, size) in enumerate(sizes.items())
    ]
    assert local_models(settings) == ["fair", "vast", "crumb", "speck"]
    assert [name for name in sizes if is_too_small(settings, name)] == ["speck", "crumb"]


def test_the_prompt_and_reply_always_fit_the_context(scripted, settings, evidence):
    longest = evidence("x", "é" * (MAX_BYTES // 2), question="é" * (MAX_BYTES // 2))
    Renderer().word(longest, settings)
    [chat] = scripted.chats
    used = sum(len(message["content"].encode()) + 8 for message in chat["messages"])
    assert used + chat["options"]["num_predict"] <= chat["options"]["num_ctx"]
    assert Renderer().word(evidence("x", longest.values[0] + "!"), settings) == Worded("x")


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("box.test", "http://box.test:11434"),
        ("http://box.test", "http://box.test:80"),
        ("https://box.test/llm/", "https://box.test:443/llm"),
        ("0.0.0.0:9", "http://127.0.0.1:9"),
        (":9", "http://127.0.0.1:9"),
        ('"box.test:9"', "http://box.test:9"),
        (" ' https://box.test ' ", "https://box.test:443"),
        ('""', "http://127.0.0.1:11434"),
        ("::", "http://[::1]:11434"),
        ("[::1]:9", "http://[::1]:9"),
    ],
)
def test_hosts_are_read_as_ollama_reads_them(host, url):
    assert base_url(host) == url


@pytest.mark.parametrize("host", ["box:port", "ftp://box", "[::1", "box:99999"])
def test_a_malformed_host_is_named(host):
    with pytest.raises(ModelError, match="is not an address"):
        base_url(host)
