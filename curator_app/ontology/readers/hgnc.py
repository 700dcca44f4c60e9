"""HGNC's complete set of human genes, and the tables that its site and BioMart give."""

from __future__ import annotations

import re

from curator_app.files.sources import Source
from curator_app.files.tables import Row, read_table
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.organisms import HUMAN, organism_of
from curator_app.progress import Progress, tracked

COLUMNS = {
    "id": ("hgnc_id",),
    "symbol": ("symbol", "approved symbol"),
    "name": ("name", "approved name"),
    "status": ("status",),
    "aliases": ("alias_symbol", "alias symbols", "synonyms"),
    "earlier symbols": ("prev_symbol", "previous symbols", "previous symbol"),
    "other names": ("alias_name", "alias names"),
    "earlier names": ("prev_name", "previous name", "previous names"),
    "ensembl": ("ensembl_gene_id",),
}
REQUIRED = ("id", "symbol")

_BETWEEN_SYMBOLS = re.compile(r"\||, ")
_BETWEEN_NAMES = re.compile(r'\||", "')


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """Add the approved genes to the draft. Withdrawn ones are obsolete."""
    draft.describe("HGNC", "")
    for row in tracked(read_table(source, COLUMNS, REQUIRED), "Reading genes", progress):
        if not re.fullmatch(r"(HGNC:)?\d+", row["id"]):
            draft.warn("set aside", "no id", "this row has no HGNC id", row.line)
            continue
        gene = f"HGNC:{row['id'].removeprefix('HGNC:')}"
        if "withdrawn" in row["status"].lower():
            draft.add_obsolete(gene, [])
        elif (concept := draft.add_gene(gene, organism_of(HUMAN))) is not None:
            _add_names(row, concept, draft)
            if row["ensembl"]:
                draft.add_alias(row["ensembl"], gene)


def _add_names(row: Row, concept: int, draft: Draft) -> None:
    draft.add_name(concept, row["symbol"], NameKind.LABEL)
    draft.add_name(concept, row["name"], NameKind.SYNONYM)
    draft.add_definition(concept, row["name"])
    for field in ("earlier symbols", "aliases"):
        for symbol in _BETWEEN_SYMBOLS.split(row[field]):
            draft.add_name(concept, symbol, NameKind.ACRONYM)
    for field in ("other names", "earlier names"):
        for name in _BETWEEN_NAMES.split(row[field]):
            draft.add_name(concept, name.strip('"'), NameKind.RELATED)
