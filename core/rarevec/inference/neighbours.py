"""One word under every method, and the words around each of its vectors."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

import numpy as np

from rarevec.inference.fused.parts import unknown_parts
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.result import Inference, overlay
from rarevec.inference.settings import Edits, Method
from rarevec.model.inflections import Inflections
from rarevec.model.language_pack import language_pack, load_starter
from rarevec.model.model import as_model
from rarevec.model.space import occurrences
from rarevec.monitor import Monitor
from rarevec.search.passages import passages_with
from rarevec.search.source import Hit, LocalSource
from rarevec.vectors.arrays import Floats, project, top, unit
from rarevec.vectors.table import Vectors, plain_words, repeating_rows, replaced_rows, row_lengths

_USUAL_COUNT = 10
_WIDENING = 4
_COSINES_AT_ONCE = 1 << 23


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    word: str
    nearest: list[tuple[str, float]]
    points: Floats = field(repr=False)
    """The word and then its nearest, in two dimensions that show the share `kept` of the spread."""
    kept: float


@dataclass(frozen=True)
class NeighbourLimits:
    own_only: bool = False
    """Only the words that the corpora use."""
    min_count: int = 0
    """The fewest uses: in the corpora if `own_only`, and otherwise in them and the base's text."""
    with_inflections: bool = False
    """Also the word's own forms, the phrases that contain it, and every form of a neighbour."""


