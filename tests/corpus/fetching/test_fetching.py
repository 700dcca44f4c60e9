import json
from itertools import pairwise

import pytest

from curator_app.corpus.fetching.papers import fetch_all
from curator_app.corpus.literature.same_paper import has_full_text
from curator_app.errors import Cancelled, CuratorError
from curator_app.notices import Notices
from curator_app.project import Store
from tests.corpus.literature.test_jats import ARTICLE


@pytest.fixture
def fetch(services):
    def run(pasted="", query="", **options):
        notices = Notices()
        batch = fetch_all(pasted, query, base_url=services.url, notices=notices, **options)
        return batch, " ".join(map(str, notices.items))

    return run


@pytest.fixture
def real(corpora):
    """A reply as the real service gave it."""
    return lambda name: (corpora / "literature" / "api" / name).read_text(encoding="utf-8")


def ids(batch):
    return [each.id for each in batch.documents]


def test_each_id_gives_a_paper_or_a_reason(fetch):
    batch, _ = fetch("PMID: 1002, 1001 1002 5 gout 10.5555/none")
    assert ids(batch) == ["1002", "1001"]
    assert batch.failed == {
        "gout": "this is no PMID, PMCID or DOI",
        "5": "PubMed has no paper with this id",
        "10.5555/none": "PubMed and Europe PMC have no paper with this id",
    }


def test_a_long_list_goes_in_batches_at_three_requests_a_second(fetch, services):
    batch, _ = fetch(" ".join(map(str, range(1000, 1250))))
    assert len(batch.documents) == 250
    assert [each.parameters["id"].count(",") + 1 for each in services.requests] == [100, 100, 50]
    assert all(b.time - a.time > 1 / 3 for a, b in pairwise(services.requests))
    assert {key for each in services.requests for key in each.parameters} == {"db", "id", "retmode"}


def test_a_busy_service_is_asked_again_when_it_says(fetch, services):
    services.replies["efetch.fcgi"] = [(429, {"Retry-After": "1"}), '{"error": "rate limit"}']
    assert ids(fetch("1001")[0]) == ["1001"]
    first, second, _ = services.requests
    assert second.time - first.time >= 1


def test_a_service_that_is_down_fails_its_ids_and_is_then_left_alone(fetch, services):
    services.replies["efetch.fcgi"] = [(503, {})] * 20
    batch, _ = fetch(" ".join(map(str, range(1000, 1400))), api_key="secret")
    assert (len(batch.failed), len(services.requests)) == (400, 4)
    assert set(batch.failed.values()) == {"PubMed: the server answered 503 (Service Unavailable)"}


def test_cancelling_keeps_what_has_arrived_even_while_the_server_is_silent(fetch, services):
    def progress(task, done, total):
        if done:
            services.replies["efetch.fcgi"] = [None]
        if len(services.requests) == 2:
            raise Cancelled

    batch, _ = fetch(" ".join(map(str, range(1000, 1150))), progress=progress)
    assert (len(batch.documents), batch.was_cancelled) == (100, True)


def test_the_full_text_comes_where_it_is_open_and_only_if_wanted(fetch, services):
    services.pmcids = {"1001": "PMC9", "1002": "PMC10"}
    services.replies["fullTextXML"] = [ARTICLE]
    batch, _ = fetch("1001 1002 1003")
    assert (ids(batch), batch.failed) == (["1001", "1002", "1003"], {})
    assert list(map(has_full_text, batch.documents)) == [True, False, False]
    fetch("1001", full_text=False)
    assert len(services.asked("fullTextXML")) == 2


@pytest.mark.parametrize("refusal", [(500, {}), "", "<html>Not found</html>"])
def test_closed_papers_do_not_keep_the_open_ones_away(curator, services, tmp_path, refusal):
    pmids = [str(pmid) for pmid in range(1001, 1008)]
    services.pmcids = {pmid: f"PMC{pmid}" for pmid in pmids}
    services.replies["fullTextXML"] = [refusal] * 12 + [ARTICLE]
    curator("new", project := tmp_path / "p.curator")
    assert curator("fetch", project, *pmids)[0] == 0
    with Store.read(project) as saved:
        assert [has_full_text(saved.document(pmid)) for pmid in pmids] == [False] * 6 + [True]


