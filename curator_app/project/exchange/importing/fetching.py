"""Fetching papers straight into a project, a batch at a time, so that a stop loses none."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from curator_app.corpus.fetching.papers import FetchedBatch
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage.store import Store


@dataclass
class Fetched:
    """What a fetch brought. As text, it is a sentence for the user."""

    fetched: int = 0
    documents: int = 0
    mentions: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    """Why, for each id that did not come."""

    def __str__(self) -> str:
        added = f"{counted(self.documents, 'document')} and {counted(self.mentions, 'mention')}"
        return f"Fetched {counted(self.fetched, 'paper')}. Added {added}."


def import_batches(project: Store, batches: Iterable[FetchedBatch], notices: Notices) -> Fetched:
    """If it is cut short, `notices` says what is kept and what had failed."""
    total = Fetched()
    try:
        for batch in batches:
            total.failed |= batch.failed
            if batch.documents:
                imported = import_documents(project, batch.documents, notices=notices)
                total.fetched += len(batch.documents)
                total.documents += imported.documents
                total.mentions += imported.mentions
    except BaseException:
        for id, reason in total.failed.items():
            notices.note(f"{id} failed: {reason}")
        if total.documents:
            kept = counted(total.documents, "paper")
            notices.note(f"Stopped. The project keeps the {kept} added.")
        raise
    return total
