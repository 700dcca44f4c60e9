"""NCBI Gene's `gene_info` files. That of all species is gigabytes long, so they are streamed."""

from __future__ import annotations

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.tables import read_table
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.organisms import organism_of
from curator_app.progress import Progress

COLUMNS = {
    "taxon": ("tax_id",),
    "id": ("GeneID",),
    "symbol": ("Symbol",),
    "locus tag": ("LocusTag",),
    "aliases": ("Synonyms",),
    "references": ("dbXrefs",),
    "description": ("description",),
    "official symbol": ("Symbol_from_nomenclature_authority",),
    "official name": ("Full_name_from_nomenclature_authority",),
    "designations": ("Other_designations",),
}
REQUIRED = ("taxon", "id", "symbol")

_NAMES = (
    ("symbol", NameKind.LABEL),
    ("official name", NameKind.SYNONYM),
    ("description", NameKind.SYNONYM),
    ("official symbol", NameKind.ACRONYM),
    ("aliases", NameKind.ACRONYM),
    ("locus tag", NameKind.ACRONYM),
    ("designations", NameKind.RELATED),
)
_PUBLISHED_HEADER = re.compile(rb"\A(?:#.*\n)*?#?tax_id\tGeneID\tSymbol\t.*")
_NO_NAME = re.compile(r"-?|(?:uncharacterized|hypothetical) (?:protein|LOC\d+)|ncRNA|pseudo")
_ENSEMBL = re.compile(r"Ensembl:(ENS\w+)")
_BINOMIAL_FILE = re.compile(r"([A-Z][a-z]+)_([a-z]+)\.gene_info")
_HEAD_BYTES = 4096
_LINES_BETWEEN_REPORTS = 20_000


def is_published(path: Path) -> bool:
    """Whether it is one such file, packed or not, just as NCBI writes it."""
    try:
        with path.open("rb") as file:
            return bool(_PUBLISHED_HEADER.match(_unpacked(file).read(_HEAD_BYTES)))
    except (OSError, EOFError, zlib.error):
        return False


def read_published(path: Path, draft: Draft, progress: Progress) -> None:
    """Without unpacking it first, so that no limit on size applies to the lines left out."""
    draft.begin_file(str(path))
    try:
        with path.open("rb") as file:
            _add_genes(_streamed(file, path.stat().st_size, draft, progress), path.name, draft)
    except (OSError, EOFError, zlib.error) as error:
        problem = f"is damaged or cut short ({error}). Download it again."
        raise InputError(path, problem) from error


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """Such a file in a folder or an archive, or as a spreadsheet program has saved it."""
    if _PUBLISHED_HEADER.match(source.head(_HEAD_BYTES)):
        with source.open() as file:
            _add_genes(_streamed(file, source.size, draft, progress), source.path.name, draft)
    else:
        rows = read_table(source, COLUMNS, REQUIRED)
        _add_genes(((r.line, {f: r[f] for f in COLUMNS}) for r in rows), source.path.name, draft)


def _unpacked(file: IO[bytes]) -> IO[bytes] | gzip.GzipFile:
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    return gzip.open(file) if is_packed else file


def _streamed(
    file: IO[bytes], size: int, draft: Draft, progress: Progress
) -> Iterator[tuple[int, dict[str, str]]]:
    taxa = (taxon for one in draft.species for taxon in (one, *organism_of(one).strains))
    wanted = tuple(b"%d\t" % taxon for taxon in taxa) or (b"",)
    places: dict[str, int] = {}
    stream = _unpacked(file)
    lines = iter(lambda: stream.readline(limits.MIB), b"")
    for number, line in enumerate(lines, 1):
        if number % _LINES_BETWEEN_REPORTS == 0:
            progress("Reading genes", file.tell(), size)
        if places and not line.startswith(wanted):
            continue
        cells = line.decode("utf-8", "replace").rstrip("\r\n").lstrip("#").split("\t")
        if cells[0] == "tax_id":
            places = {f: cells.index(name) for f, (name,) in COLUMNS.items() if name in cells}
        elif places and line.strip() and not line.startswith(b"#"):
            yield number, {field: cells[at] for field, at in places.items() if at < len(cells)}


def _add_genes(rows: Iterable[tuple[int, dict[str, str]]], file: str, draft: Draft) -> None:
    draft.describe("NCBI Gene", "")
    named = _BINOMIAL_FILE.match(file)
    species = " ".join(named.groups()) if named else ""
    for line, row in rows:
        if not (row["taxon"].isdecimal() and row.get("id", "").isdecimal() and "symbol" in row):
            draft.warn("set aside", "line", "this is not a line of a gene_info file", line)
        elif row["symbol"] != "NEWENTRY":  # a placeholder for genes that have no record yet
            _add_gene(row, species, draft)


def _add_gene(row: dict[str, str], species: str, draft: Draft) -> None:
    gene = f"NCBIGene:{row['id']}"
    concept = draft.add_gene(gene, organism_of(int(row["taxon"]), species))
    if concept is None:
        return
    for field, kind in _NAMES:
        for name in _listed(row.get(field, "")):
            draft.add_name(concept, name, kind)
    draft.add_definition(concept, "".join(_listed(row.get("description", ""))[:1]))
    for reference in _ENSEMBL.findall(row.get("references", "")):
        draft.add_alias(reference, gene)


def _listed(cell: str) -> Sequence[str]:
    if cell.startswith('"') and cell.endswith('"'):
        cell = cell[1:-1]
    return [] if cell == "-" else [n for n in cell.split("|") if not _NO_NAME.fullmatch(n)]
