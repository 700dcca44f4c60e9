"""What a curator does in some papers must not cost the right finds in others."""

import random

import pytest

from curator_app.finding.finder import FinderSettings
from curator_app.finding.finders import create_finder
from tests.finding.helpers import curated, texts_found
from tests.linking.texts import vocabulary

PLACES = ["cheese", "gut", "soil", "milk", "pond", "sewage", "compost", "yogurt", "rumen", "lagoon"]
NAMES = [*PLACES, "tumor", "culture", "medium", "plate"]
TUMORS = "The tumor grew. We gave tumor necrosis factor, and cut out the tumor."


@pytest.fixture(scope="module")
def ontology(tmp_path_factory):
    return vocabulary(tmp_path_factory.mktemp("terms"), *NAMES)


@pytest.fixture(params=["learning", "dictionary"])
def either(ontology, request):
    return create_finder(ontology, "Thing", FinderSettings(request.param, "miss-less", "none"))


@pytest.fixture
def finder(ontology):
    return create_finder(ontology, "Thing", FinderSettings(lean="miss-less", tagger_class="none"))


def test_a_refusal_reaches_only_a_like_context(either):
    assert texts_found(either, TUMORS) == ["tumor"] * 3
    either.learn([curated("a", "Levels of [-Tumor] necrosis factor rose.")])
    assert texts_found(either, TUMORS) == ["tumor"] * 2
    assert texts_found(either, "We gave tumor necrosis factor.") == []


@pytest.mark.parametrize(("papers", "left"), [(1, 3), (2, 3), (3, 0)])
def test_only_several_papers_turn_a_text_down_everywhere(either, papers, left):
    either.learn(curated(str(n), "A [-tumor], a [-tumor] and a [-tumor].") for n in range(papers))
    assert len(texts_found(either, TUMORS)) == left


def test_a_text_stays_in_the_context_in_which_it_was_accepted(either):
    refused = [curated(str(n), "It is a [-tumor].") for n in range(5)]
    either.learn([*refused, curated("kept", "One [tumor] grew.")])
    assert texts_found(either, TUMORS) == ["tumor"]


def test_a_finished_paper_withdraws_nothing_that_it_does_not_hold(finder):
    text = "We took samples from the gut, from soil and from a pond."
    before = texts_found(finder, text)
    sentence = "We took oil from the [-culture], from [-medium] and from a [-plate] of [cheese]. "
    finder.learn([curated("thyme", sentence * 40, finished=True)])
    assert set(texts_found(finder, text)) >= set(before) == {"gut", "soil", "pond"}


def test_a_find_left_open_teaches_nothing(finder):
    text = "It grew in a whatsit, and in a pond."
    before = texts_found(finder, text)
    paper = "It grew in a [?whatsit], and in a [?pond]. We ate [cheese]."
    finder.learn(curated(str(n), f"{paper} {n}", finished=True) for n in range(6))
    assert texts_found(finder, text) == before == ["pond"]


def test_a_longer_mention_replaces_a_find_unless_the_curator_marks_both(finder):
    text, outer = "It lives in the termite gut.", curated("a", "From a [termite gut].")
    finder.learn([outer])
    assert texts_found(finder, text) == ["termite gut"]
    inner = curated("a", "From a termite [gut].").mentions
    finder.learn([type(outer)("a", outer.text, (*outer.mentions, *inner))])
    assert texts_found(finder, text) == ["termite gut", "gut"]


@pytest.mark.parametrize(("papers", "withdrawn"), [(8, False), (40, True)])
def test_many_papers_teach_which_kind_of_find_is_wrong(finder, papers, withdrawn):
    """Here a name is wrong before any kind of "kit". No paper holds "lagoon" itself."""

    def paper(number):
        generator = random.Random(number)
        right = (f"It was isolated from [{name}]." for name in generator.sample(PLACES[:-1], 4))
        wrong = (f"We bought the [-{name}] kit." for name in generator.sample(PLACES[:-1], 2))
        return curated(str(number), " ".join((*right, *wrong)), finished=True)

    finder.learn(map(paper, range(papers)))
    assert texts_found(finder, "It was isolated from lagoon.") == ["lagoon"]
    assert texts_found(finder, "We bought the lagoon kit.") == ([] if withdrawn else ["lagoon"])
