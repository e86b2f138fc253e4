"""A direction in the English starter's space for each word of a language."""

from pathlib import Path

import numpy as np
from scipy import sparse

import rarevec
from pack_build.guessing import guess_directions
from pack_build.vocabulary import Vocabulary
from rarevec import Monitor
from rarevec.text.language import Language
from rarevec.vectors.arrays import Floats, Mask, lengths, unit

_SURE = 0.3
"""The support of a translation that is nearly always right."""
_FEWEST_FOR_ENCODING = 4
"""The count of a word with sure translations that is worth the encoders' time."""
_OF_THE_LEMMA = 0.7
"""The weight of its lemma's translations, for a form that has a vector of its own."""
_SHARPNESS = 2.0
"""A translation's weight grows by a factor of e for each 1 ÷ this of its cosine to the guess."""
_OF_THE_GUESS = 0.5
_DOUBT = 0.15
"""The support at which the translations count half. These were chosen on the tuning thirds."""
_OF_THE_SAME_SPELLING = 0.3
"""The support for the English word that is spelled alike."""


def guesses_for(
    vocabulary: Vocabulary,
    meanings: sparse.csr_array,
    english: Floats,
    language: Language,
    work: Path,
    monitor: Monitor,
) -> Floats:
    """Zeros for a word that needs none. `meanings` has a column for each row of `english`."""
    support = meanings.sum(axis=1)
    is_needed = (vocabulary.counts >= _FEWEST_FOR_ENCODING) | (support < 0.5)
    rows = np.flatnonzero(vocabulary.is_coded & ~_are_borrowed(vocabulary) & is_needed)
    own = meanings[rows] @ sparse.diags_array(english.any(axis=1).astype(np.float32))
    guesses = np.zeros((len(support), english.shape[1]), np.float32)
    guesses[rows] = guess_directions(
        [vocabulary.words[row] for row in rows],
        vocabulary.counts[rows],
        unit(own.power(2) @ english),
        own.max(axis=1).toarray() > _SURE,
        vocabulary.lemmas[rows] == rows,
        language,
        work,
        monitor,
    )
    return guesses


def place(
    vocabulary: Vocabulary, meanings: sparse.csr_array, english: Floats, guesses: Floats
) -> Floats:
    """Each word's translations, weighted by how well they agree with its guess, and that guess."""
    starter, own_rows = rarevec.load_starter(), np.arange(len(guesses))
    of_lemmas = sparse.diags_array((vocabulary.lemmas != own_rows) * _OF_THE_LEMMA)
    same = np.array([starter.key_to_index.get(key, -1) for key in vocabulary.keys])
    alike = sparse.csr_array(
        ((same >= 0) * _OF_THE_SAME_SPELLING, (own_rows, same.clip(0))), (len(same), len(starter))
    )
    targets = np.vstack([english, starter.space(Monitor()).direction(starter.matrix)])
    support = sparse.hstack([meanings + of_lemmas @ meanings[vocabulary.lemmas], alike])
    support = (support @ sparse.diags_array(lengths(targets) * targets.any(axis=1))).tocsr()
    support = (sparse.diags_array(vocabulary.is_coded * 1.0) @ support).astype(np.float32)
    support.eliminate_zeros()
    targets, weights = unit(targets), support.copy()
    owners, directions = own_rows.repeat(np.diff(weights.indptr)), unit(guesses)
    for start in range(0, weights.nnz, size := 1 << 16):
        some = slice(start, start + size)
        cosines = np.vecdot(directions[owners[some]], targets[weights.indices[some]])
        weights.data[some] *= np.exp(_SHARPNESS * cosines)
    best = support.max(axis=1).toarray()
    trust = (best / (best + _DOUBT))[:, None]
    return unit(trust * unit(weights @ targets) + _OF_THE_GUESS * guesses)


def _are_borrowed(vocabulary: Vocabulary) -> Mask:
    """Names and loans: English has them, and no dictionary of the language does."""
    english = rarevec.load_starter().key_to_index
    return ~vocabulary.is_listed & [key in english for key in vocabulary.keys]
