"""A word processor's footnotes and comments, each put after the words that it is attached to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hillock.documents import shapes
from hillock.documents.characters import clean
from hillock.documents.document import UNKNOWN_SPEAKER
from hillock.documents.parts import Part

_QUOTED_WORDS = 8
_QUOTED_CHARS = 200
_HELD = 3  # as Part.shared; no section should open with a note


@dataclass(slots=True)
class Annotation:
    label: str  # "Footnote", "Endnote" or "Comment"
    text: str
    author: str = ""  # of a comment
    anchor: str = ""


class Anchors:
    """Follows a text as it is read, to know what each note stands on."""

    def __init__(self) -> None:
        self._recent, self._length = "", 0
        self._starts: dict[str, int] = {}

    def read(self, text: str) -> None:
        self._recent = (self._recent + text)[-_QUOTED_CHARS:]
        self._length += len(text)

    def start(self, key: str) -> None:
        self._starts[key] = self._length

    def words(self, key: str = "") -> str:
        """The last words since `start`, or else those of the sentence so far."""
        if length := self._length - self._starts.pop(key, self._length):
            text = self._recent[-length:]
        else:
            text = self._recent.rpartition("\n")[2]
            text = text[shapes.last_sentence(text) :]
        return " ".join(clean(text).split()[-_QUOTED_WORDS:])


def placed(found: Iterable[Part | Annotation]) -> Iterator[Part]:
    """The parts and their notes, which wait for the end of a list or a table."""
    waiting: list[Annotation] = []
    before = ""
    for one in (*found, None):
        if isinstance(one, Annotation):
            waiting += [one] * bool(one.text)
            continue
        if one is None or one.kind not in ("item", "row"):
            yield from (_part(note, "" if at else before) for at, note in enumerate(waiting))
            waiting.clear()
        if one:
            before = one.text
            yield one


def _part(note: Annotation, before: str) -> Part:
    """It quotes its anchor unless it stands straight after it."""
    label = f"{note.label} by {note.author}" if note.author else note.label
    if not before.endswith(note.anchor):
        label += f" on “{note.anchor.rstrip('.')}”"
    writer = (note.author or UNKNOWN_SPEAKER) if note.label == "Comment" else ""
    return Part("text", f"{label}: {note.text}", shared=_HELD, writer=writer)
