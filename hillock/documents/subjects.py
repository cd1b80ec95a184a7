"""Say what a note's fields are about: the bullet that they stand under, or the note itself."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hillock.documents import marks, shapes
from hillock.documents.characters import clean
from hillock.documents.parts import Draft, Part
from hillock.english import dates
from hillock.english.text import words

_OF_SOMEONE = re.compile(r"(?:[^.,]{0,40}, )?(?:s?he|his|her)\b", re.IGNORECASE)
_OPENING_PARTS = 3
_MAX_NAME_WORDS = 8
_MAX_LABEL_WORDS = 4
_MAX_VALUE_CHARS = 100


def named(draft: Draft, stem: str) -> Draft:
    """A note, with its file's name for a subject where that is a name and it has no other title."""
    stem = clean(stem.replace("_", " "))[:200]
    heading = next((part for part in draft.parts if part.kind != "field"), None)
    opening = heading.text if heading and heading.kind == "heading" and heading.level <= 1 else ""
    title = draft.title or opening or stem
    # A title that differs from the file's name is a document's, and seldom a thing's.
    subject = title if draft.aliases or (_is_name(title) and words(title) == words(stem)) else ""
    # An article on a topic says "he" too, but it does not open with that.
    prose = [part.text for part in draft.parts if part.kind != "heading" and not _is_field(part)]
    personal = bool(draft.aliases) or any(map(_OF_SOMEONE.match, prose[:_OPENING_PARTS]))
    parts, below = [], False
    for at, part in enumerate(draft.parts):
        below = below or (part.kind == "heading" and not (part is heading and opening))
        # A field under a further heading or a bullet may be about what that names.
        own = not (below or part.shared > 1) if _is_field(part) else personal
        own = own and not part.text.endswith(f": {title}")  # this one says what the subject is
        if at < draft.properties:
            part = replace(part, subject=title, in_title=True, aliases=draft.aliases)
        elif subject and own and not part.subject and part.kind != "row":
            part = replace(part, subject=subject, in_title=True, aliases=draft.aliases)
        parts.append(part)
    used = any(part.subject == title for part in parts)
    titled = draft.title or (title if used and not opening else "")
    if draft.aliases:  # whatever stands under the title is then found by any of its names
        titled = f"{title} ({', '.join(draft.aliases)})"
    return replace(draft, parts=parts, title=titled)


def nested(parts: Sequence[Part]) -> Iterator[Part]:
    """A field beneath a bullet that is only a name is about that name."""
    above: list[Part] = []
    for part in parts:
        if part.kind == "item":
            above = [item for item in above if item.level < part.level]
        elif part.shared < 2:  # it is not in the item before it
            above = []
        owner = next((item for item in reversed(above) if not _is_field(item)), None)
        if owner and _is_field(part) and _is_name(name := owner.text.rstrip(":")):
            part = replace(part, subject=part.subject or name)
        above += [part] * (part.kind == "item")
        yield part


def with_values(parts: Sequence[Part]) -> Iterator[Part]:
    """Join a label to the value on the line below it."""
    at = 0
    while at < len(parts):
        label, *rest = parts[at : at + 3]
        if rest and _labels(label, rest[0], rest[1:]):
            opening = f"{label.text.rstrip(': ')}: "
            text, lines = marks.joined([(opening, label.lines), (rest[0].text, rest[0].lines)])
            label, at = replace(label, text=text, lines=lines, leads=False), at + 1
        yield label
        at += 1


def _labels(label: Part, value: Part, after: Sequence[Part]) -> bool:
    if label.kind not in ("text", "item") or value.kind != "text" or label.speaker:
        return False
    if label.kind == "text" and value.shared > label.shared:  # it opens a tab or a box
        return False
    if len(label.text.split()) > _MAX_LABEL_WORDS or len(value.text) > _MAX_VALUE_CHARS:
        return False
    bare = label.text.removesuffix(":")
    if ":" in bare or value.text.endswith(":") or _is_field(value) or shapes.BOX.search(value.text):
        return False
    if not shapes.field(f"{bare}: {value.text}") or not shapes.may_be_heading(bare):
        return False
    if bare == label.text:  # with no colon, only a word straight above a figure is a label
        adjacent = label.lines and value.lines and value.lines[0][1] - label.lines[0][1] == 1
        plain = not any(map(str.isdigit, bare)) and not shapes.may_be_sentence(bare)
        return bool(adjacent and plain and shapes.FIGURE.fullmatch(value.text))
    # Several short lines are a list or an address, of which the first alone would mislead.
    return not any(
        part.kind == "text" and not (shapes.has_stop(part.text) or _is_field(part))
        for part in after
    )


def _is_field(part: Part) -> bool:
    return part.kind == "field" or (part.kind in ("text", "item") and bool(shapes.field(part.text)))


def _is_name(text: str) -> bool:
    """Whether a title names someone or something, as "Meeting Notes" and "README" do not."""
    found = text.split()
    if not 0 < len(found) <= _MAX_NAME_WORDS or text.isupper() or shapes.has_stop(text):
        return False
    dated = dates.is_date(text) or dates.YEAR.search(text) or shapes.BULLET.match(text)
    return shapes.is_capitalised(text) and not (
        dated or shapes.names_a_document(text) or shapes.BOX.search(text)
    )
