import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

from hillock.errors import ModelError
from hillock.extract import neural
from hillock.extract.neural import loading, weights


@pytest.fixture
def copy(models, tmp_path, monkeypatch):
    """The models in a folder that a test may spoil."""
    shutil.copytree(models, tmp_path / "copy")
    monkeypatch.setenv("HILLOCK_GLIREL", str(tmp_path / "copy/glirel"))
    monkeypatch.setenv("HILLOCK_COREF", str(tmp_path / "copy/coref"))
    return tmp_path / "copy"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    monkeypatch.delenv("HILLOCK_GLIREL", raising=False)
    monkeypatch.delenv("HILLOCK_COREF", raising=False)


@pytest.mark.parametrize("converted", [False, True])
def test_the_saved_weights_are_loaded_from_either_kind_of_file(copy, converted):
    glirel = torch.load(copy / "glirel" / weights.PICKLE, weights_only=True)
    coref = load_file(copy / "coref" / weights.SAFETENSORS)
    if converted:
        save_file(glirel, copy / "glirel" / weights.SAFETENSORS)
        torch.save(coref, copy / "coref" / weights.PICKLE)
        (copy / "glirel" / weights.PICKLE).unlink()
        (copy / "coref" / weights.SAFETENSORS).unlink()
    torch.testing.assert_close(loading.relation_model().cpu().state_dict(), glirel)
    torch.testing.assert_close(loading.coreference_model().model.cpu().state_dict(), coref)
    assert neural.missing() == []


@pytest.mark.parametrize(
    ("name", "load"), [("glirel", loading.relation_model), ("coref", loading.coreference_model)]
)
def test_a_pickle_that_holds_more_than_weights_is_refused(copy, name, load):
    (copy / name / weights.SAFETENSORS).unlink(missing_ok=True)
    torch.save({"layer": Path("not a tensor")}, copy / name / weights.PICKLE)
    with pytest.raises(ModelError, match="something other than weights"):
        load()


def test_a_missing_layer_is_refused_and_not_left_at_random(copy):
    glirel = torch.load(copy / "glirel" / weights.PICKLE, weights_only=True)
    del glirel["prompt_rep_layer.0.weight"]
    torch.save(glirel, copy / "glirel" / weights.PICKLE)
    coref = load_file(copy / "coref" / weights.SAFETENSORS)
    del coref["mention_end_classifier.weight"]
    save_file(coref, copy / "coref" / weights.SAFETENSORS)
    with pytest.raises(ModelError, match="no weights for prompt_rep_layer"):
        loading.relation_model()
    with pytest.raises(ModelError, match="no weights for mention_end_classifier"):
        loading.coreference_model()


def test_missing_models_are_listed_with_their_licence_and_the_command(empty_cache):
    assert any("non-commercial" in model.licence for model in neural.missing())
    with pytest.raises(ModelError, match=weights.SETUP):
        loading.relation_model()


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "glirel", None)
    with pytest.raises(ModelError, match=r"needs glirel.*pip install '.\[glirel\]'"):
        neural.missing()


def test_a_wrong_folder_is_not_taken_for_a_name(monkeypatch, tmp_path):
    monkeypatch.setenv("HILLOCK_GLIREL", str(tmp_path / "nowhere"))
    with pytest.raises(ModelError, match="is not a folder with"):
        neural.missing()


def test_a_model_is_fetched_by_name_and_a_failed_fetch_leaves_it_missing(
    built, empty_cache, monkeypatch
):
    attempts = []

    def hub(name, local_dir, allow_patterns):
        for file in (f for pattern in allow_patterns for f in (built / "coref").glob(pattern)):
            local_dir.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, local_dir)
        attempts.append(name)
        if len(attempts) == 1:
            raise ConnectionError("cut off")

    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    with pytest.raises(ModelError, match="cut off"):
        neural.download(weights.COREFERENCE)
    assert weights.COREFERENCE in neural.missing()

    neural.download(weights.COREFERENCE)
    assert weights.COREFERENCE not in neural.missing()
    assert loading.coreference_model().max_segment_len == 512


def test_the_libraries_print_nothing_and_leave_logging_alone(models):
    program = """
import logging
from hillock.extract.claims import Sentence
from hillock.extract.neural import loading, mentions
loading.relation_model()
mentions.clusters([[Sentence("Ines said that she left.")]])
assert not logging.root.handlers and logging.root.level == logging.WARNING
"""
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, env=offline)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
