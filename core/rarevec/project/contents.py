"""What a project holds, as immutable values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from rarevec.files.cache import fingerprint
from rarevec.files.paths import file_state
from rarevec.inference.neighbours import NeighbourLimits
from rarevec.inference.result import Inference
from rarevec.inference.settings import Edits
from rarevec.monitor import Monitor
from rarevec.project.benchmarks import BenchmarkSetup
from rarevec.project.fingerprints import fingerprint_file
from rarevec.project.inputs import Base, Input
from rarevec.project.recipe import Provenance, Recipe
from rarevec.project.references import Reference
from rarevec.terms.review import Reviews
from rarevec.training.settings import TrainingSettings


@dataclass(frozen=True, kw_only=True)
class Setup:
    """All of a project but its words."""

    recipe: Recipe = field(default_factory=Recipe)
    most_suggested: int | None = None
    """How many of the corpora's missing words are listed. `None` is all."""
    min_count: int | None = 1
    """The fewest uses of such a word. With `None`, it suits the size of the corpora."""
    training: TrainingSettings = field(default_factory=TrainingSettings)
    waiting: Base | None = None
    """Trained, and not yet made the base."""
    benchmarks: BenchmarkSetup = field(default_factory=BenchmarkSetup)
    neighbours: NeighbourLimits = field(default_factory=NeighbourLimits)
    synonyms: Reviews = ()

    @property
    def files(self) -> dict[Path, str]:
        """The files and folders in use, each with its fingerprint if that is known."""
        recipe, benchmarks = self.recipe, self.benchmarks
        used = (*benchmarks.sets, *benchmarks.rivals, recipe.base.file, *recipe.sources)
        return {each.path: each.content for each in (*used, recipe.lexicon) if each and each.path}

    def with_each(self, change: Callable[[Input], Input]) -> Self:
        """With `change` made to every input."""
        base, benchmarks = self.recipe.base, self.benchmarks
        base = replace(base, file=base.file and change(base.file))
        sets, rivals = (tuple(map(change, each)) for each in (benchmarks.sets, benchmarks.rivals))
        return replace(
            self,
            recipe=replace(self.recipe.with_each(change), base=base),
            benchmarks=replace(benchmarks, sets=sets, rivals=rivals),
        )


ADAPTING_SETUP = Setup(recipe=Recipe(adapts=True), min_count=None)
"""That of `adapt`, and of a new project in the window."""


@dataclass(frozen=True, slots=True)
class Work:
    """What has been done to one word."""

    edits: Edits
    inference: Inference | None = None
    provenance: Provenance | None = None
    """`None` if it is unknown, or if the word was edited after `inference` was made."""
    exported: bool = False


@dataclass(frozen=True)
class ProjectFile:
    path: Path
    revision: str
    """Tells whether the file has been written since. It is empty if that is unknown."""

    @classmethod
    def at(cls, path: Path, monitor: Monitor) -> Self:
        size, time, _ = file_state(path)
        return cls(path.absolute(), fingerprint(size, time, fingerprint_file(path, monitor)))

    @classmethod
    def absent(cls, path: Path) -> Self:
        """The file of a project that is yet to be saved, where there is none now."""
        return cls(path.absolute(), "")


@dataclass(frozen=True, kw_only=True)
class SavedProject:
    """A project as it is in a file. None of the files that it names has been looked at."""

    setup: Setup = field(default_factory=Setup)
    words: Sequence[str] = ()
    suggested: Sequence[str] = ()
    """Those of `words` that are listed only because the base is missing them."""
    dismissed: Sequence[str] = ()
    accepted: Sequence[str] = ()
    rejected: Sequence[str] = ()
    work: Mapping[str, Work] = field(default_factory=dict)
    selected: str = ""
    unlisted: tuple[str, ...] = ()
    """The fingerprints of the corpora whose missing words have yet to be listed."""
    origin: ProjectFile | None = None
    """In an autosave: the project file that it stands in for, as the work was read from it."""
    references: tuple[Reference, ...] = ()
    """How to find each of the setup's files. Saving makes them afresh."""
    file: ProjectFile | None = None
    """What it was read from."""
