"""Have both readers point at a value in the best sections, each read whole under its heading."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import pairwise

from hillock.answer.gather import Gathered, title
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading.window import Window, Written, as_written, cells, glossed
from hillock.english import lexicon
from hillock.english.text import WORD, terms, words
from hillock.models import document_reader, note_reader
from hillock.models.document_reader import Logits
from hillock.models.stretches import Stretch, whole_words
from hillock.results import Citation
from hillock.store.sections import Passage

LEAST_MARGIN, LEAST_MARK = -12.0, -6.0

_MAX_SECTIONS = 3
_FURTHER = 3.0  # how far behind the best a section may rank and still be read
_CLEAR_MARGIN = 4.0  # from this margin up, only a section that ranks nearly as high is read too
_MARGIN_WEIGHT = 0.6
_SAME_SPAN = 0.3  # the note reader is the worse judge of a span's edges in prose
_ITEM = re.compile(r"^- (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Finding:
    """A span that a reader pointed at."""

    found: Gathered
    passage: Passage
    start: int  # in `sentence`
    end: int
    margin: float  # the document reader's, over "no answer"

    @property
    def citation(self) -> Citation:
        return self.found.section.citation(self.passage.text, self.passage)

    @property
    def alone(self) -> Gathered:
        return replace(self.found, section=replace(self.found.section, passages=(self.passage,)))

    @cached_property
    def sentence(self) -> str:
        return glossed(self.passage)

    @cached_property
    def written(self) -> Written:
        return as_written(self.passage, self.start, self.end)

    @property
    def text(self) -> str:
        return self.written.text

    @property
    def is_replaced(self) -> bool:
        return any(self.written.overlaps(*stretch) for stretch in self.passage.replaced)

    @property
    def day(self) -> date | None:
        """The day that its "yesterday" counts from."""
        stated = self.passage.said or self.found.section.dated
        return date.fromisoformat(stated) if stated else None

    @property
    def doubts(self) -> set[str]:
        """Why its clause states nothing as true today, unless the span says that itself."""
        doubts = {
            why for start, end, why in self.passage.doubts if self.written.overlaps(start, end)
        }
        said = words(self.text)
        if any(
            a in lexicon.words("doubt") and b == "that"
            for a, b in pairwise(words(self.sentence[: self.start]))
        ):
            doubts.add("hedged")  # by word order, as the parser often detaches "a rumour that ..."
        if not lexicon.words("negation", "joined_negation").isdisjoint(said[1:]):
            doubts.discard("denied")
        if not lexicon.words("conditional").isdisjoint(said[:2]):
            doubts.discard("hedged")
        return doubts

    def made_whole(self, inquiry: Inquiry) -> list[Finding]:
        """One finding for each value: all the items of a list, or one cell of a row."""
        if row := cells(self.passage):
            typed = {inquiry.words[at].stem for at in inquiry.asked.typed[-1:]}
            named = [cell for cell in row if typed.intersection(terms(cell[0]))] or row
            _, start, end = next((cell for cell in named if self.end <= cell[2]), named[-1])
            return [
                self
                if start <= self.start and self.end <= end
                else replace(self, start=start, end=end)
            ]
        items = [
            replace(self, start=m.start(1), end=m.end(1)) for m in _ITEM.finditer(self.sentence)
        ]
        lead_in = title(self.found.section) + self.sentence.partition("\n- ")[0]
        singling = set(inquiry.probe.stems) - set(terms(lead_in))
        touched = [item for item in items if item.start < self.end and self.start < item.end]
        return (
            items
            if touched and all(singling.isdisjoint(terms(one.text)) for one in touched)
            else [self]
        )


@dataclass(frozen=True)
class Perusal:
    """A section, and the document reader's best span in each of its sentences."""

    found: Gathered
    window: Window
    logits: Logits
    findings: tuple[Finding, ...]  # the best first
    question: str

    @cached_property
    def marked(self) -> note_reader.Pointing:
        """What the note reader makes of it. It alone was trained on near misses like ours."""
        return note_reader.read([self.window.text], self.question)

    @property
    def margin(self) -> float:
        return max(self.findings[0].margin if self.findings else LEAST_MARGIN, LEAST_MARGIN)

    @property
    def rank(self) -> float:
        return self.found.promise + self.margin * _MARGIN_WEIGHT

    def mark(self, finding: Finding) -> float:
        """The note reader's log-odds for a span."""
        place = self._place(finding)
        return max(
            [*(mark.score for mark in self.marked.marks if mark.place.overlaps(place)), LEAST_MARK]
        )

    def outdates(self, finding: Finding) -> bool:
        """Whether it takes a span to have been the answer only until a later sentence."""
        return (
            any(map(self._place(finding).overlaps, self.marked.outdated)) and self.mark(finding) < 0
        )

    def spans(self, least_margin: float) -> list[Finding]:
        """The document reader's best span, and the note reader's where that differs."""
        first = [one for one in self.findings[:1] if one.margin > least_margin]
        second = self._at(mark.place for mark in self.marked.marks[:1] if mark.score > 0)
        return first + [
            one
            for one in second
            if all(overlap(one.text, other.text) < _SAME_SPAN for other in first)
        ]

    def made_whole(self, inquiry: Inquiry, finding: Finding) -> list[Finding]:
        """By its layout, or else with the others of its sentence that the note reader marks."""
        if (whole := finding.made_whole(inquiry)) != [finding] or cells(finding.passage):
            return whole
        marked = self._at(mark.place for mark in self.marked.marks if mark.score > 0)
        found = [one for one in marked if one.passage is finding.passage]
        same = [one for one in found if one.start < finding.end and finding.start < one.end]
        return sorted(found, key=lambda one: one.start) if len(same) == 1 < len(found) else whole

    def _at(self, places: Iterable[Stretch]) -> Iterator[Finding]:
        for _, start, end in places:
            for passage, opens, closes in self.window.places:
                if opens <= start and end <= closes:
                    yield Finding(
                        self.found,
                        passage,
                        start - opens,
                        end - opens,
                        max(self.logits.margin(start, end), LEAST_MARGIN),
                    )

    def _place(self, finding: Finding) -> Stretch:
        opens = next(at for passage, at, _ in self.window.places if passage is finding.passage)
        return Stretch(0, opens + finding.start, opens + finding.end)


