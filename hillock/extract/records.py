"""Read table rows and "Label: value" lines, which have no verb to parse."""

from __future__ import annotations

import re

from hillock.documents.document import Block
from hillock.english import lexicon, names
from hillock.english.text import words
from hillock.english.wording import is_past
from hillock.extract.claims import Claim, Mention, Sentence

_MAX_VALUE_WORDS = 12  # a longer cell is prose, and is left to the passage route
_ITEM = re.compile(r"(?:(?!\sand\s)[^,;(]|(?<=\d),(?=\d))+")


def row(block: Block) -> Sentence:
    """The first cell is the subject, and each other column an attribute of it."""
    cells, start = [], 0
    for text in block.text.split(" | "):
        cells.append((text, start))
        start += len(text) + 3
    glosses = tuple(
        (at, at, f"{label}: ")
        for (_, at), label in zip(cells, block.columns, strict=False)
        if label
    )
    label = block.columns[0].lower() if block.columns else ""
    subject = _mention(*cells[0])
    if subject.kind == "amount" and label:  # "41" under "Locker"
        subject = Mention(f"{block.columns[0]} {subject.name}", "", True, 0, subject.end)
    subject = Mention(subject.name, subject.kind, True, 0, subject.end, label)
    claims = [
        Claim(
            subject,
            _predicate(label, value),
            value,
            (),
            "affirmed",
            "",
            at,
            at + len(text),
            (cells[0][0], label, text),
            1.0,
            "table",
        )
        for (text, at), label in zip(cells[1:], block.columns[1:], strict=False)
        if words(label) and len(words(cells[0][0])) <= _MAX_VALUE_WORDS
        for value in _values(text, at)
    ]
    return Sentence(block.text, claims=tuple(claims), glosses=glosses)


def field(text: str) -> Sentence:
    """ "Landlord: Brimco" says that the landlord is Brimco."""
    label, _, rest = text.partition(":")
    at = len(text) - len(rest.lstrip())
    subject = Mention(
        label.strip().lower() if label.istitle() or label[1:].islower() else label.strip(),
        "thing",
        False,
        0,
        len(label),
    )
    claims = [
        Claim(
            subject,
            "is",
            value,
            (),
            "affirmed",
            "",
            0,
            len(text),
            (label, "is", value.name),
            1.0,
            "table",
        )
        for value in _values(rest.strip().removesuffix("."), at)
    ]
    return Sentence(text, claims=tuple(claims))


def _values(text: str, at: int) -> list[Mention]:
    """A cell's value, or each name where it lists several."""
    items = [
        (m[0].strip(), m.start() + len(m[0]) - len(m[0].lstrip()))
        for m in _ITEM.finditer(
            re.sub(r"\([^)]*\)|(?<=\s)and(?=\s)", lambda m: "," * len(m[0]), text)
        )
    ]
    items = [(item, start) for item, start in items if item]
    if len(items) > 2 and not names.measure(text) and all(item[0].isupper() for item, _ in items):
        return [_mention(item, at + start) for item, start in items]
    found = set(words(text))
    if (
        not found
        or len(words(text)) > _MAX_VALUE_WORDS
        or found & lexicon.words("doubt")
        or found <= {"n", "a", "tbd", "tbc", "unknown"}
    ):
        return []
    return [_mention(text, at)]


def _mention(text: str, at: int) -> Mention:
    proper = not text.islower()
    kind = names.measure(text) or names.kind_of(text, proper)
    return Mention(text, kind, proper and kind not in names.MEASURES, at, at + len(text))


def _predicate(label: str, value: Mention) -> str:
    found = words(label)
    text = " ".join(found)
    if found[-1] in lexicon.words("preposition"):
        return f"is {text}" if is_past(found[0]) else text
    if len(found) == 1 and is_past(text) and value.kind == "date":
        return f"was {text} in"
    return f"'s {text}"
