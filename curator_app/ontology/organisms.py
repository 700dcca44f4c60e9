"""The organisms that genes belong to, and what papers call them. No taxonomy is needed."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from curator_app.errors import CuratorError
from curator_app.locations import shipped_resources
from curator_app.ontology.ids import TAXON, as_curie

HUMAN = 9606
_SPECIES_ROOT = "species "


@dataclass(frozen=True)
class Organism:
    """A species. Only the taxon is known of one that `resources/organisms.tsv` lacks."""

    taxon: int
    name: str = ""
    common_name: str = ""
    strains: tuple[int, ...] = ()
    """The taxa under which NCBI files its genes, such as S288C for yeast."""
    words: tuple[str, ...] = ()
    """What else it is called in any letter case: "murine"."""
    proper_names: tuple[str, ...] = ()
    """Its genus, strains and cell lines, as they are written."""
    symbol_prefixes: tuple[str, ...] = ()
    """As in "hTERT" and "AtPIN1"."""
    symbol_style: str = ""
    """How its nomenclature would write a symbol: ABC1, Abc1 or abc1."""
    ncbi_file: str = ""

    @property
    def title(self) -> str:
        return self.common_name or self.name or f"taxon {self.taxon}"


@cache
def known_organisms() -> dict[int, Organism]:
    """By taxon and by strain, the most studied first."""

    def listed(cell: str) -> tuple[str, ...]:
        return tuple(filter(None, cell.split(", ")))

    with (shipped_resources() / "organisms.tsv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, "excel-tab")
    known: dict[int, Organism] = {}
    for taxon, name, common, strains, words, proper, prefixes, style, ncbi_file in rows:
        lists = listed(words), listed(proper), listed(prefixes)
        taxa = tuple(map(int, listed(strains)))
        organism = Organism(int(taxon), name, common, taxa, *lists, style, ncbi_file)
        known |= dict.fromkeys((organism.taxon, *taxa), organism)
    return known


def organism_of(taxon: int, name: str = "") -> Organism:
    """A strain gives its species."""
    return known_organisms().get(taxon) or Organism(taxon, name)


def organism_named(text: str) -> Organism | None:
    """By a taxon's id in any spelling, or by a scientific or common name."""
    number = as_curie(text).removeprefix(f"{TAXON}:")
    if re.fullmatch(r"[0-9]{1,9}", number):
        return organism_of(int(number))
    wanted = " ".join(re.split(r"[\s_-]+", text.strip().casefold()))
    for organism in known_organisms().values():
        names = (organism.name, organism.common_name, *organism.words)
        if wanted and wanted in (name.casefold().replace("-", " ") for name in names):
            return organism
    return None


def required_organism(text: str) -> Organism:
    """`organism_named`, with an error that says what to give."""
    if organism := organism_named(text):
        return organism
    raise CuratorError(
        f"{text!r} is no species that Curator knows by name. Give its NCBI Taxonomy id, "
        "such as 9606 for human."
    )


def species_root(species: Iterable[str | int], root: str | None = None) -> str | None:
    """Genes have no hierarchy, so their organisms take the place of a root. Else it is `root`."""
    named = (part for text in species for part in str(text).split(",") if part.strip())
    if not (taxa := sorted({required_organism(text).taxon for text in named})):
        return root
    if root:
        raise CuratorError("Give --species for genes, or --root for a branch, but not both.")
    return _SPECIES_ROOT + ", ".join(map(str, taxa))


def species_in(root: str | None) -> tuple[int, ...]:
    """The taxa that `species_root` was given; none for any other root."""
    is_species = root and re.fullmatch(rf"{_SPECIES_ROOT}\d+(, \d+)*", root)
    return tuple(map(int, re.findall(r"\d+", root))) if root and is_species else ()
