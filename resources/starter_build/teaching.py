"""Joining what running text, a sentence encoder and definitions say of each word."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse

from rarevec import Monitor, Vectors
from rarevec.inference.fused.keywords import weight_at
from rarevec.model.model import as_model
from rarevec.search.glossary import CONTEXTS, WORDNET, GlossarySense
from rarevec.text.words import fold
from rarevec.vectors.arrays import Floats, unit
from starter_build.definitions import Definition

Encode: TypeAlias = Callable[[Sequence[str]], Floats]

# These were chosen on the tuning thirds.
_WORD_WEIGHT, _DEFINITION_WEIGHT = 1.1, 1.4
"""Beside 1 for skip-gram."""
_UNDEFINED_WORD_WEIGHT = 0.65
"""Such a word is usually a name, which the encoder would put among its look-alikes."""
_PULL = 0.3
"""Of a word's keywords, and of its other names, beside 1 for its own vector."""
_HALF_RELIABLE = 20
"""Occurrences. Skip-gram has hardly seen a rarer word, and the encoder only spells it out."""
_SHARPNESS = 4
"""How much more a sense counts the better it fits what the other two say of the word."""


def teach(
    trained: Vectors,
    senses: Sequence[Sequence[Definition]],
    encode_words: Encode,
    encode_definitions: Encode,
) -> Vectors:
    """`senses` has the definitions of each word of `trained`."""
    assert trained.counts is not None
    from_text = whitened(unit(trained.matrix), 0.5)
    from_word = whitened(encode_words(trained.words), 0.25)
    defined = _from_definitions(
        trained, senses, np.hstack([from_text, from_word]), encode_definitions
    )
    is_defined = defined.any(axis=1)
    reliability = np.sqrt(trained.counts / (trained.counts + _HALF_RELIABLE), dtype=np.float32)
    text_weights = np.where(is_defined, reliability, 1)
    word_weights = reliability * np.where(is_defined, _WORD_WEIGHT, _UNDEFINED_WORD_WEIGHT)
    predicted = from_text[~is_defined] @ ridge(from_text[is_defined], defined[is_defined])
    defined[~is_defined] = unit(predicted)
    views = (from_text * text_weights[:, None], from_word * word_weights[:, None])
    joined = np.hstack([*views, _DEFINITION_WEIGHT * defined], dtype=np.float32)
    return Vectors(trained.words, whitened(joined, 0.25, trained.dim), trained.counts)


def retrofitted(vectors: Vectors, senses: Sequence[Sequence[GlossarySense]]) -> Vectors:
    """Draw each word towards the keywords and other names of its `senses` (Faruqui et al. 2015).

    A new word is inferred from just those, so this also makes the two kinds more comparable.
    """
    importance = as_model(vectors).space(Monitor()).importance
    matrix = vectors.matrix.copy()
    for field in ("keywords", "synonyms"):
        links = [
            (weight_at(rank) * weight_at(place) * importance[other], row, other)
            for row, own in enumerate(senses)
            for rank, sense in enumerate(own)
            for place, word in enumerate(getattr(sense, field) if sense.origin != CONTEXTS else ())
            if (other := vectors.find(word)) is not None
        ]
        weights, rows, others = zip(*links, strict=True)
        graph = sparse.csr_array((np.float32(weights), (rows, others)), (len(vectors),) * 2)
        matrix += _PULL * unit(graph @ vectors.matrix)
    return Vectors(vectors.words, unit(matrix), vectors.counts)


def rotated_onto(vectors: Vectors, earlier: Vectors) -> Vectors:
    """Orthogonal Procrustes on the words that both have. No cosine changes."""
    shared = [word for word in vectors if word in earlier.key_to_index]
    new, old = (each.matrix[[each.key_to_index[w] for w in shared]] for each in (vectors, earlier))
    left, _, right = np.linalg.svd(new.T @ old)
    return Vectors(vectors.words, vectors.matrix @ (left @ right), vectors.counts)


def whitened(matrix: Floats, power: float, dim: int | None = None) -> Floats:
    """Centre the rows and damp their strongest axes, which mostly tell frequency and genre."""
    centred = matrix - matrix.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    variances, axes = variances[::-1][:dim], axes[:, ::-1][:, :dim]
    # A normalising layer leaves an encoder's vectors with an axis of no variance.
    return unit(centred @ (axes * np.maximum(variances, variances[0] / 1e4) ** (-power / 2)))


def ridge(inputs: Floats, outputs: Floats) -> Floats:
    identity = np.eye(inputs.shape[1], dtype=np.float32)
    return np.linalg.solve(inputs.T @ inputs + 3 * identity, inputs.T @ outputs).astype(np.float32)


def _from_definitions(
    trained: Vectors, senses: Sequence[Sequence[Definition]], others: Floats, encode: Encode
) -> Floats:
    """The weighted mean of each word's senses. With none, it is zero."""
    texts: dict[str, int] = {}
    links, forms = [], []
    for row, definitions in enumerate(senses):
        places = Counter[str]()
        for each in definitions:
            place = places[each.origin]
            places[each.origin] += each.origin != WORDNET  # It does not list the main sense first.
            if each.text:
                links.append((row, texts.setdefault(each.as_sentence, len(texts)), place))
            elif not place and (lemma := trained.key_to_index.get(fold(each.form_of), row)) != row:
                forms.append((row, lemma))
    encoded, size = whitened(encode(list(texts)), 0), len(trained)
    rows, columns, ranks = np.transpose(links)
    lemmas = sparse.csr_array((np.ones(len(forms), np.float32), np.transpose(forms)), (size, size))

    def pooled(agreement: Floats) -> Floats:
        weights = (np.exp(_SHARPNESS * agreement) / (1 + ranks / 2)).astype(np.float32)
        own = unit(sparse.csr_array((weights, (rows, columns)), (size, len(texts))) @ encoded)
        return unit(own + lemmas @ own)

    even = pooled(np.zeros(len(rows), np.float32))
    is_defined = even.any(axis=1)
    predicted = unit(others @ ridge(others[is_defined], even[is_defined]))
    return pooled(np.einsum("ij,ij->i", predicted[rows], encoded[columns]))
