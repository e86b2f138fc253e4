"""A clue from the words one slip away, or the same word without spaces or stretched letters."""

import math
import re
from collections.abc import Iterator
from itertools import repeat

from rarevec.inference.fused import clues
from rarevec.inference.fused.parts import split_phrase
from rarevec.inference.fused.stems import StemIndex
from rarevec.inference.settings import Evidence

TYPO = clues.ClueKind("typo", Evidence.SPELLING, kept=0.6)

_STRETCHED = re.compile(r"([^\W\d_])\1{2,}")
_LONG_WORD, _EASY_SLIP = clues.length_feature("x" * 7), 1.45


def _find(batch: clues.WordBatch) -> Iterator[list[clues.Clue]]:
    space = batch.space
    index = space.from_spellings(StemIndex, batch.monitor)
    words = ["".join(split_phrase(query.word)) for query in batch.queries]
    weights: list[dict[int, float]] = [{} for _ in words]
    for query, word, own in zip(batch.queries, words, weights, strict=True):
        for spelling, chance in _slips(word, query.spelling, index):
            row = space.visible(spelling, query.hidden) if spelling in index.words else None
            if row is not None:
                own[row] = max(own.get(row, 0.0), chance * math.sqrt(space.counts[row]))
    for word, own, bag in zip(words, weights, space.mix(weights), strict=True):
        best = math.log(min(max(own.values(), default=1), 1e4)) / 3
        yield TYPO.clue(bag, clues.length_feature(word), best)


def is_likely_slip(clue: clues.Clue) -> bool:
    """Whether the clue says that a long word is an easy slip from a common one."""
    length, best = clue.features[1:3]
    return clue.kind == TYPO and length >= _LONG_WORD and best >= _EASY_SLIP


def _slips(word: str, written: str, index: StemIndex) -> Iterator[tuple[str, float]]:
    """The spellings that may have been meant, with how readily people make each kind of slip."""
    if not 3 <= len(word) <= clues.LONGEST_WORD:
        return
    tidied = [_STRETCHED.sub(rest, word) for rest in (r"\1\1", r"\1") if _STRETCHED.search(word)]
    yield from ((spelling, 100.0) for spelling in (word, *tidied) if spelling != written)
    # What stands before a slip must begin some word, and what stands after it must end one.
    start, end = index.known_ends(word)
    for at in range(max(len(word) - end - 2, 0), start + 1):
        before, here, after = word[:at], word[at : at + 1], word[at + 1 :]
        chance = 1.0 if at else 0.2
        yield before + after, chance * (3 if here == before[-1:] else 0.5)
        yield before + after[:1] + here + after[1:], 2 * chance
        yield before + here + here + after, 3 * chance
        for rest, share in ((here + after, 1.0), (after, 0.5)):
            if len(rest) <= end and (filled := index.fillings(before, rest)):
                yield from zip(filled, repeat(share * chance))


PROVIDER = clues.ClueProvider("typos", (TYPO,), _find)
