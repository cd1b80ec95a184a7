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
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from safetensors.torch import save_file
from torch.nn.utils.rnn import pad_sequence

from hillock.models import prompts
from hillock.models.prompts import Stretch
from training import corpus, examples, network, strays, swaps
from training.corpus import POLAR
from training.examples import Example

SEED = 0
HELD_OUT = "12"  # the writer of this number in each batch is never trained on


class Round(NamedTuple):
    """One pass, or part of one, over the examples of some writers that no round has used yet."""

    batches: str  # the letters that the writers' files start with
    steps: int
    rates: tuple[float, float]  # at its start and its end, as shares of the full rate
    strays: bool


ROUNDS = (
    Round("abc", 311, (1.0, 1.0), strays=False),
    Round("defghi", 639, (1.0, 0.626), strays=False),
    Round("abcdefghi", 350, (0.65, 0.3826), strays=True),
    Round("befij", 330, (0.38, 0.08), strays=True),
)
BATCH = 8

_RATE = 1e-3
_WARM_UP = 30  # steps
_SORTED_TOGETHER = 40 * BATCH  # examples of like length share a batch, which spares padding
_AVERAGED = 150  # steps
_CHECKPOINT_EVERY = 50
_SNAPSHOT_EVERY = 250

Pair = tuple[list[int], list[int]]  # the tokens that go in, and those that should come out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    work: Path = parser.parse_args().work
    work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    tokenizer, model, groups = network.build()
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.0, fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    live = network.weights(model)
    average = {name: weight.clone() for name, weight in live.items()}
    step, checkpoint = 0, work / "checkpoint.pt"
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=model.device)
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
    for share, batch in islice(_schedule(tokenizer), step, None):
        step += 1
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = _RATE * rate * share * min(1, step / _WARM_UP)
        loss = _loss(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_([g["params"][0] for g in groups], 1.0)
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
    shutil.copyfile(snapshot(), Path(prompts.__file__).with_name("adapter.safetensors"))


def _schedule(tokenizer: Any) -> Iterator[tuple[float, list[Pair]]]:
    """Every batch in order, with its share of the learning rate."""
    used: set[tuple[str, ...]] = set()
    for number, (letters, steps, (first, last), with_strays) in enumerate(ROUNDS):
        random = Random(f"{SEED} {number}")
        writers = [t for name, t in corpus.writers(letters).items() if name[1:] != HELD_OUT]
        pool = swaps.names(note for threads in writers for t in threads for note in t.notes)
        drawn = [
            strays.added(example, threads, random) if with_strays else example
            for threads in writers
            for example in examples.of_writer(threads, random)
            if _identity(example) not in used
        ]
        pairs = [(_encoded(tokenizer, swaps.varied(one, pool, random)), one) for one in drawn]
        random.shuffle(pairs)
        batches = []
        for start in range(0, len(pairs), _SORTED_TOGETHER):
            run = sorted(pairs[start : start + _SORTED_TOGETHER], key=lambda one: len(one[0][0]))
            batches += [run[at : at + BATCH] for at in range(0, len(run), BATCH)]
        random.shuffle(batches)
        print(f"Round {number + 1}: {steps} of {len(batches)} batches", flush=True)
        for at, batch in enumerate(batches[:steps]):
            used.update(_identity(example) for _, example in batch)
            yield first + (last - first) * at / steps, [pair for pair, _ in batch]


def _identity(example: Example) -> tuple[str, ...]:
    return example.question, *(example.notes[at] for at in example.own)


def _encoded(tokenizer: Any, example: Example) -> Pair:
    """A value is given as the very tokens that it has in its note, since the reader points."""
    prompt = prompts.thread(tokenizer, example.notes, example.question)
    if not example.answer or example.answer in POLAR:
        return prompt.ids, tokenizer(
            example.answer[0] if example.answer else prompts.UNKNOWN
        ).input_ids
    target: list[int] = []
    for stretch in sorted(_place(example, value) for value in example.answer):
        target += [*prompt.tokens_of(stretch), tokenizer.convert_tokens_to_ids(prompts.SEPARATOR)]
    return prompt.ids, [*target[:-1], tokenizer.eos_token_id]


def _place(example: Example, value: str) -> Stretch:
    """Where the thread first has a value, as whole words if it ever does."""
    found = [
        (
            note[start - 1 : start].isalnum() or note[end : end + 1].isalnum(),
            Stretch(at, start, end),
        )
        for at in example.own
        for note in [example.notes[at]]
        for start in range(len(note))
        if note.startswith(value, start)
        for end in [start + len(value)]
    ]
    return min(found)[1]


def _loss(model: Any, batch: Sequence[Pair]) -> Any:
    """The mean over examples, so that a one-word refusal counts as much as a long value."""
    inputs, targets = (
        pad_sequence([torch.tensor(pair[side]) for pair in batch], True, fill).to(model.device)
        for side, fill in ((0, 0), (1, -100))
    )
    shifted = model.prepare_decoder_input_ids_from_labels(targets)
    logits = model(inputs, inputs != 0, shifted, use_cache=False).logits
    total = torch.nn.functional.cross_entropy(
        logits.flatten(0, 1), targets.flatten(), reduction="sum"
    )
    return total / len(batch)


if __name__ == "__main__":
    main()
