"""Training BioSyn: raise the summed probability of the right names among each mention's top 20."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
import torch
from transformers import AutoModel

from curator_app.errors import CuratorError
from curator_app.linking.arrays import Flags, Floats, Ints, best_first
from curator_app.linking.methods.published.characters import Characters, fit_characters
from curator_app.linking.methods.published.lookup import labelled_texts
from curator_app.linking.methods.published.model_files import save_model
from curator_app.linking.methods.published.names import NameScope
from curator_app.linking.models.onnx_model import MOST_TOKENS, padded
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.progress import Progress, silent, tracked
from curator_app.training.export import export_encoder
from curator_app.training.libraries import load_pretrained
from curator_app.training.precision import fast_precision
from curator_app.training.request import TrainingRequest, TrainingSource

BASE = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS, LEARNING_RATE, BATCH_SIZE = 3, 5e-5, 16
CANDIDATES = 20
SCALE = 20.0
"""Unit vectors' inner products lie within ±1, too close together for a softmax to tell apart."""
FIRST_WEIGHT, WEIGHT_LEARNING_RATE = 0.25, 2e-3
TEXTS_PER_PASS = 48
MENTIONS_PER_BLOCK = 128


@dataclass(frozen=True)
class Task:
    """One source's distinct mentions, and the names that they are compared with."""

    mentions: list[str]
    answers: list[list[int]]
    names: list[str]
    rows: Ints
    itself: list[int | None]
    """For a synonym that plays a mention, its own place among the names."""


@dataclass(frozen=True)
class Candidates:
    """The names that each training mention is scored against."""

    mention: str
    names: list[str]
    sparse: Floats
    right: Flags


class _Encoder:
    def __init__(self, base: str) -> None:
        self.model, self.tokenizer = load_pretrained(AutoModel, base)
        self.model.eval()  # no dropout: it is slow on a CPU
        self.model.set_attn_implementation("eager")  # the quicker one in bfloat16 on a CPU
        self.model.get_input_embeddings().requires_grad_(False)

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Any:
        encoded = self.tokenizer(list(texts), truncation=True, max_length=MOST_TOKENS).encodings
        shortest_first = np.argsort(list(map(len, encoded)), kind="stable")
        pooled = []
        with fast_precision():
            for first in tracked(range(0, len(texts), TEXTS_PER_PASS), "Embedding names", progress):
                batch = shortest_first[first : first + TEXTS_PER_PASS]
                # torch compiles a bfloat16 kernel for each shape, so repeats fill an odd batch.
                filled = np.resize(batch, len(batch) + -len(batch) % 8)
                inputs = padded([encoded[at] for at in filled], multiple=2)
                ids, mask = (
                    torch.from_numpy(inputs[name]) for name in ("input_ids", "attention_mask")
                )
                states = self.model(input_ids=ids, attention_mask=mask)[0]
                pooled.append((states.float() * mask[..., None]).sum(dim=1)[: len(batch)])
        order = torch.from_numpy(np.argsort(shortest_first))
        return torch.nn.functional.normalize(torch.cat(pooled)[order], dim=1)


