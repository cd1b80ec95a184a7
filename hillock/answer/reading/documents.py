"""Propose answers from documents: a short value that the readers point at, or a section itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from hillock.answer import checks, gather
from hillock.answer.calculating.calculator import OVER_MANY
from hillock.answer.confidence import Proposal
from hillock.answer.facts.exact import Stated
from hillock.answer.gather import Gathered, title
from hillock.answer.inquiry import Inquiry
from hillock.answer.question import Asked
from hillock.answer.reading import days, findings, quoting, signals
from hillock.answer.reading.findings import Finding, Perusal
from hillock.answer.reading.window import cells
from hillock.english import lexicon, periods
from hillock.english.text import share_words
from hillock.evidence import Evidence
from hillock.results import Citation
from hillock.store.layout import Layout

# "reason" is a section if one will do, and else a value. "either" is the other way round, and so
# is "keywords", for which any section will do.
Wants = Literal["value", "section", "keywords", "reason", "either", "yes or no"]

_LEAST_PROMISE = -7.0  # the logit of a section under which no reader is run
_LEAST_MARGIN = -6.0  # below this no other signal has rescued a span
_WHOLE = 0.9  # a heading or a sentence that holds this much of a question is what it asks for
_CLOSE_RIVAL = 2.0  # how near another source's margin must be for it to be shown too
_KEYWORDS = 4  # more words than this, with no question word, are a question with its end left off
_POLAR_CHARS = 300


def propose(inquiry: Inquiry, stated: Stated) -> list[Proposal]:
    ranked = [found for found in inquiry.sections if found.promise > _LEAST_PROMISE]
    if inquiry.as_of or not ranked:
        return []
    wants = _wants(inquiry)
    reads = findings.best_sections(inquiry, ranked)
    read = max(reads, key=lambda one: one.rank)
    quotable = _is_quotable(inquiry, wants, read.found)
    if not quotable and read.margin < _LEAST_MARGIN:
        return []
    shared, proposals = signals.of_section(inquiry, read), []
    everywhere = [finding for one in reads for finding in one.findings[:2]]
    for finding in read.spans(_LEAST_MARGIN) if wants not in ("section", "yes or no") else ():
        measured = shared | signals.of_span(inquiry, finding, read, everywhere)
        veto = "superseded" if read.outdates(finding) else _veto(inquiry, stated, finding, read)
        whole = read.made_whole(inquiry, finding)
        proposals.append(_value(inquiry, finding, whole, measured, veto, everywhere))
    if quotable:
        proposals += _section(inquiry, wants, read, ranked, shared)
    return proposals


def leads(inquiry: Inquiry, proposals: Sequence[Proposal]) -> list[Gathered]:
    """The sentence of a document that notes are to be read after, or that may say yes or no."""
    found = [
        one.basis
        for one in proposals
        if one.basis and (one.passes("eager") or one.veto == "superseded")
    ]
    if inquiry.asked.form == "whether" and not (inquiry.story or inquiry.as_of):
        best = (one for one in inquiry.sections[:1] if one.promise > _LEAST_PROMISE)
        found = [one.narrowed(inquiry.probe, _POLAR_CHARS) for one in best]
    return [gather.as_note(inquiry.probe, one) for one in found[:1]]


def doubted(asked: Asked, doubts: set[str]) -> str | None:
    """Why a clause is not true today, unless the question asks about just that kind."""

    def says(*lists: str) -> bool:
        return any(word.low in lexicon.words(*lists) for word in asked.words)

    def means(*lists: str) -> bool:
        return any(word.stem in lexicon.stems(*lists) for word in asked.words)

    past = asked.past or says("past")
    allowed = {
        "denied": says("negation", "joined_negation") or means("refusing"),
        "hedged": means("hedge", "unsure"),
        "quoted": not says("first_person"),  # its "I" is not the asker's
        "possible": says("modal") or not past,  # a rule answers anything but "did it happen?"
        "former": past,
    }
    return min((why for why in doubts if not allowed.get(why)), default=None)


def _is_personal(inquiry: Inquiry) -> bool:
    """ "Can I", "is our": a pronoun elsewhere may only be part of a title."""
    return bool(inquiry.story) or any(
        verb.among("be", "do", "have", "modal")
        and (after.among("first_person") or after.low == "you")
        for verb, after in pairwise(inquiry.words)
    )


def _wants(inquiry: Inquiry) -> Wants:
    """A question about the past asks for a fact. One about the asker's own case may want a rule."""
    asked, personal = inquiry.asked, _is_personal(inquiry)
    if asked.form == "whether":
        return "either" if asked.has("or") else "yes or no"
    if asked.form == "terse":
        return "keywords" if len(asked.content) <= _KEYWORDS else "either"
    if asked.form == "why":
        return "reason"
    if asked.form == "how" and not (asked.typed or asked.past):
        return "section" if personal or asked.has("to") else "either"
    return "either" if personal or (asked.form in ("what", "where") and not asked.past) else "value"


def _is_quotable(inquiry: Inquiry, wants: Wants, found: Gathered) -> bool:
    """A paragraph of running prose is no answer to "What …?". A headed part or a list may be."""
    passages = found.section.passages
    speakers = {passage.speaker for passage in passages if passage.speaker}
    if (speakers and wants == "either") or (len(speakers) > 1 and wants != "section"):
        return False  # a stretch of chat holds several people's words
    if inquiry.wanted.operation in (*OVER_MANY, "list") and any(
        one.kind == "row" for one in passages
    ):
        return False  # some rows never stand for all
    if wants != "either" or _is_personal(inquiry):
        return wants != "value"
    return " > " in found.section.heading or any(
        one.kind in ("list", "item", "row", "code") for one in passages
    )


