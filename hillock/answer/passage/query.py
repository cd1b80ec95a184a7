"""A question in the form that the passage route takes."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Query:
    text: str  # without padding, with typos mended and pronouns resolved; case as asked
    yes_no: bool = False
    kind: str = ""  # of the answer: "person", "place", "date", "amount", or "" for any
    names: tuple[str, ...] = ()  # the proper names in it that link to entities, as asked
    # (passage id, start, end): stretches that state the asked relation the other way round.
    barred: tuple[tuple[int, int, int], ...] = ()
