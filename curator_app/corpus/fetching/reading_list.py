"""Where files and fetching meet: the ids that a file lists, and papers that come both ways."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from curator_app.corpus.literature import paper_table
from curator_app.corpus.literature.paper_ids import ids_of, parse_paper_ids
from curator_app.corpus.literature.same_paper import without_repeated_papers
from curator_app.corpus.model import Document
from curator_app.corpus.reading import read_documents
from curator_app.corpus.repeats import without_repeats
from curator_app.errors import InputError
from curator_app.files.sources import Source, open_sources
from curator_app.files.text import decode
from curator_app.notices import Notices
from curator_app.progress import Progress, silent

_LONGEST_LIST_BYTES = 1 << 22


def listed_ids(path: Path, notices: Notices) -> str:
    """One to a line, from a plain list, a table with a column of ids, or a file of papers."""
    with open_sources(path) as sources:
        if len(sources) == 1:
            text = decode(sources[0].head(_LONGEST_LIST_BYTES))
            ids, others = parse_paper_ids(text)
            if ids and not others and "," not in text and "\t" not in text:
                return decode(sources[0].read_bytes())
            if (in_table := paper_table.listed_ids(sources[0], notices)) is not None:
                return "\n".join(in_table)
            if len(ids) > 2 * len(others):
                return decode(sources[0].read_bytes())
    cited = {paper.id: ids_of(paper.citation) for paper in read_documents([path])}
    if not any(cited.values()):
        raise InputError(path, "lists no PMIDs, PMCIDs or DOIs.")
    if unknown := [name for name, ids in cited.items() if not ids]:
        notices.set_aside(f"set aside what has no PMID, PMCID or DOI: {', '.join(unknown)}", path)
    return "\n".join(ids[0].value for ids in cited.values() if ids)


def read_with_fetched(
    paths: Sequence[Path],
    fetched: Sequence[Document],
    *,
    notices: Notices,
    progress: Progress = silent,
) -> list[Document]:
    """The documents under `paths` and the papers that were fetched, each paper once."""
    read = read_documents(paths, notices=notices, progress=progress)
    if not fetched:
        return read
    nowhere = Source("", "", 0, b"")
    papers = without_repeated_papers(((nowhere, paper) for paper in (*read, *fetched)), notices)
    return without_repeats(papers, notices, keep_repeats=False)
