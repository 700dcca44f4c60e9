"""Run as `python -m benchmarks.speed PART...`, on Unix, with the `benchmarks` group."""

import argparse
import sys
from pathlib import Path

from benchmarks.papers.corpora import NINE
from benchmarks.speed import indexing, linking, reranking, retrieval, values

PARTS = {
    "release": linking.beside_release,
    "cores": linking.two_cores,
    "bm25": retrieval.bm25,
    "start": indexing.first_proposal,
    "indexing": indexing.growth,
    "reranker": reranking.against_torch,
    "values": values.beside_text2term,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="+", choices=PARTS)
parser.add_argument("--data", type=Path, default=Path("../shared/data"))
parser.add_argument("--model", type=Path, help="for `reranker`: a folder made by `curator train`")
parser.add_argument("--released", type=Path, help="for `release`: a checkout of that release")
parser.add_argument("--peers", default=sys.executable, help="for `values`: a Python with text2term")
parser.add_argument("--on", nargs="+", choices=NINE, default=["ncbi"])
options = parser.parse_args()
for part in options.parts:
    PARTS[part](options)
