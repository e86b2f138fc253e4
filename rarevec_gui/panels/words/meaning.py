"""The choice between the base's meaning of a known word and the corpus's."""

from functools import partial

from PySide6.QtWidgets import QRadioButton, QWidget

from rarevec import Meaning, Status
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.displays import Label, described
from rarevec_gui.widgets.layouts import column, row

_CHOICES = {
    Meaning.CORPUS: ("My corpus's", "Give it a vector from the way that your text uses it"),
    Meaning.BASE: ("The base's", "Keep the base's vector exactly"),
}
_IN_BASE = Status.KNOWN, Status.REFINED, Status.SHIFTED


class MeaningBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.before = Label(role="muted", wrap=True)
        self.choices = {
            meaning: described(QRadioButton(text), f"{text} meaning", tip)
            for meaning, (text, tip) in _CHOICES.items()
        }
        for meaning, button in self.choices.items():
            button.clicked.connect(partial(self._choose, meaning))
        choices = row(Label("Meaning"), *self.choices.values(), None)
        self.setLayout(column(choices, self.before, gap=4))
        self.hide()
        workspace.inspection.nearest_changed.connect(self._refresh)
        workspace.words.selection_changed.connect(self._refresh)

    def _choose(self, meaning: Meaning, *_: object) -> None:
        self._workspace.corrections.choose_meaning(meaning)

    def _refresh(self) -> None:
        workspace, recipe = self._workspace, self._workspace.project.recipe
        entry, before = workspace.words.selected, workspace.inspection.nearest.before
        if not (entry and entry.inference and recipe.adapted):
            self.hide()
            return
        is_used = workspace.missing.usage.count_as_spelled(entry.word) != 0
        self.setVisible(is_used and entry.inference.status in _IN_BASE)
        found = Meaning.CORPUS if entry.inference.status == Status.SHIFTED else Meaning.BASE
        self.choices[entry.edits.meaning or found].setChecked(True)
        self.before.setText(f"In the base they were: {', '.join(before[:6])}" if before else "")
        self.before.setVisible(found == Meaning.CORPUS and entry.word in (recipe.base.model or ()))
