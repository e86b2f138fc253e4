"""Comparing two of the project's corpora, or two groups of one table's rows."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec.comparison.result import CorpusComparison
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.groups import Grouping
from rarevec.errors import FileError, counted
from rarevec.project.inspection import compare_on_base
from rarevec.project.refs import FileRef
from rarevec.runtime.worker import run_in_worker
from rarevec_gui.state.corpora import Corpora, CorpusEntry
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.exporting import Exporter
from rarevec_gui.state.project import QtProject


@dataclass(frozen=True)
class ChosenSides:
    """What the user has picked. Whatever is not picked, or is gone, has a default."""

    by_groups: bool | None = None
    first: CorpusEntry | None = None
    second: CorpusEntry | None = None
    column: str = ""
    groups: tuple[str, ...] = ()
    """Two values of the column, or one to compare with the rest."""


class QtComparison(QObject):
    """The result is dropped as soon as anything that it came from changes."""

    changed = Signal()

    def __init__(self, project: QtProject, corpora: Corpora, exporter: Exporter) -> None:
        super().__init__(project)
        self._project, self._corpora, self._exporter = project, corpora, exporter
        self.lane = project.new_lane()
        self._chosen = ChosenSides()
        self._inputs: object = None
        self._groups = Derived[tuple[FileRef, str], Grouping | str](
            project,
            "Listing the groups",
            self._table_and_column,
            lambda key: partial(_groups, *key),
        )
        self._groups.changed.connect(self._follow)
        self.result: CorpusComparison | None = None
        self.lane.changed.connect(self.changed)
        corpora.changed.connect(self._follow)
        project.replaced.connect(self._forget_choices)

    @property
    def grouping(self) -> Grouping | None:
        return self._groups.value if isinstance(self._groups.value, Grouping) else None

    @property
    def corpora(self) -> list[CorpusEntry]:
        return [entry for entry in self._corpora.entries if not entry.is_index]

    @property
    def tables(self) -> list[CorpusEntry]:
        return list(filter(grouping_columns, self.corpora))

    @property
    def sides(self) -> ChosenSides:
        chosen, by_groups = self._chosen, self._chosen.by_groups
        if by_groups is None:
            by_groups = len(self.corpora) == len(self.tables) == 1
        first = _among(self.tables if by_groups else self.corpora, chosen.first)
        if not (by_groups and first):
            others = [entry for entry in self.corpora if entry is not first]
            return ChosenSides(
                by_groups, first, None if by_groups else _among(others, chosen.second)
            )
        column = chosen.column if chosen.column in grouping_columns(first) else ""
        sizes = self.grouping.sizes if self.grouping else {}
        is_valid = chosen.groups and all(group in sizes for group in chosen.groups)
        groups = chosen.groups if is_valid else tuple(islice(sizes, 2))
        return ChosenSides(True, first, None, column, groups)

    @property
    def obstacle(self) -> str:
        """What stands in the way of comparing, if anything."""
        sides = self.sides
        if sides.by_groups and not sides.first:
            return "Add a CSV file, a workbook or JSON records, with a column beside the text."
        if not (sides.by_groups or sides.second):
            return "Add a second corpus." if sides.first else "Add two corpora, or one table."
        for entry in filter(None, (sides.first, sides.second)):
            if entry.problem:
                return f"{entry.name} {entry.trouble}. See the Corpus page."
        if sides.by_groups and not sides.column:
            return "Choose the column that puts the rows in groups."
        if sides.by_groups and not self.grouping:
            return str(self._groups.value or "Listing the groups…")
        return ""

    @property
    def is_running(self) -> bool:
        job = self.lane.current
        return bool(job and (not job.cancelled or self.lane.waiting))

    def choose(self, **changes: object) -> None:
        """Change fields of the chosen sides."""
        self._chosen = replace(self.sides, **changes)  # type: ignore[arg-type]
        self._follow()

    def choose_group(self, side: int, value: str | None) -> None:
        """`None` is the rest. Choosing the other side's group swaps the two."""
        groups = [*self.sides.groups, None][:2]
        if groups[1 - side] == value:
            groups.reverse()
        groups[side] = value
        self.choose(groups=tuple(filter(None, groups)))

    def run(self) -> None:
        if self.obstacle:
            return
        sides, grouping, base = self.sides, self.grouping, self._project.recipe.base
        sources = [entry.source for entry in (sides.first, sides.second) if entry]

        def work(monitor: Monitor) -> CorpusComparison:
            files = [CorpusFiles.find(source.path, source.options) for source in sources]
            if grouping:
                files[:] = replace(grouping, files=files[0]).pair(sides.groups)
            return run_in_worker(partial(compare_on_base, (files[0], files[1]), base), monitor)

        self.lane.start_over()
        self.lane.submit("Comparing", work, self._show)

    def save(self, path: Path) -> None:
        if result := self.result:
            self._exporter.view(counted(len(result.words), "word"), result.write, path)

    def _show(self, result: CorpusComparison) -> None:
        self.result = result
        self.changed.emit()

    def _forget_choices(self) -> None:
        self._chosen = ChosenSides()

    def _table_and_column(self) -> tuple[FileRef, str] | None:
        sides = self.sides
        return (
            (_as_file(sides.first.source), sides.column) if sides.first and sides.column else None
        )

    def _follow(self) -> None:
        self._groups.refresh()
        sides, base = self.sides, self._project.recipe.base
        files = [_as_file(entry.source) for entry in (sides.first, sides.second) if entry]
        vectors = None if base.is_starter else base.vectors_fingerprint
        if (inputs := (files, sides.column, sides.groups, vectors)) != self._inputs:
            self._inputs, self.result = inputs, None
            self.lane.start_over()
        self.changed.emit()


def _groups(table: FileRef, column: str, monitor: Monitor) -> Grouping | str:
    """The groups, or why there are none."""
    try:
        return Grouping.read(CorpusFiles.find(table.path, table.options), column, monitor)
    except FileError as error:
        return f"{table.name}: {error.details.text}"


def grouping_columns(entry: CorpusEntry) -> list[str]:
    seen = entry.preview
    return [name for name in seen.columns if name != seen.text_column] if seen else []


def _among(entries: list[CorpusEntry], chosen: CorpusEntry | None) -> CorpusEntry | None:
    return chosen if chosen in entries else next(iter(entries), None)


def _as_file(source: FileRef) -> FileRef:
    """Without its ticks, on which no comparison depends."""
    return FileRef(
        name=source.name, path=source.path, options=source.options, content=source.content
    )
