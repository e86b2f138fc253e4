"""Renaming known words in a real corpus, so that the right vectors are known without any labels."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from rarevec import Vectors
from rarevec.inference.confidence import RANKED_WORDS
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Floats, cosine, unit

FREQUENT = 30
BANDS = {"30–400": (FREQUENT, 400), "4–10": (4, 10), "2–3": (2, 3)}
_MOST_HIDDEN, _MOST_TWINS, _MOST_SWAPPED = 150, 50, 60
_WELL_KNOWN = slice(1000, 10_000)
_NEAREST = 10


@dataclass
class Planted:
    lines: list[list[str]] = field(default_factory=list)
    hidden: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each band of uses, the true word of each invented name."""
    twins: list[tuple[str, str]] = field(default_factory=list)
    swapped: dict[str, str] = field(default_factory=dict)
    """The true word of each borrowed name."""
    frequent: list[str] = field(default_factory=list)
    """The other known words with `FREQUENT` uses or more."""


def plant(
    lines: Sequence[Sequence[str]], base: Vectors, seed: int = 0, language: str = "en"
) -> Planted:
    """No test takes more than a sixth of the words that would suit it."""
    random, stop_words = np.random.default_rng(seed), get_language(language).stop_words
    counts = Counter(token for line in lines for token in line)
    known = [word for word in counts if word.isalpha() and word not in stop_words and word in base]
    free = [w for w in known if len(w) > 3 and (base.find(w) or 0) < RANKED_WORDS]
    invented = (name for name in _names(random) if name not in base and name not in counts)
    renamed: dict[str, tuple[str, ...]] = {}

    def take(least: int, most: int, number: int) -> list[str]:
        suiting = [word for word in free if least <= counts[word] <= most and word not in renamed]
        return random.permutation(suiting)[: min(number, len(suiting) // 6)].tolist()

    planted = Planted()
    for band, (least, most) in BANDS.items():
        planted.hidden[band] = dict(zip(invented, take(least, most, _MOST_HIDDEN), strict=False))
        renamed |= {word: (name,) for name, word in planted.hidden[band].items()}
    for word in take(2 * FREQUENT, 400, _MOST_TWINS):
        planted.twins.append((next(invented), next(invented)))
        renamed[word] = planted.twins[-1]
    absent = [w for w in base.words[_WELL_KNOWN] if w.isalpha() and w.lower() not in counts]
    borrowed = iter(random.permutation(absent).tolist())
    for word in take(FREQUENT, 400, _MOST_SWAPPED):
        name = next(each for each in borrowed if _cosine(base, each, word) < 0.2).lower()
        planted.swapped[name], renamed[word] = word, (name,)
    planted.frequent = [w for w in known if counts[w] >= FREQUENT and w not in renamed]
    planted.lines = [
        [names[random.integers(len(names))] if (names := renamed.get(t)) else t for t in line]
        for line in lines
    ]
    return planted


def ranks(vectors: Sequence[Floats | None], truths: Sequence[str], base: Vectors) -> list[int]:
    """The place of each true word among the base's first words, by nearness to its vector."""
    ranked = unit(base.matrix[:RANKED_WORDS])
    given = np.array([np.zeros(base.dim, np.float32) if v is None else v for v in vectors])
    given, true = given.reshape(-1, base.dim), np.reshape([base[t] for t in truths], (-1, base.dim))
    nearer = given @ ranked.T > np.vecdot(unit(true), given)[:, None] + 1e-6
    return np.where(given.any(axis=1), 1 + nearer.sum(axis=1), len(ranked)).tolist()


def twins_found(planted: Planted, adapted: Vectors) -> list[bool]:
    pairs = [pair for twins in planted.twins for pair in (twins, twins[::-1])]
    return [adapted.most_similar(word, 1)[0][0] == other for word, other in pairs]


def swaps_found(planted: Planted, adapted: Vectors, base: Vectors) -> list[bool]:
    return [
        cosine(adapted[name], base[truth]) > cosine(adapted[name], base[name])
        for name, truth in planted.swapped.items()
    ]


def moved(words: Sequence[str], adapted: Vectors, base: Vectors) -> list[bool]:
    return [cosine(adapted[word], base[word]) < 0.8 for word in words]


def crowding(
    words: Sequence[str], adapted: Vectors, base: Vectors, phrases: Collection[str] = ()
) -> list[bool]:
    """Whether each of the ten nearest of each unmoved word is a new word, and not a phrase."""
    unmoved = [word for word in words if np.array_equal(adapted[word], base[word])]
    cosines = (
        unit(np.reshape([base[word] for word in unmoved], (-1, base.dim))) @ unit(adapted.matrix).T
    )
    cosines[np.arange(len(unmoved)), list(map(base.find, unmoved))] = -1
    nearest = np.argpartition(-cosines, _NEAREST)[:, :_NEAREST].ravel().tolist()
    return [row >= len(base) and adapted.words[row] not in phrases for row in nearest]


def _cosine(base: Vectors, first: str, second: str) -> float:
    """Less the mean, which in some bases brings all words near each other."""
    mean = unit(base.matrix[_WELL_KNOWN]).mean(axis=0)
    return cosine(unit(base[first]) - mean, unit(base[second]) - mean)


def _names(random: np.random.Generator) -> Iterator[str]:
    while True:
        pairs = zip(
            *(random.choice(list(some), 4) for some in ("bdfgklmnprstvz", "aeiou")), strict=True
        )
        yield "".join(consonant + vowel for consonant, vowel in pairs)
