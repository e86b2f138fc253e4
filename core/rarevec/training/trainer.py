"""Training from end to end: from a corpus to vectors."""

import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from rarevec.corpus.encoded import Corpus, encode_corpus
from rarevec.corpus.files import CorpusFiles, Paths
from rarevec.errors import bad_setting, is_number, require_type
from rarevec.files.reading import ReadOptions
from rarevec.monitor import Monitor
from rarevec.training.checkpoint import Checkpoint
from rarevec.training.forecast import require_memory
from rarevec.training.settings import Architecture, TrainingSettings
from rarevec.training.vocabulary import Vocabulary
from rarevec.vectors.arrays import all_finite
from rarevec.vectors.table import Vectors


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
        files = corpus.files if isinstance(corpus, Corpus) else CorpusFiles.find(corpus, options)
        corpus = encode_corpus(files, monitor, as_in_paper=settings.paper_preprocessing)
    vocabulary, checkpoint = Vocabulary.of(corpus, settings), Checkpoint(corpus, settings)
    if not resume:
        checkpoint.discard()
    vectors = checkpoint.read_finished(vocabulary, settings.dim, monitor)
    return vectors or _train(
        vocabulary, settings, checkpoint, monitor, checkpoint_seconds
    ), checkpoint


def train_encoded(
    corpus: Corpus, settings: TrainingSettings, monitor: Monitor, *, unseen: Iterable[str] = ()
) -> Vectors:
    """`train`, on tokens exactly as they are. fastText also spells out the `unseen` words."""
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
) -> Vectors:
    from rarevec.training.model import Schedule, SkipGram, diverged

    require_memory(vocabulary, settings)
    if settings.architecture == Architecture.SKIP_GRAM:
        with ThreadPoolExecutor(settings.thread_count, "rarevec-training") as pool:
            model = SkipGram(vocabulary, settings, pool, monitor)
            Schedule(model, checkpoint, pool, monitor).run(checkpoint_seconds)
            vectors = Vectors(vocabulary.words, model.word_vectors(pool), vocabulary.counts)
    else:
        from rarevec.training.baselines import train_with_gensim

        vectors = train_with_gensim(vocabulary, settings, unseen, monitor)
    if not all_finite(vectors.matrix):
        checkpoint.discard()
        raise diverged(settings.first_rate)
    return vectors
