"""Have the trained reader point at the value that holds after a thread of notes."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hillock.answer import bars, checks, likeness
from hillock.answer.candidates import Found
from hillock.answer.confidence import Proposal, logit
from hillock.answer.gate import Probe
from hillock.answer.judging import Match
from hillock.english import lexicon, vocabulary
from hillock.english.text import stem, terms, words
from hillock.evidence import Evidence
from hillock.models import pointer, ranker, reader
from hillock.models.prompts import Stretch
from hillock.store.sections import Changed
from hillock.vsa.encoder import similarity

_LEAST_LIKELIHOOD, _LEAST_MARGIN = -8.0, -12.0
# From the first chance of having been replaced, a value is shown with the later note. From the
# second it is refused.
_POSSIBLE, _LIKELY = 0.2, 0.5
_SELF_CONTAINED = 0.6  # the share of the question that a note must hold to be cited alone
_ROW_MARKS = str.maketrans("|_", "  ")
_NOTE_CHARS = 400  # of a longer note or a section, only the nearest sentences are read


@dataclass(frozen=True, slots=True)
class _Value:
    note: Found
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.note.layout.text[self.start : self.end]

    @property
    def changes(self) -> list[Changed]:
        return [
            change
            for passage, start, end in self.note.layout.within(self.start, self.end)
            for change in passage.changed
            if change.start < end and start < change.end
        ]

    @property
    def is_retired(self) -> bool:
        verdicts = {change.verdict for change in self.changes}
        return "replaced" in verdicts or ("superseded" in self.statuses and "kept" not in verdicts)

    def is_in(self, stretches: Sequence[bars.Stretch]) -> bool:
        return any(
            id_ == passage.id and a < end and start < b
            for passage, start, end in self.note.layout.within(self.start, self.end)
            for id_, a, b in stretches
        )

    @property
    def statuses(self) -> set[str]:
        """What the parser and the facts say of its words."""
        found = set()
        for passage, start, end in self.note.layout.within(self.start, self.end):
            found |= {why for a, b, why in passage.doubts if a < end and start < b}
            found |= {f.status for f in passage.stated if f.value[0] < end and start < f.value[1]}
        return found


def propose(
    probe: Probe,
    thread: Sequence[Found],
    facts: Sequence[Match],
    barred: Mapping[str, Sequence[bars.Stretch]],
    *,
    of_past: bool,
) -> Proposal | None:
    """`facts` are those that match the question, as a second witness.

    `barred` has, under each verdict, the stretches that facts show to be no answer.
    """
    thread = [note.narrowed(probe, _NOTE_CHARS) for note in thread]
    pointing = pointer.read_thread([*map(_readable, thread)], probe.text)
    values = [_placed(thread, places) for places in pointing.values if places]
    outdated = [value.text for value in values if value.is_retired and not of_past]
    if outdated:  # it has missed a change that is on record, so it reads again without that value
        again = pointer.read_thread([*map(_without_replaced, thread)], probe.text)
        others = [_placed(thread, places) for places in again.values if places]
        if others and not any(_share_words(new.text, old) for new in others for old in outdated):
            pointing, values = again, others
    if not (values or pointing.polar):
        return None
    nearest = max(thread, key=lambda note: note.score.total)
    answers = (pointing.polar,) if pointing.polar else tuple(value.text for value in values)
    cited = _cited(thread, nearest, [value.note for value in values])
    pending = _pending(thread, values, cited)
    evidence = Evidence(
        probe.text,
        answers,
        f"{pointing.polar.title()}." if pointing.polar else statement(answers),
        tuple(note.citation for note in (*cited, *pending)),
        "passage",
        0.0,
        notes=tuple(_warning(note) for note in pending),
    )
    read = " ".join(note.layout.searchable for note in cited)
    own = max((value.note for value in values), key=thread.index, default=nearest)
    statuses = {status for value in values for status in value.statuses}
    links = [c for value in values for c in value.changes if c.verdict == "unsure"]
    anywhere = [c for p in own.section.passages for c in p.changed if c.verdict != "kept"]
    later = thread[thread.index(own) + 1 :]
    agrees = any(_share_words(match.value, answer) for match in facts for answer in answers)
    signals = {
        "unknown": logit(pointing.unknown),
        "likelihood": max(pointing.likelihood, _LEAST_LIKELIHOOD),
        "chance": math.exp(pointing.likelihood),
        "note_changed": max((c.confidence for c in anywhere if not of_past), default=0.0),
        "hedge": float(_hedges(own.layout.text) and not _hedges(probe.text)),
        "second_try": float(bool(outdated)),
        "letters": own.score.letters,
        "meaning": max(note.score.meaning for note in cited),
        "coverage": probe.coverage(read),
        "most_lacking": _most_lacking(probe, read),
        "behind": nearest.score.total - own.score.total,
        "relevance": ranker.score(probe.text, [read])[0],
        "later": max((note.score.total for note in later), default=0.0),
        "later_alike": max((_alike(own, note) for note in later), default=0.0),
        "succeeds": max((c.confidence for c in _leading_to(own, thread)), default=0.0),
        "margin": _margin(probe.text, cited),
        "doubted": float(not statuses.isdisjoint({"hedged", "denied", "former"})),
        "fact_agrees": float(agrees),
        "polar": float(bool(pointing.polar)),
        "several": float(len(answers) > 1),
    }
    retired = any(value.is_retired for value in values)
    veto = "superseded" if retired and not of_past else checks.of_notes(probe.text, answers, thread)
    if not of_past and any(link.confidence > _LIKELY for link in links):
        veto = veto or "may have been replaced"
    # A "yes" or "no" points at nothing, so it rests on the whole of the note nearest the question.
    whole = [_Value(own, 0, len(own.layout.text))]
    affirmed = whole * (pointing.polar == "yes")
    if any(not value.statuses.isdisjoint({"hedged", "possible"}) for value in affirmed):
        veto = veto or "hedged"
    for verdict, stretches in barred.items():
        if any(
            value.is_in(stretches)
            for value in values or (whole if verdict != "superseded" else affirmed)
        ):
            veto = veto or verdict
    if own.section.source_kind == "import" and not agrees:
        veto = veto or "not what was asked"
    return Proposal("thread", evidence, signals, veto, precedence=9)


def statement(values: Sequence[str]) -> str:
    return f"The answer is: {', '.join(values).rstrip('.')}."


def _readable(note: Found) -> str:
    """An imported row as words, at the same length."""
    imported = note.section.source_kind == "import"
    return note.layout.text.translate(_ROW_MARKS) if imported else note.layout.text


def _without_replaced(note: Found) -> str:
    text = _readable(note)
    for start, end in note.layout.replaced:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _most_lacking(probe: Probe, text: str) -> float:
    """The weight of the question's rarest word that the text has nothing like."""
    weights = probe.rarity.weights(probe.stems)
    near = likeness.matches([w for w in words(probe.text) if stem(w) in weights], text)
    return max((weights[stem(word)] * (1 - share) for word, share in near.items()), default=0.0)


