"""Keywords for the words that the corpora use but that nothing defines."""

from collections.abc import Container, Iterator

import numpy as np
import regex
from scipy import sparse

from rarevec import Corpus, Monitor, Vectors
from rarevec.model.model import as_model
from rarevec.search.glossary import CONTEXTS, GlossarySense, headword_key
from starter_build.keywords import KeywordChooser

_WORTH_LISTING = regex.compile(r"(?=.*\p{L}{2})(?!.*\d{4})[\p{Latin}\d-]{3,30}")
_FEWEST_USES = 2
_REACH = 8
_CANDIDATES = 40


def context_entries(
    corpus: Corpus, starter: Vectors, defined: Container[str], monitor: Monitor
) -> Iterator[tuple[str, GlossarySense]]:
    """The keywords stand for the mean of all of a word's contexts, of which they are a part."""
    wanted = [
        at
        for at, word in enumerate(corpus.words)
        if corpus.counts[at] >= _FEWEST_USES
        and _WORTH_LISTING.fullmatch(word)
        and headword_key(word) not in defined
    ]
    wanted.sort(key=lambda at: -corpus.counts[at])  # The commonest spelling gets a shared key.
    chooser, near = KeywordChooser(starter, monitor), _contexts(corpus, wanted, starter)
    importance = as_model(starter).space(monitor).importance
    for place, at in enumerate(monitor.track(wanted, "Choosing keywords from contexts", "words")):
        own = slice(*near.indptr[place : place + 2])
        rows, word = near.indices[own], corpus.words[at]
        weights = near.data[own] * importance[rows] * (rows != starter.key_to_index.get(word, -1))
        leading = [starter.words[row] for row in rows[np.argsort(-weights)[:_CANDIDATES]]]
        if keywords := chooser.choose(
            (w for w in leading if w != word), weights @ starter.matrix[rows]
        ):
            yield headword_key(word), GlossarySense(CONTEXTS, (), keywords)


def _contexts(corpus: Corpus, wanted: list[int], starter: Vectors) -> sparse.csr_array:
    """For each wanted word, how often and how near each word of the starter stands on its line."""
    ids = corpus.read_ids(-_REACH, corpus.length + _REACH)
    lines = np.cumsum(ids < 0, dtype=np.int32)
    rows = np.array([*(starter.key_to_index.get(word, -1) for word in corpus.words), -1], np.int32)
    places = np.full(len(rows), -1, np.int32)
    places[wanted] = range(len(wanted))
    uses, shape = np.flatnonzero(places[ids] >= 0), (len(wanted), len(starter))
    near = sparse.csr_array(shape, dtype=np.float32)
    for offset in (*range(-_REACH, 0), *range(1, _REACH + 1)):
        at = uses[(lines[uses] == lines[uses + offset]) & (rows[ids[uses + offset]] >= 0)]
        weights = np.full(len(at), 1 / (1 + abs(offset) / 3), np.float32)
        near += sparse.csr_array((weights, (places[ids[at]], rows[ids[at + offset]])), shape)
    return near
