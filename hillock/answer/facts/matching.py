"""One hop: the facts of an entity that answer a question.

Each distinct predicate is judged once, and only then are its facts read, so a hub stays cheap.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hillock.answer import gate, question
from hillock.answer.facts import coverage, roles, timing
from hillock.answer.facts.frames import Frame, frames, head_words, role_of, same_role
from hillock.answer.facts.judging import Fit, Fitter, Scores, label_of
from hillock.answer.facts.roles import Spot
from hillock.answer.inquiry import Inquiry
from hillock.answer.linking import Naming
from hillock.answer.question import ANCHOR, Asked, Token
from hillock.english import lexicon, text
from hillock.english.names import MEASURES, USER
from hillock.english.wording import parse
from hillock.store import facts, predicates
from hillock.store.entities import Entity
from hillock.store.facts import Row
from hillock.store.predicates import Predicate

MAX_VALUES = 500  # facts read for one predicate of one entity; a longer list says that it is cut
_LATEST_RETIRED = 4
_MAX_COUNTED = 100_000
_MAX_DOINGS = 25  # what the user did is worked out from the notes, however many there are


class Matcher(Fitter):
    """Matches one question, and its parts, against one snapshot of the store."""

    def __init__(self, inquiry: Inquiry) -> None:
        super().__init__(inquiry)
        self.propose = False  # let similarity offer a wording that the registry does not have
        self._used: dict[int, list[tuple[str, Predicate, list[Row] | None]]] = {}
        self._rows: dict[tuple[int, str, int, int, int], list[Row]] = {}

    def matches(
        self, tokens: tuple[Token, ...], link: Naming, others: Sequence[Naming] = ()
    ) -> list[Fit]:
        """What the facts of the entities at `link` answer, in the closest wording that has any."""
        asked = question.read((*tokens[: link.start], ANCHOR, *tokens[link.end :]))
        if tokens[link.start].low in ("my", "our"):
            asked = question.read(
                (*tokens[: link.start], ANCHOR, question.plain("'s"), *tokens[link.end :])
            )
        shift = len(asked.words) - len(tokens)
        moved = [
            other
            if other.end <= link.start
            else other._replace(start=other.start + shift, end=other.end + shift)
            for other in others
            if other.end <= link.start or other.start >= link.end
        ]
        found = [
            match
            for entity in link.entities
            for match in self._of_entity(asked, link.start, entity, moved)
        ]
        current = [match for match in found if match.fact.retired_at is None] or found
        closest = min((match.tier for match in current), default=())
        return [match for match in current if match.tier == closest]

    def used(self, entity: Entity) -> list[tuple[str, Predicate, list[Row] | None]]:
        """An entity's predicates by its side, with the facts where it is only a qualifier."""
        if entity.id not in self._used:
            found: list[tuple[str, Predicate, list[Row] | None]] = [
                (side, predicate, None)
                for side in ("subject", "object")
                for predicate in predicates.of_entity(self.c, entity.id, side)
            ]
            rows = facts.qualified_by(self.c, entity.id, MAX_VALUES)
            self._used[entity.id] = found + [("qualifier", row.predicate, [row]) for row in rows]
        return self._used[entity.id]

    def rows(
        self,
        entity: Entity,
        side: str,
        predicate: Predicate,
        limit: int = MAX_VALUES,
        *,
        past: bool = False,
    ) -> list[Row]:
        """Unless the `past` is wanted, only the end of a long history is read."""
        key = (
            entity.id,
            side,
            predicate.id,
            limit,
            limit if past or self._as_of else _LATEST_RETIRED,
        )
        if key not in self._rows:
            self._rows[key] = facts.with_predicate(self.c, *key)
        return self._rows[key]

    def _of_entity(
        self, asked: Asked, at: int, entity: Entity, others: list[Naming]
    ) -> Iterator[Fit]:
        time = timing.named_time(asked)
        past = bool(time or asked.past or asked.form == "whether")
        for side, predicate, given in self.used(entity):
            done: set[int] = set()
            for spot, sure in self._spots(asked, at, entity, side, predicate, given):
                is_doing = entity.name == USER and parse(predicate.name).past
                shown = _MAX_DOINGS if is_doing else MAX_VALUES
                limit = _MAX_COUNTED if asked.form == "many" else shown
                rows = given or self.rows(entity, side, predicate, limit, past=past)
                for fact in (row for row in rows if row.id not in done):
                    anchor = next(
                        s
                        for s in coverage.slots(fact, spot)
                        if s.side == side and s.entity.id == entity.id
                    )
                    match = self.match(asked, spot, fact, anchor, others, time, sure)
                    if match:
                        done.add(fact.id)
                        self.trail.cut |= len(rows) == limit
                        yield match

    def _spots(
        self,
        asked: Asked,
        at: int,
        entity: Entity,
        side: str,
        predicate: Predicate,
        given: list[Row] | None,
    ) -> Iterator[tuple[Spot, bool]]:
        """The predicate's wordings that the question holds, with the entity in the right role."""
        every = frames(predicate, self.registry)
        label = label_of(entity, side, predicate)
        stems = [word.stem for word in asked.words if word is not ANCHOR]
        relation = gate.by_letters(stems, head_words(predicate, self.registry))
        admitted = relation >= gate.WORDING or any(f.wording.head == ("be",) for f in every)
        found = [spot for frame in every for spot in roles.spots(asked, frame)] if admitted else []
        exact = bool(found)
        if not exact:
            if self.propose:
                spot, relation = self._closest(asked, every[0], _own_words(predicate))
                found = [spot] if relation >= gate.SYNONYM else []
            self.trail.weighed.setdefault(label, (Scores(1.0, relation), "another relation"))
        passed = False
        for spot in found:
            frame = spot.frame
            markers = [
                m for row in given or () for m, other in row.qualifiers if other.id == entity.id
            ]
            held = role_of(markers[0]) if markers else getattr(frame, side)
            possible = roles.roles(
                asked, spot, range(at, at + 1), {frame.subject, frame.object, held}
            )
            fits = (
                any(same_role(role, held) for role in possible)
                or (entity.kind in MEASURES and not entity.proper)
                or (
                    not spot.nominal and spot.words and roles.is_settled_by_kind(asked, frame, side)
                )
            )
            scores = Scores(1.0 if fits else 0.0, relation)
            if fits:
                passed = True
                if self.trail.weighed.get(label, (scores, ""))[1] != "passed":
                    self.trail.weighed[label] = scores, "not what was asked"
                yield spot, exact
            elif not passed and spot.words and possible:
                self.trail.weighed[label] = scores, "the roles are the other way round"
        if exact and not passed and any(spot.words and not spot.frame.loose for spot in found):
            self.trail.reversed.append((entity, side, predicate))

    def _closest(self, asked: Asked, frame: Frame, held: str) -> tuple[Spot, float]:
        scored = [
            (gate.by_meaning(asked.words[at].low, held), at)
            for at in asked.content
            if not asked.words[at].capital
        ]
        score, at = max(scored, default=(0.0, 0))
        return Spot(frame, (at,), frame.wording.noun), score


def _own_words(predicate: Predicate) -> str:
    return " ".join(w for w in text.words(predicate.name) if w not in lexicon.words("function"))
