"""The list of terms, and beside it the selected one. Three of the jobs are done on this page."""

from dataclasses import replace
from enum import StrEnum
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabBar, QWidget

from rarevec import InferenceSettings, Method
from rarevec.project.views import OF_THE_GLOSSARY, OF_VECTORS, TermView
from rarevec.samples import SUGGESTED_WORD
from rarevec.terms.glossary.entry import describe_entries
from rarevec.text.words import fold
from rarevec_gui.commands import Commands
from rarevec_gui.export_dialog import Purpose
from rarevec_gui.panels import fields
from rarevec_gui.panels.words.details import WordDetails
from rarevec_gui.panels.words.entries import EntryList
from rarevec_gui.panels.words.entry import EntryView
from rarevec_gui.panels.words.map import MapView
from rarevec_gui.panels.words.review import WordListView
from rarevec_gui.panels.words.summary import SummaryBar
from rarevec_gui.state.words import main_action
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Disclosure, Entry, drop_down
from rarevec_gui.widgets.displays import ElidedLabel, Label, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row, side_by_side
from rarevec_gui.widgets.settings_form import SettingsForm
from rarevec_gui.wording import describe_progress

_ADAPTS_HELP = (
    "Fused learns from every use of every word, and finds the known words that your text uses in "
    "another meaning. Without this, it only searches your text for each listed word."
)


class TermJob(StrEnum):
    VECTORS = "Vectors"
    WORD = "One word"
    GLOSSARY = "Glossary"


class WordsView(StrEnum):
    DETAILS = "Details"
    MAP = "Map"
    LIST = "List only"


_LIST_PERCENT = {TermJob.VECTORS: 56, TermJob.WORD: 56, TermJob.GLOSSARY: 38}


