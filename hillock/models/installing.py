"""Download and prepare the models, and find the damaged ones. Only this uses the network."""

from __future__ import annotations

import hashlib
import re
import shutil
import tarfile
import tempfile
import time
import zipfile
from io import BytesIO
from pathlib import Path

from hillock.errors import ModelError
from hillock.models import catalogue, embedder, runtime, weights
from hillock.models.catalogue import Model

_PARSER_PACKAGE = "spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0"
_PARSER_URL = f"https://conda.anaconda.org/conda-forge/noarch/{_PARSER_PACKAGE}.conda"
_PARSER_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_PUBLISHED = "model.safetensors"
_DIGEST = "digest"
_SCRATCH = "partial-"
_ABANDONED_SECONDS = 86_400
# The folder may hold other things too: GLiREL's weights, or memories if it is also the data folder.
_OURS = re.compile(
    rf"({'|'.join(model.role for model in catalogue.NETWORKS)})-[0-9a-f]{{8}}|{_SCRATCH}\w{{8}}"
    r"|all-MiniLM-L6-v2|(all-MiniLM-L6-v2|ms-marco-MiniLM-L6-v2|roberta-base-squad2|flan-t5-base"
    r"|DeBERTa-v3-base-mnli-fever-anli)\.(path|[0-9a-f]{8}\.int8)"
)


def install(model: Model) -> None:
    """Fetch a model anew. An interrupted download leaves it as it was, never half there."""
    target = catalogue.own_folder(model)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=_SCRATCH) as scratch:
            made = (
                _parser(Path(scratch))
                if model == catalogue.PARSER
                else _network(model, Path(scratch))
            )
            (made / _DIGEST).write_text(_digest(made), encoding="ascii")
            shutil.rmtree(target, ignore_errors=True)
            made.replace(target)
    except Exception as error:  # the clients and the archives share no base class
        raise ModelError(
            f"Could not download {model.name}: {error}. "
            "Check the connection and the free disk space, then run `hillock setup` again."
        ) from error


def damaged() -> list[Model]:
    """The models in Hillock's own folder whose bytes are not those that were installed."""
    own = (m for m in catalogue.MODELS if catalogue.find(m) == catalogue.own_folder(m))
    return [model for model in own if not _is_whole(catalogue.own_folder(model))]


def free_unused() -> int:
    """Delete what other releases and killed downloads left behind. Returns its size in bytes."""
    wanted = {catalogue.own_folder(model) for model in catalogue.MODELS}
    freed = 0
    for path in catalogue.cache_folder().glob("*"):
        if _OURS.fullmatch(path.name) and path not in wanted and not _is_being_filled(path):
            is_folder = path.is_dir() and not path.is_symlink()
            held = path.rglob("*") if is_folder else [path]
            freed += sum(one.lstat().st_size for one in held if one.is_file())
            shutil.rmtree(path) if is_folder else path.unlink()
    return freed


def _is_being_filled(path: Path) -> bool:
    is_scratch = path.name.startswith(_SCRATCH)
    return is_scratch and time.time() - path.lstat().st_mtime < _ABANDONED_SECONDS


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / _DIGEST).read_bytes() == _digest(folder).encode()
    except OSError:
        return False


def _digest(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in sorted(one for one in folder.rglob("*") if one.is_file() and one.name != _DIGEST):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def _network(model: Model, scratch: Path) -> Path:
    """The hub's shared cache is passed by: it would keep a second copy, and link a damaged one."""
    from huggingface_hub import snapshot_download

    wanted = [_PUBLISHED, runtime.TOKENIZER, "vocab.json", "merges.txt"]
    found = snapshot_download(
        model.name, revision=model.revision, allow_patterns=wanted, cache_dir=scratch
    )
    return prepared(model, Path(found), scratch / "made")


def prepared(model: Model, published: Path, made: Path) -> Path:
    """Fill a new folder with what a graph needs of the published files."""
    made.mkdir()
    weights.write(model, published / _PUBLISHED, made / weights.FILE)
    if model == catalogue.DOCUMENT_READER:  # it was published before tokenizers had one file
        from tokenizers import ByteLevelBPETokenizer, processors

        tokenizer = ByteLevelBPETokenizer(
            str(published / "vocab.json"), str(published / "merges.txt")
        )
        tokenizer.post_processor = processors.RobertaProcessing(
            ("</s>", 2), ("<s>", 0), True, False
        )
        tokenizer.save(str(made / runtime.TOKENIZER), pretty=False)
    else:
        shutil.copyfile(published / runtime.TOKENIZER, made / runtime.TOKENIZER)
    if model == catalogue.EMBEDDER:
        embedder.distil(made)
    return made


def _parser(scratch: Path) -> Path:
    """A conda package is a zip, which holds its files in a tar that is packed with Zstandard."""
    from cramjam import zstd
    from huggingface_hub import get_session  # with the proxies and certificates of the others

    response = get_session().get(_PARSER_URL, follow_redirects=True, timeout=60)
    response.raise_for_status()
    if hashlib.sha256(response.content).hexdigest() != _PARSER_SHA256:
        raise ValueError("the file that came is not the one that was published")
    with zipfile.ZipFile(BytesIO(response.content)) as package:
        packed = package.read(f"pkg-{_PARSER_PACKAGE}.tar.zst")
    with tarfile.open(fileobj=BytesIO(zstd.decompress(packed))) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        files.extractall(scratch)
    return next(scratch.glob("**/config.cfg")).parent
