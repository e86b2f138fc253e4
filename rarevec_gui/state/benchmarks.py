"""Comparing methods and running the papers' experiments, on the project's own files."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Method, Monitor, PairSet, ReadOptions, read_pairs
from rarevec.evaluation.pairs import find_pair_sets
from rarevec.evaluation.report import Report
from rarevec.evaluation.tables import ResultTable
from rarevec.experiments.design import Experiment, Plan
from rarevec.experiments.running import open_executor, run_experiment
from rarevec.files.paths import sample_pair_sets
from rarevec.project.benchmarks import BenchmarkSetup, FinishedExperiment
from rarevec.project.refs import FileRef
from rarevec_gui.state.project import QtProject


class Benchmarks(QObject):
    changed = Signal()

    def __init__(self, project: QtProject) -> None:
        super().__init__(project)
        self._project = project
        self._reading = project.new_lane(quiet=True)
        self.lane, self.experimenting = project.new_lane(), project.new_lane()
        self.plan = Plan()
        self.results_done = self.results_wanted = 0
        """Of the latest comparison."""
        self.bundled: list[Path] = []
        self.pair_sets: dict[Path, PairSet] = {}
        """Those that have been read."""
        for signal in (self.lane.changed, self.experimenting.changed, project.changed):
            signal.connect(self.changed)
        project.replaced.connect(self._read_all)
        self._read_all()

    @property
    def setup(self) -> BenchmarkSetup:
        return self._project.setup.benchmarks

    @property
    def listed(self) -> dict[Path, bool]:
        return self.setup.ticks(self.bundled)

    @property
    def chosen(self) -> tuple[PairSet, ...]:
        ticked = (path for path, is_ticked in self.listed.items() if is_ticked)
        return tuple(self.pair_sets[path] for path in ticked if path in self.pair_sets)

    @property
    def obstacle(self) -> str:
        """What the user must do before a comparison can run, if anything."""
        if not self._project.has_base:
            return "Train or open some vectors first."
        return self.setup.obstacle(len(self.chosen))

    @property
    def experiment_obstacle(self) -> str:
        return self.plan.obstacle(self._project.recipe) if self.chosen else "Tick at least one set."

    @property
    def experiment_tables(self) -> tuple[ResultTable, ...]:
        finished = {run.experiment: run.tables for run in self.setup.experiments}
        return finished.get(self.plan.experiment, ())

    def add(self, path: Path, options: ReadOptions) -> None:
        """Add a set, or all the sets in a folder."""

        def find(_: Monitor) -> list[Path]:
            return find_pair_sets(path, options=options) if path.is_dir() else [path]

        def read(paths: list[Path]) -> None:
            for file in paths:
                self._read(FileRef.at(file, options), is_new=True)

        self._reading.submit(f"Opening {path.name}", find, read)

    def add_rival(self, path: Path, options: ReadOptions) -> None:
        self.choose(rivals=_with(self.setup.rivals, FileRef.at(path, options)))

    def remove(self, paths: Iterable[Path]) -> None:
        self._project.change(benchmarks=self.setup.without(set(paths)))

    def tick_file(self, path: Path, is_used: bool) -> None:
        self._project.change(benchmarks=self.setup.with_tick(path, is_used, self.bundled))

    def tick_method(self, method: Method, is_used: bool) -> None:
        methods = self.setup.methods
        self.choose(methods=methods | {method} if is_used else methods - {method})

    def choose(self, **changes: object) -> None:
        self._project.change(benchmarks=replace(self.setup, **changes))  # type: ignore[arg-type]

    def set_plan(self, plan: Plan) -> None:
        self.plan = plan
        self.changed.emit()

    def run(self) -> None:
        recipe, sets = self._project.recipe, self.chosen

        def show(report: Report) -> None:
            self.results_done += 1
            self.choose(report=report, scored_with=recipe.fingerprint)

        if not self.obstacle:
            self.results_done, self.results_wanted = 0, self.setup.count_results(len(sets))
            self.lane.start_over()
            self.lane.stream("Comparing", partial(self.setup.run, recipe, sets), show)

    def run_experiment(self) -> None:
        plan, recipe, sets = self.plan, self._project.recipe, self.chosen

        def work(monitor: Monitor) -> FinishedExperiment:
            design = plan.design(recipe, sets)
            with open_executor(plan.scheduler.strip(), plan.jobs, monitor) as executor:
                tables = run_experiment(design, executor, monitor)
            return FinishedExperiment(plan.experiment.value, tuple(tables))

        def keep(new: FinishedExperiment) -> None:
            others = (old for old in self.setup.experiments if old.experiment != new.experiment)
            self.choose(experiments=(*others, new))

        if not self.experiment_obstacle:
            self.experimenting.start_over()
            self.experimenting.submit("Starting the experiment", work, keep)

    def _read_all(self) -> None:
        def list_bundled(found: dict[Path, PairSet]) -> None:
            self.bundled, self.pair_sets = list(found), self.pair_sets | found
            self.changed.emit()

        ran = [run.experiment for run in self.setup.experiments]
        self.plan = Plan(Experiment(ran[-1])) if ran and ran[-1] in list(Experiment) else Plan()
        self.pair_sets, self.results_done, self.results_wanted = {}, 0, 0
        self._reading.submit("Reading the bundled sets", lambda _: _bundled_sets(), list_bundled)
        for file in self.setup.sets:
            self._read(file, is_new=False)

    def _read(self, file: FileRef, *, is_new: bool) -> None:
        def finish(pair_set: PairSet) -> None:
            self.pair_sets[Path(file.key)] = pair_set
            self.choose(sets=_with(self.setup.sets, file) if is_new else self.setup.sets)

        self._reading.submit(
            f"Reading {file.name}",
            lambda monitor: read_pairs(file.key, options=file.options, monitor=monitor),
            finish,
        )


@cache
def _bundled_sets() -> dict[Path, PairSet]:
    """They never change, and every project that is opened lists them."""
    return {path: read_pairs(path) for path in sample_pair_sets()}


def _with(files: tuple[FileRef, ...], new: FileRef) -> tuple[FileRef, ...]:
    return tuple({file.path: file for file in (*files, new)}.values())
