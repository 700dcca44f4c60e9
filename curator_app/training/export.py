"""From a torch model to an int8 ONNX folder, checked against torch."""

from __future__ import annotations

import json
import logging
import re
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnx
import torch

from curator_app.errors import CuratorError
from curator_app.linking.arrays import Floats
from curator_app.linking.models.onnx_model import DESCRIPTION, TOKENIZER, WEIGHTS, OnnxModel, Text
from curator_app.training.fixed_ranges import fix_ranges

_INPUTS = ("input_ids", "attention_mask", "token_type_ids")
_PROBES = ("soil", "Wilson disease", "raw milk cheese from mountain farms", "Escherichia coli K-12")
LARGEST_FLOAT_ERROR = 1e-3
LARGEST_INT8_ERROR = 0.35
"""Both relative to the size of torch's output. Rounding to int8 typically costs 0.02 to 0.1."""
GOOD_INT8_ERROR = 0.15
_FEED_FORWARD_OUTPUT = re.compile(r"layer\.\d+/output/dense/")
"""In BERT-base a few huge activations enter these layers, and 8 bits lose the rest beside them."""


class _FirstOutput(torch.nn.Module):  # type: ignore[misc,unused-ignore]
    def __init__(self, model: Any, names: Sequence[str]) -> None:
        super().__init__()
        self.model = model
        self.names = names

    def forward(self, *inputs: Any) -> Any:
        return self.model(**dict(zip(self.names, inputs, strict=True)))[0]


def export_encoder(
    model: Any,
    tokenizer: Any,
    folder: Path,
    pooling: Literal["mean", "cls"] = "mean",
    normalize: bool = True,
) -> dict[str, float]:
    """Write an encoder as int8 ONNX, and return how far it is from the original."""
    description = {"kind": "encoder", "pooling": pooling, "normalize": normalize}
    return export_model(model, tokenizer, folder, description, _PROBES)


def export_model(
    model: Any, tokenizer: Any, folder: Path, description: dict[str, Any], probes: Sequence[Text]
) -> dict[str, float]:
    """Write the model into `folder`, and say how far its outputs on `probes` are from torch's."""
    has_segments = getattr(model.config, "type_vocab_size", 0) > 1
    model.set_attn_implementation("eager")  # the form whose attention onnxruntime can fuse
    graph = _FirstOutput(model, _INPUTS if has_segments else _INPUTS[:2]).eval()
    with tempfile.TemporaryDirectory() as scratch:
        exact, rounded = Path(scratch, "float"), Path(scratch, "int8")
        for each in (exact, rounded):
            each.mkdir()
            tokenizer.backend_tokenizer.save(str(each / TOKENIZER), pretty=False)
        _trace(graph, exact / WEIGHTS)
        float_error = _error(graph, exact, probes)
        require_within("float", float_error, LARGEST_FLOAT_ERROR)
        for spared in ([], feed_forward_outputs(exact / WEIGHTS)):
            quantize(exact / WEIGHTS, rounded / WEIGHTS, spared)
            if description["kind"] == "reranker":  # the others have too few probes to show a range
                fix_ranges(rounded, probes)
            if (int8_error := _error(graph, rounded, probes)) <= GOOD_INT8_ERROR:
                break
        require_within("int8", int8_error, LARGEST_INT8_ERROR)
        errors = {"float_error": float_error, "int8_error": int8_error}
        folder.mkdir(parents=True, exist_ok=True)
        for name in (WEIGHTS, TOKENIZER):
            (folder / name).write_bytes((rounded / name).read_bytes())
    (folder / DESCRIPTION).write_text(json.dumps({**errors, **description}, indent=1) + "\n")
    return errors


def _trace(graph: _FirstOutput, path: Path) -> None:
    example = torch.ones((2, 8), dtype=torch.long)
    example[1, 5:] = 0  # with no padding in the example, the trace would drop the mask
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            graph,
            tuple(example.clone() for _ in graph.names),
            str(path),
            input_names=list(graph.names),
            output_names=["output"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in graph.names},
            opset_version=17,
            dynamo=False,
        )


def feed_forward_outputs(path: Path) -> list[str]:
    return [
        node.name for node in onnx.load(path).graph.node if _FEED_FORWARD_OUTPUT.search(node.name)
    ]


def quantize(source: Path, target: Path, spared: Sequence[str] = ()) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    logging.disable(logging.WARNING)
    try:
        # Seven-bit weights cannot overflow the 16-bit sums of laptops without VNNI instructions.
        quantize_dynamic(
            source,
            target,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            nodes_to_exclude=list(spared),
        )
    finally:
        logging.disable(logging.NOTSET)


def _error(graph: _FirstOutput, folder: Path, probes: Sequence[Text]) -> float:
    exported = OnnxModel(folder)
    differences: list[Floats] = []
    references: list[Floats] = []
    for _, output, inputs in exported.batches(probes):
        with torch.no_grad():
            reference = graph(*(torch.from_numpy(inputs[name]) for name in graph.names)).numpy()
        real = inputs["attention_mask"] > 0 if output.ndim == 3 else slice(None)
        differences.append((output - reference)[real].ravel())
        references.append(reference[real].ravel())
    size = max(1.0, float(np.sqrt(np.mean(np.concatenate(references) ** 2))))
    return float(np.sqrt(np.mean(np.concatenate(differences) ** 2))) / size


def require_within(kind: str, error: float, limit: float) -> None:
    if not error <= limit:
        raise CuratorError(
            f"The {kind} ONNX export differs from torch by {error:.1%}, so it was not "
            "saved. Try another base model."
        )
