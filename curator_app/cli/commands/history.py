"""`curator history`: who did what in a document."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from curator_app.cli import options


def register(app: typer.Typer) -> None:
    app.command()(history)


def history(
    path: options.ProjectPath,
    name: Annotated[
        str, typer.Argument(metavar="DOCUMENT", help="Its id, or its PMID, PMCID or DOI.")
    ],
    as_json: options.AsJson = False,
) -> None:
    """List all that happened to a document and its mentions, oldest first."""
    from curator_app.files.text import excerpt
    from curator_app.project import Store
    from curator_app.project.decisions.documents import documents_named
    from curator_app.project.decisions.history import local_time, whole_history
    from curator_app.project.storage.documents import document_states

    with Store.read(path) as project:
        # A removed document has a history too.
        (document,) = document_states(project, [name]) or documents_named(project, [name])
        entries = whole_history(project, document)
    for event, description, state in entries:
        if not as_json:
            mention = f"{excerpt(state.text)} at {state.start}" if state else "the document"
            cells = (local_time(event.time), event.curator, mention, description)
            print(
                *("".join(c if c.isprintable() else " " for c in cell) for cell in cells), sep="\t"
            )
        elif state is not None:
            line = {
                "time": event.time,
                "curator": event.curator,
                "action": event.action,
                "description": description,
                "merged": event.merged,
                "document": document,
                "mention": state.id,
                **{field: getattr(state, field) for field in _STATE_FIELDS},
                "matches": [link.match for link in state.links],
            }
            print(json.dumps(line))


_STATE_FIELDS = (
    "spans", "text", "type", "status", "concepts", "how", "rejected", "flagged", "comment",
)  # fmt: skip
