"""Measure how near each picked part is to a question, and to the other parts that were read.

The reader sees a few notes at a time, and its score for one sways with its company. Notes that hold
the same words of the question mostly count alike, so each is also judged by how those fared.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from sqlite3 import Connection
from statistics import fmean
from typing import TYPE_CHECKING

from hillock.answer import gather
from hillock.answer.gate import Probe, content
from hillock.answer.reading.likeness import matches
from hillock.answer.reading.pointing import bounded
from hillock.english import amounts, lexicon
from hillock.english.text import stem, words
from hillock.english.wording import is_past
from hillock.vsa.encoder import similarity

if TYPE_CHECKING:
    from hillock.answer.calculating.picking import Picked

_ANCHORS = 6
_FALL = 3  # how fast a part loses its say over others, with the share of the question that it lacks


def matter(question: Probe) -> list[str]:
    """The words that say what is to be counted."""
    idle = lexicon.stems("function", "framing", "working")
    return [word for word in words(question.text) if stem(word) not in idle]


def signals(
    c: Connection, question: Probe, found: Sequence[Picked], wants_amounts: bool
) -> list[dict[str, float]]:
    asked, rarity = matter(question), question.rarity
    weights = rarity.weights(map(stem, asked))
    whole = sum(weights.values()) or 1
    notes = {n.section.key: n for n in gather.weighed(c, question, {p.section.key for p in found})}

    def lack(text: str) -> float:
        near = matches(asked, text).items()
        return sum(weights[stem(word)] * (1 - share) for word, share in near) / whole

    lacking = [lack(one.layout.searchable) for one in found]
    least = min(lacking, default=0.0)
    chances = [1 / (1 + math.exp(-bounded(one.counted.score) / 2)) for one in found]
    held = [frozenset(weights.keys() & content(one.layout.searchable)) for one in found]
    present = frozenset[str]().union(*held)
    groups: dict[frozenset[str], list[float]] = {}
    for own, chance in zip(held, chances, strict=True):
        groups.setdefault(own, []).append(chance)
    of_groups = {
        own: {
            "group": fmean(some) * bool(own),
            "group_best": max(some) * bool(own),
            "outdone": math.log1p(sum(sum(more) for key, more in groups.items() if key > own)),
            "wordless": float(bool(present) and not own),
        }
        for own, some in groups.items()
    }
    says = [
        p * math.exp(_FALL * (least - lacks)) for p, lacks in zip(chances, lacking, strict=True)
    ]
    anchors = sorted(zip(says, found, strict=True), key=lambda one: -one[0])[:_ANCHORS]

    def letters(a: Picked, b: Picked) -> float:
        ours, theirs = (" ".join(filter(str.isalpha, words(one.layout.text))) for one in (a, b))
        return float(rarity.bundle(ours) @ rarity.bundle(theirs))

    def meaning(a: Picked, b: Picked) -> float:
        ours, theirs = (notes[one.section.key].vector for one in (a, b))
        return 0.0 if ours is None or theirs is None else similarity(ours, theirs)

    def of_anchors(one: Picked) -> dict[str, float]:
        others = [(say, other) for say, other in anchors if other.section.key != one.section.key]
        return {
            "likeness": sum(say * letters(one, other) for say, other in others)
            / (sum(say for say, _ in others) + 0.1),
            "nearest": max((say * meaning(one, other) for say, other in others), default=0.0),
        }

    return [
        {
            "score": bounded(one.counted.score),
            "lacking": lacks,
            "part_behind": lack(one.text) - lacks,
            "coverage": notes[one.section.key].score.coverage,
            "unnoted": sum(weights[term] for term in weights.keys() - present) / whole,
            **of_groups[own],
            **of_anchors(one),
            **_of_wording(one, question, wants_amounts),
        }
        for one, lacks, own in zip(found, lacking, held, strict=True)
    ]


def _of_wording(one: Picked, question: Probe, wants_amounts: bool) -> dict[str, float]:
    has_amount, said = bool(amounts.found_in(one.text)), words(one.layout.text)
    others = {term for term in content(one.layout.text) if term.isalpha()} - {*question.stems}
    return {
        "other_words": math.log1p(len(others)),
        "negated": float(not lexicon.words("negation", "joined_negation").isdisjoint(said)),
        "by_another": float(_is_by_another(words(one.text), question)),
        "has_amount": float(has_amount),
        "lacks_amount": float(wants_amounts and not has_amount),
        "state": float(one.part.kind == "state"),
        "no_part": float(not one.part.kind),
    }


def _is_by_another(said: Sequence[str], question: Probe) -> bool:
    """ "Cody fished" opens with one who did it, of whom the question says nothing."""
    verb = next((at for at, word in enumerate(said[:4]) if is_past(word)), 0)
    doers = {*said[:verb]} - lexicon.words("function")
    is_ours = not lexicon.words("first_person").isdisjoint(said[: verb + 3])
    return bool(doers) and not is_ours and {*map(stem, doers)}.isdisjoint(question.stems)
