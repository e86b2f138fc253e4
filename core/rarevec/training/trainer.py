"""Training from end to end: from a corpus to vectors."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rarevec.corpus.encoded import Corpus, encode_corpus
from rarevec.corpus.files import CorpusFiles, Paths
from rarevec.files.reading import ReadOptions
from rarevec.monitor import Monitor
from rarevec.training.checkpoint import Checkpoint
from rarevec.training.settings import Architecture, TrainingSettings
from rarevec.training.vocabulary import Vocabulary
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
    """Train a vector for each word of a corpus, or of files that are read with `options`.

    Skip-gram saves a checkpoint every `checkpoint_seconds` and when it is cancelled. A later call
    with the same text and settings goes on from there, unless `resume` is false.
    """
    settings, monitor = settings or TrainingSettings(), monitor or Monitor()
    encoded = _encoded(corpus, settings, options, monitor)
    if not resume:
        Checkpoint(encoded, settings).discard()
    return train_encoded(encoded, settings, monitor, checkpoint_seconds=checkpoint_seconds)


def train_encoded(
    corpus: Corpus,
    settings: TrainingSettings,
    monitor: Monitor,
    *,
    checkpoint_seconds: float = 120,
    unseen: Iterable[str] = (),
) -> Vectors:
    """`train`, on tokens exactly as they are. fastText also spells out the `unseen` words."""
    from rarevec.training.forecast import require_memory
    from rarevec.training.model import Schedule, SkipGram, diverged

    vocabulary = Vocabulary.of(corpus, settings)
    require_memory(vocabulary, settings)

    if settings.architecture == Architecture.SKIP_GRAM:
        checkpoint = Checkpoint(corpus, settings)
        with ThreadPoolExecutor(settings.thread_count, "rarevec-training") as pool:
            model = SkipGram(vocabulary, settings, pool, monitor)
            Schedule(model, checkpoint, pool, monitor).run(checkpoint_seconds)
            vectors = Vectors(vocabulary.words, model.word_vectors(pool), vocabulary.counts)
        checkpoint.discard()
    else:
        from rarevec.training.baselines import train_with_gensim

        vectors = train_with_gensim(vocabulary, settings, unseen, monitor)

    if not np.isfinite([vectors.matrix.min(), vectors.matrix.max()]).all():
        raise diverged(settings.first_rate)
    return vectors


def _encoded(
    corpus: Corpus | Paths,
    settings: TrainingSettings,
    options: ReadOptions | None,
    monitor: Monitor,
) -> Corpus:
    if not isinstance(corpus, Corpus):
        files = CorpusFiles.find(corpus, options)
    elif settings.paper_preprocessing:
        files = corpus.files
    else:
        return corpus
    return encode_corpus(files, monitor, as_in_paper=settings.paper_preprocessing)
