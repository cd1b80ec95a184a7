"""Choose the operation of a plan, or find that the table does not cover the question.

Words such as "how many" and "highest" settle it. Where none does, the tagger says.
"""

from __future__ import annotations

from datetime import date

from hillock.answer.calculating.tables import conditions, leftovers, roles, targets
from hillock.answer.calculating.tables.links import DATED, NUMERIC, Links, Tie, Unplanned, aimed
from hillock.answer.calculating.tables.query import Query
from hillock.english import lexicon
from hillock.store.grids import Column
from hillock.store.selection import Test

_SPANS = ("month", "year")
_LENGTHS = ("days", "weeks", "months", "years")
_ONWARD = ("after", "next", "below", "following", "behind")
_RANKING = ("top", "best", "worst", "bottom")
_EXTREMES = ("highest", "lowest", "earliest", "latest", "aged")
_NO_AMOUNT = ("who", "when", "where", "whether")


class Planner:
    def __init__(self, links: Links) -> None:
        self._links, self._form, self._query = links, links.inquiry.asked.form, Query()
        self._counts = False

    def plan(self) -> Query:
        links, query = self._links, self._query
        if self._form == "why" or (self._form == "how" and not links.inquiry.asked.typed):
            raise Unplanned
        links.link()
        self._find_head()
        conditions.read(links)
        query.flow = roles.flow(links) if links.holding("money") else ""
        if not self._compare_two():
            self._neighbour()
            query.filters = conditions.merged(links)
            if not (self._aggregate() or self._extreme()):
                self._look_up()
        links.uses("single", "at once", "in one go", "at a time")
        leftovers.account(links, query)
        return query

    def _find_head(self) -> None:
        """Neither "the total gold" nor "the number of" mentions a column of that name."""
        links = self._links
        numeric = [tie for tie in links.headers if tie.columns[0].holds in NUMERIC]
        for tie in links.headers:
            said, after = links.text(tie.start, tie.end).lower(), links.low(tie.end)
            is_aside = len(numeric) > 1 or after == "number"
            is_aside |= self._form == "many" and tie.columns[0].holds == "money"
            if (said, after) == ("number", "of") or (said == "total" and is_aside):
                links.release(tie)
        start = links.take("how many", "how often", "number of", "count of")
        if start is not None and self._form not in _NO_AMOUNT[:3]:
            self._counts = not links.among(start - 1, "highest", "lowest", "greater", "lesser")
        if start is None or not self._counts:
            start = next(iter(links.find("wh")), -1)
        if self._form not in ("when", "where"):
            links.head = targets.head(links, start)

    def _compare_two(self) -> bool:
        links, query = self._links, self._query
        if not (sides := conditions.sides(links)):
            return False
        sized = links.find("greater", "lesser", "highest", "lowest")
        at = next(iter(sized or links.find("earliest", "latest", "sooner")), -1)
        if (self._counts and links.low(links.head) in _LENGTHS) or links.uses("how long"):
            query.operation, query.measure = "interval", roles.day(links, roles.unbound(links))
            links.free -= {links.head, *links.find("relative")}
        elif links.uses("difference") or (sized and self._form in ("many", "much")):
            query.operation, query.measure = "difference", roles.measure(links, at)
            links.uses("than", "compared")
        elif at < 0 or not links.uses("or"):
            return False
        elif sized:
            query.measure = roles.measure(links, at)
            if not query.measure and links.low(at) not in ("more", "fewer", "less", "most"):
                raise Unplanned
            query.operation = "more" if self._is_upward(at) else "less"
        else:
            query.measure = roles.day(links, roles.unbound(links))
            is_later = links.among(at, "latest") or links.low(at) == "later"
            query.operation = "later" if is_later else "earlier"
        links.uses("between")
        links.free.discard(at)
        query.sides, links.ties = sides, [tie for tie in links.ties if tie not in sides]
        query.filters = conditions.merged(links)
        return True

    def _is_upward(self, at: int) -> bool:
        """A higher place is a lower number."""
        is_place = self._query.measure is not None and self._query.measure.holds == "place"
        return (self._links.low(at) in lexicon.words("greater", "highest")) != is_place

    def _neighbour(self) -> None:
        links, query = self._links, self._query
        if (at := next(iter(links.find("relative")), None)) is None:
            return
        word, later = links.low(at), [tie for tie in links.tests if at < tie.start]
        if word == "next" and not (later or links.inquiry.asked.past) and links.holding("day"):
            return  # the next one from today
        query.anchor, query.step = later or links.tests, 1 if word in _ONWARD else -1
        if word in ("before", "after") and not links.has("listed") and links.holding(*DATED):
            query.step *= links.trend(links.holding(*DATED)[0])
        if not (query.anchor and query.step) or links.uses("next to"):
            raise Unplanned
        links.free.remove(at)
        links.ties = [tie for tie in links.ties if tie not in query.anchor]
        is_plural = self._counts or links.low(links.head).endswith("s")
        query.is_adjacent = not (is_plural or links.find(*_EXTREMES))

    def _aggregate(self) -> bool:
        links, query = self._links, self._query
        if links.find(*_EXTREMES) or self._form in _NO_AMOUNT:
            return False
        is_mean, is_grouped = links.uses("average", "mean"), self._group()
        adds = links.uses("come to", "comes to", "came to", "add up", "adds up", "in all")
        adds |= is_mean or is_grouped or links.has(*lexicon.words("adding"))
        if self._counts:
            self._count()
        else:
            self._add_up(adds)
        if (one := query.measure) and not roles.can_add(one, is_mean):
            query.operation, query.shown, query.measure = "list", [one], None
        if (is_mean and query.operation != "sum") or (is_grouped and query.operation == "list"):
            raise Unplanned
        query.operation = "average" if is_mean else "group" if is_grouped else query.operation
        return query.operation != "list" or bool(query.shown)

    def _count(self) -> None:
        """Rows are counted, but "how many goals" adds up a column of them."""
        links, query, head = self._links, self._query, self._links.head
        named = numbers = targets.at_head(links)
        if head in links.free and not links.among(head, "counted", "entry"):
            numbers = links.kin(head) or [c for c in links.columns if c.unit == links.low(head)]
            if links.means(head, "unit_of") and (column := roles.measure(links, named_only=True)):
                numbers = [column]
        names = [
            t
            for t in query.filters
            if t.test and not t.test.negated and t.columns == (*roles.naming(links)[:1],)
        ]
        if any(links.low(tie.start - 1) in ("many", "of") and tie.end != head for tie in names):
            # "How many lavenders" is the quantity in their row, if there is one.
            numbers = [one for one in links.holding("number") if roles.says(one, "in_stock")]
        # A first column of numbers that all differ only names its rows.
        numbers = [
            c for c in numbers if c.holds in ("number", "money") and (c.number or c.variety < 1)
        ]
        if len(numbers) == 1:
            query.operation, query.measure = "sum", numbers[0]
            links.free -= (
                {head}
                if numbers[0].unit == links.low(head) or links.means(head, "unit_of")
                else set()
            )
        elif numbers or any(
            tie.is_exact
            and tie.test
            and links.rows.where(tie.test).count() == 1 == tie.columns[0].variety
            for tie in names
        ):
            raise Unplanned
        else:
            query.operation = "count"
            if named and not query.by and named[0].holds == "text":
                is_distinct = links.uses("different", "distinct", "unique")
                query.by = named[0] if is_distinct or named[0] not in query.columns else None

    def _add_up(self, is_asked: bool) -> None:
        links, query = self._links, self._query
        is_priced = query.flow and (links.head < 0 or links.among(links.head, "priced"))
        is_figure = any(one.holds in NUMERIC for one in targets.at_head(links))
        if not (
            is_asked or self._form == "much" or is_priced or (is_figure and self._is_tagged_sum())
        ):
            return
        money = roles.money(links)
        measure = roles.measure(links) or (money[0] if is_asked and len(money) == 1 else None)
        if measure is None:
            query.operation = "count" if query.by else "list"
        elif is_asked or self._is_ledger(measure):
            query.operation, query.measure = "sum", measure
        else:
            query.shown = [measure]

    def _is_ledger(self, column: Column) -> bool:
        """Whether rows are payments, which add up, and not prices, which do not."""
        links = self._links
        is_done = bool(self._query.flow) and (
            links.inquiry.asked.past or links.has("spent", "spend", "paid")
        )
        if roles.says(column, "rate"):
            return is_done and roles.is_dated(links)
        return bool(
            is_done or roles.side_of(column) or roles.is_dated(links) or self._is_tagged_sum()
        )

    def _is_tagged_sum(self) -> bool:
        """One cell needs no adding, and so no model."""
        rows = self._links.rows.where(*(tie.test for tie in self._query.filters if tie.test))
        return rows.count() > 1 and self._links.inquiry.wanted.operation == "sum"

    def _group(self) -> bool:
        links, query = self._links, self._query
        for at in (
            n + 1 for n in sorted(links.free) if links.low(n) in ("by", "per", "each", "every")
        ):
            named = [tie.columns[0] for tie in roles.unbound(links) if tie.start == at]
            if not self._by_span(at):
                query.by = next(iter(named or links.kin(at) * (at in links.free)), None)
            if query.by:
                links.free -= {at - 1, at}
                return True
        return False

    def _by_span(self, at: int) -> bool:
        links, query = self._links, self._query
        if at in links.free and links.low(at) in _SPANS and links.holding("day"):
            query.by, query.span = roles.day(links, roles.unbound(links)), links.low(at)
            links.free.remove(at)
        return bool(query.span)

    def _extreme(self) -> bool:
        links, query = self._links, self._query
        if (start := links.take("most recently", "most recent")) is not None:
            links.free.add(start + 1)
        found = links.find(*_EXTREMES) or [at for at in links.free if links.low(at) == "next"]
        if not found or self._form == "whether":
            return False
        at, word = found[0], links.low(found[0])
        links.free.remove(at)
        if word in lexicon.words("highest", "lowest"):
            self._by_size(at)
        elif word in lexicon.words("aged"):
            self._by_age(word == "oldest")
        else:
            query.operation = "last" if word in lexicon.words("latest") else "first"
            is_plain = word in ("first", "last")
            if not is_plain or (links.holding(*DATED) and not links.has(*lexicon.words("listing"))):
                query.measure = roles.day(
                    links, roles.unbound(links), not is_plain and word != "next"
                )
            if word == "next" and query.measure:
                test = Test((), "touches", ((str(links.inquiry.today), str(date.max)),))
                query.filters.append(aimed(Tie(at, at, (), test, "is from today"), [query.measure]))
        query.shown = query.shown or targets.answering(links, query)
        return True

    def _by_age(self, is_oldest: bool) -> None:
        links, query = self._links, self._query
        found = [one for one in links.holding("number", *DATED) if roles.says(one, "age")]
        if is_oldest and self._form != "who":
            found += [one for one in links.holding(*DATED) if roles.says(one, "dating")]
        if not found:
            raise Unplanned
        query.measure = found[0]
        query.operation = (("min", "max") if found[0].holds == "number" else ("last", "first"))[
            is_oldest
        ]

    def _by_size(self, at: int) -> None:
        """The largest is one row, but who has the most is found by adding up the rows of each."""
        links, query = self._links, self._query
        word, is_most = links.low(at), links.low(at) in ("most", "least", "fewest")
        query.measure = roles.measure(links, at)
        if not (query.measure or is_most):
            found = (
                links.holding("place")
                if word in _RANKING
                else roles.money(links) or links.holding(*NUMERIC)
            )
            if len(found) != 1:
                raise Unplanned
            query.measure = found[0]
        if word in ("best", "worst") and query.measure not in links.holding("place"):
            raise Unplanned
        if word == "fastest" and query.measure not in links.holding("clock"):
            raise Unplanned
        query.operation = "max" if self._is_upward(at) else "min"
        adds = (is_most and not links.among(at + 1, "priced")) or links.find("adding")
        if self._by_span(links.head):
            query.shown = list(filter(None, [query.by]))
        elif adds and not links.has("single", "once", "one"):
            shown, measure = targets.answering(links, query)[0], query.measure
            if not measure or (
                shown != measure
                and shown.variety < 1
                and roles.can_add(measure)
                and not roles.says(measure, "rate")
            ):
                query.by = shown
        if not (query.measure or query.by):
            raise Unplanned
        links.uses("often", "frequently", "common", "frequent", "popular")

    def _look_up(self) -> None:
        links, query = self._links, self._query
        kept = [tie for tie in query.filters if tie.test and not tie.test.negated]
        choices = [tie for tie in kept if " or " in tie.said]
        if self._form == "whether":
            flags = [tie for tie in roles.unbound(links) if tie.columns[0].holds == "flag"]
            if len(asked := flags + choices) != 1 or query.filters == choices:
                raise Unplanned
            query.operation, query.shown = "whether" if flags else "list", [asked[0].columns[0]]
            return
        query.shown = targets.answering(links, query)
        for tie in kept:  # the answer would only repeat the question
            is_given = tie.test and tie.test.how == "is" and tie.columns == (query.shown[0],)
            if is_given and (len(query.filters) == 1 or tie not in choices):
                raise Unplanned
