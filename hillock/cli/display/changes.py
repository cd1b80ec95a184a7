"""What a statement changed, and what it replaced or may replace."""

from __future__ import annotations

from hillock.cli.display.fact_lists import sentence
from hillock.cli.display.labels import origin
from hillock.cli.screen import Part, Screen
from hillock.results import Fact, Learned, Replacement


def learned(screen: Screen, change: Learned) -> None:
    """All but the unsure replacements, which are put to the user one at a time."""
    sure = [each for each in change.replacements if each.sure]
    if change.note is not None and not (change.added or change.confirmed or change.replaced or change.kept):
        kept = "a note" if change.note is None else f"note {change.note}"
        screen.line((f"Kept as {kept}, ", "green"), "with no fact drawn from it.")
    for label, facts in (("Learned", change.added), ("Confirmed", change.confirmed)):
        for fact in facts:
            screen.line((f"{label}: ", "green"), *sentence(fact))
    for fact in change.replaced:
        ids = [_id(each) for each in sure if _covers(fact, each)]
        screen.line(("Replaced: ", "yellow"), fact.text, *ids)
    for each in sure:
        if not any(_covers(fact, each) for fact in change.replaced):
            screen.line(("Replaced: ", "yellow"), *_value(each), _id(each))
    for fact in change.kept:
        screen.line(("Also kept: ", "yellow"), *sentence(fact))
    for note in change.notes:
        screen.line(note, indent=2)


def unsure(screen: Screen, each: Replacement) -> None:
    told: Part = (f" ({origin(each.old)})", "dim")
    screen.line(("This may replace ", "yellow"), *_value(each), told, _id(each))


def unsettled(screen: Screen, each: Replacement, command: str) -> None:
    how = f"`{command} {each.id} yes` replaces it, and `{command} {each.id} no` keeps both."
    screen.line((how, "dim"), indent=2)


def settled(screen: Screen, replaces: bool) -> None:
    outcome = "the newer note replaces the old value." if replaces else "both are kept."
    screen.line(("Settled: ", "green"), outcome)


def _covers(fact: Fact, each: Replacement) -> bool:
    """Whether the fact's own line already says this. One sentence may lose two values."""
    old, value, stated = each.old, each.value.casefold(), fact.object.casefold()
    same_place = any(
        cited.source == old.source and (cited.quote in old.quote or old.quote in cited.quote)
        for cited in fact.citations
    )
    return same_place and (value in fact.text.casefold() or bool(stated and stated in value))


def _value(each: Replacement) -> list[Part]:
    return [(each.value, "bold"), " in ", (f'"{each.old.quote}"', "cyan")]


def _id(each: Replacement) -> Part:
    # Not "#3", which is how a fact's id is written, and what /forget takes.
    return (f" [replacement {each.id}]", "dim")
