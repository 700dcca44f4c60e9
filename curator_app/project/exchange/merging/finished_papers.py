"""What a curator says by finishing a paper: whatever they left unmarked is no mention."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from curator_app.project.decisions.replay import Past, Step
from curator_app.project.exchange.merging.rule import Rule
from curator_app.project.storage.events import Event

MARKED = "marked"
"""In the details of a merged `finish`: the mentions that its papers had, besides the files' own."""


def finishings(rule: Rule, document: Past) -> list[Event]:
    """The events by which it was finished, and not marked as unfinished again."""
    deeds = [deed for deed in rule.deeds(document) if deed.changes("finished")]
    return [
        deed.event
        for deed in deeds
        if deed.after.finished and not any(rule.overrules(d.event, deed.event) for d in deeds)
    ]


def was_marked(mention: Past, finishing: Event) -> bool:
    """Whether the reader had it before them. A merge of an older format did not note that."""
    if mention.now.origin == "file":
        return True
    if not finishing.merged:
        return bool(mention.at(finishing).present)
    return MARKED not in finishing.details or mention.now.id in finishing.details[MARKED]


def omissions(rule: Rule, mention: Past, finished: Sequence[Event]) -> Iterable[Step]:
    """A deed for each reader who lacked a mention that another, working beside them, had."""
    saw = rule.timeline.saw
    markers = [event for event in finished if was_marked(mention, event)]
    for event in finished:
        beside = any(not saw(event, other) and not saw(other, event) for other in markers)
        if beside and event not in markers:
            signed = {"curator": event.curator, "time": event.time, "event": event.id}
            unmarked = mention.first._replace(status="not-an-entity", **signed)
            yield Step(event, mention.first, unmarked)
