import pytest

from curator_app.finding.finder import ScoredSpan
from curator_app.project.decisions.found import refresh_found
from curator_app.project.exchange.importing import import_documents
from curator_app.review.deciding.decider import Decider
from curator_app.review.deciding.editor import MentionEditor
from curator_app.review.deciding.reviser import Reviser
from curator_app.review.documents.document_list import DocumentList
from tests.review.tiny import concepts_on_disk, document, rows, texts


def here(reader):
    return reader.document, reader.group and reader.group.focused.text


@pytest.mark.parametrize(("scope", "decided"), [("document", 1), ("project", 3)])
def test_a_key_covers_the_documents_repeats_or_the_projects(
    session, reader, decider, scope, decided
):
    assert reader.repeats() == (1, 3)
    reader.set_scope(scope)
    decider.accept_concept("T:virus")
    assert concepts_on_disk(session, "cold") == [("T:virus",)] * decided + [()] * (3 - decided)
    assert here(reader) == ("a", "Wilson disease")
    assert rows(session)[texts(session).index("cold")].waiting == 3 - decided


def test_deciding_goes_on_in_reading_order_and_comes_back_to_what_was_skipped(reader, decider):
    reader.skip()
    reader.set_scope("mention")
    assert reader.scope == "mention"
    visited = []
    while reader.group:
        visited.append((reader.group.focused.text, reader.group.ticked_count))
        decider.no_concept()
    assert visited == [("Wilson disease", 1), ("WD", 2), ("liver disease", 1), ("cold", 1)]
    assert (reader.document, reader.summary()) == ("a", "Every mention here is decided")


def test_a_key_never_decides_a_mention_other_than_the_one_stepped_to(session, reader, decider):
    reader.step_mention(1)
    reader.set_scope("mention")
    reader.step_mention(1)
    assert reader.group.focused in reader.group.ticked
    reader.set_scope("mention")
    decider.accept_concept("T:wilson")
    reader.step_mention(-1)  # to the decided one, whose repeats are open
    assert reader.group.ticked == [reader.group.focused] and reader.group.focused.decided
    assert decider.no_concept().question


def test_stepping_wraps_around_and_looks_at_repeats_without_changing_the_ticks(reader):
    reader.step_mention(-1)
    assert here(reader) == ("a", "liver disease")
    reader.step_mention(-1)
    reader.toggle(reader.group.focus)
    reader.step_repeat(1)
    assert (here(reader), reader.group.ticked_count) == (("a", "Wilson disease"), 2)


def test_a_document_opens_where_it_was_left(reader):
    reader.step_mention(-1)
    reader.step_document(1)
    assert here(reader) == ("b", "Angelman syndrome")
    reader.step_document(-1)
    assert here(reader) == ("a", "liver disease")
    assert "first document" in reader.step_document(-1).message


def test_the_place_outlasts_a_reload_and_the_sitting(session, reader, sit):
    reader.step_document(1)
    reader.step_mention(-1)
    reader.set_scope("project")
    session.tab = "documents"
    session.reload()
    assert here(reader) == ("b", "Wilson disease")
    session.close()
    sit(session.project).close()  # a sitting that never opens the tab keeps its place too
    later = sit(session.project)
    later.documents.resume()
    assert (later.tab, later.documents.scope) == ("documents", "project")
    assert here(later.documents) == ("b", "Wilson disease")


def test_finishing_asks_about_open_mentions_and_undo_comes_back(reader, editor):
    question = editor.finish(["a"])
    assert "5 open mentions" in question.question and not reader.documents.row(0).finished
    question.on_yes()
    assert (reader.document, reader.documents.finished) == ("b", 1)
    Reviser(reader).undo()
    assert (reader.document, reader.documents.finished) == ("a", 0)


def test_undo_goes_to_the_document_of_the_decision(reader, decider):
    decider.no_concept()
    reader.step_document(2)
    Reviser(reader).undo()
    assert here(reader) == ("a", "cold") and not reader.group.focused.decided


def test_removing_opens_the_next_document_and_undo_brings_all_back(session, reader, editor):
    reader.step_document(1)
    Decider(reader).no_concept()
    question = editor.remove(["b"])
    assert "4 mentions and 2 decisions" in question.question
    question.on_yes()
    assert (reader.document, reader.documents.ids) == ("c", ["a", "c", "d"])
    Reviser(reader).undo()
    assert (reader.document, session.index.decided) == ("b", 2)
    editor.remove(list("abcd")).on_yes()
    assert (reader.document, reader.group, len(reader.documents)) == (None, None, 0)


