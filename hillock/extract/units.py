"""Group blocks into runs that can be parsed without the rest of the document."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from hillock.documents.document import Block

Unit = tuple[Block, ...]

_MAX_BLOCKS = 12  # an edit has its whole run parsed again
MAX_FACT_ROWS = 1_000  # a longer table is asked through its cells alone
_LEANS_BACK = re.compile(r"(?:[^.!?]{0,60}\b)?its?\b|.{0,150}\b(?:he|she|his|her)\b", re.I)


def units(blocks: Sequence[Block]) -> list[Unit]:
    """A block that soon uses a pronoun stays with the one before it, and any code between."""
    found: list[Unit] = []
    sizes = Counter((block.headings, block.columns) for block in blocks if block.kind == "row")
    for block in blocks:
        if block.kind == "row" and sizes[block.headings, block.columns] > MAX_FACT_ROWS:
            found.append((replace(block, is_entry=True),))
            continue
        leans = block.kind == "code" or _LEANS_BACK.match(block.text, len(block.number))
        if found and len(found[-1]) < _MAX_BLOCKS and leans:
            found[-1] += (block,)
        else:
            found.append((block,))
    return found
