"""Read a file of an older format again, and lose nothing that the user has done to it since.

A passage whose text is the same simply stays. Where the same words are now laid out otherwise (a
number kept, a list cut elsewhere, markup taken off), the new passage is the old one's heir.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from hillock.documents.characters import MAX_BLOCK_CHARS
from hillock.english.text import ITEM_NUMBER, words
from hillock.extract.claims import Sentence
from hillock.operations.forget import markers
from hillock.operations.forget.guard import Guard
from hillock.operations.forget.redaction import BLOCK, black_out
from hillock.operations.ingest import alignment
from hillock.operations.ingest.alignment import Lost, Match, Span
from hillock.operations.ingest.job import Job
from hillock.operations.ingest.parsing import Read
from hillock.store import passages, sources
from hillock.store.erased import Erased
from hillock.store.passages import Place, Placed, Stake


@dataclass
class Heir:
    """What a new sentence takes over from the passages that held its words."""

    c: Connection
    guard: Guard
    stakes: list[Stake] = field(default_factory=list)  # at their new offsets
    words: set[Span] = field(default_factory=set)  # those that an old passage showed
    hidden: bool = False  # a forget took such a passage out of the index
    redacted: bool = False

    def admit(self, sentence: Sentence) -> Sentence | None:
        """As `Guard.admit`, whose markers know only the old wording."""
        if not self.hidden:
            return self.guard.admit(sentence)
        Erased(self.c).add([markers.of_sentence(sentence.text, sentence.glosses)])
        if not any(stake.fact_id for stake in self.stakes):
            return None
        unseen = set(alignment.tokens(sentence.text)) - self.words if self.redacted else ()
        return replace(sentence, text=black_out(sentence.text, unseen), glosses=(), claims=())

    def inherit(self, passage_id: int, sentence: Sentence) -> Sentence:
        """Returns what is left to learn. To learn an inherited value again would revive it."""
        for stake in self.stakes:
            passages.copy_stake(self.c, stake, passage_id)
        taken = [stake.value for stake in self.stakes]
        left = (
            claim
            for claim in sentence.claims
            for value in [claim.object or claim]
            if not any(start < value.end and value.start < end for start, end in taken)
        )
        return replace(sentence, claims=tuple(left))


class Upgrade:
    """One file's re-reading, inside its write. Make it before anything is written."""

    def __init__(self, c: Connection, job: Job, guard: Guard, stored: Sequence[Placed]) -> None:
        self._c, self._guard, self._stored = c, guard, stored
        old, dated = job.source, job.document.dated
        self._edited = old is None or old.digest != job.digest
        self._redated = old is None or old.dated != (dated and dated.isoformat())
        self._texts = {text.id: text for text in passages.texts(c, (old.id for old in stored))}
        self._hidden = {id_ for id_ in self._texts if not passages.is_searchable(c, id_)}
        self._blacked: dict[int, set[str]] = defaultdict(set)  # headings, by their length
        title = sources.title(c, old.id) if old else ""
        for heading in (title, *(text.heading for text in self._texts.values())):
            if BLOCK in heading and not guard.restores:
                self._blacked[len(heading)].add(heading)
        self.heirs: dict[int, Heir] = {}  # by position

    def key_of_old(self, old: Placed) -> Hashable:
        """In a file that was also edited, the same words must still mean the same."""
        text = self._texts[old.id]
        if (self._guard.restores and old.id in self._hidden) or (self._edited and self._redated):
            return None
        if not self._edited:
            return text.text
        return text.text, text.glosses, text.heading, passages.doubts(self._c, old.id)

    def key_of_new(self, read: Read) -> Hashable:
        sentence, heading = read.sentence, self.as_redacted(read.heading)
        meant = sentence.text, sentence.glosses, heading, sentence.doubts
        return meant if self._edited else sentence.text

    def as_redacted(self, heading: str) -> str:
        """A heading as a forget left it. No marker keeps a first name alone out."""
        for old in self._blacked.get(len(heading), ()):
            if all(was in (now, BLOCK) for was, now in zip(old, heading, strict=True)):
                return old
        return heading

    def mark_forgotten_lists(self, document: Iterable[tuple[Place, Read | None]]) -> None:
        """A list that was forgotten whole must stay out now that it is read in pieces."""
        if not self._guard.is_needed or self._guard.restores:
            return
        erased = Erased(self._c)
        found = [(p.kind, r.sentence) for p, r in document if r and p.kind != "code"]
        for at, (kind, first) in enumerate(found):
            if kind != "list" or "\n" not in first.text:
                continue
            text, lead = first.text, ITEM_NUMBER.sub("", first.text.partition("\n")[0])
            for end in range(at + 1, len(found)):
                text += "\n" + found[end][1].text.removeprefix(f"{lead}\n")
                if (
                    found[end][0] not in ("list", "item", "field")
                    or len(text) > 2 * MAX_BLOCK_CHARS
                ):
                    break
                if markers.of_sentence(text, first.glosses) in erased:
                    pieces = (sentence for _, sentence in found[at : end + 1])
                    erased.add([markers.of_sentence(s.text, s.glosses) for s in pieces])

    def find_heirs(self, staying: Mapping[int, Place], new: Sequence[tuple[Place, Read]]) -> None:
        texts = {place.position: read.sentence.text for place, read in new}
        stakes: dict[int, list[Stake]] = {}
        for match in alignment.matches(self._lost(staying), list(texts.items())):
            old = self._texts[match.old_id]
            heir = self.heirs.setdefault(match.position, Heir(self._c, self._guard))
            heir.words.update(span for _, span in match.pairs)
            hidden = old.id in self._hidden and not self._guard.restores
            heir.hidden |= hidden
            heir.redacted |= hidden and BLOCK in old.text
            if old.id not in stakes:
                stakes[old.id] = passages.stakes(self._c, old.id)
            for stake in stakes[old.id]:
                if moved := self._moved(stake, match, old.text, texts[match.position], hidden):
                    heir.stakes.append(moved)

    def _moved(self, stake: Stake, match: Match, old: str, new: str, hidden: bool) -> Stake | None:
        """What holds passes on only unchanged; what was corrected, if any of it is left."""
        stated = stake.value if stake.value[0] < stake.value[1] else stake.clause
        value = match.moved(*stated)
        if value is None:
            return None
        same = words(old[slice(*stated)]) == words(new[slice(*value)])
        # After an edit, words that are alike may say something else, so they are learned afresh.
        if self._edited and not hidden and (stake.holds or not match.whole):
            return None
        if not same and (self._edited or stake.holds):
            return None
        start, end = match.moved(*stake.clause) or value
        return stake._replace(clause=(min(start, value[0]), max(end, value[1])), value=value)

    def _lost(self, staying: Mapping[int, Place]) -> list[Lost]:
        lost: list[Lost] = []
        after, unbounded = -1, 0
        for old in self._stored:
            if old.id in staying:
                after = staying[old.id].position
                lost[unbounded:] = [one._replace(before=after) for one in lost[unbounded:]]
                unbounded = len(lost)
            else:
                lost.append(Lost(old.id, self._texts[old.id].text, after, None))
        return lost
