"""The int8 reranker against torch on NCBI Disease's test mentions."""

from itertools import chain

import numpy as np

from benchmarks.papers.corpora import load
from benchmarks.speed.timing import seconds
from curator_app.evaluation.measures import accuracy
from curator_app.linking.examples import without_answers
from curator_app.linking.methods import create_method
from curator_app.linking.models.onnx_model import MOST_TOKENS
from curator_app.linking.models.reranker import Reranker, worded_pair


def against_torch(options):
    import torch

    from curator_app.training.reranker.network import load_network

    loaded = load(options.data, "ncbi")
    blind = without_answers(loaded.scored)
    mentions = [mention for document in loaded.scored for mention in document.mentions]
    rankings = list(chain(*create_method("bm25", loaded.ontology).rank_all(blind)))
    slates = [
        [worded_pair(mention.text, [p.label, p.matched]) for p in ranked.proposals]
        for mention, ranked in zip(mentions, rankings, strict=True)
    ]
    model, tokenizer = load_network(str(options.model / "torch"), None)
    reranker = Reranker(options.model)

    def with_torch(pairs):
        shape = {"padding": True, "truncation": True, "max_length": MOST_TOKENS}
        with torch.inference_mode():
            return model(**tokenizer(pairs, return_tensors="pt", **shape)).logits[:, 0].numpy()

    def with_onnx(pairs):  # not `scores`, which remembers pairs that it has met
        scores = np.zeros(len(pairs))
        for positions, logits, _ in reranker.batches(pairs):
            scores[positions] = logits[:, 0]
        return scores

    # Turn by turn, so that a busy moment of the machine slows both alike.
    taken, right = {with_torch: 0.0, with_onnx: 0.0}, {with_torch: 0.0, with_onnx: 0.0}
    for mention, ranked, pairs in zip(mentions, rankings, slates, strict=True):
        for scorer in taken if pairs else ():
            scores = []
            taken[scorer] += seconds(lambda: scores.extend(scorer(pairs)))  # noqa: B023
            right[scorer] += accuracy([ranked.proposals[np.argmax(scores)].id], mention.concepts)
    for scorer, total in taken.items():
        print(
            f"{scorer.__name__}: {total:.1f} s for {sum(map(len, slates))} pairs, "
            f"{taken[with_torch] / total:.1f}x, accuracy {100 * right[scorer] / len(mentions):.1f}"
        )
