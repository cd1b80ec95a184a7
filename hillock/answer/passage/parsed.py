"""A question's parse, to hold against a sentence's. What it asks for is in its `Query`."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from hillock.answer.passage.query import Query
from hillock.english import lexicon
from hillock.english.text import WORD, words
from hillock.models import tagger

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_WH_TAGS = ("WDT", "WP", "WP$", "WRB")


@dataclass(frozen=True, slots=True)
class Parsed:
    query: Query
    doc: Doc
    words: tuple[str, ...]  # all of them, folded
    content: tuple[str, ...]  # those that the evidence should have
    focus: Token | None  # the noun that says what is wanted: "firm" in "which firm"
    verb: Token | None  # the main verb, unless it is "be" or "have"
    names: tuple[tuple[str, ...], ...]


def parse_question(query: Query, text: str) -> Parsed:
    """Read `text`, which is the query's with its capitals and question mark put right."""
    doc = parse(text)
    skip = lexicon.words("negation", "joined_negation", "first_person")
    verbs = [t for t in doc if t.pos_ == "VERB" and content_words(t.text)]
    verb = min(verbs, key=lambda token: len(list(token.ancestors)), default=None)
    content = tuple(word for word in content_words(text) if word not in skip)
    return Parsed(query, doc, tuple(words(text)), content, _focus(doc), verb, _names(query, doc))


def parse(text: str) -> Doc:
    return tagger.load()(text, disable=["ner"])


def content_words(text: str) -> list[str]:
    skip = lexicon.words("function", "framing")
    return list(dict.fromkeys(word for word in words(text) if word not in skip))


def _focus(doc: Doc) -> Token | None:
    wh = next((token for token in doc if token.tag_ in _WH_TAGS), None)
    if wh is None:
        return None
    noun = wh.head.head if wh.head.lower_ in ("many", "much") else wh.head
    if noun.pos_ not in ("NOUN", "PROPN") or noun.i < wh.i:
        return None
    if noun.lower_ in ("kind", "type", "sort"):
        return next((token for token in noun.subtree if token.dep_ == "pobj"), noun)
    return noun


def _names(query: Query, doc: Doc) -> tuple[tuple[str, ...], ...]:
    """The linked names, and any other run of capitalised words."""
    runs = groupby(WORD.findall(doc.text)[1:], key=lambda word: word[0].isupper())
    found = [" ".join(run) for capitalised, run in runs if capitalised]
    names = (tuple(content_words(name)) for name in (*query.names, *found))
    return tuple(dict.fromkeys(filter(None, names)))
