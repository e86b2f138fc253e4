"""Learning a row and a weight for each stem of a corpus, from a bounded sample of its passages.

1. The adapted vectors are whitened, and tuned to find passages.
2. Beside them stand the stems' vectors by latent semantic analysis, which tell near words apart.
3. The passages' principal components bring the two down to `DIMENSIONS`.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.contexts.postings import evenly
from rarevec.monitor import Monitor, part
from rarevec.retrieval.bm25 import saturated
from rarevec.retrieval.encoder import in_batches
from rarevec.retrieval.material import Material
from rarevec.retrieval.tuning import tuned
from rarevec.retrieval.weights import Generality
from rarevec.runtime.blas import one_blas_thread
from rarevec.terms.reference import general_vectors
from rarevec.vectors.arrays import Floats, Longs, lengths, unit, whitening
from rarevec.vectors.svd import principal_axes

RETRIEVAL_VERSION = 2
"""Raise it when the tokens, the rows or the index of a corpus come out otherwise."""

DIMENSIONS = 384
"""Of a text's vector, at most. The last is the same for every stem."""
MOST_PASSAGES = 40_000
"""That are learned from: about seven million words."""

_OPENING = 100
"""Characters of a passage that stand for its title, unless they are more than half of it."""
_TOPICS = 300
"""Dimensions of the latent semantic analysis."""
_SHARE_OF_TOPICS = 0.6
"""Their length in a passage's vector, where the tuned rows have 1. Chosen on judged collections."""
_SHARE_OF_LENGTH = 0.35
"""The same for the last dimension. It grows faster with a text's length than the others do, and so
makes up for the cosine's liking for short texts (Singhal et al. 1996)."""
_STRESS = 0.35
"""The first principal component is lengthened by this share. The first ones are the corpus's broad
subjects, which tuning flattens and a classifier needs. It was chosen on labelled texts."""
_STRESSED_AXES = 8
"""The share falls by a factor of e over so many components."""
_KEPT_VARIANCE = 0.05
"""Added to the passages' on the tuned rows, so that a few pages keep the base's dimensions."""


@dataclass(frozen=True, eq=False)
class StemRows:
    """What is learned. A text's vector is the sum of its stems' rows, times their weights."""

    weights: Floats
    """For each stem of the corpus."""
    places: Longs
    """For each, its row. Row 0 is zeros: the stem has no vector, and the sample lacks it."""
    rows: Floats
    whitener: Floats
    projection: Floats
    """From a whitened direction to a row, whose last value is missing."""
    sampled: Longs
    """How many passages were learned from."""

    def rows_for(self, directions: Floats) -> Floats:
        """For stems that the corpus lacks."""
        rows = unit(directions @ self.whitener) @ self.projection
        return np.column_stack([rows, np.full(len(rows), self.rows[-1, -1])])

    def sums(self, counts: sparse.csr_array) -> Floats:
        """Of texts, from the counts of their stems."""
        entries = counts.data * self.weights[counts.indices], self.places[counts.indices]
        shape = counts.shape[0], len(self.rows)
        sums: Floats = sparse.csr_array((*entries, counts.indptr), shape) @ self.rows
        return sums


def stem_rows(material: Material, monitor: Monitor) -> StemRows:
    """Load them, or learn and store them."""
    return rows_entry(material).load_or_make(partial(_learn, material, monitor), monitor)


def rows_entry(material: Material) -> FindingsEntry[StemRows]:
    depends_on = "rows", RETRIEVAL_VERSION, material.fingerprint
    return FindingsEntry(
        "retrieval", material.corpus, depends_on, lambda found: StemRows(**found.arrays)
    )


