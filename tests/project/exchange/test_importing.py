from dataclasses import replace

import pytest

from curator_app.corpus import Mention
from curator_app.errors import Cancelled
from curator_app.notices import Notices
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.decisions.editing import edit_mention
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents, import_paths
from curator_app.project.ontologies.releases import outdated
from curator_app.project.storage.checking import check
from curator_app.project.storage.events import all_events
from curator_app.project.storage.mention_rows import reference_answers
from tests.project.clinic import ASTHMA, FEVER, GOUT, TEXTS, answers, document, ids, make_project


@pytest.mark.parametrize(
    ("ids_are", "given", "concepts", "references"),
    [("suggested", (GOUT,), (), 0), ("validated", (GOUT,), (GOUT,), 0), ("reference", (), (), 7)],
)
def test_ids_are_what_the_user_says_and_twice_adds_nothing(
    tmp_path, ids_are, given, concepts, references
):
    with make_project(tmp_path, ids_are) as project:
        first = project.mentions()[0]
        assert (first.given, first.concepts) == (given, concepts)
        assert len(reference_answers(project)) == references
        before = project.path.read_bytes()
        again = import_documents(project, TEXTS, ids_are)
        assert (again.documents, again.mentions, again.known_documents) == (0, 0, 3)
        assert project.path.read_bytes() == before


def test_a_changed_text_never_takes_over_decisions(project):
    actions.accept(project, ids(project, "gout"), [GOUT])
    before, notices = project.mentions(), Notices()
    changed = [document("1", "Joints\nHe had [pain] and more.")]
    assert import_documents(project, changed, notices=notices).changed_documents == ["1"]
    assert [notice.kind for notice in notices.items] == ["set aside"]
    assert project.mentions() == before
    for _ in range(2):
        import_documents(project, changed, keep_both=True)
    added = project.mentions()[len(before) :]
    assert [(each.document, each.text, each.status) for each in added] == [("1-2", "pain", "open")]


def test_validations_fill_open_mentions_and_leave_decisions_alone(project):
    actions.accept(project, ids(project)[:1], [FEVER])
    notices = Notices()
    assert import_documents(project, TEXTS, "validated", notices=notices).validated == 6
    assert answers(project)[:2] == [(FEVER,), (ASTHMA,)]
    assert "keeps its decision" in str(notices.items[0])
    actions.undo(project)
    assert answers(project) == [(FEVER,), *["open"] * 6]


def test_an_edited_mention_is_recognized_in_its_old_and_its_new_shape(project):
    edit_mention(project, ids(project)[0], spans=[(10, 18)])
    exported = document("1", "Joints\nHe [had gout] and [asthma]; the [gout] came first.")
    assert import_documents(project, [exported]).mentions == 0
    assert import_documents(project, TEXTS).mentions == 0


def test_mentions_that_coincide_stay_two_and_unknown_ids_are_kept(project):
    twice = (Mention(((0, 4),), "ache", "Disease", (id,)) for id in (GOUT, "T:404"))
    notices = Notices()
    documents = [replace(document("4", "ache"), mentions=tuple(twice))]
    import_documents(project, documents, "validated", notices=notices)
    assert answers(project)[-2:] == [(GOUT,), ("T:404",)]
    assert "T:404" in str(notices.items[0])
    assert [each.mention.concepts for each in outdated(project)] == [("T:404",)]
    assert check(project) == []


def test_a_cancelled_import_leaves_nothing():
    def cancel(task, done, total):
        if done == 2:
            raise Cancelled

    project = Store.in_memory()
    with pytest.raises(Cancelled):
        import_documents(project, TEXTS, progress=cancel)
    assert (project.document_ids(), all_events(project)) == ([], [])


@pytest.mark.parametrize("format", ["tsv", "xlsx", "jsonl"])
def test_a_list_of_mentions_joins_the_texts_that_it_shows_parts_of(tmp_path, format):
    out = tmp_path / f"out.{format}"
    with make_project(tmp_path, "validated", "theirs.curator") as theirs:
        export_project(theirs, out, format)
        expected = answers(theirs)
    with make_project(tmp_path, "suggested") as project:
        imported = import_paths(project, [out], "validated")
        assert (imported.changed_documents, imported.mentions) == ([], 0)
        assert answers(project) == expected


def test_a_list_of_mentions_from_another_text_is_set_aside(project, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"document": "1", "spans": [[14, 18]], "text": "pain"}')
    assert import_paths(project, [tmp_path / "a.jsonl"]).changed_documents == ["1"]


def test_an_exported_open_mention_does_not_come_back_validated(tmp_path):
    with make_project(tmp_path, "suggested") as project:
        actions.accept(project, ids(project)[:1], [FEVER])
        export_project(project, tmp_path / "all.jsonl", "jsonl", everything=True)
    with Store.create(tmp_path / "other.curator") as other:
        import_paths(other, [tmp_path / "all.jsonl"], "validated")
        assert answers(other) == [(FEVER,), *["open"] * 6]
        assert other.mentions()[1].given == (ASTHMA,)
