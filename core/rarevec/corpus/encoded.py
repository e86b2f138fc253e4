"""A corpus as token ids on disk, and what they tell of each word: its contexts and its frequency.

The text is tokenised once, and only a small one is held in memory.
"""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import regex

from rarevec.corpus.document import Document
from rarevec.corpus.files import CorpusFiles, Paths, files_under, find_noticing_chinese
from rarevec.corpus.reader import SAMPLE_OF_SCRIPT
from rarevec.corpus.written import TEXT_FILES, TextWriter, WrittenText, in_pieces, marks_in
from rarevec.errors import Problem, SettingError
from rarevec.files.cache import (
    cache_entry,
    fingerprint,
    finish_entry,
    load_entry,
    read_entry,
    store_folder,
)
from rarevec.files.housekeeping import Origin
from rarevec.files.left_out import Extra, ExtraTally, LeftOut
from rarevec.files.reading import ReadOptions
from rarevec.files.snapshot import Snapshot
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.text.language import Language, get_language
from rarevec.text.word_index import WordIndex
from rarevec.text.words import split_sentences, underscored
from rarevec.vectors.arrays import Bytes, Ids, Longs

FORMAT_VERSION = 9

_BATCH_SIZE = 1 << 18
_BATCHES_AHEAD = 3
"""Read, and waiting to be encoded: enough that neither thread often waits for the other."""
_TOKENS_FILE, _COUNTS_FILE = "tokens.i32", "counts.i64"
_LOOKS_CHINESE = "it looks Chinese. Unless its words have spaces between them, set the language."

_URL = regex.compile(r"\b(?:https?://|www\.)\S+", regex.IGNORECASE)
_EMAIL = regex.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+")
_DIGIT = regex.compile(r"\d")
_LOWER_CASE_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Corpus:
    """A corpus as token ids on disk, which `read_corpus` makes.

    Attributes:
        files: The files that were read, and how.
        documents: The number of documents.
        words: The distinct tokens, in order of first appearance. A token's id is its position.
        counts: How often each of them occurs.
        length: The number of ids on disk: the tokens and the line ends.
        digest: A hash of those ids: the same for the same text, wherever its files are.
        left_out: What it has beside its prose, by kind. `ReadOptions.keep` reads a kind too.
        stored: The cached files of the ids and the text. They stay readable if they are deleted.

    Example:
        >>> rarevec.read_corpus("notes.txt").count("Otter")
        1
    """

    files: CorpusFiles
    documents: int
    words: tuple[str, ...] = field(repr=False)
    counts: Longs = field(repr=False)
    length: int
    digest: str
    left_out: tuple[LeftOut, ...] = field(repr=False)
    stored: Snapshot = field(repr=False)

    @property
    def folder(self) -> Path:
        """Where the ids were cached."""
        return self.stored.folder

    @property
    def name(self) -> str:
        """The name of its first file or folder, and how many more there are."""
        return self.files.name

    @property
    def tokens(self) -> int:
        """The number of running words."""
        return int(self.counts.sum())

    def count(self, word: str) -> int:
        """How often `word` occurs as a token, however written. A phrase's token has `_`."""
        at = token_id(self, word)
        return 0 if at is None else int(self.counts[at])

    def read_ids(self, start: int, stop: int) -> Ids:
        """Ids `start` to `stop`, with -1 for a line end and for each place outside the corpus."""
        return self.stored.fill(_TOKENS_FILE, start, np.full(stop - start, -1, np.int32))

    @cached_property
    def _ids(self) -> WordIndex:
        return WordIndex(self.words)


@dataclass(frozen=True, eq=False)
class CorpusView(Corpus):
    """Reads the ids of `whole` in another way."""

    whole: Corpus

    @classmethod
    def over(cls, whole: Corpus, **changes: Any) -> Self:  # noqa: ANN401 (as `replace`)
        """A view with the fields of `whole`, apart from `changes`."""
        inherited = {field.name: getattr(whole, field.name) for field in fields(Corpus)}
        return cls(**(inherited | changes), whole=whole)


def token_id(corpus: Corpus, word: str) -> int | None:
    language, joined = get_language(corpus.files.options.language), underscored(word)
    if word.isupper() and (at := corpus._ids.row(word)) is not None:  # Set apart, as "WHO".
        return at
    at = corpus._ids.row(language.normalise(joined))
    if at is None and len(tokens := language.tokenize(joined)) == 1:  # Such as a possessive.
        return corpus._ids.row(tokens[0])
    return at


def written_text(corpus: Corpus) -> WrittenText:
    return WrittenText(corpus.stored, get_language(corpus.files.options.language))


def read_marks(corpus: Corpus, start: int, stop: int) -> Bytes:
    """The flags of `text.marks` at these places, with none for a place outside the corpus."""
    return marks_in(corpus.stored, start, stop)


