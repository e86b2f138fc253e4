"""Which sets and methods the user compares, and how the last comparison came out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from rarevec import Method, Monitor, PairSet, ReadOptions, read_pairs
from rarevec.evaluation.pairs import find_pair_sets
from rarevec.evaluation.report import Report
from rarevec.files.bundled import sample_pair_sets
from rarevec.project.contents import SavedFile
from rarevec.project.records import from_plain, to_plain
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.base import Base
from rarevec_gui.state.comparing import Request, run_comparison
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.experiments import Experiments, Finished
from rarevec_gui.state.recipe import Recipe, Setup

Item = TypeVar("Item")


@dataclass(frozen=True)
class UsersFile(SavedFile):
    chosen: bool = True


@dataclass(frozen=True)
class Choices:
    """What is ticked. The names of these fields are part of a project's format."""

    sets: tuple[UsersFile, ...] = ()
    bundled: frozenset[str] | None = None
    """The names of the ticked ones. Until the user says, that is all while there is no other."""
    hidden_words: bool = False
    base_alone: bool = True
    methods: frozenset[Method] = frozenset({Method.FINE, Method.FUSED})
    rivals: tuple[UsersFile, ...] = ()
    """Other vectors."""


@dataclass(frozen=True)
class _Saved:
    choices: Choices = field(default_factory=Choices)
    report: Report = field(default_factory=Report)
    experiments: tuple[Finished, ...] = ()


