"""How annotation files spell concept ids, and how they say that no concept fits."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import get_args

from curator_app.corpus.model import Match

NO_CONCEPT = "-1"
TAXON, GENE, MESH = "NCBITaxon", "NCBIGene", "MESH"

_TAXON_PREFIXES = (
    "ncbitaxon",
    "taxonomy",
    "ncbi_taxonomy",
    "species:ncbi",
    "ncbitaxid",
    "taxid",
    "tax",
)
_VOCABULARIES = dict.fromkeys(_TAXON_PREFIXES, TAXON.casefold()) | {"gene": GENE.casefold()}
_SAYS_NO_CONCEPT = re.compile(
    rf"([\w:]+:)?-1|cui-less|nil|({'|'.join(_TAXON_PREFIXES)}):0", re.IGNORECASE
)
# Programs write these for a mention that was not linked, which is no verdict.
_SAYS_NOTHING = ("", "-", "None", "null", "NULL", "nan", "NaN", "N/A", "n/a", "#N/A")
_ACCESSION = re.compile(r"[A-Za-z_:]*-?[0-9]+")
_UNDERSCORED = re.compile(r"([A-Za-z]+)_([A-Z]*[0-9][0-9A-Z]*)")
# Remarks of NCBI's taggers: the star of an inferred taxon, and a gene's or a cell line's species.
_REMARK = re.compile(r"(?<![^|,;:\s])\*(?=[0-9])|(?<=[0-9])\(Tax:[0-9]+\)")
_CELL_LINE = re.compile(r"(CVCL[_:]\w+) *[;|] *NCBITaxID:[0-9]+")
_ID = re.compile(r"https?://\S+|[A-Za-z][\w.:]*:[A-Za-z_]*[0-9]\w*|[A-Z]+_[0-9]{4,}|[CDQ][0-9]{5,}")
_VARIANT = re.compile(r"tmVar:|[cgmpr]?\|(SUB|DEL|INS|INDEL|DUP|FS)\|")


def split_ids(field: str) -> list[str]:
    """The ids in one field. Marks other than `|` divide only accessions, so `CD4+` stays whole."""
    if _VARIANT.match(field):
        return [field.strip()]
    field = _REMARK.sub("", _CELL_LINE.sub(r"\1", field) if "CVCL" in field else field)
    ids: list[str] = []
    for part in field.split("|"):
        pieces = [piece.strip() for piece in re.split(r"[+,;\n]", part.strip().rstrip(",;"))]
        ids += pieces if all(map(_ACCESSION.fullmatch, pieces)) else [part.strip()]
    return ids


def verdict(ids: Iterable[str]) -> tuple[tuple[str, ...], bool]:
    """A mention's `concepts` and `no_concept`."""
    said = [id for id in dict.fromkeys(ids) if id not in _SAYS_NOTHING]
    concepts = tuple(id for id in said if not _SAYS_NO_CONCEPT.fullmatch(id))
    return concepts, bool(said) and not concepts


def spells(spelling: str, concept: str) -> bool:
    """Whether a file's `spelling` is `concept`, with no prefix or with another name for it."""
    if spelling == concept.rpartition(":")[2]:
        return True
    prefix, local = _parts(spelling)
    concept_prefix, concept_local = _parts(concept)
    return local == concept_local and prefix in ("", concept_prefix)


def says_the_same(ids: Sequence[str], concepts: Sequence[str], no_concept: bool) -> bool:
    """Whether the ids that were read still hold, so that they can be written as they came."""
    read, read_no_concept = verdict(ids)
    return (
        read_no_concept == no_concept
        and all(any(spells(spelling, concept) for spelling in read) for concept in concepts)
        and all(any(spells(spelling, concept) for concept in concepts) for spelling in read)
    )


def looks_like_an_id(text: str) -> bool:
    """Whether a label is a concept's id or address, and not a word such as `Disease`."""
    return bool(_ID.fullmatch(text))


def parse_match(spelt: object) -> Match | None:
    """From `broad`, `BroadMatch` or `skos:broadMatch`; None for anything else."""
    name = str(spelt).strip().lower().removeprefix("skos:").removesuffix("match").rstrip(" _-")
    return next((match for match in get_args(Match) if match == name), None)


def vocabulary_of(identifier: str) -> str:
    """An id's prefix in lower case, under one name for each vocabulary; empty if it has none."""
    return _parts(identifier)[0]


def local_part(identifier: str) -> str:
    """An id less its prefix."""
    return _parts(identifier)[1]


def _parts(identifier: str) -> tuple[str, str]:
    if underscored := _UNDERSCORED.fullmatch(identifier):
        prefix, local = underscored.groups()
    else:
        prefix, _, local = identifier.rpartition(":")
    return _VOCABULARIES.get(prefix.casefold(), prefix.casefold()), local
