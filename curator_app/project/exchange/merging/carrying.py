"""Carrying the work on a paper to its fuller text. It comes as a colleague's work would."""

from __future__ import annotations

from collections.abc import Mapping

from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.project.decisions.history import answer_in_words
from curator_app.project.decisions.log import CARRY, new_provenance, record
from curator_app.project.decisions.replay import Past, replayed
from curator_app.project.exchange.merging.bringing import Pasts, Touched, bring_all, deed_steps
from curator_app.project.exchange.merging.other_copy import places_in
from curator_app.project.exchange.merging.outcome import Outcome
from curator_app.project.exchange.merging.pairing import Pairing, moves_to
from curator_app.project.exchange.merging.timeline import Timeline
from curator_app.project.exchange.merging.translation import Translation
from curator_app.project.storage import events
from curator_app.project.storage.mention_rows import mentions_by_id, mentions_of_documents
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import KINDS, Kind


def carry_work(project: Store, successors: Mapping[str, str], notices: Notices) -> None:
    """From texts that the last step replaced, by their present ids. One undo takes back both."""
    timeline = Timeline(events.all_events(project))
    pairing, unplaced = Pairing(dict(successors), new=set(successors.values())), {}
    for old, states in mentions_of_documents(project, successors).items():
        new, places = successors[old], places_in(project, timeline, old)
        pairing.moves[old] = moves = moves_to(project.document(old), places, project.text(new))
        left = [s for s in states if s.present and places[s.spans] and s.spans not in moves]
        unplaced[new] = [state.id for state in left]
        for state in left:
            notices.set_aside(
                f"{excerpt(state.text)} ({answer_in_words(project, state)}) has no sure place in "
                f"the fuller text of {new}. The project keeps it with the earlier text, but "
                "exports leave it out. Mark it in the new text if it is there.",
                project.document(new).source,
            )
    details = {"unplaced": {id: left for id, left in unplaced.items() if left}}
    edits = Outcome(project, (), carry_history(project, timeline, pairing), (), ()).edits(details)
    summary = f"Carried the work on {counted(len(successors), 'paper')} to the fuller text"
    record(project, new_provenance(project), CARRY, summary, edits, details, even_if_empty=True)


def carry_history(project: Store, timeline: Timeline, pairing: Pairing) -> Touched:
    """Give the new texts the mentions of the old, and their past. The finder will search afresh."""
    translation = Translation(project, project, pairing)
    pasts: dict[Kind, Pasts] = {}
    for kind, described in KINDS.items():
        states = described.read(project, None).values() if pairing.ids else ()
        held = (state for state in states if getattr(state, "document", state.id) in pairing.ids)
        pasts[kind] = translation.pasts(
            {
                id: _without_hidden(past)
                for id, past in replayed(project, kind, held).items()
                if getattr(past.now, "origin", "") != "finder" or deed_steps(past, timeline)
            }
        )
    return bring_all(project, project, pasts, timeline, pairing)


def unplaced_mentions(project: Store) -> dict[str, list[MentionState]]:
    """By document, those that were worked on in an earlier text and have no place in this one."""
    unplaced: dict[str, list[MentionState]] = {}
    for event in events.events_in_force(project, CARRY):
        for document, ids in event.details["unplaced"].items():
            unplaced.setdefault(document, []).extend(mentions_by_id(project, ids).values())
    return unplaced


def _without_hidden(past: Past) -> Past:
    """What a blind copy hides stays hidden."""
    hidden = past.hidden_until
    return past._replace(steps=[step for step in past.steps if step.event.number > hidden])
