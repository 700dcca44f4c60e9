import pytest

from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.text.canonical import stems
from curator_app.linking.text.composites import readings, split_composite
from curator_app.linking.text.meaning import meanings
from curator_app.linking.text.preprocessing import NO_PREPROCESSING, Preprocessing
from curator_app.linking.text.spelling import normalized, singular_key
from tests.linking.texts import marked


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Both had Wilson disease (WD). Untreated [WD]", "Wilson disease"),
        ("In [myotonic dystrophy] ([DM]), [DM] repeats", "myotonic dystrophy"),
        ("Ataxia-telangiectasia (A-T; OMIM 208900) or [A-T]", "Ataxia-telangiectasia"),
        ("Of AS (Angelman syndrome) little is known. [AS]", "Angelman syndrome"),
        ("Small cell carcinomas (SCCs) spread. One [SCC]", "Small cell carcinomas"),
        ("Some had Wilson disease (WD), or [neurological WD]", "neurological Wilson disease"),
        ("Some had [Wilson disease (WD)]", "Wilson disease"),
        ("With [Duchenne muscular dystrophy] or [DMD]", "Duchenne muscular dystrophy"),
        ("[Entamoeba coli] is an amoeba. [E. coli]", "Entamoeba coli"),
        ("[Plasmodium falciparum] and [P falciparum]", "Plasmodium falciparum"),
        ("These cells and [T cells]", "T cells"),
        ("Abbreviations: CI, confidence interval; PD, Pompe disease. [PD]", "Pompe disease"),
        ("Glossary\nMS = mitral stenosis\nWe saw [MS]", "mitral stenosis"),
        ("In AD, amyloid deposits. [AD]", "AD"),
        ("A rise (OR 2.5) in [OR]", "OR"),
    ],
)
def test_a_mention_is_spelt_out_from_its_document(text, meant):
    assert meanings(marked(text))[-1].text == meant


def test_an_abbreviation_joins_its_long_form_and_no_other():
    long, short = meanings(marked("[Angelman syndrome] ([AS])"))
    (other,) = meanings(marked("ankylosing spondylitis ([AS])"))
    assert long.key == short.key != other.key


def test_undefined_short_forms_are_doubtful():
    found = meanings(marked("[AS] and [E. coli] in [cheese]"))
    assert [each.doubtful for each in found] == [True, True, False]


def test_keys_ignore_spelling_but_not_sense():
    assert singular_key("Liver Tumours") == singular_key("liver-tumor")
    assert singular_key("organ") != singular_key("organic")
    assert singular_key("CD4+ cell") != singular_key("CD4- cell")
    assert normalized("Sjögren's TNF-α") == "sjogren tnf alpha"
    assert stems("anaemia type II") == stems("anemias type 2")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("breast and ovarian cancer", ("breast cancer", "ovarian cancer")),
        ("breast and/or ovarian cancer", ("breast cancer", "ovarian cancer")),
        ("lip, gum, and tongue ulcers", ("lip ulcers", "gum ulcers", "tongue ulcers")),
        ("cancer of the breast or ovary", ("cancer of the breast", "cancer of the ovary")),
        ("type I and II diabetes", ("type I diabetes", "type II diabetes")),
        ("cleft lip and palate", ("cleft lip", "cleft palate")),
        ("sandy soil", ("sandy soil",)),
    ],
)
def test_composites_share_their_words(text, parts):
    assert split_composite(text) == parts


def test_a_coordination_of_whole_names_is_among_the_readings():
    assert ("asthma", "liver cancer") in readings("asthma and liver cancer")


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ("raw milk cheese", "cheese"),
        ("persons infected with HIV", "persons"),
        ("infants younger than a year", "infants"),
        ("hepatitis B", "hepatitis"),
    ],
)
def test_the_head_word(text, head):
    assert phrase(text).head_as_written == head


def test_each_preprocessing_step_has_its_own_switch():
    document = marked("Lip and gum diseese (LGD). [LGD]")
    typos = {"diseese": "disease"}
    assert Preprocessing(typos=typos).queries(document) == [("lip disease", "gum disease")]
    assert Preprocessing(composites=False).queries(document) == [("lip and gum diseese",)]
    assert Preprocessing(abbreviations=False).queries(document) == [("lgd",)]
    assert NO_PREPROCESSING.queries(document) == [("LGD",)]
