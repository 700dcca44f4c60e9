"""Other people's mapping tables, as the rows of a table of decisions."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

from curator_app.corpus import read_documents
from curator_app.corpus.formats.mappings import ValueMapping, read_mappings
from curator_app.corpus.spans.anchoring import DEFAULT_TYPE
from curator_app.errors import InputError
from curator_app.files.sssom import is_sssom_file
from curator_app.files.tables import Row, row_of
from curator_app.files.text import excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress
from curator_app.project.exchange.decision_table.rows import COLUMNS
from curator_app.project.exchange.sheets import list_sheets
from curator_app.project.exchange.values import sheet_values
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.storage.store import Store


def mapping_rows(
    project: Store, path: Path, notices: Notices, progress: Progress
) -> list[Row] | None:
    """None unless it is SSSOM, Usagi's or a sheet that was given back."""
    mappings = (
        _from_sssom(path, notices)
        if is_sssom_file(path)
        else read_mappings(path, notices, plain=False)
    )
    if mappings is None:
        return None
    texts, types = {text for text, _ in sheet_values(project)}, project.mention_types()
    of_column: dict[str, set[str]] = {}
    for choice in (choice for sheet in list_sheets(project) for choice in sheet.columns):
        of_column.setdefault(choice.name, set()).add(choice.type)
    resolver = Resolver(project, notices, progress)

    def is_known(id: str) -> bool:
        return any(id in ontology for type in types for ontology in resolver.ontologies(type))

    ours = _own_types(mappings, types, resolver)
    for type in sorted({mapping.type for mapping in mappings} - ours.keys()):
        notices.note(f"the project has no type like {excerpt(type)}, so that was left out.", path)
    chosen: dict[tuple[str, str], dict[str, str]] = {}
    for mapping, _ in mappings.most_common():
        if mapping.type not in ours:
            continue
        value = (
            mapping.code if mapping.value not in texts and mapping.code in texts else mapping.value
        )
        own = of_column.get(mapping.column, set())
        type = ours[mapping.type] or (min(own) if len(own) == 1 else "")
        ids = mapping.concepts
        if mapping.other_ids and not all(map(is_known, ids)):
            ids = mapping.other_ids
        cells = {
            "value": value,
            "type": type,
            "status": mapping.status,
            "concepts": "|".join(ids),
            "match": mapping.match,
        }
        if unknown := [id for id in ids if not is_known(id)]:
            problem = f"{excerpt(value)} is mapped to {unknown[0]}, which no ontology here has"
            notices.set_aside(f"{problem}, so it was skipped.", path)
        elif chosen.setdefault((value, type or mapping.type), cells) != cells:
            notices.note(
                f"{excerpt(value)} is mapped in several ways, and gets the commonest.", path
            )
    if not chosen:
        raise InputError(path, "maps no value to a concept of this project's ontologies.")
    return [row_of(str(path), n, cells, COLUMNS) for n, cells in enumerate(chosen.values(), 1)]


def _own_types(
    mappings: Collection[ValueMapping], types: Collection[str], resolver: Resolver
) -> dict[str, str]:
    """For the file's types, ours of the same name or with their concepts; "" leaves it open.

    Any other is left out, lest its "no concept" be taken for the answer of another field.
    """
    ids: dict[str, set[str]] = defaultdict(set)
    for mapping in mappings:
        ids[mapping.type].update(mapping.concepts)
    ours = {}
    for theirs, used in ids.items():
        fitting = [
            type
            for type in types
            if type not in ids
            and any(id in ontology for ontology in resolver.ontologies(type) for id in used)
        ]
        if theirs in types:
            ours[theirs] = theirs
        elif not theirs or len(ids) == 1:
            ours[theirs] = ""
        elif len(fitting) == 1:
            ours[theirs] = fitting[0]
    return ours


def _from_sssom(path: Path, notices: Notices) -> Counter[ValueMapping]:
    mentions = (
        m for document in read_documents([path], notices=notices) for m in document.mentions
    )
    return Counter(
        ValueMapping(
            mention.text,
            "accepted" if mention.concepts else "no-concept",
            mention.concepts,
            mention.match,
            "" if mention.type == DEFAULT_TYPE else mention.type,
        )
        for mention in mentions
        if mention.labelled
    )
