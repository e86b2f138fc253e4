"""A pack's own fit: its rules of inflection, and how far each kind of spelling can be trusted."""

import numpy as np

from pack_build.vocabulary import Vocabulary
from rarevec import Monitor, Vectors
from rarevec.inference.fused import english
from rarevec.inference.fused.clues import WordBatch
from rarevec.inference.fused.fitting import fit_with_maps, hidden_examples
from rarevec.inference.fused.fusion import PROVIDERS
from rarevec.inference.fused.relatives import learn_rules
from rarevec.model.fit import Fit
from rarevec.model.model import starter_fit
from rarevec.model.packed import shared_maps
from rarevec.model.space import Space
from rarevec.text.language import Language
from rarevec.vectors.arrays import Floats, Mask

_HIDDEN_WORDS = 8000
_WORDS_PER_BATCH = 64


def fit_pack(
    vocabulary: Vocabulary, matrix: Floats, is_sound: Mask, language: Language, monitor: Monitor
) -> Fit:
    """Hides words of the rarer half that are sound. A new word's forms are new too, so they go.

    Clues from hits keep the English starter's weights, since no text of the language is at hand.
    """
    random, rows = np.random.default_rng(0), np.arange(len(matrix))
    hidden = random.permutation(rows[is_sound & (rows > len(rows) // 3)])[:_HIDDEN_WORDS]
    kept = np.flatnonzero(~np.isin(vocabulary.lemmas, hidden) | np.isin(rows, hidden))
    whole, space = (
        Space(
            Vectors([vocabulary.keys[at] for at in own], matrix[own], vocabulary.counts[own]),
            monitor,
        )
        for own in (rows, kept)
    )
    batch = WordBatch((), space, learn_rules(whole, monitor), monitor, language.joints)
    providers, places = [*PROVIDERS, english.PROVIDER], kept.searchsorted(hidden).tolist()
    examples = [
        example
        for start in monitor.track(range(0, len(places), _WORDS_PER_BATCH), "Fitting")
        for example in hidden_examples(
            {row: [] for row in places[start : start + _WORDS_PER_BATCH]}, providers, batch, random
        )
    ]
    maps = shared_maps(sum(len(provider.kinds) for provider in providers))
    return fit_with_maps(examples, providers, maps, batch, starter_fit())
