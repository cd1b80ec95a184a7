"""Search sections and notes. A search shows what is there, and never claims an answer."""

from __future__ import annotations

import math
from collections.abc import Collection, Container
from sqlite3 import Connection

from hillock.answer import gather
from hillock.answer.gate import Probe, Rarity
from hillock.english.text import IDENTIFIER, WORD, fold, joined, stem, words
from hillock.errors import InputError
from hillock.results import Hit
from hillock.store import sections
from hillock.store.layout import Layout
from hillock.store.sections import Section

_LOGITS_A_STEP = 3.0  # flattens the ranker's logits, so that scores do not all round to 0 or 1


def search(c: Connection, query: str, source_ids: Collection[int] | None, limit: int) -> list[Hit]:
    if limit < 1:
        raise InputError(f"The limit cannot be {limit}. Give a whole number from 1 upwards.")
    probe = Probe(query, Rarity(c))
    found = gather.admitted(c, probe, source_ids, pool=limit)
    wanted = set(gather.spellings(c, probe))
    best = gather.ranked(_respelt(c, probe, found), found)
    # Whoever types an identifier wants that very one, whatever the ranker makes of its parts.
    exact = [fold(word.strip("?.,\"'`")) for word in query.split() if not word.isalpha()]
    if len(query.split()) == 1 and exact:
        best.sort(key=lambda one: exact[0] not in fold(f"{one.section.heading} {one.layout.text}"))
    scores = sorted(
        (1 / (1 + math.exp(-one.promise / _LOGITS_A_STEP)) for one in best), reverse=True
    )
    scores += [scores[-1] / step for step in range(2, len(found) - len(best) + 2)]
    pairs = zip([*best, *found[len(best) :]][:limit], scores, strict=False)
    return [_hit(one.section, round(score, 3), wanted) for one, score in pairs]


def around(c: Connection, passage_id: int) -> list[Hit]:
    """The section that holds a passage, between its neighbours."""
    key = sections.of_passage(c, passage_id)
    if key is None:
        raise InputError("No text is stored around that. It may be an imported row, or erased.")
    keys = (sections.neighbour(c, key, -1), key, sections.neighbour(c, key, 1))
    return [_hit(section, 0.0, ()) for section in sections.load(c, filter(None, keys))]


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


def _hit(section: Section, score: float, wanted: Container[str]) -> Hit:
    layout = Layout(section.passages)
    whole = [m.span() for m in IDENTIFIER.finditer(layout.text) if joined(m[0]) in wanted]
    single = [
        m.span()
        for m in WORD.finditer(layout.text)
        if stem(fold(m[0])) in wanted and not any(a <= m.start() < b for a, b in whole)
    ]
    cited = section.citation(layout.text, section.passages[0])
    place = (cited.source, cited.heading, cited.line, cited.page, cited.told)
    marks = (tuple(sorted(whole + single)), tuple(layout.replaced))
    return Hit(layout.text, *place, section.passages[0].id, score, *marks, cited.scanned)
