"""Asking a public service politely: at its pace, and again when it says so."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from concurrent.futures import wait as wait_for
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from threading import Thread
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlencode

from curator_app.errors import CuratorError
from curator_app.files import limits
from curator_app.files.http import cause_of

if TYPE_CHECKING:
    import httpx

Parsed = TypeVar("Parsed")

RETRY_SECONDS = (1.0, 2.0, 4.0)
"""The waits between tries, where the service names none."""
LONGEST_WAIT_SECONDS = 300
MOST_TRIES_AS_ASKED = 8
MAX_REPLY_BYTES = 256 * limits.MIB
_LONGEST_QUERY_IN_ADDRESS = 1800
"""NCBI asks for a POST for long searches, such as a systematic review's."""
_SECONDS_BETWEEN_CHECKS = 0.1
_ERROR_BYTES = 4096


@dataclass(frozen=True)
class Service:
    """A web service, and how often it may be asked."""

    name: str
    host: str
    path: str
    seconds_between_requests: float
    takes_post: bool = False
    failures_before_giving_up: int = 2
    """In a row, each after all its tries."""
    fails_by_paper: bool = False
    """It answers 500, or nonsense, for a paper that it lacks. That says nothing of the next."""


class ServiceError(CuratorError):
    """A request that failed for good. The message is a clause that names the service."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class KeyRefused(CuratorError):
    """The user's key is wrong, so asking again, or for another paper, is of no use."""

    def __init__(self) -> None:
        super().__init__(
            "The NCBI does not accept your API key. Copy it again from your NCBI account's "
            "settings, or go without: leave out --api-key, and unset NCBI_API_KEY."
        )


class BadReply(Exception):
    """Raised by a parser for a reply that is an error page, and so worth another try."""


class Connection:
    """`check` is called often, while waiting too, and stops the work by raising `Cancelled`."""

    def __init__(self, client: httpx.Client, base_url: str | None, check: Callable[[], None]):
        self._client = client
        self._base_url = base_url and base_url.rstrip("/")
        self._check = check
        self._free_at: dict[str, float] = {}
        self._failures: Counter[Service] = Counter()
        self._given_up: dict[Service, str] = {}

    def get(
        self,
        service: Service,
        path: str,
        parameters: Mapping[str, str],
        parse: Callable[[bytes], Parsed],
    ) -> Parsed:
        """The parsed reply. A service that keeps failing is not asked again."""
        import httpx

        if service in self._given_up:
            raise ServiceError(self._given_up[service])
        waits = iter(RETRY_SECONDS)
        for tried in range(MOST_TRIES_AS_ASKED):
            asked, is_about_paper = None, False
            try:
                parsed = parse(self._request(service, path, parameters))
            except httpx.HTTPStatusError as error:
                status, cause = error.response.status_code, cause_of(error)
                if status < 500 and status not in (408, 429):
                    raise ServiceError(f"{service.name}: {cause}", status) from error
                asked = _seconds(error.response.headers.get("Retry-After", ""))
                is_about_paper = status == 500
            except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects) as error:
                raise ServiceError(f"{service.name}: {cause_of(error)}") from error
            except httpx.HTTPError as error:
                cause = cause_of(error)
            except BadReply as error:
                cause, is_about_paper = str(error), True
            else:
                self._failures[service] = 0
                return parsed
            if service.fails_by_paper and is_about_paper and tried:
                raise ServiceError(f"{service.name}: {cause}")
            wait = next(waits, None) if asked is None else asked
            if wait is None:
                break
            if wait > LONGEST_WAIT_SECONDS:
                cause = f"it asks not to be called for {wait / 60:.0f} minutes"
                self._failures[service] = service.failures_before_giving_up
                break
            self._free_at[service.name] = max(self._free_at[service.name], time.monotonic() + wait)
        problem = f"{service.name}: {cause}"
        self._failures[service] += 1
        if self._failures[service] >= service.failures_before_giving_up:
            self._given_up[service] = problem
        raise ServiceError(problem)

    def _request(self, service: Service, path: str, parameters: Mapping[str, str]) -> bytes:
        self._check()
        while (left := self._free_at.get(service.name, 0) - time.monotonic()) > 0:
            time.sleep(min(left, _SECONDS_BETWEEN_CHECKS))
            self._check()
        url = f"{self._base_url or service.host}{service.path}/{path}"
        reply: Future[bytes] = Future()
        # On a thread of its own, so that a silent server does not hold up cancelling.
        Thread(target=self._download, args=(service, url, parameters, reply), daemon=True).start()
        while not wait_for([reply], _SECONDS_BETWEEN_CHECKS).done:
            self._check()
        self._free_at[service.name] = time.monotonic() + service.seconds_between_requests
        return reply.result()

    def _download(
        self, service: Service, url: str, parameters: Mapping[str, str], reply: Future[bytes]
    ) -> None:
        body = bytearray()
        try:
            if service.takes_post and len(urlencode(parameters)) > _LONGEST_QUERY_IN_ADDRESS:
                request = self._client.stream("POST", url, data=parameters)
            else:
                request = self._client.stream("GET", url, params=parameters)
            with request as response:
                if response.is_client_error and "api_key" in parameters:
                    check_key(next(response.iter_bytes(_ERROR_BYTES), b""))
                response.raise_for_status()
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise ServiceError(f"{service.name}: its reply is past Curator's limit")
        except Exception as error:
            reply.set_exception(error)
        else:
            reply.set_result(bytes(body))


def check_key(reply: bytes) -> None:
    """Raise `KeyRefused` if the reply says so. It quotes the key, and so is never shown."""
    if re.search(rb"api.key (is )?(invalid|not)|invalid api.key", reply[:_ERROR_BYTES], re.I):
        raise KeyRefused


def _seconds(retry_after: str) -> float | None:
    """The header is a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return None if date is None else max(mktime_tz(date) - time.time(), 0)
