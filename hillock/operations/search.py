"""Search sections and notes. A search shows what is there, and never claims an answer."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Container, Iterator, Set
from dataclasses import replace
from itertools import islice
from sqlite3 import Connection

from hillock.answer import gather
from hillock.answer.gate import Probe, Rarity
from hillock.english.text import IDENTIFIER, WORD, fold, index_terms, joined, stem, words
from hillock.errors import InputError
from hillock.results import Hit
from hillock.store import sections
from hillock.store.layout import Layout
from hillock.store.sections import Section

_LOGITS_A_STEP = 3.0  # flattens the ranker's logits, so that scores do not all round to 0 or 1
# With none of the words, a hit needs this logit of the ranker's, or this near a meaning.
_RELEVANT, _NEAR, _NEAR_NOTE = -8.0, 0.3, 0.2


def search(
    c: Connection, query: str, source_ids: Collection[int] | None, limit: int, exact: bool = False
) -> list[Hit]:
    if limit < 1:
        raise InputError(f"The limit cannot be {limit}. Give a whole number from 1 upwards.")
    if exact:
        return list(islice(_holding(c, query, source_ids), limit))
    probe = Probe(query, Rarity(c))
    found = gather.admitted(c, probe, source_ids, pool=limit)
    wanted = set(gather.spellings(c, probe))
    best = gather.ranked(_respelt(c, probe, found), found)
    # Whoever types an identifier wants that very one, whatever the ranker makes of its parts.
    names = [fold(word.strip("?.,\"'`")) for word in query.split() if not word.isalpha()]
    if len(query.split()) == 1 and names:
        best.sort(key=lambda one: names[0] not in fold(f"{one.section.heading} {one.layout.text}"))
    scores = sorted(
        (1 / (1 + math.exp(-one.promise / _LOGITS_A_STEP)) for one in best), reverse=True
    )
    scores += [scores[-1] / step for step in range(2, len(found) - len(best) + 2)]
    rest = (replace(one, relevance=-math.inf) for one in found[len(best) :])
    return [
        _hit(one.section, round(score, 3), _matches(one.layout.text, wanted))
        for one, score in zip([*best, *rest], scores, strict=True)
        if _bears_on(one, wanted)
    ][:limit]


def around(c: Connection, passage_id: int) -> list[Hit]:
    """The section that holds a passage, between its neighbours."""
    key = sections.of_passage(c, passage_id)
    if key is None:
        raise InputError("No text is stored around that. It may be an imported row, or erased.")
    keys = (sections.neighbour(c, key, -1), key, sections.neighbour(c, key, 1))
    return [_hit(section, 0.0, ()) for section in sections.load(c, filter(None, keys))]


def _holding(c: Connection, text: str, source_ids: Collection[int] | None) -> Iterator[Hit]:
    """In any case and with any spacing. The word index would miss one that starts in mid-word."""
    pattern = re.compile(r"\s+".join(map(re.escape, text.split())), re.IGNORECASE)
    for key in sections.holding(c, max(re.findall("[A-Za-z0-9]*", text), key=len)):
        if source_ids is None or sections.split(key)[0] in source_ids:
            for section in sections.load(c, [key]):
                spans = [one.span() for one in pattern.finditer(Layout(section.passages).text)]
                if spans or pattern.search(section.heading):
                    yield _hit(section, 1.0, spans)


def _bears_on(one: gather.Gathered, wanted: Set[str]) -> bool:
    """The gate admits whatever is nearest, even when nothing is near."""
    return (
        not wanted.isdisjoint(index_terms(gather.title(one.section) + one.layout.searchable))
        or one.relevance > _RELEVANT
        or one.score.meaning > (_NEAR_NOTE if one.section.is_note else _NEAR)
    )


def _respelt(c: Connection, probe: Probe, found: list[gather.Gathered]) -> str:
    """The query with each typo as the texts spell it, since the ranker cannot see through one."""
    if not (typos := gather.typos(c, probe)):
        return probe.text
    texts = (f"{one.section.heading} {one.layout.text}" for one in reversed(found))
    written = {stem(word): word for text in texts for word in words(text)}
    meant = {
        typo: written[one] for typo, near in typos.items() for one in near[::-1] if one in written
    }
    return WORD.sub(lambda word: meant.get(fold(word[0]), word[0]), probe.text)


def _matches(text: str, wanted: Container[str]) -> list[tuple[int, int]]:
    whole = [m.span() for m in IDENTIFIER.finditer(text) if joined(m[0]) in wanted]
    single = [
        m.span()
        for m in WORD.finditer(text)
        if stem(fold(m[0])) in wanted and not any(a <= m.start() < b for a, b in whole)
    ]
    return sorted(whole + single)


def _hit(section: Section, score: float, matches: Collection[tuple[int, int]]) -> Hit:
    layout = Layout(section.passages)
    cited = section.citation(layout.text, section.passages[0])
    place = (cited.source, cited.heading, cited.line, cited.page, cited.told)
    marks = (tuple(matches), tuple(layout.replaced))
    return Hit(layout.text, *place, section.passages[0].id, score, *marks, cited.scanned)
