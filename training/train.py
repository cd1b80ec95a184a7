"""Train the note reader's adapter, on a GPU if there is one.

    python -m training.train [--work FOLDER]

The examples and their order follow from the seed. A run that is stopped goes on from its last
checkpoint in the work folder. The adapter is an average over the latest steps. `training.export`
puts it into the package.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer

from hillock.models.prompt import Prompt
from training import corpus, examples, ledger, marking, rounded, strays, swaps
from training.corpus import Thread
from training.examples import Example
from training.network import NoteReader
from training.targets import Answering, Target

SEED = 0
HELD_OUT = "12"  # the writer of this number in each batch is never trained on


class Round(NamedTuple):
    """One pass, or part of one, over the examples of some writers, drawn anew."""

    batches: str  # what the writers' files start with; one that is named twice is drawn twice
    steps: int
    rates: tuple[float, float]  # at its start and its end, as shares of the full rate
    kept: float = 1.0  # the share that is asked of the questions whose answer never changes
    frozen: tuple[str, ...] = ()  # the weights that stay at zero
    afresh: bool = False  # it starts from the average so far, with a new optimiser
    brief: int = 0  # the ledgers' single notes and questions, to be tagged, beside each batch
    picks: float = 0.2  # with those, the share of a batch that asks which of their notes count
    ledgers: str = "a"  # their batches


_LATEST = "aa aa aa aa t u v w w x y z z s i"
ROUNDS = (
    Round("a b c d e f g h i j", 1100, (1.0, 1.0), kept=0.6, frozen=("hints", "ties")),
    Round("k l m", 450, (1.5, 1.5), frozen=("ties",)),
    Round("k n o p", 800, (1.5, 1.0), frozen=("ties",)),
    Round("d h j l m n o p q", 1000, (1.0, 0.03), frozen=("ties",)),
    Round("s s k o q r", 900, (1.2, 1.0), afresh=True),
    Round("s s d h l m n p", 500, (1.0, 0.03)),
    Round("t u v w x y z s d h", 850, (1.0, 0.95), kept=0.6, afresh=True, brief=5),
    Round("t u v w x y z s i", 450, (1.1, 0.64), kept=0.6, brief=18, picks=0.45),
    Round("t u v w x y z s i", 700, (1.1, 0.03), kept=0.6, brief=12, picks=0.6),
    Round("t u v w x y z s i", 400, (1.1, 1.1), kept=0.6, afresh=True, brief=4),
    Round(_LATEST, 1000, (1.1, 0.9), kept=0.6, brief=8, picks=0.3, ledgers="a b b c c"),
    Round(_LATEST, 900, (0.9, 0.03), kept=0.6, brief=8, picks=0.3, ledgers="a b c"),
)
BATCH = 8

_PLAIN = "dgikmnostuwxyz"  # the batches whose questions show what asks for no calculation
_TWO_STEPS = "u"  # there an answer may drop although its own note stays true
_RATE = 4e-4
_WARM_UP = 40  # steps
_SORTED_TOGETHER = 40 * BATCH  # examples of like length share a batch, which spares padding
_AVERAGED = 150  # steps
_CHECKPOINT_EVERY = 50
_SNAPSHOT_EVERY = 250
_SAMPLE = ["The old bridge, which cost $4 million, was opened by the mayor in March 1932."]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    work: Path = parser.parse_args().work
    work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    model = _on_this_machine()
    learning = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(learning, betas=(0.9, 0.99), weight_decay=0.0, fused=True)
    live = model.learned()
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

    def snapshot() -> None:
        path = work / f"{step * BATCH:06}.safetensors"
        save_file({name: weight.half().cpu() for name, weight in average.items()}, path)

    losses, started = [], time.monotonic()
    for share, afresh, frozen, batches in _schedule(model.tokenizer, step):
        if afresh:
            model.load_state_dict({name: one.half() for name, one in average.items()}, strict=False)
            optimiser.state.clear()
        step += 1
        optimiser.param_groups[0]["lr"] = _RATE * share
        for batch in batches:
            scores = model([target.prompt for target in batch])
            loss = torch.stack([t.loss(one) for t, one in zip(batch, scores, strict=True)]).sum()
            (loss / BATCH).backward()  # type: ignore[no-untyped-call]
            losses.append(loss.item() / BATCH)
        for name in frozen:
            model.get_parameter(name).grad = None
        torch.nn.utils.clip_grad_norm_(learning, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        for name, weight in live.items():
            average[name].lerp_(weight, max(1 / _AVERAGED, 4 / (step + 3)))
        if step % _CHECKPOINT_EVERY == 0:
            save()
            seconds, mean = time.monotonic() - started, sum(losses) / _CHECKPOINT_EVERY
            print(f"{step * BATCH} examples, loss {mean:.3f}, {seconds:.0f} s", flush=True)
            losses = []
        if step % _SNAPSHOT_EVERY == 0:
            snapshot()
    save()
    snapshot()


def _on_this_machine() -> NoteReader:
    """bfloat16 is four times as fast where it is native, and slower than float32 elsewhere."""
    if torch.cuda.is_available():
        return NoteReader().cuda()
    found = torch.cpu.get_capabilities()
    if found.get("avx512_bf16"):
        return NoteReader(torch.bfloat16)
    model = NoteReader()
    if found.get("avx2"):
        sample = Prompt.of(model.tokenizer, _SAMPLE, "Who opened it?")
        rounded.freeze(model, lambda: model([sample]))
    return model


def _schedule(
    tokenizer: Tokenizer, done: int
) -> Iterator[tuple[float, bool, tuple[str, ...], list[list[Target]]]]:
    """Each step after those done: its share of the rate, how it starts, and its batches."""
    for number, plan in enumerate(ROUNDS):
        start_at, done = done, max(done - plan.steps, 0)
        if start_at >= plan.steps:
            continue
        random, (first, last) = Random(f"{SEED} {number}"), plan.rates
        drawn = [
            one
            for batch in plan.batches.split()
            for one in _drawn(_trained(batch), batch, random, plan.kept, bool(plan.brief))
        ]
        targets, brief = _mixed(tokenizer, plan, drawn, random)
        batches, beside = _batched(targets, BATCH, random), _batched(brief, plan.brief or 1, random)
        print(f"Round {number + 1}: {plan.steps} of {len(batches)} batches", flush=True)
        for at in range(start_at, min(plan.steps, len(batches))):
            warmth = min(1, (at + 1) / _WARM_UP) if plan.afresh or not number else 1
            share = warmth * (first + (last - first) * at / plan.steps)
            yield share, plan.afresh and not at, plan.frozen, [batches[at], *beside[at : at + 1]]


def _mixed(
    tokenizer: Tokenizer, plan: Round, drawn: list[Example], random: Random
) -> tuple[list[Target], list[Target]]:
    """What a round's batches are made from, and the brief texts that go beside them."""
    if not plan.brief:
        return [Answering.of(tokenizer, one) for one in drawn], []
    writers = (one for batch in plan.ledgers.split() for one in ledger.writers(batch).items())
    books = [book for name, own in writers if name[-2:] != HELD_OUT for book in own]
    plain = [thread for letter in _PLAIN for own in _trained(letter) for thread in own]
    picks: list[Target] = []
    brief: list[Target] = []
    while len(picks) < (wanted := round(plan.steps * BATCH * plan.picks)):
        picks += marking.picks(tokenizer, books, random)
    while len(brief) < plan.steps * plan.brief:
        brief += marking.tags(tokenizer, books, plain, random)
    asked, rest = list(marking.slips(books, random)), [*drawn, *marking.unreplaced(books, random)]
    asked += random.sample(rest, plan.steps * BATCH - wanted - len(asked))
    return [*(Answering.of(tokenizer, one) for one in asked), *random.sample(picks, wanted)], brief


