"""The model that ships with RareVec, with all that inference needs to start at once."""

from collections.abc import Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from typing import IO

import numpy as np

from rarevec.files.writing import replacing_file
from rarevec.inference.fusion import Fusion, fusion_from_arrays, fusion_to_arrays
from rarevec.vectors.arrays import Floats, Longs, lengths, unit
from rarevec.vectors.table import Vectors

FORMAT_VERSION = 1

_STEP = 0.2
"""The step of rounding, in standard deviations of a value. A vector turns by about 3 degrees."""


class Starter(Vectors):
    """Unit vectors that are also a `Lexicon`: WordNet's sense counts for their own words."""

    def __init__(
        self, words: Sequence[str], matrix: Floats, counts: Longs, senses: Longs, fusion: Fusion
    ) -> None:
        super().__init__(words, matrix, counts)
        self.fusion = fusion
        self._senses = senses

    def senses(self, word: str) -> int:
        return 0 if (row := self.find(word)) is None else int(self._senses[row])


@cache
def load_starter() -> Vectors:
    """English vectors that RareVec trained on Wikipedia, medical text and Open English WordNet."""
    with _open() as file:
        saved = dict(np.load(file))
    words = saved["words"].tobytes().decode().split("\n")
    matrix = saved["values"].astype(np.float32)
    matrix /= lengths(matrix)[:, None]
    return Starter(words, matrix, saved["counts"], saved["senses"], fusion_from_arrays(saved))


def starter_fusion() -> Fusion:
    """The starter's fit, read without its vectors."""
    with _open() as file:
        return fusion_from_arrays(np.load(file))


def save_starter(vectors: Vectors, senses: Sequence[int], fusion: Fusion, path: Path) -> None:
    values = np.rint(unit(vectors.matrix) * (vectors.dim**0.5 / _STEP)).clip(-127, 127)
    contents = {
        "version": FORMAT_VERSION,
        "words": np.frombuffer("\n".join(vectors.words).encode(), np.uint8),
        "values": values.astype(np.int8),
        "counts": vectors.counts,
        "senses": np.array(senses, np.uint8),
        **fusion_to_arrays(fusion),
    }
    with replacing_file(path) as file:
        np.savez_compressed(file, allow_pickle=False, **contents)


def _open() -> IO[bytes]:
    return resources.files("rarevec_resources").joinpath("starter.npz").open("rb")
