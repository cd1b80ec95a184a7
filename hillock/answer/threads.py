"""Propose the value that holds after a thread of notes, with its signals and hard checks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from hillock.answer import checks, likeness, pointing, rereading
from hillock.answer.candidates import Found
from hillock.answer.confidence import Proposal
from hillock.answer.exclusions import Excluded
from hillock.answer.gate import Probe
from hillock.answer.judging import Match
from hillock.answer.pointing import SURE, Pointed, Value, bounded
from hillock.answer.rereading import Further, Opinion
from hillock.english import lexicon
from hillock.english.text import share_words, stem, words
from hillock.evidence import Evidence
from hillock.store.sections import Changed
from hillock.vsa.encoder import similarity

_POSSIBLE = 0.2  # from this chance of having been replaced, a value is shown with the later note
_SELF_CONTAINED = 0.6  # the share of the question that a note must hold to be cited alone


def propose(
    probe: Probe,
    thread: Sequence[Found],
    further: Further,
    facts: Sequence[Match],
    excluded: Callable[[Sequence[Found]], Excluded],
    *,
    of_past: bool,
) -> list[Proposal]:
    """One for each reading. `facts` are those that match the question, as a second witness."""
    return [
        _proposal(probe, opinion, facts, excluded(opinion.thread), of_past)
        for opinion in rereading.opinions(probe, thread, further, of_past)
    ]


def _proposal(
    probe: Probe, opinion: Opinion, facts: Sequence[Match], excluded: Excluded, of_past: bool
) -> Proposal:
    thread, pointed, answers = opinion.thread, opinion.pointed, opinion.pointed.answers
    holding = pointed.holding(thread)
    own, cited = holding[-1], _cited(thread, holding[::-1] if pointed.polar else holding)
    pending = _pending(opinion, cited)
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
        **opinion.signals,
        "fact_agrees": float(agrees),
    }
    is_retired = not of_past and any(value.is_retired for value in pointed.values)
    veto = "superseded" if is_retired else checks.of_notes(probe.text, answers, thread)
    if own.section.source_kind == "import" and not agrees:
        veto = veto or "not what was asked"
    outdated = tuple(value.text for value in pointed.outdated if not of_past)
    return Proposal(
        "thread", evidence, signals, veto or _exclusion(pointed, own, excluded), 9, outdated
    )


def statement(values: Sequence[str]) -> str:
    return f"The answer is: {', '.join(values).rstrip('.')}."


def _exclusion(pointed: Pointed, own: Found, excluded: Excluded) -> str | None:
    # A "yes" or "no" points at nothing, so it rests on the whole of its note.
    values = pointed.values or (Value(own, 0, len(own.layout.text)),)
    for verdict, stretches in excluded.items():
        applies = (pointed.polar, verdict) != ("no", "superseded")
        if applies and any(value.is_in(stretches) for value in values):
            return verdict
    return None


def _of_reader(pointed: Pointed, own: int) -> dict[str, float]:
    return {
        "score": bounded(pointed.score),
        "rival": bounded(pointed.rival),
        "former": bounded(max((value.former for value in pointed.values), default=-SURE)),
        "turn": bounded(pointed.turns[own]),
        "later_turn": bounded(max(pointed.turns[own + 1 :], default=-SURE)),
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


def _cited(thread: Sequence[Found], holding: list[Found]) -> list[Found]:
    """The notes that an answer rests on: "sorry 5862" says nothing without the one before it."""
    if all(note.score.coverage < _SELF_CONTAINED for note in holding):
        holding = [*holding, max(thread, key=lambda note: note.score.total)]
    return list({note.section.key: note for note in holding}.values())


def _hedges(text: str) -> bool:
    return not lexicon.stems("hedge", "unsure").isdisjoint(map(stem, words(text)))


def _alike(a: Found, b: Found) -> float:
    return 0.0 if a.vector is None or b.vector is None else similarity(a.vector, b.vector)


def _pending(opinion: Opinion, cited: list[Found]) -> list[Found]:
    """The later notes that may replace a value, which is then never shown without them."""
    values = opinion.pointed.values
    links = (change for value in values for change in value.changes if change.verdict == "unsure")
    keys = {link.successor for link in links if link.confidence >= _POSSIBLE}
    later = [*(note for note in opinion.thread if note.section.key in keys), *opinion.contested_by]
    return [*{note.section.key: note for note in later if note not in cited}.values()]


def _warning(note: Found) -> str:
    return f"A later note, of {note.section.added_at[:10]}, may change this: {note.layout.text}"
