"""Aim a forget at someone or something by name, whether or not any fact has that name."""

from __future__ import annotations

from collections.abc import Sequence

from hillock.english import names
from hillock.english.text import WORD, fold, name_key
from hillock.operations.forget.aiming import Aim
from hillock.operations.forget.redaction import NameFinder, glossed, name_keys
from hillock.store import entities, passages, removal
from hillock.store.entities import Entity
from hillock.store.erased import Key
from hillock.store.sections import speaker_in


def aim_at(aim: Aim, found: Sequence[Entity], typed: str = "", longer_too: bool = False) -> None:
    """Aim at some entities, and at a name as `typed`. `longer_too` takes Tarn Library with Tarn."""
    c, plan, marked = aim.c, aim.plan, set[Key]()
    ids = {entity.id for entity in found}
    spellings = [(name_key(typed), "common" if typed.islower() else "proper")] if typed else []
    for entity in found:
        for alias in removal.aliases(c, entity.id):
            others = removal.aliases_containing(c, alias.key)
            # A name that a namesake shares says nothing of whom a sentence is about.
            shared = any(
                a.key == alias.key and a.entity_id not in ids and (alias.short or not a.short)
                for a in others
            )
            if not (shared or (alias.short and not (entity.proper and entity.kind != "place"))):
                kind = "proper" if entity.proper else "common"
                spellings.append((alias.key, "part" if alias.short else kind))
    for first in _first_names_in_chats(aim, ids, spellings):
        spellings.append((first, "part"))
        ids.update(entity.id for entity in entities.spelt(c, first))
    containing = []
    for key, kind in spellings:
        marked.update(name_keys(key, kind))
        if kind != "part":  # later files may know another Ren
            plan.keys.update(name_keys(key, kind))
        containing += [a for a in removal.aliases_containing(c, key) if not a.short]
    longer = {a.key: a.proper for a in containing if a.entity_id not in ids and not longer_too}
    aim.names = finder = NameFinder(marked, longer)
    # "Orla's car" cannot stay without the name; "Tarn Library" can outlive Tarn.
    whole = {alias.entity_id for alias in containing if typed and alias.key == name_key(typed)}
    for entity_id in {alias.entity_id for alias in containing}:
        if entity_id in whole or finder.spans(entities.get(c, entity_id).name):
            ids.add(entity_id)
    plan.entity_ids |= ids
    plan.fact_ids |= removal.facts_naming(c, ids) - _of_another_sense(aim, ids, spellings)
    needles = {max(key.split(" "), key=len) for key, _ in spellings}
    for passage in passages.prose(c):
        folded = fold(f"{passage.text} {passage.glosses}")
        if any(needle in folded for needle in needles):
            aim.touched.add(passage.id)
    aim.headings.append((finder.spans, None))


def _first_names_in_chats(
    aim: Aim, ids: set[int], spellings: Sequence[tuple[str, str]]
) -> set[str]:
    """A chat calls Milo Hart only Milo, unless another Milo is known who might be meant."""
    full = {key for key, kind in spellings if kind == "proper" and " " in key}
    if not full:
        return set()
    spoken = (speaker_in(passage.glosses) for passage in passages.glossed_with(aim.c, ": "))
    speakers = set(map(name_key, set(filter(None, spoken))))
    found = set()
    for first in {key.partition(" ")[0] for key in full} & speakers:
        known = removal.aliases_containing(aim.c, first)
        others = {a.key for a in known if a.proper and a.entity_id not in ids} | speakers
        if not any(key.startswith(f"{first} ") for key in others - full):
            found.add(first)
    return found


def _of_another_sense(aim: Aim, ids: set[int], spellings: Sequence[tuple[str, str]]) -> set[int]:
    """The facts in which the month May or a will has been taken for the person of that name."""
    keys = {key for key, kind in spellings if kind == "proper" and " " not in key}
    sharing = {entity.id for key in keys for entity in entities.spelt(aim.c, key)} & ids
    named = removal.facts_naming(aim.c, sharing)
    other, meant = set[int](), set[int]()
    for passage in passages.texts(aim.c, removal.passages_stating(aim.c, named)):
        text = glossed(passage.text, passage.glosses)
        uses = (word for word in WORD.finditer(text) if fold(word[0]) in keys)
        is_other = any(names.is_other_sense(text, *word.span()) for word in uses)
        (other if is_other and not aim.names.spans(text) else meant).add(passage.id)
    return removal.facts_in(aim.c, other) - removal.facts_in(aim.c, meant)
