"""How annotation files spell concept ids, and how they say that no concept fits."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

NO_CONCEPT = "-1"

_TAXON_PREFIXES = ("ncbitaxon", "taxonomy", "ncbi_taxonomy", "species:ncbi")
_SAYS_NO_CONCEPT = re.compile(
    rf"([\w:]+:)?-1|cui-less|nil|({'|'.join(_TAXON_PREFIXES)}):0", re.IGNORECASE
)
# Programs write these for a mention that was not linked, which is no verdict.
_SAYS_NOTHING = ("", "-", "None", "null", "NULL", "nan", "NaN", "N/A", "n/a", "#N/A")
_ACCESSION = re.compile(r"[A-Za-z_:]*-?[0-9]+")
_VARIANT = re.compile(r"tmVar:|[cgmpr]?\|(SUB|DEL|INS|INDEL|DUP|FS)\|")


def split_ids(field: str) -> list[str]:
    """The ids in one field. Marks other than `|` divide only accessions, so `CD4+` stays whole."""
    if _VARIANT.match(field):
        return [field.strip()]
    ids: list[str] = []
    for part in field.split("|"):
        pieces = [piece.strip() for piece in re.split(r"[+,;\n]", part.strip().rstrip(",;"))]
        ids += pieces if all(map(_ACCESSION.fullmatch, pieces)) else [part.strip()]
    return ids


def verdict(ids: Iterable[str]) -> tuple[tuple[str, ...], bool]:
    """A mention's `concepts` and `no_concept`."""
    said = [each for each in dict.fromkeys(ids) if each not in _SAYS_NOTHING]
    concepts = tuple(each for each in said if not _SAYS_NO_CONCEPT.fullmatch(each))
    return concepts, bool(said) and not concepts


def spells(spelling: str, concept: str) -> bool:
    """Whether a file's `spelling` is `concept`, with no prefix or with another name for it."""
    prefix, local = _parts(spelling)
    concept_prefix, concept_local = _parts(concept)
    return local == concept_local and prefix in ("", concept_prefix)


def says_the_same(ids: Sequence[str], concepts: Sequence[str], no_concept: bool) -> bool:
    """Whether the ids that were read still hold, so that they can be written as they came."""
    read, read_no_concept = verdict(ids)
    return (
        read_no_concept == no_concept
        and all(any(spells(each, concept) for each in read) for concept in concepts)
        and all(any(spells(each, concept) for concept in concepts) for each in read)
    )


def respelt(concept: str, ids: Sequence[str], spell: Callable[[str], str]) -> str:
    """`concept` as it stood among the `ids` that were read, or else as `spell` has it."""
    return next((each for each in ids if spells(each, concept)), None) or spell(concept)


def _parts(identifier: str) -> tuple[str, str]:
    prefix, _, local = identifier.rpartition(":")
    prefix = prefix.casefold()
    return _TAXON_PREFIXES[0] if prefix in _TAXON_PREFIXES else prefix, local
