"""A pack's own fit: its rules of inflection, and how far each kind of spelling can be trusted."""

import numpy as np

import rarevec
from rarevec import Monitor, Vectors
from rarevec.inference.fused import english
from rarevec.inference.fused.clues import WordBatch
from rarevec.inference.fused.fitting import fit_with_maps, hidden_examples
from rarevec.inference.fused.fusion import PROVIDERS
from rarevec.inference.fused.relatives import learn_rules
from rarevec.model.fit import Fit
from rarevec.model.model import starter_fit
from rarevec.model.packed import VectorCodes, WordTable, shared_maps
from rarevec.model.space import Space
from rarevec.text.language import Language

_HIDDEN_WORDS = 8000
_WORDS_PER_BATCH = 64


def fit_pack(table: WordTable, codes: VectorCodes, language: Language, monitor: Monitor) -> Fit:
    """Hides rarer words that a dictionary or English has, together with their forms.

    Clues from hits keep the English starter's weights, since no text of the language is at hand.
    """
    starter, keys = rarevec.load_starter(), [word.lower() for word in table.words]
    matrix, rows = codes.matrix(starter, table), np.arange(len(keys))
    is_loan = ~table.classes.any(axis=1) & np.array([key in starter.key_to_index for key in keys])
    may_hide = ((table.sense_counts > 0) | is_loan) & (rows > len(rows) // 3)
    random = np.random.default_rng(0)
    hidden = random.permutation(rows[may_hide])[:_HIDDEN_WORDS]
    kept = np.flatnonzero(~np.isin(table.lemmas, hidden) | np.isin(rows, hidden))
    whole, space = (
        Space(
            Vectors([keys[at] for at in own], matrix[own], table.counts[own]),
            monitor,
            codes.commonness,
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
