"""Files to blocks of text."""

from hillock.documents.formats import SUFFIXES, read

__all__ = ["SUFFIXES", "read"]
