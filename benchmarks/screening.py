"""How much of a list is read, in the order of relevance, until 95% of its wanted papers are seen.

Each list is a CSV file with `title`, `abstract` and `label_included`. A run starts from one wanted
and one unwanted paper, drawn at random, and learns again after each batch. Beside it runs a plain
linear SVM on TF-IDF weights, from the same start.
"""

import argparse
import csv
import gzip
import math
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from curator_app.project.papers.features import LONGEST_ABSTRACT, weighed_words
from curator_app.project.papers.relevance import relevance

RECALL = 0.95


def read_list(path):
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    texts = [f"{row['title']} {row['abstract']}"[:LONGEST_ABSTRACT] for row in rows]
    return texts, np.array([row["label_included"] == "1" for row in rows])


def curator(texts, wanted):
    words = weighed_words(list(map(str, range(len(texts)))), texts)

    def scores(read):
        said = {str(paper): "included" if wanted[paper] else "excluded" for paper in read}
        return np.array(list(relevance(words, said).values()))

    return scores


def plain_svm(texts, wanted):
    weights = TfidfVectorizer(stop_words="english").fit_transform(texts)

    def scores(read):
        model = LinearSVC(class_weight="balanced").fit(weights[read], wanted[read])
        return model.decision_function(weights)

    return scores


def share_read(scores, wanted, seed, batch):
    rng, needed = np.random.default_rng(seed), math.ceil(RECALL * wanted.sum())
    read = [rng.choice(np.flatnonzero(wanted)), rng.choice(np.flatnonzero(~wanted))]
    while wanted[read].sum() < needed:
        # A list may have its wanted papers together, so ties must not follow its order.
        unread = rng.permutation(np.setdiff1d(np.arange(len(wanted)), read))
        read += unread[np.argsort(-scores(read)[unread], kind="stable")[:batch]].tolist()
    return (np.flatnonzero(wanted[read])[needed - 1] + 1) / len(wanted)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--batch", type=int, default=10)
    options = parser.parse_args()
    print("| List | Papers | Wanted | Order | Read, mean | Least | Most |\n" + "|---" * 7 + "|")
    for path in options.lists:
        texts, wanted = read_list(path)
        for name, make in (("Curator", curator), ("plain SVM", plain_svm)):
            scores = make(texts, wanted)
            shares = [share_read(scores, wanted, s, options.batch) for s in range(options.runs)]
            figures = " | ".join(f"{pick(shares):.1%}" for pick in (np.mean, min, max))
            title = path.name.partition(".")[0]
            print(f"| {title} | {len(texts):,} | {wanted.sum()} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
