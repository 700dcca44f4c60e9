"""Texts that were always decided one way, in this project or in those that it learns from."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from curator_app.collector import collector_paused
from curator_app.corpus.formats.mappings import read_mappings
from curator_app.corpus.formats.sssom import KEY as SSSOM
from curator_app.corpus.model import Status
from curator_app.corpus.spans.anchoring import DEFAULT_TYPE
from curator_app.errors import CuratorError
from curator_app.files.sssom import is_sssom_file
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.ontology import Ontology
from curator_app.progress import Progress, silent, tracked
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.decisions.offers import Offer
from curator_app.project.decisions.verdicts import Verdict
from curator_app.project.ontologies.bindings import ontology_of
from curator_app.project.proposals.examples import read_labelled
from curator_app.project.proposals.offers.open_texts import (
    OpenTexts,
    TextKey,
    as_whole_cell,
    in_order,
    meaning_key,
)
from curator_app.project.storage.bindings import Binding, binding_for, list_bindings
from curator_app.project.storage.concepts import concepts_by_key
from curator_app.project.storage.file.database import is_project
from curator_app.project.storage.grouping import meanings_in
from curator_app.project.storage.mentions import Link, tally
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.store import Store

_HERE = "this project"


class _Decision(NamedTuple):
    """What a project or a file said about a text, in its own ontologies' terms."""

    type: str
    meaning: str
    text: str
    status: Status
    links: tuple[Link, ...]
    labels: tuple[str, ...]
    usable: bool = True
    """False if it is disputed, or its concept is outdated."""
    binding: Binding | None = None


class _Said(NamedTuple):
    verdict: Verdict | None
    """None for one that cannot be repeated, which still stands against any other."""
    labels: tuple[str, ...]
    text: str
    source: str
    mentions: int


