"""The list of terms, and beside it the selected one. Three of the jobs are done on this page."""

from dataclasses import replace
from enum import StrEnum
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QTabBar, QWidget

from rarevec import InferenceSettings, Method
from rarevec.project.views import OF_THE_GLOSSARY, OF_VECTORS, TermView, advice_if_empty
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
from rarevec_gui.widgets.layouts import OrPlaceholder, Watched, boxed, column, row, side_by_side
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


_LIST_PERCENT = {TermJob.VECTORS: 56, TermJob.GLOSSARY: 38}


class WordsPanel(Watched):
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
        self.map, self.summary = MapView(workspace), SummaryBar(workspace, self._follow_lead)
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
        self._advanced, self._disclosure = advanced, Disclosure(advanced)
        self.infer = Button(
            "Infer", words.infer_pending, "Make a vector for each word that needs one", primary=True
        )
        self.look = Button("Look into it", lambda: self.look_into(self.word))
        tip = "Keep its definitions and notes, and see what is new"
        self.earlier = Button("Import an earlier one…", commands.import_glossary, tip)
        self.export = Button("Export…", lambda: commands.export(self.purpose))
        self._title, self.counts = Label(role="title"), ElidedLabel("muted")
        narrowing = boxed(row(self.shown, self.filter, grow=self.filter))
        self._listing = boxed(column(narrowing, self.list, self.entries))
        self._beside = boxed(column(self.details, self.map, self.entry))
        self._percent = _LIST_PERCENT[self.job]
        self._splitter = side_by_side(self._listing, self._beside, self._percent)
        self._add = Button("Add files…", commands.add_corpus)
        self._again = Button("Try again", partial(glossary.watch, True))
        self._body = OrPlaceholder(self._splitter, self._add, self._again)
        of_a_vector = self.export, self._disclosure, advanced, self.details
        of_the_list = self.view, self.infer, self.summary, narrowing, self.list, self.map
        self._parts: dict[TermJob, tuple[QWidget, ...]] = {
            TermJob.VECTORS: (*of_a_vector, *of_the_list),
            TermJob.WORD: (*of_a_vector, self.word, self.look),
            TermJob.GLOSSARY: (self.export, self.earlier, narrowing, self.entries, self.entry),
        }
        asking = self._title, self.view, self.word, self.look, self.counts
        acting = self._disclosure, self.earlier, self.export, self.infer
        header = row(*asking, *acting, grow=self.counts, gap=12)
        self.setLayout(column(header, advanced, self.summary, self._body, grow=self._body))
        for table in (self.list.table, self.entries.table):
            table.follow(self.filter)
        self.details.widen_wanted.connect(partial(self.job_wanted.emit, TermJob.WORD))
        self.word.returnPressed.connect(self.look.click)
        self.shown.activated.connect(self._narrow)
        self.shown.activated.connect(self.list.select_some)
        self.filter.textChanged.connect(self._narrow)
        self.view.currentChanged.connect(self._arrange)
        self.watched.connect(self._watch)
        self.entries.chosen.connect(self.entry.show_entry)
        self.map.chosen.connect(self._select_from_map)
        self.list.table.selection_changed.connect(self._mark_on_map)
        workspace.arrangement.changed.connect(self._dim_on_map)
        words.added.connect(self._show_all)
        project.replaced.connect(self._show_all)
        self.show_job(self.job)
        inputs = workspace.base.loading_changed, workspace.corpora.changed
        redraw_on(self._refresh, words.listed, words.updated, words.lane.changed, *inputs)
        finding = glossary.terms.lane.changed, glossary.terms.lane.progressed
        redraw_on(self._show_glossary, *finding, glossary.rows.changed, *inputs)

    @property
    def purpose(self) -> Purpose:
        return Purpose.GLOSSARY if self.job == TermJob.GLOSSARY else Purpose.GENSIM

    def show_job(self, job: TermJob) -> None:
        is_glossary = job == TermJob.GLOSSARY
        if is_glossary != (self.job == TermJob.GLOSSARY) or not self.shown.count():
            self.shown.clear()
            self.shown.addItems(list(OF_THE_GLOSSARY if is_glossary else OF_VECTORS))
        self.job = job
        self._title.setText(job)
        self.details.set_wide(job == TermJob.WORD)
        self.first_box = self.word if job == TermJob.WORD else self.filter
        self._watch(self.isVisible())
        self._arrange()
        if (percent := _LIST_PERCENT.get(job, self._percent)) != self._percent:
            self._percent = percent  # Only now, or it would leave room for the other job's parts.
            self._splitter.setSizes([100 * percent, 100 * (100 - percent)])
        self._narrow()
        self._refresh()
        self._show_glossary()

    def job_for(self, widget: QWidget) -> TermJob:
        """The present job if it shows `widget`, and otherwise the first that does."""

        def shows_it(job: TermJob) -> bool:
            return any(part.isAncestorOf(widget) for part in self._parts[job])

        return next(filter(shows_it, (self.job, *TermJob)), self.job)

    def show_view(self, view: TermView) -> None:
        """The whole of it, whatever the filter held."""
        with QSignalBlocker(self.filter):
            self.filter.clear()
        self.shown.setCurrentText(view)
        self._narrow()

    def look_into(self, box: Entry) -> None:
        self._workspace.words.try_text(box.text().strip() or SUGGESTED_WORD)
        box.clear()

    def _watch(self, is_watched: bool) -> None:
        is_glossary = is_watched and self.job == TermJob.GLOSSARY
        self._workspace.glossary.watch(is_glossary)
        self._workspace.opener.expects_glossary = is_glossary

    def _follow_lead(self, view: TermView) -> None:
        self.show_view(view)
        self.list.select_some()

    def _show_all(self) -> None:
        self.show_view(TermView(self.shown.itemText(0)))

    def _narrow(self) -> None:
        view, text = TermView(self.shown.currentText()), self.filter.text().strip()
        if self.job == TermJob.GLOSSARY:
            self.entries.narrow(view, text)
        else:
            self.list.table.advice = advice_if_empty(view, text)
            self.list.table.viewport().update()
            self._workspace.arrangement.narrow(replace(OF_VECTORS[view], text=fold(text)))

    def _arrange(self) -> None:
        view = list(WordsView)[self.view.currentIndex() if self.job == TermJob.VECTORS else 0]
        shown = {*self._parts[self.job]} - {self.details if view == WordsView.MAP else self.map}
        if not self._disclosure.isChecked():
            shown.discard(self._advanced)
        parts = {part for own in self._parts.values() for part in own}
        for part in sorted(parts, key=shown.__contains__):  # Or the page would need room for all.
            part.setVisible(part in shown)
        self._listing.setVisible(self.job != TermJob.WORD)
        self._beside.setVisible(view != WordsView.LIST)
        self.list.table.set_wide(view == WordsView.LIST)
        self._dim_on_map()

    def _select_from_map(self, words: list[str]) -> None:
        """A filter that hides any of them is cleared."""
        if len(self._workspace.arrangement.rows_of(words)) < len(words):
            self._show_all()
        self.list.select_words(words)

    def _mark_on_map(self) -> None:
        if not self.map.isHidden():
            arrangement = self._workspace.arrangement
            self.map.show_selection(arrangement.words_of(arrangement.selected))

    def _dim_on_map(self) -> None:
        if not self.map.isHidden():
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
        is_done = not action and bool(words.entries.with_vector)
        self.export.set_primary(is_done or self.job == TermJob.GLOSSARY)

    def _show_glossary(self) -> None:
        workspace, glossary, advise = (
            self._workspace,
            self._workspace.glossary,
            self._body.show_advice,
        )
        compiled = glossary.compiled.value if self.job == TermJob.GLOSSARY else None
        job = glossary.terms.lane.current or workspace.corpora.lane.current
        is_coming = job or glossary.compiler or workspace.base.is_loading
        has_texts = bool(workspace.project.recipe.texts)
        self.counts.setText(describe_entries(own.entry for own in compiled) if compiled else "")
        self.earlier.setEnabled(compiled is not None)
        self._add.setVisible(not has_texts)
        self._again.setVisible(has_texts and not is_coming)
        if self.job != TermJob.GLOSSARY or glossary.rows.value:
            self._body.show_content()
        elif not has_texts:
            advise("A glossary is made of your texts", "Drop them anywhere on the window.")
        elif is_coming:
            advise("Finding the terms…", describe_progress(job.progress) if job else "")
        else:
            advise("The terms have not been found", "The search was cancelled, or it failed.")
