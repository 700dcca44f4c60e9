"""Listing the species' scientific names, which the finder keeps apart from diseases and habitats.

`python -m curator_app.training.tagger.species_listing TAXDUMP` rewrites the tagger's list.
"""

from __future__ import annotations

import sys
from pathlib import Path

import numpy as np

from curator_app.finding.learning.species_names import SPECIES_FILE, checksums, name_like_ranges
from curator_app.finding.words import split_words
from curator_app.locations import shipped_models
from curator_app.ontology import open_ontology


def main(taxdump: Path) -> None:
    taxonomy = open_ontology(taxdump)
    rows = (row for row in range(len(taxonomy)) if taxonomy.rank_of(row) == "species")
    names = (split_words(taxonomy.label_of(row)).strings for row in rows)
    whole = (words for words in names if (0, len(words)) in name_like_ranges(words))
    np.save(shipped_models() / "tagger" / SPECIES_FILE, np.unique(checksums(whole)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
