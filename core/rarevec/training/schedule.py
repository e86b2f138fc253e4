"""Running a model's steps on threads, with progress, checkpoints and a watch for divergence."""

import math
import time
from collections import deque
from concurrent.futures import Executor, Future

from rarevec.errors import CancelledError, FileError, SettingError
from rarevec.monitor import Monitor
from rarevec.training.checkpoint import Checkpoint
from rarevec.training.model import SkipGram

_STEPS_QUEUED_PER_THREAD = 3
_STEPS_IN_MEAN_LOSS = 64
_WORST_LOSS_RATIO = 4
"""A run has diverged once its loss is this many times that of a model that knows nothing."""


class Schedule:
    def __init__(
        self, model: SkipGram, checkpoint: Checkpoint, pool: Executor, monitor: Monitor
    ) -> None:
        self._model = model
        self._checkpoint = checkpoint
        self._pool = pool
        self._monitor = monitor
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
        model = self._model
        total = model.vocabulary.corpus.tokens * model.epochs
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
            self._monitor.warn(f"No checkpoint was saved. {error}")


def diverged(rate: float) -> SettingError:
    return SettingError(
        f"Training diverged, so no vectors were made. Lower learning-rate from {rate:g} to "
        f"{rate / 2:g} or less, or remove lines that repeat a few words many times."
    )
