"""Decide which entity a mention stands for."""

from __future__ import annotations

from sqlite3 import Connection

from hillock.english import lexicon, names
from hillock.english.names import MEASURES, Kind
from hillock.english.registry import Registry
from hillock.english.text import words
from hillock.extract.claims import Mention
from hillock.models import embedder
from hillock.store import entities, facts
from hillock.store.entities import Entity


class Identifier:
    """Resolves the mentions of one source, in order. `agent_id` is that source, if an agent."""

    def __init__(
        self, c: Connection, registry: Registry, told: bool, agent_id: int | None = None
    ) -> None:
        self._c, self._registry, self._told, self._agent_id = c, registry, told, agent_id
        self._seen: dict[int, int] = {}  # entity id to when it was last mentioned
        self._mentions = 0
        self.notes: list[str] = []

    def entity(self, mention: Mention, expected: Kind = "", subject: bool = False) -> Entity:
        """The entity for a mention, added if it is new. `expected` is the kind its slot holds."""
        kind = mention.kind or ("" if expected in MEASURES else expected)
        found = self.known(mention) or self._shortened(mention, kind, subject)
        if found is None:
            found = self._lengthened(mention, kind) if subject else None
        if found is None:
            found = entities.add(self._c, mention.name, kind, mention.proper, mention.role)
        better = found._replace(kind=found.kind or kind, role=found.role or mention.role)
        if mention.proper and found.name.islower() and found.name == mention.name.lower():
            better = better._replace(name=mention.name, proper=True, kind=kind or "")
        if better != found and self._may_change(found):
            entities.update(self._c, found := better)
        if mention.aliases and self._may_change(found):
            for alias in mention.aliases:
                entities.add_alias(self._c, found.id, alias)
        self._mentions += 1
        self._seen[found.id] = self._mentions
        return found

    def known(self, mention: Mention) -> Entity | None:
        """The entity that already has this whole name."""
        found = entities.spelt(self._c, names.key(mention.name))
        if mention.proper and mention.name.lower().startswith(("the ", "a ", "an ")):
            found = entities.spelt(self._c, " ".join(words(mention.name))) or found
        if mention.role and self._told:  # the vet Ren Oda is not the judge Ren Oda
            found = [entity for entity in found if entity.role in ("", mention.role)]
        return max(found, key=self._recency, default=None)

    def _may_change(self, entity: Entity) -> bool:
        """An agent changes only what nobody else has spoken of, or it would outlast the agent."""
        named = facts.ids(self._c, entity.id, True, None) if self._agent_id else ()
        return facts.rests_on(self._c, named, self._agent_id or 0)

    def _recency(self, entity: Entity) -> tuple[int, int]:
        return self._seen.get(entity.id, 0), entity.id

    def _shortened(self, mention: Mention, kind: Kind, subject: bool) -> Entity | None:
        """The one longer name that a short one such as "Curie" stands for."""
        if kind in (*MEASURES, "place") or not (mention.proper or subject):
            return None
        found = [
            entity
            for entity in entities.spelt(self._c, _untitled(mention.name), short=True)
            if entity.proper
            and entity.kind != "place"
            and {kind, entity.kind} != {"person", "group"}
            and (mention.proper or entity.kind == "person" or not embedder.is_word(mention.name))
            and (subject or entity.kind in ("person", kind))
            and len({names.gender(mention.name), names.gender(entity.name)} - {""}) < 2
        ]
        if mentioned := [entity for entity in found if entity.id in self._seen]:
            return (
                mentioned[0]
                if len(mentioned) == 1 or self._told
                else max(mentioned, key=self._recency)
            )
        if len(found) > 1 and self._told:
            self.notes.append(
                f"{mention.name} could be {entities.choices(found)}, so it is kept apart. "
                "To join them, use /merge."
            )
        return found[0] if len(found) == 1 and self._told else None

    def _lengthened(self, mention: Mention, kind: Kind) -> Entity | None:
        """Someone known by a first name alone, whose surname is now given."""
        parts = words(mention.name)
        if not (self._told and mention.proper and len(parts) == 2 and kind in ("", "person")):
            return None
        if mention.role or names.is_number(parts[1]) or entities.spelt(self._c, parts[0], True):
            return None
        for entity in entities.spelt(self._c, parts[0]):
            fits = entity.kind == "person" or (not entity.kind and not names.noun_kind(parts[1]))
            if fits and " " not in entity.name and self._may_change(entity):
                self.notes.append(
                    f"I took {mention.name} to be {entity.name}. /undo takes it back."
                )
                entities.update(self._c, entity := entity._replace(name=mention.name, proper=True))
                return entity
        return None


def _untitled(name: str) -> str:
    first, _, rest = (key := names.key(name)).partition(" ")
    return rest if rest and first in lexicon.words("title") else key
