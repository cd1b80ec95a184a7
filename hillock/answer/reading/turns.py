"""Read the turns of chats and mail as part of a thread, and check whose words an answer is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, pairwise
from typing import NamedTuple

from hillock.answer import gate, gather
from hillock.answer.confidence import Proposal
from hillock.answer.gate import Score
from hillock.answer.gather import Gathered
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading.threads import MAX_NOTES
from hillock.english import lexicon
from hillock.english.names import USER
from hillock.english.text import words
from hillock.results import Citation
from hillock.store import facts, sections, sources
from hillock.store.layout import Layout
from hillock.store.sections import Passage, Section

MAX_TURNS = 7

_BEST = 4  # turns taken for the question, and the fewest that notes leave room for
_COMPARED = 8  # turns whose meaning is taken as a whole, as a note's is
_BEHIND = 0.35  # as for notes: under this share of the best, a turn is about something else
_AS_GOOD = 0.7  # and from this share up the newest must be read
_FRAGMENT_WORDS = 7
_ONESELF = frozenset({"i", "my", "mine", "myself"})  # "me" is mostly whom something was said to


class _Turn(NamedTuple):
    """One message, or one paragraph of a long one."""

    section: Section
    passages: tuple[Passage, ...]

    @property
    def order(self) -> tuple[str, int, int]:
        return self.passages[0].said or "", self.section.key, self.passages[0].block or 0

    @property
    def shown(self) -> Section:
        """A section of its own. The user's has no name, so its "I" reads as that of a note."""
        passages = tuple(
            replace(p, kind="prose", glosses=tuple(g for g in p.glosses if g[1]))
            if p.is_users
            else p
            for p in self.passages
        )
        return replace(self.section, key=-passages[0].id, passages=passages)


