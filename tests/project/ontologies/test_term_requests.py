import csv

import pytest

from curator_app.errors import CuratorError
from curator_app.linking.method import Context
from curator_app.notices import Notices
from curator_app.project.decisions import actions
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import merge
from curator_app.project.ontologies.concept_sources import concepts_called
from curator_app.project.ontologies.releases import add_ontology, follow_successors, outdated
from curator_app.project.ontologies.term_requests import (
    TermWish,
    checked_term,
    pending_terms,
    request_term,
    withdraw_term,
)
from curator_app.project.proposals.proposing import propose
from curator_app.project.storage.checking import check
from curator_app.project.storage.concepts import labels_of
from curator_app.project.storage.rankings import stored_rankings
from curator_app.project.storage.settings import MethodChoice
from tests.project.clinic import ASTHMA, GOUT, LABELS, answers, document, ids, paper, vocabulary


def ask(project, label="wheeze", parent=ASTHMA, text="wheezing", id=""):
    term = checked_term(project, "Disease", TermWish(label, parent, "A whistling\nbreath."), id)
    request_term(project, term, ids(project, text) if text else ())
    return term.id


def release(project, folder, more):
    (folder / "second.obo").write_text(vocabulary(version="2", more=f"\n[Term]\nid: T:9\n{more}\n"))
    return add_ontology(project, folder / "second.obo")


def exported(project, out, notices=None):
    export_project(project, out, "term-requests", notices=notices)
    with out.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, dialect="excel-tab"))


def test_asking_and_accepting_are_one_step(project):
    id = ask(project)
    assert (answers(project)[-1], labels_of(project, [id])) == ((id,), ["wheeze"])
    assert actions.undo(project).summary == "Undone: Asked for the term wheeze"
    assert (answers(project)[-1], pending_terms(project)) == ("open", {})
    actions.redo(project)
    assert (answers(project)[-1], list(pending_terms(project))) == ((id,), [id])
    assert (outdated(project), check(project)) == ([], [])


def test_a_changed_label_shows_everywhere_and_can_be_undone(project):
    id = ask(project)
    ask(project, "stridor", text="", id=id)
    assert labels_of(project, [id]) == ["stridor"]
    actions.undo(project)
    assert labels_of(project, [id]) == ["wheeze"]


@pytest.mark.parametrize(
    ("label", "parent", "problem"),
    [
        (" ", GOUT, "Give the new term a label"),
        ("Fevers", GOUT, 'has "fever" already, as T:4'),
        ("Wheezes", GOUT, "asked for already"),
        ("tophus", "gout", "is not the id of a concept of clinic"),
    ],
)
def test_a_term_that_makes_no_sense_is_refused(project, label, parent, problem):
    ask(project)
    with pytest.raises(CuratorError, match=problem):
        ask(project, label, parent)


def test_a_requested_term_may_be_a_parent_but_not_its_own(project):
    wheeze = ask(project)
    child = ask(project, "night wheeze", wheeze, text="")
    with pytest.raises(CuratorError, match="under itself"):
        ask(project, "wheeze", child, text="", id=wheeze)
    with pytest.raises(CuratorError, match="is the parent of night wheeze"):
        withdraw_term(project, wheeze)


def test_it_is_proposed_by_its_label_and_by_the_texts_accepted_as_it(project):
    id = ask(project)
    import_documents(
        project, [document("4", "[Wheezes] [wheezing] [wheezing asthma] [gout]")], "reference"
    )
    propose(project, MethodChoice("bm25"), Context())
    rankings = stored_rankings(project, ids(project))
    label, text, similar, other = (rankings[each].ranking for each in ids(project)[-4:])
    assert (label.predicted, text.predicted, label.confidence) == ((id,), (id,), None)
    assert (similar.predicted, [each.id for each in similar.proposals]) == ((ASTHMA,), [ASTHMA, id])
    assert [each.id for each in other.proposals] == [GOUT]
    assert [each.label for each in concepts_called(project, id, None)] == ["wheeze"]


def test_colleagues_terms_never_share_an_id_and_survive_a_merge(project, copy_for):
    ada = copy_for("Ada")
    ours, theirs = ask(project, "tophus", GOUT, "gout"), ask(ada)
    merge(project, ada.path)
    assert [(t.id, t.label) for t in pending_terms(project).values()] == [
        (ours, "tophus"),
        (theirs, "wheeze"),
    ]
    assert (answers(project)[-1], pending_terms(project)[theirs].curator) == ((theirs,), "Ada")
    assert outdated(project) == []
    actions.undo(project)
    assert list(pending_terms(project)) == [ours]


