"""Precision and recall of the mention finder, by exact span, on NCBI Disease and LINNAEUS.

"After decisions" plays a curator on the training part: its gold mentions are the known texts,
and what the finder suggests there that overlaps none of them is marked as not an entity.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from curator_app.corpus import read_documents
from curator_app.finding.dictionary import MentionFinder
from curator_app.ontology import open_ontology

NCBI = "ncbi-disease/NCBI{}set_corpus.txt"
CORPORA = {
    "NCBI Disease": (
        "medic/medic_06Jul2012.txt",
        (),
        [NCBI.format(part) for part in ("train", "develop", "test")],
    ),
    "LINNAEUS": (
        "taxonomy/taxdump.tar.gz",
        ("species",),
        [f"linnaeus/{part}" for part in ("train", "dev", "test")],
    ),
}


def suggestions(finder, document):
    return finder.find(replace(document, mentions=()))


def overlaps_any(mention, others):
    return any(mention.start < other.end and other.start < mention.end for other in others)


def after_decisions(ontology, ranks, documents):
    known = [mention.text for document in documents for mention in document.mentions]
    finder = MentionFinder(ontology, "Entity", known, ranks=ranks)
    refused = [
        mention.text
        for document in documents
        for mention in suggestions(finder, document)
        if not overlaps_any(mention, document.mentions)
    ]
    return MentionFinder(ontology, "Entity", known, refused, ranks=ranks)


def scores(finder, documents):
    started = time.process_time()
    found = [suggestions(finder, document) for document in documents]
    seconds = time.process_time() - started
    suggested = {(n, each.spans) for n, mentions in enumerate(found) for each in mentions}
    gold = {(n, each.spans) for n, document in enumerate(documents) for each in document.mentions}
    right = len(suggested & gold)
    shares = right / len(suggested), right / len(gold), 2 * right / (len(suggested) + len(gold))
    speed = sum(len(document.text) for document in documents) / seconds
    return [f"{100 * share:.1f}" for share in shares] + [f"{round(speed, -3):,.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--dev", action="store_true", help="score the development part instead")
    options = parser.parse_args()
    print("| Corpus | Finder | Precision | Recall | F1 | Characters a second |")
    print("|---|---|---|---|---|---|")
    for corpus, (source, ranks, parts) in CORPORA.items():
        ontology = open_ontology(options.data / source)
        *learned, scored = (options.data / part for part in parts[: 2 if options.dev else 3])
        documents = read_documents([scored])
        finders = {
            "names alone": MentionFinder(ontology, "Entity", ranks=ranks),
            "after decisions": after_decisions(ontology, ranks, read_documents(learned)),
        }
        for name, finder in finders.items():
            print("|", " | ".join([corpus, name, *scores(finder, documents)]), "|")


if __name__ == "__main__":
    main()
