"""Training C-Norm, on labelled mentions and on every name of the ontology."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from curator_app.errors import CuratorError
from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.methods.published import concept_space
from curator_app.linking.methods.published.lookup import labelled_texts
from curator_app.linking.methods.published.model_files import save_model
from curator_app.linking.methods.published.names import NameScope
from curator_app.linking.methods.published.word_vectors import (
    WordVectors,
    file_checksum,
    read_vectors,
    train_vectors,
)
from curator_app.linking.text.preprocessing import NO_PREPROCESSING
from curator_app.ontology.strings import Arrays
from curator_app.progress import Progress, tracked
from curator_app.training.request import TrainingRequest, TrainingSource

EPOCHS, LEARNING_RATE, BATCH_SIZE = 5, 1e-2, 256
OUTPUT_RATE = 1e-3
"""As a share of the filters' rate: the output weights are that much smaller."""
FILTERS = 3000
RIDGE, WHITENING_FLOOR = 5e-3, 5e-3
"""As shares of the mean variance."""

EncodedMention = tuple[list[int], int]
"""The rows of a text's word vectors, and its concept's row."""


class CNormNetwork(torch.nn.Module):  # type: ignore[misc,unused-ignore]
    """Projects a mention's word vectors into the space of concepts."""

    def __init__(self, width: int, concepts: int) -> None:
        super().__init__()
        self.mean = torch.nn.Linear(width, concepts)
        self.convolution = torch.nn.Linear(width, FILTERS)  # of width 1: it sees one word at a time
        self.pooled = torch.nn.Linear(FILTERS, concepts)
        torch.nn.init.normal_(self.convolution.weight)

    def features(self, words: Any, present: Any) -> tuple[Any, Any]:
        """`words` is padded by repeating each mention's first word, which no maximum notices."""
        means = (words * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)
        pooled = self.convolution(words).amax(dim=1)
        return means, torch.nn.functional.leaky_relu(pooled, concept_space.LEAK)

    def forward(self, words: Any, present: Any) -> Any:
        means, activated = self.features(words, present)
        return (self.mean(means) + self.pooled(activated)) / 2


class _Batches:
    """Padded batches of whitened word vectors, with the concept vectors that they should give."""

    def __init__(self, examples: Sequence[EncodedMention], matrix: Floats, targets: Any) -> None:
        most = concept_space.MOST_WORDS
        padded = np.array([(words + words[:1] * most)[:most] for words, _ in examples])
        used, places = np.unique(padded, return_inverse=True)
        vectors = torch.from_numpy(matrix[used])
        self.whitening = _whitening(vectors)
        self._vectors = vectors @ self.whitening
        self._words = torch.from_numpy(places.reshape(padded.shape))
        self._lengths = torch.tensor([len(words) for words, _ in examples])
        self.targets = targets[[row for _, row in examples]]

    def __len__(self) -> int:
        return len(self._lengths)

    def inputs(self, batch: Ints) -> tuple[Any, Any]:
        lengths = self._lengths[batch]
        longest = int(lengths.max())
        return self._vectors[self._words[batch, :longest]], torch.arange(longest) < lengths[:, None]


def train(request: TrainingRequest) -> dict[str, Any]:
    """Train C-Norm, and return a summary."""
    if len(request.sources) != 1:
        raise CuratorError("A c-norm model belongs to one ontology. Train one for each.")
    source = request.sources[0]
    ontology = source.ontology
    concept_space.check_suitable(ontology)
    vectors, kept_vectors = _word_vectors(request, source)
    targets = concept_space.concept_vectors(ontology, list(ontology.ids))
    examples = _Batches(_examples(request, source, vectors), vectors.matrix, targets)
    torch.manual_seed(request.settings.seed)
    network = CNormNetwork(vectors.matrix.shape[1], len(ontology))
    _start_from_least_squares(network, examples, request.context.progress)
    losses = _descend(network, examples, request)
    with torch.no_grad():  # so that the saved network takes the vectors as they are
        for layer in (network.mean, network.convolution):
            layer.weight.copy_(layer.weight @ examples.whitening.T)
    weights = {name: value.half().numpy() for name, value in network.state_dict().items()}
    save_model(request.out, "c-norm", {**weights, **kept_vectors, **ontology.ids.to_arrays("axes")})
    return {"examples": len(examples), "concepts": len(ontology), "losses": losses}


def _whitening(vectors: Any) -> Any:
    """Evens out the variance. Skip-gram vectors of a small corpus lie along a few directions."""
    variances, directions = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    whitening = directions / (variances + WHITENING_FLOOR * variances.mean() + 1e-12).sqrt()
    return whitening / (vectors @ whitening).norm(dim=1).mean().clamp(min=1e-6)


