"""Ten times the input against the time, for each reader and for the import into a project.

    python benchmarks/scaling.py [--documents N] [--concepts N] [--mentions N] [--runs N] [NAME...]

The inputs are made up. Beside each reader runs a peer that only parses the same file. The names
that begin with `long-` take one long document, with a mention in every 150 characters, in place
of many abstracts; `long` stands for all of them. Times are CPU seconds.
"""

import argparse
import contextlib
import csv
import itertools
import json
import multiprocessing
import os
import random
import re
import sqlite3
import sys
import tempfile
import time
from pathlib import Path
from string import Template
from xml.etree import ElementTree

import fastobo
import python_calamine
import rdflib

from curator_app.cli.main import main as curator
from curator_app.corpus import EXPORT_FORMATS, Document, Mention, read_documents, write_documents
from curator_app.ontology import open_ontology
from curator_app.project import Store
from curator_app.project.exchange.importing import import_paths

SYLLABLES = [consonant + vowel for consonant in "bdlmprst" for vowel in "aeio"]
WORDS = ["".join(each) for each in itertools.product(SYLLABLES, repeat=3)]
WORDS_IN_A_TEXT = 150
MENTIONS_IN_A_TEXT = 8
CONCEPTS_TO_LINK = 200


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


def long_document(count):
    """Paragraphs in which each sentence has a mention. Some define an abbreviation, or use one."""
    chance = random.Random(0)
    names = [name_of(number) for number in range(CONCEPTS_TO_LINK)]
    parts, mentions, length = [], [], 0
    for number in range(count):
        concept = chance.randrange(len(names))
        name = names[concept]
        short = "".join(word[0] for word in name.split()).upper()
        quote, after = [(name, ""), (name, f" ({short})"), (short, ""), (f"{name}s", "")][
            number % 4
        ]
        before = " ".join(chance.choices(WORDS, k=19)) + " "
        start = length + len(before)
        mentions.append(
            Mention(((start, start + len(quote)),), quote, "Disease", (f"T:{concept}",))
        )
        parts.append(f"{before}{quote}{after}." + (" " if number % 5 else "\n"))
        length += len(parts[-1])
    return [Document("1", "".join(parts), tuple(mentions))]


def name_of(concept):
    return " ".join(random.Random(concept).choices(WORDS, k=3))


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
    with Store.create(Path(tempfile.mkdtemp(dir=path.parent)) / "study.curator") as project:
        import_paths(project, [path])


def link(path):
    """The command with its default method, against a small vocabulary."""
    vocabulary = path.with_name("vocabulary.csv")
    rows = (f"T:{number},{name_of(number)}\n" for number in range(CONCEPTS_TO_LINK))
    vocabulary.write_text("id,name\n" + "".join(rows), "utf-8")
    with (
        path.with_name("links.jsonl").open("w", encoding="utf-8") as out,
        contextlib.redirect_stdout(out),
    ):
        try:
            curator(["link", "--ontology", str(vocabulary), str(path)])
        except SystemExit as ended:
            if ended.code:
                raise


PEERS = {
    "split lines": split_lines,
    "csv": read_csv,
    "json": lambda path: json.loads(path.read_bytes()),
    "json by line": lambda path: list(map(json.loads, path.read_bytes().splitlines())),
    "ElementTree": ElementTree.parse,
    "calamine": lambda path: (
        python_calamine.load_workbook(path)
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    ),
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
    "xlsx": "calamine",
    "jsonl": "json by line",
    "prodigy": "json by line",
    "conll": "split lines",
    "webanno": "split lines",
}
LONG_PEERS = {f"long-{name}": peer for name, peer in DOCUMENT_PEERS.items()}
LONG_PEERS |= {"long-link": "split lines"}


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


def prodigy_lines(document):
    spans = [{"start": m.start, "end": m.end, "label": m.type} for m in document.mentions]
    yield json.dumps({"text": document.text, "spans": spans, "answer": "accept"})


def tokens(document):
    """Each word, with the number of the mention that it lies in, or None."""
    numbers = {at: n for n, m in enumerate(document.mentions) for at in range(m.start, m.end)}
    return ((word, numbers.get(word.start())) for word in re.finditer(r"\w+|\S", document.text))


