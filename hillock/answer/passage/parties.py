"""Compare who does what to whom in a question and in a sentence."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hillock.english import lexicon
from hillock.english.text import fold, stem

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_ME = "i"


def reversed_in(question: Doc, sentence: Doc) -> bool:
    """Whether the sentence has the question's verb, but only with its parties swapped."""
    for asked in question:
        if asked.pos_ == "VERB" and key(asked) not in lexicon.stems("symmetric"):
            stated = [token for token in same_word(asked, sentence) if token.pos_ == "VERB"]
            if stated and all(_swapped(asked, token) for token in stated):
                return True
    return False


def same_word(token: Token, doc: Doc) -> list[Token]:
    return [other for other in doc if key(other) == key(token)]


def key(token: Token) -> str:
    word = fold(token.text)
    return _ME if word in lexicon.words("first_person") and token.text != "US" else stem(word)


def _swapped(asked: Token, stated: Token) -> bool:
    agent, others = _party(_agents(asked)), _party(_others(asked))
    stated_agent, stated_others = _party(_agents(stated)), _party(_others(stated))
    if not (_agents(asked) and _agents(stated) and _others(stated)):
        return False  # "the office opened" and "they opened the office" agree
    if agent & stated_agent or not _others(asked):
        return False
    return bool(agent & stated_others or (others & stated_agent and not others & stated_others))


def _subjects(verb: Token) -> list[Token]:
    own = [child for child in verb.children if child.dep_ in ("nsubj", "nsubjpass")]
    if verb.dep_ in ("relcl", "acl") and all(t.tag_ in ("WDT", "WP") for t in own):
        return [verb.head]
    if not own and verb.dep_ in ("conj", "xcomp"):
        return _subjects(verb.head)
    return own


def _is_passive(verb: Token) -> bool:
    marked = any(child.dep_ in ("auxpass", "agent") for child in verb.children)
    bare = verb.tag_ == "VBN" and not any(c.dep_ in ("aux", "nsubj") for c in verb.children)
    return marked or bare


def _agents(verb: Token) -> list[Token]:
    agents = [t for child in verb.children if child.dep_ == "agent" for t in child.children]
    return agents if _is_passive(verb) else _subjects(verb)


def _others(verb: Token) -> list[Token]:
    found = _subjects(verb) if _is_passive(verb) else []
    for child in verb.children:
        if child.lower_ in ("to", "from") and child.dep_ in ("prep", "dative"):
            found += list(child.children) or [child]
        elif child.dep_ in ("dobj", "dative"):
            found.append(child)
    return found


def _party(heads: Iterable[Token]) -> set[str]:
    """The words that name someone or something. An unresolved pronoun names nothing."""
    found = set()
    for head in heads:
        if any(token.tag_ in ("WDT", "WP") for token in head.lefts):
            continue
        for noun in (head, *head.conjuncts, *(c for c in head.children if c.dep_ == "appos")):
            parts = (noun, *(child for child in noun.children if child.dep_ == "compound"))
            found |= {key(t) for t in parts if t.pos_ in ("NOUN", "PROPN") or key(t) == _ME}
    return found
