"""Fit the confidences, and choose their thresholds.

    python -m bench.calibrate KIND SET [MORE...] [--tape FILE]

KIND is "notes" or "documents". It rewrites that part of hillock/data/calibration.json. The figures
are for questions left out of the fit: each fold holds out whole documents, or whole journals.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

import hillock
from bench import replay, report, scoring
from hillock.answer import confidence
from hillock.answer.confidence import Curve, Proposal

# For each gate, the share of must-refuse questions that its threshold is set to block. Notes are
# held to more: they keep PINs and dates, and some people's look-alikes are closer than these.
BLOCKED = {
    "notes": {"careful": 0.98, "normal": 0.955, "eager": 0.9},
    "documents": {"careful": 0.965, "normal": 0.9, "eager": 0.8},
}
_FOR_MANUALS = 0.03  # more, since a quoted section looks like an answer whatever it says
KINDS = {"notes": ("thread", "computed"), "documents": ("value", "section")}

_FOLDS = 8
_MOST = 280  # questions of one set, so that no large one outweighs the rest
# The right answers that a wrong one is taken to cost. A quote beside the point misleads less.
_WRONG, _BESIDE_THE_POINT = 2.0, 1.0
_WRONG_TOTAL = {"careful": 10.0, "normal": 3.0, "eager": 1.0}  # nothing in a total shows a gap
_SHORTFALL = 3.0  # the right answers that are lost for each point of blocking under a gate's share
_INVERSE_PENALTY = 0.15
_STEPS = [step / 100 for step in range(20, 98, 2)]
_TARGET = Path(hillock.__file__).parent / "data" / "calibration.json"


@dataclass(frozen=True, slots=True)
class Offer:
    """One proposal for a question, and what giving it would have scored."""

    proposal: Proposal
    outcome: str
    confidence: float = 0.0  # from a fit that did not see its group


@dataclass(frozen=True, slots=True)
class Trial:
    set_name: str
    pool: str  # the sort of question; each sort must block enough
    group: str
    case: scoring.Case
    unread: str  # the outcome when no proposal passes
    offers: tuple[Offer, ...]

    def given(self, thresholds: Mapping[str, float]) -> Offer | None:
        if self.unread not in ("missed", "blocked"):  # an exact fact has answered
            return None
        passing = [
            one
            for one in self.offers
            if not one.proposal.veto and one.confidence >= thresholds.get(one.proposal.kind, 2)
        ]
        return max(passing, key=lambda o: (o.proposal.precedence, o.confidence), default=None)

    def outcome(self, thresholds: Mapping[str, float]) -> str:
        best = self.given(thresholds)
        return best.outcome if best else self.unread


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tape", type=Path, help="keep the models' outputs here between runs")
    options = parser.parse_args()
    found = replay.each(collect, options.sets, options.tape)
    calibrated(options.kind, [trial for trials in found for trial in trials])


def calibrated(name: str, trials: Sequence[Trial]) -> None:
    kinds = KINDS[name]
    scored = held_out(trials, kinds)
    shares = BLOCKED[name]
    gates = {
        gate: thresholds(scored, kinds, blocked, _WRONG_TOTAL[gate])
        for gate, blocked in shares.items()
    }
    for kind in kinds:
        curve = fit(_examples(trials, kind))
        save(kind, replace(curve, thresholds={gate: gates[gate][kind] for gate in gates}))
    figures = {gate: by_set(scored, least) for gate, least in gates.items()}
    report.write(f"calibration-{name}", {"held_out": figures, "reliability": reliability(scored)})


def collect(folder: Path) -> list[Trial]:
    trials = []
    with scoring.loaded(folder) as memory:
        cases = scoring.cases(folder)
        for case in Random(0).sample(cases, min(len(cases), _MOST)):
            with _none_passing() as proposals:
                unread = case.judge(scoring.ask(memory, case))
            offers = tuple(
                Offer(one, case.outcome(one.evidence.values, one.evidence.citations))
                for one in proposals
            )
            cited = "" if scoring.statements(folder) else _source(proposals)
            pool = _pool(folder, case)
            trials.append(Trial(folder.name, pool, f"{folder.name}:{cited}", case, unread, offers))
    return trials


def _pool(folder: Path, case: scoring.Case) -> str:
    if case.kind.startswith("circumstance"):
        return "circumstances"
    return "dated" if (folder / "today.txt").exists() else "manuals" if case.by_quote else "values"


def _source(proposals: Sequence[Proposal]) -> str:
    return proposals[0].evidence.citations[0].source if proposals else ""


def fit(examples: Sequence[tuple[Mapping[str, float], bool]]) -> Curve:
    names = list(dict.fromkeys(name for signals, _ in examples for name in signals))
    values = np.array([[signals.get(name, 0.0) for name in names] for signals, _ in examples])
    spread = np.where(values.std(axis=0) > 0, values.std(axis=0), 1.0)
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=2000)
    model.fit(values / spread, [is_right for _, is_right in examples])
    weights = dict(zip(names, (model.coef_[0] / spread).round(4).tolist(), strict=True))
    return Curve(round(float(model.intercept_[0]), 4), weights, {})


def save(kind: str, curve: Curve) -> None:
    curves = json.loads(_TARGET.read_text(encoding="utf-8")) | {kind: asdict(curve)}
    _TARGET.write_text(json.dumps(curves, indent=2) + "\n", encoding="utf-8")


def held_out(trials: Sequence[Trial], kinds: Sequence[str]) -> list[Trial]:
    """The trials, each offer with the confidence of a fit that left its group out."""
    groups, scored = [trial.group for trial in trials], []
    for kept, left_out in GroupKFold(min(_FOLDS, len(set(groups)))).split(trials, None, groups):
        curves = {kind: fit(_examples([trials[i] for i in kept], kind)) for kind in kinds}
        for trial in (trials[i] for i in left_out):
            offers = tuple(
                replace(
                    one,
                    confidence=1.0
                    if one.proposal.certainty
                    else curve.confidence(one.proposal.signals),
                )
                for one in trial.offers
                if (curve := curves.get(one.proposal.kind))
            )
            scored.append(replace(trial, offers=offers))
    return scored


def thresholds(
    trials: Sequence[Trial], kinds: Sequence[str], blocked: float, wrong_total: float
) -> dict[str, float]:
    """Those that answer most, for the fewest wrong answers and enough blocked in each pool."""
    pools = [[t for t in trials if t.pool == pool] for pool in {t.pool for t in trials}]

    def merit(least: dict[str, float]) -> float:
        total = 0.0
        for pool in pools:
            n = Counter(t.outcome(least) for t in pool)
            share = blocked + _FOR_MANUALS * (pool[0].pool == "manuals")
            short = max(share - n["blocked"] / (n["blocked"] + n["leaked"]), 0)
            cost = _BESIDE_THE_POINT if pool[0].case.by_quote else min(_WRONG, wrong_total)
            total += n["right"] - cost * (n["wrong"] + n["stale"]) - _SHORTFALL * short * len(pool)
            given = filter(None, (t.given(least) for t in pool))
            worked = (one.outcome for one in given if one.proposal.kind == "computed")
            total -= max(wrong_total - _WRONG, 0) * sum(one in ("wrong", "stale") for one in worked)
        return total

    grid = [dict[str, float]()]
    for kind in kinds:
        grid = [{**least, kind: step} for least in grid for step in reversed(_STEPS)]
    return max(grid, key=merit)


def by_set(trials: Sequence[Trial], least: Mapping[str, float]) -> dict[str, Any]:
    return {
        name: scoring.figures(t.outcome(least) for t in trials if name in (t.set_name, "all"))
        for name in (*sorted({trial.set_name for trial in trials}), "all")
    }


def reliability(trials: Sequence[Trial]) -> list[dict[str, float]]:
    """For each fifth of the confidence scale, what was claimed and how often it was so."""
    bands: dict[int, list[Offer]] = {}
    for offer in (one for trial in trials for one in trial.offers if not one.proposal.veto):
        bands.setdefault(min(int(offer.confidence * 5), 4), []).append(offer)
    return [
        {
            "answers": len(band),
            "confidence": round(float(np.mean([one.confidence for one in band])), 3),
            "right": round(float(np.mean([one.outcome == "right" for one in band])), 3),
        }
        for _, band in sorted(bands.items())
    ]


def _examples(trials: Sequence[Trial], kind: str) -> list[tuple[Mapping[str, float], bool]]:
    labelled = (
        (offer.proposal.signals, _is_right(trial.case, offer))
        for trial in trials
        for offer in trial.offers
        if offer.proposal.kind == kind and not (offer.proposal.veto or offer.proposal.certainty)
    )
    return [(signals, is_right) for signals, is_right in labelled if is_right is not None]


def _is_right(case: scoring.Case, offer: Offer) -> bool | None:
    """A section that holds the answer is right, even in a set that scores only short values.

    A set that scores quotes cannot judge a value that has the key phrase only in its quote.
    """
    values = offer.proposal.evidence.values
    if offer.proposal.kind == "section":
        return offer.outcome == "right" or case.is_shown_by(values[0])
    if offer.outcome == "right" and case.by_quote:
        return any(scoring.overlaps(v, label) for v in values for label in case.labels) or None
    return offer.outcome == "right"


@contextmanager
def _none_passing() -> Iterator[list[Proposal]]:
    """Note the proposals of one question, and let none of them answer."""
    noted: list[Proposal] = []

    def choose(proposals: Sequence[Proposal], _: str) -> None:
        noted[:] = proposals

    with patch.object(confidence, "choose", choose):
        yield noted


if __name__ == "__main__":
    main()
