"""Find the other places that hold a value which is being forgotten.

A code such as 4821 or hunter22 means one thing wherever it stands, so it goes everywhere. Any
other value, such as Tarn, goes only from what is said of the same matter.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from hillock.english import dates
from hillock.english.text import fold, name_key
from hillock.operations.forget.aiming import Aim, is_lonely
from hillock.operations.forget.redaction import NameFinder, name_keys
from hillock.store import facts, notes, passages, removal, replacements
from hillock.store.passages import Text

_DIGITS = re.compile(r"(?<!\S)(?=\S*\d)\S+(?: (?=\S*\d)\S+)*")  # words that have a digit
# A round number, a decimal or a time, a price, or a number with its unit.
_QUANTITY = re.compile(r"[1-9][\d,]*00|[\d.,:]*[.,:]\d+\w*|.*[$£€¥₹%].*|\d+[^\W\d]{1,3}")
_SHORTEST_CODE = 4


def follow(aim: Aim, fact_ids: Collection[int], sentences: Iterable[Text]) -> None:
    """Aim also at the copies of the values of some facts, and of some sentences that have none."""
    c, rows = aim.c, facts.rows(aim.c, fact_ids)
    bare = [one for one in sentences if not removal.supports(c, one.id)]
    codes = {row.object.name for row in rows if row.object and is_code(row.object.name)}
    runs = (run.strip(".,;:!?()\"'") for one in bare for run in _DIGITS.findall(one.text))
    codes.update(filter(is_code, runs))
    for row in rows:
        if row.stance == "affirmed" and row.id in aim.plan.fact_ids:
            aim.plan.fact_ids.update(facts.earlier_twins(c, row))
    origins = aim.whole | removal.passages_stating(c, aim.plan.fact_ids)
    if codes:
        _everywhere(aim, codes)
    _in_corrections(aim, origins)
    for row in rows:
        if (
            row.object
            and row.object.name not in codes
            and is_lonely(c, row.object.id, aim.plan.fact_ids)
        ):
            stating = passages.homes(c, removal.passages_stating(c, [row.id]))
            homes = {source_id for source_id, _ in stating.values()}
            aim.headings += [(_finder([row.object.name]).spans, home) for home in homes]


def is_code(value: str) -> bool:
    return bool(
        _DIGITS.fullmatch(value)
        and sum(map(str.isalnum, value)) >= _SHORTEST_CODE
        and not (_QUANTITY.fullmatch(value) or dates.is_date(value))
    )


def _everywhere(aim: Aim, codes: Collection[str]) -> None:
    finder = _finder(codes)
    needles = {max(name_key(code).split(), key=len) for code in codes}
    aim.headings.append((finder.spans, None))
    for passage in passages.prose(aim.c):
        folded = fold(passage.text)
        if any(needle in folded for needle in needles):
            _blank(aim, passage, finder, needed_too=True)


def _in_corrections(aim: Aim, passage_ids: set[int]) -> None:
    """ "Orla moved from Tarn to Vesk" repeats the value that it replaces."""
    texts = {one.id: one.text for one in passages.texts(aim.c, passage_ids)}
    stretches = {
        (id_, support.value)
        for id_ in passage_ids
        for support in removal.supports(aim.c, id_)
        if support.fact_id not in aim.plan.fact_ids
    }
    for verdict in replacements.of(aim.c, passage_ids).values():
        stays = any(verdict.overlaps(id_, *value) for id_, value in stretches)
        if verdict.is_likely and verdict.new_id and not stays:
            finder = _finder([texts[verdict.old_id][verdict.start : verdict.end]])
            for note in notes.holding(aim.c, [verdict.new_id]):
                for sentence in note.sentences:
                    _blank(aim, sentence, finder, needed_too=False)


def _blank(aim: Aim, passage: Text, finder: NameFinder, needed_too: bool) -> None:
    """Black a value out. With `needed_too`, also where a fact is about it, which then goes."""
    if not (spans := finder.spans(passage.text)):
        return
    rows = facts.rows(aim.c, (one.fact_id for one in removal.supports(aim.c, passage.id)))
    about = {row.id for row in rows if any(e and finder.spans(e.name) for e in row.sides)}
    if about - aim.plan.fact_ids and not needed_too:
        return
    aim.plan.fact_ids |= about
    aim.plan.details.update(
        (row.id, entity.id)
        for row in rows
        for _, entity in row.qualifiers
        if finder.spans(entity.name)
    )
    aim.blanks[passage.id] += spans


def _finder(values: Iterable[str]) -> NameFinder:
    return NameFinder({key for value in values for key in name_keys(name_key(value), "common")}, {})
