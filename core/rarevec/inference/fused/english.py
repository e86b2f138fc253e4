"""Clues from reading a word as English, for a starter that lies in the English one's space.

Names and loans are spelled as in English, and a learned term often nearly so. The English starter
and its glossary know far more of them than another language's starter holds.
"""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

import regex

from rarevec.inference.fused import keywords, ngrams, relatives, typos
from rarevec.inference.fused.clues import (
    Clue,
    ClueKind,
    ClueProvider,
    ClueQuery,
    ParsedHit,
    WordBatch,
    find_clues,
    length_feature,
)
from rarevec.inference.fused.fusion import fuse
from rarevec.inference.result import Share
from rarevec.inference.settings import Evidence
from rarevec.model.model import starter_fit
from rarevec.model.space import Bag
from rarevec.model.starter import load_english
from rarevec.search.glossary import CONTEXTS, Glossary
from rarevec.text.language import get_language

LOAN = ClueKind("loan", Evidence.DEFINITIONS)
"""The English starter has the word, or the glossary defines it."""
COGNATE = ClueKind("cognate", Evidence.SPELLING)

_LATIN = regex.compile(r"[\p{Latin}\d\W_]+")
_ACCENT = regex.compile(r"\p{M}")
_SENSES = 8
_SPELLING = [ngrams.PROVIDER, relatives.PROVIDER, typos.PROVIDER]


def _find(batch: WordBatch) -> Iterator[list[Clue]]:
    """A batch without Latin letters loads nothing."""
    spelled = {
        query: _ACCENT.sub("", unicodedata.normalize("NFD", query.word))
        for query in batch.queries
        if _LATIN.fullmatch(query.word)
    }
    found = dict(zip(spelled, _read(list(spelled.values()), batch) if spelled else (), strict=True))
    return (found.get(query, []) for query in batch.queries)


def _read(words: Sequence[str], batch: WordBatch) -> Iterator[list[Clue]]:
    fit, monitor, english = starter_fit(), batch.monitor, get_language("en")
    space = load_english().space(monitor)
    queries = [
        ClueQuery(
            word,
            hits=[
                ParsedHit(word, hit, english)
                for hit in _glossary().search(word, _SENSES, monitor)
                if hit.source != CONTEXTS
            ],
        )
        for word in words
    ]
    defined, alike = (
        fuse(fit, find_clues(providers, WordBatch(queries, space, fit.rules, monitor)))
        for providers in ([keywords.PROVIDER], _SPELLING)
    )
    for at, query in enumerate(queries):
        length, clues = length_feature(query.spelling), list[Clue]()
        if (row := space.row(query.word)) is not None:
            bag = Bag(space.directions([row])[0], 1.0, 1, (space.words[row],))
            clues += LOAN.clue(bag, length, math.log(space.counts[row]) / 4, 0)
        elif shares := defined.shares[at]:
            bag = Bag(defined.directions[at], defined.expected_cosines[at], 1, _leading(shares))
            clues += LOAN.clue(bag, length, 0, query.is_phrase)
        if row is None and (shares := alike.shares[at]):
            expected = alike.expected_cosines[at]
            clues += COGNATE.clue(
                Bag(alike.directions[at], 2 * expected, 1, _leading(shares)), length
            )
        yield clues


def _leading(shares: Sequence[Share]) -> tuple[str, ...]:
    return max(shares, key=lambda share: share.share).words


@cache
def _glossary() -> Glossary:
    return Glossary()


PROVIDER = ClueProvider("english", (LOAN, COGNATE), _find)
"""It is asked if the fit names it, as only that of a language's starter does."""
