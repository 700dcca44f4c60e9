import pytest

from curator_app.corpus.fetching.services import ADDRESS_VARIABLE
from tests.corpus.fetching.server import serving


@pytest.fixture(autouse=True)
def services(monkeypatch):
    """Whatever a test here fetches, it asks this server."""
    with serving() as services:
        monkeypatch.setenv(ADDRESS_VARIABLE, services.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield services


@pytest.fixture
def paper(tmp_path):
    path = tmp_path / "paper.nbib"
    path.write_text("PMID- 77\nTI  - Cirrhosis in cattle\nAB  - Escherichia coli and uveitis.\n")
    return path
