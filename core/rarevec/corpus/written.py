"""A corpus's text as it was written, kept beside its token ids: to quote, and to find terms in."""

import io
import json
import re
import struct
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rarevec.corpus.document import Document, cite
from rarevec.files.snapshot import Snapshot
from rarevec.monitor import Monitor
from rarevec.text.language import Language
from rarevec.text.sentences import sentence_span
from rarevec.text.words import WRITTEN_WORD, join_broken_words, with_plain_spaces
from rarevec.vectors.arrays import Bytes, Ids, Longs

PIECE_END = "\x1e"
"""Parts a long line into pieces, each of which is quick to find a use in."""

_TEXT, _PIECES, _MARKS = "text.utf8", "pieces.i64", "marks.u8"
_TITLES, _DOCUMENTS = "titles.jsonl", "documents.i64"
_LABELS, _LABELLED = "labels.utf8", "labelled.i64"
TEXT_FILES = _TEXT, _PIECES, _MARKS, _TITLES, _DOCUMENTS, _LABELS, _LABELLED
_ROW = struct.Struct("=2q")
_LONGEST_WHOLE_LINE = 3000
_PIECE = re.compile(r".{1,1500}[^ 。]*[ 。]?")
_CHARACTERS_AROUND = 160
_CHUNKS_REMEMBERED = 1 << 14
"""With their tokens, while one batch of uses is quoted."""
_BLOCK_SIZE = 1 << 18


class Quotation(NamedTuple):
    """One use of a word, with the text on each side of it in its line.

    Attributes:
        before: The text before it.
        word: The word, as it is written there.
        after: The text after it.
        title: That of its document.
        file: The name of its file.
        place: Its page, slide or row there, such as "page 3", if the format has any.
        columns: In a comparison, the heading and the cell of each other column of its row.

    Example:
        >>> rarevec.Quotation("An ", "otter", " swims.", "", "notes.txt").text
        'An otter swims.'
    """

    before: str
    word: str
    after: str
    title: str
    file: str
    place: str = ""
    columns: tuple[tuple[str, str], ...] = ()

    @property
    def text(self) -> str:
        """The whole passage."""
        return self.before + self.word + self.after

    @property
    def location(self) -> str:
        """Its file and its place there."""
        return cite(self.file, self.place)

    @property
    def document(self) -> str:
        """Its title, or else its file and its place there."""
        return self.title or self.location

    @property
    def citation(self) -> str:
        """Its title, its file and its place there."""
        return cite(self.title, self.location)


class DocumentBlock(NamedTuple):
    file: Path
    """Only its name."""
    document: Document
    stop: int
    """The byte of the stored text at which it ends."""


def in_pieces(text: str) -> str:
    """`text` as it is stored. It has the same tokens, and no language's rules remove a break."""
    text = with_plain_spaces(join_broken_words(text).replace("\u00ad", ""))
    if max(map(len, lines := text.split("\n"))) <= _LONGEST_WHOLE_LINE:
        return text
    return "\n".join(
        line if len(line) <= _LONGEST_WHOLE_LINE else PIECE_END.join(_PIECE.findall(line))
        for line in lines
    )


