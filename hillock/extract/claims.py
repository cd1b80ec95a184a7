"""What an extractor proposes. Offsets count from the start of the sentence's text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from hillock.english.names import USER, Kind
from hillock.results import Stance

__all__ = ["USER", "Claim", "Cue", "Kind", "Mention", "Sentence"]

# How a claim stands to what was known: it corrects it ("actually"), updates it ("now"), adds to
# it ("also"), ends it ("no longer"), or tells of a state that is already over ("used to").
Cue = Literal["corrects", "updates", "adds", "ends", "former", ""]


@dataclass(frozen=True, slots=True)
class Mention:
    name: str  # with pronouns resolved
    kind: Kind = ""
    proper: bool = True  # a name, as opposed to a description such as "the boiler"
    start: int = 0
    end: int = 0
    role: str = ""  # a describing noun that tells namesakes apart: "vet" in "the vet Ren Oda"
    owner: Mention | None = None  # "Ada" in "Ada's birthday" and in "the birthday of Ada"
    attribute: str = ""  # "birthday" in both
    # Its other names. They are left out of its repr, of which stored digests are made.
    aliases: tuple[str, ...] = field(default=(), repr=False)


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
    confidence: float = (
        1.0  # 0 when nothing says what a pronoun in it stands for: it is never whole
    )
    extractor: str = "parser"
    is_whole: bool = False  # with the others of its sentence it says all of that, and so is learned

    @property
    def values(self) -> tuple[tuple[str, str], ...]:
        """The names of its object and qualifiers, each after its preposition."""
        first = [("", self.object.name)] if self.object else []
        return (*first, *((marker, value.name) for marker, value in self.qualifiers))


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    block: int = 0  # which block of its unit holds it
    offset: int = 0  # where it starts in that block
    claims: tuple[Claim, ...] = ()
    # Edits that make it readable alone: (start, end, text), for a pronoun or a column's header.
    glosses: tuple[tuple[int, int, str], ...] = ()
    # Stretches that state nothing as true today: (start, end, why). Why is "denied", "hedged",
    # "former", "possible" for what is allowed, foretold or conditional, or "quoted" where "I" is
    # someone other than the user, "open" for an unticked task, or "no value" for "#N/A".
    doubts: tuple[tuple[int, int, str], ...] = ()
    corrects: bool = False  # it is told, and says that what it replaces was a mistake
    names: tuple[Mention, ...] = ()  # and those whom it names, for a pronoun that may follow
