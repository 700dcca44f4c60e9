"""Commands that reach over the whole project: its ontologies, its learning, its mentions."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from curator_app.errors import CuratorError
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.messages import ask, ask_text
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.prompts.pickers import pick_folder
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.plain import Label
from curator_app.notices import Notice, Notices
from curator_app.project.decisions.curators import curator_name, rename_curator
from curator_app.project.decisions.log import ActionResult
from curator_app.project.proposals.choices import chosen_method
from curator_app.review.background.jobs import Job, unreported
from curator_app.review.choices import Choice
from curator_app.review.queue_filter import QueueFilter

if TYPE_CHECKING:
    from curator_app.project.decisions.offers import Rule
    from curator_app.project.exchange.project_setup import OntologyChoices
    from curator_app.project.ontologies.releases import OntologyAdded

LEARNING = (
    "The proposals also learn from the decisions in these projects and the answers in these "
    "corpora. Their documents do not join this project."
)


class ProjectCommands:
    def __init__(
        self,
        driver: Driver,
        highlighted: Callable[[], Choice | None],
        show_queue: Callable[[QueueFilter], object],
    ) -> None:
        self._driver = driver
        self._owner = driver.owner
        self._highlighted = highlighted
        self._show_queue = show_queue

    def handlers(self) -> dict[str, Callable[[], object]]:
        return {
            "apply_earlier": lambda: self._preview_offers("reused"),
            "accept_exact": lambda: self._preview_offers("exact"),
            "bulk": self._accept_in_bulk,
            "replace": self._replace,
            "find_mentions": self._find_mentions,
            "doubtful_finds": self._turn_down_doubts,
            "find_changes": self._list_find_changes,
            "rename_curator": self._rename_curator,
            "choose_method": self._choose_method,
            "use_model": self._use_model,
            "learn": self._learn,
            "restart_ranking": lambda: self._driver.do(
                self._driver.session.control.restart_ranking
            ),
            "edit_ontologies": self._edit_ontologies,
            "new_release": self._new_release,
            "follow_successors": self._follow_successors,
        }

    def _preview_offers(self, rule: Rule) -> None:
        from curator_app.gui.dialogs.mentions.offers import preview_offers

        preview_offers(self._driver, rule)

    def _accept_in_bulk(self) -> None:
        from curator_app.gui.dialogs.mentions.bulk import BulkDialog

        BulkDialog(self._driver).open()

    def _find_mentions(self) -> None:
        from curator_app.gui.dialogs.mentions.finding import FindDialog

        FindDialog(self._driver).open()

    def _turn_down_doubts(self) -> None:
        from curator_app.gui.dialogs.mentions.doubts import DoubtsDialog

        DoubtsDialog(self._driver).open()

    def _list_find_changes(self) -> None:
        from curator_app.gui.dialogs.mentions.find_changes import FindChangesDialog

        FindChangesDialog(self._driver).open()

    def _replace(self) -> None:
        from curator_app.gui.dialogs.mentions.replace import ReplaceDialog

        choice = self._highlighted()
        ReplaceDialog(self._driver, choice.id if choice else "").open()

    def _rename_curator(self) -> None:
        project = self._driver.project

        def rename(name: str) -> None:
            signed = rename_curator(project, name)
            self._driver.say(f"Your decisions are signed {signed} from now on.")

        hint = "It is recorded with each decision that you make in this project."
        ask_text(self._owner, "Your name", hint, curator_name(project), rename)

    def _choose_method(self) -> None:
        from curator_app.gui.dialogs.ontologies.method import MethodDialog

        MethodDialog(self._driver).open()

    def _use_model(self) -> None:
        title = f"Choose the folder of a model for {self._driver.session.control.method}"
        if folder := pick_folder(self._owner, title):
            self._driver.do(lambda: self._driver.session.control.use_model(folder))

    def _learn(self) -> None:
        from curator_app.gui.dialogs.files.paths import PathChooser

        dialog = Dialog(self._owner, "Learn from other work")
        empty = "Drop an earlier project or a labelled corpus here."
        sources = PathChooser("Learn from", empty, chosen_method(self._driver.project).train)
        dialog.compose(Label(LEARNING, "muted", wrap=True), sources, grow=sources, size=(40, 22))
        dialog.offer_and_close(
            "Learn",
            lambda: self._driver.do(lambda: self._driver.session.control.learn_from(sources.paths)),
        )
        sources.take_keys()
        dialog.open()

    def _edit_ontologies(self) -> None:
        from curator_app.gui.dialogs.types.editing import TypesDialog
        from curator_app.project.exchange.type_setup import TypeSetup, set_up_types

        project = self._driver.project

        def apply(setups: list[TypeSetup], dropped: list[str], earlier: list[Notice]) -> None:
            self._update(Job.in_thread(set_up_types, project, setups, dropped), earlier)

        TypesDialog(self._owner, project, apply).open()

    def _new_release(self) -> None:
        from curator_app.gui.dialogs.ontologies.release import ReleaseDialog
        from curator_app.project.exchange.project_setup import assignments_of, index_ontology

        current = assignments_of(self._driver.project)
        files = list(
            dict.fromkeys(e.path for first in current.values() if first for e in first.listed)
        )
        if not files:
            raise CuratorError("This project has no ontology yet. The Ontology menu adds one.")

        def load(old: Path, new: Path) -> None:
            wanted = {
                type: assignment and assignment.with_release(old, new)
                for type, assignment in current.items()
            }
            job = Job.in_process(index_ontology, new)
            watch(
                self._owner, f"Reading {new.name}", job, lambda _, n: self._assign(wanted, n.items)
            )

        ReleaseDialog(self._owner, files, load).open()

    def _assign(self, wanted: OntologyChoices, earlier: list[Notice]) -> None:
        from curator_app.project.exchange.project_setup import assign

        self._update(Job.in_thread(assign, self._driver.project, wanted), earlier)

    def _update(self, job: Job[list[OntologyAdded]], earlier: list[Notice]) -> None:
        def report(added: list[OntologyAdded], notices: Notices) -> None:
            if any(addition.outdated for addition in added):
                self._show_queue(QueueFilter("release"))
            text = "\n".join(map(str, added)) or "The project has no ontology now."
            NoticeReport(self._owner, "Ontologies", text, [*earlier, *notices.items]).open()

        self._driver.write("Updating the project", job, report)

    def _follow_successors(self) -> None:
        from curator_app.project.ontologies.releases import follow_successors

        def follow() -> None:
            job = Job.in_thread(unreported(follow_successors), self._driver.project)
            self._driver.write("Updating the decisions", job, done)

        def done(change: ActionResult, notices: Notices) -> None:
            self._driver.say(change.summary if change else "No decision has such a concept.")

        text = (
            "Every decision on a concept that was merged into or replaced by one other moves to "
            f"it, as one step that {keys.hint('undo')} undoes. The others stay in the Release "
            "review queue."
        )
        ask(self._owner, "Follow the successors?", text, "Move them", follow)
