"""The Words page: the list on the left, and the selected word or the map on the right."""

from enum import StrEnum

from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabBar, QWidget

from rarevec import InferenceSettings, Method
from rarevec_gui.commands import Commands
from rarevec_gui.panels import fields
from rarevec_gui.panels.words.details import WordDetails
from rarevec_gui.panels.words.map import MapView
from rarevec_gui.panels.words.review import WordListView
from rarevec_gui.state.words import main_action
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Disclosure
from rarevec_gui.widgets.displays import Label, described, redraw_on
from rarevec_gui.widgets.layouts import boxed, column, row, side_by_side
from rarevec_gui.widgets.settings_form import SettingsForm

_ADAPTS_HELP = (
    "Fused learns from every use of every word, and finds the known words that your text uses in "
    "another meaning. Without this, it only searches your text for each listed word."
)


class WordsView(StrEnum):
    DETAILS = "Details"
    MAP = "Map"
    LIST = "List only"


class WordsPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        words, project = workspace.words, workspace.project
        self.view = described(QTabBar(drawBase=False), "What is shown beside the list")
        for view in WordsView:
            self.view.addTab(view)
        self.list = WordListView(workspace, commands)
        self.details = WordDetails(workspace, commands)
        self.map = MapView(workspace)
        self._beside = QStackedWidget()
        self._beside.addWidget(self.details)
        self._beside.addWidget(self.map)
        self.method = SettingsForm([fields.METHOD], self._set_settings)
        self.advanced = SettingsForm(fields.ADVANCED_INFERENCE, self._set_settings, columns=3)
        self.infer = Button(
            "Infer", words.infer_pending, "Make a vector for each word that needs one", primary=True
        )
        self.export = Button("Export…", commands.export, "Save the vectors to a file")
        self.adapts = described(QCheckBox("Learn from the whole corpus"), tip=_ADAPTS_HELP)
        self.adapts.clicked.connect(lambda adapts: project.change_recipe(adapts=adapts))
        advanced = boxed(column(row(None, self.advanced), row(None, self.adapts)))
        controls = (self.method, Disclosure(advanced), self.export, self.infer)
        header = row(Label("Words", "title"), self.view, None, *controls)
        body = side_by_side(self.list, self._beside, 53)
        self.setLayout(column(header, advanced, body, grow=body))
        changes = words.listed, words.updated, words.lane.changed, workspace.base.loading_changed
        redraw_on(self._refresh, *changes, project.changed)
        self.view.currentChanged.connect(self._show_view)
        self.map.chosen.connect(self.list.select_words)
        self.list.table.selection_changed.connect(self._mark_on_map)
        workspace.arrangement.changed.connect(self._dim_on_map)

    def _show_view(self, place: int) -> None:
        view = list(WordsView)[place]
        self._beside.setCurrentWidget(self.map if view == WordsView.MAP else self.details)
        self._beside.setVisible(view != WordsView.LIST)
        self.list.table.set_wide(view == WordsView.LIST)
        self._dim_on_map()

    def _mark_on_map(self) -> None:
        if self._beside.currentWidget() is self.map:
            arrangement = self._workspace.arrangement
            self.map.show_selection(arrangement.words_of(arrangement.selected))

    def _dim_on_map(self) -> None:
        if self._beside.currentWidget() is self.map:
            arrangement = self._workspace.arrangement
            is_filtered = arrangement.query.is_filter
            self.map.show_only(arrangement.words_of(arrangement.rows) if is_filtered else None)
            self._mark_on_map()

    def _set_settings(self, settings: InferenceSettings) -> None:
        self._workspace.project.change_recipe(settings=settings)

    def _refresh(self) -> None:
        words, project = self._workspace.words, self._workspace.project
        for form in (self.method, self.advanced):
            form.show_settings(project.recipe.settings)
        self.adapts.setChecked(project.recipe.adapts)
        self.adapts.setEnabled(project.recipe.settings.method == Method.FUSED)
        action = main_action(words)
        self.infer.setText(action or ("Adapt" if project.recipe.adapted else "Infer"))
        has_base_soon = project.has_base or self._workspace.base.is_loading
        self.infer.setEnabled(has_base_soon and bool(action))
        self.export.setEnabled(project.has_base)
