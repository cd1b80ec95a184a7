"""Read table rows and "Label: value" lines, which have no verb to parse."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, repeat

from hillock.conversation import PRONOUNS
from hillock.documents.document import NAMELESS, Block
from hillock.english import dates, lexicon, names
from hillock.english.columns import ERROR
from hillock.english.sentence import is_plural
from hillock.english.text import words
from hillock.english.wholeness import is_value, is_whole_field
from hillock.english.wording import is_past
from hillock.extract.claims import Claim, Mention, Sentence
from hillock.extract.coreference import Recent

_MAX_VALUE_WORDS = 12  # a longer cell is prose, and is left to the passage route
_ITEM = re.compile(r"(?:(?!\sand\s)[^,;(]|(?<=\d),(?=\d))+")


def row(block: Block) -> Sentence:
    """The cell that names the row is the subject, and each other column an attribute of it."""
    texts = block.text.split(" | ")
    starts = accumulate((len(text) + 3 for text in texts), initial=0)
    cells = list(zip(texts, starts, chain(block.columns, repeat("")), strict=False))
    glosses = tuple((at, at, f"{label}: ") for _, at, label in cells if label)
    doubts = tuple(doubt for text, at, _ in cells[1:] for doubt in _errors(text, at))
    naming = texts.index(block.subject) if block.subject and block.subject in texts else 0
    name, start, label = cells.pop(naming)
    # The lines of a ledger state nothing that lasts, and are asked through their cells.
    if block.subject == NAMELESS or block.is_entry or dates.CALENDAR.fullmatch(name):
        return Sentence(block.text, glosses=glosses, doubts=doubts)
    subject = _mention(name, start)
    called = f"{label} {name}" if subject.kind == "amount" and label else name  # "Locker 41"
    kind = subject.kind if called == name else ""
    subject = Mention(called, kind, True, start, subject.end, label.lower())
    claims = [
        Claim(
            subject,
            _predicate(label, value),
            value,
            start=at,
            end=at + len(text),
            words=(name, label, text),
            extractor="table",
            is_whole=is_value(value.name),
        )
        for text, at, label in cells
        if words(label) and len(words(name)) <= _MAX_VALUE_WORDS and not ERROR.fullmatch(name)
        if text.lower() not in ("no", "false")  # as a fact, it would say that the header is so
        for value in _values(text, at)
    ]
    return Sentence(block.text, claims=tuple(claims), glosses=glosses, doubts=doubts)


def field(text: str, owner: str = "", in_title: bool = False) -> Sentence:
    """ "Landlord: Brimco" says that the landlord, or that of `owner`, is Brimco."""
    label, _, rest = text.partition(":")
    at = len(text) - len(rest.lstrip())
    noun = label.strip().lower() if label.istitle() or label[1:].islower() else label.strip()
    owner = owner if words(label) else ""
    subject = _owner(owner) if owner else Mention(noun, "thing", False, 0, len(label))
    written = rest.strip().removesuffix(".")
    claims = [
        Claim(
            subject,
            _predicate(label, value) if owner else "is",
            value,
            end=len(text),
            words=(owner, label, value.name) if owner else (label, "is", value.name),
            extractor="table",
            is_whole=is_value(value.name) if owner else is_whole_field(label, written),
        )
        for value in _values(written, at)
        if not (owner and noun in ("alias", "aliases"))  # those name the owner, and nothing else
    ]
    glosses = ((0, len(label), f"{owner}'s {noun}"),) if owner and not in_title else ()
    return Sentence(text, claims=tuple(claims), glosses=glosses, doubts=_errors(written, at))


def the_subject(unit: Sequence[Block]) -> Recent:
    """In a note that is named after someone, "she" is that person unless the text has another."""
    name = "" if unit[-1].kind == "row" else unit[-1].subject
    person = name and _owner(name).kind in ("", "person") and not is_plural(names.head(name))
    return lambda pronoun: _owner(name) if person and PRONOUNS[pronoun] == "person" else None


def with_aliases(sentence: Sentence, block: Block) -> Sentence:
    """Aliases come in with a fact about their subject, so they go when the last such fact does."""
    if not block.aliases:
        return sentence
    claims = (
        replace(claim, subject=replace(claim.subject, aliases=block.aliases))
        if claim.subject.name == block.subject
        else claim
        for claim in sentence.claims
    )
    return replace(sentence, claims=tuple(claims))


def _owner(name: str) -> Mention:
    """A subject that the sentence itself does not name."""
    return Mention(name, names.kind_of(name, True))


def _errors(text: str, at: int) -> tuple[tuple[int, int, str], ...]:
    return ((at, at + len(text), "no value"),) if ERROR.fullmatch(text) else ()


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
        or ERROR.fullmatch(text)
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
