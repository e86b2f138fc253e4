"""A corpus as Solr's `text_en` would index it, kept on disk.

A *place* counts the stems before it in the whole corpus. As in Lucene, the index is written in
segments, so memory holds one of them and the vocabulary.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count, islice, pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from rarevec.corpus.encoded import Corpus, written_text
from rarevec.files.cache import (
    cache_entry,
    fingerprint,
    finish_entry,
    load_entry,
    read_entry,
    store_folder,
)
from rarevec.files.housekeeping import Origin
from rarevec.files.snapshot import Snapshot
from rarevec.files.writing import remove_whole
from rarevec.monitor import Monitor
from rarevec.terms.analyzer import standard_tokens, stem_spans, stems
from rarevec.text.word_index import WordIndex
from rarevec.text.words import HAN_RUN
from rarevec.vectors.arrays import Longs, Mask

TRIAL_VERSION = 1

_KEYS, _STRETCHES = "keys.i64", "stretches.i64"
_PLACE_BITS = 34
"""The lower bits of a key. Those above hold the number of the stem."""
_SEGMENT = 1 << 21
"""Keys that are sorted at once: 16 MB."""
_BATCH = 1 << 20
"""Characters that are encoded at once."""
_STRETCH = re.compile(r"\S.{0,1000}\S*", re.DOTALL)
"""So much text is read again to find a word in it."""
_SEMICOLON_IN_NUMBER = re.compile(r";(?<=\d;)(?=\d)")
_OTHER_SEMICOLON = "\N{GREEK QUESTION MARK}"


class _Stretch(NamedTuple):
    """Where some text is. Its row in the file has its first place before these."""

    document: int
    start: int
    stop: int
    """The bytes of its block in the stored text."""
    offset: int
    """Its first character in that block, without the block's leading space."""


class Counts(NamedTuple):
    documents: Longs
    """In order."""
    uses: Longs


@dataclass(frozen=True, eq=False)
class TrialIndex:
    corpus: Corpus
    numbers: WordIndex
    """Of the stems."""
    segments: list[Longs]
    """The sorted keys of each."""
    stretches: Longs

    @cached_property
    def starts(self) -> Longs:
        """The first place of each document, and then the end."""
        first_rows = self.stretches[:, 1].searchsorted(np.arange(self.corpus.documents + 1))
        starts: Longs = np.append(self.stretches[:, 0], sum(map(len, self.segments)))[first_rows]
        return starts

    def places(self, stem: str, start: int = 0, stop: int = (1 << _PLACE_BITS) - 1) -> Longs:
        """Those from `start` to `stop`, in order."""
        if (number := self.numbers.row(stem)) is None:
            return np.zeros(0, np.int64)
        ends = np.array([start, stop]) + (number << _PLACE_BITS)
        keys = np.concatenate([own[slice(*own.searchsorted(ends))] for own in self.segments])
        return keys - (number << _PLACE_BITS)

    def counts(self, *phrase: str) -> Counts:
        """Of the uses of a stem, or of several in a row."""
        starts = (self.places(stem) - distance for distance, stem in enumerate(phrase))
        places, *others = sorted(starts, key=len)
        for other in others:
            places = places[is_among(places, other)]
        if len(places) > len(self.starts):  # The shorter list is looked up in the longer.
            ends = np.maximum(self.starts[1:] - len(phrase) + 1, self.starts[:-1])
            uses = places.searchsorted(ends) - places.searchsorted(self.starts[:-1])
            return Counts(np.flatnonzero(uses), uses[uses > 0])
        documents = self.starts.searchsorted(places, "right") - 1
        is_within = places + len(phrase) <= self.starts[documents + 1]
        return Counts(*np.unique(documents[is_within], return_counts=True))

    def locate(self, place: int) -> tuple[str, int, str]:
        """The block of text that has this place, the character where its word begins, its page."""
        row = bisect_right(self.stretches[:, 0], place) - 1
        first, _, start, stop, offset = self.stretches[row].tolist()
        text = (written := written_text(self.corpus)).read(start, stop).lstrip()
        starts = (begins for _, begins, _ in stem_spans(text, offset))
        return text, next(islice(starts, place - first, None), offset), written.place_at(start)


