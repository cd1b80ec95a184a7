"""What is still owed: the loans less the repayments. The reader says which way each went."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hillock.answer.calculating.calculator import Item, Result, Unworkable, total
from hillock.answer.calculating.picking import Picked
from hillock.answer.inquiry import Inquiry
from hillock.models import tagging
from hillock.models.stretches import Stretch

_OUT = ("how much did I lend", "how much did I pay back")
_IN = ("how much did I borrow", "how much was paid back to me")
_CLEAR = 1.0  # the log-odds by which one way must lead
_QUOTED = 6


def owed(inquiry: Inquiry, picked: Sequence[Picked], items: Sequence[Item]) -> Result:
    """Between the user and one other. `items` are those of `picked`, in its order."""
    said = inquiry.words
    at = next((at for at, word in enumerate(said) if word.stem == "owe"), len(said))
    is_debtor = any(word.low in ("i", "we") for word in said[:at])
    is_ours = at < len(said) and (is_debtor or not any(word.capital for word in said[at:]))
    leads = [_best(one.text, _OUT) - _best(one.text, _IN) for one in picked]
    signs = [-1 if (lead > 0) == is_debtor else 1 for lead in leads]
    left = total([_times(item, sign) for item, sign in zip(items, signs, strict=True)])
    if not is_ours or left.number < 0 or min(map(abs, leads)) < _CLEAR:
        quotes = "; ".join(f'"{one.text}"' for one in picked[:_QUOTED])
        raise Unworkable(f"I cannot tell who owes what. These notes bear on it: {quotes}.")
    terms = (f"{'+-'[sign < 0]} {item.amount}" for item, sign in zip(items, signs, strict=True))
    return Result((str(left),), f"which is {' '.join(terms).removeprefix('+ ')}, from", items)


def _times(item: Item, sign: int) -> Item:
    amount = item.amount and item.amount._replace(number=sign * item.amount.number)
    return replace(item, amount=amount)


def _best(part: str, questions: Sequence[str]) -> float:
    whole = [Stretch(0, 0, len(part))]
    return max(tagging.counted([part], question, whole)[0].score for question in questions)
