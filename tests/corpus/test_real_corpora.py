import pytest

from curator_app.corpus import EXPORT_FORMATS, read_documents
from curator_app.notices import Notices
from tests.corpus.support import export, facts

# Path, its own format or the nearest, and the documents and mentions that its authors count.
CORPORA = [
    ("ncbi-disease", "pubtator", 793, 6892),
    ("bc5cdr/CDR_TrainingSet.PubTator.txt", "pubtator", 500, 9385),
    ("bc5cdr/CDR_TrainingSet.BioC.xml", "bioc-xml", 500, 9385),
    ("bb4", "bionlp", 295, 5215),
    ("s800/test", "brat", 160, 767),
    ("s800/original", "bioc-json", 800, 3708),
    ("linnaeus/test", "brat", 33, 1432),
    ("linnaeus/original", "tsv", 100, 4259),
]


@pytest.mark.parametrize(("path", "format", "documents", "mentions"), CORPORA)
def test_a_corpus_is_read_in_full_and_makes_the_round_trip(
    corpora, tmp_path, path, format, documents, mentions
):
    notices = Notices()
    read = read_documents([corpora / path], notices=notices, keep_repeats=True)
    assert (len(read), len(facts(read))) == (documents, mentions)
    assert "set aside" not in {notice.kind for notice in notices.items}
    export(read, tmp_path / "out", format)
    assert facts(read_documents([tmp_path / "out"], keep_repeats=True)) == facts(read)


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_a_corpus_makes_the_round_trip_in_every_format(corpora, tmp_path, format):
    read = read_documents([corpora / "ncbi-disease" / "NCBIdevelopset_corpus.txt"])
    export(read, tmp_path / "out", format)
    assert facts(read_documents([tmp_path / "out"])) == facts(read)
