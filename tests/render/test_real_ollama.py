from dataclasses import replace

from hillock.render import Renderer
from hillock.render.check import is_faithful
from hillock.render.ollama import Ollama, local_models
from hillock.settings import Settings

ASKED = [
    ("Where does Ines Varga live?", "Ines Varga lives in Porto.", "Porto"),
    ("Who manages Tomas?", "Ines manages Tomas.", "Ines"),
    ("What is my rent?", "Your rent is 840 euros.", "840 euros"),
    ("Is the van insured?", "No. The van is not insured.", "no"),
]


def test_a_tiny_model_words_simple_facts_well_enough_to_pass(real_ollama, evidence):
    settings = Settings(ollama_host=real_ollama, ollama_timeout=300)
    assert local_models(settings) == ["smollm2:latest"]
    wordings = [
        Renderer().word(evidence(statement, value, question=question), settings)
        for question, statement, value in ASKED
    ]
    assert all(wording.model_called for wording in wordings)
    assert sum(wording.notice is None for wording in wordings) >= 3

    missing = Renderer().word(evidence("It rains.", "rains"), replace(settings, model="absent"))
    assert "no model 'absent'" in missing.notice


def test_the_same_model_left_to_itself_is_caught_embellishing(real_ollama, evidence):
    chat = [{"role": "user", "content": "Ines Varga lives in Porto. Tell me where she lives."}]
    text = Ollama(real_ollama, 300).chat("smollm2", chat, 40).text
    assert "Porto" in text
    assert not is_faithful(text, evidence("Ines Varga lives in Porto.", "Porto"), "balanced")
