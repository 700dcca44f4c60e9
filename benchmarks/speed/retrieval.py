"""BM25's top ten on the whole taxonomy, against rank-bm25 and bm25s."""

import random

import numpy as np

from benchmarks.papers.corpora import BENCHMARKS, load
from benchmarks.speed.timing import curator, seconds
from curator_app.linking.retrieval.bm25_index import K1, B, Bm25Index, concept_documents
from curator_app.linking.text.spelling import tokens

SAMPLED = 40
"""The queries that rank-bm25 answers. Its cost is per word, and is scaled by their number."""


def bm25(options):
    import bm25s
    from rank_bm25 import BM25Okapi

    loaded, s800 = load(options.data, "s800"), BENCHMARKS["s800"]
    texts = [mention.text for document in loaded.scored for mention in document.mentions]
    index, documents = Bm25Index(loaded.ontology), list(concept_documents(loaded.ontology))
    ours = seconds(lambda: [index.top(text, 10) for text in texts])

    reference, sample = BM25Okapi(documents, k1=K1, b=B), random.Random(0).sample(texts, SAMPLED)
    slow = seconds(lambda: [np.argpartition(-reference.get_scores(tokens(t)), 10) for t in sample])
    slow *= len(tokens(" ".join(texts))) / len(tokens(" ".join(sample)))

    peer = bm25s.BM25(k1=K1, b=B)
    peer.index(documents, show_progress=False)
    fast = seconds(lambda: peer.retrieve(list(map(tokens, texts)), k=10, show_progress=False))

    files = (options.data / s800.ontology, options.data / s800.scored)
    whole = min(curator("link", "--method", "bm25", "--ontology", *files)[0] for _ in range(3))
    for name, taken in (("Curator", ours), ("bm25s", fast), ("rank-bm25", slow)):
        print(f"{name}: {1000 * taken / len(texts):.2f} ms a query, {taken / ours:.0f}x Curator's")
    print(
        f"curator link: {whole:.2f} s; rank-bm25 needs {slow:.0f} s, {slow / whole:.0f} times that"
    )
