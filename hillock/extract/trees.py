"""Give each sentence its dependency tree, and a second try where the parser missed its verb."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hillock.english import lexicon
from hillock.english.wording import is_past
from hillock.extract.mending import mend
from hillock.extract.words import FINITE, SUBJECTS, Line, Word
from hillock.models import parser

_RETRIED_WORDS = 16  # notes and short statements go wrong in ways that a retry mends
_BATCH = 128


def parse(sentences: Sequence[Line]) -> None:
    _parse(sentences)
    for line in sentences:
        if 1 < len(line.words) <= _RETRIED_WORDS and not _is_clause(line):
            _retry(line)
        elif joined := _joined_verb(line):
            joined.stand_in = "belongs"
            _parse([line])
        mend(line)


def _joined_verb(line: Line) -> Word | None:
    """The second verb of "costs £9 and renews in May", where it was taken for a noun."""
    for word in line.words:
        if word.dep == "conj" and word.tag == "NNS" and word.head and not word.name:
            bare = line.words[word.i - 1].low == "and" and any(
                after.tag in ("IN", "TO") and after.low != "of"
                for after in line.words[word.i + 1 :][:1]
            )
            tensed = any(other.tag == "VBZ" for other in line.words[: word.i])
            if bare and tensed and word.head.tag != "NNS":
                return word
    return None


def _parse(sentences: Sequence[Line]) -> None:
    from spacy.tokens import Doc

    nlp = parser.load()

    def as_doc(line: Line) -> Doc:
        shown = [word.stand_in for word in line.words]
        shown += ["."] * shown[-1][-1:].isalnum()  # the parser does worse without a full stop
        return Doc(nlp.vocab, shown, sent_starts=[at == 0 for at in range(len(shown))])

    docs = map(as_doc, sentences)
    unused = [name for name in nlp.pipe_names if name not in ("tok2vec", "tagger", "parser")]
    for line, doc in zip(sentences, nlp.pipe(docs, disable=unused, batch_size=_BATCH), strict=True):
        for word in line.words:
            word.children = []
        for word, token in zip(line.words, doc, strict=False):
            word.tag, word.dep, head = token.tag_, token.dep_, token.head.i
            word.head = line.words[head] if head != word.i and head < len(line.words) else None
            if word.head:
                word.head.children.append(word)


def _is_clause(line: Line) -> bool:
    """Whether the tree has a tensed verb at its root with a subject, or is a plain command."""
    root = next((word for word in line.words if word.head is None), line.words[0])
    if root.i == 0 and root.tag.startswith("VB"):
        return True
    tensed = root.tag in FINITE or any(aux.tag in FINITE for aux in root.kids("aux", "auxpass"))
    return tensed and root.tag[:2] in ("VB", "MD") and root.kid(*SUBJECTS, "expl") is not None


def _retry(line: Line) -> None:
    """Show the parser a verb that it cannot take for a noun: "Zoë mentors Idris"."""
    before = [word.stand_in for word in line.words]
    for word, verb in _likely_verbs(line.words):
        word.stand_in = verb
        _parse([line])
        if _is_clause(line) and word.head is None:
            return
        word.stand_in = before[word.i]
    _parse([line])


def _likely_verbs(words: list[Word]) -> Iterator[tuple[Word, str]]:
    closed = lexicon.words("function", "preposition", "opener", "first_person")
    if words[1].low == "to":
        return  # "Ada to order seals" has no tensed verb
    for before, word, after in zip(words, words[1:6], [*words[2:], words[-1]], strict=False):
        if word.name or word.low in closed or not word.low.isalpha():
            continue
        if before.low in closed and before.low not in ("i", "we", "he", "she", "it", "now", "also"):
            continue
        transitive = after.low not in lexicon.words("preposition") and after.text[0] not in ".!"
        if is_past(word.low):
            yield word, "bought" if transitive else "arrived"
        elif word.low.endswith("s") and not word.low.endswith("ss"):
            yield word, "owns" if transitive else "belongs"
        elif before.low in ("i", "we") or (before.name and words[before.i - 1].low == "and"):
            yield word, "prefer" if transitive else "belong"
