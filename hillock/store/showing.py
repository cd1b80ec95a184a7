"""Choose the facts that are fit to show with nothing around them.

Every listing of facts goes through `shown`. A fact that it leaves out is still stored, and is
still found by history, by corrections and by forgetting.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from sqlite3 import Connection
from typing import Any

from hillock.english.standalone import Cut, field_stands_alone, needs_no_document, stands_alone
from hillock.english.text import ITEM_NUMBER, stem, words
from hillock.store import facts
from hillock.store.facts import Row, Support

# The parser's confidence falls with a sentence's length, and with each limit that a claim drops.
_LEAST_CONFIDENCE = 0.6
_FIRST_BATCH, _LARGEST_BATCH = 16, 1_024  # a short listing judges few facts, a long one many
_FORM_LINES = 3  # a label with this many values is part of a form, like "Author"
_LABEL_FACTS = 100  # of one label, read to see whether it is
# Half or more of the facts of a plainly written note are whole, and about a tenth of a manual's.
_PLAIN_SHARE = 1 / 3
_SAMPLED = 30  # of a document's first facts

# A cell of a row and a "Label: value" line share an extractor, but only the line starts at 0
# or, when it is numbered, has a kind that says so.
_CELL = "(extractor = 'table' AND (p.kind IS 'row' OR u.start > 0 AND p.kind IS NOT 'field'))"
_GIVEN, _TO_JUDGE = 2, 1
_SORTED = f"""
SELECT value, CASE WHEN EXISTS (
    SELECT 1 FROM support u CROSS JOIN passage p ON p.id = passage_id
        CROSS JOIN source s ON s.id = source_id
    WHERE fact_id = value AND (s.kind != 'file' OR {_CELL})
) THEN {_GIVEN} WHEN EXISTS (
    SELECT 1 FROM support WHERE fact_id = value AND confidence >= {_LEAST_CONFIDENCE}
) THEN {_TO_JUDGE} END FROM json_each(?)
"""


def shown(c: Connection, fact_ids: Iterable[int]) -> Iterator[int]:
    """Those of some facts that stand on their own, in order. It reads only as far as it is read."""
    waiting, size = iter(fact_ids), _FIRST_BATCH
    is_plain = cache(partial(_is_plain, c))
    while batch := list(islice(waiting, size)):
        verdicts = dict(c.execute(_SORTED, (json.dumps(batch),)))
        doubtful = facts.rows(c, (id_ for id_ in batch if verdicts[id_] == _TO_JUDGE))
        passed = {fact.id for fact in doubtful if _stands(c, fact, is_plain)}
        yield from (id_ for id_ in batch if verdicts[id_] == _GIVEN or id_ in passed)
        size = min(2 * size, _LARGEST_BATCH)


def _stands(c: Connection, fact: Row, is_plain: Callable[[int], bool]) -> bool:
    """ "The lease" is enough in someone's plain notes. In a manual it could be any of many."""
    for support in _supports(c, fact):
        if _is_whole(c, fact, support):
            alone = support.extractor != "table" and needs_no_document(_cut(c, fact, support))
            if alone or is_plain(support.source_id):
                return True
    return False


def _is_plain(c: Connection, source_id: int) -> bool:
    """Whether a document is written in plain statements, to judge by how it begins."""
    first = c.execute(
        "SELECT fact_id FROM passage p CROSS JOIN support u ON passage_id = p.id"
        f" WHERE source_id = ? AND NOT {_CELL} ORDER BY position LIMIT ?",
        (source_id, _SAMPLED),
    )
    sample = facts.rows(c, (id_ for (id_,) in first))
    whole = sum(_is_whole(c, fact, _supports(c, fact)[0]) for fact in sample)
    return whole >= _PLAIN_SHARE * len(sample)


def _supports(c: Connection, fact: Row) -> list[Support]:
    """A fact's supports, each as it would be without an item's number in front."""
    found = []
    for support in facts.supports(c, fact.id):
        by = number.end() if (number := ITEM_NUMBER.match(support.text)) else 0
        ends = ("start", "end", "value_start", "value_end")
        moved: dict[str, Any] = {end: max(getattr(support, end) - by, 0) for end in ends}
        found.append(support._replace(text=support.text[by:], **moved))
    return found


def _is_whole(c: Connection, fact: Row, support: Support) -> bool:
    if support.extractor == "table":
        label = support.text.partition(":")[0]
        value = support.text[support.value_start : support.value_end]
        return field_stands_alone(label, value) and not _is_on_a_form(c, fact)
    if support.confidence < _LEAST_CONFIDENCE:
        return False
    if support.extractor == "glirel":  # it words a fact as the registry does, not as the page does
        return bool(fact.subject.proper) and fact.stance != "hedged"
    return stands_alone(_cut(c, fact, support))


def _cut(c: Connection, fact: Row, support: Support) -> Cut:
    return Cut(
        subject=fact.subject.name,
        named=bool(fact.subject.proper) and not _is_command(c, fact, support),
        predicate=fact.predicate.name,
        values=fact.values,
        hedged=fact.stance == "hedged",
        changed=support.cue == "updates",
        sentence=support.text,
        start=support.start,
        end=support.end,
    )


def _is_command(c: Connection, fact: Row, support: Support) -> bool:
    """Whether a "name" that opens its sentence is a verb elsewhere: "Serve | chilled"."""
    first, *rest = words(fact.subject.name) or [""]
    if not support.text.startswith(fact.subject.name) or not all(map(str.isdigit, rest)):
        return False
    # The relation of an open wording is its verb's stem, then its roles.
    query = "SELECT 1 FROM predicate WHERE relation > ?1 || ' ' AND relation < ?1 || '!'"
    return c.execute(query, (stem(first),)).fetchone() is not None


def _is_on_a_form(c: Connection, fact: Row) -> bool:
    """Whether a label has a different value wherever it occurs, and so tells only of its page."""
    (lines,) = c.execute(
        "SELECT count(DISTINCT (SELECT passage_id FROM support"
        "   WHERE fact_id = f.id AND extractor = 'table' LIMIT 1))"
        " FROM (SELECT id FROM fact WHERE subject_id = ? AND predicate_id = ? LIMIT ?) f",
        (fact.subject.id, fact.predicate.id, _LABEL_FACTS),
    ).fetchone()
    return bool(lines >= _FORM_LINES)
