"""Propose a section itself as the answer, trimmed to the part that answers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from hillock.answer.gate import Probe
from hillock.answer.gather import Gathered, title
from hillock.evidence import Evidence
from hillock.results import Citation
from hillock.store.layout import Layout
from hillock.store.sections import Passage

_AT_A_GLANCE = 1_450  # characters that a reply may quote in all
_SHORT = 350  # a section up to this long is never trimmed
_AS_GOOD = 2.0  # how far behind, in logits, a second section may be and still be shown
_ON_TOPIC = 0.15  # the share of the question from which a paragraph is part of the answer


def evidence(
    probe: Probe, found: Gathered, others: Sequence[Gathered], focus: int | None
) -> Evidence | None:
    """`focus` is the passage that the reader pointed at, which is always kept."""
    first = _quoted(probe, found, focus)
    if first is None:
        return None
    close = (other for other in others if other.promise > found.promise - _AS_GOOD)
    second = next(filter(None, (_quoted(probe, other, None) for other in close)), None)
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


def _quoted(probe: Probe, found: Gathered, focus: int | None) -> Citation | None:
    passages = found.section.passages
    if len(found.layout.text) > _SHORT:
        passages = _trimmed(probe, found, focus)
    if any(p.replaced and probe.coverage(p.text) >= found.score.coverage / 2 for p in passages):
        return None  # the very thing that is asked about has changed
    kept = [passage for passage in passages if not passage.replaced]
    return found.section.citation(Layout(kept).text, kept[0]) if kept else None


def _trimmed(probe: Probe, found: Gathered, focus: int | None) -> tuple[Passage, ...]:
    """Without the paragraphs at either end that add nothing of the question to the heading."""
    heading = title(found.section)
    given = probe.coverage(heading)
    runs = _paragraphs(found.section.passages)
    gains = [probe.coverage(heading + Layout(run).text) - given for run in runs]
    if given > 0.5 or max(gains) < _ON_TOPIC:
        return found.section.passages
    wanted = [
        at
        for at, run in enumerate(runs)
        if gains[at] >= max(gains) / 2 or any(passage.id == focus for passage in run)
    ]
    return tuple(passage for run in runs[wanted[0] : wanted[-1] + 2] for passage in run)


def _paragraphs(passages: Sequence[Passage]) -> list[list[Passage]]:
    """Each paragraph, with the list, table or code that it leads in to."""
    runs: list[list[Passage]] = []
    for _, members in groupby(passages, lambda passage: passage.block):
        block = list(members)
        if runs and (block[0].kind in ("code", "item", "row") or runs[-1][-1].text.endswith(":")):
            runs[-1] += block
        else:
            runs.append(block)
    return runs
