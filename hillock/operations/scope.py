"""Which sources a user means by a path or a name."""

from __future__ import annotations

import os
from sqlite3 import Connection

from hillock.errors import InputError
from hillock.operations.inputs import is_storable, resolved
from hillock.store import sources


def sources_called(c: Connection, name: str) -> list[sources.Origin]:
    """A source by its name, its path or the end of its path; or else all those in a folder."""
    path = str(resolved(name))
    if not (name.strip() and is_storable(path)):
        return []
    if exact := sources.named(c, name) or sources.named(c, path):
        return [exact]
    # If the path exists, that file is meant, and not a namesake in another folder.
    every = [] if os.path.lexists(path) else sources.every(c)
    found = [source for source in every if source.name.endswith(os.sep + name)]
    if len(found) > 1:
        listed = ", ".join(source.name for source in found[:5])
        raise InputError(f"{name!r} could be several sources: {listed}. Give the whole path.")
    return found or sources.under(c, path.rstrip(os.sep) + os.sep)


def source_ids(c: Connection, name: str | os.PathLike[str] | None) -> frozenset[int] | None:
    """The sources that a search or a question is narrowed to; None for all."""
    if name is None:
        return None
    if not (found := sources_called(c, os.fspath(name))):
        raise no_source(os.fspath(name))
    return frozenset(source.id for source in found)


def no_source(name: str) -> InputError:
    return InputError(f"There is no source {name!r}. `hillock sources` lists them.")