def test_undoing_an_import_takes_its_documents_away(session, reader, decider):
    decider.no_concept()
    import_documents(session.project, [document("e", "One [cold].")])
    session.reload()
    reader.open_document("e")
    Reviser(reader).undo()
    assert (reader.document, reader.documents.total, session.index.decided) == ("d", 4, 1)


def test_a_tab_goes_on_if_its_mention_was_decided_in_the_other(session, reader, decider):
    assert session.navigator.group.focused.meaning_text == "Wilson disease"
    reader.skip()
    reader.set_scope("project")
    decider.accept()
    session.navigator.resume()
    assert session.navigator.group.focused.text == "cold"
    group = session.navigator.group
    session.navigator.rest()
    decider.flag()
    session.navigator.resume()
    assert session.navigator.group is group


def test_a_mention_edited_in_the_other_tab_stays_the_current_one(session, reader):
    session.navigator.go_to_mention(reader.focused_id)
    session.editor.edit_mention(spans=[(0, 6)])
    assert here(reader) == ("a", "A cold")


def test_a_yes_is_void_once_anything_else_has_been_decided(session, decider):
    session.decider.accept()
    session.navigator.go_to(0)
    question = session.decider.no_concept()
    decider.flag()
    assert not question.on_yes().saved


def test_finds_that_arrive_leave_the_current_mention_alone(make_project, sit):
    session = sit(make_project({"a": "A cold, and liver disease."}))
    reader = session.documents
    reader.resume()
    assert (session.tab, here(reader)) == ("documents", ("a", None))
    liver, cold = ScoredSpan((12, 25), 0.9), ScoredSpan((2, 6), 0.9)
    for found in ([liver], [cold, liver]):
        session.index.apply(refresh_found(session.project, {"a": {"Disease": found}}))
        assert here(reader) == ("a", "liver disease")
    assert reader.documents.row(0).mentions == 2


def test_a_type_with_no_ontology_is_shown_but_never_waits(make_project, sit):
    session = sit(make_project({"a": "[Zinc|Chemical] eases a [cold]."}))
    reader = session.documents
    reader.resume()
    assert (here(reader), texts(session), session.index.total) == (("a", "cold"), ["cold"], 1)
    Decider(reader).accept()
    assert (reader.group, reader.documents.row(0).mentions) == (None, 1)
    reader.step_mention(-1)
    reader.step_mention(-1)
    assert here(reader) == ("a", "Zinc")
    session.navigator.go_to_mention(reader.focused_id)
    assert (texts(session), session.index.unserved_types()) == (["Zinc"], ["Chemical"])


def test_the_type_of_a_new_mention_is_asked_only_if_it_is_not_evident(make_project, sit):
    session = sit(make_project({"a": "[Zinc|Chemical], zinc and a [cold] today."}))
    editor = MentionEditor(session.documents)
    assert editor.evident_type("a", [(6, 10)]) == "Chemical"
    assert editor.evident_type("a", [(0, 4)]) is None
    assert editor.evident_type("a", [(22, 27)]) is None


def test_progress_that_follows_changes_equals_a_fresh_count(session, reader, decider):
    editor = MentionEditor(reader)
    for step in (
        decider.not_an_entity,
        lambda: decider.add_concept("T:liver"),
        lambda: decider.accept_concept("T:wilson"),
        lambda: editor.edit_mention(type="Habitat"),
        lambda: editor.add_mention("a", [(0, 1)], "Disease"),
        decider.no_concept,
        *[Reviser(reader).undo] * 6,
    ):
        reader.documents.describe("a")
        assert step().saved
        assert reader.documents.describe("a") == DocumentList(session.index).describe("a")


def test_nested_mentions_lie_in_layers_and_clicks_go_outwards(session, reader):
    text = session.index.text("c")
    start = text.index("ovarian")
    MentionEditor(reader).add_mention("c", [(start, start + 14)], "Disease")
    marked = reader.marked_text
    layers = {state.text: layer for state, layer in marked.layered(0, len(text))}
    assert (layers["ovarian cancer"], layers["breast and ovarian cancer"], layers["AS"]) == (
        0,
        1,
        0,
    )
    inner = marked.mention_at(start + 2)
    outer = marked.mention_at(start + 2, after=inner.id)
    assert (inner.text, outer.text) == ("ovarian cancer", "breast and ovarian cancer")
    assert marked.mention_at(start + 2, after=outer.id) == inner
