"""The keys that screen a paper and open the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from curator_app.files.text import counted, excerpt
from curator_app.project import Screening
from curator_app.project.decisions.screening import screen_papers
from curator_app.review.deciding.next_screen import stay
from curator_app.review.documents.navigator import DocumentNavigator
from curator_app.review.redraw import Redraw


def screen(
    navigator: DocumentNavigator,
    papers: Sequence[str],
    screening: Screening,
    reason: str | None = None,
) -> Redraw:
    """One undo step. Without a `reason`, a paper that is screened so already keeps its own.

    It asks first where several papers, or decisions, would be excluded by one key.
    """
    if not papers:
        return Redraw(navigator.summary())
    documents = navigator.documents
    decided = sum(documents.describe(paper).decided for paper in papers)
    if screening != "excluded" or not (papers[1:] or decided):
        return _screen(navigator, papers, screening, reason)
    what = counted(len(papers), "paper") if papers[1:] else "this paper"
    return Redraw(
        heading=f"Exclude {what}?",
        question=f"The mentions of {what}, with {counted(decided, 'decision')}, will leave the "
        "queue and the exports. Nothing is lost: including a paper brings its mentions back.",
        verb="Exclude",
        on_yes=lambda: _screen(navigator, papers, screening, reason),
    )


def _screen(
    navigator: DocumentNavigator, papers: Sequence[str], screening: Screening, reason: str | None
) -> Redraw:
    documents, shown = navigator.documents, navigator.document
    was_unscreened = not documents.state(papers[-1]).decided
    change = screen_papers(navigator.index.project, papers, screening, reason)
    redraw = stay(navigator, change) if change else Redraw(f"This was {screening} already")
    if change and not papers[1:]:  # it leaves the screen, and its id would remind nobody of it
        title = excerpt(documents.describe(papers[0]).title)
        redraw = replace(redraw, message=redraw.message.replace(f"the paper {papers[0]}", title, 1))
    following = documents.next_to_screen(papers[-1], unscreened=was_unscreened)
    if screening == "unscreened":
        following = None
    elif following is None:
        ended = "Every listed paper is screened" if was_unscreened else "The list ends here"
        redraw = replace(redraw, message=f"{redraw.message}. {ended}")
    navigator.open_document(following or shown)
    return replace(redraw, queue=True, group=True, choices=True)
