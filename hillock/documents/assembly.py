"""Put a reader's parts together: the title, heading paths, lists, fields, code and sections."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hillock.documents import losses, marks, shapes, subjects
from hillock.documents.characters import MAX_BLOCK_CHARS, pieces
from hillock.documents.dating import own_date
from hillock.documents.document import Block, Document, Kind
from hillock.documents.english import is_foreign
from hillock.documents.parts import Draft, Part
from hillock.documents.sectioning import (
    IN_PARAGRAPH,
    MOST_CHARS,
    USUAL_CHARS,
    WHOLE_CHARS,
    Held,
    bond,
    even_runs,
    sectioned,
    sentence_spans,
)
from hillock.documents.talk import attribution

_MAX_HEADING_CHARS = 200  # every block beneath a heading carries a copy of it
_MAX_LEAD_IN_CHARS = 500
_GOVERNS_ITEMS = re.compile(r"\b(?:not|never|if|unless|when|whether|that|may|might)\b", re.I)
_CODE_LINE = re.compile(r"[^\n]+")

Headings = tuple[str, ...]


def assemble(draft: Draft, path: Path, me: str = "", is_note: bool = False) -> Document:
    """The `path` may hold the file's date, or the subject of a note."""
    draft = attribution.with_user(attribution.attributed(draft), me)
    draft = replace(draft, parts=list(subjects.nested(list(subjects.with_values(draft.parts)))))
    if is_note and not any(part.speaker for part in draft.parts):
        draft = subjects.named(draft, path.stem)
    parts = [_demoted(part) for part in draft.parts if any(map(str.isalnum, part.text))]
    title, parts = _take_title(draft.title[:_MAX_HEADING_CHARS], parts)
    blocks = tuple(sectioned(_runs(parts)))
    dated, warnings = own_date(draft.dated, title, [p for p in parts if p.kind != "code"], path)
    if not blocks:
        warnings.append("It holds no text to read.")
    if is_foreign(blocks):
        warnings.append("It does not seem to be in English, and extraction is English only.")
    left_out = losses.counted(draft, title, blocks)
    return Document(title, blocks, dated, (*draft.warnings, *warnings), draft.awaits_ocr, left_out)


def _demoted(part: Part) -> Part:
    too_long = part.kind == "heading" and len(part.text) > _MAX_HEADING_CHARS
    return replace(part, kind="text") if too_long else part


def _take_title(stated: str, parts: list[Part]) -> tuple[str, list[Part]]:
    """The title, and the parts without it. An opening heading that outranks the rest is one."""
    at = next((at for at, part in enumerate(parts) if part.kind not in ("field", "code")), None)
    if at is None or parts[at].kind != "heading":
        return stated, parts
    first, rest = parts[at], parts[at + 1 :]
    outranks = all(part.level > first.level for part in rest if part.kind == "heading")
    if not outranks or (stated and stated.casefold() != first.text.casefold()):
        return stated, parts
    guessed = first.level == 0 and not shapes.is_only_a_name(first.text)
    states = guessed or _states_something(first)
    kept = [replace(first, kind="text")] if states or not rest else []
    return first.text, parts[:at] + kept + rest


def _states_something(heading: Part) -> bool:
    return not (heading.leads or heading.text.endswith("?")) and shapes.may_be_sentence(
        heading.text
    )


def _runs(parts: Sequence[Part]) -> Iterator[list[Held]]:
    """The blocks between each heading and the next."""
    above: list[Part] = []
    headings: Headings = ()
    body: list[Part] = []
    for at, part in enumerate(parts):
        if part.kind != "heading":
            body.append(part)
            continue
        above = [heading for heading in above if heading.level < part.level]
        outer = tuple(heading.text for heading in above)
        above.append(part)
        following = parts[at + 1] if at + 1 < len(parts) else part
        # The words of a heading over nothing, or of one that states something, are kept as text.
        empty = following.kind == "heading" and following.level <= part.level
        own = outer if empty else (*outer, part.text)
        if not (empty and own == headings):
            yield list(_blocks(body, headings))
            body, headings = [], own
        if empty or _states_something(part):
            body.append(replace(part, kind="text") if empty else part)
    yield list(_blocks(body, headings))


