"""The Words page: the list on the left, the selected word on the right."""

from PySide6.QtWidgets import QWidget

from rarevec.errors import counted
from rarevec_gui.commands import Commands
from rarevec_gui.panels import fields
from rarevec_gui.panels.words.details import WordDetails
from rarevec_gui.panels.words.listing import WordListView
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, Disclosure, Label, boxed, column, row, side_by_side
from rarevec_gui.widgets.settings_form import SettingsForm


class WordsPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        words, project = workspace.words, workspace.project
        self.list = WordListView(workspace, commands)
        self.details = WordDetails(workspace, commands)
        self.method = SettingsForm([fields.METHOD])
        self.advanced = SettingsForm(fields.ADVANCED_INFERENCE, columns=3)
        self.infer = Button(
            "Infer", words.infer_pending, "Make a vector for each word that needs one", primary=True
        )
        self.export = Button("Export…", commands.export, "Save the vectors to a file")
        advanced = boxed(row(None, self.advanced))
        header = row(
            Label("Words", "title"),
            None,
            self.method,
            Disclosure(advanced),
            self.export,
            self.infer,
        )
        body = side_by_side(self.list, self.details, 39)
        self.setLayout(column(header, advanced, body, grow=body))
        for form in (self.method, self.advanced):
            form.edited.connect(lambda settings: project.change_recipe(settings=settings))
        for signal in (words.listed, words.updated, words.lane.changed, project.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        words, project = self._workspace.words, self._workspace.project
        for form in (self.method, self.advanced):
            form.show_settings(project.recipe.settings)
        pending = 0 if words.lane.current else words.pending
        self.infer.setText(f"Infer {counted(pending, 'word')}" if pending else "Infer")
        self.infer.setEnabled(project.has_base and pending > 0)
        self.export.setEnabled(project.has_base)
