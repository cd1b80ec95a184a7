"""Judge whether a fact drawn from a document makes sense to someone who sees nothing else.

A fact from prose is a cut from a sentence, and is trusted as far as it says what the sentence
says. Only stored text and offsets are read, so no model is loaded and any memory can be judged.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from hillock.english import lexicon, names
from hillock.english.names import MEASURES, USER
from hillock.english.sentence import is_plural
from hillock.english.text import stem, terms, words
from hillock.english.wording import is_past

_ASIDE = re.compile(r" ?\([^()]*\)")
_NUMBERED = re.compile(r"\n\d+\. ")
_ITEM_WORDS = 4  # a longer item is seldom the plain object of its lead-in
# Where a clause may stop without leaving its thought unfinished.
_PAUSE = re.compile(r"[;.!]\s|\s[-–—]\s|—| (?:and|but|because)\b|, (?!or\b)|\n- ")
_NAME = re.compile(r"(?:the )?[A-Z]\S*(?: [A-Z&]\S*)*")


class Cut(NamedTuple):
    """A fact's words, and the stretch of a sentence that they were taken from."""

    subject: str
    named: bool  # the subject is a name, not a description
    predicate: str
    values: tuple[tuple[str, str], ...]  # the object and qualifiers, each after its preposition
    hedged: bool
    changed: bool  # the sentence tells of a change, and the fact only of its outcome
    sentence: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return " ".join((self.subject, self.predicate, *map(" ".join, self.values)))

    @property
    def before(self) -> str:
        return _plain(self.sentence[: self.start]).rpartition("; ")[2]

    @property
    def clause(self) -> str:
        return _plain(self.sentence[self.start : self.end])

    @property
    def after(self) -> str:
        return _plain(self.sentence[self.end :])


def stands_alone(cut: Cut) -> bool:
    """Whether a cut from prose is a whole statement about something that a reader can identify."""
    if not (words(cut.subject) and words(cut.predicate) and words(cut.clause)):
        return False
    if not (_is_sentence(cut) and _points_nowhere(cut) and _is_finished(cut)):
        return False
    return _is_apposition(cut) or (
        _has_verb(cut) and _is_main_clause(cut) and _keeps_its_words(cut) and _is_specific(cut)
    )


def needs_no_document(cut: Cut) -> bool:
    """The higher bar, for intricate prose: it names what it is about, and nothing is guessed."""
    pronouns = lexicon.words("pointing") | {"he", "him", "his", "she", "her"}
    if cut.subject == USER or not pronouns.isdisjoint(words(cut.clause)):
        return False
    if cut.after.startswith(" to ") or _is_list(cut):
        return False  # "Ada ordered Bo [to leave]", or an item that may belong under another
    if cut.predicate.startswith("'s ") and names.key(cut.subject) not in names.key(cut.clause):
        return False
    if cut.named or cut.subject[1:] != cut.subject[1:].lower():
        return True
    # "All staff members" are a kind of thing, and "the peace terms" are something's.
    kind = is_plural(names.head(cut.subject)) and words(cut.subject)[:1] not in (["the"], ["both"])
    return kind and any(value != value.lower() for _, value in cut.values)


def field_stands_alone(label: str, value: str) -> bool:
    """Whether "Label: value" names a thing and gives its name, number or code, not a gloss."""
    found = words(names.key(label))
    if not found or not lexicon.words("pointing", "preposition").isdisjoint(found[:1]):
        return False
    if any(map(names.is_number, found[-1:])) and not names.measure(value):
        return False  # "Step 4: Confirm"
    # "Date" and "Price" say what kind of value follows, but not whose.
    vague = names.noun_kind(found[0]) in MEASURES or is_plural(found[0]) or is_past(found[0])
    exact = all(word[0].isupper() or _has_digit(word) or word == "&" for word in value.split())
    measured = names.measure(value) and len(value.split()) <= _ITEM_WORDS
    return not (vague and len(found) == 1) and bool(exact or measured)


def _is_sentence(cut: Cut) -> bool:
    """Headings, captions and the items of a list are seldom sentences, whatever their parse."""
    closed = _is_list(cut) or cut.sentence.rstrip("\"'”’)").endswith((".", "!"))
    # "Ada lives in Tarn" and "The rent is £900" are hard to misread, even with no full stop.
    exact = any(_NAME.fullmatch(value) or _has_digit(value) for _, value in cut.values[-1:])
    known = cut.named or cut.sentence.startswith(("The ", "My ", "I "))
    plain = exact and known and cut.clause == cut.sentence and ": " not in cut.sentence
    return cut.sentence[:1].isalnum() and (closed or plain)


def _points_nowhere(cut: Cut) -> bool:
    """Whether it does without "this", "you" and "our", which mean nothing away from the page."""
    found = set(words(cut.text)) - ({"i", "my"} if cut.subject == USER else set())
    # A pronoun that was filled in with the subject: "staff meet staff's mentors".
    circular = any(f"{names.key(cut.subject)} 's" in names.key(value) for _, value in cut.values)
    return lexicon.words("pointing", "wh", "first_person").isdisjoint(found) and not circular