def _blocks(parts: Sequence[Part], headings: Headings) -> Iterator[Held]:
    at = 0
    while at < len(parts):
        end = _list_end(parts, at)
        lead, rest = parts[at], parts[at + 1 : end]
        bonds = [bond(parts[i - 1] if i else None, parts[i]) for i in range(at, end)]
        if rest and not _stand_alone(lead, [part for part in rest if part.kind == "item"]):
            yield from _listed(lead, rest, bonds, headings)
        else:
            yield from _alone(lead, bonds[0], headings)
            for part, held in zip(rest, bonds[1:], strict=True):
                yield from _alone(part, held, (*headings, lead.text[:-1]))
        at = end


def _alone(part: Part, held: float, headings: Headings) -> Iterator[Held]:
    """A part as one block, or as several where it is too long for one."""
    kind: Kind = "prose" if part.kind in ("heading", "text") else part.kind
    if kind in ("prose", "item") and shapes.field(part.text) and not part.speaker:
        kind = "field"
    part = _numbered(part)
    if kind == "code":
        cut = list(_code_pieces(part.text))
    else:
        cut = list(pieces(part.text))
        if len(part.text) > MAX_BLOCK_CHARS and kind != "item":
            kind, part = "prose", replace(part, columns=())
    for offset, text in cut:
        piece = part.excerpt(offset, text) if len(cut) > 1 else replace(part, text=text)
        yield Held(_block(piece, kind, headings), IN_PARAGRAPH if offset else held)


def _block(part: Part, kind: Kind, headings: Headings) -> Block:
    return Block(
        part.text,
        kind,
        headings,
        part.pages,
        part.columns,
        subject=part.subject,
        aliases=part.aliases,
        in_title=part.in_title,
        is_entry=part.is_entry,
        speaker=part.speaker,
        writer=part.writer,
        by_user=part.by_user,
        said=part.said,
        scanned=part.scanned,
        lines=part.lines,
    )


def _numbered(part: Part, bullet: str = "") -> Part:
    """An item with its number, or else a bullet, in front."""
    mark = bullet if part.number is None else f"{part.number}. "
    if not mark:
        return part
    opening = part.excerpt(0, " ")
    return replace(_joined([replace(opening, text=mark), part], ""), number=None)


def _joined(parts: Sequence[Part], gap: str) -> Part:
    text, lines = marks.joined((part.text + gap, part.lines) for part in parts)
    _, pages = marks.joined((part.text + gap, part.pages) for part in parts)
    return replace(parts[-1], text=text.removesuffix(gap), lines=lines, pages=pages)


