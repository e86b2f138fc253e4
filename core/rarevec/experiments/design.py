"""What a user chooses about an experiment. The defaults are those of the papers."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from rarevec.errors import SettingError, require_at_least, require_choice
from rarevec.evaluation.pairs import PairSet
from rarevec.files.reading import ReadOptions
from rarevec.inference.settings import InferenceSettings
from rarevec.model.language_pack import language_pack
from rarevec.project.recipe import Recipe
from rarevec.project.refs import GLOSSARY, Ref
from rarevec.search.online.source import OnlineOptions
from rarevec.training.settings import Scaling


class Experiment(StrEnum):
    INITIALIZATION = "initialization"
    """Table 1 of Sergienya and Schütze, over θ."""
    RELATED_WORDS = "related-words"
    """Figure 2 of Li et al., over n."""
    HITS = "hits"
    """Their figure 3, over m."""
    DIMENSIONS = "dimensions"
    """Their figure 4: coarse against fine."""
    METHODS = "methods"
    """Their tables 1 and 2."""


PAPERS_VALUES = {
    Experiment.INITIALIZATION: (10, 20, 50, 100),
    Experiment.RELATED_WORDS: tuple(range(1, 11)),
    Experiment.HITS: tuple(range(20, 201, 20)),
    Experiment.DIMENSIONS: (100, 200, 300, 400),
    Experiment.METHODS: (),
}

_TRAINING = frozenset({"corpus", "tokens", "training_epochs", "learning_rate"})
_SWEEP = _TRAINING | {"values", "dim", "vectors", "sources", "lexicon", "settings"}
CHOICES = {
    Experiment.INITIALIZATION: _TRAINING | {"values", "dim", "runs", "scaling"},
    Experiment.RELATED_WORDS: _SWEEP,
    Experiment.HITS: _SWEEP,
    Experiment.DIMENSIONS: _SWEEP - {"dim", "vectors"},
    Experiment.METHODS: _SWEEP - {"values"},
}
"""The optional fields of `Design` that each experiment takes."""

_FLAGS = {"values": "value", "sources": "source", "settings": "the settings of inference"}


@dataclass(frozen=True, kw_only=True)
class Design:
    """`None` and `()` stand for the paper's choice."""

    experiment: Experiment
    pair_sets: tuple[PairSet, ...]
    options: ReadOptions = field(default_factory=ReadOptions)
    corpus: tuple[Path, ...] = ()
    """The text to train on. Without it, the base is `vectors`, or else the starter model."""
    tokens: int | None = None
    """Use only this much of the beginning of the corpus."""
    vectors: Path | None = None
    sources: tuple[str | Ref, ...] = ()
    online: OnlineOptions = field(default_factory=OnlineOptions)
    lexicon: str | Ref | None = None
    settings: InferenceSettings | None = None
    """The experiment sets the method, and whatever else it varies."""
    values: tuple[int, ...] = ()
    """Of the quantity that the experiment varies."""
    dim: int | None = None
    training_epochs: int | None = None
    learning_rate: float | None = None
    runs: int | None = None
    scaling: Scaling | None = None

    def __post_init__(self) -> None:
        require_choice(self, experiment=Experiment)
        require_at_least(1, tokens=self.tokens, runs=self.runs, value=min(self.values, default=1))
        takes, name = CHOICES[self.experiment], f"The experiment “{self.experiment}”"
        given = {
            choice
            for choice in frozenset().union(*CHOICES.values())
            if getattr(self, choice) not in (None, ())
        }
        if unused := sorted(given - takes):
            raise SettingError(f"{name} has no use for {_flag(unused[0])}. Leave it out.")
        if not self.pair_sets:
            raise SettingError(f"{name} needs at least one set of rated word pairs.")
        if not self.corpus and "vectors" not in takes:
            raise SettingError(f"{name} trains vectors, so it needs a corpus.")
        if not self.corpus and (idle := sorted(given & (_TRAINING | {"dim"}))):
            raise SettingError(f"{_flag(idle[0])} is a setting of training, so it needs a corpus.")
        if self.corpus and self.vectors:
            raise SettingError("Give a corpus to train the base on, or its vectors, but not both.")
        pack = language_pack(self.options.language)
        if not (self.corpus or self.vectors or pack.has_starter):
            raise SettingError(
                f"{pack.rules.name} has no starter model. Give a corpus to train on, or vectors."
            )
        if "sources" in takes and not self.sources:
            raise SettingError(f"{name} needs a source to search, such as a corpus or WordNet.")

    @property
    def swept(self) -> list[int]:
        return sorted(set(self.values or PAPERS_VALUES[self.experiment]))


def default_sources(experiment: Experiment, language: str) -> tuple[Ref, ...]:
    searches = "sources" in CHOICES[experiment]
    return (GLOSSARY,) if searches and language_pack(language).has_glossary else ()


@dataclass(frozen=True)
class Plan:
    """An experiment on a project's files. `None` is the paper's choice, or all of the corpus."""

    experiment: Experiment = Experiment.METHODS
    train_base: bool = False
    tokens: int | None = 10_000_000
    runs: int | None = None
    dim: int | None = None
    training_epochs: int | None = None
    scaling: Scaling = Scaling.PAPER
    jobs: int | None = None
    scheduler: str = ""

    @property
    def can_use_base(self) -> bool:
        return "vectors" in CHOICES[self.experiment]

    @property
    def trains(self) -> bool:
        return self.train_base or not self.can_use_base

    @property
    def searches(self) -> bool:
        return "sources" in CHOICES[self.experiment]

    def takes(self, choice: str) -> bool:
        """Whether a setting of training has any effect."""
        return self.trains and choice in CHOICES[self.experiment]

    def obstacle(self, recipe: Recipe) -> str:
        """What the user must do before the experiment can run, if anything."""
        corpora = recipe.for_training
        if self.trains and not corpora:
            return "This experiment trains vectors. Add a corpus on the Texts page."
        if self.trains and len({corpus.options for corpus in corpora}) > 1:
            return "The corpora are read in different ways. Tick one for training, on their page."
        if self.searches and not recipe.searched:
            return "This experiment searches for words. Add a corpus, or tick a source."
        if not self.trains and recipe.base.is_trained:
            return "Export the base and open that file, or let the experiment train its own."
        return ""

    def design(self, recipe: Recipe, pair_sets: tuple[PairSet, ...]) -> Design:
        files = recipe.for_training if self.trains else list(filter(None, [recipe.base.file]))
        paths = tuple(file.path for file in files)
        options = files[0].options if files else ReadOptions()
        chosen = ("tokens", "runs", "dim", "training_epochs", "scaling")
        return Design(
            experiment=self.experiment,
            pair_sets=pair_sets,
            options=replace(options, language=recipe.settings.language),
            corpus=paths if self.trains else (),
            vectors=None if self.trains else next(iter(paths), None),
            sources=tuple(recipe.searched) if self.searches else (),
            online=recipe.online,
            lexicon=recipe.lexicon if self.searches else None,
            **{name: getattr(self, name) for name in chosen if self.takes(name)},
        )


def _flag(choice: str) -> str:
    return _FLAGS.get(choice, choice).replace("_", "-")
