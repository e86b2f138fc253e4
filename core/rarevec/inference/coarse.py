"""Coarse-tuning: Algorithm 1 of Li et al. (2021)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rarevec.inference.settings import Edits
from rarevec.lexicons.lexicon import Lexicon
from rarevec.search.source import Hit
from rarevec.text.language import Language
from rarevec.text.words import parts
from rarevec.vectors.table import Vectors

EXCLUDED = "excluded by you"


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
    word: str,
    hits: Iterable[Hit],
    base: Vectors,
    lexicon: Lexicon,
    language: Language,
    edits: Edits,
) -> list[ReadHit]:
    """Lines 5–15: split each title into distinct words, and keep those that can be used."""
    own = parts(language.normalise(word))
    unwanted = language.stop_words | set(map(language.normalise, edits.excluded_words))

    def is_usable(token: str) -> bool:
        is_listed = token not in unwanted and token in base and lexicon.senses(token) > 0
        return is_listed and not (token.startswith(tuple(own[:1])) and parts(token) == own)

    def read(hit: Hit) -> ReadHit:
        if hit in edits.excluded_hits:
            return ReadHit(hit, (), EXCLUDED)
        tokens = dict.fromkeys(language.tokenize(hit.title))
        if noise := next((token for token in tokens if token in language.noise_words), None):
            return ReadHit(hit, (), f"has the noise word “{noise}”")
        return ReadHit(hit, tuple(filter(is_usable, tokens)))

    return list(map(read, hits))


def rank_related(hits: Iterable[ReadHit], lexicon: Lexicon) -> list[RelatedWord]:
    """Lines 16–24: score every candidate, best first. Equal scores keep their first appearance."""
    titles = Counter(word for hit in hits for word in hit.words)
    candidates = (RelatedWord(word, count, lexicon.senses(word)) for word, count in titles.items())
    return sorted(candidates, key=lambda candidate: -candidate.score)
