import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# huggingface_hub reads these when it is imported. No test reaches the hub or the user's models.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_CACHE"] = str(Path(__file__).with_name("no-such-folder"))

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test reads the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CURATOR_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def private_data(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CURATOR_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def corpora():
    """The real corpora and ontologies, which their licences keep out of the repository."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the real corpora are not in ../shared/data")
    return SHARED / "data"


@pytest.fixture
def curator(capsys):
    """Run the command in this process; gives (exit code, standard output, standard error)."""
    from curator_app.cli.main import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        code = stop.value.code
        return (1, out, err + code) if isinstance(code, str) else (code or 0, out, err)

    return run


@pytest.fixture
def services(monkeypatch):
    """The literature services on this computer, which the window is told to use too."""
    from tests.corpus.fetching.server import serving

    monkeypatch.setattr("curator_app.corpus.fetching.connection.RETRY_SECONDS", (0.0,))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NCBI_API_KEY", raising=False)
    with serving() as served:
        monkeypatch.setenv("CURATOR_FETCH_FROM", served.url)
        yield served
