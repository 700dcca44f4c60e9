"""Relations, the verdicts on statements, and how statements follow their mentions."""

import pytest

from curator_app.errors import CuratorError
from curator_app.project.decisions import actions as on_mentions
from curator_app.project.decisions.mention_types import rename_type
from curator_app.project.statements import actions, listing
from curator_app.project.statements.listing import list_statements, statements_in
from curator_app.project.statements.proposing import candidates_for
from curator_app.project.storage.events import all_events
from tests.project.statements.pharmacy import (
    ASPIRIN,
    CODEINE,
    HEROIN,
    HIVES,
    PAIN,
    RASH,
    TEXTS,
    ULCER,
    correct,
    listed,
    make,
    mentions,
    ontology,
    row,
    stored,
)  # fmt: skip

CAUSES_ULCER = ("11111", "aspirin causes ulcer")


def test_a_relation_gains_types_follows_their_names_and_is_undone(project, store):
    project.add_relation("Causes", subject="disease", object="Disease", id="RO_0003303")
    rename_type(store, "Disease", "Illness")
    causes = [r for r in project.relations() if r["name"] == "causes"]
    assert [(r["subject"], r["object"], r["id"]) for r in causes] == [
        ("Chemical", "Illness", "RO:0003303"),
        ("Illness", "Illness", "RO:0003303"),
    ]
    assert listed(store, ASPIRIN, ULCER).object.type == "Illness"
    project.undo()
    project.undo()
    assert [(r["object"], r["id"]) for r in project.relations()] == [("Disease", None)] * 2


@pytest.mark.parametrize(
    ("name", "object", "id"),
    [(" ", "Disease", ""), ("not in", "Disease", ""), ("in", "Food", ""), ("in", "Disease", "x y")],
)
def test_a_relation_that_cannot_work_is_refused(project, name, object, id):
    with pytest.raises(CuratorError):
        project.add_relation(name, subject="Chemical", object=object, id=id)
    assert len(project.relations()) == 2


def test_a_relation_is_removed_only_without_verdicts_and_is_then_offered(project, store):
    actions.accept(store, listed(store, ASPIRIN, ULCER))
    with pytest.raises(CuratorError):
        project.remove_relation("causes")
    project.remove_relation("treats")
    assert [r["id"] for r in project.relations(usual=True)] == ["biolink:treats"]


def test_each_action_is_one_undo_step(project, store):
    steps = [
        lambda s: actions.flag(store, s),
        lambda s: actions.comment(store, s, "dose?"),
        lambda s: actions.choose_evidence(store, s, s.sentences[1:2]),
        lambda s: actions.accept(store, s),
        lambda s: actions.negate(store, s),
        lambda s: actions.change_relation(store, s, "treats"),
        lambda s: actions.reopen(store, s),
        lambda s: actions.reject(store, [s]),
    ]
    seen = []
    for step in steps:
        seen.append(list_statements(store))
        assert step(listed(store, ASPIRIN, ULCER)).statements
    assert stored(store) == {
        CAUSES_ULCER: "rejected",
        ("11111", "aspirin NOT treats ulcer"): "accepted",
    }

    def unscored(rows):
        return [r.state._replace(score=None, rank=None, predicted=False) for r in rows]

    for earlier in reversed(seen):
        project.undo()
        assert unscored(list_statements(store)) == unscored(earlier)


def test_candidates_are_no_deeds_and_the_first_verdict_keeps_its_score(project, store):
    logged = len(all_events(store))
    assert project.propose()["statements"] > 0
    assert len(all_events(store)) == logged
    first = statements_in(store, "11111")[0]
    actions.accept(store, first)
    project.undo()
    later = first._replace(candidate=first.candidate._replace(score=0.01), rank=40)
    actions.accept(store, later)
    (kept,) = list_statements(store)
    assert (kept.score, kept.state.rank) == (first.score, 1)
    figures = project.report()["statements"]
    assert (figures["judged"], figures["among_first_ten"]) == (1, 1)
    assert figures["proposals"]["right"] == first.predicted


def test_accepting_can_take_its_two_open_mentions_along(tmp_path):
    with make(tmp_path, "suggested") as project:
        store = project._store
        statement = listed(store, CODEINE, RASH)
        assert [end.text for end in actions.ends_of(store, statement)] == ["Codeine", "rash"]
        actions.accept(store, statement, with_mentions=True)
        assert [s.concepts for s in store.mentions() if s.decided] == [(CODEINE,), (RASH,)]
        project.undo()
        assert not stored(store)
        assert not any(state.decided for state in store.mentions())
        project.redo()
        correct(store, "rash", HIVES)
        assert stored(store) == {("11111", "codeine causes hives"): "accepted"}
        assert project.check()["faults"] == []


