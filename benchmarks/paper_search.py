"""Searching many abstracts by words and by concepts, beside SQLite's FTS5 over the same texts.

The abstracts of a PubTator file are repeated until there are enough, with their mentions open.
The times are processor times, of the search that the window runs.
"""

import argparse
import sqlite3
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from curator_app.corpus import read_documents
from curator_app.corpus.model import Citation
from curator_app.project import Store
from curator_app.project.decisions.screening import screen_papers
from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.papers.features import paper_words
from curator_app.review.documents.document_list import DocumentFilter, DocumentList
from curator_app.review.queue_index import QueueIndex

WORDS = ["carvacrol", "ataxia", "the", "breast cancer families", '"x linked"', "mutat*", "p53"]
CONCEPTS = [("", "Neoplasms"), ("", "Ataxia Telangiectasia"), ("germline", "Neoplasms")]
ROWS_ON_SCREEN = 12


def milliseconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - started)


def fill(project, corpus, ontology, count):
    papers = [
        replace(paper, id=f"p{number}", text=f"{paper.text} ({number})", citation=Citation())
        for number, paper in zip(range(count), cycle(read_documents([corpus])))
    ]
    add_ontology(project, ontology)
    import_documents(project, papers, "reference")
    return papers


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("ontology", type=Path)
    parser.add_argument("--papers", type=int, default=20_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Store.create(Path(folder) / "p") as project:
        papers = fill(project, options.corpus, options.ontology, options.papers)
        index = QueueIndex(project)
        documents, fts5 = DocumentList(index), sqlite3.connect(":memory:")
        fts5.execute("create virtual table texts using fts5(text, content='', tokenize='porter')")

        def search(text, concept=""):
            documents.show(DocumentFilter(text=text, concept=concept))
            return [documents.row(row) for row in range(min(len(documents), ROWS_ON_SCREEN))]

        def match(text):
            return fts5.execute("select rowid from texts where texts match ?", [text]).fetchall()

        texts = ([paper.text] for paper in papers)
        building = milliseconds(fts5.executemany, "insert into texts values (?)", texts)
        print(f"{len(papers):,} abstracts, {len(index.states):,} mentions\n")
        print("| Search | Papers found | ms | FTS5, ms |\n|---|---|---|---|")
        print(f"| the first for words | | {milliseconds(search, 'gout'):.0f} | {building:.0f} |")
        for text in WORDS:
            ours, theirs = (min(milliseconds(way, text) for _ in "123") for way in (search, match))
            print(f"| `{text}` | {len(documents):,} | {ours:.0f} | {theirs:.0f} |")
        print(f"| the first for a concept | | {milliseconds(search, '', 'Gout'):.0f} | |")
        for text, concept in CONCEPTS:
            ours = min(milliseconds(search, text, concept) for _ in "123")
            print(f"| {concept}{text and f', with `{text}`'} | {len(documents):,} | {ours:.0f} | |")

        print(f"\nWeighing the words for the order: {milliseconds(paper_words, project):,.0f} ms")

        def exclude(paper):
            index.apply(screen_papers(project, [paper.id], "excluded", "off topic"))

        screen_papers(project, [paper.id for paper in papers[len(papers) // 2 :]], "excluded")
        key = sum(milliseconds(exclude, paper) for paper in papers[:10]) / 10
        print(f"Excluding a paper, once half are excluded: {key:.0f} ms")


if __name__ == "__main__":
    main()
