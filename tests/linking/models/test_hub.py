import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from curator_app.errors import Cancelled
from curator_app.linking.models import hub
from curator_app.progress import silent

WEIGHTS = bytes(range(256)) * 400


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A hub on loopback. Gives the list of bodies sent, whose last item is the next to send."""
    bodies = [WEIGHTS]

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(bodies[-1])))
            self.send_header("ETag", hashlib.sha256(bodies[-1]).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            bodies.append(bodies[-1])
            self.wfile.write(bodies[-1])

        def log_message(self, *arguments):
            pass

    files = {"model.onnx": {"path": "onnx/q.onnx", "sha256": hashlib.sha256(WEIGHTS).hexdigest()}}
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        endpoint = f"http://127.0.0.1:{server.server_port}"
        pin = {"hub": endpoint, "repository": "a/b", "revision": "a" * 40, "files": files}
        monkeypatch.setattr(hub, "_pin", lambda: pin)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("CURATOR_CACHE", str(tmp_path))
        monkeypatch.delenv("HF_ENDPOINT", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield bodies
        server.shutdown()


def test_it_is_fetched_once_with_progress(served):
    reports = []
    folder = hub.fetch_encoder(lambda task, done, total: reports.append((done, total)))
    assert reports[-1] == (len(WEIGHTS), len(WEIGHTS))
    assert hub.fetch_encoder(silent) == folder
    assert len(served) == 2


def test_a_half_downloaded_model_is_fetched_again(served):
    weights = hub.fetch_encoder(silent) / "model.onnx"
    weights.write_bytes(WEIGHTS[:1000])
    hub.fetch_encoder(silent)
    assert weights.read_bytes() == WEIGHTS


def test_other_weights_than_the_pinned_ones_are_refused(served, tmp_path):
    served.append(WEIGHTS[::-1])
    with pytest.raises(hub.EncoderUnavailable, match="wrong checksum"):
        hub.fetch_encoder(silent)
    assert list(tmp_path.rglob("*.onnx")) == []


def test_a_cancelled_download_leaves_nothing(served, tmp_path):
    def cancel(task, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        hub.fetch_encoder(cancel)
    assert [each for each in tmp_path.rglob("*") if each.is_file()] == []
