"""The features of each candidate, one module for each source of evidence."""

from curator_app.linking.arrays import AnyArray

Evidence = dict[str, AnyArray | float]
"""Features by name: a value for each candidate of a batch, or one for all. Most are 0 to 1."""
