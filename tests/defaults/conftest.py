"""These tests use the commands alone, so they hold however the inside is arranged."""

import csv
import json
from pathlib import Path

import pytest


def obo(name, terms, version="1"):
    """`terms` gives each id its label, and then any further lines."""
    stanzas = "".join(f"\n[Term]\nid: {id}\nname: {lines}\n" for id, lines in terms.items())
    return f"format-version: 1.2\nontology: {name}\ndata-version: {version}\n{stanzas}"


TERMS = {
    "T:1": "gout",
    "T:2": "asthma",
    "T:3": "fever",
    "T:4": 'acquired immunodeficiency syndrome\nsynonym: "AIDS" EXACT []',
}


def pubtator(*papers, first=1):
    """Each paper is a list of mentions, written `text`, `text=id` or `text=id=type`."""
    lines = []
    for number, mentions in enumerate(papers, first):
        parts = [[*mention.split("="), "", ""][:3] for mention in mentions]
        title = "We saw " + " and ".join(text for text, _, _ in parts) + "."
        lines += [f"{number}|t|{title}", f"{number}|a|More."]
        at = len("We saw ")
        for text, id, type in parts:
            lines.append(f"{number}\t{at}\t{at + len(text)}\t{text}\t{type or 'Disease'}\t{id}")
            at += len(text) + len(" and ")
        lines.append("")
    return "\n".join(lines)


class Desk:
    """A folder in which someone types commands."""

    def __init__(self, curator):
        self.attempt = curator

    def run(self, line):
        code, out, self.warnings = self.attempt(*line.split())
        assert code == 0, self.warnings
        return out

    def refuses(self, line):
        return self.attempt(*line.split())[0] == 1

    def write(self, name, text):
        Path(name).write_text(text, encoding="utf-8")

    def table(self, name):
        lines = Path(name).read_text(encoding="utf-8-sig").splitlines()
        separator = "," if name.endswith(".csv") else "\t"
        return list(csv.DictReader((n for n in lines if n[:1] != "#"), delimiter=separator))

    def mentions(self, project="p.curator"):
        self.run(f"export {project} state.jsonl --format jsonl --all")
        return list(map(json.loads, Path("state.jsonl").read_text().splitlines()))

    def answers(self, project="p.curator"):
        return [(mention["text"], *mention["concepts"]) for mention in self.mentions(project)]

    def add_papers(self, *papers, first=1, ids_are="validated", project="p.curator"):
        self.write(f"papers{first}.txt", pubtator(*papers, first=first))
        self.run(f"import {project} papers{first}.txt --as {ids_are}")

    def add_values(self, *values, project="p.curator"):
        self.write("values.csv", "\n".join(("disease", *values, "")))
        self.run(f"import {project} values.csv --column disease=Disease")

    def decide(self, text, concept, match="exact", project="p.curator", curator="Ana"):
        rows = (
            f"{m['document']}\t{m['spans'][0][0]}\t{m['spans'][0][1]}\taccepted\t{concept}\t{match}\n"
            for m in self.mentions(project)
            if m["text"] == text
        )
        self.write("decided.tsv", "document\tstart\tend\tstatus\tconcepts\tmatch\n" + "".join(rows))
        self.run(f"decide {project} decided.tsv --curator {curator}")


@pytest.fixture
def desk(curator, tmp_path, monkeypatch):
    """With p.curator, whose type Disease has the ontology clinic.obo."""
    monkeypatch.chdir(tmp_path)
    desk = Desk(curator)
    desk.write("clinic.obo", obo("clinic", TERMS))
    desk.run("new p.curator")
    desk.run("ontology add p.curator clinic.obo --type Disease")
    return desk
