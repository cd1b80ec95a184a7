"""Hide an item's number from an extractor, so that the item gives the claims it would without."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import tee

from hillock.documents.document import Block
from hillock.english.text import ITEM_NUMBER
from hillock.extract.claims import Claim, Mention, Sentence
from hillock.extract.units import Unit


def around(
    read: Callable[[Iterable[Unit]], Iterator[list[Sentence]]], units: Iterable[Unit]
) -> Iterator[list[Sentence]]:
    """What `read` finds, with each number put back in front of its item's first sentence."""
    given, kept = tee(units)
    for unit, sentences in zip(kept, read(tuple(map(_bare, u)) for u in given), strict=True):
        yield [restored(sentence, _number(unit[sentence.block])) for sentence in sentences]


def _number(block: Block) -> str:
    """A list has one too when its lead-in is an item."""
    found = ITEM_NUMBER.match(block.text) if block.kind == "list" else None
    return found[0] if found else block.number


def _bare(block: Block) -> Block:
    number = _number(block)
    return replace(block, text=block.text[len(number) :]) if number else block


def restored(sentence: Sentence, number: str) -> Sentence:
    """A sentence with what was taken off the front of its block put back."""
    by = len(number)
    if not number or sentence.offset:
        return replace(sentence, offset=sentence.offset + by) if number else sentence
    return replace(
        sentence,
        text=number + sentence.text,
        claims=tuple(_claim(claim, by) for claim in sentence.claims),
        glosses=tuple((start + by, end + by, text) for start, end, text in sentence.glosses),
        doubts=tuple((start + by, end + by, why) for start, end, why in sentence.doubts),
    )


def _claim(claim: Claim, by: int) -> Claim:
    return replace(
        claim,
        subject=_mention(claim.subject, by),
        object=claim.object and _mention(claim.object, by),
        qualifiers=tuple((marker, _mention(value, by)) for marker, value in claim.qualifiers),
        start=claim.start + by,
        end=claim.end + by,
    )


def _mention(mention: Mention, by: int) -> Mention:
    owner = mention.owner and _mention(mention.owner, by)
    return replace(mention, start=mention.start + by, end=mention.end + by, owner=owner)
