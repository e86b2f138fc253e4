"""A corpus's text as it was written, kept beside its token ids: to quote, and to find terms in."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rarevec.files.snapshot import Snapshot
from rarevec.monitor import Monitor
from rarevec.text.language import Language
from rarevec.text.words import WRITTEN_WORD, join_broken_words
from rarevec.vectors.arrays import Bytes, Ids, Longs

PIECE_END = "\x1e"
"""Parts a long line into pieces, each of which is quick to find a use in."""

_TEXT, _PIECES, _MARKS = "text.utf8", "pieces.i64", "marks.u8"
_TITLES, _DOCUMENTS = "titles.jsonl", "documents.i64"
TEXT_FILES = _TEXT, _PIECES, _MARKS, _TITLES, _DOCUMENTS
_LONGEST_WHOLE_LINE = 3000
_PIECE = re.compile(r".{1,1500}[^ 。]*[ 。]?")
_CHARACTERS_AROUND = 160
_BLOCK_SIZE = 1 << 18


class Quotation(NamedTuple):
    """One use of a word, with the text on each side of it in its line.

    Attributes:
        before: The text before it.
        word: The word, as it is written there.
        after: The text after it.
        title: That of its document.
        file: The name of its file.

    Example:
        >>> rarevec.Quotation("An ", "otter", " swims.", "", "notes.txt").text
        'An otter swims.'
    """

    before: str
    word: str
    after: str
    title: str
    file: str

    @property
    def text(self) -> str:
        """The whole passage."""
        return self.before + self.word + self.after


def in_pieces(text: str) -> str:
    """`text` as it is stored. It has the same tokens, and no language's rules remove a break."""
    lines = join_broken_words(text).replace("\u00ad", "").split("\n")
    return "\n".join(
        line if len(line) <= _LONGEST_WHOLE_LINE else PIECE_END.join(_PIECE.findall(line))
        for line in lines
    )


class TextWriter:
    """Writes the text, each id's marks, and two tables that lead from an id's place to the text.

    A row of `_PIECES` has the place at which the words of a line or of a piece end, that at which
    the next begin, and the byte between them. A row of `_DOCUMENTS` has the bytes at which a
    document's text and its title begin.
    """

    def __init__(self, folder: Path, files: ExitStack) -> None:
        self._text, self._pieces, self._marks, self._titles, self._documents = (
            files.enter_context((folder / name).open("wb")) for name in TEXT_FILES
        )
        self._unmarked: list[bytes] = []
        self._size = self._marked = self._titles_size = 0

    def begin_document(self, title: str, file: str) -> None:
        self._documents.write(np.array([self._size, self._titles_size], np.int64).data)
        self._titles_size += self._titles.write(json.dumps([title, file]).encode() + b"\n")

    def write(self, text: str) -> None:
        self._unmarked.append(text.encode())
        self._size += self._text.write(self._unmarked[-1])

    def mark(self, start: int, ids: Ids, breaks: Longs, marks: Bytes) -> None:
        """Take the encoding of all that was written since the last call. It is at `start`."""
        self._marks.write(marks.data)
        places = np.append(breaks, len(ids))
        ends = places - (np.append(0, ids)[places] < 0)
        data = np.frombuffer(b"".join(self._unmarked), np.uint8)
        found = np.flatnonzero((data == ord("\n")) | (data == ord(PIECE_END)))
        offsets = self._marked + np.append(found, len(data))
        self._pieces.write(
            np.column_stack([start + ends, start + places, offsets]).astype(np.int64).data
        )
        self._unmarked, self._marked = [], self._size


def marks_in(files: Snapshot, start: int, stop: int) -> Bytes:
    return files.fill(_MARKS, start, np.zeros(stop - start, np.uint8))


