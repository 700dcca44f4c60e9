"""Ten thousand real values against EFO, beside text2term. Run it with `OMP_NUM_THREADS=1`."""

import os
import tempfile
import time
from unittest.mock import patch

from benchmarks import peers
from curator_app.linking.examples import without_answers
from curator_app.linking.method import Settings
from curator_app.linking.methods import create_method
from curator_app.ontology import open_ontology
from curator_app.training.plan import read_values

VALUES, ON_SCREEN = 10_000, 200


def beside_text2term(options):
    """Processor seconds on one thread, from an empty cache. Neither side counts its imports."""
    with (
        tempfile.TemporaryDirectory() as cache,
        patch.dict(os.environ, CURATOR_CACHE=cache, CURATOR_THREADS="1"),
    ):
        ontology = open_ontology(options.data / "vocabularies/efo.tsv.gz")
        listed = read_values(options.data / "values/learn/clinvar-traits.tsv", ontology)
        values = without_answers(listed[:VALUES])
        texts = [value.text for value in values]
        peer = peers.processor_seconds("text2term", ontology, texts, options.peers)
        indexing = _processor_seconds(create_method, "combined", ontology)
        print(f"text2term, with its indexing: {peer:.1f} s; our indexing: {indexing:.1f} s")
        for rerank in (False, True):
            method = create_method("combined", ontology, Settings(rerank=rerank))
            ranking = _processor_seconds(method.rank_all, values)
            unseen = without_answers(listed[VALUES:][:ON_SCREEN])
            alone = sorted(1000 * _processor_seconds(method.rank, value) for value in unseen)
            print(
                f"{'With' if rerank else 'Without'} the reranker: {ranking:.1f} s; with indexing "
                f"{(indexing + ranking) / peer:.1f} times text2term's time. One value alone: "
                f"{alone[len(alone) // 2]:.0f} ms, and {alone[-1]:.0f} ms at most"
            )


def _processor_seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started
