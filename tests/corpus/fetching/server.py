"""PubMed, Europe PMC and PubTator3, as one server on this computer."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

LONGEST_ADDRESS = 2000


class Request(NamedTuple):
    tool: str
    parameters: dict
    time: float


def record(pmid, pmcid=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>Gout in mice"
        f"</ArticleTitle><Abstract><AbstractText>Cirrhosis in cage {pmid}.</AbstractText>"
        "</Abstract></Article></MedlineCitation><PubmedData><ArticleIdList>"
        f'<ArticleId IdType="pmc">{pmcid}</ArticleId></ArticleIdList></PubmedData></PubmedArticle>'
    )


class Services:
    """Knows the PMIDs from 1000 to 1999. A tool's `replies` are given first, one to a request."""

    def __init__(self):
        self.url = ""
        self.requests = []
        self.replies = {}
        self.pmcids = {}
        self.release = threading.Event()

    def asked(self, tool):
        return [each for each in self.requests if each.tool == tool]

    def answer(self, tool, parameters):
        """A body; or a status, headers and perhaps a body; or None, to stay silent."""
        if self.replies.get(tool):
            return self.replies[tool].pop(0)
        match tool:
            case "efetch.fcgi":
                known = (id for id in parameters["id"].split(",") if 1000 <= int(id) < 2000)
                records = "".join(record(id, self.pmcids.get(id, "")) for id in known)
                return f"<PubmedArticleSet>{records}</PubmedArticleSet>"
            case "esearch.fcgi":
                return "<eSearchResult><Count>0</Count><IdList/></eSearchResult>"
            case "search":
                return json.dumps({"resultList": {"result": []}})
        return 404, {}


@contextmanager
def serving():
    services = Services()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if len(self.path) > LONGEST_ADDRESS:
                self.send_error(414)
            else:
                self.answer(urlsplit(self.path).query)

        def do_POST(self):
            self.answer(self.rfile.read(int(self.headers["Content-Length"])).decode())

        def answer(self, query):
            tool, parameters = urlsplit(self.path).path.rpartition("/")[2], dict(parse_qsl(query))
            services.requests.append(Request(tool, parameters, time.monotonic()))
            reply = services.answer(tool, parameters)
            if reply is None:
                services.release.wait()
                return
            status, headers, body = (200, {}, reply) if isinstance(reply, str) else (*reply, "")[:3]
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        services.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield services
        finally:
            services.release.set()
            server.shutdown()
            thread.join()