def _is_finished(cut: Cut) -> bool:
    """Whether the sentence pauses where the fact ends, and sets it no condition afterwards."""
    rest = words(cut.after.partition(";")[0])
    if cut.text.count("(") != cut.text.count(")") or cut.text.count('"') % 2:
        return False
    if cut.hedged or not cut.values:
        # Any doubt has to be one that the fact's own words show: "might buy", "plans to buy".
        shows = not lexicon.stems("modal", "unsure").isdisjoint(map(stem, words(cut.predicate)))
        alone = not words(cut.after) and not _lost(cut, cut.before)
        return alone and (shows if cut.hedged else cut.named) and bool(cut.values or cut.named)
    if "between" in words(cut.text) and "and" not in words(cut.text):
        return False
    if not rest or (len(rest) == 1 and rest[0].endswith("ly")):
        return True
    if not _subordinators().isdisjoint(rest):
        return False
    value = cut.values[-1][1]
    if value.endswith("ing") and " " not in value:
        return False  # "is used for reading [and writing files]"
    # What kind of thing a name stands for stays true without the detail that follows.
    kind = cut.predicate in ("is", "was") and len(cut.values) == 1 and len(terms(value)) > 1
    classed = cut.named and kind and value.startswith(("a ", "an "))
    timed = len(rest) <= _ITEM_WORDS and not lexicon.stems("duration").isdisjoint(map(stem, rest))
    paused = bool(_PAUSE.match(cut.after)) or (timed and names.is_number(rest[0]))
    return paused or classed or (_joins_names(cut) and " " in value)


def _is_apposition(cut: Cut) -> bool:
    """ "Ada Roe, a miller" and "her son Bo Roe" say who someone is, wherever they stand."""
    owned = cut.predicate.startswith("'s ")
    if cut.hedged or not (cut.values and cut.named and (owned or cut.predicate == "is")):
        return False
    value = cut.values[0][1]
    name = value if owned else cut.subject
    described = owned or value.startswith(("a ", "an ", "the "))
    beside = cut.clause.startswith(f"{name}, ") or cut.clause.endswith(f" {name}")
    full = name.istitle() and (" " in name or (owned and " " in cut.subject))
    return described and beside and full and not _lost(cut, cut.clause)


def _has_verb(cut: Cut) -> bool:
    """Whether the sentence itself has the fact's verb, in a form that suits its subject."""
    said = words(cut.sentence[: cut.end])
    if _is_outcome(cut):
        return True
    if cut.predicate.startswith("'s "):
        return not lexicon.words("be", "have").isdisjoint(said)
    verb = [*words(cut.predicate), ""][0]
    if stem(verb) not in map(stem, said):
        return False  # "the amount budgeted" does not say that an amount was budgeted
    if verb.endswith("ing") and stem(verb) != verb:
        return False
    if verb in lexicon.words("modal") or cut.subject == USER:
        return True
    plural = is_plural(names.head(cut.subject))
    if verb in lexicon.words("be", "have", "do"):
        one = verb in ("is", "was", "has", "does")
        return one != plural or verb in ("had", "did") or (one and cut.named)
    # A command is often parsed as a statement: "Place | eggs | in water", "Serve | chilled".
    bare = not (cut.named or plural or said[0] in lexicon.words("determiner", "pointing"))
    if bare and verb not in lexicon.base_forms() and not _has_date_or_name(cut):
        return False
    if is_past(verb):
        return True
    priced = any(names.measure(value) for _, value in cut.values[:1])  # "cost" may be past
    return is_plural(verb) != plural or (is_plural(verb) and cut.named) or (priced and not bare)


def _is_main_clause(cut: Cut) -> bool:
    """Whether the clause is asserted in its own right, and is about the fact's subject."""
    before, found = cut.before, words(cut.before)
    if not _subordinators().isdisjoint(found) or ":" in before:
        return False
    if re.search(rf"{re.escape(cut.subject)}, who (?:\w+ )?$", before):
        return True
    if cut.clause.startswith(f"{cut.subject}, ") and cut.clause.count(",") == 1:
        return False  # "Kelmill, called the Mill[, is ...]"
    carried = {*words(cut.text), *lexicon.words("determiner", "negation")} - {"that"}
    if carried.issuperset(found):
        return True
    subject = names.key(cut.subject)
    if re.search(r" and (?:(?:is|are|was|were|has|have) )?$", before) and (
        subject not in names.key(cut.clause)
    ):  # a second verb, which is the subject's only if no other clause comes between
        owner, _, owned = subject.rpartition("'s ")
        opening = names.key(before).removeprefix("its ")
        first = opening.startswith((subject, "he ", "she ", owned.strip() if owner else subject))
        # "Forms must be signed and sent" does not say that forms sent.
        stranded = "be" in found and is_past(words(cut.predicate)[0])
        return first and not stranded and (lexicon.words("wh") | {"that", "to"}).isdisjoint(found)
    lead, comma, rest = before.rpartition(", ")
    free = bool(comma) and carried.issuperset(set(words(rest)) - {"and", "but"})
    joined = rest.startswith(("and ", "but ")) and _has_date_or_name(cut)
    own = _is_full_name(cut) or (joined and names.key(cut.clause).startswith(subject))
    return free and (own or len(words(lead)) == 1 or not _lost(cut, lead))


