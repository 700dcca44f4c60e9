from pathlib import Path

import pytest

from curator_app.finding.finder import FinderSettings, ScoredSpan, is_refusal
from curator_app.project.decisions import actions, editing
from curator_app.project.decisions.documents import finish_documents
from curator_app.project.decisions.found import add_found, refresh_found
from curator_app.project.decisions.same_text import fix_in, fix_places, repeat_fix
from curator_app.project.proposals.finder_examples import finder_examples
from curator_app.project.storage.checking import check
from curator_app.project.storage.searches import finished_unsearched, searches, set_searches
from tests.review.tiny import new_project

TEXTS = {
    "a": "Hereditary breast cancer is no common cold.",
    "b": "In hereditary breast cancers, unlike other breast cancer, gout is rare.",
    "c": "Gout, and hereditary breast cancer.",
}


@pytest.fixture
def project(tmp_path):
    with new_project(tmp_path, TEXTS) as project:
        yield project
        assert check(project) == []


def span(document, text):
    start = TEXTS[document].index(text)
    return start, start + len(text)


def finds(score=0.9, **texts):
    return {
        id: {"Disease": [ScoredSpan(span(id, text), score) for text in found]}
        for id, found in texts.items()
    }


def marked(project, document):
    return [state.text for state in project.mentions_in(document)]


def first(project, document):
    return project.mentions_in(document)[0].id


@pytest.mark.parametrize("add", [add_found, refresh_found])
def test_untouched_finds_follow_the_finder_and_can_come_back(project, add):
    add(project, finds(a=["breast cancer", "cold"]))
    change = refresh_found(project, finds(0.6, a=["Hereditary breast cancer", "cold"]))
    assert change.summary == "Added 1 mention, and withdrew 1"
    assert [(s.text, s.score) for s in project.mentions_in("a")] == [
        ("Hereditary breast cancer", 0.6),
        ("cold", 0.6),
    ]
    refresh_found(project, finds(a=["breast cancer"]))
    assert marked(project, "a") == ["breast cancer"]
    assert not refresh_found(project, finds(a=["breast cancer"]))


def test_what_is_decided_edited_shown_or_finished_never_moves(project):
    refresh_found(project, finds(a=["breast cancer", "cold"], b=["gout"], c=["Gout"]))
    cancer, cold = project.mentions_in("a")
    editing.edit_mention(project, cancer.id, spans=[span("a", "cancer")])
    actions.no_concept(project, [cold.id])
    finish_documents(project, ["c"])
    other = finds(a=["breast cancer", "common cold"], b=[], c=["breast cancer"])
    assert not refresh_found(project, other, keep={first(project, "b")})


def test_a_refresh_leaves_undo_and_redo_alone_and_respects_an_undone_find(project):
    add_found(project, finds(a=["cold"]))
    actions.undo(project)
    refresh_found(project, finds(a=["cold"], b=["gout"]))
    assert (marked(project, "a"), marked(project, "b")) == ([], ["gout"])
    actions.redo(project)
    assert marked(project, "a") == ["cold"]


def test_a_longer_span_is_repeated_only_where_the_text_fits(project):
    refresh_found(project, finds(a=["breast cancer"], b=["breast cancers"], c=["breast cancer"]))
    refresh_found(project, {"c": finds(c=["hereditary", "breast cancer"])["c"]})
    longer = [span("a", "Hereditary breast cancer")]
    fix = fix_in(editing.edit_mention(project, first(project, "a"), spans=longer))
    change = repeat_fix(project, fix, list(TEXTS))
    assert change.summary == "Marked “Hereditary breast cancer” in 2 more places"
    assert marked(project, "b") == ["hereditary breast cancers"]
    assert marked(project, "c") == ["hereditary breast cancer"]
    actions.undo(project)
    assert marked(project, "c") == ["hereditary", "breast cancer"]


def test_a_shorter_span_is_repeated_and_teaches_that_the_long_text_is_wrong(project):
    refresh_found(project, finds(a=["Hereditary breast cancer"], b=["hereditary breast cancers"]))
    shorter = [span("a", "breast cancer")]
    fix = fix_in(editing.edit_mention(project, first(project, "a"), spans=shorter))
    (example,) = finder_examples(project, bool, ["a"])
    assert [(each.text, is_refusal(each)) for each in example.mentions] == [
        ("breast cancer", False),
        ("Hereditary breast cancer", True),
    ]
    repeat_fix(project, fix, list(TEXTS))
    assert (marked(project, "b"), marked(project, "c")) == (["breast cancers"], [])


def test_an_added_text_is_offered_but_not_over_decisions_or_in_finished_papers(project):
    refresh_found(project, finds(b=["hereditary breast cancers"]))
    actions.no_concept(project, [first(project, "b")])
    finish_documents(project, ["c"])
    fix = fix_in(editing.add_mention(project, "a", [span("a", "breast cancer")], "Disease"))
    (place,) = fix_places(project, fix, list(TEXTS))
    assert (place.document, place.span[0]) == ("b", TEXTS["b"].rindex("breast"))
    repeat_fix(project, fix, ["b"])
    assert marked(project, "b") == ["hereditary breast cancers", "breast cancer"]


def test_a_refusal_is_repeated(project):
    refresh_found(project, finds(b=["gout"], c=["Gout"]))
    repeat_fix(project, fix_in(actions.not_an_entity(project, [first(project, "b")])), ["c"])
    assert project.mentions_in("c")[0].status == "not-an-entity"


def test_searches_are_kept_with_the_papers_that_were_finished_before_them(project):
    finish_documents(project, ["a"])
    wanted = {"Disease": FinderSettings(lean="miss-less", model=Path(project.path.parent, "mine"))}
    set_searches(project, wanted)
    finish_documents(project, ["b"])
    set_searches(project, wanted)
    assert (searches(project), finished_unsearched(project, "Disease")) == (wanted, {"a"})
