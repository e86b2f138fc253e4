"""A clue from inflections and derivations, by rules learned from the base, in any language.

A rule such as "-ing → -e" is as reliable as the mean cosine of the pairs of base words that it
links (after Soricut and Och 2015).
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import permutations

import numpy as np
import regex

from rarevec.inference.fused import clues
from rarevec.inference.fused.stems import StemIndex, joined
from rarevec.inference.settings import Evidence
from rarevec.model.fit import Rules
from rarevec.model.space import Space
from rarevec.monitor import Monitor
from rarevec.text.words import fold

RELATIVES = clues.ClueKind("relatives", Evidence.SPELLING, correction=3, kept=0.6)

_UNCAPITALISED = regex.compile(r"[\p{Ll}\p{Lo}\p{Lm}\p{M}]+")
_WORDS_STUDIED = 60_000
_LONGEST_AFFIX = 7
_SHORTEST_STEM = 3
_LARGEST_FAMILY = 24
_FEWEST_PAIRS = 12
_PAIRS_SAMPLED = 200
_LEAST_RELIABILITY = 0.2


def _find(batch: clues.WordBatch) -> Iterator[list[clues.Clue]]:
    index = batch.space.from_spellings(StemIndex, batch.monitor)
    relatives = [
        {
            row: reliability
            for word, reliability in _relatives(query.spelling, batch.rules, index.affixes).items()
            if (row := batch.space.visible(word, query.hidden)) is not None
        }
        for query in batch.queries
    ]
    bags = batch.space.mix([{row: each**3 for row, each in own.items()} for own in relatives])
    for query, found, bag in zip(batch.queries, relatives, bags, strict=True):
        best, length = 3 * max(found.values(), default=0), clues.length_feature(query.spelling)
        yield RELATIVES.clue(bag, best, math.log1p(len(found)), length)


def learn_rules(space: Space, monitor: Monitor) -> Rules:
    families: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for row, word in enumerate(space.words[:_WORDS_STUDIED]):
        if _UNCAPITALISED.fullmatch(word):
            for affix, stem in _splits(word, _SHORTEST_STEM + 1):
                families[stem].append((affix, row))
    pairs: defaultdict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for family in monitor.track([f for f in families.values() if len(f) > 1], "Studying spelling"):
        for (affix, row), (other_affix, other_row) in permutations(family[:_LARGEST_FAMILY], 2):
            pairs[affix, other_affix].append((row, other_row))

    rules: Rules = {}
    for (affix, other_affix), linked in pairs.items():
        if len(linked) >= _FEWEST_PAIRS:
            first, second = np.transpose(linked[:: len(linked) // _PAIRS_SAMPLED + 1])
            cosines = np.sum(space.directions(first) * space.directions(second), axis=1)
            if (reliability := float(cosines.sum() / (len(cosines) + 3))) >= _LEAST_RELIABILITY:
                rules.setdefault(affix, {})[other_affix] = round(reliability, 3)
    return rules


def likeliest_forms(word: str, rules: Rules) -> list[tuple[str, float]]:
    """Every spelling that one rule makes of `word`, most reliable first. Most are not words."""
    return sorted(_relatives(fold(word), rules, lambda _, own: own).items(), key=lambda e: -e[1])


def _relatives(
    word: str, rules: Rules, choose: Callable[[str, Collection[str]], Collection[str]]
) -> dict[str, float]:
    """The spellings that the chosen rules make of `word`, with their reliabilities."""
    found: dict[str, float] = {}
    for affix, stem in _splits(word, _SHORTEST_STEM):
        if own := rules.get(affix):
            trust = min(1.0, (len(stem) - 2) / 5)  # Short stems match by chance.
            for other in choose(stem, own):
                relative = joined(stem, other)
                found[relative] = max(found.get(relative, 0.0), trust * own[other])
    return found


def _splits(word: str, shortest_stem: int) -> Iterator[tuple[str, str]]:
    """Yield pairs such as ("-ing", "walk-") and ("^un-", "-tie"). The affix may be empty."""
    for size in range(min(_LONGEST_AFFIX, len(word) - shortest_stem) + 1):
        cut = len(word) - size
        yield f"-{word[cut:]}", f"{word[:cut]}-"
        yield f"^{word[:size]}-", f"-{word[size:]}"


PROVIDER = clues.ClueProvider("relatives", (RELATIVES,), _find)
