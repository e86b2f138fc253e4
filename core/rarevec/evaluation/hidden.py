"""A test that needs no ratings: take words out of the base, infer them, and look at the truth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rarevec.errors import SettingError, counted, require_at_least
from rarevec.evaluation.comparison import Sampled
from rarevec.evaluation.statistics import resampled_mean
from rarevec.evaluation.tables import Figure, ResultTable, Row
from rarevec.inference.inferrer import Inferrer, infer_tracked
from rarevec.inference.model import Model
from rarevec.inference.space import COMMON_WORDS
from rarevec.monitor import Monitor
from rarevec.text.words import fold, underscored
from rarevec.vectors.arrays import Floats, Longs, lengths, unit
from rarevec.vectors.table import Vectors

HIDDEN_WORDS = "hidden words"

_NEAR = 10
_NOTE = (
    "Cosine is the mean between inferred and true vectors, with a 95% bootstrap interval. Rank is "
    "the true word's place among all the base's words by that cosine. A missed word counts as 0, "
    "and last. Base words have more evidence than rare ones, so expect less on those."
)
_STORED_FIT_NOTE = (
    "The base's stored fit was not made again. It was fitted to other words, but the hidden "
    "ones were in the base at the time."
)


@dataclass(frozen=True, eq=False)
class HiddenResult(Sampled):
    """Its figure is the mean cosine to the true vectors."""

    words: tuple[str, ...] = field(repr=False)
    cosines: tuple[float | None, ...] = field(repr=False)
    ranks: Longs = field(repr=False)
    kept_fit: bool
    failures: tuple[str, ...]

    @property
    def missed(self) -> int:
        return self.cosines.count(None)

    @property
    def median_rank(self) -> float:
        return float(np.median(self.ranks))

    @property
    def near_percent(self) -> float:
        """How often the true word is among the ten nearest."""
        found = np.array([cosine is not None for cosine in self.cosines])
        return 100 * float(np.mean(found & (self.ranks <= _NEAR)))


def hide_and_infer(
    inferrers: Mapping[str, Inferrer], count: int, monitor: Monitor
) -> Iterator[HiddenResult]:
    """Hide up to `count` words from named inferrers that share a base. Each gets the same words."""
    require_at_least(1, hide=count)
    base = next(iter(inferrers.values())).base
    monitor.report("Hiding words")
    rows = _choose(base, count)
    words = tuple(base.words[row] for row in rows)
    rest = _without(base, words)
    for name, inferrer in inferrers.items():
        blind = inferrer.varied(base=rest)
        inferences = infer_tracked(blind, words, f"Inferring hidden words ({name})", monitor)
        failures = tuple(dict.fromkeys(failure for each in inferences for failure in each.failures))
        for failure in failures:
            monitor.warn(failure)
        cosines, ranks = _locate(base, rows, [each.vector for each in inferences], monitor)
        values = [cosine or 0.0 for cosine in cosines]
        sampled = (HIDDEN_WORDS, name, float(np.mean(values)), resampled_mean(values, monitor))
        kept_fit = Model.of(base).fit is not None and not inferrer.settings.method.is_papers
        yield HiddenResult(*sampled, words, cosines, ranks, kept_fit, failures)


def hidden_table(results: Sequence[HiddenResult]) -> ResultTable:
    def row(result: HiddenResult) -> Row:
        missed = Figure(100 * result.missed / len(result.words))
        ranks = Figure(result.median_rank, 0), Figure(result.near_percent)
        return Row((result.method,), (missed, result.figure(3), *ranks))

    return ResultTable(
        title=f"{counted(len(results[0].words), 'word')} of the base, hidden and inferred",
        label_headings=("Method",),
        figure_headings=("Missed %", "Cosine", "Median rank", f"In the top {_NEAR}, %"),
        rows=tuple(map(row, results)),
        note=_NOTE + f" {_STORED_FIT_NOTE}" * any(result.kept_fit for result in results),
    )


def _choose(base: Vectors, count: int) -> list[int]:
    """From the second quarter: sound vectors, and none that the starter's fit was made to match."""
    size = min(len(base), COMMON_WORDS)
    rows = [row for row in range(size // 4, size // 2) if base.words[row][:1].isalpha()]
    if not rows:
        raise SettingError("The base has too few words to hide any. Use a larger one.")
    # Hiding them all would also take away the neighbours that they are inferred from.
    chosen = np.random.default_rng(0).permutation(rows)[: min(count, (len(rows) + 1) // 2)]
    return sorted(chosen.tolist())


def _without(base: Vectors, words: Sequence[str]) -> Vectors:
    """Every spelling by which a word could be found goes with it."""
    hidden = {fold(underscored(word)) for word in words}
    kept = [row for row, word in enumerate(base.words) if fold(underscored(word)) not in hidden]
    return Model.of(base).subset(kept).vectors


def _locate(
    base: Vectors, rows: Sequence[int], inferred: Sequence[Floats | None], monitor: Monitor
) -> tuple[tuple[float | None, ...], Longs]:
    """Each vector's cosine to its own row, and that row's rank. A tie counts against it."""
    sizes, ranks = lengths(base.matrix), np.full(len(rows), len(base))
    cosines: list[float | None] = [None] * len(rows)
    for at, vector in enumerate(monitor.track(inferred, "Ranking", "words")):
        if vector is not None:
            to_all = base.matrix @ unit(vector) / sizes
            cosines[at], ranks[at] = float(to_all[rows[at]]), np.sum(to_all >= to_all[rows[at]])
    return tuple(cosines), ranks
