"""A skip-gram model in training: its weights, its steps, and running those steps on threads."""

import math
import time
from collections import deque
from concurrent.futures import Executor, Future
from functools import lru_cache

import numpy as np

from rarevec.errors import CancelledError, FileError, Problem, SettingError
from rarevec.monitor import Monitor
from rarevec.training.checkpoint import Checkpoint
from rarevec.training.examples import (
    HierarchicalSoftmax,
    NegativeSampling,
    build_inputs,
    draw_windows,
)
from rarevec.training.layout import Replicas, ThreadBuffers, row_type, values, zero_rows
from rarevec.training.settings import Objective, TrainingSettings
from rarevec.training.skipgram import Weights, compose_words, train_windows
from rarevec.training.vocabulary import Vocabulary
from rarevec.vectors.arrays import Floats, Longs

_FINAL_SHARE_OF_RATE = 1e-4
_ROWS_PER_TASK = 1 << 13
_WORK_PER_BLOCK = 1 << 25
_FEWEST_BLOCKS = 64

_STEPS_QUEUED_PER_THREAD = 3
_STEPS_IN_MEAN_LOSS = 64
_WORST_LOSS_RATIO = 4
"""A run has diverged once its loss is this many times that of a model that knows nothing."""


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
        self.predictor = (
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
            inputs=zero_rows(vocabulary.count_columns(settings), row),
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
        """Returns the summed loss and the number of word-context pairs, for a sample of them."""
        seed, window = self.settings.seed, self.settings.window
        epoch, turn = divmod(step, self.steps_per_epoch)
        start = int(_block_order(seed, epoch, self.steps_per_epoch)[turn]) * self._block_size
        random = np.random.default_rng([seed, epoch, turn + 1])
        block = range(start, start + self._block_size)
        windows = draw_windows(self.vocabulary, block, window, self._keep, random)
        targets = self.predictor.targets(windows.centres, random)
        replicas = Replicas.create(self.weights.outputs, self.settings.thread_count)
        work = ThreadBuffers.create(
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


class Schedule:
    """Runs a model's steps, with progress, checkpoints and a check for divergence."""

    def __init__(
        self, model: SkipGram, checkpoint: Checkpoint, pool: Executor, monitor: Monitor
    ) -> None:
        self._model = model
        self._checkpoint = checkpoint
        self._pool = pool
        self._monitor = monitor
        self._tokens = model.vocabulary.corpus.tokens * model.epochs
        self._step = checkpoint.restore(model.matrices(), model.steps, monitor)
        self._queued: deque[Future[tuple[float, int]]] = deque()
        self._recent: deque[tuple[float, int]] = deque(maxlen=_STEPS_IN_MEAN_LOSS)

    def run(self, checkpoint_seconds: float) -> None:
        """Train to the end. When cancelled, leave a checkpoint."""
        model = self._model
        self._monitor.report("Preparing to train (the first time takes some seconds)")
        self._advance(1)
        saved = time.monotonic()
        try:
            while self._step < model.steps:
                self._report()
                if time.monotonic() - saved >= checkpoint_seconds:
                    self._save()
                    saved = time.monotonic()
                self._advance(model.settings.thread_count * _STEPS_QUEUED_PER_THREAD)
            self._report()
        except CancelledError:
            self._save()
            raise
        # The outputs start at zero, and the first pair changes them.
        if not model.matrices()["outputs"].any():
            raise model.vocabulary.nothing_trained()

    def _advance(self, ahead: int) -> None:
        """Keep `ahead` steps queued, and wait for the oldest."""
        last = min(self._step + ahead, self._model.steps)
        for step in range(self._step + len(self._queued), last):
            self._queued.append(self._pool.submit(self._model.train_step, step))
        if self._queued:
            self._finish_step()

    def _finish_step(self) -> None:
        loss, pairs = self._queued.popleft().result()
        self._recent.append((loss, pairs))
        self._step += 1
        if not loss <= _WORST_LOSS_RATIO * math.log(2) * self._model.predictor.most_targets * pairs:
            self._checkpoint.discard()
            raise diverged(self._model.settings.first_rate)

    def _report(self) -> None:
        model, total = self._model, self._tokens
        pairs = sum(pairs for _, pairs in self._recent)
        loss = sum(loss for loss, _ in self._recent) / pairs if pairs else None
        self._monitor.report("Training", total * self._step // model.steps, total, "tokens", loss)

    def _save(self) -> None:
        """Let the threads come to rest first, so that the weights are those of one step."""
        while self._queued and self._queued[-1].cancel():
            self._queued.pop()
        while self._queued:
            self._finish_step()
        try:
            self._checkpoint.save(self._model.matrices(), self._step, self._model.steps)
        except FileError as error:
            text = f"no checkpoint was saved: {error.details.text}"
            self._monitor.warn(Problem(text, error.details.path))


def diverged(rate: float) -> SettingError:
    return SettingError(
        f"Training diverged, so no vectors were made. Lower learning-rate from {rate:g} to "
        f"{rate / 2:g} or less, or remove lines that repeat a few words many times."
    )
