"""The spans of a sentence that GLiREL may relate, with pronouns resolved by fastcoref."""

from __future__ import annotations

import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING

from hillock.english import names
from hillock.english.names import Kind
from hillock.extract.claims import Mention, Sentence
from hillock.extract.neural.loading import coreference_model

if TYPE_CHECKING:
    from spacy.tokens import Doc

Span = tuple[int, int]

MAX_MENTIONS = 16  # the pairs to score grow as the square of this
_PRONOUN = re.compile(r"he|him|his|she|her|it|its|they|them|their", re.IGNORECASE)
_KINDS: dict[str, Kind] = {
    "PERSON": "person",
    "ORG": "group",
    "GPE": "place",
    "LOC": "place",
    "DATE": "date",
    "MONEY": "amount",
    "QUANTITY": "amount",
    "PERCENT": "amount",
}


def find(sentence: Sentence, doc: Doc) -> list[Mention]:
    """The parser's mentions, then the names that it left out. None overlaps another."""
    found: list[Mention] = []
    named = list(_named(doc))
    kinds = {mention.end: mention.kind for mention in named}
    for mention in (*_claimed(sentence), *named):
        inside = 0 <= mention.start < mention.end <= len(sentence.text)
        if inside and not any(m.start < mention.end and mention.start < m.end for m in found):
            found.append(replace(mention, kind=mention.kind or kinds.get(mention.end, "")))
    return sorted(found[:MAX_MENTIONS], key=lambda mention: mention.start)


def _claimed(sentence: Sentence) -> Iterator[Mention]:
    for claim in sentence.claims:
        for side in (claim.subject, claim.object, *(value for _, value in claim.qualifiers)):
            if side:  # in "Ada's employer is Acme" the related one is Ada
                yield side.owner or side


def _named(doc: Doc) -> Iterator[Mention]:
    for entity in doc.ents:
        if entity.label_ not in ("CARDINAL", "ORDINAL"):
            name, kind = re.sub(r"['’]s$", "", entity.text), _KINDS.get(entity.label_, "")
            start = entity.start_char
            yield Mention(name, kind, kind not in names.MEASURES, start, start + len(name))


def clusters(units: Sequence[Sequence[Sentence]]) -> list[list[list[Span]]]:
    """For each unit, the groups of spans in its joined text that fastcoref takes for one thing."""
    model = coreference_model()
    texts = [" ".join(sentence.text for sentence in unit) for unit in units]
    asked = [
        at
        for at, text in enumerate(texts)
        if any(map(_PRONOUN.fullmatch, re.findall(r"\w+", text)))
    ]
    found: list[list[list[Span]]] = [[] for _ in units]
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # from within datasets
        results = model.predict([texts[at] for at in asked]) if asked else []
    for at, result in zip(asked, results, strict=True):
        # A span that takes in one of the model's own marks has no place in the text.
        groups = result.get_clusters(as_strings=False)
        found[at] = [sorted(span for span in group if span) for group in groups]
    return found


def resolve(
    unit: Sequence[Sentence], mentions: Sequence[Sequence[Mention]], groups: list[list[Span]]
) -> Iterator[tuple[Sentence, list[Mention]]]:
    """Each sentence and its mentions, with each clustered pronoun named after its antecedent.

    A pronoun in no cluster keeps the parser's reading, which may come from the conversation.
    """
    starts = list(accumulate((len(sentence.text) + 1 for sentence in unit), initial=0))
    resolved: list[dict[Span, Mention]] = [{} for _ in unit]
    for group in groups:
        antecedent = None
        for start, end in group:
            at = bisect_right(starts, start) - 1
            start, end = start - starts[at], end - starts[at]
            written = unit[at].text[start:end]
            if not _PRONOUN.fullmatch(written):
                inside = next((m for m in mentions[at] if start <= m.start and m.end <= end), None)
                if inside and not (antecedent and antecedent.proper):
                    antecedent = inside
            elif antecedent and _agrees(written.lower(), antecedent):
                resolved[at][start, end] = replace(antecedent, start=start, end=end)
    for sentence, own, pronouns in zip(unit, mentions, resolved, strict=True):
        yield _renamed(sentence, own, pronouns)


def _agrees(pronoun: str, antecedent: Mention) -> bool:
    if pronoun in ("it", "its"):
        return antecedent.kind not in ("person", *names.MEASURES)
    return antecedent.kind not in ("place", *names.MEASURES)


def _renamed(
    sentence: Sentence, mentions: Sequence[Mention], pronouns: dict[Span, Mention]
) -> tuple[Sentence, list[Mention]]:
    glosses = {(start, end): text for start, end, text in sentence.glosses}
    named = {(mention.start, mention.end): mention for mention in mentions}
    for span, mention in pronouns.items():
        if all(other == span or other[1] <= span[0] or span[1] <= other[0] for other in named):
            named[span] = mention
            word = sentence.text[slice(*span)].lower()
            owns = word in ("his", "its", "their") or glosses.get(span, "").endswith("'s")
            glosses[span] = mention.name + "'s" * owns
    edits = tuple((*span, text) for span, text in sorted(glosses.items(), key=lambda g: g[0]))
    return replace(sentence, glosses=edits), [named[span] for span in sorted(named)]
