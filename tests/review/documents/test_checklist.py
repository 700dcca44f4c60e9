import pytest

from curator_app.finding.finder import ScoredSpan
from curator_app.project.decisions import actions
from curator_app.project.decisions.found import refresh_found
from curator_app.project.figures.report import build_report
from curator_app.project.proposals.examples import as_example
from curator_app.review.deciding.editor import MentionEditor
from curator_app.review.deciding.reviser import Reviser
from curator_app.review.documents.checklist import Checklist
from curator_app.review.documents.ticked_rows import accept_ticked
from tests.review.tiny import on_disk

TEXTS = {
    "a": "A [cold] led to [Wilson disease] ([WD]). [WD] is a [liver disease], as is [disease of "
    "liver]. No [breast cancer] was seen, nor ovarian cancer.",
    "b": "A [cold] and a [liver disease].",
}


@pytest.fixture
def session(make_project, sit):
    return sit(make_project(TEXTS))


def listed(reader):
    return [(row.label, row.count, row.ticked) for row in reader.checklist]


def row(reader, label):
    return [row.label for row in reader.checklist].index(label)


def go(reader, text):
    states = reader.index.mentions_in(reader.document)
    reader.go_to_mention(next(state.id for state in states if state.text == text))


def accept_all(reader):
    return accept_ticked(reader, range(len(reader.checklist)))


def test_a_concepts_texts_share_a_row_and_the_sure_rows_come_first(reader):
    assert listed(reader) == [
        ("Wilson disease", 3, True),
        ("breast cancer", 1, True),
        ("cold exposure", 1, False),
        ("liver disease", 2, False),
    ]
    liver = reader.checklist[3]
    assert (liver.texts, liver.context[1]) == ("disease of liver", "disease of liver")
    shown = reader.index.states[reader.checklist.mention_after(3, None)]
    assert shown.text == "disease of liver"


def test_one_key_accepts_the_ticked_rows_in_view_as_one_step(session, reader):
    reader.toggle_row(3)
    before = listed(reader)
    accept_ticked(reader, [0, 2, 3])
    decided = {s.text: (s.concepts, s.how) for s in session.project.mentions() if s.decided}
    wilson, liver = (("T:wilson",), "checklist"), (("T:liver",), "checklist")
    texts = ("Wilson disease", "WD", "liver disease", "disease of liver")
    assert decided == dict(zip(texts, (wilson, wilson, liver, liver), strict=True))
    assert [state.decided for state in on_disk(session, "liver disease")] == [True, False]
    assert [label for label, _, _ in listed(reader)] == [label for label, _, _ in before]
    assert not accept_ticked(reader, [0, 2, 3]).saved
    Reviser(reader).undo()
    assert listed(reader) == before and not any(s.decided for s in session.project.mentions())


def test_such_accepts_teach_and_are_reported_apart(session, reader, decider):
    accept_all(reader)
    decider.accept()
    report = build_report(session.project)
    assert (report.how["checklist"], report.how["single"]) == (4, 1)
    assert report.scores_by_how["checklist"].mentions == 4
    assert as_example(on_disk(session, "WD")[0]).concepts == ("T:wilson",)


def test_a_row_that_is_turned_down_or_corrected_keeps_its_place(reader, decider):
    decider.not_an_entity()
    go(reader, "breast cancer")
    decider.accept_concept("T:ovary")
    assert [(row.label, row.status) for row in reader.checklist] == [
        ("Wilson disease", "open"),
        ("ovarian cancer", "accepted"),
        ("cold", "not-an-entity"),
        ("liver disease", "open"),
    ]


@pytest.mark.parametrize("objection", ["reject", "flag", "reopen", "untick"])
def test_what_the_curator_doubted_is_not_accepted(session, reader, decider, objection):
    go(reader, "breast cancer")
    if objection == "reopen":
        decider.accept()
        go(reader, "breast cancer")
        Reviser(reader).reopen()
    elif objection == "untick":
        reader.toggle_row(row(reader, "breast cancer"))
    else:
        getattr(decider, objection)()
    reader.step_document(1)
    reader.step_document(-1)
    assert accept_all(reader).saved
    assert not on_disk(session, "breast cancer")[0].decided


