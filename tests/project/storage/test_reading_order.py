"""The quick reading of all mentions gives what reading them one by one gives."""

from curator_app.project.decisions import actions
from curator_app.project.decisions.documents import remove_documents
from curator_app.project.decisions.editing import add_mention
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage.mention_rows import present_mentions
from tests.project.clinic import FEVER, GOUT, document, ids


def one_by_one(project):
    order = project.document_ids()
    return sorted(present_mentions(project), key=lambda s: (order.index(s.document), s.spans))


def test_neighbours_that_differ_keep_their_own_wording_and_standing(project):
    import_documents(project, [document("4", "[Gout], [gout], [gout] and [GOUT].")], "reference")
    gouts = ids(project, "gout")
    actions.accept(project, gouts[1:2], [GOUT])
    actions.reject(project, gouts[3:4], FEVER)
    assert len(project.mentions()) == 11
    assert project.mentions() == one_by_one(project)


def test_a_mention_that_is_gone_lends_nothing_to_the_next(project):
    gouts = ids(project, "gout")
    actions.accept(project, gouts, [GOUT])
    remove_documents(project, ["1"])
    add_mention(project, "2", [(0, 5)], "Disease")
    actions.undo(project)
    add_mention(project, "3", [(0, 4)], "Disease")
    read = [(state.text, state.status) for state in project.mentions()]
    assert read == [
        ("anaemia", "open"),
        ("fever", "open"),
        ("Both", "open"),
        ("gout", "accepted"),
        ("wheezing", "open"),
    ]
    assert project.mentions() == one_by_one(project)


def test_odd_characters_and_scores_come_back_exactly(project):
    import_documents(project, [document('a\0"b\\', 'A [Sjögren\0 "\\ 🦠] case.')], "reference")
    with project.writing() as db:
        db.execute("UPDATE mentions SET score = ? WHERE text = 'fever'", [0.1 + 0.2])
    states = project.mentions()
    assert (states[-1].document, states[-1].text) == ('a\0"b\\', 'Sjögren\0 "\\ 🦠')
    assert [state.score for state in states if state.score] == [0.1 + 0.2]
    assert states == one_by_one(project)
