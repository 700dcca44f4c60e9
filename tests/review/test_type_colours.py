from curator_app.gui import theme
from curator_app.review.type_colours import COLOURS, DASHES, mark_number


def looks(*types):
    numbers = []
    for type in types:
        numbers.append(mark_number(type, numbers))
    return {type: (n % COLOURS, n % DASHES) for type, n in zip(types, numbers, strict=True)}


def test_a_type_has_its_colour_whatever_else_the_project_has():
    for type in ("Disease", "Assay"):
        beside = looks("Gene", "Disorder", "Method", "Sample", type)
        assert beside[type][0] == looks(type)[type][0]
    assert looks("Microbe")["Microbe"] == looks("Species")["Species"] != looks("host")["host"]


def test_the_types_of_one_project_differ():
    usual = looks("Disease", "Species", "Chemical", "Gene", "Cell", "Anatomy", "Variant")
    assert len({colour for colour, _ in usual.values()}) == COLOURS == len(theme.LIGHT.types)
    assert len(set(looks(*(f"Disease {n}" for n in range(35))).values())) == 35