@collector_paused()
def earlier_decisions(
    project: Store,
    also: Sequence[Path] = (),
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[Offer]:
    """`also` names projects and tables of mappings to consult besides the method's own `train`."""
    notices = notices or Notices()
    paths = tracked(_sources(project, also, notices), "Reading earlier decisions", progress)
    own, others = _decisions_in(project), {path: _decisions_at(path, notices) for path in paths}
    decided = {decision.meaning for decisions in (own, *others.values()) for decision in decisions}
    texts, maker = OpenTexts(project, whole_cells=decided), LinkMaker(project)
    said: dict[TextKey, list[_Said]] = defaultdict(list)
    for decision, mentions in own.items():
        verdict = Verdict(decision.status, maker.links(decision.type, decision.links))
        key = TextKey(texts.scope(decision.type), decision.meaning)
        repeatable = verdict if decision.usable else None
        said[key].append(_Said(repeatable, decision.labels, decision.text, _HERE, mentions))
    keys = defaultdict(list)
    for key in texts.groups:
        keys[key.meaning].append(key)
    opened = partial(ontology_of, project, notices=notices, progress=progress)
    for path, decisions in others.items():
        is_release = cache(partial(_is_release, list(decisions), opened))
        for decision, mentions in decisions.items():
            for key in keys.get(decision.meaning, ()):
                same_type = key.scope == texts.scope(decision.type)
                if taken := _translated(decision, key, same_type, is_release, opened):
                    said[key].append(_Said(*taken, decision.text, path.name, mentions))
    return in_order(
        offer for key in texts.groups if key in said for offer in _offers(texts, key, said[key])
    )


def _offers(texts: OpenTexts, key: TextKey, said: Sequence[_Said]) -> Iterator[Offer]:
    verdict, labels = said[0][:2]
    if verdict and all(decision.verdict and _same(decision.verdict, verdict) for decision in said):
        times = counted(sum(decision.mentions for decision in said), "time")
        sources = " and ".join(dict.fromkeys(decision.source for decision in said))
        spellings = {entry.text for entry in said}
        yield from texts.offers(key, verdict, labels, f"decided so {times} in {sources}", spellings)


def _same(one: Verdict, other: Verdict) -> bool:
    return one.status == other.status and set(one.links) == set(other.links)


def _sources(project: Store, also: Sequence[Path], notices: Notices) -> list[Path]:
    """An annotated corpus that the method learns from holds nobody's decisions, so is left out."""
    sources = []
    for path in dict.fromkeys(path.resolve() for path in (*method_choice(project).train, *also)):
        named = any(path == other.resolve() for other in also)
        if not path.exists() and not named:
            notices.note("it is no longer here, so its decisions were not consulted.", path)
        elif is_project(path) or is_sssom_file(path) or read_mappings(path, Notices()) is not None:
            sources += [path] if path != project.path.resolve() else []
        elif named:
            raise CuratorError(f"{path} is neither a project nor a table of mappings.")
    return sources


def _decisions_at(path: Path, notices: Notices) -> Counter[_Decision]:
    if is_project(path):
        with Store.read(path) as other:
            return _decisions_in(other)
    return Counter(
        _Decision(
            mention.type,
            meaning_key(meaning.key, mention.text),
            meaning.text,
            mention.curation.status if mention.curation else "no-concept",
            tuple(Link("", id, mention.match) for id in mention.concepts),
            mention.curation.labels if mention.curation else (),
            # Other tools' SSSOM does not say whether several hold together or in turn.
            len(mention.concepts) < 2 or "together" in mention.extras[SSSOM],
        )
        for document in read_labelled([path], notices=notices)
        for mention, meaning in zip(document.mentions, meanings_in(document), strict=True)
        if (mention.curation.how != "bulk" if mention.curation else mention.no_concept)
    )


def _decisions_in(project: Store) -> Counter[_Decision]:
    """A bulk accept that nobody checked is the method's guess: no precedent, for or against."""
    concepts, bindings = concepts_by_key(project), list_bindings(project)
    alike = tally(
        ((s.type, meaning_key(s.meaning, s.text), s.meaning_text, s.status, s.links, s.disputes), s)
        for state in project.mentions()
        for s in (state, *as_whole_cell(state))
        if s.decided and (s.disputes or not (s.how == "bulk" and s.unchecked))
    )
    decisions: Counter[_Decision] = Counter()
    for (type, meaning, text, status, links, disputed), mentions in alike.items():
        known = [concepts[link.ontology, link.id] for link in links]
        usable = not disputed and all(concept.fate == "live" for concept in known)
        labels, binding = tuple(concept.label for concept in known), binding_for(bindings, type)
        decisions[_Decision(type, meaning, text, status, links, labels, usable, binding)] += (
            mentions
        )
    return decisions


def _is_release(
    decisions: Sequence[_Decision],
    opened: Callable[[Binding], Ontology],
    theirs: Binding,
    ours: Binding,
) -> bool:
    """Many a vocabulary is called terms.tsv, so most of the concepts used must agree as well."""
    if theirs.checksum == ours.checksum or theirs.name != ours.name:
        return theirs.checksum == ours.checksum
    used = {
        link.id: label
        for decision in decisions
        if decision.binding == theirs
        for link, label in zip(decision.links, decision.labels, strict=True)
    }
    ontology = opened(ours)
    agreeing = sum(id in ontology and ontology.label(id) == label for id, label in used.items())
    return 2 * agreeing > len(used)


def _translated(
    decision: _Decision,
    key: TextKey,
    same_type: bool,
    is_release: Callable[[Binding, Binding], bool],
    opened: Callable[[Binding], Ontology],
) -> tuple[Verdict | None, tuple[str, ...]] | None:
    """Another source's verdict in our ontologies, with its labels; None if it is about others."""
    if isinstance(key.scope, str):
        return None
    theirs, ours = decision.binding, key.scope[0]
    if theirs is None:
        comparable = same_type or decision.type == DEFAULT_TYPE
    else:
        comparable = theirs.root == ours.root and is_release(theirs, ours)
    if not decision.links:
        applies = comparable or (same_type and decision.status == "not-an-entity")
        return (Verdict(decision.status) if decision.usable else None, ()) if applies else None
    links, labels = [], []
    for link, label in zip(decision.links, decision.labels, strict=True):
        for binding in key.scope:
            # Two vocabularies may use the same id, so a stranger's must have the same label too.
            id = (ontology := opened(binding)).resolve(link.id)
            if id and (comparable or ontology.label(id).casefold() == label.casefold()):
                links.append(Link(binding.key, id, link.match))
                labels.append(ontology.label(id))
                break
        else:
            return (None, ()) if comparable and theirs else None
    return Verdict("accepted", tuple(links)) if decision.usable else None, tuple(labels)
