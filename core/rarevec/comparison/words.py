"""Comparing two corpora: the words whose use differs most, with the evidence of each side.

As in conText (Rodriguez, Spirling and Stewart 2023), each use is a vector made from the words
around it, and a word's meaning has changed as far as the two sides' means point apart.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from rarevec.comparison.differences import (
    GroupedUses,
    adjusted_for_false_discoveries,
    change_score,
    p_value,
)
from rarevec.comparison.ordering import sorted_by_content
from rarevec.comparison.result import MIN_COUNT, CorpusComparison, WordDifference, WordUse
from rarevec.comparison.sides import ContextSpace, Side, in_batches, shared_vocabulary
from rarevec.contexts.concordance import quote
from rarevec.contexts.indexed import IndexedCorpus, indexed_prose
from rarevec.corpus.encoded import encode_corpus
from rarevec.corpus.files import CorpusFiles
from rarevec.errors import Problem, RareVecError, counted
from rarevec.model.inflections import Inflections
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Floats, Longs, Mask, top
from rarevec.vectors.table import Vectors

_FEWEST_TOKENS = 1000
_LARGEST_GROUP = 25
"""Uses. Without a limit, a file of uses that is sorted by word would give a word one group."""
_USES_FOR_HALF = 5
"""A word with so many uses on each side keeps half its score, since a few uses say little."""
_NEIGHBOURS, _EXAMPLES = 8, 3
_NEAREST_TRIED = 30
"""Words: enough to leave `_NEIGHBOURS` once other forms of one word are left out."""
_USES_OF_A_NEIGHBOUR = 8
_FRAGMENT_REACH = 5
"""A use with two line ends this near is in no whole sentence."""


class _UseVectors(NamedTuple):
    """One word's uses on one side."""

    side: Side
    places: Longs
    vectors: Floats
    is_fragment: Mask

    def by_stretch(self) -> GroupedUses:
        return GroupedUses.of(self.vectors, self.side.stretches(self.places))

    def by_run(self) -> GroupedUses:
        """As `by_stretch`, with each large group cut into equal runs of uses."""
        stretches = self.side.stretches(self.places)
        firsts, sizes = stretches.searchsorted(stretches), np.bincount(stretches)[stretches]
        runs = (np.arange(len(sizes)) - firsts) * -(-sizes // _LARGEST_GROUP) // sizes
        return GroupedUses.of(self.vectors, firsts + runs)


def compare_corpora(
    first: CorpusFiles,
    second: CorpusFiles,
    base: Vectors | None,
    monitor: Monitor,
    min_count: int = MIN_COUNT,
) -> CorpusComparison:
    """Compare each word that has `min_count` uses on each side.

    Contexts are described by vectors learned from the two sides, and by those of `base` too.
    """
    names = _distinct_names(first, second)
    one, other = (get_language(files.options.language) for files in (first, second))
    if one.code != other.code:
        text = f"{names[0]} is read as {one.name} and {names[1]} as {other.name}."
        monitor.warn(Problem(f"{text} Only one language compares well.", settings=("language",)))
    corpora = (encode_corpus(files, monitor) for files in (first, second))
    texts = [indexed_prose(sorted_by_content(corpus, monitor), monitor) for corpus in corpora]
    _require_comparable(texts, names)
    vocabulary = shared_vocabulary(texts, base is not None)
    sides = [Side(text, vocabulary) for text in texts]
    is_word = np.array(list(map(_is_word, vocabulary)), bool)
    is_used = np.minimum(sides[0].uses, sides[1].uses) >= min_count
    if not len(words := np.flatnonzero(is_word & is_used)):
        raise RareVecError(
            f"No word is used {min_count:,} times or more in both {names[0]} and {names[1]}, so "
            "there is nothing to compare. Give more text, in one language."
        )
    space = ContextSpace(sides, base, monitor)
    terms = [vocabulary[word] for word in words]
    senses = dict(zip(words.tolist(), _sense_counts(terms, first.language), strict=True))
    scores, p_values, examples = zip(*_measure(words, senses, sides, space, monitor), strict=True)
    adjusted = adjusted_for_false_discoveries(np.array(p_values)).tolist()
    uses = (
        _describe(side, words, places, space.word_vectors(side), base, monitor)
        for side, places in zip(sides, zip(*examples, strict=True), strict=True)
    )
    found = map(WordDifference, terms, scores, p_values, adjusted, zip(*uses, strict=True))
    return CorpusComparison(names, tuple(sorted(found, key=_most_different_first)))


def _most_different_first(word: WordDifference) -> tuple[float, float]:
    return -word.score, word.p_value


def _distinct_names(first: CorpusFiles, second: CorpusFiles) -> tuple[str, str]:
    if first.name != second.name:
        return first.name, second.name
    one, other = (f"{side.paths[0].absolute().parent.name}/{side.name}" for side in (first, second))
    return (one, other) if one != other else (f"{first.name} (1)", f"{second.name} (2)")


def _require_comparable(texts: Sequence[IndexedCorpus], names: tuple[str, str]) -> None:
    first, second = texts
    if (first.digest, first.words) == (second.digest, second.words):
        raise RareVecError("Both sides have the same text. Choose two different corpora.")
    for text, name in zip((first.distinct, second.distinct), names, strict=True):
        if text.tokens < _FEWEST_TOKENS:
            raise RareVecError(
                f"There is too little text in {name} to compare: {counted(text.tokens, 'word')} "
                f"without its repeats. Each side needs at least {_FEWEST_TOKENS:,}."
            )


def _is_word(token: str) -> bool:
    """Not a number, and not a lone Latin letter."""
    return any(map(str.isalpha, token)) and not (len(token) == 1 and token.isascii())


def _sense_counts(terms: Sequence[str], language: str) -> list[int | None]:
    """How many senses the dictionary gives each, or `None` if the language has no dictionary."""
    pack = language_pack(language)
    if not pack.has_starter or (starter := pack.starter()).sense_counts is None:
        return [None] * len(terms)
    return list(map(starter.senses, terms))


def _measure(
    words: Longs,
    senses: Mapping[int, int | None],
    sides: Sequence[Side],
    space: ContextSpace,
    monitor: Monitor,
) -> Iterator[tuple[float, float, list[Longs]]]:
    """Each word's score, its p-value, and the places of each side's examples."""
    most_uses = np.maximum(*(side.sampled_uses[words] for side in sides))
    for batch in in_batches(words, most_uses, "Comparing words", monitor):
        by_side = (_uses_by_word(side, batch, space) for side in sides)
        for word, *both in zip(batch.tolist(), *by_side, strict=True):
            monitor.check()
            first, second = (uses.by_run() for uses in both)
            score = change_score(first, second, senses[word])
            count = math.sqrt(len(both[0].places) * len(both[1].places))
            contrast = first.mean - second.mean
            yield (
                score * count / (count + _USES_FOR_HALF),
                p_value(*(uses.by_stretch() for uses in both)),
                [_typical(both[0], contrast), _typical(both[1], -contrast)],
            )


def _uses_by_word(side: Side, words: Longs, space: ContextSpace) -> Iterator[_UseVectors]:
    sampled, around = side.sample(words)
    is_fragment = (around.ids[..., :_FRAGMENT_REACH] < 0).sum(axis=(1, 2)) > 1
    by_word = (
        np.split(rows, around.starts[1:-1])
        for rows in (space.use_vectors(side, around), is_fragment)
    )
    return map(partial(_UseVectors, side), (uses.places for uses in sampled), *by_word)


def _typical(uses: _UseVectors, contrast: Floats) -> Longs:
    """The places that show the contrast best: within sentences, and in different stretches."""
    side, places, vectors, is_fragment = uses
    ranked = places[np.lexsort((-(vectors @ contrast), is_fragment))]
    is_later = np.ones(len(ranked), bool)
    is_later[np.unique(side.stretches(ranked), return_index=True)[1]] = False
    return ranked[np.argsort(is_later, kind="stable")[:_EXAMPLES]]


def _describe(
    side: Side,
    words: Longs,
    examples: Sequence[Longs],
    vectors: Floats,
    base: Vectors | None,
    monitor: Monitor,
) -> Iterator[WordUse]:
    inflections = Inflections(side.text.files.language, base)
    vocabulary = side.vocabulary
    stop_words = get_language(side.text.files.options.language).stop_words
    is_telling = [_is_word(word) and word not in stop_words for word in vocabulary]
    candidates = np.flatnonzero((side.distinct_uses >= _USES_OF_A_NEIGHBOUR) & is_telling)
    table, millions = vectors[candidates], side.text.tokens / 1e6
    tracked = monitor.track(words.tolist(), "Finding neighbours and examples", "words")
    for word, places in zip(tracked, examples, strict=True):
        nearest = candidates[top(table @ vectors[word], _NEAREST_TRIED)]
        telling = inflections.informative(vocabulary[word], (vocabulary[at] for at in nearest))
        neighbours = tuple(islice(telling, _NEIGHBOURS))
        quotations = quote(side.text, [int(side.tokens[word])], places)
        uses = int(side.uses[word])
        yield WordUse(uses, uses / millions, neighbours, tuple(quotations))
