"""Propose a section itself as the answer."""

from __future__ import annotations

from collections.abc import Sequence

from hillock.answer.gate import Probe
from hillock.answer.gather import Gathered
from hillock.evidence import Evidence
from hillock.results import Citation
from hillock.store.layout import Layout

_AT_A_GLANCE = 1_450  # characters that a reply may quote in all
_AS_GOOD = 3.0  # how far behind, in logits, a second section may be and still be shown


def evidence(probe: Probe, found: Gathered, others: Sequence[Gathered]) -> Evidence | None:
    first = _quoted(probe, found)
    if first is None:
        return None
    close = (other for other in others if other.promise > found.promise - _AS_GOOD)
    second = next(filter(None, (_quoted(probe, other) for other in close)), None)
    fits = second is not None and len(first.quote) + len(second.quote) <= _AT_A_GLANCE
    replaced = any(passage.replaced for passage in found.section.passages)
    return Evidence(
        probe.text,
        (first.quote,),
        first.quote,
        (first, second) if second and fits else (first,),
        "section",
        0.0,
        notes=("What was since replaced is left out; a search shows it.",) * replaced,
    )


def _quoted(probe: Probe, found: Gathered) -> Citation | None:
    passages = found.section.passages
    if any(p.replaced and probe.coverage(p.text) >= found.score.coverage / 2 for p in passages):
        return None  # the very thing that is asked about has changed
    kept = [passage for passage in passages if not passage.replaced]
    return found.section.citation(Layout(kept).text, kept[0]) if kept else None
