"""Half precision, where the processor is quicker with it."""

from __future__ import annotations

from typing import Any

import torch


def fast_precision() -> Any:
    """A context in which matrix products use bfloat16, if the CPU has instructions for it."""
    native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=native)
