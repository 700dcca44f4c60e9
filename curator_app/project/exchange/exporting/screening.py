"""The table that says of each paper whether it was included, by whom and why."""

from __future__ import annotations

from dataclasses import dataclass

from curator_app.files.text import counted
from curator_app.project.decisions.screening import screening_in_words
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.papers.screening_counts import screening_counts
from curator_app.project.storage.documents import citations, document_states, paper_ids

_CITED = ("title", "year", "journal", "pmid", "pmcid", "doi")
HEADER = ("document", *_CITED, "screening", "reason", "curator", "time", "disagreement")


@dataclass(frozen=True)
class ExportedScreening(Exported):
    counts: str = ""

    def __str__(self) -> str:
        papers = counted(self.documents, "paper")
        return f"Wrote the screening of {papers} to {self.out}. The project has {self.counts}."


def export_screening(request: ExportRequest) -> Exported:
    """A row for each paper, the excluded and the unscreened too, in the order of import."""
    project = request.project
    cited, states = citations(project), document_states(project, paper_ids(project)).values()
    rows = [
        [
            state.id,
            *(getattr(cited[state.id], name) or "" for name in _CITED),
            state.screening,
            state.reason,
            *((state.curator, state.time) if state.decided else ("", "")),
            screening_in_words(state) if state.disputes else "",
        ]
        for state in states
        if state.finished >= request.finished_only
    ]
    request.write_table(HEADER, rows)
    counts = str(screening_counts(project))
    return ExportedScreening(request.out, len(rows), 0, 0, len(rows), counts=counts)
