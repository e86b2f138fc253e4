"""The Words page: the list on the left, the selected word on the right."""

from collections.abc import Sequence
from typing import overload

import numpy as np
from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from rarevec import Inference, InferenceSettings, Method, Status
from rarevec.errors import counted
from rarevec.project.word_list import LABELS, SortKey, WordEntry, WordList
from rarevec.vectors.arrays import Longs
from rarevec_gui.commands import Commands
from rarevec_gui.panels import fields
from rarevec_gui.panels.words.evidence import EvidenceView
from rarevec_gui.panels.words.fine_tuning import FineTuningView
from rarevec_gui.panels.words.meaning import MeaningBar
from rarevec_gui.panels.words.neighbours import NeighboursView
from rarevec_gui.state.survey import Missing
from rarevec_gui.state.words import Arrangement, Words, main_action
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Disclosure, Entry, add_action, count_box, drop_down
from rarevec_gui.widgets.displays import ElidedLabel, Label, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row, side_by_side, tabbed
from rarevec_gui.widgets.settings_form import SettingsForm
from rarevec_gui.widgets.table import Column, Table, TableModel
from rarevec_gui.wording import CONFIDENCE_HELP, plain_tooltip, verdict_on

_FIRST_TIME = "The first time takes longer: a new corpus and a new base are studied."
_ADAPTS_HELP = (
    "Fused learns from every use of every word, and finds the known words that your text uses in "
    "another meaning. Without this, it only searches your text for each listed word."
)
_LONGEST_TYPED = 200
_WIDEST = {SortKey.USES: "88,888", SortKey.LABEL: "no evidence", SortKey.CONFIDENCE: "Confidence "}
_CELL_PADDING = 20
_MISSING_HELP = (
    "The words of your corpora that the base lacks or barely knows are listed, most used first. "
    "Words that you added, edited or inferred always stay."
)


class WordsPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        words, project = workspace.words, workspace.project
        self.list = WordListView(workspace, commands)
        self.details = WordDetails(workspace, commands)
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
        header = row(Label("Words", "title"), None, *controls)
        body = side_by_side(self.list, self.details, 39)
        self.setLayout(column(header, advanced, body, grow=body))
        redraw_on(self._refresh, words.listed, words.updated, words.lane.changed, project.changed)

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
        self.infer.setEnabled(project.has_base and bool(action))
        self.export.setEnabled(project.has_base)


