"""Correcting what a paper is: its title, year, journal and ids. It is one undo step."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from curator_app.corpus.literature.paper_ids import ids_of, parse_paper_ids
from curator_app.corpus.literature.same_paper import same_paper
from curator_app.errors import CuratorError
from curator_app.project.decisions.documents import present_documents
from curator_app.project.decisions.log import ActionResult, new_provenance, record
from curator_app.project.decisions.revising import checked_text
from curator_app.project.storage.documents import citations
from curator_app.project.storage.store import Store

CITED = {
    "title": "Title", "year": "Year", "journal": "Journal",
    "pmid": "PMID", "pmcid": "PMCID", "doi": "DOI",
}  # fmt: skip
"""The fields that can be corrected, with their names for the user."""
_LONGEST = 1_000


def correct_citation(project: Store, document: str, typed: Mapping[str, str]) -> ActionResult:
    """An empty text clears a field. The document keeps its own id, and its text."""
    with project.transaction():
        (state,) = present_documents(project, [document])
        others = citations(project)
        held = others.pop(document)
        values = {name: _value(name, text) for name, text in typed.items()}
        news = {name: value for name, value in values.items() if value != getattr(held, name)}
        corrected = replace(held, **news)  # type: ignore[arg-type]
        for id, cited in others.items() if ids_of(corrected) != ids_of(held) else ():
            if same_paper(corrected, cited):
                raise CuratorError(
                    f"That is the paper {id}, which the project has already. Remove one of the "
                    "two, or attach this one's file to the other."
                )
        after = state._replace(corrections=tuple((dict(state.corrections) | news).items()))
        summary = f"Corrected the {', '.join(news)} of {document}"
        change = record(project, new_provenance(project), "correct", summary, [(state, after)])
        return replace(change, needs_reload=bool(change))


def _value(name: str, text: str) -> str | int | None:
    text = " ".join(checked_text(text, CITED[name], _LONGEST).split())
    if name == "year":
        if text and not (text.isascii() and text.isdigit() and len(text) == 4):
            raise CuratorError(f"A year has four digits, such as 2024, and {text} does not.")
        return int(text) if text else None
    if name in ("title", "journal") or not text:
        return text
    prefix = "PMC" if name == "pmcid" and text.isdigit() else ""
    ids = [value for kind, value in parse_paper_ids(prefix + text)[0] if kind == name]
    if len(ids) != 1:
        raise CuratorError(f"{text} is no {CITED[name]}.")
    return ids[0]
