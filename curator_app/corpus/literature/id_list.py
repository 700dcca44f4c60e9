"""A list of papers that holds no abstracts, which can be fetched by its ids instead."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.literature.paper_ids import parse_paper_ids
from curator_app.corpus.model import Document
from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.text import counted, decode
from curator_app.notices import Notice, Notices

_DIGITS_IN_USUAL_PMID = 6
_FIRST_WORDS, _LONG_HEAD = 100, 4000
"""In characters."""


class NoAbstracts(InputError):
    """A list of papers that has no abstracts. Its `ids` can be fetched instead."""

    ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class NoAbstractsNotice(Notice):
    """The same, for a list that lay in a folder and was set aside."""

    ids: tuple[str, ...] = ()


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    # Most files show in their first words that they are no list, and those are quick to parse.
    if len(parse_paper_ids(head[:_FIRST_WORDS])[1]) > 1:
        return False
    # A long file's head may end within an id.
    ids, others = parse_paper_ids(head.rpartition("\n")[0] if len(head) > _LONG_HEAD else head)
    return not others and 2 * sum(len(e.value) >= _DIGITS_IN_USUAL_PMID for e in ids) > len(ids)


def read(source: Source, inputs: Inputs) -> list[Document]:
    ids, others = parse_paper_ids(decode(source.read_bytes()))
    offer_to_fetch(source, [*(paper_id.value for paper_id in ids), *others], inputs)
    return []


def offer_to_fetch(source: Source, ids: Sequence[str], inputs: Inputs) -> None:
    """Refuse a list that was named, or set aside one from a folder, and say how to fetch it."""
    problem = (
        f"lists {counted(len(ids), 'paper')} but has no abstracts. "
        f'Fetch them by their ids, with: curator fetch PROJECT "{source}"'
    )
    if inputs.was_named(source):
        error = NoAbstracts(source, problem)
        error.ids = tuple(ids)
        raise error
    message = f"set aside the file, which {problem}"
    inputs.notices.items.append(
        NoAbstractsNotice("set aside", message, source.name, None, tuple(ids))
    )


def ids_without_abstracts(notices: Notices, error: InputError | None = None) -> list[str]:
    """The papers of the lists that reading set aside, or stopped at."""
    said = (e for e in (*notices.items, error) if isinstance(e, NoAbstracts | NoAbstractsNotice))
    return list(dict.fromkeys(id for paper_id in said for id in paper_id.ids))