class WordDetails(OrPlaceholder):
    """The selected word: where its vector came from, in three tabs."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        self._workspace = workspace
        words = workspace.words
        self.word = ElidedLabel("title")
        self.verdict = Label()
        self.nearest = ElidedLabel()
        self.meaning = MeaningBar(workspace)
        self.summary = ElidedLabel("muted")
        self.problem = Label(role="caution", wrap=True)
        self.again = Button("Try again", words.infer_selected)
        self._trouble = boxed(row(self.problem, self.again, grow=self.problem))
        self.evidence = EvidenceView(workspace.inspection, workspace.corrections)
        self.fine_tuning = FineTuningView(workspace.inspection)
        self.neighbours = NeighboursView(workspace)
        tabs = {
            "Evidence": self.evidence,
            "Fine-tuning": self.fine_tuning,
            "Neighbours": self.neighbours,
        }
        self.tabs = described(tabbed(tabs, (0, 8, 0, 0)), "Details of the word")
        self._open_vectors = Button("Open vectors…", commands.open_vectors)
        self.infer = Button("Infer this word", words.infer_selected)
        heading = row(self.word, self.verdict, grow=self.word)
        parts = (heading, self.summary, self.nearest, self.meaning, self._trouble, self.tabs)
        super().__init__(column(*parts, grow=self.tabs, gap=4), self._open_vectors, self.infer)
        work = (words.lane.changed, words.editing.changed, workspace.base.loading_changed)
        redraw_on(self._refresh, words.selection_changed, words.listed, *work)
        workspace.inspection.nearest_changed.connect(self._show_nearest)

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
            self._show_trouble(entry.inference, is_stale=words.is_stale(entry) and not is_busy)
            self.again.setEnabled(not is_busy)

    def _show_result(self, inference: Inference, *, is_busy: bool) -> None:
        self.word.setText(inference.word)
        is_guess = inference.status == Status.GUESSED
        self.verdict.show_as("caution" if is_guess else "", verdict_on(inference))
        self.verdict.setToolTip(plain_tooltip(CONFIDENCE_HELP if inference.confidence else ""))
        summary = "The search failed." if inference.status == Status.FAILED else inference.summary
        self.summary.setText("Updating…" if is_busy else summary)
        self.show_content()

    def _show_trouble(self, inference: Inference, *, is_stale: bool) -> None:
        problems = list(inference.failures)
        if is_stale:
            problems.append("The settings, sources or edits have changed since this was inferred.")
        self.problem.setText("\n".join(problems))
        self.again.setText("Try again" if inference.failures else "Update")
        self._trouble.setVisible(bool(problems))

    def _show_nearest(self) -> None:
        nearest, found = self._workspace.inspection.nearest, self._workspace.inspection.inference
        is_guess = found and found.status == Status.GUESSED
        heading = "Nearest words, by spelling only" if is_guess else "Nearest words"
        self.nearest.setText(f"{heading}: {', '.join(nearest)}" if nearest else "")


class _NewWordsEntry(Entry):
    """A pasted list goes straight into the table, since one line could not show it."""

    def __init__(self, words: Words) -> None:
        tip = "Enter adds the words, and a second Enter infers them"
        super().__init__("Add words", "Type or paste words, with commas", tip)
        self._words = words
        self.setMaxLength(1 << 30)  # Qt would cut a long text short without a word.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_paste = event.matches(QKeySequence.StandardKey.Paste)
        text = QGuiApplication.clipboard().text().strip() if is_paste else ""
        if "\n" in text or len(text) > _LONGEST_TYPED:
            self._words.add_text(text)
        else:
            super().keyPressEvent(event)


class WordListView(QWidget):
    """Adding, filtering, selecting and removing words."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._words = words = workspace.words
        self._corrections = workspace.corrections
        self.arrangement = Arrangement(words, workspace.corpora)
        self.entry = _NewWordsEntry(words)
        self.entry.returnPressed.connect(self._add_or_infer)
        self.filter = Entry("Filter the words", "Filter")
        self.filter.setClearButtonEnabled(True)
        self.filter.textChanged.connect(self._filter)
        self.status = drop_down("Filter by status", ["Any status"])
        self.status.setMaxVisibleItems(len(LABELS) + 1)
        for label in LABELS:
            self.status.addItem(label.capitalize(), label)
        self.status.currentIndexChanged.connect(self._filter)
        self.table = WordTable(workspace, self.arrangement)
        self.table.follow(self.filter)
        add_action(self.table, "Infer", self._infer, "Return", "Enter")
        add_action(self.table, "Remove", self._remove, "Del", "Backspace")
        for action in self.table.actions():
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.table.doubleClicked.connect(self._infer)
        self.missing = MissingLimit(workspace.missing)
        self.total = ElidedLabel("muted")
        self.remove = Button("Remove", self._remove, "Take the selected words off the list")
        importing = Button(
            "Import…", commands.import_words, "Add a file with one word on each line"
        )
        adding, filtering = row(self.entry, Button("Add", self._add)), row(self.filter, self.status)
        footer = row(self.total, self.remove, importing, grow=self.total)
        self.setLayout(column(adding, filtering, self.table, self.missing, footer))
        words.added.connect(self._show_all)
        workspace.project.replaced.connect(self._show_all)
        arranging = (self.arrangement.changed, self.arrangement.lane.changed)
        redraw_on(self._refresh, *arranging, self.table.selection_changed)

    def _add(self) -> None:
        self._words.add_text(self.entry.text())
        self.entry.clear()

    def _add_or_infer(self) -> None:
        """A second Enter infers what the first one added."""
        if self.entry.text().strip():
            self._add()
        else:
            self._words.infer_last_added()

    def _infer(self) -> None:
        self._words.infer(self.table.selected_numbers())

    def _remove(self) -> None:
        """Then select the word that moved up, so that the key can be pressed again."""
        if spans := self.table.selected_spans():
            self._corrections.remove(self.table.selected_numbers())
            self.table.selectRow(min(spans[0].start, self.table.items.rowCount() - 1))

    def _filter(self) -> None:
        self.arrangement.filter(self.filter.text(), self.status.currentData())

    def _show_all(self) -> None:
        if self.arrangement.is_filtered:
            with QSignalBlocker(self.status):
                self.status.setCurrentIndex(0)
            self.filter.clear()
            self._filter()

    def _refresh(self) -> None:
        arrangement, total = self.arrangement, counted(len(self._words.entries), "word")
        if arrangement.lane.current:
            total = f"Arranging {total}…"
        elif arrangement.is_filtered:
            total = f"{len(arrangement.rows):,} of {total}"
        self.total.setText(total)
        self.remove.setEnabled(bool(self.table.selected_spans()))


