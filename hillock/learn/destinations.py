"""Tell a move to somewhere that one lives from a move to a team, a shift or a tariff."""

from __future__ import annotations

from hillock.english import lexicon, names
from hillock.english.registry import Relation
from hillock.extract.claims import Mention
from hillock.models import embedder

# How much nearer to places than to groups a description has to be. Of 40 nouns, dwellings and
# regions led by 0.1 to 0.5, parts of a firm trailed, and what is neither stayed near 0.
_LEAD = 0.08


def is_place(value: Mention, relation: Relation) -> bool:
    """Whether a value can be the place of a relation. Its meaning decides if its kind does not."""
    if value.kind in ("place", "group"):
        return value.kind == "place"
    if value.proper:
        return True
    wordings = " ".join(wording.verb or wording.head[0] for wording, _ in relation.says)
    places, groups = (" ".join(sorted(lexicon.words(kind))) for kind in ("place", "group"))
    noun = names.head(value.name)
    meant, *known = embedder.embed([noun, places, wordings, groups])
    place, worded, group = (float(meant @ vector) for vector in known)
    unknown = noun == value.name and not embedder.is_word(noun)  # a name without its capital
    return unknown or max(place, worded) - group > _LEAD