def _trained(batch: str) -> list[list[Thread]]:
    return [own for number, own in corpus.writers(batch).items() if number != HELD_OUT]


def _batched(targets: list[Target], size: int, random: Random) -> list[list[Target]]:
    random.shuffle(targets)
    batches = []
    for start in range(0, len(targets), _SORTED_TOGETHER):
        run = sorted(targets[start : start + _SORTED_TOGETHER], key=lambda t: len(t.prompt.ids))
        batches += [run[at : at + size] for at in range(0, len(run), size)]
    random.shuffle(batches)
    return batches


def _drawn(
    writers: list[list[Thread]], batch: str, random: Random, kept: float, changes: bool
) -> Iterator[Example]:
    pool = swaps.names(note for threads in writers for t in threads for note in t.notes)
    for threads in writers:
        if batch in corpus.ALONE:
            yield from examples.alone(threads)
        elif batch in corpus.SCENES:
            yield from (swaps.varied(one, pool, random) for one in examples.scenes(threads, random))
            if changes and batch != _TWO_STEPS:
                yield from (
                    swaps.varied(one, pool, random)
                    for one in examples.scene_changes(threads, random)
                )
        else:
            for example in examples.of_writer(threads, random, kept):
                yield swaps.varied(strays.added(example, threads, random), pool, random)


if __name__ == "__main__":
    main()
