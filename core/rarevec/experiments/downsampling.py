"""Views of an encoded corpus: its beginning, and the corpus downsampling of Sergienya and Schütze.

Neither copies the text, so a hundred runs on billions of tokens need no more disk than one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from rarevec.corpus.encoded import Corpus, CorpusView
from rarevec.files.cache import fingerprint
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Ids, Longs

_BLOCK_SIZE = 1 << 20


@dataclass(frozen=True, eq=False)
class _View(CorpusView):
    renamed: Ids = field(repr=False)
    """What each id of `whole` becomes. The last entry is for a line end."""
    spared: Longs = field(repr=False)
    """The places that keep their id, in order."""

    def read_ids(self, start: int, stop: int) -> Ids:
        original = self.whole.read_ids(start, stop)
        original[max(self.length - start, 0) :] = -1
        ids = self.renamed.take(original)
        first, last = np.searchsorted(self.spared, [start, stop])
        places = self.spared[first:last] - start
        ids[places] = original[places]
        return ids


def stand_in(word: str) -> str:
    """The token that takes a word's other occurrences. No text can hold it."""
    return f"*{word}*"


def beginning(corpus: Corpus, tokens: int | None, monitor: Monitor) -> Corpus:
    """The first `tokens` tokens. Ids are in order of first appearance, so they stay as they are."""
    if tokens is None or tokens >= corpus.tokens:
        return corpus
    counts, length = np.zeros_like(corpus.counts), 0
    for start, ids in _blocks(corpus, monitor):
        places = np.flatnonzero(ids >= 0)[: tokens - counts.sum()]
        counts += np.bincount(ids[places], minlength=len(counts))
        if counts.sum() == tokens:
            length = start + int(places[-1]) + 1
            break
    types = int(np.flatnonzero(counts)[-1]) + 1
    return replace(
        _view(corpus),
        words=corpus.words[:types],
        counts=counts[:types],
        length=length,
        digest=fingerprint(corpus.digest, tokens),
    )


def downsample(
    corpus: Corpus, words: Iterable[str], theta: int, seed: int, monitor: Monitor
) -> Corpus:
    """Keep θ random occurrences of each of `words`, and give the others to its `stand_in`."""
    wanted, random = set(words), np.random.default_rng([seed, theta])
    cut = [
        at for at, word in enumerate(corpus.words) if word in wanted and corpus.counts[at] > theta
    ]
    view = _view(corpus)
    view.renamed[cut] = len(corpus.words) + np.arange(len(cut))
    counts = np.append(corpus.counts, corpus.counts[cut] - theta)
    counts[cut] = theta

    # The occurrences of all the cut words are numbered in one series, word after word.
    numbers = np.zeros(len(corpus.words), np.int64)
    numbers[cut] = np.cumsum(corpus.counts[cut]) - corpus.counts[cut]
    chosen = [numbers[at] + random.choice(corpus.counts[at], theta, replace=False) for at in cut]
    spared = []
    for start, ids in _blocks(corpus, monitor):
        places = np.flatnonzero(view.renamed.take(ids) != ids)
        places = places[np.argsort(ids[places], kind="stable")]
        found = ids[places]
        serials = numbers[found] + np.arange(len(found)) - np.searchsorted(found, found)
        spared.append(start + places[np.isin(serials, chosen)])
        numbers += np.bincount(found, minlength=len(numbers))
    return replace(
        view,
        words=(*corpus.words, *(stand_in(corpus.words[at]) for at in cut)),
        counts=counts,
        digest=fingerprint(corpus.digest, cut, theta, seed),
        spared=np.sort(np.concatenate(spared)),
    )


def _view(corpus: Corpus) -> _View:
    same = np.append(np.arange(len(corpus.words)), -1).astype(np.int32)
    return _View.over(corpus, renamed=same, spared=np.zeros(0, np.int64))


def _blocks(corpus: Corpus, monitor: Monitor) -> Iterator[tuple[int, Ids]]:
    for start in range(0, corpus.length, _BLOCK_SIZE):
        monitor.report("Sampling the corpus", start, corpus.length, "tokens")
        yield start, corpus.read_ids(start, min(start + _BLOCK_SIZE, corpus.length))
