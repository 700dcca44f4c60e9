"""The HTTP client for everything that Curator fetches."""

from __future__ import annotations

import ssl
from typing import TYPE_CHECKING

from curator_app.errors import CuratorError

if TYPE_CHECKING:
    import httpx

SECONDS_OF_SILENCE = 30


def http_client(timeout: float = SECONDS_OF_SILENCE) -> httpx.Client:
    """A client with the system's certificates and proxies, which follows redirects.

    `timeout` limits each silence, not the whole transfer.
    """
    import httpx
    import truststore

    try:
        return httpx.Client(
            # A hospital's or a company's own authority is known to the system alone.
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            headers={"User-Agent": "Curator"},
            timeout=timeout,
            follow_redirects=True,
        )
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise CuratorError(
            "This computer's proxy setting cannot be used. Set HTTP_PROXY, HTTPS_PROXY and "
            "ALL_PROXY to an address that starts with http:// or https://, or unset them."
        ) from error


def cause_of(error: httpx.HTTPError | httpx.InvalidURL) -> str:
    """Why a request failed, as a clause for a message. It never quotes the address or a key."""
    import httpx

    match error:
        case httpx.HTTPStatusError():
            code = error.response.status_code
            return f"the server answered {code} ({httpx.codes.get_reason_phrase(code) or '?'})"
        case httpx.TooManyRedirects():
            return "the server's redirects go round in a circle"
        case httpx.InvalidURL() | httpx.UnsupportedProtocol():
            return "the address is not valid"
        case httpx.ConnectError() | httpx.ConnectTimeout() | httpx.ProxyError():
            return f"the server could not be reached ({error})"
        case httpx.TimeoutException():
            return "the server stopped answering"
    return "the connection was cut"
