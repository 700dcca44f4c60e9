"""OBO Graphs JSON."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any

from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.text import decode
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.ids import obo_id
from curator_app.ontology.readers import vocabulary
from curator_app.ontology.readers.vocabulary import OBO, OBO_IN_OWL, OWL, RDFS
from curator_app.progress import Progress, tracked

_IS_A = ("is_a", "subClassOf", "rdfs:subClassOf", f"{RDFS}subClassOf")
_THING = ("owl:Thing", f"{OWL}Thing")
_SYNONYM_KINDS = {
    f"has{scope.title()}Synonym": kind for scope, kind in vocabulary.SYNONYM_KINDS.items()
}


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """Add the classes of every graph to the draft."""
    progress("Reading the ontology", 0, 0)
    try:
        document = json.loads(decode(source.read_bytes()), strict=False)
    except json.JSONDecodeError as error:
        remedy = "Mend that line or, if the file is cut short, download it again."
        problem = f"is not valid JSON ({error.msg}). {remedy}"
        raise InputError(source, problem, error.lineno) from error
    except (RecursionError, ValueError) as error:
        problem = "has nesting or numbers that no ontology has. Check that it is the right file."
        raise InputError(source, problem) from error
    for graph in _objects(document, "graphs") or [document]:
        version = vocabulary.release_name(_text(graph, "meta", "version"))
        draft.describe(_text(graph, "lbl") or vocabulary.ontology_name(_text(graph, "id")), version)
        draft.identify(_text(graph, "id"))
        no_concepts = _annotation_nodes(graph)
        for node in tracked(_objects(graph, "nodes"), "Reading the ontology", progress):
            if not _text(node, "type") and _text(node, "id") in no_concepts:
                continue
            if (kind := _text(node, "type").upper()) in ("CLASS", ""):
                _add_node(node, draft)
            elif kind not in ("PROPERTY", "INDIVIDUAL"):
                message = f"{_text(node, 'id')} has the type {kind!r}, not CLASS, and is left out"
                draft.warn("set aside", "node type", message)
        for edge in _objects(graph, "edges"):
            child, parent = obo_id(_text(edge, "sub") or _text(edge, "subj")), _text(edge, "obj")
            if _text(edge, "pred") in _IS_A and child and parent not in _THING:
                draft.add_parent(draft.number(child), obo_id(parent))


def _annotation_nodes(graph: Any) -> set[str]:
    """Synonym types, subsets and relations, which tools write as nodes without a type."""
    nodes, edges = _objects(graph, "nodes"), _objects(graph, "edges")
    found = {_text(edge, "pred") for edge in edges}
    for node in nodes:
        found |= {_text(synonym, "synonymType") for synonym in _objects(node, "meta", "synonyms")}
        found |= {
            _text(annotation, "pred")
            for annotation in _objects(node, "meta", "basicPropertyValues")
        }
        found |= set(map(_text, _objects(node, "meta", "subsets")))
        # One that nothing uses is still known by its address, as a term's has no #.
        if (address := _text(node, "id")).startswith((OBO, OBO_IN_OWL)) and "#" in address:
            found.add(address)
    is_a = (edge for edge in edges if _text(edge, "pred") in _IS_A)
    return found - {"", *(_text(edge, end) for edge in is_a for end in ("sub", "subj", "obj"))}


def _add_node(node: Any, draft: Draft) -> None:
    concept_id, label = obo_id(_text(node, "id")), _text(node, "lbl")
    if not concept_id:
        draft.warn("set aside", "no id", f"the node named {label!r} has no id")
        return
    facts = defaultdict(list)
    for fact in _objects(node, "meta", "basicPropertyValues"):
        facts[vocabulary.PROPERTY_ROLES.get(_text(fact, "pred"))].append(_text(fact, "val"))
    for alias in facts["alias"]:
        draft.add_alias(obo_id(alias), concept_id)
    synonyms = _objects(node, "meta", "synonyms")
    if _at(node, "meta", "deprecated") in (True, "true"):
        replacing, suggested = ([*map(obo_id, facts[role])] for role in ("replaced by", "consider"))
        draft.add_obsolete(concept_id, replacing, suggested)
    elif label or synonyms:  # a node without a name only declares an imported term
        concept = draft.add_concept(concept_id)
        draft.add_name(concept, label, NameKind.LABEL)
        draft.check_label(concept_id, label)
        for synonym in synonyms:
            draft.add_name(concept, _text(synonym, "val"), _kind(synonym))
        draft.add_definition(concept, _text(node, "meta", "definition", "val"))
        for rank in facts["rank"]:
            draft.add_rank(concept, vocabulary.rank_name(rank))


def _kind(synonym: Any) -> NameKind:
    if vocabulary.ABBREVIATION_TYPE.search(_text(synonym, "synonymType")):
        return NameKind.ACRONYM
    return _SYNONYM_KINDS.get(_text(synonym, "pred").rpartition("#")[2], NameKind.RELATED)


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any, *keys: str) -> str:
    found = _at(value, *keys)
    return str(found).strip() if type(found) in (str, int) else ""


def _objects(value: Any, *keys: str) -> list[Any]:
    found = _at(value, *keys)
    return found if isinstance(found, list) else []
