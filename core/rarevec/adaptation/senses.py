"""Finding the words that a corpus uses in several meanings, and the sense of each of their uses."""

from bisect import bisect
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import compress, groupby
from typing import NamedTuple, Self, TypeVar

import numpy as np

from rarevec.adaptation.estimates import Request
from rarevec.adaptation.model import AdaptedModel
from rarevec.adaptation.splitting import Clusters, Knowledge
from rarevec.adaptation.use_vectors import REACH, UseEncoder
from rarevec.contexts.concordance import all_places, find_uses
from rarevec.contexts.postings import Uses, evenly
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, map_on_threads
from rarevec.search.glossary import Glossary, GlossarySense
from rarevec.vectors.arrays import Floats, Longs, unit

Result = TypeVar("Result")

FEWEST_USES = 24
"""Distinct ones. A word with fewer is left whole."""

_SAMPLE_SIZES = [round(FEWEST_USES * 2 ** (step / 4)) for step in range(18)]
"""Each word is judged on the most of these uses that it has, so that many words fill one array."""
_LEAST_ODDS = -0.8
"""The log-odds from which two clusters stay apart. About 2 in 100 plain words are then split."""
DOUBTFUL_ODDS = -2.2
"""The corpus's map is asked about the clusters that stay apart at these log-odds."""
_SOUND_MAP = 50_000
"""Tokens. A smaller corpus teaches its map too little to judge by."""
_GLANCE_USES = 68
_GLANCE_ODDS = -1.5
"""A glance passes on the words that so many uses split at these log-odds, by contexts alone."""
_GLANCE_FROM = 150_000
"""Tokens. A smaller corpus has so few words that each can be examined."""
_MOST_COVERED = 0.25
"""The share of a text that a word's windows may cover, if that text is to be its background."""
_NEIGHBOURS = 60
_COMMON_WORDS = 30_000
"""Of the base. Neighbours are sought among them."""
_MOST_DEFINITIONS = 12
_SHARPNESS = 20
"""Times a use's cosine to a cluster, it gives the log-odds of belonging there."""
_USES_AT_ONCE = 2048
_ALL = 1 << 32


class Division(NamedTuple):
    """All the uses of a word that has several senses. Those are numbered from the commonest."""

    tokens: tuple[int, ...]
    places: Longs
    senses: Longs
    """For each of the places."""
    definitions: list[GlossarySense]
    fits: Floats
    """By sense and definition: its cosine to the contexts."""


class Candidate(NamedTuple):
    word: str
    sample: Uses
    row: int
    """In the base, or -1."""
    fills_corpus: bool
    """So much of the corpus is around it that only the base can be its background."""

    def at(self, places: Longs) -> Self:
        return self._replace(sample=self.sample._replace(places=places))


