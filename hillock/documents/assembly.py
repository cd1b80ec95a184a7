"""Put a reader's parts together: the title, heading paths, lists, fields and bounded blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hillock.documents import shapes
from hillock.documents.characters import MAX_BLOCK_CHARS, pieces
from hillock.documents.dating import own_date
from hillock.documents.document import Block, Document
from hillock.documents.english import is_foreign
from hillock.documents.parts import Draft, Part

_MAX_HEADING_CHARS = 200  # every block beneath a heading carries a copy of it
_MAX_LEAD_IN_CHARS = 500
_GOVERNS_ITEMS = re.compile(r"\b(?:not|never|if|unless|when|whether|that|may|might)\b", re.I)


def assemble(draft: Draft, name: str) -> Document:
    """`name` is the file's name, which may hold the document's date."""
    parts = [_demoted(part) for part in draft.parts if any(map(str.isalnum, part.text))]
    title, parts = _take_title(draft.title[:_MAX_HEADING_CHARS], parts)
    blocks = tuple(piece for block in _blocks(parts) for piece in _bounded(block))
    dated, warnings = own_date(draft.dated, title, parts, name)
    if not blocks:
        warnings.append("It holds no text to read.")
    if is_foreign(blocks):
        warnings.append("It does not seem to be in English, and extraction is English only.")
    return Document(title, blocks, dated, (*draft.warnings, *warnings))


def _demoted(part: Part) -> Part:
    too_long = part.kind == "heading" and len(part.text) > _MAX_HEADING_CHARS
    return replace(part, kind="text") if too_long else part


def _take_title(stated: str, parts: list[Part]) -> tuple[str, list[Part]]:
    """The title, and the parts without it. An opening heading that outranks the rest is one."""
    at = next((at for at, part in enumerate(parts) if part.kind != "field"), None)
    if at is None or parts[at].kind != "heading":
        return stated, parts
    first, rest = parts[at], parts[at + 1 :]
    outranks = all(part.level > first.level for part in rest if part.kind == "heading")
    if not outranks or (stated and stated.casefold() != first.text.casefold()):
        return stated, parts
    guessed = first.level == 0 and not shapes.is_only_a_name(first.text)
    states = guessed or _states_something(first.text)
    kept = [replace(first, kind="text")] if states or not rest else []
    return first.text, parts[:at] + kept + rest


def _states_something(heading: str) -> bool:
    return not heading.endswith("?") and shapes.may_be_sentence(heading)


def _blocks(parts: Sequence[Part]) -> Iterator[Block]:
    above: list[Part] = []
    headings: tuple[str, ...] = ()
    at = 0
    while at < len(parts):
        part = parts[at]
        at += 1
        if part.kind == "heading":
            above = [heading for heading in above if heading.level < part.level]
            following = parts[at] if at < len(parts) else part
            empty = following.kind == "heading" and following.level <= part.level
            if empty or _states_something(part.text):  # its words would be found nowhere else
                yield _block(part, tuple(heading.text for heading in above))
            above.append(part)
            headings = tuple(heading.text for heading in above)
        elif (end := _list_end(parts, at - 1)) > at:
            if _stand_alone(part, parts[at:end]):
                yield _block(part, headings)
                yield from (_block(item, (*headings, part.text[:-1])) for item in parts[at:end])
            else:
                yield from _lists(part, parts[at:end], headings)
            at = end
        else:
            yield _block(part, headings)


def _block(part: Part, headings: tuple[str, ...]) -> Block:
    if part.kind == "row":
        return Block(part.text, "row", headings, part.pages, part.columns)
    is_field = part.kind == "field" or shapes.field(part.text)
    return Block(part.text, "field" if is_field else "prose", headings, part.pages)


def _list_end(parts: Sequence[Part], at: int) -> int:
    """Where the items that the part at `at` leads in to end."""
    lead, end = parts[at], at + 1
    if lead.kind in ("text", "item") and lead.text.endswith(":"):
        floor = lead.level if lead.kind == "item" else -1
        while end < len(parts) and parts[end].kind == "item" and parts[end].level > floor:
            end += 1
    return end


def _stand_alone(lead: Part, items: Sequence[Part]) -> bool:
    """Whether the items are whole statements, to which the lead-in is only a heading."""
    if len(lead.text) > _MAX_HEADING_CHARS or _GOVERNS_ITEMS.search(lead.text):
        return False
    whole = sum(
        bool(shapes.field(item.text))
        or (item.text[0].isupper() and shapes.may_be_sentence(item.text))
        for item in items
    )
    return whole * 3 >= len(items) * 2


def _lists(lead: Part, items: Sequence[Part], headings: tuple[str, ...]) -> Iterator[Block]:
    """A list, in as many blocks as it needs, each with the lead-in."""
    opening = Block(lead.text, "list", headings, lead.pages)
    if len(lead.text) > _MAX_LEAD_IN_CHARS:
        stop = lead.text.rfind(". ", -_MAX_LEAD_IN_CHARS)
        if stop < 0:
            yield from (_block(part, headings) for part in (lead, *items))
            return
        yield replace(_excerpt(opening, 0, lead.text[: stop + 1]), kind="prose")
        opening = _excerpt(opening, stop + 2, lead.text[stop + 2 :])
    block = opening
    for item in items:
        for _, text in pieces(item.text, MAX_BLOCK_CHARS - _MAX_LEAD_IN_CHARS - 3):
            if len(block.text) + 3 + len(text) > MAX_BLOCK_CHARS:
                yield block
                block = opening
            start = len(block.text) + 1
            turns = [(start + at, page) for at, page in item.pages if page != block.page_at(start)]
            block = replace(block, text=f"{block.text}\n- {text}", pages=(*block.pages, *turns))
    yield block


def _bounded(block: Block) -> Iterator[Block]:
    if len(block.text) <= MAX_BLOCK_CHARS:
        yield block
        return
    for offset, text in pieces(block.text):
        yield replace(_excerpt(block, offset, text), kind="prose", columns=())


def _excerpt(block: Block, offset: int, text: str) -> Block:
    page = block.page_at(offset)
    later = [(at - offset, page) for at, page in block.pages if 0 < at - offset < len(text)]
    return replace(block, text=text, pages=() if page is None else ((0, page), *later))
