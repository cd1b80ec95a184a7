"""Measure how often a model's sentence is shown, and how many unfaithful ones would be.

Run `python -m bench.wording HOST` with an Ollama listening at HOST. The answers are the labels of
fixtures/journals, each cited from the last note that holds it, so the readers play no part.
"""

from __future__ import annotations

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bench import report, scoring
from hillock.english.utterance import unpadded
from hillock.evidence import Evidence
from hillock.render.brief import brief
from hillock.render.check import faithful
from hillock.render.ollama import Ollama
from hillock.results import Citation

_FIXTURES = Path(__file__).parent.parent / "fixtures"
_DEVELOPED_ON = 8  # the first journals, which the prompt and the check were written against
_SEEN, _ANSWERS = 100, 50  # the first of the sample were also seen while the check was written


class Sentence(NamedTuple):
    evidence: Evidence
    kind: str  # "faithful", or the way in which it is not
    text: str

    @property
    def is_shown(self) -> bool:
        told = brief(self.evidence, self.evidence.citations[0].quote)
        return bool(told and faithful(self.text, told))


def noted(question: str, values: list[str], note: str) -> Evidence:
    cited = (Citation(note, "user", told="2026-01-01"),)
    return Evidence(unpadded(question), tuple(values), ", ".join(values), cited, "passage", 1.0)


def answers(journals: list[Path]) -> Iterator[Evidence]:
    for folder in journals:
        notes = (folder / "statements.txt").read_text(encoding="utf-8").splitlines()[::-1]
        for case in scoring.cases(folder):
            label = case.labels[0] if case.labels and not case.is_list else ""
            found = (re.search(rf"(?<!\w){re.escape(label)}(?!\w)", note, re.I) for note in notes)
            if label in ("yes", "no"):
                yield noted(case.question, [label], label)
            elif label and (place := next(filter(None, found), None)):
                yield noted(case.question, [place[0]], place.string.rpartition("\t")[2])


def planted() -> Iterator[Sentence]:
    text = (_FIXTURES / "wording" / "planted.txt").read_text(encoding="utf-8")
    for block in text.strip().split("\n\n"):
        head, *lines = block.splitlines()
        question, value, note = head.split(" | ")
        for line in lines:
            yield Sentence(noted(question, [value], note), *line.split(": ", 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host")
    parser.add_argument("--model")
    args = parser.parse_args()
    model = args.model or Ollama(args.host, 10).default_model()
    journals = sorted((_FIXTURES / "journals").iterdir())[_DEVELOPED_ON:]
    asked = random.Random(0).sample(list(answers(journals)), _SEEN + _ANSWERS)[_SEEN:]
    replies = []
    for one in asked:
        reply = ""
        if told := brief(one, one.citations[0].quote):
            reply = Ollama(args.host, 600).chat(model, told).text
        replies.append(Sentence(one, "reply", reply))
        print(replies[-1].is_shown, one.question, reply, sep=" | ", file=sys.stderr)
    lies = [one for one in planted() if one.kind != "faithful"]
    figures = {
        "model": model,
        "mode": "balanced",
        "answers": len(asked),
        "shown": sum(one.is_shown for one in replies),
        "planted": Counter(one.kind for one in lies),
        "planted_shown": sum(one.is_shown for one in lies),
        "replies": [
            f"{'shown' if one.is_shown else 'plain'} | {one.evidence.question} | {one.text}"
            for one in replies
        ],
    }
    report.write("wording", figures)


if __name__ == "__main__":
    main()
