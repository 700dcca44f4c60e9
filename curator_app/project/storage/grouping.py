"""Keeping the mentions' group keys in step with the rule that derives them."""

from __future__ import annotations

from curator_app.project.storage.tables import Tables


def regroup_if_outdated(project: Tables) -> None:
    """The first format keeps the keys that its mentions were imported with."""
