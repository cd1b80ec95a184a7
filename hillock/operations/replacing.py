"""Have the note reader find what a new note replaces or ends, and bring that to the judge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import accumulate, groupby
from sqlite3 import Connection
from typing import NamedTuple

from hillock import conflicts
from hillock.answer import gather
from hillock.answer.confidence import calibration
from hillock.answer.gate import Probe, Rarity, content
from hillock.answer.gather import Gathered
from hillock.conflicts import Said
from hillock.english import amounts, dates, lexicon, periods
from hillock.english.text import share_words
from hillock.english.text import words as words_of
from hillock.english.wording import is_past
from hillock.errors import InputError
from hillock.learn import parts, verdicts
from hillock.models import note_reader
from hillock.models.note_reader import Mark
from hillock.models.stretches import Stretch
from hillock.results import Replacement
from hillock.store import entries, facts, journal, predicates, replacements, sections, sources
from hillock.store.facts import Support
from hillock.store.layout import Layout
from hillock.store.replacements import Verdict
from hillock.store.sections import NotePart, Passage, Section

_EARLIER = 3  # the notes and sections that new words are read after
_RELATED = 0.3  # the gate's score from which one is
_READ_CHARS = 300  # of each, and of the new words at once
_FRAGMENT_WORDS = 12
_SLIP_WORDS = 5
_FAINT = -2.5  # the reader's log-odds from which two notes are at least read together
# The most confidence for a replacement, for one that the user must settle, and for a mere link.
_SURE, _ASKED, _BESIDE = 0.999, 0.7, 0.3
_POINTS_BACK = {"that", "it", "he", "she", "they"}
_PLAIN = 12.0  # the log-odds of what needs no reading
_LATEST = 1 << 80  # an age


class NewWords(NamedTuple):
    """A sentence of the note that is being told."""

    text: str
    parts: Sequence[NotePart]
    said: Sequence[Said] = ()  # its facts, if they give it back whole
    is_mistake: bool = False  # it says that what it replaces was never so
    is_hearsay: bool = False


class Suspect(NamedTuple):
    """A stretch that the reader takes a sentence of a new note to replace."""

    section: Section
    passage: Passage
    start: int
    end: int
    signals: dict[str, float]
    by: int = 0  # the index of that sentence
    words: NewWords = NewWords("", ())
    most: float = _SURE  # the confidence that it may have, however sure the reader is

    @property
    def value(self) -> str:
        return self.passage.text[self.start : self.end]


def suspects(
    c: Connection, note: Sequence[NewWords], teller: str, age: int | None = None
) -> list[Suspect]:
    """Read a note, a few sentences at a time, after what was stored before its `age`."""
    own = sources.named(c, teller)
    within = (
        None if teller == "user" else [own.id] if own else []
    )  # an agent can replace only its own words
    last = gather.told_before(c, own.id, age) if own else None
    if len(note) == 1 and _only_retracts(note[0].text):
        taken_back = note[0]._replace(is_mistake=True)
        return [
            Suspect(section, one, 0, len(one.text), {"score": _PLAIN}, words=taken_back)
            for section in sections.load(c, filter(None, [last]))
            for one in section.passages
        ]
    starts = list(accumulate((len(one.text) + 1 for one in note), initial=0))
    found: list[Suspect] = []
    for _, run in groupby(range(len(note)), lambda at: starts[at] // _READ_CHARS):
        numbers = list(run)
        words = [note[at] for at in numbers]
        for text in _pieces(" ".join(one.text for one in words)):
            probe = Probe(text, Rarity(c))
            is_fragment = len(note[0].text.split()) <= _FRAGMENT_WORDS and not numbers[0]
            previous = last if is_fragment else None
            before = _earlier(c, probe, words, within, previous, age or _LATEST)
            for suspect in _read(before, text, words, last):
                by = max(
                    numbers,
                    key=lambda at: (
                        probe.coverage(note[at].text)
                        * Probe(suspect.passage.text, probe.rarity).coverage(note[at].text)
                    ),
                )
                found.append(suspect._replace(by=by, words=note[by]))
    return found


def _only_retracts(text: str) -> bool:
    """As "scratch that" does, which can only mean the note before it."""
    said = " ".join(words_of(text))
    phrases = {" ".join(words_of(phrase)) for phrase in lexicon.phrases("retracts")}
    return said in phrases or said.removesuffix(" that") in phrases


def _pieces(text: str) -> Iterator[str]:
    """A long sentence, as dictation gives it, in pieces that overlap."""
    if len(text) <= 2 * _READ_CHARS:
        yield text
        return
    for start in range(0, len(text) - _READ_CHARS // 2, _READ_CHARS):
        yield text[text.find(" ", start) + 1 if start else 0 : start + 3 * _READ_CHARS // 2]


def _earlier(
    c: Connection,
    probe: Probe,
    words: Sequence[NewWords],
    within: list[int] | None,
    previous: int | None,
    age: int,
) -> list[Gathered]:
    """What new words may bear on, oldest first. Whole statements are left to their facts."""
    found = gather.by_score(gather.admitted(c, probe, within))
    found = [one for one in found if one.score.total >= _RELATED]
    found = [*gather.weighed(c, probe, filter(None, [previous])), *found]
    found = [one for one in found if not one.section.is_note or one.section.age < age]
    if all(one.said for one in words):
        new, registry = [said for one in words for said in one.said], predicates.registry(c)
        old = [conflicts.said_in(c, one.section) for one in found]
        decided = [conflicts.facts_decide(said, new, registry) for said in old]
        # A change that has found its own fact is about no other whole statement.
        placed = any(a.key == b.key for said in old for a in said for b in new)
        found = [
            one
            for one, said, done in zip(found, old, decided, strict=True)
            if any(part.kind in ("task", "plan") for part in one.layout.parts)
            or not (done or (placed and said and said[0].key != new[0].key))
        ]
    unique = list({one.section.key: one for one in found}.values())[:_EARLIER]
    return gather.oldest_first(one.narrowed(probe, _READ_CHARS) for one in unique)


def _read(
    before: Sequence[Gathered], text: str, words: Sequence[NewWords], previous: int | None
) -> Iterator[Suspect]:
    if not before:
        return
    notes = [*(one.layout.text for one in before), text]
    marks = note_reader.read(notes, note_reader.WHAT_CHANGED).marks
    old = [mark for mark in marks if mark.place.text < len(before) and mark.score > _FAINT]
    denied = _denied_amount(before, text)
    alike = (one for one in denied if _matter(notes[one.text]) & _matter(text))
    plain = (*_named_tasks(before, text), *alike)
    old += [
        Mark(one, _FAINT, _FAINT) for one in plain if not any(one.overlaps(m.place) for m in old)
    ]
    kinds, is_mistake = {p.kind for w in words for p in w.parts}, any(w.is_mistake for w in words)
    is_event = kinds == {"event"} and not is_mistake
    is_done = is_event or (not kinds and any(map(is_past, words_of(text)[:1])))
    is_negated = not lexicon.words("negation", "joined_negation").isdisjoint(words_of(text))
    if is_mistake and not old and before[-1].section.is_note and len(text.split()) <= _SLIP_WORDS:
        last = len(before) - 1  # it corrects something, so a question must read the two together
        old = [Mark(Stretch(last, 0, len(notes[last])), _FAINT, _FAINT)]
    for mark in old:
        at, start, end = mark.place
        found = before[at]
        part = found.layout.part_at(start, end)
        kind = part.kind if part else ""
        old_part = notes[at][part.start : part.end] if part else ""
        held, matter = _share_held(old_part, text), _matter(old_part)
        named = len(matter.intersection(content(text))) / (len(matter) or 1)
        signals = {
            "score": _PLAIN if any(map(mark.place.overlaps, denied)) else mark.score,
            "behind": old[0].score - mark.score,
            "letters": found.score.letters,
            "meaning": found.score.meaning,
            "repeated": float(notes[at][start:end].casefold() in text.casefold()),
            "task": float(kind == "task"),
            "task_done": held * (kind == "task" and is_done),
            "task_named": named * (kind == "task" and "plan" not in kinds),
            "task_put_off": float(kind == "task" and is_negated),
            "plan_off": named * (kind == "plan" and "plan" not in kinds),
            "by_event": float(is_event and kind != "task"),
            "corrects": float(is_mistake),
            "hearsay": float(all(one.is_hearsay for one in words)),
        }
        if own := next(found.layout.within(start, end), None):  # none in a speaker's name
            suspect = Suspect(found.section, *own, signals)
            is_last = found.section.key == previous
            yield suspect._replace(most=_most(suspect, kind, old_part, kinds, text, is_last))


def _most(
    suspect: Suspect, kind: str, old: str, kinds: set[str], text: str, is_last: bool
) -> float:
    """How sure a verdict may be, by the kind of the `old` part and the `kinds` of the new words."""
    row, said = suspect.passage, words_of(text)
    if row.kind == "row" and not share_words(row.text.replace(suspect.value, "", 1), text):
        return _BESIDE  # it may be another's row with the same value
    is_denied = suspect.signals["score"] == _PLAIN or (
        suspect.signals["repeated"] and "not" in said
    )
    is_of_it = kind != "event" or is_last or amounts.found_in(suspect.value)
    if is_denied or (suspect.signals["corrects"] and is_of_it):
        return _SURE
    if kind == "plan" and kinds == {"plan"} and _matter(text) and not _matter(text) & _matter(old):
        return _BESIDE
    if kind == "event" and kinds and (kinds == {"event"} or amounts.found_in(suspect.value)):
        if _POINTS_BACK.isdisjoint(said):
            return _BESIDE
        return _SURE if is_last and "was" in said else _ASKED
    is_a_rule = not suspect.section.is_note and kind != "task"
    if is_a_rule and kinds == {"event"}:
        return _BESIDE
    return _ASKED if suspect.signals["hearsay"] and kind not in ("task", "plan") else _SURE


def _matter(plan: str) -> set[str]:
    """What a plan is about, without its day or the words that move it."""
    undated = dates.CALENDAR.sub("", plan).split()
    named = " ".join(word for word in undated if not periods.is_time(word))
    return set(filter(str.isalpha, content(named))) - lexicon.stems("changing", "time", "filler")


def _named_tasks(before: Sequence[Gathered], text: str) -> Iterator[Stretch]:
    """The tasks whose every word a note has, which are weighed whatever the reader makes of it."""
    for at, one in enumerate(before):
        for part in (part for part in one.layout.parts if part.kind == "task"):
            if _share_held(one.layout.text[part.start : part.end], text) == 1:
                yield Stretch(at, part.start, part.end)


def _denied_amount(before: Sequence[Gathered], text: str) -> list[Stretch]:
    """What "148, not 184" corrects, if just one note has that amount."""
    given = amounts.found_in(text)
    denied = {one.number for one in given if words_of(text[: one.start])[-1:] == ["not"]}
    found = [
        Stretch(at, one.start, one.end)
        for at, note in enumerate(before)
        for one in amounts.found_in(note.layout.text)
        if one.number in denied and note.section.is_note
    ]
    return found if len(found) == 1 and len(given) > len(denied) else []


def _share_held(part: str, text: str) -> float:
    wanted = set(content(part))
    return len(wanted.intersection(content(text))) / (len(wanted) or 1)


def record(c: Connection, found: Sequence[Suspect], ids: Sequence[int], told: datetime) -> None:
    """Give the verdicts, once the note's passages `ids` are stored and its facts are learned."""
    curve = calibration()["replacement"]
    for suspect in found:
        stored = [p for one in sections.load(c, [suspect.section.key]) for p in one.passages]
        if (suspect.passage.id, suspect.passage.text) not in ((p.id, p.text) for p in stored):
            continue  # another writer erased it while the reader ran
        confidence, new_id = min(curve.confidence(suspect.signals), suspect.most), ids[suspect.by]
        sure = confidence >= curve.thresholds["retire"]
        starts = [
            part.first_day
            for part in suspect.words.parts
            if part.kind == "state" and part.first_day
        ]
        since = None if suspect.words.is_mistake else min(starts, default=told.date().isoformat())
        verdict = Verdict(
            suspect.passage.id,
            suspect.start,
            suspect.end,
            new_id,
            "replaced" if sure else "unsure",
            confidence,
            since,
        )
        # Even a faint link has a question read the two together.
        if verdicts.record(c, verdict, told, partial(_may_replace, c, new_id)) and sure:
            _move_plan(c, verdict, told)


