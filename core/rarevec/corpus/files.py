"""Finding the files of a corpus, and reading or previewing each with the reader for its format."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Self, TypeAlias

from rarevec.corpus.document import Document
from rarevec.corpus.reader import SAMPLE_OF_SCRIPT, CorpusReader
from rarevec.errors import FileError, RareVecError
from rarevec.files.archives import is_clutter
from rarevec.files.cache import fingerprint
from rarevec.files.left_out import ExtraTally
from rarevec.files.paths import file_state, is_folder
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.monitor import Monitor, unheard
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.text.language import DEFAULT_LANGUAGE, get_language
from rarevec.text.scripts import lacks_spaces

Paths: TypeAlias = AnyPath | Iterable[AnyPath]

READING_VERSION = 3
"""Raise it when any format is read differently: encoded corpora and indexes are then made again."""

_DOCUMENTS_SHOWN, _CHARACTERS_SHOWN = 20, 2000
_PIECES_READ = 60
"""For a preview. A piece may be a page, and a few seconds suffice for so many."""


@dataclass(frozen=True)
class CorpusFiles:
    """The files and folders that a user named as a corpus, and how to read them."""

    paths: tuple[Path, ...]
    files: tuple[Path, ...]
    options: ReadOptions
    size: int
    fingerprint: str
    """Changes when a file, or the way of reading it, does."""
    extras: ExtraTally | None = field(default=None, kw_only=True, compare=False, repr=False)
    """If there is one, `documents` counts in it what is not prose."""

    @classmethod
    def find(cls, paths: Paths, options: ReadOptions | None = None) -> Self:
        named = [paths] if isinstance(paths, str | os.PathLike) else paths
        # As a path, "" would be the current folder.
        roots, options = tuple(map(Path, filter(None, named))), options or ReadOptions()
        options = replace(options, language=options.language or DEFAULT_LANGUAGE)
        if options.format:
            from rarevec.corpus.readers.choosing import find_format

            find_format(options.format)
        if not roots:
            raise RareVecError("No corpus was given. Name at least one file or folder.")
        files = _by_real_path(file for root in roots for file in files_under(root))
        states = {real: _state(file, roots) for real, file in files.items()}
        size = sum(state[0] for state in states.values())
        identity = fingerprint(
            READING_VERSION,
            [(real, file.name, states[real]) for real, file in files.items()],
            replace(options, trust_pickle=False, first_words=None),  # These concern only vectors.
        )
        return cls(roots, tuple(files.values()), options, size, identity)

    @cached_property
    def name(self) -> str:
        others = f" and {len(self.paths) - 1} more" if len(self.paths) > 1 else ""
        return Path(os.path.abspath(self.paths[0])).name + others  # noqa: PTH100 (keeps links' names)

    @property
    def language(self) -> str:
        return self.options.language or DEFAULT_LANGUAGE

    def in_language(self, language: str) -> "CorpusFiles":
        options = replace(self.options, language=language)
        return self if options == self.options else CorpusFiles.find(self.paths, options)

    def documents(
        self, stage: str, monitor: Monitor, workers: Workers = THIS_PROCESS
    ) -> Iterator[tuple[Path, Document]]:
        """Stream every document. A bad file among several is reported, and the rest are read."""
        reader = CorpusReader(stage, self.size, monitor, self.extras)
        return reader.documents(self.files, self.options, workers)

    def no_words(self) -> FileError:
        return FileError(self.paths[0], "the corpus has no words. Give files that hold text.")


def files_under(root: Path) -> list[Path]:
    """A folder's files in order, without clutter. What cannot be opened is listed too."""
    if not is_folder(root):
        return [root]
    found: list[Path] = []
    visited = set()
    walk = os.walk(root, onerror=lambda error: found.append(Path(error.filename)), followlinks=True)
    for folder, subfolders, names in walk:
        if (real := (parent := Path(folder)).resolve()) in visited:  # Links can form a loop.
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not is_clutter(name, is_folder=True))
        found += [parent / name for name in sorted(names) if not is_clutter(name)]
    if not found:
        raise FileError(root, "the folder has no files that can be read.")
    return found


def _by_real_path(files: Iterable[Path]) -> dict[str, Path]:
    """Resolving a path looks at each of its parts, so each folder is resolved only once."""
    found, real_folder = {}, cache(os.path.realpath)
    for file in files:
        folder, name = os.path.split(file)
        real = os.path.join(real_folder(folder), name)  # noqa: PTH118 (a `Path` is slow to make)
        found[os.path.realpath(real) if os.path.islink(real) else real] = file  # noqa: PTH114
    return found


def _state(path: Path, named: Sequence[Path]) -> tuple[int, ...]:
    try:
        return file_state(path)
    except FileError:
        if path in named:
            raise
        return (0,)


@dataclass(frozen=True)
class Preview:
    """The start of the first documents. The format and all after it are the first one's file's."""

    documents: tuple[Document, ...]
    format: str = ""
    encoding: str | None = None
    """`None` for a format that is not text, such as PDF."""
    columns: tuple[str, ...] = ()
    text_column: str | None = None
    title_column: str | None = None
    warnings: tuple[str, ...] = ()


def preview(path: AnyPath, options: ReadOptions | None = None) -> Preview:
    files, monitor = CorpusFiles.find(path, options), unheard()
    walk = CorpusReader("", files.size, monitor)
    with closing(walk.documents(files.files, files.options)) as found:
        if (first := next(found, None)) is None:
            raise files.no_words()
        file, reading = walk.current
        documents = _beginnings(piece for _, piece in islice(chain([first], found), _PIECES_READ))
    columns = reading.columns, reading.text_column, reading.title_column
    warnings = tuple(map(str, monitor.warnings))
    return Preview(documents, reading.format, file.encoding, *columns, warnings)


def _beginnings(pieces: Iterable[Document]) -> tuple[Document, ...]:
    shown: list[Document] = []
    for piece in pieces:
        if piece.continues:
            piece = replace(shown[-1], text=shown.pop().text + piece.text[:_CHARACTERS_SHOWN])
        elif len(shown) == _DOCUMENTS_SHOWN:
            break
        shown.append(Document(piece.text[:_CHARACTERS_SHOWN], piece.title))
    return tuple(shown)


def find_noticing_chinese(paths: Paths, options: ReadOptions | None) -> CorpusFiles:
    """Unless a language is named, Chinese without spaces is read as Chinese, or it has no words."""
    files = CorpusFiles.find(paths, options)
    if options and options.language:
        return files
    beginning = read_beginning(files)
    if get_language(DEFAULT_LANGUAGE).misses_chinese(beginning) and lacks_spaces(beginning):
        return files.in_language("zh")
    return files


def read_beginning(files: CorpusFiles) -> str:
    """The first few thousand characters. Reading the whole will say why there may be none."""
    text, reader = "", CorpusReader("", 1, unheard())
    with suppress(RareVecError), closing(reader.documents(files.files, files.options)) as found:
        for _, document in found:
            if len(text := f"{text}{document.text[:SAMPLE_OF_SCRIPT]}\n") > SAMPLE_OF_SCRIPT:
                break
    return text
