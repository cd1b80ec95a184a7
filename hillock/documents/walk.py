"""Find the files that some paths, folders and globs name."""

from __future__ import annotations

import glob
import os
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hillock.documents.formats import unsupported

_WILDCARD = re.compile(r"[*?\[]")
_HIDDEN = (".", "~$")  # Word keeps a lock file called ~$name.docx beside an open document


@dataclass(frozen=True, slots=True)
class Located:
    path: Path  # absolute, with links resolved
    skipped: str | None = None  # why it cannot be read
    failed: bool = False  # the skip is an error, not just another kind of file in a folder
    root: Path | None = None  # the folder that was given, when the file was found in one


def find_files(given: Iterable[str | Path]) -> Iterator[Located]:
    """Each file once, in a steady order. Hidden files and folders count only when named."""
    seen: set[Path] = set()
    for name in given:
        # Unlike Path.expanduser, this leaves a name such as "~draft.txt" alone.
        path = Path(os.path.expanduser(name))  # noqa: PTH111
        if os.path.lexists(path) or not _WILDCARD.search(str(path)):
            yield from _visit(path, seen, named=True)
        elif matches := list(_expand(Path(path.anchor), path.parts[bool(path.anchor) :])):
            for match in matches:
                yield from _visit(match, seen, named=False)
        else:
            yield Located(path.absolute(), "nothing matches this pattern", failed=True)


def _expand(base: Path, parts: tuple[str, ...]) -> Iterator[Path]:
    """Match a glob a part at a time, because glob's own ** goes round link loops."""
    if not parts or parts == ("**",):
        yield base
    elif parts[0] == "**":
        for folder, inner, _ in os.walk(base):
            inner[:] = sorted(name for name in inner if not name.startswith(_HIDDEN))
            yield from _expand(Path(folder), parts[1:])
    elif os.path.lexists(base / parts[0]):  # a real name may hold brackets
        yield from _expand(base / parts[0], parts[1:])
    else:
        for name in sorted(glob.glob(parts[0], root_dir=base)):  # noqa: PTH207
            if not name.startswith("~$"):
                yield from _expand(base / name, parts[1:])


def _visit(start: Path, seen: set[Path], named: bool) -> Iterator[Located]:
    waiting: list[tuple[Path, Path | None]] = [(start, None)]
    while waiting:
        written, root = waiting.pop()
        path = Path(os.path.realpath(written))
        if path in seen or (root and root.is_relative_to(path)):  # a link back up is a loop
            continue
        seen.add(path)
        asked = named and root is None
        try:
            mode = path.stat().st_mode
            names = sorted(entry.name for entry in path.iterdir()) if stat.S_ISDIR(mode) else None
        except OSError as error:
            broken = os.path.islink(written) and not os.path.exists(written)  # noqa: PTH110, PTH114
            cause = "the link leads nowhere" if broken else str(error.strerror).lower()
            yield Located(path, cause, asked or not broken, root)
            continue
        if names is not None:
            shown = [name for name in names if not name.startswith(_HIDDEN)]
            if "mbox" in shown:  # beside it, Apple Mail leaves only an index
                shown = [name for name in shown if name != "table_of_contents"]
            waiting += [(path / name, root or path) for name in reversed(shown)]
        else:
            skipped = unsupported(path) if stat.S_ISREG(mode) else "it is not a regular file"
            yield Located(path, skipped, asked and skipped is not None, root)
