"""The main window: the pages, the way between them, the menus, drops, and closing."""

from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QFont,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMainWindow,
    QMenu,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from rarevec.file_kinds import FileKind
from rarevec.files.word_lists import split_typed_words
from rarevec.samples import Sample, SampleText
from rarevec_gui import dialogs
from rarevec_gui.commands import Commands
from rarevec_gui.diagnostics import open_log, warn_of_missing_fonts
from rarevec_gui.export_dialog import Purpose
from rarevec_gui.panels.bars import NoticeBar, StatusBar
from rarevec_gui.panels.benchmarks import BenchmarksPanel
from rarevec_gui.panels.cache import CacheDialog
from rarevec_gui.panels.comparison import ComparisonPanel
from rarevec_gui.panels.corpus import CorpusPanel
from rarevec_gui.panels.search import SearchPanel
from rarevec_gui.panels.sources import SourcesPanel
from rarevec_gui.panels.start import StartPanel
from rarevec_gui.panels.synonyms import SynonymsPanel
from rarevec_gui.panels.train import TrainPanel
from rarevec_gui.panels.words.page import TermJob, WordsPanel
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.theme import DARK, LIGHT, Theme
from rarevec_gui.widgets.controls import Key, add_action
from rarevec_gui.widgets.displays import described, redraw_on
from rarevec_gui.widgets.layouts import boxed, row
from rarevec_gui.wording import plain_caption, plain_tooltip

