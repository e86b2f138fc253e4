"""Vectors in binary files: word2vec's, fastText's models, and gensim's pickles."""

import re
import shutil
import struct
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rarevec.errors import FileError, counted
from rarevec.files.limits import MAX_DIM
from rarevec.files.reading import InputFile, open_input, reporting_temporary_errors
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats, all_finite
from rarevec.vectors.builder import BAD_BYTES, TableBuilder
from rarevec.vectors.table import Vectors, gensim_counts

_BLOCK_SIZE = 1 << 20
_MAX_WORD_BYTES = 10_000
_HEADER = re.compile(rb"([0-9]{1,18}) ([0-9]{1,18})[ \r]*\n")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_DECIMAL = re.compile(rb"[0-9][.,][0-9]")
_SURE_OF_CONTROL_BYTES = 256

_MAGIC = (793712314).to_bytes(4, "little")
# Dimensions, loss, kind of model, buckets, shortest and longest n-gram, and the sampling threshold;
# then the dictionary's entries and words.
_SETTINGS = "<i 20x iiiii 4x d ii 12x"
_ENTRY_TAIL = struct.calcsize("<qb")
_NEWEST_VERSION, _SUPERVISED = 12, 3
_MAX_ENTRY_BYTES, _MAX_NGRAM, _MAX_BUCKETS = 100_000, 100, 200_000_000
_VALUES_PER_BLOCK = 1 << 18

_UNPACKED_NAME = "model"


def is_binary(head: bytes) -> bool:
    """Whether a word2vec header is followed by something other than lines of text."""
    header = _HEADER.match(head)
    if not header or not (body := head[header.end() :].lstrip()):
        return False
    # A row of numbers settles it, since words taken from the web may hold any byte.
    if re.match(rb"[^\n]*?([ \t]++[-+.0-9eE]++){%d}[ \t\r]*(\n|\Z)" % min(int(header[2]), 3), body):
        return False
    # One byte in eleven of raw floats is a control character, so only a tiny file has none.
    is_tiny = len(body) < _SURE_OF_CONTROL_BYTES
    return bool(_CONTROL_BYTE.search(body[:4096])) or (is_tiny and not _DECIMAL.search(body))


def read_binary(file: InputFile, monitor: Monitor) -> Vectors:
    """word2vec: a text header, then each word, a space and its little-endian float32 values."""
    announced, dim = map(int, file.bytes.readline().split())
    table = TableBuilder(file, dim, announced, monitor)
    table.check_claim(4)
    size, rest = 4 * dim, b""
    while not table.is_full and len(rest) < size + _MAX_WORD_BYTES:
        if not (block := file.bytes.read(_BLOCK_SIZE)):
            break
        data, at = rest + block, 0
        words, values = [], []
        while 0 <= (space := data.find(b" ", at)) < len(data) - size:
            words.append(data[at:space].lstrip(b"\r\n").decode(file.encoding or "utf-8", BAD_BYTES))
            at = space + 1 + size
            values.append(data[space + 1 : at])
        rest = data[at:]
        table.add(words, np.frombuffer(b"".join(values), "<f4").reshape(-1, dim))
    if rest.strip() and not table.is_full:
        raise file.error(
            f"it breaks off after {counted(table.rows_read, 'word')} of {announced:,}. "
            "Download or copy it again."
        )
    table.check_claim(4)  # The length of a compressed file is known only now.
    return table.finish()


def binary_rows(words: Sequence[str], rows: Floats) -> bytes:
    records = zip(words, rows.astype("<f4"), strict=True)
    return b"".join(b"%s %s\n" % (word.encode(), row.tobytes()) for word, row in records)


def is_fasttext(head: bytes) -> bool:
    if head.startswith(_MAGIC) or len(head) < struct.calcsize(_SETTINGS):
        return head.startswith(_MAGIC)
    # An early model has no magic number, and begins with its settings.
    dim, loss, model, *_, entries, count = struct.unpack_from(_SETTINGS, head)
    return all((0 < dim <= MAX_DIM, 0 < loss <= 3, 0 < model <= 3, 0 < count <= entries))


