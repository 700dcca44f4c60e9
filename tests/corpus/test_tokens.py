import pytest

from tests.corpus.support import found, load, places

WORDS = ["No", "skin", "cancer", "gout", "#", "flu"]
CONLL = "# doc_id = 7\nTNF\t0\t3\tB-Gene\n-\t3\t4\tI-Gene\nα\t4\t5\tI-Gene\n\nrose\t7\t11\tO\n"
WEBANNO = (
    "#FORMAT=WebAnno TSV 3.3\n"
    "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue\n"
    "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value\n"
    "#T_SP=webanno.custom.Habitat|\n"
    "#T_RL=webanno.custom.Cause|BT_webanno.custom.Habitat\n\n\n"
    "#Text=𝛽 skin\n#Text=cancer\n"
    "1-1\t0-2\t𝛽\tX\t_\t_\t_\t_\t\n"
    "1-2\t3-7\tskin\tN\thttp://x.org/T\\_1[1]|*[2]\tDisease[1]|Body\\|part[2]\t_\t_\t\n"
    "1-3\t8-14\tcancer\tN\thttp://x.org/T\\_1[1]\tDisease[1]\t_\t_\t\n\n"
    "#Text=Topsoil\n"
    "2-1\t15-22\tTopsoil\tN\t_\t_\t_\t_\t\n"
    "2-1.1\t18-22\tsoil\t_\t_\t_\t*\t1-2\t\n"
)


def marked(document):
    return [(each.text, each.type) for each in document.mentions]


@pytest.mark.parametrize(
    "tags",
    [
        "O I-D I-D B-D O I-D",
        "O B-D I-D B-D O B-D",
        "O B-D E-D S-D O S-D",
        "O B-D L-D U-D O U-D",
    ],
    ids=["IOB1", "IOB2", "BIOES", "BILOU"],
)
@pytest.mark.parametrize(
    "line",
    [
        "{word}\t{tag}",
        "{word} NN I-NP {tag}",
        "{tag}\t{word}",
        "Sentence 1,{word},{tag}",
        '"{word}"\t"{tag}"',
        "{n}\t{word}\t{tag}",
    ],
)
def test_every_scheme_and_order_of_columns_gives_the_same_mentions(tmp_path, tags, line):
    rows = enumerate(zip(WORDS, tags.split(), strict=True), 1)
    saved = "".join(line.format(n=n, word=word, tag=tag) + "\n" for n, (word, tag) in rows)
    (read,), notices = load(tmp_path, {"train.tsv": saved})
    assert (read.id, read.text, notices) == ("train", " ".join(WORDS), [])
    assert marked(read) == [("skin cancer", "D"), ("gout", "D"), ("flu", "D")]


def test_documents_and_sentences_end_a_mention(tmp_path):
    saved = "-DOCSTART- O\n\ngout I\n\nflu I\nagain O\n\n-DOCSTART- O\n\nmumps I\n"
    documents, _ = load(tmp_path, {"in.txt": saved})
    assert [(each.id, each.text) for each in documents] == [
        ("in-1", "gout\nflu again"),
        ("in-2", "mumps"),
    ]
    assert [text for text, _ in found(documents)] == ["gout", "flu", "mumps"]


@pytest.mark.parametrize(("rose", "text"), [("7\t11", "TNF-α  rose"), ("0\t4", "TNF-α\nrose")])
def test_offsets_put_the_words_back_in_their_places(tmp_path, rose, text):
    (read,), notices = load(tmp_path, {"in": CONLL.replace("7\t11", rose)})
    assert (read.id, read.text, marked(read), notices) == ("7", text, [("TNF-α", "Gene")], [])


def test_a_column_of_ids_is_read_and_a_bad_tag_is_named(tmp_path):
    saved = "No\tO\t_\nskin\tB-D\tT:1\ncancer\tI-D\tT:1\nor\tO\t_\nflu\tDisease\t_\n"
    (read,), notices = load(tmp_path, {"in": saved})
    assert (read.text, found([read])) == ("No skin cancer or flu", [("skin cancer", ("T:1",))])
    assert places(notices) == [("set aside", 5)]


def test_a_sheet_whose_types_are_letters_is_still_a_sheet(tmp_path):
    documents, _ = load(tmp_path, {"in.tsv": "mention\ttype\n" + "gout\tO\nflu\tB\n" * 5})
    assert len(found(documents)) == 10


def test_a_list_of_names_that_begin_like_tags_is_plain_text(tmp_path):
    (read,), _ = load(tmp_path, {"in.txt": "B-cell lymphoma\nL-dopa therapy\nE-cadherin loss\n"})
    assert read.text.startswith("B-cell lymphoma")


def test_webanno_gives_stacked_spans_parts_of_tokens_and_concepts(tmp_path):
    (read,), (notice,) = load(tmp_path, {"note.tsv": WEBANNO})
    assert (read.id, read.text) == ("note", "𝛽 skin\ncancer Topsoil")
    assert marked(read) == [("skin", "Body|part"), ("skin\ncancer", "Disease"), ("soil", "Habitat")]
    assert [each.concepts for each in read.mentions] == [(), ("http://x.org/T_1",), ()]
    assert "the layer Cause" in notice.message


def test_an_inception_project_gives_each_document_once_with_its_own_text(tmp_path):
    text = "𝛽 skin\ncancer\nTopsoil\n"
    files = {"source/note.txt": text, "annotation/note.txt/ann.tsv": WEBANNO}
    (read,), _ = load(tmp_path, files | {"curation/note.txt/CURATION_USER.tsv": WEBANNO})
    assert (read.id, read.text, len(read.mentions)) == ("note", text, 3)