_THEMES = {"System": None, "Light": LIGHT, "Dark": DARK}
_HEADINGS = {TermJob.VECTORS: "JOBS", "Train": "WORKSHOP"}
"""Each stands above a page's name in the sidebar."""
_JOB_PAGES = {
    Sample.VECTORS: TermJob.VECTORS,
    Sample.WORD: TermJob.WORD,
    Sample.GLOSSARY: TermJob.GLOSSARY,
    Sample.SEARCH: "Search",
    Sample.COMPARE: "Compare",
}
_FILE_PAGES = {
    FileKind.VECTORS: TermJob.VECTORS,
    FileKind.WORDS: TermJob.VECTORS,
    FileKind.GLOSSARY: TermJob.GLOSSARY,
    FileKind.QUERIES: "Synonyms",
    FileKind.LEXICON: "Sources",
    FileKind.ZIM: "Sources",
    FileKind.PAIRS: "Benchmarks",
}
_ABOUT = """RareVec {version}

Good vectors for rare and unseen words, with the evidence for each.

Training follows Sergienya and Schütze (2015), and inference follows Li et al. (2021). \
The sample is an excerpt of Wikipedia, under CC BY-SA 3.0 \
(https://creativecommons.org/licenses/by-sa/3.0/)."""


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        self._may_close = False
        self.workspace = workspace
        self.opener = workspace.opener
        self.commands = commands = Commands(self, workspace, self._show_sample)
        with theme.set_aside():
            self.start = StartPanel(workspace, commands, self._begin)
            self.corpus = CorpusPanel(workspace, commands)
            self.train = TrainPanel(workspace, commands, partial(self.turn_to, TermJob.VECTORS))
            self.sources = SourcesPanel(workspace, commands)
            self.words = WordsPanel(workspace, commands)
            self.search = SearchPanel(workspace, commands)
            self.synonyms = SynonymsPanel(workspace, commands)
            self.comparison = ComparisonPanel(workspace, commands)
            self.benchmarks = BenchmarksPanel(workspace, commands, self.show_downloads)
            self.pages: dict[str, QWidget] = {
                "Start": self.start,
                "Texts": self.corpus,
                **dict.fromkeys(TermJob, self.words),
                "Search": self.search,
                "Synonyms": self.synonyms,
                "Compare": self.comparison,
                "Train": self.train,
                "Sources": self.sources,
                "Benchmarks": self.benchmarks,
            }
            self._stack = QStackedWidget()
            self.notice_bar = NoticeBar(workspace.notices, self._stack)
            self.status = StatusBar(workspace)
            self._lay_out()
            _add_menus(self, theme)
        for child in self.findChildren(QWidget):
            child.setAcceptDrops(False)  # Text boxes and plots would keep a drop to themselves.
            child.ensurePolished()  # Or a page would stall when it is first shown.
        self._restore_layout()
        warn_of_missing_fonts(workspace)
        self.opener.opened.connect(self._show_opened)
        redraw_on(self._show_title, workspace.session.changed)
        workspace.project.replaced.connect(self._show_project)
        workspace.reporter.control_wanted.connect(self._show_control)
        self.start.first_box.setFocus()
        self.words.job_wanted.connect(self.turn_to)
        workspace.words.added.connect(self._show_words)
        workspace.glossary.restored.connect(self._show_entry)

    def turn_to(self, name: str) -> None:
        page, [item] = self.pages[name], self.sidebar.findItems(name, Qt.MatchFlag.MatchExactly)
        if item is not self.sidebar.currentItem():
            self.sidebar.setFocus()  # Or the focus would land on the page's first setting.
            self.sidebar.setCurrentItem(item)
        # Not the page's focus proxy, or Tab would skip all that comes before that box.
        if box := getattr(page, "first_box", None):
            box.setFocus()

    def show_page(self, page: QWidget) -> None:
        self.turn_to(next(name for name, own in self.pages.items() if own is page))

    def reveal(self, widget: QWidget) -> None:
        """Turn to the page and the tab that hold `widget`, and give it the keyboard."""
        page = next(page for page in self.pages.values() if page.isAncestorOf(widget))
        name = next(name for name, own in self.pages.items() if own is page)
        self.turn_to(self.words.job_for(widget) if page is self.words else name)
        for tabs in page.findChildren(QTabWidget):
            for tab in map(tabs.widget, range(tabs.count())):
                if tab and tab.isAncestorOf(widget):
                    tabs.setCurrentWidget(tab)
        widget.setFocus()

    def show_downloads(self) -> None:
        self.reveal(self.sources.downloads.table)

    def show_cache(self) -> None:
        dialogs.show(CacheDialog(self, self.workspace.cache))

    def find_word(self) -> None:
        boxes = self.synonyms.filter, self.comparison.find_word, self.search.query, self.words.word
        self.reveal(next((box for box in boxes if box.isVisible()), self.words.filter))

    def export(self) -> None:
        purposes: dict[object, Purpose] = {self.comparison: Purpose.COMPARISON}
        purposes |= dict.fromkeys((self.search, self.synonyms), Purpose.SYNONYMS)
        self.commands.export(purposes.get(self._stack.currentWidget(), self.words.purpose))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.notice_bar.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if _local_paths(event) or (data.hasText() and not data.hasUrls()):
            _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_paths(event):
            self.opener.open(paths)
        else:
            self.workspace.words.add_text(event.mimeData().text())
        _accept_as_copy(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_close or self.commands.project.may_quit_at_once()):
            event.ignore()
            # Later, since Qt ignores a close that is asked for during another.
            self.workspace.jobs.posted.emit(
                partial(self.commands.project.quit, self.close_without_asking)
            )
        else:
            self.workspace.preferences.put("geometry", self.saveGeometry())
            self.workspace.preferences.flush()
            self.workspace.jobs.cancel_all()
            event.accept()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def _show_title(self) -> None:
        session = self.workspace.session
        self.setWindowTitle(f"{session.name.replace('[*]', '[*][*]')}[*] – RareVec")
        self.setWindowModified(session.has_unsaved_work)

    def _show_control(self, option: str, path: Path | None) -> None:
        if option == "contact":
            self.reveal(self.sources.search.contact)
        elif entry := path and self.workspace.corpora.find(path):
            self.workspace.corpora.select(entry)
            self.reveal(self.corpus.preview.choosers[option])
        else:
            self.reveal(self.corpus.language)

    def _show_project(self) -> None:
        setup, words = self.workspace.project.setup, self.workspace.words.entries
        if setup.glossary.entries:
            self.turn_to(TermJob.GLOSSARY)
        elif words.with_vector or words.own_without_vector:
            self.turn_to(TermJob.VECTORS)
        else:
            self.turn_to("Compare" if setup.comparisons else "Start")

    def _show_words(self) -> None:
        if self.words.job == TermJob.GLOSSARY or not self.words.isVisible():
            self.turn_to(TermJob.VECTORS)

    def _show_entry(self) -> None:
        if not self.words.entries.isVisible():
            self.reveal(self.words.entries.table)

    def _show_current(self, name: str) -> None:
        self.workspace.notices.withdraw_successes()
        if (page := self.pages[name]) is self.words:
            self.words.show_job(TermJob(name))
        self._stack.setCurrentWidget(page)
        self.notice_bar.raise_()

    def _begin(self, job: Sample) -> None:
        self.turn_to(_JOB_PAGES[job])
        if job == Sample.WORD:
            self.words.look_into(self.start.entry)
        elif job == Sample.VECTORS:
            self.workspace.when_read(self.workspace.adapt_unasked)

    def _show_sample(self, job: Sample, text: SampleText) -> None:
        def suggest() -> None:
            if job == Sample.SEARCH:
                self.search.query.setText(text.suggestion)
                self.search.find_passages.click()
            elif job == Sample.WORD:
                self.workspace.words.try_text(text.suggestion)
            elif job == Sample.COMPARE:
                words = tuple(split_typed_words(text.suggestion))
                self.workspace.comparison.choose(by=text.column, words=words)
                self.workspace.comparison.run()
            elif job == Sample.VECTORS:
                self.workspace.adapt_unasked()

        self.turn_to(_JOB_PAGES[job])
        self.workspace.when_read(suggest)

    def _lay_out(self) -> None:
        self.sidebar = described(QListWidget(), "Pages")
        self.sidebar.setObjectName("sidebar")
        self.sidebar.setFixedWidth(self.fontMetrics().horizontalAdvance("Benchmarks") + 64)
        for name, page in self.pages.items():
            if heading := _HEADINGS.get(name):
                item = QListWidgetItem(heading, self.sidebar)
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setFont(QFont(self.font().family(), 8))
            self.sidebar.addItem(name)
            if self._stack.indexOf(page) < 0:
                page.setContentsMargins(16, 12, 16, 12)
                self._stack.addWidget(page)
        self.sidebar.setCurrentRow(0)
        self.sidebar.currentTextChanged.connect(self._show_current)
        self.sidebar.itemClicked.connect(lambda: self.turn_to(self.sidebar.currentItem().text()))
        self.setCentralWidget(boxed(row(self.sidebar, self._stack, gap=0)))
        self.setStatusBar(self.status)

    def _restore_layout(self) -> None:
        """Bring back the window's place and size, and remember where its splitters stand."""
        preferences = self.workspace.preferences
        self.restoreGeometry(preferences.state("geometry"))

        def remember(key: str, splitter: QSplitter) -> None:
            orientation = splitter.orientation()  # The state has one too, perhaps an earlier one.
            splitter.restoreState(preferences.state(key))
            splitter.setOrientation(orientation)
            splitter.splitterMoved.connect(lambda: preferences.put(key, splitter.saveState()))

        for page, name in {page: name for name, page in self.pages.items()}.items():
            for place, splitter in enumerate(page.findChildren(QSplitter)):
                remember(f"splitters/{name}-{place}", splitter)

    def _show_opened(self, kind: FileKind) -> None:
        is_at_a_job = not (self.sources.isVisible() or self.benchmarks.isVisible())
        if not (kind == FileKind.CORPUS and is_at_a_job):
            self.turn_to(_FILE_PAGES.get(kind, "Texts"))