def _learn(material: Material, monitor: Monitor) -> Findings:
    with part(monitor) as whole, one_blas_thread():
        counts, openings = _count_sample(material, part(whole, 0.15))
        tokens, uses, looking = material.tokens, material.uses, part(whole, 0.05)
        general = general_vectors(material.corpus, material.base)
        weights = Generality.of(tokens, uses, general, looking).weights(counts.shape[0], counts)
        base_rows = material.base_rows(tokens, looking)
        with_vector, directions = material.directions(tokens, base_rows, uses, looking)
        kept = np.union1d([0, *with_vector], counts.indices)
        places = np.zeros(len(weights), np.int64)
        places[kept] = np.arange(len(kept))
        counts, openings, own_weights = counts[:, kept], openings[:, kept], weights[kept]
        weighted = (counts * own_weights).tocsr()

        start = np.zeros((len(kept), material.base.dim), np.float32)
        start[places[with_vector]] = directions
        whitener = _whitener(start, weighted)
        topics, subjects = _topics(counts, own_weights, part(whole, 0.15))
        is_fixed = np.isin(kept, tokens.own_stems[material.edited_tokens(tokens)])
        start = unit(start @ whitener)
        rows = tuned(start, is_fixed, own_weights, counts, openings, subjects, part(whole, 0.6))
        rows, projection = _joined(rows, topics, weighted)
    learned = StemRows(weights, places, rows, whitener, projection, np.array(counts.shape[0]))
    return Findings(vars(learned), {})


def _count_sample(
    material: Material, monitor: Monitor
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The stems of the sample's passages, and of their openings."""
    passages, tokens = material.passages, material.tokens
    numbers = evenly(np.arange(len(passages)), MOST_PASSAGES).tolist()
    counts, openings = [], []
    for texts in in_batches(passages.with_titles(monitor.track(numbers, "Counting the words"))):
        counts.append(tokens.count_stems(texts))
        firsts = [text[: min(_OPENING, len(text) // 2)] for text in texts]
        openings.append(tokens.count_stems(firsts).minimum(counts[-1]))
    return sparse.vstack(counts, format="csr"), sparse.vstack(openings, format="csr")


def _whitener(start: Floats, weighted: sparse.csr_array) -> Floats:
    """Takes out the direction that all the passages share, and whitens the corpus's stems."""
    shared = unit(unit(weighted @ start).mean(axis=0))
    centring = np.eye(len(shared), dtype=np.float32) - np.outer(shared, shared)
    repeated = start[np.bincount(weighted.indices, minlength=len(start)) > 1]
    return centring @ whitening(repeated @ centring, 0.5)


def _topics(counts: sparse.csr_array, weights: Floats, monitor: Monitor) -> tuple[Floats, Floats]:
    """A vector for each stem and for each passage, by an SVD of their BM25 weights."""
    sizes, scores = counts.sum(axis=1), counts.copy()
    relative = (sizes / max(sizes.mean(), 1)).repeat(np.diff(counts.indptr))
    scores.data = saturated(counts.data, relative) * weights[counts.indices]
    norms = np.sqrt((scores**2).sum(axis=1))
    scores.data /= np.sqrt(norms).repeat(np.diff(counts.indptr))
    dimensions = min(_TOPICS, *counts.shape)
    topics = principal_axes(scores, dimensions, 0.5, 2, "Finding the topics", monitor)
    return topics, unit(scores @ unit(topics.T).T)


def _joined(rows: Floats, topics: Floats, weighted: sparse.csr_array) -> tuple[Floats, Floats]:
    """The stems' final rows, and the map to them from the tuned ones."""
    parts = weighted @ rows, weighted @ topics
    of_rows, of_topics = 1 / lengths(parts[0]).mean(), _SHARE_OF_TOPICS / lengths(parts[1]).mean()
    joined = np.hstack([parts[0] * of_rows, parts[1] * of_topics])
    passages, own = unit(joined), np.arange(rows.shape[1])
    variances = (passages.T @ passages).astype(float) / len(passages)
    variances[own, own] += _KEPT_VARIANCE / len(own)
    axes = np.linalg.eigh(variances)[1][:, ::-1][:, : DIMENSIONS - 1]
    stress = 1 + _STRESS * np.exp(-np.arange(axes.shape[1]) / _STRESSED_AXES)
    axes = (axes * np.sign(axes.sum(axis=0) + 1e-9) * stress).astype(np.float32)
    axes /= lengths(joined @ axes).mean()
    projection = axes[: len(own)] * of_rows
    final = np.empty((len(rows), axes.shape[1] + 1), np.float32)
    final[:, :-1] = rows @ projection
    final[:, :-1] += topics @ (axes[len(own) :] * of_topics)
    final[:, -1] = _SHARE_OF_LENGTH / (weighted.sum(axis=1).mean() or 1)
    final[0] = 0
    return final, projection
