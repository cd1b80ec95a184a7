"""What a table costs in CPU time: ingesting its rows, and a sum beside a document's answer."""

from __future__ import annotations

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from bench.cost import synthetic
from bench.cost.measuring import Figures, hillock, ratio, watched
from bench.cost.workshop import Workshop
from hillock import Conversation, Memory

ROWS = (10_000, 20_000, 100_000)

_RELEASED = 79 / 20_000  # CPU seconds a row at e2a6a4f
_CUSTOMERS = ("Corby Tiles", "Ines Varga", "Tarn Mill", "Bo Lind", "Hartley Hotel")


def costs(shop: Workshop) -> Figures:
    """`shop.scale` aside, the ratios should be at least 5, at most 11 and at most 1."""
    seconds = {}
    sizes = small, middle, large = [shop.scaled(size) for size in ROWS]
    for size in sizes:
        table = shop.folder / f"orders-{size}.csv"
        sums, db = _write(table, size), table.with_suffix(".db")
        seconds[size] = watched(hillock(db, "ingest", table)).cpu_seconds
    notes = shop.ingested(shop.sentence_sizes[0])
    summed, read = _answering(db, sums), _answering(notes.db, notes.asked[: len(sums)])
    return {
        "ingest_cpu_seconds": seconds,
        "sum": summed,
        "document_answer": read,
        "faster_than_released": ratio(_RELEASED * middle, seconds[middle]),
        "tenfold_rows_ratio": ratio(seconds[large], seconds[small]),
        "sum_to_document_ratio": ratio(summed["cpu_ms"], read["cpu_ms"]),
    }


def _write(path: Path, rows: int) -> list[synthetic.Asked]:
    """A table of orders, and the sums to ask of it."""
    chance, sums = random.Random(rows), defaultdict[str, Decimal](Decimal)
    with path.open("w", encoding="utf-8") as file:
        file.write("order,date,customer,state,amount\n")
        for number in range(rows):
            day = date(2020, 1, 1) + timedelta(chance.randrange(2_000))
            customer, state = chance.choice(_CUSTOMERS), chance.choice(("TX", "CA", "NY"))
            amount = Decimal(chance.randrange(100, 100_000)).scaleb(-2)
            file.write(f"A{number},{day},{customer},{state},£{amount}\n")
            for rest in ("", f" for {customer}"):
                sums[f"What is the total amount{rest}?"] += amount
    return [synthetic.Asked(question, f"£{total:,}") for question, total in sums.items()]


def _answering(db: Path, asked: Sequence[synthetic.Asked]) -> Figures:
    times, right = [], 0
    with Memory(db) as memory:
        memory.ask(asked[0].question, conversation=Conversation(), llm=False)
        for question, wanted in asked:
            started = time.process_time()
            answer = memory.ask(question, conversation=Conversation(), llm=False)
            times.append(1000 * (time.process_time() - started))
            right += wanted in " ".join(answer.answers)
    return {"cpu_ms": round(statistics.median(times)), "right": ratio(right, len(asked))}
