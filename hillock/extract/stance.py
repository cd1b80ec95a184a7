"""Whether a clause affirms, denies or only entertains what it says, and what it says of before."""

from __future__ import annotations

import re
from functools import cache

from hillock.english import lexicon
from hillock.english.lexicon import stems
from hillock.english.text import fold
from hillock.extract.claims import Cue
from hillock.extract.words import FINITE, SUBJECTS, Line, Word

_ENDED = re.compile(r"\bno longer\b|\bany ?more\b|\bany longer\b")


@cache
def _any_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, lexicon.phrases(name)))})\b")


def chain(verb: Word) -> list[Word]:
    """A verb and those that complete it: "wants to learn"."""
    found = [verb]
    while True:
        holder = found[-1].kid("acomp") or found[-1]
        following = found[-1].kid("xcomp") or holder.kid("xcomp")
        if following is None or not following.tag.startswith("VB") or following.kid(*SUBJECTS):
            return found
        if found[-1].kid("dobj"):
            return found
        found.append(following)


def auxiliaries(verb: Word) -> list[Word]:
    """A verb's auxiliaries, or those that it shares: "was built and sold"."""
    own = verb.kids("aux", "auxpass")
    if own or verb.dep != "conj" or verb.kid(*SUBJECTS) or verb.head is None:
        return own
    return auxiliaries(verb.head) if verb.tag == verb.head.tag else []


class Stances:
    """Judges the clauses of one sentence. What is `told` is held to a stricter standard."""

    def __init__(self, line: Line, told: bool) -> None:
        self._line, self._told = line, told
        self._plain = fold(line.text)
        lows = {word.low for word in line.words if not word.name}
        self._doubtful = bool(lows & lexicon.words("doubt") or _any_of("doubt").search(self._plain))
        self._unsettled = bool(_any_of("unsettled").search(self._plain))
        self._lows = lows

    def why_not(self, verb: Word) -> str:
        """Why a clause does not simply hold: "hedged", "denied", "former", "possible" or ""."""
        modals = {aux.low for aux in auxiliaries(verb)} & lexicon.words("modal")
        denied = self._is_denied(verb)
        if self._is_hedged(verb, modals, denied):
            return "hedged"
        if denied:
            return "denied"
        if self.cue(verb) == "former" or (verb.stem in stems("ending") and verb.tag == "VBD"):
            return "former"
        return (
            "possible"
            if modals & {"may", "can", "could", "will", "would"} or self.is_conditional(verb)
            else ""
        )

    def is_conditional(self, verb: Word) -> bool:
        """Whether a clause depends on a condition, or is itself something that is waited for."""
        if _is_awaited(verb):
            return True
        clauses = verb.kids("advcl", "prep")
        if any(_marker(clause) in lexicon.words("conditional") for clause in clauses):
            return True
        return (
            verb.dep == "conj"
            and verb.head is not None
            and not verb.kid(*SUBJECTS)
            and self.is_conditional(verb.head)
        )

    def _is_denied(self, verb: Word) -> bool:
        for link in chain(verb):
            adverbs = [
                w
                for part in (link, *link.kids("acomp", "attr"))
                for w in part.kids("neg", "advmod", "preconj")
            ]
            for adverb in adverbs:
                after = self._line.words[adverb.i + 1 : adverb.i + 2]
                if adverb.low in lexicon.words("negation") and [w.low for w in after] not in (
                    ["only"],
                    ["just"],
                ):
                    return True
                if adverb.low == "longer" and self._line.words[adverb.i - 1].low == "no":
                    return True
            for part in link.kids(*SUBJECTS, "dobj", "attr"):
                marks = [part, *part.kids("det", "preconj")]
                if any(mark.low in lexicon.words("negation") and not mark.name for mark in marks):
                    return True
        if any(link.stem in stems("refusing") | stems("ceasing") for link in chain(verb)[:-1]):
            return True
        shared = verb.dep == "conj" and not verb.kids("aux", *SUBJECTS) and auxiliaries(verb)
        but = verb.head is not None and any(word.low == "but" for word in verb.head.kids("cc"))
        return bool(shared and verb.head and not but and self._is_denied(verb.head))

    def _is_hedged(self, verb: Word, modals: set[str], denied: bool) -> bool:
        if self._line.text.rstrip("\"'”’)").endswith("?") or _marker(verb) in lexicon.words(
            "conditional"
        ):
            return True
        if self._unsettled:
            return True
        if self._doubtful and (self._told or "may" in modals or self._has_doubt(verb)):
            return True
        if "might" in modals or (self._told and modals & {"may", "could", "would"} and not denied):
            return True
        if "may" in modals and any(aux.low == "have" for aux in auxiliaries(verb)):
            return True
        if len(links := chain(verb)) > 1:
            heads = [*links[:-1], *(a for link in links[:-1] for a in link.kids("acomp"))]
            if any(
                word.stem in stems("unsure") - {"like"} or word.low == "going" for word in heads
            ):
                return True
        return self._is_reported(verb)

    def _has_doubt(self, verb: Word) -> bool:
        near = filter(None, (verb.head, *verb.kids("advmod", "prep")))
        return any(word.low in lexicon.words("doubt") for word in near)

    def _is_reported(self, verb: Word) -> bool:
        """Whether a clause stands under "claims", "the rumour that" or another that is hedged."""
        above = verb.head
        if any(aside.stem in stems("unsure") for aside in verb.kids("parataxis")):
            return True
        while above and not above.tag.startswith("VB") and above.stem not in stems("unsure"):
            above = above.head
        if above is None:
            return False
        if verb.dep in ("ccomp", "xcomp", "pcomp") or (verb.dep == "acl" and verb.kid("mark")):
            governors = [above, *above.kids("acomp", "attr", "dobj")]
            reports = verb.i > above.i or above.kid(*SUBJECTS)  # not "..., so don't ask"
            if reports and any(w.stem in stems("unsure") and not w.name for w in governors):
                return True
            # Two clauses joined by a bare comma are parsed as if the later reported the earlier.
            if (
                self._told
                and verb.dep == "pcomp"
                and verb.head
                and verb.head.low in ("about", "of", "into")
            ):
                return True
            return verb.i > above.i and self.why_not(above) in ("hedged", "denied")
        return verb.dep in ("conj", "advcl") and self._is_reported(above)

    def cue(self, verb: Word) -> Cue:
        """What a clause says of what was known before."""
        links = chain(verb)
        parts = [w for link in links for w in (link, *link.kids("acomp", "attr", "prep"))]
        adverbs = {word.low for part in parts for word in part.kids("advmod", "amod", "npadvmod")}
        if (_ENDED.search(self._plain) and self._is_denied(verb)) or (
            len(links) > 1 and verb.stem in stems("ceasing")
        ):
            return "ends"
        habit = len(links) > 1 and verb.low == "used" and not auxiliaries(verb)
        if habit or adverbs & lexicon.words("former"):
            return "former"
        lows = self._lows if self._told else adverbs
        if lows & lexicon.words("adds") or "as well" in self._plain:
            return "adds"
        if self.corrects():
            return "corrects"
        if "instead" in lows or (self._told and _any_of("updates").search(self._plain)):
            return "updates"
        return "updates" if lows & (lexicon.words("updates") | {"new"}) else ""

    def corrects(self) -> bool:
        """Whether something told says that what was told before was a mistake."""
        if not self._told or self._doubtful or self._unsettled or self._retracts():
            return False
        found = _any_of("corrects").search(self._plain)
        if self._lows & lexicon.words("updates") or _any_of("updates").search(self._plain):
            return False
        if found and found[0] == "should be":  # as often a hope: "should be fine"
            return re.search(r"^ \S*\d|\bnot\b", self._plain[found.end() :]) is not None
        return found is not None and (found.start() < 12 or found[0] not in ("wait", "sorry"))

    def _retracts(self) -> bool:
        parts = re.split(r"[,;:.] *(?:please |so |but |and )?|^(?:please|actually) ", self._plain)
        return self._told and any(map(_any_of("retracts").match, parts))

    def doubts(self, verbs: list[Word]) -> list[tuple[int, int, str]]:
        """The stretches of the sentence that state nothing as true today."""
        found = [(0, len(self._line.text), "hedged")] * (self._unsettled or self._retracts())
        for verb in verbs:
            if why := self.why_not(verb):
                apart = ["conj", "cc", "advcl", "parataxis", "punct", "mark"]
                words = set(verb.tree(*apart))
                for word in list(words):
                    aside = word.dep in ("relcl", "appos") and why != "hedged"
                    spliced = word.dep == "ccomp" and word.i < verb.i
                    if (aside or spliced) and word is not verb:
                        words -= set(word.tree())
                found += [(start, end, why) for start, end in _stretches(words)]
        return found


