"""Whatever the order of merging, everyone's standing deed is kept, and nothing else is."""

import json
import random
import shutil
from itertools import permutations

import pytest

import curator_app
from curator_app.finding.finder import ScoredSpan
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.decisions.documents import finish_documents, remove_documents
from curator_app.project.decisions.editing import edit_mention
from curator_app.project.decisions.found import add_found, refresh_found
from curator_app.project.decisions.log import new_provenance, record
from curator_app.project.decisions.mention_types import drop_type, rename_type
from curator_app.project.exchange.agreement import cohen, krippendorff
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import disagreements, merge
from curator_app.project.exchange.splitting import split
from curator_app.project.storage.checking import check
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.statements import (
    StatementState,
    insert_statements,
    statement_id,
    statement_states,
)
from tests.project.clinic import ASTHMA, FEVER, GOUT, LABELS, answers, document, ids, paper

TEAM = ("Ana", "Ben", "Cleo")


def copy_for(project, name):
    return Store.open(shutil.copy(project.path, project.path.with_stem(name)), name)


def in_every_order(project, *copies):
    """A scratch project for each order, with the copies merged into it."""
    for order in permutations(copies):
        with project.draft() as lead:
            merged = [merge(lead, copy.path) for copy in order]
            assert check(lead) == []
            assert not merge(lead, *(copy.path for copy in copies)).change
            yield lead, merged[-1]


def accept(project, text, concept):
    actions.accept(project, ids(project, text), [concept], overwrite=True)


def found(project, id, *words):
    starts = {word: project.text(id).index(word) for word in words}
    spans = [ScoredSpan((start, start + len(word)), 0.5) for word, start in starts.items()]
    return {id: {"Disease": spans}}


def said(state):
    """Each answer that the mention has or lists, with the span that it was given for."""
    own = {(state.spans, state.status, state.concepts)}
    return own | {
        (dict(side.fields).get("spans", state.spans), side.status, side.concepts)
        for side in state.disputes
    }


def work_at_random(copy, first, chance, exchange):
    """Returns the copy's own view of each mention, and whether a rule decided it."""
    past, view, future = [], {}, []
    for _ in range(14):
        roll, id = chance.random(), chance.choice(list(first))
        spans, status, concepts, by_rule = view.get(id, (first[id], "open", (), False))
        concept = chance.choice(sorted(LABELS)[:3])
        if roll < 0.15:
            if past and actions.undo(copy):
                future.append(view)
                view = past.pop()
            continue
        if roll < 0.22:
            if future and actions.redo(copy):
                past.append(view)
                view = future.pop()
            continue
        if roll < 0.3:
            exchange()
            continue
        if roll < 0.6:
            done = actions.accept(copy, [id], [concept], overwrite=True)
            status, concepts, by_rule = "accepted", (concept,), False
        elif roll < 0.7:
            done = actions.not_an_entity(copy, [id], overwrite=True)
            status, concepts, by_rule = "not-an-entity", (), False
        elif roll < 0.8:
            done = actions.reopen(copy, [id])
            status, concepts, by_rule = "open", (), False
        elif roll < 0.9:
            done = status == "open" and actions.accept(copy, [id], [concept], how="exact")
            status, concepts, by_rule = "accepted", (concept,), True
        else:
            ((start, end),) = spans
            spans = ((start, end - 1),)
            done = end - start > 2 and edit_mention(copy, id, spans=spans)
        if done:
            past.append(view)
            view, future = view | {id: (spans, status, concepts, by_rule)}, []
    return view


def expected_answers(first_spans, views):
    looked = {view[:3] for view in views if view[1] != "open" and not view[3]}
    reshaped = {view[0] for view in views if view[0] != first_spans and view[:3] not in looked}
    ruled = {view[:3] for view in views if view[3] and reshaped <= {view[0]}}
    return looked or ruled, reshaped


