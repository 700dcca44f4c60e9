import httpx
import pytest

from curator_app.errors import CuratorError
from curator_app.files.http import cause_of, http_client


@pytest.mark.parametrize("proxy", ["gopher://127.0.0.1:1", "http://127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_named(monkeypatch, proxy):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("https_proxy", proxy)
    with pytest.raises(CuratorError, match="proxy setting"):
        http_client()


def test_a_cause_does_not_repeat_the_key_in_an_address():
    request = httpx.Request("GET", "http://127.0.0.1/search?api_key=secret")
    with pytest.raises(httpx.HTTPStatusError) as caught:
        httpx.Response(429, request=request).raise_for_status()
    assert cause_of(caught.value) == "the server answered 429 (Too Many Requests)"
