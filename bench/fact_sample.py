"""Print a seeded sample of the facts that some memories show, to be judged by reading.

Run `python -m bench.fact_sample MEMORY...`. The counts go to standard error.
"""

from __future__ import annotations

import argparse
import random
import sys
from pathlib import Path

from hillock import Memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memories", nargs="+", type=Path)
    parser.add_argument("--size", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if missing := [str(path) for path in options.memories if not path.is_file()]:
        parser.error(f"there is no memory at {', '.join(missing)}")
    if options.size < 1:
        parser.error("--size must be at least 1")

    shown: list[str] = []
    for path in options.memories:
        with Memory(path) as memory:
            texts = [" ".join(fact.text.split()) for fact in memory.facts()]
            print(f"{path}: {len(texts):,} of {memory.stats().facts:,} shown", file=sys.stderr)
        shown += texts
    sample = random.Random(options.seed).sample(shown, min(options.size, len(shown)))
    for number, text in enumerate(sample, 1):
        print(number, "".join(sign if sign.isprintable() else "?" for sign in text))


if __name__ == "__main__":
    main()
