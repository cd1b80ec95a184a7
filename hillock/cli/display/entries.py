"""Notes as they were typed, and the places that a forget would erase."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath

from hillock.cli.display import excerpts
from hillock.cli.screen import Part, Screen
from hillock.results import Excerpt, Note

MAX_PLACES = 10


def notes(screen: Screen, found: Sequence[Note]) -> None:
    width = len(str(max(note.id for note in found)))
    for note in found:
        label = f"{note.id:>{width}}  {note.told}  {note.source}  "
        first, *rest = excerpts.whole(note.text, (), note.replaced)
        screen.line((label, "dim"), *first)
        screen.passage(rest, indent=len(label))


def doomed(screen: Screen, found: Sequence[Excerpt]) -> None:
    for number, each in enumerate(found, 1):
        label = f"{number}. "
        place: Part = (f" ({_place(each)})", "dim")
        screen.line((label, "bold"), (f'"{each.text}"', "cyan"), place, indent=2)
        if each.left == each.text:
            screen.line(
                ("stays, but only as evidence of other facts", "dim"), indent=2 + len(label)
            )
        elif each.left:
            screen.line(("becomes ", "dim"), f'"{each.left}"', indent=2 + len(label))


def erased(screen: Screen, found: Sequence[Excerpt]) -> None:
    """Where text was erased, without the text, which a log would keep."""
    places = list(dict.fromkeys(_place(each) for each in found if each.kind != "name"))
    more = [f"and {len(places) - MAX_PLACES:,} more"] * (len(places) > MAX_PLACES)
    if len(places) > 1:
        screen.line(("From: " + "; ".join(places[:MAX_PLACES] + more), "dim"), indent=2)


def _place(each: Excerpt) -> str:
    if each.kind == "note":
        by = "" if each.source == "user" else f" by {each.source}"
        return f"note {each.id}, told{by} on {each.told}"
    return "a name" if each.kind == "name" else f"a {each.kind} in {PurePath(each.source).name}"
