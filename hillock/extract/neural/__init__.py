"""The neural extractor: fastcoref, a router over the registry, and GLiREL."""

from hillock.extract.neural.extraction import read_statement, read_units
from hillock.extract.neural.weights import download, missing

__all__ = ["download", "missing", "read_statement", "read_units"]
