"""Find the entities that a question names, by string, through the alias index."""

from __future__ import annotations

from sqlite3 import Connection
from typing import NamedTuple

from hillock.answer.question import Token, tokens
from hillock.english import dates, names
from hillock.english.text import fold, terms
from hillock.store import entities
from hillock.store.entities import Entity

_MAX_NAME_WORDS = 16


class Naming(NamedTuple):
    """Words `start` to `end` of a question, and the entities that they may name."""

    start: int
    end: int
    entities: tuple[Entity, ...]
    whole: bool = True  # as opposed to a surname or a description's noun

    @property
    def span(self) -> range:
        return range(self.start, self.end)


def read(c: Connection, text: str) -> tuple[str, tuple[Token, ...], list[Naming]]:
    """A question with its words and the names in them."""
    words = tokens(text)
    if not (found := links(c, words)) or not any(word.capital for word in words):
        marked, signs = _signs(c, text, words)
        if signs:
            return text, marked, signs
    return text, words, found


def links(c: Connection, words: tuple[Token, ...]) -> list[Naming]:
    """Every name in a question that no longer name contains, the likeliest first."""
    lows = [word.low for word in words]
    spans = [
        (start, end, " ".join(lows[start:end]))
        for start in range(len(words))
        for end in range(start + 1, min(len(words), start + _MAX_NAME_WORDS) + 1)
        if _may_name(words[start:end])
    ]
    spans += [
        (at, at + 1, w.stem) for at, w in enumerate(words) if w.stem != w.low and _may_name((w,))
    ]
    spans += [(at, at + 1, names.USER_KEY) for at, w in enumerate(words) if w.among("first_person")]
    spans[:0] = _days(lows)
    known = entities.known_keys(c, {key for _, _, key in spans})
    found: dict[tuple[int, int], Naming] = {}
    for start, end, key in sorted(spans, key=lambda span: span[0] - span[1]):
        if key not in known or (start, end) in found:
            continue
        if any(_hides(link, start, end) for link in found.values()):
            continue
        whole = entities.spelt(c, key)
        if key.startswith("<") and key != names.USER_KEY:  # a day, in all its spellings
            whole = [*entities.spelt(c, " ".join(lows[start:end])), *entities.spelt(c, key, True)]
            whole = list(dict.fromkeys(whole))
        if key == words[start].stem != words[start].low:
            whole = [entity for entity in whole if not entity.proper]
        if named := whole or entities.spelt(c, key, short=True):
            found[start, end] = Naming(start, end, _likeliest(named, words), bool(whole))
    return sorted(found.values(), key=lambda link: _rank(link, words))


def _days(lows: list[str]) -> list[tuple[int, int, str]]:
    """The stretches of a question that name one day, each with that day's key."""
    return [
        (start, end, key)
        for at, low in enumerate(lows)
        if dates.YEAR.fullmatch(low[-4:])
        for start, end in [(at, at + 3), *((at - n, at + 1) for n in range(min(at, 3) + 1))]
        for gap in " /"
        if (key := dates.day_key(gap.join(lows[start:end])))
    ]


def _signs(
    c: Connection, text: str, words: tuple[Token, ...]
) -> tuple[tuple[Token, ...], list[Naming]]:
    """Naming a name that has no letters or digits, such as "$", by giving it a word."""
    for part in text.split():
        if not any(map(str.isalnum, part)) and (named := entities.spelt(c, fold(part))):
            start = text.index(part)
            at = sum(word.start < start for word in words)
            token = Token(part, part, start, start + len(part), True)
            return (*words[:at], token, *words[at:]), [Naming(at, at + 1, tuple(named))]
    return words, []


def _may_name(words: tuple[Token, ...]) -> bool:
    return not all(word.among("function", "first_person") for word in words)


def _hides(longer: Naming, start: int, end: int) -> bool:
    """A name hides those inside it. A description such as "Ada's practice" leaves Ada visible."""
    return longer.start <= start and end <= longer.end and longer.entities[0].proper


def _likeliest(named: list[Entity], words: tuple[Token, ...]) -> tuple[Entity, ...]:
    """Of namesakes, those that the rest of the question says most about: "the vet Ren Oda"."""
    if len(named) == 1:
        return tuple(named)
    stems = {word.stem for word in words}
    shared = [len(stems.intersection(terms(f"{e.name} {e.role}"))) for e in named]
    return tuple(
        entity for entity, count in zip(named, shared, strict=True) if count == max(shared)
    )


def _rank(link: Naming, words: tuple[Token, ...]) -> tuple[int, ...]:
    capitals = sum(word.capital for word in words[link.start : link.end])
    return -capitals, not link.whole, link.entities[0].name == names.USER, link.start - link.end
