"""Choose the extractor that the settings name. Each is imported on first use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date

from hillock.extract.claims import Sentence
from hillock.extract.coreference import Recent
from hillock.extract.units import Unit
from hillock.settings import ExtractorName


def read_units(
    extractor: ExtractorName, units: Sequence[Unit], title: str, dated: date | None
) -> Iterator[list[Sentence]]:
    if extractor == "glirel":
        from hillock.extract import neural

        return neural.read_units(units, title, dated)
    from hillock.extract import parser

    return parser.read_units(units, title, dated)


def read_statement(
    extractor: ExtractorName, text: str, today: date, recent: Recent, own: bool
) -> list[Sentence]:
    if extractor == "glirel":
        from hillock.extract import neural

        return neural.read_statement(text, today, recent, own)
    from hillock.extract import parser

    return parser.read_statement(text, today, recent, own)
