"""Stand-ins for the readers, for checks that are about storage and not about English.

They understand one kind of note: a label and then a value, as in "bank pin 4821".
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from unittest.mock import patch

from hillock.answer.confidence import Curve, Proposal
from hillock.answer.gather import Gathered
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading import documents, notes
from hillock.english.text import terms
from hillock.evidence import Evidence
from hillock.models import tagging
from hillock.operations import replacing

_SURE = {"replacement": Curve(4.0, {}, {"retire": 0.9, "link": 0.5})}


class _Certain(Proposal):
    @property
    def confidence(self) -> float:
        return 1.0


@contextmanager
def readers() -> Iterator[None]:
    with (
        patch.multiple(replacing, _read=_suspects, calibration=lambda: _SURE),
        patch.multiple(tagging, parts=lambda _: [], wanted=lambda _: tagging.Wanted("value", 1.0)),
        patch.object(notes, "propose", _propose),
        patch.object(documents, "propose", lambda *_: []),
    ):
        yield


def _suspects(before: Sequence[Gathered], text: str, *rest: object) -> Iterator[replacing.Suspect]:
    """A note replaces the value of any with the same label."""
    label, _, value = text.rpartition(" ")
    for one in before:
        old = one.layout.text
        if label and old.rpartition(" ")[0] == label and not old.endswith((value, ".")):
            yield replacing.Suspect(
                one.section, *next(one.layout.within(len(label) + 1, len(old))), {}
            )


def _propose(inquiry: Inquiry, *_: object) -> list[Proposal]:
    """The last word of the last note that has the question's words."""
    asked = set(terms(inquiry.text)) - {"my"}
    for note in sorted(inquiry.notes, key=lambda one: -one.section.age):
        if asked <= set(terms(note.layout.text)) and not note.layout.replaced:
            value = note.layout.text.split()[-1].rstrip(".")
            evidence = Evidence(inquiry.text, (value,), value, (note.citation,), "passage", 1.0)
            return [_Certain("thread", evidence, defaultdict(float, score=1.0))]
    return []