def test_a_term_asked_for_twice_is_named_and_one_can_give_way(project, copy_for):
    ada = copy_for("Ada")
    ours, theirs = ask(project, text=""), ask(ada, "Wheezes")
    merge(project, ada.path, notices=(notices := Notices()))
    assert "both asked for the term" in notices.items[0].message
    withdraw_term(project, theirs)
    assert outdated(project)[0].concepts[0].news == "Wheezes is no longer requested"
    follow_successors(project)
    assert answers(project)[-1] == (ours,)


@pytest.mark.parametrize(
    "term",
    [
        "name: Wheeze",
        'name: sibilance\nsynonym: "wheeze" EXACT []',
        "name: sibilance\nalt_id: {id}",
    ],
)
def test_a_release_that_has_the_term_offers_its_real_id(project, tmp_path, term):
    id = ask(project)
    added = release(project, tmp_path, term.format(id=id))
    assert "It has 1 of the terms that were asked for. Decisions to review: 1." in str(added)
    assert (answers(project)[-1], outdated(project)[0].proposed) == ((id,), ("T:9",))
    assert pending_terms(project) == {}
    follow_successors(project)
    assert answers(project)[-1] == ("T:9",)


@pytest.mark.parametrize("term", ["name: wheezer", 'name: cough\nsynonym: "wheeze" RELATED []'])
def test_a_release_without_it_leaves_the_request_open(project, tmp_path, term):
    id = ask(project)
    release(project, tmp_path, term)
    assert (outdated(project), list(pending_terms(project))) == ([], [id])


def test_a_synonym_that_was_there_before_is_not_the_new_term(project, tmp_path):
    release(project, tmp_path, 'name: cough\nsynonym: "wheeze" EXACT []')
    ask(project)
    release(project, tmp_path, 'name: coughing\nsynonym: "wheeze" EXACT []')
    assert outdated(project) == []


def test_a_colleagues_term_is_looked_for_in_our_newer_release(project, copy_for, tmp_path):
    ask(ada := copy_for("Ada"))
    release(project, tmp_path, "name: wheeze")
    merge(project, ada.path)
    assert outdated(project)[0].proposed == ("T:9",)


@pytest.mark.parametrize("more", ["", "T:9,wheeze\n"])
def test_requests_go_with_a_sheet_that_is_saved_under_a_new_name(project, tmp_path, more):
    id = ask(project)
    rows = "".join(f"{id},{label}\n" for id, label in LABELS.items())
    (tmp_path / "ours-2027.csv").write_text(f"id,name\n{rows}{more}")
    add_ontology(project, tmp_path / "ours-2027.csv")
    found = [each.proposed for each in outdated(project)], list(pending_terms(project))
    assert found == (([("T:9",)], []) if more else ([], [id]))


def test_the_export_is_a_robot_template_with_example_sentences(project, tmp_path):
    told = paper("Lungs", "All slept. One had [wheezing] | cough. It passed.", pmid="77")
    import_documents(project, [told], "reference")
    id = ask(project)
    child = checked_term(project, "Disease", TermWish("=night wheeze", id))
    request_term(project, child)
    templates, first, second = exported(project, tmp_path / "terms.tsv", notices := Notices())
    assert list(filter(None, templates.values())) == [
        "ID", "LABEL", "SC %", "A IAO:0000115", "A IAO:0000112 SPLIT=|"
    ]  # fmt: skip
    assert list(first.values())[:9] == [
        id, "wheeze", ASTHMA, "asthma", "A whistling breath.",
        "Neither gout nor wheezing was seen. [3]|One had wheezing ¦ cough. [PMID:77]",
        "wheezing", "2", "clinic",
    ]  # fmt: skip
    assert (second["Label"], second["Parent"], second["Examples"]) == ("'=night wheeze", id, "")
    assert "1 term with no definition" in notices.items[0].message
    release(project, tmp_path, "name: wheeze")
    assert [row["Parent"] for row in exported(project, tmp_path / "terms.tsv")] == ["SC %", "T:9"]


def test_the_commands_and_a_table_of_decisions(curator, project, tmp_path):
    project.save_copy(path := tmp_path / "copy.curator")
    export = ("export", path, tmp_path / "out.tsv", "--format")
    assert "no request" in curator(*export, "term-requests")[2]
    id = curator("terms", "request", path, "wheeze", "--parent", "t:2", "--curator", "Ada")[
        1
    ].strip()
    assert curator("terms", "list", path)[1] == f"{id}\twheeze\tT:2\tclinic\tAda\t\n"
    (tmp_path / "t.csv").write_text(f"document,start,end,concepts\n3,22,30,{id}\n")
    assert curator("decide", path, tmp_path / "t.csv")[::2] == (0, "")
    curator(*export, "sssom")
    written = (tmp_path / "out.tsv").read_text()
    assert f"{id}\twheeze" in written
    assert '"NEW": "urn:curator:requested-term:"' in written
    curator("terms", "withdraw", path, id)
    assert f"{id}\twithdrawn" in curator("ontology", "outdated", path)[1]
