"""The project file: documents, proposals, the log of decisions, figures and export.

Other packages call the operations in the folders beside `storage`, and never import `storage`.
Here are the open project that those operations take, and the records and failures that they give.
"""

from curator_app.project.storage.concepts import ConceptKey, KnownConcept
from curator_app.project.storage.documents import DocumentState, Screening
from curator_app.project.storage.file.backups import Backup
from curator_app.project.storage.file.failures import (
    AlreadyDecided,
    ProjectDamaged,
    ProjectInUse,
    ProjectReplaced,
    ProjectTooNew,
    SaveFailed,
)
from curator_app.project.storage.finds import FIND
from curator_app.project.storage.mentions import (
    STANDING_FIELDS,
    Link,
    MentionState,
    Opinion,
    count_mentions,
    reading_place,
    same_shape,
    tally,
)
from curator_app.project.storage.rankings import MethodRanking, Prediction
from curator_app.project.storage.requested_terms import RequestedTerm, is_provisional
from curator_app.project.storage.settings import MethodChoice
from curator_app.project.storage.store import Store

__all__ = [
    "FIND",
    "STANDING_FIELDS",
    "AlreadyDecided",
    "Backup",
    "ConceptKey",
    "DocumentState",
    "KnownConcept",
    "Link",
    "MentionState",
    "MethodChoice",
    "MethodRanking",
    "Opinion",
    "Prediction",
    "ProjectDamaged",
    "ProjectInUse",
    "ProjectReplaced",
    "ProjectTooNew",
    "RequestedTerm",
    "SaveFailed",
    "Screening",
    "Store",
    "count_mentions",
    "is_provisional",
    "reading_place",
    "same_shape",
    "tally",
]
