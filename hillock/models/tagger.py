"""The spaCy pipeline that tags and parses English."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hillock.errors import ModelError
from hillock.models import catalogue
from hillock.models.runtime import importing, once

if TYPE_CHECKING:
    from spacy.language import Language


@once
def load() -> Language:
    folder = catalogue.folder(catalogue.PARSER)
    with importing():
        import spacy

    try:
        return spacy.load(folder)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"The parser in {folder} cannot be loaded: {error}. Delete it and run `hillock setup`."
        ) from error
