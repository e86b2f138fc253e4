"""The places of each word of a corpus, on disk, with the text in a form that is quick to look into.

A use is *distinct* if no earlier one has its surroundings.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from rarevec.contexts.packing import CAPITALS, FLAGS_SHIFT, ID_BITS, MARKS_KEPT, REPEAT
from rarevec.contexts.repeats import BLOCK, signed_weights
from rarevec.corpus.encoded import Corpus, read_marks
from rarevec.errors import FileError
from rarevec.files.snapshot import Snapshot
from rarevec.monitor import Monitor, part
from rarevec.vectors.arrays import Floats, Ids, Longs, Mask

Item = TypeVar("Item", bound=np.generic)

POSTINGS_VERSION = 1

_PACKED, _WEIGHTS, _PLACES, _BOUNDS = "packed.i32", "weights.f32", "places.u32", "bounds.i64"
_MOST_PLACES = 1 << 32
_PLACES_SORTED_AT_ONCE = 1 << 25
_STAGE = "Indexing the words"


class Uses(NamedTuple):
    """Distinct uses of a word or a phrase."""

    tokens: tuple[int, ...]
    places: Longs
    """Those of its first token, in order. They may be a sample."""
    total: int
    """How many there are in all."""


NO_USES = Uses((), np.zeros(0, np.int64), 0)


@dataclass(frozen=True, eq=False)
class Postings:
    """A pickled copy opens the same files.

    Each word has four lists of places in a row: repeated and distinct uses in small letters, then
    distinct and repeated ones in capitals. So all that is ever asked for is one stretch of them.
    """

    files: Snapshot
    spans: Longs
    """For each id, where its uses begin, where the distinct ones begin and end, and its end."""
    middles: Longs
    """For each id of the encoded corpus, where its uses in capitals begin."""
    in_capitals: Ids
    """What each of those ids becomes in capitals."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        bounds = np.fromfile(folder / _BOUNDS, np.int64)
        spans = np.column_stack([bounds[:-1:4], bounds[1::4], bounds[3::4], bounds[4::4]])
        files = Snapshot(folder, [_PACKED, _WEIGHTS, _PLACES])
        return cls(files, spans, bounds[2::4].copy(), np.arange(len(spans), dtype=np.int32))

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "packed"}

    def with_capitals_apart(self, ids: Sequence[int]) -> Self:
        """The uses in capitals of each of these `ids` get an id of their own, after all others."""
        ids = list(ids)
        spans, in_capitals = np.vstack([self.spans, self.spans[ids]]), self.in_capitals.copy()
        in_capitals[ids] = len(self.spans) + np.arange(len(ids))
        spans[ids, 2:] = spans[len(self.spans) :, :2] = self.middles[ids, None]
        return replace(self, spans=spans, in_capitals=in_capitals)

    @property
    def counts(self) -> Longs:
        return self.spans[:, 3] - self.spans[:, 0]

    @property
    def distinct_counts(self) -> Longs:
        return self.spans[:, 2] - self.spans[:, 1]

    @property
    def has_small_letters(self) -> Mask:
        """For each id of the encoded corpus, whether some use of it is not in capitals."""
        return self.middles > self.spans[: len(self.middles), 1]

    @cached_property
    def packed(self) -> Ids:
        """The whole text, mapped into memory."""
        return self.files.mapped(_PACKED, np.int32)

    def read_ids(self, start: int, stop: int, *, only_distinct: bool = False) -> Ids:
        """As `Corpus.read_ids`. With `only_distinct`, repeated text is -1 too."""
        packed = self.files.fill(_PACKED, start, np.full(stop - start, -1, np.int32))
        ids: Ids = packed & ID_BITS
        if len(self.spans) > len(self.in_capitals):
            places = np.flatnonzero((packed & CAPITALS > 0) & (packed >= 0))
            ids[places] = self.in_capitals[ids[places]]
        ids[packed & REPEAT > 0 if only_distinct else packed < 0] = -1
        return ids

    def read_weights(self, start: int, stop: int) -> Floats:
        """For each place, 1 ÷ the number of places with its surroundings.

        A word's weights add up to its distinct uses, whichever copy of a passage comes first.
        """
        return self.files.fill(_WEIGHTS, start, np.zeros(stop - start, np.float32))

    def weights_at(self, places: Longs) -> Floats:
        return self.files.mapped(_WEIGHTS, np.float32)[places]

    def places(
        self, tokens: Sequence[int], *, may_pause: bool = False, only_distinct: bool = False
    ) -> Longs:
        """Where these tokens follow one another, in order. A *pause* is punctuation."""
        from rarevec.contexts.kernels import matching

        spans = self.spans[list(tokens)][:, [1, 2] if only_distinct else [0, 3]].tolist()
        rarest = min(range(len(spans)), key=lambda at: spans[at][1] - spans[at][0])
        start, stop = spans[rarest]
        places = self.files.fill(_PLACES, start, np.empty(stop - start, np.uint32)).astype(np.int64)
        if len(tokens) > 1:
            wanted, forbidden = np.array(tokens, np.int64), REPEAT * only_distinct
            places -= rarest
            places = matching(self.packed, self.in_capitals, places, wanted, forbidden, may_pause)
        places.sort()
        return places

    def sample(self, tokens: Sequence[int], most: int) -> list[Uses]:
        """For each of these single tokens, at most so many of its distinct uses, at even steps."""
        places, found = self.files.mapped(_PLACES, np.uint32), []
        for token, (start, stop) in zip(
            tokens, self.spans[list(tokens), 1:3].tolist(), strict=True
        ):
            sampled = evenly(places[start:stop], most).astype(np.int64)
            sampled.sort()
            found.append(Uses((token,), sampled, stop - start))
        return found


