"""The settings of training."""

import os
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from rarevec.errors import SettingError, require_at_least, require_choice


class Architecture(StrEnum):
    SKIP_GRAM = "skip-gram"
    CBOW = "cbow"
    """Trained by gensim, as is fastText: the base model and a baseline of Li et al."""
    FASTTEXT = "fasttext"


class Init(StrEnum):
    """The input of a rare word (figure 1 of the paper). A frequent word's is always one-hot."""

    ONE_HOT = "one-hot"
    MIXED = "mixed"
    """Its contexts, which share their weights with the frequent words."""
    SEPARATE = "separate"
    """Its contexts, which have weights of their own."""


class Weighting(StrEnum):
    PPMI = "ppmi"
    BINARY = "binary"


class Scaling(StrEnum):
    UNIT = "unit"
    """Each distributional row has length 1, as a one-hot row does."""
    PAPER = "paper"
    """PPMI is divided by its maximum, and BINARY is left as it is."""


class Objective(StrEnum):
    SOFTMAX = "softmax"
    """Hierarchical softmax."""
    NEGATIVE = "negative"
    """Negative sampling."""


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """The everyday defaults. `None` means that the value is chosen to suit the run."""

    architecture: Architecture = Architecture.SKIP_GRAM
    init: Init = Init.MIXED
    weighting: Weighting = Weighting.PPMI
    scaling: Scaling = Scaling.UNIT
    theta: int = 20
    """θ: a word that occurs at most this often is rare."""
    objective: Objective = Objective.SOFTMAX
    negatives: int = 5
    dim: int = 100
    window: int = 10
    epochs: int | None = None
    min_count: int = 1
    sample: float = 1e-4
    """word2vec's threshold for skipping frequent words; 0 keeps them all."""
    learning_rate: float | None = None
    paper_preprocessing: bool = False
    """Prepare the text as the paper did, with `<unk>` for each word below `min_count`."""
    seed: int = 1
    threads: int | None = None

    def __post_init__(self) -> None:
        require_choice(
            self,
            architecture=Architecture,
            init=Init,
            weighting=Weighting,
            scaling=Scaling,
            objective=Objective,
        )
        require_at_least(0, theta=self.theta, sample=self.sample, seed=self.seed)
        require_at_least(1, dim=self.dim, window=self.window, negatives=self.negatives)
        require_at_least(1, epochs=self.epochs, min_count=self.min_count, threads=self.threads)
        if self.learning_rate is not None and not self.learning_rate > 0:
            raise SettingError(f"learning-rate must be above 0, not {self.learning_rate}.")

    @classmethod
    def paper(cls) -> Self:
        """The settings and the preprocessing that Sergienya and Schütze used and recommend."""
        return cls(
            init=Init.MIXED,
            weighting=Weighting.PPMI,
            scaling=Scaling.PAPER,
            theta=20,
            objective=Objective.SOFTMAX,
            dim=100,
            window=10,
            epochs=1,
            min_count=2,
            sample=1e-3,
            paper_preprocessing=True,
        )

    @property
    def first_rate(self) -> float:
        """`learning_rate`, or the default. The rate falls from here in a straight line."""
        # Every rare word also moves its contexts' rows, and the softmax's steps are large already.
        is_noisy = self.objective == Objective.SOFTMAX and self.init != Init.ONE_HOT
        usual = 0.025 if is_noisy and self.architecture == Architecture.SKIP_GRAM else 0.05
        return self.learning_rate or usual * min(1, 10 / self.window)

    @property
    def thread_count(self) -> int:
        """`threads`, or by default every core that this process may run on."""
        allowed = getattr(os, "sched_getaffinity", None)
        return self.threads or (len(allowed(0)) if allowed else os.cpu_count()) or 1

    def epochs_for(self, tokens: int) -> int:
        """`epochs`, or by default more passes over a small corpus than over a large one."""
        return self.epochs or max(1, min(20, round((2e8 / tokens) ** 0.5)))
