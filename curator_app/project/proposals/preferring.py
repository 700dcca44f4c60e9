"""Several ontologies in order of preference, for linking without a project."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, cycle
from pathlib import Path

from curator_app.corpus.model import Document, Mention
from curator_app.errors import CuratorError
from curator_app.linking.fields.field import Field
from curator_app.linking.fields.method import FieldMethods
from curator_app.linking.method import Context, Method, Settings
from curator_app.linking.methods import create_method
from curator_app.linking.sheet_values import SheetValues
from curator_app.ontology import Ontology, open_ontology
from curator_app.ontology.organisms import species_root
from curator_app.ontology.reading import holds_genes
from curator_app.project.ontologies.sharing_ids import holder_of, require_distinct_ids
from curator_app.project.proposals.fallback import FallingBack


def open_ontologies(
    files: Sequence[Path],
    root: str | None,
    own_terms: bool,
    context: Context,
    species: Sequence[str] = (),
) -> list[Ontology]:
    """`species` narrows the genes, and `root` the others that have that concept.

    If an option narrows none, the first says why.
    """
    files, notices, progress = list(dict.fromkeys(files)), context.notices, context.progress
    genes = (list(filter(holds_genes, files)) or files[:1]) if species else []
    others = [file for file in files if file not in genes]
    rooted = [file for file in others if root and root in open_ontology(file, progress=progress)]
    roots = dict.fromkeys(rooted or others, root)
    roots |= dict.fromkeys(genes, species_root(species, None if others else root))
    return [
        open_ontology(
            file, roots.get(file), own_terms=own_terms, notices=notices, progress=progress
        )
        for file in files
    ]


def method_over(
    ontologies: Sequence[Ontology], name: str, settings: Settings, context: Context
) -> Method:
    """One list of proposals, as a project's type with fallbacks gets it.

    `settings.ranks` narrows the ontologies that have ranks. If none has any, the first says so.
    """
    if not ontologies:
        raise CuratorError("Give at least one ontology.")
    for one, other in combinations(ontologies, 2):
        require_distinct_ids(one, other, "")
    any_ranked = any(map(_has_ranks, ontologies))
    methods: dict[int, Method] = {}
    for place, ontology in enumerate(ontologies):
        own = replace(settings, ranks=()) if any_ranked and not _has_ranks(ontology) else settings
        methods[place] = SheetValues(create_method(name, ontology, own, context))
    return FallingBack(methods, lambda _: list(methods)) if len(methods) > 1 else methods[0]


def method_by_type(
    ontologies: Sequence[Ontology],
    types: Sequence[str],
    name: str,
    settings: Settings,
    context: Context,
) -> FieldMethods:
    """For columns with several types. The types take the ontologies in turn, or share the one."""
    if len(ontologies) not in (1, len(types)):
        raise CuratorError(
            f"Give one ontology for each of the types {', '.join(types)}, in that order."
        )
    methods, fields = {}, {}
    for type, ontology in zip(types, cycle(ontologies), strict=False):
        ranks = settings.ranks if _has_ranks(ontology) else ()
        methods[type] = method_over([ontology], name, replace(settings, ranks=ranks), context)
        fields[type] = Field([ontology], [ranks], context.progress)
    return FieldMethods(methods, fields)


def ontology_with(ontologies: Sequence[Ontology], id: str) -> Ontology:
    """The first that has the id; for an unknown id, the preferred one."""
    return ontologies[holder_of(ontologies, id) or 0]


def with_primary_ids(
    documents: Sequence[Document], ontologies: Sequence[Ontology]
) -> list[Document]:
    """Each id as the ontology that has it spells it. Unknown ids are kept."""

    def resolved(mention: Mention) -> Mention:
        ids = (ontology_with(ontologies, id).curie(id) for id in mention.concepts)
        return replace(mention, concepts=tuple(dict.fromkeys(ids))) if mention.concepts else mention

    return [
        replace(document, mentions=tuple(map(resolved, document.mentions)))
        for document in documents
    ]


def _has_ranks(ontology: Ontology) -> bool:
    return any(ontology.rank_names)
