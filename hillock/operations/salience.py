"""Keep a conversation in step with the entities that a memory holds."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from sqlite3 import Connection
from typing import cast

from hillock.answer import following
from hillock.answer.linking import links
from hillock.answer.question import tokens
from hillock.conversation import PRONOUNS, TOPIC, Conversation
from hillock.english import names
from hillock.english.names import USER, Kind
from hillock.english.text import words
from hillock.english.utterance import is_question, unpadded
from hillock.evidence import Evidence, Refusal
from hillock.extract.claims import Mention
from hillock.extract.coreference import likely_gender
from hillock.results import Fact
from hillock.store import entities, word_index
from hillock.store.entities import Entity

_NOTED = 8  # of a long list, the earlier entities would have faded at once


def note(
    c: Connection,
    conversation: Conversation,
    entity_ids: Sequence[int],
    equals: Container[str] = (),
) -> None:
    """Put one utterance's entities, the most salient last, into a conversation.

    `equals` names those that stand side by side in a list, so that a pronoun picks none of them.
    """
    found = [entities.get(c, entity_id) for entity_id in entity_ids[-_NOTED:]]
    found = [entity for entity in found if entity.name != USER]  # "she" is never the speaker
    together = [entity for entity in found if entity.name in equals]
    for entity in found:
        if entity not in together:
            conversation.note(entity.id, entity.kind)
        elif entity == together[-1]:
            conversation.note_together((equal.id, equal.kind) for equal in together)
    conversation.turn()


def note_asked(
    c: Connection, conversation: Conversation, question: str, verdict: Evidence | Refusal
) -> None:
    """Put a question and its answer into a conversation.

    Facts say which entities were in play. Any other answer has only the words of its question.
    """
    values = verdict.values if isinstance(verdict, Evidence) else ()
    note(c, conversation, verdict.entity_ids, values)
    if not (isinstance(verdict, Evidence) and verdict.facts):
        if len(values) == 1 and question.lower().startswith("who "):
            note_strangers(conversation, [Mention(values[0], "person", True)])
        elif not verdict.entity_ids and len(named := following.names(question)) == 1:
            note_strangers(conversation, [Mention(named[0], "", True)])
        conversation.note(TOPIC, "thing")
    conversation.note_question(question)


def note_strangers(conversation: Conversation, named: Sequence[Mention]) -> None:
    """Put into a conversation those whom a note names and no fact holds. The first stands out."""
    for mention in reversed(named[:_NOTED]):
        stand_in = -1 - zlib.crc32(mention.name.encode())
        conversation.strangers[stand_in] = mention.name, mention.kind
        conversation.note(stand_in, mention.kind)


def coordinated(stated: Iterable[Fact]) -> set[str]:
    """The names that one sentence puts in the same place of the same fact: "Ines and Tomas"."""
    places: dict[tuple[object, ...], set[str]] = defaultdict(set)
    for fact in stated:
        said = (fact.citations[0].quote, fact.predicate, fact.stance)
        places[*said, None, fact.object].add(fact.subject)
        places[*said, fact.subject, None].add(fact.object)
    return {name for names in places.values() if len(names) > 1 for name in names}


def note_text(c: Connection, conversation: Conversation, text: str) -> None:
    """Note the entities that a text names. The first, as its likely subject, is most salient."""
    if is_question(text):
        last = conversation.last_question
        conversation.note(TOPIC, "thing")
        if not last or PRONOUNS.keys().isdisjoint(words(text)):
            conversation.note_question(following.completed(text, last) or unpadded(text))
    found = sorted(links(c, tokens(text)), key=lambda link: -link.start)
    note(c, conversation, [link.entities[0].id for link in found if len(link.entities) == 1])


def recent(
    c: Connection, conversation: Conversation, pronoun: str, *, asking: bool = False
) -> Entity | None:
    """The entity that a pronoun stands for, unless it has since been forgotten or merged.

    In a question it may also be the last one's topic. That is too rough a guess to be stored.
    """

    def standing_out(*skip: int) -> Entity | None:
        found = conversation.recent(PRONOUNS[pronoun], skip)
        if found == TOPIC:
            name = following.topic(conversation.last_question, pronoun) if asking else ""
            return Entity(found, name, "thing", False, "") if name else None
        if found in conversation.strangers:
            name, kind = conversation.strangers[found]
            is_held = bool(word_index.known_words(c, [name]))
            return Entity(found, name, cast(Kind, kind), True, "") if is_held else None
        return entities.get(c, found) if found and entities.exists(c, found) else None

    first, wanted = standing_out(), names.gender(pronoun)
    if first is None or not wanted:
        return first
    known = conversation.genders.get(first.id) or names.gender(first.name)
    if (known or likely_gender(first.name)) not in ("", wanted):
        second = standing_out(first.id)
        if second and conversation.genders.get(second.id, likely_gender(second.name)) in (
            "",
            wanted,
        ):
            first = second
        elif known:
            return None
    conversation.genders[first.id] = wanted
    return first
