"""What stands for a forgotten file, sentence or fact, in a form that its rewordings share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from hillock.english.text import ITEM_NUMBER, WORD, fold, name_key
from hillock.operations.forget.redaction import Span, glossed
from hillock.store.erased import Key
from hillock.store.sections import Stretches


def of_path(name: str) -> Key:
    return ("path", name)


def of_content(digest: str) -> Key:
    return ("content", digest)


def of_sentence(text: str, glosses: Stretches = ()) -> Key:
    """With its pronouns resolved: "She left" about someone else is another sentence.

    An item's number is left out, since it changes as steps come and go.
    """
    return ("sentence", name_key(ITEM_NUMBER.sub("", glossed(text, glosses))))


def of_heading(heading: str) -> Iterator[tuple[Span, Key]]:
    """A key for each word, which stands for that word in that part of a heading alone."""
    at = 0
    for part in heading.split(" > "):
        whole = name_key(part)
        for word in WORD.finditer(part):
            yield (at + word.start(), at + word.end()), ("heading", whole, fold(word[0]))
        at += len(part) + len(" > ")


def of_relation(relation: str) -> Key:
    """Set with each fact's markers, so that a claim of any other relation passes at once."""
    return ("relation", relation)


@dataclass(frozen=True, slots=True)
class Gist:
    """A fact in the direction of its relation, with every key that each of its parts goes by."""

    subjects: Sequence[str]
    relation: str
    objects: Sequence[str]
    qualifiers: Sequence[str]
    denied: bool

    def to_set(self) -> Iterator[Key]:
        yield of_relation(self.relation)
        yield from self._keys(["some", *self._each()] if self.qualifiers else ["none"])

    def to_find(self) -> Iterator[Key]:
        """Finds the same fact with more or less detail, but not with wholly other details."""
        return self._keys(["none", *(self._each() or ["some"])])

    def _each(self) -> list[str]:
        return [f"with {key}" for key in self.qualifiers]

    def _keys(self, details: Sequence[str]) -> Iterator[Key]:
        kind = "denial" if self.denied else "fact"
        for subject, object_, detail in product(
            self.subjects or [""], self.objects or [""], details
        ):
            yield (kind, subject, self.relation, object_, detail)
