"""When matching facts answer alone, and when they are only a second witness to a reader."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from sqlite3 import Connection

from hillock.answer import candidates, gathering, plainness
from hillock.answer.candidates import Found
from hillock.answer.confidence import Proposal
from hillock.answer.gate import Probe, Score
from hillock.answer.judging import Match
from hillock.answer.layout import Layout
from hillock.english import dates
from hillock.english.text import share_words, terms
from hillock.english.wording import parse
from hillock.store import (
    passages,
    predicates,
    replacements,
    sections,
    vector_index,
    word_index,
)
from hillock.store.facts import Support
from hillock.store.sections import Passage, Section
from hillock.vsa.encoder import from_bytes, similarity

_SAME_MATTER = 0.7  # the share of the question from which a later note must be read
_ALIKE = 0.25  # and so must one whose meaning is this near to that of the fact's own note
_NOTES = 4
_RARE = 5  # notes
_MAX_STATED = 3  # facts whose sentences join a thread


def is_exact(matches: Sequence[Match], as_of: date | None) -> bool:
    """Whether facts may answer with no reader. One drawn from a document's prose may not.

    But only facts can count, chain two hops, or say when something held.
    """
    first = matches[0]
    if as_of or first.earlier or first.counted or first.fact.held_until:
        return True
    return any(s.kind != "file" or s.extractor == "table" for s in first.supports)


def are_imported(matches: Sequence[Match]) -> bool:
    return bool(matches) and all(match.supports[0].kind == "import" for match in matches)


def is_profile(matches: Sequence[Match]) -> bool:
    """Whether the question was "Who is X?" or "Tell me about X", which names no relation."""
    return not matches[0].tier


def touched(
    c: Connection, matches: Sequence[Match], tellers: Sequence[int], probe: Callable[[], Probe]
) -> list[int]:
    """The keys of the notes that may say more than some facts do, and so must be read."""
    if not matches or not tellers or is_profile(matches) or matches[0].fact.retired_at:
        return []
    supports = _stating(matches)
    keys = replacements.pending(c, [(s.passage_id, s.start, s.end) for s in supports])
    told = [s for s in supports if s.kind == "user"]
    keys += _loosely_stated(c, matches)
    newest = max(told, key=lambda s: s.passage_id, default=None)
    if newest:  # only the user's own later words can change what the user said
        tellers = [newest.source_id]
    if passages.last_of(c, tellers) == (newest and newest.passage_id):
        return keys
    asked = probe()
    after = sections.key(newest.source_id, newest.position) if newest else 0
    counts = asked.rarity.counts(asked.stems)
    worded = {
        key for start in {0, after} for key in word_index.best(c, counts, _NOTES, tellers, start)
    }
    later = [
        note
        for note in sections.load(c, sorted(worded))
        if asked.coverage(Layout(note.passages).searchable) >= _SAME_MATTER
    ]
    later += [note for support in told[:_MAX_STATED] for note in _later_alike(c, support)]
    later += _naming_a_value(c, asked, matches, tellers, after) if newest else []
    steps = [step for match in matches for step in (*match.earlier, match)]
    own = {support.passage_id for step in steps for support in step.supports}
    said = [plainness.Said.of(step.fact) for step in steps]
    return keys + [
        note.key
        for note in later
        if not (
            _adds_nothing(note, own) or plainness.facts_decide(c, said, plainness.of_note(c, note))
        )
    ]


def _loosely_stated(c: Connection, matches: Sequence[Match]) -> list[int]:
    """The facts' own notes, if they say more than was parsed, or only English can combine them."""
    if matches[0].earlier or matches[0].counted:
        return []
    told = [match for match in matches[:_MAX_STATED] if match.supports[0].kind == "user"]
    stating = (sections.of_passage(c, match.supports[0].passage_id) for match in told)
    notes = sections.load(c, dict.fromkeys(filter(None, stating)))
    known = predicates.registry(c).relations
    states = (one.fact.predicate for one in told if not parse(one.fact.predicate.name).past)
    vie = len(notes) > 1 and any(predicate.relation not in known for predicate in states)
    return [note.key for note in notes if vie or not plainness.of_note(c, note)]


def _naming_a_value(
    c: Connection, asked: Probe, matches: Sequence[Match], tellers: Sequence[int], after: int
) -> list[Section]:
    """The later notes with a rare word of the answer: "Maureen stood down" names no treasurer."""
    counts = asked.rarity.counts(t for match in matches[:_MAX_STATED] for t in terms(match.value))
    rare = {term: count for term, count in counts.items() if 1 < count <= _RARE}
    return sections.load(c, word_index.best(c, rare, _NOTES, tellers, after))


