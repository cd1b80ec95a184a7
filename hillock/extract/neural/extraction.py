"""Read sentences as the parser does, then let the neural models say what relates to what."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING

from hillock.documents.document import Block
from hillock.english.registry import Relation
from hillock.extract import numbering
from hillock.extract.claims import Mention, Sentence
from hillock.extract.neural import claiming, mentions, router, scoring, weights
from hillock.models import parser as pipeline

if TYPE_CHECKING:
    from spacy.tokens import Doc

_UNITS_AT_ONCE = 32
_RUNNING = threading.Lock()  # the models' tokenizers cannot be shared between threads


def read_units(
    units: Iterable[tuple[Block, ...]], title: str, dated: date | None
) -> Iterator[list[Sentence]]:
    """One list of sentences for each unit."""
    return numbering.around(lambda bare: _read_bare_units(bare, dated), units)


def _read_bare_units(
    units: Iterable[tuple[Block, ...]], dated: date | None
) -> Iterator[list[Sentence]]:
    from hillock.extract import parser

    weights.require_extra()
    waiting = iter(units)
    while batch := list(islice(waiting, _UNITS_AT_ONCE)):
        parsed = list(parser.read_bare_units(batch, dated))
        # A row, field or list says what relates to what by its layout, so those claims stand.
        prose = [
            [s for s in sentences if _is_prose(unit[s.block])]
            for unit, sentences in zip(batch, parsed, strict=True)
        ]
        for sentences, before, after in zip(parsed, prose, _reread(prose), strict=True):
            reread = dict(zip(before, after, strict=True))
            yield [reread.get(sentence, sentence) for sentence in sentences]


def _is_prose(block: Block) -> bool:
    """The models know nothing of who is speaking, or of a box that is not ticked."""
    return block.kind in ("prose", "item") and not (
        block.speaker or block.writer or block.open_tasks
    )


def read_statement(
    text: str,
    today: date,
    recent: Callable[[str], Mention | None],
    own: bool,
) -> list[Sentence]:
    from hillock.extract import parser

    weights.require_extra()
    return _reread([parser.read_statement(text, today, recent, own)])[0]


def _reread(units: Sequence[Sequence[Sentence]]) -> list[list[Sentence]]:
    """The same sentences, with GLiREL's claims in place of the parser's."""
    texts = [sentence.text for unit in units for sentence in unit]
    with _RUNNING:
        docs = list(pipeline.load().pipe(texts, disable=["parser", "lemmatizer"]))
        found = list(_mentioned(units, iter(docs)))
        routes = [router.route(sentence.text, named) for sentence, named in found]
        examples = map(_example, docs, (named for _, named in found), routes)
        scores = scoring.score(list(examples))
    sentences = (
        replace(sentence, claims=claiming.claims(sentence, named, relations, scored))
        for (sentence, named), relations, scored in zip(found, routes, scores, strict=True)
    )
    return [list(islice(sentences, len(unit))) for unit in units]


def _mentioned(
    units: Sequence[Sequence[Sentence]], docs: Iterator[Doc]
) -> Iterator[tuple[Sentence, list[Mention]]]:
    for unit, groups in zip(units, mentions.clusters(units), strict=True):
        found = [mentions.find(sentence, next(docs)) for sentence in unit]
        yield from mentions.resolve(unit, found, groups)


def _example(doc: Doc, named: Sequence[Mention], relations: Sequence[Relation]) -> scoring.Example:
    spans = []
    for mention in named:
        covered = [t.i for t in doc if t.idx < mention.end and mention.start < t.idx + len(t)]
        spans.append((covered[0], covered[-1] + 1))
    # A question states nothing, whatever it mentions.
    labels = () if doc.text.endswith("?") else tuple(map(claiming.label, relations))
    return scoring.Example(tuple(token.text for token in doc), tuple(spans), labels)
