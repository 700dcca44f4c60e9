"""One or two sentences on what a queue holds, or why it is empty."""

from __future__ import annotations

from curator_app.files.text import counted
from curator_app.project import Store
from curator_app.project.decisions.audits import audits
from curator_app.review.queue import Queue
from curator_app.review.queue_index import QueueIndex

_WAITING = {
    "all": "{} open",
    "selection": "{} of the selection open",
    "conflicts": "{} decided in more than one way",
    "disagreements": "{} that a colleague decided otherwise",
    "release": "{} on concepts that are gone or have a new id",
}
_DONE = {
    "all": "Everything listed is decided",
    "selection": "Everything selected is decided",
    "conflicts": "No text is decided in two ways",
    "disagreements": "No disagreement with a colleague is left",
    "release": "No decision rests on an obsolete, merged or missing concept",
}


def queue_summary(index: QueueIndex, queue: Queue) -> str:
    """The sentence above the queue."""
    wanted = queue.filter
    if not index.states:
        if index.document_numbers:
            return "The documents have no mentions yet. Find some, or select text to add one"
        return "The project has no documents yet. Import some"
    noun = "mention" if queue.unit == "group" else queue.unit
    browsing = wanted.source == "all" and wanted.status != "open"
    if not len(queue) and (wanted.is_filtered or browsing):
        return f"No {noun} matches the filters"
    if wanted.source == "audit":
        return _audit_summary(index.project)
    share = wanted.share_among(index.shares)
    if waiting := queue.waiting:
        told = _WAITING[wanted.source].format(counted(waiting, queue.unit))
        return f"{told} in {share}’s share" if share else told
    if browsing:
        return f"{counted(queue.units, queue.unit)}, all decided"
    if share and wanted.lists_what_is_open:
        return "Your share is decided. Send this file back to whoever shared out the work"
    if wanted.source == "all" and index.decided == index.total:
        return f"Every {noun} is decided. Read the report, or export"
    return _DONE[wanted.source]


def _audit_summary(project: Store) -> str:
    drawn = audits(project)
    if not drawn:
        return "Nothing to audit. A bulk accept draws a sample to check"
    audit = next((audit for audit in drawn if audit.checked < audit.drawn), drawn[-1])
    sample = f"{audit.drawn:,} drawn from {counted(audit.population, 'bulk accept')}"
    if audit.checked < audit.drawn:
        return f"Audit: {audit.checked:,} checked of {sample}; {audit.wrong:,} wrong so far"
    if audit.complete:
        wrong = f"{audit.wrong:,} wrong of all {counted(audit.population, 'bulk accept')}"
        return f"Audit: {wrong}. The error rate is {audit.error_rate:.1%}"
    return (
        f"Audit: {audit.wrong:,} wrong of {sample}. The error rate is {audit.error_rate:.1%}, "
        f"and at most {audit.upper_bound:.1%} with 95% confidence"
    )
