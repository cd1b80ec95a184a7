"""Sweep how many facts a 16 KB trace can recall: `python -m bench.capacity`.

Each fact has its own subject and object, and a query chooses among all the objects. The 16 KB is
the trace alone, in both designs: the names to choose among are kept beside it.
"""

from __future__ import annotations

import argparse
from statistics import mean

import numpy as np
from matplotlib.figure import Figure

from bench import report
from hillock.vsa.holographic import DIMENSIONS, SILENT_BELOW_Z
from hillock.vsa.trace import Phasor, Trace, bind, phasor, values

PLAIN_DIMENSIONS = 1024
SIZES = (50, 100, 150, 200, 300, 400, 500, 750, 1000, 1500, 2000)
QUERIES = 100  # for each seed and size


def random_facts(count: int, dimensions: int, seed: int) -> tuple[list[Phasor], list[Phasor]]:
    """Each fact's subject bound with its predicate, and each fact's object."""

    def named(role: str, number: int) -> Phasor:
        return phasor(f"{role} {seed} {number}", dimensions)

    keys = [bind(named("subject", n), named("predicate", n % 10)) for n in range(count)]
    return keys, [named("object", n) for n in range(count)]


def asked(count: int) -> range:
    """Facts from the whole order of insertion, since early ones are rounded more often."""
    return range(0, count, max(1, count // QUERIES))


def plain(count: int, seed: int) -> dict[str, float]:
    """The textbook trace: 1,024 complex numbers of 16 bytes."""
    keys, objects = (values(np.stack(part)) for part in random_facts(count, PLAIN_DIMENSIONS, seed))
    trace = (keys * objects).sum(axis=0, dtype=np.complex128)
    best = ((trace * keys.conj()) @ objects.conj().T).real.argmax(axis=1)
    return {"top1": float(np.mean(best == np.arange(count))), "bytes": trace.nbytes}


def quantised(count: int, seed: int) -> dict[str, float]:
    """Hillock's trace, rounded to one byte a part after every insert."""
    keys, objects = random_facts(count, DIMENSIONS, seed)
    trace = Trace(DIMENSIONS)
    for key, object_ in zip(keys, objects, strict=True):
        trace.add(bind(key, object_), 1.0)
    weights = np.array([trace.weights(keys[n], objects) for n in asked(count)])
    right = weights.argmax(axis=1) == asked(count)
    spoken = weights.max(axis=1) >= SILENT_BELOW_Z * trace.noise()
    return {
        "top1": float(np.mean(right)),
        "spoken_right": float(np.mean(spoken & right)),
        "spoken_wrong": float(np.mean(spoken & ~right)),
        "bytes": trace.cells.nbytes,
    }


def plot(curves: dict[str, dict[int, dict[str, float]]]) -> None:
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for design, measure, style, label in (
        ("quantised", "top1", "C0o-", "d = 8192, 8-bit parts: top-1"),
        ("quantised", "spoken_right", "C0--", "the same: right, and z ≥ 4"),
        ("quantised", "spoken_wrong", "C3:", "the same: wrong, and z ≥ 4"),
        ("plain", "top1", "C1s-", "d = 1024, 64-bit parts: top-1"),
    ):
        axes.plot(SIZES, [curves[design][size][measure] for size in SIZES], style, label=label)
    axes.set(title="Recall from a 16 KB trace", xlabel="facts stored", ylabel="share of queries")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(report.RESULTS / "capacity.png", dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = range(parser.parse_args().seeds)
    curves: dict[str, dict[int, dict[str, float]]] = {"plain": {}, "quantised": {}}
    for design in (plain, quantised):
        for size in SIZES:
            runs = [design(size, seed) for seed in seeds]
            curves[design.__name__][size] = {
                measure: round(mean(run[measure] for run in runs), 3) for measure in runs[0]
            }
    report.write("capacity", {"seeds": len(seeds), **curves})
    plot(curves)


if __name__ == "__main__":
    main()
