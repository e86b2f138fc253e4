"""A skip-gram model in training: its weights, and the steps that change them."""

import math
from concurrent.futures import Executor
from functools import lru_cache

import numpy as np

from rarevec.monitor import Monitor
from rarevec.training.inputs import build_inputs, count_columns
from rarevec.training.layout import row_type, values, zero_rows
from rarevec.training.replicas import Replicas
from rarevec.training.settings import Objective, TrainingSettings
from rarevec.training.skipgram import Weights, compose_words, train_windows
from rarevec.training.targets import HierarchicalSoftmax, NegativeSampling, Predictor
from rarevec.training.vocabulary import Vocabulary
from rarevec.training.windows import draw_windows
from rarevec.training.workspace import Workspace
from rarevec.vectors.arrays import Floats, Longs

_FINAL_SHARE_OF_RATE = 1e-4
_ROWS_PER_TASK = 1 << 13
_WORK_PER_BLOCK = 1 << 25
_FEWEST_BLOCKS = 64


class SkipGram:
    """Training is a numbered series of steps, each on one block of the corpus.

    A step's randomness depends only on the seed and its number, so a run can stop and go on at any
    step. Steps may run at once on several threads, which share the weights without locks.
    """

    def __init__(
        self, vocabulary: Vocabulary, settings: TrainingSettings, pool: Executor, monitor: Monitor
    ) -> None:
        self.vocabulary, self.settings = vocabulary, settings
        self.inputs = build_inputs(vocabulary, settings, pool, monitor)
        self._keep = vocabulary.keep_chances(settings.sample)
        # The tree suits the words that subsampling leaves, which makes the mean path shorter.
        self.predictor: Predictor = (
            HierarchicalSoftmax(vocabulary.counts.astype(np.float64) * self._keep)
            if settings.objective == Objective.SOFTMAX
            else NegativeSampling(vocabulary.counts, settings.negatives)
        )
        corpus = vocabulary.corpus
        # A block takes some milliseconds whatever the settings, so that Cancel is prompt.
        by_work = _WORK_PER_BLOCK // (max(settings.dim, 100) * settings.window)
        self._block_size = max(64, min(by_work, corpus.length // _FEWEST_BLOCKS))
        self.steps_per_epoch = math.ceil(corpus.length / self._block_size)
        self.epochs = settings.epochs_for(corpus.tokens)
        self.steps = self.steps_per_epoch * self.epochs

        row = row_type(settings.dim)
        self.weights = Weights(
            inputs=zero_rows(count_columns(vocabulary, settings), row),
            outputs=zero_rows(len(vocabulary.words), row),
        )
        random, inputs = np.random.default_rng(settings.seed), self.matrices()["inputs"]
        for start in range(0, len(inputs), _ROWS_PER_TASK):
            monitor.check()
            part = inputs[start : start + _ROWS_PER_TASK]
            part[:] = (random.random(part.shape, np.float32) - 0.5) * (2 / settings.dim)

    def matrices(self) -> dict[str, Floats]:
        """The weights themselves, without their padding."""
        weights = self.weights._asdict()
        return {name: values(rows)[:, : self.settings.dim] for name, rows in weights.items()}

    def train_step(self, step: int) -> tuple[float, int]:
        """Returns the summed loss and the number of word-context pairs."""
        seed, window = self.settings.seed, self.settings.window
        epoch, turn = divmod(step, self.steps_per_epoch)
        start = int(_block_order(seed, epoch, self.steps_per_epoch)[turn]) * self._block_size
        random = np.random.default_rng([seed, epoch, turn + 1])
        block = range(start, start + self._block_size)
        windows = draw_windows(self.vocabulary, block, window, self._keep, random)
        targets = self.predictor.targets(windows.centres, random)
        replicas = Replicas.create(self.weights.outputs, self.settings.thread_count)
        work = Workspace.create(
            self.weights.inputs.dtype, window, self.predictor.most_targets, replicas
        )
        rates = (self._rate(step), self._rate(step + 1))
        return train_windows(self.weights, self.inputs, windows, targets, window, rates, work)

    def word_vectors(self, pool: Executor) -> Floats:
        """x·W for every word."""
        vectors = np.empty((len(self.vocabulary.words), self.settings.dim), np.float32)

        def compose(first: int) -> None:
            part = vectors[first : first + _ROWS_PER_TASK]
            padded = zero_rows(len(part), self.weights.inputs.dtype)
            compose_words(self.weights.inputs, self.inputs, first, padded)
            part[:] = values(padded)[:, : self.settings.dim]

        list(pool.map(compose, range(0, len(vectors), _ROWS_PER_TASK)))
        return vectors

    def _rate(self, step: int) -> float:
        return self.settings.first_rate * max(1 - step / self.steps, _FINAL_SHARE_OF_RATE)


@lru_cache(maxsize=4)
def _block_order(seed: int, epoch: int, blocks: int) -> Longs:
    """Shuffled, so that the last file of a corpus does not have the last word."""
    return np.random.default_rng([seed, epoch, blocks, 1]).permutation(blocks)
