import pytest

from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.xml import check_entities, read_elements

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def source(text):
    return Source("in.xml", "/in.xml", len(text), text.encode())


@pytest.mark.parametrize(
    "entities",
    [
        f'<!ENTITY e0 "ha">{LAUGHS}',
        f'{LAUGHS}<!ENTITY e0 "ha">',
        '<!ENTITY e9 SYSTEM "beside.txt">',
        f'<!ENTITY e9 "{"a" * 50_000}">',
    ],
    ids=["nested", "declared late", "external", "long"],
)
@pytest.mark.parametrize("parse", [check_entities, lambda each: list(read_elements(each, "a"))])
def test_an_entity_bomb_is_refused_at_its_declaration(entities, parse):
    with pytest.raises(InputError, match=r"in\.xml, line 1: declares an XML entity"):
        parse(source(f"<!DOCTYPE a [{entities}]>\n<a>&e9;</a>"))


def test_short_entities_as_in_owl_files_pass():
    text = '<!DOCTYPE r [<!ENTITY b "urn:b/"><!ENTITY c "&b;c/">]><r>\n<x:a>&c;1</x:a></r>'
    check_entities(source(text))
    element, root = read_elements(source(text), "a")
    assert (element.text, element.line, root.tag) == ("urn:b/c/1", 2, "r")


def test_an_entity_that_only_html_knows_is_not_dropped():
    (root,) = read_elements(source('<!DOCTYPE a SYSTEM "a.dtd"><a>TNF&alpha; &own;</a>'), "a")
    assert root.text == "TNFα &own;"


def test_a_dtd_that_a_file_names_is_not_read(tmp_path):
    (dtd := tmp_path / "a.dtd").write_text('<!ENTITY own "from the DTD">')
    (root,) = read_elements(source(f'<!DOCTYPE a SYSTEM "{dtd.as_uri()}"><a>&own;</a>'), "a")
    assert root.text == "&own;"