def reported(c: Connection, ids: Sequence[int], today: str) -> list[Replacement]:
    """What a note's passages replace, or may well, once for each wording."""
    least = calibration()["replacement"].thresholds["link"]
    found: dict[tuple[str, str], Replacement] = {}
    for id_, verdict in replacements.by(c, ids).items():
        if verdict.verdict != "kept" and verdict.confidence >= least and verdict.old_id not in ids:
            old, cited = sections.cited(c, verdict.old_id)
            tasks = [
                old.text[p.start : p.end].partition("\n")[0]
                for p in old.parts
                if p.kind == "task" and p.start < verdict.end and verdict.start < p.end
            ]
            value, closes = "; ".join(tasks) or old.text[verdict.start : verdict.end], bool(tasks)
            since = verdict.since if (verdict.since or "") > today else None
            found.setdefault(
                (value, old.text),
                Replacement(id_, value, cited, verdict.verdict == "replaced", since, closes),
            )
    return list(found.values())


def settle(c: Connection, replacement: int, replaces: bool, now: datetime) -> None:
    verdict = replacements.get(c, replacement)
    if verdict is None:
        raise InputError(
            f"There is no replacement {replacement}. The reply to a statement gives its id."
        )
    settled = verdict._replace(
        verdict="replaced" if replaces else "kept", confidence=1.0, settled=True
    )
    with journal.recording(c, f"the settling of replacement {replacement}", now):
        verdicts.record(c, settled, now)
        if replaces:
            _move_plan(c, settled, now)


def _may_replace(c: Connection, new_id: int, support: Support) -> bool:
    """A note replaces nothing that its teller said later, and an agent's only its own words."""
    source_id, order = facts.place_of(c, new_id)
    if support.source_id == source_id:
        return support.order < order
    return facts.source_kind(c, source_id) == "user"


def _move_plan(c: Connection, verdict: Verdict, told: datetime) -> None:
    keys = (sections.of_passage(c, id_ or 0) for id_ in (verdict.old_id, verdict.new_id))
    if len(both := sections.load(c, filter(None, keys))) < 2:
        return
    before, after = (Layout(one.passages) for one in both)
    at = next((start for passage, start, _ in before.places if passage.id == verdict.old_id), 0)
    old = before.part_at(at + verdict.start, at + verdict.end)
    if not (old and old.kind == "plan"):
        return
    timed = (part for part in after.parts if part.day_start is not None and part.kind != "task")
    moved = [*filter(None, (parts.moved_from(one, after.text, old, told.date()) for one in timed))]
    if len(moved) == 1:
        entries.redate(c, moved[0])
