"""Fine-tuning a BERT as a cross-encoder."""

from __future__ import annotations

import random
from typing import Any

import torch

from curator_app.errors import CuratorError
from curator_app.linking.models.reranker import fingerprint
from curator_app.training.checkpoint import Checkpoint
from curator_app.training.export import export_model
from curator_app.training.request import TrainingRequest
from curator_app.training.reranker.cases import mine_cases
from curator_app.training.reranker.fitting import PAIRS_PER_SLATE, Slate, draw_slate, fine_tune
from curator_app.training.reranker.network import load_network

DEFAULT_BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_EPOCHS, DEFAULT_LEARNING_RATE, DEFAULT_BATCH_SIZE = 2, 6e-5, 64
_PROBED_SLATES = 100


def train(request: TrainingRequest) -> dict[str, Any]:
    """Fine-tune a cross-encoder, and return a summary."""
    base, seed = request.base or DEFAULT_BASE, request.settings.seed
    rate = request.learning_rate or DEFAULT_LEARNING_RATE
    torch.manual_seed(seed)
    model, tokenizer = load_network(base, request.layers)
    slates = _slates(request, random.Random(seed))
    if not slates:
        raise CuratorError(
            "There is nothing to learn from. Give labelled documents or a project with --train, "
            "or use the ontology's names with --synonyms."
        )
    size = max(1, (request.batch_size or DEFAULT_BATCH_SIZE) // PAIRS_PER_SLATE)
    batches = [slates[first : first + size] for first in range(0, len(slates), size)]
    checkpoint = Checkpoint(base, request.layers, seed, rate, batches)
    loss = fine_tune(model, tokenizer, batches, rate, checkpoint, request.context.progress)
    pairs = sum(len(slate.pairs) for slate in slates)
    summary = {"base": base, "pairs": pairs, "last_loss": round(loss, 4)}
    seen = {fingerprint(doc.text) for source in request.sources for doc in source.documents}
    description = {"kind": "reranker", **summary, "seen": " ".join(sorted(seen))}
    probes = [pair for slate in slates[:_PROBED_SLATES] for pair in slate.pairs]
    request.context.progress("Exporting to ONNX", 0, 0)
    errors = export_model(model.cpu(), tokenizer, request.out, description, probes)
    for part in (model, tokenizer):  # `--base` takes this folder, to go on from here
        part.save_pretrained(request.out / "torch")
    checkpoint.discard()
    return summary | errors


def _slates(request: TrainingRequest, rng: random.Random) -> list[Slate]:
    """Each labelled text once an epoch, with fresh rivals; each case from a name once in all."""
    epochs = request.epochs or DEFAULT_EPOCHS
    cases = [
        case
        for source in request.sources
        for case in mine_cases(source, request.hold_out, rng, request.context)
        for _ in range(epochs if case.labelled else 1)
    ]
    rng.shuffle(cases)
    return [draw_slate(case, rng) for case in cases]