class Benchmarks(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, base: Base, corpora: Corpora, setup: Setup) -> None:
        super().__init__(jobs)
        self._base, self._setup = base, setup
        self._reading = jobs.new_lane(quiet=True)
        self.lane = jobs.new_lane()
        self.experiments = Experiments(jobs, base, corpora, setup)
        self.choices = Choices()
        self.report = Report()
        self.results_done = self.results_wanted = 0
        """Of the latest comparison."""
        self.bundled: list[Path] = []
        self.pair_sets: dict[Path, PairSet] = {}
        """Those that have been read."""
        self._made_with: Recipe | None = None
        self._snapshot: tuple[_Saved | None, dict[str, Any]] = (None, {})
        for signal in (self.lane.changed, self.experiments.changed, setup.changed):
            signal.connect(self.changed)
        self._reading.submit("Reading the bundled sets", _read_bundled, self._list_bundled)

    @property
    def paths(self) -> list[Path]:
        """The files in use, which an export must not replace."""
        return [*self.pair_sets, *(rival.path for rival in self.choices.rivals)]

    @property
    def listed(self) -> dict[Path, bool]:
        """Each set's file, the user's first, and whether it is ticked."""
        own, names = {file.path: file.chosen for file in self.choices.sets}, self.choices.bundled
        return own | {
            path: not own if names is None else path.name in names
            for path in self.bundled
            if path not in own
        }

    @property
    def chosen(self) -> tuple[PairSet, ...]:
        ticked = (path for path, is_ticked in self.listed.items() if is_ticked)
        return tuple(self.pair_sets[path] for path in ticked if path in self.pair_sets)

    @property
    def is_outdated(self) -> bool:
        """Since the report was made here, the base, the sources or the settings have changed."""
        return self._made_with not in (None, self._setup.recipe)

    @property
    def obstacle(self) -> str:
        """What the user must do before a comparison can run, if anything."""
        choices = self.choices
        if self._setup.recipe is None:
            return "Train or open some vectors first."
        if not (self.chosen or choices.hidden_words):
            return "Tick at least one set."
        if not choices.methods and not self.chosen:
            return "Tick a method to infer the hidden words with."
        if not (choices.methods or choices.base_alone or any(r.chosen for r in choices.rivals)):
            return "Tick at least one method."
        return ""

    def add(self, path: Path, options: ReadOptions) -> None:
        """Add a set, or all the sets in a folder."""

        def find(_: Monitor) -> list[Path]:
            return find_pair_sets(path, options=options) if path.is_dir() else [path]

        def read(paths: list[Path]) -> None:
            for each in paths:
                self._read(UsersFile(each, options), is_new=True)

        self._reading.submit(f"Opening {path.name}", find, read)

    def add_rival(self, path: Path, options: ReadOptions) -> None:
        self.choose(rivals=_with(self.choices.rivals, UsersFile(path, options)))

    def remove(self, paths: Iterable[Path]) -> None:
        gone, choices = set(paths), self.choices
        self.choose(
            sets=tuple(file for file in choices.sets if file.path not in gone),
            rivals=tuple(file for file in choices.rivals if file.path not in gone),
        )

    def tick_file(self, path: Path, chosen: bool) -> None:
        def ticked(files: tuple[UsersFile, ...]) -> tuple[UsersFile, ...]:
            return tuple(replace(f, chosen=chosen) if f.path == path else f for f in files)

        choices, bundled = self.choices, self.choices.bundled
        if path in self.bundled:
            names = frozenset(each.name for each in self.bundled if self.listed[each])
            bundled = _toggled(names, path.name, chosen)
        self.choose(sets=ticked(choices.sets), rivals=ticked(choices.rivals), bundled=bundled)

    def tick_method(self, method: Method, chosen: bool) -> None:
        self.choose(methods=_toggled(self.choices.methods, method, chosen))

    def choose(self, **changes: Any) -> None:  # noqa: ANN401 (as `replace` takes them)
        self.choices = replace(self.choices, **changes)
        self.changed.emit()

    def run(self) -> None:
        recipe, choices = self._setup.recipe, self.choices
        if recipe is None or self.obstacle:
            return
        request = Request(
            recipe=recipe,
            base_name=self._base.name,
            pair_sets=self.chosen,
            hidden_words=choices.hidden_words,
            base_alone=choices.base_alone,
            methods=tuple(method for method in Method if method in choices.methods),
            rivals=tuple(rival for rival in choices.rivals if rival.chosen),
        )
        self.results_done, self.results_wanted = 0, request.results
        self.lane.start_over()
        self.lane.stream("Comparing", partial(run_comparison, request), partial(self._show, recipe))

    def snapshot(self) -> dict[str, Any]:
        saved = _Saved(self.choices, self.report, self.experiments.finished)
        if saved != self._snapshot[0]:  # Thousands of cosines are not converted at every look.
            self._snapshot = saved, to_plain(saved)
        return self._snapshot[1]

    def restore(self, snapshot: dict[str, Any]) -> None:
        saved = from_plain(_Saved, snapshot)
        self._reading.cancel()
        self.lane.start_over()
        self.choices, self.report, self._made_with = saved.choices, saved.report, None
        self.pair_sets, self.results_done, self.results_wanted = {}, 0, 0
        self._reading.submit("Reading the bundled sets", _read_bundled, self._list_bundled)
        for file in self.choices.sets:
            self._read(file, is_new=False)
        self.experiments.restore(saved.experiments)

    def _read(self, file: UsersFile, *, is_new: bool) -> None:
        def finish(pair_set: PairSet) -> None:
            self.pair_sets[file.path] = pair_set
            self.choose(sets=_with(self.choices.sets, file) if is_new else self.choices.sets)

        self._reading.submit(
            f"Reading {file.path.name}",
            lambda monitor: read_pairs(file.path, options=file.options, monitor=monitor),
            finish,
        )

    def _list_bundled(self, found: dict[Path, PairSet]) -> None:
        self.bundled = list(found)
        self.pair_sets |= found
        self.changed.emit()

    def _show(self, recipe: Recipe, report: Report) -> None:
        self.report, self._made_with = report, recipe
        self.results_done += 1
        self.changed.emit()


def _read_bundled(monitor: Monitor) -> dict[Path, PairSet]:
    return {path: read_pairs(path, monitor=monitor) for path in sample_pair_sets()}


def _with(files: tuple[UsersFile, ...], new: UsersFile) -> tuple[UsersFile, ...]:
    return tuple({file.path: file for file in (*files, new)}.values())


def _toggled(items: frozenset[Item], item: Item, present: bool) -> frozenset[Item]:
    return items | {item} if present else items - {item}