def _code_pieces(text: str) -> Iterator[tuple[int, str]]:
    """Long code is cut between lines: best at a blank one, and else where the indent is least."""
    if len(text) <= WHOLE_CHARS:
        yield 0, text
        return
    spans = [
        (line.start() + offset, line.start() + offset + len(piece))
        for line in _CODE_LINE.finditer(text)
        for offset, piece in pieces(line[0], MAX_BLOCK_CHARS)
        if piece.strip()
    ]
    starts = [start for start, _ in spans]
    sizes = [end - start for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    bonds = [0.3 * (text[at - 2 : at] != "\n\n") + 0.2 * text[at].isspace() for at in starts]
    for run in even_runs(sizes, bonds, WHOLE_CHARS):
        start, end = spans[run.start][0], spans[run.stop - 1][1]
        yield start, text[start:end]


def _list_end(parts: Sequence[Part], at: int) -> int:
    """Where the items that the part at `at` leads in to end, with any code inside them."""
    lead, end = parts[at], at + 1
    if lead.kind in ("text", "item") and lead.text.endswith(":"):
        floor = lead.level if lead.kind == "item" else -1
        while end < len(parts) and parts[end].level > floor:
            nested = parts[end].kind == "code" and end > at + 1 and parts[end].level > 0
            if not nested and parts[end].kind != "item":
                break
            end += 1
    return end


def _stand_alone(lead: Part, items: Sequence[Part]) -> bool:
    """Whether the items are whole statements, to which the lead-in is only a heading."""
    if len(lead.text) > _MAX_HEADING_CHARS or shapes.BOX.match(lead.text):
        return False
    if any(shapes.BOX.match(item.text) for item in items):
        return True
    if _GOVERNS_ITEMS.search(lead.text):
        return False
    whole = sum(
        bool(shapes.field(item.text))
        or (item.text[0].isupper() and shapes.may_be_sentence(item.text))
        for item in items
    )
    return whole * 3 >= len(items) * 2


def _listed(
    lead: Part, rest: Sequence[Part], bonds: Sequence[float], headings: Headings
) -> Iterator[Held]:
    """A list, in as many blocks as its length and the code in it need."""
    whole = len(lead.text) + sum(len(part.text) + 5 for part in rest) <= MOST_CHARS
    opening, held = lead, bonds[0]
    if len(lead.text) > _MAX_LEAD_IN_CHARS or not whole:  # only its last sentence is repeated
        if (stop := shapes.last_sentence(lead.text)) > 0:
            opening = replace(lead.excerpt(stop, lead.text[stop:]), number=None)
        if len(opening.text) > _MAX_LEAD_IN_CHARS:
            for part, firm in zip((lead, *rest), bonds, strict=True):
                yield from _alone(part, firm, headings)
            return
        if stop > 0:
            yield from _alone(lead.excerpt(0, lead.text[: stop - 1]), held, headings)
            held = bond(lead, replace(lead, kind="text"))
    at = 0
    while at < len(rest):
        end = next((i for i in range(at, len(rest)) if rest[i].kind == "code"), len(rest))
        # After code, the lead-in is repeated only where the items would mislead without it.
        if end > at and (at == 0 or _GOVERNS_ITEMS.search(opening.text)):
            for block in _lists(opening, rest[at:end], bonds[at + 1 : end + 1], headings, at == 0):
                yield Held(block, held)
                held = 0.0
            at = end
        for index in range(at, min(end + 1, len(rest))):
            yield from _alone(rest[index], bonds[index + 1], headings)
        at = end + 1
        held = bonds[min(at + 1, len(rest))]


def _lists(
    lead: Part, items: Sequence[Part], bonds: Sequence[float], headings: Headings, first: bool
) -> Iterator[Block]:
    """Items under their lead-in, which each block repeats."""
    room = MOST_CHARS - len(lead.text) - 8
    rows, costs = [], []
    for item, held in zip(items, bonds, strict=True):
        for offset, text in _item_pieces(item.text, room - 8):
            piece = replace(item.excerpt(offset, text), number=None if offset else item.number)
            rows.append(_numbered(piece, "- "))
            costs.append(held)
    sizes = [len(row.text) + 1 for row in rows]
    most = room if sum(sizes) <= room else max(USUAL_CHARS - len(lead.text), MOST_CHARS // 2)
    for run in even_runs(sizes, costs, most):
        # A repeated lead-in is cited where its items are.
        opening = replace(rows[run.start].excerpt(0, " "), text=lead.text)
        if first and not run.start:
            opening = _numbered(lead)
        yield _block(_joined([opening, *rows[run]], "\n"), "list", headings)


def _item_pieces(text: str, room: int) -> Iterator[tuple[int, str]]:
    """An item that is too long for a section is cut between its sentences."""
    if len(text) <= room:
        yield 0, text
        return
    spans = sentence_spans(text, MAX_BLOCK_CHARS - _MAX_LEAD_IN_CHARS - 20)
    for run in even_runs([end - start + 1 for start, end in spans], [0.0] * len(spans), room):
        start, end = spans[run.start][0], spans[run.stop - 1][1]
        yield start, text[start:end]
