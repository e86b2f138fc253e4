"""The main window: the pages, the way between them, drops, and closing."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QListWidget, QMainWindow, QStackedWidget, QTabWidget, QWidget

from rarevec.project.file_kinds import FileKind
from rarevec_gui.commands import Commands
from rarevec_gui.fonts import warn_of_missing_fonts
from rarevec_gui.layout_memory import restore_layout, save_layout
from rarevec_gui.menus import add_menus
from rarevec_gui.panels.benchmarks.page import BenchmarksPanel
from rarevec_gui.panels.corpus.page import CorpusPanel
from rarevec_gui.panels.notice_bar import NoticeBar
from rarevec_gui.panels.sources.page import SourcesPanel
from rarevec_gui.panels.status_bar import StatusBar
from rarevec_gui.panels.train.page import TrainPanel
from rarevec_gui.panels.words.page import WordsPanel
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.theme import Theme
from rarevec_gui.widgets.basics import boxed, column, row


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        self._may_close = False
        self.workspace = workspace
        self.opener = workspace.opener
        self.commands = commands = Commands(self, workspace)
        with theme.set_aside():
            self.corpus = CorpusPanel(workspace, commands, self._infer_or_go_on)
            self.train = TrainPanel(workspace, commands, self._go_on)
            self.sources = SourcesPanel(workspace, commands)
            self.words = WordsPanel(workspace, commands)
            self.benchmarks = BenchmarksPanel(workspace, commands)
            self.pages: dict[str, QWidget] = {
                "Corpus": self.corpus,
                "Train": self.train,
                "Sources": self.sources,
                "Words": self.words,
                "Benchmarks": self.benchmarks,
            }
            self.notice_bar = NoticeBar(workspace.notices)
            self.status = StatusBar(workspace)
            self._lay_out()
            add_menus(self, theme)
        for child in self.findChildren(QWidget):
            child.setAcceptDrops(False)  # Text boxes and plots would keep a drop to themselves.
        restore_layout(self, self.pages, workspace.preferences)
        warn_of_missing_fonts(workspace)
        self.opener.opened.connect(self._show_opened)
        workspace.session.changed.connect(self._show_title)
        workspace.project.replaced.connect(self._show_project)
        workspace.reporter.control_wanted.connect(self._show_control)
        self._show_title()
        self.corpus.welcome.entry.setFocus()
        self.benchmarks.downloads_wanted.connect(lambda: self.reveal(self.sources.downloads.table))
        workspace.words.added.connect(lambda: self.show_page(self.words))

    def show_page(self, page: QWidget) -> None:
        if page is not self._stack.currentWidget():
            self.sidebar.setFocus()  # Or the focus would land on the page's first setting.
            self.sidebar.setCurrentRow(self._stack.indexOf(page))

    def reveal(self, widget: QWidget) -> None:
        """Turn to the page and the tab that hold `widget`, and give it the keyboard."""
        page = next(page for page in self.pages.values() if page.isAncestorOf(widget))
        self.show_page(page)
        for tabs in page.findChildren(QTabWidget):
            for tab in map(tabs.widget, range(tabs.count())):
                if tab and tab.isAncestorOf(widget):
                    tabs.setCurrentWidget(tab)
        widget.setFocus()

    def find_word(self) -> None:
        in_corpus = self.corpus.vocabulary.find_word
        self.reveal(in_corpus if in_corpus.isVisible() else self.words.list.filter)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if _local_paths(event) or (data.hasText() and not data.hasUrls()):
            _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_paths(event):
            self.opener.open(paths)
        else:
            self.commands.add_words(event.mimeData().text())
        _accept_as_copy(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_close or self.commands.project.may_quit_at_once()):
            event.ignore()
            # Later, since Qt ignores a close that is asked for during another.
            self.workspace.jobs.posted.emit(
                partial(self.commands.project.quit, self.close_without_asking)
            )
        else:
            save_layout(self, self.workspace.preferences)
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
            self.workspace.survey.select(entry)
            self.reveal(self.corpus.preview.choosers[option])
        else:
            self.reveal(self.corpus.language)

    def _show_project(self) -> None:
        self.show_page(self.words if self.workspace.words.entries.with_vector else self.corpus)

    def _lay_out(self) -> None:
        self.sidebar = QListWidget()
        self.sidebar.setObjectName("sidebar")
        self.sidebar.setAccessibleName("Pages")
        self.sidebar.addItems(list(self.pages))
        self.sidebar.setFixedWidth(self.fontMetrics().horizontalAdvance("Benchmarks") + 70)
        self._stack = QStackedWidget()
        for page in self.pages.values():
            page.setContentsMargins(16, 12, 16, 12)
            self._stack.addWidget(page)
        self.sidebar.currentRowChanged.connect(self._stack.setCurrentIndex)
        self.sidebar.setCurrentRow(0)
        self.sidebar.currentRowChanged.connect(self.workspace.notices.withdraw_successes)
        content = column(self.notice_bar, self._stack, grow=self._stack)
        whole = row(self.sidebar, content)
        for layout in (content, whole):
            layout.setSpacing(0)
        self.setCentralWidget(boxed(whole))
        self.setStatusBar(self.status)

    def _go_on(self) -> None:
        self.reveal(self.train.start if self.workspace.needs_base else self.words.list.entry)

    def _infer_or_go_on(self) -> None:
        self._go_on()
        if not self.workspace.needs_base:
            self.words.infer.click()

    def _show_opened(self, kind: FileKind) -> None:
        pages = {
            FileKind.VECTORS: self.words,
            FileKind.WORDS: self.words,
            FileKind.LEXICON: self.sources,
            FileKind.ZIM: self.sources,
            FileKind.PAIRS: self.benchmarks,
        }
        self.show_page(pages.get(kind, self.corpus))


def _local_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def _accept_as_copy(event: QDropEvent) -> None:
    # If a move were accepted, the program that the drag came from would delete its original.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
