"""Score a question against a fact slot by slot, as role-bound sign vectors.

Each slot is one unit vector on both sides, so a longer question scores the same. Each is bound
to its role, so a fact asked backwards scores as noise. Each must pass alone, since two right
slots and a wrong one still sum to a good score.
"""

from __future__ import annotations

from typing import NamedTuple

from hillock.vsa.encoder import NOISE, bind, letters, similarity, symbol
from hillock.vsa.meaning import meaning

PASS = 0.9  # a slot passes alone only when its words are the same, or the registry's
PROPOSE = 0.4  # from here up, similarity proposes a relation and the reader must agree


class Scores(NamedTuple):
    entity: float  # the named entity, in the role that the question gives it
    relation: float
    rest: float = 0.0  # 1 once a fact accounts for the other words, and has the value asked for

    @property
    def total(self) -> float:
        return sum(self) / len(self)


def entity_slot(name: str, asked_role: str, held_role: str) -> float:
    filler = letters(name)
    return similarity(bind(symbol(asked_role), filler), bind(symbol(held_role), filler))


def relation_slot(asked: str, held: str, by_meaning: bool) -> float:
    """By letters, and if wanted by the SimHash of the two phrases' embeddings."""
    spelt = similarity(letters(asked), letters(held))
    return max(spelt, meaning(asked, held)) if by_meaning else spelt


def margin(best: float, runner_up: float) -> float:
    """The winner's lead in units of noise: a z-score."""
    return round((best - runner_up) / NOISE, 1)
