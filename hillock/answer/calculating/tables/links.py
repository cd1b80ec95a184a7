"""Link a question's words to one table's title, columns, values and days.

A word is free until something uses it. A plan stands only if no free word narrows the question.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import pairwise

from hillock.answer import gate
from hillock.answer.inquiry import Inquiry
from hillock.answer.question import Token
from hillock.english import dates, lexicon, periods
from hillock.english.columns import GRADE, key_of
from hillock.english.text import stem, words
from hillock.store import grids
from hillock.store.grids import Column, Grid
from hillock.store.selection import Selection, Test

NUMERIC, DATED = ("money", "number", "place", "clock"), ("day", "year")
FILLED = Test((), "filled", (("",),))
FIGURE = re.compile(r"\d[\d.,:]*(?:st|nd|rd|th|[a-z]{1,2})?")

_SPAN = 10  # words in a value or a period
_PROSE = 12  # words; a column of longer cells is left to the readers
_VALUES = 50
_SAMPLED = 1_000  # rows
_SYNONYM = 0.44  # above "bronze" and "silver" (0.40), and below "town" and "city" (0.46)
_OPERATORS = ("highest", "lowest", "greater", "lesser", "earliest", "latest", "adding", "relative")
_ITEMS = re.compile(r"[,;/&]| and ")
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in dates.MONTHS)
_TIME = re.compile(
    rf"\b(?:[12]\d\d\d|{_MONTH}|today|yesterday|tomorrow"
    r"|(?:last|past|this|next)(?: \w+)? (?:day|week|month|quarter|year)s?)\b"
)


class Unplanned(Exception):
    """This table does not cover the question."""


@dataclass(frozen=True, slots=True)
class Tie:
    """Some words that name a column, or with a `test` pick rows by it."""

    start: int
    end: int
    columns: tuple[Column, ...]  # more than one if the words do not tell which
    test: Test | None = None
    said: str = ""  # the test in plain words, after the column's label
    is_exact: bool = True
    others: tuple[str, ...] = ()  # values that hold these words and more, and do not pass


class Links:
    """One question against some tables that have the same columns."""

    def __init__(self, inquiry: Inquiry, family: Sequence[Grid]) -> None:
        self.inquiry, self.words = inquiry, [_graded(one, inquiry.text) for one in inquiry.words]
        self.head = -1  # the word that says what the answer is, or what is counted
        self.free = set(range(len(self.words)))
        named = {grid.id: self._title(grid) for grid in family}
        self.title = max(named.values(), key=len)
        self.free -= set(self.title)
        self.grids = self._meant([grid for grid in family if named[grid.id] == self.title])
        self.titled = {word for grid in self.grids for word in _title_words(grid)}
        self.columns = max(
            self.grids, key=lambda g: sum(c.holds != "text" for c in g.columns)
        ).columns
        self.rows = Selection(inquiry.c, tuple(grid.id for grid in self.grids))
        self.held = grids.holding(inquiry.c, self.grids, (word.stem for word in self.words))
        self.ties: list[Tie] = []

    def link(self) -> None:
        """The longest stretches go first. Of equal ones, a whole header or value beats a part."""

        def rank(tie: Tie) -> tuple[int, bool, bool]:
            is_day = tie.test is not None and tie.test.how == "during"
            is_spelt = is_day or self.low(tie.start) in words(tie.said or tie.columns[0].label)
            return tie.start - tie.end, not tie.is_exact, not is_spelt

        for tie in sorted([*self._periods(), *self._headers(), *self._values()], key=rank):
            if self.free.issuperset(range(tie.start, tie.end)):
                self.add(tie)

    def add(self, tie: Tie) -> None:
        self.free -= set(range(tie.start, tie.end))
        self.ties = sorted([*self.ties, tie], key=lambda one: one.start)

    def release(self, tie: Tie) -> None:
        self.ties.remove(tie)
        self.free |= set(range(tie.start, tie.end))

    def low(self, at: int) -> str:
        return self.words[at].low if 0 <= at < len(self.words) else ""

    def text(self, start: int, end: int) -> str:
        return self.inquiry.text[self.words[start].start : self.words[end - 1].end]

    def find(self, *lists: str) -> list[int]:
        """Where the free words of some lists are."""
        return [at for at in sorted(self.free) if self.low(at) in lexicon.words(*lists)]

    def take(
        self, *phrases: str, ending: int | None = None, starting: int | None = None
    ) -> int | None:
        """Use up the first of some phrases that is free, and say where it starts."""
        for wanted in map(str.split, phrases):
            starts = [ending - len(wanted)] if ending is not None else sorted(self.free)
            for start in starts if starting is None else [starting]:
                span = range(start, start + len(wanted))
                if self.free.issuperset(span) and list(map(self.low, span)) == wanted:
                    self.free -= set(span)
                    return start
        return None

    def kin(self, at: int) -> list[Column]:
        """The columns that a word stands for without being in their headers."""
        word = self.words[at]
        if (
            at < 0
            or word.capital
            or not word.low.isalpha()
            or word.among("function", "first_person")
        ):
            return []
        return [one for one in self.columns if any(_are_kin(word.low, own) for own in one.words)]

    def among(self, at: int, *lists: str) -> bool:
        return 0 <= at < len(self.words) and self.words[at].among(*lists)

    def means(self, at: int, *lists: str) -> bool:
        """Like `among`, for any inflection."""
        word = self.words[at]
        return at >= 0 and not word.capital and word.stem in lexicon.stems(*lists)

    def uses(self, *phrases: str) -> bool:
        return self.take(*phrases) is not None

    def has(self, *lows: str) -> bool:
        return any(self.low(at) in lows for at in range(len(self.words)) if at not in self.title)

    @property
    def headers(self) -> list[Tie]:
        return [tie for tie in self.ties if not tie.test]

    @property
    def tests(self) -> list[Tie]:
        return [tie for tie in self.ties if tie.test]

    def holding(self, *kinds: str) -> list[Column]:
        return [column for column in self.columns if column.holds in kinds]

    def trend(self, column: Column) -> int:
        """1 if a column's days run forward, -1 if they run back, and 0 if they are in no order."""
        cells = [cell for cell in self.rows.cells(column.number, _SAMPLED) if cell.first_day]
        for way in (1, -1):
            if all(str(a.first_day) <= str(b.last_day) for a, b in pairwise(cells[::way])):
                return way
        return 0

    def _title(self, grid: Grid) -> range:
        """The words that name a table: any of its title's before a colon, or a long title whole."""
        stems = [word.stem.strip("'") for word in self.words]
        lead = sum(word.end <= self.inquiry.text.rfind(": ") for word in self.words)
        if lead and set(stems[:lead]) <= _title_words(grid) | {"s"}:
            return range(lead)
        runs = (
            range(at, at + len(own))
            for own in (key_of(title).split() for title in grid.titles)
            if len(own) > 1 and set(own).isdisjoint(_header_words(grid))
            for at in range(len(stems))
            if stems[at : at + len(own)] == own
        )
        return max(runs, key=len, default=range(0))

    def _meant(self, family: list[Grid]) -> list[Grid]:
        """A word that only some of the titles have picks those."""
        asked = {self.words[at].stem for at in self.free if not self.words[at].among("function")}
        shared = [asked & _title_words(grid) for grid in family]
        return [
            grid
            for grid, own in zip(family, shared, strict=True)
            if not any(own < other for other in shared)
        ]

    def _spans(self) -> Iterator[tuple[int, int]]:
        for start in sorted(self.free):
            for end in range(start + 1, start + _SPAN + 1):
                if end - 1 not in self.free:
                    break
                yield start, end

    def _is_idle(self, at: int) -> bool:
        return self.words[at].among(
            "function", "first_person", "preposition", "negation", "filler", "particle"
        )

    def _headers(self) -> Iterator[Tie]:
        """Of "2024 Sheep" and "2025 Sheep", "sheep" is the one that the question has more of."""
        asked = {self.words[at].stem for at in self.free}
        keys = {
            column: key_of(re.sub(r"(?<=\w) ?\(.*\)", "", column.label)).split()
            for column in self.columns
        }
        for start, end in self._spans():
            span = range(start, end)
            stems = [self.words[at].stem for at in span]
            if all(map(self._is_idle, span)):
                continue
            is_part = self._may_be_part(start, end)
            found = {
                column: (stems == key, len(asked & own), stems == key or asked >= own != set(stems))
                for column, key in keys.items()
                for own in [set(key) - lexicon.words("function", "particle")]
                if stems == key or (is_part and set(stems) <= set(key_of(column.label).split()))
                if column.holds != "flag" or stems == key or self.low(start) in column.words
            }
            if found:
                best = max(found.values(), key=lambda score: score[1:] + score[:1])
                yield Tie(start, end, tuple(c for c in found if found[c] == best), is_exact=best[2])

    def _values(self) -> Iterator[Tie]:
        for start, end in self._spans():
            stems = [word.stem for word in self.words[start:end]]
            if all(map(self._is_idle, range(start, end))) or FIGURE.fullmatch(" ".join(stems)):
                continue
            if len(stems) == 1:
                yield from self._coded(start)
            has = Test((), "has", ((" ".join(stems),),))
            found = {
                column: self.rows.where(has._replace(columns=(column.number,))).different(
                    column.number, _VALUES
                )
                for column in self.columns
                if column.holds != "flag" and all(column.number in self.held[one] for one in stems)
            }
            short = tuple(column for column in found if found[column] and column.length <= _PROSE)
            if whole := self._whole(Tie(start, end, (), has), " ".join(stems), found):
                yield whole
            elif (
                short
                and self._may_be_part(start, end)
                and not all(map(self._is_common, range(start, end)))
            ):
                yield Tie(start, end, short, has, f'has "{self.text(start, end)}"', False)

    def _whole(self, part: Tie, key: str, found: dict[Column, dict[str, str]]) -> Tie | None:
        """The cells that are just these words, or list them. "Rose gold" is not "gold"."""
        whole = {
            column: own
            for column, values in found.items()
            if (
                own := [
                    k for k, text in values.items() if key in (k, *map(key_of, _ITEMS.split(text)))
                ]
            )
        }
        if not whole:
            return None
        name = next(
            (found[one][key] for one in whole if key in found[one]), self.text(part.start, part.end)
        )
        tie = replace(part, columns=tuple(whole), said=f"is {name}")
        if any(len(found[one]) == _VALUES for one in whole):  # too many to tell apart
            return replace(tie, said=f'has "{name}"')
        keys = {k: None for own in whole.values() for k in own}
        rest = (text for one in whole for k, text in found[one].items() if k not in keys)
        return replace(tie, test=Test((), "is", tuple((k,) for k in keys)), others=tuple(rest))

    def _may_be_part(self, start: int, end: int) -> bool:
        """Whether some words can stand for a longer header or value."""
        operates = all(word.among(*_OPERATORS) for word in self.words[start:end])
        return not (operates or self._is_idle(start) or self._is_idle(end - 1))

    def _is_common(self, at: int) -> bool:
        return (
            self.means(at, "light", "listing", "entry", "counted")
            or self.words[at].stem in self.titled
        )

    def _coded(self, at: int) -> Iterator[Tie]:
        """The word "wins", among results that are written W 24-6 or Won."""
        for code, *meant in map(str.split, lexicon.phrases("codes")):
            stems = dict.fromkeys(map(stem, meant))
            if self.words[at].stem in stems and self.low(at - 1) != "who":
                for column in self.holding("text"):
                    if own := [one for one in column.openings.split() if one in (code, *stems)]:
                        test = Test((), "has", tuple((one,) for one in own))
                        yield Tie(at, at + 1, (column,), test, f'says "{self.low(at)}"', False)

    def _periods(self) -> Iterator[Tie]:
        dated = tuple(self.holding(*DATED))
        for start, end in self._spans() if dated else ():
            phrase = self.text(start, end).lower()
            if self._may_be_period(start, end, phrase) and (days := self._days(phrase, dated[0])):
                spelt = periods.spell(days)
                is_whole = days[0] != days[1] and not re.search(r"\b(?:to|from) ", spelt)
                test = Test((), "during", (tuple(map(str, days)),))
                yield Tie(start, end, dated, test, f"is {'in ' * is_whole}{spelt}")

    def _may_be_period(self, start: int, end: int, phrase: str) -> bool:
        if not _TIME.search(phrase) or phrase == "may":
            return False
        before = self.inquiry.text[: self.words[start].start].lower()
        is_compared = self.low(end - 2) in lexicon.words("greater", "lesser", "than")
        return not (
            (self._is_idle(end - 1) and self.low(end - 1) != "may")
            or before.endswith(tuple("£$€#"))
            or (is_compared and phrase[-1].isdigit())
            or (self.low(start) == "in" and self.words[start + 1].among("preposition"))
            or re.fullmatch(r"the last \w+", "the " * before.endswith("the ") + phrase)
        )

    def _days(self, phrase: str, column: Column) -> dates.Period | None:
        """A month with no year is the last one, or else the last that the table has."""
        phrase = phrase if re.search(" (?:to|until) ", phrase) else phrase.removeprefix("from ")
        today = self.inquiry.today
        found = periods.days(phrase, today)
        if found and not re.search(r"\d{4}|last|past|this|next|day", phrase):
            first, last = (
                date.fromisoformat(day or str(today))
                for day in self.rows.ends(column.number, "day")
            )
            named = found[1] if found[0] == date.min else found[0]
            if (named > last or found[1] < first) and (nearer := periods.days(phrase, last)):
                found = nearer if nearer[1] >= first else found
        return found and (found[0], date.max if phrase.startswith("after") else found[1])


