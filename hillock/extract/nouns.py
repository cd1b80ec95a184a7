"""Noun phrases in the dependency tree: where each starts and ends, and which name which."""

from __future__ import annotations

from hillock.english import lexicon, names
from hillock.extract.claims import Mention
from hillock.extract.words import SUBJECTS, Line, Word

RELATIVES = ("WP", "WDT", "WP$")
_OUTSIDE = ("relcl", "acl", "appos", "conj", "cc", "preconj", "advcl", "ccomp", "parataxis", "neg")
_IDLE = {"actually", "and", "no", "instead", "there"}


def is_noun(word: Word) -> bool:
    return word.name or word.date or word.tag.startswith(("NN", "CD", "PRP", "FW", "ADD"))


def is_definite(word: Word) -> bool:
    determiner = word.kid("det", "poss")
    return determiner is not None and (determiner.dep == "poss" or determiner.low == "the")


def is_clause(word: Word) -> bool:
    return word.dep == "conj" and word.tag.startswith("VB") and not word.name


def place_phrases(noun: Word) -> list[Word]:
    """The prepositions after a noun that tell of the clause as much as of the noun."""
    return [
        prep
        for prep in noun.kids("prep")
        if prep.low not in ("of", "per", "about") and prep.i > noun.i
    ]


def antecedent(relative: Word) -> Word | None:
    """The noun that a relative pronoun's clause describes."""
    clause: Word | None = relative
    while clause and clause.dep != "relcl":
        clause = clause.head
    noun = above = clause.head if clause else None
    # In "Ada, a surveyor from Tarn, whom he married", it is not Tarn that he married.
    while (
        relative.low in ("who", "whom", "whose")
        and above
        and above.head
        and above.dep in ("pobj", "prep", "appos")
    ):
        if above.dep == "appos":
            return above.head
        above = above.head
    return noun


def span_of(line: Line, word: Word, whole: bool) -> list[Word]:
    """The unbroken run of words around a noun that belong to its phrase."""
    inside = set(word.tree(*_OUTSIDE))
    for prep in [] if whole else place_phrases(word):
        inside -= set(prep.tree())
    for part in list(inside):
        if part.dep in ("relcl", "advcl", "appos") and part is not word:
            inside -= set(part.tree())
    first = last = word.i
    words = line.words
    while first and words[first - 1] in inside:
        first -= 1
    while last + 1 < len(words) and words[last + 1] in inside and words[last + 1].text not in "(;:":
        last += 1
    span = words[first : last + 1]
    idle = lexicon.words("adds", "updates", "former") - {"another"} | _IDLE
    for end in (0, -1):
        while span[end] is not word and (span[end].low in idle or span[end].dep == "punct"):
            span.pop(end)
    return span


def _hyphenated(line: Line, word: Word, step: int) -> Word:
    """The far end of what hyphens join to a word, so that no value is cut out of a code."""
    while 0 <= word.i + 2 * step < len(line.words):
        left, hyphen, right = line.words[word.i + step - 1 : word.i + step + 2]
        if not (hyphen.text == "-" and left.end == hyphen.start and hyphen.end == right.start):
            break
        word = line.words[word.i + 2 * step]
    return word


def proper_name(line: Line, word: Word, whole: bool, pairs: list[tuple[Word, Word]]) -> Mention:
    """A name as a mention, with the noun that describes it as its role."""
    before = [w for w in word.kids("compound", "nmod", "amod", "nummod") if w.i < word.i]
    first = last = word
    after_it = line.words[word.i + 1 : word.i + 4]
    if (
        [w.text for w in after_it[::2]] == ["(", ")"]
        and word.dep in SUBJECTS
        and after_it[1].text.islower()
    ):
        last = after_it[2]  # "Mercury (planet)"
    if before and before[-1].i == word.i - 1 and (before[-1].text[0].isdigit() or before[-1].name):
        first = before[-1]
    for after in word.kids(
        "appos", "nummod", "npadvmod", *(("prep",) if whole or word.dep == "conj" else ())
    ):
        part = after.tree(*_OUTSIDE)
        # "Tarn, Norland" and "Singing in the Rain" are each one name.
        joined = (
            part[-1].name
            and len(part) <= 3
            and not word.kid("conj")
            and not after.kid("conj", "cc")
        )
        if after.dep == "appos":
            joined = joined and len(part) == 1 and word.dep == "pobj"
        if (joined or after.dep == "nummod") and 0 < part[0].i - last.i <= 2:
            last = part[-1]
    first, last = _hyphenated(line, first, -1), _hyphenated(line, last, 1)
    name = line.between(first, last)
    before = [w for w in before if w.i < first.i]
    roles = [w for w in before if (w.tag.startswith("NN") or w.low.endswith("ist")) and not w.name]
    roles += [noun for named, noun in pairs if named is word and not noun.name and noun.i < word.i]
    kind = names.kind_of(name, True) or (names.noun_kind(roles[-1].low) if roles else "")
    if (article := word.kid("det")) and article.low in ("the", "a", "an") and not roles:
        shown = line.between(article, last) if article.low != "the" else f"the {name}"
        name, kind = shown[0].lower() + shown[1:], kind or "thing"
    kind = "" if kind in names.MEASURES else kind
    role = roles[-1].low if roles else ""
    return Mention(name, kind, True, first.start, last.end, role)


class Appositions:
    """The descriptions in a sentence that stand for names."""

    def __init__(self, line: Line) -> None:
        self.named: dict[Word, list[Word]] = {}  # "my sister" to "Maren"
        self.pairs: list[tuple[Word, Word]] = []  # (name, description)
        naming = lexicon.stems("naming")
        for word in line.words:
            head = word.head
            if head is None:
                continue
            if word.dep == "appos" and is_noun(word) and is_noun(head):
                if word.name and (not head.name or is_definite(head)):
                    self._name_of(head, word.conjuncts())
                elif head.name and (not word.name or word.kid("det") or " of " in word.text):
                    self.pairs.append((head, word))
                elif not word.name and line.text[head.end : word.start].lstrip().startswith(":"):
                    self.named[head] = word.conjuncts()
            elif word.dep == "acl" and word.stem in naming and (name := word.kid("oprd", "dobj")):
                self._name_of(head, name.conjuncts())
            elif word.dep == "attr" and (subject := head.kid("nsubj")) and not head.kid("neg"):
                # "The firm that made it is Brimco": what is said of one side holds of the other.
                for name, description in ((word, subject), (subject, word)):
                    known = name.name or (name is word and is_definite(description))
                    if known and description.kid("relcl") and not description.name:
                        self.named[description] = name.conjuncts()

    def _name_of(self, description: Word, found: list[Word]) -> None:
        self.named[description] = found
        self.pairs += [(name, description) for name in found]
