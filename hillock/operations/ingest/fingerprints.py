"""Tell whether a file has changed, and whether it is gone or merely out of reach."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from hashlib import blake2b, file_digest
from pathlib import Path

from hillock.documents.files import check_size

# Some file systems keep times to two seconds, so a second edit that soon would not show.
_SETTLED_NS = 2_000_000_000
# What an operating system leaves in a folder by itself, beside hidden files.
_LITTER = {"lost+found", "desktop.ini", "thumbs.db", "$recycle.bin", "system volume information"}
_AWAITS_OCR = "+unscanned"


def signature(path: Path) -> str:
    """The file's device and, once its times can be trusted, all that an edit would change."""
    status = path.stat()
    check_size(path, status.st_size)
    if time.time_ns() - status.st_ctime_ns < _SETTLED_NS:
        return str(status.st_dev)
    marks = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return ":".join(map(str, marks))


def marked(signature: str, awaits_ocr: bool) -> str:
    """A signature as it is stored, which also says whether pages of the file wait for OCR."""
    return signature.removesuffix(_AWAITS_OCR) + _AWAITS_OCR * awaits_ocr


def awaits_ocr(stored: str | None) -> bool:
    return stored is not None and stored.endswith(_AWAITS_OCR)


def proves_unchanged(found: str, stored: str | None) -> bool:
    return found == stored and ":" in found


def of_file(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def of_values(*values: object) -> str:
    return blake2b(ascii(values).encode(), digest_size=8).hexdigest()


def is_absent(path: Path) -> bool:
    """Whether no file is at this path. One that may not be looked at could still be there."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return os.path.isdir(path)  # noqa: PTH112


def unmounted(path: Path, stored: str | None, followed: Sequence[Path]) -> Path | None:
    """For an absent file, the folder whose being unmounted would explain that."""
    roots = [root for root in followed if path.is_relative_to(root)] or [path.parent]
    if bare := next(filter(_is_bare, roots), None):
        return bare
    if stored and _is_bare(path.parent):  # a disk mounted below the root leaves the root full
        nearest = next(filter(os.path.exists, path.parents))
        if str(nearest.stat().st_dev) != stored.removesuffix(_AWAITS_OCR).partition(":")[0]:
            return path.parent
    return None


def is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _LITTER


def _is_bare(folder: Path) -> bool:
    try:
        with os.scandir(folder) as entries:
            return all(is_litter(entry.name) for entry in entries)
    except OSError:
        return True
