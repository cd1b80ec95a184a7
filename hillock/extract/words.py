"""Split text into sentences of words, where a whole name or date is one word."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from hillock.english import dates, lexicon, names
from hillock.english.sentence import is_plural
from hillock.english.text import fold, stem
from hillock.english.wording import is_past
from hillock.models import embedder, parser

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
FINITE = ("VBZ", "VBP", "VBD", "MD")
MAX_WORDS = 120  # a longer run with no full stop is cut, to bound the parser's work

_ENDS = re.compile(r"[.!?…。！？]+")
_CLOSERS = {'"', "''", "'", "”", "’", ")", "]"}
_CLITICS = {"'s": "'s", "n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_CLITICS |= {"ca": "can", "wo": "will", "nt": "not"}
_SPANS = re.compile(
    rf"(?P<date>(?i:{dates.CALENDAR.pattern}|{dates.CLOCK.pattern}))"
    r"|(?P<title>(?<=[\"“])[A-Z][^\"“”.!?,]{2,60}(?=[\"”]))"
    r"|(?P<code>\+?\d[\d ()-]{6,}\d\b|\b(?:[A-Z]\w*|[a-z]{2}(?=-[A-Z]))(?:-\w+)+"
    r"|(?<![\w-])(?=[\w-]{0,60}-[A-Z\d])(?=[\d-]{0,20}[A-Za-z])\w+(?:-\w+){2,})"  # "elm-Owl-4"
)


@dataclass(eq=False, slots=True)
class Word:
    """A token, name or date, with its place in the sentence's dependency tree."""

    text: str
    start: int
    end: int
    stand_in: str  # what the parser sees: an unknown name misleads it, and "Johnson" does not
    name: bool = False
    date: bool = False
    low: str = ""
    i: int = 0
    tag: str = ""
    dep: str = ""
    head: Word | None = None
    children: list[Word] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.low = _CLITICS.get(low := fold(self.text), low)

    @property
    def stem(self) -> str:
        return stem(self.low)

    def kids(self, *deps: str) -> list[Word]:
        return [child for child in self.children if child.dep in deps]

    def kid(self, *deps: str) -> Word | None:
        for child in self.children:  # called fifty times a sentence, so no generator
            if child.dep in deps:
                return child
        return None

    def tree(self, *without: str) -> list[Word]:
        """This word and all below it, in order, leaving out children with these relations."""
        if not self.children:
            return [self]
        found, waiting = [self], [child for child in self.children if child.dep not in without]
        while waiting:
            found.append(word := waiting.pop())
            waiting += word.children
        return sorted(found, key=lambda word: word.i)

    def conjuncts(self) -> list[Word]:
        """This word and those joined to it by "and"."""
        found = [self]
        for word in found:
            found += word.kids("conj")
        return found


@dataclass(eq=False, slots=True)
class Line:
    """A sentence. Its words' offsets count from the start of `text`."""

    text: str
    offset: int
    words: list[Word]

    def between(self, first: Word, last: Word) -> str:
        return " ".join(self.text[first.start : last.end].split())


def lines(text: str, whole: bool = False) -> Iterator[Line]:
    """The sentences of a text. With `whole`, full stops do not split it."""
    tokens = [
        (token.idx, token.idx + len(token))
        for token in parser.load().tokenizer(text)
        if not token.is_space
    ]
    first = 0
    for index in range(len(tokens)):
        if (
            index + 1 == len(tokens)
            or index + 1 - first >= MAX_WORDS
            or (not whole and _ends_sentence(text, tokens, index))
        ):
            offset = tokens[first][0]
            spans = [(start - offset, end - offset) for start, end in tokens[first : index + 1]]
            sentence = text[offset : tokens[index][1]]
            yield Line(sentence, offset, _words(sentence, spans))
            first = index + 1