class NeighbourFinder:
    """The nearest words in a base with results over it. One product serves many words."""

    def __init__(
        self,
        base: Vectors,
        inferences: Iterable[Inference] = (),
        limits: NeighbourLimits = NeighbourLimits(),
        count: Callable[[str], int | None] = lambda _: None,
        monitor: Monitor | None = None,
        language: str | None = None,
        *,
        translates: bool = False,
    ) -> None:
        """`count` gives a word's uses in the corpora.

        One that `translates` is asked about words of another language, so a word of the base that
        is spelled the same is a neighbour like any other.
        """
        self._translates = translates
        self._table = table = overlay(base, inferences)
        self._words = plain_words(base) + table.added.words
        self._is_allowed = np.ones(len(self._words), bool)
        self._inflections = None if limits.with_inflections else Inflections(language, base)
        if limits.own_only or limits.min_count:
            words = (monitor or Monitor()).track(self._words, "Limiting the neighbours", "words")
            uses = np.fromiter((count(word) or 0 for word in words), np.int64)
            if not limits.own_only:
                seen = occurrences(base)
                rows = map(base.find, table.added)
                uses += np.append(seen, [0 if row is None else seen[row] for row in rows]).astype(
                    int
                )
            self._is_allowed = uses >= max(limits.min_count, limits.own_only)
        self._is_allowed[replaced_rows(table) + repeating_rows(base)] = False
        self._sizes = np.append(row_lengths(base), row_lengths(table.added))

    def nearest(
        self, vectors: Mapping[str, Floats], count: int, monitor: Monitor
    ) -> dict[str, list[tuple[str, float]]]:
        """For each word with this vector, the `count` other words with the highest cosines."""
        words, step = list(vectors), max(_COSINES_AT_ONCE // len(self._words), 1)
        found, (base, added) = {}, (self._table.base, self._table.added)
        for start in range(0, len(words), step):
            monitor.report("Finding neighbours", start, len(words), "words")
            some = words[start : start + step]
            queries = unit(np.array([vectors[word] for word in some], np.float32))
            cosines = np.hstack([queries @ base.matrix.T, queries @ added.matrix.T]) / self._sizes
            cosines[:, ~self._is_allowed] = -np.inf
            for word, own in zip(some, cosines, strict=True):
                left_out = "" if self._translates else word
                own[self._row(left_out)] = -np.inf
                found[word] = self._best(left_out, own, count)
        return found

    def nearest_words(self, results: Iterable[Inference], monitor: Monitor) -> dict[str, list[str]]:
        """Ten for each result, or none if it has no vector."""
        given = {each.word: each.vector for each in results}
        vectors = {word: vector for word, vector in given.items() if vector is not None}
        found = self.nearest(vectors, _USUAL_COUNT, monitor)
        return {word: [other for other, _ in found.get(word, ())] for word in given}

    def neighbourhood(self, inference: Inference, count: int) -> Neighbourhood | None:
        if (vector := inference.vector) is None:
            return None
        nearest = self.nearest({inference.word: vector}, count, Monitor())[inference.word]
        vectors = np.array([vector, *(self._table[word] for word, _ in nearest)])
        return Neighbourhood(inference.word, nearest, *project(vectors))

    def _best(self, word: str, cosines: Floats, count: int) -> list[tuple[str, float]]:
        """It looks further down as long as too many of the nearest are left out."""
        size = count
        while True:
            size *= _WIDENING
            rows = [row for row in top(cosines, size).tolist() if cosines[row] > -np.inf]
            near = {self._words[row]: float(cosines[row]) for row in rows}
            kept = self._inflections.informative(word, near) if self._inflections else near
            best = [(other, near[other]) for other in islice(kept, count)]
            if len(best) == count or len(rows) < size:
                return best

    def _row(self, word: str) -> list[int]:
        """The word's own, if it has one."""
        base, added = self._table.base, self._table.added
        row = (
            len(base) + at if (at := added.key_to_index.get(word)) is not None else base.find(word)
        )
        return [] if row is None else [row]


def base_finder(base: Vectors, language: str | None, *, with_inflections: bool) -> NeighbourFinder:
    """For the base alone, however seldom a word is used."""
    limits = NeighbourLimits(with_inflections=with_inflections)
    return NeighbourFinder(base, limits=limits, language=language)


def english_finder(base: Vectors, *, with_inflections: bool) -> NeighbourFinder | None:
    """For the nearest English words, if `base` is the starter of another language."""
    model = as_model(base)
    pack = language_pack(model.language)
    return _english_finder(with_inflections) if pack.is_packed_starter(model) else None


@cache
def _english_finder(with_inflections: bool) -> NeighbourFinder:
    limits = NeighbourLimits(with_inflections=with_inflections)
    return NeighbourFinder(load_starter(), limits=limits, translates=True)


def nearest_in_base(
    results: Iterable[Inference],
    base: Vectors,
    limits: NeighbourLimits,
    language: str | None,
    monitor: Monitor,
) -> dict[str, list[str]]:
    """The words that were nearest to these before their vectors changed."""
    originals = [replace(each, vector=base.get(each.word)) for each in results]
    if not originals:
        return {}
    return base_finder(base, language, with_inflections=limits.with_inflections).nearest_words(
        originals, monitor
    )


def infer_otherwise(
    inferrer: Inferrer, earlier: Inference, method: Method, edits: Edits, monitor: Monitor
) -> Inference:
    """Infer a word again by another method, without sending anything off this computer.

    Any source that is not known to be local is stood in for by its hits in `earlier`.
    """
    parts = unknown_parts(earlier.word, inferrer.model.space(monitor))
    searched = [] if inferrer.settings.method.is_papers else parts
    sources = [
        source if isinstance(source, LocalSource) else _Recording(source.name, earlier, searched)
        for source in inferrer.sources
    ]
    settings = replace(inferrer.settings, method=method, refine=True)
    again = inferrer.varied(sources=sources, settings=settings)
    return again.infer(earlier.word, edits=edits, monitor=monitor)


@dataclass
class _Recording:
    name: str
    earlier: Inference
    parts: list[str]
    """The parts of a phrase whose own hits are among the earlier ones."""

    def search(self, word: str, limit: int, monitor: Monitor) -> list[Hit]:
        """A hit does not record its query, so that is told from the words that it holds."""
        hits = [read.hit for read in self.earlier.hits if read.hit.source == self.name]
        if word != self.earlier.word:
            return [hit for hit in hits if word in self.parts and _holds(hit, word)][:limit]
        of_parts = {hit for hit in hits if any(_holds(hit, part) for part in self.parts)}
        return [hit for hit in hits if hit not in of_parts or _holds(hit, word)][:limit]


def _holds(hit: Hit, word: str) -> bool:
    return bool(passages_with(word, [hit.title, hit.snippet]))
