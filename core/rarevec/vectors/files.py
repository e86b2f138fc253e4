"""Reading vectors in whichever format a file has, and writing them in the one that is asked for."""

import re
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path

import numpy as np
from xopen import xopen

from rarevec.errors import FileError, counted
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions, content_suffix, open_input
from rarevec.vectors.binary_format import is_binary, read_binary, write_binary_rows
from rarevec.vectors.gensim_format import is_fasttext, is_pickle, read_fasttext, read_pickle
from rarevec.vectors.table import Vectors
from rarevec.vectors.text_format import read_text, write_text_rows
from rarevec.writing import replacing_file

_VALUES_PER_BLOCK = 1 << 18
# What word2vec, gensim and fastText split a line at. Other spaces, such as U+00A0, are letters.
_SEPARATORS = re.compile(r"[ \t\n\r\v\f\0]+")


class VectorFormat(StrEnum):
    """What `write_vectors` can write."""

    TEXT = "text"
    BINARY = "binary"
    GENSIM = "gensim"
    PROJECTOR = "projector"


def read_vectors(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> Vectors:
    """Read word2vec text or binary, GloVe, fastText or gensim vectors, recognised by content."""
    options, monitor = options or ReadOptions(), monitor or Monitor()
    with open_input(Path(path), options, monitor) as file:
        monitor.report(f"Reading {file.path.name}")
        if is_binary(file.head):
            return read_binary(file, monitor)
        if is_fasttext(file.head):
            return read_fasttext(file.path)
        if is_pickle(file.head):
            return read_pickle(file.path, trusted=options.trust_pickle)
        file.refuse_other_kinds("vectors", "Give a word2vec, GloVe or fastText file.")
        return read_text(file, monitor)


def write_vectors(
    vectors: Vectors,
    path: AnyPath,
    *,
    format: VectorFormat | None = None,
    monitor: Monitor | None = None,
) -> None:
    """Write word2vec text, or binary for a `.bin` name; compressed for `.gz`, `.xz` and the like.

    Spaces in a word become `_`. An earlier file is replaced only once the new one is whole.
    """
    path, monitor = Path(path), monitor or Monitor()
    binary = format == VectorFormat.BINARY if format else content_suffix(path) == ".bin"
    write_rows = write_binary_rows if binary else write_text_rows
    rows = _rows_by_written_word(vectors, monitor)
    words, places = list(rows), list(rows.values())
    step = max(1, _VALUES_PER_BLOCK // vectors.dim)
    compression = path.suffix.lower()[1:] if content_suffix(path) != path.suffix.lower() else None
    with (
        replacing_file(path) as file,
        xopen(file, "wb", threads=0, format=compression)
        if compression
        else nullcontext(file) as out,
    ):
        out.write(b"%d %d\n" % (len(words), vectors.dim))
        for start in range(0, len(words), step):
            monitor.report(f"Writing {path.name}", start, len(words), "words")
            block = vectors.matrix[places[start : start + step]]
            if not np.isfinite(block).all():
                raise FileError(path, "it was not written, because some values are not finite.")
            write_rows(words[start : start + step], block, out)
        monitor.report(f"Writing {path.name}", len(words), len(words), "words")


def _rows_by_written_word(vectors: Vectors, monitor: Monitor) -> dict[str, int]:
    rows = dict(vectors.key_to_index)
    if "" not in rows and not _SEPARATORS.search("".join(rows)):
        return rows
    rows, lost = {}, []
    for row, word in enumerate(vectors.words):
        written = _SEPARATORS.sub("_", word) or "_"
        if written in rows or (written != word and written in vectors.key_to_index):
            lost.append(f"“{word}”")
        else:
            rows[written] = row
    if lost:
        monitor.warn(
            f"{counted(len(lost), 'word')} left out, because with _ for spaces another word "
            f"is spelled the same: {', '.join(lost[:10])}."
        )
    return rows
