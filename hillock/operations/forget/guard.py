"""Hold back, from what is being read in, all that the user has asked to forget."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from sqlite3 import Connection

from hillock.english import names
from hillock.english.registry import Registry
from hillock.english.text import name_key
from hillock.extract.claims import Claim, Mention, Sentence
from hillock.extract.normal_form import wordings
from hillock.learn import tabular
from hillock.operations.forget import markers
from hillock.operations.forget.redaction import NameFinder, Statement, black_out, glossed, redact
from hillock.store import entities, predicates, removal
from hillock.store.erased import Erased, Key

FORGOTTEN_FILE = "it was forgotten; to read it again on purpose, use --restore"


class Guard:
    """The markers, within one write. With `restore` it lifts those that it meets instead."""

    def __init__(self, c: Connection, restore: bool = False) -> None:
        self._c, self._restore = c, restore
        self._erased = Erased(c)
        self._held = 0
        self._headings: dict[str, str] = {}
        # A table's labels as wordings, and the relations that the import joins those to.
        self._labels: dict[tuple[str, str], str] = {}
        self._joined: dict[tuple[str, str], tuple[str, bool]] = {}
        self.is_needed = bool(self._erased)  # False in a memory that has forgotten nothing

    @property
    def restores(self) -> bool:
        return self._restore

    def notice(self) -> str:
        """What was held back, for the file's report."""
        if not self._held:
            return ""
        sentences = "1 sentence" if self._held == 1 else f"{self._held:,} sentences"
        return (
            f"Held back all or part of {sentences} that you asked to forget; --restore reads all."
        )

    def admit(self, sentence: Sentence) -> Sentence | None:
        """The same sentence, a redacted copy that keeps its other claims, or nothing."""
        if not self._erased:
            return sentence
        if self._restore:
            self.lift([sentence])
            return sentence
        finder = self._finder(m for claim in sentence.claims for m in _mentions(claim))
        gone = [claim for claim in sentence.claims if any(self._marks(claim, finder))]
        kept = [claim for claim in sentence.claims if claim not in gone]
        text, glosses = sentence.text, sentence.glosses
        marked = markers.of_sentence(text, glosses) in self._erased
        if not (gone or marked or finder.spans(glossed(text, glosses))):
            return sentence
        self._held += 1
        statements = ([_statement(text, claim) for claim in claims] for claims in (gone, kept))
        text, glosses = redact(text, glosses, next(statements), next(statements), finder)
        if not kept or (marked and text == sentence.text):
            return None
        return replace(sentence, text=text, glosses=glosses, claims=tuple(kept))

    def admits_row(self, subject: str, label: str, value: str) -> bool:
        """Whether a row of an imported table may come in."""
        kind = names.measure(value)
        if (label, kind) not in self._labels:
            wording, relation, inverted = tabular.join(label, kind, self._registry)
            self._labels[label, kind] = wording
            self._joined[wording, kind] = relation, inverted
        claim = Claim(Mention(subject), self._labels[label, kind], Mention(value, kind))
        sentence = Sentence(tabular.row_text(subject, label, value), claims=(claim,))
        return self.admit(sentence) is sentence

    def without_names(self, heading: str) -> str:
        if not self._erased:
            return heading
        if self._restore:
            self._erased.lift(key for _, key in markers.of_heading(heading))
            return heading
        if heading not in self._headings:
            spans = [span for span, key in markers.of_heading(heading) if key in self._erased]
            self._headings[heading] = black_out(heading, spans + self._finder(()).spans(heading))
        return self._headings[heading]

    def lift(self, sentences: Iterable[Sentence]) -> None:
        """Drop the markers that would hold these sentences back, since they are wanted again."""
        for sentence in sentences if self._erased else ():
            finder = self._finder(m for claim in sentence.claims for m in _mentions(claim))
            keys = [key for claim in sentence.claims for key in self._marks(claim, finder)]
            keys += [key for _, key in finder.matches(glossed(sentence.text, sentence.glosses))]
            self._erased.lift([*keys, markers.of_sentence(sentence.text, sentence.glosses)])

    def _finder(self, mentions: Iterable[Mention]) -> NameFinder:
        return NameFinder(self._erased, {names.key(m.name): m.proper for m in mentions})

    def _marks(self, claim: Claim, finder: NameFinder) -> Iterator[Key]:
        """The markers that a claim meets."""
        for mention in _mentions(claim):
            found = (key for _, key in finder.matches(mention.name))
            yield from (key for key in found if mention.kind != "date" or key[0] == "common")
        for gist in (gist for one in wordings(claim) for gist in self._gists(one)):
            yield from (key for key in gist.to_find() if key in self._erased)

    def _gists(self, claim: Claim) -> Iterator[markers.Gist]:
        kind = claim.object.kind if claim.object and claim.object.kind in names.MEASURES else ""
        joined = self._joined.get((claim.predicate, kind))
        relation, inverted = joined or self._registry.join(claim.predicate, kind)
        if markers.of_relation(relation) not in self._erased:
            return
        ends = self._keys(claim.subject), self._keys(claim.object)
        details = [key for _, mention in claim.qualifiers for key in self._keys(mention)]
        for backwards in (False, True) if self._registry[relation].symmetric else (inverted,):
            subjects, objects = reversed(ends) if backwards else ends
            yield markers.Gist(subjects, relation, objects, details, claim.stance == "denied")

    def _keys(self, mention: Mention | None) -> list[str]:
        """A mention's own keys, and the other whole names of the entity that it stands for."""
        if mention is None:
            return []
        own = {names.key(mention.name), name_key(mention.name)}
        known = (entity for key in own for entity in entities.spelt(self._c, key))
        others = (alias for entity in known for alias in removal.aliases(self._c, entity.id))
        return [*own.union(alias.key for alias in others if not alias.short)]

    @cached_property
    def _registry(self) -> Registry:
        return predicates.registry(self._c)


def _mentions(claim: Claim) -> list[Mention]:
    found = (claim.subject, claim.object, *(mention for _, mention in claim.qualifiers))
    return [mention for mention in found if mention]


def _statement(text: str, claim: Claim) -> Statement:
    value = (claim.object.start, claim.object.end) if claim.object else (0, 0)
    parts = [claim.predicate, *(mention.name for mention in _mentions(claim))]
    return Statement.of(text, (claim.start, claim.end), value, parts)
