"""The settings of training."""

import os
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from rarevec.errors import bad_setting, is_number, require_choice, require_counts

# Far above any use. Larger values would overflow a counter or exhaust the system.
_LIMITS = {"window": 100_000, "negatives": 10_000, "epochs": 1_000_000_000, "threads": 1024}


class Architecture(StrEnum):
    """The model: RareVec's skip-gram, or gensim's CBOW or fastText, which Li et al. use.

    Example:
        >>> settings = rarevec.TrainingSettings(architecture=rarevec.Architecture.CBOW)
    """

    SKIP_GRAM = "skip-gram"
    CBOW = "cbow"
    FASTTEXT = "fasttext"


class Init(StrEnum):
    """The input of a rare word (figure 1 of the paper). A frequent word's is always one-hot.

    MIXED is its contexts, which share their weights with the frequent words. With SEPARATE, they
    have weights of their own.

    Example:
        >>> settings = rarevec.TrainingSettings(init=rarevec.Init.SEPARATE)
    """

    ONE_HOT = "one-hot"
    MIXED = "mixed"
    SEPARATE = "separate"


class Weighting(StrEnum):
    """How a rare word's contexts count: by positive pointwise mutual information, or all alike.

    Example:
        >>> settings = rarevec.TrainingSettings(weighting=rarevec.Weighting.BINARY)
    """

    PPMI = "ppmi"
    BINARY = "binary"


class Scaling(StrEnum):
    """How a rare word's input row is scaled.

    Example:
        >>> settings = rarevec.TrainingSettings(scaling=rarevec.Scaling.PAPER)
    """

    UNIT = "unit"
    """Each distributional row has length 1, as a one-hot row does."""
    PAPER = "paper"
    """PPMI is divided by its maximum, and BINARY is left as it is."""


class Objective(StrEnum):
    """How words are predicted: by hierarchical softmax, or by negative sampling.

    Example:
        >>> settings = rarevec.TrainingSettings(objective=rarevec.Objective.NEGATIVE)
    """

    SOFTMAX = "softmax"
    NEGATIVE = "negative"


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """The settings of `train`. `None` means that the value is chosen to suit the run.

    Attributes:
        architecture: The model.
        init: The input of a rare word.
        weighting: How its contexts count.
        scaling: How its input row is scaled.
        theta: θ: a word that occurs at most this often is rare.
        objective: How words are predicted.
        negatives: Noise words for each word, in negative sampling.
        dim: The dimensions of a vector.
        window: The most context words on each side.
        epochs: Passes over the corpus.
        min_count: Words that occur less often are left out.
        sample: word2vec's threshold for skipping frequent words; 0 keeps them all.
        learning_rate: The first step size.
        paper_preprocessing: Prepare the text as the paper did, with `<unk>` below `min_count`.
        seed: With one thread, it fixes the result.
        threads: How many cores to use.

    Example:
        >>> settings = rarevec.TrainingSettings(dim=50, min_count=2)
    """

    architecture: Architecture = Architecture.SKIP_GRAM
    init: Init = Init.MIXED
    weighting: Weighting = Weighting.PPMI
    scaling: Scaling = Scaling.UNIT
    theta: int = 20
    objective: Objective = Objective.SOFTMAX
    negatives: int = 5
    dim: int = 100
    window: int = 10
    epochs: int | None = None
    min_count: int = 1
    sample: float = 1e-4
    learning_rate: float | None = None
    paper_preprocessing: bool = False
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
        require_counts(self, theta=0, seed=0, dim=1, window=1, negatives=1)
        require_counts(self, epochs=1, min_count=1, threads=1)
        for name, most in _LIMITS.items():
            if (getattr(self, name) or 0) > most:
                raise bad_setting(name, f"at most {most:,}", getattr(self, name))
        if not (is_number(self.sample) and self.sample >= 0):
            raise bad_setting("sample", "at least 0 and finite", self.sample)
        if (rate := self.learning_rate) is not None and not (is_number(rate) and rate > 0):
            raise bad_setting("learning_rate", "above 0 and finite", rate)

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
        """`epochs`, or by default more passes over a corpus of few `tokens` than of many."""
        return self.epochs or max(1, min(20, round((2e8 / tokens) ** 0.5)))
