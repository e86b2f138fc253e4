"""Finding the words that a corpus uses in several meanings, and the sense of each of their uses."""

from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import compress, groupby
from typing import NamedTuple, TypeVar

import numpy as np

from rarevec.adaptation.assigning import Assignment, Prototypes, cluster_chances
from rarevec.adaptation.descriptions import MOST_USES
from rarevec.adaptation.estimates import Request
from rarevec.adaptation.known_senses import KnownSenses, known_senses
from rarevec.adaptation.model import AdaptedModel
from rarevec.adaptation.splitting import Clusters, Knowledge
from rarevec.adaptation.use_vectors import REACH, UseEncoder
from rarevec.contexts.concordance import all_places, find_uses
from rarevec.contexts.formulas import without_formulas
from rarevec.contexts.postings import Uses, evenly
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, map_on_threads
from rarevec.search.glossary import Glossary, GlossarySense
from rarevec.vectors.arrays import Floats, Longs, Mask, unit

Block = TypeVar("Block")
Result = TypeVar("Result")

SENSES_VERSION = 2
"""Raise it when other senses are found. Earlier results are then out of date."""
FEWEST_USES = 24
"""Distinct ones. A word with fewer is left whole."""
DOUBTFUL_ODDS = -2.2
"""The corpus's map is asked about the clusters that stay apart at these log-odds."""

_LEAST_ODDS = -0.8
"""The log-odds from which two clusters stay apart."""
_CLEAREST_ODDS = -0.3
"""A word is split only if some pair has these. Below them were mostly a common word's subjects."""
_UNASKED_ODDS = 0.25
"""The same after a glance, which tries hundreds of words that nobody has asked about."""
_SAMPLE_SIZES = [round(FEWEST_USES * 2 ** (step / 4)) for step in range(18)]
"""Each word is judged on the most of these uses that it has, so that many words fill one array."""
_SOUND_MAP = 50_000
"""Tokens. A smaller corpus teaches its map too little to judge by."""
_FILLING_SHARE = 0.5 / (2 * REACH)
"""Of a text's tokens. The windows of so many cover half of it, too much for a background."""
_GLANCE_FROM = 150_000
"""Tokens. A smaller corpus has so few words that each can be examined."""
_GLANCE_FEWEST_USES = 34
"""Words with fewer are a third of all, and are seldom split."""
_GLANCE_USES = 57
_GLANCE_ODDS = -1.4
"""A glance passes on the words that stay split at these log-odds: about 1 in 15."""
_RATED_USES = 200
"""Of a sense, to tell what stands around it."""
_USES_AT_ONCE = 2048
_ALL = 1 << 32


class Division(NamedTuple):
    """All the uses of a word, among senses that are numbered from the commonest."""

    tokens: tuple[int, ...]
    places: Longs
    senses: Longs
    are_clear: Mask
    """As in `Assignment`."""
    odds: Floats
    """For two senses, the log-odds that they are different meanings."""
    definitions: list[GlossarySense]
    fits: Floats
    """By sense and definition: its cosine to the contexts."""
    base_fits: Floats
    """For each sense, the cosine of the word's vector in the base to the contexts."""


class Candidate(NamedTuple):
    word: str
    sample: Uses
    fills_corpus: bool
    """So much of the corpus is around it that only the base can be its background."""


class ClusteredBlock(NamedTuple):
    words: list[Candidate]
    clusters: Clusters
    prototypes: list[Prototypes]
    knowledge: Knowledge


