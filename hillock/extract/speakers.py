"""Make a sentence of a turn or a signed text readable alone: its "I" is whoever said it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from hillock.documents.document import UNKNOWN_SPEAKER, Block
from hillock.english.names import USER
from hillock.english.sentence import singular
from hillock.english.text import is_quoted
from hillock.extract.claims import Claim, Sentence
from hillock.extract.words import SUBJECTS, Line, Word

_CLIPPED = {"am": "is", "m": "is", "ve": "has"}  # "im" and "ive" have no apostrophe
_ONESELF = {"i": "", "me": "", "myself": "", "my": "'s", "mine": "'s"}


def voice(block: Block) -> str:
    """Whom "I" stands for in a block. It is empty when nobody knows."""
    name = block.speaker or block.writer
    return USER if block.by_user or not name else "" if name == UNKNOWN_SPEAKER else name


def spoken(sentence: Sentence, line: Line, block: Block) -> Sentence:
    glosses = [(0, 0, f"{block.speaker}: ")] * bool(block.speaker) + list(sentence.glosses)
    own = [word for at, word in enumerate(line.words) if _is_oneself(line, at)]
    # In a chat "we" may take in the user. In a letter it is the writer's household.
    ours = [w for w in line.words if w.low in ("we", "our") and block.writer and voice(block)]
    if block.by_user or not (own or ours):
        return replace(sentence, glosses=tuple(glosses))
    claims = sentence.claims
    if name := voice(block):
        verbs = dict(pair for word in own for pair in _agreeing(word))
        glosses += [(word.start, word.end, name + _ONESELF[word.low]) for word in own]
        for verb, form in verbs.items():
            joined = line.text[verb.start - 1].isalpha()  # "I'm"
            glosses.append((verb.start, verb.end, " " * joined + form))
        forms = {verb.low: form for verb, form in verbs.items()}
        claims = tuple(_agreed(claim, name, forms) for claim in claims)
    # "I have booked your train" may answer the user. "I work at the mill" may not.
    clauses = [word.head.tree("conj", "ccomp", "advcl") for word in own + ours if word.head]
    theirs = clauses if _addresses(line.words) else [line.words]
    doubts = [(one[0].start, one[-1].end, "quoted") for one in theirs if not _addresses(one)]
    return replace(
        sentence, claims=claims, glosses=tuple(sorted(glosses)), doubts=(*sentence.doubts, *doubts)
    )


def _addresses(words: list[Word]) -> bool:
    return any(word.low in ("you", "your") for word in words)


def _is_oneself(line: Line, at: int) -> bool:
    word = line.words[at]
    noun = word.low == "mine" and word.kid("det", "compound", "amod")
    return word.low in _ONESELF and not (word.name or noun or is_quoted(line.text, word.start))


def _agreeing(word: Word) -> Iterator[tuple[Word, str]]:
    """The verbs of an "I" that change their form for a name: "work" and "am", but not "left"."""
    if word.low != "i" or word.dep not in SUBJECTS or word.head is None or word.kid("conj"):
        return
    for verb in word.head.conjuncts():
        if verb is word.head or not verb.kid(*SUBJECTS):
            first = min([verb, *verb.kids("aux", "auxpass")], key=lambda one: one.i)
            if first.tag == "VBP" or (first is word.head and first.tag == "VB"):
                yield first, _CLIPPED.get(first.low) or singular(first.low)


def _agreed(claim: Claim, name: str, forms: dict[str, str]) -> Claim:
    first, gap, rest = claim.predicate.partition(" ")
    if claim.subject.name != name or first not in forms:
        return claim
    return replace(claim, predicate=forms[first] + gap + rest)
