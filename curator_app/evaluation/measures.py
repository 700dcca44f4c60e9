"""Scores for one mention. Equations are numbered as in Ferré and Langlais (2023)."""

from __future__ import annotations

from collections.abc import Collection, Sequence


def strict_accuracy(predicted: Sequence[str], gold: Collection[str]) -> float:
    """Equation 1, which knows one prediction only: the first must be a right concept."""
    if not predicted:
        return float(not gold)
    return float(predicted[0] in gold)


def hit_at(proposed: Sequence[str], gold: Collection[str], k: int) -> bool:
    """Equation 2: a right concept is among the first k proposals."""
    return any(concept in gold for concept in proposed[:k])


def leads_right(predicted: Sequence[str], proposed: Sequence[str], gold: Collection[str]) -> bool:
    """What Enter accepts is right: the first proposal, or "No concept" if none is predicted."""
    return hit_at(proposed, gold, 1) if predicted else not gold


def share_found(predicted: Collection[str], gold: Collection[str]) -> float:
    """Equation 3: the share of the right concepts predicted. Extra predictions are free."""
    if not gold:
        return float(not predicted)
    return len(set(predicted) & set(gold)) / len(set(gold))


def accuracy(predicted: Collection[str], gold: Collection[str]) -> float:
    """Equation 4, which charges for each missing and each extra concept."""
    larger = max(len(set(predicted)), len(set(gold)))
    return len(set(predicted) & set(gold)) / larger if larger else 1.0


def lenient_accuracy(predicted: Collection[str], parts: Sequence[Collection[str]]) -> float:
    """BioSyn's accuracy: every part of a composite is found, each by any one of its concepts."""
    if not any(parts):
        return float(not predicted)
    return float(all(not set(part).isdisjoint(predicted) for part in parts))
