"""Which models Hillock needs, and where they are. Only `download` uses the network."""

from __future__ import annotations

import os
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from hillock.errors import ModelError


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    size_bytes: int
    licence: str
    revision: str = ""  # the adapter and the confidences are fitted to these very weights
    head: str = ""  # the class of transformers that loads it


PARSER = Model("en_core_web_sm", 13_000_000, "MIT")
EMBEDDER = Model(
    "sentence-transformers/all-MiniLM-L6-v2",
    92_000_000,
    "Apache-2.0",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)
RANKER = Model(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    92_000_000,
    "Apache-2.0",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
)
READER = Model(
    "deepset/roberta-base-squad2",
    498_000_000,
    "CC-BY-4.0",
    "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    "AutoModelForQuestionAnswering",
)
SECOND_READER = Model(
    "google/flan-t5-base",
    993_000_000,
    "Apache-2.0",
    "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "AutoModelForSeq2SeqLM",
)
THREAD_READER = Model(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    378_000_000,
    "MIT",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
)
MODELS = (PARSER, EMBEDDER, RANKER, READER, SECOND_READER, THREAD_READER)

_PARSER_PACKAGE = "spacy-model-en_core_web_sm 3.8.*"
_HUB_FILES = ["model.safetensors", "*.json", "vocab.txt", "merges.txt"]


def missing() -> list[Model]:
    """The models that `download` has yet to fetch."""
    return [model for model in MODELS if _find(model) is None]


def folder(model: Model) -> Path:
    """Where a model's files are. For the embedder, that is its table."""
    return _needed(model, _find(model))


def snapshot(model: Model) -> Path:
    """Where a model's files are, as they were published."""
    return _needed(model, _find_snapshot(model))


def _needed(model: Model, found: Path | None) -> Path:
    if found is None:
        raise ModelError(f"The model {model.name} is not downloaded. Run `hillock setup`.")
    return found


def rounded_file(model: Model) -> Path:
    """Where a model's matrices are kept once they have been rounded to int8."""
    return _own_folder(model).with_suffix(f".{model.revision[:8]}.int8")


def download(model: Model) -> None:
    """Fetch a model. An interrupted download leaves it missing, never half there."""
    try:
        if model == PARSER:
            _download_parser()
        elif model == EMBEDDER:
            _download_embedder()
        else:
            _download_from_hub(model)
            _round(model)
    except Exception as error:  # the hub and conda clients share no base class
        raise ModelError(
            f"Could not download {model.name}: {error}. "
            "Check the connection and the free disk space, then run `hillock setup` again."
        ) from error


def _round(model: Model) -> None:
    """The first load rounds a reader to int8, which no question should wait for."""
    from hillock.models import runtime, thread_reader

    if model == THREAD_READER:
        thread_reader.load()
    elif model.head:
        runtime.load_transformer(model)


def _find(model: Model) -> Path | None:
    if model == PARSER:
        return _find_parser()
    if model == EMBEDDER:
        return _own_folder(model) if _find_snapshot(model) and _own_folder(model).is_dir() else None
    return _find_snapshot(model)


def _find_snapshot(model: Model) -> Path | None:
    if not _pointer(model).is_file():
        return None
    found = Path(_pointer(model).read_text(encoding="utf-8"))
    return (
        found if found.name == model.revision and (found / "model.safetensors").is_file() else None
    )


def _pointer(model: Model) -> Path:
    """A file that names a finished snapshot in the hub's cache, which spares importing the hub."""
    return _own_folder(model).with_suffix(".path")


def _find_parser() -> Path | None:
    if configured := os.environ.get("HILLOCK_PARSER"):
        found = _pipeline_in(Path(configured).expanduser())
        if found is None:
            raise ModelError(
                f"HILLOCK_PARSER names {configured}, which holds no spaCy pipeline. "
                "Point it at a folder with a config.cfg, or unset it."
            )
        return found
    installed = find_spec(PARSER.name)
    if installed and installed.origin:
        return _pipeline_in(Path(installed.origin).parent)
    return _pipeline_in(_own_folder(PARSER))


def _pipeline_in(root: Path) -> Path | None:
    """A spaCy pipeline is a folder with a config.cfg; a package keeps it one level down."""
    configs = [*root.glob("config.cfg"), *root.glob("*/config.cfg")]
    return configs[0].parent if configs else None


def _own_folder(model: Model) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("hillock") / model.name.rpartition("/")[2]


def _scratch(model: Model) -> tempfile.TemporaryDirectory[str]:
    """A folder beside the model's own, so that one rename puts the finished files in place."""
    parent = _own_folder(model).parent
    parent.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(dir=parent)


def _install(model: Model, finished: Path) -> None:
    if _find(model) is None:  # another process may have been quicker
        finished.replace(_own_folder(model))


def _download_from_hub(model: Model) -> Path:
    from huggingface_hub import snapshot_download

    found = snapshot_download(model.name, revision=model.revision, allow_patterns=_HUB_FILES)
    _pointer(model).parent.mkdir(parents=True, exist_ok=True)
    _pointer(model).write_text(found, encoding="utf-8")
    return Path(found)


def _download_embedder() -> None:
    from hillock.models.distil import distil

    source = _download_from_hub(EMBEDDER)
    if _find(EMBEDDER):  # an earlier release made the same table
        return
    with _scratch(EMBEDDER) as scratch:
        distil(source, Path(scratch) / "table")
        _install(EMBEDDER, Path(scratch) / "table")


def _download_parser() -> None:
    import asyncio

    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    async def fetch(scratch: Path) -> None:
        gateway = Gateway(cache_dir=scratch / "index")
        found = await gateway.query(["conda-forge"], ["noarch"], [_PARSER_PACKAGE], recursive=False)
        record = max(record for records in found for record in records)
        await download_and_extract(Client(), record.url, scratch / "package", record.sha256)

    with _scratch(PARSER) as scratch:
        asyncio.run(fetch(Path(scratch)))
        _install(PARSER, next(Path(scratch).glob("package/**/config.cfg")).parent)
