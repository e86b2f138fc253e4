"""Reading vectors in whichever format a file has, and writing them in the one that is asked for.

A large table is kept in the cache as a raw matrix, which is mapped into memory when reopened.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from rarevec.errors import FileError, Problem, as_choice, counted, require_type
from rarevec.files import cache
from rarevec.files.housekeeping import Origin
from rarevec.files.paths import content_suffix, file_state
from rarevec.files.reading import AnyPath, InputFile, ReadOptions, open_chosen, open_input
from rarevec.files.signatures import Signature
from rarevec.files.writing import replacing_file, syncing_meanwhile
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, map_on_threads
from rarevec.text.language import get_language
from rarevec.text.word_index import WordIndex, in_chunks
from rarevec.vectors import binary_formats, table_formats, text_formats
from rarevec.vectors.arrays import Floats, Longs, all_finite
from rarevec.vectors.binary_formats import is_binary, is_fasttext, is_pickle
from rarevec.vectors.numpy_formats import is_numpy, read_numpy, word_files
from rarevec.vectors.table import (
    Overlay,
    Vectors,
    in_language,
    merged_counts,
    merged_rows,
    merged_words,
)
from rarevec.vectors.table_layout import TableLayout, layout_of_text
from rarevec.vectors.text_formats import find_metadata, metadata_path, text_rows

CACHE_VERSION = 4
"""Raise it also when any format is read differently."""

_VALUES_PER_BLOCK = 1 << 17
_FEWEST_COMPILED_VALUES = 2_000_000
"""orjson writes a smaller table in a tenth of a second, which is less than numba takes to start."""
# What word2vec, gensim and fastText split a line at, and what UTF-8 cannot spell. Other spaces,
# such as U+00A0, are letters.
_UNWRITABLE = re.compile("[ \t\n\r\v\f\0\ud800-\udfff]+")
_COLLISIONS_NAMED = 10
_SMALLEST, _MOST_BYTES = 20_000_000, 10_000_000_000
_MATRIX_FILE, _COUNTS_FILE = "matrix.f32", "counts.i64"


class VectorFormat(StrEnum):
    """What `write_vectors` can write.

    Attributes:
        TEXT: word2vec text.
        BINARY: word2vec binary.
        GENSIM: For `KeyedVectors.load`. Only this one keeps the counts.
        PROJECTOR: The Embedding Projector's numbers, with the words in `NAME_metadata.tsv`.

    Example:
        >>> assert rarevec.VectorFormat("binary") is rarevec.VectorFormat.BINARY
    """

    TEXT = "text"
    BINARY = "binary"
    GENSIM = "gensim"
    PROJECTOR = "projector"


_BY_SUFFIX = {
    ".bin": VectorFormat.BINARY,
    ".kv": VectorFormat.GENSIM,
    ".tsv": VectorFormat.PROJECTOR,
}


def read_vectors(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> Vectors:
    """Read word2vec, GloVe, fastText, gensim, NumPy, CSV or Projector vectors, by content.

    Args:
        path: The file, perhaps compressed or an archive. A large one is cached to reopen at once.
        options: How to read the file.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> rarevec.read_vectors("glove.txt")
        <Vectors: 15 words × 8>
    """
    path, options, monitor = Path(path), options or ReadOptions(), monitor or Monitor()
    monitor.report(f"Reading {path.name}")
    return in_language(_read_or_reopen(path, options, monitor), get_language(options.language).code)


def _read_or_reopen(path: Path, options: ReadOptions, monitor: Monitor) -> Vectors:
    states = [(str(each.resolve()), file_state(each)) for each in files_read(path)]
    try:
        entry = cache.cache_entry("vectors", cache.fingerprint(CACHE_VERSION, states, options))
    except FileError:  # A cache that cannot be used only costs time.
        return _read(path, options, monitor)
    if (vectors := cache.load_entry(entry, partial(_load_cached, monitor=monitor))) is not None:
        return vectors
    earlier, origin = len(monitor.warnings), Origin.of(files_read(path), lambda file: [file])
    vectors = _read(path, options, monitor)
    with suppress(OSError, FileError):
        size = vectors.matrix.nbytes
        if size >= _SMALLEST and cache.make_room(entry, size, _MOST_BYTES):
            monitor.report(f"Caching {path.name}")
            save = partial(_save_cached, vectors, monitor.warnings[earlier:])
            cache.store_folder(entry, origin, save, lambda _: vectors)
    return vectors


def holds_vectors(file: InputFile) -> bool:
    if any(test(file.head) for test in (is_binary, is_fasttext, is_pickle)):
        return True
    if file.kind:  # In an archive, a lone array is rather a part of a gensim model.
        return is_numpy(file) and (file.kind == Signature.ZIP or file.path.is_file())
    layout = _layout(file)
    if layout and not layout.is_glove:
        return layout.holds_vectors
    is_list = layout and layout.is_frequency_list
    return not is_list and text_formats.looks_like_rows(file.opening_lines())


def needs_trust(path: AnyPath, options: ReadOptions | None = None) -> bool:
    """Whether `read_vectors` would refuse the file without `ReadOptions.trust_pickle`."""
    with _opened(Path(path), options or ReadOptions(), Monitor()) as file:
        return is_pickle(file.head)


def files_read(path: Path) -> list[Path]:
    """The files that `read_vectors` may look at."""
    metadata = find_metadata(path) if content_suffix(path) == ".tsv" else None
    return [path, metadata] if metadata else [path, *word_files(path)]


def files_written(path: Path, format: VectorFormat | None = None) -> list[Path]:
    """The files that `write_vectors` would make or replace."""
    is_pair = _format_of(path, format) == VectorFormat.PROJECTOR
    return [path, metadata_path(path)] if is_pair else [path]


def write_vectors(
    vectors: Vectors | Overlay,
    path: AnyPath,
    *,
    format: VectorFormat | None = None,
    monitor: Monitor | None = None,
) -> None:
    """Write vectors. An earlier file is replaced only once the new one is whole.

    Args:
        vectors: The table. An overlay is written as if merged. Spaces in a word become `_`.
        path: The file. A last suffix of `.gz`, `.xz` or the like compresses it.
        format: By default word2vec text, or what `.bin`, `.kv` or `.tsv` stands for.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> rarevec.write_vectors(rarevec.read_vectors("glove.txt"), "glove.bin.gz")
    """
    if not isinstance(vectors, Overlay):
        require_type(Vectors, vectors=vectors)
        vectors = Overlay(vectors, {})
    path, monitor = Path(path), monitor or Monitor()
    format, stage, dim = _format_of(path, format), f"Writing {path.name}", vectors.base.dim
    monitor.report(stage)
    words, places = _written_words(merged_words(vectors), path, monitor)

    def finite_rows(block: slice) -> Floats:
        if not all_finite(rows := merged_rows(vectors, places[block])):
            raise FileError(path, "it was not written, because some values are not finite.")
        return rows

    with ExitStack() as stack:
        if format == VectorFormat.PROJECTOR:
            metadata = stack.enter_context(replacing_file(metadata_path(path)))
            metadata.writelines(f"{word}\n".encode() for word in words)
            metadata.flush()  # A full disk must show before either file is replaced.
        out: IO[bytes] = (file := stack.enter_context(replacing_file(path)))
        stack.enter_context(syncing_meanwhile(file))
        if (suffix := path.suffix.lower()) != content_suffix(path):
            from xopen import xopen

            out = stack.enter_context(xopen(out, "wb", threads=0, format=suffix[1:]))
        if format == VectorFormat.GENSIM:
            counts = None if (merged := merged_counts(vectors)) is None else merged[places]
            # Given a file and not a name, gensim puts everything into it.
            Vectors(words, finite_rows(slice(None)), counts).to_gensim().save(out)
            return
        if format != VectorFormat.PROJECTOR:
            out.write(b"%d %d\n" % (len(words), dim))
        as_bytes, step = _row_writer(format, len(words) * dim), max(1, _VALUES_PER_BLOCK // dim)

        def spell(start: int) -> bytes | memoryview:
            return as_bytes(words[start : start + step], finite_rows(slice(start, start + step)))

        blocks = map_on_threads(spell, range(0, len(words), step), THIS_PROCESS, monitor)
        for done, block in enumerate(stack.enter_context(closing(blocks)), 1):
            out.write(block)
            monitor.report(stage, min(done * step, len(words)), len(words), "words")


def _row_writer(
    format: VectorFormat, values: int
) -> Callable[[Sequence[str], Floats], bytes | memoryview]:
    if format == VectorFormat.BINARY:
        return binary_formats.binary_rows
    if format == VectorFormat.PROJECTOR:
        return text_formats.projector_rows
    if values < _FEWEST_COMPILED_VALUES:
        return text_rows
    from rarevec.vectors.decimals import compiled_text_rows

    return compiled_text_rows


@contextmanager
def _opened(path: Path, options: ReadOptions, monitor: Monitor) -> Iterator[InputFile]:
    """An `.npz` is a zip archive, but its members belong together."""
    with open_input(path, options, monitor) as file:
        if is_numpy(file):
            yield file
            return
    with open_chosen(path, options, monitor, holds_vectors) as file:
        yield file


def _layout(file: InputFile) -> TableLayout | None:
    return None if text_formats.has_header(file) else layout_of_text(file)


def _read(path: Path, options: ReadOptions, monitor: Monitor) -> Vectors:
    with _opened(path, options, monitor) as file:
        if is_binary(file.head):
            return binary_formats.read_binary(file, monitor)
        if is_fasttext(file.head):
            return binary_formats.read_fasttext(file, monitor)
        if is_pickle(file.head):
            return binary_formats.read_pickle(file, path)
        if is_numpy(file):
            return read_numpy(file, monitor)
        if file.kind == Signature.WORKBOOK:
            return table_formats.read_workbook(file, monitor)
        file.refuse_other_kinds("vectors", "Give a word2vec, GloVe or fastText file.")
        if (layout := _layout(file)) and not layout.is_glove:
            return table_formats.read_table(file, layout, monitor)
        if text_formats.has_no_words(file):
            return text_formats.read_projector(file, monitor)
        return text_formats.read_text(file, monitor)


def _format_of(path: Path, format: VectorFormat | None) -> VectorFormat:
    by_suffix = _BY_SUFFIX.get(content_suffix(path), VectorFormat.TEXT)
    return as_choice(VectorFormat, "format", format or by_suffix)


def _written_words(words: list[str], path: Path, monitor: Monitor) -> tuple[list[str], Longs]:
    """The words as they are written, and their rows. Of two that collide, the plain one stays."""
    if all(all(chunk) and not _UNWRITABLE.search("".join(chunk)) for chunk in in_chunks(words)):
        return words, np.arange(len(words))
    rows: dict[str, int] = {}
    known, lost = WordIndex(tuple(words)), []
    for row, word in enumerate(words):
        written = _UNWRITABLE.sub("_", word) or "_"
        if written in rows or (written != word and written in known):
            lost.append(f"“{word}”")
        else:
            rows[written] = row
    if lost:
        cause = "because with _ for spaces another word is spelled the same"
        named = ", ".join(lost[:_COLLISIONS_NAMED])
        monitor.warn(Problem(f"{counted(len(lost), 'word')} left out, {cause}: {named}.", path))
    return list(rows), np.fromiter(rows.values(), np.int64)


def _save_cached(vectors: Vectors, warnings: Sequence[Problem], folder: Path) -> None:
    (folder / _MATRIX_FILE).write_bytes(np.ascontiguousarray(vectors.matrix).data)
    (folder / _COUNTS_FILE).write_bytes(b"" if vectors.counts is None else vectors.counts.tobytes())
    cache.finish_entry(folder, vectors.words, {"version": CACHE_VERSION}, warnings)


def _load_cached(folder: Path, monitor: Monitor) -> Vectors:
    words, _ = cache.read_entry(folder, monitor)
    matrix = np.memmap(folder / _MATRIX_FILE, np.float32, "r").reshape(len(words), -1)
    counts = np.fromfile(folder / _COUNTS_FILE, np.int64)
    return Vectors(words, matrix, counts if len(counts) else None)
