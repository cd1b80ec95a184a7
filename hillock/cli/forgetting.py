"""Show what a forget would erase, let the user leave some of it out, and erase the rest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypedDict, Unpack

from hillock.cli.display import entries, fact_lists
from hillock.cli.session import YES, Session
from hillock.errors import InputError
from hillock.results import Erasure, Excerpt

NUMBERS = r"\d{1,9}(?:[ ,]+\d{1,9})*"


class Target(TypedDict, total=False):
    fact: int | None
    note: int | None
    entity: str | None
    words: str | None
    source: str | None


def forget(
    session: Session, *, ask: bool = True, keep: Iterable[int] = (), **target: Unpack[Target]
) -> bool:
    """Returns whether anything was erased.

    `keep` has the numbers, as the preview gives them, of the places to leave out.
    """
    erase, screen = partial(session.memory.forget, **target), session.screen
    numbers, kept = list(keep), list[Excerpt]()
    doomed = erase(dry_run=True) if ask or numbers else Erasure((), 0)
    while ask or numbers:
        if numbers:
            kept += _chosen(doomed.excerpts, numbers)
            doomed, numbers = erase(dry_run=True, keep=kept), []
            if not doomed.excerpts:
                screen.line("Nothing is left to erase.")
                return False
        if not ask:
            break
        preview(session, doomed)
        several = len(doomed.excerpts) > 1
        reply = (
            session.reply(f"Erase? [y/N{', or keep 1 2 ...' if several else ''}]").strip().lower()
        )
        if reply in YES:
            break
        if not (several and re.fullmatch(f"(?:keep +)?{NUMBERS}", reply)):
            screen.line("Nothing was erased.")
            return False
        numbers = [int(number) for number in re.findall(r"\d+", reply)]
    erased = erase(keep=kept)
    screen.line(f"Erased {fact_lists.amount(erased)}.")
    if not ask and len(erased.excerpts) > 1:  # a value's other places must not go unseen
        entries.erased(screen, erased.excerpts)
    return True


def preview(session: Session, doomed: Erasure) -> None:
    session.screen.line((f"This erases {fact_lists.amount(doomed)}, and cannot be undone.", "bold"))
    if doomed.excerpts:
        entries.doomed(session.screen, doomed.excerpts)
    else:
        fact_lists.doomed(session.screen, doomed)


def _chosen(shown: Sequence[Excerpt], numbers: Sequence[int]) -> list[Excerpt]:
    if wrong := [number for number in numbers if not 1 <= number <= len(shown)]:
        choices = f"Give numbers from 1 to {len(shown)}." if shown else "A source goes whole."
        raise InputError(f"There is no place {wrong[0]} to keep. Nothing was erased. {choices}")
    return [shown[number - 1] for number in numbers]