class Talk:
    """The turns that bear on one question. Call `joined`, and `checked` on what was read."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, asked, links = inquiry, inquiry.asked, inquiry.links
        self._c, self._probe, self._asked = inquiry.c, inquiry.probe, asked
        self._of_user = any(word.low in _ONESELF for word in asked.words)
        self._words = {word.low for word in asked.words} - lexicon.words("function", "title")
        people = (e for link in links for e in link.entities if e.proper and e.kind == "person")
        self._people = {word for e in people if e.name != USER for word in words(e.name)}
        self._read: dict[int, _Turn] = {}  # by the id of each of its passages
        self._trailing: set[int] = set()  # the fragments that go on from an excluded sentence

    def joined(self, thread: list[Gathered]) -> list[Gathered]:
        """A thread with the turns on its matter. They go first, since a note outranks a file."""
        if not sources.have_speakers(self._c):
            return thread
        worded = [one for one in self._inquiry.admitted if one.score.coverage >= gate.SOME_WORD]
        talks = {one.section.key: one.section for one in (*worded, *thread) if _holds_turns(one)}
        notes = [one for one in thread if one.section.key not in talks]
        day = (self._inquiry.as_of or date.max).isoformat()
        chosen = self._chosen(talks.values(), notes, day)
        if not chosen:
            return thread
        self._read = {passage.id: turn for turn in chosen for passage in turn.passages}
        return [*map(self._weighed, sorted(chosen, key=lambda turn: turn.order)), *notes]

    def checked(self, proposal: Proposal) -> Proposal:
        """With its turns quoted as written, and a veto if the answer is not theirs to give."""
        evidence = proposal.evidence
        turns = [self._read.get(citation.passage or 0) for citation in evidence.citations]
        if not any(turns):
            return proposal
        cited = list(zip(evidence.citations, turns, strict=True))
        if evidence.values[0] in ("yes", "no"):  # it points at nothing, so rests on the whole turn
            values, statement = evidence.values, evidence.statement
            veto = "someone else's" if turns[0] and self._touches_another(turns[0]) else None
        else:
            labels = [f"{turn.passages[0].speaker}: " for turn in turns if turn]
            values = tuple(_unlabelled(value, labels) for value in evidence.values)
            statement = evidence.statement if values == evidence.values else ", ".join(values)
            veto = next(filter(None, (self._fault(value, cited) for value in values)), None)
        quoted = tuple(_as_written(one, turn, values) if turn else one for one, turn in cited)
        evidence = replace(evidence, values=values, statement=statement, citations=quoted)
        return replace(proposal, evidence=evidence, veto=proposal.veto or veto)

    def _chosen(
        self, talks: Collection[Section], notes: Sequence[Gathered], day: str
    ) -> list[_Turn]:
        """The best turns, the newest that is as good, and the turn straight after each."""
        turns = [turn for section in talks for turn in _turns(section)]
        speakers = {word for turn in turns for word in words(turn.passages[0].speaker or "")}
        self._people |= speakers & self._words
        for section in talks:
            self._trail(section.passages)

        def may_answer(turn: _Turn) -> bool:
            return turn.order[0] <= day and not all(map(self._is_anothers, turn.passages))

        def roughly(turn: _Turn) -> float:
            return self._probe.score(Layout(turn.shown.passages).searchable).total

        near = sorted(filter(may_answer, turns), key=lambda t: (roughly(t), t.order), reverse=True)
        scored = [(self._weighed(turn).score.total, turn) for turn in near[:_COMPARED]]
        scored.sort(key=lambda pair: -pair[0])
        top = max([0.0, *(score for score, _ in scored), *(note.score.total for note in notes)])
        kept = [(score, turn) for score, turn in scored if score >= max(gate.TEXT, _BEHIND * top)]
        if not kept:
            return []
        as_good = (turn for score, turn in kept if score >= _AS_GOOD * kept[0][0])
        newest = max(as_good, key=lambda turn: turn.order)
        chosen: dict[int, _Turn] = {}
        for turn in (kept[0][1], newest, *(turn for _, turn in kept[1:_BEST])):
            for one in filter(may_answer, (turn, *self._after(turn))):
                chosen.setdefault(one.passages[0].id, one)
        return [*chosen.values()][: max(min(MAX_TURNS, MAX_NOTES - len(notes)), _BEST)]

    def _after(self, turn: _Turn) -> list[_Turn]:
        later = [one for one in _turns(turn.section) if one.order[2] > turn.order[2]]
        if not later and (key := sections.neighbour(self._c, turn.section.key, 1)):
            later = [one for section in sections.load(self._c, [key]) for one in _turns(section)]
        self._trail([passage for one in (turn, *later[:1]) for passage in one.passages])
        return later[:1]

    def _trail(self, passages: Sequence[Passage]) -> None:
        """After "my locker is 17", the same speaker's "sorry 71" is about that speaker too."""
        for before, passage in pairwise(passages):
            said = words(passage.text)
            alone = facts.stated_in(self._c, passage.id) or not {
                "you",
                "your",
                *self._people,
            }.isdisjoint(said)
            same = (before.speaker, before.said) == (passage.speaker, passage.said)
            if same and not alone and len(said) <= _FRAGMENT_WORDS and self._excluded(before):
                self._trailing.add(passage.id)

    def _weighed(self, turn: _Turn) -> Gathered:
        return gather.as_note(self._probe, Gathered(turn.shown, Score(0, 0, 0)))

    def _excluded(self, passage: Passage) -> list[tuple[int, int]]:
        """Where a sentence's "I" is another than whoever the question is about."""
        if passage.id in self._trailing:
            return [(0, len(passage.text))]
        if not (self._of_user or self._people) or (self._of_user and passage.is_users):
            return []
        # Its glosses hold its speaker, and "I heard that Ines has left" is about Ines too.
        if not self._people.isdisjoint(words(Layout([passage]).searchable)):
            return []
        if self._of_user:  # these leave out "I have booked your train"
            return [(start, end) for start, end, why in passage.doubts if why == "quoted"]
        return [] if _ONESELF.isdisjoint(words(passage.text)) else [(0, len(passage.text))]

    def _is_anothers(self, passage: Passage) -> bool:
        return any(end - start >= len(passage.text) for start, end in self._excluded(passage))

    def _touches_another(self, turn: _Turn) -> bool:
        return any(map(self._excluded, turn.passages))

    def _fault(self, value: str, cited: Sequence[tuple[Citation, _Turn | None]]) -> str | None:
        """Why a value is no answer, unless it stands freely in something that is cited."""
        fault = "not what was said"
        for citation, turn in cited:
            if turn is None:
                if value in citation.quote:
                    return None
                continue
            layout = Layout(turn.passages)
            for start in _places(value, layout.text):
                if start >= layout.places[0][1]:
                    parts = layout.within(start, start + len(value))
                    if not any(a < z and y < b for p, y, z in parts for a, b in self._excluded(p)):
                        return None
                    fault = "someone else's"
                elif self._asked.kind == "person" and value in (turn.passages[0].speaker or ""):
                    if not self._touches_another(turn):
                        return None
                    fault = "someone else's"
        return fault


def _holds_turns(found: Gathered) -> bool:
    return any(passage.speaker for passage in found.section.passages)


def _turns(section: Section) -> Iterator[_Turn]:
    spoken = (passage for passage in section.passages if passage.speaker)
    for _, passages in groupby(spoken, lambda passage: passage.block):
        yield _Turn(section, tuple(passages))


def _places(value: str, text: str) -> Iterator[int]:
    start = -1
    while (start := text.find(value, start + 1)) >= 0:
        yield start


def _unlabelled(value: str, labels: Iterable[str]) -> str:
    """A stretch that ran on from the speaker's name into the turn, without the name."""
    return next((value[len(label) :] for label in labels if value.startswith(label)), value)


def _as_written(citation: Citation, turn: _Turn, values: Sequence[str]) -> Citation:
    """The speaker stands beside the quote, and in it only where that name is the answer."""
    speaker = turn.passages[0].speaker or ""
    named = turn.passages[0].is_users or any(value in speaker for value in values)
    quote = citation.quote if named else citation.quote.removeprefix(f"{speaker}: ")
    return replace(citation, quote=quote, speaker=speaker)
