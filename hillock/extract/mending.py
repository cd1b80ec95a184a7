"""Mend the mistakes that the small parser makes again and again on short, plain sentences."""

from __future__ import annotations

from hillock.english import lexicon
from hillock.extract.words import FINITE, SUBJECTS, Line, Word


def mend(line: Line) -> None:
    first = line.words[0]
    first.name = first.name or (first.tag == "NNP" and first.text.istitle())
    for word in line.words:
        for rule in (_apposition, _title, _described_whole, _stolen_subject):
            if word.head:
                rule(word, word.head, line.words)


def _attach(word: Word, head: Word, dep: str) -> None:
    if word.head and head not in word.tree():
        word.head.children.remove(word)
        word.head, word.dep = head, dep
        head.children = sorted([*head.children, word], key=lambda child: child.i)


def _apposition(word: Word, head: Word, words: list[Word]) -> None:
    """A comma alone joins one thing said twice: "Ada, Head of Sales", "two sons, Bo and Cyr"."""
    if word.dep == "npadvmod" and word.name and word.i > 1 and words[word.i - 1].text == ",":
        if words[word.i - 2].tag == "NN":
            _attach(word, words[word.i - 2], "appos")
    elif word.dep == "conj" and head.dep != "conj" and not word.tag.startswith("VB"):
        if any(part.low in ("and", "or") for part in words[head.i : word.i]):
            return
        counted = head.tag == "NNS" and head.kid("nummod") and word.name
        if counted or (head.name and not word.kid("conj")):
            word.dep = "appos"


def _title(word: Word, head: Word, words: list[Word]) -> None:
    """In "the judge Ren Oda", the noun belongs to the name."""
    name = words[word.i + 1] if word.i + 1 < len(words) else word
    if word.tag == "NN" and name.name and name.head is head and word.dep == name.dep in SUBJECTS:
        _attach(word, name, "compound")


def _described_whole(word: Word, head: Word, words: list[Word]) -> None:
    """In "the kind of tea that Ada likes", the clause describes the whole phrase."""
    whole = head.head.head if head.head and head.head.low == "of" else None
    if word.dep == "relcl" and whole and whole.low in lexicon.words("sortal"):
        _attach(word, whole, "relcl")


def _stolen_subject(word: Word, head: Word, words: list[Word]) -> None:
    """In "Ada plays the oboe and her lessons cost £9", the lessons are not played."""
    verb = words[word.i + 1] if word.i + 1 < len(words) else word
    if (
        word.dep != "conj"
        or head.dep not in ("dobj", "attr", "pobj")
        or not word.kid("poss", "det")
    ):
        return
    main = next(other for other in words if other.head is None)
    if verb.tag in FINITE and verb is not main and not verb.kid(*SUBJECTS) and verb.dep != "aux":
        _attach(verb, main, "conj")
        _attach(word, verb, "nsubj")
