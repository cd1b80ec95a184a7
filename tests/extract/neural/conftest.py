"""Small untrained models, built with the real libraries on DeBERTa and RoBERTa encoders."""

import json
import logging
import string
from argparse import Namespace

import pytest

from hillock.extract.neural import weights

GLIREL_CONFIG = {
    "model_name": "encoder",
    "hidden_size": 32,
    "max_width": 12,
    "max_len": 80,
    "dropout": 0.1,
    "fine_tune": True,
    "subtoken_pooling": "first",
    "rel_mode": "marker",
    "span_marker_mode": "markerv1",
    "scorer": "dot",
    "label_embed_strategy": "both",
    "max_entity_pair_distance": None,
    "fixed_relation_types": False,
}
COREF_HEAD = {
    "max_span_length": 3,
    "top_lambda": 0.4,
    "ffnn_size": 16,
    "dropout_prob": 0.1,
    "max_segment_len": 512,
}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(logging, "basicConfig", lambda **_: None)  # fastcoref calls it on import
        from fastcoref.coref_models.modeling_fcoref import FCorefModel
    import torch
    from glirel import GLiREL
    from safetensors.torch import save_file
    from transformers import BertTokenizer, DebertaV2Config, DebertaV2Model, RobertaConfig

    torch.manual_seed(0)
    root = tmp_path_factory.mktemp("neural")
    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{x}" for x in letters)]
    tokenizer = BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)})
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    sizes |= {"vocab_size": len(pieces), "num_hidden_layers": 1, "pad_token_id": 0}

    encoder = root / "glirel" / "encoder"
    DebertaV2Model(DebertaV2Config(**sizes)).save_pretrained(encoder)
    tokenizer.save_pretrained(encoder)
    glirel = GLiREL(Namespace(**GLIREL_CONFIG | {"model_name": str(encoder)}))
    torch.save(glirel.state_dict(), root / "glirel" / weights.PICKLE)
    (root / "glirel" / weights.GLIREL_CONFIG).write_text(json.dumps(GLIREL_CONFIG))

    class Coref(FCorefModel):
        all_tied_weights_keys = {}  # noqa: RUF012

    config = RobertaConfig(max_position_embeddings=514, coref_head=COREF_HEAD, **sizes)
    config.save_pretrained(root / "coref")
    tokenizer.save_pretrained(root / "coref")
    save_file(Coref(config).state_dict(), root / "coref" / weights.SAFETENSORS)
    return root


@pytest.fixture
def models(built, monkeypatch):
    monkeypatch.setenv("HILLOCK_GLIREL", str(built / "glirel"))
    monkeypatch.setenv("HILLOCK_COREF", str(built / "coref"))
    return built