def train(request: TrainingRequest) -> dict[str, Any]:
    """Fine-tune an encoder as BioSyn does, and return a summary."""
    progress, seed = request.context.progress, request.settings.seed
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    preprocessing = request.settings.preprocessing or Preprocessing()
    tasks = [_task(source, preprocessing, random, progress) for source in request.sources]
    tasks = [task for task in tasks if task.mentions and task.names]
    if not tasks:
        raise CuratorError(
            "There is nothing to learn from: no labelled mention has a concept of the ontology. "
            "Give labelled documents, or ask for some of the ontology's synonyms."
        )
    fitted = fit_characters([name for task in tasks for name in task.names])
    characters = Characters(fitted)
    base, epochs = request.base or BASE, request.epochs or EPOCHS
    encoder = _Encoder(base)
    weight = torch.tensor(FIRST_WEIGHT, requires_grad=True)
    rate = request.learning_rate or LEARNING_RATE
    optimizer = torch.optim.AdamW(
        [
            {
                "params": [
                    parameter for parameter in encoder.model.parameters() if parameter.requires_grad
                ]
            },
            {"params": [weight], "lr": WEIGHT_LEARNING_RATE, "weight_decay": 0},
        ],
        lr=rate,
        fused=True,
    )
    size = request.batch_size or BATCH_SIZE
    losses = []
    for epoch in range(epochs):
        lists = [each for task in tasks for each in retrieve(task, encoder, characters, progress)]
        if not lists:
            raise CuratorError(
                f"No mention has a right name among its {CANDIDATES} candidates, so there is "
                "nothing to learn. Check that the labels belong to this ontology."
            )
        batches = np.array_split(random.permutation(len(lists)), -(-len(lists) // size))
        epoch_losses = []
        for step, batch in enumerate(tracked(batches, f"Epoch {epoch + 1} of {epochs}", progress)):
            optimizer.param_groups[0]["lr"] = rate * (1 - (epoch + step / len(batches)) / epochs)
            loss = _batch_loss([lists[at] for at in batch], encoder, weight)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            epoch_losses.append(loss.item())
        losses.append(fmean(epoch_losses))
    progress("Exporting", 0, 0)
    errors = export_encoder(encoder.model, encoder.tokenizer, request.out)
    save_model(request.out, "biosyn", {**fitted, "weight": weight.detach().numpy()})
    mentions = sum(len(task.mentions) for task in tasks)
    return {"base": base, "mentions": mentions, "losses": losses, "weight": weight.item(), **errors}


def retrieve(
    task: Task, encoder: Any, characters: Characters, progress: Progress
) -> list[Candidates]:
    """Each mention's candidates, half by each score. One with no right name teaches nothing."""
    with torch.no_grad():
        names = encoder.embed(task.names, progress).numpy()
        mentions = encoder.embed(task.mentions).numpy()
    sparse_names = characters.embed(task.names)
    lists = []
    for first in tracked(range(0, len(mentions), MENTIONS_PER_BLOCK), "Retrieving", progress):
        block = slice(first, first + MENTIONS_PER_BLOCK)
        by_encoder = mentions[block] @ names.T
        by_characters = (sparse_names @ characters.embed(task.mentions[block]).toarray().T).T
        for at, (dense, sparse) in enumerate(zip(by_encoder, by_characters, strict=True), first):
            chosen: dict[int, None] = {}
            for scores, total in ((sparse, CANDIDATES // 2), (dense, CANDIDATES)):
                for place in best_first(scores, CANDIDATES + 1).tolist():
                    if len(chosen) < total and place != task.itself[at]:
                        chosen[place] = None
            places = list(chosen)
            right = np.isin(task.rows[places], task.answers[at])
            if right.any():
                texts = [task.names[place] for place in places]
                lists.append(Candidates(task.mentions[at], texts, sparse[places], right))
    return lists


def marginal_loss(scores: Any, right: Any) -> Any:
    """Minus the log of the probability that the softmax gives to all the right names together."""
    return scores.logsumexp(0) - scores[right].logsumexp(0)


def _batch_loss(batch: Sequence[Candidates], encoder: _Encoder, weight: Any) -> Any:
    texts = dict.fromkeys(text for each in batch for text in (each.mention, *each.names))
    places = {text: place for place, text in enumerate(texts)}
    vectors = encoder.embed(list(texts))
    losses = []
    for each in batch:
        dense = vectors[[places[name] for name in each.names]] @ vectors[places[each.mention]]
        scores = SCALE * (dense + weight * torch.from_numpy(each.sparse))
        losses.append(marginal_loss(scores, torch.from_numpy(each.right)))
    return torch.stack(losses).mean()


def _task(
    source: TrainingSource,
    preprocessing: Preprocessing,
    random: np.random.Generator,
    progress: Progress,
) -> Task:
    ontology = source.ontology
    labelled = (labelled_texts(document, preprocessing, ontology) for document in source.documents)
    examples = sorted({example for each in labelled for example in each})
    has_synonyms = np.diff(ontology.name_starts)[ontology.name_rows] > 1
    synonyms = random.permutation(np.flatnonzero(has_synonyms))[: source.synonyms]
    own: list[int | None] = [None] * len(examples)
    examples += [
        (preprocessing.clean(ontology.names[number]), (ontology.ids[ontology.name_rows[number]],))
        for number in synonyms
    ]
    mentions = [text for text, _ in examples]
    scope = NameScope(ontology, progress)
    numbers = scope.numbers(
        tracked(mentions, "Choosing names", progress),
        (concept for _, concepts in examples for concept in concepts),
    )
    return Task(
        mentions,
        [[ontology.row(concept) or 0 for concept in concepts] for _, concepts in examples],
        list(map(preprocessing.clean, scope.texts(numbers))),
        ontology.name_rows[numbers],
        own + np.searchsorted(numbers, synonyms).tolist(),
    )
