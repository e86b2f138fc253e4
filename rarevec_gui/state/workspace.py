"""All the state of one window, and the few actions that span its parts."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, SignalInstance

from rarevec.errors import counted
from rarevec.files.word_lists import split_typed_words
from rarevec.launcher.installing import install_launcher
from rarevec.lexicons.wordnet import WordNetMissingError
from rarevec.project.references import paths_in
from rarevec.text.language import get_language
from rarevec_gui.jobs import Jobs, Lane
from rarevec_gui.state.autosave import Autosave
from rarevec_gui.state.base import Base
from rarevec_gui.state.benchmarks import Benchmarks
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.downloads import Downloads
from rarevec_gui.state.exporting import Exporter
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.state.missing import Missing
from rarevec_gui.state.notices import Level, Notice, Notices, Remedy
from rarevec_gui.state.opening import Opener
from rarevec_gui.state.preferences import Preferences
from rarevec_gui.state.recipe import Setup
from rarevec_gui.state.reporting import Reporter
from rarevec_gui.state.session import Session
from rarevec_gui.state.sources import Sources
from rarevec_gui.state.survey import Survey
from rarevec_gui.state.training import Training
from rarevec_gui.state.wordnet import DOWNLOAD, WordNetChoice
from rarevec_gui.state.words import Words


class Workspace(QObject):
    def __init__(self, folder: Path) -> None:
        """`folder` is where the preferences and the autosaves are kept."""
        super().__init__()
        self.preferences = Preferences(self, folder)
        self.notices = Notices(self)
        self.jobs = jobs = Jobs(self)
        self.base = Base(jobs)
        self.corpora = Corpora(jobs)
        self.wordnet = WordNetChoice(jobs, self.corpora)
        self.setup = Setup(
            self.base, self.corpora, self.wordnet, Sources(jobs, self.corpora, self.preferences)
        )
        self.words = Words(jobs, self.setup)
        self.missing = Missing(jobs, self.corpora, self.setup, self.words)
        self.corrections = Corrections(self.base, self.words, self.notices)
        self.training = Training(jobs, self.corpora, self.base, self.words)
        self.inspection = Inspection(jobs, self.base, self.words)
        self.benchmarks = Benchmarks(jobs, self.base, self.corpora, self.setup)
        self.survey = Survey(jobs, self.corpora, self.base, self.training)
        self.exporter = Exporter(jobs, self.base, self.words, self.notices, self._inputs)
        self.opener = Opener(self)
        self.downloads = Downloads(jobs, self.wordnet)
        self.downloads.ready.connect(self.opener.open)
        self.session = Session(self)
        self.autosave = Autosave(jobs, self.session, self.notices, folder)
        self.reporter = Reporter(self, self.notices, self.opener)
        self.corpora.forgotten.connect(self.notices.withdraw)
        self.wordnet.downloaded.connect(self._report_download)
        self.training.held_back.connect(self._offer_trained)
        self.training.changed.connect(self._withdraw_offer)
        jobs.warned.connect(self.reporter.warn)
        jobs.failed.connect(self._report_failure)
        jobs.started_over.connect(self.notices.withdraw)

    @property
    def changes(self) -> list[SignalInstance]:
        """Between them, these announce every change that a saved project would show."""
        parts = (
            self.base,
            self.corpora,
            self.setup,
            self.setup.sources,
            self.wordnet,
            self.words,
            self.missing,
            self.training,
            self.benchmarks,
            self.jobs,
        )
        return [part.changed for part in parts]

    @property
    def needs_base(self) -> bool:
        """There is none, or only the starter for work in a language that it does not know."""
        if self.base.vectors is None:
            return not self.base.is_loading
        return self.base.is_starter and get_language(self.corpora.options.language).code != "en"

    def launch(self) -> None:
        """Start loading what lets a user begin without any file."""
        if not self.base.is_loading:
            self.base.use_starter()
        self.wordnet.find()
        self.autosave.offer_recovery()

    def describe_trained(self) -> str:
        """The part of `describe_unexported` that training again would replace."""
        return "the trained vectors" if self.base.unexported or self.training.waiting else ""

    def describe_unexported(self) -> str:
        """The work that no file holds yet, as a noun phrase. It is empty if there is none."""
        parts = [trained] if (trained := self.describe_trained()) else []
        if words := self.words.unexported:
            parts.append(counted(words, "inferred word"))
        return " and ".join(parts)

    def try_words(self, text: str) -> None:
        """List typed words and infer them, as soon as there is a base."""
        if self.base.vectors is None:
            once = Qt.ConnectionType.SingleShotConnection
            self.base.changed.connect(partial(self.try_words, text), once)
            return
        for word in reversed(split_typed_words(text)):
            self.words.show(word)

    def add_to_desktop(self) -> None:
        done = Notice(Level.DONE, "RareVec is now in your applications menu.")
        self.opener.lane.submit(
            "Adding to the menu", lambda _: install_launcher(), lambda _: self.notices.post(done)
        )

    def close(self) -> None:
        """End the jobs, and forget the autosave. Only for a window that the user has closed."""
        self.jobs.shut_down()
        self.autosave.close()

    def _inputs(self) -> Iterable[Path]:
        """The files in use now. The search for them is left to the job that goes through them."""
        settings, project = self.session.stamp().settings, self.session.path

        def search() -> Iterator[Path]:
            yield from filter(None, [project])
            yield from paths_in(settings)

        return search()

    def _offer_trained(self) -> None:
        text = (
            "Training has finished. Making its vectors the base will clear the words that you have "
            "inferred, so export them first if you need them."
        )
        remedy = Remedy("Use as base", self.training.adopt)
        self.notices.post(Notice(Level.WARNING, text, remedy, topic=self.training))

    def _withdraw_offer(self) -> None:
        if not self.training.waiting:
            self.notices.withdraw(self.training)

    def _report_download(self) -> None:
        self.notices.post(Notice(Level.DONE, "WordNet is installed. You can now infer words."))

    def _report_failure(self, lane: Lane, error: Exception) -> None:
        notice = partial(Notice, Level.ERROR, topic=lane)
        if isinstance(error, WordNetMissingError):
            text = "Inference needs WordNet, a dictionary of English, which is not installed yet."
            self.notices.post(notice(text, Remedy(DOWNLOAD, self.wordnet.download)))
        else:
            self.reporter.fail(lane, error)
