import pytest

from curator_app.linking.text.canonical import canonical
from curator_app.linking.text.details import claims, nouns_of, opposites, other_numbers
from curator_app.linking.text.formulas import formula_names


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("type II", "Type 2"),
        ("2nd molar", "second molar"),
        ("HIV- patients", "HIV-negative patients"),
        ("non-toxic goitre", "nontoxic goiter"),
        ("ß-pinene", "beta pinene"),
    ],
)
def test_one_meaning_has_one_canonical_spelling(one, other):
    assert canonical(one) == canonical(other)


@pytest.mark.parametrize(
    ("text", "spelt"),
    [("T- and B-cells", "t and b cells"), ("fragile X", "fragile x"), ("in vivo", "in vivo")],
)
def test_a_hyphen_or_a_letter_is_not_always_a_sign_or_a_numeral(text, spelt):
    assert canonical(text) == spelt


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("non-small cell carcinoma", {"small"}),
        ("gluten-free bread", {"gluten"}),
        ("bread free of gluten", {"gluten"}),
        ("bread without any gluten", {"gluten"}),
        ("bread with or without gluten", set()),
    ],
)
def test_a_denial_is_noticed_however_it_is_written(text, denied):
    assert claims(canonical(text)).denied == denied


def test_opposites_are_noticed():
    assert "typical" in opposites("atypical")
    assert "hyperkalemia" in opposites("hypokalemia")


def test_other_forms_of_a_word():
    assert "mitochondrion" in other_numbers("mitochondria")
    assert "duodenum" in nouns_of("duodenal")
    assert list(other_numbers("non")) == []


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("CO₂", ["carbon dioxide"]),
        ("MgSO4", ["magnesium sulfate"]),
        ("Ca(2+)", ["calcium2+", "calcium"]),
        ("NO3-", ["nitrate-", "nitrate"]),
        ("CCL4", []),
        ("NF2", []),
        ("CD4+", []),
    ],
)
def test_a_formula_is_named_only_with_its_own_capitals(formula, names):
    assert list(formula_names(formula)) == names
