"""The words of a corpus that are trained, most frequent first."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.errors import FileError, SettingError
from rarevec.training.settings import Init, TrainingSettings
from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs

UNKNOWN = "<unk>"
LINE_END, LEFT_OUT = -1, -2
REACH = 10
"""For input rows, words co-occur at a distance of at most this, whatever the window of training."""

_FEWEST_KEPT = 20
"""A floor on the threshold of subsampling, in occurrences, or a tiny corpus would vanish."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    corpus: Corpus
    words: list[str]
    counts: Longs
    ranks: Ids
    """For each of the corpus's ids, a position in `words` or `LEFT_OUT`; then `LINE_END`."""

    @classmethod
    def of(cls, corpus: Corpus, settings: TrainingSettings) -> Self:
        words, counts = list(corpus.words), corpus.counts
        stand_ins = np.arange(len(words))
        too_rare = counts < settings.min_count
        if settings.paper_preprocessing and too_rare.any():
            if UNKNOWN not in words:
                words.append(UNKNOWN)
            stand_ins[too_rare] = words.index(UNKNOWN)
            counts = np.bincount(stand_ins, counts, len(words)).astype(np.int64)

        kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= settings.min_count)]
        if len(kept) < 2:
            raise _too_few_words(corpus, settings)
        ranks = np.full(len(words), LEFT_OUT)
        ranks[kept] = np.arange(len(kept))
        ranks = np.append(ranks[stand_ins], LINE_END).astype(np.int32)
        return cls(corpus, [words[at] for at in kept.tolist()], counts[kept], ranks)

    def read(self, start: int, stop: int) -> Ids:
        """A stretch of the corpus as positions in `words`, `LINE_END` and `LEFT_OUT`."""
        return self.ranks.take(self.corpus.read_ids(start, stop))

    def count_frequent(self, settings: TrainingSettings) -> int:
        """k in the paper: how many words have one-hot input."""
        theta = 0 if settings.init == Init.ONE_HOT else settings.theta
        return int(np.count_nonzero(self.counts > theta))

    def count_columns(self, settings: TrainingSettings) -> int:
        """The width of an input row, and so the number of rows of W."""
        own_columns = self.count_frequent(settings) if settings.init == Init.SEPARATE else 0
        return own_columns + len(self.words)

    def sampling_threshold(self, sample: float) -> float:
        """`sample`, with a floor. Past one half, every word is kept anyway."""
        return sample and min(max(sample, _FEWEST_KEPT / int(self.counts.sum())), 0.5)

    def nothing_trained(self) -> FileError:
        return FileError(
            self.corpus.files.paths[0],
            "no word was trained next to another. Words are learned from their neighbours on "
            "the same line, so give running text.",
        )

    def keep_chances(self, sample: float) -> Floats:
        """The chance that subsampling keeps an occurrence of each word, as in word2vec."""
        if not sample:
            return np.ones(len(self.words), np.float32)
        ratios: Doubles = self.sampling_threshold(sample) * self.counts.sum() / self.counts
        return np.minimum(np.sqrt(ratios) + ratios, 1).astype(np.float32)


def _too_few_words(corpus: Corpus, settings: TrainingSettings) -> Exception:
    if len(corpus.words) < 2:
        return FileError(corpus.files.paths[0], "the corpus has only one distinct word. Add text.")
    return SettingError(
        f"min-count {settings.min_count:,} leaves fewer than two words to train. "
        f"Lower it to {np.sort(corpus.counts)[-2]:,} or less, or add more text."
    )
