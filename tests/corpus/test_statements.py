"""The statements that files make, however each format spells its relations."""

import json

import pytest

from curator_app.corpus import Relation, Statement, read_documents
from curator_app.corpus.statements import relations_of

ENTITIES = (
    "T1\tDrug 0 7\tAspirin\nT2\tIll 13 18\tulcer\nN1\tReference T1 A:1\nN2\tReference T2 B:2\n"
)
TEXT = "Aspirin gave ulcer."


def annotation(id, start, end, type, concept):
    infons = {"type": type, "identifier": concept}
    return {"id": id, "infons": infons, "locations": [{"offset": start, "length": end - start}]}


def said(folder):
    (document,) = read_documents([folder])
    return [(s.relation, s.subject, s.object, s.negated) for s in document.statements]


@pytest.mark.parametrize(
    ("lines", "negated"),
    [
        ("R1\tgave Arg1:T1 Arg2:T2\nR2\tgave Arg1:T1 Arg2:T2", False),
        ("R1\tgave Arg2:T2 Arg1:T1\t", False),
        ("R1\tNot_gave Cause:T1 Effect:T2", True),
        ("R1\tgave Arg1:T1 Arg2:T2\nA1\tNegation R1", True),
        ("R1\tNot_gave Arg1:T1 Arg2:T2\nR2\tgave Arg1:T1 Arg2:T2\n*\tEquiv T1 T2", False),
    ],
)
def test_a_standoff_relation_joins_the_concepts_of_its_mentions(tmp_path, lines, negated):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.ann").write_text(f"{ENTITIES}{lines}\n")
    assert said(tmp_path) == [("gave", "A:1", "B:2", negated)]


@pytest.mark.parametrize(
    "relation",
    [
        {"infons": {"relation": "gave", "Drug": "1", "Ill": "B:2"}},
        {"infons": {"entity2": "B:2", "entity1": "A:1", "type": "gave", "novel": "No"}},
        {"infons": {"type": "gave", "role1": {"identifier": "A:1"}, "role2": "Ill|B:2"}},
        {"infons": {"type": "gave"}, "nodes": [{"refid": "u", "role": "Arg2"}, {"refid": "a"}]},
    ],
)
def test_a_bioc_relation_names_ids_or_annotations(tmp_path, relation):
    marked = [annotation("a", 0, 7, "Drug", "A:1"), annotation("u", 13, 18, "Ill", "B:2")]
    passage = {"offset": 0, "text": TEXT, "annotations": marked}
    document = {"id": "1", "passages": [passage], "relations": [relation]}
    (tmp_path / "a.json").write_text(json.dumps({"documents": [document]}))
    assert said(tmp_path) == [("gave", "A:1", "B:2", False)]


def test_a_relation_that_joins_types_in_both_orders_is_symmetric():
    statements = [
        Statement("Binds_To", "1", "2", "Drug", "Gene"),
        Statement("binds to", "2", "1", "Gene", "Drug"),
        Statement("gave", "1", "3", "Drug", "Ill"),
    ]
    assert relations_of(statements) == [
        Relation("Binds_To", (("Drug", "Gene"),), symmetric=True),
        Relation("gave", (("Drug", "Ill"),)),
    ]
