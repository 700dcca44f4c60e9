"""The project file: documents, proposals, the log of decisions, reports and export."""

from curator_app.project.failures import (
    AlreadyDecided,
    ProjectDamaged,
    ProjectInUse,
    ProjectTooNew,
    SaveFailed,
)
from curator_app.project.mentions import MentionState
from curator_app.project.store import Project

__all__ = [
    "AlreadyDecided",
    "MentionState",
    "Project",
    "ProjectDamaged",
    "ProjectInUse",
    "ProjectTooNew",
    "SaveFailed",
]