def _section(
    inquiry: Inquiry,
    wants: Wants,
    read: Perusal,
    ranked: Sequence[Gathered],
    shared: dict[str, float],
) -> Iterator[Proposal]:
    others = [found for found in ranked if found.section.key != read.found.section.key]
    best = read.findings[:1]
    if not (quoted := quoting.evidence(inquiry.probe, read.found, others)):
        return
    measured = shared | {name: float(wants == name) for name in ("either", "keywords", "yes or no")}
    # A section can give a rule, but not say that something happened, nor give a denied value.
    answering = (f for f in best if f.margin > 0 or inquiry.probe.coverage(f.sentence) > _WHOLE)
    doubts = {why for one in answering for why in one.doubts} & {"denied", "quoted", "no value"}
    veto = doubted(inquiry.asked, doubts) if wants == "either" and not inquiry.story else None
    if wants == "yes or no" and inquiry.words[0].among("past") and not inquiry.story:
        veto = "does not say that it happened"
    veto = veto or (None if inquiry.story else _lacking(inquiry, "", read))
    first = (
        wants == "reason"
        or (wants != "yes or no" and shared["heading"] > _WHOLE)
        or bool(inquiry.story and inquiry.asked.form in ("what", "how"))
    )
    yield Proposal("section", quoted, measured, veto, precedence=2 if first else 0)


def _veto(inquiry: Inquiry, stated: Stated, finding: Finding, read: Perusal) -> str | None:
    if "█" in finding.text:
        return "forgotten"
    if finding.is_replaced and not inquiry.is_of_past:
        return "superseded"
    if _is_the_notes_own_date(finding) and not inquiry.asked.has(*lexicon.words("of_a_file")):
        return "the date of the file itself"
    if finding.passage.id in stated.reversed_in:
        return "roles reversed"
    if (
        cells(finding.passage)
        and inquiry.wanted.operation in (*OVER_MANY, "list")
        and inquiry.wanted.chance > 0.5
    ):
        return checks.PART_OF_A_WHOLE
    return (
        doubted(inquiry.asked, finding.doubts)
        or checks.repeats(inquiry.asked, [finding.text])
        or checks.other_kind(inquiry.asked, finding.text, finding.sentence[: finding.start])
        or (None if inquiry.story else _lacking(inquiry, finding.sentence, read))
    )


def _is_the_notes_own_date(finding: Finding) -> bool:
    """Whether a value is the `date:` of a note's front matter."""
    section = finding.found.section
    is_field = finding.passage.kind == "field" and section.source.endswith((".md", ".org"))
    return is_field and bool(section.dated) and finding.text.startswith(section.dated or "")


def _lacking(inquiry: Inquiry, sentence: str, read: Perusal) -> str | None:
    """The question has a name or a number that the section and its heading lack."""
    text = read.window.text
    if (
        sentence and "|" in sentence + text and cells(read.findings[0].passage)
    ):  # another row is another matter
        text = title(read.found.section, inquiry.text) + sentence
    unfit = checks.other_name(inquiry, sentence, text, loosely=True)
    if (
        unfit
        and unfit.startswith(checks.NEAR_NAME)
        and not checks.other_name(inquiry, text, text, loosely=True)
    ):
        unfit = None  # the section has both names
    return unfit or checks.other_number(inquiry.text, text)


def _value(
    inquiry: Inquiry,
    finding: Finding,
    whole: Sequence[Finding],
    measured: dict[str, float],
    veto: str | None,
    others: Sequence[Finding],
) -> Proposal:
    parts = [part for part in whole if not doubted(inquiry.asked, part.doubts)] or [finding]
    values = tuple(part.text.strip(" ,;:") for part in parts)
    if day := finding.day:
        values = tuple(periods.resolved(value, day) for value in values)
    for part in finding.passage.parts if finding.passage.kind == "plan" else ():
        if finding.written.overlaps(part.day_start or 0, part.day_end or 0):
            values = (days.scheduled(finding.passage, part, inquiry.today),)
    rivals = [
        other.citation
        for other in others
        if other.found.section.source != finding.found.section.source
        if other.margin > max(finding.margin - _CLOSE_RIVAL, 0)
        if not (share_words(other.text, finding.text) or other.doubts or other.is_replaced)
    ][:1]
    evidence = Evidence(
        inquiry.text,
        values,
        ", ".join(values),
        (_with_its_block(finding), *rivals),
        "passage",
        0.0,
        notes=tuple(f"Another source may disagree: {rival.quote}" for rival in rivals),
        verbatim=finding.passage.kind == "code" or values[0].startswith("-"),
    )
    return Proposal("value", evidence, measured, veto, 1, basis=finding.alone)


def _with_its_block(finding: Finding) -> Citation:
    """A sentence that leads in to code is quoted with it, and code with its lead-in."""
    passages = finding.found.section.passages
    at = passages.index(finding.passage)
    start = at - (at > 0 and passages[at].kind == "code" and not passages[at - 1].replaced)
    end = at + 1 + any(passage.kind == "code" for passage in passages[at + 1 : at + 2])
    if end - start == 1:
        return finding.citation
    return finding.found.section.citation(Layout(passages[start:end]).text, passages[start])
