"""What an extractor proposes. Offsets count from the start of the sentence's text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from hillock.results import Stance

Kind = Literal["person", "place", "group", "date", "amount", "thing", ""]

# How a claim stands to what was known: it replaces it, adds to it, ends it ("no longer"),
# or tells of a state that is already over ("used to", "previously").
Cue = Literal["replaces", "adds", "ends", "former", ""]

USER = "I"  # the name of the entity that stands for the memory's owner


@dataclass(frozen=True, slots=True)
class Mention:
    name: str  # with pronouns resolved
    kind: Kind = ""
    proper: bool = True  # a name, as opposed to a description such as "the boiler"
    start: int = 0
    end: int = 0
    role: str = ""  # a describing noun that tells namesakes apart: "vet" in "the vet Ren Oda"


@dataclass(frozen=True, slots=True)
class Claim:
    subject: Mention
    predicate: str  # as it reads between subject and object: "works at", "was born in", "'s rent"
    object: Mention | None
    qualifiers: tuple[tuple[str, Mention], ...] = ()  # (preposition, value)
    stance: Stance = "affirmed"
    cue: Cue = ""
    start: int = 0  # the clause that states it
    end: int = 0
    words: tuple[str, ...] = ()  # subject, predicate, object and qualifiers as written
    confidence: float = 1.0
    extractor: str = "parser"


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    block: int = 0  # which block of its unit holds it
    offset: int = 0  # where it starts in that block
    claims: tuple[Claim, ...] = ()
    # Edits that make it readable alone: (start, end, text), for a pronoun or a column's header.
    glosses: tuple[tuple[int, int, str], ...] = ()
    # Stretches that state nothing as true today: (start, end, "denied" | "hedged" | "former").
    doubts: tuple[tuple[int, int, str], ...] = ()
