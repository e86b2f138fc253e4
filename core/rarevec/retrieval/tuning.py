"""Tuning the stems' rows so that a few words of a passage find it among others. No labels.

The loss is InfoNCE (van den Oord et al. 2018) on the cosines of sums of rows. The words are the
passage's opening, or a random few. What they must find is the rest of it, or a passage like it.
The settings were chosen on three judged collections.
"""

from contextlib import closing

import numpy as np
from scipy import sparse

from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, map_on_threads
from rarevec.vectors.arrays import Floats, Longs, Mask, lengths, unit

_BATCH = 256
"""Passages in a step. Each is a wrong answer for the others' words."""
_TEMPERATURE = 0.1
_RATE = 0.3
"""Adagrad's: how far the first step moves a row of length 1."""
_LEAST_SQUARES = 1e-6
"""Adagrad's sum at the start, so that a gradient that is only rounding moves nothing."""
_QUERY_WORDS = 24
"""Tokens that are drawn from a passage, on average, with its stop words."""
_MOST_DRAWN = 0.4
"""Share of a short passage's tokens."""
_SHARE_OF_OPENINGS = 0.2
_SHARE_OF_NEIGHBOURS = 0.3
_NEIGHBOURS = 8
_COMPARED = 4000
"""Passages among which one's neighbours are sought, so that the time grows linearly."""
_FEWEST_WITH_NEIGHBOURS = 200
"""Passages. Among fewer, the nearest are about other things."""
_STEPS = 150
"""For a corpus of `_TOKENS_OF_STEPS`. They grow with the root of its size."""
_TOKENS_OF_STEPS = 200_000
_FEWEST_STEMS = 3
"""Of a passage that can be split into a query and its answer."""
_STAGE = "Tuning the encoder"


def tuned(
    rows: Floats,
    is_fixed: Mask,
    weights: Floats,
    counts: sparse.csr_array,
    openings: sparse.csr_array,
    subjects: Floats,
    monitor: Monitor,
) -> Floats:
    """`counts`, `openings` and `subjects` have a row for each passage.

    They are its stems, those of its first words, and a unit vector by which to find its neighbours.
    """
    rows, sizes = rows.copy(), counts.sum(axis=1, dtype=float)
    chances = sizes * (np.diff(counts.indptr) >= _FEWEST_STEMS)
    if (batch := min(_BATCH, int(np.count_nonzero(chances)))) < 2:
        return rows
    chances /= chances.sum()
    neighbours = _neighbours(subjects, monitor)

    def draw(step: int) -> tuple[Longs, sparse.csr_array]:
        """The stems of a step's pairs, and their weighted counts in just those columns."""
        rng = np.random.default_rng(step)
        chosen = rng.choice(len(chances), batch, replace=False, p=chances)
        pairs = _pairs(counts, openings, neighbours, chosen, rng)
        stems, columns = np.unique(pairs.indices, return_inverse=True)
        entries = pairs.data * weights[pairs.indices], columns, pairs.indptr
        return stems, sparse.csr_array(entries, (2 * batch, len(stems)))

    squares = np.where(is_fixed, np.inf, _LEAST_SQUARES).astype(np.float32)
    steps = range(round(_STEPS * (sizes.sum() / _TOKENS_OF_STEPS) ** 0.5))
    with closing(map_on_threads(draw, steps, THIS_PROCESS, monitor)) as drawn:
        for _, (stems, pairs) in zip(monitor.track(steps, _STAGE), drawn, strict=True):
            gradients = gradient(pairs, own := rows[stems])
            squares[stems] += np.vecdot(gradients, gradients)
            gradients *= (_RATE / np.sqrt(squares[stems]))[:, None]
            rows[stems] = np.subtract(own, gradients, out=own)
    return rows


def gradient(pairs: sparse.csr_array, rows: Floats) -> Floats:
    """Of the summed loss times the temperature. `pairs` has the queries, and then their answers."""
    sums = pairs @ rows
    sizes = lengths(sums)[:, None]
    queries, answers = np.split(texts := sums / sizes, 2)
    errors = np.exp((queries @ answers.T - 1) / _TEMPERATURE)
    errors /= errors.sum(axis=1, keepdims=True)
    errors -= np.eye(len(errors), dtype=np.float32)
    errors[~(queries.any(axis=1) & answers.any(axis=1))] = 0
    of_texts = np.vstack([errors @ answers, errors.T @ queries])
    of_texts -= texts * np.vecdot(of_texts, texts)[:, None]
    of_rows: Floats = pairs.T @ (of_texts / sizes)
    return of_rows


def _pairs(
    counts: sparse.csr_array,
    openings: sparse.csr_array,
    neighbours: Longs,
    chosen: Longs,
    rng: np.random.Generator,
) -> sparse.csr_array:
    """A query for each of the chosen passages, and then its answer."""
    is_opening = rng.random(len(chosen)) < _SHARE_OF_OPENINGS
    opened, others = chosen[is_opening], chosen[~is_opening]
    drawn = counts[others]
    shares = np.minimum(_QUERY_WORDS / drawn.sum(axis=1), _MOST_DRAWN)
    drawn.data[:] = rng.binomial(drawn.data.astype(int), shares.repeat(np.diff(drawn.indptr)))
    queries, own = sparse.vstack([openings[opened], drawn]), np.append(opened, others)
    picked = neighbours[own, rng.integers(neighbours.shape[1], size=len(own))]
    answered = np.where(rng.random(len(own)) < _SHARE_OF_NEIGHBOURS, picked, own)
    answers = counts[answered] - queries * (answered == own)[:, None]
    pairs = sparse.vstack([queries, answers], format="csr")
    pairs.eliminate_zeros()
    return pairs


def _neighbours(subjects: Floats, monitor: Monitor) -> Longs:
    """For each passage, those nearest to it. In a small corpus, that is only itself."""
    if len(subjects) < _FEWEST_WITH_NEIGHBOURS:
        return np.arange(len(subjects))[:, None]
    nearest = np.empty((len(subjects), _NEIGHBOURS), np.int64)
    shuffled = np.random.default_rng(0).permutation(len(subjects))
    for group in np.array_split(shuffled, -(-len(subjects) // _COMPARED)):
        monitor.report(_STAGE)
        distances = -(own := unit(subjects[group])) @ own.T
        np.fill_diagonal(distances, np.inf)
        found = distances.argpartition(_NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
        nearest[group] = np.sort(group[found], axis=1)
    return nearest