class WrittenText:
    def __init__(self, files: Snapshot, language: Language) -> None:
        self._files, self._language = files, language
        pieces, documents = (
            files.fill(name, 0, np.empty(files.sizes[name] // 8, np.int64))
            for name in (_PIECES, _DOCUMENTS)
        )
        self._ends, self._places, self._offsets = np.pad(
            pieces.reshape(-1, 3), ((1, 0), (0, 0))
        ).T.copy()
        self._document_offsets, title_offsets = documents.reshape(-1, 2).T.copy()
        self._title_offsets = np.append(title_offsets, files.sizes[_TITLES])

    def blocks(self, stage: str, monitor: Monitor) -> Iterator[str]:
        """The whole text, in blocks of whole lines or pieces."""
        return self._blocks([0], stage, monitor)

    def document_blocks(self, stage: str, monitor: Monitor) -> Iterator[str]:
        """As `blocks`, but none has text of two documents."""
        return self._blocks(self._document_offsets.tolist(), stage, monitor)

    def _blocks(self, starts: list[int], stage: str, monitor: Monitor) -> Iterator[str]:
        size = int(self._offsets[-1])
        wanted = [at for span in pairwise([*starts, size]) for at in range(*span, _BLOCK_SIZE)]
        cuts = self._offsets[self._offsets.searchsorted(wanted)]
        for start, stop in monitor.track(list(pairwise([*cuts.tolist(), size])), stage):
            yield self._files.read(_TEXT, start, stop).decode().replace(PIECE_END, "")

    def document_starts(self) -> Longs:
        """The place of each document's first token id."""
        starts: Longs = self._places[
            self._offsets.searchsorted(self._document_offsets, "right") - 1
        ]
        return starts

    def sample(self, length: int, most: int) -> list[str]:
        """Up to `most` passages of `length` bytes, evenly spread over the whole text."""
        size = int(self._offsets[-1])
        starts = range(0, size, max(length, size // most))
        passages = (self._files.read(_TEXT, start, min(start + length, size)) for start in starts)
        return [" ".join(passage.decode(errors="ignore").split()) for passage in passages]

    def quote(self, places: Longs, tokens: Sequence[str]) -> list[Quotation]:
        """The uses of `tokens`, a word or the words of a phrase, that begin at these places."""
        ends = self._places.searchsorted(places, "right")
        first, starts = self._places[ends - 1], self._offsets[ends - 1]
        shares = (places - first + 0.5) / (self._ends[ends] - first)
        documents = self._document_offsets.searchsorted(starts, "right") - 1
        spans = zip(starts.tolist(), self._offsets[ends].tolist(), strict=True)
        pieces = [self._files.read(_TEXT, start, stop) for start, stop in spans]
        titles = {
            at: json.loads(self._files.read(_TITLES, *self._title_offsets[at : at + 2].tolist()))
            for at in set(documents.tolist())
        }
        return [
            Quotation(*self._split(piece.decode().split(), share, tokens), *titles[at])
            for piece, share, at in zip(pieces, shares.tolist(), documents.tolist(), strict=True)
        ]

    def _split(self, chunks: list[str], share: float, tokens: Sequence[str]) -> list[str]:
        """Cut a piece around the use that is nearest to this share of its length."""
        language, middle = self._language, int(share * len(chunks))
        capitals = tokens[0] if tokens[0].isupper() else ""
        tokens = list(map(language.normalise, tokens))

        def begins_use(at: int) -> bool:
            if capitals not in chunks[at] or tokens[0] not in language.normalise(chunks[at]):
                return False
            found = language.tokenize(" ".join(chunks[at : at + len(tokens)]))
            own = range(len(language.tokenize(chunks[at])) if len(tokens) > 1 else len(found))
            return any(found[first : first + len(tokens)] == tokens for first in own)

        at = next(filter(begins_use, _outwards(middle, len(chunks))), middle)
        before, rest = " ".join([*chunks[:at], ""]), " ".join(chunks[at:])
        start, stop = self._span(chunks[at], rest, tokens)
        before, after = before + rest[:start], rest[stop:]
        if len(before) > _CHARACTERS_AROUND:
            before = "…" + before[-_CHARACTERS_AROUND:].split(" ", 1)[-1]
        if len(after) > _CHARACTERS_AROUND:
            after = after[:_CHARACTERS_AROUND].rsplit(" ", 1)[0] + "…"
        return [before, rest[start:stop], after]

    def _span(self, chunk: str, rest: str, tokens: Sequence[str]) -> tuple[int, int]:
        """Where `tokens` stand in `rest`, which begins with the `chunk` that holds the first."""
        written = chunk if len(tokens) == 1 else rest
        normal = self._language.normalise(written)
        start = normal.find(tokens[0])
        last = normal.find(tokens[-1], start + len("".join(tokens[:-1])))
        if len(normal) == len(written) and min(start, last) >= 0:
            return start, last + len(tokens[-1])
        word = WRITTEN_WORD.search(chunk)  # A ligature or a loose accent has another length.
        return word.span() if word else (0, len(chunk))


def _outwards(middle: int, size: int) -> Iterator[int]:
    for distance in range(size):
        yield from (at for at in (middle - distance, middle + distance + 1) if 0 <= at < size)
