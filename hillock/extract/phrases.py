"""Turn the noun phrases of one sentence into mentions."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date

from hillock.conversation import PRONOUNS
from hillock.english import lexicon, names, periods
from hillock.english.names import USER
from hillock.english.text import is_quoted
from hillock.extract.claims import Mention
from hillock.extract.coreference import Context, Position
from hillock.extract.nouns import (
    RELATIVES,
    Appositions,
    antecedent,
    is_clause,
    is_definite,
    is_noun,
    proper_name,
    span_of,
)
from hillock.extract.words import SUBJECTS, Line, Word

_VAGUE = {"you", "your", "this", "that", "these", "those", "which", "what"}
_VAGUE |= {"who", "someone", "something", "nobody", "nothing", "none", "anything", "anyone", "some"}


class Phrases:
    def __init__(
        self, line: Line, context: Context, speaker: str, today: date | None, told: bool
    ) -> None:
        """`speaker` is whom "I" stands for, or empty if that is not known."""
        self.line, self._context, self._speaker, self._today = line, context, speaker, today
        self._told = told
        self._resolved: dict[Word, Mention | None] = {}
        appositions = Appositions(line)
        self._named, self.pairs = appositions.named, appositions.pairs
        self.guessed: list[Word] = []  # pronouns that could have stood for something else
        self._open: set[Word] = set()
        self._resolve_pronouns()

    def glosses(self) -> list[tuple[int, int, str]]:
        """What its pronouns stand for. In long prose, a guess at "it" misleads the reader."""
        return [
            (word.start, word.end, mention.name + ("'s" if word.dep == "poss" else ""))
            for word, mention in self._resolved.items()
            if mention and word.low in PRONOUNS and word.low != "there"
            if self._told or (PRONOUNS[word.low] == "person" and mention.proper)
            if word not in self.guessed
        ]

    def referents(self, word: Word) -> list[Word]:
        """The words that a phrase stands for: its conjuncts, by their names where they have any."""
        if word.tag in RELATIVES or (word.low == "that" and word.head and word.head.dep == "relcl"):
            before = antecedent(word)
            return self.named(before) if before else []
        return [
            name for part in word.conjuncts() if not is_clause(part) for name in self.named(part)
        ]

    def named(self, word: Word) -> list[Word]:
        return self._named.get(word, [word])

    def mention(self, word: Word, whole: bool = False) -> Mention | None:
        """A phrase as a mention, or None when nothing says what it stands for.

        Unless `whole`, it stops before the phrases that `place_phrases` gives.
        """
        if word.low in lexicon.words("first_person") and not word.name:
            own = (
                self._speaker
                and not is_quoted(self.line.text, word.start)
                and self._may_be_user(word)
            )
            return Mention(self._speaker, "person", True, word.start, word.end) if own else None
        if word in self._resolved:
            found = self._resolved[word]
            return found and replace(found, start=word.start, end=word.end)
        if word.low == "whose" and (before := antecedent(word)):
            return self._plain(self.named(before)[0])
        if word.low in _VAGUE and not word.name:
            return None
        if word.name and not word.kid("poss"):
            return proper_name(self.line, word, whole, self.pairs)
        return self._description(word, span_of(self.line, word, whole))

    def _plain(self, word: Word, whole: bool = False) -> Mention | None:
        """The mention of an owner. A bad parse can make two phrases own each other."""
        if word in self._open:
            return None
        self._open.add(word)
        found = self.mention(word, whole)
        self._open.remove(word)
        return found

    def literal(self, word: Word) -> Mention:
        """A phrase or clause in its own words, with nothing resolved."""
        span = [
            part for part in word.tree("mark", "punct", "cc", "conj") if part.dep != "punct"
        ] or [word]
        span = span_of(self.line, word, whole=True) if is_noun(word) else span
        return Mention(
            self.line.between(span[0], span[-1]), "thing", False, span[0].start, span[-1].end
        )

    def written(self, word: Word) -> str:
        """A phrase as the sentence words it."""
        return self.literal(word).name

    def _description(self, word: Word, span: list[Word]) -> Mention | None:
        name, end = "", span[0].start
        for part in span:
            text = part.text
            if (
                part is not word
                and part.dep == "poss"
                and part.tag in ("PRP$", "WP$")
                and part.low != "your"
            ):
                owner = self.mention(part)
                if not owner and part.low not in ("their", "our"):
                    return None
                text = f"{owner.name}'s" if owner and owner.name != USER else text
            name += (" " if part.start > end else "") + text
            end = part.end
        if self._today:
            name = periods.resolved(name, self._today)
        first = span[0]
        lone = len(span) == 1 and not word.date
        proper = lone and first.i == 0 and word.tag.startswith("NNP") and first.text.istitle()
        if (
            first.i == 0
            and name.startswith(first.text)
            and not (
                first.name or first.date or lone or (first.dep == "poss" and first.tag != "PRP$")
            )
        ):
            name = name[0].lower() + name[1:]
        kind = names.measure(name)
        if (
            kind == "amount"
            and any(part.name for part in span)
            and names.kind_of(name, True) == "place"
        ):
            kind, proper = "place", True
        # A bare singular subject may be a name, whether or not it was typed with a capital.
        unknown = lone and word.dep in SUBJECTS and word.tag != "NNS"
        kind = kind or names.kind_of(name, proper or unknown)
        owner, attribute = self._attribute(word, span) if kind not in names.MEASURES else (None, "")
        return Mention(name, kind, proper, span[0].start, span[-1].end, "", owner, attribute)

    def _attribute(self, word: Word, span: list[Word]) -> tuple[Mention | None, str]:
        """Split "the head of the Tarn council" into Tarn and "head of council"."""
        if not is_definite(word):
            return None, ""
        named = [
            w for w in span if w.name and w is not word and w.dep in ("pobj", "poss", "compound")
        ]
        of = [
            o
            for prep in word.kids("prep")
            if prep.low == "of"
            for o in prep.kids("pobj")
            if o in span
        ]
        owners = word.kids("poss") or named[-1:] or [o for o in of if is_definite(o)]
        if not owners:
            return None, ""
        taken = set(owners[0].tree("conj", "cc"))
        skip = lexicon.words("determiner") | {"current", "present", "new", "own"}
        rest = [w for w in span if w not in taken and w.low not in skip]
        while rest and rest[-1].dep in ("prep", "punct"):
            rest.pop()
        if [w.low for w in rest[:2]] == ["name", "of"]:
            rest = rest[2:]
        attribute = re.sub(r" ?- ?", "-", " ".join(w.text if w.name else w.low for w in rest))
        owner = self._plain(self.named(owners[0])[0], whole=True) if attribute else None
        if owner and owner.name.endswith(("'s", "’s")):
            owner = replace(owner, name=owner.name[:-2])
        return owner, attribute

    def _may_be_user(self, word: Word) -> bool:
        """In a document, "we" is its authors and readers, and the "I" of "Henry I" is a number."""
        numeral = word.i > 0 and self.line.words[word.i - 1].name
        return self._told or (word.low in ("i", "me", "my", "myself") and not numeral)

    def _resolve_pronouns(self) -> None:
        """Walk the sentence in order, so that a pronoun sees only what came before it."""
        self._context.next_sentence()
        subject: Mention | None = None
        for word in self.line.words:
            if word.low in PRONOUNS and not word.name and word.dep != "expl":
                unlike = subject if word.dep in ("dobj", "dative") else None
                empty = word.low == "it" and word.head is not None and _has_late_subject(word.head)
                found = None if empty else self._context.resolve(word.low, unlike)
                self._resolved[word] = found and found.mention
                self.guessed += [word] if found and not found.sure else []
            elif (
                word.low in ("firm", "company")
                and word.dep in SUBJECTS
                and self.written(word).lower() == f"the {word.low}"
            ):
                if not word.kid("appos") and (company := self._context.company()):
                    self._resolved[word] = company
            elif not is_noun(word) or word in self._named:
                continue
            described = next((noun for name, noun in self.pairs if name is word), None)
            place = described if described and described.i < word.i else word
            if place.dep not in (*SUBJECTS, "dobj", "pobj", "attr", "poss", "dative"):
                continue
            if mention := self.mention(word):
                if described:
                    self._context.is_a(mention, described.text)
                if (
                    place.head
                    and place.head.low in (*lexicon.words("locative"), "from")
                    and not mention.kind
                ):
                    mention = replace(mention, kind="place")
                self._context.note(mention, _position(place))
                subject = mention if place.dep in SUBJECTS else subject


def _position(word: Word) -> Position:
    """How prominent a phrase is. "Her" in "her mother" keeps whoever it stands for in view."""
    if word.tag == "PRP$":
        return "subject"
    if word.dep in SUBJECTS:
        return "subject" if word.head and word.head.dep in ("ROOT", "conj", "ccomp") else "object"
    return "oblique" if word.dep == "pobj" else "object"


def _has_late_subject(verb: Word) -> bool:
    """Whether "it" stands for what follows, as in "it is clear that"."""
    later = any(clause.i > verb.i for clause in verb.kids("ccomp", "xcomp"))
    return later and verb.low in lexicon.words("be")
