"""The Corpus page: what has been added, what each is used for, and a close look at one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabWidget, QWidget

from rarevec import SettingError
from rarevec.errors import counted
from rarevec_gui.commands import Commands
from rarevec_gui.panels.corpus.preview import PreviewView, language_names
from rarevec_gui.panels.corpus.vocabulary import VocabularyView
from rarevec_gui.state.corpora import CorpusEntry
from rarevec_gui.state.missing import Missing
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.theme import application_icon
from rarevec_gui.widgets.basics import Button, Chooser, Entry, Label, boxed, column, row
from rarevec_gui.widgets.table import Column, Table, TableModel
from rarevec_gui.wording import describe_problem, plain_caption

_MOST_ROWS_SHOWN = 3.5
"""Half a row shows that there are more."""
_WIDTH = 520
_MOST_RECENT = 4


class CorpusPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands, go_on: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self._corpora = corpora = workspace.corpora
        self.table = Table("Corpora", TableModel(self._columns(), lambda each: bool(each.problem)))
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.table, self._remove)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.language = Chooser(
            "Language", "The language of your words. Or type a code, such as nl.", editable=True
        )
        self.remove = Button("Remove", self._remove, "Take it off the list. The file is kept.")
        self._read_again = Button("Read again", self._read_selected, "After the file has changed")
        self.go_on = Button("", go_on, primary=True)
        self.advice = Label(wrap=True)
        self.welcome = Welcome(workspace, commands)
        self.vocabulary = VocabularyView(workspace)
        self.preview = PreviewView(workspace)
        self.tabs = QTabWidget()
        for name, view in (("Vocabulary", self.vocabulary), ("Preview", self.preview)):
            view.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(view, name)
        footer = row(self.advice, self.go_on, grow=self.advice)
        self._content = boxed(column(self.table, self.tabs, footer, grow=self.tabs))
        self._body = QStackedWidget()
        self._body.addWidget(self.welcome)
        self._body.addWidget(self._content)
        header = row(
            Label("Corpus", "title"),
            None,
            Label("Language"),
            self.language,
            self._read_again,
            self.remove,
            Button("Add files…", commands.add_corpus),
            Button("Add folder…", commands.add_folder),
        )
        self.setLayout(column(header, self._body, grow=self._body))
        self.language.chosen.connect(self._set_language)
        corpora.changed.connect(self._refresh)
        workspace.survey.entry_changed.connect(self._refresh)
        words = workspace.words
        for signal in (
            words.updated,
            workspace.missing.changed,
            words.listed,
            words.lane.changed,
        ):
            signal.connect(self._refresh_next_step)
        self.table.selectionModel().selectionChanged.connect(self._choose_entry)
        self._refresh()

    def _columns(self) -> list[Column[CorpusEntry]]:
        return [
            Column("Name", lambda e: e.name, stretch=True, tooltip=lambda e: str(e.path)),
            Column("Documents", lambda e: e.corpus and e.corpus.documents, ","),
            Column("Tokens", lambda e: e.corpus and e.corpus.tokens, ",", "Words of running text"),
            Column("Distinct words", lambda e: e.corpus and len(e.corpus.words), ","),
            Column(
                "Train",
                lambda e: None if e.is_index or e.problem else e.source.for_training,
                help="Train vectors on this text",
                on_tick=self._corpora.use_for_training,
            ),
            Column(
                "Source",
                lambda e: None if e.problem else e.source.is_used,
                help="Search this text for evidence on words. It is indexed when first searched.",
                on_tick=self._corpora.use_for_search,
            ),
            Column(
                "Status",
                _status,
                tooltip=lambda e: describe_problem(e.problem) if e.problem else "",
            ),
        ]

    def _set_language(self, language: str) -> None:
        self._workspace.notices.withdraw(self)
        try:
            self._corpora.set_language(language)
        except SettingError as error:
            self._workspace.notices.post(Notice(Level.ERROR, str(error), topic=self))

    def _choose_entry(self) -> None:
        for entry in self.table.selected_rows():
            if entry in self._corpora.entries:
                self._workspace.survey.select(entry)

    def _remove(self) -> None:
        if entry := self._workspace.survey.entry:
            self._corpora.remove(entry)

    def _read_selected(self) -> None:
        if entry := self._workspace.survey.entry:
            self._corpora.add(entry.path, entry.options)

    def _refresh(self) -> None:
        entries, chosen, table = self._corpora.entries, self._workspace.survey.entry, self.table
        table.items.set_rows(entries)
        if chosen in entries and table.selected_rows() != [chosen]:
            table.selectRow(entries.index(chosen))
        rows = min(len(entries), _MOST_ROWS_SHOWN) * table.verticalHeader().defaultSectionSize()
        table.setFixedHeight(round(rows) + table.horizontalHeader().sizeHint().height() + 2)
        self.language.show_value(self._corpora.options.language, language_names())
        for button in (self.remove, self._read_again):
            button.setVisible(bool(entries))
        self._body.setCurrentWidget(self._content if entries else self.welcome)
        self._refresh_next_step()

    def _refresh_next_step(self) -> None:
        workspace = self._workspace
        if workspace.needs_base:
            why = "The starter model knows only English. " if workspace.base.is_starter else ""
            self.go_on.setText("Next: train")
            self.advice.setText(f"{why}Train vectors on this text, or drop vectors that you have.")
            return
        pending = 0 if workspace.words.lane.current else workspace.words.pending
        self.go_on.setText(f"Infer {counted(pending, 'word')}" if pending else "Next: words")
        self.advice.setText(_describe_missing(workspace.missing))


def _describe_missing(missing: Missing) -> str:
    if (found := missing.found) is None:
        if missing.lane.current:
            return "Looking for the words that the base lacks…"
        return "Evidence for your words comes from each ticked source."
    if not found.weak:
        return "The base knows all the words of your sources."
    barely = len(found.weak) - len(found.lacking)
    told = f"The base lacks {counted(len(found.lacking), 'word')} of your sources"
    told += f", and barely knows {barely:,} more." if barely else "."
    listed = min(missing.limit, missing.total)
    if not listed:
        return told
    if listed < len(found.weak):
        return f"{told} The Words page lists the {listed:,} most used."
    return f"{told} The Words page lists them."


def _status(entry: CorpusEntry) -> str:
    if entry.problem:
        return entry.trouble.capitalize()
    if entry.job:
        return "Reading…" if entry.is_reading else "Cancelled"
    return "Index" if entry.is_index else "Ready"


class Welcome(QFrame):
    """What a new project shows: the three ways to begin, and recent files."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self.setObjectName("placeholder")
        icon = Label()
        icon.setPixmap(application_icon().pixmap(56))
        self.entry = Entry("Word to try", "Type a rare word, such as hepatectomy")
        self.entry.returnPressed.connect(self._try_word)
        texts = (
            icon,
            Label("Good vectors for rare and unseen words", "title"),
            Label("Drop your texts here", "section"),
            Label(
                "Documents, spreadsheets, web pages, archives or whole folders. Vectors, word "
                "lists, rated pairs and projects can be dropped anywhere too.",
                "muted",
                wrap=True,
            ),
        )
        attempt = Label("Or try one word", "section")
        self._recent_heading = Label("Recent", "section")
        for label in (*texts, attempt, self._recent_heading):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._recent = column()
        self._recent.setSpacing(0)
        self._links: list[Button] = []
        sample = Button("Open sample", commands.open_sample, "An excerpt of Wikipedia")
        content = column(
            *texts,
            row(None, Button("Open files…", commands.open_anything, primary=True), sample, None),
            attempt,
            row(self.entry, Button("Infer", self._try_word), grow=self.entry),
            self._recent_heading,
            self._recent,
        )
        for heading in (texts[2], attempt, self._recent_heading):
            content.insertSpacing(content.indexOf(heading), 18)
        middle = boxed(content)
        middle.setFixedWidth(_WIDTH)
        self.setLayout(column(None, row(None, middle, None), None))
        workspace.preferences.recent_changed.connect(self._show_recent)
        self._show_recent()

    def _try_word(self) -> None:
        self._workspace.try_words(self.entry.text())
        self.entry.clear()

    def _show_recent(self) -> None:
        for link in self._links:
            link.hide()
            link.deleteLater()
        self._links = [
            Button(
                plain_caption(path.name), partial(self._workspace.opener.open, [path]), str(path)
            )
            for path in self._workspace.preferences.recent[:_MOST_RECENT]
        ]
        for link in self._links:
            link.setProperty("role", "link")
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignCenter)
        self._recent_heading.setVisible(bool(self._links))
