"""Find the words that an unticked box governs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hillock.documents.shapes import BOX

TICKED, UNTICKED = "☒ ", "☐ "
DROPPED = "[-]"  # a task that was not done, and is no longer to do
# In running prose, "[ ]" is as likely an empty list. A box opens a line, an item or a cell.
_BEFORE_BOX = re.compile(r"(?:^|[-|:] |\d\. )$")
_SYMBOLS = {
    font: {ord(key) + page: box for keys, box in boxes for key in keys for page in (0, 0xF000)}
    for font, boxes in {
        "wingdings": (("opqr¨", UNTICKED), ("xýþ", TICKED)),
        "wingdings 2": (("£*", UNTICKED), ("QRST", TICKED)),
    }.items()
}


def drawn(text: str, font: str) -> str:
    """A text with the boxes of a symbol font spelt as the characters that they look like."""
    return text.translate(_SYMBOLS.get(font.strip("'").lower(), {}))


def unticked(text: str) -> Iterator[tuple[int, int]]:
    """Each stretch from an open box to the next box or the line's end, or a lone box's line."""
    if not BOX.search(text):
        return
    start = 0
    for line in text.split("\n"):
        boxes = list(BOX.finditer(line))
        ends = [*(box.start() for box in boxes[1:]), len(line)]
        # Boxes may follow their words, as in "Lease signed ☐" and in a table's row.
        follow = bool(boxes) and not line[boxes[-1].end() :].partition("|")[0].strip()
        for at, (box, end) in enumerate(zip(boxes, ends, strict=False)):
            placed = follow or at or _BEFORE_BOX.search(line[max(box.start() - 3, 0) : box.start()])
            if not (box["empty"] or (box["open"] and placed)):
                continue
            if follow:
                first = boxes[at - 1].end() if at else 0
                yield start + first, start + (box.end() if len(boxes) > 1 else end)
            elif not start and line.endswith(":") and len(boxes) == 1:
                yield box.start(), len(text)  # a task that leads in to a list
            else:
                yield start + box.start(), start + end
        start += len(line) + 1
