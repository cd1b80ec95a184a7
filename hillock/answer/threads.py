"""Propose the value that holds after a thread of notes, with its signals and hard checks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from hillock.answer import bars, checks, likeness, pointing
from hillock.answer.candidates import Found
from hillock.answer.confidence import Proposal
from hillock.answer.gate import Probe
from hillock.answer.judging import Match
from hillock.answer.pointing import Pointed, Value
from hillock.english import lexicon, vocabulary
from hillock.english.text import share_words, stem, words
from hillock.evidence import Evidence
from hillock.store.sections import Changed
from hillock.vsa.encoder import similarity

_POSSIBLE = 0.2  # from this chance of having been replaced, a value is shown with the later note
_SELF_CONTAINED = 0.6  # the share of the question that a note must hold to be cited alone
_NOTE_CHARS = 400  # of a longer note or a section, only the nearest sentences are read
_SURE = 6.0  # log-odds past this say no more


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
    pointed = pointing.at_answer(thread, probe.text, of_past=of_past)
    if not (answers := pointed.answers):
        return None
    holding = _holding(thread, pointed)
    own, cited = max(holding, key=thread.index), _cited(thread, holding)
    pending = _pending(thread, pointed.values, cited)
    evidence = Evidence(
        probe.text,
        answers,
        f"{pointed.polar.title()}." if pointed.polar else statement(answers),
        tuple(note.citation for note in (*cited, *pending)),
        "passage",
        0.0,
        notes=tuple(_warning(note) for note in pending),
    )
    agrees = any(share_words(match.value, answer) for match in facts for answer in answers)
    signals = {
        **_of_reader(pointed, thread.index(own)),
        **_of_notes(probe, thread, own, cited),
        **_of_store(pointed, thread, own, of_past),
        "fact_agrees": float(agrees),
    }
    is_retired = not of_past and any(value.is_retired for value in pointed.values)
    veto = "superseded" if is_retired else checks.of_notes(probe.text, answers, thread)
    if own.section.source_kind == "import" and not agrees:
        veto = veto or "not what was asked"
    return Proposal("thread", evidence, signals, veto or _bar(pointed, own, barred), precedence=9)


def statement(values: Sequence[str]) -> str:
    return f"The answer is: {', '.join(values).rstrip('.')}."


def _bar(pointed: Pointed, own: Found, barred: Mapping[str, Sequence[bars.Stretch]]) -> str | None:
    # A "yes" or "no" points at nothing, so it rests on the whole of its note.
    values = pointed.values or (Value(own, 0, len(own.layout.text)),)
    for verdict, stretches in barred.items():
        applies = (pointed.polar, verdict) != ("no", "superseded")
        if applies and any(value.is_in(stretches) for value in values):
            return verdict
    return None


def _of_reader(pointed: Pointed, own: int) -> dict[str, float]:
    def bounded(log_odds: float) -> float:
        return min(max(log_odds, -_SURE), _SURE)

    return {
        "score": bounded(pointed.score),
        "rival": bounded(pointed.rival),
        "former": bounded(max((value.former for value in pointed.values), default=-_SURE)),
        "turn": bounded(pointed.turns[own]),
        "later_turn": bounded(max(pointed.turns[own + 1 :], default=-_SURE)),
        "second_try": float(pointed.is_second_try),
        "polar": float(bool(pointed.polar)),
        "several": float(len(pointed.values) > 1),
    }


def _of_notes(
    probe: Probe, thread: Sequence[Found], own: Found, cited: Sequence[Found]
) -> dict[str, float]:
    read = " ".join(note.layout.searchable for note in cited)
    later = thread[thread.index(own) + 1 :]
    return {
        "hedge": float(_hedges(own.layout.text) and not _hedges(probe.text)),
        "letters": own.score.letters,
        "meaning": max(note.score.meaning for note in cited),
        "coverage": probe.coverage(read),
        "most_lacking": _most_lacking(probe, read),
        "behind": max(note.score.total for note in thread) - own.score.total,
        "later": max((note.score.total for note in later), default=0.0),
        "later_alike": max((_alike(own, note) for note in later), default=0.0),
    }


def _of_store(
    pointed: Pointed, thread: Sequence[Found], own: Found, of_past: bool
) -> dict[str, float]:
    """What was found when the notes were told."""

    def surest(changes: Iterable[Changed]) -> float:
        return max((one.confidence for one in changes if one.verdict != "kept"), default=0.0)

    statuses = {status for value in pointed.values for status in value.statuses}
    return {
        "linked": 0.0 if of_past else surest(c for value in pointed.values for c in value.changes),
        "note_changed": 0.0 if of_past else surest(pointing.changes([own])),
        "succeeds": surest(c for c in pointing.changes(thread) if c.successor == own.section.key),
        "doubted": float(not statuses.isdisjoint({"hedged", "denied", "former"})),
    }


def _most_lacking(probe: Probe, text: str) -> float:
    """The weight of the question's rarest word that the text has nothing like."""
    weights = probe.rarity.weights(probe.stems)
    near = likeness.matches([w for w in words(probe.text) if stem(w) in weights], text)
    return max((weights[stem(word)] * (1 - share) for word, share in near.items()), default=0.0)


def _holding(thread: Sequence[Found], pointed: Pointed) -> list[Found]:
    """The notes with the values; for a yes or no, those with which the answer changed."""
    least = min(max(pointed.turns), 0.0)
    turned = [note for note, turn in zip(thread, pointed.turns, strict=True) if turn >= least]
    return [value.note for value in pointed.values] or turned[::-1]


def _cited(thread: Sequence[Found], holding: list[Found]) -> list[Found]:
    """The notes that an answer rests on: "sorry 5862" says nothing without the one before it."""
    if all(note.score.coverage < _SELF_CONTAINED for note in holding):
        holding = [*holding, max(thread, key=lambda note: note.score.total)]
    return list({note.section.key: note for note in holding}.values())


def _hedges(text: str) -> bool:
    return not (vocabulary.stems("hedge") | lexicon.stems("unsure")).isdisjoint(
        map(stem, words(text))
    )


def _alike(a: Found, b: Found) -> float:
    return 0.0 if a.vector is None or b.vector is None else similarity(a.vector, b.vector)


def _pending(thread: Sequence[Found], values: Sequence[Value], cited: list[Found]) -> list[Found]:
    """The later notes that may replace a value, which is then never shown without them."""
    links = (change for value in values for change in value.changes if change.verdict == "unsure")
    keys = {link.successor for link in links if link.confidence >= _POSSIBLE}
    return [note for note in thread if note.section.key in keys and note not in cited]


def _warning(note: Found) -> str:
    return f"A later note, of {note.section.added_at[:10]}, may change this: {note.layout.text}"
