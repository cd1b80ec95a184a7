"""Answer with the current notes and passages on a topic, or on each of two that are compared."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from hillock.answer import gather
from hillock.answer.facts import profile
from hillock.answer.gate import Probe
from hillock.answer.gather import Gathered
from hillock.answer.inquiry import Inquiry
from hillock.english import lexicon
from hillock.english.sentence import addressed, is_plural
from hillock.english.text import terms
from hillock.evidence import Evidence, Refusal
from hillock.results import Citation, Working
from hillock.store.layout import Layout, marked

_ON_TOPIC, _NEAR_TOPIC = 0.75, 0.2  # the share of a topic's words that a text has
_NOTES, _PASSAGES, _PASSAGE_CHARS = 20, 4, 300
_MORE = "There {} more, which a search lists."
_COMPARES = re.compile(
    r"(?:what (?:is|are) the )?differences? between (.+) and (.+)"
    r"|how (?:do|does|is|are) (.+?) (?:and (.+) )?(?:differ|different|compare)"
    r"(?: (?:from|to|with) (.+))?"
    r"|compare (.+) (?:and|with|to) (.+)",
    re.I,
)
_QUOTES_ANOTHER = re.compile(
    r"what (?:did|does|has) (?!(?:i|we|you) ).+ (?:say|said|think)\b", re.I
)


class Group(NamedTuple):
    cited: list[Citation]  # with what was replaced marked as that
    more: str = ""  # what to say if these are not all


def on_a_topic(inquiry: Inquiry) -> Evidence | None:
    if _QUOTES_ANOTHER.match(inquiry.text):
        return None
    opens = [word.end for word in inquiry.words[:-1] if word.low in ("about", "on", "regarding")]
    asking = lexicon.stems("framing", "recalling")
    named = [
        word
        for word in inquiry.words
        if word.start >= min(opens, default=0)
        and (word.capital or not (word.stem in asking or word.among("function")))
    ]
    if not named:
        return None
    article = re.search(r"(?i)\b(?:the|my|our) $", inquiry.text[: named[0].start])
    topic = inquiry.text[article.start() if article else named[0].start : named[-1].end]
    return _listing(inquiry, {topic: _group(inquiry, topic)})


def made_whole(inquiry: Inquiry, verdict: Evidence | Refusal) -> Evidence | Refusal:
    """Facts are not all that is known, a row is no comparison, and one note is not "the rules"."""
    found = verdict if isinstance(verdict, Evidence) else None
    wants_all = any(profile.wanted(inquiry.words, link) == "all" for link in inquiry.links)
    compared = _COMPARES.fullmatch(inquiry.text)
    plural = re.fullmatch(r"(?i)what are (?:all )?(.+)", inquiry.text)
    if not (wants_all or compared or (plural and inquiry.tellers)):
        return verdict  # before the reader is asked anything, which a fact must not wait for
    if inquiry.as_of or (found and found.working) or inquiry.is_of_past:
        return verdict
    if wants_all:
        return (bool(inquiry.notes) and on_a_topic(inquiry)) or verdict
    if compared:
        sides = list(filter(None, compared.groups()))
        quote = found.citations[0].quote if found and " | " not in found.citations[0].quote else ""
        if len(sides) == 2 and not set(terms(" ".join(sides))) <= set(terms(quote)):
            return _listing(inquiry, {side: _group(inquiry, side) for side in sides}) or verdict
    elif plural:
        if not is_plural(inquiry.words[-1].low) or not inquiry.notes:
            return verdict
        group = _group(inquiry, plural[1], only_notes=True)
        if found is None:
            return (len(group.cited) > 1 and _listing(inquiry, {plural[1]: group})) or verdict
        uncited = {one.passage for one in group.cited} - {one.passage for one in found.citations}
        if uncited or (group.cited and group.more):
            return replace(found, notes=(*found.notes, _MORE.format("may be")))
    return verdict


def _group(inquiry: Inquiry, topic: str, only_notes: bool = False) -> Group:
    """The notes in their order, without those of which nothing holds, and then the passages."""
    probe = Probe(re.sub(r"(?i)^(?:my|our) ", "", topic), inquiry.probe.rarity)
    if not probe.stems:
        return Group([])
    near = gather.admitted(inquiry.c, probe, inquiry.source_ids, pool=2 * _NOTES)
    near = [one for one in near if one.section.is_note or not only_notes]
    found = [one for one in near if one.score.coverage >= _ON_TOPIC]
    notes = [one for one in found if one.section.is_note and _partly_holds(one)]
    notes.sort(key=lambda one: one.section.age)
    passages = gather.ranked(topic, [one for one in found if not one.section.is_note])
    shown = [_on(probe, one) for one in passages[:_PASSAGES]]
    cited = [
        one.section.citation(marked(one.layout.text, one.layout.replaced), one.section.passages[0])
        for one in (*notes[-_NOTES:], *sorted(shown, key=lambda one: one.section.key))
    ]
    if len(notes) > _NOTES or len(passages) > _PASSAGES:
        return Group(cited, _MORE.format("is"))
    # A kind of thing, such as "preferences", need not be named in each note of that kind.
    unsure = only_notes and any(_NEAR_TOPIC <= one.score.coverage < _ON_TOPIC for one in near)
    return Group(cited, _MORE.format("may be") * unsure)


def _partly_holds(note: Gathered) -> bool:
    stale = note.layout.replaced
    return not stale or any(
        all(part.end <= start or end <= part.start for start, end in stale)
        for part in note.layout.parts
    )


def _on(probe: Probe, found: Gathered) -> Gathered:
    """Of a table, the rows that name the topic. Of prose, the sentences around the nearest."""
    rows = tuple(
        row
        for row in found.section.passages
        if row.kind == "row" and probe.coverage(row.text) >= _ON_TOPIC
    )
    if rows and len(Layout(rows).text) <= _PASSAGES * _PASSAGE_CHARS:
        return replace(found, section=replace(found.section, passages=rows))
    return found.narrowed(probe, _PASSAGE_CHARS)


def _listing(inquiry: Inquiry, groups: Mapping[str, Group]) -> Evidence | None:
    """None unless something is known of each. The statement says which citations are whose."""
    if not all(group.cited for group in groups.values()):
        return None
    cited = tuple(dict.fromkeys(one for group in groups.values() for one in group.cited))
    lines = []
    for topic, group in groups.items():
        numbers = ", ".join(str(cited.index(one) + 1) for one in group.cited)
        lines.append(
            f"On {addressed(topic)}: {_counted(group.cited)}{f' ({numbers})' * (len(groups) > 1)}."
        )
    return Evidence(
        inquiry.text,
        tuple(one.quote for one in cited),
        "\n".join(lines),
        cited,
        "computed",
        1.0,
        notes=tuple(dict.fromkeys(group.more for group in groups.values() if group.more)),
        verbatim=True,
        working=Working("about", " and ".join(groups), len(cited)),
    )


def _counted(cited: Sequence[Citation]) -> str:
    notes = sum(one.told is not None for one in cited)
    counts = {"note": notes, "passage": len(cited) - notes}
    return " and ".join(f"{n} {noun}{'s' * (n > 1)}" for noun, n in counts.items() if n)