def _local_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def _accept_as_copy(event: QDropEvent) -> None:
    # If a move were accepted, the program that the drag came from would delete its original.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def _add_menus(window: MainWindow, theme: Theme) -> None:
    bar = window.menuBar()
    _fill_file_menu(bar.addMenu("&File"), window)
    _fill_edit_menu(bar.addMenu("&Edit"), window)
    _fill_run_menu(bar.addMenu("&Run"), window)
    _fill_view_menu(bar.addMenu("&View"), window, theme)
    menu = bar.addMenu("&Help")
    add_action(menu, "Add RareVec to the applications &menu", window.workspace.add_to_desktop)
    add_action(menu, "Open &log", open_log)
    add_action(menu, "&About RareVec", partial(_show_about, window))


def _show_about(window: MainWindow) -> None:
    dialogs.inform(window, _ABOUT.format(version=version("rarevec")))


def _fill_file_menu(menu: QMenu, window: MainWindow) -> None:
    commands, base = window.commands, window.workspace.base
    add_action(menu, "&New project", commands.project.new, Key.New)
    add_action(menu, "&Open…", commands.open_anything, Key.Open)
    add_action(menu, "Open &project…", commands.project.choose, "Ctrl+Shift+O")
    _fill_recent_menu(menu.addMenu("Open &recent"), window)
    menu.addSeparator()
    add_action(menu, "&Save project", commands.project.save, Key.Save)
    add_action(menu, "Save project &as…", commands.project.save_as, "Ctrl+Shift+S")
    menu.addSeparator()
    add_action(menu, "Add &corpus…", commands.add_corpus)
    add_action(menu, "Add &folder or index…", commands.add_folder)
    add_action(menu, "Add le&xicon or ZIM file…", commands.add_source_file)
    add_action(menu, "Open base &vectors…", commands.open_vectors)
    starter = add_action(menu, "Use the starter &model", base.use_starter)
    base.changed.connect(lambda: starter.setEnabled(not base.is_starter))
    add_action(menu, "Import &words…", commands.import_words)
    add_action(menu, "Import a &glossary…", commands.import_glossary)
    add_action(menu, "Add &benchmark set…", commands.add_pair_set)
    add_action(menu, "&Download vectors and benchmarks…", window.show_downloads)
    menu.addSeparator()
    # Not Ctrl+E, which a text box keeps to itself.
    export = add_action(menu, "&Export…", window.export, "Ctrl+Shift+E")
    export.setEnabled(base.vectors is not None)
    base.changed.connect(partial(export.setEnabled, True))
    menu.addSeparator()
    add_action(menu, "Drop s&tored passages", commands.project.drop_passages)
    add_action(menu, "Cac&he…", window.show_cache)
    add_action(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def _fill_recent_menu(menu: QMenu, window: MainWindow) -> None:
    preferences = window.workspace.preferences

    def refresh() -> None:
        for action in menu.actions():
            menu.removeAction(action)
            action.deleteLater()  # Not at once: it may be the one that has just been chosen.
        for path in preferences.recent:
            action = add_action(menu, plain_caption(path.name), partial(window.opener.open, [path]))
            action.setToolTip(plain_tooltip(str(path)))
        menu.addSeparator()
        add_action(menu, "&Clear the list", partial(preferences.set_recent, []))
        menu.setEnabled(bool(preferences.recent))

    menu.setToolTipsVisible(True)
    redraw_on(refresh, preferences.recent_changed)


def _fill_edit_menu(menu: QMenu, window: MainWindow) -> None:
    words, history = window.words.list, window.workspace.corrections.undo_stack
    undo, redo = history.createUndoAction(menu, "&Undo"), history.createRedoAction(menu, "&Redo")
    undo.setShortcuts(Key.Undo)
    redo.setShortcuts(Key.Redo)
    menu.addActions([undo, redo])
    menu.addSeparator()
    add_action(menu, "&Add words", partial(window.reveal, words.entry), "Ctrl+L")
    add_action(menu, "&Paste words", window.commands.paste_words, Key.Paste)
    add_action(menu, "&Find a word", window.find_word, Key.Find)


def _fill_run_menu(menu: QMenu, window: MainWindow) -> None:
    """Each item shows its page first, so that the user sees the run, or what stands in its way."""
    for text, button, keys in (
        ("&Train", window.train.start, "Ctrl+T"),
        ("&Infer", window.words.infer, "Ctrl+Return"),
        ("C&ompare corpora", window.comparison.compare, "Ctrl+Shift+M"),
        ("&Benchmarks", window.benchmarks.run, "Ctrl+B"),
    ):
        action = add_action(menu, text, partial(window.reveal, button), keys)
        action.triggered.connect(button.click)
    menu.addSeparator()
    add_action(menu, "&Cancel all jobs", window.workspace.jobs.cancel_shown, "Ctrl+.")


def _fill_view_menu(menu: QMenu, window: MainWindow, theme: Theme) -> None:
    for number, name in enumerate(window.pages):
        add_action(
            menu, name, partial(window.turn_to, name), f"Ctrl+{number}" if number < 10 else ""
        )
    menu.addSeparator()
    add_action(menu, "Running &jobs", window.status.job_list.pop_up, "Ctrl+J")
    add_action(menu, "Go to the &message", window.notice_bar.take_focus, "F6")
    menu.addSeparator()
    preferences, group = window.workspace.preferences, QActionGroup(menu)

    def choose(name: str) -> None:
        theme.choose(_THEMES[name])
        preferences.put("theme", name)

    chosen = preferences.text("theme") if preferences.text("theme") in _THEMES else "System"
    theme.choose(_THEMES[chosen])
    for name in _THEMES:
        action = group.addAction(add_action(menu, f"{name} theme", partial(choose, name)))
        action.setCheckable(True)
        action.setChecked(name == chosen)
