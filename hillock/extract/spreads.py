"""Values that spread over several phrases, of which any one alone would mislead."""

from __future__ import annotations

from hillock.english import lexicon
from hillock.english.names import MEASURES
from hillock.extract.claims import Mention
from hillock.extract.clauses import Clause
from hillock.extract.nouns import is_clause
from hillock.extract.phrases import Phrases
from hillock.extract.words import Line, Word

_ITEM_WORDS = 3
_FEWEST_ITEMS = 3  # two phrases with a comma between them are usually one thing said twice


def value_range(clause: Clause, value: Word, phrases: Phrases) -> tuple[str, Mention] | None:
    """The range that a value is an end of, after its preposition: "from", "4:15 to 9:30"."""
    if clause.verb.stem in lexicon.stems("changing"):
        return None  # "moved from 4:15 to 9:30" gives an old value and a new one
    for marker, first, last in _pairs(clause):
        low, high = phrases.mention(first), phrases.mention(last)
        if value in (first, last) and low and high and {low.kind, high.kind} <= set(MEASURES):
            joint = phrases.line.text[low.end : high.start].split()
            if len(joint) == 1:
                kind = "date" if "date" in (low.kind, high.kind) else low.kind
                name = f"{low.name} {joint[0]} {high.name}"
                return marker, Mention(name, kind, False, low.start, high.end)
    return None


def _pairs(clause: Clause) -> list[tuple[str, Word, Word]]:
    found: list[tuple[str, Word, Word]] = []
    for marker, word in clause.arguments:
        if marker == "between":
            both = _first_conjunct(word).conjuncts()
            found += [(marker, both[0], both[1])] if len(both) == 2 else []
        elif marker == "from":
            ends = (end for m, end in clause.arguments if m in ("to", "until", "till", "through"))
            found += [(marker, word, end) for end in ends if end.i > word.i]
    return found


def comma_list(value: Word, line: Line) -> Mention | None:
    """The list of bare items that a value is in, if the parse has lost some of them.

    Without an "and", the parser takes the later items for verbs, appositions or adverbs.
    """
    first = _first_conjunct(value)
    if value.tag.startswith("VB") or (first.head and first.head.low in lexicon.words("locative")):
        return None  # each part of an address is true alone
    items = _items(line.words[first.tree()[0].i :])
    heads = [word for word in first.conjuncts() if not is_clause(word)]
    if len(items) < _FEWEST_ITEMS or len({item[-1].name for item in items}) > 1:
        return None
    inside = any(value in item for item in items)
    if not inside or all(any(word in heads for word in item) for item in items):
        return None
    start, end = items[0][0], items[-1][-1]
    return Mention(line.between(start, end), "thing", False, start.start, end.end)


def _items(words: list[Word]) -> list[list[Word]]:
    """The short phrases at the start of some words that commas, and a last "and", divide."""
    closed = lexicon.words("function", "preposition", "opener", "first_person", "negation", "adds")
    items: list[list[Word]] = [[]]
    for word in words:
        if word.text == "," or (word.low == "and" and len(items) > 1):
            items += [[]] if items[-1] else []
        elif (word.low in closed and not word.name) or not word.text[0].isalnum() or word.date:
            break
        else:
            items[-1].append(word)
    for at, item in enumerate(items):
        # "Grows figs, sells plums" is two clauses, but a bare verb can be an item.
        verbal = any(w.tag.startswith("VB") and (w.tag != "VB" or len(item) > 1) for w in item)
        if not 0 < len(item) <= _ITEM_WORDS or verbal:
            return items[:at]
    return items


def _first_conjunct(word: Word) -> Word:
    while word.dep == "conj" and word.head:
        word = word.head
    return word