def conll_lines(document):
    yield f"# doc_id = {document.id}"
    for word, number in tokens(document):
        yield f"{word[0]}\t{word.start()}\t{word.end()}\t{'O' if number is None else 'I-Disease'}"


def webanno_lines(document):
    yield "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Span|value\n\n"
    yield from (f"#Text={line}" for line in document.text.split("\n"))
    for place, (word, number) in enumerate(tokens(document), 1):
        value = "_" if number is None else f"Disease[{number}]"
        yield f"1-{place}\t{word.start()}-{word.end()}\t{word[0]}\t{value}"


ONLY_READ = {"prodigy": prodigy_lines, "conll": conll_lines, "webanno": webanno_lines}


def write_corpus(name, folder, count):
    documents = long_document(count) if name in LONG_PEERS else abstracts(count)
    format = name.removeprefix("long-")
    if format == "webanno":  # a file holds one document
        for each in documents:
            (folder / f"{each.id}.tsv").write_text("\n".join(webanno_lines(each)), "utf-8")
        return folder
    if format in ONLY_READ:
        lines = (line for each in documents for line in ONLY_READ[format](each))
        (folder / "corpus").write_text("\n".join(lines), "utf-8")
        return folder / "corpus"
    format = format if format in EXPORT_FORMATS else "pubtator"
    path = folder / f"corpus{EXPORT_FORMATS[format].suffix}"
    write_documents(documents, path, format)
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
            start = time.process_time()
            result = work(*arguments)
            answers.put((time.process_time() - start, result if isinstance(result, Path) else None))

    answers = multiprocessing.SimpleQueue()
    process = multiprocessing.get_context("fork").Process(target=timed)
    process.start()
    process.join()
    return sys.exit(f"{work.__name__} failed") if process.exitcode else answers.get()


def row(name, size, runs):
    if name in ONTOLOGIES:
        write, ours, peer = write_ontology, open_ontology, ONTOLOGIES[name][0]
    else:
        write, peer = write_corpus, (DOCUMENT_PEERS | LONG_PEERS)[name]
        jobs = {"import": import_into_a_project, "link": link}
        ours = jobs.get(name.removeprefix("long-"), lambda path: read_documents([path]))
    seconds, writing = {ours: [], PEERS[peer]: []}, []
    with tempfile.TemporaryDirectory() as folder:  # so that no timed run pays for loading code
        os.environ["CURATOR_CACHE"] = os.environ["CURATOR_DATA"] = folder
        (Path(folder) / "input").mkdir()
        path = write(name, Path(folder) / "input", 10)
        if ours is not link:  # its models cannot be used after a fork
            ours(path), PEERS[peer](path)
    for count in (size // 10, size):
        with tempfile.TemporaryDirectory() as folder:
            took, path = apart(write, name, Path(folder), count)
            writing.append(took)
            for work, taken in seconds.items():
                taken.append(min(apart(work, path)[0] for _ in range(runs)))
    cells = [
        f"{small:.2f} | {large:.2f} | {large / small:.1f}" for small, large in seconds.values()
    ]
    is_written = name.removeprefix("long-") in EXPORT_FORMATS
    written = f"{writing[1] / writing[0]:.1f}" if is_written else ""
    return f"| {name} | {size:,} | {cells[0]} | {peer} | {cells[1]} | {written} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*DOCUMENT_PEERS, "long", *ONTOLOGIES])
    parser.add_argument("--documents", type=int, default=20_000, help="in the larger corpus")
    parser.add_argument("--concepts", type=int, default=50_000, help="in the larger ontology")
    parser.add_argument("--mentions", type=int, default=20_000, help="in the longer document")
    parser.add_argument("--runs", type=int, default=2, help="the fastest counts")
    options = parser.parse_args()
    times = "A tenth, s | All, s | Ratio"
    print(f"| Input | Size | {times} | Peer | {times} | Writing, ratio |")
    print("|---" * 10 + "|")
    sizes = dict.fromkeys(ONTOLOGIES, options.concepts) | dict.fromkeys(
        LONG_PEERS, options.mentions
    )
    names = (LONG_PEERS if each == "long" else [each] for each in options.names)
    for name in itertools.chain.from_iterable(names):
        size = sizes.get(name, options.documents)
        print(row(name, size, options.runs), flush=True)


if __name__ == "__main__":
    main()
