"""Measure what time and memory cost as a memory grows, as ratios from one run, and draw it.

    python -m bench.speed [--only ROW ...] [--scale 0.1] [--docs FOLDER] [--facts SET]
        [--read SET ...] [--release CHECKOUT --release-cache FOLDER]

A row that needs one of these paths is left out without it. A release's models are set up by running
its `hillock setup` with XDG_CACHE_HOME at a folder of their own, which is then --release-cache.

The other data is synthetic and seeded.
A trial with --only or --scale is saved only if it has a --name.
Leave the machine idle: other work slows the baseline's threads far more than it slows Hillock.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bench import report
from bench.cost import compared, facts, install, life, startup, tables, text, threads
from bench.cost.measuring import Figures
from bench.cost.workshop import Workshop

ROWS: dict[str, Callable[[Workshop, argparse.Namespace], Figures]] = {
    "import": lambda shop, _: facts.importing(shop),
    "fact_answer": lambda shop, _: facts.answering(shop),
    "hub": lambda shop, _: facts.hub(shop),
    "start_up": lambda shop, _: startup.commands(shop),
    "one_shot_ask": lambda shop, _: startup.one_shot(shop),
    "ingest_rate": lambda shop, options: text.rate(shop, options.docs),
    "ingest_growth": lambda shop, _: text.growth(shop),
    "passage_answer": lambda shop, _: text.answering(shop),
    "tables": lambda shop, _: tables.costs(shop),
    "busy_core": lambda shop, _: text.beside_other_work(shop),
    "search": lambda shop, _: text.searching(shop),
    "threads": lambda shop, _: threads.costs(shop),
    "life": lambda shop, _: life.costs(shop),
    "baseline": lambda shop, options: compared.by_fact(shop, options.facts),
    "reading": lambda shop, options: {s.name: compared.by_reading(shop, s) for s in options.read},
    "install": lambda shop, o: install.costs(shop, o.release, o.release_cache, o.installed),
}
_NEEDS = {"baseline": "facts", "reading": "read", "install": "release"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--docs", type=Path, metavar="FOLDER", help="real text for the ingest rate")
    parser.add_argument("--facts", type=Path, metavar="SET", help="a set for the baseline row")
    parser.add_argument("--read", type=Path, nargs="+", metavar="SET", help="for the reading row")
    parser.add_argument("--release", type=Path, metavar="CHECKOUT", help="for the install row")
    parser.add_argument("--release-cache", type=Path, metavar="FOLDER")
    parser.add_argument("--installed", type=Path, metavar="VENV", help="in place of a new install")
    parser.add_argument("--only", action="extend", nargs="+", choices=ROWS, metavar="ROW")
    parser.add_argument("--scale", type=float, default=1.0, help="of every size, from 0.01 up")
    parser.add_argument("--name", help="save a trial under this name")
    options = parser.parse_args()
    if options.scale < 0.01:
        parser.error("--scale must be at least 0.01")
    if bool(options.release) != bool(options.release_cache):
        parser.error("--release and --release-cache go together")
    lacking = [row for row, option in _NEEDS.items() if not getattr(options, option)]
    for row in set(lacking) & set(options.only or ()):
        parser.error(f"the {row} row needs --{_NEEDS[row]}")
    started, results = time.perf_counter(), {}
    with tempfile.TemporaryDirectory() as scratch:
        shop = Workshop(Path(scratch), options.scale)
        for name in options.only or (row for row in ROWS if row not in lacking):
            results[name] = ROWS[name](shop, options)
            elapsed = time.perf_counter() - started
            print(f"{elapsed:4.0f} s  {name}: {json.dumps(results[name])}", file=sys.stderr)
    if options.name:
        report.write(options.name, results)
    elif options.only or options.scale != 1:
        print(json.dumps(results, indent=2))
    else:
        draw(results, report.write("speed", results).with_suffix(".png"))


def draw(results: dict[str, Figures], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter

    imported, ingested = results["import"]["triples"], results["ingest_growth"]["sentences"]
    by_fact, by_passage = results["fact_answer"]["facts"], results["passage_answer"]["sentences"]
    panels = [
        ("Fact answer", "facts", "median ms", by_fact, "median_ms"),
        ("Import", "triples", "seconds", imported, "seconds"),
        ("Import, peak memory", "triples", "MB", imported, "peak_mb"),
        ("Passage answer", "sentences", "median ms", by_passage, "median_ms"),
        ("Ingest", "sentences", "seconds", ingested, "seconds"),
        ("Ingest, peak memory with workers", "sentences", "MB", ingested, "peak_mb"),
    ]
    figure = Figure(figsize=(11, 6.2), layout="constrained")
    for index, (title, counted, unit, sizes, key) in enumerate(panels, start=1):
        axes = figure.add_subplot(2, 3, index, title=title, xlabel=counted, ylabel=unit)
        x, y = list(map(int, sizes)), [row[key] for row in sizes.values()]
        axes.plot(x, y, "o-", label="Hillock")
        if title == "Import":
            bare = [row["bare_seconds"] for row in sizes.values()]
            axes.plot(x, bare, "s--", color="grey", label="bare SQLite insert")
            axes.legend(loc="lower right", fontsize="small")
        axes.set_xscale("log")
        axes.set_xticks(x, [f"{size:,}" for size in x])
        if unit == "seconds":
            axes.set_yscale("log")
            axes.yaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
        else:
            axes.set_ylim(0, 1.2 * max(y))
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    main()
