"""The Sources page and its three tabs."""

from PySide6.QtWidgets import QTabWidget, QWidget

from rarevec_gui.commands import Commands
from rarevec_gui.panels.sources.downloads import DownloadsTab
from rarevec_gui.panels.sources.lexicon import LexiconTab
from rarevec_gui.panels.sources.search import SearchTab
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Label, column


class SourcesPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self.search = SearchTab(workspace, commands)
        self.lexicon = LexiconTab(workspace, commands)
        self.downloads = DownloadsTab(workspace.downloads)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Kinds of source")
        for tab, title in (
            (self.search, "Search"),
            (self.lexicon, "Lexicon"),
            (self.downloads, "Downloads"),
        ):
            tab.setContentsMargins(12, 12, 12, 12)
            self.tabs.addTab(tab, title)
        self.setLayout(column(Label("Sources", "title"), self.tabs, grow=self.tabs))
