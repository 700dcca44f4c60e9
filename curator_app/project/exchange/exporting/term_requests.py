"""The requested terms as a template for ROBOT, the tool with which OBO ontologies are edited."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from curator_app.corpus.sentences import sentence_around
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.project.exchange.exporting.documents import ConceptLookup
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.ontologies.term_requests import pending_terms
from curator_app.project.storage.bindings import list_bindings
from curator_app.project.storage.mentions import Link, MentionState
from curator_app.project.storage.requested_terms import RequestedTerm
from curator_app.project.storage.store import Store

MOST_EXAMPLES = 3
# ROBOT reads a column only if the second row gives it a template string.
_TEMPLATES = {
    "ID": "ID",
    "Label": "LABEL",
    "Parent": "SC %",
    "Parent label": "",
    "Definition": "A IAO:0000115",
    "Examples": "A IAO:0000112 SPLIT=|",
    "Texts": "",
    "Mentions": "",
    "Ontology": "",
    "Requested by": "",
    "Date": "",
}


def export_term_requests(request: ExportRequest) -> Exported:
    """A row for each term that no release has yet, with sentences in which it was accepted."""
    project = request.project
    if not (terms := pending_terms(project)):
        raise CuratorError("The project has no request for a new term that is still open.")
    uses: dict[str, list[MentionState]] = {id: [] for id in terms}
    for state in request.mentions():
        for id in filter(uses.__contains__, state.concepts):
            uses[id].append(state)
    parents = _Parents(project)
    names = {binding.key: binding.name for binding in list_bindings(project)}
    rows: list[Sequence[str | int]] = [
        (
            id,
            term.label,
            *parents.cells(term),
            term.definition,
            "|".join(_examples(project, uses[id])),
            "|".join(text for text, _ in Counter(_cell(s.text) for s in uses[id]).most_common()),
            len(uses[id]),
            names.get(term.ontology, term.ontology),
            term.curator,
            term.time[:10],
        )
        for id, term in terms.items()
    ]
    request.write_table(list(_TEMPLATES), [list(_TEMPLATES.values()), *rows])
    _warn(request, list(terms.values()), parents)
    states = {state.id: state for states in uses.values() for state in states}.values()
    return Exported(request.out, len({s.document for s in states}), len(states), 0, len(rows))


class _Parents:
    def __init__(self, project: Store) -> None:
        self._concepts = ConceptLookup(project)

    def cells(self, term: RequestedTerm) -> tuple[str, str]:
        """The parent as Manchester syntax names a class, and its label. A successor stands in."""
        if not term.parent:
            return "", ""
        parent = self._concepts.of(Link(term.ontology, term.parent))
        if parent.fate != "live" and not parent.replacement:
            return "", ""
        if parent.replacement:
            parent = self._concepts.of(Link(term.ontology, parent.replacement))
        if "://" in parent.id:
            return f"<{parent.id}>", parent.label
        quoted = "'{}'".format(parent.label.replace("'", r"\'"))
        return parent.id if ":" in parent.id else quoted, parent.label


def _examples(project: Store, states: Sequence[MentionState]) -> list[str]:
    """From different documents where there are enough, each followed by its source."""
    seen: Counter[str] = Counter()
    turns = {}
    for state in states:
        turns[state.id] = seen[state.document]
        seen[state.document] += 1
    examples: dict[str, str] = {}
    for state in sorted(states, key=lambda state: turns[state.id])[: 10 * MOST_EXAMPLES]:
        document = project.document(state.document)
        pmid, doi = document.citation.pmid, document.citation.doi
        source = f"PMID:{pmid}" if pmid else f"doi:{doi}" if doi else document.id
        sentence = (
            state.text
            if document.cells
            else sentence_around(document.text, (state.start, state.end))
        )
        examples.setdefault(_cell(sentence), _cell(f"{sentence} [{source}]"))
        if len(examples) == MOST_EXAMPLES:
            break
    return list(examples.values())


def _cell(text: str) -> str:
    """On one line, and without the mark at which ROBOT splits a cell."""
    return " ".join(text.replace("|", "¦").split())


def _warn(request: ExportRequest, terms: Sequence[RequestedTerm], parents: _Parents) -> None:
    lacking = {
        "parent": [term for term in terms if not parents.cells(term)[0]],
        "definition": [term for term in terms if not term.definition],
    }
    for what, without in lacking.items():
        if without:
            note = f"it holds {counted(len(without), 'term')} with no {what}, such as "
            request.notices.note(f"{note}{without[0].label}. Maintainers ask for one.", request.out)
    if request.out.suffix.lower() == ".xlsx":
        request.notices.note("ROBOT reads only CSV and TSV, so save it as one first.", request.out)
