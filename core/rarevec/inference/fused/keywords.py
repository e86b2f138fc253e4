"""Clues from the glossary: the keywords of definitions or of contexts, and other names."""

import math

from rarevec.inference.fused.clues import Clue, ClueKind, ClueProvider, ParsedHit, WordBatch
from rarevec.inference.settings import Evidence
from rarevec.model.space import Weighted

KEYWORDS = ClueKind("keywords", Evidence.DEFINITIONS, correction=3)
OTHER_NAMES = ClueKind("other names", Evidence.DEFINITIONS, correction=3)
CONTEXT_KEYWORDS = ClueKind("context keywords", Evidence.CONTEXTS)


def _find(batch: WordBatch) -> list[list[Clue]]:
    entries = [[hit for hit in query.hits if hit.has_keywords] for query in batch.queries]
    senses = [[hit for hit in own if hit.other_names is not None] for own in entries]
    contexts = [[hit for hit in own if hit.other_names is None] for own in entries]
    found: list[list[Clue]] = [[] for _ in entries]
    for kind, chosen, words_of in (
        (KEYWORDS, senses, _keywords),
        (OTHER_NAMES, senses, _other_names),
        (CONTEXT_KEYWORDS, contexts, _keywords),
    ):
        lists = [list(filter(None, map(words_of, hits))) for hits in chosen]
        for clues, own, bag in zip(found, lists, batch.bags(map(_in_order, lists)), strict=True):
            if bag:
                clues += kind.clue(bag, math.log(len(own)), math.log(bag.size) / 2)
    return found


def _in_order(senses: list[Weighted]) -> Weighted:
    return [(word, weight * weight_at(at)) for at, own in enumerate(senses) for word, weight in own]


def weight_at(place: int) -> float:
    """Of a sense among a word's senses, and of a keyword in its sense. The first is at 0."""
    return 1 / (1 + place / 3)


def _keywords(sense: ParsedHit) -> Weighted:
    return [(word, weight_at(place)) for place, word in enumerate(sense.passages[0])]


def _other_names(sense: ParsedHit) -> Weighted:
    names = sense.other_names or []
    return [(token, 1 / len(name) / len(names) ** 0.5) for name in names for token in name]


_KINDS = (KEYWORDS, OTHER_NAMES, CONTEXT_KEYWORDS)
PROVIDER = ClueProvider("keywords", _KINDS, _find, reads_hits=True)
