"""`hillock setup` fetches, repairs and tidies, in a cache of the test's own and with no network."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from hillock import ModelError
from hillock.cli import main
from hillock.models import catalogue, installing, runtime, weights
from hillock.models.catalogue import RANKER
from training import published


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "cache_folder", lambda: tmp_path)
    return tmp_path


@pytest.fixture
def hub(cache, monkeypatch):
    """The ranker is the one model, and comes from the files that were published."""
    folder = published.folder(RANKER)
    monkeypatch.setattr(catalogue, "MODELS", (RANKER,))
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: folder)


@pytest.fixture
def hillock(capsys):
    return lambda command: (main(["--no-llm", command]), "".join(capsys.readouterr()))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def flip_a_bit(path):
    with path.open("r+b") as file:
        file.seek(9_000_000)
        byte = file.read(1)[0]
        file.seek(-1, os.SEEK_CUR)
        file.write(bytes([byte ^ 1]))


def test_a_missing_model_names_the_command_that_fetches_it(cache):
    assert RANKER in catalogue.missing()
    with pytest.raises(ModelError, match="hillock setup"):
        catalogue.folder(RANKER)


def test_a_configured_parser_folder_comes_first_and_must_hold_a_pipeline(tmp_path, monkeypatch):
    monkeypatch.setenv("HILLOCK_PARSER", str(tmp_path))
    with pytest.raises(ModelError, match="HILLOCK_PARSER"):
        catalogue.folder(catalogue.PARSER)

    (tmp_path / "config.cfg").touch()

    assert catalogue.folder(catalogue.PARSER) == tmp_path


@pytest.mark.parametrize(
    ("damage", "still_loads"),
    [(flip_a_bit, True), (Path.unlink, False), (lambda path: os.truncate(path, 1000), False)],
)
def test_doctor_finds_a_damaged_model_and_setup_repairs_it(hub, hillock, damage, still_loads):
    assert hillock("setup")[0] == 0
    folder = catalogue.folder(RANKER)
    whole = contents(folder)
    assert "Downloading" not in hillock("setup")[1]

    damage(folder / weights.FILE)

    if not still_loads:
        with pytest.raises(ModelError, match="`hillock setup` repairs it"):
            runtime.Network(RANKER)
    assert f"damaged: {RANKER.name}" in hillock("doctor")[1]
    assert hillock("setup")[0] == 0
    assert contents(folder) == whole
    assert hillock("doctor")[0] == 0


def test_a_failed_download_leaves_the_model_as_it_was(hub, cache, monkeypatch):
    def cut_off(*_, cache_dir, **__):
        (cache_dir / "half").touch()
        raise ConnectionError("reset by peer")

    installing.install(RANKER)
    monkeypatch.setattr("huggingface_hub.snapshot_download", cut_off)

    with pytest.raises(ModelError, match="reset by peer"):
        installing.install(RANKER)
    assert list(cache.iterdir()) == [catalogue.folder(RANKER)]
    assert installing.damaged() == []


def test_a_parser_that_is_not_the_published_one_is_not_installed(cache, monkeypatch):
    response = SimpleNamespace(content=b"<html>Sign in to the wifi", raise_for_status=lambda: None)
    client = SimpleNamespace(get=lambda *_, **__: response)
    monkeypatch.setattr("huggingface_hub.get_session", lambda: client)

    with pytest.raises(ModelError, match="not the one that was published"):
        installing.install(catalogue.PARSER)
    assert list(cache.iterdir()) == []


def test_only_what_hillock_left_behind_is_freed(cache, tmp_path_factory):
    left = ["all-MiniLM-L6-v2/pieces.npy", "flan-t5-base.7bcac572.int8", "ranker-0000abcd/digest"]
    left += ["roberta-base-squad2.path", "partial-killed00/weights.bin"]
    kept = ["memory.db", "neural/x/model.safetensors", "flan-t5-base/mine", "partial-running0/x"]
    kept += [f"{catalogue.own_folder(model).name}/digest" for model in catalogue.MODELS]
    for name in (*left, *kept):
        (cache / name).parent.mkdir(parents=True, exist_ok=True)
        (cache / name).write_text("1234")
    os.utime(cache / "partial-killed00", (0, 0))
    elsewhere = shutil.copytree(cache / "neural", tmp_path_factory.mktemp("disk") / "moved")
    (cache / "embedder-0000abcd").symlink_to(elsewhere)

    assert installing.free_unused() == 4 * len(left)

    found = (path.relative_to(cache).as_posix() for path in cache.rglob("*") if path.is_file())
    assert sorted(found) == sorted(kept)
    assert (elsewhere / "x" / "model.safetensors").exists()
