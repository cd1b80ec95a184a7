"""Seeded triples and prose of any size, with questions whose answers are known."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

Triple = tuple[str, str, str]

_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in ("a", "e", "i", "o", "u", "ar", "el", "on")]
_NAMES = len(_SYLLABLES) ** 3
_STRIDE = 611_953  # a prime, so that consecutive numbers get unlike names and none repeats
_SENTENCES_A_PARAGRAPH, _PARAGRAPHS_A_FILE = 5, 40

_WORDS = {
    "trade": "baker nurse surveyor teacher pilot chemist joiner translator vet architect",
    "thing": "boiler ledger van kiln piano ferry printer lathe roof pump gate telescope "
    "contract engine bridge lantern cabinet trailer furnace canoe",
    "did": "repaired inspected ordered painted borrowed insured designed tested cleaned moved",
    "quality": "old spare new heavy wooden blue small rented northern second",
    "state": "noisy damp late broken ready cheap missing safe full cold",
    "month": "January February March April June July August September October November",
    "day": "Monday Tuesday Wednesday Thursday Friday Saturday",
}
_CHOICES = {slot: words.split() for slot, words in _WORDS.items()}
_OPENINGS = (
    "{person} lives in {town}.",
    "{person} works at {firm}.",
    "{person} is a {trade}.",
    "{person} was born in {year}.",
    "{person} joined {firm} in {year}.",
)
_SEQUELS = (
    "{he} {did} the {quality} {thing}.",
    "{he} never {did} it.",
    "{he} met {other} on {day}.",
    "{he} owns {number} {thing}s.",
    "{he} may visit {town} soon.",
    "{firm} {did} a {thing}.",
    "{firm} is based in {town}.",
    "The {thing} cost £{number}0.",
    "The {quality} {thing} was {state}.",
    "Why was it so {state}?",
    "Nobody {did} it until {month}.",
    "It rained, so {other} left.",
    "{other} said it was {state}.",
    "A {trade} came in {month}.",
)
# No fact holds a reason, so these are left to the passage route.
_REASON = "{person} resigned because the {thing} was {state}."


class Asked(NamedTuple):
    question: str
    answer: str  # a word or name that a right answer holds


def word(number: int) -> str:
    """An invented proper noun."""
    code, base = number * _STRIDE % _NAMES, len(_SYLLABLES)
    return "".join(_SYLLABLES[code // base**place % base] for place in range(3)).title()


def person(number: int) -> str:
    return f"{word(3 * (number % 2_000))} {word(3 * number + 1)}"


def town(number: int) -> str:
    return word(3 * number + 2)


def firm(number: int) -> str:
    return f"{word(3 * number)} {('Works', 'Foods', 'Marine', 'Labs')[number % 4]}"


def record(number: int) -> list[Triple]:
    """What a table says of one person. Twenty people share a town, and ten a firm."""
    name = person(number)
    return [
        (name, "lives_in", town(number // 20)),
        (name, "works_at", firm(number // 10)),
        (name, "born_in", town(number * 7 % (number // 20 + 1))),
        (name, "speaks", f"{town(number // 50)}ese"),
        (firm(number // 10), "based_in", town(number // 20))
        if number % 10 == 0
        else (name, "reports_to", person(number - number % 10)),
    ]


def people(facts: int) -> int:
    return facts // len(record(0))


def write_table(path: Path, triples: Iterable[Triple]) -> Path:
    with path.open("w", encoding="utf-8") as table:
        table.write("subject\tpredicate\tobject\n")
        table.writelines("\t".join(triple) + "\n" for triple in triples)
    return path


def fact_questions(facts: int, count: int) -> list[Asked]:
    """Questions of five kinds about people drawn from the whole table."""
    asked = []
    for turn, number in enumerate(random.Random(0).choices(range(people(facts)), k=count)):
        name, home, employer = person(number), town(number // 20), firm(number // 10)
        kinds = (
            Asked(f"Where does {name} live?", home),
            Asked(f"Who does {name} work for?", employer),
            Asked(f"Does {name} live in {home}?", "yes"),
            Asked(f"Who works at {employer}?", name),
            Asked(f"Where is {name}'s employer based?", home),
        )
        asked.append(kinds[turn % len(kinds)])
    return asked


def write_notes(folder: Path, sentences: int) -> list[Asked]:
    """Write files of short prose. Returns the questions that only a passage answers."""
    folder.mkdir()
    asked: list[Asked] = []
    paragraphs = _paragraphs(sentences // _SENTENCES_A_PARAGRAPH, asked)
    for number, text in enumerate(
        iter(lambda: "\n\n".join(islice(paragraphs, _PARAGRAPHS_A_FILE)), "")
    ):
        (folder / f"{number:05}.txt").write_text(text + "\n", encoding="utf-8")
    return asked


def _paragraphs(count: int, asked: list[Asked]) -> Iterator[str]:
    rng = random.Random(0)
    for number in range(count):
        forms = [rng.choice(_OPENINGS), *rng.sample(_SEQUELS, _SENTENCES_A_PARAGRAPH - 1)]
        if number % 4 == 0:
            forms[-1] = _REASON
        said = []
        for form in forms:
            slots = {slot: rng.choice(words) for slot, words in _CHOICES.items()}
            said.append(
                form.format(
                    **slots,
                    person=person(number),
                    he=("He", "She")[number % 2],
                    other=person(rng.randrange(number + 1)),
                    town=town(rng.randrange(number // 20 + 1)),
                    firm=firm(rng.randrange(number // 10 + 1)),
                    year=rng.randrange(1950, 2020),
                    number=rng.randrange(2, 90),
                )
            )
            if form == _REASON:
                asked.append(Asked(f"Why did {person(number)} resign?", slots["state"]))
        yield " ".join(said)
