"""Training from a corpus to vectors, and forecasting the memory and time that it will take."""

import math
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from rarevec.corpus.encoded import Corpus, encode_corpus
from rarevec.corpus.files import Paths, find_noticing_chinese
from rarevec.errors import CancelledError, SettingError, bad_setting, is_number, require_type
from rarevec.files.reading import ReadOptions
from rarevec.monitor import Monitor, Progress
from rarevec.training.checkpoint import Checkpoint
from rarevec.training.settings import Architecture, Objective, Scaling, TrainingSettings
from rarevec.training.vocabulary import REACH, Vocabulary
from rarevec.vectors.arrays import all_finite
from rarevec.vectors.table import Vectors

_TRIAL_SECONDS = 1.0
_STEPS_PER_THREAD = 4
_GENSIM_READS_AHEAD = 40_000
"""Tokens for each thread, which gensim has taken but not trained on."""

_BYTES_PER_WORD = 150
_PADDING = 10
_FASTTEXT_BUCKETS = 2_000_000
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def train(
    corpus: Corpus | Paths,
    settings: TrainingSettings | None = None,
    *,
    options: ReadOptions | None = None,
    resume: bool = True,
    checkpoint_seconds: float = 120,
    monitor: Monitor | None = None,
) -> Vectors:
    """Train a vector for each word of a corpus.

    Args:
        corpus: A `Corpus`, or one or more files and folders.
        settings: What to train, and how.
        options: How to read the files.
        resume: Go on from the checkpoint of an earlier call with the same text and settings.
        checkpoint_seconds: How often skip-gram saves a checkpoint. It also does when cancelled.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> rarevec.train("papers", rarevec.TrainingSettings(dim=8, epochs=1)).dim
        8
    """
    settings, monitor = settings or TrainingSettings(), monitor or Monitor()
    vectors, checkpoint = train_keeping_checkpoint(
        corpus, settings, options, resume, checkpoint_seconds, monitor
    )
    checkpoint.discard()
    return vectors


def train_keeping_checkpoint(
    corpus: Corpus | Paths,
    settings: TrainingSettings,
    options: ReadOptions | None,
    resume: bool,
    checkpoint_seconds: float,
    monitor: Monitor,
) -> tuple[Vectors, Checkpoint]:
    """`train`, for a caller that discards the checkpoint only once the vectors are stored."""
    require_type(TrainingSettings, settings=settings)
    if not (is_number(checkpoint_seconds) or checkpoint_seconds == math.inf):
        raise bad_setting("checkpoint_seconds", "a number", checkpoint_seconds)
    if not isinstance(corpus, Corpus) or settings.paper_preprocessing:
        files = (
            corpus.files if isinstance(corpus, Corpus) else find_noticing_chinese(corpus, options)
        )
        corpus = encode_corpus(files, monitor, as_in_paper=settings.paper_preprocessing)
    checkpoint = Checkpoint(corpus, settings)
    if not resume:
        checkpoint.discard()
    elif not checkpoint.exists():
        checkpoint.warn_of_unusable(monitor)
    vocabulary = Vocabulary.of(corpus, settings)
    vectors = checkpoint.read_finished(vocabulary, settings.dim, monitor)
    vectors = vectors or _train(
        vocabulary, settings, checkpoint, monitor, checkpoint_seconds, is_finished=True
    )
    return vectors, checkpoint


def train_encoded(
    corpus: Corpus, settings: TrainingSettings, monitor: Monitor, *, unseen: Iterable[str] = ()
) -> Vectors:
    """`train`, on tokens exactly as they are, and with each vector exactly x·W.

    fastText also spells out the `unseen` words.
    """
    checkpoint = Checkpoint(corpus, settings)
    vectors = _train(Vocabulary.of(corpus, settings), settings, checkpoint, monitor, unseen=unseen)
    checkpoint.discard()
    return vectors


def _train(
    vocabulary: Vocabulary,
    settings: TrainingSettings,
    checkpoint: Checkpoint,
    monitor: Monitor,
    checkpoint_seconds: float = 120,
    unseen: Iterable[str] = (),
    is_finished: bool = False,
) -> Vectors:
    from rarevec.training.finishing import set_rare_words_apart
    from rarevec.training.model import Schedule, SkipGram, diverged

    require_memory(vocabulary, settings)
    if settings.architecture == Architecture.SKIP_GRAM:
        with ThreadPoolExecutor(settings.thread_count, "rarevec-training") as pool:
            model = SkipGram(vocabulary, settings, pool, monitor)
            Schedule(model, checkpoint, pool, monitor).run(checkpoint_seconds)
            matrix = model.word_vectors(pool)
        if is_finished and settings.scaling == Scaling.UNIT:
            set_rare_words_apart(matrix, model.inputs, vocabulary.counts, settings.seed)
        vectors = Vectors(vocabulary.words, matrix, vocabulary.counts)
    else:
        from rarevec.training.baselines import train_with_gensim

        vectors = train_with_gensim(vocabulary, settings, unseen, monitor)
    if not all_finite(vectors.matrix):
        checkpoint.discard()
        raise diverged(settings.first_rate)
    return vectors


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
    if settings.paper_preprocessing:
        corpus = encode_corpus(corpus.files, monitor, as_in_paper=True)
    vocabulary = Vocabulary.of(corpus, settings)
    require_memory(vocabulary, settings)
    is_ours = settings.architecture == Architecture.SKIP_GRAM
    known = Forecast(
        len(vocabulary.words),
        settings.epochs_for(corpus.tokens),
        estimate_memory(vocabulary, settings),
        Checkpoint(corpus, settings).exists(),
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


def estimate_memory(vocabulary: Vocabulary, settings: TrainingSettings) -> int:
    """Bytes needed beyond those of the open corpus. It does not depend on the corpus's length."""
    words = len(vocabulary.words)
    rows = vocabulary.count_columns(settings) + 2 * words  # Inputs, outputs and the result.
    if settings.architecture == Architecture.FASTTEXT:
        rows += _FASTTEXT_BUCKETS
    weights = rows * 4 * (settings.dim + _PADDING)
    entries = 2 * REACH * int(vocabulary.counts[vocabulary.count_frequent(settings) :].sum())
    path_length = math.log2(words) + 5 if settings.objective == Objective.SOFTMAX else 1
    # While rows are built, an entry is held as a neighbour and twice as a column and a weight.
    peak = max(20 * entries, weights + 8 * entries)
    return round(peak + words * (_BYTES_PER_WORD + 4 * path_length))


def require_memory(vocabulary: Vocabulary, settings: TrainingSettings) -> None:
    """Refuse at the start a run that would be killed halfway."""
    needed, available = estimate_memory(vocabulary, settings), _available_memory()
    if needed > available:
        raise SettingError(
            f"Training {len(vocabulary.words):,} words in {settings.dim:,} dimensions needs about "
            f"{needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is free. "
            "Raise min-count, or lower dim or theta."
        )


def _available_memory() -> int:
    import psutil

    available: int = psutil.virtual_memory().available
    try:
        return min(available, int(_CONTAINER_LIMIT.read_text()))
    except (OSError, ValueError):  # Not in a container, or in one with no limit.
        return available
