"""Vectors with what inference knows about them. A starter is such a model, saved."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, cached_property
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarevec.errors import FileError
from rarevec.files.cache import fingerprint
from rarevec.files.writing import replacing_file
from rarevec.model.fit import PROVIDER_VERSIONS, Fit
from rarevec.model.space import Space, occurrences, row_chunks
from rarevec.monitor import Memo, Monitor
from rarevec.text.word_index import in_chunks
from rarevec.vectors.arrays import Floats, lengths, unit
from rarevec.vectors.keys import KeyScheme, PlainWords
from rarevec.vectors.table import Vectors, keyed_like

FORMAT_VERSION = 2

STARTER_FILE = "starter.npz"
"""The English starter, among the resources. Fitting any other model starts from its fit."""

_STEP = 0.2
"""The step of rounding, in standard deviations of a value. A vector turns by about 3 degrees."""


class Model(Vectors):
    """A table with, if they are known, its language, a fit, and each word's number of senses.

    It shares the arrays and the indexes of `vectors`. What inference prepares is kept with it, so
    pass the model on, and not the plain table.
    """

    def __init__(
        self,
        vectors: Vectors,
        language: str | None = None,
        fit: Fit | None = None,
        sense_counts: NDArray[np.integer] | None = None,
        pseudo_count: int = 0,
        commonness: Floats | None = None,
    ) -> None:
        # The space refers to the plain table, so no cycle keeps a dropped model in memory.
        self._table: Vectors = vectors._table if isinstance(vectors, Model) else vectors
        self.words, self.matrix, self.counts = vectors.words, vectors.matrix, vectors.counts
        self._index = vectors._index
        self.language, self.fit, self.sense_counts = language, fit, sense_counts
        self.pseudo_count = pseudo_count
        """What a vector has learned other than from text is worth so many more occurrences."""
        self.commonness = commonness
        """The axis on which a packed starter's vectors show how common their words are."""
        self.prepared = Memo()
        """Its space, and the fits that were made for it."""

    def __reduce__(self) -> tuple[object, ...]:
        known = self.language, self.fit, self.sense_counts, self.pseudo_count, self.commonness
        return Model, (self._table, *known), {"vectors_fingerprint": self.vectors_fingerprint}

    @cached_property
    def vectors_fingerprint(self) -> str:
        """Of the words, the values and the counts. It is the same on every machine."""
        return _table_fingerprint(self, self.matrix)

    @cached_property
    def fingerprint(self) -> str:
        """Also of the senses, the providers, and the fit or the one that fitting starts from."""
        fit = self.fit.fingerprint if self.fit else ("from", starter_fit_fingerprint())
        senses = None if self.sense_counts is None else zlib.crc32(self.sense_counts.tobytes())
        return fingerprint(
            self.vectors_fingerprint, fit, senses, self.pseudo_count, PROVIDER_VERSIONS
        )

    def senses(self, word: str) -> int:
        """A model that has sense counts is a `Lexicon` of its own words."""
        row = self.find(word)
        return 0 if row is None or self.sense_counts is None else int(self.sense_counts[row])

    def space(self, monitor: Monitor) -> Space:
        return self.prepared.get(
            Space, lambda: Space(self._table, monitor, self.commonness), monitor
        )

    def subset(self, rows: Sequence[int]) -> "Model":
        """A model of only these rows, with the same fit."""
        words, counts = [self.words[row] for row in rows], occurrences(self)[rows]
        table = keyed_like(self, Vectors(words, self.matrix[rows], counts))
        senses = None if self.sense_counts is None else self.sense_counts[rows]
        return Model(table, self.language, self.fit, senses, self.pseudo_count, self.commonness)

    def save(self, path: Path, *, rounded: bool = False) -> None:
        """`rounded` keeps only the direction of each vector, in one byte a value.

        The file is not compressed, since unpacking the starter would double the time to load it.
        """
        values: NDArray[Any] = self.matrix
        if rounded:
            steps = np.rint(unit(values) * (self.dim**0.5 / _STEP))
            values = steps.clip(-127, 127).astype(np.int8)
        contents = {
            "version": FORMAT_VERSION,
            "language": self.language or "",
            "words": np.frombuffer(json.dumps(self.words).encode(), np.uint8),
            "values": values,
            "counts": self.counts,
            "senses": self.sense_counts,
            "taught_count": self.pseudo_count,
            **(self.fit.to_arrays() if self.fit else {}),
        }
        given: dict[str, Any] = {name: part for name, part in contents.items() if part is not None}
        with replacing_file(path) as file:
            np.savez(file, allow_pickle=False, **given)

    @staticmethod
    def load(path: Path) -> "Model":
        with opened_archive(path, FORMAT_VERSION) as saved, ThreadPoolExecutor(1) as pool:
            matrix = values = saved["values"]
            if is_rounded := values.dtype == np.int8:
                matrix = np.empty(values.shape, np.float32)
                filling = pool.submit(_fill_with_directions, matrix, values)
            vectors = Vectors(json.loads(saved["words"].tobytes()), matrix, saved.get("counts"))
            fit = Fit.from_arrays(saved) if "maps" in saved else None
            language, pseudo_count = str(saved["language"]) or None, int(saved["taught_count"])
            model = Model(vectors, language, fit, saved.get("senses"), pseudo_count)
            if is_rounded:  # Scaling to length 1 differs in the last bit between processors.
                model.vectors_fingerprint = _table_fingerprint(vectors, values)
                filling.result()
        return model

    @cached_property
    def _lengths(self) -> Floats:
        return self._table._lengths

    @cached_property
    def _scheme(self) -> KeyScheme | None:
        return self._table._scheme

    @cached_property
    def _plain(self) -> PlainWords:
        return self._table._plain

    @cached_property
    def _other_spellings(self) -> dict[str, int]:
        return self._table._other_spellings


def as_model(vectors: Vectors) -> Model:
    """A model itself, or a new one around a plain table, of which nothing more is known."""
    return vectors if isinstance(vectors, Model) else Model(vectors)


@cache
def starter_fit() -> Fit:
    """The starter's fit, read without its vectors."""
    starter = resources.files("rarevec_resources") / STARTER_FILE
    with resources.as_file(starter) as path, opened_archive(path, FORMAT_VERSION) as saved:
        return Fit.from_arrays(saved)


def starter_fit_fingerprint() -> str:
    return fingerprint(starter_fit().fingerprint, PROVIDER_VERSIONS)


@contextmanager
def opened_archive(path: Path, version: int) -> Iterator[Mapping[str, Any]]:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            if saved["version"] != version:
                raise ValueError(f"it has the unknown version {saved['version']}")
            yield saved
    except Exception as error:  # A damaged archive can raise nearly anything.
        raise FileError(path, f"this RareVec cannot read it as a model ({error}).") from error


def _fill_with_directions(matrix: Floats, values: NDArray[np.int8]) -> None:
    for rows in row_chunks(matrix):
        matrix[rows] = values[rows]
        matrix[rows] /= lengths(matrix[rows])[:, None]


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