def _keeps_its_words(cut: Cut) -> bool:
    """Whether the fact leaves out no more of its clause than the other items, or an adverb."""
    clause, listed, items = cut.clause.partition(":\n- ")
    if " or " in clause and " or " not in cut.text:
        return False
    if any(_is_misspelt(value, cut.sentence) for _, value in cut.values):
        return False
    if any(not (marker or names.measure(value)) for marker, value in cut.values[1:]):
        return False  # nothing says how that phrase belongs to the rest
    if listed:
        item = items.rpartition("\n- ")[2]
        whole = any(item == value for _, value in cut.values) and len(words(item)) <= _ITEM_WORDS
        return whole and not _lost(cut, re.sub(r" the \w+$", "", clause))  # "the following"
    lost = _lost(cut, clause)
    if not lost or _is_outcome(cut):
        return True
    if len(cut.values) == 1 and re.search(rf"(?:\band|,) {re.escape(cut.values[0][1])}$", clause):
        return cut.named or cut.predicate not in ("is", "are")  # "the sizes are [S and] M"
    said = terms(clause)
    verb = next((at for at, term in enumerate(said) if term in terms(cut.predicate)), len(said))
    spelt = [word for word in words(clause) if stem(word) in lost]
    minor = len(spelt) == 1 and not (is_past(spelt[0]) or names.is_number(spelt[0]))
    return minor and lost <= set(said[verb + 1 : -1])


def _is_specific(cut: Cut) -> bool:
    """A bare "the file" could be any file, and a guess at "it" anything, unless a value says."""
    if cut.subject == USER:  # the "I" of a document is its author, and only perhaps the user
        return not words(cut.before + cut.after) or _has_date_or_name(cut)
    found = [word for _, value in cut.values for word in words(value)]
    guessed = words(cut.clause)[:1] in (["it"], ["they"])
    if guessed and (cut.before or cut.subject.startswith(("a ", "an "))):
        return False  # "By default it is off" is not about the default, nor about "a default"
    first, modals = words(cut.subject)[:1], lexicon.words("modal") & set(words(cut.predicate))
    if first == ["the"] and cut.subject.islower() and modals - {"must", "will"}:
        return False  # advice about the thing in hand: "the dough should be sticky"
    if cut.named or _has_date_or_name(cut) or any(map(names.is_number, set(found) - {"one"})):
        return True
    nouns = [term for term in terms(cut.subject) if term not in lexicon.stems("determiner")]
    if first == ["every"] or len(nouns) > (2 if first == ["the"] else 1):
        return not guessed  # a kind of thing, or one described at length, needs no introduction
    whole = not _lost(cut, cut.before + cut.after) or _is_list(cut)
    return not guessed and whole and (modals <= {"must"} or len(nouns) > 1)


def _is_outcome(cut: Cut) -> bool:
    """ "The fee was raised to £9" is kept as "the fee is £9"."""
    known = cut.named or words(cut.subject)[0] == "the" or cut.subject == USER
    exact = all(names.measure(value) or _NAME.fullmatch(value) for _, value in cut.values)
    return cut.changed and known and exact and len(cut.values) == 1


def _is_list(cut: Cut) -> bool:
    return ":\n" in cut.sentence


def _plain(text: str) -> str:
    """A text without its brackets, and with a dash before each item."""
    return _NUMBERED.sub("\n- ", _ASIDE.sub("", text))


def _joins_names(cut: Cut) -> bool:
    return cut.named and any(_NAME.fullmatch(value) for _, value in cut.values[-1:])


def _is_full_name(cut: Cut) -> bool:
    return cut.named and " " in cut.subject and cut.clause.startswith(cut.subject)


def _has_date_or_name(cut: Cut) -> bool:
    return any(names.measure(value) == "date" or value != value.lower() for _, value in cut.values)


def _is_misspelt(value: str, sentence: str) -> bool:
    """Whether a plain word or number was filed under a name or a price that is spelt like it."""
    return value not in sentence and not value.islower() and f" {names.key(value)}" in sentence


def _lost(cut: Cut, text: str) -> set[str]:
    """The terms of a text that the fact does not carry. Its stance carries a negation."""
    idle = lexicon.stems("negation", "adds", "updates", "first_person")
    return set(terms(text)) - set(terms(cut.text)) - idle


def _subordinators() -> frozenset[str]:
    return lexicon.words("conditional", "temporal")


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
