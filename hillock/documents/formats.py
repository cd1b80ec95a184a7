"""Choose a file's reader by its suffix."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from hillock.documents.assembly import assemble
from hillock.documents.document import Document
from hillock.documents.files import read_bytes
from hillock.documents.parts import Draft
from hillock.errors import InputError

# Each reader is a module with `draft(data, path) -> Draft`, imported when its format is first met.
_READERS = {
    ".pdf": "pdf",
    ".txt": "plain",
    ".text": "plain",
    ".md": "markdown",
    ".markdown": "markdown",
    ".rst": "restructured",
    ".docx": "office.word",
    ".html": "web",
    ".htm": "web",
    ".xhtml": "web",
    ".csv": "sheets",
    ".tsv": "sheets",
}
SUFFIXES = frozenset(_READERS)
_SAVE_AS = {
    ".docx": (".doc", ".odt", ".rtf", ".pages"),
    ".csv": (".xls", ".xlsx", ".ods", ".numbers"),
    ".pdf": (".ppt", ".pptx", ".odp", ".epub"),
}


def unsupported(path: Path) -> str | None:
    """Why a file of this name cannot be read, or None when it can."""
    suffix = path.suffix.lower()
    if suffix in SUFFIXES:
        return None
    kind = f"{suffix} files are" if suffix else "a file with no suffix is"
    for better, suffixes in _SAVE_AS.items():
        if suffix in suffixes:
            return f"{kind} not supported; save it as {better}"
    return f"{kind} not supported; Hillock reads {', '.join(_READERS)}"


def read(path: str | Path) -> Document:
    """Read one file. An InputError names the cause when that cannot be done."""
    path = Path(path)
    if cause := unsupported(path):
        raise InputError(f"Cannot read {path}: {cause}.")
    data = read_bytes(path)
    reader = import_module(f"hillock.documents.{_READERS[path.suffix.lower()]}")
    draft: Draft = reader.draft(data, path)
    return assemble(draft, path.stem)
