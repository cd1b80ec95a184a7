"""What "she", "it" and "what about" go back to. Nothing here makes an answer true."""

from __future__ import annotations

import threading
from collections.abc import Container, Iterable
from typing import Literal

from hillock.vsa.reservoir import Reservoir

Referent = Literal["person", "thing", "place"]

PRONOUNS: dict[str, Referent] = {
    **dict.fromkeys(("he", "him", "his", "she", "her", "hers"), "person"),
    **dict.fromkeys(("it", "its", "they", "them", "their"), "thing"),
    "there": "place",
}

# The kinds of entity that each pronoun can stand for. An entity of unknown kind is "".
_KINDS: dict[Referent, frozenset[str]] = {
    "person": frozenset({"person", ""}),
    "thing": frozenset({"thing", "group", "place", ""}),
    "place": frozenset({"place", "group"}),
}
TOPIC = 0  # in place of an entity's id: what the last question was about
_CANDIDATES = 4  # entities read back for each pronoun
# A step of decay is no more than the reservoir's crosstalk, so order alone would not show.
# A mention therefore also cuts its rivals to this share of their activation.
_RIVAL_SHARE = 0.2
_LEAD = 0.5  # the winner's lead, as a share of its activation, that counts as standing out
_FADED = 0.25  # reached after 27 steps, or nine utterances that each name two entities
_QUESTION_FADED = 0.6  # reached after ten steps, or some three utterances


class Conversation:
    """The fading context of one conversation. Give each of several talkers their own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reservoir = Reservoir()
        self.genders: dict[int, str] = {}  # of those who have been called "he" or "she"
        self.strangers: dict[int, tuple[str, str]] = {}  # the name and kind of those in no fact
        self._question = ""
        self._candidates: dict[Referent, list[int]] = {referent: [] for referent in _KINDS}

    def note(self, entity_id: int, kind: str) -> None:
        """Record a mention. Note an utterance's most salient entity last."""
        self.note_together([(entity_id, kind)])

    def note_together(self, pairs: Iterable[tuple[int, str]]) -> None:
        """Record (entity id, kind) mentions of equal salience, as in "Ines and Tomas met"."""
        kinds = dict(pairs)
        with self._lock:
            self._reservoir.fade()
            for referent, fitting in _KINDS.items():
                # An entity that is noted again may have turned out to be of another kind.
                rivals = [other for other in self._candidates[referent] if other not in kinds]
                noted = [entity for entity, kind in kinds.items() if kind in fitting]
                if noted:
                    for rival in rivals:
                        self._reservoir.damp(f"{referent} {rival}", _RIVAL_SHARE)
                for entity in noted[-_CANDIDATES:]:
                    self._reservoir.write(f"{referent} {entity}")
                self._candidates[referent] = (rivals + noted)[-_CANDIDATES:]

    def note_question(self, question: str) -> None:
        """Record a question as it was understood, for one that goes on from it."""
        with self._lock:
            self._question = question
            self._reservoir.write("question")

    @property
    def last_question(self) -> str:
        """Empty once it has faded."""
        with self._lock:
            return self._question if self._reservoir.read("question") > _QUESTION_FADED else ""

    def turn(self) -> None:
        """Mark the end of an utterance."""
        with self._lock:
            self._reservoir.fade()

    def recent(self, referent: Referent, skip: Container[int] = ()) -> int | None:
        """The entity that stands out as the person, thing or place in play, if one does.

        With `skip`, it is the one that stands out among the rest.
        """
        with self._lock:
            levels = {
                entity: self._reservoir.read(f"{referent} {entity}")
                for entity in self._candidates[referent]
            }
        faded = _FADED * _RIVAL_SHARE ** sum(entity in skip for entity in levels)
        levels = {entity: level for entity, level in levels.items() if entity not in skip}
        best, second, *_ = [*sorted(levels.values(), reverse=True), 0.0, 0.0]
        if best < faded or best - second < _LEAD * best:
            return None
        return max(levels, key=levels.__getitem__)