@pytest.mark.parametrize("seed", range(12))
def test_random_work_in_three_copies_is_kept_in_any_order(project, seed):
    chance, first = random.Random(seed), {state.id: state.spans for state in project.mentions()}
    copies = [copy_for(project, name) for name in TEAM]
    # The lead merges now and then, and so holds answers that are taken back later.
    views = [
        work_at_random(copy, first, chance, lambda copy=copy: merge(project, copy.path))
        for copy in copies
    ]
    for lead, _ in in_every_order(project, *copies):
        for state in lead.mentions():
            own = [view[state.id] for view in views if state.id in view]
            decisions, reshaped = expected_answers(first[state.id], own)
            assert {answer for answer in said(state) if answer[1] != "open"} == decisions
            spans = {answer[0] for answer in said(state)}
            assert spans == (reshaped | {answer[0] for answer in decisions} or {first[state.id]})
    for copy in copies:
        copy.close()


def test_a_find_that_one_copy_withdrew_keeps_the_decision_of_another(project):
    import_documents(project, [document("a", "Title\nbad gout, no fever")])
    add_found(project, found(project, "a", "gout", "fever"))
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        add_found(ana, found(ana, "a"))
        actions.accept(ben, [ben.mentions_in("a")[0].id], [GOUT])
    for lead, merged in in_every_order(project, ana, ben):
        assert [state.concepts for state in lead.mentions_in("a")] == [(GOUT,), ()]
        assert merged.disagreements == 0


def test_an_undone_merge_takes_its_finds_along(project):
    import_documents(project, [document("a", "Title\nbad gout, no fever")])
    with copy_for(project, "Ana") as ana:
        refresh_found(ana, found(ana, "a", "gout", "fever"))
        actions.accept(ana, [ana.mentions_in("a")[0].id], [GOUT])
    assert merge(project, ana.path).mentions == 2
    actions.undo(project)
    assert project.mentions_in("a") == []
    merge(project, ana.path)
    refresh_found(project, found(project, "a", "gout"))
    assert [state.text for state in project.mentions_in("a")] == ["gout"]


@pytest.mark.parametrize("tidy", ["documents", "type"])
def test_tidying_a_copy_removes_nobody_elses_work(project, tidy):
    accept(project, "asthma", ASTHMA)
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        drop_type(ana, "Disease") if tidy == "type" else remove_documents(ana, ["1", "2", "3"])
        accept(ben, "fever", FEVER)
    for lead, merged in in_every_order(project, ana, ben):
        assert [answer for answer in answers(lead) if answer != "open"] == [(ASTHMA,), (FEVER,)]
        assert len(lead.mentions()) == (7 if tidy == "type" else 5)
        assert {kept.name for kept in merged.kept} == (
            {"Disease"} if tidy == "type" else {"1", "2"}
        )


def test_a_removal_is_taken_in_ones_own_share_and_listed_in_anothers(project, curator, tmp_path):
    plan = split(project, TEAM[:2], tmp_path)
    project.close()
    bens = [id for id, names in plan.papers.items() if names == ("Ben",)]
    curator("remove", tmp_path / "Ana.curator", "1", "2", "3")

    def kept():
        merged = json.loads(curator("merge", project.path, tmp_path / "Ana.curator", "--json")[1])
        return [(entry["document"], entry["removed_by"]) for entry in merged["kept"]]

    assert kept() == [(id, "Ana") for id in bens]
    assert sorted({line["document"] for line in curator_app.read_project(project.path)}) == bens
    curator("finish", project.path, *bens)
    assert kept() == []


def test_a_colleagues_work_brings_back_a_type_that_was_dropped_here(project):
    with copy_for(project, "Ana") as ana:
        accept(ana, "fever", FEVER)
    drop_type(project, "Disease")
    merge(project, ana.path)
    assert answers(project) == ["open"] * 4 + [(FEVER,)] + ["open"] * 2
    actions.undo(project)
    assert (project.mentions(), check(project)) == ([], [])


