"""The cross-encoder's training steps and their loss."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn import functional

from curator_app.linking.models.onnx_model import MOST_TOKENS, padded
from curator_app.linking.models.reranker import Pair
from curator_app.progress import Progress
from curator_app.training.checkpoint import Checkpoint
from curator_app.training.precision import fast_precision
from curator_app.training.reranker.cases import Case
from curator_app.training.reranker.network import BROADER, FIT

PAIRS_PER_SLATE = 5
_SHARE_WITH_A_PARENT = 0.5
_WARM_UP_SHARE = 0.05
_PAIRS_PER_PASS = 20
_WEIGHT_OF_PARENT, _WEIGHT_ALONE, _WEIGHT_OF_BROADER = 0.3, 0.3, 0.3


@dataclass(frozen=True)
class Slate:
    """One case's pairs for one step: the right one if any, then a parent if any, then the wrong."""

    pairs: tuple[Pair, ...]
    has_right: bool
    has_parent: bool
    broader: tuple[bool | None, ...]
    """None where it is not known."""


def draw_slate(case: Case, rng: random.Random) -> Slate:
    """A weighted draw without replacement, in which the closest rivals come up most often."""
    right = rng.sample(case.right, min(1, len(case.right)))
    with_parent = not right or rng.random() < _SHARE_WITH_A_PARENT
    parent = list(case.parents[:1]) if with_parent else []
    keys = {text: rng.expovariate(1) * (at + 1) for at, text in enumerate(case.wrong)}
    concepts = [*right, *parent, *sorted(keys, key=keys.__getitem__)][:PAIRS_PER_SLATE]
    broader = [
        None if case.labelled and text in right else text in case.broader for text in concepts
    ]
    pairs = tuple((case.mention, text) for text in concepts)
    return Slate(pairs, bool(right), bool(parent), tuple(broader))


def fine_tune(
    model: Any,
    tokenizer: Any,
    batches: Sequence[Sequence[Slate]],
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
        slates = batches[step]
        with fast_precision():
            pairs = [pair for slate in slates for pair in slate.pairs]
            outputs = read_pairs(model, tokenizer.backend_tokenizer, pairs)
        by_slate = outputs.split([len(slate.pairs) for slate in slates])
        loss = torch.stack(list(map(_loss, slates, by_slate))).mean()
        loss.backward()  # type: ignore[no-untyped-call,unused-ignore]
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        running = loss.item() if running is None else 0.99 * running + 0.01 * loss.item()
        checkpoint.save_when_due(model, optimizer)
    return running or 0.0


def read_pairs(model: Any, tokenizer: Any, pairs: Sequence[Pair]) -> Any:
    """The model's two outputs for each pair."""
    encoded = tokenizer.encode_batch_fast(list(pairs))
    outputs = torch.zeros((len(encoded), 2), device=model.device)
    shortest_first = sorted(range(len(encoded)), key=lambda at: len(encoded[at]))
    # Few distinct shapes, because torch compiles a bfloat16 kernel for each.
    for first in range(0, len(encoded), _PAIRS_PER_PASS):
        part = shortest_first[first : first + _PAIRS_PER_PASS]
        arrays = padded([encoded[at] for at in part], multiple=2)
        if getattr(model.config, "type_vocab_size", 0) < 2:
            del arrays["token_type_ids"]
        inputs = {name: torch.from_numpy(array).to(model.device) for name, array in arrays.items()}
        outputs[part] = model(**inputs).logits.float()
    return outputs


def _loss(slate: Slate, outputs: Any) -> Any:
    """The right concept beats the rest, and a parent the wrong ones. Only the right is above 0."""
    fit = outputs[:, FIT]
    rest = fit[slate.has_right :]
    loss = _WEIGHT_ALONE * functional.softplus(rest.logsumexp(0))
    if slate.has_right:
        loss = loss - fit.log_softmax(0)[0] + _WEIGHT_ALONE * functional.softplus(-fit[0])
    if slate.has_parent:
        loss = loss - _WEIGHT_OF_PARENT * rest.log_softmax(0)[0]
    known = [at for at, broader in enumerate(slate.broader) if broader is not None]
    targets = fit.new_tensor([slate.broader[at] for at in known])
    is_broader = functional.binary_cross_entropy_with_logits(outputs[known, BROADER], targets)
    return loss + _WEIGHT_OF_BROADER * is_broader
