"""What a curator does to statements. Each function is one transaction and one undo step.

They take a statement as it is listed, so a verdict keeps the evidence, the negation and the score
that were on screen. `shown` is what the screen proposes for open mentions.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from curator_app.corpus.model import Span
from curator_app.errors import CuratorError
from curator_app.files.text import counted, excerpt
from curator_app.project.decisions.actions import accept_each
from curator_app.project.decisions.documents import present_documents
from curator_app.project.decisions.log import WITH_NEXT, ActionResult, record
from curator_app.project.decisions.verdicts import OnScreen
from curator_app.project.statements.drafts import Draft
from curator_app.project.statements.grounds import Answers, grounds_of, sentences_of
from curator_app.project.statements.listing import ListedStatement
from curator_app.project.statements.relations import relation_named
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.rankings import MethodRanking
from curator_app.project.storage.statements import StatementState
from curator_app.project.storage.store import Store


def accept(
    project: Store,
    statement: ListedStatement,
    *,
    negated: bool | None = None,
    with_mentions: bool = False,
    shown: OnScreen = None,
) -> ActionResult:
    """`with_mentions` also accepts those of its two `ends_of` that are open."""
    negated = statement.negated if negated is None else negated
    with project.transaction():
        draft = _draft(project, statement.state.document, shown)
        state = draft.judged(draft.taken(statement), "accepted", negated)
        pair = draft.grounds.nearest_pair(state) if with_mentions else None
        return _accepted(draft, state, pair or (), "accept-statement", "Accepted", shown)


def negate(
    project: Store,
    statement: ListedStatement,
    *,
    with_mentions: bool = False,
    shown: OnScreen = None,
) -> ActionResult:
    """Accept it as denied by the paper or, if it is listed as denied, as asserted."""
    negated = not statement.negated
    return accept(project, statement, negated=negated, with_mentions=with_mentions, shown=shown)


def reject(project: Store, statements: Sequence[ListedStatement]) -> ActionResult:
    """Say that a paper neither makes nor denies these statements."""
    with project.transaction():
        draft = Draft(project, {statement.state.document for statement in statements})
        for statement in statements:
            draft.judged(draft.taken(statement), "rejected")
        what = excerpt(str(statements[0])) if len(statements) == 1 else ""
        return _record(
            draft, "reject-statement", f"Rejected {what or counted(len(statements), 'statement')}"
        )


def reopen(project: Store, statement: ListedStatement) -> ActionResult:
    """Take back the verdict. Its evidence, flag and comment stay."""
    with project.transaction():
        draft = _draft(project, statement.state.document)
        if (state := draft.held(statement.id)) and state.decided:
            draft.judged(state, "open")
        return _record(draft, "reopen-statement", f"Reopened {excerpt(str(statement))}")


def change_relation(
    project: Store,
    statement: ListedStatement,
    relation: str,
    *,
    with_mentions: bool = False,
    shown: OnScreen = None,
    as_listed: Sequence[ListedStatement] = (),
) -> ActionResult:
    """Reject it, and accept the same two concepts in another relation.

    The new one keeps the score that it has among those `as_listed`.
    """
    with project.transaction():
        draft = _draft(project, statement.state.document, shown)
        ends = statement.subject, statement.object
        new = draft.made(
            statement.state.document,
            relation_named(draft.relations, relation),
            *((end.type, end.id) for end in ends),
            as_listed=as_listed,
        )
        if new.id == statement.id:
            return ActionResult()
        draft.judged(draft.taken(statement), "rejected")
        new = new._replace(evidence=statement.evidence or new.evidence)
        state = draft.judged(new, "accepted", statement.negated)
        pair = draft.grounds.nearest_pair(state) if with_mentions else None
        return _accepted(draft, state, pair or (), "change-relation", "Changed to", shown)


def add_statement(
    project: Store,
    relation: str,
    subject: str,
    object: str,
    *,
    negated: bool = False,
    shown: OnScreen = None,
    as_listed: Sequence[ListedStatement] = (),
) -> ActionResult:
    """Accept that two mentions, by id, are related. An open one is accepted as it is proposed.

    They may come in either order, if their types tell. Mentions with several concepts make a
    statement for each pair.
    """
    with project.transaction():
        first, second = pair = project.mention(subject), project.mention(object)
        if first.document != second.document or subject == object or first.is_value:
            raise CuratorError("Choose two different mentions of one paper.")
        draft = _draft(project, first.document, shown)
        chosen = relation_named(draft.relations, relation)
        subjects, objects = (_concepts_of(draft, mention) for mention in pair)
        evidence = sentences_of(project.text(first.document), pair)
        for ends in ((one, other) for one in subjects for other in objects):
            new = draft.made(first.document, chosen, *ends, as_listed=as_listed)
            earlier = new.evidence if new.status == "accepted" else ()
            new = new._replace(evidence=tuple(dict.fromkeys(earlier + evidence)))
            state = draft.judged(new, "accepted", negated)
        return _accepted(draft, state, pair, "add-statement", "Added", shown)


def choose_evidence(
    project: Store, statement: ListedStatement, evidence: Sequence[Span]
) -> ActionResult:
    """Put these stretches of the paper's text in the place of its evidence."""
    with project.transaction():
        draft, text = (
            _draft(project, statement.state.document),
            project.text(statement.state.document),
        )
        spans = tuple(dict.fromkeys((start, end) for start, end in evidence))
        if not spans or not all(0 <= a < b <= len(text) and text[a:b].strip() for a, b in spans):
            raise CuratorError("Select some of the paper's text as evidence.")
        state = draft.taken(statement)._replace(evidence=spans)
        # To find its mentions anew would hide that an unsupported one waits for a verdict.
        draft.put(state if statement.unsettled == "unsupported" else draft.anchored(state))
        return _record(draft, "evidence", f"Chose the evidence for {excerpt(str(statement))}")