def read_corpus(
    paths: Paths, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> Corpus:
    """Tokenise and count a corpus. The result is cached until one of its files changes.

    Args:
        paths: A file or folder, or several.
        options: How to read the files.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> rarevec.read_corpus("notes.txt").words
        ('an', 'otter')
    """
    return encode_corpus(find_noticing_chinese(paths, options), monitor or Monitor())


def encode_corpus(
    files: CorpusFiles,
    monitor: Monitor,
    *,
    as_in_paper: bool = False,
    workers: Workers = THIS_PROCESS,
) -> Corpus:
    folder = cache_entry("corpora", fingerprint(FORMAT_VERSION, files.fingerprint, as_in_paper))

    def opened(counted: _Counted) -> Corpus:
        names = () if as_in_paper else TEXT_FILES
        return Corpus(files, *counted, Snapshot(folder, [_TOKENS_FILE, *names]))

    if cached := load_entry(folder, lambda _: opened(_load(monitor, folder))):
        return cached
    encode = partial(_encode, files, as_in_paper, workers, monitor)
    return store_folder(folder, Origin.of(files.paths, files_under), encode, opened)


class _Counted(NamedTuple):
    """The fields of a `Corpus` that reading its text gives."""

    documents: int
    words: tuple[str, ...]
    counts: Longs
    length: int
    digest: str
    left_out: tuple[LeftOut, ...] = ()


def _load(monitor: Monitor, folder: Path) -> _Counted:
    # The kernels index by the ids unchecked, so the checksum must catch a damaged one.
    words, summary = read_entry(folder, monitor)
    counts = np.fromfile(folder / _COUNTS_FILE, np.int64)
    documents, length, digest = summary["documents"], summary["length"], summary["digest"]
    left_out = tuple(
        LeftOut(Extra(kind), pieces, tuple(examples), is_kept)
        for kind, pieces, examples, is_kept in summary["left_out"]
    )
    return _Counted(documents, tuple(words), counts, length, digest, left_out)


def _encode(
    files: CorpusFiles, as_in_paper: bool, workers: Workers, monitor: Monitor, folder: Path
) -> _Counted:
    language, earlier_warnings = get_language(files.options.language), len(monitor.warnings)
    files = replace(files, extras=(extras := ExtraTally()))
    # This thread unpacks and parses the files, while another encodes their text.
    with ExitStack() as opened, ThreadPoolExecutor(1, "rarevec-encoding") as thread:
        writer = thread.submit(_BatchWriter, folder, language, as_in_paper, opened)
        pending = deque[Future[None]]()
        for number, batch in enumerate(_batches(files, not as_in_paper, workers, monitor)):
            if not number and language.misses_chinese(batch.text[:SAMPLE_OF_SCRIPT]):
                monitor.warn(Problem(_LOOKS_CHINESE, files.paths[0], None, ("language",), ("zh",)))
            pending.append(thread.submit(lambda batch: writer.result().add(batch), batch))
            if len(pending) > _BATCHES_AHEAD:
                pending.popleft().result()
        for future in pending:
            future.result()
    counted = writer.result().counted()._replace(left_out=extras.summary(files.options.keep))
    documents, words, counts, length, digest, left_out = counted
    if as_in_paper and not words:
        raise SettingError(
            "The paper's preprocessing left no words, because it keeps only sentences that are "
            "90% lower-case letters. Use the everyday preset."
        )
    if not words:
        raise files.no_words()
    (folder / _COUNTS_FILE).write_bytes(counts.data)
    summary = {"documents": documents, "length": length, "digest": digest, "left_out": left_out}
    warnings = monitor.warnings[earlier_warnings:]
    finish_entry(folder, words, {"version": FORMAT_VERSION, **summary}, warnings)
    return counted


@dataclass
class _TextBatch:
    """Documents, or parts of them, that are encoded as one long text."""

    pieces: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    headings: dict[int, tuple[str, str]] = field(default_factory=dict)
    """The title and the file's name, at each piece that begins a document."""

    @cached_property
    def text(self) -> str:
        return "".join(self.pieces)

    def write(self, writer: TextWriter) -> None:
        for at, piece in enumerate(self.pieces):
            if at in self.headings:
                writer.begin_document(*self.headings[at])
            writer.write(piece, self.places[at])


def _batches(
    files: CorpusFiles, is_quoted: bool, workers: Workers, monitor: Monitor
) -> Iterator[_TextBatch]:
    batch, size = _TextBatch(), 0
    for path, document in files.documents(f"Reading {files.name}", monitor, workers):
        text = in_pieces(document.text) if is_quoted else document.text
        if not document.continues:
            name = path.name.encode(errors="replace").decode()
            batch.headings[len(batch.pieces)] = document.title, name
        batch.pieces.append(text if document.continues else f"\n{text}")
        batch.places.append(document.place)
        size += len(document.text) + 1
        if size >= _BATCH_SIZE:
            yield batch
            batch, size = _TextBatch(), 0
    yield batch


class _BatchWriter:
    """Encodes batches in order, counts their words, and writes them to a folder."""

    def __init__(
        self, folder: Path, language: Language, as_in_paper: bool, files: ExitStack
    ) -> None:
        from rarevec.corpus.encoder import Chunker, Encoder

        self._language = language
        self._prepare = preprocess_as_in_paper if as_in_paper else str
        self._chunker, self._encoder = Chunker(), Encoder(language.split)
        self._out = files.enter_context((folder / _TOKENS_FILE).open("wb"))
        # The paper's preprocessing serves only training, which quotes nothing.
        self._text = None if as_in_paper else TextWriter(folder, files)
        self._digest, self._counts = hashlib.sha256(), np.zeros(0, np.int64)
        self._documents = self._length = 0

    def add(self, batch: _TextBatch) -> None:
        chunks = self._chunker.cut(self._language.segment(self._prepare(batch.text)))
        ids, breaks, marks = self._encoder.encode(chunks)
        if self._text:
            batch.write(self._text)
            self._text.mark(self._length, ids, breaks, marks)
        self._out.write(ids.data)
        self._digest.update(ids.data)
        if len(self._counts) < (words := len(self._encoder.ids)):
            self._counts = np.append(self._counts, np.zeros(words, np.int64))
        np.add.at(self._counts, ids[ids >= 0], 1)
        self._documents += len(batch.headings)
        self._length += len(ids)

    def counted(self) -> _Counted:
        words, digest = tuple(self._encoder.ids), self._digest.hexdigest()
        return _Counted(self._documents, words, self._counts[: len(words)], self._length, digest)


@dataclass(frozen=True)
class _JoinedFiles(CorpusFiles):
    parts: tuple[CorpusFiles, ...] = ()

    def documents(
        self, stage: str, monitor: Monitor, workers: Workers = THIS_PROCESS
    ) -> Iterator[tuple[Path, Document]]:
        for part in self.parts:
            yield from part.documents(f"Reading {part.name}", monitor, workers)


@dataclass(frozen=True, kw_only=True)
class RewrittenFiles(CorpusFiles):
    """Gives the text that is stored for `original`, for a subclass to change. No file is parsed."""

    original: CorpusFiles

    @classmethod
    def of(cls, original: CorpusFiles, *change: str) -> Self:
        same = {field.name: getattr(original, field.name) for field in fields(CorpusFiles)}
        same["fingerprint"] = fingerprint(original.fingerprint, *change)
        return cls(**same, original=original)

    @cached_property
    def name(self) -> str:
        return self.original.name


def join_corpora(corpora: Sequence[Corpus], monitor: Monitor) -> Corpus:
    if len(corpora) == 1:
        return corpora[0]
    return encode_together([corpus.files for corpus in corpora], monitor)


def encode_together(
    parts: Sequence[CorpusFiles], monitor: Monitor, *, workers: Workers = THIS_PROCESS
) -> Corpus:
    paths = [path for part in parts for path in part.paths]
    whole = CorpusFiles.find(paths, parts[0].options)
    if all(part.options == whole.options for part in parts):
        # A file that is in two of them counts once.
        return encode_corpus(whole, monitor, workers=workers)
    # The rules for Chinese touch only Chinese characters, so they serve the other parts too.
    chinese = [part for part in parts if get_language(part.options.language).code == "zh"]
    whole = replace(
        whole,
        options=(chinese or parts)[0].options,
        fingerprint=fingerprint([part.fingerprint for part in parts]),
    )
    return encode_corpus(_JoinedFiles(**vars(whole), parts=tuple(parts)), monitor, workers=workers)


def preprocess_as_in_paper(text: str) -> str:
    """Keep the sentences whose visible characters are 90% lower-case letters, one on each line.

    Addresses become `<url>` and `<email>`, each digit `0`, and each sentence ends in `</s>`, as in
    Sergienya and Schütze (2015, section 3), after Turian et al. (2010).
    """
    kept = []
    for sentence in split_sentences(text):
        visible = "".join(sentence.split())
        if sum(map(str.islower, visible)) >= _LOWER_CASE_SHARE * len(visible):
            masked = _EMAIL.sub(" <email> ", _URL.sub(" <url> ", sentence))
            kept.append(f"{_DIGIT.sub('0', masked)} </s>\n")
    return "".join(kept)


class Portion(NamedTuple):
    """Some of a corpus's distinct words, and all their uses."""

    words: int
    tokens: int


@dataclass(frozen=True, eq=False)
class Frequencies:
    """Each count that occurs, highest first, and how many words have it: a few thousand at most."""

    counts: Longs
    words: Longs

    @classmethod
    def of(cls, counts: Longs) -> Self:
        distinct, words = np.unique(counts, return_counts=True)
        return cls(distinct[::-1], words[::-1])

    def curve(self) -> tuple[Longs, Longs]:
        """Ranks and counts: the first and the last rank of each run of equal counts."""
        last = np.cumsum(self.words)
        return np.column_stack([last - self.words + 1, last]).ravel(), self.counts.repeat(2)

    def rare(self, theta: int) -> Portion:
        """The words that occur at most θ times."""
        is_rare = self.counts <= theta
        return Portion(
            int(self.words[is_rare].sum()), int(self.words[is_rare] @ self.counts[is_rare])
        )
