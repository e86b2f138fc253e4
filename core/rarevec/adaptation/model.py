"""All that is learned from one corpus for one base: each word's direction there, and the shifts.

It is learned once, and then kept in the cache.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from rarevec.adaptation.descriptions import Describer
from rarevec.adaptation.estimates import ContextEstimator, Estimates
from rarevec.adaptation.learning import WORD_ARRAYS, learn
from rarevec.adaptation.mapping import ContextMap
from rarevec.adaptation.trained import TrainedVectors
from rarevec.adaptation.words import CorpusWords
from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.model.model import Model
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.vectors.arrays import Doubles

ADAPTATION_VERSION = 7
"""Raise it when adapting gives other vectors, or stores other arrays. Stored models and earlier
results are then out of date."""


class Naming(NamedTuple):
    """What the finding of terms tells about a corpus's words."""

    long_forms: Mapping[str, str] = MappingProxyType({})
    """Of each abbreviation, by its token."""
    main_forms: Mapping[str, str] = MappingProxyType({})
    """For each form of a term but the most used, that one."""
    sample: Sequence[str] = ()
    """New words, phrases and abbreviations, which do not depend on what the user has listed."""
    unused_names: Mapping[str, str] = MappingProxyType({})
    """For a term's dictionary form that the text lacks, the most used form."""
    true_case: Mapping[str, str] = MappingProxyType({})
    """How a token is written, if its language capitalises nouns."""


class AdaptedModel:
    """`adapted_model` makes one."""

    def __init__(
        self, text: IndexedCorpus, base: Model, monitor: Monitor, learned: Findings
    ) -> None:
        arrays, records = learned
        trained = TrainedVectors(arrays["trained_ids"], arrays["trained_vectors"])
        self.text = text
        self.words = words = CorpusWords(base.space(monitor), *map(arrays.__getitem__, WORD_ARRAYS))
        self.shifted: dict[int, int] = dict(records["shifted"])
        """The ids of the known words that the corpus uses in another meaning, most used first.

        Each is given with that of the word that it is a form of, or else with its own.
        """
        self.log_odds: Doubles = arrays["log_odds"]
        """The coefficients of `chance_inputs`."""
        of_anchors = Estimates._make(arrays[name] for name in Estimates._fields)
        self.estimator = ContextEstimator(
            Describer.of(text, words, trained, records["across_lines"]),
            ContextMap._make(arrays[name] for name in ContextMap._fields),
            arrays["calibration"],
            {token: at for at, token in enumerate(words.shared[: len(of_anchors.uses)].tolist())},
            of_anchors,
        )


def adapted_model(
    text: IndexedCorpus,
    trained: Callable[[], TrainedVectors],
    base: Model,
    stop_words: Set[str],
    monitor: Monitor,
    workers: Workers = THIS_PROCESS,
) -> AdaptedModel:
    """Load the model, or learn and store it. `text` may have words in capitals apart."""
    make = partial(learn, text, trained, base, stop_words, workers, monitor)
    return _entry(text, base, stop_words, monitor).load_or_make(make, monitor)


def stored_model(
    text: IndexedCorpus, base: Model, stop_words: Set[str], monitor: Monitor
) -> AdaptedModel | None:
    """What `adapted_model` has stored, if anything."""
    return _entry(text, base, stop_words, monitor).load(monitor)


def _entry(
    text: IndexedCorpus, base: Model, stop_words: Set[str], monitor: Monitor
) -> FindingsEntry[AdaptedModel]:
    depends_on = ADAPTATION_VERSION, base.vectors_fingerprint, sorted(stop_words)
    return FindingsEntry("adapted", text, depends_on, partial(AdaptedModel, text, base, monitor))
