"""What the shipped finder makes of the names that full papers bring. All texts are invented."""

import pytest

from curator_app.finding.finder import FinderSettings
from curator_app.finding.finders import create_finder
from curator_app.ontology import open_ontology
from tests.finding.helpers import texts_found
from tests.linking.methods.test_genes import TABLE
from tests.linking.texts import vocabulary
from tests.ontology.helpers import dump_files, write_dump

DISEASES = ("pneumonia", "lupus", "tumor", "necrosis", "mastitis", "asthma", "candidiasis")
HABITATS = ("peach", "cattle", "soil", "cheese", "milk", "leaf")


def finder_of(ontology, tagger_class):
    return create_finder(ontology, "Thing", FinderSettings(tagger_class=tagger_class))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The diet of Canis lupus was studied in winter.", []),
        ("Strains of Klebsiella pneumoniae were grown overnight.", []),
        ("Cows with mastitis had more tumor necrosis factor in their milk.", ["mastitis"]),
        ("Two patients with lupus died of pneumonia.", ["lupus", "pneumonia"]),
    ],
)
def test_a_word_of_a_species_or_a_protein_is_no_disease(tmp_path, text, wanted):
    assert texts_found(finder_of(vocabulary(tmp_path, *DISEASES), "disease"), text) == wanted


def test_a_word_inside_a_species_is_no_habitat_but_a_whole_species_may_be_one(tmp_path):
    finder = finder_of(vocabulary(tmp_path, *HABITATS), "none")
    text = "The peach latent mosaic viroid was not found in cattle."
    assert texts_found(finder, text) == ["cattle"]
    assert texts_found(finder, "The yeast was isolated from a peach.") == ["peach"]


def test_genes_are_a_class_and_need_not_be_listed(tmp_path):
    (tmp_path / "genes.gene_info").write_text(TABLE)
    finder = finder_of(open_ontology(tmp_path / "genes.gene_info"), "auto")
    text = "In patients with asthma, MMP9 and interleukin-13 were overexpressed."
    assert (finder.tagger_class, texts_found(finder, text)) == ("gene", ["MMP9", "interleukin-13"])


def test_a_papers_everyday_word_for_its_organism_is_found(tmp_path):
    taxa = [(1, 1, "no rank", "root"), (2, 1, "genus", "Canis"), (3, 2, "species", "Canis lupus")]
    dump = write_dump(tmp_path, dump_files(taxa, [(3, "gray wolf", "common name")], [(4, 3)]))
    text = (
        "We followed the gray wolf (Canis lupus) for a year. Each wolf wore a collar. "
        "The wolves hunted at night. In spring, two wolves left the pack."
    )
    found = texts_found(finder_of(open_ontology(dump), "species"), text)
    assert found == ["gray wolf", "Canis lupus", "wolf", "wolves", "wolves"]
