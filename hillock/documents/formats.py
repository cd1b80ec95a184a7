"""Choose a file's reader by its suffix."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import cast

from hillock.documents.assembly import assemble
from hillock.documents.document import Document
from hillock.documents.files import PICTURES, read_bytes, suffix_of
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
    ".xlsx": "office.workbook",
    ".ods": "office.opendocument",
    ".odt": "office.opendocument",
    ".pptx": "office.slides",
    ".epub": "office.ebook",
    ".org": "org",
    ".ics": "calendars",
    ".eml": "talk.mail",
    ".mbox": "talk.mail",
    ".vtt": "talk.captions",
    ".srt": "talk.captions",
    **dict.fromkeys(PICTURES, "scans"),
}
SUFFIXES = frozenset(_READERS)
_SAVE_AS = {
    ".docx": (".doc", ".rtf", ".pages"),
    ".xlsx": (".xls", ".numbers"),
    ".pptx": (".ppt", ".odp"),
    ".eml": (".msg",),
    ".jpg": (".heic",),
}
_NOTES = ("plain", "markdown", "org")  # a file of these may be named after its subject


def unsupported(path: Path) -> str | None:
    """Why a file of this name cannot be read, or None when it can."""
    suffix = suffix_of(path)
    if suffix in PICTURES:
        from hillock.documents import scans

        return scans.hindrance(path)
    if suffix in SUFFIXES:
        return None
    kind = f"{suffix} files are" if suffix else "a file with no suffix is"
    for better, suffixes in _SAVE_AS.items():
        if suffix in suffixes:
            return f"{kind} not supported; save it as {better}"
    return f"{kind} not supported; Hillock reads {', '.join(_READERS)}"


def read(path: str | Path, me: str | None = None) -> Document:
    """Read one file, or raise an InputError that names the cause. `me` is as in `Settings`."""
    path = Path(path)
    if cause := unsupported(path):
        raise InputError(f"Cannot read {path}: {cause}.")
    data, reader = read_bytes(path), _READERS[suffix_of(path)]
    if reader == "calendars":  # its items are blocks already, with nothing to assemble
        return cast(Document, import_module("hillock.documents.calendars").read(data, path))
    return assemble(draft(data, path), path, me or "", reader in _NOTES)


def draft(data: bytes, path: Path) -> Draft:
    found: Draft = import_module(f"hillock.documents.{_READERS[suffix_of(path)]}").draft(data, path)
    return found
