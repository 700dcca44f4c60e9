import csv
from dataclasses import replace

import openpyxl
import pytest

from curator_app.corpus import Mention
from curator_app.errors import CuratorError, InputError
from curator_app.notices import Notices
from curator_app.project.decisions import actions
from curator_app.project.exchange.decision_table import decide_from_table
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.releases import add_ontology
from tests.project.clinic import ASTHMA, FEVER, GOUT, answers, document, ids

HEADER = "document\tstart\tend\tconcepts\tstatus\n"


def decide(project, text, notices=None):
    path = project.path.with_name("decisions.txt")
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return decide_from_table(project, path, notices=notices)


def exported_rows(project):
    path = project.path.with_name("all.tsv")
    export_project(project, path, "tsv", everything=True)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, dialect="excel-tab"))


def decide_rows(project, rows, notices=None):
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    return decide(project, "".join("\t".join(line) + "\n" for line in lines), notices)


@pytest.mark.parametrize(
    "table",
    [
        HEADER + "1\t14\t18\tT:1|T:4\t\n1\t23\t29\t\tno-concept\n1\t35\t39\t\t\n",
        "My list\n\nEnd;Start;Document ID;Status;Concept\r\n18;14;1;Accepted;t:1 | T_4\r\n"
        ";;;;\r\n29;23;1;No concept;\r\n",
        'document,start,end,concepts\n1.0,14.0,18.00,"T:1, T:4"\n 001 ,23,29,-1\n'.encode("utf-16"),
        "document,start,end,type,concepts\n1E+00,1.4E+01,18,disease,T:1|T:4\n１,２３,29,Ｄisease,-1\n",
        "document\tspans\tconcepts\n1\t[[14, 18]]\tT:1+T:4\n1\t23-29\tNIL\n",
        "document,start,end,spans,concepts\n1,14,18,14-Dec,T:1|T:4\n1,23,29,45614,-1\n",
    ],
)
def test_a_table_as_people_save_it_is_one_step(project, table):
    decide(project, table)
    assert answers(project) == [(GOUT, FEVER), "no-concept", *["open"] * 5]
    assert not decide(project, table).change
    actions.undo(project)
    assert answers(project) == ["open"] * 7


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("9\t23\t29\tT:2\t", 'no document "9"'),
        ("\t23\t29\tT:2\t", "names no document"),
        ("1\t23\t28\tT:2\t", 'nearest is "asthma", from 23 to 29'),
        ("1\t23.5\t29\tT:2\t", "whole numbers"),
        ("1\t23\t29\tasthma\t", '"asthma" is not an id of clinic'),
        ("1\t23\t29\tT:2\tmaybe", '"maybe" is no status'),
        ("1\t23\t29\t\taccepted", "no concept is given"),
        ("1\t23\t29\tT:2\tno-concept", "but concepts are given"),
        ("1\t14\t18\tT:2\t", "line 2 decides"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_decided(project, row, complaint):
    with pytest.raises(InputError, match=rf"decisions\.txt, line 3: .*{complaint}"):
        decide(project, f"{HEADER}1\t14\t18\tT:1\t\n{row}\n")
    assert answers(project) == ["open"] * 7


def test_two_rows_that_contradict_are_refused_even_if_one_is_the_decision(project):
    actions.accept(project, ids(project)[:1], [GOUT])
    with pytest.raises(InputError, match="line 2 decides"):
        decide(project, f"{HEADER}1\t14\t18\tT:1\t\n1\t14\t18\tT:2\t\n")


def test_mentions_with_the_same_bounds_need_their_type_or_spans(project):
    mentions = (
        Mention(((0, 9),), "hay fever", "Disease"),
        Mention(((0, 9),), "hay fever", "Finding"),
        Mention(((0, 1), (4, 9)), "h fever", "Disease"),
    )
    import_documents(project, [replace(document("4", "hay fever"), mentions=mentions)])
    with pytest.raises(InputError, match='column "type"'):
        decide(project, f"{HEADER}4\t0\t9\tT:1\t\n")
    decide(
        project, "document,start,end,spans,type,concepts\n4,0,9,0-1;4-9,,T:4\n4,0,9,,finding,T:2"
    )
    assert answers(project)[-3:] == [(FEVER,), "open", (ASTHMA,)]


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx"])
def test_an_untouched_export_changes_nothing(project, tmp_path, format):
    first, second, third, *_ = ids(project)
    actions.accept_each(project, {first: [GOUT, FEVER]})
    actions.no_concept(project, [second])
    actions.flag(project, [second])
    actions.comment(project, [third], '=1+1, "really"\nand more ')
    export_project(project, tmp_path / f"all.{format}", format, everything=True)
    assert not decide_from_table(project, tmp_path / f"all.{format}").change


def test_an_edited_export_applies_its_edits_only_and_only_once(project):
    actions.accept(project, ids(project)[:3], [GOUT])
    rows = exported_rows(project)
    rows[0]["status"] = "open"
    rows[1]["concepts"] = ASTHMA
    rows[3] |= {"concepts": FEVER, "comment": "typed in"}
    decide_rows(project, rows)
    assert answers(project)[:5] == ["open", (ASTHMA,), (GOUT,), (FEVER,), "open"]
    assert [state.how for state in project.mentions()[1:3]] == ["single", "group"]
    assert project.mentions()[3].comment == "typed in"
    assert not decide_rows(project, rows).change


def test_an_old_export_does_not_undo_later_work(project):
    first, second, *_ = ids(project)
    actions.accept(project, [first], [FEVER])
    rows = exported_rows(project)
    actions.accept(project, [first], [GOUT], overwrite=True)
    actions.accept(project, [second], [ASTHMA])
    notices = Notices()
    assert not decide_rows(project, rows, notices).change
    assert [notice.line for notice in notices.items] == [2, 3]


def test_a_flag_may_be_typed_as_a_sentence(project):
    first = project.mentions()[0]
    decide(project, f"document,start,end,status,flag\n1,{first.start},{first.end},,Yes.\n")
    assert project.mention(first.id).flagged


def test_own_ids_survive_a_spreadsheet(project):
    vocabulary = project.path.with_name("own.csv")
    vocabulary.write_text("id;name\n007;gout\n1,10;asthma\n1;a\n10;b\n02;c\n002;d\n")
    add_ontology(project, vocabulary)
    decide(project, 'document;start;end;concepts\n1;14;18;7\n1;23;29;1,10\n1;35;39;"1\n10"\n')
    assert answers(project)[:3] == [("007",), ("1,10",), ("1", "10")]
    with pytest.raises(InputError, match='"2" is not an id'):
        decide(project, "document;start;end;concepts\n1;14;18;2\n")


def test_a_sheet_of_notes_does_not_refuse_its_workbook(project):
    path = project.path.with_name("all.xlsx")
    export_project(project, path, "xlsx", everything=True)
    workbook = openpyxl.load_workbook(path)
    workbook.active["H2"] = FEVER
    notes = workbook.create_sheet("Notes")
    notes.append(["Document", "Status"])
    notes.append([1, "half done"])
    workbook.save(path)
    assert decide_from_table(project, path).rows == 7
    assert answers(project)[:2] == [(FEVER,), "open"]


def test_an_export_spares_a_table_with_the_users_own_columns(project):
    table = project.path.with_name("decisions.txt")
    decide_rows(project, exported_rows(project))
    export_project(project, table, "tsv", everything=True)
    decide_rows(project, [{**row, "seen by": "the lab"} for row in exported_rows(project)])
    with pytest.raises(CuratorError, match="overwrite"):
        export_project(project, table, "tsv", everything=True)
    assert "the lab" in table.read_text()
