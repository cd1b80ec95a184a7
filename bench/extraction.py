"""Score extracted claims against labelled ones by word overlap, in the manner of CaRB.

    python -m bench.extraction [claims.jsonl | FOLDER] [--name extraction]

A folder holds CaRB's sentences.txt and gold.tsv. Precision pairs claims with labels one to one,
so saying a thing twice earns nothing. Recall takes each label's best claim, as CaRB does, and
`one_to_one_recall` is the stricter figure from the pairs alone.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import get_args

from bench import report
from hillock import Settings
from hillock.operations import preview
from hillock.settings import ExtractorName

Parts = Sequence[str]  # subject, predicate, and then the other arguments
Claims = Mapping[str, Sequence[Parts]]  # by sentence

DEFAULT = Path(__file__).parent.parent / "fixtures" / "harbour" / "claims.jsonl"
_BE = frozenset({"am", "is", "are", "was", "were", "been", "being"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", nargs="?", type=Path, default=DEFAULT)
    parser.add_argument("--name", default="extraction", help="of the results")
    parser.add_argument("--extractor", choices=get_args(ExtractorName), default="parser")
    options = parser.parse_args()
    path: Path = options.labels
    labelled = read_carb(path) if path.is_dir() else read_claims(path)
    found = extracted(labelled, Settings(extractor=options.extractor))
    named = {"set": (path if path.is_dir() else path.parent).name, "extractor": options.extractor}
    report.write(options.name, {**named, "sentences": len(labelled), **figures(labelled, found)})


def read_claims(path: Path) -> Claims:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    return {row["sentence"]: row["claims"] for row in rows}


def read_carb(folder: Path) -> Claims:
    """A cell marked "C:" says who made the claim, and is no argument. "T:" and "L:" are."""
    sentences = (folder / "sentences.txt").read_text(encoding="utf-8").splitlines()
    labelled: dict[str, list[Parts]] = {text.strip(): [] for text in sentences if text.strip()}
    for line in (folder / "gold.tsv").read_text(encoding="utf-8").splitlines():
        sentence, predicate, subject, *cells = line.split("\t")
        rest = (c[2:] if c[:2] in ("T:", "L:") else c for c in cells if c[:2] != "C:")
        labelled.setdefault(sentence.strip(), []).append((subject, predicate, *rest))
    return labelled


def extracted(sentences: Iterable[str], settings: Settings) -> Claims:
    """Each sentence is a paragraph of one file, which the extractor may split further."""
    wholes = {"".join(_words(sentence)): sentence for sentence in sentences}
    found: dict[str, list[Parts]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "sentences.txt"
        path.write_text("\n\n".join(wholes.values()), encoding="utf-8")
        for part in preview.extract(path, settings):
            letters = "".join(_words(part.text))
            holders = (sentence for key, sentence in wholes.items() if letters in key)
            whole = wholes.get(letters) or next(holders, part.text)
            found.setdefault(whole, []).extend(claim.words for claim in part.claims)
    return found


def figures(labelled: Claims, found: Claims) -> dict[str, float]:
    precise = recalled = paired = 0.0
    for sentence, labels in labelled.items():
        table = [[overlap(label, claim) for claim in found.get(sentence, ())] for label in labels]
        recalled += sum(max((recall for _, recall in row), default=0.0) for row in table)
        for precision, recall in _one_to_one(table):
            precise, paired = precise + precision, paired + recall
    wanted, given = (sum(map(len, claims.values())) for claims in (labelled, found))
    precision, recall = precise / max(given, 1), recalled / max(wanted, 1)
    return {
        "labels": wanted,
        "claims": given,
        "precision": round(precision, 3),
        "recall": round(recall, 3),
        "f1": round(2 * precision * recall / (precision + recall or 1), 3),
        "one_to_one_recall": round(paired / max(wanted, 1), 3),
    }


def overlap(label: Parts, claim: Parts) -> tuple[float, float]:
    """The share of the claim's words, and of the label's, that both have in the same slot."""
    wanted, given = _slots(label), _slots(claim)
    shared = wanted & given
    if not any(slot == "predicate" for slot, _ in shared):
        return 0.0, 0.0
    return shared.total() / given.total(), shared.total() / wanted.total()


def _words(text: str) -> list[str]:
    found = re.findall(r"[^\W_]+", text.casefold())
    return [word for word in found if word not in ("a", "an", "the")] or found


def _slots(parts: Parts) -> Counter[tuple[str, str]]:
    subject, predicate, *rest = parts
    return Counter(
        [("subject", word) for word in _words(subject)]
        + [("predicate", "be" if word in _BE else word) for word in _words(predicate)]
        + [("rest", word) for word in _words(" ".join(rest))]
    )


def _one_to_one(table: list[list[tuple[float, float]]]) -> list[tuple[float, float]]:
    """The scores of pairs taken greedily, the most precise first, with no row or column twice."""
    cells = [(score, i, j) for i, row in enumerate(table) for j, score in enumerate(row)]
    taken: dict[int, int] = {}
    for _, i, j in sorted(cells, key=lambda cell: -cell[0][0]):
        if i not in taken and j not in taken.values():
            taken[i] = j
    return [table[i][j] for i, j in taken.items()]


if __name__ == "__main__":
    main()
