"""A BERT made ready to judge a pair: two outputs, a mark on shared tokens, and no idle work."""

from __future__ import annotations

from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from curator_app.training.libraries import load_pretrained

FIT, BROADER = 0, 1
"""The outputs, both log-odds."""
_TOKEN_TYPES = 4
"""The mention's and the concept's, and the same two for a token that the other side has too."""


def load_network(base: str, layers: int | None) -> tuple[Any, Any]:
    """The model, cut to its first `layers`, and its tokenizer."""
    depth = {"num_hidden_layers": layers} if layers else {}
    model, tokenizer = load_pretrained(
        AutoModelForSequenceClassification,
        base,
        num_labels=2,
        ignore_mismatched_sizes=True,
        **depth,
    )
    if model.config.model_type == "bert":
        _mark_shared_tokens(model)
        # Only the first token's state is read, so the last layer need not finish the others.
        model.bert.encoder.layer[-1].attention.output.register_forward_pre_hook(
            lambda _, inputs: tuple(states[:, :1] for states in inputs)
        )
    return model, tokenizer


def _mark_shared_tokens(model: Any) -> None:
    """A small model would spend most of a short training on learning to see equal words."""
    embeddings = model.bert.embeddings
    types = embeddings.token_type_embeddings.weight.data
    if len(types) != _TOKEN_TYPES:
        marked = types[:2] + types.std() * torch.randn(types.shape[1])
        embeddings.token_type_embeddings = torch.nn.Embedding.from_pretrained(
            torch.cat([types[:2], marked]), freeze=False
        )
        model.config.type_vocab_size = _TOKEN_TYPES

    def with_marks(_: Any, __: Any, inputs: dict[str, Any]) -> tuple[tuple[()], dict[str, Any]]:
        ids, sides = inputs["input_ids"], inputs["token_type_ids"]
        across = (ids[:, :, None] == ids[:, None]) & (sides[:, :, None] != sides[:, None])
        return (), inputs | {"token_type_ids": sides + 2 * across.long().amax(2)}

    model.register_forward_pre_hook(with_marks, with_kwargs=True)
