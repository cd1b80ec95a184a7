"""The algebra of a Fourier holographic reduced representation, and a trace in one byte a part.

A phasor is kept as its phases, each one of 256 angles. Binding adds phases and unbinding subtracts
them, so both are exact.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from hillock.vsa.encoder import random_bytes

Phasor = NDArray[np.uint8]

_CIRCLE = np.exp(2j * np.pi * np.arange(256) / 256).astype(np.complex64)
_FULL = 127
_REFILL = 100  # where the largest part lands when the step widens, so that it seldom has to


def phasor(seed: str, dimensions: int) -> Phasor:
    """A random unit phasor that is a pure function of `seed`."""
    return random_bytes(f"phasor {seed}", dimensions)


def bind(a: Phasor, b: Phasor) -> Phasor:
    """The product of two phasors, which is unlike both."""
    return a + b


def values(phases: Phasor) -> NDArray[np.complex64]:
    return _CIRCLE.take(phases)


class Trace:
    """A weighted sum of phasors: `cells` times `step`, with no finer copy behind it.

    Crosstalk between the terms, not precision, limits what a trace can hold, and it falls with
    the dimensions. So bytes are better spent on eight times the dimensions than on 64-bit parts.
    """

    def __init__(self, dimensions: int) -> None:
        self.cells = np.zeros(2 * dimensions, dtype=np.int8)  # real and imaginary parts in turn
        self.step = 0.0

    def add(self, term: Phasor, weight: float) -> None:
        """Add a term, or take one away with a negative weight, in time that no count affects."""
        total = self.cells * self.step + weight * values(term).view(np.float32)
        peak = float(np.abs(total).max())
        if peak > _FULL * self.step:
            self.step = peak / _REFILL
        if self.step:
            self.cells = np.rint(total / self.step).astype(np.int8)

    def fade(self, factor: float) -> None:
        """Scale the weight of every term."""
        self.step *= factor

    def weights(self, key: Phasor, candidates: Iterable[Phasor]) -> list[float]:
        """For each candidate, the weight of its binding with `key`, give or take `noise()`."""
        unbound = self.cells.astype(np.float32).view(np.complex64) * values(key).conj()
        scale = self.step / len(key)
        return [float(np.vdot(values(other), unbound).real) * scale for other in candidates]

    def noise(self) -> float:
        """The standard deviation of the weight that is read for a term that was never added."""
        return self.step * math.sqrt(2) * float(np.linalg.norm(self.cells)) / len(self.cells)
