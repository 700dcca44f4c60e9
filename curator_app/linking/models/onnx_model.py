"""A BERT-like model in a folder: `model.onnx`, `tokenizer.json` and an optional `model.json`."""

from __future__ import annotations

import hashlib
import json
import math
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from curator_app.errors import InputError
from curator_app.linking.arrays import Floats, Ints
from curator_app.progress import Progress, silent

WEIGHTS, TOKENIZER, DESCRIPTION = "model.onnx", "tokenizer.json", "model.json"
MOST_TOKENS = 64
_TOKENS_PER_BATCH = 1024
_MOST_PADDING = 16
"""Tokens of padding that cost about as much as starting another batch."""
_TEXTS_PER_ROUND = 8192

Text = str | tuple[str, str]


class OnnxModel:
    """Loads on first use, and runs texts in batches of similar length."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for name in (WEIGHTS, TOKENIZER):
            if not (folder / name).is_file():
                raise InputError(folder, f"holds no {name}. Give a folder made by `curator train`.")
        try:
            described = folder / DESCRIPTION
            self.description: dict[str, Any] = (
                json.loads(described.read_bytes()) if described.exists() else {}
            )
        except ValueError as error:
            raise InputError(described, "is damaged. Train or export the model again.") from error

    @cached_property
    def checksum(self) -> str:
        with (self.folder / WEIGHTS).open("rb") as weights:
            return hashlib.file_digest(weights, "sha256").hexdigest()

    @property
    def session(self) -> Any:
        """The onnxruntime session."""
        return self._loaded[0]

    @property
    def tokenizer(self) -> Any:
        """The tokenizer, which truncates to `MOST_TOKENS` and does not pad."""
        return self._loaded[1]

    def batches(
        self, texts: Sequence[Text], task: str = "", progress: Progress = silent
    ) -> Iterator[tuple[Ints, Floats, dict[str, Ints]]]:
        """Yield positions in `texts`, the model's output for them, and its inputs."""
        session, tokenizer = self._loaded
        wanted = {entry.name for entry in session.get_inputs()}
        done = 0
        for first in range(0, len(texts), _TEXTS_PER_ROUND):
            encoded = tokenizer.encode_batch_fast(list(texts[first : first + _TEXTS_PER_ROUND]))
            for batch in by_length([len(tokens) for tokens in encoded]):
                progress(task, done, len(texts))
                inputs = padded([encoded[at] for at in batch])
                output = session.run(None, {name: inputs[name] for name in wanted})[0]
                done += len(batch)
                yield first + np.array(batch), output, inputs

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("CURATOR_THREADS", "0"))
        # Waiting threads would otherwise spin on the cores that the window needs.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            session = onnxruntime.InferenceSession(
                self.folder / WEIGHTS, options, providers=["CPUExecutionProvider"]
            )
            tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER))
        except Exception as error:  # neither library has a common error class
            raise InputError(
                self.folder, f"holds a damaged model ({error}). Train or export it again."
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(MOST_TOKENS)
        return session, tokenizer


def by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Batches of positions with similar lengths, so that little is spent on padding."""
    batch: list[int] = []
    tokens = 0
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        tokens += lengths[position]
        with_padding = (len(batch) + 1) * lengths[position]
        if batch and with_padding > min(_TOKENS_PER_BATCH, tokens + _MOST_PADDING):
            yield batch
            batch, tokens = [], lengths[position]
        batch.append(position)
    if batch:
        yield batch


def padded(encodings: Sequence[Any], multiple: int = 1) -> dict[str, Ints]:
    """The three inputs of a BERT. Padding is masked, so its token does not matter."""
    shape = (len(encodings), math.ceil(max(map(len, encodings)) / multiple) * multiple)
    ids, types, mask = (np.zeros(shape, np.int64) for _ in range(3))
    for row, encoding in enumerate(encodings):
        ids[row, : len(encoding)] = encoding.ids
        types[row, : len(encoding)] = encoding.type_ids
        mask[row, : len(encoding)] = 1
    return {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