def _later_alike(c: Connection, support: Support) -> list[Section]:
    """The later notes that mean something like a fact's own, by their stored vectors."""
    key = sections.of_passage(c, support.passage_id) or 0
    vector = vector_index.note_vector(c, key)
    if vector is None:
        return []
    nearest = vector_index.by_meaning(c, "note", vector, _NOTES, [support.source_id], key)
    others = ((other, vector_index.note_vector(c, other) or vector) for other in nearest)
    alike = (k for k, v in others if similarity(from_bytes(v), from_bytes(vector)) >= _ALIKE)
    return sections.load(c, alike)


def _stating(matches: Sequence[Match]) -> list[Support]:
    return [step.supports[0] for match in matches for step in (*match.earlier, match)]


def with_sources(
    c: Connection, probe: Probe, matches: Sequence[Match], thread: list[Found], keys: list[int]
) -> list[Found]:
    """A thread that also has some later notes, and the sentences that state some facts."""
    supports = _stating(matches[:_MAX_STATED])
    stating = [(support, sections.of_passage(c, support.passage_id)) for support in supports]
    found = [Found(_row(s), Score(1.0, 1.0, 1.0)) for s, key in stating if key is None]
    found += candidates.weighed(c, probe, [*(key for _, key in stating if key), *keys[:2]])
    unique = {one.section.key: one for one in (*found, *thread)}
    return gathering.oldest_first([*unique.values()][: gathering.MAX_NOTES + 1])


def joined(proposal: Proposal, matches: Sequence[Match]) -> Proposal:
    """A proposal from a document, with whether a fact of the same sentence says the same."""
    if proposal.kind != "value":
        return proposal
    read = proposal.evidence
    quoted = [m for m in matches if any(s.text in read.citations[0].quote for s in m.supports)]
    agrees = any(_agrees(match, value) for match in quoted for value in read.values)
    return replace(proposal, signals={**proposal.signals, "fact_agrees": float(agrees)})


def upheld(matches: Sequence[Match], proposals: Sequence[Proposal]) -> bool:
    """Whether the reader, given the later notes too, still finds what the facts say."""
    first, *others = proposals
    rivals = (one for one in others if one.signals["score"] > 0 and not one.veto)
    return all(_upholds(one, matches) for one in (first, *rivals))


def remarks(matches: Sequence[Match], proposal: Proposal) -> tuple[str, ...]:
    """What to show beside facts that were upheld, so that they never stand alone if in doubt."""
    read = proposal.evidence
    if proposal.veto or say_the_same(matches, proposal):
        return read.notes
    return (f"Another note, which is not stated as fact, says: {read.citations[0].quote}",)


def _upholds(proposal: Proposal, matches: Sequence[Match]) -> bool:
    if not say_the_same(matches, proposal):
        return bool(proposal.signals["doubted"])  # a rumour changes nothing
    # These facts are current, so what is superseded is another fact of the same sentence.
    return proposal.signals["score"] > 0 and proposal.veto in (None, "superseded")


def say_the_same(matches: Sequence[Match], proposal: Proposal) -> bool:
    """Whether facts hold every word of what was read, and no later note took any of them away."""
    read = proposal.evidence
    gone = {term for value in proposal.outdated for term in terms(value)}
    gone -= {term for value in read.values for term in terms(value)}
    if len(matches) > 1 and any(gone.intersection(terms(match.value)) for match in matches):
        return False
    held = {term for match in matches for term in terms(match.value) or [match.value]}
    absolute = (value for value in read.values if not dates.RELATIVE.fullmatch(value))
    wanted = {term for value in absolute for term in terms(value) or [value]}
    cited = {citation.quote for citation in read.citations}
    stating = {support.text for match in matches for support in match.supports}
    return read.route != "section" and wanted <= held and not cited.isdisjoint(stating)


def _agrees(match: Match, value: str) -> bool:
    if match.entity and match.entity.kind == "date" and dates.RELATIVE.search(value):
        return True  # the fact knows which day "yesterday" was
    return share_words(match.value, value)


def _adds_nothing(note: Section, own: set[int]) -> bool:
    """Whether a note only states the facts themselves, a doubt, or what no longer holds."""
    return all(
        passage.id in own
        or (passage.stated and {fact.status for fact in passage.stated} <= {"hedged", "superseded"})
        for passage in note.passages
    )


def _row(support: Support) -> Section:
    """An imported row as a section of its own."""
    row = Passage(support.passage_id, None, "row", support.text, (), (), None, None, (), ())
    return Section(-support.passage_id, support.source, support.kind, "", support.added_at, (row,))
