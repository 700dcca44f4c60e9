"""Texts that were always decided one way, in this project or in those that it learns from."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from curator_app.collector import collector_paused
from curator_app.corpus import read_documents
from curator_app.corpus.model import Status
from curator_app.corpus.spans.anchoring import DEFAULT_TYPE
from curator_app.errors import CuratorError
from curator_app.files.sources import open_sources
from curator_app.files.sssom import is_sssom
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.ontology import Ontology
from curator_app.progress import Progress, silent, tracked
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.decisions.offers import Offer
from curator_app.project.decisions.verdicts import Verdict
from curator_app.project.ontologies.bindings import ontology_of
from curator_app.project.proposals.offers.open_texts import (
    OpenTexts,
    TextKey,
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
    """`also` names projects and SSSOM files to consult besides the method's own `train`."""
    notices = notices or Notices()
    texts, maker = OpenTexts(project), LinkMaker(project)
    said: dict[TextKey, list[_Said]] = defaultdict(list)
    for decision, mentions in _decisions_in(project).items():
        verdict = Verdict(decision.status, maker.links(decision.type, decision.links))
        key = TextKey(texts.scope(decision.type), decision.meaning)
        repeatable = verdict if decision.usable else None
        said[key].append(_Said(repeatable, decision.labels, decision.text, _HERE, mentions))
    keys = defaultdict(list)
    for key in texts.groups:
        keys[key.meaning].append(key)
    opened = partial(ontology_of, project, notices=notices, progress=progress)
    for path in tracked(_sources(project, also, notices), "Reading earlier decisions", progress):
        decisions = _decisions_at(path, notices)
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
        elif is_project(path) or _is_sssom_file(path):
            sources += [path] if path != project.path.resolve() else []
        elif named:
            raise CuratorError(f"{path} is neither a project nor an SSSOM file.")
    return sources


def _is_sssom_file(path: Path) -> bool:
    if path.is_dir():
        return False
    with open_sources(path) as sources:
        return len(sources) == 1 and is_sssom(sources[0])


def _decisions_at(path: Path, notices: Notices) -> Counter[_Decision]:
    if is_project(path):
        with Store.read(path) as other:
            return _decisions_in(other)
    return Counter(
        _Decision(
            mention.type,
            meaning_key(meaning.key, mention.text),
            meaning.text,
            "accepted" if mention.concepts else "no-concept",
            tuple(Link("", id, mention.match) for id in mention.concepts),
            mention.curation.labels if mention.curation else (),
            len(mention.concepts) < 2,  # SSSOM does not say whether they hold together or in turn
        )
        for document in read_documents([path], notices=notices)
        for mention, meaning in zip(document.mentions, meanings_in(document), strict=True)
        if mention.labelled and not (mention.curation and mention.curation.how == "bulk")
    )


def _decisions_in(project: Store) -> Counter[_Decision]:
    """A bulk accept that nobody checked is the method's guess: no precedent, for or against."""
    concepts, bindings = concepts_by_key(project), list_bindings(project)
    alike = tally(
        ((s.type, meaning_key(s.meaning, s.text), s.meaning_text, s.status, s.links, s.disputes), s)
        for s in project.mentions()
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
