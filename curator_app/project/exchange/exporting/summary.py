"""The table that says which paper mentions which concept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from curator_app.corpus.literature.pdf.pages import page_at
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
    "finished", "curators", "unchecked", "example_section", "example_heading", "example_page",
    "example_chosen", "comments",
)  # fmt: skip

_BEST_EXAMPLES: tuple[SectionKind, ...] = ("abstract", "body", "caption", *get_args(SectionKind))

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
    # After a merge, each of several colleagues may have chosen one.
    examples = [state for state in states if state.quoted] or [best]
    pages = [page_at(document.pages, state.start) or "" for state in examples]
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
        "|".join(sentence_around(document.text, (state.start, state.end)) for state in examples),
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
        "|".join(kinds[state.id] for state in examples) if document.sections else "",
        "|".join(document.heading_at(state.start) for state in examples),
        pages[0] if len(set(pages)) == 1 else "|".join(map(str, pages)),
        "yes" if examples[0].quoted else "no",
        "|".join(dict.fromkeys(state.comment for state in states if state.comment)),
    ]


def _doubts(uses: Sequence[Use], request: ExportRequest) -> str:
    return _commonest_first(filter(None, (request.unsettled.why(state) for state, _ in uses)))


def _commonest_first(values: Iterable[str]) -> str:
    return "|".join(value for value, _ in Counter(values).most_common())
