"""Propose the value that holds after a thread of notes, with its signals and hard checks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from hillock.answer import checks, gather
from hillock.answer.calculating.calculator import OVER_MANY
from hillock.answer.confidence import Proposal
from hillock.answer.facts.exact import Stated
from hillock.answer.gate import Probe
from hillock.answer.gather import Gathered, title
from hillock.answer.inquiry import Inquiry
from hillock.answer.reading import days, documents, likeness, rereading, threads
from hillock.answer.reading.days import Viewpoint
from hillock.answer.reading.pointing import SURE, Pointed, Value, bounded
from hillock.answer.reading.rereading import NOTE_CHARS, Opinion
from hillock.answer.reading.turns import Talk
from hillock.english import amounts, dates
from hillock.english.text import share_words, stem, words
from hillock.evidence import Evidence
from hillock.store import facts
from hillock.store.sections import Changed
from hillock.vsa.encoder import similarity

_POSSIBLE = 0.5  # from this chance of having been replaced, a value is shown with the later note
_SELF_CONTAINED = 0.6  # the share of the question that a note must hold to be cited alone
_AS_GOOD = 0.7  # the share of the best score from which a note is on the same matter
_HAS_PASSED = "That was a plan, and its day has passed."
_SPEECH = re.compile(r"\b(?:say|says|said|tells? \w+|told \w+|thinks?|reckons?):?(?: that)? ", re.I)


def propose(inquiry: Inquiry, stated: Stated, others: Sequence[Proposal]) -> list[Proposal]:
    """One for each reading. What a document offers is read first, so that a note may outdate it."""
    c, probe = inquiry.c, inquiry.probe
    thread = threads.thread(c, probe, inquiry.notes, inquiry.tellers)
    leads = documents.leads(inquiry, others)
    later = gather.weighed(
        c, probe, (key for one in leads for key in threads.successors(c, one.section))
    )
    if not (thread or later or inquiry.asked.form == "whether"):
        leads = []
    unique = {one.section.key: one for one in (*stated.sentences(), *leads, *later, *thread)}
    talk = Talk(inquiry)
    thread = talk.joined(gather.oldest_first([*unique.values()][: threads.MAX_NOTES + 1]))
    thread = rereading.narrowed(probe, thread)
    view = Viewpoint(inquiry, thread)
    shown = view.shown(thread)
    opinions = rereading.opinions(inquiry, shown, view) if shown else []
    if view.coming and view.day == inquiry.today and all(one.pointed.score < 0 for one in opinions):
        view.day = date.max  # nothing holds yet, or the question is about the change itself
        opinions = rereading.opinions(inquiry, view.shown(thread), view)
    counted = next((one for one in others if one.kind == "computed"), None)
    found = [talk.checked(_proposal(inquiry, stated, view, one, counted)) for one in opinions]
    # Where the document's own sentence answers, its reader has the say.
    quotes = {one.citation for one in leads}
    return [
        one
        if one.evidence.values[0] in ("yes", "no") or one.evidence.citations[0] not in quotes
        else replace(one, precedence=0, veto=one.veto or "left to the document")
        for one in found
    ]


def _proposal(
    inquiry: Inquiry, stated: Stated, view: Viewpoint, opinion: Opinion, counted: Proposal | None
) -> Proposal:
    """`counted` is what the calculator made of the question, if it found events or plans."""
    if not (inquiry.asked.past or view.is_of_past):
        opinion = opinion._replace(pointed=_without_one_offs(opinion.pointed))
    thread, pointed = opinion.thread, opinion.pointed
    holding = pointed.holding(thread)
    own, cited = holding[-1], _cited(inquiry, thread, holding[::-1] if pointed.polar else holding)
    answers = (
        (pointed.polar,)
        if pointed.polar
        else tuple(_worded(inquiry, value) for value in pointed.values)
    )
    pending = _pending(opinion, cited)
    evidence = Evidence(
        inquiry.text,
        answers,
        f"{pointed.polar.title()}." if pointed.polar else ", ".join(answers),
        tuple(note.citation for note in (*cited, *pending)),
        "passage",
        0.0,
        notes=(*map(_warning, pending), *_remarks(inquiry, view, pointed, own)),
    )
    signals = {
        **_of_reader(pointed, thread.index(own)),
        **_of_notes(Probe(view.question, inquiry.probe.rarity), thread, own, cited),
        **_of_store(pointed, thread, own, view),
        **opinion.signals,
        "fact_agrees": float(stated.agree_with(pointed.answers)),
        "over_many": inquiry.wanted.chance
        * (inquiry.wanted.operation in (*OVER_MANY, "agenda", "tasks")),
        "counted": float(counted is not None),
    }
    outdated = tuple(value.text for value in pointed.outdated if not view.is_of_past)
    return Proposal(
        "thread",
        evidence,
        signals,
        _veto(inquiry, stated, view, opinion, own, cited)
        or _one_of_many(inquiry, pointed, counted),
        9,
        outdated,
    )


def _without_one_offs(pointed: Pointed) -> Pointed:
    """ "Met at the cafe this once" adds no place to where they meet."""
    events = [one for one in pointed.values if one.part and one.part.kind == "event"]
    states = tuple(one for one in pointed.values if one not in events)
    is_weak = events and states and max(v.score for v in events) < min(v.score for v in states)
    return (
        replace(pointed, values=states, score=min(v.score for v in states)) if is_weak else pointed
    )


def _veto(
    inquiry: Inquiry,
    stated: Stated,
    view: Viewpoint,
    opinion: Opinion,
    own: Gathered,
    cited: Sequence[Gathered],
) -> str | None:
    pointed, asked = opinion.pointed, inquiry.asked
    # A "yes" or "no" points at nothing, so it rests on the whole of its note.
    values = pointed.values or (Value(own, 0, len(own.layout.text)),)
    own_text, read = (
        " ".join(title(n.section, inquiry.text) + n.layout.searchable for n in notes)
        for notes in ([own], cited)
    )
    if not view.is_of_past and any(value.is_replaced(view.day) for value in pointed.values):
        return "superseded"
    if any(c.verdict == "replaced" and not c.since for v in pointed.values for c in v.changes):
        return "superseded"  # it was a mistake, and never held
    if (
        pointed.polar == "yes"
        and not view.is_of_past
        and any(share_words(own.layout.text[a:b], inquiry.text) for a, b in own.layout.replaced)
    ):
        return "superseded"
    if pointed.polar:
        nearest = own.narrowed(inquiry.probe, 0).layout
        doubts = nearest.doubts_at(0, len(nearest.text)) - (
            {"denied"} if pointed.polar == "no" else set()
        )
        if own.section.is_note:  # there the reader judges all but a rumour that stands alone
            doubts &= set() if own.layout.parts else {"hedged"}
        if why := documents.doubted(asked, doubts):
            return why
    elif pointed.score < 0 and not view.is_of_past and _is_in_doubt(pointed):
        return "in doubt"
    plans = [value.part for value in pointed.values]
    if pointed.polar:
        plans = [*own.layout.parts] * (len(own.layout.parts) == 1)
    elif inquiry.wanted.operation != "next" or asked.past:
        plans = []
    if any(days.has_passed(part, inquiry.today) for part in plans):
        return _HAS_PASSED
    if (asked.form == "whether" and not asked.has("or")) != bool(pointed.polar) and (
        asked.form != "terse" and not asked.has("or")
    ):
        return checks.WRONG_KIND
    if namesakes := checks.namesakes(inquiry, [note.layout.text for note in opinion.thread]):
        return namesakes
    if own.section.source_kind == "import" and not stated.agree_with(pointed.answers):
        return "not what was asked"
    if any(
        p.id in stated.reversed_in
        for value in values
        for p, _, _ in value.note.layout.within(value.start, value.end)
    ):
        return "roles reversed"
    if not (asked.negated or asked.past) and any(_is_denied(inquiry, v) for v in pointed.values):
        return "denied"
    read += f" {inquiry.time_words}" * (view.question != inquiry.text)  # the day is dealt with
    if unfit := checks.other_name(inquiry, own_text, read, loosely=not own.section.is_note):
        return (
            None if pointed.polar == "no" and _denies_another(inquiry, own_text, unfit) else unfit
        )
    if pointed.polar == "no":  # "Is it 4821?" can be denied by notes that have another number
        return None
    every = " ".join([read, *(note.layout.searchable for note in opinion.thread)])
    unfit = (
        None
        if pointed.polar
        else checks.repeats(asked, pointed.answers)
        or checks.other_level(asked, pointed.answers, own_text)
    )
    return unfit or checks.other_number(view.question, every)


def _one_of_many(inquiry: Inquiry, pointed: Pointed, counted: Proposal | None) -> str | None:
    """One event is a total only if it says so, or the calculator found no other."""
    operation = inquiry.wanted.operation
    is_lone = (
        counted and counted.signals.get("alone") and not (counted.veto or counted.evidence.notes)
    )
    if operation == "sum" and counted and is_lone and counted.evidence.values == pointed.answers:
        return None
    totals = (amounts.is_so_far(one.note.layout.text, one.start) for one in pointed.values)
    if operation in ("count", "sum") and all(totals):
        return None
    is_worked_out = operation in OVER_MANY or (
        counted and (operation == "value" or (operation == "list" and inquiry.period))
    )
    is_event = any(value.part and value.part.kind == "event" for value in pointed.values)
    return checks.PART_OF_A_WHOLE if is_worked_out and is_event else None


def _is_in_doubt(pointed: Pointed) -> bool:
    """Whether a value is only hearsay, or may have been replaced."""
    return any(
        "hedged" in value.note.layout.doubts_at(value.start, value.end)
        or any(
            c.verdict == "unsure" and c.confidence > _POSSIBLE for c in value.note.layout.changed
        )
        for value in pointed.values
    )


def _is_denied(inquiry: Inquiry, value: Value) -> bool:
    """Whether a value is just what a whole sentence denies: "Orla no longer likes figs"."""
    return any(
        fact.stance == "denied" and fact.object and share_words(fact.object.name, value.text)
        for passage, _, _ in value.note.layout.within(value.start, value.end)
        for fact, _ in facts.stated_in(inquiry.c, passage.id)
    )


def _denies_another(inquiry: Inquiry, own: str, unfit: str) -> bool:
    """ "Is my dentist Abel?" is denied by a note that names someone else, if Abel was ever told."""
    lacking = unfit.partition(": ")[2]
    return unfit.startswith(checks.UNSUPPORTED) and any(
        share_words(lacking, note.layout.text[a:b])
        for note in inquiry.notes
        for a, b in note.layout.replaced
    )


def _worded(inquiry: Inquiry, value: Value) -> str:
    """What someone said is the whole of what they said."""
    if inquiry.asked.form == "what" and _SPEECH.search(f"{inquiry.text} about "):
        passage, start, _ = next(value.note.layout.within(value.start, value.end), (None, 0, 0))
        if (
            passage
            and not passage.replaced
            and (spoken := _SPEECH.search(passage.text[: start + 1]))
        ):
            return passage.text[spoken.end() :].rstrip(".")
    start, end, part = value.start, value.end, value.part
    if inquiry.asked.form == "when" and part and part.time:  # a plan's day comes with its time
        first, last = part.day_start or 0, part.day_end or 0
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    return days.with_its_day(value.note, start, end, inquiry.today)


def _remarks(inquiry: Inquiry, view: Viewpoint, pointed: Pointed, own: Gathered) -> list[str]:
    linked = {change.successor for value in pointed.values for change in value.changes}
    found = []
    for key, note in view.coming.items():
        start = min(part.first_day or "~" for part in note.layout.parts if part.kind == "state")
        if note.section.key == own.section.key and view.day == date.max:
            found.append(f"This holds from {dates.spell(date.fromisoformat(start))}.")
        elif view.day != date.max and (
            key in linked or note.score.total >= _AS_GOOD * own.score.total
        ):
            found.append(f'From {dates.spell(date.fromisoformat(start))}: "{note.layout.text}"')
    if any(days.has_passed(value.part, inquiry.today) for value in pointed.values):
        found.append(_HAS_PASSED)
    return found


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
    probe: Probe, thread: Sequence[Gathered], own: Gathered, cited: Sequence[Gathered]
) -> dict[str, float]:
    read = " ".join(note.layout.searchable for note in cited)
    later = thread[thread.index(own) + 1 :]
    return {
        "long": min(len(own.layout.text) / NOTE_CHARS, 1.0),
        "letters": own.score.letters,
        "meaning": max(note.score.meaning for note in cited),
        "coverage": probe.coverage(read),
        "most_lacking": _most_lacking(probe, read),
        "behind": max(note.score.total for note in thread) - own.score.total,
        "later": max((note.score.total for note in later), default=0.0),
        "later_alike": max((_alike(own, note) for note in later), default=0.0),
    }


def _of_store(
    pointed: Pointed, thread: Sequence[Gathered], own: Gathered, view: Viewpoint
) -> dict[str, float]:
    """What was found when the notes were told."""
    of_past, day = view.is_of_past, view.day.isoformat()

    def surest(changes: Iterable[Changed]) -> float:
        return max(
            (
                one.confidence
                for one in changes
                if one.verdict != "kept" and (one.since or "") <= day
            ),
            default=0.0,
        )

    doubts = {
        why
        for value in pointed.values
        for why in value.note.layout.doubts_at(value.start, value.end)
    }
    return {
        "linked": 0.0 if of_past else surest(c for value in pointed.values for c in value.changes),
        "note_changed": 0.0 if of_past else surest(own.layout.changed),
        "succeeds": surest(
            c for note in thread for c in note.layout.changed if c.successor == own.section.key
        ),
        "doubted": float(not doubts.isdisjoint({"hedged", "denied", "former"})),
        "no_part": float(
            own.section.is_note and any(value.part is None for value in pointed.values)
        ),
        "of_past": float(of_past),
    }


def _most_lacking(probe: Probe, text: str) -> float:
    """The weight of the question's rarest word that the text has nothing like."""
    weights = probe.rarity.weights(probe.stems)
    near = likeness.matches([w for w in words(probe.text) if stem(w) in weights], text)
    return max((weights[stem(word)] * (1 - share) for word, share in near.items()), default=0.0)


