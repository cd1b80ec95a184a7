"""Write the encoders as ONNX graphs, whose base weights stay in the file that `setup` fills."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from hillock.models import catalogue, weights
from hillock.models.catalogue import Model
from hillock.models.weights import Array
from training.deberta import HEADS, LOWEST, WIDTH
from training.network import HINT_GAIN, TIE_GAIN, head_gains

_FUSED = {
    "FusedMatMul",
    "DynamicQuantizeMatMul",
    "MatMulIntegerToFloat",
    "MultiHeadAttention",
    "SkipLayerNormalization",
    "Gelu",
}
_FLOAT, _INTEGER = TensorProto.FLOAT, TensorProto.INT64


class Graph:
    """Collects nodes. A value is its name, and anything else becomes a constant."""

    def __init__(self, model: Model, published: Path) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._held: dict[str, TensorProto] = {}
        self._names = (f"v{number}" for number in count())
        self.stored = {
            name: _external(name, offset, array)
            for name, offset, array in weights.laid_out(model, published)
        }

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, results: int, *inputs: Any, **attributes: Any) -> list[str]:
        names = [next(self._names) for _ in range(results)]
        domain = "com.microsoft" if kind in _FUSED else None
        given = [*map(self._value, inputs)]
        self._nodes.append(helper.make_node(kind, given, names, domain=domain, **attributes))
        return names

    def own(self, name: str, array: Array) -> str:
        """A weight that the graph itself holds, in float16."""
        self._held[name] = numpy_helper.from_array(array.astype(np.float16), name)
        return self.op("Cast", name, to=_FLOAT)

    def words(self, prefix: str) -> str:
        return self.op(
            "Cast",
            self.op("Gather", f"{prefix}embeddings.word_embeddings.weight", "ids"),
            to=_FLOAT,
        )

    def linears(self, x: str, *layers: str) -> list[str]:
        """Rounded layers that take the same input.

        One that narrows again gets a few tokens far larger than the rest, so each is scaled alone.
        """
        x = self.op("Mul", x, f"{layers[0]}.shrink")
        inputs, outputs = self.stored[f"{layers[0]}.weight"].dims
        if inputs > outputs:
            (layer,) = layers
            peak = self.op("Max", self.op("ReduceMax", x, [-1]), np.float32(0.05))
            y = self.op(
                "DynamicQuantizeMatMul",
                self.op("Div", x, peak),
                f"{layer}.weight",
                f"{layer}.scales",
            )
            return [self.op("Add", self.op("Mul", y, peak), f"{layer}.bias")]
        rounded, scale, zero = self.ops("DynamicQuantizeLinear", 3, x)
        return [
            self.op(
                "MatMulIntegerToFloat",
                rounded,
                f"{n}.weight",
                scale,
                f"{n}.scales",
                zero,
                "",
                f"{n}.bias",
            )
            for n in layers
        ]

    def exact(self, x: str, layer: str) -> str:
        product = self.op("MatMul", x, self.op("Transpose", f"{layer}.weight"))
        return self.op("Add", product, f"{layer}.bias")

    def normed(self, x: str, skip: str | None, layer: str, epsilon: float) -> str:
        kind, inputs = (
            ("SkipLayerNormalization", (x, skip)) if skip else ("LayerNormalization", (x,))
        )
        return self.op(
            kind, *inputs, f"{layer}.LayerNorm.weight", f"{layer}.LayerNorm.bias", epsilon=epsilon
        )

    def finished(self, inputs: Mapping[str, int], outputs: Sequence[str]) -> onnx.ModelProto:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(name, _FLOAT, None) for name in outputs],
            self._held.values(),  # type: ignore[arg-type]
        )
        sets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=sets, ir_version=9)

    def _value(self, given: Any) -> str:
        if not isinstance(given, str):
            name = next(self._names)
            self._held[name] = numpy_helper.from_array(np.asarray(given), name)
            return name
        if given in self.stored:
            self._held[given] = self.stored[given]
        return given


def _external(name: str, offset: int, array: Array) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(
        name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL
    )
    for key, value in (("location", weights.FILE), ("offset", offset), ("length", array.nbytes)):
        tensor.external_data.add(key=key, value=str(value))
    return tensor


def bert(model: Model, published: Path, config: Any) -> onnx.ModelProto:
    """The embedder, the ranker or the document reader. The texts of a batch have one length."""
    g, epsilon = Graph(model, published), config.layer_norm_eps
    prefix = "" if model == catalogue.EMBEDDER else f"{config.model_type}."
    first = 2 if config.model_type == "roberta" else 0  # position
    length = g.op("Shape", "ids", start=1, end=2)
    places = g.op(
        "Slice",
        f"{prefix}embeddings.position_embeddings.weight",
        [first],
        g.op("Add", length, [first]),
    )
    types = g.op("Gather", f"{prefix}embeddings.token_type_embeddings.weight", "types")
    x = g.normed(g.op("Add", g.words(prefix), places), types, f"{prefix}embeddings", epsilon)
    for number in range(config.num_hidden_layers):
        layer = f"{prefix}encoder.layer.{number}"
        parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        query, key, value = g.linears(x, *parts)
        if model == catalogue.RANKER and number == config.num_hidden_layers - 1:
            x, query = (g.op("Slice", one, [0], [1], [1]) for one in (x, query))  # all that is read
        mixed = g.op("MultiHeadAttention", query, key, value, num_heads=config.num_attention_heads)
        (y,) = g.linears(mixed, f"{layer}.attention.output.dense")
        x = g.normed(y, x, f"{layer}.attention.output", epsilon)
        (y,) = g.linears(x, f"{layer}.intermediate.dense")
        (y,) = g.linears(g.op("Gelu", y), f"{layer}.output.dense")
        x = g.normed(y, x, f"{layer}.output", epsilon)
    if model == catalogue.RANKER:
        x = g.exact(g.op("Tanh", g.exact(x, "bert.pooler.dense")), "classifier")
    elif model == catalogue.DOCUMENT_READER:
        x = g.exact(x, "qa_outputs")
    return g.finished({"ids": _INTEGER, "types": _INTEGER}, [x])


def note_reader(published: Path, adapter: Mapping[str, Array], config: Any) -> onnx.ModelProto:
    """One prompt to its channels. With `adapted` at 0 it is the published model, and infers."""
    g, epsilon = Graph(catalogue.NOTE_READER, published), config.layer_norm_eps
    own = {name: g.own(name, array) for name, array in adapter.items()}

    def adapted(x: str, name: str, *layers: str) -> list[str]:
        found = g.linears(x, *layers)
        if f"{name}.down" not in own:
            return found
        thin = g.op("Mul", g.op("MatMul", x, own[f"{name}.down"]), "adapted")
        ups = g.ops("Split", len(layers), own[f"{name}.up"], axis=1, num_outputs=len(layers))
        return [g.op("Gemm", thin, up, y) for y, up in zip(found, ups, strict=True)]

    length = g.op("Shape", "ids")
    square = g.op("Concat", [1, HEADS], length, length, axis=0)
    nearly = g.op("Sub", g.op("Mul", length, [2]), [1])
    skewed = g.op("Concat", [HEADS], length, nearly, axis=0)
    first = g.op("Sub", length, [1])
    last = g.op("Add", first, g.op("Mul", length, nearly))
    scale = 1 / math.sqrt(3 * WIDTH / HEADS)

    def by_distance(tokens: str, table: str, rows: str) -> str:
        """At [head, i, j], token i times the one of `rows` that lies j - i past the middle."""
        heads = [-1, HEADS, WIDTH // HEADS]
        tokens = g.op("Transpose", g.op("Reshape", tokens, heads), perm=[1, 0, 2])
        table = g.op(
            "Transpose", g.op("Reshape", g.op("Gather", table, rows), heads), perm=[1, 0, 2]
        )
        every = g.op("FusedMatMul", tokens, table, transB=1, alpha=scale)
        kept = g.op("Slice", g.op("Reshape", every, [HEADS, -1]), first, last, [1])
        return g.op("Slice", g.op("Reshape", kept, skewed), [0], length, [2])

    x = g.normed(g.words("deberta."), None, "deberta.embeddings", epsilon)
    for number in range(config.num_hidden_layers):
        layer, name = f"deberta.encoder.layer.{number}", f"encoder.layers.{number}"
        if number == LOWEST:
            x = g.op("Gemm", "hinted", own["hints"], x, alpha=HINT_GAIN)
        parts = [f"{layer}.attention.self.{part}_proj" for part in ("query", "key", "value")]
        query, key, value = adapted(x, f"{name}.spread", *parts)
        forth = by_distance(query, f"{parts[1]}.distances", "falling")
        back = by_distance(key, f"{parts[0]}.distances", "rising")
        bias = g.op(
            "Reshape", g.op("Add", forth, g.op("Transpose", back, perm=[0, 2, 1])), [HEADS, -1]
        )
        if number >= LOWEST:
            bias = g.op(
                "Gemm", g.op("Gather", own["ties"], number - LOWEST), "tied", bias, alpha=TIE_GAIN
            )
        batch = (g.op("Unsqueeze", one, [0]) for one in (query, key, value))
        mixed = g.op(
            "MultiHeadAttention",
            *batch,
            "",
            "",
            g.op("Reshape", bias, square),
            num_heads=HEADS,
            scale=scale,
        )
        (y,) = adapted(
            g.op("Squeeze", mixed, [0]), f"{name}.gather", f"{layer}.attention.output.dense"
        )
        x = g.normed(y, x, f"{layer}.attention.output", epsilon)
        (y,) = adapted(x, f"{name}.widen", f"{layer}.intermediate.dense")
        (y,) = adapted(g.op("Gelu", y), f"{name}.narrow", f"{layer}.output.dense")
        x = g.normed(y, x, f"{layer}.output", epsilon)
    head = g.op("Mul", own["head"], head_gains().numpy())
    scores = g.op("Gemm", x, g.op("Slice", head, [0], [-1]), g.op("Gather", head, -1))
    inferred = g.exact(
        g.op("Gelu", g.exact(g.op("Slice", x, [0], [1]), "pooler.dense")), "classifier"
    )
    integers = dict.fromkeys(("ids", "rising", "falling"), _INTEGER)
    return g.finished(
        integers | dict.fromkeys(("hinted", "tied", "adapted"), _FLOAT), [scores, inferred]
    )
