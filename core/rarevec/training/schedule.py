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
        self._position = checkpoint.restore(model.matrices(), model.steps, monitor)
        self._queued: deque[Future[tuple[float, int]]] = deque()

    def run(self, checkpoint_seconds: float) -> None:
        """Train to the end. When cancelled, leave a checkpoint."""
        model, position, queued = self._model, self._position, self._queued
        ahead = model.settings.thread_count * _STEPS_QUEUED_PER_THREAD
        if position.step < model.steps:
            self._monitor.report("Preparing to train (the first time takes some seconds)")
            queued.append(self._pool.submit(model.train_step, position.step))
            self._finish_step()
        saved = time.monotonic()
        try:
            while position.step < model.steps:
                self._report()
                if time.monotonic() - saved >= checkpoint_seconds:
                    self._save()
                    saved = time.monotonic()
                last = min(position.step + ahead, model.steps)
                for step in range(position.step + len(queued), last):
                    queued.append(self._pool.submit(model.train_step, step))
                if queued:
                    self._finish_step()
            self._report()
        except CancelledError:
            self._save()
            raise
        if not position.pairs:
            raise FileError(
                model.vocabulary.corpus.files.paths[0],
                "no word was trained next to another. Words are learned from their neighbours on "
                "the same line, so give running text.",
            )

    def _finish_step(self) -> None:
        loss, pairs = self._queued.popleft().result()
        position = self._position
        if position.step % self._model.steps_per_epoch == 0:
            position.loss, position.pairs = 0.0, 0
        position.step += 1
        position.loss += loss
        position.pairs += pairs
        if not loss <= _WORST_LOSS_RATIO * math.log(2) * self._model.predictor.most_targets * pairs:
            self._checkpoint.discard()
            raise diverged(self._model.settings.first_rate)

    def _report(self) -> None:
        model, position = self._model, self._position
        total = model.vocabulary.corpus.tokens * model.epochs
        loss = position.loss / position.pairs if position.pairs else None
        self._monitor.report(
            "Training", total * position.step // model.steps, total, "tokens", loss
        )

    def _save(self) -> None:
        """Let the threads come to rest first, so that the weights are those of one step."""
        while self._queued and self._queued[-1].cancel():
            self._queued.pop()
        while self._queued:
            self._finish_step()
        try:
            self._checkpoint.save(self._model.matrices(), self._position, self._model.steps)
        except FileError as error:
            self._monitor.warn(f"No checkpoint was saved. {error}")


def diverged(rate: float) -> SettingError:
    return SettingError(
        f"Training diverged, so no vectors were made. Lower learning-rate from {rate:g} to "
        f"{rate / 2:g} or less, or remove lines that repeat a few words many times."
    )
