"""Fine-tuning a BERT as a cross-encoder."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from curator_app.errors import CuratorError
from curator_app.linking.models.onnx_model import MOST_TOKENS, padded
from curator_app.linking.models.reranker import fingerprint
from curator_app.progress import Progress
from curator_app.training.checkpoint import Checkpoint
from curator_app.training.export import export_model
from curator_app.training.libraries import load_pretrained
from curator_app.training.precision import fast_precision
from curator_app.training.published.pairs import CandidatePairs, PairMaker
from curator_app.training.request import TrainingRequest

DEFAULT_BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_EPOCHS, DEFAULT_LEARNING_RATE, DEFAULT_BATCH_SIZE = 2, 6e-5, 64
WRONG_PER_MENTION = 4
_WARM_UP_SHARE = 0.05
_PAIRS_PER_PASS = 17

TextPairs = list[tuple[str, str]]
"""One mention's pairs for one step; the first is the right one."""


def train(request: TrainingRequest) -> dict[str, Any]:
    """Fine-tune a cross-encoder, and return a summary."""
    base, seed = request.base or DEFAULT_BASE, request.settings.seed
    rate = request.learning_rate or DEFAULT_LEARNING_RATE
    torch.manual_seed(seed)
    model, tokenizer = load_pretrained(
        AutoModelForSequenceClassification, base, num_labels=1, ignore_mismatched_sizes=True
    )
    slates = _slates(request, random.Random(seed))
    if not slates:
        raise CuratorError(
            "There is nothing to learn from. Give labelled documents or a project with --train, "
            "or use the ontology's names with --synonyms."
        )
    size = max(1, (request.batch_size or DEFAULT_BATCH_SIZE) // (WRONG_PER_MENTION + 1))
    batches = [slates[first : first + size] for first in range(0, len(slates), size)]
    checkpoint = Checkpoint((base, seed), rate, batches)
    loss = _fine_tune(model, tokenizer, batches, rate, checkpoint, request.context.progress)
    summary = {"base": base, "pairs": sum(map(len, slates)), "last_loss": round(loss, 4)}
    seen = {fingerprint(each.text) for source in request.sources for each in source.documents}
    description = {"kind": "reranker", **summary, "seen": " ".join(sorted(seen))}
    probes = [pair for slate in slates[:40] for pair in slate]
    request.context.progress("Exporting to ONNX", 0, 0)
    errors = export_model(model.cpu(), tokenizer, request.out, description, probes)
    for each in (model, tokenizer):  # `--base` takes this folder, to go on from here
        each.save_pretrained(request.out / "torch")
    checkpoint.discard()
    return summary | errors


def _slates(request: TrainingRequest, chance: random.Random) -> list[TextPairs]:
    """Each labelled text once an epoch, with fresh wrong candidates; each synonym once in all."""
    groups: list[CandidatePairs] = []
    for source in request.sources:
        maker = PairMaker(source.ontology, request.context.progress)
        groups += list(maker.from_documents(source.documents)) * (request.epochs or DEFAULT_EPOCHS)
        groups += maker.from_synonyms(source.synonyms, chance)
    chance.shuffle(groups)
    return [_slate(group, chance) for group in groups]


def _slate(group: CandidatePairs, chance: random.Random) -> TextPairs:
    # A weighted draw without replacement, in which hard candidates come up most often.
    keys = {text: chance.expovariate(1) * (at + 1) for at, text in enumerate(group.wrong)}
    wrong = sorted(keys, key=keys.__getitem__)[:WRONG_PER_MENTION]
    return [(group.mention, text) for text in (chance.choice(group.right), *wrong)]


def _fine_tune(
    model: Any,
    tokenizer: Any,
    batches: Sequence[Sequence[TextPairs]],
    rate: float,
    checkpoint: Checkpoint,
    progress: Progress,
) -> float:
    """Return the running loss at the end."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model.to(device).eval()  # dropout costs a CPU a third of each step, and short runs need none
    model.set_attn_implementation("eager")  # a third faster than the fused kernel on short texts
    model.get_input_embeddings().requires_grad_(False)
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, lr=rate, weight_decay=0.01, fused=True)
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.enable_truncation(MOST_TOKENS)
    running: float | None = None
    for step in range(checkpoint.restore(model, optimizer), len(batches)):
        progress(f"Fine-tuning, loss {running or 0:.2f}", step, len(batches))
        done = (step + 0.5) / len(batches)
        optimizer.param_groups[0]["lr"] = rate * min(done / _WARM_UP_SHARE, 1 - done)
        with fast_precision():
            loss = _loss(model, tokenizer.backend_tokenizer, batches[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        running = loss.item() if running is None else 0.99 * running + 0.01 * loss.item()
        checkpoint.save_when_due(model, optimizer)
    return running or 0.0


def _loss(model: Any, tokenizer: Any, slates: Sequence[TextPairs]) -> Any:
    """Each slate's softmax orders it; the pairs' own log loss makes slates comparable."""
    encoded = tokenizer.encode_batch_fast([pair for slate in slates for pair in slate])
    logits = torch.zeros(len(encoded), device=model.device)
    shortest_first = sorted(range(len(encoded)), key=lambda at: len(encoded[at]))
    # Few distinct shapes, because torch compiles a bfloat16 kernel for each.
    for first in range(0, len(encoded), _PAIRS_PER_PASS):
        part = shortest_first[first : first + _PAIRS_PER_PASS]
        arrays = padded([encoded[at] for at in part], multiple=4)
        if getattr(model.config, "type_vocab_size", 0) < 2:
            del arrays["token_type_ids"]
        inputs = {name: torch.from_numpy(each).to(model.device) for name, each in arrays.items()}
        logits[part] = model(**inputs).logits[:, 0].float()
    losses = [
        -slate.log_softmax(0)[0]
        + 0.25 * (functional.softplus(-slate[0]) + functional.softplus(slate[1:]).mean())
        for slate in logits.split([len(slate) for slate in slates])
    ]
    return torch.stack(losses).mean()
