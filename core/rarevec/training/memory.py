"""Estimating the memory of a run, to refuse at the start one that would be killed halfway."""

import math
from pathlib import Path

import psutil

from rarevec.errors import SettingError
from rarevec.training.inputs import REACH, count_columns, count_frequent
from rarevec.training.settings import Architecture, Objective, TrainingSettings
from rarevec.training.vocabulary import Vocabulary

_BYTES_PER_WORD = 150
_PADDING = 10
_FASTTEXT_BUCKETS = 2_000_000
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def estimate_memory(vocabulary: Vocabulary, settings: TrainingSettings) -> int:
    """Bytes needed beyond those of the open corpus. It does not depend on the corpus's length."""
    words = len(vocabulary.words)
    rows = count_columns(vocabulary, settings) + 2 * words  # Inputs, outputs and the result.
    if settings.architecture == Architecture.FASTTEXT:
        rows += _FASTTEXT_BUCKETS
    weights = rows * 4 * (settings.dim + _PADDING)
    entries = 2 * REACH * int(vocabulary.counts[count_frequent(vocabulary, settings) :].sum())
    path_length = math.log2(words) + 5 if settings.objective == Objective.SOFTMAX else 1
    # While rows are built, an entry is held as a neighbour and twice as a column and a weight.
    peak = max(20 * entries, weights + 8 * entries)
    return round(peak + words * (_BYTES_PER_WORD + 4 * path_length))


def require_memory(vocabulary: Vocabulary, settings: TrainingSettings) -> None:
    needed, available = estimate_memory(vocabulary, settings), _available_memory()
    if needed > available:
        raise SettingError(
            f"Training {len(vocabulary.words):,} words in {settings.dim:,} dimensions needs about "
            f"{needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is free. "
            "Raise min-count, or lower dim or theta."
        )


def _available_memory() -> int:
    available: int = psutil.virtual_memory().available
    try:
        return min(available, int(_CONTAINER_LIMIT.read_text()))
    except (OSError, ValueError):  # Not in a container, or in one with no limit.
        return available