class SenseFinder:
    """A word's senses do not depend on which other words are asked about."""

    def __init__(self, model: AdaptedModel, glossary: Glossary | None) -> None:
        self._model, self._glossary = model, glossary
        self._text, self._space = model.text, model.words.space
        self._encoders: dict[bool, UseEncoder] = {}

    def divide(
        self, words: Sequence[str], monitor: Monitor, *, may_glance: bool = False
    ) -> dict[str, Division]:
        """Those of `words` that have several senses.

        A *glance* at a few uses dismisses most words many times sooner, and some of them wrongly.
        """
        candidates = self.candidates(words)
        if may_glance and self._text.tokens >= _GLANCE_FROM:
            passed = set(_gathered(self._glance, self.blocks(candidates, _GLANCE_USES), monitor))
            candidates = [candidate for candidate in candidates if candidate.word in passed]
        return dict(_gathered(partial(self._examine, monitor), self.blocks(candidates), monitor))

    def encoder(self, fills_corpus: bool) -> UseEncoder:
        if fills_corpus not in self._encoders:
            make = UseEncoder.against_base if fills_corpus else UseEncoder.against_corpus
            self._encoders[fills_corpus] = make(self._model)
        return self._encoders[fills_corpus]

    def candidates(self, words: Sequence[str]) -> list[Candidate]:
        """Not grammar words, nor those whose windows cover the base's text as well."""
        space, tokens, candidates = self._space, self._text.distinct.tokens, []
        for word, uses in zip(words, find_uses(self._text, words, _ALL), strict=True):
            if uses is None or uses.total < FEWEST_USES:
                continue
            row = space.base.find(word)
            in_base = 0 if row is None else space.counts[row] / space.total_count
            fills_corpus, fills_base = (
                2 * REACH * share > _MOST_COVERED for share in (uses.total / tokens, in_base)
            )
            is_stop_word = self._model.words.is_stop_word[list(uses.tokens)].all()
            if not (is_stop_word or (fills_corpus and fills_base)):
                candidates.append(Candidate(word, uses, -1 if row is None else row, fills_corpus))
        return candidates

    def blocks(self, candidates: list[Candidate], most_uses: int = _ALL) -> list[list[Candidate]]:
        """The words of a block have one background, and samples of one size."""

        def kind(candidate: Candidate) -> tuple[int, bool]:
            count = bisect(_SAMPLE_SIZES, min(candidate.sample.total, most_uses))
            return _SAMPLE_SIZES[count - 1], candidate.fills_corpus

        blocks: list[list[Candidate]] = []
        for (size, fills_corpus), alike in groupby(sorted(candidates, key=kind)[::-1], kind):
            self.encoder(fills_corpus)  # Once, before the threads need it.
            sampled = [word.at(evenly(word.sample.places, size)) for word in alike]
            step = _USES_AT_ONCE // size
            blocks += [sampled[start : start + step] for start in range(0, len(sampled), step)]
        return blocks

    def cluster(self, block: list[Candidate]) -> tuple[Floats, Clusters]:
        """The vector of each word's each use, and their small clusters."""
        encoder, samples = self.encoder(block[0].fills_corpus), [word.sample for word in block]
        places = np.array([sample.places for sample in samples])
        vectors = encoder.encode(encoder.surroundings(samples)).reshape(*places.shape, -1)
        firsts, lasts = (edges[:, :, None] for edges in encoder.passages.around(places))
        is_near = (firsts <= places[:, None]) & (places[:, None] <= lasts)
        return vectors, Clusters.of(vectors, is_near, encoder.table.shape[1], self._space.base.dim)

    def has_map(self, candidate: Candidate) -> bool:
        return self._text.tokens >= _SOUND_MAP and not candidate.fills_corpus

    def estimate(self, block: list[Candidate], clusters: Clusters) -> None:
        """Fill in the `estimates` of the words that have several clusters."""
        is_wanted = (clusters.passages > 0) & clusters.are_divided[:, None]
        requests = []
        for at, members in zip(is_wanted.nonzero()[0], clusters.members[is_wanted], strict=True):
            tokens, places, _ = block[at].sample
            own = Uses(tokens, places[members > 0], int(members.sum()))
            requests.append(Request(own, has_all_uses=False))
        estimates = self._model.estimator.estimate(requests)
        clusters.estimates[is_wanted] = estimates.directions * estimates.uses[:, None]

    def _glance(self, block: list[Candidate]) -> list[str]:
        _, clusters = self.cluster(block)
        clusters.merge(partial(clusters.odds, None), _GLANCE_ODDS)
        return [candidate.word for candidate in compress(block, clusters.are_divided)]

    def _examine(self, monitor: Monitor, block: list[Candidate]) -> list[tuple[str, Division]]:
        vectors, clusters = self.cluster(block)
        known, small_clusters = self.knowledge(block), clusters.members.copy()
        if self.has_map(block[0]):
            clusters.merge(partial(clusters.odds, known), DOUBTFUL_ODDS)
            self.estimate(block, clusters)
            clusters.merge(partial(clusters.odds_with_map, known), _LEAST_ODDS)
        else:
            clusters.merge(partial(clusters.odds, known), _LEAST_ODDS)
        divided = []
        for at in np.flatnonzero(clusters.are_divided).tolist():
            word, sample = block[at][:2]
            places = all_places(self._text, sample.tokens, word)
            members = small_clusters[at], clusters.members[at]
            labels = self._assign(block[at].at(places), vectors[at], *members, monitor)
            sizes = np.bincount(labels)
            order = np.argsort(-sizes, kind="stable")
            if len(kept := order[: np.count_nonzero(sizes)]) > 1:
                definitions = self._definitions(word)
                probes = known.definitions[at, : len(definitions)]
                fits = unit(clusters.contexts[at, kept]) @ probes.T
                senses = order.argsort()[labels]
                divided.append((word, Division(sample.tokens, places, senses, definitions, fits)))
        return divided

    def _assign(
        self, word: Candidate, vectors: Floats, small: Floats, merged: Floats, monitor: Monitor
    ) -> Longs:
        """The merged cluster of each use: by the nearest small ones, and the uses in its passage.

        `vectors` are those of the sample, and `small` and `merged` its clusters' members.
        """
        encoder, uses, mean = self.encoder(word.fills_corpus), word.sample, vectors.mean(axis=0)
        centres, belongs = unit(small @ unit(vectors - mean)), small @ merged.T > 0
        blocks = []
        for places in np.split(uses.places, range(_USES_AT_ONCE, len(uses.places), _USES_AT_ONCE)):
            monitor.check()
            around = encoder.surroundings([uses._replace(places=places)], with_repeats=True)
            odds = np.exp(_SHARPNESS * unit(encoder.encode(around) - mean) @ centres.T) @ belongs
            blocks.append(odds / odds.sum(axis=1, keepdims=True))
        chances = np.vstack(blocks)
        firsts, lasts = encoder.passages.around(uses.places)
        starts, stops = uses.places.searchsorted(firsts), uses.places.searchsorted(lasts, "right")
        totals = np.vstack([np.zeros(len(merged)), chances.cumsum(axis=0, dtype=float)])
        in_passage = (totals[stops] - totals[starts]) / (stops - starts)[:, None]
        labels: Longs = (chances + in_passage).argmax(axis=1)
        return labels

    def _definitions(self, word: str) -> list[GlossarySense]:
        """With those of its singular. The glossary is English."""
        forms = dict.fromkeys([word, word.removesuffix("s")]) if self._glossary else ()
        found = [sense for form in forms if self._glossary for sense in self._glossary.senses(form)]
        return found[:_MOST_DEFINITIONS]

    def knowledge(self, block: list[Candidate]) -> Knowledge:
        space, rows = self._space, [candidate.row for candidate in block]
        is_known = np.array(rows)[:, None] >= 0
        own = space.directions(rows) * is_known
        count = min(_NEIGHBOURS, len(self._common))
        nearest = np.argpartition(own @ self._common.T, -count)[:, -count:]
        defined = np.zeros((len(block), _MOST_DEFINITIONS, space.base.dim), np.float32)
        for at, word in enumerate(candidate.word for candidate in block):
            bags = [
                space.weigh(((key, 1.0) for key in _defining_words(sense, word)), frozenset())
                for sense in self._definitions(word)
            ]
            for number, bag in enumerate(space.mix(bags, space.importance)):
                defined[at, number] = bag.direction if bag else 0
        probes = self.encoder(block[0].fills_corpus).probes
        neighbours = self._common[nearest] * is_known[:, None]
        return Knowledge(probes(own), probes(neighbours), probes(defined))

    @cached_property
    def _common(self) -> Floats:
        return self._space.direction(self._space.base.matrix[:_COMMON_WORDS])


def _gathered(
    work: Callable[[list[Candidate]], list[Result]], blocks: list[list[Candidate]], monitor: Monitor
) -> list[Result]:
    with closing(map_on_threads(work, blocks, THIS_PROCESS, monitor)) as results:
        return [result for block in results for result in block]


def _defining_words(sense: GlossarySense, word: str) -> list[str]:
    """Without the word's own forms, which would suit every sense."""
    return [other for other in (*sense.synonyms, *sense.keywords) if other[:4] != word[:4]]
