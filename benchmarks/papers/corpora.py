"""The benchmarks: each one's ontology, the part to learn from, and the part that is scored."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from curator_app.corpus import Document, read_documents
from curator_app.linking.examples import resolve_concepts, select_types
from curator_app.ontology import Ontology, open_ontology
from curator_app.training.plan import read_values


@dataclass(frozen=True)
class Benchmark:
    title: str
    ontology: str
    training: tuple[str, ...]
    scored: str
    root: str | None = None
    types: tuple[str, ...] = ()
    scored_ids: tuple[str, ...] = ()
    """The documents that are scored, where the models learn from the file's others."""


@dataclass(frozen=True)
class Loaded:
    ontology: Ontology
    whole: Ontology
    training: list[Document]
    scored: list[Document]


_NCBI = Benchmark(
    "NCBI Disease",
    "medic/medic_06Jul2012.txt",
    ("ncbi-disease/NCBItrainset_corpus.txt", "ncbi-disease/NCBIdevelopset_corpus.txt"),
    "ncbi-disease/NCBItestset_corpus.txt",
)
_BB4 = Benchmark(
    "BB4 habitats",
    "ontobiotope/OntoBiotope_BioNLP-OST-2019.obo",
    ("bb4/train",),
    "bb4/dev",
    "OBT:000001",
    ("Habitat",),
)
_TAXONOMY = "taxonomy/taxdump.tar.gz"
_CRAFT = ("craft/train", "craft/dev"), "craft/test"


def _choosing(title: str, vocabulary: str, values: str) -> Benchmark:
    return Benchmark(title, f"vocabularies/{vocabulary}", (), f"values/choose/{values}.tsv")


def _genes(title: str, folder: str, scored: str, type: str) -> Benchmark:
    parts = (f"{folder}/train.pubtator",), f"{folder}/{scored}.pubtator"
    return Benchmark(title, "genes/vocabulary", *parts, types=(type,))


BENCHMARKS = {
    "ncbi": _NCBI,
    "bb4": _BB4,
    "s800": Benchmark("S800", _TAXONOMY, ("s800/train", "s800/dev"), "s800/test"),
    "linnaeus": Benchmark(
        "LINNAEUS", _TAXONOMY, ("linnaeus/train", "linnaeus/dev"), "linnaeus/test"
    ),
    "cdr": Benchmark(
        "CDR chemicals",
        "vocabularies/mesh.tsv.gz",
        ("bc5cdr/CDR_TrainingSet.PubTator.txt",),
        "bc5cdr/CDR_DevelopmentSet.PubTator.txt",
        types=("Chemical",),
    ),
    "cells": Benchmark("CRAFT cells", "craft/CL.obo.zip", *_CRAFT, types=("CL",)),
    "anatomy": Benchmark("CRAFT anatomy", "craft/UBERON.obo.zip", *_CRAFT, types=("UBERON",)),
    "biored": _genes("BioRED genes", "biored", "dev", "GeneOrGeneProduct"),
    "nlm-gene": _genes("NLM-Gene", "nlm-gene", "test", "Gene"),
    "gnormplus": _genes("GNormPlus", "gnormplus", "test", "Gene"),
    "nlm-chem": Benchmark(
        "NLM-Chem full text",
        "vocabularies/mesh.tsv.gz",
        (),
        "nlm-chem/learn.pubtator",
        types=("Chemical",),
        scored_ids=("20976297", "23936010", "24742127", "26868515", "27904735", "29439449"),
    ),
    "cell-values": Benchmark(
        "Cell-type values", "vocabularies/cl.tsv.gz", (), "values/cell-types.tsv"
    ),
    "trait-values": Benchmark(
        "Trait values", "values/traits-vocabulary.tsv.gz", (), "values/traits.tsv"
    ),
    "pgs": _choosing("PGS traits", "efo.tsv.gz", "pgs-traits"),
    "phecodes": _choosing("Phecodes", "efo.tsv.gz", "phecodes"),
    "diseases": _choosing("Diseases", "efo.tsv.gz", "atlas-diseases"),
    "cell-labels": _choosing("Cell labels", "cl.tsv.gz", "hra-cell-labels"),
    "tissues": _choosing("Tissues", "uberon.tsv.gz", "geo-sra-tissues"),
    "ecosystems": _choosing("Ecosystems", "envo.obo.gz", "gold-ecosystems"),
    "stages": _choosing("Life stages", "life-stages.tsv.gz", "bgee-stages"),
    "compounds": _choosing("Compounds", "chebi.tsv.gz", "atlas-compounds"),
    "ncbi-ctd": replace(_NCBI, ontology="medic/CTD_diseases.tsv.gz"),
    "bb4-full": replace(_BB4, root=None),
}
FOUR = ("ncbi", "bb4", "s800", "linnaeus")
SCORED_VALUES = ("cell-values", "trait-values")
CHOOSING = tuple(name for name, entry in BENCHMARKS.items() if "/choose/" in entry.scored)
"""Lists that no shipped model learns from, but by which rules and settings were chosen."""
VALUES = (*SCORED_VALUES, *CHOOSING)
"""Values have no context, and a proposal is right if it is any of the row's answers."""
NINE = (*FOUR, "cdr", "cells", "anatomy", *SCORED_VALUES)
GENES = ("biored", "nlm-gene", "gnormplus")
SPECIES = ("linnaeus", "s800")


def read_part(
    data: Path, paths: tuple[str, ...], types: tuple[str, ...], ontology: Ontology | None
) -> list[Document]:
    # NCBI Disease holds one abstract twice, and the papers count it twice.
    documents = select_types(
        read_documents([data / path for path in paths], keep_repeats=True), types
    )
    return documents if ontology is None else resolve_concepts(documents, ontology)


@cache
def load(data: Path, name: str) -> Loaded:
    benchmark = BENCHMARKS[name]
    whole = open_ontology(data / benchmark.ontology)
    if name in VALUES:
        return Loaded(whole, whole, [], read_values(data / benchmark.scored, whole))
    scored = read_part(data, (benchmark.scored,), benchmark.types, whole)
    if benchmark.scored_ids:
        scored = [each for each in scored if each.id.startswith(benchmark.scored_ids)]
    return Loaded(
        whole.branch(benchmark.root) if benchmark.root else whole,
        whole,
        read_part(data, benchmark.training, benchmark.types, whole),
        scored,
    )
