"""A project, with a method for each command and a keyword for each option."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self, cast, get_args

from curator_app import report as reports
from curator_app.api.arguments import (
    Columns,
    Names,
    PathName,
    Paths,
    Split,
    column_choices,
    listed_names,
    listed_paths,
    path_or_none,
    sheet_options,
    table_cells,
)
from curator_app.api.warning import Warn, warning_of
from curator_app.corpus import read_documents
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.linking.method import Context
from curator_app.linking.parallel import usable_cores
from curator_app.notices import Notices
from curator_app.ontology.organisms import species_root
from curator_app.progress import Progress, silent
from curator_app.project import Store, upkeep
from curator_app.project.decisions import actions
from curator_app.project.decisions.citing import CITED, correct_citation
from curator_app.project.decisions.documents import (
    documents_named,
    finish_documents,
    remove_documents,
    set_organism,
)
from curator_app.project.decisions.found import changed_texts
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.screening import screen_papers
from curator_app.project.decisions.shares import own_open_mentions
from curator_app.project.exchange import merging, records, splitting, statement_records
from curator_app.project.exchange.decision_table import decide_from_records, decide_from_table
from curator_app.project.exchange.document_records import DocumentRecords
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import IdsAre, import_documents
from curator_app.project.exchange.importing.attaching import attach_file
from curator_app.project.exchange.records import Record, fields, plain
from curator_app.project.exchange.sheets import list_sheets, remove_sheets, replace_sheet
from curator_app.project.exchange.values import value_records
from curator_app.project.ontologies import guidelines, ordering, releases, term_requests
from curator_app.project.ontologies.concept_sources import one_concept_called
from curator_app.project.ontologies.fields import divide_values
from curator_app.project.proposals import proposing
from curator_app.project.proposals.choices import FinderOptions, MethodOptions, find_with
from curator_app.project.proposals.offers.confident import accept_above
from curator_app.project.proposals.offers.earlier import earlier_decisions
from curator_app.project.proposals.offers.exact_names import exact_names
from curator_app.project.proposals.offers.unseen import take_plain_offers
from curator_app.project.proposals.parts import follow_decisions
from curator_app.project.statements.proposing import propose_statements
from curator_app.project.statements.relations import add_relation, list_relations, remove_relation
from curator_app.project.statements.usual import usual_relations


class Project:
    """A project file, made by `new`, `open` or `read`. Close it, or use it in a `with` block.

    A method that changes the project has saved the change when it returns. It gives a record whose
    `summary` says what it did. `progress` is called with a task, the steps done and their total.
    `warn` is given each warning, in place of Python's `warnings`.
    """

    def __init__(self, store: Store, progress: Progress = silent, warn: Warn | None = None) -> None:
        self._open_store: Store | None = store
        self._progress, self._warn = progress, warn
        self._documents: DocumentRecords | None = None
        self.path = store.path

    @classmethod
    def new(
        cls,
        path: PathName,
        curator: str | None = None,
        *,
        progress: Progress = silent,
        warn: Warn | None = None,
    ) -> Self:
        """Make an empty project, never over an existing file, and open it."""
        _require_readable(curator)
        store = Store.create(Path(path))
        store.guest = curator
        return cls(store, progress, warn)

    @classmethod
    def open(
        cls,
        path: PathName,
        curator: str | None = None,
        *,
        progress: Progress = silent,
        warn: Warn | None = None,
    ) -> Self:
        """Open a project to change it. `curator` is the name to record for the decisions."""
        _require_readable(curator)
        return cls(Store.open(Path(path), curator), progress, warn)

    @classmethod
    def read(cls, path: PathName, *, progress: Progress = silent, warn: Warn | None = None) -> Self:
        """The project as it is at this moment, for reading only. The window may have it open."""
        return cls(Store.read(Path(path)), progress, warn)

    def close(self) -> None:
        """Make the closing backup, and let others open the project."""
        store, self._open_store = self._open_store, None
        self._documents = None
        if store is not None:
            store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Project {self.path}>"

    @property
    def _store(self) -> Store:
        if self._open_store is None:
            raise CuratorError(f"{self.path} is closed. Open it again with Project.open.")
        return self._open_store

    # Ontologies

    def add_ontology(
        self,
        file: PathName,
        *,
        root: str | None = None,
        own_terms: bool = False,
        species: Names = (),
        types: Names = (),
        ranks: Names = (),
        fallback: bool = False,
    ) -> Record:
        """Link mentions to this ontology. For types that have one already, it is a new release."""
        with warning_of(self._warn) as notices:
            added = releases.add_ontology(
                self._store,
                Path(file),
                species_root(listed_names(species), root),
                listed_names(types),
                listed_names(ranks),
                own_terms=own_terms,
                fallback=fallback,
                notices=notices,
                progress=self._progress,
            )
        divide_values(self._store, self._progress)
        return fields(added.binding, "name", "version") | _told(
            added, "concepts", "mentions", "outdated"
        )

    def ontologies(self) -> list[Record]:
        """Each ontology's `name`, `version`, `types`, `root`, `own_terms`, `ranks` and `file`."""
        return records.ontology_records(self._store)

    def prefer_ontology(self, names: Names, *, type: str | None = None) -> Record:
        """Put these of a type's ontologies first, in this order."""
        return _ordered(ordering.put_first(self._store, type, listed_names(names)))

    def remove_ontology(self, name: str, *, type: str | None = None) -> Record:
        """Stop using an ontology for a type. The decisions that use it stay."""
        return _ordered(ordering.stop_using(self._store, type, name))

    def outdated(self, *, follow: bool = False) -> list[Record]:
        """The decisions on concepts that are gone or have a new id, with their `successors`."""
        if follow:
            self.follow_successors()
        return records.outdated_records(self._store)

    def follow_successors(self) -> Record:
        """Replace each outdated concept that has a single successor."""
        return _changed(releases.follow_successors(self._store))

    # Documents

    def import_(
        self,
        paths: Paths,
        *,
        as_: str = "suggested",
        keep_both: bool = False,
        columns: Columns = (),
        split: Split = "",
        ids: Mapping[str, str] | None = None,
    ) -> Record:
        """Add documents and their mentions. What the project already has is not added again."""
        files, chosen, progress = (
            listed_paths(paths),
            column_choices(columns, split, ids),
            self._progress,
        )
        with warning_of(self._warn) as notices:
            imported = import_documents(
                self._store,
                read_documents(files, columns=chosen, notices=notices, progress=progress),
                cast(IdsAre, as_.lower()),
                inputs=files,
                keep_both=keep_both,
                notices=notices,
                progress=progress,
            )
        return _told(
            imported, "documents", "mentions", "suggested", "validated", "reference", "statements"
        )

    def fetch(
        self,
        ids: Names | Paths = (),
        *,
        query: str = "",
        annotations: bool = False,
        abstracts_only: bool = False,
        from_: str | None = None,
        api_key: str | None = None,
    ) -> Record:
        """Add papers by their ids, by files that list ids, or by a PubMed query.

        `failed` says why, for each id that did not come.
        """
        from curator_app.corpus.fetching.papers import fetch_papers
        from curator_app.corpus.fetching.reading_list import listed_ids
        from curator_app.corpus.fetching.services import ADDRESS_VARIABLE, KEY_VARIABLE
        from curator_app.project.exchange.importing.fetching import import_batches

        with warning_of(self._warn) as notices:
            pasted = [
                listed_ids(Path(id), notices) if os.path.isfile(id) else id  # noqa: PTH113 (Path.is_file raises on a long list of ids)
                for id in listed_names(cast(Names, ids))
            ]
            batches = fetch_papers(
                "\n".join(pasted),
                query,
                annotations=annotations,
                full_text=not abstracts_only,
                base_url=from_ or os.environ.get(ADDRESS_VARIABLE) or None,
                api_key=api_key or os.environ.get(KEY_VARIABLE) or None,
                notices=notices,
                progress=self._progress,
            )
            fetched = import_batches(self._store, batches, notices)
        return _told(fetched, *asdict(fetched))

    def documents(
        self, *, text: str = "", concepts: Names = (), order: str = "import"
    ) -> list[Record]:
        """Each document with its citation, screening, progress and text.

        With words in `text`, or `concepts`, only those that have them all, each with its `hits`.
        """
        self._documents = self._documents or DocumentRecords(self._store, self._progress)
        return self._documents.listed(text, listed_names(concepts), order.lower())

    def attach(self, document: str | int, file: PathName) -> Record:
        """Give a paper the text of this file, with the decisions carried to the same words."""
        (id,) = documents_named(self._store, [str(document)])
        with warning_of(self._warn) as notices:
            attached = attach_file(
                self._store, id, Path(file), notices=notices, progress=self._progress
            )
        return _told(attached, "mentions") | {"changed": bool(attached.fuller_texts)}

    def correct(
        self,
        document: str | int,
        *,
        title: str | None = None,
        year: str | int | None = None,
        journal: str | None = None,
        pmid: str | int | None = None,
        pmcid: str | None = None,
        doi: str | None = None,
    ) -> Record:
        """Set what is given of a paper's details. An empty text clears one."""
        cited = dict(zip(CITED, (title, year, journal, pmid, pmcid, doi), strict=True))
        (id,) = documents_named(self._store, [str(document)])
        typed = {name: str(value) for name, value in cited.items() if value is not None}
        return _changed(correct_citation(self._store, id, typed))

    def organism(self, documents: Names, *, species: str | int) -> Record:
        """Say whose genes these papers are about. An empty text leaves that to Curator again."""
        named = documents_named(self._store, listed_names(documents))
        return _changed(set_organism(self._store, named, str(species)))

    def screen(self, documents: Names, *, as_: str, reason: str | None = None) -> Record:
        """Mark papers as included, excluded, maybe or unscreened."""
        named = documents_named(self._store, listed_names(documents))
        return _changed(screen_papers(self._store, named, as_.strip().lower(), reason))

    def finish(self, documents: Names, *, reopen: bool = False) -> Record:
        """Say that these documents, by id, PMID, PMCID or DOI, have been read through."""
        named = documents_named(self._store, listed_names(documents))
        return _changed(finish_documents(self._store, named, not reopen))

    def remove(self, documents: Names) -> Record:
        """Take documents out of the project, with their mentions. `undo` brings them back."""
        named = documents_named(self._store, listed_names(documents))
        return _changed(remove_documents(self._store, named))

    # Mentions and decisions

    def mentions(self) -> list[Record]:
        """Every mention, with its proposals, its `status` and its `concepts`."""
        return records.mention_records(self._store)

    def sheets(self) -> list[Record]:
        """Each sheet's `id`, `name`, `rows`, `columns`, and its `mentions` and those `open`."""
        return [
            fields(sheet, "id", "name", "rows", "mentions", "open")
            | {"columns": [column._asdict() for column in sheet.columns]}
            for sheet in list_sheets(self._store)
        ]

    def remove_sheet(self, names: Names) -> Record:
        """Take sheets out of the project, by id or file name. `undo` brings them back."""
        return _changed(remove_sheets(self._store, listed_names(names)))

    def replace_sheet(self, name: str, file: PathName) -> Record:
        """Put a corrected file in a sheet's place, and keep the decisions."""
        store = self._store
        with warning_of(self._warn) as notices:
            new = replace_sheet(store, name, Path(file), notices=notices, progress=self._progress)
        summary = f"Replaced {name} by {counted(new.rows, 'row')}. Still open: {new.open:,}."
        return fields(new, "id", "rows", "mentions", "open") | {"summary": summary}

    def values(self, *, problems: bool = False) -> list[Record]:
        """Each value of the sheets, or with `problems` those whose imported ids are doubtful."""
        return [value for value in value_records(self._store) if value["problems"] or not problems]

    def find(
        self,
        *,
        types: Names = (),
        all: bool = False,
        method: str | None = None,
        lean: str | None = None,
        tagger_class: str | None = None,
        tagger: PathName | None = None,
        sections: Names = (),
    ) -> Record:
        """Add open mentions to the unfinished documents, and refresh the untouched ones."""
        options = FinderOptions(
            method, lean, tagger_class, path_or_none(tagger), listed_names(sections)
        )
        with warning_of(self._warn) as notices:
            change = find_with(
                self._store, listed_names(types), options, all, self._context(notices)
            )
        texts = [
            {
                "text": text.text,
                "type": text.mentions[0].type,
                "change": text.change,
                "mentions": len(text.mentions),
            }
            for text in changed_texts(change.after.values())
        ]
        result = _changed(change) | {"texts": texts}
        return result if change else result | {"summary": "Found no new mentions."}

    def propose(
        self,
        *,
        method: str | None = None,
        train: Paths = (),
        model: PathName | None = None,
        vectors: PathName | None = None,
        encoder: PathName | None = None,
    ) -> Record:
        """Store proposals for every open mention, learning from the decisions so far."""
        model, vectors, encoder = map(path_or_none, (model, vectors, encoder))
        options = MethodOptions(method, model, vectors, encoder, tuple(listed_paths(train)))
        choice = options.over(self._store)
        with warning_of(self._warn) as notices:
            ranked = proposing.propose(self._store, choice, self._context(notices))
        summary = f"Proposed concepts for {counted(ranked, 'mention')} with {choice.method}."
        if (stated := propose_statements(self._store, self._progress)) is not None:
            summary += f" Proposed {counted(stated, 'statement')}."
        return {
            "mentions": ranked,
            "statements": stated or 0,
            "method": choice.method,
            "summary": summary,
        }

    def accept(
        self,
        *,
        earlier: bool = False,
        exact: bool = False,
        above: float | None = None,
        train: Paths = (),
    ) -> Record:
        """Decide open mentions by one rule, as one undo step."""
        store, progress, sources = self._store, self._progress, listed_paths(train)
        if earlier + exact + (above is not None) != 1:
            raise CuratorError("Accept by just one rule: earlier, exact, or above a confidence.")
        if sources and not earlier:
            raise CuratorError("Files to train on go with the rule earlier, and with no other.")
        if above is not None and not 0 <= above <= 1:
            raise CuratorError(f"A confidence lies between 0 and 1, and {above} does not.")
        divide_values(store, progress)
        with warning_of(self._warn) as notices:
            if above is not None:
                change = accept_above(store, above, self._context(notices))
            elif earlier:
                offers = earlier_decisions(store, sources, notices=notices, progress=progress)
                change = take_plain_offers(store, offers, "reused", notices)
            else:
                offers = exact_names(store, notices=notices, progress=progress)
                change = take_plain_offers(store, offers, "exact", notices)
        left = own_open_mentions(store)
        mentions, texts = sum(s.rows for s in left), len({(s.type, s.meaning) for s in left})
        still_open = f"{counted(mentions, 'mention')} of {counted(texts, 'text')}"
        summary = f"{change.summary}. Still open: {still_open}."
        return _changed(change) | {"open": mentions, "summary": summary}

    def decide(self, decisions: PathName | Iterable[Mapping[str, Any]]) -> Record:
        """Take decisions from a table's file, or from dicts with its columns: all, or none."""
        store, progress = self._store, self._progress
        with warning_of(self._warn) as notices:
            if isinstance(decisions, str | os.PathLike):
                decided = decide_from_table(
                    store, Path(decisions), notices=notices, progress=progress
                )
            else:
                rows = map(
                    table_cells, [decisions] if isinstance(decisions, Mapping) else decisions
                )
                decided = decide_from_records(store, rows, notices, progress)
        follow_decisions(store, progress)
        return _changed(decided.change) | _told(decided, "rows")

    def undo(self) -> Record:
        """Take back the last action, such as a table of decisions or a merge."""
        return _changed(self._followed(actions.undo(self._store)))

    def redo(self) -> Record:
        """Do again what was last undone."""
        return _changed(self._followed(actions.redo(self._store)))

    def history(self, document: str | int, *, all: bool = False) -> list[Record]:
        """All that happened to a document's mentions, oldest first; with `all`, to itself too."""
        happened = records.history_records(self._store, str(document))
        return [record for record in happened if all or record["mention"] or "statement" in record]

    # Statements

    def add_relation(
        self, name: str, *, subject: str, object: str, id: str = "", symmetric: bool = False
    ) -> Record:
        """Curate statements that join two types. Given again, it joins further types."""
        return _changed(
            add_relation(self._store, name, subject, object, id or "", symmetric=symmetric)
        )

    def relations(self, *, usual: bool = False) -> list[Record]:
        """Each one's `name`, `subject`, `object`, `id` and `symmetric`; or the `usual` others."""
        listed = usual_relations(self._store) if usual else list_relations(self._store)
        return statement_records.relation_records(listed)

    def remove_relation(self, name: str) -> Record:
        """Remove a relation that no verdict uses."""
        return _changed(remove_relation(self._store, name))

    def statements(self, *, document: Names = (), across: bool = False) -> list[Record]:
        """Each paper's statements, proposed and judged; or the accepted ones `across` papers."""
        names = listed_names(document)
        named = documents_named(self._store, names) if names else None
        if across:
            return statement_records.claim_records(self._store, named)
        return statement_records.statement_records(self._store, named, self._progress)

    # Teams

    def guidelines(self, *, from_: PathName | None = None) -> Record:
        """The page's `text`, and the `notes` on concepts. `from_` replaces the page by a file."""
        if from_ is None:
            return records.guidelines_record(self._store)
        change = guidelines.set_guidelines(self._store, guidelines.read_guidelines(Path(from_)))
        return records.guidelines_record(self._store) | _changed(change)

    def note(self, id: str, text: str, *, type: str | None = None) -> Record:
        """Write a note on a concept, which shows whenever that concept is proposed."""
        concept = one_concept_called(self._store, id, type, self._progress)
        return _changed(guidelines.set_note(self._store, concept, text))

    def request_term(
        self, label: str, *, parent: str = "", definition: str = "", type: str | None = None
    ) -> Record:
        """Ask for a term, which is proposed from then on, under a provisional `id`."""
        type = term_requests.only_type(self._store) if type is None else type
        wish = term_requests.TermWish(label, parent, definition)
        term = term_requests.checked_term(self._store, type, wish)
        return {"id": term.id} | _changed(term_requests.request_term(self._store, term))

    def terms(self) -> list[Record]:
        """Each open request's `id`, `label`, `parent`, `ontology`, `curator` and `definition`."""
        return records.term_records(self._store)

    def withdraw_term(self, id: str) -> Record:
        """Take back a request. `outdated` then lists the decisions that use the term."""
        return _changed(term_requests.withdraw_term(self._store, id))

    def split(self, *, among: Names, to: PathName, overlap: float = 0.0, seed: int = 0) -> Record:
        """Share out the unfinished documents, or a sheet's open values, as a copy for each name."""
        names, folder = listed_names(among), Path(to)
        plan = splitting.split(
            self._store, names, folder, overlap, seed=seed, progress=self._progress
        )
        wrote = f"Wrote {counted(len(plan.shares), 'file')} to {folder}."
        return {
            "shares": [share._asdict() for share in plan.shares],
            "summary": f"{plan}\n{wrote} `curator merge` brings them back.",
        }

    def merge(self, copies: Paths, *more: PathName) -> Record:
        """Take colleagues' decisions, measure the agreement, and queue the `disagreements`."""
        files = listed_paths(copies) + listed_paths(more)
        if not files:
            raise CuratorError("Give at least one copy to merge.")
        with warning_of(self._warn) as notices:
            merged = merging.merge(self._store, *files, notices=notices, progress=self._progress)
        return records.merge_record(self._store, merged) | _told(merged)

    # Results

    def report(
        self,
        *,
        against: str = "decisions",
        html: PathName | None = None,
        full: bool = False,
        overwrite: bool = False,
    ) -> Record:
        """The figures of the progress, and of how good the proposals were."""
        with warning_of(self._warn) as notices:
            return plain(reports.as_json(self._report(against, html, full, overwrite, notices)))

    def report_text(
        self,
        *,
        against: str = "decisions",
        html: PathName | None = None,
        full: bool = False,
        overwrite: bool = False,
    ) -> str:
        """The same in words and tables, for people to read."""
        with warning_of(self._warn) as notices:
            return reports.as_text(self._report(against, html, full, overwrite, notices))

    def export(
        self,
        out: PathName,
        format: str,
        *,
        all: bool = False,
        finished: bool = False,
        overwrite: bool = False,
        sheet: Names = (),
        add: Names | Mapping[str, str] = (),
    ) -> Record:
        """Write the documents with their accepted mentions, or with `all` of them.

        For the format sheet, `sheet` chooses some sheets, and `add` the new columns.
        """
        with warning_of(self._warn) as notices:
            exported = export_project(
                self._store,
                Path(out),
                format.lower(),
                everything=all,
                finished_only=finished,
                sheet=sheet_options(sheet, add),
                overwrite=overwrite,
                notices=notices,
                progress=self._progress,
            )
        return _told(exported, "documents", "mentions", "left_out", "unsettled", "statements")

    # The file

    def check(self) -> Record:
        """`faults` has a sentence for each fault, and is empty for a sound project."""
        return upkeep.check(self._store)._asdict()

    @staticmethod
    def backups(path: PathName) -> list[Record]:
        """Each backup's `number`, `time`, count of `decided` mentions and `file`, newest first."""
        return [
            {
                "number": number,
                "time": backup.time.isoformat(),
                "decided": backup.decided,
                "file": str(backup.path),
            }
            for number, backup in enumerate(upkeep.backups_of(Path(path)), 1)
        ]

    @staticmethod
    def restore(path: PathName, backup: int | PathName) -> Record:
        """Put a backup, by number or file, in a closed project's place. That file is `kept`."""
        kept = upkeep.restore(Path(path), backup if isinstance(backup, int) else Path(backup))
        replaced = f" The file that it replaced is now {kept}." if kept else ""
        return {"kept": kept and str(kept), "summary": f"Restored {path}.{replaced}"}

    def _followed(self, change: ActionResult) -> ActionResult:
        follow_decisions(self._store, self._progress)
        return change

    def _context(self, notices: Notices) -> Context:
        return Context(self._progress, notices, cores=usable_cores())

    def _report(
        self, against: str, html: PathName | None, full: bool, overwrite: bool, notices: Notices
    ) -> reports.Report:
        if against.lower() not in get_args(reports.Against):
            known = " or ".join(get_args(reports.Against))
            raise CuratorError(f"A report is against {known}, not {against}.")
        made = reports.build_report(
            self._store,
            cast(reports.Against, against.lower()),
            with_ontologies=full,
            notices=notices,
            progress=self._progress,
        )
        if html is not None:
            reports.write_html(self._store, made, Path(html), overwrite=overwrite)
        return made


def read_project(path: PathName) -> list[Record]:
    """Every mention of a project, with its `status` and `concepts`. The window may have it open."""
    with Project.read(path) as project:
        return project.mentions()


def _changed(change: ActionResult) -> Record:
    return {"changed": bool(change), "summary": f"{change.summary}."}


def _told(result: object, *names: str) -> Record:
    """Some fields of a result that, as text, is a sentence for the user."""
    return fields(result, *names) | {"summary": str(result)}


def _ordered(lists: ordering.Lists) -> Record:
    order = {type: [binding.name for binding in listed] for type, listed in lists.items()}
    lines = (
        f"{type or 'Other types'}: {', then '.join(names) or 'no ontology'}."
        for type, names in order.items()
    )
    return {"order": order, "summary": "\n".join(lines)}


def _require_readable(curator: str | None) -> None:
    try:
        (curator or "").encode()
    except UnicodeEncodeError:
        raise CuratorError(
            "The curator's name is not UTF-8. Set the terminal or the script to UTF-8."
        ) from None