def test_a_text_starts_as_it_was_decided_in_other_papers(session, reader, decider):
    decider.accept()
    go(reader, "liver disease")
    decider.not_an_entity()
    reader.step_document(1)
    assert listed(reader) == [("cold exposure", 1, True), ("liver disease", 1, False)]


def test_a_newer_ranking_unticks_a_row_and_only_a_key_moves_it(session, reader):
    (state,) = on_disk(session, "breast cancer")
    before = listed(reader)
    ranking = session.rankings.ranking_of(state).ranking
    session.index.note_prediction(state.id, type(ranking)(ranking.proposals, ("T:ovary",), 0.99))
    reader.take_in_rankings([state.id])
    assert listed(reader) == [before[0], ("breast cancer", 1, False), *before[2:]]
    reader.refresh_choices()
    assert listed(reader) == [before[0], ("ovarian cancer", 1, False), *before[2:]]


@pytest.mark.parametrize(("score", "ticked"), [(0.9, True), (0.45, False)])
def test_a_new_find_comes_last_once_it_is_ranked(session, reader, score, ticked):
    before, start = listed(reader), session.index.text("a").index("ovarian")
    found = {"a": {"Disease": [ScoredSpan((start, start + 14), score)]}}
    session.index.apply(refresh_found(session.project, found))
    assert listed(reader) == before
    session.poll()
    assert listed(reader) == [*before, ("ovarian cancer", 1, ticked)]


def test_without_a_ranker_every_text_still_has_a_row(make_project, sit):
    session = sit(make_project(TEXTS, "unranked"), poll=False)
    session.worker.stop("ranking")
    session.documents.resume()
    assert sum(row.count for row in session.documents.checklist) == 7
    assert not accept_all(session.documents).saved


def test_a_checklist_that_follows_changes_counts_as_a_fresh_one(session, reader, decider):
    editor = MentionEditor(reader)

    def counts(checklist):
        checklist.catch_up()
        return sum(row.count for row in checklist), sum(row.open for row in checklist)

    for step in (
        decider.not_an_entity,
        lambda: decider.add_concept("T:liver"),
        lambda: decider.accept_concept("T:wilson"),
        lambda: editor.edit_mention(type="Habitat"),
        lambda: editor.add_mention("a", [(0, 1)], "Disease"),
        decider.no_concept,
        *[Reviser(reader).undo] * 6,
    ):
        assert step().saved
        session.poll()
        states = session.index.mentions_in("a")
        expected = len(states), sum(not state.decided for state in states)
        fresh = Checklist(session.index, session.rankings, "a", {})
        assert counts(reader.checklist) == counts(fresh) == expected


def test_words_that_another_type_keeps_are_not_struck_out(session, reader, decider):
    editor, start = MentionEditor(reader), session.index.text("a").index("Wilson")
    editor.add_mention("a", [(start - 3, start + 14)], "Habitat")
    decider.not_an_entity()
    assert reader.marked_text.struck_out(0, 99) == [(start - 3, start)]
    ids = [state.id for state in on_disk(session, "Wilson disease")]
    session.index.apply(actions.not_an_entity(session.project, ids))
    assert (start - 3, start + 14) in reader.marked_text.struck_out(0, 99)


def test_decisions_go_down_the_checklist_until_the_curator_moves_in_the_text(reader, decider):
    reader.go_to_row(0)
    decider.accept()
    assert reader.group.focused.text == "breast cancer"
    go(reader, "cold")
    decider.not_an_entity()
    assert reader.group.focused.text == "liver disease"


def test_stored_proposals_have_their_names_before_the_ontology_is_open(session, reader):
    named = [row.label for row in reader.checklist]
    session.save()
    session.project.open_ontologies.clear()
    session.index.load()
    reopened = Checklist(session.index, session.rankings, reader.document, {})
    reopened.catch_up()
    assert [row.label for row in reopened] == named
