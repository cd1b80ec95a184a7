"""Show what a file would give, and store nothing."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from hillock import documents
from hillock.extract.claims import Sentence
from hillock.extract.units import units
from hillock.operations.extractors import read_units
from hillock.settings import Settings


def extract(path: str | Path, settings: Settings) -> Iterator[Sentence]:
    """Each sentence of a file in order, with its claims."""
    document = documents.read(path, settings.me)
    for unit in read_units(
        settings.extractor, units(document.blocks), document.title, document.dated
    ):
        yield from unit