class WordsPanel(QWidget):
    job_wanted = Signal(str)

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace, self.job = workspace, TermJob.VECTORS
        words, project, glossary = workspace.words, workspace.project, workspace.glossary
        self.shown = drop_down("Which terms to show")
        self.shown.setMaxVisibleItems(len(TermView))
        self.filter = Entry("Find a term", "Find a term")
        self.filter.setClearButtonEnabled(True)
        self.list, self.entries = WordListView(workspace, commands), EntryList(glossary)
        self.details, self.entry = WordDetails(workspace, commands), EntryView(workspace)
        self.map, self.summary = MapView(workspace), SummaryBar(workspace, self.show_view)
        self.view = described(QTabBar(drawBase=False), "What is shown beside the list")
        for view in WordsView:
            self.view.addTab(view)
        self.word = Entry("Word to look into", f"A word or phrase, such as {SUGGESTED_WORD}")
        self.word.setMinimumWidth(320)
        self.method = SettingsForm([fields.METHOD], self._set_settings)
        self.advanced = SettingsForm(fields.ADVANCED_INFERENCE, self._set_settings, columns=3)
        self.adapts = described(QCheckBox("Learn from the whole corpus"), tip=_ADAPTS_HELP)
        self.adapts.clicked.connect(lambda adapts: project.change_recipe(adapts=adapts))
        advanced = boxed(column(row(None, self.advanced), row(None, self.method, self.adapts)))
        self._disclosure = Disclosure(advanced)
        self.infer = Button(
            "Infer", words.infer_pending, "Make a vector for each word that needs one", primary=True
        )
        self.look = Button("Look into it", self._look)
        self.earlier = Button(
            "Import an earlier one…",
            commands.import_glossary,
            "Keep its definitions and notes, and see what is new",
        )
        self.export = Button("Export…", lambda: commands.export(self.purpose))
        self._title, self.counts = Label(role="title"), ElidedLabel("muted")
        self._lists, self._beside = QStackedWidget(), QStackedWidget()
        for stack, widgets in (
            (self._lists, (self.list, self.entries)),
            (self._beside, (self.details, self.map, self.entry)),
        ):
            for widget in widgets:
                stack.addWidget(widget)
        self._listing = boxed(column(row(self.shown, self.filter, grow=self.filter), self._lists))
        self._splitter = side_by_side(self._listing, self._beside, _LIST_PERCENT[self.job])
        self._add = Button("Add files…", commands.add_corpus)
        self._again = Button("Try again", partial(glossary.watch, True))
        self._body = OrPlaceholder(self._splitter, self._add, self._again)
        self._parts: dict[TermJob, tuple[QWidget, ...]] = {
            TermJob.VECTORS: (self.view, self._disclosure, self.infer, self.summary, self._listing),
            TermJob.WORD: (self.word, self.look, self._disclosure),
            TermJob.GLOSSARY: (self.earlier, self._listing),
        }
        asking = self._title, self.view, self.word, self.look, self.counts
        header = row(
            *asking,
            self._disclosure,
            self.earlier,
            self.export,
            self.infer,
            grow=self.counts,
            gap=12,
        )
        self.setLayout(column(header, advanced, self.summary, self._body, grow=self._body))
        for table in (self.list.table, self.entries.table):
            table.follow(self.filter)
        self.details.widen_wanted.connect(partial(self.job_wanted.emit, TermJob.WORD))
        self.word.returnPressed.connect(self._look)
        self.shown.activated.connect(self._narrow)
        self.filter.textChanged.connect(self._narrow)
        self.view.currentChanged.connect(self._arrange)
        self.entries.chosen.connect(self.entry.show_entry)
        self.map.chosen.connect(self._select_from_map)
        self.list.table.selection_changed.connect(self._mark_on_map)
        workspace.arrangement.changed.connect(self._dim_on_map)
        words.added.connect(self._show_all)
        project.replaced.connect(self._show_all)
        work = (
            glossary.terms.lane.changed,
            glossary.terms.lane.progressed,
            glossary.compiled.changed,
        )
        changes = words.listed, words.updated, words.lane.changed, workspace.base.loading_changed
        self.show_job(self.job)
        redraw_on(self._refresh, *changes, *work, project.changed, workspace.corpora.changed)

    @property
    def purpose(self) -> Purpose:
        return Purpose.GLOSSARY if self.job == TermJob.GLOSSARY else Purpose.GENSIM

    def show_job(self, job: TermJob) -> None:
        is_glossary, glossary = job == TermJob.GLOSSARY, self._workspace.glossary
        if is_glossary != (self.job == TermJob.GLOSSARY) or not self.shown.count():
            self.shown.clear()
            self.shown.addItems(list(OF_THE_GLOSSARY if is_glossary else OF_VECTORS))
            self._splitter.setSizes([100 * _LIST_PERCENT[job], 100 * (100 - _LIST_PERCENT[job])])
        self.job = job
        self._title.setText(job)
        self.details.set_wide(job == TermJob.WORD)
        self.setFocusProxy(self.word if job == TermJob.WORD else self.filter)
        for widget in {widget for own in self._parts.values() for widget in own}:
            widget.setVisible(widget in self._parts[job])
        self._disclosure.setChecked(self._disclosure.isChecked() and not is_glossary)
        self._lists.setCurrentWidget(self.entries if is_glossary else self.list)
        glossary.watch(is_glossary)
        self._arrange()
        self._narrow()
        self._refresh()

    def job_for(self, widget: QWidget) -> TermJob:
        """One in which `widget` is shown."""
        if self.entries.isAncestorOf(widget) or self.entry.isAncestorOf(widget):
            return TermJob.GLOSSARY
        if self.details.isAncestorOf(widget):
            return TermJob.WORD if self.job == TermJob.WORD else TermJob.VECTORS
        jobs = (job for job in (self.job, *TermJob) if widget in self._parts[job])
        return next(
            jobs, self.job if widget in (self.filter, self.shown, self.export) else TermJob.VECTORS
        )

    def show_view(self, view: TermView) -> None:
        self.shown.setCurrentText(view)
        self._narrow()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._workspace.glossary.watch(False)

    def _look(self) -> None:
        self._workspace.words.try_text(self.word.text().strip() or SUGGESTED_WORD)
        self.word.clear()

    def _show_all(self) -> None:
        with QSignalBlocker(self.filter):
            self.filter.clear()
        self.show_view(TermView(self.shown.itemText(0)))

    def _narrow(self) -> None:
        view, text = TermView(self.shown.currentText()), self.filter.text().strip()
        if self.job == TermJob.GLOSSARY:
            self.entries.narrow(view, text)
        else:
            self._workspace.arrangement.narrow(replace(OF_VECTORS[view], text=fold(text)))

    def _arrange(self) -> None:
        view = list(WordsView)[self.view.currentIndex() if self.job == TermJob.VECTORS else 0]
        beside = self.map if view == WordsView.MAP else self.details
        self._beside.setCurrentWidget(self.entry if self.job == TermJob.GLOSSARY else beside)
        self._beside.setVisible(view != WordsView.LIST)
        self.list.table.set_wide(view == WordsView.LIST)
        self._dim_on_map()

    def _select_from_map(self, words: list[str]) -> None:
        """A filter that hides any of them is cleared."""
        if len(self._workspace.arrangement.rows_of(words)) < len(words):
            self._show_all()
        self.list.select_words(words)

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
        self.export.set_primary(
            self.job == TermJob.GLOSSARY or (not action and bool(words.entries.with_vector))
        )
        self._show_glossary()

    def _show_glossary(self) -> None:
        glossary, has_texts = self._workspace.glossary, self._workspace.project.recipe.texts
        compiled, job = (
            glossary.compiled.value,
            glossary.terms.lane.current or self._workspace.corpora.lane.current,
        )
        is_glossary = self.job == TermJob.GLOSSARY
        self.counts.setText(
            describe_entries(own.entry for own in compiled) if is_glossary and compiled else ""
        )
        self.earlier.setEnabled(compiled is not None)
        self._add.setVisible(not has_texts)
        self._again.setVisible(bool(has_texts and not (job or glossary.compiler)))
        if compiled is not None or not is_glossary:
            self._body.show_content()
        elif not has_texts:
            self._body.show_advice(
                "A glossary is made of your texts", "Drop them anywhere on the window."
            )
        elif job or glossary.compiler:
            self._body.show_advice(
                "Finding the terms…", describe_progress(job.progress) if job else ""
            )
        else:
            self._body.show_advice("The terms have not been found yet", "")