def flag(project: Store, statement: ListedStatement, flagged: bool = True) -> ActionResult:
    """Mark it for a second look, or take the mark away."""
    with project.transaction():
        draft = _draft(project, statement.state.document)
        if flagged or draft.held(statement.id):
            draft.put(draft.taken(statement)._replace(flagged=flagged))
        verb = "Flagged" if flagged else "Unflagged"
        return _record(draft, "flag-statement", f"{verb} {excerpt(str(statement))}")


def comment(project: Store, statement: ListedStatement, text: str) -> ActionResult:
    """An empty text removes the comment; the log keeps every earlier one."""
    with project.transaction():
        draft = _draft(project, statement.state.document)
        if text or draft.held(statement.id):
            draft.put(draft.taken(statement)._replace(comment=text))
        verb = "Commented on" if text else "Removed the comment from"
        return _record(draft, "comment-statement", f"{verb} {excerpt(str(statement))}")


def ends_of(
    project: Store, statement: ListedStatement, sentence: Span | None = None, shown: OnScreen = None
) -> tuple[MentionState, ...]:
    """The two mentions to highlight, subject first: the nearest in `sentence` or its evidence."""
    document = statement.state.document
    grounds = grounds_of(project, [document], _answers(shown))[document]
    pair = grounds.nearest_pair(statement.state, [sentence] if sentence else statement.evidence)
    return (pair or ())[:: 1 if statement.subject.id == statement.state.subject else -1]


def _draft(project: Store, document: str, shown: OnScreen = None) -> Draft:
    present_documents(project, [document])
    return Draft(project, [document], _answers(shown))


def _answers(shown: OnScreen) -> Answers:
    by_mention = {} if shown is None or isinstance(shown, MethodRanking) else shown
    return {id: ranked.ranking.predicted for id, ranked in by_mention.items()}


def _concepts_of(draft: Draft, mention: MentionState) -> list[tuple[str, str]]:
    if not (concepts := draft.grounds.concepts.get(mention.id)):
        raise CuratorError(f"{excerpt(mention.text)} has no concept. Give it one first.")
    return [(mention.type, concept) for concept in concepts]


def _accepted(
    draft: Draft,
    state: StatementState,
    mentions: Sequence[MentionState],
    action: str,
    verb: str,
    shown: OnScreen,
) -> ActionResult:
    """Record the draft, and accept the open ones of `mentions` in the same undo step."""
    project, concepts = draft.project, draft.grounds.concepts
    answers = {mention.id: concepts[mention.id] for mention in mentions if not mention.decided}
    draft.rest_on(mentions)
    summary = f"{verb} {excerpt(draft.in_words(state))}"
    summary += f", with {counted(len(answers), 'mention')}" if answers else ""
    result = _record(draft, action, summary, with_next=bool(answers))
    if not answers:
        return result
    both = result.then(accept_each(project, answers, how="single", shown=shown))
    return replace(both, summary=summary, action=action)


def _record(draft: Draft, action: str, summary: str, *, with_next: bool = False) -> ActionResult:
    details = {WITH_NEXT: True} if with_next else None
    return record(draft.project, draft.provenance, action, summary, draft.edits(), details)