def _placed(thread: Sequence[Found], places: Sequence[Stretch]) -> _Value:
    """A value that stands in several notes is taken from the last that is on the matter."""
    values = [_Value(thread[place.text], place.start, place.end) for place in places]
    best = max(value.note.score.total for value in values)
    return [value for value in values if value.note.score.total >= best / 2 or value is values[0]][
        -1
    ]


def _cited(thread: Sequence[Found], nearest: Found, holding: list[Found]) -> list[Found]:
    """The notes that an answer rests on: "sorry 5862" says nothing without the one before it."""
    if not holding:
        holding = [
            n for n in thread[thread.index(nearest) :] if n.score.total > 0.3 or n is nearest
        ]
        holding += [note for note in thread if _leading_to(note, [nearest])]
    if all(note.score.coverage < _SELF_CONTAINED for note in holding):
        holding = [*holding, nearest]
    return list({note.section.key: note for note in holding}.values())


def _leading_to(note: Found, earlier: Sequence[Found]) -> list[Changed]:
    """The stretches of earlier notes that a note was taken to replace."""
    changes = (c for one in earlier for passage in one.section.passages for c in passage.changed)
    return [change for change in changes if change.successor == note.section.key]


def _hedges(text: str) -> bool:
    return not (vocabulary.stems("hedge") | lexicon.stems("unsure")).isdisjoint(
        map(stem, words(text))
    )


def _alike(a: Found, b: Found) -> float:
    return 0.0 if a.vector is None or b.vector is None else similarity(a.vector, b.vector)


def _margin(question: str, cited: Sequence[Found]) -> float:
    """Whether the reader of documents finds any answer in the notes, old or new."""
    text = " ".join(map(_readable, sorted(cited, key=lambda note: note.section.key)))
    best = reader.read(f"{question}?", [text])[0].best(0, len(text))
    return max(best[2] if best else _LEAST_MARGIN, _LEAST_MARGIN)


def _pending(thread: Sequence[Found], values: list[_Value], cited: list[Found]) -> list[Found]:
    """The later notes that may replace a value, which is then never shown without them."""
    links = (change for value in values for change in value.changes if change.verdict == "unsure")
    keys = {link.successor for link in links if link.confidence >= _POSSIBLE}
    return [note for note in thread if note.section.key in keys and note not in cited]


def _warning(note: Found) -> str:
    return f"A later note, of {note.section.added_at[:10]}, may change this: {note.layout.text}"


def _share_words(a: str, b: str) -> bool:
    return a == b or not set(terms(a)).isdisjoint(terms(b))
