"""The ranker: a small neural network that scores each candidate from its evidence."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from curator_app.linking.arrays import Floats

HIDDEN = (64, 32)


@dataclass(frozen=True)
class LabelledList:
    """A list's features with the answer: 1 for each right candidate, if any."""

    features: Floats
    target: Floats
    weight: float = 1.0
    any_will_do: bool = False
    """One of the right candidates is enough."""


@dataclass(frozen=True)
class Schedule:
    """How long and how fast a network is trained."""

    epochs: int
    rate: float
    pull: float
    """How strongly each step draws the weights back to where they started."""
    dropout: float = 0.1
    lists_per_step: int = 16


class Network:
    """Scores are log-odds against "none of these", so a weak list gets low chances throughout."""

    def __init__(self, weights: Sequence[Floats]) -> None:
        self.weights = list(weights)
        """A matrix and a bias for each layer."""

    @classmethod
    def untrained(cls, inputs: int, random: np.random.Generator) -> Network:
        sizes = (inputs, *HIDDEN, 1)
        weights = []
        for rows, columns in pairwise(sizes):
            weights += [random.normal(0, rows**-0.5, (rows, columns)), np.zeros(columns)]
        return cls([layer.astype(np.float32) for layer in weights])

    def scores(self, features: Floats) -> Floats:
        return self._layers(features)[-1][:, 0]

    def trained(
        self,
        labelled_lists: Sequence[LabelledList],
        schedule: Schedule,
        random: np.random.Generator,
        on_epoch: Callable[[], None],
    ) -> Network:
        """A copy, taught by Adam to lower the cross-entropy of each list's softmax."""
        network = Network([layer.copy() for layer in self.weights])
        means = [np.zeros_like(layer) for layer in self.weights]
        squares = [np.zeros_like(layer) for layer in self.weights]
        firsts = range(0, len(labelled_lists), schedule.lists_per_step)
        step, steps = 0, schedule.epochs * len(firsts)
        for _ in range(schedule.epochs):
            on_epoch()
            order = random.permutation(len(labelled_lists))
            for first in firsts:
                batch = [
                    labelled_lists[at] for at in order[first : first + schedule.lists_per_step]
                ]
                rate = schedule.rate * (1 - step / steps)
                step += 1
                gradients = network._gradients(batch, schedule.dropout, random)
                for weights, start, gradient, mean, square in zip(
                    network.weights, self.weights, gradients, means, squares, strict=True
                ):
                    mean += 0.1 * (gradient - mean)
                    square += 0.01 * (gradient * gradient - square)
                    size = np.sqrt(square / (1 - 0.99**step)) + 1e-4
                    weights -= rate * (mean / size + schedule.pull * (weights - start))
        return network

    def _layers(self, features: Floats, kept: Floats | None = None) -> list[Floats]:
        layers = [features]
        for matrix, bias in zip(self.weights[::2], self.weights[1::2], strict=True):
            layer = layers[-1] @ matrix
            layer += bias
            layers.append(np.maximum(layer, 0, out=layer) if len(bias) > 1 else layer)
            if kept is not None and len(layers) == 2:
                layers[-1] *= kept
        return layers

    def _gradients(
        self, batch: Sequence[LabelledList], dropout: float, random: np.random.Generator
    ) -> list[Floats]:
        sizes = np.array([len(labelled.target) for labelled in batch])
        begins = np.cumsum(sizes) - sizes
        # A list's candidates lose the same units, so that they stay comparable.
        kept = (random.random((len(batch), HIDDEN[0])) >= dropout) / np.float32(1 - dropout)
        kept = np.repeat(kept, sizes, axis=0)
        layers = self._layers(np.concatenate([labelled.features for labelled in batch]), kept)
        odds = np.exp(np.clip(layers[-1][:, 0], -40, 40))
        chances = odds / np.repeat(1 + np.add.reduceat(odds, begins), sizes)
        weights = np.repeat([labelled.weight / len(batch) for labelled in batch], sizes)
        targets = np.concatenate([labelled.target for labelled in batch])
        targets = targets * np.where(np.repeat([b.any_will_do for b in batch], sizes), odds, 1)
        targets /= np.repeat(np.maximum(np.add.reduceat(targets, begins), 1e-30), sizes)
        error = (weights * (chances - targets)).astype(np.float32)[:, None]
        gradients: list[Floats] = []
        for depth in reversed(range(len(layers) - 1)):
            gradients[:0] = [layers[depth].T @ error, error.sum(axis=0)]
            if depth:
                error = (error @ self.weights[2 * depth].T) * (layers[depth] > 0)
                error = error * kept if depth == 1 else error
        return gradients


def chances_of(scores: Floats) -> Floats:
    """Each candidate's chance of being right; what is left of 1 belongs to none of them."""
    shift = max(float(scores.max()), 0.0)
    odds = np.exp(scores.astype(np.float64) - shift)
    chances: Floats = odds / (np.exp(-shift) + odds.sum())
    return chances
