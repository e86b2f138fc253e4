"""All the state of one window, and the few actions that span its parts."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from rarevec.downloads.catalogue import Item, catalogue, fasttext_for
from rarevec.file_kinds import FileKind
from rarevec.launcher.installing import install_launcher
from rarevec.lexicons.wordnet import WordNetMissingError
from rarevec.project.opening import EARLIER_STARTER_NOTE
from rarevec.warm_up import prepare_usual
from rarevec_gui.jobs import Call, Jobs, Lane
from rarevec_gui.preferences import Preferences
from rarevec_gui.state.arrangement import Arrangement
from rarevec_gui.state.benchmarks import Benchmarks
from rarevec_gui.state.cache import QtCache
from rarevec_gui.state.comparison import QtComparison
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.exporting import Exporter
from rarevec_gui.state.glossary import QtGlossary
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.state.missing import Missing
from rarevec_gui.state.nearby import Nearby
from rarevec_gui.state.notices import Level, Notice, Notices, Remedy
from rarevec_gui.state.opening import Opener, Reporter, Route
from rarevec_gui.state.project import QtBase, QtProject
from rarevec_gui.state.search import QtSearch
from rarevec_gui.state.senses import SenseRows
from rarevec_gui.state.session import Autosave, Session
from rarevec_gui.state.sources import Downloads, Sources, SourceWatcher
from rarevec_gui.state.synonyms import Synonyms
from rarevec_gui.state.training import Training
from rarevec_gui.state.words import Words


class Workspace(QObject):
    def __init__(self, folder: Path) -> None:
        """`folder` is where the preferences and the autosaves are kept."""
        super().__init__()
        self.preferences = Preferences(self, folder)
        self.notices = notices = Notices(self)
        self.jobs = jobs = Jobs(self)
        self.project = project = QtProject(jobs)
        project.replaced.connect(self._clear_notices)
        self.watcher = SourceWatcher(jobs, project, notices)
        self.base = QtBase(project, notices)
        self.corpora = Corpora(project)
        self.sources = Sources(project, self.preferences)
        self.words = Words(project)
        self.missing = Missing(project, self.corpora, self.words)
        self.arrangement = Arrangement(self.words, self.missing)
        self.nearby = Nearby(self.words, self.missing)
        self.synonyms = Synonyms(self.words)
        self.corrections = Corrections(self.words, self.corpora, notices)
        self.training = Training(project, self.corpora, self.base, notices)
        reading = [self.corpora.adding, self.corpora.lane, self.missing.lane, self.missing.listing]
        self._reading = reading
        self.search = QtSearch(
            self.words, self.base, self.training, reading, lambda: self.needs_base
        )
        self.inspection = Inspection(self.words, self.nearby)
        self.senses = SenseRows(self.words, self.inspection)
        self.benchmarks = Benchmarks(project)
        self.glossary = QtGlossary(project, self.corpora, self.corrections)
        self.exporter = Exporter(jobs, project, notices)
        self.comparison = QtComparison(project, self.corpora, self.exporter, self.notices)
        self.downloads = Downloads(jobs, project)
        self.cache = QtCache(jobs)
        self.session = Session(jobs, self.words, self.corrections, self.preferences)
        self.autosave = Autosave(jobs, self.session, notices, folder)
        routes: dict[FileKind, Route] = {
            FileKind.CORPUS: self.corpora.add,
            FileKind.INDEX: self.corpora.add,
            FileKind.PAIRS: self.benchmarks.add,
            FileKind.LEXICON: self.sources.add_file,
            FileKind.ZIM: self.sources.add_file,
            FileKind.WORDS: self.words.add_file,
            FileKind.VECTORS: self.base.open,
            FileKind.QUERIES: self.corrections.import_queries,
            FileKind.GLOSSARY: lambda *file: self.when_read(
                partial(self.glossary.import_file, *file)
            ),
        }
        self.opener = Opener(project, routes, self.corpora, notices, self.preferences)
        self.reporter = Reporter(self, notices, self.opener)
        self.session.arriving += [self.corpora.adding, self.sources.lane, self.missing.listing]
        self.session.arriving += [self.corrections.importing, self.glossary.importing]
        project.replaced.connect(self._offer_to_infer_again)
        self._awaited_base: Path | None = None
        self.missing.changed.connect(self._adapt_awaited_base)
        self.downloads.ready.connect(self.opener.open)
        self.downloads.wordnet_installed.connect(self._use_wordnet)
        self.corpora.forgotten.connect(notices.withdraw)
        self.corpora.forgotten.connect(lambda _: self.cache.tidy())  # It may have been deleted.
        jobs.warned.connect(self.reporter.warn)
        jobs.failed.connect(self._report_failure)
        jobs.started_over.connect(notices.withdraw)

    @property
    def needs_base(self) -> bool:
        """There is none, or only the English starter for a language that has no starter."""
        if self.base.vectors is None:
            return not self.base.is_loading
        return self.base.is_starter and not self.project.recipe.pack.has_starter

    @property
    def offered_base(self) -> Item | None:
        """fastText's vectors, for work in a language that needs a base."""
        return fasttext_for(self.project.recipe.settings.language) if self.needs_base else None

    def fetch_base(self) -> None:
        """Download the offered base, and adapt it to the corpus once it has been read."""
        if item := self.offered_base:
            self._awaited_base = item.destination
            self.downloads.use(item)

    def when_read(self, call: Call) -> None:
        """Call it once the files being opened have been read, unless their project has gone."""
        state, lanes = self.project.state, [self.opener.lane, *self.base.lanes, *self._reading]
        self.jobs.when_idle(lanes, lambda: state is self.project.state and call())

    def adapt_unasked(self) -> None:
        """Unless that would send words to an online source, or a base must be chosen first."""
        if self.words.can_adapt and not (self.needs_base or self.project.recipe.services):
            self.words.infer_pending()

    def launch(self) -> None:
        """Start loading what lets a user begin without any file."""
        if not self.base.is_loading:
            self.base.use_starter()
        self.watcher.check()
        self.watcher.timer.start()
        self.autosave.offer_recovery()
        self.cache.tidy()
        self.jobs.new_lane(quiet=True).submit("Compiling", prepare_usual, lambda _: None)

    def add_to_desktop(self) -> None:
        done = Notice(Level.DONE, "RareVec is now in your applications menu.")
        self.opener.lane.submit(
            "Adding to the menu", lambda _: install_launcher(), lambda _: self.notices.post(done)
        )

    def close(self) -> None:
        """End the jobs, and forget the autosave. Only for a window that the user has closed."""
        self.watcher.timer.stop()
        self.jobs.shut_down()
        self.autosave.close()

    def _adapt_awaited_base(self) -> None:
        file = self.project.recipe.base.file
        if file and file.path == self._awaited_base and self.missing.found:
            self._awaited_base = None
            self.words.infer_pending()

    def _clear_notices(self) -> None:
        self.notices.clear(keep=(self.autosave, self.session.opening, self.exporter.lane))

    def _offer_to_infer_again(self) -> None:
        if self.project.state.is_from_earlier_starter:
            remedy = Remedy("Infer again", self.words.infer_pending)
            self.notices.post(Notice(Level.QUESTION, EARLIER_STARTER_NOTE, remedy, self.words.lane))

    def _use_wordnet(self) -> None:
        self.watcher.check()
        self.notices.post(Notice(Level.DONE, "WordNet is installed. You can now infer words."))

    def _report_failure(self, lane: Lane, error: Exception) -> None:
        if isinstance(error, WordNetMissingError):
            text = "Inference needs WordNet, a dictionary of English, which is not installed yet."
            item = catalogue()["wordnet"]
            remedy = Remedy(f"Download ({item.megabytes} MB)", partial(self.downloads.use, item))
            self.notices.post(Notice(Level.ERROR, text, remedy, topic=lane))
        else:
            self.reporter.fail(lane, error)
