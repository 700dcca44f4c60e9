"""What a user can choose about the sheet that they get back."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from curator_app.errors import CuratorError

ADDED = {
    "id": "The concept's id",
    "label": "Its label",
    "match": "How well it fits",
    "label-id": "Both in one cell: label [ID]",
    "words": "The words of the cell that were used",
    "curator": "Who decided",
    "how": "How it was decided",
    "date": "When it was decided",
}


class AddedColumn(NamedTuple):
    """One of the columns that each mapped column gets."""

    what: str
    """A key of `ADDED`."""
    name: str = ""
    """Its heading, in which {column} and {type} are filled in. Empty for the usual one."""

    def heading(self, column: str, type: str, *, is_field: bool) -> str:
        """`is_field` says that the column has other types too."""
        what = "term" if self.what == "label-id" else self.what
        name = self.name or (f"{{column}} {{type}} {what}" if is_field else f"{{column}} {what}")
        filled = {"column": column, "type": type}
        return re.sub(r"\{(column|type)\}", lambda found: filled[found[1]], name)


USUAL = (AddedColumn("id"), AddedColumn("label"), AddedColumn("match"))


@dataclass(frozen=True)
class SheetOptions:
    sheets: Sequence[str] = ()
    """By id or by file name. Empty for all."""
    added: Sequence[AddedColumn] = USUAL

    def __post_init__(self) -> None:
        for column in self.added:
            if column.what not in ADDED:
                raise CuratorError(
                    f"A column cannot hold {column.what}. Choose {', '.join(ADDED)}."
                )
