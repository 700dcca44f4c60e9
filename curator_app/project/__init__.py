"""The project file: documents, proposals, the log of decisions, reports and export."""

from curator_app.project.storage.file.failures import (
    AlreadyDecided,
    ProjectDamaged,
    ProjectInUse,
    ProjectReplaced,
    ProjectTooNew,
    SaveFailed,
)
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store

__all__ = [
    "AlreadyDecided",
    "MentionState",
    "ProjectDamaged",
    "ProjectInUse",
    "ProjectReplaced",
    "ProjectTooNew",
    "SaveFailed",
    "Store",
]
