"""What text costs: ingesting it beside bare spaCy and at each size, and answering from it."""

from __future__ import annotations

import json
import random
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from loky import cpu_count

from bench.cost.measuring import Cost, Figures, answer_times, hillock, median_ms, ratio, watched
from bench.cost.workshop import Workshop
from hillock import Conversation, Memory, documents
from hillock.models import catalogue
from hillock.operations.ingest.parsing import PARALLEL_CHARS

_QUESTIONS = 20
_BARE = """
import json, os, sys
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import spacy
nlp = spacy.load(sys.argv[1])
with open(sys.argv[2], encoding="utf-8") as file:
    for doc in nlp.pipe(json.load(file), n_process=int(sys.argv[3]), batch_size=64):
        pass
"""


def rate(shop: Workshop, docs: Path | None) -> Figures:
    """Both sides are whole processes, so both pay for loading the parser."""
    built = shop.ingested(shop.sentence_sizes[1])
    result = {"synthetic": _beside_spacy(built.source, built.cost, shop.folder)}
    if docs:
        cost = watched(hillock(shop.folder / "docs.db", "ingest", docs))
        result["real"] = _beside_spacy(docs, cost, shop.folder)
    return result


def growth(shop: Workshop) -> Figures:
    costs = {size: shop.ingested(size).cost for size in shop.sentence_sizes}
    *_, once, tenfold = costs.values()
    return {
        "sentences": {size: cost._asdict() for size, cost in costs.items()},
        "time_ratio": ratio(tenfold.seconds, once.seconds),
        "memory_ratio": ratio(tenfold.peak_mb, once.peak_mb),
    }


def answering(shop: Workshop) -> Figures:
    built = {size: shop.ingested(size) for size in shop.sentence_sizes}
    with ExitStack() as stack:
        trials = {
            size: (
                stack.enter_context(Memory(b.db)),
                random.Random(0).choices(b.asked, k=_QUESTIONS),
            )
            for size, b in built.items()
        }
        sizes = answer_times(trials, "passage")
    smallest, *_, largest = sizes.values()
    return {"sentences": sizes, "ratio": ratio(largest["median_ms"], smallest["median_ms"])}


def beside_other_work(shop: Workshop) -> Figures:
    """A document's answer on an idle machine, and while another program takes one core."""
    built = shop.ingested(shop.sentence_sizes[0])
    questions = [one.question for one in random.Random(0).choices(built.asked, k=_QUESTIONS // 2)]
    with Memory(built.db) as memory:

        def ask(question: str) -> object:
            return memory.ask(question, conversation=Conversation(), llm=False)

        median_ms(ask, questions)  # what is cached must not favour the second timing
        idle = median_ms(ask, questions)
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
            try:
                busy = median_ms(ask, questions)
            finally:
                other.kill()
    return {"idle_ms": idle, "busy_ms": busy, "ratio": ratio(busy, idle)}


def searching(shop: Workshop) -> Figures:
    sizes = {}
    for size in shop.sentence_sizes:
        built = shop.ingested(size)
        queries = [one.question for one in random.Random(0).choices(built.asked, k=_QUESTIONS)]
        with Memory(built.db) as memory:
            warm = median_ms(memory.search, queries)
        cold = median_ms(partial(_one_shot_search, built.db), queries[:6])
        sizes[size] = {"median_ms": warm, "one_shot_ms": cold}
    smallest, *_, largest = sizes.values()
    return {"sentences": sizes, "ratio": ratio(largest["median_ms"], smallest["median_ms"])}


def _one_shot_search(db: Path, query: str) -> None:
    subprocess.run(hillock(db, "search", query), capture_output=True, check=True)


def _beside_spacy(folder: Path, ours: Cost, scratch: Path) -> Figures:
    files = (path for path in sorted(folder.rglob("*")) if path.suffix in documents.SUFFIXES)
    blocks = [block.text for path in files for block in documents.read(path).blocks]
    chars, listed = sum(map(len, blocks)), scratch / "blocks.json"
    listed.write_text(json.dumps(blocks), encoding="utf-8")
    processes = cpu_count() if chars >= PARALLEL_CHARS else 1  # as many as ingest parses with
    parser = catalogue.folder(catalogue.PARSER)
    bare = watched([sys.executable, "-c", _BARE, str(parser), str(listed), str(processes)])
    return {
        "characters": chars,
        "processes": processes,
        "seconds": ours.seconds,
        "spacy_seconds": bare.seconds,
        "share_of_spacy_rate": ratio(bare.seconds, ours.seconds),
        "cpu_seconds": ours.cpu_seconds,
        "spacy_cpu_seconds": bare.cpu_seconds,
    }
