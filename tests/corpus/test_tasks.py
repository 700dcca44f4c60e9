import csv
import io
import json

import pytest

from curator_app.corpus import read_documents
from tests.corpus.support import found, load
from tests.corpus.test_no_mention_vanishes import workbook

TEXT = "Mild gout, skin\ncancer"
GOUT = {"start": 5, "end": 9, "text": "gout", "labels": ["Disease"]}
ROWS = [
    ["annotator", "id", "ner", "story"],
    [1, 7, json.dumps([GOUT]), TEXT],
    [2, 7, json.dumps([GOUT]), TEXT],
]


def table(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def lines(*records):
    return "".join(f"{json.dumps(each)}\n" for each in records)


def result(*values, **more):
    return {"result": [{"to_name": "text", "value": value} for value in values], **more}


def denotation(id, begin, end, obj="Disease"):
    return {"id": id, "span": {"begin": begin, "end": end}, "obj": obj}


SAMPLES = {
    "doccano": lines({"id": 7, "text": TEXT, "label": [[5, 9, "Disease"]], "Comments": []}),
    "older doccano": lines({"id": 7, "data": TEXT, "label": [[5, 9, "Disease"]]}),
    "doccano with relations": lines(
        {
            "id": 7,
            "text": TEXT,
            "entities": [{"start_offset": 5, "end_offset": 9, "label": "Disease"}],
        }
    ),
    "Prodigy": lines(
        {
            "text": TEXT,
            "meta": {"id": 7, "document": "x"},
            "tokens": [{"text": "Mild", "start": 0, "end": 4}],
            "spans": [{"start": 5, "end": 9, "label": "Disease"}],
            "answer": "accept",
        }
    ),
    "Label Studio": json.dumps([{"id": 7, "annotations": [result(GOUT)], "data": {"a": TEXT}}]),
    "JSON-MIN": json.dumps([{"id": 7, "story": TEXT, "ner": [GOUT], "annotator": 1}], indent=1),
    "CSV": table(ROWS),
    "TSV": table(ROWS, "\t"),
    "pandas": table([["id", "text", "label"], [7, TEXT, [(5, 9, "Disease")]]]),
    "XLSX": workbook(ROWS),
    "PubAnnotation": lines(
        {"sourceid": "7", "text": TEXT, "denotations": [denotation("T1", 5, 9)]}
    ),
    "tracks": lines(
        {"sourceid": "7", "text": TEXT, "tracks": [{"denotations": [denotation("T1", 5, 9)]}]}
    ),
}


@pytest.mark.parametrize("tool", SAMPLES)
def test_each_tools_export_is_told_by_its_content(tmp_path, tool):
    (read,), notices = load(tmp_path, {"export": SAMPLES[tool]})
    assert (read.id, read.text, notices) == ("7", TEXT, [])
    assert [(each.spans, each.type) for each in read.mentions] == [(((5, 9),), "Disease")]


def test_prodigys_answers_decide_which_spans_are_mentions(tmp_path):
    def task(start, end, answer, **more):
        return {"text": TEXT, "spans": [{"start": start, "end": end}], "answer": answer, **more}

    tasks = task(0, 4, "reject"), task(5, 9, "accept", accept=["T:1"]), task(11, 15, "ignore")
    documents, (notice,) = load(tmp_path, {"in.jsonl": lines(*tasks)})
    assert ([each.id for each in documents], found(documents)) == (["in-1"], [("gout", ("T:1",))])
    assert (notice.line, "rejected or ignored (2)" in notice.message) == (1, True)


def test_a_paper_is_named_by_its_pmid_unless_it_comes_in_sentences(tmp_path):
    texts = {"One.": 11111, "Two.": 22222, "Three.": 22222}
    saved = lines(*({"text": text, "meta": {"pmid": pmid}} for text, pmid in texts.items()))
    documents, _ = load(tmp_path, {"in.jsonl": saved})
    named = [(each.id, each.citation.pmid) for each in documents]
    assert named == [("11111", "11111"), ("22222-2", ""), ("22222-3", "")]


@pytest.mark.parametrize(
    "record",
    [
        {"label": [[0, 1, "D"]]},
        {"text": TEXT, "label": [["x", 1, "D"]]},
        {"text": TEXT, "label": [[50, 60, "D"]]},
        {"text": TEXT, "entities": [{"from": 5, "to": 9}]},
        {"text": TEXT, "denotations": [{"obj": "D"}]},
        {"text": TEXT, "denotations": [denotation("T1", 0, 4, "_FRAGMENT")]},
        {"data": {"text": "s3://texts/1.txt"}, "annotations": [result(GOUT)]},
        {"data": {"text": TEXT}, "annotations": [result(GOUT | {"startOffset": 0})]},
        {"data": {"text": TEXT}, "annotations": [result(GOUT, was_cancelled=True)]},
    ],
)
def test_a_span_that_is_not_read_is_warned_of_with_its_line(tmp_path, record):
    documents, notices = load(tmp_path, {"in.jsonl": lines({"text": "Fine."}, record)})
    assert (found(documents), [notice.line for notice in notices]) == ([], [2])


def test_label_studio_gives_concepts_line_breaks_and_further_fields(tmp_path):
    cancer = {"start": 11, "end": 22, "text": "skin\\ncancer", "labels": ["Disease"]}
    typed = {"start": 5, "end": 9, "text": ["MESH:D006073"]}
    flu = {"start": 0, "end": 3, "text": "Flu", "labels": ["Disease"]}
    task = {
        "id": 7,
        "data": {"text": TEXT, "title": "Flu"},
        "predictions": [result(GOUT | {"end": 7})],
    }
    task["annotations"] = [result(GOUT, typed, cancer, flu, {"choices": ["Good"]})]
    documents, notices = load(tmp_path, {"in.json": json.dumps([task])})
    assert ([each.id for each in documents], notices) == (["7", "7-title"], [])
    assert found(documents) == [("gout", ("MESH:D006073",)), ("skin\ncancer", ()), ("Flu", ())]


def test_predictions_stand_in_where_nobody_has_annotated(tmp_path):
    task = {"data": {"text": TEXT}, "annotations": [], "predictions": [result(GOUT)]}
    documents, (notice,) = load(tmp_path, {"in.json": json.dumps([task])})
    assert (found(documents), "predictions" in notice.message) == ([("gout", ())], True)


def test_pubannotation_gives_chained_spans_and_concepts(tmp_path):
    address = "http://purl.obolibrary.org/obo/T_1"
    record = {
        "sourcedb": "PubMed",
        "sourceid": "12345",
        "text": TEXT,
        "denotations": [
            denotation("T1", 0, 4, "_FRAGMENT"),
            denotation("T2", 16, 22),
            denotation("T3", 5, 9, address),
        ],
        "relations": [{"subj": "T2", "pred": "_lexicallyChainedTo", "obj": "T1"}],
        "attributes": [{"subj": "T2", "pred": "mondo_id", "obj": "0004992"}],
    }
    (read,), notices = load(tmp_path, {"in.json": json.dumps(record)})
    assert found([read]) == [("Mild cancer", ("0004992",)), ("gout", (address,))]
    assert (read.citation.pmid, notices) == ("12345", [])


@pytest.mark.parametrize(
    ("name", "documents", "mentions"),
    [
        ("doccano.jsonl", 2, 1),
        ("pubannotation.json", 1, 9),
        ("bconv.conll", 1, 6),
        ("webanno-testSentenceWithEmoji.tsv", 1, 1),
        ("webanno-testCrossSentenceSpanWithFeatureValue.tsv", 1, 1),
        ("webanno-testStackedSubMultiTokenSpanWithFeatureValue.tsv", 1, 18),
    ],
)
def test_the_tools_own_examples(corpora, name, documents, mentions):
    read = read_documents([corpora / "annotated" / name])
    assert (len(read), len(found(read))) == (documents, mentions)


def test_prodigys_own_example_gives_every_span(corpora):
    path = corpora / "annotated" / "prodigy.jsonl"
    tasks = map(json.loads, path.read_text("utf-8").splitlines())
    marked = [t["text"][s["start"] : s["end"]] for t in tasks for s in t.get("spans", ())]
    assert sorted(text for text, _ in found(read_documents([path]))) == sorted(marked)
