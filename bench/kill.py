"""Kill a process at random moments while it ingests, tells and syncs, and inspect what is left.

After each kill the memory must pass its check, hold each document wholly in one of its versions
or not at all, hold every statement that was acknowledged, and reach the facts of an undisturbed
run when the job is run again.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from bench import report
from hillock import Memory

FILES, SENTENCES, STATEMENTS = 6, 25, 20
STAGES = ("open", "ingest", *["tell"] * STATEMENTS, "sync", "close")


def document(number: int, edited: bool) -> list[str]:
    """An edit changes every other sentence."""
    return [
        f"Locker {100 * number + n} holds {'skates' if edited and n % 2 else 'skis'}."
        for n in range(SENTENCES)
    ]


def statement(number: int) -> str:
    return f"Crate {number} holds rope."


def write_files(folder: Path, edited: bool) -> None:
    (folder / "notes").mkdir(exist_ok=True)
    for number in range(FILES):
        text = "\n\n".join(document(number, edited))
        (folder / "notes" / f"{number}.txt").write_text(text, encoding="utf-8")


def job(folder: Path, finished_stage: Callable[[], object]) -> None:
    write_files(folder, edited=False)
    with Memory(folder / "memory.db") as memory:
        finished_stage()
        memory.ingest(folder / "notes")
        finished_stage()
        for number in range(STATEMENTS):
            memory.tell(statement(number))
            finished_stage()
        write_files(folder, edited=True)
        memory.sync()
        finished_stage()


def run(folder: Path, seconds: float | None) -> int | None:
    """Run the job and kill it after a time. Returns the stages done, or None if it ended first."""
    # A fork starts with the models loaded, so that no kill is wasted on loading them.
    context = multiprocessing.get_context("fork")
    done = context.RawValue("i", 0)
    child = context.Process(
        target=job, args=(folder, lambda: setattr(done, "value", done.value + 1))
    )
    child.start()
    child.join(seconds)
    child.kill()
    child.join()
    if child.exitcode == 1:
        raise SystemExit("The job failed without being killed.")
    return None if child.exitcode == 0 else int(done.value)


def sentences_by_source(memory: Memory) -> dict[str, list[str]]:
    records = [json.loads(line) for line in memory.export()]
    names = {r["id"]: Path(r["name"]).stem for r in records if r["record"] == "source"}
    found: dict[str, list[str]] = defaultdict(list, {name: [] for name in names.values()})
    passages = (record for record in records if record["record"] == "passage")
    for passage in sorted(passages, key=lambda record: record["position"]):
        found[names[passage["source_id"]]].append(passage["text"])
    return found


def faults(folder: Path, stages_done: int, expected: list[str]) -> list[str]:
    with Memory(folder / "memory.db") as memory:
        found, stored = memory.check(), sentences_by_source(memory)
        told = stored.pop("user", [])
        for name, sentences in stored.items():
            if sentences not in (document(int(name), False), document(int(name), True)):
                found.append(f"document {name} is partly stored")
        if "ingest" in STAGES[:stages_done] and len(stored) < FILES:
            found.append("an acknowledged document is lost")
        if len(told) < STAGES[:stages_done].count("tell"):
            found.append("an acknowledged statement is lost")
        write_files(folder, edited=True)
        memory.ingest(folder / "notes")
        for number in range(len(told), STATEMENTS):
            memory.tell(statement(number))
        if sorted(fact.text for fact in memory.facts()) != expected:
            found.append("running again gave other facts than an undisturbed run")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as name:
        job(Path(name), lambda: None)  # also loads the models
        with Memory(Path(name) / "memory.db") as memory:
            expected = sorted(fact.text for fact in memory.facts())
    with tempfile.TemporaryDirectory() as name:
        started = time.perf_counter()
        run(Path(name), None)
        seconds = time.perf_counter() - started
    stages: Counter[str] = Counter()
    failures = []
    while stages.total() < options.kills:
        with tempfile.TemporaryDirectory() as name:
            if (done := run(Path(name), chance.uniform(0, seconds))) is None:
                continue
            stages[STAGES[done]] += 1
            if found := faults(Path(name), done, expected):
                failures.append({"stage": STAGES[done], "faults": found})
    figures = {
        "kills": options.kills,
        "survived": options.kills - len(failures),
        "kills_by_stage": dict(stages),
        "facts": len(expected),
        "job_seconds": round(seconds, 2),
        "failures": failures,
    }
    report.write("kill", figures)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
