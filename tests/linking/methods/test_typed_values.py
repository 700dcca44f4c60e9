"""Values as people really type them, and what a paper says about its own words."""

import pytest

from curator_app.linking.method import BROADER
from curator_app.linking.methods import create_method
from curator_app.ontology import open_ontology
from tests.linking.texts import marked, vocabulary

NAMES = [
    "barbiturates",
    "phenobarbital<1",
    "sodium chloride",
    "molar tooth|molar",
    "left",
    "grip strength",
    "Hyperkalemia|Elevated serum potassium levels",
    "Hypokalemia|Low blood potassium levels",
    "Decreased body weight",
    "Increased body weight",
    "dendritic cell",
    "CD4-positive CD11b-positive dendritic cell<11",
    "hematopoietic cell",
    "CD34-positive, CD38-negative hematopoietic stem cell<13",
    "migraine",
    "migraine with aura<15",
    "migraine without aura<15",
    "aquatic environment",
    "lake<18",
    "sediment",
    "53-year-old stage",
    "54-year-old stage",
    "54-day-old stage",
    "kidney",
    "tissue",
    "adipose tissue<25",
    "muscle tissue<25",
    "asthma",
    "smoking",
]
TAXA = {
    10: (1, "family", "Cervidae", "deer"),
    11: (10, "species", "Cervus elaphus", "red deer", "elk"),
    12: (10, "species", "Cervus canadensis", "wapiti"),
    20: (1, "family", "Elephantidae"),
    21: (20, "species", "Elephas maximus", "Asian elephant", "elephant"),
    22: (20, "species", "Loxodonta africana", "African savanna elephant"),
    30: (1, "superkingdom", "Bacteria"),
    31: (30, "species", "Brucella abortus"),
}


@pytest.fixture(scope="module")
def method(tmp_path_factory):
    return create_method("combined", vocabulary(tmp_path_factory.mktemp("terms"), *NAMES))


@pytest.fixture(scope="module")
def taxa(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taxa")
    names, nodes = [(1, "root", "", "scientific name")], [(1, 1, "no rank")]
    for taxon, (parent, rank, label, *common) in TAXA.items():
        nodes.append((taxon, parent, rank))
        names.append((taxon, label, "", "scientific name"))
        names += [(taxon, name, "", "common name") for name in common]
    for file, rows in (("names.dmp", names), ("nodes.dmp", nodes)):
        (folder / file).write_text("".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows))
    return create_method("combined", open_ontology(folder))


def ranked(method, text):
    """Square brackets are written as braces, since `marked` takes them for a mention's."""
    document = marked(f"[{text}]")
    text = text.replace("{", "[").replace("}", "]")
    mention = type(document.mentions[0])(document.mentions[0].spans, text, "Thing")
    return method.rank(type(document)("1", text, (mention,)))[0]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("phenobarbital 10000 micromolar", "phenobarbital"),
        ("phenobarbital 0.001 molar", "phenobarbital"),
        ("5 mg/kg phenobarbital", "phenobarbital"),
        ("NaCl 150 mM", "sodium chloride"),
        ("J45.9 asthma", "asthma"),
        ("kidney_03", "kidney"),
        ("kidney tissue", "kidney"),
        ("Hand grip strength (left)", "grip strength"),
        ("asthma (adjusted for smoking)", "asthma"),
        ("Environmental > Aquatic > Lake > Sediment", "sediment"),
        ("reduced serum potassium", "Hypokalemia"),
        ("excess blood potassium", "Hyperkalemia"),
        ("weight gain", "Increased body weight"),
        ("loss of weight", "Decreased body weight"),
        ("CD4+ dendritic cell", "dendritic cell"),
        ("CD34+ hematopoietic cell", "hematopoietic cell"),
        ("migraine w/o aura", "migraine without aura"),
        ("migraine w/ aura", "migraine with aura"),
        ("migraine, aura absent", "migraine without aura"),
        ("migraine in the absence of aura", "migraine without aura"),
        ("migraine without mention of aura", "migraine without aura"),
        ("age: 54", "54-year-old stage"),
        ("53 yrs", "53-year-old stage"),
        ("mud {T:20}", "sediment"),
        ("kidney (T:25)", "tissue"),
        ("T:19 ! pond", "lake"),
    ],
)
def test_the_first_proposal(method, text, label):
    assert ranked(method, text).proposals[0].label == label


@pytest.mark.parametrize("text", ["PHB7", "KDNY", "asthenia", "lace", "smocking frock"])
def test_a_lookalike_is_never_sure(method, text):
    ranking = ranked(method, text)
    assert not ranking.predicted or ranking.confidence < 0.9


def test_a_missing_concepts_parent_is_offered_as_broader(tmp_path):
    kinds = (f"{kind} tissue<1" for kind in ("adipose", "muscle", "nervous", "bone", "lymphoid"))
    method = create_method("combined", vocabulary(tmp_path, "tissue", *kinds, "kidney"))
    missing, named = (ranked(method, f"{kind} tissue") for kind in ("connective", "adipose"))
    assert (missing.predicted, missing.proposals[0].source) == (("T:1",), BROADER)
    assert missing.confidence < 0.9
    assert named.proposals[0].source != BROADER


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("We followed nine [elk].", "Cervus elaphus"),
        ("Walks of [elk] ([Cervus canadensis]). We followed nine [elk].", "Cervus canadensis"),
        ("Walks of elk (Cervus canadensis Erxleben, 1777). Nine [elk].", "Cervus canadensis"),
        ("Walks of Cervus canadensis (elk). We followed nine [elk].", "Cervus canadensis"),
        ("The elk, Cervus canadensis, walks. We followed nine [elk].", "Cervus canadensis"),
        ("The African elephant (Loxodonta africana). Two [elephants] fed.", "Loxodonta africana"),
        (
            "The Asian elephant (Elephas maximus) differs. An African elephant (Loxodonta africana)"
            " met another African elephant (Loxodonta africana). One [elephant] fed.",
            "Loxodonta africana",
        ),
        ("A germ of [elk] ([Brucella abortus]). We followed nine [elk].", "Cervus elaphus"),
    ],
)
def test_a_paper_says_which_species_its_word_means(taxa, text, label):
    assert taxa.rank(marked(text))[-1].proposals[0].label == label
