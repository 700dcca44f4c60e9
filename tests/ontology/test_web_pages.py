import pytest

from curator_app.ontology.web_pages import concept_page


@pytest.mark.parametrize(
    ("id", "page"),
    [
        ("ENVO:00002006", "https://bioregistry.io/ENVO:00002006"),
        ("MESH:D006527", "https://meshb.nlm.nih.gov/record/ui?ui=D006527"),
        ("NCBITaxon:9606", "https://www.ncbi.nlm.nih.gov/Taxonomy/Browser/wwwtax.cgi?id=9606"),
        ("CVCL_0030", "https://www.cellosaurus.org/CVCL_0030"),
        ("https://example.org/foods#Cheese", "https://example.org/foods#Cheese"),
        ("007", None),
        ("goat cheese", None),
        ("file:///home/ada/foods.owl#Cheese", None),
        ("urn:foods:cheese", None),
    ],
)
def test_only_a_web_address_is_ever_a_page(id, page):
    assert concept_page(id) == page
