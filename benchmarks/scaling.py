"""Ten times the input against the time, for each reader and for the import into a project.

    python benchmarks/scaling.py [--documents N] [--concepts N] [--runs N] [NAME...]

The inputs are made up. Beside each reader runs a peer that only parses the same file.
"""

import argparse
import csv
import itertools
import json
import multiprocessing
import os
import random
import sqlite3
import sys
import tempfile
import time
from pathlib import Path
from string import Template
from xml.etree import ElementTree

import fastobo
import openpyxl
import rdflib

from curator_app.corpus import EXPORT_FORMATS, Document, Mention, read_documents, write_documents
from curator_app.ontology import open_ontology
from curator_app.project import Project
from curator_app.project.exchange.importing import import_paths

SYLLABLES = [consonant + vowel for consonant in "bdlmprst" for vowel in "aeio"]
WORDS = ["".join(each) for each in itertools.product(SYLLABLES, repeat=3)]
WORDS_IN_A_TEXT = 150
MENTIONS_IN_A_TEXT = 8


def abstracts(count):
    chance = random.Random(0)
    for number in range(count):
        words = chance.choices(WORDS, k=WORDS_IN_A_TEXT)
        mentions = []
        for at in sorted(chance.sample(range(len(words)), MENTIONS_IN_A_TEXT)):
            start = sum(map(len, words[:at])) + at
            spans, concept = ((start, start + len(words[at])),), f"T:{chance.randrange(5000)}"
            mentions.append(Mention(spans, words[at], "Disease", (concept,)))
        yield Document(str(number), " ".join(words), tuple(mentions))


def split_lines(path):
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [line.split("\t") for file in files for line in file.read_text("utf-8").split("\n")]


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


def fill_a_table(path):
    with sqlite3.connect(path.with_suffix(".db")) as db:
        db.execute("DROP TABLE IF EXISTS lines")
        db.execute("CREATE TABLE lines (line)")
        db.executemany("INSERT INTO lines VALUES (?)", zip(path.read_text("utf-8").split("\n")))


def import_into_a_project(path):
    with Project.create(Path(tempfile.mkdtemp(dir=path.parent)) / "study.curator") as project:
        import_paths(project, [path])


PEERS = {
    "split lines": split_lines,
    "csv": read_csv,
    "json": lambda path: json.loads(path.read_bytes()),
    "json by line": lambda path: list(map(json.loads, path.read_bytes().splitlines())),
    "ElementTree": ElementTree.parse,
    "openpyxl": lambda path: list(openpyxl.load_workbook(path, read_only=True).active.values),
    "fastobo": lambda path: fastobo.load(str(path), threads=1),
    "rdflib": lambda path: rdflib.Graph().parse(path),
    "sqlite3": fill_a_table,
}
DOCUMENT_PEERS = {
    "import": "sqlite3",
    "pubtator": "split lines",
    "brat": "split lines",
    "bionlp": "split lines",
    "bioc-xml": "ElementTree",
    "bioc-json": "json",
    "csv": "csv",
    "xlsx": "openpyxl",
    "jsonl": "json by line",
}


OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
# For each format its peer, and for each file its opening, the lines of one concept, and its end.
ONTOLOGIES = {
    "obo": ("fastobo", {"o.obo": ("", "[Term]\nid: T:$id\nname: $name\nis_a: T:$parent\n\n", "")}),
    "owl": ("rdflib", {"o.owl": (
        f'<r:RDF xmlns:r="{RDF}" xmlns:s="{RDFS}" xmlns:o="{OWL}">',
        '<o:Class r:about="urn:t:$id"><s:label>$name</s:label>'
        '<s:subClassOf r:resource="urn:t:$parent"/></o:Class>\n',
        "</r:RDF>",
    )}),
    "skos": ("rdflib", {"o.ttl": (
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n",
        '<urn:t:$id> a s:Concept; s:prefLabel "$name"; s:broader <urn:t:$parent> .\n',
        "",
    )}),
    "obo-graphs": ("json", {"o.json": (
        '{"graphs": [',
        '{"nodes": [{"id": "T:$id", "lbl": "$name"}], '
        '"edges": [{"sub": "T:$id", "pred": "is_a", "obj": "T:$parent"}]},\n',
        "{}]}",
    )}),
    "ctd": ("split lines", {"o.tsv": (
        "# DiseaseName\tDiseaseID\tParentIDs\n", "$name\tT:$id\tT:$parent\n", ""
    )}),
    "medic": ("split lines", {"o.txt": ("", "$id||$name\n", "")}),
    "vocabulary": ("csv", {"o.csv": ("id,name,parent\n", "$id,$name,$parent\n", "")}),
    "taxdump": ("split lines", {
        "nodes.dmp": ("", "$id\t|\t$parent\t|\tspecies\t|\n", ""),
        "names.dmp": ("", "$id\t|\t$name\t|\t\t|\tscientific name\t|\n", ""),
    }),
}  # fmt: skip


