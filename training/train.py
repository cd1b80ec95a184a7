"""Train the thread reader's adapter, on a GPU if there is one.

    python -m training.train [--work FOLDER]

The examples and their order follow from the seed. A run that is stopped goes on from its last
checkpoint in the work folder. The adapter is an average over the latest steps, and is written to
the package at the end.
"""

from __future__ import annotations

import argparse
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from safetensors.torch import save_file

from hillock.models import thread_reader
from hillock.models.marker import Marker
from training import corpus, examples, network, strays, swaps
from training.corpus import Thread
from training.examples import Example
from training.targets import Target

SEED = 0
HELD_OUT = "12"  # the writer of this number in each batch is never trained on


class Round(NamedTuple):
    """One pass, or part of one, over the examples of some writers, drawn anew."""

    batches: str  # the letters that the writers' files start with
    steps: int
    rates: tuple[float, float]  # at its start and its end, as shares of the full rate
    kept: float = 1.0  # the share that is asked of the questions whose answer never changes
    hinted: bool = True
    tied: bool = True
    afresh: bool = False  # it starts from the average so far, with a new optimiser


ROUNDS = (
    Round("abcdefghij", 1100, (1.0, 1.0), kept=0.6, hinted=False, tied=False),
    Round("klm", 450, (1.5, 1.5), tied=False),
    Round("knop", 800, (1.5, 1.0), tied=False),
    Round("dhjlmnopq", 1000, (1.0, 0.03), tied=False),
    Round("sskoqr", 900, (1.2, 1.0), afresh=True),
    Round("ssdhlmnp", 500, (1.0, 0.03)),
)
BATCH = 8

_RATE = 4e-4
_WARM_UP = 40  # steps
_SORTED_TOGETHER = 40 * BATCH  # examples of like length share a batch, which spares padding
_AVERAGED = 150  # steps
_CHECKPOINT_EVERY = 50
_SNAPSHOT_EVERY = 250


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    work: Path = parser.parse_args().work
    work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    model = network.build()
    learning = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(learning, betas=(0.9, 0.99), weight_decay=0.0, fused=True)
    live = network.weights(model)
    average = {name: weight.clone() for name, weight in live.items()}
    step, checkpoint = 0, work / "checkpoint.pt"
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=model.head.device)
        step, average = saved["step"], saved["average"]
        model.load_state_dict(saved["live"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])

    def save() -> None:
        state = {"step": step, "live": live, "average": average}
        torch.save({**state, "optimiser": optimiser.state_dict()}, work / "next.pt")
        (work / "next.pt").replace(checkpoint)

    def snapshot() -> Path:
        path = work / f"{step * BATCH:06}.safetensors"
        save_file({name: weight.half().cpu() for name, weight in average.items()}, path)
        return path

    losses, started = [], time.monotonic()
    for share, afresh, batch in _schedule(model, step):
        if afresh:
            model.load_state_dict({name: one.half() for name, one in average.items()}, strict=False)
            optimiser.state.clear()
        step += 1
        optimiser.param_groups[0]["lr"] = _RATE * share
        marks = model([target.prompt for target in batch])
        loss = torch.stack([*map(Target.loss, batch, marks)]).mean()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(learning, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        for name, weight in live.items():
            average[name].lerp_(weight, max(1 / _AVERAGED, 4 / (step + 3)))
        losses.append(loss.item())
        if step % _CHECKPOINT_EVERY == 0:
            save()
            seconds, mean = time.monotonic() - started, sum(losses) / len(losses)
            print(f"{step * BATCH} examples, loss {mean:.3f}, {seconds:.0f} s", flush=True)
            losses = []
        if step % _SNAPSHOT_EVERY == 0:
            snapshot()
    save()
    shutil.copyfile(snapshot(), thread_reader.ADAPTER)


def _schedule(model: Marker, done: int) -> Iterator[tuple[float, bool, list[Target]]]:
    """Each batch after those done, with its share of the rate and whether it starts afresh."""
    for number, (letters, steps, (first, last), kept, hinted, tied, afresh) in enumerate(ROUNDS):
        start_at, done = done, max(done - steps, 0)
        if start_at >= steps:
            continue
        random = Random(f"{SEED} {number}")
        targets = []
        for batch in letters:
            writers = [t for name, t in corpus.writers(batch).items() if name[1:] != HELD_OUT]
            drawn = _drawn(writers, batch, random, kept)
            targets += [Target.of(model, one, hinted, tied) for one in drawn]
        random.shuffle(targets)
        batches = []
        for start in range(0, len(targets), _SORTED_TOGETHER):
            run = sorted(targets[start : start + _SORTED_TOGETHER], key=lambda t: len(t.prompt.ids))
            batches += [run[at : at + BATCH] for at in range(0, len(run), BATCH)]
        random.shuffle(batches)
        print(f"Round {number + 1}: {steps} of {len(batches)} batches", flush=True)
        for at in range(start_at, min(steps, len(batches))):
            warmth = min(1, (at + 1) / _WARM_UP) if afresh or not number else 1
            yield warmth * (first + (last - first) * at / steps), afresh and not at, batches[at]


def _drawn(
    writers: list[list[Thread]], batch: str, random: Random, kept: float
) -> Iterator[Example]:
    pool = swaps.names(note for threads in writers for t in threads for note in t.notes)
    for threads in writers:
        if batch in corpus.ALONE:
            yield from examples.alone(threads)
        elif batch in corpus.SCENES:
            yield from (swaps.varied(one, pool, random) for one in examples.scenes(threads, random))
        else:
            for example in examples.of_writer(threads, random, kept):
                yield swaps.varied(strays.added(example, threads, random), pool, random)


if __name__ == "__main__":
    main()
