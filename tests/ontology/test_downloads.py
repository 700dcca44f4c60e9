import gzip
import hashlib
import json
import threading
from dataclasses import replace
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from curator_app.errors import Cancelled, CuratorError
from curator_app.ontology import downloads, open_ontology
from curator_app.ontology.downloads import DownloadFailed, download, find_download, record_of
from tests.ontology.helpers import FOODS
from tests.ontology.test_imported import turtle

BODY = FOODS.encode()
PACKED = gzip.compress(BODY)
PAGE = b"<!DOCTYPE html><html><body>Down for maintenance</body></html>"
ANSWERS = {
    "/whole": (200, {"Content-Length": len(BODY)}, BODY),
    "/moved": (302, {"Location": "/whole"}, b""),
    "/circle": (302, {"Location": "/circle"}, b""),
    "/cut": (200, {"Content-Length": len(BODY)}, BODY[:150]),
    "/cut-chunks": (200, {"Transfer-Encoding": "chunked"}, b"96\r\n" + BODY[:150] + b"\r\n"),
    "/cut-gzip": (200, {}, PACKED[:-20]),
    "/page": (200, {"Content-Length": len(PAGE)}, PAGE),
    "/words": (200, {}, b"Service unavailable"),
    "/empty": (200, {"Content-Length": 0}, b""),
    "/huge": (200, {"Content-Length": 1 << 40}, b""),
    "/gone": (404, {}, PAGE),
    "/elsewhere": (302, {"Location": "ftp://127.0.0.1/go.obo"}, b""),
    "/hab.obo": (404, {}, PAGE),
    "/hab.owl": (200, {}, turtle().encode()),
    "/kept.obo": (200, {}, BODY),
    "/stale.obo": (200, {}, BODY),
    "/stale.owl": (200, {}, turtle().encode()),
    "/registry": (200, {}, b'{"ontologies": [{}, {"products": [{"id": "kept.obo"}]}]}'),
    "/busy.obo": (503, {}, PAGE),
    "/locked": (401, {}, b""),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.keys.append(self.headers["Authorization"])
        if self.path == "/silent":
            self.rfile.read(1)  # returns when the client hangs up
            return
        status, headers, body = ANSWERS[self.path]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.keys = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def served(server, path, key="go"):
    return replace(find_download(key), url=server.url + path)


@pytest.mark.parametrize("path", ["/whole", "/moved"])
def test_a_download_is_usable_and_has_its_date_and_checksum(server, tmp_path, path):
    reports = []
    file = download(served(server, path), tmp_path, progress=lambda *args: reports.append(args))
    record = json.loads(record_of(file).read_text())
    assert open_ontology(file).label("F:2") == "cheese"
    assert record["sha256"] == hashlib.sha256(BODY).hexdigest()
    when = datetime.fromisoformat(record["downloaded"])
    assert when <= datetime.now(UTC)
    assert file.name == f"go-{when:%Y-%m-%d}.obo"
    assert ("Downloading Gene Ontology", len(BODY), len(BODY)) in reports


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/cut", "cut after 150 of"),
        ("/cut-chunks", "connection was cut"),
        ("/cut-gzip", "cut short"),
        ("/page", "is a web page"),
        ("/words", "no ontology format"),
        ("/empty", "is empty"),
        ("/huge", "past the limit"),
        ("/gone", "answered 404"),
        ("/circle", "go round in a circle"),
        ("/elsewhere", "address is not valid"),
        ("/silent", "stopped answering"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_the_earlier_file(
    server, tmp_path, monkeypatch, path, cause
):
    earlier = download(served(server, "/whole"), tmp_path)
    if path == "/silent":
        monkeypatch.setattr(downloads, "SECONDS_OF_SILENCE", 0.2)
    with pytest.raises(DownloadFailed, match=f"{cause}.*by hand, open {server.url}"):
        download(served(server, path), tmp_path)
    assert set(tmp_path.iterdir()) == {earlier, record_of(earlier)}
    assert earlier.read_bytes() == BODY


def test_an_ontology_with_no_obo_file_comes_as_owl(server, tmp_path):
    file = download(replace(served(server, "/hab.obo", "hab"), file="hab.obo"), tmp_path)
    assert (file.suffix, open_ontology(file).label("HAB:1")) == (".owl", "habitat")
    assert json.loads(record_of(file).read_text())["url"] == f"{server.url}/hab.owl"
    assert set(tmp_path.iterdir()) == {file, record_of(file)}
    with pytest.raises(DownloadFailed, match=r"answered 503.*busy\.obo"):
        download(served(server, "/busy.obo"), tmp_path)


@pytest.mark.parametrize(
    ("name", "registry", "ending"),
    [("kept", "/registry", ".obo"), ("stale", "/registry", ".owl"), ("stale", "/page", ".owl")],
)
def test_an_obo_file_is_taken_only_if_the_registry_lists_it(
    server, curator, tmp_path, monkeypatch, name, registry, ending
):
    monkeypatch.setattr(downloads, "OBO_FOUNDRY", server.url + "/{}.owl")
    monkeypatch.setattr(downloads, "REGISTRY", server.url + registry)
    assert curator("download", name, "--to", tmp_path / "to")[0] == 0
    assert {file.suffix for file in (tmp_path / "to").iterdir()} == {ending, ".json"}


def test_cancelling_leaves_nothing(server, tmp_path):
    def cancel(task, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        download(served(server, "/whole"), tmp_path, progress=cancel)
    assert not list(tmp_path.iterdir())


def test_the_key_is_not_recorded_and_follows_no_redirect(server, tmp_path):
    file = download(served(server, "/moved", "ontobiotope"), tmp_path, api_key=" my-key\n")
    assert server.keys == ["apikey token=my-key", None]
    assert "my-key" not in record_of(file).read_text()


def test_a_missing_or_wrong_key_says_where_to_get_one(server, tmp_path):
    entry = served(server, "/locked", "ontobiotope")
    with pytest.raises(DownloadFailed, match="needs your own API key"):
        download(entry, tmp_path)
    assert not server.keys
    with pytest.raises(DownloadFailed, match="check your key at"):
        download(entry, tmp_path, api_key="wrong")


def test_any_obo_foundry_name_is_known_and_a_path_is_not():
    assert find_download("PO").url == "http://purl.obolibrary.org/obo/po.owl"
    with pytest.raises(CuratorError, match="taxonomy, medic"):
        find_download("../go")


def test_the_command_lists_the_catalogue(curator):
    code, out, _ = curator("download")
    assert code == 0
    assert [line.split()[0] for line in out.splitlines()][:2] == ["taxonomy", "medic"]


def test_the_command_shows_the_terms_before_it_fetches(curator, server, tmp_path):
    command = ("download", "medic", "--from", f"{server.url}/whole", "--to", tmp_path)
    code, _, err = curator(*command)
    assert (code, server.keys) == (1, [])
    assert "ctdbase.org/about/legal.jsp" in err
    code, out, _ = curator(*command, "--accept-terms")
    assert code == 0
    assert len(open_ontology(out.strip())) == 4