def evenly(items: NDArray[Item], most: int) -> NDArray[Item]:
    """All of them, or else `most` at even steps."""
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]


def write_postings(corpus: Corpus, folder: Path, monitor: Monitor) -> None:
    from rarevec.contexts.kernels import sort_places

    if corpus.length > _MOST_PLACES or len(corpus.words) > ID_BITS:
        limits = f"{_MOST_PLACES:,} words, or {ID_BITS:,} distinct ones"
        raise FileError(corpus.files.paths[0], f"it has more than {limits}. Use a part of it.")
    with part(monitor) as whole:
        counts = _write_text(corpus, folder, part(whole, 0.8))
        bounds = np.append(0, counts.cumsum())
        (folder / _BOUNDS).write_bytes(bounds.data)
        # Memory holds a stretch of the lists, for each of which the text is read once.
        firsts, sorting = range(0, bounds[-1], _PLACES_SORTED_AT_ONCE), part(whole, 0.2)
        with (folder / _PLACES).open("wb") as out:
            for first in sorting.track(firsts, _STAGE):
                places = np.empty(min(_PLACES_SORTED_AT_ONCE, bounds[-1] - first), np.uint32)
                ends = bounds[:-1].copy()
                for start in range(0, corpus.length, BLOCK):
                    monitor.check()
                    packed = np.fromfile(folder / _PACKED, np.int32, BLOCK, offset=4 * start)
                    sort_places(packed, start, ends, places, first)
                out.write(places.data)


def _write_text(corpus: Corpus, folder: Path, monitor: Monitor) -> Longs:
    """Returns the length of each of the four lists of each word."""
    from rarevec.contexts.kernels import sort_places

    counts, start = np.zeros(4 * len(corpus.words), np.int64), 0
    with (folder / _PACKED).open("wb") as text, (folder / _WEIGHTS).open("wb") as weights:
        for signed in signed_weights(corpus, monitor):
            span = start, start + len(signed)
            flags = (read_marks(corpus, *span) & MARKS_KEPT).astype(np.int32) << FLAGS_SHIFT
            flags[signed < 0] |= REPEAT
            packed = corpus.read_ids(*span) | flags
            sort_places(packed, start, counts, np.empty(0, np.uint32), 0)
            text.write(packed.data)
            weights.write(np.abs(signed).data)
            start += len(signed)
    return counts
