"""The key that accepts the ticked rows of a paper's checklist."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from curator_app.files.text import counted
from curator_app.project import Link, MethodRanking
from curator_app.project.decisions import actions
from curator_app.review.deciding.next_screen import move_on
from curator_app.review.documents.navigator import DocumentNavigator
from curator_app.review.matches import likely_match
from curator_app.review.redraw import Redraw


def accept_ticked(navigator: DocumentNavigator, in_view: Iterable[int]) -> Redraw:
    """Accept the ticked ones of the rows that are on screen, as one undo step."""
    index, checklist = navigator.index, navigator.checklist
    if not (rows := checklist.ticked(in_view)):
        elsewhere = "Here are more ticked rows. Press again to accept them"
        return Redraw(elsewhere if checklist.ticked() else "No row is ticked")
    answers: dict[str, list[Link]] = {}
    shown: dict[str, MethodRanking] = {}
    labels: dict[str, str] = {}
    for ids in index.grouped(s for row in rows for s in checklist.acceptable(row)).values():
        states = index.members(ids)
        answer = checklist.answer_of(states[0])
        lead = states[ids.index(answer.lead) if answer.lead in ids else 0]
        ranking = navigator.rankings.ranking_of(lead)
        links = [Link("", id, likely_match(index, states, id, ranking)) for id in answer.concepts]
        answers.update(dict.fromkeys(ids, links))
        named = zip(answer.concepts, index.labels(answer.concepts, states[0].type), strict=True)
        labels.update((id, label) for id, label in named if label != id)
        if ranking:
            shown.update(dict.fromkeys(ids, ranking))
    change = actions.accept_each(
        index.project, answers, how="checklist", shown=shown, labels=labels
    )
    navigator.work_down_from(rows[0])
    message = f"Accepted {counted(len(rows), 'row')}, with {counted(len(answers), 'mention')}"
    return replace(move_on(navigator, change), message=message)
