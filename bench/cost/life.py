"""What a total and an agenda cost among few other notes, and among many."""

from __future__ import annotations

import random
from datetime import UTC, datetime

from bench.cost import journals
from bench.cost.journals import Jotting
from bench.cost.measuring import Figures, median_ms, ratio
from bench.cost.workshop import Workshop
from hillock import Answer, Conversation, Memory

_NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)
_SPENT = ("spent £62.40 at Tesco", "spent £48.10 at Tesco", "Tesco again, £71.25")
_PLANS = ("dentist 23 June 10:30", "parents evening 24 June 6pm", "MOT on 26 June")
_TOTAL = "181.75"
_ASKED = {
    "total": "How much have I spent at Tesco?",
    "total_of_a_month": "How much did I spend at Tesco this month?",
    "agenda_question": "What is coming up next week?",
}
_OTHERS = (
    Jotting("spent £{n} at {shop}", "event"),
    Jotting("{person} swam {n} lengths", "event"),
    Jotting("lent {person} £{n}", "event"),
    Jotting("{person}'s locker is {n}", "state"),
    Jotting("lunch with {person} today, table {n}", "plan"),
)
_PEOPLE, _SHOPS = ("Ada", "Bram", "Chidi", "Dorte"), ("Aldi", "Boots", "the garage", "the market")
_TIMED = 6


def costs(shop: Workshop) -> Figures:
    """The other notes include spending elsewhere, and plans of days gone by."""
    sizes = {size: _among(shop, size) for size in shop.note_sizes}
    small, large = sizes[min(sizes)], sizes[max(sizes)]
    timed = (key for key in small if key.endswith("_ms"))
    return {"other_notes": sizes, "growth": {key: ratio(large[key], small[key]) for key in timed}}


def _among(shop: Workshop, count: int) -> Figures:
    with Memory(shop.folder / f"life-{count}.db", clock=lambda: _NOW) as memory:
        journals.fill(memory, _others(count))
        for note in (*_SPENT, *_PLANS):
            memory.tell(note)

        def ask(question: str) -> Answer:
            return memory.ask(question, conversation=Conversation(), llm=False)

        totals = [ask(_ASKED[key]).text for key in ("total", "total_of_a_month")]
        return {
            **{f"{key}_ms": median_ms(ask, [asked] * _TIMED) for key, asked in _ASKED.items()},
            "agenda_ms": median_ms(lambda _: memory.agenda(), [""] * 10 * _TIMED),
            "totals_are_right": all(_TOTAL in text for text in totals),  # as a check on the time
            "agenda_is_whole": len(memory.agenda()) == len(_PLANS),
        }


def _others(count: int) -> list[Jotting]:
    draw = random.Random(0)
    return [
        Jotting(
            text.format(
                person=draw.choice(_PEOPLE), shop=draw.choice(_SHOPS), n=draw.randint(2, 60)
            ),
            kind,
        )
        for text, kind in draw.choices(_OTHERS, k=count)
    ]
