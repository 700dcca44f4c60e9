"""Every released format's file must open whole for ever, so nothing in versions/ is changed.

When a format is released, save its file with `python -m tests.project.storage.test_versions`, and
add its name to RELEASED.
"""

import json
import os
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

import pytest

from curator_app.project import Project
from curator_app.project.decisions import actions, editing, log
from curator_app.project.decisions.audits import audits
from curator_app.project.exchange.agreement import agreement
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_paths
from curator_app.project.exchange.merging import merge
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.storage.checking import check
from curator_app.project.storage.concepts import known_concepts
from curator_app.project.storage.events import all_events
from curator_app.project.storage.file.database import connect
from curator_app.project.storage.mention_rows import all_mentions, reference_answers
from curator_app.project.storage.rankings import frozen_rankings, stored_rankings
from curator_app.project.storage.schema import migrations
from curator_app.project.storage.settings import MethodChoice, method_choice, set_method_choice
from curator_app.report import build_report
from tests.project.clinic import (
    ANEMIA,
    ASTHMA,
    FEVER,
    GOUT,
    ids,
    make_project,
    propose_for_all,
    shown,
)
from tests.project.ontologies.test_releases import SECOND_RELEASE

VERSIONS = Path(__file__).with_name("versions")
RELEASED = ("first_version",)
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
        return state._asdict() | {"concepts": state.concepts, "dispute": dispute}

    def named(concept):
        return concept._asdict() | {"ontology": concept.ontology_name}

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
    with Project.open(shutil.copy(VERSIONS / f"{version}.curator", tmp_path)) as project:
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
    with Project.open(shutil.copy(project.path, folder / "copy.curator"), "second") as copy:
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
    propose_for_all(project, FEVER, method="bm25")
    actions.flag(project, [first])
    actions.undo(project)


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


if __name__ == "__main__":
    save_this_version()