def test_two_mentions_in_either_order_and_two_sentences_make_a_statement(store):
    (codeine,), (rash,) = (mentions(store, word, "33333") for word in ("codeine", "rash"))
    actions.add_statement(store, "treats", rash, codeine)
    (added,) = list_statements(store)
    assert str(added) == "codeine treats rash"
    sentences = [TEXTS["33333"][start:end] for start, end in added.evidence]
    assert sentences == ["Codeine in children.", "Some had a rash."]
    for other in (mentions(store, "codeine")[0], mentions(store, "ulcer")[0]):
        with pytest.raises(CuratorError):
            actions.add_statement(store, "treats", other, mentions(store, "codeine", "33333")[0])
    with pytest.raises(CuratorError):
        actions.add_statement(store, "treats", *mentions(store, "ulcer"))


def test_a_symmetric_statement_is_one_in_both_directions(project, store):
    project.add_relation("interacts", subject="Chemical", object="Chemical", symmetric=True)
    aspirin, codeine = mentions(store, "aspirin")[0], mentions(store, "codeine")[0]
    actions.add_statement(store, "interacts", codeine, aspirin)
    project.decide([row("11111", ASPIRIN, CODEINE, "rejected", "interacts")])
    assert list(stored(store).values()) == ["rejected"]


def test_a_statement_follows_a_correction_in_the_same_undo_step(project, store):
    actions.negate(store, listed(store, ASPIRIN, ULCER))
    assert len(correct(store, "aspirin", HEROIN).statements) == 2
    assert stored(store) == {("11111", "heroin NOT causes ulcer"): "accepted"}
    project.undo()
    assert stored(store) == {("11111", "aspirin NOT causes ulcer"): "accepted"}
    on_mentions.replace_concept(store, ULCER, PAIN)
    on_mentions.replace_concept(store, PAIN, ULCER)
    assert stored(store) == {("11111", "aspirin NOT causes ulcer"): "accepted"}


def test_it_follows_the_mention_in_its_evidence_and_no_other(store):
    statement = listed(store, ASPIRIN, ULCER)
    actions.choose_evidence(store, statement, [(0, 21)])
    actions.accept(store, listed(store, ASPIRIN, ULCER))
    in_evidence, elsewhere = mentions(store, "ulcer")
    on_mentions.accept(store, [elsewhere], [RASH], overwrite=True)
    assert stored(store) == {CAUSES_ULCER: "accepted"}
    on_mentions.reject(store, [in_evidence], ULCER, overwrite=True)
    assert stored(store) == {CAUSES_ULCER: "open"}
    on_mentions.accept(store, [in_evidence], [HIVES])
    assert stored(store) == {("11111", "aspirin causes hives"): "accepted"}


def test_without_its_mention_it_comes_back_and_is_not_exported(project, store, tmp_path):
    actions.accept(store, listed(store, CODEINE, RASH))
    on_mentions.not_an_entity(store, mentions(store, "rash"), overwrite=True)
    (waiting,) = list_statements(store)
    assert (waiting.status, waiting.unsettled) == ("open", "unsupported")
    exported = project.export(tmp_path / "out.tsv", "statements")
    assert (exported["statements"], exported["unsettled"]) == (0, 1)
    actions.accept(store, waiting)
    assert project.export(tmp_path / "out.tsv", "statements")["statements"] == 1


def test_following_never_overwrites_another_verdict(store):
    actions.accept(store, listed(store, CODEINE, RASH))
    actions.reject(store, [listed(store, CODEINE, PAIN)])
    correct(store, "rash", PAIN)
    assert stored(store) == {
        ("11111", "codeine causes rash"): "open",
        ("11111", "codeine causes pain"): "rejected",
    }


def test_an_obsolete_concept_holds_it_back_until_the_successor_is_taken(project, store, tmp_path):
    actions.accept(store, listed(store, CODEINE, RASH))
    path = ontology(tmp_path, "ILL")
    obsolete = f"name: rash\nis_obsolete: true\nreplaced_by: {HIVES}\n"
    path.write_text(path.read_text().replace("name: rash\n", obsolete))
    project.add_ontology(path, types="Disease")
    assert [statement.unsettled for statement in list_statements(store)] == ["outdated"]
    assert project.statements(across=True) == []
    project.follow_successors()
    assert [claim["object"] for claim in project.statements(across=True)] == [HIVES]


def test_the_history_tells_of_statements(project, store):
    actions.negate(store, listed(store, ASPIRIN, ULCER, "22222"))
    project.undo()
    steps = [step for step in project.history("22222") if "statement" in step]
    assert [(step["action"], step["status"]) for step in steps] == [
        ("accept-statement", "accepted"),
        ("undo", "open"),
    ]
    assert steps[0]["text"] == "aspirin causes ulcer"


def test_listing_many_papers_reads_each_types_concepts_once(store, monkeypatch):
    papers = listing.papers_to_relate(store)
    candidates = candidates_for(store, papers)
    singly = [s for id in papers for s in statements_in(store, id, candidates[id])]
    types, read = [], listing.known_concepts
    monkeypatch.setattr(
        listing,
        "known_concepts",
        lambda *given, type: types.append(type) or read(*given, type=type),
    )
    assert list_statements(store, papers, candidates) == singly
    assert len({s.state.document for s in singly}) > 1 and len(types) == len(set(types))
