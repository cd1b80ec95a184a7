"""Turn ledgers into targets: the parts of a note, what a question asks for, and what counts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy

from hillock.english import dates
from hillock.english.text import words
from hillock.english.wording import is_past
from hillock.models import channels
from hillock.models.channels import AT
from hillock.models.note_reader import WHAT_CHANGED
from hillock.models.prompt import QUESTION, Prompt, about_one_side
from training import examples, ledger, strays, targets
from training.corpus import POLAR, Thread
from training.examples import Example
from training.ledger import Asking, Ledger, Marked, Pick, Span
from training.targets import Places

_PARTS = "".join(ledger.KINDS)
_UNPICKED = ("value", "before", "agenda", "tasks", "changes", "about", "chat", "group")
_SHOWN = 6  # notes
_PICKED = (0, 0, 1, 1, 2, 2, 3, 5)  # of those; a memory is read on until none counts
_NOISES = (2, 2, 8)  # against the words that the others share with the question
_SHOWN_CHARS = 520
_DRAWS = 2  # of the notes that are shown with each question
_UNREPLACED = 0.4  # the chance that an event is asked what it replaces
_SLIPS = 4  # for each ledger
_PLAIN_QUESTIONS = 1_500
_LOWERED = 0.15
_PER_TOKEN = 0.15  # the weight of each token's class


class Tagging(NamedTuple):
    """The class of each token of one text, in some channels."""

    prompt: Prompt
    tokens: list[int]
    classes: dict[str, list[int]]
    opens: list[bool] | None = None
    operation: str = ""

    def loss(self, scores: Tensor) -> Tensor:
        own, weight = scores[self.tokens], min(_PER_TOKEN, 2 / len(self.tokens))
        loss = torch.zeros(())
        for name, classes in self.classes.items():
            loss = loss + weight * cross_entropy(
                own[:, AT[name]], torch.tensor(classes), reduction="sum"
            )
        if self.opens:
            loss = loss + 2 * _PER_TOKEN * targets.either(own[:, AT["opens"].start], self.opens)
        if self.operation:
            wanted = torch.tensor(channels.OPERATIONS.index(self.operation))
            loss = loss + cross_entropy(own[:, AT["operation"]].mean(0), wanted)
        return loss


class Picking(NamedTuple):
    prompt: Prompt
    parts: list[list[int]]  # the tokens of each part, or of a note that has none
    counted: list[bool]
    stretches: dict[str, list[Places]]

    def loss(self, scores: Tensor) -> Tensor:
        means = torch.stack([scores[tokens, AT["counts"]].mean() for tokens in self.parts])
        loss = targets.either(means, self.counted)
        for name, places in self.stretches.items():
            loss = loss + 0.3 * targets.ranking(self.prompt, scores[:, AT[name]], places)
        return loss


def tags(
    tokenizer: Tokenizer, books: Sequence[Ledger], plain: Sequence[Thread], random: Random
) -> Iterator[Tagging]:
    """Each note and each question alone, with some questions of `plain` threads."""
    for note in (_varied(note, random) for book in books for note in book.notes):
        prompt = Prompt.of(tokenizer, [note.text], "")
        tokens = prompt.tokens(0, 0, len(note.text))
        kinds = _classes(prompt, 0, note, ledger.KINDS, channels.KINDS)
        times = _classes(prompt, 0, note, ledger.TIMES, channels.TIMES)
        firsts = {prompt.tokens(0, start, end)[0] for _, start, end in note.tagged(_PARTS)}
        yield Tagging(
            prompt, tokens, {"kind": kinds, "time": times}, [at in firsts for at in tokens]
        )
    asked = [asking for book in books for asking in book.questions]
    for operation, question, _ in (*asked, *random.sample([*_plain(plain)], _PLAIN_QUESTIONS)):
        question = _varied(question._replace(text=question.text.rstrip("?. ")), random)
        prompt = Prompt.of(tokenizer, [], question.text)
        classes = {
            "time": _classes(prompt, QUESTION, question, ledger.TIMES, channels.TIMES),
            "side": _classes(
                prompt, QUESTION, question, {s: s for s in ledger.SIDES}, channels.SIDES
            ),
        }
        yield Tagging(
            prompt, prompt.tokens(QUESTION, 0, len(question.text)), classes, None, operation
        )


def picks(tokenizer: Tokenizer, books: Sequence[Ledger], random: Random) -> Iterator[Picking]:
    for book in books:
        for asking in book.questions if book.notes else ():
            if asking.operation in _UNPICKED:
                continue
            for question, chosen in _by_side(asking).items():
                for _ in range(_DRAWS if len(chosen) > 1 else 1):
                    yield _picking(tokenizer, book, question, chosen, random)


def unreplaced(books: Sequence[Ledger], random: Random) -> Iterator[Example]:
    """An event stands beside the events that are most like it."""
    for book in books:
        events = [n.text for n in book.notes if {part.tag for part in n.tagged(_PARTS)} == {"E"}]
        for at, text in enumerate(events):
            if at and random.random() < _UNREPLACED:
                like = sorted(events[:at], key=lambda old: examples.overlap(text, old))[-2:]
                yield Example((*like, text), WHAT_CHANGED, (), (len(like),))


def slips(books: Sequence[Ledger], random: Random) -> Iterator[Example]:
    """A fragment corrects the amount of the event just before it, and of no other like it."""
    for book in books:
        picked = (pick for asking in book.questions for pick in asking.picks)
        paid = {pick.note: pick.amount for pick in picked if pick.part.tag == "E"}
        texts = [note.text for note in book.notes]
        for at, old in random.sample(sorted(paid.items()), min(len(paid), _SLIPS)):
            if len(digits := re.findall(r"\d", old)) > 1:
                new = old.replace(digits[0], random.choice("123456789".replace(digits[0], "")), 1)
                like = sorted(texts[:at], key=lambda one: examples.overlap(texts[at], one))
                fragment = random.choice(strays.SLIPS).format(old=old, new=new)
                notes = (*like[-random.randint(1, 2) :], texts[at], fragment)
                yield Example(notes, WHAT_CHANGED, (old,), (len(notes) - 2, len(notes) - 1))


def _by_side(asking: Asking) -> dict[str, list[Pick]]:
    """What the notes are asked for each thing that a question compares, and what then counts."""
    question, found = asking.question, {}
    periods = [span[1:] for span in question.tagged("@")]
    sides: Sequence[Span | None] = question.tagged(ledger.SIDES) or (None,)
    for side in sides:
        text = about_one_side(question.text, periods, side and side[1:]).rstrip("?. ")
        found[text] = [pick for pick in asking.picks if side is None or side.tag in pick.sides]
    return found


def _picking(
    tokenizer: Tokenizer, book: Ledger, question: str, chosen: Sequence[Pick], random: Random
) -> Picking:
    picked = sorted({pick.note for pick in chosen})
    like = " ".join([question, *(book.notes[at].text for at in picked)])
    others = [at for at in range(len(book.notes)) if at not in picked]
    noise = random.choice(_NOISES)
    others.sort(
        key=lambda at: noise * random.random() - examples.overlap(like, book.notes[at].text)
    )
    first = random.sample(picked, min(len(picked), random.choice(_PICKED)))
    shown: list[int] = []
    for at in (*first, *others)[: random.randint(3, _SHOWN + 1)]:
        if sum(len(book.notes[n].text) for n in (*shown, at)) < _SHOWN_CHARS or not shown:
            shown.append(at)
    shown.sort()
    prompt = Prompt.of(tokenizer, [book.notes[at].text for at in shown], question)
    target = Picking(prompt, [], [], {"amount": [], "item": []})
    for owner, at in enumerate(shown):
        note = book.notes[at]
        for part in note.tagged(_PARTS) or [Span("", 0, len(note.text))]:
            pick = next((one for one in chosen if (one.note, one.part) == (at, part)), None)
            target.parts.append(prompt.tokens(owner, part.start, part.end))
            target.counted.append(pick is not None)
            for name, value in (("amount", pick.amount), ("item", pick.item)) if pick else ():
                start = note.text.index(value, part.start)
                if value and (places := targets.place(prompt, owner, start, start + len(value))):
                    target.stretches[name].append(places)
    return target


def _classes(
    prompt: Prompt, owner: int, text: Marked, names: dict[str, str], order: Sequence[str]
) -> list[int]:
    found = dict.fromkeys(prompt.tokens(owner, 0, len(text.text)), 0)
    for tag, start, end in text.tagged("".join(names)):
        found |= dict.fromkeys(prompt.tokens(owner, start, end), order.index(names[tag]))
    return [*found.values()]


def _varied(text: Marked, random: Random) -> Marked:
    lower = text.text.lower()
    return (
        text._replace(text=lower)
        if random.random() < _LOWERED and len(lower) == len(text.text)
        else text
    )


def _plain(threads: Sequence[Thread]) -> Iterator[Asking]:
    """A thread's questions ask for a value, or for one that was replaced.

    Those with a date are left out, as are those on what the asker did, which may be one of many.
    """
    for thread in threads:
        stale = {
            v for _, cells in thread.questions for cell in cells for v in cell if v not in cells[-1]
        }
        for question, cells in thread.questions:
            said = words(question)
            past = any(word in ("did", "was", "were") or is_past(word) for word in said)
            if dates.is_date(question):
                continue
            if past and cells[-1] and cells[-1] not in POLAR and stale.issuperset(cells[-1]):
                yield Asking("before", Marked(question, ()), ())
            elif not past or len(thread.notes) == 1 or cells[-1] in POLAR:
                yield Asking("value", Marked(question, ()), ())