class TextWriter:
    """Writes the text, each id's marks, and the tables that lead from an id's place to the text.

    A row of `_PIECES` has the place at which the words of a line or of a piece end, that at which
    the next begin, and the byte between them; the first row is zeros. A row of `_DOCUMENTS` has
    the bytes at which a document's text and its title begin. A row of `_LABELLED` has those at
    which a page or a row and its `Document.place`, here called its label, begin.
    """

    def __init__(self, folder: Path, files: ExitStack) -> None:
        opened = [files.enter_context((folder / name).open("wb")) for name in TEXT_FILES]
        self._text, self._pieces, self._marks, self._titles, self._documents = opened[:-2]
        self._labels, self._labelled = opened[-2:]
        self._pieces.write(np.zeros(3, np.int64).data)
        self._unmarked: list[bytes] = []
        self._size = self._marked = self._titles_size = self._labels_size = 0
        self._label = self._written_label = ""

    def begin_document(self, title: str, file: str) -> None:
        self._documents.write(_ROW.pack(self._size, self._titles_size))
        self._titles_size += self._titles.write(json.dumps([title, file]).encode() + b"\n")
        self._label = self._written_label = ""

    def write(self, text: str, label: str) -> None:
        self._label = label or self._label
        if text and self._label != self._written_label:
            label = self._written_label = self._label
            self._labelled.write(_ROW.pack(self._size, self._labels_size))
            self._labels_size += self._labels.write(label.encode(errors="replace"))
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
    """Its tables are mapped, so it is quick to make and holds no memory of its own."""

    def __init__(self, files: Snapshot, language: Language) -> None:
        self._files, self._language, self._size = files, language, files.sizes[_TEXT]
        pieces, documents = (files.mapped(name, np.int64) for name in (_PIECES, _DOCUMENTS))
        self._ends, self._places, self._offsets = pieces.reshape(-1, 3).T
        self._document_offsets, self._title_offsets = documents.reshape(-1, 2).T
        self._labelled, self._label_offsets = files.mapped(_LABELLED, np.int64).reshape(-1, 2).T

    def blocks(self, stage: str, monitor: Monitor) -> Iterator[str]:
        """The whole text, in blocks of whole lines or pieces."""
        for start, stop in monitor.track(self._spans(0, self._size), stage):
            yield self.read(start, stop)

    def stored_blocks(self, stage: str, monitor: Monitor) -> Iterator[tuple[int, str]]:
        """As `blocks`, each after its first byte, and with each `PIECE_END` still in it."""
        for start, stop in monitor.track(self._spans(0, self._size), stage):
            yield start, self._files.read(_TEXT, start, stop).decode()

    def documents(self, stage: str, monitor: Monitor) -> Iterator[DocumentBlock]:
        """Each document in turn. A long one comes in blocks, and so does one of several pages."""
        text, headings = (
            io.BufferedReader(_Stream(self._files, name), _BLOCK_SIZE) for name in (_TEXT, _TITLES)
        )
        as_path, labels = lru_cache(1)(Path), self._all_labels()
        upcoming = next(labels, None)
        for number, heading in enumerate(headings):
            title, file = json.loads(heading.decode())
            spans, own = self._document_spans(number), {}
            while upcoming and upcoming[0] < spans[-1][1]:
                own[upcoming[0]] = upcoming[1]
                upcoming = next(labels, None)
            for at, (start, stop) in enumerate(_cut_at(spans, own)):
                monitor.report(stage, start, self._size, "bytes")
                block = _decoded(text.read(stop - start))
                block = block if at else block.removeprefix("\n")  # It parts the documents.
                document = Document(block, title, at > 0, place=own.get(start, ""))
                yield DocumentBlock(as_path(file), document, stop)
        monitor.report(stage, self._size, self._size, "bytes")

    def document(self, number: int) -> Iterator[tuple[Path, Document]]:
        """One of the `documents`, with the name of its file."""
        title, file = self.heading(number)
        spans = self._document_spans(number)
        rows = range(*self._labelled.searchsorted([spans[0][0], spans[-1][1]]))
        own = {int(self._labelled[row]): self._label(row) for row in rows}
        for at, (start, stop) in enumerate(_cut_at(spans, own)):
            block = self.read(start, stop)
            block = block if at else block.removeprefix("\n")
            yield Path(file), Document(block, title, at > 0, place=own.get(start, ""))

    def place_at(self, offset: int) -> str:
        """The `Document.place` of this byte of the text."""
        row = bisect_right(self._labelled, offset) - 1
        start = self._document_offsets[bisect_right(self._document_offsets, offset) - 1]
        return self._label(row) if row >= 0 and self._labelled[row] >= start else ""

    def citation_at(self, offset: int) -> str:
        """The title, the file and the place of this byte of the text."""
        document = bisect_right(self._document_offsets, offset) - 1
        return cite(*self.heading(document), self.place_at(offset))

    def place_within(self, start: int, stop: int, character: int) -> str:
        """That of a character of what `read` gives for these bytes, without its leading space."""
        stored = self._files.read(_TEXT, start, stop).decode()
        at = len(stored) - len(stored.lstrip()) + character
        at += stored.count(PIECE_END, at - character, at + 1)
        return self.place_at(start + len(stored[:at].encode()))

    def _label(self, row: int) -> str:
        span = _extent(self._label_offsets, row, self._files.sizes[_LABELS])
        return self._files.read(_LABELS, *span).decode()

    def _all_labels(self) -> Iterator[tuple[int, str]]:
        """Each, after the byte of the text from which it holds."""
        labels = io.BufferedReader(_Stream(self._files, _LABELS), _BLOCK_SIZE)
        spans = pairwise(chain(map(int, self._label_offsets), [self._files.sizes[_LABELS]]))
        for offset, (start, stop) in zip(map(int, self._labelled), spans, strict=True):
            yield offset, labels.read(stop - start).decode()

    def pieces(self) -> Iterator[tuple[Longs, Longs]]:
        """Runs of lines and pieces, as the bytes and the places of the edges between them."""
        for start, stop in self._spans(0, self._size):
            first, last = self._offsets.searchsorted([start, stop])
            yield self._offsets[first : last + 1], self._places[first : last + 1]

    def sample_documents(self, places: int) -> Iterator[tuple[str, int]]:
        """The texts of `documents` at evenly spread places, with how many of those each holds."""
        offsets = np.arange(places) * self._size // places
        numbers = self._document_offsets.searchsorted(offsets, "right") - 1
        blocks = (offsets - self._document_offsets[numbers]) // _BLOCK_SIZE
        for (number, at), count in Counter(zip(numbers, blocks, strict=True)).items():
            yield self.read(*self._document_spans(number)[at]), count

    def _document_spans(self, number: int) -> list[tuple[int, int]]:
        return self._spans(*_extent(self._document_offsets, number, self._size))

    def _spans(self, start: int, stop: int) -> list[tuple[int, int]]:
        """The bytes at which each block of this part of the text starts and stops."""
        wanted = range(start + _BLOCK_SIZE, stop, _BLOCK_SIZE)
        cuts = self._offsets[self._offsets.searchsorted(wanted)].tolist() if wanted else []
        return list(pairwise([start, *cuts, stop]))

    def read(self, start: int, stop: int) -> str:
        return _decoded(self._files.read(_TEXT, start, stop))

    def sentence(self, start: int, stop: int) -> str:
        """As `read`, with single spaces."""
        return " ".join(self.read(start, stop).split())

    def heading(self, number: int) -> tuple[str, str]:
        """A document's title, and the name of its file."""
        start, stop = _extent(self._title_offsets, number, self._files.sizes[_TITLES])
        title, file = json.loads(self._files.read(_TITLES, start, stop))
        return title, file

    def titles(self) -> Iterator[str]:
        """That of each document."""
        headings = io.BufferedReader(_Stream(self._files, _TITLES), _BLOCK_SIZE)
        return (json.loads(heading.decode())[0] for heading in headings)

    def document_offsets(self) -> Longs:
        """The byte at which each document begins, and the size of the text."""
        return np.append(self._document_offsets, self._size)

    def line_offsets(self) -> Longs:
        """The bytes between the lines, and between the pieces of long ones."""
        return np.array(self._offsets)

    def document_starts(self) -> Longs:
        """The place of each document's first token id."""
        starts: Longs = self._places[
            self._offsets.searchsorted(self._document_offsets, "right") - 1
        ]
        return starts

    def line_start_at(self, offset: int) -> int:
        """The place of the first token id of the line or the piece that has this byte."""
        return int(self._places[self._offsets.searchsorted(offset, "right") - 1])

    def line_starts(self) -> Longs:
        """The place of the first token id of each line, or of each piece of a long one."""
        return np.array(self._places)

    def sample(self, length: int, most: int) -> list[str]:
        """Up to `most` passages of `length` bytes, evenly spread over the whole text."""
        size = self._size
        starts = range(0, size, max(length, size // most))
        passages = (self._files.read(_TEXT, start, min(start + length, size)) for start in starts)
        return [" ".join(passage.decode(errors="ignore").split()) for passage in passages]

    def quote(
        self, places: Longs, tokens: Sequence[str], *, exactly: bool = False, whole: bool = False
    ) -> list[Quotation]:
        """The uses of `tokens`, a word or the words of a phrase, that begin at these places.

        Unless it is to quote `exactly`, it may take a use that is close by in the same line. Stored
        edits know an example by that text, so examples are not quoted exactly. A `whole` one has
        just its sentence, however long that is.
        """
        ends = self._places.searchsorted(places, "right")
        first, starts = self._places[ends - 1], self._offsets[ends - 1]
        numbers, shares = places - first, (places - first + 0.5) / (self._ends[ends] - first)
        documents = self._document_offsets.searchsorted(starts, "right") - 1
        titles = {at: self.heading(at) for at in set(documents.tolist())}
        tokenize = lru_cache(_CHUNKS_REMEMBERED)(self._language.tokenize)

        def quotation(start: int, stop: int, number: int, share: float, document: int) -> Quotation:
            piece = self._files.read(_TEXT, start, stop).decode()
            chunks = piece.split()
            found = self._split_at(chunks, number, tokens, tokenize) if exactly else None
            at, cut = found or self._split(chunks, share, tokens)
            rest = piece.split(maxsplit=at)[-1].encode()
            cut = self._within_sentence(*cut) if whole else _shortened(*cut)
            return Quotation(*cut, *titles[document], self.place_at(stop - len(rest)))

        columns = starts, self._offsets[ends], numbers, shares, documents
        return list(map(quotation, *(column.tolist() for column in columns)))

    def _within_sentence(self, before: str, word: str, after: str) -> tuple[str, str, str]:
        text, stop = before + word + after, len(before + word)
        first, last = sentence_span(text, len(before), stop, self._language)
        return before[first:], word, text[stop:last]

    def _split_at(
        self,
        chunks: list[str],
        number: int,
        tokens: Sequence[str],
        tokenize: Callable[[str], list[str]],
    ) -> tuple[int, tuple[str, str, str]] | None:
        """As `_split`, at the token with this number. `None` if `tokens` begin otherwise."""
        normalise, at, own = self._language.normalise, -1, list[str]()
        while number >= len(own):
            number, at = number - len(own), at + 1
            if at == len(chunks):
                return None
            own = tokenize(chunks[at])
        tokens = list(map(normalise, tokens))
        if own[number] != tokens[0]:
            return None
        written = " ".join(chunks[at : at + 2 * len(tokens)])
        if len(normal := normalise(written)) == len(written):
            spans = [(0, 0)]
            for token in (*own[:number], *tokens):
                if (start := normal.find(token, spans[-1][1])) < 0:
                    break
                spans.append((start, start + len(token)))
            else:
                return at, _cut(chunks, at, spans[number + 1][0], spans[-1][1])
        return at, _cut(chunks, at, *self._span(chunks[at], written, tokens))

    def _split(
        self, chunks: list[str], share: float, tokens: Sequence[str]
    ) -> tuple[int, tuple[str, str, str]]:
        """The chunk of the use nearest to this share of a piece, and the piece cut around it."""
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
        return at, _cut(chunks, at, *self._span(chunks[at], " ".join(chunks[at:]), tokens))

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


class _Stream(io.RawIOBase):
    """One of the files, from front to back."""

    def __init__(self, files: Snapshot, name: str) -> None:
        self._files, self._name, self._position = files, name, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        size = min(len(buffer), self._files.sizes[self._name] - self._position)
        self._files.fill(self._name, self._position, np.frombuffer(buffer, np.uint8, size))
        self._position += size
        return size


def _cut(chunks: list[str], at: int, start: int, stop: int) -> tuple[str, str, str]:
    """A use and the text on each side. Its characters are counted from the chunk `at`."""
    before, rest = " ".join([*chunks[:at], ""]), " ".join(chunks[at:])
    return before + rest[:start], rest[start:stop], rest[stop:]


def _shortened(before: str, word: str, after: str) -> tuple[str, str, str]:
    if len(before) > _CHARACTERS_AROUND:
        before = "…" + before[-_CHARACTERS_AROUND:].split(" ", 1)[-1]
    if len(after) > _CHARACTERS_AROUND:
        after = after[:_CHARACTERS_AROUND].rsplit(" ", 1)[0] + "…"
    return before, word, after


def _extent(starts: Longs, number: int, size: int) -> tuple[int, int]:
    """Where one of the parts that fill a file starts and stops."""
    return int(starts[number]), int(starts[number + 1]) if number + 1 < len(starts) else size


def _cut_at(spans: list[tuple[int, int]], offsets: Collection[int]) -> list[tuple[int, int]]:
    return list(pairwise(sorted({*offsets, *chain(*spans)}))) if offsets else spans


def _decoded(stored: bytes) -> str:
    return stored.decode().replace(PIECE_END, "")


def _outwards(middle: int, size: int) -> Iterator[int]:
    for distance in range(size):
        yield from (at for at in (middle - distance, middle + distance + 1) if 0 <= at < size)
