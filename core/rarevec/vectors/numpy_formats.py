"""Vectors as NumPy saves them: an `.npz` of words and a matrix, or an `.npy` beside its words.

Arrays are streamed, since `np.load` reserves whatever size a header claims. Nothing is unpickled.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from rarevec.errors import ChoiceError, FileError, counted
from rarevec.files.archives import Member, reporting_damage, zip_members
from rarevec.files.limits import MAX_LINE
from rarevec.files.reading import InputFile, ReadOptions, open_input
from rarevec.files.signatures import Signature
from rarevec.monitor import Monitor
from rarevec.vectors.binary_formats import is_pickle
from rarevec.vectors.builder import BAD_BYTES, TableBuilder
from rarevec.vectors.row_names import (
    LIST_NAME,
    lists_beside,
    may_be_labels,
    read_row_names,
    stem_of,
)
from rarevec.vectors.table import Vectors

_BLOCK_SIZE = 1 << 20
_MOST_ARRAYS = 100
_MATRIX_NAME = re.compile(r"(?i)(word.?)?(vec(tor)?s?|emb(ed(ding)?)?s?|matrix|weights?|syn0|w|x)")
_GENSIM_ARRAY = re.compile(r"(.+?)(\.wv|\.trainables)?\.(vectors|syn[01])\w*\.npy")


class _ArrayHeader(NamedTuple):
    shape: tuple[int, ...]
    is_by_column: bool
    dtype: np.dtype[Any]

    @property
    def is_matrix(self) -> bool:
        return self.dtype.kind in "fiu" and len(self.shape) == 2

    @property
    def is_words(self) -> bool:
        return self.dtype.kind in "US" and math.prod(self.shape) in self.shape


def is_numpy(file: InputFile) -> bool:
    """An array, or a zip of nothing but arrays and their list of words, which an `.npz` is."""
    if file.kind != Signature.ZIP:
        return file.kind == Signature.ARRAY
    names = [Path(member.name) for member in zip_members(file.path, file.zip)]
    others = [name for name in names if name.suffix != ".npy"]
    return len(others) < len(names) and all(LIST_NAME.search(name.name) for name in others)


def word_files(path: Path) -> list[Path]:
    """The files beside `path` that its words may come from, if it is a matrix without any."""
    with suppress(FileError), open_input(path, ReadOptions()) as file:
        if file.kind == Signature.ARRAY or (is_numpy(file) and not _word_members(_arrays(file))):
            return lists_beside(path)
    return []


def read_numpy(file: InputFile, monitor: Monitor) -> Vectors:
    if file.kind == Signature.ZIP:
        return _read_archive(file, monitor)
    if model := _gensim_model(file):
        raise file.error(f"it is a NumPy array of the gensim model {model}. Give that file.")
    if not (header := _read_header(file)).is_matrix:
        raise _not_a_matrix(file, header)
    return _read_matrix(file, header, _words_beside(file, header, monitor), monitor)


def _read_archive(file: InputFile, monitor: Monitor) -> Vectors:
    arrays = _arrays(file)
    with file.open(_choose_matrix(file, arrays)) as matrix:
        header = _read_header(matrix)
        if not (listed := _word_members(arrays)):
            words = _words_beside(file, header, monitor, _objects(file, arrays))
            return _read_matrix(matrix, header, words, monitor)
        fitting = [each for each in listed if not (h := arrays[each]) or header.shape[0] in h.shape]
        with file.open(chosen := (fitting or listed)[0]) as names:
            words = _read_words(names, header.shape[0])
        if len(words) != header.shape[0]:
            raise _mismatch(file, header, chosen.name, len(words))
        return _read_matrix(matrix, header, words, monitor)


def _arrays(file: InputFile) -> dict[Member, _ArrayHeader | None]:
    """The members of an `.npz`, with `None` for a list of words that is not an array."""
    if len(members := list(zip_members(file.path, file.zip))) > _MOST_ARRAYS:
        raise file.error(
            f"it has {len(members):,} arrays. Save one of the words and one of all their vectors."
        )
    found = {}
    for member in members:
        with file.open(member) as array:
            found[member] = _read_header(array) if member.name.endswith(".npy") else None
    return found


def _word_members(arrays: dict[Member, _ArrayHeader | None]) -> list[Member]:
    found = [member for member, header in arrays.items() if not header or header.is_words]
    named = [member for member in arrays if LIST_NAME.search(member.name)]
    # Parts of speech must not stand in for words that are pickled.
    if any(header.dtype.hasobject for member in named if (header := arrays[member])):
        found = [member for member in found if member in named]
    return sorted(
        found,
        key=lambda member: (
            member not in named,
            may_be_labels(member.name),
            "word" not in member.name,
        ),
    )


def _choose_matrix(file: InputFile, arrays: dict[Member, _ArrayHeader | None]) -> Member:
    found = [member for member, header in arrays.items() if header and header.is_matrix]
    if not found:
        raise _objects(file, arrays) or file.error("none of its arrays is a matrix of numbers.")
    if (wanted := file.options.member) is not None:
        chosen = [member for member in found if wanted in (member.name, Path(member.name).stem)]
    else:
        chosen = [each for each in found if _MATRIX_NAME.fullmatch(Path(each.name).stem)] or found
    if len(chosen) != 1:
        problem = "it has several matrices." if chosen else f"it has no matrix “{wanted}”."
        raise ChoiceError(file.path, problem, "member", [member.name for member in found])
    return chosen[0]


def _words_beside(
    file: InputFile, header: _ArrayHeader, monitor: Monitor, fault: FileError | None = None
) -> Sequence[str | None]:
    """Of the first list that has a word for each row. `fault` explains it best if none has."""
    if not file.path.is_file():
        raise fault or file.error("it has numbers but no words. Unpack the archive first.")
    for path in lists_beside(file.path):
        try:
            with open_input(path, replace(file.options, member=None), monitor) as names:
                words = _read_words(names, header.shape[0])
        except FileError as error:
            fault = fault or error
            continue
        if len(words) == header.shape[0]:
            return words
        fault = fault or _mismatch(file, header, path.name, len(words))
    raise fault or file.error(
        f"it has {counted(header.shape[0], 'vector')} but no words. Put them in the same folder, "
        f"as {stem_of(file.path)}.vocab or vocab.txt: one word on each line, in the order of the "
        "rows."
    )


def _read_words(file: InputFile, rows: int) -> Sequence[str | None]:
    if is_pickle(file.head):
        raise file.error(
            "it is a pickle, which can run any code. Save the words as text, one on each line."
        )
    if file.kind != Signature.ARRAY:
        return read_row_names(file, rows)
    if (header := _read_header(file)).dtype.hasobject:
        raise _pickled(file, "it")
    if not header.is_words:
        raise file.error("it is not an array of words.")
    encoding, words = file.options.encoding or "utf-8", list[str]()
    is_bytes = header.dtype.kind == "S"
    for block in _blocks(file, header.dtype, math.prod(header.shape)):
        with reporting_damage(file.path, "array"):
            items = block.tolist()
        words += (w.decode(encoding, BAD_BYTES) for w in items) if is_bytes else items
    return words


def _read_matrix(
    file: InputFile, header: _ArrayHeader, words: Sequence[str | None], monitor: Monitor
) -> Vectors:
    count, dim = header.shape
    table = TableBuilder(file, dim, None, monitor)
    step = _BLOCK_SIZE // (dim * header.dtype.itemsize) + 1
    if header.is_by_column:  # As pandas has them.
        data = bytearray()
        for block in _blocks(file, header.dtype, count * dim):
            table.report()
            data += block.tobytes()
        matrix = np.frombuffer(data, header.dtype).reshape(dim, count).T
        blocks: Iterator[NDArray[Any]] = (matrix[at : at + step] for at in range(0, count, step))
    else:
        blocks = (b.reshape(-1, dim) for b in _blocks(file, header.dtype, count * dim, step * dim))
    for start, rows in zip(range(0, count, step), blocks, strict=True):
        own = words[start : start + step]
        with np.errstate(over="ignore", invalid="ignore"):  # The builder refuses infinity.
            values = rows[[word is not None for word in own]].astype(np.float32)
        table.add([word for word in own if word is not None], values)
        if table.is_full:
            break
    return table.finish()


def _read_header(file: InputFile) -> _ArrayHeader:
    with reporting_damage(file.path, "array"):
        is_first_version = npy.read_magic(file.bytes) == (1, 0)
        read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        header = _ArrayHeader(*read(file.bytes))
        if min(header.shape, default=0) < 0 or header.dtype.itemsize > MAX_LINE:
            raise ValueError("its size is impossible")
    return header


def _blocks(
    file: InputFile, dtype: np.dtype[Any], count: int, step: int = 0
) -> Iterator[NDArray[Any]]:
    step = step or _BLOCK_SIZE // (dtype.itemsize or 1) + 1
    for start in range(0, count, step):
        size = min(step, count - start) * dtype.itemsize
        if len(data := file.bytes.read(size)) < size or not size:
            raise file.error(
                f"it is incomplete: its header says {count:,} values. Download or copy it again."
            )
        yield np.frombuffer(data, dtype)


def _gensim_model(file: InputFile) -> str | None:
    """The name of the model beside it, of which it is an array such as `a.kv.vectors.npy`."""
    if named := _GENSIM_ARRAY.fullmatch(file.path.name):
        with suppress(FileError), open_input(file.path.parent / named[1], file.options) as model:
            return named[1] if is_pickle(model.head) else None
    return None


def _not_a_matrix(file: InputFile, header: _ArrayHeader) -> FileError:
    if header.dtype.hasobject:
        return _pickled(file, "it")
    held = "words" if header.is_words else f"an array of the shape {header.shape}"
    return file.error(f"it holds {held}. Give the file with the matrix, a row for each word.")


def _objects(file: InputFile, arrays: dict[Member, _ArrayHeader | None]) -> FileError | None:
    names = [member.name for member, header in arrays.items() if header and header.dtype.hasobject]
    return _pickled(file, names[0]) if names else None


def _pickled(file: InputFile, name: str) -> FileError:
    return file.error(
        f"{name} is an array of Python objects, which is a pickle and can run any code. Save the "
        "words as np.array(words, dtype=str), and the vectors as np.array(vectors, dtype=float)."
    )


def _mismatch(file: InputFile, header: _ArrayHeader, name: str, words: int) -> FileError:
    remedy = "Transpose the matrix." if words == header.shape[1] else "Give one word for each row."
    return file.error(
        f"it has {counted(header.shape[0], 'row')}, but {name} has {counted(words, 'word')}. "
        f"{remedy}"
    )
