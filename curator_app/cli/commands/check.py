"""`curator check`: is a project sound?"""

from __future__ import annotations

import typer

from curator_app.cli import options

FAULTS_LISTED = 20


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(path: options.ProjectPath) -> None:
    """Check the file, and that every mention is as the log of decisions leaves it."""
    from curator_app.files.text import counted
    from curator_app.project import Store
    from curator_app.project.storage import checking
    from curator_app.project.storage.file.database import damaged

    with Store.read(path) as project:
        if faults := checking.check(project):
            print(*faults[:FAULTS_LISTED], sep="\n")
            raise damaged(path, counted(len(faults), "fault"))
        states = project.mentions()
        documents = counted(len(project.document_ids()), "document")
    decided = sum(state.decided for state in states)
    print(f"{path} is sound: {documents}, {counted(len(states), 'mention')}, {decided:,} decided.")
