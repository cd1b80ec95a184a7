"""A fading state of 10,000 dimensions that holds how active each recent token is."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hillock.vsa.encoder import DIMENSIONS, signs, symbol

DECAY = 0.95


class Reservoir:
    """A sum of token vectors, each weighted by its activation.

    Writing sets a token's activation instead of adding to it. So a token mentioned a thousand
    times is no stronger than one mentioned once, and the state cannot grow with the stream.
    """

    def __init__(self) -> None:
        self.state = np.zeros(DIMENSIONS, dtype=np.float32)

    def fade(self) -> None:
        """Let one step of time pass."""
        self.state *= DECAY

    def read(self, token: str) -> float:
        """A token's activation, give or take the crosstalk of the others (about 0.02)."""
        return float(self.state @ _pattern(token)) / DIMENSIONS

    def write(self, token: str, activation: float = 1.0) -> None:
        """Set a token's activation, leaving the others as they are."""
        self.state += (activation - self.read(token)) * _pattern(token)

    def damp(self, token: str, share: float) -> None:
        """Cut a token's activation to a share of what it is."""
        self.state += (share - 1) * self.read(token) * _pattern(token)


@lru_cache(maxsize=128)
def _pattern(token: str) -> NDArray[np.float32]:
    return signs(symbol(token))
