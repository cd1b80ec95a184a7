"""Kill a process at a random moment while it tells, syncs, forgets or migrates.

The memory must then pass its check, and be as an undisturbed run left it after a whole number of
changes, no fewer than were acknowledged. The rest of the job must bring it to that run's end, with
no erased word in its bytes.

The models' results are remembered from the undisturbed run and the readers are scripted, so nearly
all of a job's time, and so of the kills, falls on storage.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import random
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bench import report, scripted
from hillock import InputError, Memory
from hillock.models import embedder
from hillock.operations import editing, tell, upkeep
from hillock.operations.ingest import parsing

FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMAT_1 = FIXTURES / "format-1-notes"
FILES, SENTENCES = 4, 6
NOTES = ("Orla lives in Quixmoor.", "bank pin 48213", "Pim likes zorbuls.", "Ivo owns Vroxley.")

Step = Callable[[Memory], object]


@dataclass
class Job:
    name: str
    prepare: Callable[[Path], None]  # makes the folder that each run starts from
    steps: Sequence[Step]
    erased: Sequence[str] = ()
    states: list[list[str]] = field(default_factory=list)  # at the start, and after each step
    between: list[list[str]] = field(default_factory=list)  # each file and old note of a sync
    seconds: float = 0.0


def opened(folder: Path) -> Memory:
    return Memory(folder / "memory.db", clock=lambda: datetime(2026, 6, 15, 12, tzinfo=UTC))


def write_file(folder: Path, number: int, thing: str) -> None:
    lines = (
        f"Locker {10 * number + n} holds {thing if n % 2 else 'skis'}." for n in range(SENTENCES)
    )
    (folder / "notes" / f"{number}.txt").write_text("\n\n".join(lines), encoding="utf-8")


def filled(folder: Path) -> None:
    (folder / "notes").mkdir()
    for number in range(FILES):
        write_file(folder, number, "wumpets")
    with opened(folder) as memory:
        memory.ingest(folder / "notes")
        for text in NOTES:
            memory.tell(text)
        memory.tell("Sefa keeps glimmets.", agent="bot")


def changed(folder: Path) -> None:
    """The first file is deleted, the others are edited, and one is new."""
    filled(folder)
    (folder / "notes" / "0.txt").unlink()
    for number in range(1, FILES + 1):
        write_file(folder, number, "skates")


def of_format_1(folder: Path) -> None:
    for name in ("memory.db", "harbour.md"):
        Path(shutil.copy(FORMAT_1 / name, folder)).chmod(0o600)
    with closing(sqlite3.connect(folder / "memory.db")) as c, c:
        c.execute("UPDATE source SET name = ? WHERE kind = 'file'", (str(folder / "harbour.md"),))


def of_format_2(folder: Path) -> None:
    Path(shutil.copy(FIXTURES / "format-2.db", folder / "memory.db")).chmod(0o600)


def jobs() -> list[Job]:
    def step(method: str, *values: Any, **options: Any) -> Step:
        return lambda memory: getattr(memory, method)(*values, **options)

    told = ("Orla moved to Vesk.", "bank pin 99114", "buy flimbers")
    forgets: list[dict[str, Any]] = [{"note": 5, "agent": "bot"}, {"note": 2}, {"words": "zorbuls"}]
    forgets += [{"entity": "Orla"}, {"words": "wumpets"}]
    return [
        Job(
            "tell",
            filled,
            [*map(partial(step, "tell"), told), step("undo"), step("edit", 4, "Ivo owns a mill.")],
            ("flimber", "vroxley"),
        ),
        Job("sync", changed, [step("sync")], ("wumpet",)),
        Job(
            "forget",
            filled,
            [step("forget", **target) for target in forgets],
            ("glimmet", "48213", "zorbul", "quixmoor", "wumpet"),
        ),
        Job("migration", of_format_1, [step("stats")]),  # opening it is the whole job
        Job("migration from format 2", of_format_2, [step("stats")]),
        Job("migration's first sync", of_format_1, [step("sync")]),
    ]


def state(memory: Memory) -> list[str]:
    """Every row, but for a file's signature, which changes when the file is copied."""
    return [json.dumps(json.loads(line) | {"signature": None}) for line in memory.export()]


