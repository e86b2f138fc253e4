"""Finding the codes that `rarevec.model.packed` decodes."""

import numpy as np
from numpy.typing import NDArray

import rarevec
from pack_build.nearest import nearest, weighted_sums
from rarevec import Monitor
from rarevec.model.language_pack import WordClass, language_pack
from rarevec.model.model import Model
from rarevec.model.packed import VALUE_STEP, WEIGHT_STEP, VectorCodes
from rarevec.model.space import occurrences
from rarevec.vectors.arrays import Bytes, Floats, Ids, Longs, Mask, unit

_ATOMS = 4
_COMMON_ATOMS = 1 << 14
"""After the first atom, only so many English words are tried. Their numbers take fewer bits."""
_CLOSE_ENOUGH = 0.04
"""A squared error from which no more is stored."""
_MOST_QUANTISED = 56_000
_CODEBOOKS, _CHOICES = 25, 256
_SAMPLE, _ROUNDS = 20_000, 8
"""Of k-means."""
_GRAMMAR_WORDS = 200
_INFLECTED = {
    WordClass.NOUN: (WordClass.NOUN, "s"),
    WordClass.ADJECTIVE: (WordClass.ADJECTIVE, "er"),
    WordClass.VERB: (WordClass.VERB, "s"),
    WordClass.PARTICIPLE: (WordClass.VERB, "ed"),
    WordClass.ADVERB: (WordClass.ADJECTIVE, "er"),
}
"""For the forms of each class, the English words and the ending that are most like them."""
_LENGTH_OF_INFLECTION = np.float32(0.5)
"""Chosen on planted words."""


def find_codes(vectors: Floats, is_coded: Mask, monitor: Monitor) -> VectorCodes:
    """`vectors` has a row of length 1 for each word. Those of the coded ones are kept."""
    english, coded = rarevec.load_starter(), vectors[is_coded]
    atoms, weights = _pursue(coded, english.matrix, monitor)
    rests = (coded - weighted_sums(atoms, weights * np.float32(WEIGHT_STEP), english.matrix))[
        :_MOST_QUANTISED
    ]
    is_exact = np.vecdot(rests, rests) < _CLOSE_ENOUGH
    parts = [
        _quantise(part, is_exact)
        for part in monitor.track(np.hsplit(rests, _CODEBOOKS), "Quantising the vectors")
    ]
    commonness = _commonness(english)
    return VectorCodes(
        english=english.vectors_fingerprint,
        is_coded=is_coded,
        atoms=atoms,
        weights=weights,
        codes=np.column_stack([codes for codes, _ in parts]),
        codebooks=_in_steps(np.array([choices for _, choices in parts]), VALUE_STEP),
        commonness=commonness,
        inflections=_inflections(english, commonness),
    )


def _commonness(english: Model) -> Floats:
    logs = np.log(occurrences(english)[_GRAMMAR_WORDS:], dtype=np.float32)
    return unit((logs - logs.mean()) @ english.matrix[_GRAMMAR_WORDS:])


def _inflections(english: Model, commonness: Floats) -> Floats:
    """For each word class, the mean step from an English word to its form with an ending."""
    classes, steps = np.asarray(language_pack("en").word_classes), []
    for kind, ending in map(_INFLECTED.__getitem__, WordClass):
        rows = np.flatnonzero(classes.argmax(axis=1) == kind)
        pairs = [(row, english.key_to_index.get(english.words[row] + ending)) for row in rows]
        plain, inflected = np.transpose([pair for pair in pairs if pair[1] is not None])
        steps.append((english.matrix[inflected] - english.matrix[plain]).mean(axis=0))
    return _LENGTH_OF_INFLECTION * unit(steps - np.outer(steps @ commonness, commonness))


def _pursue(vectors: Floats, english: Floats, monitor: Monitor) -> tuple[Ids, NDArray[np.int8]]:
    """Orthogonal matching pursuit (Pati et al. 1993)."""
    atoms, weights = (
        np.zeros((len(vectors), _ATOMS), np.int32),
        np.zeros((len(vectors), _ATOMS), np.float32),
    )
    rows, rests = np.arange(len(vectors)), vectors
    for used in monitor.track(range(1, _ATOMS + 1), "Coding the vectors"):
        atoms[rows, used - 1] = nearest(rests, english[: _COMMON_ATOMS if used > 1 else None], 1)[
            0
        ][:, 0]
        chosen = english[atoms[rows, :used]]
        grams = chosen @ chosen.transpose(0, 2, 1) + np.float32(1e-3) * np.eye(
            used, dtype=np.float32
        )
        weights[rows, :used] = np.linalg.solve(grams, chosen @ vectors[rows, :, None])[..., 0]
        rests = vectors[rows] - weighted_sums(atoms[rows], weights[rows], english)
        is_open = np.vecdot(rests, rests) >= _CLOSE_ENOUGH
        rows, rests = rows[is_open], rests[is_open]
    return atoms, _in_steps(weights, WEIGHT_STEP)


def _quantise(values: Floats, is_exact: Mask) -> tuple[Bytes, Floats]:
    """By k-means. The first choice is zeros, which the exact rows take."""
    sample = np.random.default_rng(0).permutation(values[~is_exact])[:_SAMPLE]
    choices = sample[:_CHOICES].copy()

    def choose(rows: Floats) -> Longs:
        choices[0] = 0
        chosen: Longs = (rows @ choices.T - np.vecdot(choices, choices) / 2).argmax(axis=1)
        return chosen

    for _ in range(_ROUNDS):
        chosen = choose(sample)
        sums = np.column_stack([np.bincount(chosen, column, _CHOICES) for column in sample.T])
        choices[:] = sums / np.bincount(chosen, minlength=_CHOICES).clip(1)[:, None]
    return (choose(values) * ~is_exact).astype(np.uint8), choices


def _in_steps(values: Floats, step: float) -> NDArray[np.int8]:
    steps: NDArray[np.int8] = np.rint(values / step).clip(-127, 127).astype(np.int8)
    return steps
