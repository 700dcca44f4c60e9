"""Screening: saying which papers belong in the work, and why the others do not."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import get_args

from curator_app.corpus.sheets.model import place_of
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.project.decisions.documents import present_documents
from curator_app.project.decisions.log import (
    ActionResult,
    new_provenance,
    record,
    with_their_mentions,
)
from curator_app.project.decisions.revising import checked_text
from curator_app.project.storage.documents import (
    DocumentState,
    Screening,
    document_states,
    reasons_in_use,
)
from curator_app.project.storage.sheet_rows import table_ids
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import changed

SCREEN = "screen"
LONGEST_REASON = 500
SCREENINGS: tuple[Screening, ...] = get_args(Screening)

_SUMMARIES = {
    "included": "Included {}",
    "excluded": "Excluded {}",
    "maybe": "Marked {} as maybe",
    "unscreened": "Marked {} as unscreened",
}


def screen_papers(
    project: Store, papers: Sequence[str], screening: str, reason: str | None = None
) -> ActionResult:
    """One undo step, which settles any disagreement. An excluded paper keeps its decisions.

    Without a `reason`, a paper that is screened so already keeps the one that it has.
    """
    if screening not in SCREENINGS:
        choices = "included, excluded, maybe or unscreened"
        raise CuratorError(f"A paper is screened as {choices}, not as {screening}.")
    if reason:
        reason = " ".join(checked_text(reason, "A reason", LONGEST_REASON).split())
    if reason and screening == "unscreened":
        raise CuratorError("An unscreened paper has no reason. Leave the reason out.")
    with project.transaction():
        states = present_documents(project, papers)
        tables = table_ids(project)
        for row in (id for id in papers if id in tables or place_of(id)[0] in tables):
            raise CuratorError(f"{row} belongs to a sheet, and only papers are screened.")
        if reason:
            spelt = {given.casefold(): given for given in reasons_in_use(project, but=papers)}
            reason = spelt.get(reason.casefold(), reason)
        provenance = new_provenance(project)
        edits = []
        for state in states:
            kept = state.reason if state.screening == screening else ""
            said = {"screening": screening, "reason": kept if reason is None else reason}
            if (after := changed(state, {**said, "disputes": ()})) != state:
                edits.append((state, changed(after, provenance.signature)))
        named = f"the paper {edits[0][0].id}" if len(edits) == 1 else counted(len(edits), "paper")
        summary = _SUMMARIES[screening].format(named) + (f" ({reason})" if reason else "")
        result = record(project, provenance, SCREEN, summary, edits)
        return with_their_mentions(project, result, edits)


def screened_papers(project: Store) -> list[DocumentState]:
    """The present papers that somebody has screened, in the order of import."""
    return [s for s in document_states(project, screened=True).values() if s.present]


def screening_disagreements(project: Store) -> list[DocumentState]:
    """Each has the colleagues' answers in `disputes`. Screening it again settles that."""
    return [state for state in screened_papers(project) if state.disputes]


def reasons_given(states: Iterable[DocumentState]) -> list[str]:
    """In the order in which they were first given, so that each keeps its number."""
    timed = sorted((state.time, state.reason) for state in states if state.reason)
    return list(dict.fromkeys(reason for _, reason in timed))


def screening_in_words(state: DocumentState) -> str:
    """Who said what, with the answer that stands first."""
    said = state.screening + (state.reason and f" ({state.reason})")
    if not state.disputes:
        return said
    others = (f"{o.curator}: {o.status}" for o in state.disputes)
    return "; ".join((f"{state.curator}: {said}", *others))
