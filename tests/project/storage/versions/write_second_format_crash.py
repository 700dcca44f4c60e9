"""Writes second_format_crash.zip. Run it with the second format's release on PYTHONPATH.

The archive holds a project as it was opened, as a kill left it, and that release's safety copy.
"""

import os
import shutil
import tempfile
from pathlib import Path

from curator_app.corpus import Document, Mention
from curator_app.linking.method import Proposal, Ranking
from curator_app.project import Project
from curator_app.project.decisions import actions
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage.file.backups import backup_folder
from curator_app.project.storage.rankings import store_rankings

folder = Path(tempfile.mkdtemp())
os.environ["CURATOR_DATA"] = tempfile.mkdtemp()
path = Path(tempfile.mkdtemp(), "study.curator")
Project.create(path).close()
shutil.copy(path, folder / "older.curator")
project = Project.open(path)
mentions = tuple(Mention(((start, start + 4),), "gout", "Disease") for start in (0, 9))
import_documents(project, [Document("1", "gout and gout", mentions)])
ids = [state.id for state in project.mentions()]
ranking = Ranking((Proposal("T:1", "gout", "gout", 1.0),), ("T:1",))
store_rankings(project, dict.fromkeys(ids, ranking), "combined", "1")
actions.accept(project, ids, ["T:1"])
shutil.copy(path, folder / "killed.curator")
shutil.copytree(next(backup_folder(path).glob("open-*")), folder / "open-left")
shutil.make_archive(str(Path(__file__).with_name("second_format_crash")), "zip", folder)
