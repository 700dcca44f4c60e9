import openpyxl
import pytest

from curator_app.errors import InputError
from curator_app.ontology import Concept, open_ontology
from tests.ontology.helpers import concepts, read


@pytest.mark.parametrize(
    "saved",
    [
        "id,name,synonyms\n007,Comté,gruyère|NA\n".encode(),
        "Nos fromages;;\r\nID;Name;Synonyms\r\n;;\r\n007;Comté;gruyère | NA\r\n".encode("cp1252"),
        "Synonyms\tPreferred label\tCode\ngruyère; NA\t Comté \t007\n".encode("utf-16"),
        'Term ID,Term,Synonyms\n007,Comté,"gruyère\nNA"\n'.encode("utf-8-sig"),
        "id,name,Synonym 1,Synonym 2,notes\n007,Comté,gruyère,NA,ask again\n".encode(),
        "Synonyms,Cheese,Cheese_ID,Parent ID\ngruyère|NA,Comté,007,\n".encode(),
        "Disease ID, Disease Name, Synonyms\n007, Comté, gruyère|NA\n".encode(),
        "ID;Bezeichnung;Synonyme\n007;Comté;gruyère|NA\n".encode("cp1252"),
        "Código;Nombre;Sinónimos\n007;Comté;gruyère|NA\n".encode("cp1252"),
        "id,name,synonym\n007,Comté,gruyère\n007,Comté,NA\n".encode(),
    ],
)
def test_however_it_was_typed(tmp_path, saved):
    ontology, warnings = read(tmp_path, saved)
    assert concepts(ontology) == {"007": Concept("007", "Comté", ("gruyère", "NA"))}
    assert warnings == []


def test_a_workbook(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (
        ["Cheeses"],
        [],
        ["Food code", "Food name", "Parent"],
        [1, "cheese"],
        [2.0, "Brie", 1],
    ):
        workbook.active.append(row)
    workbook.create_sheet("Notes").append(["Ask about Brie"])
    workbook.save(tmp_path / "cheeses.xlsx")
    assert open_ontology(tmp_path / "cheeses.xlsx").lineage("2") == ["1", "2"]


def test_commas_and_bracketed_semicolons_belong_to_a_name(tmp_path):
    ontology, _ = read(tmp_path, 'id,name,synonyms\n1,CML,"Leukemia, Myeloid; t(9;22) leukemia"\n')
    assert ontology.concept("1").synonyms == ("Leukemia, Myeloid", "t(9;22) leukemia")


def test_parents_by_id_or_by_a_name_that_is_not_ambiguous(tmp_path):
    sheet = (
        'id,name,parent\n1,milk,\n2,milk,\n3,"Food, raw",\n4,a,"1, 2"\n5,b,"food, RAW"\n6,c,milk\n'
    )
    ontology, warnings = read(tmp_path, sheet)
    assert [ontology.parents(child) for child in "456"] == [["1", "2"], ["3"], []]
    assert warnings == [(7, "the parent 'milk' may be 1 or 2; give its id")]


def test_faulty_rows_are_reported_and_the_rest_is_read(tmp_path):
    ontology, warnings = read(tmp_path, "id,name\n1,Brie\0\n,Feta\n1,Edam\n2,Blue, Danish\nEnd\n")
    assert list(ontology.names) == ["Brie", "Edam"]
    assert {line for line, _ in warnings} == {3, 4, 5, 6}


def test_a_plain_list_of_names(tmp_path):
    ontology, warnings = read(tmp_path, "Term\nBrie\nFeta\n")
    assert list(ontology.ids) == ["Brie", "Feta"]
    assert "names serve as ids" in warnings[0][1]


@pytest.mark.parametrize("header", ["Code,Description", "ID,Title", "Concept,Label"])
def test_a_list_of_codes_needs_no_column_called_name(tmp_path, header):
    ontology, warnings = read(tmp_path, f"{header}\nK1,cheese\n")
    assert (ontology.label("K1"), warnings) == ("cheese", [])


def test_descriptions_are_not_taken_for_names_beside_a_column_that_may_hold_them(tmp_path):
    with pytest.raises(InputError, match='none headed "name"'):
        read(tmp_path, "Code,Food,Description\nK1,cheese,Pressed curd.\n")


def test_synonyms_under_merged_cells_belong_to_the_row_above(tmp_path):
    ontology, warnings = read(tmp_path, "id,name,synonym\n1,cheese,fromage\n,,Käse\n2,milk,\n")
    assert set(ontology.concept("1").synonyms) == {"fromage", "Käse"}
    assert [line for line, _ in warnings] == [3]


@pytest.mark.parametrize("label", ["obsolete pond", "obsolete_pond", "Pond (OBSOLETE)"])
def test_a_label_alone_can_say_obsolete(tmp_path, label):
    rows = f"id,name,parent\n1,{label},\n2,waste,\n3,obsolete pesticide,2\n"
    ontology, warnings = read(tmp_path, rows)
    assert (list(ontology.ids), ontology.fate("1").status) == (["2", "3"], "obsolete")
    assert [line for line, _ in warnings] == [2]


def test_a_column_of_flags_outweighs_the_label(tmp_path):
    assert len(read(tmp_path, "id,name,obsolete\n1,obsolete pesticide,no\n")[0]) == 1
