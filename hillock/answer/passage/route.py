"""Propose answers from documents: a short value that the readers point at, or a section itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hillock.answer import quoting, threads
from hillock.answer.candidates import Found
from hillock.answer.confidence import Proposal
from hillock.answer.gate import Probe
from hillock.answer.layout import Layout
from hillock.answer.passage import polar, reading, signals, spans, vetoes
from hillock.answer.passage.finding import Finding
from hillock.answer.passage.parsed import Parsed, parse_question
from hillock.answer.passage.query import Query
from hillock.answer.passage.tidying import tidied
from hillock.evidence import Evidence
from hillock.models import pointer
from hillock.results import Citation

_LEAST_RELEVANCE = -8.0  # the ranker's logit under which no reader is run
_LEAST_MARGIN = -6.0  # below this no other signal has rescued a span
_WHOLE_HEADING = 0.9  # a heading that holds this much of a question is what it asks for
_CLOSE_RIVAL = 2.0  # how near another source's margin must be for it to be shown too
_SAME_SPAN = 0.3  # the third reader is the worst judge of a span's edges
_MAX_STATEMENT_WORDS = 30


def propose(probe: Probe, query: Query, ranked: Sequence[Found]) -> list[Proposal]:
    ranked = [found for found in ranked if found.relevance > _LEAST_RELEVANCE]
    if not ranked:
        return []
    best = ranked[0]
    parsed = parse_question(query, tidied(query.text, [best.section.heading, best.layout.text]))
    reads = reading.best_sections(parsed, ranked)
    read = max(reads, key=lambda one: one.rank(query.wants in ("value", "either")))
    quotable = _is_quotable(query, read.found)
    if not quotable and read.margin < _LEAST_MARGIN:
        return []
    rivals = [one for one in reads if one is not read]
    read = reading.up_to_date(parsed, read)
    pointing, second = reading.second_opinion(parsed, read)
    shared = signals.of_section(probe, parsed, read, pointing)
    proposals: list[Proposal] = []
    if query.wants == "yes or no":
        proposals += _yes_or_no(probe, parsed, read, shared)
    elif query.wants != "section":
        everywhere = [finding for one in (read, *rivals) for finding in one.findings[:2]]
        for finding in _spans(read, second, reading.third_opinion(parsed, read)):
            measured = shared | signals.of_span(probe, finding, read, second, everywhere)
            value = _value(finding, measured, everywhere)
            proposals.append(replace(value, veto="superseded") if read.outdates(finding) else value)
    if quotable:
        proposals += _section(probe, parsed, read, ranked, shared)
    return proposals


def _is_quotable(query: Query, found: Found) -> bool:
    """A paragraph of running prose is no answer to "What …?". A headed part or a list may be."""
    speakers = {passage.speaker for passage in found.section.passages if passage.speaker}
    if (speakers and query.wants == "either") or (len(speakers) > 1 and query.wants != "section"):
        return False  # a stretch of chat holds several people's words
    if query.wants != "either" or query.personal:
        return query.wants != "value"
    kinds = {passage.kind for passage in found.section.passages}
    return " > " in found.section.heading or not kinds.isdisjoint({"list", "item", "row", "code"})


def _section(
    probe: Probe,
    parsed: Parsed,
    read: reading.Read,
    ranked: Sequence[Found],
    shared: dict[str, float],
) -> Iterator[Proposal]:
    others = [found for found in ranked if found.section.key != read.found.section.key]
    focus = read.findings[0].passage.id if read.findings else None
    if quoted := quoting.evidence(probe, read.found, others, focus):
        wants = parsed.query.wants
        measured = shared | {
            "open": float(wants == "either"),
            "keywords": float(wants == "keywords"),
            "polar": float(wants == "yes or no"),
            "holds": pointer.holds_answer(read.window.text, parsed.doc.text),
        }
        first = wants == "reason" or (wants != "yes or no" and shared["heading"] > _WHOLE_HEADING)
        veto = vetoes.of_section(parsed, read.window.text, read.findings[:1])
        yield Proposal("section", quoted, measured, veto, precedence=2 if first else 0)


def _spans(read: reading.Read, second: Finding | None, third: Finding | None) -> list[Finding]:
    """The first reader's best span, and the others' where they differ."""
    spans = [one for one in read.findings[:1] if one.margin > _LEAST_MARGIN]
    for other, limit in ((second, 1.0), (third, _SAME_SPAN)):
        if other and all(signals.overlap(one.span.text, other.span.text) < limit for one in spans):
            spans.append(other)
    return spans


def _value(finding: Finding, measured: dict[str, float], others: Sequence[Finding]) -> Proposal:
    finding = spans.in_one_cell(finding)
    parts = [part for part in spans.parts(finding) if not vetoes.untrue(part)] or [finding]
    values = tuple(part.span.text.strip(" ,;:") for part in parts)
    rivals = [
        other.citation
        for other in others
        if other.found.section.source != finding.found.section.source
        if other.margin > max(finding.margin - _CLOSE_RIVAL, 0)
        if not signals.overlap(other.span.text, finding.span.text) and not vetoes.veto(other)
    ][:1]
    evidence = Evidence(
        finding.parsed.query.text,
        values,
        _sentence(finding, values) or threads.statement(values),
        (_with_its_block(finding), *rivals),
        "passage",
        0.0,
        notes=tuple(f"Another source may disagree: {rival.quote}" for rival in rivals),
        verbatim=finding.passage.kind == "code" or values[0].startswith("-"),
    )
    return Proposal("value", evidence, measured, vetoes.veto(finding), 1)


def _yes_or_no(
    probe: Probe, parsed: Parsed, read: reading.Read, shared: dict[str, float]
) -> Iterator[Proposal]:
    question = polar.split(parsed)
    if question is None or not read.window.places:
        return
    nearest = read.found.narrowed(probe, 0)
    whole = Finding(parsed, read.found, nearest.section.passages[0], 0, 0, "", 0.0)
    denied = polar.is_denied(question, whole)
    allows = parsed.query.allows | ({"denied"} if denied else set())
    query = replace(parsed.query, kind="", allows=allows)
    opened = parse_question(query, question.open_question(denied))
    again = reading.read(opened, nearest)
    for finding in again.findings:
        pointing, second = reading.second_opinion(opened, again)
        measured = signals.of_section(probe, opened, again, pointing) | {
            "relevance": shared["relevance"]
        }
        one = _value(finding, measured | signals.of_span(probe, finding, again, second, ()), ())
        veto = one.veto or polar.mismatch(question, finding)
        word = "no" if denied else "yes"
        statement = f"{word.title()}. {_sentence(finding, ())}".strip()
        evidence = replace(
            one.evidence, question=parsed.query.text, values=(word,), statement=statement
        )
        yield replace(one, evidence=evidence, veto=veto)


def _sentence(finding: Finding, values: Sequence[str]) -> str:
    """The sentence itself, unless it would bury the answer or repeat what was corrected."""
    sentence = " ".join(finding.sentence.split())
    brief = len(sentence.split()) <= _MAX_STATEMENT_WORDS and len(values) <= 1
    plain = finding.passage.kind != "code" and not finding.passage.replaced
    return sentence if plain and brief and all(value in sentence for value in values) else ""


def _with_its_block(finding: Finding) -> Citation:
    """A sentence that leads in to code is quoted with it, and code with its lead-in."""
    passages = finding.found.section.passages
    at = passages.index(finding.passage)
    start = at - (at > 0 and passages[at].kind == "code" and not passages[at - 1].replaced)
    end = at + 1 + any(passage.kind == "code" for passage in passages[at + 1 : at + 2])
    if end - start == 1:
        return finding.citation
    return finding.found.section.citation(Layout(passages[start:end]).text, passages[start])
