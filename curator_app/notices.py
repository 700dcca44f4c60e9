"""What was repaired or set aside while work went on: the body of an import or export report."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from curator_app.errors import place

NoticeKind = Literal["repaired", "set aside", "note"]


@dataclass(frozen=True)
class Notice:
    kind: NoticeKind
    message: str
    file: str = ""
    line: int | None = None

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.message}" if self.file else self.message


@dataclass
class Notices:
    """Collects notices. The caller makes one, passes it down, and shows it."""

    items: list[Notice] = field(default_factory=list)

    def repaired(self, message: str, file: object = "", line: int | None = None) -> None:
        self.items.append(Notice("repaired", message, str(file), line))

    def set_aside(self, message: str, file: object = "", line: int | None = None) -> None:
        self.items.append(Notice("set aside", message, str(file), line))

    def note(self, message: str, file: object = "", line: int | None = None) -> None:
        self.items.append(Notice("note", message, str(file), line))
