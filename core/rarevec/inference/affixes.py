"""Prefixes and suffixes, learned from the base itself and so for any language.

A rule such as "-ing → -e" is as reliable as the mean cosine of the pairs of base words that it
links (after Soricut and Och 2015).
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import TypeAlias

import numpy as np

from rarevec.inference.space import Space
from rarevec.monitor import Monitor

Rules: TypeAlias = dict[str, dict[str, float]]
"""For each affix, what may replace it and how reliably. A suffix is "-ing" and a prefix "^un-"."""

_WORDS_STUDIED = 60_000
_LONGEST_AFFIX = 7
_SHORTEST_STEM = 3
_LARGEST_FAMILY = 24
_FEWEST_PAIRS = 12
_PAIRS_SAMPLED = 200
_LEAST_RELIABILITY = 0.2


def learn_rules(space: Space, monitor: Monitor) -> Rules:
    families: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for row, word in enumerate(space.base.words[:_WORDS_STUDIED]):
        if word.isalpha() and word.islower():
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


def relatives(word: str, rules: Rules) -> dict[str, float]:
    """Every spelling that one rule makes of `word`, with its reliability. Most are not words."""
    found: dict[str, float] = {}
    for affix, stem in _splits(word, _SHORTEST_STEM):
        # Short stems match by chance.
        trust = min(1.0, (len(stem) - 2) / 5)
        for other, reliability in rules.get(affix, {}).items():
            relative = stem[:-1] + other[1:] if stem.endswith("-") else other[1:-1] + stem[1:]
            found[relative] = max(found.get(relative, 0.0), trust * reliability)
    return found


def _splits(word: str, shortest_stem: int) -> Iterator[tuple[str, str]]:
    """Yield pairs such as ("-ing", "walk-") and ("^un-", "-tie"). The affix may be empty."""
    for size in range(min(_LONGEST_AFFIX, len(word) - shortest_stem) + 1):
        cut = len(word) - size
        yield f"-{word[cut:]}", f"{word[:cut]}-"
        yield f"^{word[:size]}-", f"-{word[size:]}"
