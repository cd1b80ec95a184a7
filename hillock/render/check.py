"""Decide whether a model's text says what the evidence says, and nothing else.

Looking for faults would miss the next kind of fault, so this looks for proof instead. The text must
be the evidence's statement or a safe rewording of it, after an opening that claims nothing. That
one rule keeps the polarity, the roles, the tense and every name, number and condition.

The cited sentences prove nothing here. Beside the answer they can hold a clause that has since been
corrected, or an instruction aimed at the model.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hillock.english import lexicon
from hillock.evidence import Evidence
from hillock.render.rewording import gist, rewordings, spaced
from hillock.results import Fact
from hillock.settings import Mode


def is_faithful(text: str, evidence: Evidence, mode: Mode, related: Sequence[Fact] = ()) -> bool:
    """Whether `text` may be shown. After the answer it may state any of `related`, once each."""
    # The statement may itself word a value another way, such as "you" for "I".
    spelt = (value for value in evidence.values if _states(evidence.statement, value))
    if not all(_states(text, value) for value in spelt):
        return False
    said, statement = spaced(text), spaced(evidence.statement)
    offered = said.split()
    if evidence.values in (("yes",), ("no",)):
        verdict = re.compile(rf"{evidence.values[0]}(?: [,.!:] |$)")
        if not verdict.match(said):
            return False
        said, statement = _after(verdict, said), _after(verdict, statement)

    answers = rewordings(statement, evidence.facts, offered)
    asides = [rewordings(spaced(fact.text), [fact], offered) for fact in related]
    return any(
        gist(first) in answers and _only_asides(rest, asides)
        for opened in _without(said, "openers" if mode != "strict" else None)
        for first, rest in _splits(opened)
    )


def _states(text: str, value: str) -> bool:
    """Whether a value stands in the text as it is spelt, but for an article or first capital."""
    value = re.sub(r"^(?i:the|an?) ", "", " ".join(value.split())).rstrip(".")
    return any(form in text for form in (value, value[:1].upper() + value[1:]))


def _only_asides(said: str, asides: Sequence[set[str]]) -> bool:
    return not said or any(
        gist(first) in forms and _only_asides(rest, [*asides[:at], *asides[at + 1 :]])
        for linked in _without(said, "links")
        for first, rest in _splits(linked)
        for at, forms in enumerate(asides)
    )


def _without(said: str, phrases: str | None) -> Iterator[str]:
    """The text itself, then the text less each of the listed phrases that opens it."""
    yield said
    for phrase in lexicon.data_file("wording.toml")[phrases] if phrases else ():
        if opening := re.match(rf"{re.escape(spaced(phrase))} (?:[,.!:] )?", said):
            yield said[opening.end() :]


def _splits(said: str) -> Iterator[tuple[str, str]]:
    """Each way to cut the text at a full stop, which may also be that of "Dr." or an initial."""
    yield said, ""
    for stop in re.finditer(r" [.!] ", said):
        yield said[: stop.start()], said[stop.end() :]


def _after(opening: re.Pattern[str], said: str) -> str:
    found = opening.match(said)
    return said[found.end() :] if found else said
