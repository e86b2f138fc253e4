"""Comparing two sides: how each word differs in use and in frequency, with each side's evidence.

As in conText (Rodriguez, Spirling and Stewart 2023), each use is a vector made from the words
around it, and a word's meaning has changed as far as the two sides' means point apart.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from rarevec.comparison.differences import (
    GroupedUses,
    adjusted_for_false_discoveries,
    dictionary_senses,
    p_value,
    weighed_score,
)
from rarevec.comparison.forms import find_forms, joined_spans, warn_of_compounds
from rarevec.comparison.frequencies import compare_rates
from rarevec.comparison.grouped import GroupedText, UnitCounts
from rarevec.comparison.method import comparison_method
from rarevec.comparison.result import CorpusComparison, Estimated, WordDifference, WordUse
from rarevec.comparison.settings import ComparisonSettings
from rarevec.comparison.space import FEWEST_USES, REACH, ContextSpace, in_batches, is_word
from rarevec.errors import RareVecError, counted
from rarevec.model.model import Model
from rarevec.monitor import Monitor
from rarevec.runtime.blas import one_blas_thread
from rarevec.terms.stored import terms_of
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Longs

_FEWEST_TOKENS = 1000
_USES_SAMPLED = 200
"""Of one word on one side."""
_USES_OF_A_NEIGHBOUR = 3
"""On the side."""
_MOST_PHRASES = 2000


class _Compared(NamedTuple):
    """A word or a phrase."""

    term: str
    spans: Longs | int
    """Its uses, or else its id."""
    uses: Longs
    """By unit."""
    least_uses: int
    """On each side, for a score."""


class _UseDifference(NamedTuple):
    score: float
    p_value: float
    sides: tuple[WordUse, WordUse]
    reason: str


@one_blas_thread()
def compare_words(
    grouped: GroupedText, settings: ComparisonSettings, base: Model | None, monitor: Monitor
) -> CorpusComparison:
    """Contexts are described by vectors learned from the text, and by those of `base` too."""
    counts, (first, second) = grouped.count(grouped.units, monitor), grouped.names
    _require_comparable(grouped, counts, settings.min_count)
    space = ContextSpace.of(grouped.text, base, monitor)
    words = _list_words(grouped, counts, settings, base, monitor)
    meanings = list(_measure(words, grouped, counts, space, monitor))
    scored = [at for at, meaning in enumerate(meanings) if not meaning.reason]
    adjusted = np.ones(len(words))
    adjusted[scored] = adjusted_for_false_discoveries(
        np.array([meanings[at].p_value for at in scored])
    )
    uses = np.array([word.uses for word in words])
    rates = compare_rates(uses, counts.tokens, grouped.units.groups == 0)
    figures = adjusted, rates.p_values, adjusted_for_false_discoveries(rates.p_values), *rates[:3]
    found = [
        WordDifference(
            word.term, score, p, p_adjusted, sides, reason, Estimated(*ratio), rate_p, rate_adjusted
        )
        for word, (score, p, sides, reason), (p_adjusted, rate_p, rate_adjusted, *ratio) in zip(
            words, meanings, np.column_stack(figures).tolist(), strict=True
        )
    ]
    found.sort(key=lambda w: (bool(w.reason), -w.score, w.p_value, w.frequency_p_value, w.term))
    tokens = np.bincount(grouped.units.groups, counts.tokens).astype(int).tolist()
    method = comparison_method(grouped, tokens, space, base, settings, found)
    return CorpusComparison((first, second), tuple(found), method)


def _require_comparable(grouped: GroupedText, counts: UnitCounts, min_count: int) -> None:
    names = grouped.names
    if grouped.text_keys(0) == grouped.text_keys(1):
        raise RareVecError("Both sides have the same text. Choose two different corpora.")
    sizes = np.bincount(grouped.units.groups, counts.distinct_tokens).round().astype(int).tolist()
    for size, name in zip(sizes, names, strict=True):
        if size < _FEWEST_TOKENS:
            raise RareVecError(
                f"There is too little text in {name} to compare: {counted(size, 'word')} "
                f"without its repeats. Each side needs at least {_FEWEST_TOKENS:,}."
            )
    shared = np.flatnonzero(counts.by_group(grouped.units).toarray().min(axis=0) >= min_count)
    if not any(is_word(grouped.text.words[token]) for token in shared):
        raise RareVecError(
            f"No word is used {min_count:,} times or more in both {names[0]} and {names[1]}, so "
            "there is nothing to compare. Give more text, in one language."
        )


def _list_words(
    grouped: GroupedText,
    counts: UnitCounts,
    settings: ComparisonSettings,
    base: Model | None,
    monitor: Monitor,
) -> list[_Compared]:
    """The words and key phrases that one side uses often enough, and those that were asked for."""
    text, units, least = grouped.text, grouped.units, settings.min_count

    def of_spans(term: str, spans: Longs, least_uses: int) -> _Compared:
        own = units.at(spans[:, 0])
        return _Compared(
            term, spans, np.bincount(own[own >= 0], minlength=len(units.groups)), least_uses
        )

    used = np.flatnonzero(counts.by_group(units).toarray().max(axis=0) >= least)
    listed = {
        text.words[token]: _Compared(text.words[token], token, uses, least)
        for token, uses in zip(used.tolist(), counts.uses[:, used].T.toarray(), strict=True)
        if is_word(text.words[token])
    }
    ranked = terms_of(text, base, monitor).ranked if settings.phrases else ()
    forms = (form for term in ranked for form, uses in term.forms.items() if uses >= least)
    normalise = get_language(text.files.language).normalise
    for phrase in islice(
        (form for form in forms if " " in form or not text.count(form)), _MOST_PHRASES
    ):
        word = of_spans(normalise(phrase), grouped.find(phrase), least)
        if np.bincount(units.groups, word.uses).max() >= least:
            listed.setdefault(word.term, word)
    for term in settings.words:
        found = find_forms(grouped, term, base, with_inflections=settings.forms)
        warn_of_compounds(grouped, term, found, monitor)
        if (word := of_spans(normalise(term), joined_spans(found), FEWEST_USES)).uses.any():
            listed[word.term] = word
        else:
            monitor.warn(f"Neither side uses “{term}”.")
    return list(listed.values())


def _measure(
    words: Sequence[_Compared],
    grouped: GroupedText,
    counts: UnitCounts,
    space: ContextSpace,
    monitor: Monitor,
) -> Iterator[_UseDifference]:
    by_side = counts.by_group(grouped.units)
    origins = space.origins(grouped, by_side, monitor)
    are_used = by_side.toarray() >= _USES_OF_A_NEIGHBOUR
    millions = np.bincount(grouped.units.groups, counts.tokens) / 1e6
    uses = np.array([np.bincount(grouped.units.groups, word.uses) for word in words], np.int64)
    senses = dictionary_senses([word.term for word in words], grouped.text.files.language)
    sampled = uses.clip(max=_USES_SAMPLED).sum(axis=1)
    for batch in in_batches(np.arange(len(words)), sampled, "Comparing words", monitor):
        found = (words[at].spans for at in batch)
        all_spans = (grouped.find_token(own) if isinstance(own, int) else own for own in found)
        samples = [own for spans in all_spans for own in grouped.sample(spans, _USES_SAMPLED)]
        sizes = list(map(len, samples))
        around = grouped.surroundings(np.vstack(samples), REACH)
        nearest = space.nearest(around, sizes)
        embedded = np.split(space.embed(around), np.cumsum(sizes)[:-1])
        for at, own in zip(batch.tolist(), range(0, len(samples), 2), strict=True):
            monitor.check()
            word, spans = words[at], samples[own : own + 2]
            vectors = [embedded[own + side] - origins[side] for side in range(2)]
            pairs = [(vectors[side], grouped.stretches.at(spans[side][:, 0])) for side in range(2)]
            if reason := _reason(grouped.names, uses[at].tolist(), word.least_uses):
                score, chance = 0.0, 1.0
                contrasts = [side.sum(axis=0) for side in vectors]
            else:
                one, other = (GroupedUses.in_runs(*pair) for pair in pairs)
                score = weighed_score(one, other, sizes[own] * sizes[own + 1], senses[at])
                chance = p_value(*(GroupedUses.of(*pair) for pair in pairs))
                contrasts = [one.mean - other.mean, other.mean - one.mean]
            first, second = (
                WordUse(
                    int(uses[at, side]),
                    float(uses[at, side] / millions[side]),
                    space.neighbours([word.term], nearest[own + side], are_used[side].item)
                    if sizes[own + side] >= FEWEST_USES
                    else (),
                    grouped.examples(spans[side], vectors[side] @ contrasts[side]),
                )
                for side in range(2)
            )
            yield _UseDifference(score, chance, (first, second), reason)


def _reason(names: Sequence[str], uses: list[int], least: int) -> str:
    """Why a word has no score, if it has none."""
    if (fewest := min(uses)) >= least:
        return ""
    has = f"has only {counted(fewest, 'use')}" if fewest else "has no use"
    side = names[uses.index(fewest)]
    return f"No score of meaning: it {has} in “{side}”, and needs {least:,} a side."
