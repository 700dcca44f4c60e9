"""How well statements are proposed, as F1 of (document, pair of concepts).

Run as `python -m benchmarks.statements`. It reads each corpus's development part, so it may not be
consulted while choosing a rule or a setting. For that, `--training` cross-validates over the
training part.
"""

import argparse
import random
import re
import statistics
import time
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from benchmarks.finder import finished, header, percent, row
from curator_app.corpus import read_documents
from curator_app.corpus.statements import relations_of
from curator_app.finding.finder import FinderSettings
from curator_app.finding.finders import create_finder
from curator_app.linking.examples import resolve_concepts, select_types
from curator_app.linking.method import Context, Settings
from curator_app.linking.methods import DEFAULT_METHOD, create_method
from curator_app.ontology import open_ontology
from curator_app.relating.pairs import Pairs
from curator_app.relating.proposer import Proposer

CORPORA = {
    "cdr": ("bc5cdr/CDR_TrainingSet.PubTator.txt", "bc5cdr/CDR_DevelopmentSet.PubTator.txt"),
    "biored": ("biored/train.pubtator", "biored/dev.pubtator"),
    "bb-kb": ("bb4-kb/train", "bb4-kb/dev"),
}
_BIOTOPE = "ontobiotope/OntoBiotope_BioNLP-OST-2019.obo"
ONTOLOGIES = {
    "cdr": {
        "Chemical": ("vocabularies/mesh.tsv.gz", None),
        "Disease": ("medic/CTD_diseases.tsv.gz", None),
    },
    "bb-kb": {
        "Microorganism": ("taxonomy/taxdump.tar.gz", None),
        "Habitat": (_BIOTOPE, "OBT:000001"),
        "Phenotype": (_BIOTOPE, "OBT:000002"),
    },
}
"""A file and a root for each type. BioRED's variants have no vocabulary."""
UNMARKED = 100
FOLDS, FEW, DRAWS = 5, 20, 5


class Habit(NamedTuple):
    """How a curator judges the candidates of a paper, before finishing it."""

    errs: float = 0
    leaves_open: float = 0
    looks_at: int | None = None
    rejects: bool = True
    as_corpus: bool = False
    """What was accepted is given to `--train` as if it were all."""


HABITS = {
    "A corpus": Habit(as_corpus=True),
    "A corpus that lacks half": Habit(leaves_open=0.5, as_corpus=True),
    "Errs in 10%": Habit(errs=0.1),
    "Leaves half open": Habit(leaves_open=0.5),
    "Judges the first 3": Habit(looks_at=3),
    "Never rejects": Habit(rejects=False),
}


def pair_of(document, statement):
    return document.id, frozenset((statement.subject, statement.object))


def stated(documents):
    return {pair_of(document, s) for document in documents for s in document.statements}


def f1(predicted, right):
    return 2 * len(predicted & right) / (len(predicted) + len(right))


def proposals(proposer, documents):
    """The predicted pairs, each document's first ten pairs, and the predicted with relations."""
    predicted, first_ten, named = set(), set(), set()
    for document in documents:
        candidates = proposer.propose(document)
        pairs = dict.fromkeys(pair_of(document, candidate.statement) for candidate in candidates)
        first_ten.update(list(pairs)[:10])
        for statement in (candidate.statement for candidate in candidates if candidate.predicted):
            predicted.add(pair_of(document, statement))
            named.add((pair_of(document, statement), statement.relation))
    return predicted, first_ten, named


def in_one_sentence(documents, relations):
    """The baseline."""
    return {
        (document.id, frozenset((pair.one.id, pair.other.id)))
        for document in documents
        for pair in Pairs(document, relations).listed
        if pair.meetings[0].in_one_sentence
    }


def usual_joins(relations, training):
    """Without the pairs of types that under a tenth of their sentences' pairs bear out."""
    right = stated(training)

    def is_usual(relation, join):
        together = in_one_sentence(training, [replace(relation, joins=(join,))])
        return len(together & right) >= len(together) / 10

    return [replace(r, joins=tuple(j for j in r.joins if is_usual(r, j))) for r in relations]


def judged(document, proposer, habit, generator):
    """The document with the verdicts of a curator who has this habit."""
    right, accepted, denied = {pair_of(document, s): s for s in document.statements}, [], []
    listed = {}
    for statement, *_ in proposer.propose(document):
        listed.setdefault(pair_of(document, statement), statement)
    for pair, statement in list(listed.items())[: habit.looks_at]:
        if generator.random() < habit.leaves_open:
            continue
        if (pair in right) != (generator.random() < habit.errs):
            accepted.append(right.get(pair, statement))
        elif habit.rejects:
            denied.append(statement)
    return replace(document, statements=tuple(accepted), denied=tuple(denied), finished=True)


def taught(relations, documents, habit, generator):
    """A proposer that has learned from a curator with this habit."""
    read = [judged(document, Proposer(relations), habit, generator) for document in documents]
    if habit.as_corpus:
        return Proposer(relations_in(read), corpus=[replace(d, denied=()) for d in read])
    return Proposer(relations, read)


