"""Run as `python -m benchmarks.speed PART...`, on Unix, with the `benchmarks` group."""

import argparse
from pathlib import Path

from benchmarks.papers.corpora import NINE
from benchmarks.speed import indexing, linking, reranking, retrieval

PARTS = {
    "release": linking.beside_release,
    "cores": linking.two_cores,
    "bm25": retrieval.bm25,
    "start": indexing.first_proposal,
    "indexing": indexing.growth,
    "reranker": reranking.against_torch,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="+", choices=PARTS)
parser.add_argument("--data", type=Path, default=Path("../shared/data"))
parser.add_argument("--model", type=Path, help="for `reranker`: a folder made by `curator train`")
parser.add_argument("--released", type=Path, help="for `release`: a checkout of that release")
parser.add_argument("--on", nargs="+", choices=NINE, default=["ncbi"])
options = parser.parse_args()
for part in options.parts:
    PARTS[part](options)
