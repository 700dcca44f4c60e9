"""From a trained tagger to an int8 ONNX folder, checked against torch."""

from __future__ import annotations

import json
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file

from curator_app.finding.tagging.pieces import Pieces, model_inputs
from curator_app.finding.tagging.tagger import Tagger
from curator_app.linking.models.onnx_model import DESCRIPTION, TOKENIZER, WEIGHTS
from curator_app.training import export
from curator_app.training.tagger.network import TaggerNetwork

HEAD_FILE = "head.safetensors"


def export_tagger(
    network: TaggerNetwork,
    tokenizer: Any,
    folder: Path,
    description: dict[str, Any],
    probes: Sequence[Pieces],
) -> dict[str, float]:
    """Write the tagger into `folder`, and say how far its logits on `probes` are from torch's."""
    for part in (network.encoder, tokenizer):  # `--base` takes this folder, to go on from here
        part.save_pretrained(folder / "torch")
    save_file(network.head.state_dict(), folder / "torch" / HEAD_FILE)
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER), pretty=False)
    description = {"width": network.encoder.config.hidden_size, **description}
    (folder / DESCRIPTION).write_text(json.dumps(description))
    inputs = model_inputs(probes)
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch, WEIGHTS)
        _trace(network, inputs, exact)
        export.quantize(exact, folder / WEIGHTS)
        if (error := _error(network, folder, inputs)) > export.GOOD_INT8_ERROR:
            export.quantize(exact, folder / WEIGHTS, export.feed_forward_outputs(exact))
            error = _error(network, folder, inputs)
    export.require_within("int8", error, export.LARGEST_INT8_ERROR)
    (folder / DESCRIPTION).write_text(
        json.dumps({"int8_error": error, **description}, indent=1) + "\n"
    )
    return {"int8_error": error}


def _trace(network: TaggerNetwork, inputs: dict[str, Any], path: Path) -> None:
    example = {name: torch.from_numpy(array[:1].repeat(2, 0)) for name, array in inputs.items()}
    example["attention_mask"][1, 2:] = 0  # with no padding, the trace would drop the mask
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(example.values()),
            str(path),
            input_names=list(example),
            output_names=["logits", "vectors"],
            dynamic_axes={name: {0: "batch", 1: "pieces"} for name in example},
            opset_version=17,
            dynamo=False,
        )


def _error(network: TaggerNetwork, folder: Path, inputs: dict[str, Any]) -> float:
    real = inputs["attention_mask"] > 0
    with torch.no_grad():
        reference = network(*map(torch.from_numpy, inputs.values()))[0].numpy()[real]
    difference = Tagger(folder).run(inputs)[0][real] - reference
    return float(np.linalg.norm(difference) / np.linalg.norm(reference))
