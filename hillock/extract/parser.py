"""The default extractor: sentences and their claims, from spaCy's dependency parse."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from itertools import islice

from hillock.documents.document import Block
from hillock.documents.shapes import BOX
from hillock.english import dates, lexicon, names
from hillock.english.names import USER
from hillock.english.text import is_quoted, words
from hillock.english.wholeness import Triple, are_whole
from hillock.extract import numbering, records, speakers, ticks, trees
from hillock.extract.claims import Sentence
from hillock.extract.coreference import Context, Recent
from hillock.extract.phrases import Phrases
from hillock.extract.retractions import revised
from hillock.extract.stance import Stances
from hillock.extract.statements import Statements
from hillock.extract.units import Unit
from hillock.extract.words import FINITE, MAX_WORDS, Line, Word, lines

_BATCH = 64  # units parsed together
_ITEM = re.compile(r"(?<=\n)(?:-|\d+\.) (.+?)[,;.]?$", re.MULTILINE)
_REJECTED = re.compile(r"(?:, not|,? rather than|,? instead of) (?P<value>(?:[^,]|,\d)+?)\.?$")
_LEAD_IN = re.compile(r"(?P<lead>[^\d:]{1,50}?)(?::|,| [-–—]) +(?=\S)")


def read_units(units: Iterable[Unit], title: str, dated: date | None) -> Iterator[list[Sentence]]:
    """The sentences of each unit of a document."""
    return numbering.around(lambda bare: read_bare_units(bare, dated), units)


def read_bare_units(units: Iterable[Unit], dated: date | None) -> Iterator[list[Sentence]]:
    """The same, for units whose items have had their numbers taken off."""
    remaining = iter(units)
    while batch := list(islice(remaining, _BATCH)):
        split = [[_lines(block) for block in unit] for unit in batch]
        if prose := [line for unit in split for block in unit for line in block]:
            trees.parse(prose)
        for unit, parsed in zip(batch, split, strict=True):
            if len(unit) == 1 and unit[0].kind == "row":
                yield [records.row(unit[0])]
                continue
            context, found = Context(records.the_subject(unit)), []
            for index, (block, sentences) in enumerate(zip(unit, parsed, strict=True)):
                day = next(filter(None, map(_day, (block.text, *reversed(block.headings)))), dated)
                read = _read_block(block, sentences, context, block.said or day)
                read = ticks.undone([records.with_aliases(s, block) for s in read], block)
                found += [replace(_checked(one, bool(block.speaker)), block=index) for one in read]
            yield found


def read_statement(text: str, today: date, recent: Recent, own: bool) -> list[Sentence]:
    """The sentences of something told. With `own`, "I" is the memory's owner."""
    found = [_without_old_value(_trimmed(line)) for part in _parts(text) for line in part]
    trees.parse(found)
    context = Context(recent)
    day = _day(text) or today
    return [_checked(_read_told(line, context, own, day), told=True) for line in found]


def _checked(sentence: Sentence, told: bool) -> Sentence:
    """With its claims marked as whole, if they give it back. A field's are marked already."""
    claims = sentence.claims
    if not claims or claims[0].extractor == "table" or not all(one.confidence for one in claims):
        return sentence
    text = (
        sentence.text[line.end() :]
        if (line := dates.DATELINE.match(sentence.text))
        else sentence.text
    )
    text = " " * (len(sentence.text) - len(text)) + text
    for claim in claims:  # "yesterday" is given back as a date
        for value in (claim.object, *(value for _, value in claim.qualifiers)):
            if (
                value
                and value.kind == "date"
                and dates.RELATIVE.search(text, value.start, value.end)
            ):
                text = text[: value.start] + " " * (value.end - value.start) + text[value.end :]
    triples = [
        Triple(one.subject.name, one.subject.proper, one.predicate, one.values, one.stance, one.cue)
        for one in claims
    ]
    roles = " ".join(m.role for one in claims for m in (one.subject, one.object) if m)
    if not are_whole(text, sentence.glosses, triples, told=told, aliases=roles):
        return sentence
    return replace(sentence, claims=tuple(replace(one, is_whole=True) for one in claims))


def _parts(text: str) -> Iterator[list[Line]]:
    for match in re.finditer(r"[^\n]+", text):
        yield [replace(line, offset=line.offset + match.start()) for line in lines(match[0])]


def _read_told(line: Line, context: Context, own: bool, day: date) -> Sentence:
    sentence = _read(line, context, USER * own, True, day)
    label = line.text.partition(": ")[0]
    spoken = any(word.tag in FINITE for word in line.words) or line.words[0].start > 0
    if spoken or label == line.text or len(words(label)) > 4:
        return sentence
    return replace(records.field(line.text), offset=line.offset)