def _ends_sentence(text: str, tokens: list[tuple[int, int]], index: int) -> bool:
    this, following = (text[start:end] for start, end in tokens[index : index + 2])
    if following in _CLOSERS and (following == "''" or tokens[index][1] == tokens[index + 1][0]):
        return False
    if this in _CLOSERS and index:
        this = text[slice(*tokens[index - 1])] if not following.islower() else ""
    if _ENDS.fullmatch(this):
        spaced = tokens[index][1] < tokens[index + 1][0] or not this.isascii()
        if following[0].isdigit() and 0 < len(short := text[slice(*tokens[index - 1])]) <= 3:
            spaced &= not short.isalpha()  # "at no. 12", "ext. 4"
        return spaced and (this == "." or not following.islower()) and following not in ",;:"
    # After an abbreviation, only a capitalised "The", "She" and the like start a new sentence.
    opens = following.istitle() and following.lower() in lexicon.words("function", "first_person")
    return this.endswith(".") and opens and following not in ("May", "Will", "S", "T")


def _words(text: str, spans: list[tuple[int, int]]) -> list[Word]:
    found: list[Word] = []
    matches = {match.start(): match for match in _SPANS.finditer(text)}
    ends = {end for _, end in spans}
    for start, end in spans:
        if found and start < found[-1].end:
            continue
        match = matches.get(start)
        if match and match.end() in ends and _stands_alone(match):
            stand_in = "Monday" if match["date"] else "Johnson" if match[0][0].isalpha() else "42"
            named = stand_in == "Johnson"
            found.append(Word(match[0], start, match.end(), stand_in, named, bool(match["date"])))
        else:
            found.append(Word(text[start:end], start, end, _stand_in(text[start:end], found)))
    # "Any more" is a cue, read from the text; the parser would take it for part of the object.
    pairs = {
        (word, after)
        for word, after in pairwise(found)
        if word.low == "any" and after.low in ("more", "longer")
    }
    idle = {word for pair in pairs if pair[1].end >= len(text.rstrip(".!")) for word in pair}
    found = _with_names(text, [word for word in found if word not in idle] or found)
    for index, word in enumerate(found):
        word.i = index
    for word, after in pairwise(found):
        if word.low == "'s" and after.low in lexicon.words("locative", "determiner") | {
            "from",
            "not",
        }:
            word.stand_in = word.low = "is"  # "Ada's from Tarn"
    return found


def _stand_in(token: str, before: list[Word]) -> str:
    if re.fullmatch(r"[a-z]{3,}\d\w*", token):
        return "42"  # a password or a code
    changed = before and (before[-1].stem in lexicon.stems("changing") or before[-1].low == "'s")
    if (
        token == "there"
        and before
        and before[-1].low not in lexicon.words("function", "opener")
        and before[-1].low.isalpha()
    ):
        return "here"  # "my contact there is", as opposed to "there is"
    if token in ("up", "down") and changed:
        return "sharply"  # or "went up to £9" is read as "up to £9"
    return token.replace("’", "'")


def _stands_alone(match: re.Match[str]) -> bool:
    if match["title"]:  # a title in quotes, as opposed to speech
        parts = match[0].split()
        return 2 * sum(part[0].isupper() for part in parts) > len(parts) and parts[0] != "I"
    if match["code"] and match[0][0].isalpha():  # "DX-40" and "Hye-jin", not "Full-time"
        first, _, last = match[0].rpartition("-")
        if "-" in first and any(map(str.isdigit, match[0])):
            return True
        return not last.islower() or (len(last) < 4 and not embedder.is_word(first.lower()))
    return True


def _with_names(text: str, found: list[Word]) -> list[Word]:
    merged: list[Word] = []
    at = 0
    while at < len(found):
        if not (_opens_name(found) if at == 0 else _is_name(found[at], found[at - 1])):
            merged.append(found[at])
            at += 1
            continue
        last = _name_end(found, at)
        start, end = found[at].start, found[last].end
        word = Word(" ".join(text[start:end].split()), start, end, "Johnson", name=True)
        if last == at and not found[at].name:
            after_preposition = at > 0 and found[at - 1].low in lexicon.words("preposition")
            month = word.low in dates.MONTHS and after_preposition
            word.date = month or word.low.removesuffix("s") in dates.WEEKDAYS
            word.name = not word.date
            if word.date or embedder.is_word(word.low):
                word.stand_in = word.text  # "Polish" and "Monday" tell the parser something
        merged.append(word)
        at = last + 1
    return merged


