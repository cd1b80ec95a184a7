"""Models load from disk alone, and the fast forms agree with the plain ones."""

import subprocess
import sys
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock import ModelError
from hillock.models import catalogue, embedder, entailment, ranker, reader, runtime, thread_reader


def test_a_missing_model_names_the_command_that_fetches_it(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)

    assert catalogue.READER in catalogue.missing()
    with pytest.raises(ModelError, match="hillock setup"):
        catalogue.folder(catalogue.READER)


def test_a_configured_parser_folder_comes_first_and_must_hold_a_pipeline(tmp_path, monkeypatch):
    monkeypatch.setenv("HILLOCK_PARSER", str(tmp_path))
    with pytest.raises(ModelError, match="HILLOCK_PARSER"):
        catalogue.folder(catalogue.PARSER)

    (tmp_path / "config.cfg").touch()

    assert catalogue.folder(catalogue.PARSER) == tmp_path


def test_embeddings_place_synonyms_together():
    film, movie, boiler, empty = embedder.embed(["film", "movie", "boiler", ""])

    assert film @ movie > 0.6 > 0.2 > film @ boiler
    assert not empty.any()


def test_embedding_does_not_import_torch():
    code = "from hillock.models.embedder import embed; embed(['a']); import sys; "
    subprocess.run([sys.executable, "-c", code + "assert 'torch' not in sys.modules"], check=True)


def test_the_fast_reader_agrees_with_the_floating_point_one():
    """Fails with torch's own dynamic quantisation, which moves margins by several logits."""
    text = "The ferry was built in Leith in 1974, and it carries forty cars."
    plain = runtime.load_transformer(catalogue.READER, allow_int8=False)

    for question in ("Where was the ferry built?", "How many cars does it carry?"):
        *span, margin = reader.read(question, [text])[0].best(0, len(text))
        *plain_span, plain_margin = reader.run(*plain, question, [text])[0].best(0, len(text))
        assert span == plain_span
        assert margin == pytest.approx(plain_margin, abs=1.5)


def test_the_numpy_ranker_agrees_with_transformers():
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder, question = catalogue.folder(catalogue.RANKER), "When does the ferry leave?"
    texts = [
        "The ferry leaves at nine, weather allowing.",
        "Bees",
        "Tickets are sold on board. " * 9,
    ]
    batch = AutoTokenizer.from_pretrained(folder)([question] * 3, texts, padding=True)
    with torch.no_grad():
        model = AutoModelForSequenceClassification.from_pretrained(folder)
        plain = model(**batch.convert_to_tensors("pt")).logits[:, 0].tolist()

    assert ranker.score(question, texts) == pytest.approx(plain, abs=0.05)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(
    st.lists(
        st.sampled_from(["pin", "</s>", "Дмитрий", "李明", "£9;", "a-b", "é", "no", "{"]),
        max_size=8,
    )
)
def test_the_thread_reader_gives_only_stretches_of_the_notes(words):
    notes = ["the code is " + " ".join(words), "lunch at noon"]

    places = [mark.place for mark in thread_reader.read(notes, "what is the code").marks]

    assert places
    assert all(notes[at][a:b].strip() == notes[at][a:b] != "" for at, a, b in places)
    assert not any(a.overlaps(b) for a, b in combinations(places, 2))


def test_an_answer_follows_from_its_own_sentence_and_not_from_a_look_alike():
    def judged(evidence):
        return entailment.judged(evidence, "Where was Ada born?", "Tarn")

    before = thread_reader.read(["pin 4821"], "pin")

    assert judged("Ada was born in Tarn.")["entailed"] > 0 > judged("Ada died in Tarn.")["entailed"]
    assert judged("Ada was not born in Tarn.")["contradicted"] > 0
    assert thread_reader.read(["pin 4821"], "pin") == before  # the adapter is on again


def test_our_deberta_agrees_with_transformers():
    """The first text is long enough for distances that share a bucket, and the second is padded."""
    import torch
    import transformers
    from safetensors.torch import load_file

    from hillock.models import deberta

    folder = catalogue.folder(catalogue.THREAD_READER)
    ids = torch.randint(4, 50_000, (2, 150), generator=torch.Generator().manual_seed(0))
    ids[1, 20:] = 0
    with torch.inference_mode():
        ours = deberta.Encoder(load_file(folder / "model.safetensors")).float()(ids)
        model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32)
        theirs = model(ids, ids != 0).last_hidden_state

    assert torch.allclose(ours[ids != 0], theirs[ids != 0], atol=1e-3)


def test_the_adapter_is_small_enough_to_ship():
    assert thread_reader.ADAPTER.stat().st_size < 15_000_000


def test_a_gpu_that_is_seen_but_cannot_run_gives_way_to_the_cpu(monkeypatch, caplog):
    import torch

    def too_old(*_, **__):
        raise RuntimeError("no kernel image is available\nfor execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", too_old)

    assert runtime.usable("cpu") == "cpu" and not caplog.messages
    assert runtime.usable("auto") == "cpu"
    assert caplog.messages == [
        "The readers run on the CPU, since cuda cannot be used: no kernel image is available"
    ]
