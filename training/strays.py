"""Add the notes that gathering brings in by mistake, and corrections typed as fragments.

Among whole threads only, a note that changes something always belongs to the matter asked about.
The reader learns just that, and then takes any stray "it is £5 now" for the answer.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from hillock.models.note_reader import WHAT_CHANGED
from training import examples
from training.corpus import Thread
from training.examples import Example

_STRAYS = (0, 0, 1, 1, 2)
_MAX_NOTES = 7
_SLIP, _STRAY_SLIP = 0.3, 0.12  # the chance of a fragment after the answer, and after a distractor
_NUMBER = re.compile(r"(?<![\w.:,/-])[£$€]?\d{2,6}(?![\w:/-]|[.,]\d)")
_FRAGMENTS = (
    *("sorry {new}", "{new} I mean", "no, {new}", "*{new}", "oops {new} not {old}", "{new} rather"),
    *("typo, it's {new}", "Wrong. {new}.", "make that {new}", "not {old}, {new}", "no wait {new}"),
)
SLIPS = (  # of an amount that was paid or measured
    *_FRAGMENTS,
    *("actually it was {new}", "Correction: {new}.", "that should have been {new}"),
    *("the last one came to {new} in fact", "checked, it was {new} not {old}", "my bad, was {new}"),
    *("Sorry, I misread that. It was {new}.", "scratch that figure, {new}", "er, {new} actually"),
    *("just looked again and that one was really {new}", "I got the previous entry wrong: {new}"),
)


def added(example: Example, threads: Sequence[Thread], random: Random) -> Example:
    if example.question == WHAT_CHANGED:
        return example
    others = [one for one in threads if not set(one.notes) & set(example.notes)]
    first = [example.notes[at] for at in example.own[:1]]
    near = examples.nearest(" ".join([example.question, *first]), others)
    for _ in range(min(random.choice(_STRAYS), _MAX_NOTES - len(example.notes))):
        other = near.pop(0 if random.random() < 0.6 else random.randrange(len(near)))
        stray = random.choice(examples.runs(other.notes)[-2:])[0]
        # It goes late, since it is the later notes that gathering adds, and parts no pair.
        starts = {run[0] for run in examples.runs([example.notes[at] for at in example.own])}
        gaps = [
            at
            for at, note in enumerate(example.notes)
            if at and (at not in example.own or note in starts)
        ]
        example = inserted(example, random.choice([*gaps, *[len(example.notes)] * 2]), stray)
    return _slipped(example, random)


def _slipped(example: Example, random: Random) -> Example:
    """Correct the one number of a note, in the note straight after it."""
    for at, note in reversed([*enumerate(example.notes)]):
        if len(numbers := _NUMBER.findall(note)) != 1:
            continue
        old, is_own = numbers[0], at in example.own
        new = old[:-2] + f"{(int(old[-2:]) + random.randint(1, 80)) % 90 + 10}"
        fragment = random.choice(_FRAGMENTS).format(old=old, new=new)
        if at in example.own[-1:] and example.answer == (old,) and new != old:
            if random.random() < _SLIP:
                longer = inserted(example, at + 1, fragment)
                own, turns = (*longer.own, at + 1), (*longer.turns, len(longer.own))
                return replace(
                    longer, answer=(new,), own=own, stale=(*longer.stale, old), turns=turns
                )
        elif not is_own and random.random() < _STRAY_SLIP:
            return inserted(example, at + 1, fragment)
    return example


def inserted(example: Example, at: int, note: str) -> Example:
    notes = (*example.notes[:at], note, *example.notes[at:])
    return replace(example, notes=notes, own=tuple(old + (old >= at) for old in example.own))
