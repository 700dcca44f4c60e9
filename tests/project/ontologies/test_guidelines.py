import pytest

from curator_app.errors import CuratorError
from curator_app.notices import Notices
from curator_app.project.decisions.log import redo, undo
from curator_app.project.exchange.merging import merge
from curator_app.project.ontologies.guidelines import (
    Notes,
    guidelines,
    note_text,
    set_guidelines,
    set_note,
)
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.storage.checking import check
from curator_app.project.storage.concepts import KnownConcept
from tests.project.clinic import ASTHMA, GOUT, LABELS, vocabulary

PAGE = "Link the disease, not its symptom.\n\nSkip the references.\nAsk when in doubt."


def concept(id):
    return KnownConcept("clinic", id, LABELS[id])


def note(project, id):
    return note_text(Notes(project).on(id, "", ["clinic"]))


def test_the_page_and_a_note_are_each_one_step(project):
    set_guidelines(project, PAGE.replace("\n", " \r\n"))
    assert not set_guidelines(project, PAGE)
    set_note(project, concept(GOUT), "Not for pseudogout.")
    set_guidelines(project, "")
    seen = []
    for step in (undo, undo, undo, redo, redo):
        assert step(project).revised
        seen.append((guidelines(project).text, note(project, GOUT)))
    noted = (PAGE, "Not for pseudogout.")
    assert seen == [noted, (PAGE, ""), ("", ""), (PAGE, ""), noted]
    assert check(project) == []


def test_a_merge_brings_them_and_undoing_it_takes_them_away(project, copy_for):
    set_guidelines(project, "First draft.")
    ada = copy_for("Ada")
    set_guidelines(ada, PAGE)
    set_note(ada, concept(GOUT), "Not for pseudogout.")
    set_note(project, concept(ASTHMA), "Also for wheezing.")
    for _ in range(2):
        merge(project, ada.path)
        assert guidelines(project)[:2] == (PAGE, "Ada")
        assert (note(project, GOUT), note(project, ASTHMA)) == (
            "Not for pseudogout.",
            "Also for wheezing.",
        )
        undo(project)
        assert (guidelines(project).text, note(project, GOUT)) == ("First draft.", "")


def test_an_older_copy_brings_back_nothing_that_was_changed_or_removed(project, copy_for):
    set_guidelines(project, "First draft.")
    set_note(project, concept(GOUT), "Wrong advice.")
    ada = copy_for("Ada")
    set_note(ada, concept(ASTHMA), "Also for wheezing.")
    set_guidelines(project, PAGE)
    set_note(project, concept(GOUT), "")
    merge(project, ada.path)
    assert (guidelines(project).text, note(project, GOUT)) == (PAGE, "")


def test_what_a_colleague_undid_stays_undone(project, copy_for):
    ada = copy_for("Ada")
    set_guidelines(ada, PAGE)
    merge(project, ada.path)
    undo(ada)
    merge(project, ada.path)
    assert guidelines(project).text == ""


def test_changes_made_at_the_same_time_are_all_kept(project, copy_for):
    set_guidelines(project, PAGE)
    ada, ben = copy_for("Ada"), copy_for("Ben")
    set_guidelines(project, f"Read the title first.\n{PAGE}")
    set_guidelines(ada, PAGE.replace("Skip the references.\n", "").replace("Ask", "Ask Ada"))
    set_guidelines(ben, PAGE.replace("Ask", "Ask Ben"))
    merge(project, ada.path, ben.path, notices=(notices := Notices()))
    merge(ben, project.path)
    joined = (
        "Read the title first.\nLink the disease, not its symptom.\n\n"
        "Ask Ada when in doubt.\nAsk Ben when in doubt."
    )
    assert guidelines(project).text == guidelines(ben).text == joined
    assert "two people changed the guidelines" in notices.items[0].message
    assert set_guidelines(project, joined)
    assert not guidelines(project).joined


def test_notes_follow_merged_concepts_and_become_one_when_edited(project, tmp_path):
    set_note(project, concept(GOUT), "Not for pseudogout.")
    set_note(project, concept(ASTHMA), "Also for wheezing.")
    release = vocabulary({}, "2", "\n[Term]\nid: T:5\nname: ailment\nalt_id: T:1\nalt_id: T:2\n")
    (tmp_path / "second.obo").write_text(release)
    add_ontology(project, tmp_path / "second.obo")
    both = "Not for pseudogout.\nAlso for wheezing."
    assert note(project, "T:5") == both
    set_note(project, KnownConcept("clinic", "T:5", "ailment"), "Avoid.")
    assert note(project, "T:5") == "Avoid."
    undo(project)
    assert note(project, "T:5") == both


@pytest.mark.parametrize("text", ["x" * 2001, "caf\udce9"])
def test_a_note_that_cannot_be_kept_is_refused(project, text):
    with pytest.raises(CuratorError, match="A note m"):
        set_note(project, concept(GOUT), text)


def test_the_commands_keep_the_notes_on_two_ids_1_apart(curator, tmp_path):
    path = tmp_path / "p.curator"
    curator("new", path)
    for type, label in (("Disease", "asthma"), ("Food", "cheese")):
        (tmp_path / f"{type}.csv").write_text(f"id,name\n1,{label}\n")
        curator("ontology", "add", path, tmp_path / f"{type}.csv", "--type", type)
    assert "Say which with --type" in curator("note", path, "1", "Cow's milk only.")[2]
    assert "has the id 2" in curator("note", path, "2", "Cow's milk only.")[2]
    curator("note", path, "1", "Cow's milk only.", "--type", "Food")
    curator("note", path, "1", "Not COPD.", "--type", "Disease")
    (tmp_path / "rules.txt").write_text("Prefer the café.\r\n", "utf-16")
    curator("guidelines", path, "--from", tmp_path / "rules.txt")
    assert "not plain text" in curator("guidelines", path, "--from", path)[2]
    printed = "Prefer the café.\n\ncheese (1): Cow's milk only.\n\nasthma (1): Not COPD.\n"
    assert curator("guidelines", path)[1] == printed
