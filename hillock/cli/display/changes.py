"""What a statement changed, and what it replaced or may replace."""

from __future__ import annotations

from hillock.cli.display import agenda
from hillock.cli.display.labels import origin
from hillock.cli.screen import Part, Screen
from hillock.results import Learned, Replacement


def learned(screen: Screen, change: Learned) -> None:
    """All but the unsure replacements, which are put to the user one at a time."""
    if change.note is not None:
        screen.line((f"Kept as note {change.note}.", "green"))
    corrects = any(each.sure and not each.closes_task for each in change.replacements)
    for entry in (one for one in change.entries if not (corrects and one.kind == "event")):
        screen.line(*agenda.understood(entry, alone=len(change.entries) == 1), indent=2)
    for each in change.replacements:
        if each.sure and each.closes_task:
            screen.line(("Done: ", "yellow"), (each.value, "bold"), _id(each), indent=2)
        elif each.sure:
            verb = f"From {agenda.day(each.since)}, replaces " if each.since else "Replaced: "
            screen.line((verb, "yellow"), *_value(each), _id(each), indent=2)
    for quote in dict.fromkeys(fact.citations[0].quote for fact in change.kept):
        screen.line(("Also kept: ", "yellow"), (f'"{quote}"', "cyan"), indent=2)
    for note in change.notes:
        screen.line(note, indent=2 * (change.note is not None))


def unsure(screen: Screen, each: Replacement) -> None:
    told: Part = (f" ({origin(each.old)})", "dim")
    verb = "This may close " if each.closes_task else "This may replace "
    screen.line((verb, "yellow"), *_value(each), told, _id(each), indent=2)


def unsettled(screen: Screen, each: Replacement, command: str) -> None:
    how = f"`{command} {each.id} yes` replaces it, and `{command} {each.id} no` keeps both."
    screen.line((how, "dim"), indent=4)


def settled(screen: Screen, replaces: bool) -> None:
    outcome = "the newer note replaces the old value." if replaces else "both are kept."
    screen.line(("Settled: ", "green"), outcome)


def _value(each: Replacement) -> list[Part]:
    return [(each.value, "bold"), " in ", (f'"{each.old.quote}"', "cyan")]


def _id(each: Replacement) -> Part:
    # Not "#3", which is how a fact's id is written, and what /forget takes.
    return (f" [replacement {each.id}]", "dim")
