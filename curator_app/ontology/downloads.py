"""Fetching a published ontology. Nothing else in this package uses the network."""

from __future__ import annotations

import hashlib
import http.client
import json
import re
import ssl
import urllib.error
import urllib.request
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import truststore

from curator_app.errors import CuratorError, InputError
from curator_app.files import limits
from curator_app.files.atomic import atomic_file
from curator_app.locations import data_folder, shipped_resources
from curator_app.ontology.opening import open_ontology
from curator_app.progress import Progress, silent

OBO_FOUNDRY = "http://purl.obolibrary.org/obo/{}.obo"
SECONDS_OF_SILENCE = 30

_CHUNK = 1 << 16


@dataclass(frozen=True)
class Download:
    key: str
    title: str
    description: str
    url: str
    file: str
    terms: str = ""
    """To be shown, and agreed to, before the download."""
    page: str = ""
    """Where a browser gets the file, if not at `url`."""
    key_page: str = ""
    """Where users get their own API key, if the server wants one."""

    @property
    def needs_key(self) -> bool:
        return bool(self.key_page)

    @property
    def by_hand(self) -> str:
        return (
            f"To fetch it by hand, open {self.page or self.url} in a browser, save the file, "
            "and give Curator that file as the ontology."
        )


class DownloadFailed(CuratorError):
    """Its message has the cause, and how to fetch the file by hand."""


def catalogue() -> list[Download]:
    entries = json.loads((shipped_resources() / "downloads.json").read_text("utf-8"))
    return [Download(**entry) for entry in entries]


def find_download(key: str) -> Download:
    """The entry of the catalogue, or else the OBO Foundry ontology of that name."""
    key = key.strip().lower().removesuffix(".obo")
    listed = {entry.key: entry for entry in catalogue()}
    if key in listed:
        return listed[key]
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,40}", key):
        raise CuratorError(
            f"{key!r} names no ontology. Give one of {', '.join(listed)}, "
            "or the short name of another OBO Foundry ontology, such as po."
        )
    return Download(key, key.upper(), "From the OBO Foundry", OBO_FOUNDRY.format(key), f"{key}.obo")


def download(
    entry: Download,
    folder: Path | None = None,
    *,
    api_key: str | None = None,
    progress: Progress = silent,
) -> Path:
    """Fetch, check and index the file, and write its address, date and checksum beside it.

    Its name holds the date, so the release that a project already uses stays as it is.
    Nothing is left behind on failure, or when `progress` cancels.
    """
    now = datetime.now(UTC)
    stem, dot, suffixes = entry.file.partition(".")
    target = (folder or data_folder() / "ontologies") / f"{stem}-{now:%Y-%m-%d}{dot}{suffixes}"
    digest = hashlib.sha256()
    with atomic_file(target) as temporary:
        with temporary.open("wb") as file, closing(_chunks(entry, api_key, progress)) as chunks:
            for chunk in chunks:
                file.write(chunk)
                digest.update(chunk)
        try:
            open_ontology(temporary, progress=progress)
        except InputError as error:
            cause = error.problem.partition(". ")[0].rstrip(".")
            raise _failed(entry, f"what the server sent {cause}") from error
    record = {
        "ontology": entry.title,
        "url": entry.url,
        "downloaded": now.isoformat(timespec="seconds"),
        "bytes": target.stat().st_size,
        "sha256": digest.hexdigest(),
    }
    with atomic_file(record_of(target)) as temporary:
        temporary.write_text(json.dumps(record, indent=2) + "\n", "utf-8")
    return target


def record_of(downloaded: Path) -> Path:
    return downloaded.with_name(f"{downloaded.name}.download.json")


def _chunks(
    entry: Download, api_key: str | None, progress: Progress
) -> Generator[bytes, None, None]:
    task = f"Downloading {entry.title}"
    progress(task, 0, 0)
    try:
        with _opener().open(_request(entry, api_key), timeout=SECONDS_OF_SILENCE) as response:
            total, done = response.length or 0, 0
            while max(done, total) <= limits.MAX_FILE_BYTES and (chunk := response.read1(_CHUNK)):
                done += len(chunk)
                progress(task, done, total)
                yield chunk
    except urllib.error.HTTPError as error:
        error.close()
        cause = f"the server answered {error.code} ({http.client.responses.get(error.code, '?')})"
        if entry.needs_key and error.code in (401, 403):
            cause += f"; check your key at {entry.key_page}"
        raise _failed(entry, cause) from error
    except urllib.error.URLError as error:
        raise _failed(entry, f"the server could not be reached ({error.reason})") from error
    except TimeoutError as error:
        raise _failed(entry, "the server stopped answering") from error
    except (ValueError, http.client.InvalidURL) as error:
        raise _failed(entry, "the address is not valid") from error
    except (OSError, http.client.HTTPException) as error:
        raise _failed(entry, "the connection was cut") from error
    if max(done, total) > limits.MAX_FILE_BYTES:
        raise _failed(entry, f"it is past the limit of {limits.MAX_FILE_BYTES // limits.GIB} GiB")
    if done < total:
        raise _failed(entry, f"the connection was cut after {done:,} of {total:,} bytes")


def _request(entry: Download, api_key: str | None) -> urllib.request.Request:
    request = urllib.request.Request(entry.url, headers={"User-Agent": "Curator"})
    if entry.needs_key:
        key = (api_key or "").strip()
        if not re.fullmatch(r"[!-~]+", key):
            raise _failed(entry, f"it needs your own API key, which you get at {entry.key_page}")
        # Unredirected, so that the key never follows a redirect to another host.
        request.add_unredirected_header("Authorization", f"apikey token={key}")
    return request


def _opener() -> urllib.request.OpenerDirector:
    """Speaks HTTP and HTTPS alone, so that no redirect can lead to another protocol."""
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler(),
        urllib.request.HTTPHandler(),
        # The system's certificates: Python's own are missing on macOS and in bundles.
        urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)),
        urllib.request.HTTPRedirectHandler(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
        urllib.request.UnknownHandler(),
    ):
        opener.add_handler(handler)
    return opener


def _failed(entry: Download, cause: str) -> DownloadFailed:
    return DownloadFailed(f"{entry.title} could not be downloaded: {cause}. {entry.by_hand}")
