"""The table that says which paper mentions which concept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from curator_app.corpus.model import Document, SectionKind
from curator_app.corpus.sentences import sentence_around
from curator_app.progress import tracked
from curator_app.project.exchange.exporting.documents import ConceptLookup, warn_of_doubts
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.storage.concepts import KnownConcept
from curator_app.project.storage.mentions import Link, MentionState
from curator_app.project.storage.sheet_rows import documents_or_rows

HEADER = (
    "document", "title", "type", "concept", "label", "mentions", "match", "texts", "sections",
    "example", "ontology", "ontology_version", "year", "journal", "pmid", "pmcid", "doi",
    "finished", "curators", "unchecked",
)  # fmt: skip

_BEST_EXAMPLES: tuple[SectionKind, ...] = (
    "abstract", "body", "caption", "title", "table", "references",
)  # fmt: skip

Use = tuple[MentionState, Link]


def export_summary(request: ExportRequest) -> Exported:
    """A row for each document and accepted concept, in the order of their first mention."""
    states = request.mentions()
    accepted = [state for state in states if state.status == "accepted"]
    uses: dict[str, dict[KnownConcept, list[Use]]] = {}
    concepts = ConceptLookup(request.project)
    for state in accepted:
        for link in state.links:
            of_document = uses.setdefault(state.document, {})
            of_document.setdefault(concepts.of(link), []).append((state, link))
    documents = documents_or_rows(request.project, uses)
    rows = [
        _row(document, concept, used) + ([_doubts(used, request)] if request.everything else [])
        for document in tracked(documents, "Exporting", request.progress)
        for concept, used in uses[document.id].items()
    ]
    request.write_table((*HEADER, "unsettled") if request.everything else HEADER, rows)
    warn_of_doubts(accepted, request)
    left_out = len(states) - len(accepted)
    return Exported(request.out, len(documents), len(accepted), left_out, len(rows))


def _row(document: Document, concept: KnownConcept, uses: Sequence[Use]) -> list[str | int]:
    states, cited = [state for state, _ in uses], document.citation
    kinds = {state.id: document.kind_at(state.start) for state in states}
    best = min(states, key=lambda state: (state.unchecked, _BEST_EXAMPLES.index(kinds[state.id])))
    return [
        document.id,
        cited.title,
        _commonest_first(state.type for state in states),
        concept.id,
        concept.label,
        len(states),
        _commonest_first(link.match for _, link in uses),
        _commonest_first(" ".join(state.text.split()) for state in states),
        "|".join(dict.fromkeys(kinds.values())) if document.sections else "",
        sentence_around(document.text, (best.start, best.end)),
        concept.ontology_name,
        concept.version,
        cited.year or "",
        cited.journal,
        cited.pmid,
        cited.pmcid,
        cited.doi,
        "yes" if document.finished else "no",
        _commonest_first(state.curator for state in states),
        sum(state.unchecked for state in states),
    ]


def _doubts(uses: Sequence[Use], request: ExportRequest) -> str:
    return _commonest_first(filter(None, (request.unsettled.why(state) for state, _ in uses)))


def _commonest_first(values: Iterable[str]) -> str:
    return "|".join(value for value, _ in Counter(values).most_common())
