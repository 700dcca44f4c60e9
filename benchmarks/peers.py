"""text2term and Gilda on our ontologies' names, each with its own default settings.

They run in another Python, which needs only those two packages. This file is also its script.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def first_answers(peer, ontology, texts, python):
    """Each text's best concept id in a list, which is empty where the peer has no answer."""
    return _run(peer, ontology, texts, python)["answers"]


def processor_seconds(peer, ontology, texts, python):
    """What the peer takes to index the names and to answer, once it is imported and has them."""
    return _run(peer, ontology, texts, python)["seconds"]


def _run(peer, ontology, texts, python):
    concepts = {concept: ontology.names_of(row) for row, concept in enumerate(ontology.ids)}
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder, "work.json")
        work.write_text(json.dumps([concepts, texts]))
        subprocess.run([python, "-P", __file__, peer, work], check=True, cwd=folder)
        return json.loads(work.read_text())


def text2term(concepts, texts):
    from text2term.term import OntologyTerm
    from text2term.tfidf_mapper import TFIDFMapper

    terms = {id: OntologyTerm(id, names[:1], synonyms=names[1:]) for id, names in concepts.items()}
    table = TFIDFMapper(terms).map(texts, texts, max_mappings=1)
    best = dict(zip(table["Source Term"], table["Mapped Term IRI"], strict=True))
    return [[best[text]] if text in best else [] for text in texts]


def gilda(concepts, texts):
    from gilda import Grounder, Term
    from gilda.process import normalize

    grounder = Grounder(
        Term(normalize(name), name, "X", id, names[0], "synonym" if at else "name", "x")
        for id, names in concepts.items()
        for at, name in enumerate(names)
    )
    return [[match.term.id for match in grounder.ground(text)[:1]] for text in texts]


PEERS = {"text2term": text2term, "gilda": gilda}

if __name__ == "__main__":
    file = Path(sys.argv[2])
    work = json.loads(file.read_text())
    __import__(sys.argv[1])
    started = time.process_time()
    answers = PEERS[sys.argv[1]](*work)
    file.write_text(json.dumps({"answers": answers, "seconds": time.process_time() - started}))
