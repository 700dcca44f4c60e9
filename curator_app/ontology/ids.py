"""The many spellings of one concept id."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

TAXON = "NCBITaxon"

_MESH_ID = re.compile(r"[CD](?:\d{6}|\d{9})", re.IGNORECASE)
_PREFIX_AND_LOCAL = re.compile(r"([A-Za-z]\w*?)[:_] ?(\S+)")
# EFO's OBO file abbreviates an address, as in efo:EFO_0000408 and ORDO:Orphanet_558.
_TWICE_PREFIXED = re.compile(r"(efo|ordo):(EFO|Orphanet)_(\d+)", re.IGNORECASE)
_GENE_PREFIXES = ("ncbigene", "ncbi_gene", "gene", "geneid", "entrez", "entrezgene")
_TAXON_WORDS = {"tax", "taxa", "taxid", "taxon", "taxonomy", "ncbitaxon", "species"}
_ADDRESSES = {
    r"purl\.(?:obolibrary\.org/obo/|org/obo/owl/\w+#)([a-z]\w*?)_([^_/#]+)": r"\1:\2",
    r"(?:identifiers\.org|bioregistry\.io)/(?:[\w.]+/(?=\w+:))?([\w.]+)[:/]([^/]+)": r"\1:\2",
    r"purl\.bioontology\.org/ontology/(mesh|omim|ncbitaxon)/(\w+)": r"\1:\2",
    r"id\.nlm\.nih\.gov/mesh/(?:\d{4}/)?(\w+)": r"MESH:\1",
    r"(?:cellosaurus\.org|web\.expasy\.org/cellosaurus)/(CVCL_\w+)": r"\1",
    r"(?:ebi\.ac\.uk/efo|orpha\.net/ORDO)/(EFO|Orphanet)_(\d+)": r"\1:\2",
    r"omim\.org/entry/(\d+)": r"OMIM:\1",
    r"ncbi\.nlm\.nih\.gov/taxonomy/(?:\S*[?&]id=)?(\d+)(?:[/&]\S*)?": rf"{TAXON}:\1",
}
_PREFIXES = {
    _TWICE_PREFIXED.pattern: r"\2:\3",
    r"obo:([a-z]\w*?)_([^_/#]+)": r"\1:\2",
    r"(?:species:)?(?:ncbi[ _:-]?)?(?:taxonomy|taxon|tax_?id|txid)[ _:]*(\d+)": rf"{TAXON}:\1",
    r"species:(?:ncbi:)?(\d+)": rf"{TAXON}:\1",
    r"(?:mesh|msh) ?[:_] ?(\w+)": r"MESH:\1",
    r"o?mim[ :_#]*(\d+)": r"OMIM:\1",
    r"(?:RRID|cellosaurus): ?(CVCL[:_]\w+)": r"\1",
    r"DO:DOID:(\d+)": r"DOID:\1",
}
_SPELLINGS = [
    (re.compile(start + pattern, re.IGNORECASE), curie)
    for start, patterns in ((r"https?://(?:www\.)?", _ADDRESSES), ("", _PREFIXES))
    for pattern, curie in patterns.items()
]


def as_curie(raw: str) -> str:
    """Spell an id as a CURIE, as far as that can be told without an ontology."""
    text = raw.strip()
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1]
    if _MESH_ID.fullmatch(text):
        return f"MESH:{text.upper()}"
    for pattern, curie in _SPELLINGS:
        if match := pattern.fullmatch(text):
            text = match.expand(curie)
    return text


def obo_id(text: str) -> str:
    """An id as an ontology gives it: a well-known address becomes its CURIE, all else stays."""
    if not text.startswith("http") and not ("_" in text and _TWICE_PREFIXED.fullmatch(text)):
        # CTD names the source twice in ids of the Disease Ontology.
        return text.removeprefix("DO:") if text.startswith("DO:DOID:") else text
    return as_curie(text)


def prefixed_spellings(raw: str, prefixes: Sequence[str]) -> Iterator[str]:
    """What `raw` may stand for among ids with these prefixes: `go:1`, `GO_1` or a bare `1`.

    Some ontologies write their ids with an underscore, so `CVCL:0030` also gives `CVCL_0030`.
    """
    text = as_curie(raw)
    if parts := _PREFIX_AND_LOCAL.fullmatch(text):
        yield from (underscored := "_".join(parts.groups()), underscored.upper())
    for prefix in prefixes:
        start, local = text[: len(prefix) + 1].lower(), text[len(prefix) + 1 :].strip()
        if start in (f"{prefix.lower()}:", f"{prefix.lower()}_"):
            yield f"{prefix}:{local}"
            yield f"{prefix}:{local.upper()}"
        elif ":" not in text:
            yield f"{prefix}:{text}"


def bare_spellings(raw: str, title: str, is_taxonomy: bool) -> list[str]:
    """The number in a prefixed id, if a vocabulary of bare numbers with this title would mean it.

    Taxa and genes are commonly listed without a prefix. Any other prefix must be in the title.
    """
    prefix, _, number = as_curie(raw).partition(":")
    words = re.findall("[a-z]+", title.lower())
    if is_taxonomy or not _TAXON_WORDS.isdisjoint(words):
        fits = prefix == TAXON
    elif "hgnc" in words:  # genes too, but under numbers of its own
        fits = prefix.upper() == "HGNC"
    else:
        fits = prefix.lower() in (*_GENE_PREFIXES, *words)
    return [number] if fits and number.isdigit() else []


def best_curie(raw: str, prefixes: Sequence[str]) -> str:
    """Spell an id that the ontology lacks the way that its own ids are spelled."""
    text = raw.strip()
    if text.isascii() and text.isdigit():
        numbered = [prefix for prefix in (TAXON, "OMIM") if prefix in prefixes]
        return f"{numbered[0]}:{text}" if len(numbered) == 1 else text
    if _MESH_ID.fullmatch(text) and "MESH" not in prefixes:
        return text
    return as_curie(text)
