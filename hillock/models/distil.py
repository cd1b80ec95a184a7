"""Turn a sentence-transformers model into a table with one vector for each word piece.

A forward pass for every sentence would make an ingest several times slower than its parser, and
would make every question wait for torch. Looking pieces up in a table needs neither.
"""

from __future__ import annotations

import shutil
from pathlib import Path

import numpy as np

from hillock.models.runtime import device, quiet

TABLE = "pieces.npy"
TOKENIZER = "tokenizer.json"

_BATCH = 512
_FIRST_WORD = 1996  # the id of "the"; from there on, pieces are in order of frequency
_HALF_WEIGHT_RANK = 150  # smooth inverse frequency: the piece of this rank counts half
_SYMBOL_WEIGHT = 0.05


def distil(source: Path, target: Path) -> None:
    """Write the table for the model in `source`, with its tokenizer, to a new folder."""
    with quiet():
        import torch
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(str(source), device=device(), local_files_only=True)
    tokenizer = model.tokenizer
    pieces = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    ids = torch.tensor(
        [[tokenizer.cls_token_id, i, tokenizer.sep_token_id] for i in range(len(pieces))]
    )
    rows = []
    with torch.inference_mode():
        for batch in torch.split(ids.to(device()), _BATCH):
            output = model.eval()({"input_ids": batch, "attention_mask": torch.ones_like(batch)})
            rows.append(output["sentence_embedding"].cpu().numpy())
    table = np.concatenate(rows)
    # All one-word inputs share a direction, which would make unrelated words look alike.
    table -= table[_FIRST_WORD:].mean(axis=0)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    table *= np.array([_weight(i, piece) for i, piece in enumerate(pieces)])[:, None]
    target.mkdir()
    np.save(target / TABLE, table.astype(np.float16))
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)


def _weight(piece_id: int, piece: str) -> float:
    if piece_id < _FIRST_WORD:  # single characters and special tokens
        return 0.5 if piece.isalnum() and piece not in ("a", "i", "s") else _SYMBOL_WEIGHT
    rank = piece_id - _FIRST_WORD + 10
    return rank / (rank + _HALF_WEIGHT_RANK) * (0.6 if piece.startswith("##") else 1.0)