def splits(options, name):
    """Pairs of the documents to learn from and those to score."""
    training, development = (options.data / part for part in CORPORA[name])
    training = read_documents([training])
    if not options.training:
        return [(training, read_documents([development]))]
    return [
        ([d for n, d in enumerate(training) if n % FOLDS != fold], training[fold::FOLDS])
        for fold in range(FOLDS)
    ]


def relations_in(documents):
    return relations_of(s for document in documents for s in document.statements)


def accuracy(options):
    header(
        "Corpus", "One sentence", "First day", "Learned", "With the relation", "In the first ten",
        "Seconds to learn",
    )  # fmt: skip
    for name in options.only or CORPORA:
        found, seconds = [set() for _ in range(5)], []
        parts = splits(options, name)
        for training, scored in parts:
            relations, started = relations_in(training), time.process_time()
            proposer = Proposer(relations, corpus=training)
            seconds.append(time.process_time() - started)
            usual = usual_joins(relations, training)
            plain = in_one_sentence(scored, usual), proposals(Proposer(usual), scored)[0]
            for pairs, more in zip(found, (*plain, *proposals(proposer, scored)), strict=True):
                pairs |= more
        scored = [document for _, documents in parts for document in documents]
        right = stated(scored)
        named = {(pair_of(d, s), s.relation) for d in scored for s in d.statements}
        scores = [f1(pairs, right) for pairs in found[:3]]
        scores += [f1(found[4], named), len(found[3] & right) / len(right)]
        row(name, *map(percent, scores), f"{max(seconds):.1f}")


def harm(options):
    header(f"After {FEW} documents: mean (worst) of {DRAWS}", "One sentence", *HABITS)
    for name in options.only or CORPORA:
        training, scored = splits(options, name)[0]
        relations, right = relations_in(training), stated(scored)
        usual, cells = usual_joins(relations, training), []
        for habit in HABITS.values():
            scores = []
            for generator in map(random.Random, range(DRAWS)):
                offered = relations if habit.as_corpus else usual
                proposer = taught(offered, generator.sample(training, FEW), habit, generator)
                scores.append(f1(proposals(proposer, scored)[0], right))
            cells.append(f"{percent(statistics.mean(scores))} ({percent(min(scores))})")
        row(name, percent(f1(in_one_sentence(scored, usual), right)), *cells)


def found_and_linked(ontology, type, training, scored):
    """Each document's mentions of one type, as the default finder and method give them."""
    examples = resolve_concepts(select_types(training, [type]), ontology)
    finder = create_finder(ontology, type, FinderSettings(), ())
    finder.learn(finished(examples))
    marked = finder.marked([replace(document, mentions=()) for document in scored])
    method = create_method(DEFAULT_METHOD, ontology, Settings(), Context())
    method.learn(examples)
    for document, rankings in zip(marked, method.rank_all(marked, 1), strict=True):
        # The corpora write these ids without a prefix.
        ids = ([re.sub("^(MESH|NCBITaxon):", "", id) for id in r.predicted] for r in rankings)
        yield [replace(m, concepts=tuple(c)) for m, c in zip(document.mentions, ids, strict=True)]


def unmarked(options):
    header("Corpus", "Documents", "Given the mentions", "From unmarked text", "Its one sentence")
    for name in (name for name in options.only or ONTOLOGIES if name in ONTOLOGIES):
        training, scored = splits(options, name)[0]
        scored, relations = scored[:UNMARKED], relations_in(training)
        by_type = [
            list(found_and_linked(open_ontology(options.data / file, root), type, training, scored))
            for type, (file, root) in ONTOLOGIES[name].items()
        ]
        found = [
            replace(document, mentions=tuple(chain(*mentions)))
            for document, *mentions in zip(scored, *by_type, strict=True)
        ]
        proposer = Proposer(relations, corpus=training)
        predicted = [proposals(proposer, documents)[0] for documents in (scored, found)]
        predicted.append(in_one_sentence(found, usual_joins(relations, training)))
        row(name, len(scored), *(percent(f1(pairs, stated(scored))) for pairs in predicted))


def speed(options):
    header("One paper made of abstracts", "Mentions", "Candidates", "Milliseconds")
    for name in options.only or CORPORA:
        training, _ = splits(options, name)[0]
        text, mentions = "", []
        for document in training:
            if len(mentions) < 1500:
                for mention in document.mentions:
                    spans = tuple(
                        (start + len(text), end + len(text)) for start, end in mention.spans
                    )
                    mentions.append(replace(mention, spans=spans))
                text += f"{document.text}\n"
        paper = replace(training[0], text=text, mentions=tuple(mentions), sections=())
        proposer, started = Proposer(relations_in(training), corpus=training), time.process_time()
        candidates = proposer.propose(paper)
        row(name, len(mentions), len(candidates), f"{(time.process_time() - started) * 1000:.0f}")


def main():
    tables = {"accuracy": accuracy, "harm": harm, "speed": speed, "unmarked": unmarked}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", action="append", choices=CORPORA)
    parser.add_argument("--table", action="append", choices=tables)
    parser.add_argument("--training", action="store_true")
    options = parser.parse_args()
    for table in options.table or tables:
        tables[table](options)


if __name__ == "__main__":
    main()
