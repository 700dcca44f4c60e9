"""Fetching a published ontology. Nothing else in this package uses the network."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from curator_app.errors import CuratorError, InputError
from curator_app.files import limits
from curator_app.files.atomic import atomic_file
from curator_app.files.http import SECONDS_OF_SILENCE, cause_of, http_client
from curator_app.locations import data_folder, shipped_resources
from curator_app.ontology.opening import open_ontology
from curator_app.ontology.organisms import Organism, known_organisms, required_organism
from curator_app.progress import Progress, silent

OBO_FOUNDRY = "http://purl.obolibrary.org/obo/{}.owl"
REGISTRY = "https://obofoundry.org/registry/ontologies.jsonld"
_GENE_INFO = "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/{}.gene_info.gz"
_UNIPROT = (
    "https://rest.uniprot.org/uniprotkb/stream?compressed=true&format=tsv"
    "&fields=accession,id,protein_name,gene_names,organism_name,organism_id"
    "&query=reviewed:true+AND+taxonomy_id:{}"
)
_ORGANISMS_LISTED = 8


@dataclass(frozen=True)
class Download:
    """An ontology that can be downloaded."""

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
        """What to do when the download fails."""
        return (
            f"To fetch it by hand, open {self.page or self.url} in a browser, save the file, "
            "and give Curator that file as the ontology."
        )


class DownloadFailed(CuratorError):
    """Its message has the cause, and how to fetch the file by hand."""


class _NotPublished(DownloadFailed):
    """The server has no file at that address."""


def catalogue() -> list[Download]:
    """The ontologies that Curator offers by name."""
    entries = json.loads((shipped_resources() / "downloads.json").read_text("utf-8"))
    organisms = list(dict.fromkeys(known_organisms().values()))[:_ORGANISMS_LISTED]
    genes = [*map(_genes_of, organisms), _proteins_of(organisms[0])]
    return [*(Download(**entry) for entry in entries), *genes]


def find_download(key: str) -> Download:
    """The entry of the catalogue, or else the OBO Foundry ontology of that name."""
    key = key.strip().lower().removesuffix(".obo").removesuffix(".owl")
    listed = {entry.key: entry for entry in catalogue()}
    if key in listed:
        return listed[key]
    kind, _, species = key.partition("-")
    if species and kind in ("genes", "proteins"):
        return (_genes_of if kind == "genes" else _proteins_of)(required_organism(species))
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,40}", key):
        raise CuratorError(
            f"{key!r} names no ontology. Give one of {', '.join(listed)}, "
            "or the short name of another OBO Foundry ontology, such as po."
        )
    return Download(key, key.upper(), "From the OBO Foundry", OBO_FOUNDRY.format(key), f"{key}.owl")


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
    An OBO Foundry ontology comes as OBO, which is quicker to read, if it keeps that file current.
    """
    if entry.url == OBO_FOUNDRY.format(entry.key) and _lists_obo_file(entry, progress):
        entry = _with_ending(entry, ".obo")
    try:
        return _fetch(entry, folder, api_key, progress)
    except _NotPublished:
        if not entry.url.endswith(".obo"):
            raise
    return _fetch(_with_ending(entry, ".owl"), folder, api_key, progress)


def record_of(downloaded: Path) -> Path:
    """The file that says where and when an ontology was downloaded."""
    return downloaded.with_name(f"{downloaded.name}.download.json")


def _genes_of(organism: Organism) -> Download:
    if not organism.ncbi_file:
        raise CuratorError(
            f"NCBI has no file for {organism.title} alone. Fetch {_GENE_INFO.format('All_Data')} "
            f"in a browser, and give it as the ontology with --species {organism.taxon}."
        )
    return Download(
        f"genes-{_key_of(organism)}",
        f"NCBI Gene, {organism.title}",
        f"The genes of {organism.name}",
        _GENE_INFO.format(organism.ncbi_file),
        f"{organism.ncbi_file.partition('/')[2]}.gene_info.gz",
    )


def _proteins_of(organism: Organism) -> Download:
    key = f"proteins-{_key_of(organism)}"
    about = f"The reviewed proteins of {organism.name or organism.title}"
    url = _UNIPROT.format(organism.taxon)
    return Download(key, f"UniProt, {organism.title}", about, url, f"{key}.tsv.gz")


def _key_of(organism: Organism) -> str:
    return organism.title.lower().replace(" ", "-")


def _with_ending(entry: Download, ending: str) -> Download:
    url, file = (name.rpartition(".")[0] + ending for name in (entry.url, entry.file))
    return replace(entry, url=url, file=file)


def _lists_obo_file(entry: Download, progress: Progress) -> bool:
    """An address that the registry does not list may serve a file that is years old."""
    try:
        registry = json.loads(b"".join(_chunks(replace(entry, url=REGISTRY), None, progress)))
        listed = (ontology.get("products", ()) for ontology in registry["ontologies"])
        return any(file.get("id") == f"{entry.key}.obo" for files in listed for file in files)
    except (DownloadFailed, ValueError, LookupError, TypeError, AttributeError):
        return False  # every member of the Foundry keeps its OWL file current


def _fetch(entry: Download, folder: Path | None, api_key: str | None, progress: Progress) -> Path:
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


def _chunks(
    entry: Download, api_key: str | None, progress: Progress
) -> Generator[bytes, None, None]:
    import httpx

    task = f"Downloading {entry.title}"
    progress(task, 0, 0)
    # The bytes as published, so that the checksum is that of the publisher's file.
    headers = {"Accept-Encoding": "identity"} | _authorization(entry, api_key)
    total = done = 0
    try:
        with http_client(SECONDS_OF_SILENCE) as client:
            # The key is for the first address alone, wherever a redirect leads.
            client.event_hooks["response"] = [
                lambda answered: answered.request.headers.pop("Authorization", None)
            ]
            with client.stream("GET", entry.url, headers=headers) as response:
                response.raise_for_status()
                total = int(response.headers.get("Content-Length", 0))
                _check_size(entry, total)
                for chunk in response.iter_raw():
                    _check_size(entry, done := done + len(chunk))
                    progress(task, done, total)
                    yield chunk
    except httpx.HTTPStatusError as error:
        status, cause = error.response.status_code, cause_of(error)
        if entry.needs_key and status in (401, 403):
            cause += f"; check your key at {entry.key_page}"
        failure = _failed(entry, cause)
        raise (_NotPublished(str(failure)) if status in (403, 404, 410) else failure) from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        how_far = f" after {done:,} of {total:,} bytes" if total else ""
        raise _failed(entry, cause_of(error) + how_far) from error
    except ValueError as error:  # such as a host's name with an empty part
        raise _failed(entry, "the address is not valid") from error


def _check_size(entry: Download, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise _failed(entry, f"it is past the limit of {limits.MAX_FILE_BYTES // limits.GIB} GiB")


def _authorization(entry: Download, api_key: str | None) -> dict[str, str]:
    if not entry.needs_key:
        return {}
    key = (api_key or "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise _failed(entry, f"it needs your own API key, which you get at {entry.key_page}")
    return {"Authorization": f"apikey token={key}"}


def _failed(entry: Download, cause: str) -> DownloadFailed:
    return DownloadFailed(f"{entry.title} could not be downloaded: {cause}. {entry.by_hand}")