class _WordRows(Sequence[WordEntry]):
    def __init__(self, entries: WordList, numbers: Longs) -> None:
        self.entries, self.numbers = entries, numbers

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, row: int) -> WordEntry: ...
    @overload
    def __getitem__(self, row: slice) -> "_WordRows": ...
    def __getitem__(self, row: int | slice) -> "WordEntry | _WordRows":
        if isinstance(row, slice):
            return _WordRows(self.entries, self.numbers[row])
        return self.entries.entry(int(self.numbers[row]))


class _WordModel(TableModel[WordEntry]):
    rows: _WordRows

    def __init__(self, columns: list[Column[WordEntry]], arrangement: Arrangement) -> None:
        super().__init__(columns, lambda e: e.inference is not None and e.inference.vector is None)
        self._arrangement = arrangement
        self.rows = _WordRows(arrangement.entries, arrangement.rows)
        arrangement.changed.connect(self._follow)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._arrangement.sort(SortKey(column), descending=order == Qt.SortOrder.DescendingOrder)

    def snapshot(self, spans: Sequence[slice]) -> _WordRows:
        numbers = np.concatenate([self.rows.numbers[span] for span in spans])
        return _WordRows(self.rows.entries.snapshot(), numbers)

    def _follow(self) -> None:
        entries, numbers = self._arrangement.entries, self._arrangement.rows
        if entries is not self.rows.entries or not np.array_equal(numbers, self.rows.numbers):
            self.beginResetModel()
            self.rows = _WordRows(entries, numbers)
            self.endResetModel()


class WordTable(Table[WordEntry]):
    """Looks only at the rows in view."""

    def __init__(self, workspace: Workspace, arrangement: Arrangement) -> None:
        words, count = workspace.words, workspace.corpora.count

        def label(entry: WordEntry) -> str:
            return arrangement.entries.label(entry.word, words.project.recipe)

        columns: list[Column[WordEntry]] = [
            Column("Word", lambda e: e.word, stretch=True, tooltip=lambda e: e.word),
            Column("Uses", lambda e: count(e.word), ",", "Uses in your corpora, except of phrases"),
            Column("Status", label, tooltip=_explanation),
            Column("Confidence", _confidence, help=CONFIDENCE_HELP),
        ]
        super().__init__("Words", _WordModel(columns, arrangement), sortable=True)
        self._words, self._arrangement = words, arrangement
        for section, text in _WIDEST.items():  # Measured columns would jump as results arrive.
            self.fix_width(section, self.fontMetrics().horizontalAdvance(text) + _CELL_PADDING)
        redraw_on(self.viewport().update, words.updated, workspace.corpora.changed)
        words.selection_changed.connect(self._show_selection)
        self.items.modelReset.connect(self._show_selection)
        self.selectionModel().currentRowChanged.connect(self._select)

    def selected_numbers(self) -> Longs:
        rows = self._arrangement.rows
        parts = [rows[span] for span in self.selected_spans()] or [rows[:0]]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A banner must not push the selected word out of view."""
        super().resizeEvent(event)
        top = self.visualRect(self.currentIndex()).top()
        if self.currentIndex().isValid() and 0 <= top < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.scrollTo(self.currentIndex())

    def _select(self, index: QModelIndex) -> None:
        if index.isValid():
            self._words.select(self.items.rows[index.row()].word)

    def _show_selection(self) -> None:
        entry, current = self._words.selected, self.currentIndex()
        shown = self.items.rows[current.row()].word if current.isValid() else None
        if entry is None or entry.word == shown:
            return
        if (row := self._arrangement.row_of(entry.word)) is None:
            self.selectionModel().clear()
        else:
            self.setCurrentIndex(self.items.index(row, 0))


def _confidence(entry: WordEntry) -> str | None:
    return entry.inference.confidence if entry.inference else None


def _explanation(entry: WordEntry) -> str:
    if entry.inference is None:
        return "It has not been inferred yet."
    return "\n".join(dict.fromkeys([entry.inference.summary, *entry.inference.failures]))


class MissingLimit(QWidget):
    """The choice of how many of the missing words to list."""

    def __init__(self, missing: Missing) -> None:
        super().__init__()
        self._missing = missing
        self.limit = count_box("Most missing words to list", missing.set_limit)
        self.limit.setSingleStep(500)
        self.limit.setGroupSeparatorShown(True)
        self.total = Label(role="muted")
        self.setToolTip(plain_tooltip(_MISSING_HELP))
        self.setLayout(row(Label("List", "muted"), self.limit, self.total, None))
        redraw_on(self._refresh, missing.changed)

    def _refresh(self) -> None:
        total = self._missing.total
        with QSignalBlocker(self.limit):
            self.limit.setMaximum(total)
            self.limit.setValue(min(self._missing.limit, total))
        self.total.setText(f"most used of {total:,} missing")
        self.setHidden(not total)
