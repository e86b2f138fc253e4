"""A clue from the words one slip away, or the same word without spaces or stretched letters."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np
import regex

from rarevec.inference.fused import clues
from rarevec.inference.fused.parts import split_phrase
from rarevec.inference.settings import Evidence

TYPO = clues.ClueKind("typo", Evidence.SPELLING, kept=0.6)

_STRETCHED = regex.compile(r"(\p{L})\1{2,}")
_LETTERS = 30
_LONG_WORD, _EASY_SLIP = clues.length_feature("x" * 7), 1.45


def _find(batch: clues.WordBatch) -> Iterator[list[clues.Clue]]:
    space = batch.space
    known, alphabet = space.from_spellings(_spellings_and_alphabet, batch.monitor)
    for query in batch.queries:
        joined, chances = "".join(split_phrase(query.word)), dict[int, float]()
        for spellings, chance in _slips(joined, query.spelling, alphabet):
            for spelling in filter(known.__contains__, spellings):
                if (row := space.visible(spelling, query.hidden)) is not None:
                    chances[row] = max(chances.get(row, 0.0), chance)
        weights = np.array(list(chances.values())) * np.sqrt(space.counts[list(chances)])
        bag = space.mix(list(chances), weights.astype(np.float32))
        best = math.log(min(max(weights, default=1), 1e4)) / 3
        yield TYPO.clue(bag, clues.length_feature(joined), best)


def is_likely_slip(clue: clues.Clue) -> bool:
    """Whether the clue says that a long word is an easy slip from a common one."""
    length, best = clue.features[1:3]
    return clue.kind == TYPO and length >= _LONG_WORD and best >= _EASY_SLIP


def _spellings_and_alphabet(words: list[str]) -> tuple[frozenset[str], list[str]]:
    letters = Counter(filter(str.isalpha, "".join(words[:5000])))
    return frozenset(words), [letter for letter, _ in letters.most_common(_LETTERS)]


def _slips(word: str, written: str, alphabet: list[str]) -> Iterator[tuple[list[str], float]]:
    """The spellings that may have been meant, with how readily people make each kind of slip."""
    if not 3 <= len(word) <= clues.LONGEST_WORD:
        return
    tidied = [word, _STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)]
    yield [spelling for spelling in tidied if spelling != written], 100.0
    for at in range(len(word) + 1):
        before, here, after = word[:at], word[at : at + 1], word[at + 1 :]
        chance = 1.0 if at else 0.2
        yield [before + after], chance * (3 if here == before[-1:] else 0.5)
        yield [before + after[:1] + here + after[1:]], 2 * chance
        yield [before + here + here + after], 3 * chance
        yield [f"{before}{letter}{here}{after}" for letter in alphabet], chance
        yield [f"{before}{letter}{after}" for letter in alphabet], 0.5 * chance


PROVIDER = clues.ClueProvider("typos", 1, (TYPO,), _find)