def _cited(inquiry: Inquiry, thread: Sequence[Gathered], holding: list[Gathered]) -> list[Gathered]:
    """The notes that an answer rests on: "sorry 5862" says nothing without the one before it."""

    def lacks_name(notes: Sequence[Gathered]) -> bool:
        return bool(
            checks.other_name(inquiry, "", " ".join(note.layout.searchable for note in notes))
        )

    if all(note.score.coverage < _SELF_CONTAINED for note in holding):
        holding = [*holding, max(thread, key=lambda note: note.score.total)]
    if lacks_name(holding):
        holding += [note for note in gather.by_score(thread) if not lacks_name([*holding, note])][
            :1
        ]
    return list({note.section.key: note for note in holding}.values())


def _alike(a: Gathered, b: Gathered) -> float:
    return 0.0 if a.vector is None or b.vector is None else similarity(a.vector, b.vector)


def _pending(opinion: Opinion, cited: list[Gathered]) -> list[Gathered]:
    """The later notes that may replace a value, which is then shown with them."""
    links = (
        change
        for value in opinion.pointed.values
        for change in value.changes
        if change.verdict == "unsure"
    )
    keys = {link.successor for link in links if link.confidence >= _POSSIBLE}
    later = [*(note for note in opinion.thread if note.section.key in keys), *opinion.contested_by]
    return [*{note.section.key: note for note in later if note not in cited}.values()]


def _warning(note: Gathered) -> str:
    return f"A later note, of {note.section.added_at[:10]}, may change this: {note.layout.text}"
