"""Find what a new note replaces or ends, and retire it or link the two."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime
from sqlite3 import Connection

from hillock.answer import candidates, gathering, plainness
from hillock.answer.candidates import Found
from hillock.answer.confidence import calibration
from hillock.answer.gate import Probe, Rarity
from hillock.errors import InputError
from hillock.extract.claims import Sentence
from hillock.learn import precedence
from hillock.models import thread_reader
from hillock.results import Citation, Replacement
from hillock.store import facts, journal, predicates, replacements, sections, sources
from hillock.store.replacements import Verdict
from hillock.store.sections import Passage, Section

_EARLIER = 3  # the notes and sections that a new note is read after
_RELATED = 0.3  # the gate's score from which one is
_READ_CHARS = 300
_FAINT = -2.5  # the reader's log-odds from which two notes are at least read together


class Suspect:
    """A stretch that the reader takes a new note to replace."""

    def __init__(self, found: Found, start: int, end: int, signals: dict[str, float]) -> None:
        self.section, self.signals = found.section, signals
        self.passage, self.start, self.end = next(found.layout.within(start, end))

    @property
    def value(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def citation(self) -> Citation:
        return self.section.citation(self.passage.text, self.passage)


def earlier(c: Connection, text: str, sentences: Sequence[Sentence], teller: str) -> list[Found]:
    """What a note may bear on, oldest first. An agent can replace only its own words."""
    if not sentences:
        return []
    own = sources.named(c, teller)
    within = None if teller == "user" else [own.id] if own else []
    probe = Probe(text[:_READ_CHARS], Rarity(c))
    found = candidates.admitted(c, probe, within)
    found.sort(key=lambda one: (-round(one.score.total, 2), -gathering.age(one.section)))
    chosen = [one for one in found if one.score.total >= _RELATED and _stands(one.section)]
    chosen = [one for one in chosen if not _are_plain(c, one.section, sentences)]
    first = sentences[0]
    if own and (first.glosses or first.revises or not any(c.confidence for c in first.claims)):
        last = sections.neighbour(c, sections.key(own.id + 1, 0) - 1, -1)
        before = candidates.weighed(c, probe, filter(None, [last]))
        chosen[:0] = [one for one in before if not _are_plain(c, one.section, sentences)]
    unique = list({one.section.key: one for one in chosen}.values())[:_EARLIER]
    return gathering.oldest_first(one.narrowed(probe, _READ_CHARS) for one in unique)


def suspects(before: Sequence[Found], text: str) -> Iterator[Suspect]:
    """Run the reader, which must not happen inside a write."""
    if not before:
        return
    notes = [*(one.layout.text for one in before), text[:_READ_CHARS]]
    marks = thread_reader.read(notes, thread_reader.WHAT_CHANGED).marks
    old = [mark for mark in marks if mark.place.text < len(before) and mark.score > _FAINT]
    for mark in old:
        at, start, end = mark.place
        value = notes[at][start:end]
        signals = {
            "score": mark.score,
            "behind": old[0].score - mark.score,
            "letters": before[at].score.letters,
            "meaning": before[at].score.meaning,
            "repeated": float(value.casefold() in text.casefold()),
        }
        yield Suspect(before[at], start, end, signals)


def record(
    c: Connection, found: Sequence[Suspect], new_id: int | None, now: datetime
) -> tuple[list[Replacement], list[int]]:
    """Store the verdicts, once the note's own facts are learned. Also returns the facts retired."""
    curve, told, retired = calibration()["replacement"], [], []
    is_hearsay = bool(found) and _is_hedged(c, new_id)
    for suspect in found:
        confidence = curve.confidence(suspect.signals)
        passage = _still_stored(c, suspect)
        if passage is None:
            continue
        if any(start < suspect.end and suspect.start < end for start, end in passage.replaced):
            continue
        sure = confidence >= curve.thresholds["retire"] and not is_hearsay
        word = "replaced" if sure else "unsure"
        verdict = Verdict(passage.id, suspect.start, suspect.end, new_id, word, confidence)
        id_ = replacements.add(c, verdict, now)  # even a faint link joins the two in a thread
        if confidence >= curve.thresholds["link"]:
            told.append(Replacement(id_, suspect.value, suspect.citation, sure))
        if sure:
            retired += precedence.end(c, replacements.facts_in(c, verdict), new_id, now)
    return told, retired


def record_retired(
    c: Connection, fact_ids: Sequence[int], new_id: int | None, now: datetime
) -> list[Replacement]:
    """Store as verdicts too what the note's own facts retired, so that the user can reverse it."""
    told = []
    for fact_id in dict.fromkeys(fact_ids):
        for support in facts.supports(c, fact_id, 1):
            start, end = support.value_start, support.value_end
            if support.passage_id < (new_id or 0) and start < end:
                verdict = Verdict(support.passage_id, start, end, new_id, "replaced", 1.0)
                id_ = replacements.add(c, verdict, now)
                told.append(Replacement(id_, support.text[start:end], support.citation, True))
    return told


def settle(c: Connection, replacement: int, replaces: bool, now: datetime) -> None:
    verdict = replacements.get(c, replacement)
    if verdict is None:
        raise InputError(
            f"There is no replacement {replacement}. The reply to a statement gives its id."
        )
    with journal.recording(c, f"the settling of replacement {replacement}", now):
        replacements.decide(c, replacement, "replaced" if replaces else "kept")
        if replaces:
            precedence.end(c, replacements.facts_in(c, verdict), verdict.new_id, now)
        elif verdict.verdict == "replaced":
            precedence.revive(c, replacements.facts_in(c, verdict))


def _are_plain(c: Connection, old: Section, sentences: Sequence[Sentence]) -> bool:
    registry, new = predicates.registry(c), []
    for sentence in sentences:
        said = [
            plainness.Said(
                claim.subject.name,
                claim.subject.proper,
                claim.predicate,
                registry.join(claim.predicate, "")[0],
                tuple(m.name for m in (claim.object, *(m for _, m in claim.qualifiers)) if m),
            )
            for claim in sentence.claims
            if claim.confidence
        ]
        if not plainness.is_plain(sentence.text, said):
            return False
        new += said
    return plainness.facts_decide(c, plainness.of_note(c, old), new)


def _is_hedged(c: Connection, passage_id: int | None) -> bool:
    """A rumour or a plan may be linked to an earlier note, but only the user can let it win."""
    notes = sections.load(c, filter(None, [sections.of_passage(c, passage_id or 0)]))
    return any(f.status == "hedged" for one in notes for p in one.passages for f in p.stated)


def _stands(section: Section) -> bool:
    return not all(passage.is_superseded for passage in section.passages)


def _still_stored(c: Connection, suspect: Suspect) -> Passage | None:
    """Another writer may have erased it while the reader ran."""
    stored = (p for section in sections.load(c, [suspect.section.key]) for p in section.passages)
    return next(
        (p for p in stored if (p.id, p.text) == (suspect.passage.id, suspect.passage.text)), None
    )
