"""Read a verb's subject, object and qualifiers off the dependency tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product

from hillock.english import lexicon, names
from hillock.english.sentence import singular
from hillock.english.wording import is_past
from hillock.extract.nouns import (
    RELATIVES,
    antecedent,
    is_clause,
    is_definite,
    is_noun,
    place_phrases,
)
from hillock.extract.phrases import Phrases
from hillock.extract.stance import auxiliaries, chain
from hillock.extract.words import SUBJECTS, Word

_MAX_READINGS = 40  # coordination multiplies: "A and B sell C, D and E"

Argument = tuple[str, Word]  # a preposition, or "" for none, and the head of its phrase


@dataclass
class Clause:
    """One reading of a verb, with one word in each place."""

    verb: Word
    subject: Word | None  # None where a note leaves out "I"
    predicate: list[str]
    object: Word | None = None  # a direct object, or what follows "is"
    arguments: list[Argument] = field(default_factory=list)
    rejected: bool = False  # the "Tarn" of "in Vesk, not Tarn"


def is_predicate(word: Word) -> bool:
    if word.name or not word.tag.startswith("VB"):
        return False
    if word.dep == "xcomp":
        return word.head is not None and word not in chain(word.head)
    return word.dep in (
        "ROOT",
        "conj",
        "relcl",
        "acl",
        "advcl",
        "ccomp",
        "parataxis",
        "pcomp",
        "dep",
    )


def clauses(verb: Word, phrases: Phrases, told: bool) -> Iterator[Clause]:
    subject = subject_of(verb)
    implied = subject is None and told and _leaves_out_speaker(verb)
    if subject is None and not implied:
        return
    links = chain(verb)
    predicate = _predicate(links, implied)
    direct, arguments = _complements(links, predicate)
    if verb.dep == "relcl" and verb.head:
        direct = _fill_gap(verb, verb.head, subject, direct, arguments)
    subjects: list[Word | None] = (
        [None] if subject is None else [*_subjects(subject, verb, phrases)]
    )
    plural = (auxiliaries(verb) or links)[0].tag == "VBP" or predicate[0] == "were"
    if plural and len(subjects) > 1 and all(who and who.name for who in subjects):
        predicate[0] = singular(predicate[0])  # each of "Ada and Bo work" works
    objects: list[Word | None] = [None]
    if direct:
        # "Has a cat called Pip" is about a cat; the apposition says that Pip is the cat.
        copular = links[-1].low in lexicon.words("be", "have") and direct.tag not in RELATIVES
        nouns = direct.conjuncts() if copular else phrases.referents(direct)
        objects = [noun for noun in nouns if not is_clause(noun)]
    for alternative in _alternatives(arguments):
        choices = [
            [(marker, word) for word in phrases.referents(head) or [head]]
            for marker, head in alternative
        ]
        rests = islice(product(*choices), _MAX_READINGS)
        for who, what, rest in islice(product(subjects, objects, rests), _MAX_READINGS):
            values = [word for word in (what, *(word for _, word in rest)) if word]
            rejected = any(_is_rejected(word, phrases) for word in values)
            yield Clause(verb, who, list(predicate), what, _with_lifted(what, rest), rejected)


def subject_of(verb: Word) -> Word | None:
    if own := verb.kids(*SUBJECTS):
        return own[-1]
    head = verb.head
    if head is None or any(aux.low == "to" for aux in verb.kids("aux")):
        return None
    if verb.dep == "relcl" or (verb.dep == "acl" and verb.tag in ("VBN", "VBG", "VBD")):
        return head
    if verb.dep == "conj" or (verb.dep == "advcl" and verb.tag in ("VBN", "VBG")):
        if head.dep in ("attr", "dobj") and verb.dep == "conj" and head.head:
            head = head.head  # "is a pilot and lives in Tarn", with the verb hung on the noun
        return subject_of(head) if head.tag.startswith("VB") else None
    return None


def _subjects(subject: Word, verb: Word, phrases: Phrases) -> list[Word]:
    if subject.i < verb.i and subject.head is not verb and verb.head is subject:
        return phrases.named(subject)  # a clause describes only the noun that it follows
    if subject.kid("relcl") and verb.kid("attr") and subject.head is verb:
        return [subject]
    return phrases.referents(subject)


def _leaves_out_speaker(verb: Word) -> bool:
    """Whether a note such as "Sold the boat" opens with its verb."""
    if verb.dep == "conj" and verb.head:
        return _leaves_out_speaker(verb.head)
    before = [word for word in verb.tree() if word.i < verb.i]
    opening = verb.dep == "ROOT" or (verb.tree()[0].i == 0 and not verb.kid("mark"))
    return (
        opening
        and verb.tag in ("VBD", "VBN", "VBG")
        and not any(is_noun(w) and w.dep != "npadvmod" for w in before)
        and not verb.kid("expl", "agent")
    )


def _predicate(links: list[Word], implied: bool) -> list[str]:
    verb = links[0]
    found = [aux.low for aux in auxiliaries(verb)]
    if not found and not implied and verb.dep in ("acl", "advcl") and not verb.kid(*SUBJECTS):
        found = ["is" if verb.tag == "VBG" else "was"]
    for link in links:
        found += [aux.low for aux in link.kids("aux", "auxpass") if link is not verb]
        found += [link.low, *(particle.low for particle in link.kids("prt"))]
        if link is not links[-1]:
            found += [adjective.low for adjective in link.kids("acomp")]
    found[0] = {"'s": "is", "to": "will"}.get(found[0], found[0])  # "Ada to order seals"
    return found


def _complements(links: list[Word], predicate: list[str]) -> tuple[Word | None, list[Argument]]:
    """The direct object and the other arguments. An adjective with its own joins `predicate`."""
    last = links[-1]
    direct = last.kid("dobj", "attr", "oprd", "acomp")
    holders = list(links)
    arguments: list[Argument] = []
    adjective = direct and direct.dep == "acomp" and not direct.name and not direct.kid("npadvmod")
    if direct and adjective and (direct.kid("prep", "agent") or is_past(direct.low)):
        predicate.append(direct.low)
        holders.append(direct)
        direct = None
    for child in sorted((c for holder in holders for c in holder.children), key=lambda w: w.i):
        if child is direct or child in links:
            continue
        if child.dep in ("prep", "agent") or (child.dep == "dative" and child.kid("pobj")):
            arguments += _prepositional(child)
        elif child.dep == "dative" or (child.dep == "dobj" and direct and direct.dep == "dobj"):
            if child.dep == "dobj" and direct and not _is_recipient(direct):
                _join(child, direct)  # one list that was parsed as two
                continue
            if child.dep == "dobj" and direct:
                child, direct = direct, child
            arguments.append(("to", child))
        elif child.dep in ("oprd", "attr") or (child.dep == "xcomp" and is_noun(child)):
            arguments.append(("as", child))
        elif child.dep == "npadvmod" or (child.dep == "advmod" and child.low in ("there", "ago")):
            arguments.append(("in" if child.low == "there" else "", child))
        elif child.dep == "advmod" and child.kid("prep"):
            arguments += [a for prep in child.kids("prep") for a in _prepositional(prep)]
    return direct, arguments


def _is_recipient(word: Word) -> bool:
    """Whether the first of two objects can be the "Ada" of "gave Ada a pear"."""
    return not word.kid("conj", "cc") and (
        word.name or word.tag == "PRP" or names.noun_kind(word.low) == "person" or is_definite(word)
    )


def _join(word: Word, first: Word) -> None:
    if word.head:
        word.head.children.remove(word)
    word.head, word.dep = first, "conj"
    first.children.append(word)


def _prepositional(prep: Word) -> list[Argument]:
    if prep.kid("advmod") and prep.low == "of":
        return []  # "instead of"
    found: list[Argument] = [(prep.low, value) for value in prep.kids("pobj")[:1]]
    if not found and (action := prep.kid("pcomp")) and action.tag == "VBG":
        found = [(prep.low, action)]
    for inner in prep.kids("prep") + [other for other in prep.kids("conj") if other.kid("pobj")]:
        found += _prepositional(inner)
    return found


def _alternatives(arguments: list[Argument]) -> list[list[Argument]]:
    """ "In Tarn and in Vesk" is two readings."""
    joined = [(m, w) for m, w in arguments if w.head and w.head.dep == "conj" and w.dep == "pobj"]
    plain = [argument for argument in arguments if argument not in joined]
    found = [plain]
    for marker, word in joined:
        first = word.head and word.head.head
        found.append(
            [(marker, word), *((m, w) for m, w in plain if w.head is not first and w.i > word.i)]
        )
    return found


def _fill_gap(
    verb: Word, noun: Word, subject: Word | None, direct: Word | None, arguments: list[Argument]
) -> Word | None:
    """Put the noun that a relative clause describes where the clause leaves it out."""
    if any(word.low in ("where", "when") for word in verb.kids("advmod")):
        arguments.insert(0, ("in" if not verb.kid("auxpass") or noun.name else "at", noun))
        return direct
    filled = [subject, direct, *(word for _, word in arguments)]
    if subject is noun or any(w and (w.tag in RELATIVES or w.low == "that") for w in filled):
        return direct
    if any(word.tag in RELATIVES for word in verb.tree() if antecedent(word) is noun):
        return direct
    if stranded := [prep for prep in verb.kids("prep") if not prep.children]:
        arguments.insert(0, (stranded[0].low, noun))
        return direct
    return direct or noun


def _with_lifted(what: Word | None, rest: tuple[Argument, ...]) -> list[Argument]:
    """Add the phrases that the parser hung on an object, but that qualify the whole clause."""
    found = list(rest)
    nouns = [word for word in (what, *(word for _, word in rest)) if word]
    for noun in nouns:
        if noun.tag.startswith("VB"):
            continue  # a clause keeps its own
        of = [o for prep in noun.kids("prep") if prep.low == "of" for o in prep.kids("pobj")]
        holders = [noun, *of] if noun.low in lexicon.words("classifier") else [noun]
        for prep in (prep for holder in holders for prep in place_phrases(holder)):
            lifted = _prepositional(prep)
            found += lifted
            nouns += [word for _, word in lifted]
    return sorted(found, key=lambda argument: argument[1].i)


def _is_rejected(word: Word, phrases: Phrases) -> bool:
    first = word.tree("neg", "cc", "preconj", "punct")[0]
    before = [w.low for w in phrases.line.words[max(0, first.i - 2) : first.i]]
    if before[-1:] and before[-1] in lexicon.words("preposition") and before != ["instead", "of"]:
        before = [w.low for w in phrases.line.words[max(0, first.i - 3) : first.i - 1]]
    return before in (
        [",", "not"],
        ["and", "not"],
        ["but", "not"],
        ["instead", "of"],
        ["rather", "than"],
    )
