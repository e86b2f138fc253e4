"""CBOW and fastText, which gensim trains on the same tokens and vocabulary as our skip-gram."""

from collections.abc import Iterable, Iterator

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from rarevec.errors import RareVecError
from rarevec.monitor import Monitor
from rarevec.training.settings import Architecture, Objective, TrainingSettings
from rarevec.training.vocabulary import LINE_END, Vocabulary
from rarevec.vectors.table import Vectors

_LONGEST_SENTENCE = 10_000
"""gensim silently ignores the rest of a longer one."""


def train_with_gensim(
    vocabulary: Vocabulary, settings: TrainingSettings, unseen: Iterable[str], monitor: Monitor
) -> Vectors:
    is_fasttext = settings.architecture == Architecture.FASTTEXT
    is_softmax = settings.objective == Objective.SOFTMAX
    monitor.report("Preparing to train")
    model = (FastText if is_fasttext else Word2Vec)(
        sg=int(is_fasttext),
        hs=int(is_softmax),
        negative=0 if is_softmax else settings.negatives,
        vector_size=settings.dim,
        window=settings.window,
        sample=vocabulary.sampling_threshold(settings.sample),
        alpha=settings.first_rate,
        min_count=1,
        seed=settings.seed % 2**32,
        workers=settings.thread_count,
    )
    model.build_vocab_from_freq(
        dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True))
    )
    epochs = settings.epochs_for(vocabulary.corpus.tokens)
    sentences = _Sentences(vocabulary, epochs, monitor)
    model.train(
        sentences, total_words=int(vocabulary.counts.sum()), epochs=epochs, callbacks=[sentences]
    )
    if not (model.syn1 if is_softmax else model.syn1neg).any():
        raise vocabulary.nothing_trained()
    spelled = sorted(set(unseen) - set(vocabulary.words)) if is_fasttext else []
    words = [*vocabulary.words, *spelled]
    return Vectors(words, model.wv[words], np.pad(vocabulary.counts, (0, len(spelled))))


class _Sentences(CallbackAny2Vec):  # type: ignore[misc]
    """gensim reads this in its own thread, and would wait for ever after an exception there."""

    def __init__(self, vocabulary: Vocabulary, epochs: int, monitor: Monitor) -> None:
        self._error: RareVecError | None = None
        self._vocabulary = vocabulary
        self._monitor = monitor
        self._done, self._total = 0, epochs * vocabulary.corpus.tokens

    def on_epoch_end(self, model: object) -> None:
        if self._error:
            raise self._error

    def __iter__(self) -> Iterator[list[str]]:
        words = self._vocabulary.words
        try:
            for start in range(0, self._vocabulary.corpus.length, _LONGEST_SENTENCE):
                tokens = self._vocabulary.read(start, start + _LONGEST_SENTENCE)
                self._done += int(np.count_nonzero(tokens != LINE_END))
                self._monitor.report("Training", self._done, self._total, "tokens")
                for line in np.split(tokens, np.flatnonzero(tokens == LINE_END)):
                    yield [words[token] for token in line.tolist() if token >= 0]
        except RareVecError as error:
            self._error = error
