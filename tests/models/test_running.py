"""The models run from disk alone, on any text, for several threads at once."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hillock.models import (
    catalogue,
    document_reader,
    embedder,
    note_reader,
    ranker,
    runtime,
    tagging,
)

ODD_WORDS = ["pin", "</s>", "[SEP]", "Дмитрий", "李明", "£9;", "a-b", "é", "no", "{", "\u200b", "("]


def test_embeddings_place_synonyms_together():
    film, movie, boiler, empty = embedder.embed(["film", "movie", "boiler", ""])

    assert film @ movie > 0.6 > 0.2 > film @ boiler
    assert not empty.any()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the home folder cannot be moved")
def test_a_model_loads_no_torch_and_leaves_no_telemetry(tmp_path):
    """Left to itself, ONNX Runtime writes an identifier and a queue of reports into the cache."""
    (tmp_path / "hillock").symlink_to(catalogue.cache_folder())
    code = "import sys; from hillock.models import ranker; ranker.score('a', 'b'); "
    code += "assert 'torch' not in sys.modules"
    places = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "OMP_NUM_THREADS": "all"}
    subprocess.run([sys.executable, "-c", code], check=True, env=places)

    assert [path.name for path in tmp_path.iterdir()] == ["hillock"]


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(st.sampled_from(ODD_WORDS), max_size=8).map(" ".join))
def test_the_readers_give_only_stretches_of_their_texts(text):
    notes = [f"the code is {text}", "lunch at noon"]

    places = [mark.place for mark in note_reader.read(notes, "what is the code").marks]
    span = document_reader.read("what is the code", text).best(0, len(text))

    assert places
    assert all(notes[at][a:b].strip() == notes[at][a:b] != "" for at, a, b in places)
    assert not any(a.overlaps(b) for a, b in combinations(places, 2))
    assert all(0 <= part.start < part.end <= len(text) for part in tagging.parts(text))
    assert span is None or 0 <= span[0] <= span[1] <= len(text)


def test_an_answer_follows_from_its_own_sentence_and_not_from_a_look_alike():
    def judged(evidence):
        return note_reader.entails(evidence, "Ada was born in Tarn.")

    assert judged("Ada was born in Tarn in 1970.")[0] > 0 > judged("Ada died in Tarn.")[0]
    assert judged("Ada was not born in Tarn.")[1] > 0


def test_threads_that_ask_at_once_get_what_each_would_alone():
    """Fails if the switch of the adapter, or a tokenizer's setting, is shared state."""
    jobs = [
        lambda: note_reader.read(["pin 4821"], "pin"),
        lambda: note_reader.entails("The pin is 4821.", "There is a pin."),
        lambda: ranker.score("pin", "The pin is 4821."),
        lambda: document_reader.read("pin", "The pin is 4821.").best(0, 16),
    ]
    alone = [job() for job in jobs]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda job: job(), jobs * 2)) == alone * 2


def test_threads_that_ask_during_a_load_share_it():
    asking = threading.Barrier(4)

    @runtime.once
    def load():
        threading.Event().wait(0.05)
        return object()

    def ask(_):
        asking.wait()
        return load()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == 1


@pytest.mark.parametrize(
    ("wanted", "used", "notices"), [("auto", "cpu", 0), ("cuda", "cuda", 0), ("mps", "cpu", 1)]
)
def test_a_device_is_used_only_if_it_is_asked_for_and_the_runtime_has_it(
    monkeypatch, caplog, wanted, used, notices
):
    providers = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(runtime.library(), "get_available_providers", lambda: providers)
    monkeypatch.setattr(runtime, "wanted", wanted)

    assert runtime.device.__wrapped__() == used
    assert len(caplog.messages) == notices
