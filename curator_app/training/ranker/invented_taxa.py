"""Practice articles that name taxa as biologists do, made from the taxonomy alone."""

from __future__ import annotations

import string
from collections.abc import Iterator
from random import Random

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
_MOST_KIN = 40
_SHARE_WITH_GLOSS = 0.7


def articles(ontology: Ontology, count: int, random: Random) -> Iterator[list[Labelled]]:
    """Articles with about `count` mentions in all, each on a few related species."""
    known = _known_species(ontology)
    relatives: dict[tuple[str, int | None], list[int]] = {}
    for row in known:
        for rank in ("genus", "family", "phylum"):
            relatives.setdefault((rank, _above(ontology, row, rank)), []).append(row)
    while known and count > 0:
        species = [first := random.choice(known)]
        for _ in range(random.choice(_SPECIES_PER_ARTICLE) - 1):
            rank = random.choice(("genus", "phylum", "phylum"))
            kin = relatives[rank, _above(ontology, first, rank)]
            species.append(random.choice(known if random.random() < _SHARE_OF_STRANGERS else kin))
        article = [each for row in dict.fromkeys(species) for each in _cite(ontology, row, random)]
        if random.random() < _SHARE_WITH_GLOSS:
            kin = relatives["family", _above(ontology, first, "family")]
            article += _glossed(ontology, kin, random)
            if random.random() < 0.3:  # it is all that the article names
                article = _glossed(ontology, kin, random) or article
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


def _cite(ontology: Ontology, row: int, random: Random) -> Iterator[Labelled]:
    """One species, in the ways that an article names it and its nearest relatives."""
    label = ontology.label_of(row)
    genus, _, epithet = label.partition(" ")
    is_binomial = epithet.isalpha() and epithet.islower() and not epithet.endswith("virus")
    short = f"{genus[0]}. {epithet}" if is_binomial else label
    name = short if random.random() < _SHARE_NEVER_SPELT_OUT else label
    yield "; ", name, [row]
    common = _common_names(ontology, row)
    typo = random.randrange(1, max(len(name), 2))
    later = [("; ", short), ("; ", name[:typo] + name[typo + 1 :])]
    if common:
        plain = random.choice(common)
        later += [("; ", each) for each in (plain, f"{plain}s", f"wild {plain}", plain.split()[-1])]
    else:
        strain = _new_strain(random)
        longer = (strain, f"strain {strain}", f"{name} {strain}", f"{short} strain {strain}")
        later += [(" strain ", strain), *(("; ", each) for each in longer)]
    for before, text in sorted(random.sample(later, random.randint(1, 2))):
        yield before, text, [row]
    below = ontology.child_rows(row).tolist()
    strains = [each for each in below if ontology.label_of(each).startswith(f"{label} ")]
    if strains and random.random() < _SHARE_WITH_KNOWN_STRAIN:
        listed = random.choice(strains)
        designation = ontology.label_of(listed).removeprefix(label)
        yield "; ", random.choice((name, short)) + designation, [listed]
    for rank, share in (("genus", _SHARE_WITH_GENUS), ("family", _SHARE_WITH_FAMILY)):
        group = _above(ontology, row, rank)
        if group is not None and name == label and random.random() < share:
            ending = random.choice(("", "", "", " spp.", " species", " isolates"))
            yield "; ", ontology.label_of(group) + ending, [group]


def _glossed(ontology: Ontology, kin: list[int], random: Random) -> list[Labelled]:
    """A common name, with the relative that it means here in brackets, marked or not."""
    named = [row for row in kin[:_MOST_KIN] if _common_names(ontology, row)]
    if not named:
        return []
    common, meant = random.choice(_common_names(ontology, random.choice(named))), random.choice(kin)
    again, label = (
        random.choice((common, f"{common}s", common.split()[-1])),
        ontology.label_of(meant),
    )
    if random.random() < 0.5:
        return [("; ", common, [meant]), (f" ({label}); ", again, [meant])]
    return [("; ", common, [meant]), (" (", label, [meant]), ("); ", again, [meant])]


def _common_names(ontology: Ontology, row: int) -> list[str]:
    names = enumerate(ontology.names_of(row), ontology.name_starts[row])
    return [name for number, name in names if ontology.name_kinds[number] == NameKind.COMMON]


def _new_strain(random: Random) -> str:
    letters = "".join(random.choices(string.ascii_uppercase, k=random.randint(1, 3)))
    return f"{letters}{random.choice(('', '-', ' '))}{random.randint(1, 9999)}"
