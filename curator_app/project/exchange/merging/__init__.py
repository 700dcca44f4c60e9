"""Bringing in a colleague's copy: its log joins ours, and `rule` says what then stands."""

from curator_app.project.exchange.merging.merger import Merged, disagreements, merge

__all__ = ["Merged", "disagreements", "merge"]