class SenseFinder:
    """A word's senses do not depend on which other words are asked about."""

    def __init__(self, model: AdaptedModel, glossary: Glossary | None) -> None:
        self._model, self._glossary, self._text = model, glossary, model.text
        self.space = model.words.space
        self._encoders: dict[bool, UseEncoder] = {}

    def divide(
        self, words: Sequence[str], monitor: Monitor, *, may_glance: bool = False
    ) -> dict[str, Division]:
        """Those of `words` that have several senses.

        A *glance* at a few uses dismisses most words many times sooner, and some of them wrongly.
        """
        clearest = _CLEAREST_ODDS
        if may_glance and self._text.tokens >= _GLANCE_FROM:
            clearest = _UNASKED_ODDS
            frequent = [word for word in words if self._frequent.issuperset(word.lower().split())]
            glanced = self._blocks(frequent, _GLANCE_FEWEST_USES, _GLANCE_USES)
            words = [word for passed in _map(self._glance, glanced, monitor) for word in passed]
        known = known_senses(words, self.space, self._glossary)
        blocks = self.clustered(known, DOUBTFUL_ODDS, monitor)
        self.estimate([block for block in blocks if self.has_map(block)])
        divided = _map(partial(self._divisions, known, monitor), blocks, monitor)
        divisions = (division for block in divided for division in block.items())
        return {word: division for word, division in divisions if division.odds.max() >= clearest}

    def undivided(self, word: str) -> Division | None:
        """All the uses of a word as one sense, if it has any."""
        if not (uses := find_uses(self._text, [word], _RATED_USES)[0]):
            return None
        places = all_places(self._text, uses.tokens, word)
        _, senses, are_clear = Assignment.of(np.ones((len(places), 1)), places, self._text.postings)
        encoder = self._encoder(self._candidate(word, uses).fills_corpus)
        known = known_senses([word], self.space, self._glossary)[word]
        contexts = encoder.encode(encoder.surroundings([uses]))[:, : encoder.table.shape[1]]
        fits = _fits(contexts.sum(axis=0, keepdims=True), known, encoder)
        odds = np.zeros((1, 1), np.float32)
        return Division(uses.tokens, places, senses, are_clear, odds, known.definitions, *fits)

    def telling_uses(self, tokens: tuple[int, ...], places: Longs) -> float:
        """About how many of these uses are not in formulas."""
        sample = Uses(tokens, evenly(places, MOST_USES), len(places))
        [kept] = without_formulas(self._text.postings, [sample], self._model.words.is_stop_word)
        return len(places) * len(kept.places) / len(sample.places)

    def context_rates(self, division: Division) -> Iterator[dict[str, float]]:
        """For each sense, the weight around one use of each word that the base has."""
        encoder = next(iter(self._encoders.values()))  # Both weigh such words alike.
        for sense in range(len(division.odds)):
            own = division.places[(division.senses == sense) & division.are_clear]
            uses = Uses(division.tokens, evenly(own, _RATED_USES), len(own))
            weights, ids, _ = encoder.surroundings([uses]).contexts(encoder.windows[0])
            weights *= encoder.weights[0][ids] / max(len(uses.places), 1)
            is_known = self._model.words.rows[ids] >= 0
            words = map(self._text.words.__getitem__, ids[is_known].tolist())
            yield dict(zip(words, weights[is_known].tolist(), strict=True))

    def clustered(
        self, known: Mapping[str, KnownSenses], least_odds: float, monitor: Monitor
    ) -> list[ClusteredBlock]:
        """The words that have enough uses, with their clusters merged up to these log-odds."""

        def cluster(block: list[Candidate]) -> ClusteredBlock:
            vectors, clusters = self._small_clusters(block)
            prototypes = list(map(Prototypes.of, vectors, clusters.members))
            directions = zip(*(known[candidate.word][:3] for candidate in block), strict=True)
            probes = self._encoder(block[0].fills_corpus).probes
            knowledge = Knowledge._make(probes(np.array(own)) for own in directions)
            clusters.merge(partial(clusters.odds, knowledge), least_odds)
            return ClusteredBlock(block, clusters, prototypes, knowledge)

        return _map(cluster, self._blocks(list(known), FEWEST_USES, _ALL), monitor)

    def has_map(self, block: ClusteredBlock) -> bool:
        return self._text.tokens >= _SOUND_MAP and not block.words[0].fills_corpus

    def estimate(self, blocks: Sequence[ClusteredBlock]) -> None:
        """Fill in the `estimates` of the words that have several clusters."""
        requests, rows = [], []
        for words, clusters, _, _ in blocks:
            for at, own in np.argwhere((clusters.passages > 0) & clusters.are_divided[:, None]):
                tokens, places, _ = words[at].sample
                places = places[clusters.members[at, own] > 0]
                requests.append(Request(Uses(tokens, places, len(places)), has_all_uses=False))
                rows.append(clusters.estimates[at, own])
        directions = self._model.estimator.estimate(requests).directions
        for row, direction, request in zip(rows, directions, requests, strict=True):
            row[:] = direction * request.uses.total

    @cached_property
    def _frequent(self) -> frozenset[str]:
        ids = np.flatnonzero(self._text.distinct.counts >= _GLANCE_FEWEST_USES).tolist()
        return frozenset(self._text.words[token].lower() for token in ids)

    def _encoder(self, fills_corpus: bool) -> UseEncoder:
        if fills_corpus not in self._encoders:
            make = UseEncoder.against_base if fills_corpus else UseEncoder.against_corpus
            self._encoders[fills_corpus] = make(self._model)
        return self._encoders[fills_corpus]

    def _candidate(self, word: str, uses: Uses) -> Candidate:
        return Candidate(word, uses, uses.total > _FILLING_SHARE * self._text.distinct.tokens)

    def _can_be_judged(self, candidate: Candidate) -> bool:
        """Not a grammar word, nor one that fills the base's text too and so has no background."""
        if self._model.words.is_stop_word[list(candidate.sample.tokens)].all():
            return False
        row = self.space.base.find(candidate.word) if candidate.fills_corpus else None
        return row is None or bool(
            self.space.counts[row] <= _FILLING_SHARE * self.space.total_count
        )

    def _blocks(self, words: Sequence[str], fewest: int, most: int) -> list[list[Candidate]]:
        """The words of a block have one background, and samples of one size within these."""

        def kind(candidate: Candidate) -> tuple[int, bool]:
            count = bisect(_SAMPLE_SIZES, min(candidate.sample.total, most))
            return _SAMPLE_SIZES[count - 1], candidate.fills_corpus

        found = zip(words, find_uses(self._text, words, most), strict=True)
        used = (
            self._candidate(word, uses) for word, uses in found if uses and uses.total >= fewest
        )
        in_order = sorted(filter(self._can_be_judged, used), key=kind, reverse=True)
        blocks: list[list[Candidate]] = []
        for (size, fills_corpus), alike in groupby(in_order, kind):
            self._encoder(fills_corpus)  # Once, before the threads need it.
            sampled = [
                Candidate(word, uses._replace(places=evenly(uses.places, size)), fills_corpus)
                for word, uses, _ in alike
            ]
            step = _USES_AT_ONCE // size
            blocks += [sampled[start : start + step] for start in range(0, len(sampled), step)]
        return blocks

    def _small_clusters(self, block: list[Candidate]) -> tuple[Floats, Clusters]:
        """With the vector of each use of each word."""
        encoder, samples = self._encoder(block[0].fills_corpus), [word.sample for word in block]
        places = np.array([sample.places for sample in samples])
        vectors = encoder.encode(encoder.surroundings(samples)).reshape(*places.shape, -1)
        firsts, lasts = (edges[:, :, None] for edges in encoder.passages.around(places))
        is_near = (firsts <= places[:, None]) & (places[:, None] <= lasts)
        return vectors, Clusters.of(vectors, is_near, encoder.table.shape[1], self.space.base.dim)

    def _glance(self, block: list[Candidate]) -> list[str]:
        _, clusters = self._small_clusters(block)
        clusters.merge(partial(clusters.odds, None), _GLANCE_ODDS)
        return [candidate.word for candidate in compress(block, clusters.are_divided)]

    def _divisions(
        self, known: Mapping[str, KnownSenses], monitor: Monitor, block: ClusteredBlock
    ) -> dict[str, Division]:
        words, clusters, prototypes, knowledge = block
        judge = partial(clusters.odds_with_map if self.has_map(block) else clusters.odds, knowledge)
        odds, divisions = clusters.merge(judge, _LEAST_ODDS), {}
        for at in np.flatnonzero(clusters.are_divided).tolist():
            (word, uses, fills_corpus), members = words[at], clusters.members[at]
            places, encoder = all_places(self._text, uses.tokens, word), self._encoder(fills_corpus)
            uses = uses._replace(places=places)
            chances = cluster_chances(uses, prototypes[at], members, encoder, monitor)
            kept, senses, are_clear = Assignment.of(chances, places, self._text.postings)
            if len(kept) > 1:
                fits = _fits(clusters.contexts[at, kept], known[word], encoder)
                np.fill_diagonal(between := odds[at][np.ix_(kept, kept)], -np.inf)
                judged = between, known[word].definitions, *fits
                divisions[word] = Division(uses.tokens, places, senses, are_clear, *judged)
        return divisions


def _fits(contexts: Floats, known: KnownSenses, encoder: UseEncoder) -> tuple[Floats, Floats]:
    """Of the definitions, and of the base's vector."""
    directions, defined = unit(contexts), known.defined[: len(known.definitions)]
    return directions @ encoder.probes(defined).T, directions @ encoder.probes(known.word)


def _map(work: Callable[[Block], Result], blocks: list[Block], monitor: Monitor) -> list[Result]:
    with closing(map_on_threads(work, blocks, THIS_PROCESS, monitor)) as results:
        return list(results)
