"""A BERT with one set of tags for each class."""

from __future__ import annotations

from typing import Any

import torch

from curator_app.finding.tagging.pieces import SHAPES
from curator_app.finding.words import OUTSIDE, TAGS


class TaggerNetwork(torch.nn.Module):  # type: ignore[misc,unused-ignore]
    """Gives each piece its tags' logits, and its vector from the middle of the encoder."""

    def __init__(self, encoder: Any, classes: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = torch.nn.Linear(encoder.config.hidden_size, classes * len(TAGS))
        with torch.no_grad():
            self.head.bias.view(classes, -1)[:, OUTSIDE] = 4.0  # most words are no mention
        segments = getattr(encoder.embeddings, "token_type_embeddings", None)
        self.reads_shapes = segments is not None
        if segments is not None and segments.num_embeddings != SHAPES:
            encoder.embeddings.token_type_embeddings = torch.nn.Embedding.from_pretrained(
                segments.weight[:1].detach().repeat(SHAPES, 1), freeze=False
            )
            encoder.config.type_vocab_size = SHAPES

    def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any) -> tuple[Any, Any]:
        shapes = {"token_type_ids": token_type_ids} if self.reads_shapes else {}
        layers = self.encoder(
            input_ids=input_ids, attention_mask=attention_mask, output_hidden_states=True, **shapes
        ).hidden_states
        # The top layers keep little but the classes, and a new type needs the rest.
        return self.head(layers[-1]), layers[len(layers) // 2]
