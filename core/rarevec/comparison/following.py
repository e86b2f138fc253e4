"""Following words through many groups: how often each group uses them, and how.

As in conText (Rodriguez, Spirling and Stewart 2023), each use is a vector made from the words
around it, and a group's meaning of a word is the mean of its uses.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rarevec.adaptation.model import adapted_model
from rarevec.adaptation.senses import FEWEST_USES as FEWEST_FOR_SENSES
from rarevec.adaptation.senses import SenseFinder
from rarevec.adaptation.trained import trained_vectors
from rarevec.comparison.changes import Boundary, UnitSums, find_changes
from rarevec.comparison.differences import GroupedUses, dictionary_senses, weighed_score
from rarevec.comparison.forms import ANY_ENDING, find_forms, joined_spans, warn_of_compounds
from rarevec.comparison.grouped import GroupedText
from rarevec.comparison.intervals import GroupBounds, mean_bounds, rate_bounds, share_bounds, strata
from rarevec.comparison.method import trend_method
from rarevec.comparison.result import Estimated
from rarevec.comparison.settings import ComparisonSettings
from rarevec.comparison.space import FEWEST_USES, REACH, ContextSpace
from rarevec.comparison.trends import (
    CHANGE_LEVEL,
    GroupUse,
    TrendSense,
    WordTrend,
    WordTrends,
)
from rarevec.contexts.postings import evenly
from rarevec.errors import counted
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.monitor import Monitor
from rarevec.runtime.blas import one_blas_thread
from rarevec.search.glossary import Glossary
from rarevec.vectors.arrays import Floats, Longs, unit

_USES_SAMPLED = 20_000
"""Of one word in all the groups, within the next two limits for each."""
_FEWEST_SAMPLED = 100
_MOST_SAMPLED = 1000
_USES_OF_A_NEIGHBOUR = 2
"""In the group."""
_USES_OF_A_NAME = 400
"""Of a sense, whose neighbours name it, and of a word that others are near to."""
_PASSAGE = 200
"""Tokens. In a group of one or two documents, uses so far apart are taken to be independent."""
_FEWEST_UNITS = 3
_MILLION = 1e6


class _SampledUses(NamedTuple):
    """Uses of a word, group after group."""

    spans: Longs
    vectors: Floats
    units: Longs
    by_group: list[slice]


@one_blas_thread()
def follow_words(
    grouped: GroupedText, settings: ComparisonSettings, base: Model | None, monitor: Monitor
) -> WordTrends:
    follower = WordFollower(grouped, settings, base, monitor)
    tracked = monitor.track(settings.words, "Following the words", "words")
    words = tuple(map(follower.follow, tracked))
    return WordTrends(
        column=grouped.groups.column,
        names=grouped.names,
        positions=grouped.groups.positions,
        near=tuple(follower.anchors),
        words=words,
        method=trend_method(grouped, follower.tokens, follower.space, base, settings, words),
    )


class WordFollower:
    def __init__(
        self,
        grouped: GroupedText,
        settings: ComparisonSettings,
        base: Model | None,
        monitor: Monitor,
    ) -> None:
        self._grouped, self._settings, self._base, self._monitor = grouped, settings, base, monitor
        self._units, self._size = grouped.units, len(grouped.names)
        self._counts = grouped.count(self._units, monitor)
        self._uses = self._counts.by_group(self._units)
        self.tokens: list[int] = self._uses.sum(axis=1).tolist()
        """How many each group has."""
        self.space = ContextSpace.of(grouped.text, base, monitor)
        self.anchors = dict(self._anchors())
        """The direction of the whole text's mean use of each word that others are near to."""

    def follow(self, term: str) -> WordTrend:
        forms = self._forms(term)
        warn_of_compounds(self._grouped, term, forms, self._monitor)
        spans = joined_spans(forms)
        units = self._units.at(spans[:, 0])
        by_unit = np.bincount(units[units >= 0], minlength=len(self._units.groups))
        uses = np.bincount(self._units.groups, by_unit).astype(int).tolist()
        rates = _estimates(rate_bounds(by_unit, self._counts.tokens, self._units.groups), _MILLION)
        described = [
            GroupUse(
                name=name,
                documents=self._grouped.documents[at],
                tokens=self.tokens[at],
                uses=uses[at],
                per_million=rates[at],
                reason=self._reason(at, uses[at]),
            )
            for at, name in enumerate(self._grouped.names)
        ]
        counted_forms = {
            form: int(np.sum(self._units.at(own[:, 0]) >= 0)) for form, own in forms.items()
        }
        trend = WordTrend(
            term=term,
            forms={form: count for form, count in counted_forms.items() if count},
            uses=sum(uses),
            per_million=sum(uses) / max(sum(self.tokens), 1) * _MILLION,
            verdict=f"The {'chosen rows never use' if forms else 'corpus never uses'} “{term}”.",
            groups=tuple(described),
        )
        return self._with_meaning(trend, forms) if sum(uses) else trend

    def _with_meaning(self, trend: WordTrend, forms: Mapping[str, Longs]) -> WordTrend:
        sample = self._sample(joined_spans(forms))
        groups = self._units.groups[sample.units]
        shifted = sample.vectors - self._origins[groups]
        sums = UnitSums.of(shifted, sample.units, self._units.groups)
        boundaries = find_changes(sums, CHANGE_LEVEL, is_sequence=self._grouped.groups.is_sequence)
        p_values = {boundary.after: boundary.p_adjusted for boundary in boundaries}
        scores = dict(self._scores(next(iter(forms)), sample, shifted))
        overall, nearness = self._nearness(sample)
        senses, shares, senses_note = self._senses(forms)
        sizes = [own.stop - own.start for own in sample.by_group]
        nearest = self.space.nearest(self._grouped.surroundings(sample.spans, REACH), sizes)
        described = []
        for at, (group, own) in enumerate(zip(trend.groups, sample.by_group, strict=True)):
            self._monitor.check()
            if group.uses:
                fits = np.vecdot(shifted[own], shifted[own].sum(axis=0) - shifted[own])
                group = replace(
                    group,
                    examples=self._grouped.examples(sample.spans[own], fits),
                    senses=tuple(share[at] for share in shares if not np.isnan(share[at].value)),
                    change_p=p_values.get(at),
                )
            if sizes[at] >= FEWEST_USES:
                is_used = self._uses_in_rows[[at]].toarray()[0] >= _USES_OF_A_NEIGHBOUR
                earlier, score = scores.get(at, (None, None))
                group = replace(
                    group,
                    neighbours=self.space.neighbours(list(forms), nearest[at], is_used.item),
                    nearness={word: values[at] for word, values in nearness.items()},
                    change=score,
                    change_from="" if earlier is None else self._grouped.names[earlier],
                )
            elif group.uses >= FEWEST_USES:
                group = replace(group, reason="Its uses here repeat one passage or two.")
            described.append(group)
        verdict = self._verdict(boundaries, sums)
        return replace(
            trend,
            groups=tuple(described),
            nearness=overall,
            senses=senses,
            senses_note=senses_note,
            verdict=verdict,
        )

    @cached_property
    def _origins(self) -> Floats:
        return self.space.origins(self._grouped, self._uses, self._monitor)

    @cached_property
    def _uses_in_rows(self) -> sparse.csr_array:
        return self._uses.tocsr()

    @cached_property
    def _sense_finder(self) -> SenseFinder:
        text, monitor = self._grouped.text, self._monitor
        pack = language_pack(text.files.language)
        assert self._base is not None
        trained = partial(trained_vectors, text, monitor)
        model = adapted_model(text, trained, self._base, pack.rules.stop_words, monitor)
        return SenseFinder(model, Glossary() if pack.has_glossary else None)

    def _forms(self, term: str) -> dict[str, Longs]:
        return find_forms(self._grouped, term, self._base, with_inflections=self._settings.forms)

    def _embed(self, spans: Longs) -> Floats:
        return self.space.embed(self._grouped.surroundings(spans, REACH))

    def _sample(self, spans: Longs) -> _SampledUses:
        most = min(max(_USES_SAMPLED // self._size, _FEWEST_SAMPLED), _MOST_SAMPLED)
        samples = self._grouped.sample(spans, most)
        edges, spans = np.cumsum([0, *map(len, samples)]).tolist(), np.vstack(samples)
        by_group = [slice(*pair) for pair in pairwise(edges)]
        return _SampledUses(spans, self._embed(spans), self._units.at(spans[:, 0]), by_group)

    def _anchors(self) -> Iterator[tuple[str, Floats]]:
        for word in self._settings.near:
            if len(spans := joined_spans(self._forms(word))) < FEWEST_USES:
                uses = f"has only {counted(len(spans), 'use')} of" if len(spans) else "never uses"
                self._monitor.warn(
                    f"The corpus {uses} “{word}”, so nearness to it is not measured."
                )
            else:
                mean = self._embed(evenly(spans, _USES_OF_A_NAME)).mean(axis=0)
                yield word, unit(mean - self.space.centre)

    def _nearness(
        self, sample: _SampledUses
    ) -> tuple[dict[str, float], dict[str, list[Estimated]]]:
        """In all the groups together, and in each.

        Chance lengthens the mean of a few uses, and so draws its cosines towards 0. Each group's
        mean is therefore divided by one length, the usual one of the groups' means less chance.
        """
        vectors, units = sample.vectors - self.space.centre, sample.units
        length = UnitSums.of(vectors, units, strata(self._units.groups)).usual_length()
        overall, by_group = {}, {}
        for word, anchor in self.anchors.items():
            values = (vectors @ anchor).astype(float) / length
            overall[word] = float(np.clip(values.mean(), -1, 1))
            bounds = mean_bounds(values, units, self._units.groups)
            by_group[word] = _estimates(GroupBounds._make(np.clip(bounds, -1, 1)))
        return overall, by_group

    def _scores(
        self, word: str, sample: _SampledUses, vectors: Floats
    ) -> Iterator[tuple[int, tuple[int, float]]]:
        """For each group with enough uses: the last such group before it, and the change since."""

        def grouped_uses(own: slice) -> GroupedUses:
            if len(np.unique(sample.units[own])) < _FEWEST_UNITS:
                return GroupedUses.of(vectors[own], sample.spans[own, 0] // _PASSAGE)
            return GroupedUses.in_runs(vectors[own], sample.units[own])

        [senses] = dictionary_senses([word], self._grouped.text.files.language)
        used = (
            (at, grouped_uses(own), own.stop - own.start)
            for at, own in enumerate(sample.by_group)
            if own.stop - own.start >= FEWEST_USES
        )
        for (earlier, first, first_uses), (at, second, second_uses) in pairwise(used):
            yield at, (earlier, weighed_score(first, second, first_uses * second_uses, senses))

    def _senses(
        self, forms: Mapping[str, Longs]
    ) -> tuple[tuple[TrendSense, ...], list[list[Estimated]], str]:
        """The senses, the share of each in each group, and what there is to say of them."""
        form, spans = next(iter(forms.items()))
        if not self._settings.senses or form.endswith(ANY_ENDING):
            return (), [], "Senses were not looked for."
        if len(spans) < FEWEST_FOR_SENSES:
            return (), [], f"Telling senses apart takes {FEWEST_FOR_SENSES} uses."
        if self._base is None:
            return (), [], "Telling senses apart takes base vectors of the language."
        division = self._sense_finder.divide([form], self._monitor).get(form)
        if not division or not (is_chosen := self._units.at(division.places) >= 0).any():
            return (), [], "Only one sense was found."
        units = self._units.at(division.places[is_chosen])
        senses, shares = [], []
        for number in range(len(division.odds)):
            is_own = division.senses == number
            places = evenly(division.places[is_own & division.are_clear], _USES_OF_A_NAME)
            own = np.column_stack([places, places + len(division.tokens) - 1])
            [nearest] = self.space.nearest(self._grouped.surroundings(own, REACH), [len(own)])
            neighbours = self.space.neighbours(list(forms), nearest, lambda _: True)
            values = is_own[is_chosen].astype(float)
            senses.append(
                TrendSense(number + 1, int(values.sum()), float(values.mean()), neighbours)
            )
            shares.append(_estimates(share_bounds(values, units, self._units.groups)))
        return tuple(senses), shares, f"They are the senses of “{form}” alone." * (len(forms) > 1)

    def _reason(self, group: int, uses: int) -> str:
        documents = self._grouped.documents[group]
        if not uses:
            return "This group never uses it."
        if uses < FEWEST_USES:
            return f"Finding its neighbours needs {FEWEST_USES} uses, and this group has {uses}."
        if self._units.are_cut[group]:
            return (
                f"With {counted(documents, 'document')}, the intervals rest on parts of the text."
            )
        if documents == 1:
            return "With 1 document, the intervals rest on how the other documents vary."
        return ""

    def _verdict(self, boundaries: Sequence[Boundary], sums: UnitSums) -> str:
        names = self._grouped.names
        if len(np.unique(sums.groups)) < 2:
            return f"Its uses are all in “{names[sums.groups[0]]}”, so no change can be measured."
        if not boundaries:
            return "No change in its use is found beyond chance."
        first, *others = (f"{names[one.before]} and {names[one.after]}" for one in boundaries)
        verb = "changed" if self._grouped.groups.is_sequence else "differs"
        if not others:
            return f"Its use {verb} between {first}."
        return f"Its use {verb} most clearly between {first}, and also between {'; '.join(others)}."


def _estimates(bounds: GroupBounds, scale: float = 1) -> list[Estimated]:
    return list(map(Estimated._make, (scale * np.column_stack(bounds)).tolist()))
