import re
from dataclasses import replace

import pytest

from bench.wording import noted
from hillock.render import Renderer, prompt
from hillock.render.brief import Brief, brief
from hillock.render.check import faithful
from hillock.render.ollama import Ollama, is_too_small, local_models
from hillock.settings import Settings

ASKED = [
    noted("Where does Ines Varga live?", ["Porto"], "Ines Varga lives in Porto."),
    noted("Who manages Tomas?", ["Ines"], "Ines manages Tomas."),
    noted("How much is my rent?", ["840 euros"], "rent 840 euros"),
    noted("depot gate code", ["9052"], "depot gate code 9052"),
]


def test_a_tiny_model_words_some_answers_and_never_loses_a_value(real_ollama):
    settings = Settings(ollama_host=real_ollama, ollama_timeout=300)
    assert local_models(settings) == ["smollm2:latest"]
    assert is_too_small(settings, "smollm2:latest")
    wordings = [Renderer().word(evidence, settings) for evidence in ASKED]
    assert all(wording.model_called for wording in wordings)
    assert all(e.values[0] in wording.text for e, wording in zip(ASKED, wordings, strict=True))
    assert any(wording.is_models for wording in wordings)

    missing = Renderer().word(ASKED[0], replace(settings, model="absent"))
    assert "no model 'absent'" in missing.notice


def test_the_same_model_left_to_itself_is_caught_embellishing(real_ollama, monkeypatch):
    chat = [{"role": "user", "content": "Ines Varga lives in Porto. Tell me where she lives."}]
    monkeypatch.setattr(prompt, "messages", lambda _: chat)
    monkeypatch.setattr(prompt, "schema", lambda _: None)
    text = Ollama(real_ollama, 300).chat("smollm2", brief(ASKED[0])).text
    assert "Porto" in text
    assert faithful(text, brief(ASKED[0])) is None


@pytest.mark.parametrize("value", ["£4.50 (cash)", "李明", "a*b|c[1]", 'say "hi" \\o/'])
def test_any_value_can_stand_in_the_words_that_a_model_is_held_to(real_ollama, value):
    told = Brief("what is the password", value)
    reply = Ollama(real_ollama, 300).chat("smollm2", told)

    pattern = prompt.schema(told).get("pattern", ".+")
    assert reply.cut_short or re.fullmatch(pattern, reply.text)
    assert re.fullmatch(pattern, f"The password is {value}.")
