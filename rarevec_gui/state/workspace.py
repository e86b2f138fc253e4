"""All the state of one window, and the few actions that span its parts."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from rarevec import (
    Monitor,
    RareVecError,
    VectorFormat,
    WordNetMissingError,
    overlay,
    write_vectors,
)
from rarevec.errors import counted
from rarevec.writing import check_output
from rarevec_gui.state.base import Base
from rarevec_gui.state.benchmarks import Benchmarks
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.state.jobs import Jobs, Lane
from rarevec_gui.state.missing import Missing
from rarevec_gui.state.notices import Level, Notice, Notices, Remedy
from rarevec_gui.state.recipe import Setup
from rarevec_gui.state.training import Training
from rarevec_gui.state.wordnet import DOWNLOAD, WordNetChoice
from rarevec_gui.state.words import Words


class Workspace(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.notices = Notices(self)
        self.jobs = jobs = Jobs(self)
        self.base = Base(jobs)
        self.corpora = Corpora(jobs)
        self.wordnet = WordNetChoice(jobs, self.corpora)
        self.setup = Setup(self.base, self.corpora, self.wordnet)
        self.words = Words(jobs, self.setup)
        self.missing = Missing(jobs, self.corpora, self.setup, self.words)
        self.corrections = Corrections(self.base, self.words, self.notices)
        self.training = Training(jobs, self.corpora, self.base, self.words)
        self.inspection = Inspection(jobs, self.base, self.words)
        self.benchmarks = Benchmarks(jobs, self.base, self.setup)
        self._exporting = jobs.new_lane()
        self.wordnet.downloaded.connect(self._report_download)
        self.training.held_back.connect(self._offer_trained)
        self.training.changed.connect(self._withdraw_offer)
        jobs.warned.connect(self._report_warning)
        jobs.failed.connect(self._report_failure)
        jobs.started_over.connect(self.notices.withdraw)

    def launch(self) -> None:
        """Start loading what lets a user begin without any file."""
        self.base.use_starter()
        self.wordnet.find()

    def describe_trained(self) -> str:
        """The part of `describe_unexported` that training again would replace."""
        return "the trained vectors" if self.base.unexported or self.training.waiting else ""

    def describe_unexported(self) -> str:
        """The work that no file holds yet, as a noun phrase. It is empty if there is none."""
        parts = [trained] if (trained := self.describe_trained()) else []
        if words := self.words.unexported:
            parts.append(counted(words, "inferred word"))
        return " and ".join(parts)

    def export(self, path: Path, vector_format: VectorFormat, *, merged: bool) -> None:
        """Write the listed words that have a vector, and the whole base too if `merged`."""
        base, inferences = self.base.vectors, self.words.inferences
        if base is None:
            return
        opened = [self.base.path, *(entry.path for entry in self.corpora.entries)]
        inputs = [*filter(None, opened), *self.benchmarks.entries]

        def write(monitor: Monitor) -> int:
            check_output(path, inputs)
            words = overlay(base, inferences)
            vectors = words.merged() if merged else words.added
            write_vectors(vectors, path, format=vector_format, monitor=monitor)
            return len(vectors)

        def finish(written: int) -> None:
            self.words.mark_exported(inferences)
            if merged and self.base.vectors is base:
                self.base.unexported = False
            self.notices.post(Notice(Level.DONE, f"Exported {counted(written, 'word')} to {path}"))

        self.notices.withdraw(self._exporting)
        self._exporting.submit(f"Writing {path.name}", write, finish)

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

    def _report_warning(self, lane: Lane, message: str) -> None:
        self.notices.post(Notice(Level.WARNING, message, topic=lane))

    def _report_failure(self, lane: Lane, error: Exception) -> None:
        notice = partial(Notice, Level.ERROR, topic=lane)
        if isinstance(error, WordNetMissingError):
            text = "Inference needs WordNet, a dictionary of English, which is not installed yet."
            self.notices.post(notice(text, Remedy(DOWNLOAD, self.wordnet.download)))
        elif isinstance(error, RareVecError):
            self.notices.post(notice(str(error)))
        else:
            self.notices.post_unexpected(error)
