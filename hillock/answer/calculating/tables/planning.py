"""Make a plan of filters and one operation from a question's links, or find that none covers it.

Words such as "how many" and "highest" settle the operation. Where none does, the tagger says.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date

from hillock.answer.calculating.tables import conditions, roles
from hillock.answer.calculating.tables.links import DATED, NUMERIC, Links, Tie, Unplanned, aimed
from hillock.english import lexicon
from hillock.english.wording import is_past
from hillock.store.grids import Column
from hillock.store.selection import Test

_REACH = 4  # words
_PERIODS = {"month": "month", "monthly": "month", "year": "year", "yearly": "year"}
_BEFORE_HEAD = ("lead_in", "highest", "lowest", "earliest", "latest", "number", "adding", "filler")
_LENGTHS = ("days", "weeks", "months", "years")


@dataclass
class Query:
    """What to do with the rows that pass `filters`."""

    operation: str = "list"  # one of the tagger's, or "whether"
    filters: list[Tie] = field(default_factory=list)
    shown: list[Column] = field(default_factory=list)  # the columns that answer
    measure: Column | None = None  # what is added up or compared; with none, rows or their order
    by: Column | None = None  # what rows are grouped by, or of which the different values count
    span: str = ""  # "month" or "year", if they are grouped by a day
    sides: list[Tie] = field(default_factory=list)
    anchor: list[Tie] = field(default_factory=list)  # the row that others are before or after
    step: int = 0  # 1 for after it, and -1 for before
    is_adjacent: bool = False
    flow: str = ""  # of money
    is_single: bool = False  # it asks about one row at a time, and not the sum of several
    guesses: int = 0  # words that were taken for a column by their meaning

    @property
    def columns(self) -> set[Column]:
        tested = (one for tie in (*self.filters, *self.sides, *self.anchor) for one in tie.columns)
        return {*tested, *self.shown, *filter(None, (self.measure, self.by))}


class Planner:
    def __init__(self, links: Links) -> None:
        self._links, self._form, self._query = links, links.inquiry.asked.form, Query()
        links.link()
        self._counts = self._find_count()
        self._drop_totals()
        self._head = self._find_head()

    def plan(self) -> Query:
        links, query = self._links, self._query
        if self._form == "why" or (self._form == "how" and not links.inquiry.asked.typed):
            raise Unplanned
        conditions.read(links, self._head)
        query.flow = roles.flow(links) if links.holding("money") else ""
        query.is_single = links.take("single", "at once", "in one go", "at a time") is not None
        if not self._compare_two():
            self._neighbour()
            query.filters += conditions.merged(links)
            if not (self._aggregate() or self._extreme()):
                self._look_up()
        self._account()
        return query

    def _find_count(self) -> int | None:
        """Where it asks for a number of things. "The highest number of" does not."""
        links = self._links
        for tie in links.headers:
            if (links.low(tie.start), links.low(tie.end)) == (
                "number",
                "of",
            ) and tie.end == tie.start + 1:
                links.release(tie)
        start = links.take("how many", "how often", "number of", "count of")
        is_compared = start and links.words[start - 1].among(
            "highest", "lowest", "greater", "lesser"
        )
        return None if is_compared or (start and self._form in ("who", "when", "where")) else start

    def _find_head(self) -> int | None:
        """The word that says what the answer is, or what is counted."""
        links = self._links
        start = next(iter(links.find("wh")), -1) if self._counts is None else self._counts
        if self._form in ("when", "where"):
            return None
        for at in range(start + 1, len(links.words)):
            word = links.words[at]
            if any(tie.start == at for tie in links.headers):
                if (word.low, links.low(at + 1)) != ("name", "of"):
                    return at
            elif at not in links.free:
                if any(tie.end == at + 1 for tie in links.tests) and links.low(
                    at + 1
                ) in lexicon.words("function") - {"'s"}:
                    return None
            elif word.low == "of":
                if links.low(at - 1) not in ("name", "names", "which", "many", "amount"):
                    return None
            elif not (word.among(*_BEFORE_HEAD) or word.low.isdigit()):
                return (
                    None
                    if word.among("function", "preposition", "first_person", "negation")
                    else at
                )
        return None

    def _drop_totals(self) -> None:
        """In "the total gold" there is no mention of a column called Total."""
        links = self._links
        numeric = [tie for tie in links.headers if tie.columns[0].holds in NUMERIC]
        for tie in numeric:
            is_aside = len(numeric) > 1 or (
                links.low(tie.start - 1) == "in"
                and self._counts is not None
                and tie.columns[0].holds == "money"
            )
            if links.text(tie.start, tie.end).lower() == "total" and (
                is_aside or tie.end == self._counts
            ):
                links.release(tie)

    def _compare_two(self) -> bool:
        links, query = self._links, self._query
        sides, words = conditions.sides(links), links.find("greater", "lesser", "highest", "lowest")
        if not sides:
            return False
        timed = links.find("earliest", "latest", "sooner")
        if (self._form == "many" and links.low(self._head or 0) in _LENGTHS) or links.take(
            "how long"
        ) is not None:
            query.operation, query.measure = "interval", roles.day(links, roles.unbound(links))
            links.free -= {self._head or 0, *links.find("relative")}
            links.take("between")
        elif links.take("difference") is not None or (words and self._form in ("many", "much")):
            query.operation, query.measure = (
                "difference",
                roles.measure(links, next(iter(words), None)),
            )
            links.free -= set(words[:1])
            links.take("than", "compared", "between")
        elif (words or timed) and links.take("or") is not None:
            at = (words or timed)[0]
            links.free.remove(at)
            if words:
                query.measure = roles.measure(links, at)
                is_more = links.words[at].among("greater", "highest")
                is_more ^= bool(query.measure and query.measure.holds == "place")
                query.operation = "more" if is_more else "less"
                if not query.measure and links.low(at) not in ("more", "fewer", "less", "most"):
                    raise Unplanned
            else:
                query.measure = roles.day(links, roles.unbound(links))
                query.operation = (
                    "later" if links.low(at) in lexicon.words("latest") | {"later"} else "earlier"
                )
        else:
            return False
        query.sides, links.ties = sides, [tie for tie in links.ties if tie not in sides]
        query.filters = conditions.merged(links)
        return True

    def _neighbour(self) -> None:
        links, query = self._links, self._query
        for at in links.find("relative")[:1]:
            tests = links.tests
            query.anchor = [tie for tie in tests if at < tie.start]
            if (
                not query.anchor
                and links.low(at) == "next"
                and links.holding("day")
                and not links.inquiry.asked.past
            ):
                return  # the next one from today
            query.anchor = query.anchor or tests
            if not query.anchor or links.take("next to", starting=at) is not None:
                raise Unplanned
            links.free.remove(at)
            links.ties = [tie for tie in links.ties if tie not in query.anchor]
            query.step = (
                1 if links.low(at) in ("after", "next", "below", "following", "behind") else -1
            )
            is_plural = self._head is not None and links.low(self._head).endswith("s")
            query.is_adjacent = (
                self._counts is None and not is_plural and not links.find("earliest", "latest")
            )
            for column in (
                links.holding(*DATED)[:1]
                if links.low(at) in ("before", "after") and not links.has("listed")
                else ()
            ):
                query.step *= links.trend(column)
            if not query.step:
                raise Unplanned

    def _aggregate(self) -> bool:
        links, query = self._links, self._query
        if links.find("highest", "lowest", "earliest", "latest") or self._form in (
            "who",
            "when",
            "where",
            "whether",
        ):
            return False
        is_mean, is_grouped = links.take("average", "mean") is not None, self._group()
        if self._counts is not None:
            self._count()
        elif not self._add_up(is_mean or is_grouped):
            if is_mean:
                raise Unplanned
            return False
        if (one := query.measure) and (
            one.holds in ("clock", "place") or (roles.says(one, "running") and not is_mean)
        ):
            query.operation, query.shown, query.measure = "list", [one], None
        if (is_mean and query.operation != "sum") or (
            query.operation == "list" and (is_grouped or links.has(*lexicon.words("adding")))
        ):
            raise Unplanned
        query.operation = "average" if is_mean else "group" if is_grouped else query.operation
        return True

    def _count(self) -> None:
        """Rows are counted, but "how many goals" adds up a column of them."""
        links, query, head = self._links, self._query, self._head
        named = numbers = self._at_head()
        if (
            head is not None
            and head in links.free
            and not links.words[head].among("counted", "entry")
        ):
            numbers = links.kin(head) or [
                one for one in links.columns if one.unit == links.low(head)
            ]
            if links.words[head].stem in lexicon.stems("unit_of"):
                numbers = list(filter(None, [roles.measure(links, named_only=True)])) or numbers
        # A first column of numbers that all differ only names its rows.
        numbers = [
            c for c in numbers if c.holds in ("number", "money") and (c.number or c.variety < 1)
        ]
        if len(numbers) > 1:
            raise Unplanned
        if numbers:
            query.operation, query.measure = "sum", numbers[0]
            links.free -= {head}
            return
        query.operation = "count"
        if named and not query.by and named[0].holds == "text":
            is_distinct = links.take("different", "distinct", "unique") is not None
            query.by = named[0] if is_distinct or named[0] not in query.columns else None

    def _add_up(self, is_asked: bool) -> bool:
        links, query = self._links, self._query
        is_asked |= (
            links.take("come to", "comes to", "came to", "add up", "adds up", "in all") is not None
        )
        is_asked |= links.has(*lexicon.words("adding"))
        is_of_money = self._head is None or links.words[self._head].among("priced")
        if not (
            is_asked
            or self._form == "much"
            or (is_of_money and query.flow)
            or self._is_tagged_sum()
        ):
            return False
        money = roles.money(links)
        measure = roles.measure(links) or (money[0] if is_asked and len(money) == 1 else None)
        if measure is None:
            query.operation = "count" if query.by else query.operation
            return query.by is not None
        if is_asked or self._is_ledger(measure):
            query.operation, query.measure = "sum", measure
        else:
            query.shown = [measure]
        return True

    def _is_ledger(self, column: Column) -> bool:
        """Whether rows are payments, which add up, and not prices, which do not."""
        links = self._links
        is_dated = any(roles.says(one, "dating") for one in links.holding("day"))
        is_done = bool(self._query.flow) and (
            links.inquiry.asked.past or links.has("spent", "spend", "paid")
        )
        return (
            bool(roles.side_of(column))
            or (is_done and is_dated)
            or (
                not roles.says(column, "rate")
                and (is_dated or is_done or links.inquiry.wanted.operation == "sum")
            )
        )

    def _is_tagged_sum(self) -> bool:
        """One cell needs no adding, and so no model."""
        rows = self._links.rows.where(*(tie.test for tie in self._query.filters if tie.test))
        is_of_numbers = any(
            tie.columns[0].holds in NUMERIC and tie.start == self._head
            for tie in self._links.headers
        )
        return is_of_numbers and rows.count() > 1 and self._links.inquiry.wanted.operation == "sum"

    def _group(self) -> bool:
        links, query = self._links, self._query
        for at in sorted(links.free):
            if links.low(at) in ("by", "per", "each", "every"):
                named = [t.columns[0] for t in roles.unbound(links) if t.start == at + 1]
                if links.low(at + 1) in _PERIODS and links.holding("day") and not named:
                    query.by, query.span = (
                        roles.day(links, roles.unbound(links)),
                        _PERIODS[links.low(at + 1)],
                    )
                elif not (kin := named or (links.kin(at + 1) if at + 1 in links.free else [])):
                    continue
                else:
                    query.by = kin[0]
                links.free -= {at, at + 1}
                return True
        return False

    def _extreme(self) -> bool:
        links, query = self._links, self._query
        if (start := links.take("most recently", "most recent")) is not None:
            links.free.add(start + 1)
        found = links.find("highest", "lowest", "earliest", "latest", "aged") or [
            at for at in links.free if links.low(at) == "next"
        ]
        if not found:
            return False
        at, word = found[0], links.words[found[0]]
        if self._form == "whether":
            raise Unplanned
        links.free.remove(at)
        if word.low in lexicon.words("highest", "lowest"):
            self._by_size(at)
        elif word.among("aged"):
            aged = [one for one in links.holding("number", *DATED) if roles.says(one, "age")]
            plain = [
                one
                for one in links.holding(*DATED)
                if roles.says(one, "dating") and word.low == "oldest" and self._form != "who"
            ]
            if not (aged or plain):
                raise Unplanned
            query.measure = (aged or plain)[0]
            is_number = query.measure.holds == "number"
            query.operation = ("min", "max", "last", "first")[
                (word.low == "oldest") + 2 * (not is_number)
            ]
        else:
            query.operation = "last" if links.low(at) in lexicon.words("latest") else "first"
            is_listed = word.low in ("first", "last") and (
                links.has("listed", "list", "chart", "table") or not links.holding(*DATED)
            )
            if not is_listed:
                query.measure = roles.day(
                    links, roles.unbound(links), word.low not in ("first", "last", "next")
                )
            if word.low == "next" and query.measure:
                test = Test((), "touches", ((str(links.inquiry.today), str(date.max)),))
                query.filters.append(aimed(Tie(at, at, (), test, "is from today"), [query.measure]))
        query.shown = query.shown or self._answering()
        return True

    def _by_size(self, at: int) -> None:
        links, query = self._links, self._query
        word, is_most = links.low(at), links.low(at) in ("most", "least", "fewest")
        query.measure = roles.measure(links, at)
        if not query.measure and not is_most:
            found = (
                links.holding("place")
                if word in ("top", "best", "worst", "bottom")
                else roles.money(links) or links.holding("number")
            )
            if len(found) != 1 or (found[0].holds == "number" and len(links.holding(*NUMERIC)) > 1):
                raise Unplanned
            query.measure = found[0]
        is_place = bool(query.measure and query.measure.holds == "place")
        if word in ("best", "worst") and not is_place:
            raise Unplanned
        query.operation = "max" if (word in lexicon.words("highest")) != is_place else "min"
        is_single = query.is_single or links.has("one")
        adds = (
            is_most and not links.words[min(at + 1, len(links.words) - 1)].among("priced")
        ) or links.find("adding")
        if (
            self._head is not None
            and links.low(self._head) in _PERIODS
            and self._head in links.free
            and links.holding("day")
        ):
            query.by, query.span = roles.day(links, []), _PERIODS[links.low(self._head)]
            links.free.remove(self._head)
            query.shown = [query.by]
        elif adds and not is_single:
            query.shown = self._answering()
            if query.shown[0] != query.measure and (
                not query.measure
                or (query.shown[0].variety < 1 and not roles.says(query.measure, "rate", "running"))
            ):
                query.by = query.shown[0]
        if not query.measure:
            if not query.by:
                raise Unplanned
            links.take("often", "frequently", "common", "frequent", "popular")

    def _look_up(self) -> None:
        links, query = self._links, self._query
        if self._form == "whether":
            flags = [
                tie.columns[0] for tie in roles.unbound(links) if tie.columns[0].holds == "flag"
            ]
            choices = [
                tie
                for tie in query.filters
                if tie.test and " or " in tie.said and not tie.test.negated
            ]
            if len(flags) + len(choices) != 1 or len(query.filters) == len(choices):
                raise Unplanned
            query.operation, query.shown = (
                "whether" if flags else "list",
                flags or list(choices[0].columns),
            )
        else:
            query.shown = self._answering()
            tested = [
                tie
                for tie in query.filters
                if tie.columns == (query.shown[0],)
                and tie.test
                and tie.test.how == "is"
                and not tie.test.negated
            ]
            if tested and (len(query.filters) == 1 or " or " not in tested[0].said):
                raise Unplanned

    def _at_head(self) -> list[Column]:
        return [
            one
            for tie in self._links.ties
            if tie.start == self._head and not tie.test
            for one in tie.columns
        ]

    def _answering(self) -> list[Column]:
        """The columns that the answer is read from."""
        links, query, head = self._links, self._query, self._head
        loose = [tie for tie in roles.unbound(links) if query.measure not in tie.columns]
        named = self._at_head()
        if self._form == "when":
            return [
                query.measure
                if query.measure and query.measure.holds in DATED
                else roles.day(links, roles.unbound(links))
            ]
        if self._form == "where":
            places = [one for one in links.holding("text") if roles.says(one, "whereabouts")]
            named = [c for tie in loose for c in tie.columns if c in places] or places[:1]
            named = named or roles.naming(links)[:1] * bool(query.flow)
        elif self._form == "who":
            kin = [
                c
                for at in sorted(links.free)
                for c in links.kin(at)
                if c.holds == "text" and c.words[-1].endswith(("er", "or", "ers"))
            ]
            named = [
                one
                for one in named
                if one.holds == "text"
                and one.capitals > 0.5
                and (links.low((head or 0) - 1) in ("the", "s", "'s") or one not in query.columns)
            ]
            named = (
                named
                or [c for t in loose for c in t.columns if roles.says(c, "somebody", "party_to")][
                    :1
                ]
                or kin[:1]
                or list(filter(None, [roles.person(links)]))
            )
        elif self._form in ("much", "many") and query.measure:
            named = (
                [roles.measure(links) or query.measure]
                if query.measure.holds in DATED
                else [query.measure]
            )
        elif self._form == "much":
            named = list(filter(None, [roles.measure(links)]))
        elif not named:
            named = self._unnamed(loose)
        if len(named) != 1:
            raise Unplanned
        return named + [
            t.columns[0]
            for t in loose
            if t.columns[0] not in named and links.low(t.start - 1) == "and"
        ]

    def _unnamed(self, loose: list[Tie]) -> list[Column]:
        """For "what" or "which" with no header after it."""
        links, query, head = self._links, self._query, self._head
        if head is None or head not in links.free:
            if loose:
                return list(loose[-1].columns)
            if (
                query.measure
                and query.measure.holds in NUMERIC
                and not links.has("which")
                and links.has("most", "least")
                and query.flow
            ):
                return [query.measure]
            return (
                roles.naming(links)[:1]
                if query.operation != "list" or query.flow or query.step or links.has("which")
                else []
            )
        word = links.words[head]
        if word.among("priced") and not word.low.endswith("s") and not links.has("which"):
            return (
                [query.measure]
                if query.measure and query.measure.holds == "money"
                else roles.money(links)
            )
        if kin := links.kin(head):
            return kin[:1] if kin[0].holds == "text" and word.among("whereabouts") else kin
        if word.stem in lexicon.stems("dating"):
            return [roles.day(links, [])]
        if word.stem in links.titled and loose and not links.has("which"):
            return list(loose[0].columns)
        is_row = word.stem in links.titled or word.stem in lexicon.stems("entry", "priced")
        return roles.naming(links)[:1] * is_row

    def _account(self) -> None:
        """Every word that narrows the question must have been used."""
        links, query = self._links, self._query
        for tie in roles.unbound(links):
            if (
                query.columns.isdisjoint(tie.columns)
                and tie.columns[0] not in roles.naming(links)[:1]
            ):
                has = {links.words[at].stem for at in range(max(tie.start - 3, 0), tie.start)} & {
                    "have",
                    "with",
                }
                is_order = tie.columns[0].holds == "place" and (
                    query.step or query.operation in ("first", "last")
                )
                if is_order or (
                    not tie.is_exact and all(map(self._is_idle, range(tie.start, tie.end)))
                ):
                    continue
                if len(tie.columns) > 1 or not (has or query.operation == "count" or query.by):
                    raise Unplanned
                test = Test((), "filled", (("",),))
                query.filters.append(
                    aimed(Tie(tie.start, tie.end, (), test, "is given"), tie.columns)
                )
        for at in sorted(links.free):
            if not self._is_idle(at):
                kin = set(links.kin(at))
                is_counted = at == self._head and query.operation == "count"
                is_listed = (
                    bool(links.title)
                    and not query.filters
                    and links.has("listed", "list", "chart", "table")
                )
                if not (
                    kin & query.columns
                    or (is_counted and (kin or is_listed))
                    or self._only_relates(at)
                ):
                    raise Unplanned
                query.guesses += 1
        is_titled = bool(links.title) or any(
            links.words[at].stem in links.titled and not links.words[at].among("function")
            for at in links.free
        )
        tests = [*query.filters, *query.sides, *query.anchor]
        if query.operation == "list" and not tests and not (is_titled and links.has("list", "all")):
            raise Unplanned
        if not (
            is_titled
            or (query.flow and query.measure)
            or links.headers
            or any(tie.columns[0].holds not in DATED for tie in tests)
        ):
            raise Unplanned

    def _only_relates(self, at: int) -> bool:
        """Whether a verb only leads to a value, as in "shipped to TX". "Returned from TX" may not."""
        links, query, word = self._links, self._query, self._links.words[at]
        after = next(
            (
                n
                for n in range(at + 1, len(links.words))
                if not links.words[n].among("function", "lead_in")
            ),
            -1,
        )
        tests = [tie for tie in (*query.filters, *query.sides) if tie.columns[0].holds not in DATED]
        leads = any(tie.start <= after < tie.end for tie in tests)
        if word.stem in lexicon.stems("relating"):
            return leads
        leads |= bool(query.measure) and links.low(after) in lexicon.words(
            "highest", "lowest", "greater", "lesser"
        )
        is_verb = (
            is_past(word.low)
            or (word.low.endswith("s") and at - 1 == self._head)
            or links.low(at - 1) == "to"
            or links.has("did", "does")
        )
        is_verb &= not (
            word.capital
            or at == self._head
            or links.words[at - 1].among("determiner")
            or word.among("negation", "relative", "greater", "lesser", "function")
        )
        return bool(links.title) and leads and is_verb and not query.guesses

    def _is_idle(self, at: int) -> bool:
        links, word = self._links, self._links.words[at]
        if word.low in ("or", "t", "per") or (
            word.low in lexicon.words("negation", "relative", "greater", "lesser")
        ):
            return False
        if word.low == "up":
            return at - 1 not in links.free
        if word.stem in links.titled or word.among(
            "function", "first_person", "filler", "lead_in", "adding"
        ):
            return True
        if word.capital:
            return False
        if word.stem in lexicon.stems("light", "entry"):
            return True
        if word.low == "out" and self._query.flow:
            return True
        if word.stem in lexicon.stems("outgoing", "incoming", "priced") and roles.money(links):
            return True
        if word.stem in lexicon.stems("dating"):
            return any(one.holds in DATED for one in self._query.columns)
        if word.stem in lexicon.stems("unit_of"):
            return any(tie.end == at and tie.columns[0].holds == "number" for tie in links.ties)
        return bool(links.title) and word.stem in lexicon.stems("counted", "competing")