def _lines(block: Block) -> list[Line]:
    if block.kind in ("row", "code", "plan"):
        return []
    if block.kind != "list":
        box = BOX.match(block.text)
        return [
            _trimmed(one, box.end() if box and not one.offset else 0) for one in lines(block.text)
        ]
    # The lead-in and its items are read as one sentence, in which each item is one word.
    lead = block.text.partition(":\n")[0]
    *found, last = list(lines(lead)) or [Line("", 0, [])]
    text, joined = block.text[last.offset :], last.words
    items = list(_ITEM.finditer(text))
    for item in items[:MAX_WORDS]:
        if item is not items[0]:
            joined.append(Word("and", item.start(), item.start() + 1, "and"))
        joined.append(Word(item[1], *item.span(1), "books", item[1].istitle()))
    for index, word in enumerate(joined):
        word.i = index
    return [*found, Line(text, last.offset, joined)] if items else list(lines(block.text))


def _trimmed(line: Line, start: int = 0) -> Line:
    """Hide from the parser an opening that is no part of the clause: "Correction:", a date."""
    start = dateline.end() if (dateline := dates.DATELINE.match(line.text)) else start
    while (lead := _LEAD_IN.match(line.text, start)) and _is_aside(lead["lead"]):
        start = lead.end()
    kept = next(lines(" " * start + line.text[start:], whole=True), None) if start else None
    if kept is None:
        return line
    for word in kept.words:
        word.start, word.end = word.start + kept.offset, word.end + kept.offset
    return Line(line.text, line.offset, kept.words)


def _without_old_value(line: Line) -> Line:
    """Hide the ", not 2 May" of a correction, which the parser takes for a denial of the whole."""
    tail = _REJECTED.search(line.text)
    if not (tail and names.measure(tail["value"])):
        return line
    return replace(line, words=[w for w in line.words if w.start < tail.start()] or line.words)


def _is_aside(text: str) -> bool:
    plain = " ".join(words(text))
    return (
        plain in ("no", "update", "edit", "note", "fyi", "by the way", "remember")
        or plain in lexicon.words("chatter")
        or any(
            plain.endswith(phrase) and len(plain) < len(phrase) + 9
            for phrase in lexicon.phrases("corrects")
        )
    )


def _day(text: str) -> date | None:
    """The day that a dated heading or an opening such as "2021-03-10:" gives."""
    found = dates.DATELINE.match(text + ": ")
    days = dates.period(found["day"]) if found else None
    return days[0] if days and days[0] == days[1] else None


def _read_block(
    block: Block, found: list[Line], context: Context, day: date | None
) -> list[Sentence]:
    if block.kind == "row":
        return [records.row(block)]
    if block.kind in ("code", "plan"):
        return [Sentence(block.text)]
    if block.kind == "field" and not any(
        word.tag in FINITE or (block.writer and word.low == "my")
        for line in found
        for word in line.words
    ):
        box = BOX.match(block.text)
        field = records.field(block.text[box.end() if box else 0 :], block.subject, block.in_title)
        if not block.subject and field.text.partition(":")[0].islower():
            field = replace(field, claims=())  # a setting's key, whose sense is in its heading
        return [numbering.restored(field, box[0] if box else "")]
    if block.speaker:
        return revised([_read_turn(line, block, context, day) for line in found])
    return revised([_read_prose(line, block, context, day) for line in found])


def _read_prose(line: Line, block: Block, context: Context, day: date | None) -> Sentence:
    """In "Dov: I keep goats", and in the later sentences of a quotation, "I" is someone else."""
    label = re.match(r"[A-Z][\w .]{0,30}: ", block.text)
    labelled = label and not (block.writer and block.writer in label[0])
    if labelled or is_quoted(block.text, line.offset):
        return _read(line, context, "", False, day)
    sentence = _read(line, context, speakers.voice(block), False, day)
    return speakers.spoken(sentence, line, block) if block.writer else sentence


def _read_turn(line: Line, block: Block, context: Context, day: date | None) -> Sentence:
    """People hedge and correct themselves in a chat as they do in notes."""
    quoted = is_quoted(block.text, line.offset)
    line, voice = _without_old_value(line), "" if quoted else speakers.voice(block)
    sentence = _read(line, context, voice, False, day, Stances(line, told=True))
    return speakers.spoken(sentence, replace(line, words=[]) if quoted else line, block)


def _read(
    line: Line,
    context: Context,
    speaker: str,
    told: bool,
    day: date | None,
    stances: Stances | None = None,
) -> Sentence:
    phrases = Phrases(line, context, speaker, day, told)
    stances = stances or Stances(line, told)
    statements = Statements(phrases, stances, told)
    claims, doubts = tuple(statements.claims()), tuple(statements.doubts())
    sentence = Sentence(line.text, 0, line.offset, claims, tuple(sorted(phrases.glosses())), doubts)
    named = filter(None, (phrases.mention(word) for word in line.words if word.name and told))
    return replace(sentence, corrects=told and stances.corrects(), names=tuple(named))
