"""Writing the vectors, the evidence for them, the encoder or the synonyms."""

from collections.abc import Callable
from pathlib import Path

from rarevec import Monitor, VectorFormat
from rarevec.errors import counted
from rarevec.evaluation.tables import ResultTable, write_tables
from rarevec.inference.settings import NO_EDITS
from rarevec.model.starter import STARTER_LICENCE
from rarevec.project.glossary import export_glossary
from rarevec.project.report import write_hits
from rarevec.project.retrieval import export_documents, export_encoder
from rarevec.project.state import ProjectState
from rarevec.project.synonyms import exported_groups
from rarevec.retrieval.documents import document_files
from rarevec.terms.review import Decision, GroupStatus
from rarevec.terms.synonym_file import write_synonyms
from rarevec.vectors.arrays import Longs
from rarevec.vectors.files import files_written
from rarevec_gui.jobs import Call, Jobs
from rarevec_gui.state.notices import Level, Notice, Notices
from rarevec_gui.state.project import QtProject


class Exporter:
    """An export works on a snapshot, so it goes on whatever becomes of the project."""

    def __init__(self, jobs: Jobs, project: QtProject, notices: Notices) -> None:
        self._project = project
        self._notices = notices
        self._failures = 0
        self.lane = jobs.new_lane()

    def vectors(
        self,
        path: Path,
        vector_format: VectorFormat,
        *,
        merged: bool,
        senses: bool = False,
        only: Longs | None = None,
    ) -> None:
        """Write the listed words that have a vector, or `only` those, and the base if `merged`."""
        state = self._project.state

        def write(snapshot: ProjectState, monitor: Monitor) -> str:
            words = _words(snapshot, only)
            size = snapshot.export(
                path, monitor, vector_format, merge=merged, senses=senses, words=words
            )
            names = " and ".join(map(str, files_written(path, vector_format)))
            written = f"{counted(size, 'word')} to {names}"
            if snapshot.exports_starter(merge=merged, words=words):
                return f"{written}. {STARTER_LICENCE}"
            return written

        def finish(snapshot: ProjectState) -> None:
            if only is None:
                state.mark_exported(snapshot, merge=merged)
            self._project.changed.emit()

        self._submit(path, write, finish)

    def evidence(self, path: Path, *, each_hit: bool, only: Longs | None = None) -> None:
        def write(snapshot: ProjectState, monitor: Monitor) -> str:
            listed = map(snapshot.words.__getitem__, _words(snapshot, only) or snapshot.words)
            entries = [entry for entry in listed if entry.inference or entry.edits != NO_EDITS]
            if each_hit:  # Only a report has rejected words, since it shows their decisions.
                entries = [entry for entry in entries if entry.decision != Decision.REJECTED]
                write_hits(entries, path, monitor)
            else:
                snapshot.write_report(path, monitor, words=(entry.word for entry in entries))
            return f"the evidence for {counted(len(entries), 'word')} to {path}"

        self._submit(path, write)

    def encoder(self, folder: Path) -> None:
        def write(snapshot: ProjectState, monitor: Monitor) -> str:
            licence = export_encoder(snapshot, folder, monitor).licence
            return f"the encoder to {folder}" + (f". {licence}" if licence else "")

        self._submit(folder, write, is_folder=True)

    def documents(self, path: Path) -> None:
        def write(snapshot: ProjectState, monitor: Monitor) -> str:
            size = counted(export_documents(snapshot, path, monitor), "document")
            return f"the vectors of {size} to {' and '.join(map(str, document_files(path)))}"

        self._submit(path, write)

    def synonyms(self, path: Path) -> None:
        def write(snapshot: ProjectState, monitor: Monitor) -> str:
            write_synonyms(groups := exported_groups(snapshot, monitor), path)
            live = sum(listed.status == GroupStatus.LIVE for listed in groups)
            return f"{counted(live, 'live group')} to {path}"

        self._submit(path, write)

    def glossary(self, path: Path) -> None:
        def write(snapshot: ProjectState, monitor: Monitor) -> str:
            size = counted(export_glossary(snapshot, path, monitor), "term")
            return f"a glossary of {size} to {path}"

        self._submit(path, write)

    def table(self, table: ResultTable, path: Path) -> None:
        self.view("the table", lambda path, _: write_tables([table], path), path)

    def view(self, what: str, save: Callable[[Path, Monitor], object], path: Path) -> None:
        """Write what a view shows, such as a table or a figure."""

        def write(_: ProjectState, monitor: Monitor) -> str:
            save(path, monitor)
            return f"{what} to {path}"

        self._submit(path, write)

    def when_written(self, then: Call) -> None:
        """Call `then` after the exports under way, unless one of them fails or is cancelled."""
        failures = self._failures
        self.lane.submit("Finishing", lambda _: None, lambda _: failures < self._failures or then())

    def _submit(
        self,
        path: Path,
        write: Callable[[ProjectState, Monitor], str],
        then: Callable[[ProjectState], None] = lambda _: None,
        *,
        is_folder: bool = False,
    ) -> None:
        snapshot = self._project.state.snapshot()

        def work(monitor: Monitor) -> str:
            snapshot.check_outputs([] if is_folder else [path])
            return write(snapshot, monitor)

        def finish(written: str) -> None:
            then(snapshot)
            self._notices.post(Notice(Level.DONE, f"Exported {written}"))

        def fail(_: Exception) -> None:
            self._failures += 1

        self._notices.withdraw(self.lane)
        self.lane.submit(f"Writing {path.name}", work, finish, fail)


def _words(state: ProjectState, numbers: Longs | None) -> list[str] | None:
    return None if numbers is None else [state.words.words[number] for number in numbers.tolist()]
