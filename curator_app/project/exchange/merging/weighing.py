"""What one mention or document becomes, from ours, theirs, and the base that both began with."""

from __future__ import annotations

from collections.abc import Container, Sequence

from curator_app.project.storage.documents import DocumentState
from curator_app.project.storage.mentions import (
    DECISION_FIELDS,
    SHAPE_FIELDS,
    MentionState,
    Opinion,
    fields_of,
)


def with_their_decision(
    ours: MentionState,
    theirs: MentionState,
    base: MentionState,
    known: Container[str],
    their_events: Container[str],
    rivals: Container[str],
) -> MentionState:
    """A decision made here is never replaced, only disputed. Each colleague keeps one opinion.

    `known` are the events that this copy has, and `rivals` the keys of the type's ontologies.
    """
    # Two people may share a name, so a dispute gives way only to the copy that it came from.
    of_others = tuple(
        each
        for each in ours.disputes
        if each.curator != theirs.curator or (each.event and each.event not in their_events)
    )
    after = _weighed(ours, theirs, base, known, of_others, rivals)
    heard = {after.curator, *(opinion.curator for opinion in after.disputes)}
    others = (
        opinion
        for opinion in theirs.disputes
        if opinion not in base.disputes
        and opinion.curator not in heard
        and not _agree(after, opinion, rivals)
    )
    return after._replace(disputes=(*after.disputes, *others)) if after.decided else after


def with_their_correction(
    ours: MentionState, theirs: MentionState, others: Sequence[Opinion], rivals: Container[str]
) -> MentionState:
    """The colleague whose decision we hold has changed it, so `others` are weighed afresh."""
    return ours._replace(
        **fields_of(theirs, (*DECISION_FIELDS, "audit", "audited")),
        disputes=tuple(each for each in others if not _agree(theirs, each, rivals)),
    )


def with_their_shape(
    after: MentionState, ours: MentionState, theirs: MentionState, base: MentionState
) -> MentionState | None:
    """None if they changed its spans or type, and it was changed or decided here too."""
    if _shape(theirs) in (_shape(base), _shape(ours)):
        return after
    if _shape(ours) != _shape(base) or (ours.decided and ours.event != base.event):
        return None
    return after._replace(**fields_of(theirs, ("present", *SHAPE_FIELDS)))


def with_their_remarks(
    ours: MentionState, theirs: MentionState, base: MentionState
) -> MentionState:
    """Their rejections, flag and comment are added to ours."""
    dropped = {*base.rejected} - {*theirs.rejected} | {*ours.concepts}
    rejected = (*ours.rejected, *(id for id in theirs.rejected if id not in base.rejected))
    return ours._replace(
        rejected=tuple(id for id in dict.fromkeys(rejected) if id not in dropped),
        flagged=theirs.flagged if ours.flagged == base.flagged else ours.flagged,
        comment=_joined(ours.comment, theirs.comment, base.comment),
    )


def with_their_progress(
    ours: DocumentState, theirs: DocumentState, base: DocumentState
) -> DocumentState:
    """Whether a document is finished, and whose share it is."""
    dropped = set(base.assigned) - set(theirs.assigned)
    assigned = (*ours.assigned, *(name for name in theirs.assigned if name not in base.assigned))
    return ours._replace(
        finished=theirs.finished if ours.finished == base.finished else ours.finished,
        assigned=tuple(name for name in dict.fromkeys(assigned) if name not in dropped),
    )


def _weighed(
    ours: MentionState,
    theirs: MentionState,
    base: MentionState,
    known: Container[str],
    of_others: tuple[Opinion, ...],
    rivals: Container[str],
) -> MentionState:
    audit = fields_of(theirs, ("audit", "audited"))
    if _agree(ours, theirs, rivals):
        if theirs.event != base.event:
            ours = ours._replace(disputes=of_others)
        checked_there = theirs.audit and ours.how == "bulk" and ours.audit in ("", "drawn")
        return ours._replace(**audit) if checked_there else ours
    if theirs.event == base.event or theirs.event in known:
        return ours
    if not ours.decided:
        return ours._replace(**fields_of(theirs, DECISION_FIELDS), **audit)
    if not theirs.decided and ours.event != base.event:  # what they reopened is not what we hold
        return ours
    if theirs.audit == "wrong" and ours.how == "bulk":
        ours = ours._replace(**audit)
    return ours._replace(disputes=(*of_others, theirs.opinion))


def _agree(ours: MentionState, theirs: MentionState | Opinion, rivals: Container[str]) -> bool:
    """The same id in two of the type's ontologies is two concepts. Elsewhere it is one."""
    ontologies = {link.id: link.ontology for link in ours.links if link.ontology in rivals}
    return (
        ours.status == theirs.status
        and {(k.id, k.match) for k in ours.links} == {(k.id, k.match) for k in theirs.links}
        and all(
            ontologies.get(link.id, link.ontology) == link.ontology
            for link in theirs.links
            if link.ontology in rivals
        )
    )


def _shape(state: MentionState) -> object:
    return state.present, state.spans, state.type


def _joined(ours: str, theirs: str, base: str) -> str:
    if theirs == base:
        return ours
    if ours == base or ours in theirs:
        return theirs
    return ours if theirs in ours else f"{ours}\n{theirs}"
