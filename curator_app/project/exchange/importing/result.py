"""What an import says that it did."""

from __future__ import annotations

from dataclasses import dataclass, field

from curator_app.files.text import counted


@dataclass
class Imported:
    """What an import added. What it repaired or set aside is in its notices."""

    documents: int = 0
    mentions: int = 0
    suggested: int = 0
    validated: int = 0
    reference: int = 0
    statements: int = 0
    known_documents: int = 0
    changed_documents: list[str] = field(default_factory=list)
    """Ids that the project has with another text."""
    fuller_texts: int = 0
    """Papers whose text gave way to a fuller one."""
    new_texts: list[str] = field(default_factory=list)
    """The ids of the documents that were added, or given a fuller text."""
    values: int | None = None
    """Of a sheet, whose documents are rows and whose mentions are cells: its distinct values."""

    @property
    def added(self) -> str:
        if self.values is None:
            return f"{counted(self.documents, 'document')} and {counted(self.mentions, 'mention')}"
        return f"{counted(self.documents, 'row')} and {counted(self.values, 'value')}"

    def __str__(self) -> str:
        parts = [f"Added {self.added}."]
        mentions, documents = (
            ("Mentions", "Documents") if self.values is None else ("Cells", "Rows")
        )
        for number, phrase in (
            (self.suggested, f"{mentions} given suggestions"),
            (self.validated, f"{mentions} validated"),
            (self.reference, f"{mentions} given reference answers"),
            (self.statements, "Statements"),
            (self.known_documents, f"{documents} already in the project"),
            (self.fuller_texts, "Papers given a fuller text"),
            (len(self.changed_documents), "Documents whose text has changed"),
        ):
            parts += [f"{phrase}: {number:,}."] if number else []
        return " ".join(parts)
