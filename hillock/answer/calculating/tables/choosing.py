"""Find the table whose plan covers a question best."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from hillock.answer.calculating.calculator import Unworkable
from hillock.answer.calculating.tables import roles
from hillock.answer.calculating.tables.links import Links, Unplanned
from hillock.answer.calculating.tables.planning import Planner
from hillock.answer.calculating.tables.running import Execution
from hillock.answer.inquiry import Inquiry
from hillock.answer.question import tokens
from hillock.english import lexicon
from hillock.evidence import Evidence, Refusal
from hillock.store import grids
from hillock.store.grids import Grid

_MAX_WORDS = 40
_OPENING = re.compile(r"(?<=[:.] )[A-Z](?=[a-z]+ [a-z])")


class _Outcome(NamedTuple):
    fit: tuple[int, ...]  # the higher, the more surely this table is the one meant
    verdict: Evidence | Refusal


def answer(inquiry: Inquiry) -> Evidence | Refusal | None:
    """None if no table covers the question. A refusal means that one does, and has no answer."""
    # What comes before the question may narrow it, and a title ends where the question begins.
    text = _OPENING.sub(lambda word: word[0].lower(), inquiry.story or inquiry.text)
    if text != inquiry.text:
        inquiry = replace(inquiry, text=text, story="", words=tokens(text))
    if inquiry.as_of or len(inquiry.words) > _MAX_WORDS:
        return None
    stems = {word.stem for word in inquiry.words if not word.among("function", "first_person")}
    if inquiry.asked.form == "much" or stems & lexicon.stems("outgoing", "incoming", "priced"):
        stems |= lexicon.stems("money", "sum_paid", "debited")
    families: dict[tuple[str, ...], list[Grid]] = defaultdict(list)
    for grid in grids.naming(inquiry.c, stems, inquiry.source_ids):
        families[tuple(column.label.lower() for column in grid.columns)].append(grid)
    linked = [Links(inquiry, family) for family in families.values()]
    longest = max((len(links.title) for links in linked), default=0)
    found = []
    for links in (one for one in linked if len(one.title) == longest):
        with suppress(Unplanned):
            found.append(_outcome(links))
    best = [one.verdict for one in found if one.fit == max(other.fit for other in found)]
    answers = {one.values: one for one in best if isinstance(one, Evidence)}
    if len(answers) > 1:
        each = " ".join(one.statement for one in list(answers.values())[:3])
        return Refusal(
            "ambiguous", f"More than one table fits, so name the one that you mean. {each}"
        )
    return next(iter(answers.values() or best), None)


def _outcome(links: Links) -> _Outcome:
    query = Planner(links).plan()
    if query.guesses and links.inquiry.gate == "careful":
        raise Unplanned
    titled = sum(word.stem in links.titled and not word.among("function") for word in links.words)
    fit = (titled, -query.guesses, sum(tie.is_exact for tie in links.ties))
    try:
        is_sided = bool(query.measure and roles.side_of(query.measure))
        return _Outcome((*fit, is_sided), Execution(links, query).evidence())
    except Unworkable as fault:
        return _Outcome(
            fit,
            Refusal(
                "ambiguous" if " could be " in str(fault) else "unsupported constraint", str(fault)
            ),
        )
