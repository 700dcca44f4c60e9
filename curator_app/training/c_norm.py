"""Training C-Norm, on labelled mentions and on every name of the ontology."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import torch

from curator_app.errors import CuratorError
from curator_app.linking.preprocessing import NO_PREPROCESSING
from curator_app.linking.published import concept_space
from curator_app.linking.published.lookup import labelled_texts
from curator_app.linking.published.model_files import save_model
from curator_app.linking.published.names import NameScope
from curator_app.linking.published.word_vectors import (
    WordVectors,
    file_checksum,
    read_vectors,
    train_vectors,
)
from curator_app.ontology.strings import Arrays
from curator_app.progress import tracked
from curator_app.training.precision import fast_precision
from curator_app.training.request import Source, TrainingRequest

EPOCHS, LEARNING_RATE, BATCH_SIZE = 80, 3e-3, 256
FILTERS = 1000


class Network(torch.nn.Module):  # type: ignore[misc,unused-ignore]
    def __init__(self, width: int, concepts: int) -> None:
        super().__init__()
        self.mean = torch.nn.Linear(width, concepts)
        self.convolution = torch.nn.Linear(width, FILTERS)  # of width 1: it sees one word at a time
        self.pooled = torch.nn.Linear(FILTERS, concepts)
        # Nearly every target is zero, so a start from zero saves epochs of unlearning noise.
        for parameter in (*self.mean.parameters(), *self.pooled.parameters()):
            torch.nn.init.zeros_(parameter)

    def forward(self, words: Any, present: Any) -> Any:
        """`words` is padded by repeating each mention's first word, which no maximum notices."""
        words = concept_space.WORD_LENGTH * words
        means = (words * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)
        pooled = self.convolution(words).amax(dim=1)
        activated = torch.nn.functional.leaky_relu(pooled, concept_space.LEAK)
        return (self.mean(means) + self.pooled(activated)) / 2


def train(request: TrainingRequest) -> dict[str, Any]:
    if len(request.sources) != 1:
        raise CuratorError("A c-norm model belongs to one ontology. Train one for each.")
    source, progress = request.sources[0], request.context.progress
    ontology = source.ontology
    concept_space.check_suitable(ontology)
    vectors, kept_vectors = _word_vectors(request, source)
    examples = _examples(request, source, vectors)
    words = np.array(
        [
            (each + each[:1] * concept_space.MOST_WORDS)[: concept_space.MOST_WORDS]
            for each, _ in examples
        ]
    )
    lengths = np.array([len(each) for each, _ in examples])
    rows = np.array([row for _, row in examples])
    targets = concept_space.concept_vectors(ontology, list(ontology.ids))

    torch.manual_seed(request.settings.seed)
    random = np.random.default_rng(request.settings.seed)
    network = Network(vectors.matrix.shape[1], len(ontology))
    rate, epochs = request.learning_rate or LEARNING_RATE, request.epochs or EPOCHS
    optimizer = torch.optim.NAdam(network.parameters(), lr=rate)
    steps = -(-len(examples) // (request.batch_size or BATCH_SIZE))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, epochs * steps)
    losses = []
    for epoch in range(epochs):
        batches = np.array_split(random.permutation(len(examples)), steps)
        for batch in tracked(batches, f"Epoch {epoch + 1} of {epochs}", progress):
            longest = lengths[batch].max()
            present = torch.from_numpy(np.arange(longest) < lengths[batch, None])
            with fast_precision():
                places = network(torch.from_numpy(vectors.matrix[words[batch, :longest]]), present)
            errors = places.detach() - torch.from_numpy(targets[rows[batch]].toarray())
            optimizer.zero_grad()
            places.backward(errors.tanh() / len(batch))  # the derivative of log-cosh is tanh
            optimizer.step()
            schedule.step()
        losses.append(log_cosh(errors).sum(dim=1).mean().item())
    weights = {name: value.half().numpy() for name, value in network.state_dict().items()}
    save_model(request.out, "c-norm", {**weights, **kept_vectors, **ontology.ids.to_arrays("axes")})
    return {"examples": len(examples), "concepts": len(ontology), "losses": losses}


def log_cosh(errors: Any) -> Any:
    return errors + torch.nn.functional.softplus(-2 * errors) - math.log(2)


def _word_vectors(request: TrainingRequest, source: Source) -> tuple[WordVectors, Arrays]:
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
    request: TrainingRequest, source: Source, vectors: WordVectors
) -> list[tuple[list[int], int]]:
    """The words of each mention and name, with its concept's row."""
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