def test_a_decision_never_moves_to_a_span_that_its_curator_did_not_see(project):
    (id,) = ids(project, "asthma")
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        edit_mention(ana, id, spans=[(23, 26)], type="Anatomy")
        accept(ben, "asthma", ASTHMA)
    for lead, _ in in_every_order(project, ana, ben):
        (state,) = disagreements(lead)
        assert (state.text, state.type, state.curator) == ("asthma", "Disease", "Ben")
        assert [(side.curator, dict(side.fields)["text"]) for side in state.disputes] == [
            ("Ana", "ast")
        ]


def test_a_new_name_for_a_type_is_no_disagreement(project):
    with copy_for(project, "Ana") as ana:
        accept(ana, "fever", FEVER)
        import_documents(ana, [document("4", "[gout]")])
    rename_type(project, "Disease", "Illness")
    assert merge(project, ana.path).disagreements == 0
    assert (project.mention_types(), answers(project)[4]) == ({"Illness": 8}, (FEVER,))


def test_a_rejection_of_the_concept_that_another_accepted_is_a_disagreement(project):
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        actions.reject(ana, ids(ana, "fever"), GOUT)
        accept(ben, "fever", GOUT)
    for lead, _ in in_every_order(project, ana, ben):
        assert [[side.curator for side in s.disputes] for s in disagreements(lead)] == [["Ana"]]


def test_a_redone_decision_arrives_and_a_retracted_one_goes_by_any_route(project):
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        accept(ana, "fever", FEVER)
        actions.undo(ana)
        merge(project, ana.path)
        actions.redo(ana)
        assert merge(project, ana.path).decisions == 1
        merge(ben, ana.path)
        actions.undo(ana)
    for lead, _ in in_every_order(project, ana, ben):
        assert answers(lead) == ["open"] * 7


def test_a_colleague_who_undoes_our_step_only_disputes_it(project):
    accept(project, "fever", FEVER)
    with copy_for(project, "Ana") as ana:
        actions.undo(ana)
        assert (merge(project, ana.path).disagreements, answers(project)[4]) == (1, (FEVER,))
        actions.redo(ana)
        assert merge(project, ana.path).disagreements == 0


def test_a_blind_comment_does_not_replace_the_one_that_was_hidden(project, tmp_path):
    actions.comment(project, ids(project, "fever"), "ours")
    split(project, TEAM[:2], tmp_path, 1.0)
    with Store.open(tmp_path / "Ana.curator") as ana:
        actions.comment(ana, ids(ana, "fever"), "theirs")
    merge(project, ana.path)
    assert project.mentions()[4].comment == "ours\ntheirs"


TITLE, DOI = "Podagra in kings", "10.1000/king"
SUMMARY = "Many kings of old had [gout], and some had [asthma] as well."
BODY = "The last of them died of a [fever] in the winter."


def test_one_paper_under_two_ids_stays_one(project):
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        import_documents(ana, [paper(TITLE, SUMMARY, doi=DOI)])
        import_documents(ben, [paper(TITLE, SUMMARY, pmid="77", doi=DOI)])
        for copy, place, concept in ((ana, -2, GOUT), (ben, -1, ASTHMA)):
            actions.accept(copy, [ids(copy)[place]], [concept])
    for lead, _ in in_every_order(project, ana, ben):
        assert (len(lead.document_ids()), answers(lead)[7:]) == (4, [(GOUT,), (ASTHMA,)])


def test_a_full_text_takes_the_place_of_an_abstract_with_everyones_decisions(project):
    import_documents(project, [paper(TITLE, SUMMARY, pmid="77")])
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        import_documents(ana, [paper(TITLE, f"In short: {SUMMARY}", BODY, pmid="77")])
        actions.accept(ana, ids(ana)[-1:], [FEVER])
        actions.accept(ben, ids(ben)[-1:], [ASTHMA])
        finish_documents(ben, ["77"])
    actions.accept(project, ids(project)[-2:-1], [GOUT])
    for lead, _ in in_every_order(project, ana, ben):
        held = [(state.text, *state.concepts) for state in lead.mentions_in("77")]
        assert held == [("gout", GOUT), ("asthma", ASTHMA), ("fever", FEVER)]
        assert (len(lead.document_ids()), lead.document("77").finished) == (4, False)
        actions.undo(lead)
        actions.undo(lead)
        assert (lead.mentions(), check(lead)) == (project.mentions(), [])


