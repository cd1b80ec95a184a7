"""Write a copy of a memory so that a kill leaves no hidden copy behind."""

from __future__ import annotations

import glob
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_PARTIAL = ".partial"
_RANDOM = "[a-z0-9_]" * 8  # as `mkstemp` names a file


@contextmanager
def to(target: Path) -> Iterator[sqlite3.Connection]:
    """A connection to fill. Its file has no name until it is whole, where the system allows."""
    _sweep(target)
    handle, name = tempfile.mkstemp(_PARTIAL, f".{target.name}.", target.parent)
    scratch = Path(name)
    try:
        with os.fdopen(handle, "rb") as filled, closing(sqlite3.connect(name)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")  # a journal would be a second hidden file
            nameless = _nameless(target.parent)
            if nameless is None:
                yield copy
            else:
                with os.fdopen(nameless, "wb") as whole:
                    scratch.unlink()  # SQLite needs a name to open a file by, and no longer
                    yield copy
                    shutil.copyfileobj(filled, whole)
                    whole.flush()
                    os.fsync(nameless)
                    # With a descriptor given, this is linkat, which follows the link in /proc.
                    os.link(f"/proc/self/fd/{nameless}", target, src_dir_fd=nameless)
                return
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def _nameless(folder: Path) -> int | None:
    """A file that can be given its name later. Only Linux has them, and not on every disk."""
    if hasattr(os, "O_TMPFILE") and Path("/proc/self/fd").is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return None


def _sweep(target: Path) -> None:
    """Delete what a killed backup of this name has left. With format 1 that had a journal."""
    hidden = glob.escape(f".{target.name}.") + _RANDOM
    left = list(target.parent.glob(hidden + _PARTIAL))
    for journal in target.parent.glob(f"{hidden}-journal"):
        left += [journal.with_name(journal.name.removesuffix("-journal")), journal]
    for path in left:
        with suppress(OSError):
            path.unlink()