@contextmanager
def remembered_models() -> Iterator[None]:
    def remembering(work: Callable[..., Any], key: Callable[..., object]) -> Callable[..., Any]:
        results: dict[str, Any] = {}

        def recalled(*values: Any) -> Any:
            if (name := repr(key(*values))) not in results:
                result = work(*values)
                results[name] = list(result) if isinstance(result, Iterator) else result
            return results[name]

        return recalled

    with ExitStack() as stack:
        stack.enter_context(scripted.readers())
        for module, name, key in (
            (tell, "read_statement", lambda *values: values[1]),
            (editing, "read_statement", lambda *values: values[1]),
            (parsing, "read_units", lambda *values: values),
            (embedder, "embed_closely", lambda *values: values),
        ):
            stack.enter_context(patch.object(module, name, remembering(getattr(module, name), key)))
        yield


def reset(folder: Path, start: Path) -> None:
    shutil.rmtree(folder)
    shutil.copytree(start, folder)


def rehearse(job: Job, folder: Path, start: Path) -> None:
    """Run a job undisturbed, for the states that it passes through and the time that it takes."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    job.prepare(folder)
    shutil.copytree(folder, start)
    really_read = upkeep._read
    with opened(folder) as memory:
        job.states.append(state(memory))
        watching = partial(memory.sync, progress=lambda *_: job.between.append(state(memory)))

        def read(*values: Any) -> None:
            really_read(*values)
            job.between.append(state(memory))

        with patch.object(memory, "sync", watching), patch.object(upkeep, "_read", read):
            for step in job.steps:
                step(memory)
                job.states.append(state(memory))
    reset(folder, start)
    started = time.perf_counter()
    run(job, folder, None)
    job.seconds = time.perf_counter() - started


def run(job: Job, folder: Path, seconds: float | None) -> int | None:
    """Run a job and kill it after a time. Returns the steps done, or None if it ended first."""
    # A fork starts with everything loaded, so that no kill is wasted on loading.
    context = multiprocessing.get_context("fork")
    done, started = context.RawValue("i", 0), context.Event()

    def work() -> None:
        started.set()
        with opened(folder) as memory:
            for step in job.steps:
                step(memory)
                done.value += 1

    child = context.Process(target=work)
    child.start()
    started.wait()
    child.join(seconds)
    child.kill()
    child.join()
    if child.exitcode == 1:
        raise SystemExit(f"The job {job.name} failed without being killed.")
    return None if child.exitcode == 0 else int(done.value)


def faults(job: Job, folder: Path, done: int) -> list[str]:
    with opened(folder) as memory:
        found = [problem for problem in memory.check() if "cut short" not in problem]
        left = state(memory)
        if left in job.states[done : done + 2]:
            done = job.states.index(left, done)
        elif left not in job.between or done == len(job.steps):
            return [*found, "a change is partly stored, or an acknowledged one is lost"]
        with suppress(InputError):  # the comparison below reports it
            for step in job.steps[done:]:
                step(memory)
        if state(memory) != job.states[-1]:
            found.append("the rest of the job gave another memory than an undisturbed run")
        if memory.check():
            memory.sync()  # as it advises after an erasure that was cut short
        held = b"".join(file.read_bytes() for file in folder.glob("memory.db*")).lower()
        found += [f"{word} is left in the bytes" for word in job.erased if word.encode() in held]
        return found + memory.check()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-report", action="store_true", help="print the figures and save none")
    options = parser.parse_args()
    chance, every, failures = random.Random(options.seed), jobs(), []
    kills: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name, remembered_models():
        root = Path(name).resolve()
        folder = root / "work"  # always the same, since a memory holds its files' paths
        for job in every:
            rehearse(job, folder, root / job.name)
        started = time.perf_counter()
        while kills.total() < options.kills:
            job = every[kills.total() % len(every)]
            reset(folder, root / job.name)
            if (done := run(job, folder, chance.uniform(0, job.seconds))) is None:
                continue
            kills[job.name] += 1
            if found := faults(job, folder, done):
                failures.append({"stage": job.name, "steps_done": done, "faults": found})
    figures = {
        "kills": options.kills,
        "survived": options.kills - len(failures),
        "kills_by_stage": dict(kills),
        "job_seconds": {job.name: round(job.seconds, 3) for job in every},
        "seconds": round(time.perf_counter() - started, 1),
        "failures": failures,
    }
    if options.no_report:
        print(json.dumps(figures, indent=2))
    else:
        report.write("kill", figures)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
