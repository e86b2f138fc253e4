"""A project's comparison of methods: what is ticked, running it, and how it last came out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from rarevec.evaluation.pairs import PairSet
from rarevec.evaluation.report import (
    BASE_ALONE,
    HiddenResult,
    Report,
    Result,
    by_method,
    compare,
    hide_and_infer,
)
from rarevec.evaluation.tables import ResultTable
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.settings import Method
from rarevec.monitor import Monitor
from rarevec.project.recipe import Recipe
from rarevec.project.refs import FileRef, title_of_source
from rarevec.vectors.files import read_vectors
from rarevec.vectors.table import Vectors

HIDDEN_COUNT = 200


@dataclass(frozen=True)
class FinishedExperiment:
    experiment: str
    tables: tuple[ResultTable, ...]


@dataclass(frozen=True, kw_only=True)
class BenchmarkSetup:
    sets: tuple[FileRef, ...] = ()
    bundled: frozenset[str] | None = None
    """The names of the ticked ones. Until the user says, that is all while there is no other."""
    hidden_words: bool = False
    base_alone: bool = True
    methods: frozenset[Method] = frozenset({Method.FINE, Method.FUSED})
    rivals: tuple[FileRef, ...] = ()
    """Other vectors, which are scored as they are."""
    report: Report = field(default_factory=Report)
    scored_with: str = ""
    """The fingerprint of the recipe that made `report`, if it is known."""
    experiments: tuple[FinishedExperiment, ...] = ()
    """The latest result of each."""

    def is_stale(self, recipe: Recipe) -> bool:
        return self.scored_with not in ("", recipe.fingerprint)

    def ticks(self, bundled: Sequence[Path]) -> dict[Path, bool]:
        """Each set's file, the user's first, and whether it is ticked."""
        own = {file.path: file.is_used for file in self.sets}
        return own | {
            path: not own if self.bundled is None else path.name in self.bundled
            for path in bundled
            if path not in own
        }

    def with_tick(self, path: Path, is_used: bool, bundled: Sequence[Path]) -> Self:
        def ticked(files: tuple[FileRef, ...]) -> tuple[FileRef, ...]:
            return tuple(replace(f, is_used=is_used) if f.path == path else f for f in files)

        names, ticks = self.bundled, self.ticks(bundled) | {path: is_used}
        if path in bundled:
            names = frozenset(file.name for file in bundled if ticks[file])
        return replace(self, sets=ticked(self.sets), rivals=ticked(self.rivals), bundled=names)

    def without(self, paths: Collection[Path]) -> Self:
        sets = tuple(file for file in self.sets if file.path not in paths)
        return replace(self, sets=sets, rivals=tuple(f for f in self.rivals if f.path not in paths))

    def count_results(self, sets: int) -> int:
        models = self.base_alone + len(self.methods) + sum(rival.is_used for rival in self.rivals)
        return models * sets + self.hidden_words * len(self.methods)

    def obstacle(self, sets: int) -> str:
        """What the user must do before a comparison on so many sets can run, if anything."""
        if not (sets or self.hidden_words):
            return "Tick at least one set."
        if not (sets or self.methods):
            return "Tick a method to infer the hidden words with."
        return "" if self.count_results(sets) else "Tick at least one method."

    def run(self, recipe: Recipe, sets: Sequence[PairSet], monitor: Monitor) -> Iterator[Report]:
        """A fuller report after each result, so that cancelling keeps those that came before."""
        made_with = f"Base: {recipe.base.name}."
        inferrers: dict[str, Inferrer] = {}
        if self.methods:
            inferrer = recipe.open(monitor)
            inferrers = by_method(inferrer, filter(self.methods.__contains__, Method))
            names = ", ".join(title_of_source(own.name) for own in inferrer.sources) or "none"
            made_with += f" Sources: {names}. The methods' settings are those of the Vectors page."
        models: list[tuple[str, Vectors | Inferrer]] = list(inferrers.items())
        if self.base_alone:
            models.insert(0, (BASE_ALONE, recipe.base.load(monitor)))
        for rival in self.rivals:
            if sets and rival.is_used:
                vectors = read_vectors(rival.key, options=rival.options, monitor=monitor)
                models.append((rival.name, vectors))
        scored: list[Result] = []
        hidden: list[HiddenResult] = []
        for result in compare(sets, models, monitor):
            scored.append(result)
            yield Report.of(scored, hidden, made_with)
        if self.hidden_words and inferrers:
            for hidden_result in hide_and_infer(inferrers, HIDDEN_COUNT, monitor):
                hidden.append(hidden_result)
                yield Report.of(scored, hidden, made_with)
