"""Turn the clauses and appositions of one sentence into claims."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from hillock.extract.claims import Claim, Mention
from hillock.extract.clauses import Clause, clauses, is_predicate
from hillock.extract.normal_form import equated, normalised
from hillock.extract.phrases import Phrases, is_definite
from hillock.extract.stance import Stances
from hillock.extract.words import SUBJECTS, Word
from hillock.language import lexicon
from hillock.language.names import MEASURES, USER
from hillock.results import Stance

_PLAIN_WORDS = 14  # the parser is seldom wrong on a sentence of up to this many words


class Statements:
    def __init__(self, phrases: Phrases, stances: Stances, told: bool) -> None:
        self._phrases, self._told, self._line = phrases, told, phrases.line
        self._stances = stances
        self._verbs = [word for word in self._line.words if is_predicate(word)]
        self._confidence = round(min(1.0, _PLAIN_WORDS / len(self._line.words)) ** 0.5, 2)

    def doubts(self) -> list[tuple[int, int, str]]:
        others = [
            verb
            for verb in self._verbs
            for word in verb.kids(*SUBJECTS)
            if word.low in ("i", "we") and self._phrases.mention(word) is None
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
        subject = (
            phrases.mention(clause.subject, whole=True)
            if clause.subject
            else Mention(USER, "person")
        )
        predicate, value_word, arguments = clause.predicate, clause.object, list(clause.arguments)
        said = next(
            (c for c in verb.kids("ccomp") if c.i > verb.i or verb.stem in lexicon.stems("unsure")),
            None,
        )
        if value_word is None and said and predicate[-1] not in lexicon.words("be"):
            value_word = said  # "E4 means that the coil is frozen"
        elif value_word is None and arguments:
            marker, value_word = arguments.pop(self._main(clause))
            if value_word.low == "there" and (place := phrases.mention(value_word)):
                marker = "at" if place.kind == "group" else "in"
            predicate = [*predicate, marker] if marker else predicate
        if value_word and (inner := self._classified(value_word)):
            predicate, value_word = (
                [*predicate, "the", value_word.low, "of"],
                phrases.named(inner)[0],
            )
        copular = clause.object is not None and predicate[-1] in lexicon.words("be")
        value = value_word and (
            phrases.literal
            if value_word.tag[:2] == "VB" and not value_word.name
            else phrases.mention
        )(value_word)
        understood = subject is not None and (value is not None or value_word is None)
        subject = subject or phrases.literal(clause.subject or verb)
        value = value or (value_word and phrases.literal(value_word))
        if value and value.name == subject.name:
            return
        if value is None and (
            predicate[-1] in lexicon.words("be", "have", "do") or verb.kid("ccomp")
        ):
            return
        qualifiers = tuple((m, found) for m, word in arguments if (found := phrases.mention(word)))
        spoken = [verb, *(w for w in (value_word, *(word for _, word in arguments)) if w)]
        mentions = [m for m in (value, *(found for _, found in qualifiers)) if m]
        start = min(
            verb.start,
            subject.start if clause.subject and clause.subject.head is verb else verb.start,
        )
        claim = Claim(
            subject,
            " ".join(predicate),
            value,
            qualifiers,
            self._stance(clause, qualifiers, value),
            self._stances.cue(verb),
            start,
            max(verb.end, *(mention.end for mention in mentions), start),
            self._written(clause, predicate, value_word, arguments),
            round(
                understood
                * self._confidence
                * (0.7 if self._is_restricted(clause, spoken) else 1.0),
                2,
            ),
        )
        if copular and value_word and clause.subject:
            if clause.subject.kid("relcl") and not clause.subject.name:
                return  # its relative clause has said it all
            whole = phrases.mention(value_word, whole=True)
            adjective = value_word.dep == "acomp" and not value_word.name
            definite = is_definite(value_word) and not value_word.kid("relcl", "acl")
            stands_in = clause.subject.tag == "PRP"
            claim = equated(claim, whole if definite else None, adjective, stands_in)
        yield from normalised(claim)

    def _main(self, clause: Clause) -> int:
        """Which argument serves as the object: the doer, else the first that is not a time."""

        def rank(index: int) -> tuple[bool, ...]:
            marker, word = clause.arguments[index]
            mention = self._phrases.mention(word)
            timed = mention is not None and mention.kind == "date"
            fronted = word.i < clause.verb.i and clause.verb.dep != "relcl"
            if clause.predicate[-1] in lexicon.words("be"):
                return fronted, not marker
            doer = word.head is not None and word.head.dep == "agent" and not timed
            return not doer, fronted, timed, marker in ("", "from", "as")

        return min(range(len(clause.arguments)), key=rank)

    def _classified(self, word: Word) -> Word | None:
        """The "Tarn" of "the city of Tarn"."""
        article = word.kid("det")
        if word.low not in lexicon.words("classifier") or not article or article.low != "the":
            return None
        of = [o for prep in word.kids("prep") if prep.low == "of" for o in prep.kids("pobj")]
        copular = word.dep == "attr"  # "Arabic is the language of Oman" names no language Oman
        return of[0] if of and not copular and article.i + 1 == word.i else None

    def _stance(
        self, clause: Clause, qualifiers: tuple[tuple[str, Mention], ...], value: Mention | None
    ) -> Stance:
        why = self._stances.why_not(clause.verb)
        dated = any(m and m.kind == "date" for m in (value, *(found for _, found in qualifiers)))
        foretold = self._told and "will" in clause.predicate and not dated and why != "denied"
        if why == "hedged" or foretold or self._stances.is_conditional(clause.verb):
            return "hedged"
        return "denied" if why == "denied" or clause.rejected else "affirmed"

    def _is_restricted(self, clause: Clause, spoken: list[Word]) -> bool:
        """Whether the sentence limits the claim in a way that the claim does not carry."""
        nouns = [word for word in (clause.subject, *spoken[1:]) if word and not word.name]
        limited = any(c is not clause.verb for noun in nouns for c in noun.kids("relcl", "acl"))
        guessed = any(
            part in self._phrases.guessed for noun in nouns for part in noun.tree("relcl")
        )
        return (
            limited or guessed or (clause.verb.kid("advcl", "ccomp") is not None and not self._told)
        )

    def _written(
        self,
        clause: Clause,
        predicate: list[str],
        value: Word | None,
        arguments: list[tuple[str, Word]],
    ) -> tuple[str, ...]:
        phrases = self._phrases
        subject = phrases.written(clause.subject) if clause.subject else ""
        text = phrases.written(value) if value else ""
        negation = [word.text for word in clause.verb.kids("neg")]
        inside = set(value.tree()) if value else set()
        rest = []
        for marker, word in arguments:
            if word not in inside:
                rest.append(f"{marker} {phrases.written(word)}".strip())
                inside |= set(word.tree())
        rest += [
            phrases.literal(c).name
            for c in clause.verb.kids("advcl")
            if c.kid("aux") and not c.kid("nsubj", "nsubjpass")
        ]
        return subject, " ".join([*predicate[:1], *negation, *predicate[1:]]), text, *rest

    def _of_appositions(self) -> Iterator[Claim]:
        for name_word, noun in self._phrases.pairs:
            name, description = self._phrases.mention(name_word), self._phrases.mention(noun)
            whole = self._phrases.mention(noun, whole=True)
            if not (name and description and whole) or description.kind == "date":
                continue
            start, end = min(name.start, whole.start), max(name.end, whole.end)
            words = (self._phrases.written(name_word), "is", self._phrases.written(noun))
            cue = "adds" if noun.tag == "NNS" or whole.owner is None else ""
            claim = Claim(
                name, "is", description, (), "affirmed", cue, start, end, words, self._confidence
            )
            holder = noun.head.kid("nsubj") if noun.head and noun.dep == "dobj" else None
            if holder and noun.head and noun.head.low in lexicon.words("have"):
                # "Ada has a cat called Pip" makes Pip Ada's cat.
                whole = replace(
                    whole,
                    owner=self._phrases.mention(self._phrases.named(holder)[0]),
                    attribute=noun.low,
                )
                claim = replace(claim, cue="adds")
                yield equated(claim, whole, False)
            elif description.kind not in MEASURES:
                titled = is_definite(noun) and (whole.owner or noun.name) and not noun.kid("relcl")
                yield equated(claim, whole if titled else None, False)
