"""The training run."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn import functional
from transformers import AutoModel

from curator_app.errors import CuratorError
from curator_app.finding.tagging.pieces import (
    PieceCutter,
    batches_by_length,
    model_inputs,
    text_fingerprint,
)
from curator_app.finding.tagging.tagger import Tagger
from curator_app.finding.words import TAGS
from curator_app.progress import Progress, silent
from curator_app.training.checkpoint import Checkpoint
from curator_app.training.libraries import load_pretrained
from curator_app.training.precision import fast_precision
from curator_app.training.tagger.exporting import HEAD_FILE, export_tagger
from curator_app.training.tagger.lessons import UNKNOWN, Lesson, lessons
from curator_app.training.tagger.network import TaggerNetwork
from curator_app.training.tagger.plan import TaggerPlan
from curator_app.training.tagger.self_labelling import self_labelled

DEFAULT_BASE = "sentence-transformers/all-MiniLM-L6-v2"
PIECES_PER_STEP = 900
_RATE_TIMES_WIDTH = 0.075
"""Wider models need smaller steps: 2e-4 for MiniLM, and 1e-4 for BERT-base."""
_NEW_WEIGHTS_RATE = 1e-3
_WARM_UP_SHARE = 0.04
_HIDDEN_PIECES = 0.06
_SENTENCES_SORTED_TOGETHER = 1500


def train_tagger(
    plan: TaggerPlan,
    out: Path,
    base: str | None = None,
    learning_rate: float | None = None,
    pieces_per_step: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write a tagger into `out`, and return a summary. A stopped run goes on where it was."""
    base = base or DEFAULT_BASE
    torch.manual_seed(seed)
    encoder, tokenizer = load_pretrained(AutoModel, base)
    rng = random.Random(seed)
    taught = plan
    if teacher := _earlier_tagger(Path(base), plan):
        labelled = self_labelled(teacher, plan.unlabelled, rng, progress)
        taught = replace(plan, corpora=[*plan.corpora, labelled])
    progress("Choosing sentences", 0, 0)
    read = lessons(taught, PieceCutter(tokenizer.backend_tokenizer), rng)
    if not any((lesson.tags > 0).any() for lesson in read):
        raise CuratorError(
            "There is nothing to learn from. With --train, give documents whose mentions are "
            "all marked, or a project with finished papers."
        )
    network = TaggerNetwork(encoder, len(plan.classes))
    if teacher:
        network.head.load_state_dict(load_file(Path(base, HEAD_FILE)))
    batches = _batches(read, pieces_per_step or PIECES_PER_STEP, rng)
    rate = learning_rate or _RATE_TIMES_WIDTH / encoder.config.hidden_size
    recipe = [(lesson.pieces.ids, lesson.tags.tobytes()) for lesson in read]
    checkpoint = Checkpoint(base, seed, rate, len(batches), recipe)
    loss = _fine_tune(network, batches, rate, tokenizer.mask_token_id, checkpoint, progress)
    pieces = sum(len(lesson.pieces.ids) for lesson in read)
    summary = {"base": base, "classes": plan.classes, "pieces": pieces, "last_loss": round(loss, 4)}
    seen = {
        text_fingerprint(document.text)
        for corpus in plan.corpora
        for document in corpus.documents
        if not corpus.is_held_out(document)
    }
    progress("Exporting to ONNX", 0, 0)
    main = len({name for corpus in plan.corpora for name in corpus.classes.values()})
    description = {
        "kind": "tagger",
        **summary,
        "main_classes": main,
        "seen": " ".join(sorted(seen)),
    }
    probes = [lesson.pieces for lesson in read[:32]]
    errors = export_tagger(network.cpu(), tokenizer, out, description, probes)
    checkpoint.discard()
    return summary | errors


def _earlier_tagger(base: Path, plan: TaggerPlan) -> Tagger | None:
    """The one whose `torch` folder the run starts from, if it has the same classes."""
    if not (base / HEAD_FILE).exists():
        return None
    tagger = Tagger(base.parent)
    return tagger if tagger.classes == plan.classes else None


def _batches(read: Sequence[Lesson], size: int, rng: random.Random) -> list[list[Lesson]]:
    batches = []
    for first in range(0, len(read), _SENTENCES_SORTED_TOGETHER):
        part = read[first : first + _SENTENCES_SORTED_TOGETHER]
        alike = list(batches_by_length([len(lesson.pieces.ids) for lesson in part], size))
        rng.shuffle(alike)
        batches += [[part[at] for at in batch] for batch in alike]
    return batches


def _fine_tune(
    network: TaggerNetwork,
    batches: Sequence[Sequence[Lesson]],
    rate: float,
    mask_id: int,
    checkpoint: Checkpoint,
    progress: Progress,
) -> float:
    """Return the running loss at the end."""
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    network.eval()  # dropout is slow on a CPU; hidden pieces and stand-ins do its work
    network.encoder.set_attn_implementation("eager")
    network.encoder.get_input_embeddings().requires_grad_(False)
    new, old = [], []
    for name, parameter in network.named_parameters():
        if ".pooler." in name:
            parameter.requires_grad_(False)
        elif name.startswith("head.") or "token_type" in name:
            new.append(parameter)
        elif parameter.requires_grad:
            old.append(parameter)
    optimizer = torch.optim.AdamW([{"params": old}, {"params": new}], weight_decay=0.01, fused=True)
    running: float | None = None
    for step in range(checkpoint.restore(network, optimizer), len(batches)):
        progress(f"Fine-tuning, loss {running or 0:.3f}", step, len(batches))
        done = (step + 0.5) / len(batches)
        for group, peak in zip(optimizer.param_groups, (rate, _NEW_WEIGHTS_RATE), strict=True):
            group["lr"] = peak * min(done / _WARM_UP_SHARE, 1 - done)
        with fast_precision():
            loss = _loss(network, batches[step], mask_id, np.random.default_rng(step))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(old + new, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        running = loss.item() if running is None else 0.99 * running + 0.01 * loss.item()
        checkpoint.save_when_due(network, optimizer)
    return running or 0.0


def _loss(
    network: TaggerNetwork, batch: Sequence[Lesson], mask_id: int, rng: np.random.Generator
) -> Any:
    """For each word, summed over the classes that its corpus marks."""
    arrays = model_inputs([lesson.pieces for lesson in batch])
    arrays["input_ids"][rng.random(arrays["input_ids"].shape) < _HIDDEN_PIECES] = mask_id
    tags = np.concatenate([lesson.tags for lesson in batch])
    means = np.zeros((len(tags), *arrays["input_ids"].shape), np.float32)
    words = (
        (row, w) for row, lesson in enumerate(batch) for w in pairwise(lesson.pieces.word_starts)
    )
    for word, (row, (first, last)) in enumerate(words):
        means[word, row, first:last] = 1 / (last - first)
    device = network.head.weight.device
    logits, _ = network(**{name: torch.from_numpy(a).to(device) for name, a in arrays.items()})
    by_word = torch.from_numpy(means).to(device).flatten(1) @ logits.flatten(0, 1).float()
    return functional.cross_entropy(
        by_word.view(-1, len(TAGS)).float(),
        torch.from_numpy(tags).to(device).flatten(),
        ignore_index=UNKNOWN,
        reduction="sum",
    ) / len(tags)