def write_corpus(name, folder, count):
    format = "pubtator" if name == "import" else name
    path = folder / f"corpus{EXPORT_FORMATS[format].suffix}"
    write_documents(abstracts(count), path, format)
    return path


def write_ontology(name, folder, count):
    chance, files = random.Random(0), ONTOLOGIES[name][1]
    concepts = [
        {"id": number, "name": " ".join(chance.choices(WORDS, k=3)), "parent": number // 8}
        for number in range(count)
    ]
    for file, (opening, lines, end) in files.items():
        body = "".join(map(Template(lines).substitute, concepts))
        (folder / file).write_text(opening + body + end, "utf-8")
    return folder if len(files) > 1 else folder / file


def apart(work, *arguments):
    """Seconds and result of `work` in a process of its own, so no run inherits another's heap."""

    def timed():
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["CURATOR_CACHE"] = os.environ["CURATOR_DATA"] = scratch
            start = time.perf_counter()
            result = work(*arguments)
            answers.put((time.perf_counter() - start, result if isinstance(result, Path) else None))

    answers = multiprocessing.SimpleQueue()
    process = multiprocessing.get_context("fork").Process(target=timed)
    process.start()
    process.join()
    return sys.exit(f"{work.__name__} failed") if process.exitcode else answers.get()


def row(name, size, runs):
    if name in ONTOLOGIES:
        write, ours, peer = write_ontology, open_ontology, ONTOLOGIES[name][0]
    else:
        write, peer = write_corpus, DOCUMENT_PEERS[name]
        ours = import_into_a_project if name == "import" else lambda path: read_documents([path])
    seconds = {ours: [], PEERS[peer]: []}
    with tempfile.TemporaryDirectory() as folder:  # so that no timed run pays for loading code
        os.environ["CURATOR_CACHE"] = os.environ["CURATOR_DATA"] = folder
        (Path(folder) / "input").mkdir()
        path = write(name, Path(folder) / "input", 10)
        ours(path), PEERS[peer](path)
    for count in (size // 10, size):
        with tempfile.TemporaryDirectory() as folder:
            _, path = apart(write, name, Path(folder), count)
            for work, taken in seconds.items():
                taken.append(min(apart(work, path)[0] for _ in range(runs)))
    cells = [
        f"{small:.2f} | {large:.2f} | {large / small:.1f}" for small, large in seconds.values()
    ]
    return f"| {name} | {size:,} | {cells[0]} | {peer} | {cells[1]} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*DOCUMENT_PEERS, *ONTOLOGIES])
    parser.add_argument("--documents", type=int, default=20_000, help="in the larger corpus")
    parser.add_argument("--concepts", type=int, default=50_000, help="in the larger ontology")
    parser.add_argument("--runs", type=int, default=2, help="the fastest counts")
    options = parser.parse_args()
    print("| Input | Size | A tenth, s | All, s | Ratio | Peer | A tenth, s | All, s | Ratio |")
    print("|---" * 9 + "|")
    for name in options.names:
        size = options.concepts if name in ONTOLOGIES else options.documents
        print(row(name, size, options.runs), flush=True)


if __name__ == "__main__":
    main()
