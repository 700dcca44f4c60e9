"""Made-up projects, whose mentions repeat as real ones do: a few very often, most seldom."""

from __future__ import annotations

import random
import shutil
import string
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from curator_app.corpus import Document, Mention
from curator_app.corpus.model import Citation, Section
from curator_app.linking.method import Proposal, Ranking
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.exchange.project_setup import OntologyChoice, create_project
from curator_app.project.storage.rankings import store_rankings
from curator_app.project.storage.settings import MethodChoice, set_method_choice

CONCEPTS = 12_000
SENTENCES_IN_A_PARAGRAPH = 12
PARAGRAPHS_IN_A_SECTION = 8


class Shape(NamedTuple):
    """A document has one sentence for each mention."""

    mentions: int
    words_in_a_sentence: int = 15
    is_paper: bool = False
    """It has a title, a citation, paragraphs and sections."""


def make_project(path: Path, shapes: Sequence[Shape]) -> Path:
    """A project that is there already is kept."""
    if path.exists():
        return path
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(3000)]
    names = [" ".join(chance.sample(words, 2)) for _ in range(CONCEPTS)]
    terms = (
        f"[Term]\nid: B:{n}\nname: {name}\n" + (f"is_a: B:{n // 8}\n" if n else "")
        for n, name in enumerate(names)
    )
    ontology = path.with_name("synthetic.obo")
    ontology.write_text("format-version: 1.2\n\n" + "\n".join(terms), encoding="utf-8")
    weights = [1 / (n + 10) for n in range(CONCEPTS)]
    drawn = iter(chance.choices(names, weights, k=sum(shape.mentions for shape in shapes)))
    documents = []
    for number, shape in enumerate(shapes):
        sentences = [
            (" ".join(chance.choices(words, k=shape.words_in_a_sentence)), next(drawn))
            for _ in range(shape.mentions)
        ]
        title = " ".join(chance.choices(words, k=10)) if shape.is_paper else ""
        documents.append(_document(number, title, sentences))
    create_project(path, documents, [], "suggested", {"Thing": OntologyChoice(ontology)})
    with Store.open(path) as project:
        set_method_choice(project, MethodChoice("bm25"))
    return path


def ranked(path: Path) -> Path:
    """A copy in which every mention has ten stored proposals."""
    name, reason = "abcdefg hijklmn", "shares words with a name"
    proposals = (Proposal(f"B:{n}", name, name, 1 / (n + 3), "bm25", reason) for n in range(10))
    copy = path.with_stem(f"{path.stem}-ranked")
    if copy.exists():
        return copy
    shutil.copy(path, copy)
    with Store.open(copy) as project:
        ids = [state.id for state in project.mentions()]
        store_rankings(project, dict.fromkeys(ids, Ranking(tuple(proposals), ("B:0",))), "bm25", "")
    return copy


def half_done(path: Path) -> Path:
    """A ranked copy in which half of the mentions are decided."""
    copy = path.with_stem(f"{path.stem}-half")
    if copy.exists():
        return copy
    shutil.copy(ranked(path), copy)
    with Store.open(copy) as project:
        ids = [state.id for state in project.mentions()]
        actions.accept(project, ids[: len(ids) // 2], ["B:0"])
    return copy


def _document(number: int, title: str, sentences: Sequence[tuple[str, str]]) -> Document:
    text, mentions, starts = title and f"{title}\n", [], []
    for count, (lead, name) in enumerate(sentences):
        if title and count % (SENTENCES_IN_A_PARAGRAPH * PARAGRAPHS_IN_A_SECTION) == 0:
            starts.append(len(text))
            text += "Results\n"
        text += f"{lead} "
        mentions.append(Mention(((len(text), len(text) + len(name)),), name, "Thing"))
        ends_paragraph = title and (count + 1) % SENTENCES_IN_A_PARAGRAPH == 0
        text += f"{name}.\n" if ends_paragraph else f"{name}. "
    if not title:
        return Document(str(number), text, tuple(mentions))
    body = zip(starts, [*starts[1:], len(text)], strict=True)
    return Document(
        str(number),
        text,
        tuple(mentions),
        citation=Citation(title, 1990 + number % 35, "Journal of Benchmarks"),
        sections=(
            Section("title", 0, starts[0]),
            *(Section("body", start, end, "Results") for start, end in body),
        ),
    )
