"""Loading a Hugging Face model, with a clear word where it or the `train` extra is missing."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Any

from curator_app.errors import CuratorError


def require_train_extra() -> None:
    """Say what to install if the training libraries are missing."""
    missing = [name for name in ("torch", "transformers", "onnx") if find_spec(name) is None]
    if missing:
        raise CuratorError(
            f"Training needs {', '.join(missing)}. "
            'In Curator\'s folder, install them with: pip install ".[train]"'
        )


def load_pretrained(model_class: Any, name: str, **options: Any) -> tuple[Any, Any]:
    """The model, in float32, and its tokenizer, by hub name or folder."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = model_class.from_pretrained(name, dtype=torch.float32, **options)
        return model, transformers.AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise CuratorError(
            f"Cannot load the model {name}: {cause} Give a Hugging Face name or a model's folder."
        ) from error
