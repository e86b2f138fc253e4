"""Clues from search results: titles, contexts, and the definitions and synonyms among them."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from rarevec.inference.clue import Clue, Kind
from rarevec.inference.space import Bag, Space
from rarevec.search.source import Hit
from rarevec.text.language import Language
from rarevec.text.words import parts

_MOST_PASSAGES = 30
_MOST_DEFINITIONS = 8
_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]\s*$")
# "Otter - Wikipedia" and "水獭_百度百科" name the word as much as "Otter" does.
_SITE = re.compile(r"\s+[-–—|]\s.*|_(?=[^\x00-\x7f]).*")
_NAME_SEPARATOR = re.compile(r"[,;，；]")

_NEARNESS = tuple(1 / (1 + distance / 5) for distance in range(31))
"""The weight of a word by its distance. Words further off than this reaches do not count."""

Weighted = list[tuple[str, float]]


class Reading:
    """What one hit says about `word`. Each part is worked out only when it is needed."""

    def __init__(self, word: str, hit: Hit, language: Language) -> None:
        self.hit = hit
        self._language = language
        self._own = parts(language.segment(word))
        self._key = "".join(self._own)

    @cached_property
    def title(self) -> list[str]:
        return self._language.tokenize(self.hit.title)

    @property
    def is_noisy(self) -> bool:
        """The title is about the page. Its snippet, or a name that it gives, may still be good."""
        return not self._language.noise_words.isdisjoint(self.title)

    @cached_property
    def other_names(self) -> list[list[str]] | None:
        """If the title is the word, or a list of names that holds it: the rest of the list."""
        if self._key not in "".join(self.title).replace("-", "").replace("_", ""):
            return None
        names = _NAME_SEPARATOR.split(_QUALIFIER.sub("", self._heading))
        others = [name for name in names if self._joined(name) != self._key]
        return list(map(self._language.tokenize, others)) if len(others) < len(names) else None

    @cached_property
    def passages(self) -> list[list[str]]:
        return [self._language.tokenize(line) for line in self.hit.snippet.split("\n")]

    @cached_property
    def context(self) -> Weighted:
        """The words of each passage, weighted by nearness to the word."""
        weighted: Weighted = []
        for tokens in self.passages:
            place = self._place(tokens)
            weighted += zip(tokens[: max(place, 0)][::-1], _NEARNESS[1:], strict=False)
            weighted += zip(tokens[place + 1 :], _NEARNESS[1:], strict=False)
        return weighted

    @cached_property
    def is_qualified(self) -> bool:
        """A title such as "Mercury (film)" is about a lesser meaning than "Mercury" is."""
        return bool(_QUALIFIER.search(self._heading))

    @property
    def _heading(self) -> str:
        return _SITE.sub("", self.hit.title) if "://" in self.hit.location else self.hit.title

    def _joined(self, name: str) -> str:
        return "".join(parts(self._language.normalise(name)))

    def _place(self, tokens: list[str]) -> int:
        forms = {*self._own[:1], "-".join(self._own), "_".join(self._own)}
        return next((at for at, token in enumerate(tokens) if token in forms), -1)


def text_clues(readings: Sequence[Reading], space: Space, hidden: frozenset[int]) -> list[Clue]:
    naming = [reading for reading in readings if reading.other_names is not None]
    others = [each for each in readings if each.other_names is None and not each.is_noisy]
    read = list(_up_to_most_passages(readings))

    contexts = space.bag((pair for reading in read for pair in reading.context), hidden)
    titles = space.bag((pair for reading in others for pair in _shared(reading.title)), hidden)
    return [
        *Clue.of(Kind.CONTEXTS, contexts, math.log1p(len(read)), _log_size(contexts)),
        *Clue.of(Kind.TITLES, titles, math.log1p(len(others)), _log_size(titles)),
        *_definition_clues(naming[:_MOST_DEFINITIONS], space, hidden),
    ]


def definition_words(text: str, language: Language) -> Weighted:
    return _shared_by_position(language.tokenize(text))


def _definition_clues(naming: list[Reading], space: Space, hidden: frozenset[int]) -> list[Clue]:
    defining: Weighted = []
    synonyms: Weighted = []
    for reading in naming:
        weight = 0.3 if reading.is_qualified else 1.0
        defining += [(t, weight * w) for t, w in _shared_by_position(reading.passages[0])]
        names = reading.other_names or []
        synonyms += [(t, w / len(names) ** 0.5) for name in names for t, w in _shared(name)]
    definition, synonym = space.bag(defining, hidden), space.bag(synonyms, hidden)
    count = math.log1p(len(naming))
    return [
        *Clue.of(Kind.DEFINITION, definition, count, _log_size(definition)),
        *Clue.of(Kind.SYNONYMS, synonym, count, _log_size(synonym)),
    ]


def _up_to_most_passages(readings: Sequence[Reading]) -> Iterator[Reading]:
    passages = 0
    for reading in readings:
        if passages >= _MOST_PASSAGES:
            return
        passages += reading.hit.snippet.count("\n") + 1
        yield reading


def _shared(tokens: list[str]) -> Weighted:
    """One unit of weight, shared among `tokens`."""
    return [(token, 1 / len(tokens)) for token in tokens]


def _shared_by_position(tokens: list[str]) -> Weighted:
    """The same, with more for the first words: a definition starts with what the thing is."""
    weights = [1 / (1 + at / 10) for at in range(len(tokens))]
    total = sum(weights) ** 0.5 * 2
    return [(token, weight / total) for token, weight in zip(tokens, weights, strict=True)]


def _log_size(bag: Bag | None) -> float:
    return math.log(bag.size) / 2 if bag else 0.0
