"""A project's choices: who is curating, which method proposes, and where its files lie."""

from __future__ import annotations

import getpass
import os
import platform
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from curator_app.errors import CuratorError
from curator_app.linking.methods import DEFAULT_METHOD, METHOD_NAMES
from curator_app.project.storage.store import Store

PLACE = "place"
"""The setting that says where the window was left."""
SHARE_OWNER = "share of"
"""The setting that names the person for whom this copy was made."""

_CURATOR_NAMESPACE = uuid.UUID("5d0c1f0e-7b53-4a5e-9d38-6f1c2a8e4b17")


class Curator(NamedTuple):
    """Someone who decides. The id differs between two people of one name."""

    id: str
    name: str


@dataclass(frozen=True)
class MethodChoice:
    """The method that proposes concepts, and the files that it needs."""

    method: str = DEFAULT_METHOD
    model: Path | None = None
    vectors: Path | None = None
    encoder: Path | None = None
    train: tuple[Path, ...] = ()
    """Labelled corpora and earlier projects to learn from."""


def current_curator(project: Store) -> Curator:
    """Whose name the next action will carry."""
    login, computer = _login(), _readable(platform.node())
    chosen = project.guest or project.setting(f"curator {login}")
    name = chosen or project.setting(SHARE_OWNER) or login
    return Curator(str(uuid.uuid5(_CURATOR_NAMESPACE, f"{login} {computer} {name}")), name)


def set_curator_name(project: Store, name: str) -> None:
    """Kept by login, or a colleague's decisions in a mailed copy would carry the sender's."""
    project.set_setting(f"curator {_login()}", name.strip())


def forget_sittings(project: Store) -> None:
    """Drop the curators' names and places, which are not those of whoever gets this copy."""
    with project.writing() as db:
        db.table("settings").delete_where("key LIKE 'curator %' OR key LIKE ?", [f"{PLACE}%"])


def method_choice(project: Store) -> MethodChoice:
    """The project's method, or else the default one."""
    saved = project.setting("method")
    if saved is None:
        return MethodChoice()
    with project.decoding("the choice of method"):
        model, vectors, encoder = (
            saved[name] and locate(project, saved[name]) for name in ("model", "vectors", "encoder")
        )
        train = tuple(locate(project, location) for location in saved["train"])
        return MethodChoice(saved["method"], model, vectors, encoder, train)


def set_method_choice(project: Store, choice: MethodChoice) -> None:
    """Make this the project's method."""
    if choice.method not in METHOD_NAMES:
        raise CuratorError(
            f"There is no method {choice.method!r}. Choose from {', '.join(METHOD_NAMES)}."
        )
    files = {"model": choice.model, "vectors": choice.vectors, "encoder": choice.encoder}
    saved = {name: path and location_of(project, path) for name, path in files.items()}
    train = [location_of(project, path) for path in choice.train]
    project.set_setting("method", {"method": choice.method, "train": train, **saved})


def input_locations(project: Store) -> list[list[str]]:
    """The files that were read, each as `location_of` gave it."""
    with project.decoding("the list of inputs"):
        return [list(map(os.fspath, location)) for location in project.setting("inputs", [])]


def note_inputs(project: Store, paths: Iterable[Path]) -> None:
    """Remember files that were read, so that an export does not replace them unasked."""
    known = input_locations(project)
    locations = (location_of(project, path) for path in paths)
    project.set_setting(
        "inputs", known + [location for location in locations if location not in known]
    )


def location_of(project: Store, path: Path) -> list[str]:
    """A path as seen from the project, then in full: either file may move with or without it."""
    full = path.resolve()
    folder = project.path.resolve().parent
    if full.drive != folder.drive:
        return [full.as_posix()]
    return [Path(os.path.relpath(full, folder)).as_posix(), full.as_posix()]


def locate(project: Store, location: list[str]) -> Path:
    """Where the file is now; failing that, where it was."""
    folder = project.path.resolve().parent
    places = [Path(os.path.normpath(folder / spelling)) for spelling in location]
    beside = folder / places[-1].name
    return next((place for place in (*places, beside) if _exists(place)), places[-1])


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # in a colleague's copy, the path may lead through their private folder
        return False


def _readable(name: str) -> str:
    """The system's names need not be UTF-8."""
    return name.encode(errors="replace").decode()


def _login() -> str:
    try:
        return _readable(getpass.getuser())
    except (KeyError, OSError, ImportError):  # a container's user may have no name
        return "curator"
