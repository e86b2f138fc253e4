"""fastText's binary models: a word's vector is the mean of its own row and its n-grams' rows.

gensim's reader holds the whole model in memory, cannot be cancelled, and never returns from a file
that was cut short. This one streams the rows, and keeps only the result.
"""

import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from rarevec.errors import FileError
from rarevec.files.limits import MAX_DIM
from rarevec.files.reading import InputFile
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats
from rarevec.vectors.builder import BAD_BYTES, TableBuilder
from rarevec.vectors.table import Vectors

_MAGIC = (793712314).to_bytes(4, "little")
# Dimensions, loss, kind of model, buckets, shortest and longest n-gram, and the sampling threshold;
# then the dictionary's entries and words.
_SETTINGS = "<i 20x iiiii 4x d ii 12x"
_ENTRY_TAIL = struct.calcsize("<qb")
_NEWEST_VERSION, _SUPERVISED = 12, 3
_MAX_WORD_BYTES, _MAX_NGRAM, _MAX_BUCKETS = 100_000, 100, 200_000_000
_VALUES_PER_BLOCK = 1 << 18


def is_fasttext(head: bytes) -> bool:
    if head.startswith(_MAGIC) or len(head) < struct.calcsize(_SETTINGS):
        return head.startswith(_MAGIC)
    # An early model has no magic number, and begins with its settings.
    dim, loss, model, *_, entries, count = struct.unpack_from(_SETTINGS, head)
    return all((0 < dim <= MAX_DIM, 0 < loss <= 3, 0 < model <= 3, 0 < count <= entries))


def read_fasttext(file: InputFile, monitor: Monitor) -> Vectors:
    from rarevec.vectors.subwords import add_bucket_rows, words_by_bucket

    version = _unpack(file, "<4xi")[0] if file.head.startswith(_MAGIC) else 0
    dim, _, model, buckets, shortest, longest, _, entries, count = _unpack(file, _SETTINGS)
    pruned = _unpack(file, "<q")[0] if version else -1
    if version > _NEWEST_VERSION:
        raise FileError(file.path, "a newer fastText made it. Give its .vec file instead.")
    if not (0 < count <= entries and 0 <= buckets <= _MAX_BUCKETS and 0 <= longest <= _MAX_NGRAM):
        raise _damaged(file)
    table = TableBuilder(file, dim, count, monitor)
    table.check_claim(4)
    words = list(_read_words(file, entries, table))[:count]
    if pruned >= 0 or (version and _unpack(file, "?")[0]):
        raise FileError(file.path, "it is a quantised model. Give the .bin or .vec file instead.")
    if _unpack(file, "<qq") != (count + buckets, dim):
        raise _damaged(file)

    spelled, encoding = bytearray(), file.encoding or "utf-8"
    for start, rows in _blocks(file, count, dim, table):
        block = words[start : start + len(rows)]
        for word in block[: table.wanted(len(block))]:
            spelled += b"<%s>\0" % word if word != b"</s>" or not version else b"\0"
        table.add([word.decode(encoding, BAD_BYTES) for word in block], rows)
    if buckets and longest and (version == _NEWEST_VERSION or model != _SUPERVISED):
        matrix, text = table.matrix(), np.frombuffer(spelled, np.uint8)
        starts, owners, sizes = words_by_bucket(text, shortest, longest, buckets)
        for start, rows in _blocks(file, buckets, dim, table):
            add_bucket_rows(rows, starts[start:], owners, matrix)
        matrix /= sizes[:, np.newaxis]
        table.check_finite(matrix)
    return table.finish()


def _read_words(file: InputFile, entries: int, table: TableBuilder) -> Iterator[bytes]:
    for number in range(entries):
        word = b""
        while (byte := _read(file, 1)) != b"\0":
            word += byte
            if len(word) > _MAX_WORD_BYTES:
                raise _damaged(file)
        _read(file, _ENTRY_TAIL)
        if number % 4096 == 0:
            table.report()
        yield word


def _blocks(
    file: InputFile, count: int, dim: int, table: TableBuilder
) -> Iterator[tuple[int, Floats]]:
    step = max(1, _VALUES_PER_BLOCK // dim)
    for start in range(0, count, step):
        table.report()
        data = _read(file, 4 * dim * min(step, count - start))
        yield start, np.frombuffer(data, "<f4").reshape(-1, dim)


def _unpack(file: InputFile, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, _read(file, struct.calcsize(layout)))


def _read(file: InputFile, size: int) -> bytes:
    if len(data := file.bytes.read(size)) < size:
        raise _damaged(file)
    return data


def _damaged(file: InputFile) -> FileError:
    return FileError(
        file.path, "the fastText model is incomplete or damaged. Download or copy it again."
    )
