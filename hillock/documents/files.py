"""A file's bytes, within the size limit, and its text."""

from __future__ import annotations

import stat
from pathlib import Path

from hillock.errors import InputError
from hillock.settings import MAX_FILE_BYTES

PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")
# Their readers hold many times a file's size in memory.
_LIMITS = {
    **dict.fromkeys((".org", ".vtt", ".srt", ".ics"), 20_000_000),
    **dict.fromkeys((".xlsx", ".ods", ".eml", *PICTURES), 50_000_000),
}
_LATIN_1 = ("iso-8859-1", "latin1")  # whoever declares it means Windows-1252, as browsers have it


def suffix_of(path: Path) -> str:
    """The suffix that tells a file's format. Apple Mail exports a mailbox as `Name.mbox/mbox`."""
    return ".mbox" if path.name == "mbox" else path.suffix.lower()


def check_size(path: Path, size: int, verb: str = "is") -> None:
    limit = MAX_FILE_BYTES if verb != "is" else _LIMITS.get(path.suffix.lower(), MAX_FILE_BYTES)
    if size > limit:
        raise InputError(
            f"{path} {verb} {-(-size // 1_000_000):,} MB, over the limit of "
            f"{limit // 1_000_000} MB. Split it into smaller files."
        )


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            raise InputError(f"{path} is not a regular file. Give the path of a file.")
        check_size(path, status.st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def decode(data: bytes, path: Path, declared: str = "", *, charset: str = "") -> str:
    """The text of a file, with every line ended by a line feed.

    UTF-8 goes before what a page has `declared`, which outlives saving it anew. A mail's `charset`
    goes first, since ISO-2022-JP and UTF-7 would pass for UTF-8.
    """
    from bs4 import UnicodeDammit

    if not data:  # which the library would log as a failure
        return ""
    encodings = list(filter(None, (charset, "utf-8", declared, "windows-1252")))
    read = UnicodeDammit(data, user_encodings=encodings, exclude_encodings=_LATIN_1)
    text = read.unicode_markup or ""
    if text.count("\0") * 1000 > len(text) + 1000:
        raise InputError(f"{path} holds binary data, not text. Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