def _is_name(word: Word, before: Word | None = None) -> bool:
    first = word.text[0]
    if word.date or word.text == "I" or not first.isalpha():
        return word.name or bool(
            before and _is_name(before) and re.fullmatch(r"\d+[A-Z]\w*", word.text)
        )
    if (
        before
        and before.text in ('"', "“", "``", ":", "(")
        and word.low in lexicon.words("function", "opener", "first_person")
    ):
        return False
    return word.text != word.text.lower()


def _opens_name(found: list[Word]) -> bool:
    """Whether the capital of a sentence's first word is that of a name."""
    first, second = found[0], found[1] if len(found) > 1 else None
    if (
        first.text == "I"
        and second
        and second.text.istitle()
        and len(found) > 2
        and found[2].text.istitle()
    ):
        return True  # a title such as "I Feel Fine"
    if not _is_name(first):  # "1984 Tarn Open"
        return bool(dates.YEAR.fullmatch(first.text) and second and _is_name(second))
    runs_on = second is not None and _is_name(second)
    closed = lexicon.words(
        "function", "opener", "first_person", "preposition", "negation", "number"
    )
    if first.low in closed or first.low in lexicon.words("doubt", "former"):
        if second is None or first.low in lexicon.words("determiner"):
            return False
        titled = runs_on and second.low in closed  # "In My Life"
        return titled or (first.low in ("will", "may") and second.low not in closed)
    if first.name or first.low in lexicon.words("male", "female", "title"):
        return True
    common = embedder.is_word(first.low) or embedder.is_word(first.stem)
    verbal = (len(first.low) > 3 and first.low.endswith(("ed", "ing", "ly"))) or (
        is_past(first.low) and first.low in lexicon.base_forms()
    )
    if runs_on:
        return not (common and verbal) or _is_subject_name(found)
    numbered = second is not None and second.text.isdigit() and not verbal
    connected = len(found) > 2 and found[1].text not in ("-", "'s") and _name_end(found, 0) > 1
    return numbered or connected or not common or first.text.isupper()


def _is_subject_name(found: list[Word]) -> bool:
    """Whether "United Foods" is followed by its verb, as "Visited Tarn" is not."""
    after = found[_name_end(found, 0) + 1 :][:1]
    return any(
        word.low in lexicon.words("be", "have", "modal") or word.low.endswith(("ed", "s"))
        for word in after
    )


def _name_end(found: list[Word], at: int) -> int:
    """The index of the last word of the name that starts at `at`."""
    joiners = lexicon.words("name_particle") | {"of", "-", "'s"}
    while True:
        ahead = found[at + 1 : at + 4]
        lows = [word.low for word in ahead]
        gap = 2 if lows[:2] == ["of", "the"] else 1 if lows[:1] and lows[0] in joiners else 0
        if lows[:1] == ["&"] or (lows[:1] == ["and"] and _ends_firm(ahead[1:2])):
            gap = 1
        if lows[:1] == ["-"] and ahead[0].start > found[at].end:
            return at
        if len(ahead) > gap and (
            _is_name(ahead[gap], None if gap else found[at]) or _is_regnal(ahead, gap)
        ):
            at += gap + 1
        elif ahead and ahead[0].text.isdigit() and len(ahead[0].text) < 4 and _is_label(ahead):
            at += 1
        else:
            return at


def _ends_firm(after: list[Word]) -> bool:
    """ "Finch and Sons" is one name, and "Ines and Tomas" two."""
    return any(
        names.noun_kind(word.low) in ("person", "group")
        and (is_plural(word.low) or names.noun_kind(word.low) == "group")
        for word in after
    )


def _is_regnal(ahead: list[Word], gap: int) -> bool:
    return (
        gap == 0
        and ahead[0].text == "I"
        and [word.low for word in ahead[1:2]]
        in ([], *([w] for w in ("of", "who", "in", "'s", ".", ",", "(", ")")))
    )


def _is_label(ahead: list[Word]) -> bool:
    """Whether a number after a name is part of it ("Unit 7 is"), or counts ("gave Ada 7 figs")."""
    if len(ahead) == 1 or not ahead[1].text[0].isalnum():
        return ahead[-1].text != "%"
    after = ahead[1].low
    return (
        after in lexicon.words("function", "preposition")
        or after.endswith("ed")
        or (after.endswith("s") and len(ahead) > 2 and ahead[2].text[0].isalnum())
    )
