"""The default finder, with the shipped tagger. All texts are invented."""

import pytest

from curator_app.corpus import Document
from curator_app.corpus.model import Section
from curator_app.errors import CuratorError
from curator_app.finding.finder import SEVERAL_PAPERS, FinderSettings
from curator_app.finding.finders import create_finder
from curator_app.locations import shipped_models
from tests.finding.helpers import decided, marked, texts_found
from tests.linking.texts import vocabulary

NAMES = {
    "disease": ["breast cancer", "liver disease", "asthma", "Wilson disease", "gout", "anemia"],
    "chemical": ["aspirin", "caffeine", "lithium", "morphine", "ethanol", "cisplatin"],
    "cell": ["neuron", "hepatocyte", "T cell", "macrophage", "fibroblast", "astrocyte"],
    "anatomy": ["liver", "kidney", "retina", "cerebellum", "femur", "spinal cord"],
    "none": ["microscope", "centrifuge", "pipette", "scale", "incubator", "balance"],
}


@pytest.fixture
def finder_of(tmp_path):
    def make(kind, type="Thing", **settings):
        return create_finder(vocabulary(tmp_path, *NAMES[kind]), type, FinderSettings(**settings))

    return make


def test_the_tagger_is_small():
    assert sum(each.stat().st_size for each in (shipped_models() / "tagger").iterdir()) < 30e6


@pytest.mark.parametrize("kind", NAMES)
def test_the_class_is_worked_out_from_the_ontology(finder_of, kind):
    assert finder_of(kind).tagger_class == kind


def test_a_type_s_name_does_not_overrule_the_ontology_but_the_user_does(finder_of):
    assert finder_of("none", "Disease").tagger_class == "none"
    assert finder_of("none", tagger_class="Disease").tagger_class == "disease"
    with pytest.raises(CuratorError, match="Choose from auto, disease"):
        finder_of("none", tagger_class="mineral")


def test_it_finds_unlisted_mentions_of_its_class_alone(finder_of):
    text = "Patients with ulcerative colitis were given prednisolone for a year."
    assert texts_found(finder_of("disease"), text) == ["ulcerative colitis"]
    assert texts_found(finder_of("chemical"), text) == ["prednisolone"]


def test_a_listed_name_is_passed_over_where_it_is_no_disease(tmp_path):
    finder = create_finder(vocabulary(tmp_path, "water stress", *NAMES["disease"]), "Disease")
    text = "Wheat seedlings were grown under water stress for ten days."
    assert texts_found(finder, text) == []


def test_a_short_form_follows_its_long_form(finder_of):
    text = (
        "We studied Wilson disease (WD) and the wash buffer (WB). "
        "Samples of WD were kept in WB. The WD group was older."
    )
    assert texts_found(finder_of("disease"), text) == ["Wilson disease", "WD", "WD", "WD"]


def test_the_reference_list_is_left_alone(finder_of):
    body, references = "The child had asthma.\n", "Smith A. Asthma and gout in children. 2001."
    sections = (
        Section("body", 0, len(body)),
        Section("references", len(body), len(body + references)),
    )
    document = Document("d", body + references, sections=sections)
    assert texts_found(finder_of("disease"), document) == ["asthma"]


def test_leaning_moves_the_lowest_score(finder_of):
    text = Document("d", "Pain, stress, fatigue, falls, weight loss and injury came with asthma.")
    few, many = (
        set(next(finder_of("disease", lean=lean).find([text])))
        for lean in ("fewer-false", "miss-less")
    )
    assert few < many
    assert min(each.score for each in many) < 0.7 <= min(each.score for each in few)


def test_decisions_count_at_once(finder_of):
    finder, text = finder_of("disease"), "She had asthma, and later the blue wobbles."
    assert texts_found(finder, text) == ["asthma"]
    finder.remember([decided(known=["blue wobbles"], refused=["Asthma"])] * SEVERAL_PAPERS)
    assert texts_found(finder, text) == ["blue wobbles"]


def test_an_extended_span_is_extended_everywhere(finder_of):
    finder, text = finder_of("disease"), "Two had late breast cancer, and one had breast cancer."
    assert texts_found(finder, text) == ["breast cancer"] * 2
    finder.remember([decided(known=["late breast cancer"])])
    assert texts_found(finder, text) == ["late breast cancer", "breast cancer"]


def lab_notes(finished):
    tools = ["sonicator", "vortexer", "shaker", "autoclave", "homogenizer", "thermocycler"]
    tools += ["luminometer", "cytometer", "microtome", "lyophilizer", "stirrer", "evaporator"]
    return [
        marked(tool, f"We put it in the [{tool}] overnight. We work on a large scale.", finished)
        for tool in tools
    ]


@pytest.mark.parametrize("finished", [True, False])
def test_only_finished_documents_teach_new_words_and_where_there_is_no_mention(finder_of, finished):
    finder = finder_of("none", lean="miss-less")
    text = "We put it in the desiccator overnight. We work on a large scale."
    finder.learn(lab_notes(finished))
    assert texts_found(finder, text) == (["desiccator"] if finished else ["scale"])


@pytest.mark.parametrize("text", ["", " \n", "?", "a" * 5000, "x " * 700, "\ud800 😀 \x0c"])
def test_odd_texts_are_read(finder_of, text):
    finder = finder_of("disease")
    finder.learn([marked("a", "She had [gout]."), marked("b", text.replace("\ud800", ""))])
    assert texts_found(finder, text) == []
