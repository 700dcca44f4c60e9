"""The step that asks what the concept ids in the files are. Files with none never see it."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QRadioButton, QWidget

from curator_app.corpus import Document
from curator_app.corpus.sheets.model import ReadTable
from curator_app.gui.widgets.layout import column
from curator_app.gui.widgets.plain import Label
from curator_app.project.exchange.importing import IdsAre

ANSWERS: dict[IdsAre, tuple[str, str]] = {
    "suggested": ("Suggestions", "Each id is proposed first, and you check it."),
    "validated": ("Decisions", "Someone has checked them already, so they count as accepted."),
    "reference": (
        "Reference answers",
        "They are hidden from you. The report compares Curator’s proposals with them.",
    ),
}
INDENT = 26


def has_ids(documents: Sequence[Document]) -> bool:
    """Whether any mention, value or statement comes with an answer."""
    return any(
        document.statements
        or any(m.labelled or m.rejected or m.curation for m in document.mentions)
        or (isinstance(document, ReadTable) and any(value.ids for value in document.values))
        for document in documents
    )


class GivenIdsStep(QWidget):
    heading = "the ids in the files"

    def __init__(self, chosen: IdsAre) -> None:
        super().__init__()
        self.answers = {answer: QRadioButton(title) for answer, (title, _) in ANSWERS.items()}
        layout = column(Label("These files have concept ids already. What are they?"), gap=4)
        for answer, (_, meaning) in ANSWERS.items():
            explanation = Label(meaning, "muted", wrap=True)
            explanation.setContentsMargins(INDENT, 0, 0, 0)
            layout.addSpacing(12)
            layout.addWidget(self.answers[answer])
            layout.addWidget(explanation)
        layout.addStretch(1)
        self.setLayout(layout)
        self.answers[chosen].setChecked(True)

    @property
    def chosen(self) -> IdsAre:
        return next(answer for answer, choice in self.answers.items() if choice.isChecked())

    def take_keys(self) -> None:
        self.answers[self.chosen].setFocus()
