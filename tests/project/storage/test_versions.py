"""Every released format's file must open whole for ever, so nothing in versions/ is changed.

When a format is released, save its file with `python -m tests.project.storage.test_versions`, and
add its name to RELEASED.
"""

import json
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from curator_app.corpus import read_documents
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.finding.finder import FinderSettings, ScoredSpan
from curator_app.project import Store
from curator_app.project.decisions import actions, editing, log
from curator_app.project.decisions.audits import audits
from curator_app.project.decisions.documents import (
    assign_documents,
    finish_documents,
    remove_documents,
    set_organism,
)
from curator_app.project.decisions.found import add_found
from curator_app.project.decisions.screening import screen_papers
from curator_app.project.exchange.agreement import agreement
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents, import_paths
from curator_app.project.exchange.merging import merge
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.project.ontologies.guidelines import guidelines, set_guidelines
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.ontologies.term_requests import TermWish, checked_term, request_term
from curator_app.project.storage.apart import take_rows_apart
from curator_app.project.storage.checking import check
from curator_app.project.storage.concepts import known_concepts
from curator_app.project.storage.documents import document_states, stored_documents
from curator_app.project.storage.events import all_events
from curator_app.project.storage.file.database import connect
from curator_app.project.storage.mention_rows import all_mentions, reference_answers
from curator_app.project.storage.mentions import Link
from curator_app.project.storage.rankings import frozen_rankings, stored_rankings
from curator_app.project.storage.requested_terms import requested_terms
from curator_app.project.storage.schema import migrations
from curator_app.project.storage.searches import searches, set_searches
from curator_app.project.storage.settings import MethodChoice, method_choice, set_method_choice
from curator_app.project.storage.sheet_rows import listed_documents
from curator_app.project.storage.sheets import stored_sheets
from curator_app.project.storage.statements import statements_of_documents
from curator_app.report import build_report
from tests.project.clinic import (
    ANEMIA,
    ASTHMA,
    FEVER,
    GOUT,
    ids,
    make_project,
    paper,
    propose_for_all,
    shown,
)
from tests.project.ontologies.test_releases import SECOND_RELEASE

VERSIONS = Path(__file__).with_name("versions")
RELEASED = ("first_version", "second_version", "third_version")
WITH_A_RELATION = (
    "4|t|Sjögren's 🦠 case\n4|a|Gout, then a fever.\n"
    "4\t17\t21\tGout\tDisease\tT:1\n4\t30\t35\tfever\tDisease\tT:4\n4\tCID\tT:1\tT:4\n"
)


def version_names():
    with connect(None) as blank:
        return [migration.name for migration in migrations.pending(blank)]


def contents(project, scratch):
    """All that the project holds, as its functions give it."""

    def rankings(found):
        return {id: [each.ranking.as_json(), *each[1:]] for id, each in found.items()}

    def described(state):
        dispute = state.dispute and [*state.dispute[:2], state.dispute.concepts]
        disputes = [opinion[:5] for opinion in state.disputes]
        derived = {"concepts": state.concepts, "dispute": dispute, "disputes": disputes}
        return state._asdict() | derived

    def named(concept):
        return concept._asdict() | {"ontology": concept.ontology_name}

    def described_document(document):
        cited = document.citation
        return {
            "citation": [cited.title, cited.year, cited.pmid],
            "sections": [[each.kind, each.start, each.end] for each in document.sections],
            "cells": dict(document.cells),
            "finished": document.finished,
        }

    project = project.draft()
    # The second format had a document for each row of a sheet, and a mention for each cell.
    take_rows_apart(project, [row.id for row in listed_documents(project)])
    export_project(project, scratch / "out.txt", "pubtator", everything=True)
    report = build_report(project, with_ontologies=False)
    held = {
        "texts": {id: project.text(id) for id in project.document_ids()},
        "mentions": {state.id: described(state) for state in all_mentions(project)},
        "events": {event.id: event._asdict() for event in all_events(project)},
        "history": {id: [event.id for event in log.history(project, id)] for id in ids(project)},
        "stored": rankings(stored_rankings(project, ids(project))),
        "frozen": rankings(frozen_rankings(project, ids(project))),
        "references": reference_answers(project),
        "concepts": {id: named(each) for id, each in known_concepts(project).items()},
        "ontologies": [[b.name, b.version, b.path.name, b.types] for b in list_bindings(project)],
        "method": method_choice(project).method,
        "audits": [[each.population, each.checked, each.wrong] for each in audits(project)],
        "agreement": asdict(agreement(project)),
        "report": [report.decided, report.actions, report.summary["accuracy"]],
        "relations": (scratch / "out.txt").read_text(encoding="utf-8").count("\tCID\t"),
        "documents": {each.id: described_document(each) for each in stored_documents(project)},
        "shares": {id: each.assigned for id, each in document_states(project).items()},
        "document states": {id: each._asdict() for id, each in document_states(project).items()},
        "statements": {
            id: each._asdict()
            for id, each in statements_of_documents(project, project.document_ids()).items()
        },
        "sheets": {each.name: each.content.decode() for each in stored_sheets(project)},
        "searches": {type: each.lean for type, each in searches(project).items()},
        "guidelines": guidelines(project).text,
        "terms": {id: each._asdict() for id, each in requested_terms(project).items()},
    }
    return json.loads(json.dumps(held))


