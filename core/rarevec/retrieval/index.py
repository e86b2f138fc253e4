"""Every passage's stems and vector, and the scores that they give for a query."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse

from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.monitor import Monitor
from rarevec.retrieval.bm25 import saturated
from rarevec.retrieval.encoder import in_batches
from rarevec.retrieval.learning import RETRIEVAL_VERSION, StemRows
from rarevec.retrieval.material import Material
from rarevec.vectors.arrays import Floats, Longs, lengths

_MOST_USES = 255
"""Of a stem in a passage. BM25 gives more nearly the same score."""


class PassageIndex:
    """A passage's score is the mean of its own and of its whole document's."""

    def __init__(self, documents: Longs, findings: Findings) -> None:
        arrays, self.documents = findings.arrays, documents
        self.vectors: Floats = arrays["vectors"]
        """Each of length 1."""
        self._shares: Floats = arrays["shares"]
        """A document's vector is the sum of its passages' times these."""
        entries = arrays["uses"], arrays["passages"], arrays["starts"]
        self._postings = sparse.csr_array(entries, (len(arrays["starts"]) - 1, len(documents)))
        self.frequencies: Longs = np.diff(self._postings.indptr)
        """For each stem, the passages that have it."""
        self._to_documents = sparse.csr_array(
            (np.ones(len(documents), np.float32), documents, np.arange(len(documents) + 1))
        )
        self._sizes, self._document_sizes = (
            own / max(own.mean(), 1)
            for own in (arrays["sizes"], self._by_document(arrays["sizes"]))
        )

    def uses(self, terms: Sequence[Sequence[int]]) -> sparse.csr_array:
        """A row for each term: in each passage, the uses of its stem that has the fewest there."""
        uses = self._postings[[stems[0] for stems in terms]]
        for at in range(1, max(map(len, terms))):
            uses = uses.minimum(self._postings[[stems[at % len(stems)] for stems in terms]])
        return uses

    def bm25(self, uses: sparse.csr_array, weights: Floats) -> Floats:
        """Of each passage. `uses` has a row for each word, and `weights` its weight."""

        def scores(counts: sparse.csr_array, sizes: Floats) -> Floats:
            worth = saturated(counts.data, sizes[counts.indices])
            worth *= weights.repeat(np.diff(counts.indptr))
            return np.bincount(counts.indices, worth, len(sizes)).astype(np.float32)

        of_documents = scores(uses @ self._to_documents, self._document_sizes)
        return (scores(uses, self._sizes) + of_documents[self.documents]) / np.float32(2)

    def cosines(self, vector: Floats) -> Floats:
        own = self.vectors @ vector
        own += self._by_document(own * self._shares)[self.documents]
        return own / np.float32(2)

    def _by_document(self, values: Floats) -> Floats:
        return np.bincount(self.documents, values).astype(np.float32)


def passage_index(material: Material, learned: StemRows, monitor: Monitor) -> PassageIndex:
    """Load it, or make and store it."""
    return index_entry(material).load_or_make(partial(_make, material, learned, monitor), monitor)


def index_entry(material: Material) -> FindingsEntry[PassageIndex]:
    depends_on = "index", RETRIEVAL_VERSION, material.fingerprint
    opened = partial(PassageIndex, material.passages.documents)
    return FindingsEntry("retrieval", material.corpus, depends_on, opened)


def _make(material: Material, learned: StemRows, monitor: Monitor) -> Findings:
    passages, blocks, done = material.passages, [], 0
    vectors = np.empty((len(passages), learned.rows.shape[1]), np.float32)
    sizes = np.empty(len(passages), np.float32)
    numbers = monitor.track(range(len(passages)), "Indexing the passages", "passages")
    for texts in in_batches(passages.with_titles(numbers)):
        counts, own = material.tokens.count_stems(texts), slice(done, done := done + len(texts))
        vectors[own], sizes[own] = learned.sums(counts), counts.sum(axis=1)
        counts.data = counts.data.clip(max=_MOST_USES).astype(np.uint8)
        blocks.append(counts)
    postings = sparse.vstack(blocks, format="csr").tocsc()
    norms, documents = lengths(vectors), passages.documents
    shares = np.ones(len(passages), np.float32)
    firsts = np.flatnonzero(np.diff(documents, prepend=-1, append=-1))
    for at in np.flatnonzero(np.diff(firsts) > 1).tolist():
        own = slice(*firsts[at : at + 2])
        shares[own] = norms[own] / lengths(vectors[own].sum(axis=0))
    vectors /= norms[:, None]
    arrays = {"starts": postings.indptr, "passages": postings.indices, "uses": postings.data}
    return Findings(arrays | {"vectors": vectors, "shares": shares, "sizes": sizes}, {})
