"""Fit the passage route's confidence on several question sets at once.

    python -m bench.calibrate SET [MORE...] [--tape FILE]

Writes hillock/data/calibration.json. The reported figures are for questions left out of the fit:
each fold holds out whole documents.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

import hillock
from bench import replay, report, scoring
from hillock.answer.passage import route
from hillock.answer.passage.confidence import Calibration
from hillock.evidence import Evidence, Refusal

# The least chance of being right at which each gate answers.
THRESHOLDS = {"careful": 0.8, "normal": 0.68, "eager": 0.4}

_FOLDS = 10
_INVERSE_PENALTY = 0.1
_TARGET = Path(hillock.__file__).parent / "data" / "calibration.json"


@dataclass(frozen=True, slots=True)
class Trial:
    """A question, asked with the threshold at zero."""

    set_name: str
    case: scoring.Case
    outcome: str
    document: str
    signals: dict[str, float]  # empty unless the passage route answered
    confidence: float = 1.0  # from a fit that did not see its document

    def outcome_at(self, threshold: float) -> str:
        return self.outcome if self.confidence >= threshold else self.case.outcome([])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tape", type=Path, help="keep the models' outputs here between runs")
    options = parser.parse_args()
    trials = []
    with replay.taped(options.tape):
        for folder in options.sets:
            with scoring.loaded(folder) as memory:
                trials += collect(memory, folder)
    fitted = fit([trial for trial in trials if trial.signals])
    _TARGET.write_text(json.dumps(asdict(fitted), indent=2) + "\n", encoding="utf-8")
    trials = held_out(trials)
    gates = {gate: by_set(trials, threshold) for gate, threshold in THRESHOLDS.items()}
    curve = {f"{step / 100:.2f}": by_set(trials, step / 100) for step in range(50, 76, 2)}
    figures = {"held_out": gates, "reliability": reliability(trials), "by_threshold": curve}
    report.write("calibration", figures)


def collect(memory: hillock.Memory, folder: Path) -> list[Trial]:
    trials = []
    verdicts: list[Evidence | Refusal] = []
    everything = Calibration(10.0, {}, dict.fromkeys(THRESHOLDS, 0.0))
    answer_from_passages = route.answer

    def noted(*arguments: Any) -> Evidence | Refusal:
        verdicts.append(answer_from_passages(*arguments))
        return verdicts[-1]

    with patch.multiple(route, calibration=lambda: everything, answer=noted):
        for case in scoring.cases(folder):
            verdicts.clear()
            answer = scoring.ask(memory, case)
            trial = Trial(folder.name, case, case.outcome(answer.answers), "", {})
            if verdicts and isinstance(read := verdicts[-1], Evidence) and not answer.refused:
                signals = {k: v for k, v in read.candidates[0].scores.items() if k != "confidence"}
                document = f"{folder.name}:{read.citations[0].source}"
                trial = replace(trial, document=document, signals=signals)
            trials.append(trial)
    return trials


def fit(trials: Sequence[Trial]) -> Calibration:
    names = list(trials[0].signals)
    values = np.array([[trial.signals[name] for name in names] for trial in trials])
    spread = np.where(values.std(axis=0) > 0, values.std(axis=0), 1.0)
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000)
    model.fit(values / spread, _are_right(trials))
    weights = dict(zip(names, (model.coef_[0] / spread).round(4).tolist(), strict=True))
    return Calibration(round(float(model.intercept_[0]), 4), weights, THRESHOLDS)


def held_out(trials: Sequence[Trial]) -> list[Trial]:
    """The trials, each passage answer with the confidence of a fit that left its document out."""
    read = [trial for trial in trials if trial.signals]
    scored = [trial for trial in trials if not trial.signals]
    documents = [trial.document for trial in read]
    if not read:
        return scored
    for kept, left_out in GroupKFold(min(_FOLDS, len(set(documents)))).split(read, None, documents):
        fitted = fit([read[i] for i in kept])
        scored += [
            replace(read[i], confidence=fitted.confidence(read[i].signals)) for i in left_out
        ]
    return scored


def by_set(trials: Sequence[Trial], threshold: float) -> dict[str, Any]:
    return {
        name: scoring.figures(t.outcome_at(threshold) for t in trials if t.set_name == name)
        for name in sorted({trial.set_name for trial in trials})
    }


def reliability(trials: Sequence[Trial]) -> list[dict[str, float]]:
    """For each fifth of the confidence scale, what was claimed and how often it was so."""
    bands: dict[int, list[Trial]] = {}
    for trial in trials:
        if trial.signals:
            bands.setdefault(min(int(trial.confidence * 5), 4), []).append(trial)
    return [
        {
            "answers": len(band),
            "confidence": round(float(np.mean([trial.confidence for trial in band])), 3),
            "right": round(float(_are_right(band).mean()), 3),
        }
        for _, band in sorted(bands.items())
    ]


def _are_right(trials: Sequence[Trial]) -> NDArray[np.bool_]:
    return np.array([trial.outcome == "right" for trial in trials])


if __name__ == "__main__":
    main()
