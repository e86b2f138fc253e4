"""Clues from the glossary: the keywords of definitions or of contexts, and other names."""

import math
from collections.abc import Iterator

from rarevec.inference.fused.clues import Clue, ClueKind, ClueProvider, ParsedHit, WordBatch
from rarevec.inference.settings import Evidence
from rarevec.inference.space import Weighted

KEYWORDS = ClueKind("keywords", Evidence.DEFINITIONS, correction=3)
OTHER_NAMES = ClueKind("other names", Evidence.DEFINITIONS, correction=3)
CONTEXT_KEYWORDS = ClueKind("context keywords", Evidence.CONTEXTS)


def _find(batch: WordBatch) -> Iterator[list[Clue]]:
    for query in batch.queries:
        senses = [hit for hit in query.hits if hit.has_keywords and hit.other_names is not None]
        contexts = [hit for hit in query.hits if hit.has_keywords and hit.other_names is None]
        clues = []
        for kind, hits, words_of in (
            (KEYWORDS, senses, _keywords),
            (OTHER_NAMES, senses, _other_names),
            (CONTEXT_KEYWORDS, contexts, _keywords),
        ):
            found = list(filter(None, map(words_of, hits)))
            weighted = (
                (word, weight * weight_at(place))
                for place, words in enumerate(found)
                for word, weight in words
            )
            if bag := batch.space.bag(weighted, query.hidden):
                clues += kind.clue(bag, math.log(len(found)), math.log(bag.size) / 2)
        yield clues


def weight_at(place: int) -> float:
    """Of a sense among a word's senses, and of a keyword in its sense. The first is at 0."""
    return 1 / (1 + place / 3)


def _keywords(sense: ParsedHit) -> Weighted:
    return [(word, weight_at(place)) for place, word in enumerate(sense.passages[0])]


def _other_names(sense: ParsedHit) -> Weighted:
    names = sense.other_names or []
    return [(token, 1 / len(name) / len(names) ** 0.5) for name in names for token in name]


_KINDS = (KEYWORDS, OTHER_NAMES, CONTEXT_KEYWORDS)
PROVIDER = ClueProvider("keywords", 1, _KINDS, _find, reads_hits=True)
