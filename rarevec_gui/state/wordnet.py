"""WordNet as a source: whether it is installed, whether it is wanted, and its download."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, download
from rarevec.lexicons.wordnet import find_wordnet
from rarevec.text.language import get_language
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.corpora import Corpora, LazySource

DOWNLOAD = "Download (11 MB)"


def download_wordnet(monitor: Monitor) -> Path:
    return download("wordnet", monitor=monitor)


class WordNetChoice(QObject):
    changed = Signal()
    downloaded = Signal()

    def __init__(self, jobs: Jobs, corpora: Corpora) -> None:
        super().__init__(jobs)
        self._corpora = corpora
        self._finding = jobs.new_lane(quiet=True)
        self.downloading = jobs.new_lane()
        self.source = LazySource("wordnet", corpora.options)
        self.installed = False
        self.wanted = True
        corpora.changed.connect(self.changed)
        self.downloading.changed.connect(self.changed)

    @property
    def suits_language(self) -> bool:
        return get_language(self._corpora.options.language).code == "en"

    @property
    def in_use(self) -> bool:
        return self.wanted and self.installed and self.suits_language

    def find(self) -> None:
        # Assumed meanwhile, so that the usual answer does not outdate the user's first results.
        self._set_installed(True)
        self._finding.submit(
            "Looking for WordNet", lambda _: find_wordnet() is not None, self._set_installed
        )

    def use(self, wanted: bool) -> None:
        self.wanted = wanted
        self.changed.emit()

    def download(self) -> None:
        self.downloading.start_over()
        self.downloading.submit("Downloading WordNet", download_wordnet, self._finish)

    def _finish(self, _: object) -> None:
        self._set_installed(True)
        self.downloaded.emit()

    def _set_installed(self, installed: bool) -> None:
        self.installed = installed
        self.changed.emit()