def as_known_then(now, then):
    """Later versions may add fields, and a library may round a last digit otherwise."""
    if isinstance(then, dict):
        return {key: as_known_then(now[key], value) for key, value in then.items()}
    if isinstance(then, list) and len(now) == len(then):
        return list(map(as_known_then, now, then))
    return then if isinstance(then, float) and now == pytest.approx(then) else now


@pytest.mark.parametrize("version", RELEASED)
def test_a_file_of_every_version_opens_whole(version, tmp_path):
    expected = json.loads((VERSIONS / f"{version}.json").read_text(encoding="utf-8"))
    with Store.open(shutil.copy(VERSIONS / f"{version}.curator", tmp_path)) as project:
        assert as_known_then(contents(project, tmp_path), expected) == expected
        assert actions.redo(project).summary == "Redone: Flagged 1 mention"
        while actions.undo(project):
            pass
        assert not any(state.decided or state.comment for state in project.mentions())
        assert check(project) == []


def work_through_everything(project, folder):
    first, second, third, fourth, fifth, sixth, seventh = ids(project)
    set_method_choice(project, MethodChoice("bm25"))
    propose_for_all(project, GOUT, ASTHMA, method="bm25", confidence=0.75)
    actions.accept_each(project, {first: [GOUT], third: [GOUT], sixth: [GOUT]})
    actions.start_audit(project, [first, third], population=3)
    actions.accept(project, [first], [GOUT])
    with Store.open(shutil.copy(project.path, folder / "copy.curator"), "second") as copy:
        actions.accept(copy, [second], [ASTHMA])
        actions.accept(copy, [fourth], [FEVER])
        actions.not_an_entity(copy, [fifth])
    actions.reject(project, [second], GOUT, shown=shown(GOUT, ASTHMA))
    actions.accept(project, [second], [ASTHMA])
    actions.accept(project, [fourth], [ANEMIA])
    actions.add_concept(project, [fourth], FEVER)
    merge(project, copy.path)
    actions.no_concept(project, [seventh])
    actions.comment(project, [seventh], "A sign, not a disease.\nAsk for “wheeze”.")
    editing.edit_mention(project, sixth, spans=[(5, 12), (13, 17)])
    editing.add_mention(project, "1", [(0, 6)], "Anatomy")
    (folder / "case.txt").write_text(WITH_A_RELATION, encoding="utf-8")
    import_paths(project, [folder / "case.txt"], "validated")
    (folder / "second.obo").write_text(SECOND_RELEASE)
    add_ontology(project, folder / "second.obo", types=["Disease"])
    actions.replace_concept(project, ASTHMA, "T:6")
    work_on_a_paper_and_a_sheet(project, folder)
    propose_for_all(project, FEVER, method="bm25")
    actions.flag(project, [first])
    actions.undo(project)


def work_on_a_paper_and_a_sheet(project, folder):
    import_documents(project, [paper("Podagra", "Gout again.", "A chill.", pmid="77", year=2020)])
    set_searches(project, {"Disease": FinderSettings(lean="miss-less")})
    add_found(project, {"77": {"Disease": [ScoredSpan((8, 12), 0.9), ScoredSpan((22, 27), 0.3)]}})
    actions.accept(project, ids(project, "Gout")[-1:], [Link("", GOUT, "close")])
    term = checked_term(project, "Disease", TermWish("chill", FEVER, "A feeling of cold."))
    request_term(project, term, ids(project, "chill"))
    finish_documents(project, ["77"])
    assign_documents(project, {"77": ["first", "second"]})
    screen_papers(project, ["77"], "included", "")
    screen_papers(project, ["3"], "maybe", "A single case")
    set_organism(project, ["77"], "mouse")
    remove_documents(project, ["2"])
    actions.undo(project)
    (folder / "ward.csv").write_text("bed;finding\n007;tertian fever\n008;NA\n", encoding="utf-8")
    rows = read_documents([folder / "ward.csv"], columns=[ColumnChoice("finding", "Disease")])
    import_documents(project, rows)
    actions.accept(project, ids(project, "tertian fever"), [Link("", FEVER, "broad")])
    set_guidelines(project, "Link a sign only where no disease is named.")


def save_this_version():
    target = VERSIONS / f"{version_names()[-1]}.curator"
    with tempfile.TemporaryDirectory() as scratch, target.open("xb") as file:
        os.environ.update(CURATOR_DATA=scratch, LOGNAME="first")
        with make_project(Path(scratch)) as project:
            work_through_everything(project, Path(scratch))
            held = contents(project, Path(scratch))
        file.write(project.path.read_bytes())
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in held.items())
    target.with_suffix(".json").write_text("{" + ",\n ".join(lines) + "}\n", encoding="utf-8")


def test_a_released_projects_paper_gets_sections_for_its_credits(tmp_path):
    path = shutil.copy(Path(__file__).parent / "versions/second_version.curator", tmp_path)
    thanks = "\nAcknowledgments\nWe thank Ann Marsh."
    with closing(sqlite3.connect(path)) as db, db:
        id, text = db.execute("SELECT id, text FROM documents WHERE present").fetchone()
        body = json.dumps([["body", 0, len(text + thanks), ""]])
        db.execute(
            "UPDATE documents SET text = ?, sections = ? WHERE id = ?", (text + thanks, body, id)
        )
    with Store.open(path) as project:
        paper = project.document(id)
    assert paper.text == text + thanks
    assert [paper.kind_at(0), paper.kind_at(len(text) + 20)] == ["body", "acknowledgements"]


if __name__ == "__main__":
    save_this_version()
