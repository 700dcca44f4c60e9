"""Telling an ontology's format from its content."""

from __future__ import annotations

import re

from curator_app.files.sources import Source, is_workbook
from curator_app.files.sssom import is_sssom
from curator_app.files.tables import header_fields
from curator_app.files.text import decode
from curator_app.ontology.readers import gene_info, hgnc, uniprot
from curator_app.ontology.readers.sheet_columns import COLUMNS, identifying_columns

HEAD_BYTES = 1 << 17
GENE_FORMATS = ("gene_info", "hgnc", "uniprot")

XML_START = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE|[\w.:-]+\s+[\w:.-]+\s*=|html>)", re.IGNORECASE)
CTD_COLUMNS = re.compile(
    r'^"?#?[ ]?"?(?P<subject>Disease|Chemical|Anatomy|Gene|Pathway)(?:Name|Symbol)"?'
    r'(?P<separator>[\t,;]) ?(?:"?GeneName"?[\t,;])?"?(?P=subject)ID\b',
    re.MULTILINE | re.IGNORECASE,
)

_OBO = re.compile(r"^[ \t]*(?:format-version *:|\[ *term *\][ \t]*(?:!|$))", re.MULTILINE | re.I)
_TURTLE = re.compile(
    r"^[ \t]*(?:@?prefix\s+[\w.-]*:\s*<|@?base\s+<|(?:<[^\s<>]*>|_:\w+)\s+(?:<[^\s<>]*>|a)\s)",
    re.MULTILINE | re.IGNORECASE,
)
# No possessive groups: Debian 12's Python 3.11.2 matches them wrongly.
_MEDIC_LINE = re.compile(r"^ *[\w:.-]+(?: ?\| ?[\w:.-]+)* ?\|\|[^|\n]", re.MULTILINE)
_NOT_READ = {
    r"\A%PDF": "is a PDF, not an ontology",
    r"\APK\x03\x04|\AÐÏ\x11à": "is in an office format that is not read",
    r"(?i)\A\s*(?:<\?xml[^>]*>\s*)?<(?:!DOCTYPE )?html": "is a web page, not an ontology",
    r"\Aversion https://git-lfs": "is a Git LFS pointer, not the file that it stands for",
    r"(?m)^(?:Prefix|Ontology)\(": "is OWL in functional syntax, which is not read",
    r"(?m)^(?:Prefix|Ontology): ": "is OWL in Manchester syntax, which is not read",
    r'"@(?:context|graph|id)"\s*:': "is JSON-LD, which is not read",
    r"\A\s*\Z": "is empty",
}


def format_of(source: Source) -> str | None:
    """The name of the reader's module. A taxonomy dump, being several files, is not told here."""
    if is_sssom(source):
        return None
    if genes := _gene_format(source):
        return genes
    if is_workbook(source):
        return "sheet"
    head = _head(source)
    if XML_START.match(head):
        if re.search(r"<(?:\w+:)?Ontology\s", head) and not re.search(r"<(?:\w+:)?RDF\s", head):
            return "rdf" if ":about" in head else "owl_xml"
        return "rdf" if "22-rdf-syntax-ns#" in head else None
    if head.lstrip().startswith("{"):
        return "obo_graphs" if re.search(r'"(?:graphs|nodes)"\s*:', head) else None
    for name, sign in (("obo", _OBO), ("rdf", _TURTLE), ("ctd", CTD_COLUMNS)):
        if sign.search(head):
            return name
    if identifying_columns(source):
        return "sheet"
    if 2 * len(_MEDIC_LINE.findall(head)) >= max(1, len(re.findall(r"(?m)^[^#\s]", head))):
        return "medic"
    return "sheet" if header_fields(source, COLUMNS, ("name",)) else None


def why_unread(source: Source) -> str:
    """What a file that is no ontology seems to be, and what to give instead."""
    if is_sssom(source):
        return (
            "is an SSSOM file of mappings, not an ontology. To learn from it, give it as --train."
        )
    if len(header_fields(source, COLUMNS, ("id",))) > 1:
        return 'has a column of ids, but none headed "name" or "label". Add or rename one.'
    head = _head(source)
    causes = (cause for sign, cause in _NOT_READ.items() if re.search(sign, head))
    return (
        f"{next(causes, 'is in no ontology format that Curator knows')}. Give OBO, OWL or SKOS "
        "(as RDF/XML, OWL/XML or Turtle), OBO Graphs JSON, MEDIC, a taxonomy dump, a table of "
        'genes from NCBI, HGNC or UniProt, or a CSV or XLSX sheet with the headers "id" and "name".'
    )


def _gene_format(source: Source) -> str | None:
    if header_fields(source, gene_info.COLUMNS, gene_info.REQUIRED):
        return "gene_info"
    if header_fields(source, hgnc.COLUMNS, hgnc.REQUIRED) and not _has_own_ids(source):
        return "hgnc"
    is_uniprot = header_fields(source, uniprot.COLUMNS, ("id",)).intersection(uniprot.SIGNS)
    return "uniprot" if is_uniprot else None


def _has_own_ids(source: Source) -> bool:
    """A user's vocabulary may name HGNC's ids beside its own."""
    return bool(header_fields(source, {"id": ("id",)}, ("id",)))


def _head(source: Source) -> str:
    return decode(source.head(HEAD_BYTES)).replace("\r", "\n")
