"""Turn the noun phrases of one sentence into mentions."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date

from hillock.extract.claims import Mention
from hillock.extract.coreference import PRONOUNS, Context, Position
from hillock.extract.words import SUBJECTS, Line, Word
from hillock.language import dates, lexicon, names
from hillock.language.names import USER

RELATIVES = ("WP", "WDT", "WP$")
_OUTSIDE = ("relcl", "acl", "appos", "conj", "cc", "preconj", "advcl", "ccomp", "parataxis", "neg")
_VAGUE = {"you", "your", "this", "that", "these", "those", "which", "what"}
_VAGUE |= {"who", "someone", "something", "nobody", "nothing", "none", "anything", "anyone", "some"}


def is_noun(word: Word) -> bool:
    return word.name or word.date or word.tag.startswith(("NN", "CD", "PRP", "FW", "ADD"))


def is_definite(word: Word) -> bool:
    determiner = word.kid("det", "poss")
    return determiner is not None and (determiner.dep == "poss" or determiner.low == "the")


def place_phrases(noun: Word) -> list[Word]:
    """The prepositions after a noun that tell of the clause as much as of the noun."""
    return [
        prep
        for prep in noun.kids("prep")
        if prep.low not in ("of", "per", "about") and prep.i > noun.i
    ]


class Phrases:
    def __init__(
        self, line: Line, context: Context, speaker: bool, today: date | None, told: bool = False
    ) -> None:
        self.line, self._context, self._speaker, self._today = line, context, speaker, today
        self._told = told
        self._resolved: dict[Word, Mention | None] = {}
        self._named: dict[Word, list[Word]] = {}  # "my sister" to "Maren"
        self.pairs: list[tuple[Word, Word]] = []  # (name, description) in apposition
        self.guessed: list[Word] = []  # pronouns that could have stood for something else
        self._open: set[Word] = set()
        self._find_names()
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

    def mentions(self) -> tuple[Mention, ...]:
        """Every phrase of the sentence that stands for something."""
        found = []
        for word in self.line.words:
            inner = word.dep in ("compound", "nummod", "nmod", "quantmod", "amod") and not word.date
            if is_noun(word) and not inner and (mention := self.mention(word)):
                placed = word.head is not None and word.head.low in lexicon.words("locative")
                found.append(
                    replace(mention, kind="place")
                    if placed and mention.kind == "thing"
                    else mention
                )
        return tuple(found)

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
            own = self._speaker and not self._is_quoted(word) and self._may_be_user(word)
            return Mention(USER, "person", True, word.start, word.end) if own else None
        if word in self._resolved:
            found = self._resolved[word]
            return found and replace(found, start=word.start, end=word.end)
        if word.low == "whose" and (before := antecedent(word)):
            return self._plain(self.named(before)[0])
        if word.low in _VAGUE and not word.name:
            return None
        if word.name and not word.kid("poss"):
            return self._name(word, whole)
        return self._description(word, self._span(word, whole))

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
        span = self._span(word, whole=True) if is_noun(word) else span
        return Mention(
            self.line.between(span[0], span[-1]), "thing", False, span[0].start, span[-1].end
        )

    def written(self, word: Word) -> str:
        """A phrase as the sentence words it."""
        return self.literal(word).name

    def _span(self, word: Word, whole: bool) -> list[Word]:
        """The unbroken run of words around a noun that belong to its phrase."""
        inside = set(word.tree(*_OUTSIDE))
        for prep in [] if whole else place_phrases(word):
            inside -= set(prep.tree())
        for part in list(inside):
            if part.dep in ("relcl", "advcl", "appos") and part is not word:
                inside -= set(part.tree())
        first = last = word.i
        words = self.line.words
        while first and words[first - 1] in inside:
            first -= 1
        while (
            last + 1 < len(words)
            and words[last + 1] in inside
            and words[last + 1].text not in "(;:"
        ):
            last += 1
        span = words[first : last + 1]
        idle = lexicon.words("adds", "updates", "former") - {"another"} | {
            "actually",
            "and",
            "no",
            "instead",
            "there",
        }
        for end in (0, -1):
            while span[end] is not word and (span[end].low in idle or span[end].dep == "punct"):
                span.pop(end)
        return span

    def _name(self, word: Word, whole: bool) -> Mention:
        before = [w for w in word.kids("compound", "nmod", "amod", "nummod") if w.i < word.i]
        first = last = word
        after_it = self.line.words[word.i + 1 : word.i + 4]
        if (
            [w.text for w in after_it[::2]] == ["(", ")"]
            and word.dep in SUBJECTS
            and after_it[1].text.islower()
        ):
            last = after_it[2]  # "Mercury (planet)"
        if (
            before
            and before[-1].i == word.i - 1
            and (before[-1].text[0].isdigit() or before[-1].name)
        ):
            first = before[-1]
        for after in word.kids(
            "appos", "nummod", "npadvmod", *(("prep",) if whole or word.dep == "conj" else ())
        ):
            part = after.tree(*_OUTSIDE)
            # "Tarn, Norland" and "Singing in the Rain" are each one name.
            joined = (
                part[-1].name
                and len(part) <= 3
                and not word.kid("conj")
                and not after.kid("conj", "cc")
            )
            if after.dep == "appos":
                joined = joined and len(part) == 1 and word.dep == "pobj"
            if (joined or after.dep == "nummod") and 0 < part[0].i - last.i <= 2:
                last = part[-1]
        name = self.line.between(first, last)
        roles = [
            w for w in before if (w.tag.startswith("NN") or w.low.endswith("ist")) and not w.name
        ]
        roles += [
            noun
            for named, noun in self.pairs
            if named is word and not noun.name and noun.i < word.i
        ]
        kind = names.kind_of(name, True) or (names.noun_kind(roles[-1].low) if roles else "")
        if (article := word.kid("det")) and article.low in ("the", "a", "an") and not roles:
            shown = self.line.between(article, last) if article.low != "the" else f"the {name}"
            name, kind = shown[0].lower() + shown[1:], kind or "thing"
        kind = "" if kind in names.MEASURES else kind
        role = roles[-1].low if roles and not roles[-1].kid("poss") else ""
        return Mention(name, kind, True, first.start, last.end, role)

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
            name = dates.resolve(name, self._today)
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

    def _is_quoted(self, word: Word) -> bool:
        before = self.line.text[: word.start]
        return before.count('"') % 2 == 1 or before.count("“") > before.count("”")

    def _find_names(self) -> None:
        naming = lexicon.stems("naming")
        for word in self.line.words:
            head = word.head
            if head is None:
                continue
            if word.dep == "appos" and is_noun(word) and is_noun(head):
                if word.name and (not head.name or is_definite(head)):
                    self._name_of(head, word.conjuncts())
                elif head.name and (not word.name or word.kid("det") or " of " in word.text):
                    self.pairs.append((head, word))
                elif not word.name and self.line.text[head.end : word.start].lstrip().startswith(
                    ":"
                ):
                    self._named[head] = word.conjuncts()
            elif word.dep == "acl" and word.stem in naming and (name := word.kid("oprd", "dobj")):
                self._name_of(head, name.conjuncts())
            elif word.dep == "attr" and (subject := head.kid("nsubj")) and not head.kid("neg"):
                # "The firm that made it is Brimco": what is said of one side holds of the other.
                for name, description in ((word, subject), (subject, word)):
                    known = name.name or (name is word and is_definite(description))
                    if known and description.kid("relcl") and not description.name:
                        self._named[description] = name.conjuncts()

    def _name_of(self, description: Word, found: list[Word]) -> None:
        self._named[description] = found
        self.pairs += [(name, description) for name in found]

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


def antecedent(relative: Word) -> Word | None:
    """The noun that a relative pronoun's clause describes."""
    clause: Word | None = relative
    while clause and clause.dep != "relcl":
        clause = clause.head
    noun = above = clause.head if clause else None
    # In "Ada, a surveyor from Tarn, whom he married", it is not Tarn that he married.
    while (
        relative.low in ("who", "whom", "whose")
        and above
        and above.head
        and above.dep in ("pobj", "prep", "appos")
    ):
        if above.dep == "appos":
            return above.head
        above = above.head
    return noun


def is_clause(word: Word) -> bool:
    return word.dep == "conj" and word.tag.startswith("VB") and not word.name


def _has_late_subject(verb: Word) -> bool:
    """Whether "it" stands for what follows, as in "it is clear that"."""
    later = any(clause.i > verb.i for clause in verb.kids("ccomp", "xcomp"))
    return later and verb.low in lexicon.words("be")
