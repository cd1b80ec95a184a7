"""When the facts that fit a question answer it alone, and what they add to a reader's answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from hillock import conflicts
from hillock.answer import confidence, gather
from hillock.answer.confidence import Proposal
from hillock.answer.facts import lookup, stating
from hillock.answer.facts.judging import Fit
from hillock.answer.facts.matching import Matcher
from hillock.answer.gate import Score
from hillock.answer.gather import Gathered
from hillock.answer.inquiry import Inquiry
from hillock.conflicts import Said
from hillock.english import dates
from hillock.english.names import MEASURES, USER
from hillock.english.text import share_words, terms
from hillock.evidence import Evidence
from hillock.results import Candidate
from hillock.store import facts, passages, sections, vector_index, word_index
from hillock.store.facts import Support
from hillock.store.layout import Layout
from hillock.store.sections import Passage, Section
from hillock.vsa.encoder import from_bytes, similarity

_SAME_MATTER = 0.7  # the share of the question from which another note must be read
_ALIKE = 0.25  # and so must a later one whose meaning is this near to that of the fact's own
_NOTES = 4
_RARE = 5  # notes
_MAX_STATED = 3  # facts whose sentences join a thread
_FACTS = 20  # for each entity and side


class Stated:
    """What the facts say to one question."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._c, self.matcher = inquiry, inquiry.c, Matcher(inquiry)
        found = lookup.look_up(inquiry, self.matcher)
        self.sure, self.fits, self.ambiguous = found.sure, found.matches, found.ambiguous

    @property
    def alone(self) -> Evidence | None:
        """The answer of an exact fact that nothing touches: no verdict, and no other note."""
        if self.ambiguous or not self._is_exact or self._is_about:
            return None
        return self.evidence() if self._inquiry.as_of or not self.touching else None

    def evidence(self, fits: list[Fit] | None = None) -> Evidence:
        inquiry = self._inquiry
        return stating.evidence(
            inquiry.text, fits or self.sure, self.matcher.trail, inquiry.registry, inquiry.now
        )

    def beside(
        self, winner: Proposal | None, proposals: Sequence[Proposal], weighed: tuple[Candidate, ...]
    ) -> Evidence | None:
        """The answer, once the readers have had their say. Facts that agree word it better."""
        read = [one for one in proposals if one.kind == "thread"]
        is_worked_out = any(one.kind == "computed" for one in proposals)
        is_unread = self._is_exact and self.touching and not read  # its note does not hold today
        if self._is_exact and not (is_worked_out or is_unread) and all(map(self._upholds, read)):
            stated = self.evidence()
            return replace(
                stated,
                notes=tuple(
                    dict.fromkeys(
                        (*stated.notes, *(n for one in read[:1] for n in one.evidence.notes))
                    )
                ),
            )
        if winner is None:
            values = (
                one.evidence.values for one in proposals if one.kind == "value" and not one.veto
            )
            is_seconded = self.agree_with(next(values, ()))  # by the reader of documents
            return self.evidence() if self.sure and (is_seconded or not self.sure[0].tier) else None
        passed = confidence.passed(winner, weighed + stating.candidates(self.matcher.trail)[:3])
        fits = self.fits if self.are_imported else self.sure
        if self._say_the_same(fits, winner):  # they also know the rest of a list
            stated = self.evidence(fits)
            return replace(
                stated,
                confidence=passed.confidence,
                candidates=passed.candidates,
                notes=stated.notes or passed.notes,
            )
        named = [link.entities[0] for link in self._inquiry.links if len(link.entities) == 1]
        return replace(
            passed, entity_ids=tuple(reversed([one.id for one in named if one.is_named][:4]))
        )

    @property
    def are_imported(self) -> bool:
        return bool(self.fits) and all(fit.supports[0].kind == "import" for fit in self.fits)

    def agree_with(self, values: Sequence[str]) -> bool:
        return any(share_words(fit.value, value) for fit in self.fits for value in values)

    def sentences(self) -> list[Gathered]:
        """What must be read with any thread: the facts' own sentences, and what touches them."""
        if not (self.are_imported or (self._is_exact and self.touching)):
            return []
        probe, found = self._inquiry.probe, []
        for support in _stating(self.fits[:_MAX_STATED]):
            if (key := sections.of_passage(self._c, support.passage_id)) is None:
                found.append(Gathered(_row(support), Score(1.0, 1.0, 1.0)))  # no search finds one
            else:
                found += gather.weighed(self._c, probe, [key])
        return found + gather.weighed(self._c, probe, self.touching[:2])

    @cached_property
    def reversed_in(self) -> set[int]:
        """The passages whose one fact has the asked relation between names, the other way round."""
        found = set()
        for entity, side, predicate in dict.fromkeys(self.matcher.trail.reversed):
            rows = (
                facts.qualified_by(self._c, entity.id, _FACTS)
                if side == "qualifier"
                else self.matcher.rows(entity, side, predicate)[:_FACTS]
            )
            for fact in (row for row in rows if row.predicate == predicate):
                parties = (fact.subject, fact.object, *(one for _, one in fact.qualifiers))
                if sum(bool(one and one.is_named and one.kind != "date") for one in parties) > 1:
                    found |= {support.passage_id for support in facts.supports(self._c, fact.id)}
        return found - {support.passage_id for fit in self.fits for support in fit.supports}

    @cached_property
    def touching(self) -> list[int]:
        """The keys of the notes that may say more than the facts do, and so must be read."""
        c, fits, tellers = self._c, self.sure, self._inquiry.tellers
        if (
            not fits
            or not tellers
            or not fits[0].tier
            or (
                fits[0].fact.retired_at
                and (fits[0].fact.held_until or "") <= self._inquiry.today.isoformat()
            )
        ):
            return []
        supports = _stating(fits)
        told = [support for support in supports if support.kind == "user"]
        keys = [
            change.successor
            for support in supports[:_FACTS]
            for change in sections.passage(c, support.passage_id).changed
            if change.successor
            and change.verdict != "kept"
            and change.start < support.end
            and support.start < change.end
        ]
        keys += self._needing_a_reader(told)
        newest = max(told, key=lambda support: support.passage_id, default=None)
        if newest:  # only the user's own words can change what the user said
            tellers = [newest.source_id]
        if (
            passages.last_of(c, tellers) == (newest and newest.passage_id)
            and word_index.size(c) == 1
        ):
            return keys
        own = {s.passage_id for fit in fits for step in (*fit.earlier, fit) for s in step.supports}
        said = [
            Said.of(step.fact, "", self._inquiry.registry)
            for fit in fits
            for step in (*fit.earlier, fit)
        ]
        return keys + [
            note.key
            for note in self._others(
                told, tellers, sections.key(newest.source_id, newest.position) if newest else 0
            )
            if not all(one.id in own or one.replaced for one in note.passages)
            if not conflicts.facts_decide(said, conflicts.said_in(c, note), self._inquiry.registry)
        ]

    def _needing_a_reader(self, told: Sequence[Support]) -> list[int]:
        """The facts' own notes, if they are about a day, say more, or vie with each other."""
        fits, registry = self.sure, self._inquiry.registry
        if fits[0].earlier:
            return []
        keys = (sections.of_passage(self._c, support.passage_id) for support in told[:_MAX_STATED])
        notes = sections.load(self._c, dict.fromkeys(filter(None, keys)))
        relations = {fit.fact.predicate.relation for fit in fits}
        is_known = len(relations) == 1 and relations <= registry.relations.keys()
        vie = len(notes) > 1 and not fits[0].counted and not is_known
        of_user = fits[0].fact.subject.name == USER

        def is_dated(note: Section) -> bool:
            return any(
                part.kind == "plan"
                or (part.kind == "event" and of_user)
                or (part.kind == "state" and part.last_day)
                for part in Layout(note.passages).parts
            )

        return [
            note.key
            for note in notes
            if vie or is_dated(note) or not conflicts.said_in(self._c, note)
        ]

    def _others(self, told: Sequence[Support], tellers: Sequence[int], after: int) -> list[Section]:
        """Notes with the question's words, and later ones like the facts' or with a rare value."""
        c, probe = self._c, self._inquiry.probe
        counts = probe.rarity.counts(probe.stems)
        worded = {
            key
            for start in {0, after}
            for key in word_index.best(c, counts, _NOTES, tellers, start)
        }
        found = [
            one
            for one in sections.load(c, sorted(worded))
            if probe.coverage(Layout(one.passages).searchable) >= _SAME_MATTER
        ]
        later = [key for support in told[:_MAX_STATED] for key in self._later_alike(support)]
        if after:  # "Maureen stood down" names no treasurer
            counts = probe.rarity.counts(
                t for fit in self.sure[:_MAX_STATED] for t in terms(fit.value)
            )
            later += word_index.best(
                c, {t: n for t, n in counts.items() if 1 < n <= _RARE}, _NOTES, tellers, after
            )
        return found + sections.load(c, dict.fromkeys(later))

    def _later_alike(self, support: Support) -> list[int]:
        key = sections.of_passage(self._c, support.passage_id) or 0
        if (vector := vector_index.get(self._c, key)) is None:
            return []
        nearest = vector_index.by_meaning(self._c, vector, _NOTES, [support.source_id], key)
        others = ((other, vector_index.get(self._c, other) or vector) for other in nearest)
        return [k for k, v in others if similarity(from_bytes(v), from_bytes(vector)) >= _ALIKE]

    @cached_property
    def _is_exact(self) -> bool:
        """A fact from a document's prose needs a reader, unless it counts, chains or has an end."""
        if not self.sure:
            return False
        first = self.sure[0]
        if (
            first.supports[0].extractor == "table"
            and first.entity
            and first.entity.kind in MEASURES
        ):
            return len({fit.supports[0].passage_id for fit in self.sure}) == 1  # or they may add up
        if self._inquiry.as_of or first.earlier or first.counted or first.fact.held_until:
            return True
        if first.entity is None or (
            first.entity.kind == "date" and dates.RELATIVE.search(first.supports[0].text)
        ):
            return True  # no stretch says "yes", nor which day "yesterday" was
        return any(s.kind != "file" or s.extractor == "table" for s in first.supports)

    @property
    def _is_about(self) -> bool:
        """For "Tell me about X", notes and passages may say more than facts do."""
        return (
            not self.sure[0].tier
            and not self.are_imported
            and self._inquiry.asked.form not in ("who",)
        )

    def _upholds(self, proposal: Proposal) -> bool:
        """Whether a reading leaves the facts standing: it finds the same, or only a rumour."""
        if self._say_the_same(self.sure, proposal):
            return proposal.signals["score"] > 0 and not proposal.veto
        is_rival = proposal.signals["score"] > 0 and not proposal.veto
        return bool(proposal.signals["doubted"]) or (
            bool(proposal.signals["narrow"]) and not is_rival
        )

    def _say_the_same(self, fits: Sequence[Fit], proposal: Proposal) -> bool:
        """Whether facts hold every word of what was read, and no later note took any away."""
        read = proposal.evidence
        gone = {term for value in proposal.outdated for term in terms(value)}
        gone -= {term for value in read.values for term in terms(value)}
        if len(fits) > 1 and any(gone.intersection(terms(fit.value)) for fit in fits):
            return False
        held = {term for fit in fits for term in terms(fit.value) or [fit.value]}
        absolute = (value for value in read.values if not dates.RELATIVE.fullmatch(value))
        wanted = {term for value in absolute for term in terms(value) or [value]}
        stating = [support.text for fit in fits for support in fit.supports]
        is_cited = any(text in citation.quote for text in stating for citation in read.citations)
        return read.route == "passage" and wanted <= held and is_cited


def _stating(fits: Sequence[Fit]) -> list[Support]:
    return [step.supports[0] for fit in fits for step in (*fit.earlier, fit)]


def _row(support: Support) -> Section:
    """An imported row as a section of its own."""
    row = Passage(support.passage_id, None, "row", support.text, (), (), None, None)
    return Section(-support.passage_id, support.source, support.kind, "", support.added_at, (row,))