def read_fasttext(file: InputFile, monitor: Monitor) -> Vectors:
    """A word's vector is the mean of its own row and its n-grams' rows. The rows are streamed.

    gensim's reader holds the whole model in memory, cannot be cancelled, and never returns from a
    file that was cut short.
    """
    from rarevec.vectors.kernels import add_bucket_rows, words_by_bucket

    version = _read_fields(file, "<4xi")[0] if file.head.startswith(_MAGIC) else 0
    dim, _, model, buckets, shortest, longest, _, entries, count = _read_fields(file, _SETTINGS)
    pruned = _read_fields(file, "<q")[0] if version else -1
    if version > _NEWEST_VERSION:
        raise file.error("a newer fastText made it. Give its .vec file instead.")
    if not (0 < count <= entries and 0 <= buckets <= _MAX_BUCKETS and 0 <= longest <= _MAX_NGRAM):
        raise _damaged(file)
    table = TableBuilder(file, dim, count, monitor)
    table.check_claim(4)
    words = list(_read_words(file, entries, table))[:count]
    if pruned >= 0 or (version and _read_fields(file, "?")[0]):
        raise file.error("it is a quantised model. Give the .bin or .vec file instead.")
    if _read_fields(file, "<qq") != (count + buckets, dim):
        raise _damaged(file)

    spelled, encoding = bytearray(), file.encoding or "utf-8"
    for start, rows in _blocks(file, count, table):
        block = words[start : start + len(rows)]
        for word in block[: table.wanted(len(block))]:
            spelled += b"<%s>\0" % word if word != b"</s>" or not version else b"\0"
        table.add([word.decode(encoding, BAD_BYTES) for word in block], rows)
    if buckets and longest and (version == _NEWEST_VERSION or model != _SUPERVISED):
        matrix, text = table.matrix(), np.frombuffer(spelled, np.uint8)
        starts, owners, sizes = words_by_bucket(text, shortest, longest, buckets)
        for start, rows in _blocks(file, buckets, table):
            add_bucket_rows(rows, starts[start:], owners, matrix)
        matrix /= sizes[:, np.newaxis]
        table.check_finite(matrix)
    return table.finish()


def _read_words(file: InputFile, entries: int, table: TableBuilder) -> Iterator[bytes]:
    for number in range(entries):
        word = b""
        while (byte := _read_bytes(file, 1)) != b"\0":
            word += byte
            if len(word) > _MAX_ENTRY_BYTES:
                raise _damaged(file)
        _read_bytes(file, _ENTRY_TAIL)
        if number % 4096 == 0:
            table.report()
        yield word


def _blocks(file: InputFile, count: int, table: TableBuilder) -> Iterator[tuple[int, Floats]]:
    step = max(1, _VALUES_PER_BLOCK // table.dim)
    for start in range(0, count, step):
        table.report()
        data = _read_bytes(file, 4 * table.dim * min(step, count - start))
        yield start, np.frombuffer(data, "<f4").reshape(-1, table.dim)


def _read_fields(file: InputFile, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, _read_bytes(file, struct.calcsize(layout)))


def _read_bytes(file: InputFile, size: int) -> bytes:
    if len(data := file.bytes.read(size)) < size:
        raise _damaged(file)
    return data


def _damaged(file: InputFile) -> FileError:
    return file.error("the fastText model is incomplete or damaged. Download or copy it again.")


def is_pickle(head: bytes) -> bool:
    return head[:2] in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def read_pickle(file: InputFile, path: Path) -> Vectors:
    """Read `file`, which is `path` or a member of it. Large arrays are `.npy` files beside it."""
    if not file.options.trust_pickle:
        raise file.error(
            "it is a pickle, as gensim saves its models, and opening a pickle can run any code. "
            "If you trust where it came from, allow it.",
            settings=("trust_pickle",),
        )
    # gensim takes only names, and unpacks by their suffixes.
    if file.path == path and file.is_on_disk != (path.suffix in (".gz", ".bz2")):
        return _load_pickle(file, path.absolute())
    with reporting_temporary_errors(path), tempfile.TemporaryDirectory() as folder:
        _unpack(file, model := Path(folder, _UNPACKED_NAME))
        if file.path != path:
            _unpack_arrays(file, path, model)
        return _load_pickle(file, model)


def _load_pickle(file: InputFile, model: Path) -> Vectors:
    from gensim.utils import SaveLoad

    try:
        loaded = SaveLoad.load(str(model))
        keyed = getattr(loaded, "wv", loaded)
        words = [str(key) for key in keyed.index_to_key[: file.options.first_words]]
        vectors = Vectors(words, keyed.vectors[: len(words)], gensim_counts(keyed, len(words)))
    except FileNotFoundError as error:
        missing = file.path.name + Path(error.filename).name.removeprefix(model.name)
        raise file.error(f"the file {missing} is missing. Copy it to the same folder.") from error
    except Exception as error:
        raise file.error(f"gensim cannot load it as word vectors ({error}).") from error
    if not words or not all_finite(vectors.matrix):
        raise file.error("the values are missing, NaN or infinite. Train it again.")
    return vectors


def _unpack_arrays(file: InputFile, path: Path, model: Path) -> None:
    own = file.path.relative_to(path).as_posix()
    with open_input(path, replace(file.options, member=None)) as archive:
        for member in archive.members():
            ending = member.name.removeprefix(own)
            if member.name.startswith(own) and ending.endswith(".npy") and "/" not in ending:
                with archive.open(member) as array:
                    _unpack(array, model.with_name(model.name + ending))


def _unpack(file: InputFile, target: Path) -> None:
    with target.open("wb") as out:
        shutil.copyfileobj(file.bytes, out)
