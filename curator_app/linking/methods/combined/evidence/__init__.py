"""The features of each candidate, one module for each source of evidence."""

from typing import Any

from numpy.typing import NDArray

Evidence = dict[str, NDArray[Any] | float]
"""Features by name: one value per candidate, or one for them all. Most lie between 0 and 1."""
