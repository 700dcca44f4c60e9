"""Practice articles that name taxa as biologists do, made from the taxonomy alone."""

from __future__ import annotations

import random
import string
from collections.abc import Iterator

import numpy as np

from curator_app.ontology import Ontology
from curator_app.ontology.concept import NameKind

Labelled = tuple[str, str, list[int]]
"""The words before a mention, its text, and the rows of its concepts."""

_SPECIES_PER_ARTICLE = (1, 2, 2, 3, 4, 6)
_SHARE_OF_STRANGERS = 0.2
"""Species from anywhere in the tree, as a microbe's host is."""
_SHARE_NEVER_SPELT_OUT = 0.25
_SHARE_WITH_GENUS, _SHARE_WITH_FAMILY, _SHARE_WITH_KNOWN_STRAIN = 0.3, 0.08, 0.3


def articles(ontology: Ontology, count: int, chance: random.Random) -> Iterator[list[Labelled]]:
    """Articles with about `count` mentions in all, each on a few related species."""
    known = _known_species(ontology)
    relatives: dict[tuple[str, int | None], list[int]] = {}
    for row in known:
        for rank in ("genus", "phylum"):
            relatives.setdefault((rank, _above(ontology, row, rank)), []).append(row)
    while known and count > 0:
        species = [first := chance.choice(known)]
        for _ in range(chance.choice(_SPECIES_PER_ARTICLE) - 1):
            rank = chance.choice(("genus", "phylum", "phylum"))
            kin = relatives[rank, _above(ontology, first, rank)]
            species.append(chance.choice(known if chance.random() < _SHARE_OF_STRANGERS else kin))
        article = [each for row in dict.fromkeys(species) for each in _cite(ontology, row, chance)]
        count -= len(article)
        yield article


def _known_species(ontology: Ontology) -> list[int]:
    """Species with strains or a common name, as the ones that people write about have."""
    named = np.bincount(ontology.name_rows, ontology.name_kinds == NameKind.COMMON) > 0
    known = (np.diff(ontology.child_starts) > 1) | (named & (np.diff(ontology.name_starts) > 4))
    rows = np.flatnonzero(known).tolist()
    return [row for row in rows if ontology.rank_of(row) == "species"]


def _above(ontology: Ontology, row: int, rank: str) -> int | None:
    for _ in range(ontology.depths[row]):
        row = int(ontology.parent_rows(row)[0])
        if ontology.rank_of(row) == rank:
            return row
    return None


def _cite(ontology: Ontology, row: int, chance: random.Random) -> Iterator[Labelled]:
    """One species, in the ways that an article names it and its nearest relatives."""
    label = ontology.label_of(row)
    genus, _, epithet = label.partition(" ")
    is_binomial = epithet.isalpha() and epithet.islower() and not epithet.endswith("virus")
    short = f"{genus[0]}. {epithet}" if is_binomial else label
    name = short if chance.random() < _SHARE_NEVER_SPELT_OUT else label
    yield "; ", name, [row]
    names = enumerate(ontology.names_of(row), ontology.name_starts[row])
    common = [each for number, each in names if ontology.name_kinds[number] == NameKind.COMMON]
    typo = chance.randrange(1, max(len(name), 2))
    later = [("; ", short), ("; ", name[:typo] + name[typo + 1 :])]
    if common:
        plain = chance.choice(common)
        later += [("; ", each) for each in (plain, f"{plain}s", f"wild {plain}", plain.split()[-1])]
    else:
        strain = _new_strain(chance)
        longer = (strain, f"strain {strain}", f"{name} {strain}", f"{short} strain {strain}")
        later += [(" strain ", strain), *(("; ", each) for each in longer)]
    for before, text in sorted(chance.sample(later, chance.randint(1, 2))):
        yield before, text, [row]
    below = ontology.child_rows(row).tolist()
    strains = [each for each in below if ontology.label_of(each).startswith(f"{label} ")]
    if strains and chance.random() < _SHARE_WITH_KNOWN_STRAIN:
        listed = chance.choice(strains)
        designation = ontology.label_of(listed).removeprefix(label)
        yield "; ", chance.choice((name, short)) + designation, [listed]
    for rank, share in (("genus", _SHARE_WITH_GENUS), ("family", _SHARE_WITH_FAMILY)):
        group = _above(ontology, row, rank)
        if group is not None and name == label and chance.random() < share:
            ending = chance.choice(("", "", "", " spp.", " species", " isolates"))
            yield "; ", ontology.label_of(group) + ending, [group]


def _new_strain(chance: random.Random) -> str:
    letters = "".join(chance.choices(string.ascii_uppercase, k=chance.randint(1, 3)))
    return f"{letters}{chance.choice(('', '-', ' '))}{chance.randint(1, 9999)}"
