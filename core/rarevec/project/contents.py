"""What a project holds. The names of these fields, and of those within, are the file format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rarevec.files.reading import ReadOptions
from rarevec.inference.result import Inference
from rarevec.inference.settings import Edits
from rarevec.training.settings import TrainingSettings
from rarevec.vectors.table import Vectors


@dataclass(frozen=True)
class SavedFile:
    path: Path
    options: ReadOptions

    def __post_init__(self) -> None:
        # Anyone can write a project, so it cannot vouch for a pickle.
        object.__setattr__(self, "options", replace(self.options, trust_pickle=False))


@dataclass(frozen=True)
class SavedCorpus(SavedFile):
    name: str
    is_index: bool = False
    for_training: bool = True
    for_search: bool = True


@dataclass(frozen=True, kw_only=True)
class ProjectSettings:
    """At any depth, a field or key that is called "path" refers to one of the user's files."""

    base: SavedFile | None = None
    """`None` if the base is the starter model, or was trained and is in the project."""
    corpora: tuple[SavedCorpus, ...] = ()
    language: str = "en"
    training: TrainingSettings = field(default_factory=TrainingSettings)
    inference: dict[str, Any] = field(default_factory=dict)
    benchmarks: dict[str, Any] = field(default_factory=dict)
    most_suggested: int | None = None

    def __post_init__(self) -> None:
        ReadOptions(language=self.language)


@dataclass(frozen=True, slots=True)
class Work:
    """What has been done to one word."""

    edits: Edits
    inference: Inference | None = None
    up_to_date: bool = False
    """The saved settings and edits are those that made `inference`."""
    exported: bool = False


@dataclass(frozen=True)
class Trained:
    """Vectors that exist nowhere else, so that the project holds them whole."""

    vectors: Vectors
    name: str
    exported: bool = False


@dataclass(frozen=True, kw_only=True)
class Project:
    settings: ProjectSettings = field(default_factory=ProjectSettings)
    fingerprints: Mapping[Path, str] = field(default_factory=dict)
    """Of the files as they were when they were read. Saving takes those that are lacking."""
    starter: str = ""
    """The fingerprint of the starter model, if that is the base."""
    words: Sequence[str] = ()
    suggested: Sequence[str] = ()
    """Those of `words` that are listed only because the base is missing them."""
    dismissed: Sequence[str] = ()
    work: Mapping[str, Work] = field(default_factory=dict)
    selected: str = ""
    base: Trained | None = None
    waiting: Trained | None = None
    """Trained, and not yet made the base."""
    origin: Path | None = None
    """In an autosave: the project file that it stands in for."""
