"""Coarse-tuning: Algorithm 1 of Li et al. (2021)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rarevec.arrays import Floats
from rarevec.inference.settings import InferenceSettings
from rarevec.language import get_language
from rarevec.lexicons.lexicon import Lexicon
from rarevec.search.source import Hit
from rarevec.vectors.table import Vectors
from rarevec.words import parts


@dataclass(frozen=True, slots=True)
class ReadHit:
    """A search result, and what became of its title."""

    hit: Hit
    words: tuple[str, ...]
    """The distinct words of the title that counted."""
    dropped: str | None = None
    """Why the whole title was set aside, if it was."""


@dataclass(frozen=True, slots=True)
class RelatedWord:
    word: str
    titles: int
    senses: int

    @property
    def score(self) -> float:
        """Equation 5: titles that hold the word ÷ its number of senses."""
        return self.titles / self.senses


def read_titles(
    word: str, hits: Iterable[Hit], base: Vectors, lexicon: Lexicon, settings: InferenceSettings
) -> list[ReadHit]:
    """Lines 5–15: split each title into distinct words, and keep those that can be used."""
    language, own = get_language(settings.language), parts(word)
    read = []
    for hit in hits:
        tokens = [
            t for t in dict.fromkeys(language.tokenize(hit.title)) if t not in language.stop_words
        ]
        if noise := [token for token in tokens if token in settings.noise_words]:
            read.append(ReadHit(hit, (), f"has the noise word “{noise[0]}”"))
        else:
            usable = (token for token in tokens if token in base and lexicon.senses(token))
            read.append(ReadHit(hit, tuple(token for token in usable if parts(token) != own)))
    return read


def rank_related(hits: Iterable[ReadHit], lexicon: Lexicon) -> list[RelatedWord]:
    """Lines 16–24: score every candidate, best first. Equal scores keep their first appearance."""
    titles = Counter(word for hit in hits for word in hit.words)
    candidates = (RelatedWord(word, count, lexicon.senses(word)) for word, count in titles.items())
    return sorted(candidates, key=lambda candidate: -candidate.score)


def related_vectors(related: Sequence[RelatedWord], base: Vectors) -> Floats:
    """The vectors of W, whose mean is the coarse vector (equation 1)."""
    return np.array([base[candidate.word] for candidate in related])
