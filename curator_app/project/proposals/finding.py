"""Suggesting mentions for a project's texts, from an ontology's names and earlier decisions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from curator_app.corpus.model import Document, Mention, Span
from curator_app.errors import CuratorError
from curator_app.progress import Progress, silent, tracked
from curator_app.project.ontologies.bindings import Binding, binding_for, list_bindings, ontology_of
from curator_app.project.storage.store import Project

UNNAMED_TYPE = "Entity"

FoundSpans = dict[str, list[tuple[tuple[Span, ...], str]]]
"""(spans, type) pairs by document, as `editing.add_mentions` takes them."""


def types_to_find(project: Project, asked: Sequence[str]) -> list[str]:
    """One type for each ontology: of those `asked`, or else the one that it serves most."""
    bindings, counts = list_bindings(project), Counter(project.mention_types())
    if not bindings:
        raise CuratorError("The project has no ontology. Add one with `curator ontology add`.")
    named = (type for binding in bindings for type in binding.types or [UNNAMED_TYPE])
    chosen: dict[Binding | None, str] = {}
    for type in asked or [*(type for type, _ in counts.most_common()), *named]:
        chosen.setdefault(binding_for(bindings, type), type)
    return [type for binding, type in chosen.items() if binding or asked]


def find_mentions(
    project: Project, type: str, *, everywhere: bool = False, progress: Progress = silent
) -> FoundSpans:
    """Search the documents with no mention for `type`'s ontology yet, or all. Nothing is added."""
    from curator_app.finding.dictionary import MentionFinder

    bindings = list_bindings(project)
    binding = binding_for(bindings, type)
    if binding is None:
        raise CuratorError(f"No ontology serves the type {type}. Add one, then find its mentions.")
    types = {name for name in project.mention_types() if binding_for(bindings, name) == binding}
    type = next((name for name in types if name.casefold() == type.casefold()), type)
    states = [state for state in project.mentions() if state.type in types]
    finder = MentionFinder(
        ontology_of(project, binding, progress=progress),
        type,
        known=[state.text for state in states if state.status in ("accepted", "no-concept")],
        refused=[state.text for state in states if state.status == "not-an-entity"],
        ranks=binding.ranks,
        progress=progress,
    )
    # Under the one type, so that nothing is found again over a mention of a sister type.
    marked: dict[str, list[Mention]] = {}
    for state in states:
        marked.setdefault(state.document, []).append(Mention(state.spans, state.text, type))
    searched = [id for id in project.document_ids() if everywhere or id not in marked]
    found: FoundSpans = {}
    for id in tracked(searched, "Finding mentions", progress):
        if mentions := finder.find(Document(id, project.text(id), tuple(marked.get(id, ())))):
            found[id] = [(mention.spans, type) for mention in mentions]
    return found
