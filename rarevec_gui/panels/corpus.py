"""The Corpus page: what has been added, what each is used for, and a close look at one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from rarevec import SettingError
from rarevec.errors import counted
from rarevec.project.refs import IndexRef
from rarevec.text.language import get_language
from rarevec_gui.commands import Commands
from rarevec_gui.panels.preview import PreviewView, language_names
from rarevec_gui.panels.vocabulary import VocabularyView
from rarevec_gui.state.corpora import CorpusEntry
from rarevec_gui.state.missing import Missing
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.words import main_action
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.theme import application_icon
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Chooser, Entry, Key
from rarevec_gui.widgets.displays import Label, redraw_on
from rarevec_gui.widgets.layouts import boxed, column, row, tabbed
from rarevec_gui.widgets.table import Table, TableModel
from rarevec_gui.wording import describe_problem, plain_caption

_MOST_ROWS_SHOWN = 3.5
"""Half a row shows that there are more."""
_WELCOME_WIDTH = 520
_MOST_RECENT = 4
_DROPPABLE = (
    "Documents, spreadsheets, web pages, archives or whole folders. Vectors, word lists, rated "
    "pairs and projects can be dropped anywhere too."
)


class CorpusPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands, go_on: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self._corpora = corpora = workspace.corpora
        model = TableModel(self._columns(), lambda each: bool(each.problem))
        self.table = Table("Corpora", model, single=True)
        delete = QShortcut(Key.Delete, self.table, self._remove)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.language = Chooser(
            "Language", "The language of your words. Or type a code, such as nl.", editable=True
        )
        self.remove = Button("Remove", self._remove, "Take it off the list. The file is kept.")
        self._read_again = Button("Read again", self._read_selected, "After the file has changed")
        self.go_on = Button("", go_on, primary=True)
        self.fetch = Button("", workspace.fetch_base, "Download them, and adapt them to this text")
        self.advice = Label(wrap=True)
        self.welcome = Welcome(workspace, commands)
        self.vocabulary = VocabularyView(workspace)
        self.preview = PreviewView(workspace)
        self.tabs = tabbed({"Terms": self.vocabulary, "Preview": self.preview}, (0, 10, 0, 0))
        footer = row(self.advice, self.fetch, self.go_on, grow=self.advice)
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
        self.table.selection_changed.connect(self._choose_entry)
        redraw_on(self._refresh, corpora.changed, workspace.survey.entry_changed)
        words, missing = workspace.words, workspace.missing
        changes = (words.updated, missing.changed, words.listed, words.lane.changed)
        for signal in (*changes, workspace.downloads.changed):
            signal.connect(self._refresh_next_step)

    def _columns(self) -> list[Column[CorpusEntry]]:
        return [
            Column("Name", lambda e: e.name, stretch=True, tooltip=lambda e: str(e.path)),
            Column("Documents", lambda e: e.corpus.documents if e.corpus else None, ","),
            Column(
                "Tokens",
                lambda e: e.corpus.tokens if e.corpus else None,
                ",",
                "Words of running text",
            ),
            Column("Distinct words", lambda e: len(e.corpus.words) if e.corpus else None, ","),
            Column(
                "Train",
                lambda e: (
                    None if isinstance(e.source, IndexRef) or e.problem else e.source.for_training
                ),
                help="Train vectors on this text",
                on_tick=self._corpora.use_for_training,
            ),
            Column(
                "Source",
                lambda e: None if e.problem else e.source.is_used,
                help="Search this text for evidence on words. It is indexed when first searched.",
                on_tick=self._corpora.use_for_search,
            ),
            Column("Status", _status, tooltip=_problem),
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
        offered, words = workspace.offered_base, workspace.words
        self.fetch.setVisible(offered is not None)
        if offered:
            size = (
                ""
                if workspace.downloads.is_here(offered)
                else f" ({offered.megabytes / 1000:.1f} GB)"
            )
            self.fetch.setText(f"Use fastText's vectors{size}")
            self.fetch.setEnabled(not workspace.downloads.job_of(offered))
        if workspace.needs_base:
            language = get_language(workspace.project.recipe.settings.language).name
            why = f"The text is {language}, which has no starter model. "
            self.go_on.setText("Train on this text")
            self.advice.setText(
                f"{why if workspace.base.is_starter else ''}Train vectors on this text, "
                f"{'get large ready-made ones, ' if offered else ''}or drop vectors that you have."
            )
            return
        self.go_on.setText(main_action(words) or "Next: words")
        self.advice.setText(_describe_missing(workspace.missing))


def _describe_missing(missing: Missing) -> str:
    if (found := missing.found) is None:
        if missing.lane.current:
            return "Looking for the words that the base lacks…"
        return "Evidence for your words comes from each ticked source."
    often = f" that are used {found.min_count} times or more" if found.min_count > 1 else ""
    if not missing.total:
        return f"The base knows all the words of your sources{often}."
    if found.usage.terms:
        terms = counted(min(missing.limit, missing.total), "term")
        return f"The Words page lists {terms}: the key ones, and the missing words{often}."
    barely = missing.total - found.lacking
    told = f"The base lacks {counted(found.lacking, 'word')} of your sources{often}"
    told += f", and barely knows {barely:,} more." if barely else "."
    listed = min(missing.limit, missing.total)
    if not listed:
        return told
    if listed < missing.total:
        return f"{told} The Words page lists the {listed:,} most used."
    return f"{told} The Words page lists them."


def _problem(entry: CorpusEntry) -> str:
    return describe_problem(entry.problem) if entry.problem else ""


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
        icon = Label(centred=True)
        icon.setPixmap(application_icon().pixmap(56))
        self.entry = Entry("Word to try", "Type a rare word, such as hepatectomy")
        self.entry.returnPressed.connect(self._try_word)
        dropping = Label("Drop your texts here", "section", centred=True)
        attempt = Label("Or try one word", "section", centred=True)
        self._recent_heading = Label("Recent", "section", centred=True)
        self._recent = column(gap=0)
        self._links: list[Button] = []
        sample = Button("Open sample", commands.open_sample, "An excerpt of Wikipedia")
        content = column(
            icon,
            Label("Good vectors for rare and unseen words", "title", centred=True),
            dropping,
            Label(_DROPPABLE, "muted", wrap=True, centred=True),
            row(None, Button("Open files…", commands.open_anything, primary=True), sample, None),
            attempt,
            row(self.entry, Button("Infer", self._try_word), grow=self.entry),
            self._recent_heading,
            self._recent,
        )
        for heading in (dropping, attempt, self._recent_heading):
            content.insertSpacing(content.indexOf(heading), 18)
        middle = boxed(content)
        middle.setFixedWidth(_WELCOME_WIDTH)
        self.setLayout(column(None, row(None, middle, None), None))
        redraw_on(self._show_recent, workspace.preferences.recent_changed)

    def _try_word(self) -> None:
        self._workspace.words.try_text(self.entry.text())
        self.entry.clear()

    def _show_recent(self) -> None:
        for link in self._links:
            link.hide()
            link.deleteLater()
        self._links = []
        for path in self._workspace.preferences.recent[:_MOST_RECENT]:
            open_it = partial(self._workspace.opener.open, [path])
            link = Button(plain_caption(path.name), open_it, str(path))
            link.setProperty("role", "link")
            self._links.append(link)
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignCenter)
        self._recent_heading.setVisible(bool(self._links))
