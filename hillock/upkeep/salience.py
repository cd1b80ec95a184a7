"""Keep a conversation in step with the entities that a memory holds."""

from __future__ import annotations

from collections.abc import Sequence
from sqlite3 import Connection

from hillock.conversation import Conversation, Referent
from hillock.language.names import USER
from hillock.recall.linking import links
from hillock.recall.question import tokens
from hillock.store import entities

_NOTED = 8  # of a long list, the earlier entities would have faded at once


def note(c: Connection, conversation: Conversation, entity_ids: Sequence[int]) -> None:
    """Put one utterance's entities, the most salient last, into a conversation."""
    for entity_id in entity_ids[-_NOTED:]:
        entity = entities.get(c, entity_id)
        if entity.name != USER:  # "she" is never the speaker
            conversation.note(entity.id, entity.kind)
    conversation.turn()


def note_text(c: Connection, conversation: Conversation, text: str) -> None:
    """Note the entities that a text names. The first, as its likely subject, is most salient."""
    found = sorted(links(c, tokens(text)), key=lambda link: -link.start)
    note(c, conversation, [link.entities[0].id for link in found if len(link.entities) == 1])


def recent(c: Connection, conversation: Conversation, referent: Referent) -> entities.Entity | None:
    """The entity that a pronoun stands for, unless it has since been forgotten or merged."""
    entity_id = conversation.recent(referent)
    if entity_id is None or not entities.exists(c, entity_id):
        return None
    return entities.get(c, entity_id)
