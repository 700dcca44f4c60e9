"""The tables of proteins that UniProt's site and service give, with whichever columns."""

from __future__ import annotations

import re
import zlib

from curator_app.files.sources import Source
from curator_app.files.tables import Row, read_table
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.organisms import Organism, organism_named, organism_of
from curator_app.progress import Progress, tracked

COLUMNS = {
    "id": ("Entry",),
    "entry name": ("Entry Name",),
    "protein names": ("Protein names",),
    "gene names": ("Gene Names", "Gene Names (primary)", "Gene Names (synonym)"),
    "organism": ("Organism",),
    "taxon": ("Organism (ID)", "Organism ID"),
}
SIGNS = ("protein names", "gene names")
"""One of these columns, beside "Entry", tells such a table."""

_PARTS = re.compile(r" \[(?:Cleaved into|Includes): ")
_NO_NAME = re.compile(r"EC [\d.n-]+|Fragments?|Uncharacterized protein|deleted|merged", re.I)


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """A protein's label is its gene's symbol, where it has one."""
    draft.describe("UniProt", "")
    for row in tracked(read_table(source, COLUMNS, ("id",)), "Reading proteins", progress):
        if not row["id"]:
            draft.warn("set aside", "no id", "this row has no entry", row.line)
        elif (concept := draft.add_gene(f"UniProtKB:{row['id']}", _organism(row))) is not None:
            _add_names(row, concept, draft)


def _add_names(row: Row, concept: int, draft: Draft) -> None:
    symbols = " ".join(row.every("gene names")).replace(";", " ").split()
    whole, *parts = _PARTS.split(row["protein names"])
    names = _names_in(whole)
    draft.add_name(concept, next(iter([*symbols, *names, row["id"]])), NameKind.LABEL)
    draft.add_definition(concept, "".join(names[:1]))
    for name in names[:1]:
        draft.add_name(concept, name, NameKind.SYNONYM)
    for symbol in (*symbols[1:], row["entry name"]):
        draft.add_name(concept, symbol, NameKind.ACRONYM)
    for name in names[1:]:
        draft.add_name(concept, name, NameKind.RELATED if " " in name else NameKind.ACRONYM)
    for part in (part for listed in parts for part in listed.rstrip("] ").split("; ")):
        for name in _names_in(part):
            draft.add_name(concept, name, NameKind.NARROW)


def _names_in(text: str) -> list[str]:
    """Of "Name (Other name) (Na(+) pump)": the recommended one, then those in closing brackets."""
    names: list[str] = []
    depth, end = 0, len(text := text.strip())
    for at in reversed(range(len(text))):
        depth += (text[at] == ")") - (text[at] == "(")
        if depth == 0 and at < end:
            if text[at - 1 : at + 1] != " (":
                break
            names.insert(0, text[at + 1 : end - 1])
            end = at - 1
    return [name for name in (text[:end], *names) if name and not _NO_NAME.fullmatch(name)]


def _organism(row: Row) -> Organism:
    name = row["organism"].partition(" (")[0]
    if row["taxon"].isdecimal():
        return organism_of(int(row["taxon"]), name)
    # The default table gives no taxon. A number below zero stands in for it.
    stand_in = -1 - (zlib.crc32(name.encode()) >> 2)
    return organism_named(name) or Organism(stand_in, name or "unknown organism")
