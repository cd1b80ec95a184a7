"""Measure how near each picked part is to a question, and to the parts that most surely count.

The reader sees a few notes at a time, and may take any run of like notes for what is asked about.
"""

from __future__ import annotations

from collections.abc import Sequence
from sqlite3 import Connection
from typing import TYPE_CHECKING

from hillock.answer import gather
from hillock.answer.gate import Probe
from hillock.answer.reading.likeness import matches
from hillock.answer.reading.pointing import bounded
from hillock.english import lexicon
from hillock.english.text import stem, words

if TYPE_CHECKING:
    from hillock.answer.calculating.picking import Picked

_ANCHORS = 4
_NEARLY = 0.15  # how much more of the question an anchor may lack than the nearest part does


def signals(c: Connection, question: Probe, found: Sequence[Picked]) -> list[dict[str, float]]:
    idle = lexicon.stems("function", "framing", "working")
    matter = [word for word in words(question.text) if stem(word) not in idle]
    weights = question.rarity.weights(map(stem, matter))
    notes = {n.section.key: n for n in gather.weighed(c, question, {p.section.key for p in found})}

    def lack(text: str) -> float:
        lacks = (weights[stem(word)] * (1 - near) for word, near in matches(matter, text).items())
        return sum(lacks) / (sum(weights.values()) or 1)

    lacking = [lack(one.layout.searchable) for one in found]
    counted = [at for at, one in enumerate(found) if one.counted.score > 0]
    least = min((lacking[at] for at in counted), default=1.0)
    anchors = [found[at] for at in counted if lacking[at] <= least + _NEARLY]
    anchors = sorted(anchors, key=lambda one: -one.counted.score)[:_ANCHORS]
    probes = [(one, Probe(one.layout.text, question.rarity)) for one in anchors]

    def likeness(one: Picked) -> float:
        vector = notes[one.section.key].vector
        scores = [p.score(one.text, vector).total for other, p in probes if other is not one]
        return sum(scores) / (len(scores) or 1)

    return [
        {
            "score": bounded(one.counted.score),
            "score_unworded": bounded(one.counted.score) * least,
            "lacking": lacks,
            "behind": lacks - least,
            "part_behind": lack(one.text) - lacks,
            "meaning": notes[one.section.key].score.meaning,
            "likeness": likeness(one),
            "only_anchor": float(anchors == [one]),
            "amount": bounded(one.counted.amount_score),
            "state": float(one.part.kind == "state"),
            "no_part": float(not one.part.kind),
        }
        for one, lacks in zip(found, lacking, strict=True)
    ]
