"""What notes cost: a thread's answer and a `tell`, at two sizes and beside the baseline."""

from __future__ import annotations

import random
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench.baseline import Baseline
from bench.cost import journals
from bench.cost.journals import Jotting
from bench.cost.measuring import Figures, median_ms, ratio
from bench.cost.workshop import Workshop
from hillock import Conversation, Memory

_PEOPLE = ("Ada", "Bram", "Chidi", "Dorte")
_NOTES = (
    Jotting("My weight is {n} kg.", "state"),
    Jotting("{person}'s locker is {n}", "state"),
    Jotting("{person} paid {n} for the trip", "event"),
    Jotting("quiz with {person}, table {n}", "state"),
    Jotting("{person} swam {n} lengths today, not bad", "event"),
)
_ASKED = ("which table for the quiz with {person}", "how many lengths did {person} swim")
_TIMED = 12


def costs(shop: Workshop) -> Figures:
    """The notes are about the same few people and matters, which is the hard case."""
    questions = [form.format(person=person) for form in _ASKED for person in _PEOPLE]
    sizes = {}
    with ExitStack() as stack:
        for size in shop.note_sizes:
            memory = stack.enter_context(Memory(shop.folder / f"journal-{size}.db"))
            journals.fill(memory, _notes(size, 0))
            memory.warm()

            def ask(question: str, memory: Memory = memory) -> object:
                return memory.ask(question, conversation=Conversation(), llm=False)

            sizes[size] = {
                "fact_ms": median_ms(ask, ["What is my weight?"] * _TIMED),
                "thread_ms": median_ms(ask, questions),
                "tell_ms": median_ms(memory.tell, (one.text for one in _notes(_TIMED, 1))),
            }
    small, large = sizes.values()
    theirs = median_ms(_baseline(shop.folder / "journal", min(sizes)).ask, questions)
    return {
        "notes": sizes,
        "baseline_ms": theirs,
        "growth": {key: ratio(large[key], small[key]) for key in small},
        "against_baseline": {key: round(small[key] / theirs, 3) for key in small},
    }


def _notes(count: int, seed: int) -> list[Jotting]:
    draw = random.Random(seed)
    number = partial(draw.randint, 50, 99)
    return [
        Jotting(text.format(person=draw.choice(_PEOPLE), n=number()), kind)
        for text, kind in draw.choices(_NOTES, k=count)
    ]


def _baseline(folder: Path, count: int) -> Baseline:
    folder.mkdir()
    lines = "\n".join(one.text for one in _notes(count, 0))
    (folder / "statements.txt").write_text(lines, encoding="utf-8")
    return Baseline(folder)
