"""What the note reader's scores mean. It gives every token one for each channel."""

from __future__ import annotations

from itertools import accumulate
from typing import Literal, get_args

MAX_SPAN = 20  # tokens

Kind = Literal["", "state", "event", "plan", "yearly", "task"]
Time = Literal["", "day", "from", "until"]
Operation = Literal[
    "value", "before", "list", "count", "sum", "average", "max", "min", "first", "last",
    "more", "less", "earlier", "later", "difference", "interval", "balance", "group",
    "agenda", "next", "tasks", "changes", "about", "chat",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)
TIMES: tuple[Time, ...] = get_args(Time)
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
SIDES = ("", "A", "B")

# A stretch has three channels: for its first token, for each of its tokens, and for its last.
_WIDTHS = {
    "answer": 3,  # the stretch answers now
    "former": 3,  # it answered until a later note
    "polar": 2,  # on the opening token: yes, and no
    "turn": 1,  # over a note: the answer changed with it
    "counts": 1,  # over a part of a note: it is an instance of what is asked about
    "amount": 3,  # the stretch is what that part adds to a sum
    "item": 3,  # it is what would be the answer if that part were the one
    "kind": len(KINDS),  # of the part that a token is in
    "opens": 1,  # a part begins here
    "time": len(TIMES),
    "side": len(SIDES),  # which of two things that a question compares
    "operation": len(OPERATIONS),  # over a question
}
COUNT = sum(_WIDTHS.values())
AT = {
    name: slice(end - _WIDTHS[name], end)
    for name, end in zip(_WIDTHS, accumulate(_WIDTHS.values()), strict=True)
}
