"""The Words page: the list on the left, and the selected word or the map on the right."""

from enum import StrEnum

from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabBar, QWidget

from rarevec import Inference, InferenceSettings, Method, Status
from rarevec.text.language import DEFAULT_LANGUAGE
from rarevec_gui.commands import Commands
from rarevec_gui.panels import fields
from rarevec_gui.panels.words.evidence import EvidenceView
from rarevec_gui.panels.words.fine_tuning import FineTuningView
from rarevec_gui.panels.words.map import MapView
from rarevec_gui.panels.words.meaning import MeaningBar
from rarevec_gui.panels.words.neighbours import NeighboursView
from rarevec_gui.panels.words.review import WordListView
from rarevec_gui.panels.words.senses import SensesView
from rarevec_gui.state.words import main_action
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Disclosure
from rarevec_gui.widgets.displays import ElidedLabel, Label, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row, side_by_side, tabbed
from rarevec_gui.widgets.settings_form import SettingsForm
from rarevec_gui.wording import CONFIDENCE_HELP, describe_held, plain_tooltip, verdict_on

_FIRST_TIME = "The first time takes longer: a new corpus and a new base are studied."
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


class WordDetails(OrPlaceholder):
    """The selected word: where its vector came from, in tabs."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        self._workspace = workspace
        words = workspace.words
        self.word = ElidedLabel("title")
        self.verdict = Label()
        self.nearest = ElidedLabel()
        self.english = ElidedLabel()
        self.meaning = MeaningBar(workspace)
        self.summary = ElidedLabel("muted")
        self.problem = Label(role="caution", wrap=True)
        self.again = Button("Try again", words.infer_selected)
        self._trouble = boxed(row(self.problem, self.again, grow=self.problem))
        self.evidence = EvidenceView(workspace.inspection, workspace.corrections)
        self.fine_tuning = FineTuningView(workspace.inspection)
        self.neighbours = NeighboursView(workspace)
        self.senses = SensesView(workspace)
        tabs = {
            "Evidence": self.evidence,
            "Fine-tuning": self.fine_tuning,
            "Neighbours": self.neighbours,
            "Senses": self.senses,
        }
        self.tabs = described(tabbed(tabs, (0, 8, 0, 0)), "Details of the word")
        self._open_vectors = Button("Open vectors…", commands.open_vectors)
        self.infer = Button("Infer this word", words.infer_selected)
        heading = row(self.word, self.verdict, grow=self.word)
        lines = (self.summary, self.english, self.nearest)
        parts = (heading, *lines, self.meaning, self._trouble, self.tabs)
        super().__init__(column(*parts, grow=self.tabs, gap=4), self._open_vectors, self.infer)
        work = (words.lane.changed, words.editing.changed, workspace.base.loading_changed)
        redraw_on(self._refresh, words.selection_changed, words.listed, *work)
        redraw_on(self._show_nearest, workspace.inspection.nearest_changed, workspace.base.changed)

    def _refresh(self) -> None:
        words, recipe = self._workspace.words, self._workspace.project.recipe
        has_base = self._workspace.project.has_base
        entry, advise = words.selected, self.show_advice
        loading, is_busy = self._workspace.base.is_loading, bool(words.editing.current)
        self._open_vectors.setVisible(not has_base and not loading)
        self.infer.setVisible(bool(has_base and entry and not entry.inference and not is_busy))
        if not has_base and loading:
            advise("Reading the base vectors…", "Meanwhile, you can add words on the left.")
        elif not has_base:
            advise(
                "There are no base vectors yet", "Train some on a corpus, or drop a vector file."
            )
        elif entry is None and not words.entries:
            advise("Which words do you need?", "Type or paste them on the left, or drop a list.")
        elif entry is None:
            advise("No word is selected", "Select one to see where its vector came from.")
        elif entry.inference is None and (is_busy or words.lane.current):
            advise("Inferring…" if is_busy else "Inferring the list…", _FIRST_TIME)
        elif entry.inference is None:
            advice = "Infer it alone here, or press the button above for the whole list."
            if not recipe.searched:
                advice = "Drop a corpus that uses the word, or infer it now from its spelling."
            advise(f"“{entry.word}” has not been inferred yet", advice)
        else:
            self._show_result(entry.inference, is_busy=is_busy)
            is_held = words.is_held(entry)
            is_stale = words.is_stale(entry) and not is_busy
            self._show_trouble(entry.inference, is_stale=is_stale, is_held=is_held)
            self.again.setEnabled(not is_busy)
            self.again.setVisible(not is_held)

    def _show_result(self, inference: Inference, *, is_busy: bool) -> None:
        self.word.setText(inference.word)
        is_guess = inference.status == Status.GUESSED
        self.verdict.show_as("caution" if is_guess else "", verdict_on(inference))
        self.verdict.setToolTip(plain_tooltip(CONFIDENCE_HELP if inference.confidence else ""))
        summary = "The search failed." if inference.status == Status.FAILED else inference.summary
        self.summary.setText("Updating…" if is_busy else summary)
        tab = self.tabs.indexOf(self.senses)
        if not inference.senses and self.tabs.currentIndex() == tab:
            self.tabs.setCurrentWidget(self.evidence)
        self.tabs.setTabVisible(tab, bool(inference.senses))
        self.tabs.setTabText(tab, f"Senses ({len(inference.senses)})")
        self.show_content()

    def _show_trouble(self, inference: Inference, *, is_stale: bool, is_held: bool) -> None:
        problems = list(inference.failures)
        if is_held:
            problems.append(describe_held(self._workspace.project.recipe))
        elif is_stale:
            problems.append("The settings, sources or edits have changed since this was inferred.")
        self.problem.setText("\n".join(problems))
        self.again.setText("Try again" if inference.failures else "Update")
        self._trouble.setVisible(bool(problems))

    def _show_nearest(self) -> None:
        nearest, found = self._workspace.inspection.nearest, self._workspace.inspection.inference
        is_guess = found and found.status == Status.GUESSED
        heading = "Nearest words, by spelling only" if is_guess else "Nearest words"
        self.nearest.setText(f"{heading}: {', '.join(nearest.now)}" if nearest.now else "")
        self.english.setText(
            f"Nearest in English: {', '.join(nearest.english)}" if nearest.english else ""
        )
        # Its line stays while the words are sought, or the tabs would jump at each selection.
        self.english.setVisible(self._workspace.project.recipe.base.language != DEFAULT_LANGUAGE)