def _start_from_least_squares(
    network: CNormNetwork, examples: _Batches, progress: Progress
) -> None:
    """Solve for the output layers, which descent alone would take many epochs to fit.

    Near zero, log-cosh is half the squared error, so this is close to its minimum.
    """
    width, count = network.mean.in_features, len(examples)
    size = width + FILTERS
    sums, gram = torch.zeros(size), torch.zeros(size, size)
    moments = torch.zeros(network.mean.out_features, size)
    blocks = np.array_split(np.arange(count), -(-count // BATCH_SIZE))
    with torch.no_grad():
        # Taking off a rough mean first keeps single precision from swallowing the variance.
        centre = torch.cat(network.features(*examples.inputs(blocks[0])), dim=1).mean(dim=0)
        for block in tracked(blocks, "Fitting the output layers", progress):
            features = torch.cat(network.features(*examples.inputs(block)), dim=1) - centre
            targets = examples.targets[block]
            touched = np.unique(targets.indices)
            sums += features.sum(dim=0)
            gram.addmm_(features.T, features)
            moments[touched] += torch.from_numpy(targets[:, touched].T @ features.numpy())
        mean_target = torch.from_numpy(examples.targets.mean(axis=0)).float()
        gram -= torch.outer(sums, sums / count)
        moments -= torch.outer(mean_target, sums)
        gram.diagonal().add_(RIDGE * gram.diagonal().mean() + 1e-3)
        weights = torch.cholesky_solve(moments.T, torch.linalg.cholesky(gram)).T
        bias = mean_target - weights @ (centre + sums / count)
        # Doubled, since the two branches are averaged.
        for layer, part in (
            (network.mean, weights[:, :width]),
            (network.pooled, weights[:, width:]),
        ):
            layer.weight.copy_(2 * part)
            layer.bias.copy_(bias)


def _descend(network: CNormNetwork, examples: _Batches, request: TrainingRequest) -> list[float]:
    """Nadam on the log-cosh loss. Gives each epoch's mean loss."""
    random = np.random.default_rng(request.settings.seed)
    rate, epochs = request.learning_rate or LEARNING_RATE, request.epochs or EPOCHS
    outputs = [*network.mean.parameters(), *network.pooled.parameters()]
    groups = [{"params": network.convolution.parameters()}, {"params": outputs}]
    optimizer = torch.optim.NAdam(groups, lr=rate)
    optimizer.param_groups[1]["lr"] *= OUTPUT_RATE
    steps = -(-len(examples) // (request.batch_size or BATCH_SIZE))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, epochs * steps)
    losses = []
    for epoch in range(epochs):
        batches, total = np.array_split(random.permutation(len(examples)), steps), 0.0
        for batch in tracked(batches, f"Epoch {epoch + 1} of {epochs}", request.context.progress):
            places = network(*examples.inputs(batch))
            errors = places.detach() - torch.from_numpy(examples.targets[batch].toarray())
            optimizer.zero_grad()
            places.backward(errors.tanh() / len(batch))  # the derivative of log-cosh is tanh
            optimizer.step()
            schedule.step()
            total += log_cosh(errors).sum().item()
        losses.append(total / len(examples))
    return losses


def log_cosh(errors: Any) -> Any:
    """C-Norm's loss."""
    return errors + torch.nn.functional.softplus(-2 * errors) - math.log(2)


def _word_vectors(request: TrainingRequest, source: TrainingSource) -> tuple[WordVectors, Arrays]:
    """The vectors, and what the model keeps of them: a file of gigabytes is only named."""
    path, progress = request.settings.vectors, request.context.progress
    if path:
        named = np.array([str(path.resolve()), file_checksum(path)])
        return read_vectors(path, source.ontology, progress), {"vectors_file": named}
    scope = NameScope(source.ontology, progress)
    vectors = train_vectors(
        source.ontology, scope, source.documents, request.settings.seed, progress
    )
    return vectors, vectors.arrays


def _examples(
    request: TrainingRequest, source: TrainingSource, vectors: WordVectors
) -> list[EncodedMention]:
    """Each labelled mention, and each name of the ontology."""
    ontology = source.ontology
    preprocessing = request.settings.preprocessing or NO_PREPROCESSING
    pairs = [
        (text, ontology.row(concept) or 0)
        for document in source.documents
        for text, concepts in labelled_texts(document, preprocessing, ontology)
        for concept in concepts
    ]
    pairs += zip(ontology.names, ontology.name_rows.tolist(), strict=True)
    examples = [
        (words, row) for text, row in pairs if (words := concept_space.content_words(text, vectors))
    ]
    if not examples:
        raise CuratorError(
            f"No word of {ontology.name} or of the mentions has a vector. Give other --vectors."
        )
    return examples
