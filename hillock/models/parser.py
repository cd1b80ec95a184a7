"""The spaCy pipeline that tags and parses English."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hillock.models import catalogue
from hillock.models.runtime import once, reading

if TYPE_CHECKING:
    from spacy.language import Language


@once
def load() -> Language:
    folder = catalogue.folder(catalogue.PARSER)
    import spacy

    with reading(folder):
        return spacy.load(folder)
