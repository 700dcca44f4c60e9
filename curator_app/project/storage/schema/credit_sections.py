"""The second format kept a paper's authors, funding and thanks in its body."""

from __future__ import annotations

import json
from dataclasses import astuple

from sqlite_utils import Database

from curator_app.corpus.credits import with_credits_apart
from curator_app.corpus.model import Document, Section
from curator_app.project.storage.values import to_json


def set_credits_apart(db: Database) -> None:
    """Give them their own sections. No text or mention changes."""
    full_texts = db.execute("""SELECT number FROM documents WHERE instr(sections, '"body"')""")
    for (number,) in full_texts.fetchall():
        query = "SELECT text, sections, pages FROM documents WHERE number = ?"
        text, sections, pages = db.execute(query, [number]).fetchone()
        parts = tuple(Section(*section) for section in json.loads(sections))
        paper = with_credits_apart(Document("", text, sections=parts, pages=json.loads(pages)))
        finer = to_json(list(map(astuple, paper.sections)))
        db.execute("UPDATE documents SET sections = ? WHERE number = ?", [finer, number])
