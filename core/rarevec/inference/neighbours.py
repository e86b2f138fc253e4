"""One word under every method, and the words around each of its vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from rarevec.inference.fused.parts import unknown_parts
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.model import Model
from rarevec.inference.result import Inference, Status, overlay
from rarevec.inference.settings import Edits, Method
from rarevec.monitor import Monitor
from rarevec.search.passages import passages_with
from rarevec.search.source import Hit, LocalSource
from rarevec.vectors.arrays import Floats, project
from rarevec.vectors.table import Vectors


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    word: str
    nearest: list[tuple[str, float]]
    points: Floats = field(repr=False)
    """The word and then its nearest, in two dimensions that show the share `kept` of the spread."""
    kept: float


def neighbourhood(
    inference: Inference, base: Vectors, count: int, others: Iterable[Inference] = ()
) -> Neighbourhood | None:
    """The `count` words of the base and of `others` that are nearest to an inferred vector."""
    if inference.vector is None:
        return None
    table = overlay(base, [*others, inference])
    nearest = table.most_similar(inference.word, count)
    vectors = np.array([inference.vector, *(table[word] for word, _ in nearest)])
    return Neighbourhood(inference.word, nearest, *project(vectors))


class Nearest(NamedTuple):
    words: Sequence[str] = ()
    in_base: Sequence[str] = ()
    """Those that a shifted word had before."""


def nearest_words(inference: Inference, base: Vectors, others: Iterable[Inference]) -> Nearest:
    if inference.vector is None:
        return Nearest()
    now = overlay(base, [*others, inference]).most_similar(inference.word)
    before = base.most_similar(inference.word) if inference.status == Status.SHIFTED else []
    return Nearest([word for word, _ in now], [word for word, _ in before])


def infer_otherwise(
    inferrer: Inferrer, earlier: Inference, method: Method, edits: Edits, monitor: Monitor
) -> Inference:
    """Infer a word again by another method, without sending anything off this computer.

    Any source that is not known to be local is stood in for by its hits in `earlier`.
    """
    parts = unknown_parts(earlier.word, Model.of(inferrer.base).space(monitor))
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