def aimed(tie: Tie, columns: Sequence[Column]) -> Tie:
    """A tie whose test is of just these columns."""
    test = tie.test and tie.test._replace(columns=tuple(one.number for one in columns))
    return replace(tie, columns=tuple(columns), test=test)


def _graded(word: Token, text: str) -> Token:
    """B+ is not B."""
    grade = GRADE.match(text, word.start)
    return Token(grade[0].lower(), grade[0].lower(), *grade.span(), True) if grade else word


def _title_words(grid: Grid) -> set[str]:
    return set(key_of(" ".join(grid.titles)).split())


def _header_words(grid: Grid) -> set[str]:
    return {stem(word) for column in grid.columns for word in column.words}


@cache
def _groups() -> list[frozenset[str]]:
    return [frozenset(map(stem, group.split())) for group in lexicon.phrases("kin")]


def _are_kin(asked: str, header: str) -> bool:
    """By a list, as a verb and its doer, or through the gate. Opposites score well there."""
    ours, theirs = stem(asked), stem(header)
    if ours == theirs or any({ours, theirs} <= group for group in _groups()):
        return True
    if re.fullmatch(rf"{re.escape(ours.removesuffix('e'))}\w?(?:er|or)s?", header):
        return True
    if min(len(asked), len(header)) < 4 or any(
        {ours, theirs} == set(map(stem, pair.split())) for pair in lexicon.phrases("opposites")
    ):
        return False
    return gate.by_meaning(asked, header) >= _SYNONYM and ours[:5] != theirs[:5]
