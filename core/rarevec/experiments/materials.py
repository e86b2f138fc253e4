"""What cells are made from, as plain data that any machine can open: text, bases and sources."""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from rarevec.corpus.encoded import Corpus, encode_corpus
from rarevec.corpus.files import CorpusFiles
from rarevec.errors import FileError
from rarevec.experiments.design import Design
from rarevec.experiments.downsampling import beginning
from rarevec.experiments.keys import key_of
from rarevec.files.cache import cache_entry, fingerprint
from rarevec.files.reading import ReadOptions
from rarevec.files.writing import replacing_file
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.model import load_starter
from rarevec.inference.settings import InferenceSettings
from rarevec.lexicons.choosing import open_lexicon
from rarevec.lexicons.lexicon import Lexicon
from rarevec.monitor import Monitor
from rarevec.search.choosing import distinct_sources, open_source
from rarevec.search.online.source import OnlineOptions
from rarevec.search.source import LocalSource, Source
from rarevec.training.settings import TrainingSettings
from rarevec.training.trainer import train_encoded
from rarevec.vectors.files import read_vectors
from rarevec.vectors.table import Vectors

_locks: dict[str, threading.Lock] = {}


@dataclass(frozen=True)
class Text:
    """The first `tokens` tokens of a corpus, known by their content."""

    paths: tuple[Path, ...] = field(compare=False)
    options: ReadOptions = field(compare=False)
    as_in_paper: bool
    content: str
    tokens: int

    @classmethod
    def of(cls, design: Design, monitor: Monitor, *, as_in_paper: bool = False) -> Self:
        paths, options, tokens = design.corpus, design.options, design.tokens
        whole = encode_corpus(CorpusFiles.find(paths, options), monitor, as_in_paper=as_in_paper)
        if tokens and tokens > whole.tokens:
            monitor.warn(f"{whole.name} gives only {whole.tokens:,} tokens, not {tokens:,}.")
        used = min(tokens or whole.tokens, whole.tokens)
        absolute = tuple(path.absolute() for path in paths)
        return cls(absolute, options, as_in_paper, _content(whole), used)

    def open(self, monitor: Monitor) -> Corpus:
        with _one_at_a_time(self.content, monitor):
            files = CorpusFiles.find(self.paths, self.options)
            whole = encode_corpus(files, monitor, as_in_paper=self.as_in_paper)
        if _content(whole) != self.content:
            raise _changed(self.paths[0])
        return beginning(whole, self.tokens, monitor)


@dataclass(frozen=True)
class TrainedBase:
    """Vectors that are trained by the first cell to need them, and then cached."""

    text: Text
    settings: TrainingSettings
    unseen: tuple[str, ...] = ()
    """Words that fastText is to spell out, if the text lacks them."""

    def open(self, monitor: Monitor) -> Vectors:
        path = cache_entry("bases", f"{key_of(self)}.npz")
        with _one_at_a_time(path.name, monitor):
            # A damaged archive can raise nearly anything, and the remedy is always to train again.
            with suppress(Exception):
                return _load(path)
            corpus = self.text.open(monitor)
            vectors = train_encoded(corpus, self.settings, monitor, unseen=self.unseen)
            _save(vectors, path)
            return vectors


@dataclass(frozen=True)
class GivenBase:
    """A file of vectors or, with no path, the starter model."""

    path: Path | None = field(compare=False)
    options: ReadOptions = field(compare=False)
    content: str

    @classmethod
    def of(cls, path: Path | None, options: ReadOptions, monitor: Monitor) -> Self:
        content = _vectors_content(_read(path, options, monitor))
        return cls(path and path.absolute(), options, content)

    def open(self, monitor: Monitor) -> Vectors:
        vectors = _read(self.path, self.options, monitor)
        if _vectors_content(vectors) != self.content:
            raise _changed(self.path or Path("starter.npz"))
        return vectors


Base: TypeAlias = TrainedBase | GivenBase


@dataclass(frozen=True)
class References:
    """The sources and the lexicon, by the names that the command line gives them."""

    sources: tuple[str, ...] = field(compare=False)
    lexicon: str | None = field(compare=False)
    options: ReadOptions = field(compare=False)
    online: OnlineOptions = field(compare=False)
    content: str = ""

    @classmethod
    def of(cls, design: Design, monitor: Monitor) -> Self:
        """Open them once, so that a fault shows at the start and a corpus is indexed only here."""
        lexicon = design.lexicon and _absolute(design.lexicon)
        named = cls(tuple(map(_absolute, design.sources)), lexicon, design.options, design.online)
        sources, _ = named._open(monitor)
        states = [s.fingerprint if isinstance(s, LocalSource) else None for s in sources]
        services = [name for name in named.sources if not Path(name).is_absolute()]
        if lexicon and Path(lexicon).is_absolute():
            lexicon = CorpusFiles.find(lexicon, design.options).fingerprint
        return replace(named, content=fingerprint(states, services, lexicon))

    def inferrer(self, base: Vectors, settings: InferenceSettings, monitor: Monitor) -> Inferrer:
        with _one_at_a_time(self.content, monitor):
            sources, lexicon = self._open(monitor)
        return Inferrer(base, sources, settings, lexicon=lexicon)

    def _open(self, monitor: Monitor) -> tuple[list[Source], Lexicon | None]:
        options = self.options
        sources = distinct_sources(
            open_source(name, options=options, online=self.online, monitor=monitor)
            for name in self.sources
        )
        if self.lexicon is None:
            return sources, None
        return sources, open_lexicon(self.lexicon, options=options, monitor=monitor)


@contextmanager
def _one_at_a_time(key: str, monitor: Monitor) -> Iterator[None]:
    """Cells on other threads wait for what one of them is making, and then find it cached."""
    lock = _locks.setdefault(key, threading.Lock())
    while not lock.acquire(timeout=0.1):
        monitor.check()
    try:
        yield
    finally:
        lock.release()


def _absolute(name: str) -> str:
    """A worker has another working folder."""
    is_file = name not in ("wordnet", "none") and os.path.exists(name)  # noqa: PTH110 (any text)
    return str(Path(name).absolute()) if is_file else name


def _content(corpus: Corpus) -> str:
    return fingerprint(corpus.digest, corpus.words)


def _vectors_content(vectors: Vectors) -> str:
    values = hashlib.sha256(np.ascontiguousarray(vectors.matrix).data).hexdigest()
    return fingerprint(values, vectors.words)


def _changed(path: Path) -> FileError:
    problem = "it is not what the experiment began with. Every worker needs the same copy."
    return FileError(path, problem)


def _read(path: Path | None, options: ReadOptions, monitor: Monitor) -> Vectors:
    return read_vectors(path, options=options, monitor=monitor) if path else load_starter()


def _save(vectors: Vectors, path: Path) -> None:
    words = np.frombuffer("\n".join(vectors.words).encode(), np.uint8)
    arrays: dict[str, Any] = {"words": words, "matrix": vectors.matrix, "counts": vectors.counts}
    with replacing_file(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def _load(path: Path) -> Vectors:
    with path.open("rb") as file, np.load(file) as saved:
        words = saved["words"].tobytes().decode().split("\n")
        return Vectors(words, saved["matrix"], saved["counts"])
