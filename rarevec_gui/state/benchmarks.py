"""Sets of rated word pairs, and the scores that have been measured on them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import (
    Method,
    Monitor,
    PairSet,
    ReadOptions,
    Score,
    evaluate,
    read_pairs,
    sample_pair_sets,
)
from rarevec_gui.state.base import Base
from rarevec_gui.state.jobs import Jobs
from rarevec_gui.state.recipe import Setup


@dataclass(eq=False)
class PairSetEntry:
    path: Path
    pair_set: PairSet
    chosen: bool = True


@dataclass(frozen=True)
class Measurement:
    score: Score
    base: str
    method: Method | None
    """`None` stands for the base alone."""
    refined: bool


class Benchmarks(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, base: Base, setup: Setup) -> None:
        super().__init__(jobs)
        self._base = base
        self._setup = setup
        self._reading = jobs.new_lane(quiet=True)
        self.lane = jobs.new_lane()
        self.entries: dict[Path, PairSetEntry] = {}
        self.measurements: list[Measurement] = []
        self.lane.changed.connect(self.changed)
        base.changed.connect(self.changed)
        self._reading.stream("Reading the bundled sets", _read_bundled_sets, self._list)

    @property
    def chosen(self) -> list[PairSet]:
        return [entry.pair_set for entry in self.entries.values() if entry.chosen]

    def add(self, path: Path, options: ReadOptions) -> None:
        self._reading.submit(
            f"Reading {path.name}",
            lambda monitor: PairSetEntry(path, read_pairs(path, options=options, monitor=monitor)),
            self._list,
        )

    def choose(self, entry: PairSetEntry, chosen: bool) -> None:
        entry.chosen = chosen
        self.changed.emit()

    def run(self, method: Method | None) -> None:
        recipe, pair_sets, name = self._setup.recipe, self.chosen, self._base.name
        if recipe is None:
            return
        settings = replace(recipe.settings, method=method or recipe.settings.method)

        def measure(monitor: Monitor) -> Iterator[Measurement]:
            model = replace(recipe, settings=settings).inferrer(monitor) if method else recipe.base
            for pair_set in pair_sets:
                score = evaluate(pair_set, model, monitor=monitor)
                yield Measurement(score, name, method, bool(method) and settings.refine)

        self.lane.start_over()
        self.lane.stream("Running benchmarks", measure, self._record)

    def clear(self) -> None:
        self.measurements = []
        self.changed.emit()

    def _list(self, entry: PairSetEntry) -> None:
        self.entries[entry.path] = entry
        self.changed.emit()

    def _record(self, measurement: Measurement) -> None:
        self.measurements.append(measurement)
        self.changed.emit()


def _read_bundled_sets(monitor: Monitor) -> Iterator[PairSetEntry]:
    for path in sample_pair_sets():
        yield PairSetEntry(path, read_pairs(path, monitor=monitor))
