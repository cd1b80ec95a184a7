"""Answer "What is still to do?" with the tasks whose boxes are not ticked."""

from __future__ import annotations

import re
from collections.abc import Collection
from sqlite3 import Connection

from hillock.english.text import words
from hillock.evidence import Evidence
from hillock.store import sections

_LISTED = 50
# The whole question must be one of these, so that none about a particular task is taken.
_ASKED = re.compile(
    r"(?:what|which|list|show)(?: (?:is|s|'s|are|do|i|we|me|have|need|on|the|my|our|all|there))*"
    r"(?: (?:still|left|remains|open|outstanding|unfinished))*"
    r" (?:to be done|to ?dos?(?: list)?|tasks(?: are)?(?: (?:still|left|open|remain))*)"
)


def still_open(c: Connection, question: str, source_ids: Collection[int] | None) -> Evidence | None:
    if not _ASKED.fullmatch(" ".join(words(question))):
        return None
    keys, cited = sections.with_tasks(c, source_ids, _LISTED + 1), []
    for section in sections.load(c, keys):
        tasks = [one for one in section.passages if one.kind == "task" and not one.replaced]
        for block in dict.fromkeys(task.block for task in tasks):
            whole = [task for task in tasks if task.block == block]
            cited.append(section.citation(" ".join(task.text for task in whole), whole[0]))
    if not cited:
        return None
    quotes = tuple(citation.quote for citation in cited[:_LISTED])
    more = (f"These are the first {_LISTED}. Ask of one source for its own.",) * (
        len(cited) > _LISTED
    )
    listed = tuple(cited[:_LISTED])
    return Evidence(
        question, quotes, "\n".join(quotes), listed, "passage", 1.0, notes=more, verbatim=True
    )
