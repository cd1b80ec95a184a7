"""One confidence from many signals: a logistic model, fitted by bench/calibrate.py."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Calibration:
    intercept: float
    weights: dict[str, float]
    thresholds: dict[str, float]  # the least confidence that each gate admits

    def confidence(self, signals: Mapping[str, float]) -> float:
        """The chance that a span with these signals is the right answer."""
        logit = self.intercept + sum(w * signals[name] for name, w in self.weights.items())
        return (1 + math.tanh(logit / 2)) / 2


@cache
def calibration() -> Calibration:
    text = (files("hillock") / "data" / "calibration.json").read_text(encoding="utf-8")
    return Calibration(**json.loads(text))