def is_among(values: Longs, ordered: Longs) -> Mask:
    """As `np.isin`, without sorting."""
    found: Mask = ordered.searchsorted(values) < ordered.searchsorted(values, "right")
    return found


def trial_index(corpus: Corpus, monitor: Monitor) -> TrialIndex:
    """From the cache, or else made and stored there."""
    entry = cache_entry("postings", fingerprint("trial", TRIAL_VERSION, corpus.folder.name))

    def load(folder: Path) -> TrialIndex:
        words, summary = read_entry(folder, monitor)
        files = Snapshot(folder, [_KEYS, _STRETCHES])
        keys, stretches = (files.mapped(name, np.int64) for name in (_KEYS, _STRETCHES))
        segments = [keys[start:stop] for start, stop in pairwise(summary["bounds"])]
        return TrialIndex(corpus, WordIndex(tuple(words)), segments, stretches.reshape(-1, 5))

    if (index := load_entry(entry, load)) is None:
        origin = Origin.read(corpus.folder)
        index = store_folder(entry, origin, partial(_write, corpus, monitor), lambda _: load(entry))
        if not origin:  # A corpus that has left the cache may be of a deleted text.
            remove_whole(entry)
    return index


def _write(corpus: Corpus, monitor: Monitor, folder: Path) -> None:
    from rarevec.corpus.encoder import Chunker, Encoder

    chunker, encoder = Chunker(), Encoder(_split)
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    # The number of each token's stem. A stop word has -1, and so has a line end, whose id is -1.
    of_tokens = np.full(1, -1)
    bounds, waiting, length = [0], list[Longs](), 0
    with (folder / _KEYS).open("wb") as keys, (folder / _STRETCHES).open("wb") as table:
        for texts, stretches in _batches(corpus, monitor):
            ids, breaks, _ = encoder.encode(chunker.cut(_prepared("".join(texts))))
            fresh = [*islice(reversed(encoder.ids), len(encoder.ids) + 1 - len(of_tokens))][::-1]
            stemmed = [numbers[own[0]] if own else -1 for own in map(stems, fresh)]
            of_tokens = np.append(of_tokens[:-1], [*stemmed, -1])
            found = of_tokens[ids]
            places = length + np.append(0, (found >= 0).cumsum())
            firsts = places[np.append(0, breaks)[:-1]]
            table.write(np.column_stack([firsts, np.array(stretches)]).astype(np.int64).tobytes())
            waiting.append((found << _PLACE_BITS | places[:-1])[found >= 0])
            length = int(places[-1])
            if length - bounds[-1] >= _SEGMENT:
                _write_segment(waiting, keys)
                bounds.append(length)
        _write_segment(waiting, keys)
    finish_entry(folder, list(numbers), {"bounds": [*bounds, length]}, [])


def _prepared(text: str) -> str:
    """For the `Chunker`, which would cut at any semicolon, and keep a sentence of Chinese whole."""
    text = _SEMICOLON_IN_NUMBER.sub(_OTHER_SEMICOLON, text)
    return HAN_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)


def _split(chunk: str) -> list[str]:
    return standard_tokens(chunk.lower().replace(_OTHER_SEMICOLON, ";"))


def _write_segment(waiting: list[Longs], file: BinaryIO) -> None:
    """Leaves `waiting` empty."""
    if waiting:
        file.write(np.sort(np.concatenate(waiting)).data)
        waiting.clear()


def _batches(corpus: Corpus, monitor: Monitor) -> Iterator[tuple[list[str], list[_Stretch]]]:
    """Each stretch as one line, and where it is."""
    texts, stretches = list[str](), list[_Stretch]()
    document, start, size = -1, 0, 0
    for _, block, stop in written_text(corpus).documents("Indexing for the trial", monitor):
        document += not block.continues
        for found in _STRETCH.finditer(block.text.lstrip()):
            texts.append(found[0].replace("\n", " ") + "\n")
            stretches.append(_Stretch(document, start, stop, found.start()))
        start, size = stop, size + len(block.text)
        if size >= _BATCH and texts:
            yield texts, stretches
            texts, stretches, size = [], [], 0
    if texts:
        yield texts, stretches
