"""Clues from search results: titles, contexts, and the definitions and synonyms among them."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from rarevec.inference.fused.clues import Clue, ClueKind, ClueProvider, ParsedHit, WordBatch
from rarevec.inference.settings import Evidence
from rarevec.model.space import Weighted

TITLES = ClueKind("titles", Evidence.TITLES)
CONTEXTS = ClueKind("contexts", Evidence.CONTEXTS, correction=0.7)
DEFINITION = ClueKind("definition", Evidence.DEFINITIONS, correction=3)
SYNONYMS = ClueKind("synonyms", Evidence.DEFINITIONS, correction=3)

_MOST_PASSAGES = 30
_MOST_DEFINITIONS = 8
_NEARNESS = tuple(1 / (1 + distance / 5) for distance in range(1, 31))
"""The weight of a word by its distance. Words further off than this reaches do not count."""


def _find(batch: WordBatch) -> list[list[Clue]]:
    texts = [[hit for hit in query.hits if not hit.has_keywords] for query in batch.queries]
    read = [list(_up_to_most_passages(own)) for own in texts]
    naming = [[h for h in own if h.other_names is not None][:_MOST_DEFINITIONS] for own in texts]
    others = [[h for h in own if h.other_names is None and not h.is_noisy] for own in texts]
    found: list[list[Clue]] = [[] for _ in texts]
    for kind, chosen, words_of in (
        (CONTEXTS, read, _context),
        (TITLES, others, _title),
        (DEFINITION, naming, _definition),
        (SYNONYMS, naming, _synonyms),
    ):
        bags = batch.bags(chain.from_iterable(map(words_of, hits)) for hits in chosen)
        for clues, hits, bag in zip(found, chosen, bags, strict=True):
            if bag:
                clues += kind.clue(bag, math.log1p(len(hits)), math.log(bag.size) / 2)
    return found


def defining_words(tokens: list[str], weight: float = 1.0) -> Weighted:
    """The first words weigh most: a definition starts with what the thing is."""
    weights = [1 / (1 + at / 10) for at in range(len(tokens))]
    total = sum(weights) ** 0.5 * 2
    return [(token, weight * each / total) for token, each in zip(tokens, weights, strict=True)]


def _context(hit: ParsedHit) -> Weighted:
    sides = [side for tokens in hit.passages for side in hit.sides(tokens)]
    return chain.from_iterable(map(zip, sides, repeat(_NEARNESS)))


def _title(hit: ParsedHit) -> Weighted:
    return zip(hit.title, repeat(1 / max(len(hit.title), 1)))


def _definition(hit: ParsedHit) -> Weighted:
    return defining_words(hit.passages[0], 0.3 if hit.is_qualified else 1.0)


def _synonyms(hit: ParsedHit) -> Weighted:
    names = hit.other_names or []
    return [(token, 1 / len(name) / len(names) ** 0.5) for name in names for token in name]


def _up_to_most_passages(hits: Sequence[ParsedHit]) -> Iterator[ParsedHit]:
    passages = 0
    for hit in hits:
        if passages >= _MOST_PASSAGES:
            return
        passages += len(hit.passages)
        yield hit


PROVIDER = ClueProvider("hits", (TITLES, CONTEXTS, DEFINITION, SYNONYMS), _find, reads_hits=True)
