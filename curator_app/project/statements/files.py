"""Proposing statements in files, with no project and no ontology."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from curator_app.corpus import read_documents
from curator_app.corpus.model import Document, Relation
from curator_app.corpus.statements import plain_name, relations_of
from curator_app.errors import CuratorError
from curator_app.files.text import excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress, tracked
from curator_app.project.statements.listing import papers_to_relate
from curator_app.project.statements.proposing import examples, papers
from curator_app.project.statements.relations import list_relations
from curator_app.project.storage.file.database import is_project
from curator_app.project.storage.store import Store
from curator_app.relating.proposer import Proposer


def relate_files(
    paths: Sequence[Path],
    train: Sequence[Path],
    named: Sequence[str],
    progress: Progress,
    notices: Notices,
) -> Iterator[dict[str, Any]]:
    """A record for each candidate. `named` spells relations as NAME:SUBJECT:OBJECT."""
    documents = _documents(paths, progress, notices)
    corpus = _in_files(train, progress, notices)
    taught, known = _in_projects(train)
    learned = _joined([*relations_of(s for paper in corpus for s in paper.statements), *known])
    types = {mention.type for document in documents for mention in document.mentions}
    if not any(mention.concepts for document in documents for mention in document.mentions):
        raise CuratorError("No mention in these documents has an id. Link the mentions first.")
    relations = _named_relations(named, types, learned) or learned
    if not relations:
        cause = "The training files state no relation. " if train else ""
        raise CuratorError(f"{cause}Give --relation NAME:SUBJECT:OBJECT, or statements in --train.")
    if not any(types.issuperset(pair) for relation in relations for pair in relation.joins):
        notices.note(f"No relation joins the documents' types: {', '.join(sorted(types))}.")
    proposer = Proposer(relations, taught, progress, corpus=corpus)
    for document in tracked(documents, "Proposing statements", progress):
        for statement, score, predicted in proposer.propose(document):
            yield {
                "document": document.id,
                "relation": statement.relation,
                "subject": statement.subject,
                "object": statement.object,
                "score": round(score, 4),
                "predicted": predicted,
                "evidence": statement.evidence,
            }


def _documents(paths: Sequence[Path], progress: Progress, notices: Notices) -> list[Document]:
    documents = _in_files(paths, progress, notices)
    for path in filter(is_project, paths):
        with Store.read(path) as project:
            documents += papers(project, papers_to_relate(project))
    return documents


def _in_projects(paths: Sequence[Path]) -> tuple[list[Document], list[Relation]]:
    taught, relations = [], []
    for path in filter(is_project, paths):
        with Store.read(path) as project:
            taught += examples(project)
            relations += list_relations(project)
    return taught, relations


def _in_files(paths: Sequence[Path], progress: Progress, notices: Notices) -> list[Document]:
    files = [path for path in paths if not is_project(path)]
    return read_documents(files, notices=notices, progress=progress) if files else []


def _named_relations(
    named: Sequence[str], types: set[str], learned: list[Relation]
) -> list[Relation]:
    spelt = {type.casefold(): type for type in types}
    symmetric = {plain_name(relation.name) for relation in learned if relation.symmetric}
    relations = []
    for text in named:
        name, *ends = (part.strip() for part in text.rsplit(":", 2))  # a name may be a CURIE
        if len(ends) != 2 or not name:
            raise CuratorError(f"Write the relation {excerpt(text)} as NAME:SUBJECT:OBJECT.")
        for end in ends:
            if end.casefold() not in spelt:
                known = ", ".join(sorted(types))
                raise CuratorError(f"No mention has the type {excerpt(end)}. They have {known}.")
        subject, object = (end if end in types else spelt[end.casefold()] for end in ends)
        relations.append(Relation(name, ((subject, object),), "", plain_name(name) in symmetric))
    return _joined(relations)


def _joined(relations: Sequence[Relation]) -> list[Relation]:
    """One for each name, joining all the types that were given under it."""
    by_name: dict[str, Relation] = {}
    for relation in relations:
        first = by_name.setdefault(plain_name(relation.name), relation)
        joins = tuple(dict.fromkeys(first.joins + relation.joins))
        by_name[plain_name(relation.name)] = replace(first, joins=joins)
    return list(by_name.values())
