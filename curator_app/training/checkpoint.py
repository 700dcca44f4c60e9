"""A training run's state in the cache, so that the same command goes on where it was stopped."""

from __future__ import annotations

import hashlib
import time
from typing import Any

from safetensors.torch import load_file, save_file

from curator_app.files.atomic import atomic_file
from curator_app.locations import cache_folder

SECONDS_BETWEEN_SAVES = 120


class Checkpoint:
    """A run's saved state, from which the same command resumes."""

    def __init__(self, *recipe: object) -> None:
        """`recipe` is everything that the run depends on."""
        name = hashlib.sha256(repr(recipe).encode()).hexdigest()[:20]
        self._path = cache_folder() / "training" / f"{name}.safetensors"
        self._saved = time.monotonic()

    def restore(self, model: Any, optimizer: Any) -> int:
        """Load the saved state, if any, and return the number of steps already made."""
        if not self._path.exists():
            return 0
        steps = 0
        for key, tensor in load_file(self._path).items():
            name, _, slot = key.partition("/")
            parameter = model.get_parameter(name)
            if not slot:
                parameter.data.copy_(tensor)
            else:
                optimizer.state[parameter][slot] = tensor.to(parameter.device).clone()
                steps = int(tensor) if slot == "step" else steps
        return steps

    def save_when_due(self, model: Any, optimizer: Any) -> None:
        if time.monotonic() - self._saved < SECONDS_BETWEEN_SAVES:
            return
        trained = {
            name: parameter
            for name, parameter in model.named_parameters()
            if parameter.requires_grad
        }
        tensors = {name: parameter.data for name, parameter in trained.items()}
        for name, parameter in trained.items():
            tensors |= {
                f"{name}/{slot}": tensor for slot, tensor in optimizer.state[parameter].items()
            }
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(self._path) as temporary:
            save_file(tensors, temporary)
        self._saved = time.monotonic()

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)
