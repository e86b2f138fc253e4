"""Clues from a word's letters alone: n-grams, inflections, phrases, compounds and typos."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import regex

from rarevec.inference.affixes import Rules, relatives
from rarevec.inference.clue import Clue, Kind
from rarevec.inference.ngrams import NgramIndex
from rarevec.inference.space import COMMON_WORDS, Bag, Space
from rarevec.text.words import HAN_RUN, fold, parts, simplified, underscored
from rarevec.vectors.arrays import Floats, unit

_CAMEL_HUMP = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{L}{3})(?=\d)|(?<=\d)(?=\p{L}{3})")
_STRETCHED = regex.compile(r"(\p{L})\1{2,}")
_LETTERS = 30
_SHORTEST_PART = 3
_LONGEST_WORD = 40
_MOST_PARTS = 12


def split_phrase(word: str) -> list[str]:
    """The parts of "salt marsh", "salt-marsh" or "SaltMarsh"."""
    return parts(_CAMEL_HUMP.sub(" ", word))


def _length(word: str) -> float:
    """A feature. It levels off, since few base words are long enough to learn from."""
    return math.log1p(min(len(word), 14))


class Speller:
    def __init__(self, space: Space, rules: Rules) -> None:
        self._space = space
        self._rules = rules

    def clues(
        self, word: str, hidden: frozenset[int], infer_part: Callable[[str], Floats | None]
    ) -> list[Clue]:
        """`infer_part` gives the direction of a part of a phrase that the base lacks."""
        word = simplified(word)
        folded, pieces = fold(underscored(word))[:_LONGEST_WORD], split_phrase(word)[:_MOST_PARTS]
        clues = self._ngrams(folded, hidden) + self._relatives(folded, hidden)
        if len(pieces) > 1:
            clues += self._phrase(pieces, hidden, infer_part)
        else:
            clues += self._compound(folded, hidden)
        return clues + self._typo("".join(pieces), folded, hidden)

    def other_forms(self, word: str) -> list[str]:
        """Shorter spellings that are likely to mean much the same, likeliest first."""
        found = relatives(fold(word), self._rules)
        return sorted((form for form in found if len(form) < len(word)), key=lambda f: -found[f])

    @cached_property
    def _folded(self) -> list[str]:
        return [fold(simplified(word)) for word in self._space.base.words[:COMMON_WORDS]]

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset(self._folded)

    @cached_property
    def _index(self) -> NgramIndex:
        return NgramIndex(self._folded)

    @cached_property
    def _alphabet(self) -> list[str]:
        letters = Counter(filter(str.isalpha, "".join(self._folded[:5000])))
        return [letter for letter, _ in letters.most_common(_LETTERS)]

    def _known(self, word: str, hidden: frozenset[int]) -> int | None:
        row = self._space.base.find_folded(word)
        return None if row in hidden else row

    def _ngrams(self, word: str, hidden: frozenset[int]) -> list[Clue]:
        rows, likeness, weights = self._index.regress(word, hidden)
        if (bag := self._space.mix(rows, weights)) is None:
            return []
        # One faint look-alike agrees with itself perfectly. The estimate's own length tells more.
        bag = bag._replace(coherence=2 * bag.coherence * float(np.abs(weights).sum()))
        explained = float(likeness @ weights)
        return Clue.of(Kind.NGRAMS, bag, 2 * explained, 2 * float(likeness[0]), _length(word))

    def _relatives(self, word: str, hidden: frozenset[int]) -> list[Clue]:
        found = {
            row: reliability
            for relative, reliability in relatives(word, self._rules).items()
            if (row := self._known(relative, hidden)) is not None
        }
        reliabilities = np.array(list(found.values()), np.float32)
        bag = self._space.mix(list(found), reliabilities**3)
        best = 3 * max(found.values(), default=0)
        return Clue.of(Kind.RELATIVES, bag, best, math.log1p(len(found)), _length(word))

    def _phrase(
        self, pieces: list[str], hidden: frozenset[int], infer: Callable[[str], Floats | None]
    ) -> list[Clue]:
        space, directions = self._space, {}
        for piece in dict.fromkeys(pieces):
            if (row := self._known(piece, hidden)) is not None:
                directions[piece] = space.directions([row])[0] * space.importance[row]
            elif (inferred := infer(piece)) is not None:
                directions[piece] = inferred
        if not directions:
            return []
        mean = np.mean(list(directions.values()), axis=0)
        bag = Bag(unit(mean), float(np.linalg.norm(mean)), len(directions), tuple(directions))
        return Clue.of(Kind.PARTS, bag, len(directions) / len(set(pieces)))

    def _compound(self, word: str, hidden: frozenset[int]) -> list[Clue]:
        """Split into the likeliest series of known words."""
        counts, total = self._space.counts, math.log(self._total_count)
        best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
        shortest = 1 if HAN_RUN.fullmatch(word) else _SHORTEST_PART
        for stop in range(shortest, len(word) + 1):
            ways = [
                (cost + total - math.log(counts[row]), [*rows, row])
                for start, (cost, rows) in best.items()
                if shortest <= stop - start < len(word)
                and (row := self._known(word[start:stop], hidden)) is not None
            ]
            if ways:
                best[stop] = min(ways)
        if len(word) not in best or not word:
            return []
        cost, rows = best[len(word)]
        sizes = np.array([len(self._space.base.words[row]) for row in rows], np.float32)
        bag = self._space.mix(rows, sizes * self._space.importance[rows])
        return Clue.of(Kind.COMPOUND, bag, cost / len(word), min(len(rows), 4), sizes.min() / 3)

    def _typo(self, joined: str, word: str, hidden: frozenset[int]) -> list[Clue]:
        """Words one slip away; or the same word without its spaces or its stretched letters."""
        if not 3 <= len(joined) <= _LONGEST_WORD:
            return []
        chances: dict[int, float] = {}
        tidied = [joined, _STRETCHED.sub(r"\1\1", joined), _STRETCHED.sub(r"\1", joined)]
        candidates = [([spelling for spelling in tidied if spelling != word], 100.0)]
        for spellings, chance in [*candidates, *self._slips(joined)]:
            for spelling in filter(self._spellings.__contains__, spellings):
                if (row := self._known(spelling, hidden)) is not None:
                    chances[row] = max(chances.get(row, 0.0), chance)
        if not chances:
            return []
        weights = np.array(list(chances.values())) * np.sqrt(self._space.counts[list(chances)])
        bag = self._space.mix(list(chances), weights.astype(np.float32))
        return Clue.of(Kind.TYPO, bag, _length(joined), math.log(min(weights.max(), 1e4)) / 3)

    def _slips(self, word: str) -> Iterator[tuple[list[str], float]]:
        """The spellings one edit away, with how readily people make each kind of slip."""
        for at in range(len(word) + 1):
            before, here, after = word[:at], word[at : at + 1], word[at + 1 :]
            chance = 1.0 if at else 0.2
            yield [before + after], chance * (3 if here == before[-1:] else 0.5)
            yield [before + after[:1] + here + after[1:]], 2 * chance
            yield [before + here + here + after], 3 * chance
            yield [f"{before}{letter}{here}{after}" for letter in self._alphabet], chance
            yield [f"{before}{letter}{after}" for letter in self._alphabet], 0.5 * chance

    @cached_property
    def _total_count(self) -> int:
        return int(self._space.counts.sum())
