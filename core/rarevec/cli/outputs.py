"""A command's outputs: refusing bad ones before any work, and writing those of a project."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from rarevec import CancelledError, Change, Inference, Monitor, Project, Status
from rarevec.cli.terminal import tell
from rarevec.corpus.files import files_under
from rarevec.errors import FileError, SettingError, counted
from rarevec.evaluation.tables import check_table_output
from rarevec.files.paths import is_folder
from rarevec.files.writing import check_output
from rarevec.inference.result import further_senses
from rarevec.project.report import check_report_name
from rarevec.project.storage import ChangedElsewhereError
from rarevec.retrieval.documents import document_files
from rarevec.retrieval.encoder import check_encoder_folder
from rarevec.runtime.cluster import ClusterLostError
from rarevec.vectors.files import VectorFormat, files_read, files_written

_WORDS_NAMED = 10


@dataclass(frozen=True)
class Outputs:
    vectors: Path | None
    format: VectorFormat | None
    merge: bool
    report: Path | None
    project: Path | None
    is_model: bool = False
    """The vectors are an adapted model: the whole base, even if no word is new."""
    senses: bool = False
    with_inflections: bool = False
    encoder: Path | None = None
    documents: Path | None = None

    def check(self, inputs: Sequence[Path | None]) -> None:
        """Refuse, before any work, an output that would replace an input or another output."""
        if self.vectors:
            check_vectors_out(self.vectors, self.format, inputs)
        elif self.merge or self.format:
            raise SettingError("--merge and --format say how to write the vectors. Give -o too.")
        elif self.senses:
            raise SettingError("--senses says which vectors to write. Give -o too.")
        if self.report:
            check_report_name(self.report)
        paths = [path for path in (self.report, self.project) if path]
        paths += document_files(self.documents) if self.documents else []
        for path in paths:
            check_output(path, _files(inputs))
        paths += files_written(self.vectors, self.format) if self.vectors else []
        if len({path.resolve() for path in paths}) < len(paths):
            raise SettingError("Two of the files to write have one name. Give each its own.")
        if self.encoder:
            check_encoder_folder(self.encoder, filter(None, inputs))
            if any(path.resolve().is_relative_to(self.encoder.resolve()) for path in paths):
                raise SettingError("The encoder needs a folder to itself. Put the rest elsewhere.")

    @contextmanager
    def saving(self, project: Project, *, is_new: bool) -> Iterator[None]:
        """Save the project after the block, even if the user or a failing cluster interrupts it."""
        try:
            yield
        except (CancelledError, ClusterLostError):
            if self.project and not project.is_saved:
                _save(project, self.project, is_new=is_new)
                tell(f"Saved the work so far in {self.project}. “rarevec update” finishes it.")
            raise
        if self.project and not project.is_saved:
            _save(project, self.project, is_new=is_new)
            tell(f"Saved {self.project}.")

    def write(
        self, project: Project, words: list[str], changes: list[Change], monitor: Monitor
    ) -> list[str]:
        """Write the vectors and the report for `words`, and return what makes the run a failure."""
        for warning in _warnings([change.after for change in changes]):
            monitor.warn(warning)
        faults = []
        if failures := dict.fromkeys(failure for change in changes for failure in change.failures):
            hurt = counted(sum(bool(change.failures) for change in changes), "word")
            faults.append(f"Evidence is missing for {hurt}. {' '.join(failures)}")
            faults.append("The same command will ask only for what is missing.")
        if self.report:
            project.write_report(
                self.report, words=words, with_inflections=self.with_inflections, monitor=monitor
            )
            tell(f"Wrote a report on {counted(len(words), 'word')} to {self.report}.")
        results = project.results(words)
        counts = Counter(result.status for result in results if result.vector is not None)
        if self.vectors and (counts or self.is_model):
            merge = self.merge or self.is_model
            size = project.export(
                self.vectors,
                merge=merge,
                senses=self.senses,
                format=self.format,
                words=words,
                monitor=monitor,
            )
            tally = ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status])
            tell(f"Wrote {counted(size, 'word')} to {self.vectors} ({tally or 'none is new'}).")
            if self.senses:
                further = counted(len(further_senses(results)), "further sense")
                tell(f"That includes {further}, named as in word#2.")
            if licence := project.licence(merge=merge, words=words):
                tell(licence)
        elif self.vectors:
            faults.append(f"No word has a vector, so {self.vectors} was not written.")
        self._write_for_texts(project, monitor)
        return faults

    def _write_for_texts(self, project: Project, monitor: Monitor) -> None:
        if self.encoder:
            (encoder := project.encoder(monitor=monitor)).save(self.encoder)
            size = f"{counted(len(encoder.table), 'token')} × {encoder.dim}"
            tell(f"Wrote an encoder of {size} to {self.encoder}.")
            if encoder.licence and not self.vectors:
                tell(encoder.licence)
        if self.documents:
            written = counted(project.export_documents(self.documents, monitor=monitor), "document")
            names = " and ".join(map(str, document_files(self.documents)))
            tell(f"Wrote the vectors of {written} to {names}.")


def _save(project: Project, path: Path, *, is_new: bool) -> None:
    """If another program has saved `path` meanwhile, the work goes into a file beside it."""
    try:
        project.save(path, replace=not is_new)
    except ChangedElsewhereError as error:
        names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
        _save(project, copy := next(name for name in names if not name.exists()), is_new=True)
        raise FileError(path, f"{error.details.text} This run's work is in {copy}.") from error


def check_vectors_out(
    out: Path, format: VectorFormat | None, inputs: Iterable[Path | None]
) -> None:
    files = _files(inputs)
    for written in files_written(out, format):
        check_output(written, files)


def check_file_out(out: Path, inputs: Iterable[Path | None]) -> None:
    check_output(out, _files(inputs))


def check_tables_out(out: Path | None, inputs: Iterable[Path | None]) -> None:
    if out:
        check_table_output(out, _files(inputs))


def _files(inputs: Iterable[Path | None]) -> list[Path]:
    """With what is in folders, and what is read along with a file of vectors."""
    found = (files_under(path) if is_folder(path) else files_read(path) for path in inputs if path)
    return [file for files in found for file in files]


def _warnings(results: list[Inference]) -> Iterator[str]:
    without = [result for result in results if result.status == Status.NO_EVIDENCE]
    for result in without[:_WORDS_NAMED]:
        yield f"no vector for “{result.word}”. {result.summary}"
    if len(without) > _WORDS_NAMED:
        yield f"no vector for {len(without) - _WORDS_NAMED:,} more. --report lists them all."
    for status, verdict in (
        (Status.GUESSED, "guessed from spelling alone"),
        (Status.FAILED, "no vector, because a search failed"),
    ):
        if named := [f"“{result.word}”" for result in results if result.status == status]:
            rest = len(named) - _WORDS_NAMED
            more = f" and {rest:,} more" if rest > 0 else ""
            yield f"{verdict}: {', '.join(named[:_WORDS_NAMED])}{more}."
