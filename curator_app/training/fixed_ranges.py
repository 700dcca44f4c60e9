"""Fixing the ranges to which an int8 model rounds its activations.

onnxruntime otherwise takes each range from the batch, so a pair's score would depend on the others.
"""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from curator_app.linking.models.onnx_model import TOKENIZER, WEIGHTS, OnnxModel, Text

_STEPS = 255


def fix_ranges(folder: Path, probes: Sequence[Text]) -> None:
    """Rewrite the folder's model, with the ranges that its activations have on `probes`."""
    model = onnx.load(folder / WEIGHTS)
    rounders = [node for node in model.graph.node if node.op_type == "DynamicQuantizeLinear"]
    ranges = _ranges(folder, [node.input[0] for node in rounders], probes)
    for node, (low, high) in zip(rounders, ranges, strict=True):
        rounded, scale, zero = node.output
        step = max(high - low, 1e-9) / _STEPS
        constants = {
            scale: np.array(step, np.float32),
            zero: np.array(round(-low / step), np.uint8),
        }
        model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in constants.items())
        node.CopyFrom(helper.make_node("QuantizeLinear", [node.input[0], scale, zero], [rounded]))
    onnx.save(model, folder / WEIGHTS)


def _ranges(folder: Path, tensors: list[str], probes: Sequence[Text]) -> list[tuple[float, float]]:
    """Each tensor's least and greatest value, with zero between them."""
    model = onnx.load(folder / WEIGHTS)
    model.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in tensors)
    ranges = [(0.0, 0.0)] * len(tensors)
    with tempfile.TemporaryDirectory() as scratch:
        onnx.save(model, Path(scratch, WEIGHTS))
        shutil.copy(folder / TOKENIZER, scratch)
        exposed = OnnxModel(Path(scratch))
        wanted = [entry.name for entry in exposed.session.get_inputs()]
        for _, _, inputs in exposed.batches(probes):
            values = exposed.session.run(tensors, {name: inputs[name] for name in wanted})
            ranges = [
                (min(low, float(value.min())), max(high, float(value.max())))
                for (low, high), value in zip(ranges, values, strict=True)
            ]
    return ranges
