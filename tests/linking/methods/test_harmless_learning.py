"""What is decided about one text must not spoil the answers for others."""

import pytest

from curator_app.linking.methods import create_method
from curator_app.ontology import open_ontology
from curator_app.project.proposals.fallback import FallingBack
from tests.linking.texts import marked, vocabulary

NAMES = (
    "feces",
    "Bos taurus|bovine|cattle",
    "Sus scrofa|porcine|pig",
    "gut",
    "soft cheese",
    "milk",
)
STRAYS = (
    "culture",
    "medium",
    "milk powder",
    "oil",
    "extract",
    "gut feeling",
    "plate",
    "cell",
    "tube",
)
OTHERS = "The [gut], [soft cheeses], [raw milk] and [pig]"


@pytest.fixture
def method(tmp_path):
    return create_method("combined", vocabulary(tmp_path, *NAMES))


@pytest.fixture
def two_ontologies(tmp_path):
    (tmp_path / "hosts.tsv").write_text(
        "id\tname\tsynonyms\nH:2\tBos taurus\tbovine|cattle\nH:3\tSus scrofa\tporcine|pig\n"
    )
    ontologies = vocabulary(tmp_path, "feces", "gut"), open_ontology(tmp_path / "hosts.tsv")
    methods = {at: create_method("combined", ontology) for at, ontology in enumerate(ontologies)}
    return FallingBack(methods, lambda type: [0, 1])


def ranked(method, text):
    return method.rank(marked(text, "open"))


def test_the_gaps_of_two_papers_change_nothing_for_other_texts(method):
    before = ranked(method, OTHERS)
    gaps = ", ".join(f"[{text}=-]" for text in STRAYS)
    method.learn(marked(f"Paper {number}: {gaps}", str(number)) for number in range(2))
    assert ranked(method, OTHERS) == before


def test_many_gaps_leave_names_their_concepts(method):
    before = [ranking.predicted for ranking in ranked(method, OTHERS)]
    gaps = [f"[{kind} {text}=-]" for text in STRAYS for kind in ("thyme", "basil", "sterile")]
    method.learn(marked(text, text) for text in (*gaps, "[feces=T:1]"))
    assert [ranking.predicted for ranking in ranked(method, OTHERS)] == before


@pytest.mark.parametrize("text", ["gut", "GUTS", "raw milk", "RM"])
def test_a_text_with_no_concept_gets_that_again(method, text):
    method.learn([marked(f"We saw [{text}=-].")])
    (ranking,) = ranked(method, f"Another [{text}] was seen.")
    assert ranking.predicted == ()
    assert ranking.confidence > 0.5


@pytest.mark.parametrize(("linker", "host"), [("method", "T"), ("two_ontologies", "H")])
def test_an_answer_of_two_concepts_is_learned_as_two(request, linker, host):
    method = request.getfixturevalue(linker)
    method.learn(
        marked(f"{number}: [Bovine Feces=T:1|{host}:2]", str(number)) for number in range(5)
    )
    for text in ("Bovine Feces", "Feces-Bovine", "frozen bovine feces"):
        assert set(ranked(method, f"[{text}]")[0].predicted) == {"T:1", f"{host}:2"}
    (pig,) = ranked(method, "[Porcine Feces]")
    assert set(pig.predicted) == {"T:1", f"{host}:3"} or pig.confidence <= 0.5
    assert ranked(method, "[feces]")[0].predicted == ("T:1",)


def test_an_undone_joint_answer_leaves_no_trace(two_ontologies):
    before = ranked(two_ontologies, "[Feces-Bovine]")
    two_ontologies.learn([marked("[Bovine Feces=T:1|H:2]")])
    two_ontologies.learn([marked("[Bovine Feces]")])
    assert ranked(two_ontologies, "[Feces-Bovine]") == before
