"""A question as words, and what its form says about the answer that it wants.

No parser is used: one is slow to load, and misreads lower-case questions that hold titles.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hillock.english import lexicon
from hillock.english.names import Kind, noun_kind
from hillock.english.text import WORD, fold, stem
from hillock.english.wording import is_past

Form = Literal["who", "what", "where", "when", "much", "many", "how", "why", "whether", "terse"]
_FORMS: dict[str, Form] = {"who": "who", "whom": "who", "whose": "who", "where": "where"}
_FORMS |= {"when": "when", "why": "why", "how": "how"}
_HOW: dict[str, Form] = {"much": "much", "many": "many"}
_KINDS: dict[Form, Kind] = {"who": "person", "where": "place", "when": "date"}
_KINDS |= {"much": "amount", "many": "amount"}


class Token(NamedTuple):
    low: str
    stem: str
    start: int = 0
    end: int = 0
    capital: bool = False  # in mid-sentence, so part of a name

    def among(self, *lists: str) -> bool:
        return not self.capital and self.low in lexicon.words(*lists)


ANCHOR = Token("<anchor>", "<anchor>")  # stands for the entity whose facts are being tried


def plain(word: str) -> Token:
    return Token(word, stem(word))


def tokens(text: str) -> tuple[Token, ...]:
    found = list(WORD.finditer(text))
    shouted = sum(match[0][0].isupper() for match in found) == len(found)
    return tuple(
        Token(low, stem(low), *match.span(), capital)
        for index, match in enumerate(found)
        for low in [fold(match[0])]
        for capital in [index > 0 and match[0][0].isupper() and low != "i" and not shouted]
    )


@dataclass(frozen=True, slots=True)
class Asked:
    """A question's form. Indexes are into `words`."""

    words: tuple[Token, ...]
    form: Form
    typed: range  # the words that say what the answer is: "city" in "which city"
    marker: str  # the preposition that the answer would follow
    content: frozenset[int]  # the words that an answer must account for
    negated: bool
    past: bool
    mood: str
    lows: frozenset[str]  # the words that are no part of a name
    starts: frozenset[str]  # the first letters of every stem, to rule a wording out quickly

    @property
    def kind(self) -> Kind:
        return _KINDS.get(self.form) or self.kind_named(reversed(self.typed))

    def kind_named(self, places: Iterable[int]) -> Kind:
        """The first kind that any of these words names."""
        for at in places:
            if kind := noun_kind(self.words[at].low):
                return kind
        return ""

    def has(self, *lows: str) -> bool:
        return not self.lows.isdisjoint(lows)


def read(words: tuple[Token, ...]) -> Asked:
    at = next((index for index, word in enumerate(words) if word.among("wh")), None)
    if at is None and len(words) > 2 and words[-2].low == "this":
        at = len(words) - 2  # "... was written by this person"
    opening = words[0] if words else ANCHOR
    form: Form
    if opening.among("be", "have", "do", "modal") or opening.low == "whether":
        form, at = "whether", None
    else:
        form = "terse" if at is None else _FORMS.get(words[at].low, "what")
    if at is not None and form == "how" and at + 1 < len(words):
        form = _HOW.get(words[at + 1].low, form)
        at += form != "how"
    typed = range(0) if at is None or form in ("who", "where", "when") else _typed(words, at + 1)
    idle = {
        index for index, word in enumerate(words) if word.among("function", "filler", "negation")
    }
    content = frozenset(range(len(words))) - idle - {at, 0 if form == "whether" else None}
    lows = {word.low for word in words if not word.capital}
    tensed = lows & lexicon.words("be", "do", "have")
    past = bool(lows & {"was", "were", "did", "had"}) or (not tensed and any(map(is_past, lows)))
    return Asked(
        words,
        form,
        typed,
        _marker(words, at),
        frozenset(index for index in content if words[index] is not ANCHOR),
        bool(lows & {"not", "never", "no"}),
        past,
        "will" if lows & {"will", "going"} else "can" if lows & {"can", "may", "could"} else "",
        frozenset(lows),
        frozenset(word.stem[:3] for word in words),
    )


def _typed(words: tuple[Token, ...], start: int) -> range:
    ahead = words[start : start + 4]
    if len(ahead) == 4 and ahead[0].among("be") and ahead[1].low in ("a", "an", "some"):
        start += 2  # "what is a film that ..."
    end = start
    while end < len(words):
        word = words[end]
        joins = (
            word.low == "of" and end > start and end + 1 < len(words) and _is_plain(words[end + 1])
        )
        if not (joins or _is_plain(word)):
            break
        end += 1
    return range(start, end)


def _is_plain(word: Token) -> bool:
    return not (word is ANCHOR or word.among("function", "preposition", "first_person"))


def _marker(words: tuple[Token, ...], at: int | None) -> str:
    """The preposition before the question word, or else the one left at the end."""
    if at and words[at - 1].among("preposition"):
        return words[at - 1].low
    spoken = [word for word in words if not word.among("filler", "earlier")]
    return spoken[-1].low if spoken and spoken[-1].among("preposition") else ""
