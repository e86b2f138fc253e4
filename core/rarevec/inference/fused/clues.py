"""What a provider of clues is given, and what it gives back."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from rarevec.inference.result import Share, VectorEstimate
from rarevec.inference.settings import FOUND_EVIDENCE, Evidence
from rarevec.model.fit import Rules
from rarevec.model.space import Bag, Space, Weighted
from rarevec.monitor import Monitor
from rarevec.search.glossary import CONTEXTS
from rarevec.search.source import Definition, Hit
from rarevec.text.language import Language
from rarevec.text.words import fold, simplified, underscored
from rarevec.vectors.arrays import Floats

FEATURES = 4
LONGEST_WORD = 40

_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]\s*$")
# "Otter - Wikipedia" and "水獭_百度百科" name the word as much as "Otter" does.
_SITE = re.compile(r"\s+[-–—|]\s.*|_(?=[^\x00-\x7f]).*")
_PHRASE = re.compile(r".*[^\W\d_].*_.+|[^\W\d_]{3,}(?:-[^\W\d_]{3,})+")
_NAME_SEPARATOR = re.compile(r"[,;，；]")


class ParsedHit:
    """What one hit says about `word`."""

    def __init__(self, word: str, hit: Hit, language: Language) -> None:
        self.hit = hit
        self.title = language.tokenize(hit.title)
        self.is_noisy = not language.noise_words.isdisjoint(self.title)
        """The title is about the page. Its snippet, or a name it gives, may still be good."""
        self.has_keywords = isinstance(hit, Definition)
        self._language = language
        self._own = _parts(word, language.parts)
        self._key = _joined(self._own)
        self._heading = _SITE.sub("", hit.title) if "://" in hit.location else hit.title

    @cached_property
    def other_names(self) -> list[list[str]] | None:
        """If the title is the word, or a list of names that holds it: the rest of the list."""
        if self.has_keywords:
            names = self.hit.title.split(", ")[1:]
            return (
                None if self.hit.source == CONTEXTS else list(map(self._language.tokenize, names))
            )
        if self._key not in _joined(self.title):
            return None
        names = _NAME_SEPARATOR.split(_QUALIFIER.sub("", self._heading))
        others = [n for n in names if _joined(self._language.parts(n)) != self._key]
        return list(map(self._language.tokenize, others)) if len(others) < len(names) else None

    @property
    def is_qualified(self) -> bool:
        """A title such as "Mercury (film)" is about a lesser meaning than "Mercury" is."""
        return bool(_QUALIFIER.search(self._heading))

    @cached_property
    def passages(self) -> list[list[str]]:
        return [self._language.tokenize(line) for line in self.hit.snippet.split("\n")]

    def sides(self, tokens: list[str]) -> tuple[list[str], list[str]]:
        """The tokens before and after the word, nearest first. If it is absent, all are after."""
        if len(self._own) == 1 and self._own[0] in tokens:
            at = tokens.index(self._own[0])
            return tokens[:at][::-1], tokens[at + 1 :]
        # A phrase may be written with spaces, hyphens, underscores or nothing between its parts.
        openings = f"{self._key[:1]}-_"
        for start, token in enumerate(tokens if len(self._own) > 1 else ()):
            if token[0] not in openings:
                continue
            for stop in range(start + 1, len(tokens) + 1):
                if (written := _joined(tokens[start:stop])) == self._key:
                    return tokens[:start][::-1], tokens[stop:]
                if not self._key.startswith(written):
                    break
        return [], tokens


@dataclass(frozen=True, eq=False)
class ClueQuery:
    """A word to find clues to."""

    word: str
    hidden: frozenset[int] = frozenset()
    """Rows of the base that must not count: the word's own, and those that the user excluded."""
    hits: Sequence[ParsedHit] = ()
    evidence: frozenset[Evidence] = frozenset(FOUND_EVIDENCE)
    """A clue that rests on any other evidence will be dropped."""
    parts: Mapping[str, VectorEstimate] = field(default_factory=dict)
    """The directions that were inferred for the parts of a phrase that the base lacks."""
    unneeded: Collection[str] = ()
    """The names of the providers that are not to be asked."""

    @cached_property
    def is_phrase(self) -> bool:
        """It is made of words. Its letters then say nothing that those do not."""
        return bool(_PHRASE.fullmatch(self.spelling))

    @cached_property
    def spelling(self) -> str:
        return fold(underscored(simplified(self.word)))[:LONGEST_WORD]


class WordBatch(NamedTuple):
    queries: Sequence[ClueQuery]
    space: Space
    rules: Rules
    monitor: Monitor
    joints: tuple[str, ...] = ()
    """As the `Language` has them."""

    def bags(self, words: Iterable[Weighted]) -> list[Bag | None]:
        """`Space.bag` of the words that are given for each query."""
        weights = map(self.space.weigh, words, [query.hidden for query in self.queries])
        return self.space.mix(list(weights), self.space.importance)


class Clue(NamedTuple):
    kind: "ClueKind"
    direction: Floats
    features: tuple[float, ...]
    """`FEATURES` numbers of about unit size that tell how far to trust it."""
    shares: tuple[Share, ...]


class ClueKind(NamedTuple):
    """Each kind has its own map and weights, which are stored under its name."""

    name: str
    evidence: Evidence
    correction: float = 1
    """A factor on its fitted weight. A hidden word's true vector was learned from its contexts, so
    the fit overrates them against what states the meaning outright."""
    kept: float = 1
    """The share of examples that keep it in fitting: a rare word has fewer relatives."""

    def clue(self, bag: Bag | None, *features: float, shares: Iterable[Share] = ()) -> list[Clue]:
        """The clue that `bag` gives, if any. Its coherence is the first feature."""
        if bag is None:
            return []
        padded = (bag.coherence, *features, *[0.0] * FEATURES)[:FEATURES]
        shares = tuple(shares) or (Share(self.evidence, 1.0, bag.words),)
        return [Clue(self, bag.direction, padded, shares)]


class ClueProvider(NamedTuple):
    name: str
    """Its key in `PROVIDER_VERSIONS`."""
    kinds: tuple[ClueKind, ...]
    find: Callable[[WordBatch], Iterable[list[Clue]]]
    """For each query, at most one clue of each kind. No query may affect another's clues."""
    reads_hits: bool = False


def find_clues(providers: Iterable[ClueProvider], batch: WordBatch) -> list[list[Clue]]:
    """The clues to each word of the batch, in fitting and in inference alike."""
    found: dict[ClueQuery, list[Clue]] = {query: [] for query in batch.queries}
    for provider in providers:
        queries = [query for query in found if provider.name not in query.unneeded]
        answers = provider.find(batch._replace(queries=queries)) if queries else ()
        for query, clues in zip(queries, answers, strict=True):
            batch.monitor.check()
            found[query] += clues
    return list(found.values())


def length_feature(word: str) -> float:
    """It levels off, since few base words are long enough to learn from."""
    return math.log1p(min(len(word), 14))


@lru_cache(maxsize=64)
def _parts(word: str, split: Callable[[str], list[str]]) -> list[str]:
    return split(word)


def _joined(tokens: list[str]) -> str:
    return "".join(tokens).replace("-", "").replace("_", "").replace("/", "").replace(".", "")
