"""NCBI Taxonomy's dump files, streamed."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence

from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.ids import TAXON
from curator_app.progress import Progress

FILES = ("nodes.dmp", "names.dmp", "merged.dmp")

_NAME_KINDS = {
    "scientific name": NameKind.LABEL,
    "common name": NameKind.COMMON,
    "genbank common name": NameKind.COMMON,
    "blast name": NameKind.COMMON,
    "acronym": NameKind.ACRONYM,
    "genbank acronym": NameKind.ACRONYM,
    "in-part": NameKind.BROAD,
    "misspelling": NameKind.MISSPELLING,
    "misnomer": NameKind.MISSPELLING,
    "includes": NameKind.INCLUDES,
}
_LINES_BETWEEN_REPORTS = 20_000


def read(sources: Sequence[Source], draft: Draft, progress: Progress) -> None:
    """`sources` are those of `FILES`. Only merged.dmp may be absent."""
    files = {source.path.name.lower(): source for source in reversed(sources)}
    for source in sources:
        if (first := files[source.path.name.lower()]) is not source:
            raise InputError(source, f"is a second dump, beside {first}. Give only one of them.")
    for needed in FILES[:2]:
        if needed not in files:
            raise InputError(
                sources[0],
                f"a taxonomy dump also needs {needed}. Give the whole taxdump folder or archive.",
            )
    draft.describe("NCBI Taxonomy", "")
    for line, (taxon, parent, rank, *_) in _records(files["nodes.dmp"], 3, draft, progress):
        concept = draft.add_concept(taxon := f"{TAXON}:{taxon}")
        draft.add_rank(concept, rank.strip())
        if (parent := f"{TAXON}:{parent.strip()}") != taxon:
            draft.add_parent(concept, parent, line)
    taxa = len(draft.numbers)
    for line, (taxon, name, _, kind, *_) in _records(files["names.dmp"], 4, draft, progress):
        concept = draft.numbers.get(f"{TAXON}:{taxon}", taxa)
        if concept == taxa:
            draft.warn("set aside", "no node", f"taxon {taxon} is not in nodes.dmp", line)
        elif (kind := kind.strip()) == "authority":
            draft.add_authority(concept, " ".join(name.split()))
        elif kind != "type material":
            draft.add_name(concept, name, _NAME_KINDS.get(kind, NameKind.SYNONYM))
    if not draft.name_texts:
        raise InputError(files["names.dmp"], "names no taxon. Download the dump again.")
    if "merged.dmp" in files:
        for _line, (old, new, *_) in _records(files["merged.dmp"], 2, draft, progress):
            draft.add_alias(f"{TAXON}:{old}", f"{TAXON}:{new.strip()}")
    draft.file = files["names.dmp"].name  # for the taxa that indexing finds without a name


def _records(
    source: Source, columns: int, draft: Draft, progress: Progress
) -> Iterator[tuple[int, list[str]]]:
    draft.begin_file(source.name)
    task, done = f"Reading {source.path.name}", 0
    with io.TextIOWrapper(source.open(), "utf-8-sig", "replace") as lines:
        for number, line in enumerate(lines, 1):
            done += len(line)
            if number % _LINES_BETWEEN_REPORTS == 0:
                progress(task, min(done, source.size), source.size)
            # A name may hold a bar, but never a tab.
            fields = line.split("\t|" if "\t|" in line else "|", columns)
            fields[0] = fields[0].strip()
            if len(fields) >= columns and fields[0].isdigit():
                yield number, fields
            elif line.strip():
                draft.warn("set aside", "line", "this is not a line of a taxonomy dump", number)