def _marker(clause: Word) -> str:
    mark = clause.kid("mark")
    if mark and mark.low != "that":
        return mark.low
    return "" if clause.kid(*SUBJECTS) else clause.low  # "tea is provided" sets no condition


def _is_awaited(verb: Word) -> bool:
    """Whether a clause names a time that has not come: "once Brimco goes public".

    English puts such a clause in the present, or in the past beside "would".
    """
    head = verb.head
    if head is None or verb.dep == "relcl":
        return False
    openers = {word.low for word in verb.kids("mark", "advmod") if word.i == verb.tree()[0].i}
    if verb.dep == "conj" and not openers & lexicon.words("temporal"):
        shares = verb.tag == head.tag or not verb.kid(*SUBJECTS)
        return shares and (_is_awaited(head) or _marker(head) in lexicon.words("conditional"))
    if verb.dep == "pcomp":
        openers.add(head.low)
    compared = "as" in openers and head.tag == "RB"  # "as soon as", "as long as"
    tensed = next((word for word in (*auxiliaries(verb), verb) if word.tag in FINITE), None)
    if not (tensed and (compared or openers & lexicon.words("temporal"))):
        return False
    return tensed.tag in ("VBZ", "VBP") or any(aux.low == "would" for aux in auxiliaries(head))


def _stretches(words: set[Word]) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    last = -2
    for word in sorted(words, key=lambda word: word.i):
        found.append((found.pop()[0] if word.i == last + 1 else word.start, word.end))
        last = word.i
    return found