def best_sections(inquiry: Inquiry, ranked: Sequence[Gathered]) -> list[Perusal]:
    """Read the best section, and the next few while they might still do better."""
    question = _tidied(
        inquiry.story or inquiry.text, [ranked[0].section.heading, ranked[0].layout.text]
    )
    reads: list[Perusal] = []
    for found in ranked[:_MAX_SECTIONS]:
        clear = any(one.margin > _CLEAR_MARGIN and not one.findings[0].is_replaced for one in reads)
        if found.promise < ranked[0].promise - (_FURTHER / 4 if clear else _FURTHER):
            break
        reads.append(_read(question, found))
    standing = [one for one in reads if not any(best.is_replaced for best in one.findings[:1])]
    return standing if any(one.margin > 0 for one in standing) else reads


def overlap(a: str, b: str) -> float:
    """The share of their words that two values have in common."""
    ours, theirs = (set(terms(text)) or set(words(text)) for text in (a, b))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _read(question: str, found: Gathered) -> Perusal:
    window = Window(title(found.section, question), found.section.passages)
    logits = document_reader.read(question, window.text)
    findings = []
    for passage, start, end in window.places:
        best = logits.best(start, end)
        if best and (
            span := whole_words(
                window.text[start:end], Stretch(0, best[0] - start, best[1] - start)
            )
        ):
            findings.append(Finding(found, passage, span.start, span.end, best[2]))
    # A value that stands is preferred to one that was replaced, if it is an answer at all.
    findings.sort(key=lambda one: (not (one.margin > 0 and not one.is_replaced), -one.margin))
    return Perusal(found, window, logits, tuple(findings), question)


def _tidied(question: str, texts: Iterable[str]) -> str:
    """As the readers were trained: with a question mark, and names capitalised as in `texts`."""
    capitalised, plain = {"i": "I"}, set(lexicon.words("function"))
    for text in texts:
        is_title = text.istitle()
        for word in WORD.finditer(text):
            opens = text[max(word.start() - 2, 0) : word.start()].strip() in ("", ".", ":", "?")
            if word[0].islower():
                plain.add(word[0])
            elif is_title or not opens:
                capitalised[word[0].lower()] = word[0]
    names = {low: written for low, written in capitalised.items() if low not in plain}
    text = WORD.sub(lambda word: names.get(word[0], word[0]), " ".join(question.split()))
    return text[:1].upper() + text[1:].rstrip("?.! ") + "?"
