"""Vectors with what inference knows about them. The starter is such a model, saved."""

import hashlib
import json
import threading
import weakref
import zlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, cached_property, partial
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarevec.errors import FileError, SourceError
from rarevec.files.cache import cache_entry, fingerprint, store_file
from rarevec.files.writing import replacing_file
from rarevec.inference.fused.fit import Fit, provider_versions
from rarevec.inference.fused.fitting import fitting_rows, make_fit
from rarevec.inference.space import Space, occurrences, row_chunks
from rarevec.monitor import Memo, Monitor
from rarevec.search.source import LocalSource, Source
from rarevec.text.language import Language
from rarevec.text.word_index import in_chunks
from rarevec.vectors.arrays import Floats, lengths, unit
from rarevec.vectors.table import Vectors, keyed_like

FORMAT_VERSION = 2

EARLIER_STARTERS = ("09c680d612eab6153e4ffb92", "f8a4c3257f34b6b91575396b")
"""That of release 0.1, as each version of the project file names it. The starter is rotated onto
the one before it, so results that were made with that stay roughly comparable."""

STARTER_LICENCE = (
    "Vectors from the starter model are under CC BY-SA 4.0, so if you share them, credit RareVec's "
    "starter model and keep that licence (https://creativecommons.org/licenses/by-sa/4.0/)."
)
"""Shown after a file is written that holds the starter's rows."""

_STARTER = resources.files("rarevec_resources") / "starter.npz"
_HIDDEN_WORDS = 3000
_STEP = 0.2
"""The step of rounding, in standard deviations of a value. A vector turns by about 3 degrees."""

_models: "weakref.WeakKeyDictionary[Vectors, Model]" = weakref.WeakKeyDictionary()
_models_lock = threading.RLock()


class Model:
    """Vectors with, if they are known, their language, a fit, and each word's number of senses.

    It is what `Model.of(vectors)` gives for as long as `vectors` lives, and does not keep it alive.
    """

    def __init__(
        self,
        vectors: Vectors,
        language: str = "",
        fit: Fit | None = None,
        sense_counts: NDArray[np.integer] | None = None,
        taught_count: int = 0,
    ) -> None:
        self.language, self.fit, self.sense_counts = language, fit, sense_counts
        self.taught_count = taught_count
        """What a vector has learned other than from text is worth so many more occurrences."""
        self._table, self._memo = _alias(vectors), Memo()
        self._register(vectors)

    def __reduce__(self) -> tuple[object, ...]:
        state = {"vectors_fingerprint": self.vectors_fingerprint}
        known = self.language, self.fit, self.sense_counts, self.taught_count
        return Model, (self.vectors, *known), state

    @staticmethod
    def of(vectors: Vectors) -> "Model":
        with _models_lock:
            return _models.get(vectors) or Model(vectors)

    @property
    def vectors(self) -> Vectors:
        """A table whose model this is."""
        with _models_lock:
            return self._register(_alias(self._table)) if (own := self._own()) is None else own

    @cached_property
    def vectors_fingerprint(self) -> str:
        """Of the words, the values and the counts. It is the same on every machine."""
        return _table_fingerprint(self._table, self._table.matrix)

    @cached_property
    def fingerprint(self) -> str:
        """Also of the senses, the providers, and the fit or the one that fitting starts from."""
        fit = self.fit.fingerprint if self.fit else ("from", starter_fit_fingerprint())
        senses = None if self.sense_counts is None else zlib.crc32(self.sense_counts.tobytes())
        return fingerprint(
            self.vectors_fingerprint, fit, senses, self.taught_count, provider_versions()
        )

    def senses(self, word: str) -> int:
        """A model that has sense counts is a `Lexicon` of its own words."""
        row = self._table.find(word)
        return 0 if row is None or self.sense_counts is None else int(self.sense_counts[row])

    def space(self, monitor: Monitor) -> Space:
        return self._memo.get(Space, lambda: Space(self._table, monitor), monitor)

    def fit_for(self, sources: Sequence[Source], language: Language, monitor: Monitor) -> Fit:
        """Its own fit, or else one that is made once and then kept on disk and in memory."""
        if self.fit:
            return self.fit
        local, name = _local(sources), self._fit_name(sources, language)

        def load_or_make() -> Fit:
            # A damaged archive can raise nearly anything, and the remedy is always to fit again.
            with suppress(Exception), cache_entry("fits", name).open("rb") as file:
                return Fit.from_arrays(np.load(file))
            rows = fitting_rows(space := self.space(monitor), _HIDDEN_WORDS)
            fit = make_fit(space, local, language, rows, starter_fit(), monitor)
            try:
                if fit.failures:
                    raise SourceError(fit.failures[0])
                write = partial(np.savez, allow_pickle=False, **fit.to_arrays())
                store_file(cache_entry("fits", name), write)
            except (FileError, SourceError) as error:
                monitor.warn(f"The fit will have to be made again next time. {error}")
            return fit

        return self._memo.get(name, load_or_make, monitor, keep=lambda fit: not fit.failures)

    def keep_fit(self, fit: Fit, sources: Sequence[Source], language: Language) -> None:
        """Have `fit_for` give what it gave in another process."""
        self._memo.get(self._fit_name(sources, language), lambda: fit, Monitor())

    def fitted(
        self,
        sources: Sequence[LocalSource],
        language: Language,
        monitor: Monitor,
        *,
        rows: Sequence[int] | None = None,
        afresh: bool = False,
    ) -> "Model":
        """A copy with a fit of its own, made on `rows`, from the starter's unless `afresh`."""
        space, prior = self.space(monitor), None if afresh else starter_fit()
        rows = fitting_rows(space, _HIDDEN_WORDS) if rows is None else rows
        fit = make_fit(space, sources, language, rows, prior, monitor)
        if fit.failures:
            raise SourceError(fit.failures[0])
        return Model(_alias(self._table), language.code, fit, self.sense_counts, self.taught_count)

    def subset(self, rows: Sequence[int]) -> "Model":
        """A model of only these rows, with the same fit."""
        table, counts = self._table, occurrences(self._table)[rows]
        vectors = Vectors([table.words[row] for row in rows], table.matrix[rows], counts)
        senses = None if self.sense_counts is None else self.sense_counts[rows]
        return Model(keyed_like(table, vectors), self.language, self.fit, senses, self.taught_count)

    def save(self, path: Path, *, rounded: bool = False) -> None:
        """`rounded` keeps only the direction of each vector, in one byte a value.

        The file is not compressed, since unpacking the starter would double the time to load it.
        """
        table = self._table
        values: NDArray[Any] = table.matrix
        if rounded:
            steps = np.rint(unit(values) * (table.dim**0.5 / _STEP))
            values = steps.clip(-127, 127).astype(np.int8)
        contents = {
            "version": FORMAT_VERSION,
            "language": self.language,
            "words": np.frombuffer(json.dumps(table.words).encode(), np.uint8),
            "values": values,
            "counts": table.counts,
            "senses": self.sense_counts,
            "taught_count": self.taught_count,
            **(self.fit.to_arrays() if self.fit else {}),
        }
        given: dict[str, Any] = {name: each for name, each in contents.items() if each is not None}
        with replacing_file(path) as file:
            np.savez(file, allow_pickle=False, **given)

    @staticmethod
    def load(path: Path) -> "Model":
        with _opened(path) as saved, ThreadPoolExecutor(1) as pool:
            matrix = values = saved["values"]
            if is_rounded := values.dtype == np.int8:
                matrix = np.empty(values.shape, np.float32)
                filling = pool.submit(_fill_with_directions, matrix, values)
            vectors = Vectors(json.loads(saved["words"].tobytes()), matrix, saved.get("counts"))
            fit = Fit.from_arrays(saved) if "maps" in saved else None
            language, taught_count = str(saved["language"]), int(saved["taught_count"])
            model = Model(vectors, language, fit, saved.get("senses"), taught_count)
            if is_rounded:  # Scaling to length 1 differs in the last bit between processors.
                model.vectors_fingerprint = _table_fingerprint(vectors, values)
                filling.result()
        return model

    def _fit_name(self, sources: Sequence[Source], language: Language) -> str:
        # The order of the sources decides which hits are read. Fitting uses no stop words.
        local = [each.fingerprint for each in _local(sources)]
        evidence = local, language.code, sorted(language.noise_words)
        return f"{fingerprint(self.fingerprint, evidence, _HIDDEN_WORDS)}.npz"

    def _register(self, vectors: Vectors) -> Vectors:
        self._own, _models[vectors] = weakref.ref(vectors), self
        return vectors


