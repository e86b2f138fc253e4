"""Training from end to end: from a corpus to vectors."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rarevec.corpus.encoded import Corpus, encode_corpus
from rarevec.corpus.files import CorpusFiles, Paths
from rarevec.monitor import Monitor
from rarevec.reading import ReadOptions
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
    from rarevec.training.memory import require_memory
    from rarevec.training.model import SkipGram
    from rarevec.training.schedule import Schedule, diverged

    settings, monitor = settings or TrainingSettings(), monitor or Monitor()
    vocabulary = Vocabulary.of(_encoded(corpus, settings, options, monitor), settings)
    require_memory(vocabulary, settings)

    if settings.architecture == Architecture.SKIP_GRAM:
        checkpoint = Checkpoint(vocabulary.corpus, settings)
        if not resume:
            checkpoint.discard()
        with ThreadPoolExecutor(settings.thread_count, "rarevec-training") as pool:
            model = SkipGram(vocabulary, settings, pool, monitor)
            Schedule(model, checkpoint, pool, monitor).run(checkpoint_seconds)
            matrix = model.word_vectors(pool)
        checkpoint.discard()
    else:
        from rarevec.training.baselines import train_with_gensim

        matrix = train_with_gensim(vocabulary, settings, monitor)

    if not np.isfinite([matrix.min(), matrix.max()]).all():
        raise diverged(settings.first_rate)
    return Vectors(vocabulary.words, matrix, vocabulary.counts)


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
