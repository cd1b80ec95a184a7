"""What notes cost: a thread's answer and a `tell`, at two sizes and beside the baseline."""

from __future__ import annotations

import random
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

from bench.baseline import Baseline
from bench.cost.measuring import Figures, median_ms, ratio
from bench.cost.workshop import Workshop
from hillock import Conversation, Memory
from hillock.operations import replacing

SIZES = (200, 20_000)

_PEOPLE = ("Ada", "Bram", "Chidi", "Dorte")
_NOTES = (
    "My weight is {n} kg.",
    "{person}'s locker is {n}",
    "{person} paid {n} for the trip",
    "quiz with {person}, table {n}",
    "{person} swam {n} lengths today, not bad",
)
_ASKED = ("which table for the quiz with {person}", "how many lengths did {person} swim")
_TIMED = 12


def costs(shop: Workshop) -> Figures:
    """The notes are about the same few people and matters, which is the hard case."""
    questions = [form.format(person=person) for form in _ASKED for person in _PEOPLE]
    sizes = {}
    with ExitStack() as stack:
        for size in (max(shop.scaled(size), min(SIZES)) for size in SIZES):
            memory = stack.enter_context(Memory(shop.folder / f"journal-{size}.db"))
            with patch.object(replacing, "earlier", lambda *_: []):  # only the set-up skips it
                for note in _notes(size, 0):
                    memory.tell(note)
            memory.warm()

            def ask(question: str, memory: Memory = memory) -> object:
                return memory.ask(question, conversation=Conversation(), llm=False)

            sizes[size] = {
                "fact_ms": median_ms(ask, ["What is my weight?"] * _TIMED),
                "thread_ms": median_ms(ask, questions),
                "tell_ms": median_ms(memory.tell, _notes(_TIMED, 1)),
            }
    small, *_, large = [*sizes.values(), *sizes.values()]
    theirs = median_ms(_baseline(shop.folder / "journal").ask, questions)
    return {
        "notes": sizes,
        "baseline_ms": theirs,
        "growth": {key: ratio(large[key], small[key]) for key in small},
        "against_baseline": {key: round(small[key] / theirs, 3) for key in small},
    }


def _notes(count: int, seed: int) -> list[str]:
    draw = random.Random(seed)
    number = partial(draw.randint, 50, 99)
    return [
        draw.choice(_NOTES).format(person=draw.choice(_PEOPLE), n=number()) for _ in range(count)
    ]


def _baseline(folder: Path) -> Baseline:
    folder.mkdir()
    (folder / "statements.txt").write_text("\n".join(_notes(min(SIZES), 0)), encoding="utf-8")
    return Baseline(folder)
