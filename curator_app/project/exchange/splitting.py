"""Sharing out a project's work, and writing each person a copy."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from curator_app.errors import CuratorError, InputError
from curator_app.files.text import counted
from curator_app.progress import Progress, silent
from curator_app.project.decisions.log import undo
from curator_app.project.decisions.shares import (
    Names,
    Value,
    assign_shares,
    hand_over,
    value_of,
)
from curator_app.project.storage.documents import document_states, document_texts
from curator_app.project.storage.mentions import MentionState, count_mentions
from curator_app.project.storage.settings import forget_sittings
from curator_app.project.storage.sheet_rows import sheet_documents
from curator_app.project.storage.store import Store
from curator_app.project.storage.withholding import wipe_free_space, withhold_unshown

CHARACTERS_PER_MENTION = 150
"""For a paper with no mentions yet: about what the abstracts of annotated corpora have."""

_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^\.')
_LONGEST_NAME = 60

Unit = TypeVar("Unit", bound=Hashable)


class Share(NamedTuple):
    """One person's part of the work, with the overlap."""

    name: str
    documents: int
    values: int
    mentions: int
    """Those that will be open in their copy."""

    @property
    def size(self) -> str:
        """The three counts, in words."""
        parts = (
            counted(self.documents, "document") if self.documents or not self.values else "",
            counted(self.values, "value") if self.values else "",
            counted(self.mentions, "open mention"),
        )
        return ", ".join(filter(None, parts))

    def __str__(self) -> str:
        return f"{self.name}: {self.size}"


@dataclass(frozen=True)
class SplitPlan:
    """Who would get what. As text, it is a few lines for the user."""

    papers: Mapping[str, Names]
    values: Mapping[Value, Names]
    shares: Sequence[Share]

    @property
    def in_common(self) -> str:
        """A sentence on the overlap, if there is one."""
        common = (
            counted(number, noun)
            for noun, units in (("document", self.papers), ("value", self.values))
            if (number := sum(len(names) > 1 for names in units.values()))
        )
        overlap = " and ".join(common)
        return overlap and f"Everyone has {overlap} in common, to decide blind."

    def __str__(self) -> str:
        return "\n".join([*map(str, self.shares), self.in_common]).strip()


class Workload:
    """What is left to do: the unfinished papers that are not excluded, and the open values."""

    def __init__(self, project: Store) -> None:
        rows, states = sheet_documents(project), document_states(project).values()
        self.papers: dict[str, list[MentionState]] = {
            document.id: []
            for document in states
            if document.in_play and not document.finished and document.id not in rows
        }
        self.values: dict[Value, list[MentionState]] = {}
        for state in project.mentions():
            if state.document in self.papers:
                self.papers[state.document].append(state)
            elif state.document in rows and not state.decided:
                self.values.setdefault(value_of(state), []).append(state)
        unmarked = document_texts(project, (id for id, held in self.papers.items() if not held))
        self._paper_work = {
            id: len(unmarked[id]) / CHARACTERS_PER_MENTION if id in unmarked else _open(held)
            for id, held in self.papers.items()
        }

    def require_work(self) -> None:
        """Raises `CuratorError` if nothing is left."""
        if not self.papers and not self.values:
            raise CuratorError("There is no unfinished document or open value to share out.")

    def plan(self, names: Sequence[str], overlap: float = 0.0, seed: int = 0) -> SplitPlan:
        """`overlap` is the share of the papers, and of the values, that goes to everyone."""
        team, rng = checked_names(names), random.Random(seed)
        if not 0 <= overlap <= 1:
            raise CuratorError("The overlap is a share between 0 and 1, such as 0.2 for 20%.")
        self.require_work()
        # Papers that nobody has begun are the fairest test, and waste no work.
        begun = {id for id, held in self.papers.items() if _open(held) < len(held)}
        candidates = sorted(rng.sample(list(self.papers), len(self.papers)), key=begun.__contains__)
        papers = _deal(self._paper_work, team, candidates[: _part(overlap, len(candidates))])
        # A value is one decision however many rows have it; those only break ties.
        cells = sum(map(count_mentions, self.values.values()))
        work = {value: cells + count_mentions(held) for value, held in self.values.items()}
        values = _deal(work, team, rng.sample(list(work), _part(overlap, len(work))))
        mentions: Counter[str] = Counter()
        for id, given in papers.items():
            held = self.papers[id]
            mentions.update(dict.fromkeys(given, len(held) if len(given) > 1 else _open(held)))
        for value, given in values.items():
            mentions.update(dict.fromkeys(given, count_mentions(self.values[value])))
        shares = [
            Share(name, _held_by(name, papers), _held_by(name, values), mentions[name])
            for name in team
        ]
        return SplitPlan(papers, values, shares)


