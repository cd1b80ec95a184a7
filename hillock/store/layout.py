"""A section as one text, in the way that it is quoted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from hillock.store.sections import Changed, NotePart, Passage


class Layout:
    """Passages joined into their paragraphs, lists and tables, with the place of each."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.text = ""
        self.places: list[tuple[Passage, int, int]] = []
        for before, passage in zip([None, *passages], passages, strict=False):
            self.text += _joint(before, passage)
            self.places.append((passage, len(self.text), len(self.text) + len(passage.text)))
            self.text += passage.text

    @property
    def replaced(self) -> list[tuple[int, int]]:
        return [(at + a, at + b) for passage, at, _ in self.places for a, b in passage.replaced]

    @property
    def changed(self) -> list[Changed]:
        return [
            c._replace(start=at + c.start, end=at + c.end)
            for p, at, _ in self.places
            for c in p.changed
        ]

    @property
    def parts(self) -> list[NotePart]:
        return [part.moved(at) for passage, at, _ in self.places for part in passage.parts]

    def part_at(self, start: int, end: int) -> NotePart | None:
        return next((part for part in self.parts if part.start < end and start < part.end), None)

    def doubts_at(self, start: int, end: int) -> set[str]:
        """Why the parser takes a stretch to state nothing as true today."""
        return {
            why for p, a, b in self.within(start, end) for y, z, why in p.doubts if y < b and a < z
        }

    @property
    def searchable(self) -> str:
        """The text, and what its pronouns stand for."""
        return " ".join([self.text, *self._referents()])

    def within(self, start: int, end: int) -> Iterator[tuple[Passage, int, int]]:
        """The passages that a stretch touches, each with its part of that stretch."""
        for passage, first, last in self.places:
            if first < end and start < last:
                yield passage, max(start, first) - first, min(end, last) - first

    def _referents(self) -> Iterator[str]:
        return (text for p, _, _ in self.places for start, end, text in p.glosses if start < end)


def marked(text: str, replaced: Iterable[tuple[int, int]]) -> str:
    """What was corrected must not read as true, even where a text is only shown as it was typed."""
    shown, done = "", 0
    for start, end in sorted(replaced):
        if end > done:
            start = max(start, done)
            shown += f"{text[done:start]}[replaced: {text[start:end]}]"
            done = end
    return shown + text[done:]


def header(passage: Passage) -> str:
    """The header of a table's row. Any other passage has none."""
    if passage.speaker:
        return ""
    return " | ".join(text.rstrip(": ") for start, end, text in passage.glosses if start == end)


def _joint(before: Passage | None, passage: Passage) -> str:
    if before and before.block == passage.block:
        return " "
    line = "\n" if before else ""
    if passage.speaker:
        return f"{line}{passage.speaker}: "
    if header(passage) and not (before and header(before) == header(passage)):
        return f"{line}{header(passage)}\n"
    return f"{line}- " if passage.kind == "item" and not passage.text[:1].isdigit() else line
