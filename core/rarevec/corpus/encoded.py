"""A corpus as token ids on disk, so that it is tokenised once and never held in memory."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from rarevec.arrays import Ids, Longs
from rarevec.cache import cache_entry, fingerprint
from rarevec.corpus.files import CorpusFiles, Paths
from rarevec.corpus.paper_preprocessing import preprocess_as_in_paper
from rarevec.errors import SettingError
from rarevec.language import get_language
from rarevec.monitor import Monitor
from rarevec.reading import ReadOptions, unreadable
from rarevec.words import fold
from rarevec.writing import replacing_folder

FORMAT_VERSION = 2

_BATCH_SIZE = 1 << 18
_TOKENS_FILE, _SUMMARY_FILE = "tokens.i32", "summary.json"


@dataclass(frozen=True, eq=False)
class Corpus:
    """An encoded corpus. `words` and `counts` are in order of first appearance."""

    files: CorpusFiles
    documents: int
    words: tuple[str, ...] = field(repr=False)
    counts: Longs = field(repr=False)
    length: int
    """The number of ids on disk: the tokens and the line ends."""
    digest: str
    """A hash of those ids: the same for the same text, wherever its files are."""
    folder: Path

    @property
    def name(self) -> str:
        return self.files.name

    @property
    def tokens(self) -> int:
        return int(self.counts.sum())

    def count(self, word: str) -> int:
        """How often `word` occurs as a token, in any case."""
        return self._counts_by_word.get(fold(word), 0)

    def read_ids(self, start: int, stop: int) -> Ids:
        """Ids `start` to `stop`, with -1 for a line end and for each place outside the corpus."""
        ids = np.full(stop - start, -1, np.int32)
        path = self.folder / _TOKENS_FILE
        try:
            with path.open("rb") as file:
                file.seek(4 * max(start, 0))
                file.readinto(ids[max(-start, 0) :].data)
        except OSError as error:
            raise unreadable(path, error) from error
        return ids

    @cached_property
    def _counts_by_word(self) -> dict[str, int]:
        return dict(zip(self.words, self.counts.tolist(), strict=True))


def read_corpus(
    paths: Paths, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> Corpus:
    """Tokenise and count files and folders. The result is cached until one of the files changes."""
    return encode_corpus(CorpusFiles.find(paths, options), monitor or Monitor())


def encode_corpus(files: CorpusFiles, monitor: Monitor, *, as_in_paper: bool = False) -> Corpus:
    folder = cache_entry("corpora", fingerprint(FORMAT_VERSION, files.fingerprint, as_in_paper))
    try:
        corpus, warnings = _load(files, folder)
    except (OSError, ValueError, KeyError, TypeError):
        with replacing_folder(folder) as temporary:
            _encode(files, as_in_paper, temporary, monitor)
        return _load(files, folder)[0]
    for warning in warnings:
        monitor.warn(warning)
    return corpus


def _load(files: CorpusFiles, folder: Path) -> tuple[Corpus, list[str]]:
    summary = json.loads((folder / _SUMMARY_FILE).read_bytes())
    words, counts = tuple(summary["words"]), np.array(summary["counts"], np.int64)
    # The kernels index by these ids unchecked, so a damaged one would crash the program.
    with (folder / _TOKENS_FILE).open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest(), file.tell(), len(counts)
    if found != (summary["digest"], 4 * summary["length"], len(words)):
        raise ValueError("The encoded corpus is damaged.")
    documents, length, digest = summary["documents"], summary["length"], summary["digest"]
    corpus = Corpus(files, documents, words, counts, length, digest, folder)
    return corpus, summary["warnings"]


def _encode(files: CorpusFiles, as_in_paper: bool, folder: Path, monitor: Monitor) -> None:
    from rarevec.corpus.encoder import LINE_END, Encoder

    encoder, segment = Encoder(), get_language(files.options.language).segment
    prepare = preprocess_as_in_paper if as_in_paper else str
    digest, earlier_warnings = hashlib.sha256(), len(monitor.warnings)
    counts, documents, length = np.zeros(0, np.int64), 0, 0
    with (folder / _TOKENS_FILE).open("wb") as out:
        for text, begun in _batches(files, monitor):
            ids = encoder.encode(segment(prepare(text)))
            out.write(ids.data)
            digest.update(ids.data)
            if len(counts) < len(encoder.ids):
                counts = np.append(counts, np.zeros(len(encoder.ids), np.int64))
            np.add.at(counts, ids[ids != LINE_END], 1)
            documents += begun
            length += len(ids)
    if as_in_paper and not encoder.ids:
        raise SettingError(
            "The paper's preprocessing left no words, because it keeps only sentences that are "
            "90% lower-case letters. Use the everyday preset."
        )
    if not encoder.ids:
        raise files.no_words()
    summary = {
        "version": FORMAT_VERSION,
        "documents": documents,
        "length": length,
        "digest": digest.hexdigest(),
        "words": list(encoder.ids),
        "counts": counts[: len(encoder.ids)].tolist(),
        "warnings": monitor.warnings[earlier_warnings:],
    }
    (folder / _SUMMARY_FILE).write_text(json.dumps(summary), "ascii")


def _batches(files: CorpusFiles, monitor: Monitor) -> Iterator[tuple[str, int]]:
    """Join documents into long texts, each with the number of documents that begin in it."""
    pieces: list[str] = []
    size = begun = 0
    for _, document in files.documents(f"Reading {files.name}", monitor):
        pieces.append(document.text if document.continues else f"\n{document.text}")
        size += len(document.text) + 1
        begun += not document.continues
        if size >= _BATCH_SIZE:
            yield "".join(pieces), begun
            pieces, size, begun = [], 0, 0
    yield "".join(pieces), begun
