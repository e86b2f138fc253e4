"""What a project holds, as immutable values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from rarevec.files.cache import fingerprint
from rarevec.files.paths import file_state
from rarevec.inference.neighbours import NeighbourLimits
from rarevec.inference.result import Inference
from rarevec.inference.settings import Edits
from rarevec.monitor import Monitor
from rarevec.project.benchmarks import BenchmarkSetup
from rarevec.project.comparisons import KeptComparison
from rarevec.project.fingerprints import fingerprint_file
from rarevec.project.places import FilePlace
from rarevec.project.recipe import UNKNOWN, Provenance, Recipe
from rarevec.project.refs import BaseRef, FileRef, Ref
from rarevec.terms.glossary.edits import GlossaryEdits
from rarevec.terms.review import Reviews
from rarevec.training.settings import TrainingSettings


@dataclass(frozen=True, kw_only=True)
class Setup:
    """All of a project but its words."""

    recipe: Recipe = field(default_factory=Recipe)
    most_suggested: int | None = None
    """How many of the corpora's missing words are listed. `None` is all."""
    min_count: int | None = None
    """The fewest uses of such a word. By default 1, or in adapting what suits the size."""
    is_language_named: bool = False
    """The user chose the recipe's language, so it does not follow the corpora."""
    training: TrainingSettings = field(default_factory=TrainingSettings)
    waiting: BaseRef | None = None
    """Trained, and not yet made the base."""
    benchmarks: BenchmarkSetup = field(default_factory=BenchmarkSetup)
    comparisons: tuple[KeptComparison, ...] = ()
    neighbours: NeighbourLimits = field(default_factory=NeighbourLimits)
    synonyms: Reviews = ()
    queries: tuple[str, ...] = ()
    """What people have searched for, with its repeats. Rules of synonyms are proposed from it."""
    glossary: GlossaryEdits = field(default_factory=GlossaryEdits)

    @property
    def files(self) -> dict[Path, str]:
        """The files and folders in use, each with its fingerprint if that is known."""
        recipe, benchmarks = self.recipe, self.benchmarks
        files = (*benchmarks.sets, *benchmarks.rivals, recipe.base.file, *recipe.files)
        return {file.path: file.content for file in files if file}

    def with_each_file(self, change: Callable[[FileRef], FileRef]) -> Self:
        def change_file(ref: Ref) -> Ref:
            return change(ref) if isinstance(ref, FileRef) else ref

        base, benchmarks = self.recipe.base, self.benchmarks
        base = replace(base, file=base.file and change(base.file))
        sets, rivals = (tuple(map(change, files)) for files in (benchmarks.sets, benchmarks.rivals))
        return replace(
            self,
            recipe=replace(self.recipe.with_each(change_file), base=base),
            benchmarks=replace(benchmarks, sets=sets, rivals=rivals),
        )


class ListBasis(NamedTuple):
    """What the suggested words were last chosen by. `listing.py` makes the fingerprints."""

    suggestions: str = ""
    """The corpora, the base and the limits."""
    complete: str = ""
    """All that the last whole update went by. Only that learns, and takes back vectors."""
    changed: tuple[str, ...] = ()
    """The known words that adapting changes."""


@dataclass(frozen=True, slots=True)
class Work:
    """What has been done to one word."""

    edits: Edits
    senses: tuple[Inference, ...] = ()
    """The plain word's result, and then one for each sense."""
    provenance: Provenance = UNKNOWN
    """It has no fingerprint if that is unknown, or if the word has been edited since."""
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
    """The digests of the words that the user removed."""
    accepted: Sequence[str] = ()
    rejected: Sequence[str] = ()
    work: Mapping[str, Work] = field(default_factory=dict)
    selected: str = ""
    list_basis: ListBasis = field(default_factory=ListBasis)
    origin: ProjectFile | None = None
    """In an autosave: the project file that it stands in for, as the work was read from it."""
    places: tuple[FilePlace, ...] = ()
    """How to find each of the setup's files. Saving makes them afresh."""
    file: ProjectFile | None = None
    """What it was read from."""
