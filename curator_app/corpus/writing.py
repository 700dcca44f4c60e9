"""Exports: each appears whole or not at all, and says what its format could not hold."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from curator_app.corpus import destinations
from curator_app.corpus.formats import jsonl, sheet
from curator_app.corpus.formats.bioc import json_format as bioc_json
from curator_app.corpus.formats.bioc import reader as bioc
from curator_app.corpus.formats.bioc import xml_format as bioc_xml
from curator_app.corpus.formats.pubtator import reader as pubtator
from curator_app.corpus.formats.pubtator import writer as pubtator_writer
from curator_app.corpus.formats.standoff import bionlp, brat
from curator_app.corpus.formats.standoff import reader as standoff
from curator_app.corpus.formats.stated import count_stated
from curator_app.corpus.losses import Losses
from curator_app.corpus.model import Document, Mention
from curator_app.errors import CuratorError, InputError
from curator_app.notices import Notices


@dataclass(frozen=True)
class ExportFormat:
    """A format that documents can be written in, and what it can hold."""

    title: str
    suffix: str
    """Empty for a format that is a folder."""
    write: Callable[[Sequence[Document], Path, Losses], None]
    extras_key: str
    lists_mentions: bool = False
    """It has a row for each mention, with its status, and does not hold whole texts."""
    holds_comments: bool = True
    holds_matches: bool = True
    holds_papers: bool = False
    """It keeps a paper's sections and bibliographic ids."""

    @property
    def is_folder(self) -> bool:
        return not self.suffix


def _table(title: str, name: str) -> ExportFormat:
    write = partial(sheet.write, name)
    return ExportFormat(title, f".{name}", write, sheet.KEY, lists_mentions=True)


EXPORT_FORMATS = {
    "pubtator": ExportFormat(
        "PubTator",
        ".txt",
        pubtator_writer.write,
        pubtator.KEY,
        holds_comments=False,
        holds_matches=False,
    ),
    "brat": ExportFormat("brat", "", brat.write, standoff.KEY),
    "bionlp": ExportFormat("BioNLP-ST", "", bionlp.write, standoff.KEY),
    "bioc-xml": ExportFormat("BioC XML", ".xml", bioc_xml.write, bioc.KEY, holds_papers=True),
    "bioc-json": ExportFormat("BioC JSON", ".json", bioc_json.write, bioc.KEY, holds_papers=True),
    "tsv": _table("TSV", "tsv"),
    "csv": _table("CSV", "csv"),
    "xlsx": _table("Excel workbook", "xlsx"),
    "jsonl": ExportFormat("JSON Lines", ".jsonl", jsonl.write, "", lists_mentions=True),
}


def write_documents(
    documents: Iterable[Document],
    out: str | os.PathLike[str],
    format: str,
    *,
    notices: Notices | None = None,
    overwrite: bool = False,
    inputs: Iterable[str | os.PathLike[str]] = (),
) -> None:
    """Write one of `EXPORT_FORMATS`; `notices` gets what it cannot hold.

    Without `overwrite`, raises `WouldOverwrite` rather than replace a document's source, one of
    the further `inputs`, or anything else that is not an untouched earlier export.
    """
    if format not in EXPORT_FORMATS:
        raise CuratorError(f"There is no format {format}. Choose {', '.join(EXPORT_FORMATS)}.")
    chosen, path, losses = EXPORT_FORMATS[format], Path(out), Losses()
    fitted = [_fitted(document, chosen, losses) for document in documents]
    sources = [*(document.source for document in fitted), *map(str, inputs)]
    try:
        exported = destinations.exported_folder if chosen.is_folder else destinations.exported_file
        with exported(path, sources, overwrite) as temporary:
            chosen.write(fitted, temporary, losses)
    except OSError as error:
        raise InputError(path, f"cannot be used ({error.strerror}). Choose another.") from error
    if notices is not None:
        losses.report(notices, out)


def _fitted(document: Document, chosen: ExportFormat, losses: Losses) -> Document:
    """The document less what the format has no place for, which is counted."""

    def left_out(what: str, count: int) -> None:
        losses.add(f"left out {what}, which {chosen.title} cannot hold", document, count)

    for key, kept in document.extras.items():
        if key != chosen.extras_key:
            for what, count in kept.get("holds", {}).items():
                if what == "relations" and (document.statements or document.denied):
                    count -= count_stated(document, key)
                losses.add(
                    f"left out {what}, which are kept only in their own format", document, count
                )
    if chosen.lists_mentions:
        left_out("relations", len(document.statements))
        left_out("documents with no mention to export", not document.mentions)
        return document
    mentions = tuple(
        mention
        for mention in document.mentions
        if not (mention.curation and mention.curation.status == "not-an-entity")
    )
    curations = [mention.curation for mention in mentions if mention.curation]
    if chosen.holds_comments:
        mentions = tuple(map(_with_doubt_in_comment, mentions))
    left_out("spans that are not an entity", len(document.mentions) - len(mentions))
    left_out("rejected proposals", sum(len(mention.rejected) for mention in mentions))
    left_out("flags", sum(curation.flagged for curation in curations))
    if not chosen.holds_comments:
        left_out("comments", sum(bool(curation.comment) for curation in curations))
    if not chosen.holds_matches:
        left_out("marks of matches that are not exact", sum(m.match != "exact" for m in mentions))
    if not chosen.holds_papers and chosen.extras_key not in document.extras:
        cited = document.citation
        left_out("the sections of papers", len(document.sections) > 2)
        left_out("bibliographic ids", len({cited.pmid, cited.pmcid, cited.doi} - {"", document.id}))
    return replace(document, mentions=mentions)


def _with_doubt_in_comment(mention: Mention) -> Mention:
    if not (curation := mention.curation) or not curation.unsettled:
        return mention
    comment = f"Unsettled: {curation.unsettled}. {curation.comment}".strip()
    return replace(mention, curation=replace(curation, comment=comment))
