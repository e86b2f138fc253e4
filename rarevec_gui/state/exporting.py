"""Writing the vectors, or the evidence for them, to a file."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, VectorFormat, overlay, write_vectors
from rarevec.errors import counted
from rarevec.evaluation.tables import ResultTable, write_tables
from rarevec.files.writing import check_output
from rarevec.project.report import write_evidence
from rarevec.vectors.files import files_written
from rarevec_gui.jobs import Jobs, Result
from rarevec_gui.state.base import Base
from rarevec_gui.state.notices import Level, Notice, Notices
from rarevec_gui.state.words import Words


class Exporter(QObject):
    exported = Signal()
    """The listed words' vectors are now in a file."""

    def __init__(
        self,
        jobs: Jobs,
        base: Base,
        words: Words,
        notices: Notices,
        inputs: Callable[[], Iterable[Path]],
    ) -> None:
        super().__init__(jobs)
        self._base = base
        self._words = words
        self._notices = notices
        self._inputs = inputs
        self.lane = jobs.new_lane()

    def vectors(self, path: Path, vector_format: VectorFormat, *, merged: bool) -> None:
        """Write the listed words that have a vector, and the whole base too if `merged`."""
        base, inferences = self._base.vectors, self._words.inferences
        if base is None:
            return

        paths = files_written(path, vector_format)

        def write(monitor: Monitor) -> int:
            words = overlay(base, inferences)
            vectors = words.merged() if merged else words.added
            write_vectors(vectors, path, format=vector_format, monitor=monitor)
            return len(vectors)

        def finish(written: int) -> None:
            self._words.mark_exported(inferences)
            if merged and self._base.vectors is base:
                self._base.unexported = False
            self._report(f"Exported {counted(written, 'word')} to {' and '.join(map(str, paths))}")
            self.exported.emit()

        self._submit(paths, write, finish)

    def evidence(self, path: Path, *, each_hit: bool) -> None:
        inferences = self._words.inferences

        def write(monitor: Monitor) -> int:
            write_evidence(inferences, path, monitor, each_hit=each_hit)
            return len(inferences)

        def finish(written: int) -> None:
            self._report(f"Exported the evidence for {counted(written, 'word')} to {path}")

        self._submit([path], write, finish)

    def table(self, table: ResultTable, path: Path) -> None:
        done = f"Exported the table to {path}"
        self._submit([path], lambda _: write_tables([table], path), lambda _: self._report(done))

    def _submit(
        self,
        paths: Sequence[Path],
        write: Callable[[Monitor], Result],
        finish: Callable[[Result], None],
    ) -> None:
        inputs = self._inputs()

        def work(monitor: Monitor) -> Result:
            used = list(inputs)
            for path in paths:
                check_output(path, used)
            return write(monitor)

        self._notices.withdraw(self.lane)
        self.lane.submit(f"Writing {paths[0].name}", work, finish)

    def _report(self, text: str) -> None:
        self._notices.post(Notice(Level.DONE, text))