def split(
    project: Store,
    names: Sequence[str],
    folder: Path,
    overlap: float = 0.0,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> SplitPlan:
    """Assign the work, as one undo step, and write `folder`/NAME.curator for each name."""
    workload = Workload(project)
    plan = workload.plan(names, overlap, seed)
    paths = copy_paths(folder, names)
    documents = dict(plan.papers)
    for value, given in plan.values.items():
        for row in {state.document for state in workload.values[value]}:
            held = {*documents.get(row, ()), *given}
            documents[row] = tuple(name for name in paths if name in held)
    examples = {workload.values[value][0].id: given for value, given in plan.values.items()}
    assigned = assign_shares(project, documents, examples)
    try:
        common = [id for id, given in plan.papers.items() if given[1:]]
        blind = [
            *(state for id in common for state in workload.papers[id]),
            *(s for key, given in plan.values.items() if given[1:] for s in workload.values[key]),
        ]
        with project.draft() as shown:
            withhold_unshown(shown)
            forget_sittings(shown)
            for done, (name, path) in enumerate(paths.items()):
                progress("Writing the copies", done, len(paths))
                with shown.draft() as copy:
                    hand_over(copy, name, blind, common)
                    wipe_free_space(copy)
                    copy.save_copy(path)
    except BaseException:
        for path in filter(Path.is_file, paths.values()):
            path.unlink()
        if assigned:
            undo(project)
        raise
    return plan


def copy_paths(folder: Path, names: Sequence[str]) -> dict[str, Path]:
    """Where `split` writes each person's copy. It refuses a place that is taken."""
    paths = {name: folder / f"{name}.curator" for name in checked_names(names)}
    for path in filter(Path.exists, paths.values()):
        raise InputError(
            path, "this file exists already, and may hold work. Choose another folder."
        )
    return paths


def checked_names(names: Sequence[str]) -> Names:
    """Without padding. Each will name a file, on any system."""
    team = tuple(" ".join(name.split()) for name in names)
    if not team or not all(team):
        raise CuratorError("Give the name of each curator.")
    for name in team:
        if _NOT_IN_A_FILE_NAME.search(name) or len(name) > _LONGEST_NAME:
            raise CuratorError(
                f"{name!r} cannot name a file. Use up to {_LONGEST_NAME} letters or digits."
            )
    for name, times in Counter(name.casefold() for name in team).items():
        if times > 1:
            raise CuratorError(f"Two curators are called {name!r}. Give each a name of their own.")
    return team


def _deal(work: Mapping[Unit, float], team: Names, common: Sequence[Unit]) -> dict[Unit, Names]:
    """The largest piece of work goes first, each to whoever has least so far."""
    given = dict.fromkeys(common, team)
    load = dict.fromkeys(team, (0.0, 0))
    for unit in sorted(work, key=lambda unit: -work[unit]):
        if unit not in given:
            name = min(team, key=load.__getitem__)
            given[unit], load[name] = (name,), (load[name][0] + work[unit], load[name][1] + 1)
    return given


def _part(share: float, total: int) -> int:
    """Whoever asks for some overlap gets at least one."""
    return max(int(share * total + 0.5), min(total, 1)) if share else 0


def _open(states: Sequence[MentionState]) -> int:
    return sum(not state.decided for state in states)


def _held_by(name: str, given: Mapping[Unit, Names]) -> int:
    return sum(name in names for names in given.values())
