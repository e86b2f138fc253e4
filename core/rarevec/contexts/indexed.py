"""A corpus together with its postings, which are made once and then kept in the cache."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.contexts.postings import POSTINGS_VERSION, Postings, write_postings
from rarevec.corpus.encoded import Corpus, CorpusView
from rarevec.corpus.languages import in_one_language, without_other_languages
from rarevec.corpus.wrapping import unwrapped, with_lines_joined
from rarevec.files.cache import (
    cache_entry,
    fingerprint,
    finish_entry,
    load_entry,
    read_entry,
    store_folder,
)
from rarevec.files.housekeeping import Origin
from rarevec.files.writing import remove_whole
from rarevec.monitor import Monitor, part
from rarevec.vectors.arrays import Ids


@dataclass(frozen=True, eq=False)
class DistinctText(CorpusView):
    """A corpus in which line ends stand for the repeated text. It has the same words."""

    postings: Postings = field(repr=False)

    def read_ids(self, start: int, stop: int) -> Ids:
        return self.postings.read_ids(start, stop, only_distinct=True)


@dataclass(frozen=True, eq=False)
class IndexedCorpus(CorpusView):
    """`whole` is the encoded corpus. Words in capitals that are set apart come after its words."""

    postings: Postings = field(repr=False)

    def read_ids(self, start: int, stop: int) -> Ids:
        return self.postings.read_ids(start, stop)

    @cached_property
    def distinct(self) -> DistinctText:
        counts, digest = self.postings.distinct_counts, fingerprint(self.digest, POSTINGS_VERSION)
        return DistinctText.over(self, counts=counts, digest=digest, postings=self.postings)

    @property
    def in_capitals(self) -> frozenset[str]:
        """The words that are set apart."""
        return frozenset(self.words[len(self.whole.words) :])

    def with_capitals_apart(self, ids: Sequence[int]) -> Self:
        """Where one of these words is written in capitals, such as "WHO", it is another word."""
        if not ids:
            return self
        postings = self.postings.with_capitals_apart(ids)
        return self.over(
            self.whole,
            words=(*self.words, *(self.words[token].upper() for token in ids)),
            counts=postings.counts,
            digest=fingerprint(self.digest, list(ids)),
            postings=postings,
        )


def indexed(corpus: Corpus, monitor: Monitor) -> IndexedCorpus:
    if isinstance(corpus, IndexedCorpus):
        return corpus
    entry = cache_entry(
        "postings", fingerprint(POSTINGS_VERSION, corpus.folder.name, corpus.digest)
    )

    def load(folder: Path) -> Postings:
        read_entry(folder, monitor)  # The kernels index by the ids unchecked.
        return Postings.open(folder)

    def write(folder: Path) -> None:
        write_postings(corpus, folder, monitor)
        finish_entry(folder, [], {}, [])

    if (postings := load_entry(entry, load)) is None:
        origin = Origin.read(corpus.folder)
        postings = store_folder(entry, origin, write, lambda _: Postings.open(entry))
        if not origin:  # A corpus that has left the cache may be of a deleted text.
            remove_whole(entry)
    return IndexedCorpus.over(corpus, postings=postings)


def indexed_prose(corpus: Corpus, monitor: Monitor) -> IndexedCorpus:
    """The text to learn from: without other languages, and with its wrapped lines joined.

    A corpus that is indexed already is taken to be that.
    """
    if isinstance(corpus, IndexedCorpus):
        return corpus
    with part(monitor) as whole:
        entry = FindingsEntry(
            "postings",
            corpus,
            ("layout", POSTINGS_VERSION),
            lambda found: _Layout(*found.records["layout"]),
        )
        layout = entry.load_or_make(partial(_examine, corpus, part(whole, 0.6)), whole)
        corpus = without_other_languages(corpus, whole) if layout.is_mixed else corpus
        corpus = with_lines_joined(corpus, whole) if layout.is_wrapped else corpus
        return indexed(corpus, part(whole, 0.4))


@dataclass(frozen=True)
class _Layout:
    is_mixed: bool
    is_wrapped: bool


def _examine(corpus: Corpus, monitor: Monitor) -> Findings:
    with part(monitor) as whole:
        own_text = in_one_language(corpus, part(whole, 0.5))
        is_wrapped = unwrapped(own_text, part(whole, 0.5)) is not own_text
    return Findings({}, {"layout": (own_text is not corpus, is_wrapped)})
