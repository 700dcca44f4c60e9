"""Statements as a knowledge graph in KGX's TSV form: a folder with nodes.tsv and edges.tsv."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from curator_app.corpus.destinations import exported_folder
from curator_app.corpus.model import Citation, Relation
from curator_app.files.separated import guarded
from curator_app.files.text import counted
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.exchange.exporting.statements import statements_to_export, told
from curator_app.project.exchange.input_files import input_paths
from curator_app.project.statements.across import Claim, claims_of, is_settled, with_evidence
from curator_app.project.statements.listing import End
from curator_app.project.statements.usual import category_of, usual_id

_NODES = ("id", "category", "name")
_EDGES = (
    "id", "subject", "predicate", "object", "category", "knowledge_level", "agent_type", "negated",
    "publications", "supporting_text", "original_predicate", "predicate_name",
)  # fmt: skip
# From the mappings of Biolink Model 4.4.
_PREDICATES = {
    "RO:0001025": "biolink:located_in",
    "RO:0002162": "biolink:in_taxon",
    "RO:0002200": "biolink:has_phenotype",
    "RO:0002206": "biolink:expressed_in",
    "RO:0002303": "biolink:located_in",
    "RO:0003303": "biolink:causes",
}
_CURIE = re.compile(r"[A-Za-z_][\w.-]*:[^\s|]+")
_LOCAL = "local"


def export_kgx(request: ExportRequest) -> Exported:
    """An edge for each accepted statement with all its papers. Those that deny it make another."""
    listed = statements_to_export(request)
    chosen = list(filter(is_settled, listed))
    papers = with_evidence(request.project, chosen)
    claims = [
        claim
        for negated in (False, True)
        for claim in claims_of(paper for paper in papers if paper.statement.negated == negated)
    ]
    nodes = {_curie(end): end for claim in claims for end in (claim.subject, claim.object)}
    rows = (([id], [f"biolink:{category_of(end.type)}"], [end.label]) for id, end in nodes.items())
    sources = list(map(str, input_paths(request.project)))
    with exported_folder(request.out, sources, request.overwrite) as folder:
        _write(folder / "nodes.tsv", _NODES, rows)
        _write(folder / "edges.tsv", _EDGES, map(_edge, claims))
    if local := sum(id != end.id for id, end in nodes.items()):
        problem = f"put {_LOCAL}: before {counted(local, 'id')} with no prefix, as KGX needs one."
        request.notices.note(f"{problem} Add the ontology to get its own.", request.out)
    return told(request, listed, chosen)


def _edge(claim: Claim) -> list[list[str]]:
    relation, subject, object = claim.relation, _curie(claim.subject), _curie(claim.object)
    negated = str(bool(claim.denials))
    id = uuid.uuid5(uuid.NAMESPACE_OID, "\t".join([subject, relation.name, object, negated]))
    return [
        [f"urn:uuid:{id}"],
        [subject],
        [_predicate(relation)],
        [object],
        ["biolink:Association"],
        ["knowledge_assertion"],
        [_agent(claim)],
        # KGX reads any text in this column as true, so an assertion leaves it empty.
        [negated] if claim.denials else [],
        [_publication(paper.document.citation) for paper in claim.papers],
        [passage.sentence for paper in claim.papers for passage in paper.passages],
        [relation.id],
        [relation.name],
    ]


def _predicate(relation: Relation) -> str:
    id = relation.id or usual_id(relation.name)
    return id if id.startswith("biolink:") else _PREDICATES.get(id, "biolink:related_to")


def _agent(claim: Claim) -> str:
    states = [paper.statement.state for paper in claim.papers]
    judged = [state for state in states if state.how != "imported"]
    if any(state.origin == "curator" and state.score is None for state in judged):
        return "manual_agent"
    return "manual_validation_of_automated_agent" if judged else "not_provided"


def _publication(cited: Citation) -> str:
    ids = (("PMID", cited.pmid), ("PMC", cited.pmcid), ("doi", cited.doi))
    return next((f"{prefix}:{id}" for prefix, id in ids if id), "")


def _curie(end: End) -> str:
    if _CURIE.fullmatch(end.id):
        return end.id
    return f"{_LOCAL}:{quote(end.type, safe='')}/{quote(end.id, safe='')}"


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[Sequence[str]]]) -> None:
    """KGX quotes nothing, and a bar divides a cell's values."""

    def cell(values: Sequence[str]) -> str:
        plain = (" ".join(value.replace("|", "/").split()) for value in values)
        return str(guarded("|".join(filter(None, dict.fromkeys(plain)))))

    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write("\t".join(header) + "\n")
        stream.writelines("\t".join(map(cell, row)) + "\n" for row in rows)
