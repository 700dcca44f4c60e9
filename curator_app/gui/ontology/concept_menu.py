"""What can be done with any concept: copying its id or label, and opening its web page."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from curator_app.errors import CuratorError
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.context_menu import ContextMenu
from curator_app.ontology.web_pages import concept_page
from curator_app.project import is_provisional


def add_concept_entries(menu: ContextMenu, id: str, label: str, *, highlighted: bool) -> None:
    """The keys act on the `highlighted` concept, so they are named only for that one."""
    copy_key, page_key = (keys.hint(n) if highlighted else "" for n in ("copy_id", "concept_page"))
    menu.addSeparator()
    menu.entry(f"Copy id ({id})", partial(copy, id), copy_key)
    menu.entry("Copy label", partial(copy, label))
    if address := _page_of(id):
        title = f"Open its page at {address.host().removeprefix('www.')}"
        menu.entry(title, partial(open_page, id), page_key)


def add_guidance_entries(menu: ContextMenu, id: str, note: str) -> None:
    """For the highlighted concept: its note, and asking for a term below it."""
    menu.addSeparator()
    menu.command("note", "Change the note on it…" if note else "Write a note on it…")
    menu.command("request_term", "Ask for a new term under it…")
    if is_provisional(id):
        menu.command("requested_terms", "Change or withdraw the request…")


def copy(text: str) -> None:
    """Put a text on the clipboard."""
    QGuiApplication.clipboard().setText(text)


def open_page(id: str) -> None:
    """Show a concept's own page in the web browser."""
    if (address := _page_of(id)) is None:
        raise CuratorError(f"{id} is not the id of a public ontology, so it has no web page.")
    if not QDesktopServices.openUrl(address):
        raise CuratorError(f"No web browser could be started. The page is {address.toString()}")


def _page_of(id: str) -> QUrl | None:
    page = None if is_provisional(id) else concept_page(id)
    return QUrl(page) if page else None
