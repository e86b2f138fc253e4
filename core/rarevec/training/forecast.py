"""What a run will cost, from a brief trial of that very run on this computer."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from rarevec.corpus.encoded import Corpus, encode_corpus
from rarevec.errors import CancelledError
from rarevec.monitor import Monitor, Progress
from rarevec.training.checkpoint import Checkpoint
from rarevec.training.settings import Architecture, TrainingSettings
from rarevec.training.vocabulary import Vocabulary

_TRIAL_SECONDS = 1.0
_STEPS_PER_THREAD = 4
_GENSIM_READS_AHEAD = 40_000
"""Tokens for each thread, which gensim has taken but not trained on."""


@dataclass(frozen=True)
class Forecast:
    words: int
    epochs: int
    memory: int
    """In bytes."""
    resumable: bool
    """An unfinished run with this text and these settings has left a checkpoint."""
    seconds: float | None = None
    """For a whole run. It is `None` until the trial has been made."""


def forecast(corpus: Corpus, settings: TrainingSettings, monitor: Monitor) -> Iterator[Forecast]:
    """Yield what is known at once, then the same with the time. Raises as training would."""
    from rarevec.training.memory import estimate_memory, require_memory

    if settings.paper_preprocessing:
        corpus = encode_corpus(corpus.files, monitor, as_in_paper=True)
    vocabulary = Vocabulary.of(corpus, settings)
    require_memory(vocabulary, settings)
    is_ours = settings.architecture == Architecture.SKIP_GRAM
    known = Forecast(
        len(vocabulary.words),
        settings.epochs_for(corpus.tokens),
        estimate_memory(vocabulary, settings),
        is_ours and Checkpoint(corpus, settings).path.exists(),
    )
    yield known
    trial = _time_skip_gram if is_ours else _time_gensim
    yield replace(known, seconds=trial(vocabulary, settings, monitor))


def _time_skip_gram(vocabulary: Vocabulary, settings: TrainingSettings, monitor: Monitor) -> float:
    """Blocks are trained in random order, so the first few stand for them all."""
    from rarevec.training.model import SkipGram

    with ThreadPoolExecutor(settings.thread_count, "rarevec-trial") as pool:
        model = SkipGram(vocabulary, settings, pool, monitor)
        model.train_step(0)  # This one may have to compile the kernel.
        done, began = 0, time.perf_counter()
        while done < model.steps and time.perf_counter() - began < _TRIAL_SECONDS:
            monitor.check()
            stop = min(done + _STEPS_PER_THREAD * settings.thread_count, model.steps)
            done += len(list(pool.map(model.train_step, range(done, stop))))
        return (time.perf_counter() - began) * model.steps / done


def _time_gensim(vocabulary: Vocabulary, settings: TrainingSettings, monitor: Monitor) -> float:
    from rarevec.training.baselines import train_with_gensim

    marks: list[tuple[float, Progress]] = []

    def watch(progress: Progress) -> None:
        monitor.check()
        if progress.done > _GENSIM_READS_AHEAD * settings.thread_count:
            marks.append((time.perf_counter(), progress))
            if marks[-1][0] - marks[0][0] > _TRIAL_SECONDS and progress.done > marks[0][1].done:
                raise CancelledError

    began = time.perf_counter()
    try:
        train_with_gensim(vocabulary, settings, (), Monitor(on_progress=watch))
    except CancelledError:
        monitor.check()
        (start, first), (stop, last) = marks[0], marks[-1]
        return stop - began + (last.total - last.done) * (stop - start) / (last.done - first.done)
    return time.perf_counter() - began
