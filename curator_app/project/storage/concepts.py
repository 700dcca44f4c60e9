"""The concepts that a project refers to, kept in it so that it outlives the ontology file."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from curator_app.project.ontologies.bindings import binding_for, list_bindings
from curator_app.project.storage.mentions import to_json
from curator_app.project.storage.store import Project
from curator_app.project.storage.tables import AMONG


class KnownConcept(NamedTuple):
    id: str
    label: str
    """Empty if no ontology of the project ever had it."""
    ontology: str
    version: str
    """The last release in which it was live."""
    fate: str = "live"
    """In the current release: live, merged, obsolete or missing."""
    successors: tuple[str, ...] = ()


def known_concepts(project: Project, ids: Iterable[str] | None = None) -> dict[str, KnownConcept]:
    query = f"SELECT {', '.join(KnownConcept._fields)} FROM concepts"
    if ids is None:
        rows = project.rows(query)
    else:
        rows = project.rows(f"{query} WHERE id {AMONG}", to_json(list(ids)))
    return {row[0]: KnownConcept._make((*row[:-1], tuple(json.loads(row[-1])))) for row in rows}


def labels_of(project: Project, ids: Iterable[str]) -> list[str]:
    """An id stands in for a label that is not known."""
    ids = list(ids)
    known = known_concepts(project, ids)
    return [(known[id].label if id in known else "") or id for id in ids]


def save_concepts(project: Project, concepts: Iterable[KnownConcept]) -> None:
    project.write(
        "INSERT OR REPLACE INTO concepts VALUES (?, ?, ?, ?, ?, ?)",
        [(*concept[:-1], to_json(concept.successors)) for concept in concepts],
    )


def remember_concepts(
    project: Project, types: Mapping[str, str], labels: Mapping[str, str] | None = None
) -> None:
    """Keep the concepts in `types`, which gives for each the type of a mention that uses it.

    An ontology that is not open yet is not waited for: `labels` stands in for it.
    """
    known = known_concepts(project, types)
    unlabelled = [id for id in types if id not in known or not known[id].label]
    bindings = list_bindings(project) if unlabelled else []
    found = []
    for id in unlabelled:
        binding = binding_for(bindings, types[id])
        ontology = project.open_ontologies.get(binding.id) if binding else None
        label = (labels or {}).get(id, "")
        if ontology is not None and id in ontology:
            found.append(KnownConcept(id, ontology.label(id), ontology.name, ontology.version))
        elif ontology is not None and not label:
            fate = ontology.fate(id)
            found.append(KnownConcept(id, "", "", "", fate.status, fate.successors))
        elif binding is not None and label:
            found.append(KnownConcept(id, label, binding.name, binding.version))
        elif id not in known:
            found.append(KnownConcept(id, label, "", ""))
    save_concepts(project, found)
