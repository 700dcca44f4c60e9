"""What the list of proposals shows, and what it leaves out."""

from dataclasses import replace
from functools import partial

import pytest

from curator_app.finding.finder import ScoredSpan
from curator_app.gui.widgets.line import Line
from curator_app.linking.method import Context, Proposal, Ranking
from curator_app.linking.methods import METHOD_NAMES
from curator_app.project import Store
from curator_app.project.decisions.found import refresh_found
from curator_app.project.proposals.offers.confident import accept_above
from curator_app.project.storage.rankings import store_rankings
from curator_app.review import InlineWorker, Session
from curator_app.review.deciding import bulk
from curator_app.review.sample import sample_project
from tests.gui.conftest import QuickOverlap


class Sure(QuickOverlap):
    """99% sure of its first proposal. The second has 5%, and the others next to nothing."""

    def rank(self, document, k=10):
        def scored(ranking):
            scores = (0.99, 0.05, *[0.001] * k)
            pairs = zip(ranking.proposals, scores, strict=False)
            proposals = tuple(replace(proposal, score=score) for proposal, score in pairs)
            return replace(ranking, proposals=proposals, confidence=0.99, calibration="general")

        return list(map(scored, super().rank(document, k)))


@pytest.fixture
def user(start):
    worker = partial(InlineWorker, create=Sure.create)
    return start(sample_project(), lambda path: Session(Store.open(path), worker))


@pytest.fixture
def painted(user, monkeypatch):
    """Gives the words that the window's lists paint."""

    def words():
        written = []
        with monkeypatch.context() as patch:
            patch.setattr(Line, "_write", lambda line, box, text, colour="": written.append(text))
            user.window.grab()
        return written

    return words


def figures(words):
    return [word for word in words if word.endswith("%")]


def test_each_tab_has_one_figure_and_it_follows_the_highlight(user, painted):
    assert figures(painted()) == ["99%"]
    user.press("Down")
    assert figures(painted()) == ["5%"]
    user.press("Ctrl+D")
    user.settle()
    user.until(lambda: len(user.documents.checklist.list.rows))
    assert figures(painted()) == ["99%"]


def test_a_doubtful_find_is_no_likelier_than_its_words(user, painted):
    project = user.session.project
    start = project.text("1001").index("zinc")
    finds = {"1001": {"Disease": [ScoredSpan((start, start + 4), 0.4)]}}
    user.session.index.apply(refresh_found(project, finds))
    user.show(text="zinc", order="confidence")
    user.until(lambda: figures(painted()) == ["40%", "40%"])  # in the queue too, which it orders
    assert bulk.preview(user.session.navigator, 0.5) == []


@pytest.mark.parametrize("threshold", [0.3, 0.5])
def test_the_command_accepts_a_find_only_where_the_window_would(user, threshold):
    project = user.session.project
    start = project.text("1001").index("zinc")
    finds = {"1001": {"Disease": [ScoredSpan((start, start + 4), 0.4)]}}
    user.session.index.apply(refresh_found(project, finds))
    (find,) = user.saved("zinc")
    sure = Ranking((Proposal("SAMPLE:0108", "", "", 0.99),), ("SAMPLE:0108",), 0.99)
    rankings = dict.fromkeys(user.session.index.states, sure)
    user.session.close()
    store_rankings(project, rankings, user.session.index.method, "")
    user.session.index.load()
    rows = bulk.preview(user.session.navigator, threshold)
    ticked = {id for row in rows if not row.doubtful for id in row.mentions}
    assert set(accept_above(project, threshold, Context()).after) == ticked
    assert (find.id in ticked) == (threshold < 0.4)


def test_a_long_shot_has_one_line_until_it_is_highlighted(user):
    listed = user.review.choices.list

    def lines():
        return [3 if listed.rowHeight(n) == listed.rowHeight(0) else 1 for n in range(4)]

    assert lines() == [3, 3, 1, 1]
    user.press("Down", "Down")
    assert lines() == [3, 3, 3, 1]
    user.press("Down")
    assert lines() == [3, 3, 1, 3]
    user.search("disease")
    assert lines() == [3, 3, 3, 3]


def test_the_type_and_each_contexts_paper_are_named(user, painted):
    assert user.review.choices.type.text() == "Disease"
    assert {"Copp", "Scre"} <= {word[:4] for word in painted()}  # of the two papers' titles


def test_the_match_shows_only_while_it_is_in_use(user):
    match = user.review.choices.match
    assert not match.isVisible()
    user.press("B")
    assert match.isVisible()
    user.press("Return")
    assert not match.isVisible()


def test_a_lineage_has_no_root_and_no_unranked_group(user):
    user.go("Escherichia coli")
    user.review.choices.visit("NCBITaxon:9606")
    lineage = user.review.choices.details.toPlainText().partition("Lineage  ")[2]
    assert lineage.startswith("Eukaryota › Metazoa › Chordata")


def test_every_method_is_offered_under_a_plain_name(user):
    user.press("Ctrl+P")
    listed = user.dialog.list
    assert len({listed.describe(name) for name in METHOD_NAMES}) == len(listed.rows)
    user.press("Down", "Return")
    assert user.session.control.method == "sieve"
    assert "Exact names, then similar meaning" in user.status