def test_full_texts_are_given_up_when_their_service_is_down(fetch, services):
    services.pmcids = {str(pmid): f"PMC{pmid}" for pmid in range(1001, 1009)}
    services.replies["fullTextXML"] = [(503, {})] * 20
    batch, said = fetch(" ".join(services.pmcids))
    assert (len(batch.documents), len(services.asked("fullTextXML"))) == (8, 10)
    assert "503" in said


@pytest.mark.parametrize("wanted", [["1001"], ["--query", "gout"]])
@pytest.mark.parametrize("status", [400, 200])
def test_a_wrong_key_is_named_at_once_and_never_shown(curator, services, tmp_path, wanted, status):
    refusal = status, {}, '{"error":"API key invalid","api-key":"s3cret","type":"invalid"}'
    services.replies = {"efetch.fcgi": [refusal] * 9, "esearch.fcgi": [refusal] * 9}
    curator("new", project := tmp_path / "p.curator")
    code, out, err = curator("fetch", project, *wanted, "--api-key", "s3cret")
    assert (code, len(services.requests)) == (1, 1)
    assert "--api-key" in err
    assert "s3cret" not in out + err


def test_a_real_doi_gives_its_abstract_and_pubtators_annotations(fetch, services, real):
    services.replies = {
        "search": [real("europepmc-search_pmid_22663011.json")],
        "efetch.fcgi": [real("pubmed-efetch_citation_22663011.xml")],
        "biocjson": [annotated := real("pubtator-export_22663011.json")],
    }
    batch, said = fetch("https://doi.org/10.1056/NEJMoa1203421", annotations=True)
    (paper,) = batch.documents
    theirs = [
        a for p in json.loads(annotated)["PubTator3"][0]["passages"] for a in p["annotations"]
    ]
    assert (paper.id, paper.citation.year, said) == ("22663011", 2012, "")
    assert sorted(e.text for e in paper.mentions) == sorted(each["text"] for each in theirs)
    assert paper.mentions[2].concepts == ("MESH:D008545",)


def test_an_article_that_is_not_open_keeps_its_abstract(fetch, services, real):
    services.pmcids = {"1001": "PMC3040717"}
    refusal = real("europepmc-pmc3040717-supplementary-not-open-access.xml")
    services.replies["fullTextXML"] = [refusal]
    batch, said = fetch("1001")
    assert (ids(batch), batch.failed, said) == (["1001"], {}, "")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [("eutils-html-instead-of-xml.html", "a web page"), ("eutils-epost2.xml", "Invalid db name")],
)
def test_an_error_under_status_200_is_no_paper(fetch, services, real, reply, cause):
    services.replies = {"efetch.fcgi": [real(reply)] * 2, "esearch.fcgi": [real(reply)] * 2}
    assert cause in fetch("1001")[0].failed["1001"]
    with pytest.raises(CuratorError, match=cause):
        fetch(query="gout")


def test_a_search_says_what_it_did_not_give(fetch, services, real):
    services.replies["esearch.fcgi"] = [real("eutils-esearch8.xml"), real("eutils-esearch3.xml")]
    assert "finds no papers" in fetch(query="abcXYZ")[1]
    assert "finds 2,651 papers but gave only 6" in fetch(query="PNAS[ta] & 97[vi]")[1]
    assert services.asked("esearch.fcgi")[1].parameters["term"] == "PNAS[ta] & 97[vi]"
    assert services.asked("efetch.fcgi")[0].parameters["id"].startswith("11121077,")


def test_a_search_too_long_for_an_address_is_posted(fetch, services):
    query = " OR ".join(f'"gout of toe {number}"[tiab]' for number in range(200))
    assert "finds no papers" in fetch(query=query)[1]
    assert [each.parameters["term"] for each in services.requests] == [query]


def test_the_command_takes_a_pubmed_csv_and_keeps_what_did_not_fail(curator, services, tmp_path):
    project, listed = tmp_path / "p.curator", tmp_path / "list.csv"
    listed.write_text("PMID,Title,Journal/Book\n1001,Gout,Toes\n1002,Flu,Noses\n")
    curator("new", project)
    code, out, err = curator("fetch", project, listed, "1002", "7", "--from", services.url)
    assert (code, out) == (1, "Fetched 2 papers. Added 2 documents and 0 mentions.\n")
    assert "failed: 7: PubMed has no paper" in err
    assert "Added 0 documents" in curator("fetch", project, "1001", "--from", services.url)[1]
    with Store.read(project) as saved:
        assert list(saved.document_ids()) == ["1001", "1002"]
