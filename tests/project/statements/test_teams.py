"""Statements in merges, in split copies, and when their papers change."""

import shutil

from curator_app import Project
from curator_app.corpus.model import Citation, Document, Section
from curator_app.project.exchange.importing import import_documents
from curator_app.project.statements import actions
from curator_app.project.statements.listing import list_statements
from curator_app.project.storage.documents import document_states
from tests.project.exchange.test_one_rule import judge
from tests.project.statements.pharmacy import (
    ASPIRIN,
    CODEINE,
    HIVES,
    PAIN,
    RASH,
    TEXTS,
    ULCER,
    correct,
    listed,
    row,
    stored,
)  # fmt: skip


def copy_for(project, name):
    return Project.open(shutil.copy(project.path, project.path.with_stem(name)), name)


def test_a_merge_brings_relations_and_verdicts_and_lists_disagreements(project, store):
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        ana.add_relation("eases", subject="Chemical", object="Disease")
        ana.decide([row("11111", ASPIRIN, PAIN, relation="eases"), row("22222", ASPIRIN, ULCER)])
        ben.decide([row("22222", ASPIRIN, ULCER, negated=True)])
    merged = project.merge([ana.path, ben.path])
    assert merged["statements"] == 2
    (disagreement,) = merged["disagreements"]
    sides = {side["curator"]: side["negated"] for side in map(disagreement.get, ("ours", "theirs"))}
    assert (disagreement["subject"], sides) == (ASPIRIN, {"Ana": False, "Ben": True})
    assert [claim["relation"] for claim in project.statements(across=True)] == ["eases"]
    project.decide([row("22222", ASPIRIN, ULCER, negated="no")])
    assert not project.merge([ben.path])["disagreements"]
    assert len(project.statements(across=True)) == 2


def test_an_undone_merge_takes_its_relations_and_statements_along(project, store):
    with copy_for(project, "Ana") as ana:
        ana.add_relation("eases", subject="Chemical", object="Disease")
        ana.decide([row("11111", ASPIRIN, PAIN, relation="eases")])
    project.merge([ana.path])
    project.undo()
    assert (len(project.relations()), stored(store)) == (2, {})


def test_a_removed_relation_stays_for_a_colleagues_verdict(project, store):
    with copy_for(project, "Ana") as ana:
        ana.decide([row("11111", ASPIRIN, PAIN, relation="treats")])
    project.remove_relation("treats")
    project.merge([ana.path])
    assert stored(store) == {("11111", "aspirin treats pain"): "accepted"}


def test_a_colleagues_correction_moves_a_statement_or_sends_it_back(project, store):
    project.decide([row("11111", CODEINE, RASH)])
    with copy_for(project, "Ana") as ana:
        correct(ana._store, "rash", HIVES)
        correct(ana._store, "rash", HIVES, "33333")
    project.decide([row("33333", CODEINE, RASH)])
    project.merge([ana.path])
    project.decide([{"document": "11111", "start": 37, "end": 41, "concepts": HIVES}])
    project.decide([{"document": "33333", "start": 45, "end": 49, "concepts": HIVES}])
    assert stored(store) == {
        ("11111", "codeine causes hives"): "accepted",
        ("33333", "codeine causes hives"): "accepted",
    }


def test_the_overlap_is_blind_and_what_it_hid_is_kept(project, store, tmp_path):
    project.decide([row("11111", ASPIRIN, ULCER), row("11111", CODEINE, RASH, comment="sure")])
    project.split(among=["Ana", "Ben"], to=tmp_path / "team", overlap=1.0)
    with Project.open(tmp_path / "team" / "Ana.curator", "Ana") as ana:
        assert not stored(ana._store)
        assert not [step for step in ana.history("11111") if "statement" in step]
        ana.decide([row("11111", ASPIRIN, ULCER, "rejected")])
        assert ana.check()["faults"] == []
    assert len(project.merge([ana.path])["disagreements"]) == 1
    assert set(stored(store).values()) == {"accepted"}
    assert len(stored(store)) == 2


def test_a_paper_that_is_screened_out_makes_no_statements(project, store, tmp_path):
    project.decide([row("22222", ASPIRIN, ULCER)])
    judge(store, document_states(store)["22222"], screening="excluded")
    assert "22222" not in {statement["document"] for statement in project.statements()}
    assert project.export(tmp_path / "out.tsv", "statements")["statements"] == 0


def test_a_removed_paper_takes_its_statements_along_and_frees_their_ids(project, store, tmp_path):
    project.decide([row("22222", ASPIRIN, ULCER)])
    project.remove("22222")
    assert not stored(store)
    other = "22222|t|Aspirin, ulcer.\n22222|a|New.\n"
    other += f"22222\t0\t7\tAspirin\tChemical\t{ASPIRIN}\n22222\t9\t14\tulcer\tDisease\t{ULCER}\n"
    (tmp_path / "other.txt").write_text(other)
    project.import_(tmp_path / "other.txt")
    assert not stored(store)
    project.decide([row("22222", ASPIRIN, ULCER, "rejected")])
    for _ in range(3):
        project.undo()
    assert list(stored(store).values()) == ["accepted"]


def test_a_fuller_text_keeps_the_statement_its_evidence_and_its_mentions(project, store):
    actions.accept(store, listed(store, CODEINE, RASH))
    text = f"Journal of Trials\n{TEXTS['11111']}\nMethods\n{'We counted. ' * 50}"
    sections = (Section("abstract", 0, 110), Section("body", 110, len(text)))
    paper = Document("11111", text, citation=Citation(pmid="11111"), sections=sections)
    with store.transaction():
        store.write("UPDATE documents SET extras = '{}'", [()])
    import_documents(store, [paper])
    assert store.text("11111") == text
    (carried,) = list_statements(store)
    assert [text[start:end] for start, end in carried.evidence] == ["Codeine gave a rash."]
    correct(store, "rash", HIVES)
    assert stored(store) == {("11111", "codeine causes hives"): "accepted"}
