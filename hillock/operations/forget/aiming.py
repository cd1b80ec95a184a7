"""Gather what a forget is aimed at, and work out what that does to each sentence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from sqlite3 import Connection

from hillock.english.text import name_key
from hillock.operations.forget.plan import Plan
from hillock.operations.forget.redaction import (
    NameFinder,
    Span,
    Statement,
    black_out,
    glossed,
    redact,
)
from hillock.results import Fact
from hillock.store import facts, passages, removal, sources
from hillock.store.passages import Text

Spans = Callable[[str], list[Span]]


class Aim:
    """Fill in what is to go, and then call `resolve`. Nothing here writes."""

    def __init__(self, c: Connection, now: datetime) -> None:
        self.c, self.now = c, now
        self.plan = Plan()
        self.names = NameFinder((), {})  # a sentence that has one goes, unless other facts need it
        self.touched: set[int] = set()  # passages to look at, beyond those that state the facts
        self.whole: set[int] = set()  # passages that go whatever they state
        self.echoes: dict[int, Statement] = {}  # what a passage says with no fact to show for it
        self.blanks: dict[int, list[Span]] = defaultdict(list)  # the rest of these stays readable
        self.headings: list[tuple[Spans, int | None]] = []  # and the source to look in, or all

    def resolve(self) -> Plan:
        c, plan = self.c, self.plan
        plan.dropped |= self.whole
        stating = removal.passages_stating(c, plan.fact_ids)
        wanted = {*stating, *self.touched, *self.echoes, *self.blanks} - self.whole
        for passage in passages.texts(c, wanted):
            self._passage(passage)
        self._headings()
        self._glosses()
        return plan

    def _passage(self, passage: Text) -> None:
        """Drop a sentence that says what must go, or redact it if other facts rest on it."""
        plan, blanks = self.plan, self.blanks.get(passage.id, [])
        supports = {support.fact_id: support for support in removal.supports(self.c, passage.id)}
        gone, kept = list(filter(None, [self.echoes.get(passage.id)])), list[Statement]()
        for fact in facts.load(self.c, list(supports), self.now):
            _, _, clause, value = supports[fact.id]
            value = value if fact.object else (0, 0)
            statement = Statement.of(passage.text, clause, value, parts(fact))
            (gone if fact.id in plan.fact_ids else kept).append(statement)
        named = self.names.spans(glossed(passage.text, passage.glosses))
        if not kept and (gone or named):
            plan.dropped.add(passage.id)
            return
        text, glosses = redact(passage.text, passage.glosses, gone, kept, self.names)
        # Even when the other facts need every word of it, a reader must not find the fact there.
        if text != passage.text or not plan.fact_ids.isdisjoint(supports):
            plan.unindexed.add(passage.id)
        self._rewrite(passage, replace(passage, text=black_out(text, blanks), glosses=glosses))

    def _headings(self) -> None:
        if not self.headings:
            return

        def blacked(source_id: int, text: str) -> str:
            finders = (find for find, within in self.headings if within in (None, source_id))
            return black_out(text, [span for find in finders for span in find(text)])

        for (source_id, heading), ids in passages.headings(self.c).items():
            if (after := blacked(source_id, heading)) != heading:
                for passage in passages.texts(self.c, ids):  # even one that goes may yet be kept
                    self._rewrite(passage, replace(self._latest(passage), heading=after))
        for source_id, title in sources.titles(self.c):
            if (after := blacked(source_id, title)) != title:
                self.plan.titles[source_id] = title, after

    def _glosses(self) -> None:
        """Where a pronoun was resolved to something known only from these facts, unresolve it."""
        c, plan = self.c, self.plan
        named = {id_ for one in removal.parts(c, plan.fact_ids) for id_ in one.entity_ids}
        lonely = {
            f" {alias.key} "
            for entity_id in named - plan.entity_ids
            if is_lonely(c, entity_id, plan.fact_ids)
            for alias in removal.aliases(c, entity_id)
        }
        for passage in passages.glossed_with(c, "") if lonely else ():
            if passage.id not in plan.dropped:
                after = self._latest(passage)
                left = tuple(g for g in after.glosses if lonely.isdisjoint(_runs(g[2])))
                self._rewrite(passage, replace(after, glosses=left))

    def _latest(self, passage: Text) -> Text:
        return self.plan.rewritten.get(passage.id, (passage, passage))[1]

    def _rewrite(self, before: Text, after: Text) -> None:
        if after != before:
            self.plan.rewritten[before.id] = before, after


def is_lonely(c: Connection, entity_id: int, fact_ids: set[int]) -> bool:
    """Whether no other fact names an entity."""
    return fact_ids.issuperset(facts.ids(c, entity_id, True, len(fact_ids) + 1))


def parts(fact: Fact) -> tuple[str, ...]:
    return (fact.subject, fact.predicate, fact.object, *fact.qualifiers)


def _runs(text: str) -> list[str]:
    """Each short run of a text's words, between spaces."""
    found = name_key(text).split()
    ends = ((a, b) for a in range(len(found)) for b in range(a + 1, min(a + 16, len(found)) + 1))
    return [f" {' '.join(found[a:b])} " for a, b in ends]