def test_work_on_another_text_under_the_same_id_is_kept_beside_ours(project):
    with copy_for(project, "Ana") as ana:
        import_documents(ana, [document("5", "A [chill]")])
        import_documents(project, [document("5", "One [text]")])
        accept(ana, "chill", GOUT)
        merge(project, ana.path)
        accept(ana, "chill", FEVER)
        merge(project, ana.path)
    assert [(s.document, *s.concepts) for s in project.mentions()[7:]] == [("5",), ("5-2", FEVER)]


def judge(project, state, **verdict):
    provenance = new_provenance(project)
    signed = {
        "curator": provenance.curator,
        "time": provenance.time,
        "event": provenance.event,
        "disputes": (),
    }
    record(project, provenance, "judge", "Judged", [(state, state._replace(**verdict, **signed))])


def test_screening_and_statements_are_undone_checked_and_merged_like_mentions(project):
    id = statement_id("1", "causes", GOUT, ASTHMA)
    statement = StatementState(id, "1", "causes", "Disease", GOUT, "Disease", ASTHMA)
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        for copy, screening, negated in ((ana, "included", False), (ben, "excluded", True)):
            insert_statements(copy, [statement])
            judge(
                copy,
                statement,
                present=True,
                status="accepted",
                negated=negated,
                evidence=((7, 44),),
            )
            judge(copy, document_states(copy)["2"], screening=screening)
            judge(copy, document_states(copy)["3"], screening="maybe")
        actions.undo(ben)
        actions.undo(ana)
        actions.redo(ana)
    for lead, _ in in_every_order(project, ana, ben):
        _, second, third = document_states(lead).values()
        assert {second.screening, second.disputes[0].status} == {"included", "excluded"}
        assert (third.screening, third.curator, third.disputes) == ("maybe", "Ana", ())
        merged = statement_states(lead)[id]
        assert (merged.status, merged.evidence, len(merged.disputes)) == ("accepted", ((7, 44),), 1)
        actions.undo(lead)
        actions.undo(lead)
        assert not statement_states(lead)[id].present


def test_agreement_is_given_for_any_number_of_distinct_answers():
    pairs = [(str(n), str(n if n % 10 else -n - 1)) for n in range(20_000)]
    assert cohen(pairs).kappa == pytest.approx(0.9, abs=1e-3)
    assert krippendorff(dict(zip("ab", pair, strict=True)) for pair in pairs) == pytest.approx(
        0.9, abs=1e-3
    )


def test_a_closer_look_stands_before_a_checklists_tick_and_both_are_kept(project):
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        actions.accept(ana, ids(ana, "gout"), [GOUT], how="checklist")
        accept(ben, "gout", FEVER)
        for lead, _ in in_every_order(project, ana, ben):
            state = lead.mentions(ids(lead, "gout"))[0]
            assert (state.concepts, state.dispute.concepts) == ((FEVER,), (GOUT,))


def test_each_colleagues_quoted_sentence_is_kept(project):
    accept(project, "gout", GOUT)
    first, second = ids(project, "gout")[:2]
    with copy_for(project, "Ana") as ana, copy_for(project, "Ben") as ben:
        actions.quote(ana, first)
        actions.quote(ben, second)
        for lead, _ in in_every_order(project, ana, ben):
            assert [state.quoted for state in lead.mentions([first, second])] == [True, True]
            assert not any(state.disputes for state in lead.mentions())
            actions.undo(lead)
            assert sum(state.quoted for state in lead.mentions()) == 1
