"""What another program's prompt should know: instructions, open tasks, current notes and facts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from hillock.answer.calculating import agenda
from hillock.english.text import share_words, sought, terms, words
from hillock.errors import InputError
from hillock.models import parser
from hillock.settings import FADED
from hillock.store import entities, facts, overview, sections, sources
from hillock.store.layout import Layout
from hillock.store.sections import NotePart, Passage, Section

# Roughly how common tokenizers cut: short runs of letters or digits, and any other sign alone.
_TOKEN = re.compile(r"[A-Za-z]{1,5}|\d{1,3}|\S|\n")
_FEWEST_TOKENS = 4  # in a fact's line
_ON_TOPIC = 200  # sections and notes
_PARSED, _PARSED_CHARS = 2_000, 120  # the newest sentences, and the start of each
_BINDING = re.compile(
    r"(?:^|[,:;] )(?:please )?(?:always|never|do not|don['’]?t(?! forget))\b|\b(?:must|should)\b",
    re.IGNORECASE,
)


class _Said(NamedTuple):
    """A sentence of a note, as far as it still holds."""

    passage: int
    line: str
    is_timeless: bool  # the user's own, and of no day
    has_happened: bool
    is_task: bool


def briefing(c: Connection, budget: int, topic: str | None, now: datetime) -> str:
    """One item a line, in that order, which together take about `budget` tokens at most."""
    if not 0 <= budget < 2**63:
        raise InputError(f"The budget cannot be {budget}. Give a whole number from 0 upwards.")
    keys = None if topic is None else _about(c, topic)
    told = sections.load(c, sections.of_sources(c, sources.tellers(c)) if keys is None else keys)
    newest = sorted((one for one in told if one.is_note), key=lambda one: -one.age)
    said = [line for note in newest for line in _standing(c, note, now)]
    orders = _instructions([one for one in said if one.is_timeless])
    tasks = [
        f"To do: {task.text}{f' (due {task.day})' * bool(task.day)}{_by(task.source)}"
        for task, cited in agenda.tasks(c)
        if not any(cited.passage == one.passage for one in orders)
        if keys is None or _is_about(c, task.text, cited.passage or 0, topic or "", keys)
    ]
    notes = sorted((one for one in said if not one.is_task), key=lambda one: one.has_happened)
    lines = [
        *(one.line for one in orders),
        *tasks,
        *(one.line for one in notes),
        *_of_files(c, budget, topic, now),
    ]
    chosen = []
    for line in dict.fromkeys(" ".join(line.split()) for line in lines):
        if (cost := len(_TOKEN.findall(f"{line}\n"))) <= budget:
            chosen.append(line)
            budget -= cost
    return "\n".join(chosen)


def _about(c: Connection, topic: str) -> set[int]:
    from hillock.operations.search import search

    tellers = sources.tellers(c)
    hits = search(c, topic, tellers, _ON_TOPIC) if tellers else []
    return {sections.of_passage(c, hit.passage) or 0 for hit in hits}


def _is_about(c: Connection, task: str, passage_id: int, topic: str, keys: set[int]) -> bool:
    """One item of a list does not bring in the others."""
    is_alone = len(sections.passage(c, passage_id).parts) == 1
    return share_words(task, topic) or (is_alone and sections.of_passage(c, passage_id) in keys)


def _standing(c: Connection, note: Section, now: datetime) -> Iterator[_Said]:
    today = now.date().isoformat()
    for passage in note.passages:
        stated = [row for row, _ in facts.stated_in(c, passage.id) if not row.retired_at]
        if stated and all(_is_weak(row, now) for row in stated):
            continue
        parts = passage.parts
        live = [one for one in parts if one.kind != "task" and not _is_over(one, today)]
        is_task = bool(parts) and all(one.kind == "task" for one in parts)
        if (parts and not live and not is_task) or (passage.replaced and is_task):
            continue
        if passage.replaced and len(live) < 2 and _is_restated(c, passage):
            continue
        # "Tomorrow" means nothing to whoever reads it later.
        days = dict.fromkeys(one.first_day for one in live if one.first_day and not one.repeats)
        text = _without_replaced(passage) + f" ({', '.join(days)})" * bool(days)
        has_happened = bool(live) and all(one.kind == "event" for one in live)
        is_timeless = note.source == "user" and not any(one.first_day for one in parts)
        if is_task and not _BINDING.search(text):
            continue
        yield _Said(passage.id, text + _by(note.source), is_timeless, has_happened, is_task)


def _is_weak(fact: facts.Row, now: datetime) -> bool:
    return fact.stance == "hedged" or facts.strength(fact.strength, fact.confirmed_at, now) < FADED


def _is_over(part: NotePart, today: str) -> bool:
    return part.kind != "event" and (part.last_day or today) < today


def _is_restated(c: Connection, passage: Passage) -> bool:
    """Whether what replaced it can be read alone, as "actually it's 9911" cannot."""
    later = sections.load(c, filter(None, (change.successor for change in passage.changed)))
    rest = _without_replaced(passage).replace("[replaced]", "")
    return (
        not later
        or not terms(rest)
        or any(share_words(rest, Layout(one.passages).text) for one in later)
    )


def _without_replaced(passage: Passage) -> str:
    shown, done = "", 0
    for start, end in passage.replaced:
        shown += f"{passage.text[done:start]}[replaced]" * (start >= done)
        done = max(done, end)
    return shown + passage.text[done:]


def _instructions(said: Sequence[_Said]) -> list[_Said]:
    """The sentences that bind, by an adverb or a modal, or that are in the imperative."""
    plain = [one for one in said if not _BINDING.search(one.line)][:_PARSED]
    # The parser knows an imperative best by a capital and a full stop.
    texts = (f"{one.line[0].upper()}{one.line[1:_PARSED_CHARS].rstrip('.')}." for one in plain)
    parsed = parser.load().pipe(texts, disable=["ner", "lemmatizer"]) if plain else ()
    commands = {
        one.passage
        for one, doc in zip(plain, parsed, strict=True)
        for root in [next(doc.sents).root]
        if root.tag_ == "VB" and not any(word.dep_.startswith("nsubj") for word in root.children)
    }
    return [one for one in said if one.passage in commands or _BINDING.search(one.line)]


def _of_files(c: Connection, budget: int, topic: str | None, now: datetime) -> list[str]:
    """The strongest facts that no note states."""
    most = budget // _FEWEST_TOKENS + 1
    ids = overview.sharpest(c, now, most if topic is None else 2**62)
    if topic is not None:
        named = (one for word in words(topic) if terms(word) for one in entities.holding(c, [word]))
        about = {id_ for one in named for id_ in facts.ids(c, one.id, False, None)}
        ids = [id_ for id_ in ids if id_ in about][:most]
    found = [
        one for one in facts.load(c, ids, now) if not any(cited.told for cited in one.citations)
    ]
    found.sort(key=lambda fact: -len(sought(topic or "").intersection(terms(fact.text))))
    return [fact.text for fact in found]


def _by(source: str) -> str:
    """An agent's word must not pass for the user's."""
    return f" (noted by {source})" if source.startswith("agent:") else ""
