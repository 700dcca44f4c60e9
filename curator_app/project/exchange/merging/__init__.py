"""Bringing in a colleague's copy: what is new in its log, weighed against what changed here."""

from curator_app.project.exchange.merging.merger import Merged, disagreements, merge

__all__ = ["Merged", "disagreements", "merge"]
