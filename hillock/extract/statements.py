"""Turn the clauses and appositions of one sentence into claims."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from hillock.english import lexicon
from hillock.english.names import MEASURES, USER
from hillock.extract.claims import Claim, Cue, Mention
from hillock.extract.clauses import Clause, clauses, is_predicate, subject_of
from hillock.extract.normal_form import equated, normalised
from hillock.extract.nouns import is_definite
from hillock.extract.phrases import Phrases
from hillock.extract.spreads import comma_list, value_range
from hillock.extract.stance import Stances
from hillock.extract.words import SUBJECTS, Word
from hillock.results import Stance

_PLAIN_WORDS = 14  # the parser is seldom wrong on a sentence of up to this many words


class Statements:
    def __init__(self, phrases: Phrases, stances: Stances, told: bool) -> None:
        self._phrases, self._told, self._line = phrases, told, phrases.line
        self._stances = stances
        self._verbs = [word for word in self._line.words if is_predicate(word)]
        self._plainness = round(math.sqrt(min(1.0, _PLAIN_WORDS / len(self._line.words))), 2)

    def doubts(self) -> list[tuple[int, int, str]]:
        others = [
            verb
            for verb in self._verbs
            for word in verb.kids(*SUBJECTS)
            if word.low == "i" and self._phrases.mention(word) is None
        ]
        quoted = [(verb.tree()[0].start, verb.tree()[-1].end, "quoted") for verb in others]
        return self._stances.doubts(self._verbs) + quoted

    def claims(self) -> list[Claim]:
        found = [
            claim
            for verb in self._verbs
            for clause in clauses(verb, self._phrases, self._told)
            for claim in self._of_clause(clause)
        ]
        found += self._of_appositions()
        return list(
            {(c.subject.name, c.predicate, c.object, c.qualifiers): c for c in found}.values()
        )

    def _of_clause(self, clause: Clause) -> Iterator[Claim]:
        phrases, verb = self._phrases, clause.verb
        copular = clause.object is not None and clause.predicate[-1] in lexicon.words("be")
        clause, spread = self._with_spread(clause)
        subject = self._side(clause.subject) or Mention(USER, "person")
        value = spread or self._side(clause.object)
        light = clause.predicate[-1] in lexicon.words("be", "have", "do") or verb.kid("ccomp")
        if (value is None and light) or (value and value.name == subject.name):
            return
        qualifiers = tuple(
            (marker, found) for marker, word in clause.arguments if (found := phrases.mention(word))
        )
        mentions = [m for m in (value, *(found for _, found in qualifiers)) if m]
        own_subject = clause.subject is not None and clause.subject.head is verb
        claim = Claim(
            subject,
            " ".join(clause.predicate),
            value,
            qualifiers,
            self._stance(clause, mentions),
            self._stances.cue(verb),
            min(verb.start, subject.start) if own_subject else verb.start,
            max([verb.end, *(mention.end for mention in mentions)]),
            self._written(clause, spread),
            self._confidence(clause),
        )
        if copular and clause.object and clause.subject:
            if clause.subject.kid("relcl") and not clause.subject.name:
                return  # its relative clause has said it all
            noun = clause.object
            definite = is_definite(noun) and not noun.kid("relcl", "acl")
            role = phrases.mention(noun, whole=True) if definite else None
            adjective = noun.dep == "acomp" and not noun.name
            claim = equated(claim, role, adjective, pronoun=clause.subject.tag == "PRP")
        yield from normalised(claim)

    def _with_spread(self, clause: Clause) -> tuple[Clause, Mention | None]:
        """A clause with its object, and the whole range or list where that is only part of one."""
        placed = self._with_object(clause)
        if (value := placed.object) is None:
            return placed, None
        if clause.object is None and (found := value_range(clause, value, self._phrases)):
            marker, spread = found
            placed = replace(placed, predicate=[*clause.predicate, marker])
        elif listed := comma_list(value, self._line):
            spread = listed
        else:
            return placed, None
        outside = [a for a in placed.arguments if not spread.start <= a[1].start < spread.end]
        return replace(placed, arguments=outside), spread

    def _with_object(self, clause: Clause) -> Clause:
        """Give a clause with no direct object one: what was said, or its main argument."""
        verb, predicate, value = clause.verb, clause.predicate, clause.object
        arguments = list(clause.arguments)
        reports = verb.stem in lexicon.stems("unsure")
        said = next((part for part in verb.kids("ccomp") if part.i > verb.i or reports), None)
        if value is None and said and predicate[-1] not in lexicon.words("be"):
            value = said  # "E4 means that the coil is frozen"
        elif value is None and arguments:
            marker, value = arguments.pop(self._main(clause))
            if value.low == "there" and (place := self._phrases.mention(value)):
                marker = "at" if place.kind == "group" else "in"
            predicate = [*predicate, marker] if marker else predicate
        if value and (inner := _classified(value)):
            predicate = [*predicate, "the", value.low, "of"]
            value = self._phrases.named(inner)[0]
        return replace(clause, predicate=predicate, object=value, arguments=arguments)

    def _side(self, word: Word | None) -> Mention | None:
        """A subject or object. A clause, or a pronoun that nothing explains, stays as written."""
        if word is None:
            return None
        is_clause = word.tag.startswith("VB") and not word.name
        whole = word.dep in SUBJECTS
        return (not is_clause and self._phrases.mention(word, whole)) or self._phrases.literal(word)

    def _confidence(self, clause: Clause) -> float:
        """Lower where the sentence limits the claim in a way that the claim does not carry."""
        sides = [word for word in (clause.subject, clause.object) if word]
        if any(self._phrases.mention(word) is None for word in sides):
            return 0.0
        nouns = [w for w in (*sides, *(word for _, word in clause.arguments)) if not w.name]
        limited = any(c is not clause.verb for noun in nouns for c in noun.kids("relcl", "acl"))
        guessed = any(part in self._phrases.guessed for n in nouns for part in n.tree("relcl"))
        continued = not self._told and clause.verb.kid("advcl", "ccomp", "xcomp") is not None
        return round(self._plainness * (0.7 if limited or guessed or continued else 1.0), 2)

    def _main(self, clause: Clause) -> int:
        """Which argument serves as the object: the agent, else the first that is not a time."""

        def rank(index: int) -> tuple[bool, ...]:
            marker, word = clause.arguments[index]
            mention = self._phrases.mention(word)
            timed = mention is not None and mention.kind == "date"
            fronted = word.i < clause.verb.i and clause.verb.dep != "relcl"
            if clause.predicate[-1] in lexicon.words("be"):
                return fronted, not marker
            agent = word.head is not None and word.head.dep == "agent" and not timed
            return not agent, fronted, timed, marker in ("", "from", "as")

        return min(range(len(clause.arguments)), key=rank)

    def _stance(self, clause: Clause, values: list[Mention]) -> Stance:
        why = self._stances.why_not(clause.verb)
        dated = any(value.kind == "date" for value in values)
        foretold = self._told and "will" in clause.predicate and not dated and why != "denied"
        if why == "hedged" or foretold or self._stances.is_conditional(clause.verb):
            return "hedged"
        return "denied" if why == "denied" or clause.rejected else "affirmed"

    def _written(self, clause: Clause, spread: Mention | None) -> tuple[str, ...]:
        """The claim's subject, predicate, object and qualifiers in the sentence's own words."""
        written, verb = self._phrases.written, clause.verb
        inside = set(clause.object.tree()) if clause.object else set()
        rest = []
        for marker, word in clause.arguments:
            if word not in inside:
                rest.append(f"{marker} {written(word)}".strip())
                inside |= set(word.tree())
        rest += [
            written(aim) for aim in verb.kids("advcl") if aim.kid("aux") and not aim.kid(*SUBJECTS)
        ]
        first, *others = clause.predicate
        predicate = " ".join([first, *(word.text for word in verb.kids("neg")), *others])
        subject, value = (written(word) if word else "" for word in (clause.subject, clause.object))
        return subject, predicate, spread.name if spread else value, *rest

    def _of_appositions(self) -> Iterator[Claim]:
        for name_word, noun in self._phrases.pairs:
            name, description = self._phrases.mention(name_word), self._phrases.mention(noun)
            whole = self._phrases.mention(noun, whole=True)
            if not (name and description and whole) or description.kind == "date":
                continue
            start, end = min(name.start, whole.start), max(name.end, whole.end)
            words = (self._phrases.written(name_word), "is", self._phrases.written(noun))
            cue: Cue = "adds" if noun.tag == "NNS" or whole.owner is None else ""
            claim = Claim(
                name, "is", description, (), "affirmed", cue, start, end, words, self._plainness
            )
            holder = subject_of(noun.head) if noun.head and noun.dep == "dobj" else None
            if holder and noun.head and noun.head.low in lexicon.words("have"):
                # "Ada has a cat called Pip" makes Pip Ada's cat.
                whole = replace(
                    whole,
                    owner=self._phrases.mention(self._phrases.named(holder)[0]),
                    attribute=noun.low,
                )
                if whole.owner:
                    yield equated(replace(claim, cue="adds"), whole, False)
            elif description.kind not in MEASURES:
                titled = is_definite(noun) and (whole.owner or noun.name) and not noun.kid("relcl")
                yield equated(claim, whole if titled else None, False)


def _classified(word: Word) -> Word | None:
    """The "Tarn" of "the city of Tarn"."""
    article = word.kid("det")
    if word.low not in lexicon.words("classifier") or not article or article.low != "the":
        return None
    of = [o for prep in word.kids("prep") if prep.low == "of" for o in prep.kids("pobj")]
    copular = word.dep == "attr"  # "Arabic is the language of Oman" names no language Oman
    return of[0] if of and not copular and article.i + 1 == word.i else None
