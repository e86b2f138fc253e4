"""What a word's letters alone say of its meaning, by two encoders and by its look-alikes.

The maps and the weights are fitted on the words whose translations are sure, and on no rating.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import rarevec
from pack_build.nearest import nearest, weighted_sums
from rarevec import Monitor, Vectors
from rarevec.inference.fused.clues import ClueQuery
from rarevec.inference.fused.method import FusedMethod
from rarevec.inference.fused.relatives import learn_rules
from rarevec.inference.settings import Method
from rarevec.model.model import Model, starter_fit
from rarevec.text.language import Language
from rarevec.vectors.arrays import Floats, Ids, Mask, unit
from starter_build import encoders

_ENGLISH_WORDS = 70_000
_OF_ENGLISH = 0.1
"""The weight of an English word in the regression, where one of the language has 1."""
_RIDGE = 2.0
_NEIGHBOURS, _SHARPNESS = 12, 15
"""A neighbour's weight falls by a factor of e for each 1 ÷ `_SHARPNESS` of its cosine."""
_HELD_OUT = 3000
"""Sure words on which the kinds of guess are weighed."""
_WORDS_PER_BATCH = 64


def guess_directions(
    words: Sequence[str],
    counts: Ids,
    translated: Floats,
    is_sure: Mask,
    is_needy: Mask,
    language: Language,
    work: Path,
    monitor: Monitor,
) -> Floats:
    """A row for each word, about as long as its expected cosine to the truth.

    `translated` has the sure words' directions. Only a needy word gets the slower kinds of guess.
    """
    starter = rarevec.load_starter()
    english = starter.space(monitor).directions(np.arange(_ENGLISH_WORDS))
    held = np.random.default_rng(0).permutation(
        np.flatnonzero(is_sure & (counts < np.median(counts[is_sure])))
    )[:_HELD_OUT]
    taught = np.setdiff1d(np.flatnonzero(is_sure), held)
    of_english, own = (
        _encoded(texts, work, monitor) for texts in (starter.words[:_ENGLISH_WORDS], words)
    )
    gram = _OF_ENGLISH * of_english.T @ of_english + own[taught].T @ own[taught]
    moments = _OF_ENGLISH * of_english.T @ english + own[taught].T @ translated[taught]
    mapping = np.linalg.solve(gram + _RIDGE * np.eye(len(gram), dtype=np.float32), moments)
    guesses: Floats = own @ mapping

    asked = np.union1d(np.flatnonzero(is_needy & ~is_sure), held)
    table = Vectors(
        [words[at].lower() for at in taught],
        starter.space(monitor).vector(translated[taught]),
        counts[taught],
    )
    kinds = np.stack(
        [
            guesses[asked],
            *_by_neighbours(guesses[asked], of_english @ mapping, english),
            *_by_neighbours(guesses[asked], guesses[taught], translated[taught]),
            _by_spelling([words[at].lower() for at in asked], Model(table), language, monitor),
        ],
        axis=-1,
    )
    examples = kinds[asked.searchsorted(held)].reshape(-1, kinds.shape[-1])
    weights = np.linalg.lstsq(examples, translated[held].ravel())[0]
    guesses[asked] = kinds @ weights
    return guesses


def _encoded(texts: Sequence[str], work: Path, monitor: Monitor) -> Floats:
    """By both encoders, without the direction that a language's words share."""
    spaced = [text.replace("_", " ") for text in texts]
    names = encoders.LABSE, encoders.MULTILINGUAL_MPNET
    encoded = (encoders.encode(name, spaced, work, monitor) for name in names)
    return np.hstack([unit(rows - rows.mean(axis=0)) for rows in encoded])


def _by_neighbours(queries: Floats, mapped: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """The mean direction of the words that the encoders put nearest, and that times a cosine."""
    rows, cosines = nearest(unit(queries), unit(mapped), _NEIGHBOURS)
    weights = np.exp(_SHARPNESS * cosines)
    weights /= weights.sum(axis=1, keepdims=True)
    mean = weighted_sums(rows, weights, directions)
    return mean, mean * cosines.max(axis=1, keepdims=True)


def _by_spelling(
    words: Sequence[str], known: Model, language: Language, monitor: Monitor
) -> Floats:
    space = known.space(monitor)
    fit = replace(starter_fit(), rules=learn_rules(space, monitor))
    method, found = FusedMethod(space, fit, Method.SPELLING, language), []
    for start in monitor.track(range(0, len(words), _WORDS_PER_BATCH), "Reading the spellings"):
        queries = list(map(ClueQuery, words[start : start + _WORDS_PER_BATCH]))
        fused, _ = method.estimate_apart(queries, monitor)
        found.append(fused.directions * fused.expected_cosines[:, None].astype(np.float32))
    return np.vstack(found)
