"""What facts cost: importing them, and answering from them at each size and beside a hub."""

from __future__ import annotations

import csv
import random
import shutil
import sqlite3
import time
from contextlib import ExitStack, closing
from pathlib import Path

from bench.cost import synthetic
from bench.cost.measuring import Figures, answer_times, ratio
from bench.cost.synthetic import Asked
from bench.cost.workshop import Workshop
from hillock import Memory

HUB, HUB_FACTS, ASSOCIATIONS = "Omnia Holdings", 50_000, 100_000
_HUB_TOWN = synthetic.town(0)
_FEW_FACTS = 10  # what the same name has in the memory that the hub is compared with
_INDEXES = "CREATE INDEX forward ON triple (s, p, o); CREATE INDEX backward ON triple (o, p)"


def importing(shop: Workshop) -> Figures:
    sizes = {}
    for size in shop.fact_sizes:
        built = shop.imported(size)
        sizes[size] = {
            **built.cost._asdict(),
            "bare_seconds": _bare_insert(built.source, indexed_first=True),
            "bare_indexed_afterwards_seconds": _bare_insert(built.source, indexed_first=False),
        }
    largest = sizes[shop.fact_sizes[-1]]
    return {
        "triples": sizes,
        "ratio": ratio(largest["seconds"], largest["bare_seconds"]),
        "ratio_indexed_afterwards": ratio(
            largest["seconds"], largest["bare_indexed_afterwards_seconds"]
        ),
    }


def answering(shop: Workshop) -> Figures:
    built = {size: shop.imported(size) for size in shop.fact_sizes}
    with ExitStack() as stack:
        trials = {n: (stack.enter_context(Memory(b.db)), b.asked) for n, b in built.items()}
        sizes = answer_times(trials, "fact")
    return {"facts": sizes, "ratio": _growth(sizes)}


def hub(shop: Workshop) -> Figures:
    """The largest memory with a hub and associations added, against the smallest without."""
    small, *_, large = shop.fact_sizes
    members = {small: _FEW_FACTS, large: shop.scaled(HUB_FACTS)}
    with ExitStack() as stack:
        memories = {n: stack.enter_context(_with_hub(shop, n, members[n])) for n in members}
        _associate(memories[large].path, shop.scaled(ASSOCIATIONS))
        stored = memories[large].stats().associations
        asked = {n: {"others": shop.imported(n).asked, **_of_hub(members[n])} for n in members}
        kinds = {
            kind: answer_times({n: (memories[n], asked[n][kind]) for n in members}, "fact")
            for kind in asked[small]
        }
    return {
        "hub_facts": members[large],
        "associations": stored,
        "questions": {kind: {"facts": t, "ratio": _growth(t)} for kind, t in kinds.items()},
    }


def _growth(sizes: dict[int, Figures]) -> float:
    return ratio(sizes[max(sizes)]["median_ms"], sizes[min(sizes)]["median_ms"])


def _bare_insert(table: Path, indexed_first: bool) -> float:
    """Seconds to read a table into SQLite, with an index from each end and as large a cache."""
    started, path = time.perf_counter(), table.with_suffix(".bare")
    with table.open(encoding="utf-8", newline="") as lines, closing(sqlite3.connect(path)) as c, c:
        c.executescript("PRAGMA cache_size = -32000; CREATE TABLE triple (s TEXT, p TEXT, o TEXT)")
        c.executescript(_INDEXES if indexed_first else "")
        c.executemany("INSERT INTO triple VALUES (?, ?, ?)", csv.reader(lines, delimiter="\t"))
        c.executescript("" if indexed_first else _INDEXES)
    seconds = time.perf_counter() - started
    path.unlink()
    return round(seconds, 3)


def _with_hub(shop: Workshop, size: int, members: int) -> Memory:
    path = shop.folder / f"hub-{size}.db"
    shutil.copy(shop.imported(size).db, path)
    rows = [(HUB, "supplies", synthetic.person(number)) for number in range(members)]
    table = synthetic.write_table(path.with_suffix(".tsv"), [*rows, (HUB, "based_in", _HUB_TOWN)])
    memory = Memory(path)
    memory.import_file(table)
    return memory


def _of_hub(members: int) -> dict[str, list[Asked]]:
    names = [synthetic.person(n) for n in random.Random(0).choices(range(members), k=60)]
    return {
        "hub_is_named": [Asked(f"Where is {HUB} based?", _HUB_TOWN)] * len(names),
        "hub_is_the_answer": [Asked(f"Who supplies {name}?", HUB) for name in names],
        "yes_or_no": [Asked(f"Is {name} supplied by {HUB}?", "yes") for name in names],
        "yes_or_no_hub_first": [Asked(f"Does {HUB} supply {name}?", "yes") for name in names],
        # A longer list is more work at any size: this one is cut at 500 values, against 10.
        "whole_list": [Asked(f"Who does {HUB} supply?", synthetic.person(0))] * 10,
    }


def _associate(db: Path, count: int) -> None:
    """Store pairs, half of them the hub's. Questions cannot: pairs die faster than they come."""
    with closing(sqlite3.connect(db)) as c, c:
        (hub_id,) = c.execute("SELECT id FROM entity WHERE name = ?", (HUB,)).fetchone()
        rng = random.Random(0)
        pairs = [(other, hub_id) for other in rng.sample(range(1, hub_id), count // 2)]
        for a in rng.sample(range(1, hub_id - 1), count - len(pairs)):
            pairs.append((a, rng.randrange(a + 1, hub_id)))
        c.executemany(
            "INSERT OR REPLACE INTO association VALUES (?, ?, 0.5, 0, ?)",
            ((a, b, 1e6 + rng.random()) for a, b in pairs),
        )
