import pytest

from curator_app.corpus import Document, Mention
from curator_app.linking.text.meaning import meanings


def in_a_sheet(text):
    mention = Mention(((0, len(text)),), text, "Thing")
    return meanings(Document("1", text, (mention,)))[0].key


def in_prose(text):
    mention = Mention(((7, 7 + len(text)),), text, "Thing")
    return meanings(Document("1", f"We saw {text} again.", (mention,)))[0].key


@pytest.mark.parametrize("key", [in_a_sheet, in_prose])
@pytest.mark.parametrize(
    "texts",
    [
        "age > 65|age < 65|age ≥ 65|age 65|age = 65|age ~65|age 65+",
        "HIV- patients|HIV+ patients|HIV patients|HIV± patients|HIV+/- patients",
        "2'-deoxyadenosine|2-deoxyadenosine|2''-deoxyadenosine",
        "(+)-catechin|(-)-catechin|catechin|(±)-catechin",
        "CD4-|CD4+|CD4|CD4++",
        "CD4-CD8- cells|CD4 CD8- cells",
        "p53-/- mice|p53+/- mice|p53-/+ mice|p53 mice",
        "stored at -20 C|stored at 20 C",
        "1.5 mg|15 mg|1-5 mg|1/5 mg|1:5 mg|1 5 mg",
        "IL-1.2|IL-12",
        ".5 ml|5 ml",
        "5% salt|5 salt",
        "10² cells|102 cells",
        "NO|No",
        "CO poisoning|Co poisoning",
        "ALL patients|all patients",
        "5 mM|5 mm",
        "cancer?|cancer",
        "glucose ↑|glucose ↓",
        "♂ mice|♀ mice",
        "A>G|A<G",
        "her2- tumor|her2 tumor",
        "nestin- cells|nestin cells",
        "かき|かぎ",
    ],
)
def test_texts_that_differ_in_meaning_are_kept_apart(key, texts):
    keys = [key(text) for text in texts.split("|")]
    assert len(set(keys)) == len(keys), keys


@pytest.mark.parametrize("key", [in_a_sheet, in_prose])
@pytest.mark.parametrize(
    "texts",
    [
        "Liver Tumours|liver-tumor|liver  tumor.|liver_tumor",
        "Sjögren's syndrome|Sjogren syndrome|Sjögren’s Syndrome",
        "TNF-α|TNF alpha",
        "IL-2|IL2|IL 2",
        "2′-deoxyadenosine|2'-deoxyadenosine",
        "HIV− patients|HIV- patients|HIV(-) patients",
        "age >= 65|age≥65",
        "TYPE II DIABETES|type II diabetes|Type ii diabetes",
        "No|no",
        "CO₂|CO2",
    ],
)
def test_spellings_of_one_text_share_a_group(key, texts):
    assert len({key(text) for text in texts.split("|")}) == 1


def test_capitals_are_idle_in_a_sheet_and_an_acronym_in_prose():
    assert in_a_sheet("SOIL") == in_a_sheet("soil") == in_a_sheet("Soils")
    assert in_a_sheet("RAW MILK") == in_a_sheet("raw milk")
    assert in_prose("FISH") != in_prose("fish")
