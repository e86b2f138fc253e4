"""Skip-gram's vectors for a corpus's own words, which describe contexts that the base lacks."""

from dataclasses import dataclass

import numpy as np

from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.contexts.indexed import DistinctText, IndexedCorpus
from rarevec.contexts.repeats import BLOCK
from rarevec.monitor import Monitor, WithoutWarnings
from rarevec.training.settings import Objective, TrainingSettings
from rarevec.training.trainer import train_encoded
from rarevec.vectors.arrays import Floats, Longs, unit, whitening

TRAINED_VERSION = 1
MOST_CONTEXTS = 100_000
"""Of the words that the base has, and of those that are trained, only the most used describe."""

_TOKENS_TRAINED = 3_000_000
"""A small text is read until about so many have passed, within the following limits."""
_FEWEST_EPOCHS, _MOST_EPOCHS = 3, 15
_ENOUGH_TOKENS = 30_000_000
"""A large text is read only until so many have passed, and at least once."""
_FEWEST_PAIRS = 1000
_WHITENING = 0.25


@dataclass(frozen=True, eq=False)
class TrainedVectors:
    ids: Longs
    vectors: Floats
    """Centred, and slightly whitened."""


def trained_vectors(text: IndexedCorpus, monitor: Monitor) -> TrainedVectors:
    """Load them, or train and store them. They depend on nothing but the text."""
    entry = FindingsEntry(
        "adapted", text, (TRAINED_VERSION,), lambda findings: TrainedVectors(**findings.arrays)
    )
    return entry.load_or_make(lambda: Findings(vars(_train(text.distinct, monitor)), {}), monitor)


def _train(text: DistinctText, monitor: Monitor) -> TrainedVectors:
    most_used = np.argsort(-text.counts, kind="stable")
    least = max([2, *(text.counts[most_used[MOST_CONTEXTS:][:1]] + 1).tolist()])
    if not _has_enough_pairs(text, least):
        return TrainedVectors(most_used[:0], np.zeros((0, 1), np.float32))
    epochs = min(max(round(_TOKENS_TRAINED / text.tokens), _FEWEST_EPOCHS), _MOST_EPOCHS)
    epochs = min(max(round(_ENOUGH_TOKENS / text.tokens), 1), epochs)
    # One thread, so that the same corpus always gives the same vectors.
    settings = TrainingSettings(
        objective=Objective.NEGATIVE,
        theta=10,
        window=4,
        epochs=epochs,
        min_count=least,
        threads=1,
    )
    # Its warnings are about checkpoints, and would be stored with the vectors.
    directions = unit(train_encoded(text, settings, WithoutWarnings(monitor)).matrix)
    directions -= directions.mean(axis=0)
    vectors = unit(directions @ whitening(directions, _WHITENING))
    return TrainedVectors(most_used[: len(vectors)], vectors)


def _has_enough_pairs(text: DistinctText, least_count: int) -> bool:
    """Of neighbours that are both used often enough to be trained."""
    is_trained, pairs = np.append(text.counts >= least_count, False), 0
    for start in range(0, text.length, BLOCK):
        are_trained = is_trained[text.read_ids(start, min(start + BLOCK + 1, text.length))]
        pairs += int(np.count_nonzero(are_trained[1:] & are_trained[:-1]))
        if pairs >= _FEWEST_PAIRS:
            return True
    return False
