"""The failures of a project that a window answers in different ways."""

from pathlib import Path

from curator_app.errors import CuratorError, InputError


class ProjectDamaged(InputError):
    """The file cannot be read; a backup may be restored."""


class ProjectInUse(InputError):
    """Another window or command is writing to the project."""


class ProjectTooNew(InputError):
    """A later version of Curator wrote the file."""


class SaveFailed(InputError):
    """The disk refused a write. The project is as it was before the action."""


class ProjectReplaced(SaveFailed):
    """The file was replaced, moved or deleted while open, so the project takes no more writes."""

    def __init__(self, file: object, problem: str, rescue: Path | None = None) -> None:
        super().__init__(file, problem)
        self.rescue = rescue
        """The project that holds all that was saved, if one was needed and could be made."""


class AlreadyDecided(CuratorError):
    """The action would overwrite a decision, and nobody asked for that."""


class OntologyMissing(InputError):
    """The ontology file is no longer where the project last saw it."""