@cache
def load_starter() -> Vectors:
    """English vectors that RareVec learned from Wikipedia, dictionaries and a sentence encoder.

    Example:
        >>> rarevec.load_starter()["river"].shape
        (300,)
    """
    with resources.as_file(_STARTER) as path:
        return Model.load(path).vectors


@cache
def starter_fit() -> Fit:
    """The starter's fit, read without its vectors."""
    with resources.as_file(_STARTER) as path, _opened(path) as saved:
        return Fit.from_arrays(saved)


def starter_fit_fingerprint() -> str:
    return fingerprint(starter_fit().fingerprint, provider_versions())


@contextmanager
def _opened(path: Path) -> Iterator[Mapping[str, Any]]:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            if saved["version"] != FORMAT_VERSION:
                raise ValueError(f"it has the unknown version {saved['version']}")
            yield saved
    except Exception as error:  # A damaged archive can raise nearly anything.
        raise FileError(path, f"this RareVec cannot read it as a model ({error}).") from error


def _fill_with_directions(matrix: Floats, values: NDArray[np.int8]) -> None:
    matrix[:] = values
    matrix /= lengths(matrix)[:, None]


def _local(sources: Sequence[Source]) -> list[LocalSource]:
    return [source for source in sources if isinstance(source, LocalSource)]


def _alias(vectors: Vectors) -> Vectors:
    """Another object with the same contents and caches, which does not keep `vectors` alive."""
    alias = object.__new__(type(vectors))
    alias.__dict__ = vectors.__dict__
    return alias


def _table_fingerprint(table: Vectors, values: NDArray[Any]) -> str:
    """Hashes a weighted sum of the bits of each row, which is quicker than hashing every byte."""
    digest = hashlib.sha256(f"{values.shape} {values.dtype}".encode())
    factors = np.frombuffer(hashlib.shake_128().digest(8 * table.dim), "<u8") | np.uint64(1)
    for rows in row_chunks(values):
        bits = (values[rows] + 0).view(f"u{values.itemsize}")  # Adding 0 turns -0.0 into 0.0.
        digest.update(np.einsum("ij,j->i", bits, factors).astype("<u8").data)
    for words in in_chunks(table.words):
        digest.update(json.dumps(words).encode())
    digest.update(b"" if table.counts is None else table.counts.astype("<i8").data)
    return digest.hexdigest()[:24]
