"""A language's starter as it ships: in a few megabytes, as sums of the English starter's rows.

A *coded* word is a weighted sum of a few English words. The commoner ones add what that sum misses,
by product quantisation (Jégou et al. 2011). Any other word is an inflected form, and starts from
its lemma's vector.

Vectors that are learned from text also show how common a word is, and whether it is inflected.
Translations do not, so both are added. Without them, obscure words and forms crowd all neighbours.
"""

import hashlib
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rarevec.files.cache import fingerprint
from rarevec.files.writing import replacing_file
from rarevec.model.fit import Fit
from rarevec.model.model import Model, opened_archive, starter_fit
from rarevec.model.space import PLACE_OF_COMMON_WORDS, row_chunks
from rarevec.text.word_index import WordIndex
from rarevec.vectors.arrays import Bytes, Floats, Ids, Mask, unit
from rarevec.vectors.table import Vectors

FORMAT_VERSION = 1
"""Raise it when the arrays, or the way of decoding them, change."""
WEIGHT_STEP = 1 / 24
"""Of an English word in a sum."""
VALUE_STEP = 1 / 800
"""Of a value in a codebook."""
_COMMONNESS_SLOPE = 0.1
"""A word's place on the axis of commonness, for each factor of e in its count. It is 0.04 in the
English starter. This and the counts below were chosen on planted words."""
_LEAST_COUNT, _MOST_COUNT = 3, 2000
PSEUDO_COUNT = 200
"""The English starter's is five times that, since it learned from definitions and from text."""


@dataclass(frozen=True, eq=False)
class WordTable:
    """All that is known of a starter's words but their vectors, with an entry for each word."""

    words: tuple[str, ...]
    """Commonest first. Nouns have their capital if the language gives them one."""
    counts: Ids
    lemmas: Ids
    """The row of each word's lemma. A lemma has its own."""
    classes: Bytes
    """Shares of 255 by `WordClass`. They are 0 for a name, and for a word in no dictionary."""
    sense_counts: Bytes

    @cached_property
    def is_form(self) -> Mask:
        is_form: Mask = self.lemmas != np.arange(len(self.words))
        return is_form

    def row(self, folded: str) -> int | None:
        return self._index.row(folded)

    def lemma(self, folded: str) -> str | None:
        """As it is written, if the table has the word."""
        row = self.row(folded)
        return None if row is None else self.words[self.lemmas[row]]

    @classmethod
    def load(cls, path: Path) -> Self:
        with opened_archive(path, FORMAT_VERSION) as saved:
            words = tuple(saved["words"].tobytes().decode().split("\n"))
            lemmas, is_lemma = _joined(saved["lemmas"]) - 1, ~saved["lemmas"].any(axis=0)
            lemmas[is_lemma] = np.flatnonzero(is_lemma)
            return cls(words, saved["counts"], lemmas, saved["classes"], saved["sense_counts"])

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(tuple("\n".join(self.words).lower().split("\n")))


@dataclass(frozen=True, eq=False)
class VectorCodes:
    english: str
    """The fingerprint of the English vectors."""
    is_coded: Mask
    atoms: Ids
    """For each coded word, its rows of the English starter."""
    weights: NDArray[np.int8]
    codes: Bytes
    """For the first coded words, an entry of each codebook."""
    codebooks: NDArray[np.int8]
    """Each holds 256 choices for the next few dimensions."""
    commonness: Floats
    """The axis on which common English words differ from rare ones."""
    inflections: Floats
    """What a form adds, by its `WordClass`."""

    def matrix(self, english: Vectors, table: WordTable) -> Floats:
        matrix = np.empty((len(table.words), english.dim), np.float32)
        coded, forms = np.flatnonzero(self.is_coded), np.flatnonzero(~self.is_coded)
        codebooks = self.codebooks * np.float32(VALUE_STEP)
        for rows in row_chunks(matrix[: len(coded)]):
            weights = self.weights[rows] * np.float32(WEIGHT_STEP)
            sums = np.einsum("wa,wad->wd", weights, english.matrix[self.atoms[rows]])
            rests = codebooks[np.arange(len(codebooks)), self.codes[rows]]
            sums[: len(rests)] += rests.reshape(len(rests), english.dim)
            matrix[coded[rows]] = unit(sums)
        for rows in row_chunks(matrix[: len(forms)]):
            matrix[forms[rows]] = matrix[table.lemmas[forms[rows]]]
        counts = table.counts.clip(_LEAST_COUNT, _MOST_COUNT).astype(np.float32)
        places = PLACE_OF_COMMON_WORDS + _COMMONNESS_SLOPE * np.log(counts / _MOST_COUNT)
        for rows in row_chunks(matrix):
            block = matrix[rows]
            block += np.outer(places[rows] - np.vecdot(block, self.commonness), self.commonness)
            is_form = table.is_form[rows]
            block[is_form] += self.inflections[table.classes[rows][is_form].argmax(axis=1)]
            block[:] = unit(block)
        return matrix


def unpack_starter(path: Path, language: str, table: WordTable, english: Model) -> Model:
    with opened_archive(path, FORMAT_VERSION) as saved:
        arrays = {field.name: saved[field.name] for field in fields(VectorCodes)}
        codes = replace(VectorCodes(**arrays), atoms=_joined(arrays["atoms"]))
        if codes.english != english.vectors_fingerprint:
            raise ValueError("it was built on another English starter")
        fit = Fit.from_arrays(saved, shared_maps(len(saved["gates"])))
    vectors = Vectors(table.words, codes.matrix(english, table), table.counts)
    model = Model(vectors, language, fit, table.sense_counts, PSEUDO_COUNT, codes.commonness)
    # The decoded values differ in the last bit between processors.
    stored = *arrays.values(), table.counts, table.lemmas, table.classes
    digests = (hashlib.sha256(array.tobytes()).hexdigest() for array in stored)
    model.vectors_fingerprint = fingerprint(FORMAT_VERSION, *digests, "\n".join(table.words))
    return model


def save_pack(path: Path, table: WordTable, codes: VectorCodes, fit: Fit) -> None:
    """The fit's maps are not stored, since they are those of `shared_maps`."""
    contents: dict[str, Any] = vars(codes) | fit.to_arrays()
    contents |= {
        "version": FORMAT_VERSION,
        "words": np.frombuffer("\n".join(table.words).encode(), np.uint8),
        "counts": table.counts,
        "lemmas": _planes((table.lemmas + 1) * table.is_form),
        "classes": table.classes,
        "sense_counts": table.sense_counts,
        "atoms": _planes(codes.atoms),
    }
    del contents["maps"]
    with replacing_file(path) as file:
        np.savez_compressed(file, allow_pickle=False, **contents)


def shared_maps(kinds: int) -> Floats:
    """Those of the English starter, whose space it is. Further kinds of clue are not mapped."""
    maps = starter_fit().maps
    return np.array([*maps, *[np.eye(maps.shape[1])] * (kinds - len(maps))], np.float32)


def _planes(numbers: Ids) -> Bytes:
    """The lowest bytes of all the numbers, then the next ones, which compresses better."""
    return np.array([numbers >> shift & 255 for shift in (0, 8, 16)], np.uint8)


def _joined(planes: Bytes) -> Ids:
    low, middle, high = planes.astype(np.int32)
    numbers: Ids = low | middle << 8 | high << 16
    return numbers
