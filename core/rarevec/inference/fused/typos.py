"""A clue from the words one slip away, or the same word without spaces or stretched letters."""

import math
from collections.abc import Iterator

import numpy as np
import regex

from rarevec.inference.fused import clues
from rarevec.inference.fused.parts import split_phrase
from rarevec.inference.fused.stems import StemIndex
from rarevec.inference.settings import Evidence

TYPO = clues.ClueKind("typo", Evidence.SPELLING, kept=0.6)

_STRETCHED = regex.compile(r"(\p{L})\1{2,}")
_LONG_WORD, _EASY_SLIP = clues.length_feature("x" * 7), 1.45


def _find(batch: clues.WordBatch) -> Iterator[list[clues.Clue]]:
    space = batch.space
    index = space.from_spellings(StemIndex, batch.monitor)
    for query in batch.queries:
        joined, chances = "".join(split_phrase(query.word)), dict[int, float]()
        for spellings, chance in _slips(joined, query.spelling, index):
            for spelling in filter(index.words.__contains__, spellings):
                if (row := space.visible(spelling, query.hidden)) is not None:
                    chances[row] = max(chances.get(row, 0.0), chance)
        if not chances:
            yield []
            continue
        weights = np.array(list(chances.values())) * np.sqrt(space.counts[list(chances)])
        bag = space.mix(list(chances), weights.astype(np.float32))
        best = math.log(min(max(weights), 1e4)) / 3
        yield TYPO.clue(bag, clues.length_feature(joined), best)


def is_likely_slip(clue: clues.Clue) -> bool:
    """Whether the clue says that a long word is an easy slip from a common one."""
    length, best = clue.features[1:3]
    return clue.kind == TYPO and length >= _LONG_WORD and best >= _EASY_SLIP


def _slips(word: str, written: str, index: StemIndex) -> Iterator[tuple[list[str], float]]:
    """The spellings that may have been meant, with how readily people make each kind of slip."""
    if not 3 <= len(word) <= clues.LONGEST_WORD:
        return
    tidied = [word, _STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)]
    yield [spelling for spelling in tidied if spelling != written], 100.0
    # What stands before a slip must begin some word, and what stands after it must end one.
    start, end = index.known_ends(word)
    for at in range(max(len(word) - end - 2, 0), start + 1):
        before, here, after = word[:at], word[at : at + 1], word[at + 1 :]
        chance = 1.0 if at else 0.2
        yield [before + after], chance * (3 if here == before[-1:] else 0.5)
        yield [before + after[:1] + here + after[1:]], 2 * chance
        yield [before + here + here + after], 3 * chance
        for rest, share in ((here + after, 1.0), (after, 0.5)):
            if len(rest) <= end:
                yield index.fillings(before, rest), share * chance


PROVIDER = clues.ClueProvider("typos", 1, (TYPO,), _find)
