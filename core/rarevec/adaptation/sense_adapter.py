"""Results with senses: a vector for each, and the right one under the plain word."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TypeAlias

import numpy as np

from rarevec.adaptation.adapter import Adapter
from rarevec.adaptation.descriptions import MOST_USES
from rarevec.adaptation.sense_edits import SenseGroup, group_senses
from rarevec.adaptation.senses import Division, SenseFinder
from rarevec.contexts.postings import Uses, evenly
from rarevec.inference.result import Inference, SenseUsage, Status
from rarevec.inference.settings import Edits, Meaning
from rarevec.monitor import Monitor, part
from rarevec.runtime.executor import Workers, meanwhile
from rarevec.search.glossary import CONTEXTS
from rarevec.vectors.arrays import Longs

PlacedSense: TypeAlias = tuple[Inference, Longs]
"""With the places of all its uses."""

_SHARE_MEANWHILE = 0.4
"""Of a list's words. About so many are inferred in the time that it takes to find its senses."""
_FITTING = 0.2
"""The cosine to a sense's contexts from which a definition, or the base's vector, fits it."""
_SURE_ODDS = 1.5
"""The log-odds that the commonest sense is a meaning of its own, to replace a known word."""
_KEYWORDS = 5


class SenseAdapter:
    def __init__(self, adapter: Adapter, finder: SenseFinder, monitor: Monitor) -> None:
        self._adapter, self._finder, self._monitor = adapter, finder, monitor

    def infer(
        self, words: Iterable[tuple[str, Edits]], words_ahead: int, workers: Workers
    ) -> Generator[Inference]:
        """As `Adapter.infer`. The senses of `words_ahead` words are sought together."""
        waiting = iter(words)
        while block := dict(islice(waiting, words_ahead)):
            unedited = ((word, _without_senses(edits)) for word, edits in block.items())
            with closing(self._adapter.infer(unedited, workers)) as wholes:
                with meanwhile(partial(self._divide, block), part(self._monitor, 0)) as divided:
                    early = list(islice(wholes, int(_SHARE_MEANWHILE * len(block))))
                    divisions = divided()
                found = self._senses(divisions, block)
                for whole in chain(early, wholes):
                    if senses := found.get(word := whole.word):
                        plain = self._plain(whole, block[word], senses, divisions[word])
                        yield replace(plain, senses=tuple(sense for sense, _ in senses))
                    else:
                        yield whole

    def senses(self, word: str, edits: Edits) -> list[PlacedSense]:
        """A word that is whole has one, and an unused one has none."""
        if not (division := self._finder.divide([word], self._monitor).get(word)):
            division, edits = self._finder.undivided(word), _without_senses(edits)
        return self._senses({word: division}, {word: edits})[word] if division else []

    def _divide(self, words: Mapping[str, Edits], monitor: Monitor) -> dict[str, Division]:
        """A word whose senses the user has edited gets more than a glance."""
        plain = [word for word in words if not words[word].senses]
        edited = [word for word in words if words[word].senses]
        divide = self._finder.divide
        return divide(plain, monitor, may_glance=True) | divide(edited, monitor)

    def _senses(
        self, divisions: Mapping[str, Division], edits: Mapping[str, Edits]
    ) -> dict[str, list[PlacedSense]]:
        """The chosen one first, and then the commonest. What the user added is for the first."""
        groups = {word: self._groups(divisions[word], edits[word]) for word in divisions}
        numbered = [(word, *group) for word in groups for group in enumerate(groups[word], 1)]
        requests = []
        for word, number, group in numbered:
            own = replace(edits[word], senses=(), meaning=None)
            own = own if number == 1 else replace(own, added_words=(), definition="")
            requests.append((word, own, _sample(divisions[word], group)))
        found = defaultdict[str, list[PlacedSense]](list)
        results = self._adapter.infer_from(requests)
        for (word, number, group), result in zip(numbered, results, strict=True):
            division = divisions[word]
            places = division.places[np.isin(division.senses, group.members)]
            share, keywords = len(places) / len(division.places), _keywords(division, group)
            usage = SenseUsage(len(places), share, keywords, group.edit)
            found[word].append((replace(result, sense=number, usage=usage), places))
        return found

    def _groups(self, division: Division, edits: Edits) -> list[SenseGroup]:
        sizes = np.bincount(division.senses)
        groups = group_senses(list(self._finder.context_rates(division)), edits.senses)
        return sorted(groups, key=lambda g: (not g.edit.is_chosen, -sizes[g.members].sum()))

    def _plain(
        self, whole: Inference, edits: Edits, senses: Sequence[PlacedSense], division: Division
    ) -> Inference:
        """The first sense's result, unless the word is to keep the base's meaning."""
        first, places = senses[0]
        if len(senses) == 1 or first.vector is None or edits.meaning == Meaning.BASE:
            return whole
        is_chosen = bool(first.usage and first.usage.edit.is_chosen)
        which = "the sense that you chose" if is_chosen else "its commonest sense"
        as_first = replace(first, sense=0, usage=None, summary=f"For {which}. {first.summary}")
        telling = [self._finder.telling_uses(division.tokens, own) for _, own in senses]
        if not is_chosen and 2 * telling[0] < max(telling):  # It is common only in formulas.
            return whole
        if is_chosen or edits.meaning == Meaning.CORPUS or first.status != Status.SHIFTED:
            return as_first
        members = np.unique(division.senses[division.places.searchsorted(places)])
        own_fit, best_fit = division.base_fits[members].max(), division.base_fits.max()
        if whole.status == Status.SHIFTED:
            if own_fit < max(best_fit, _FITTING):
                return as_first
            in_base = replace(edits, senses=(), meaning=Meaning.BASE)
            [whole] = self._adapter.infer([(whole.word, in_base)])
        elif best_fit - own_fit >= _FITTING and division.odds[members].max() >= _SURE_ODDS:
            return as_first
        kept = f"It keeps the base's vector. The corpus uses it in {len(senses)} senses."
        return replace(whole, summary=kept) if whole.status == Status.KNOWN else whole


def _without_senses(edits: Edits) -> Edits:
    return replace(edits, senses=()) if edits.senses else edits


def _sample(division: Division, group: SenseGroup) -> Uses:
    places = division.places[np.isin(division.senses, group.members) & division.are_clear]
    return Uses(division.tokens, evenly(places, MOST_USES), len(places))


def _keywords(division: Division, group: SenseGroup) -> tuple[str, ...]:
    """Of the definition that fits best, among those that fit no other sense better."""
    fitting = [
        (fits.max(), definition.keywords[:_KEYWORDS])
        for definition, fits in zip(division.definitions, division.fits.T, strict=True)
        if definition.origin != CONTEXTS and fits.argmax() in group.members
    ]
    fit, keywords = max(fitting, default=(0, ()))
    return keywords if fit >= _FITTING else ()
