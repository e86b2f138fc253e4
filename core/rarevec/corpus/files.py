"""Finding the files of a corpus."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

from rarevec.corpus.document import Document
from rarevec.corpus.formats import READING_VERSION
from rarevec.corpus.walk import Walk
from rarevec.errors import FileError, RareVecError
from rarevec.files.archives import is_clutter
from rarevec.files.cache import fingerprint
from rarevec.files.paths import file_state, is_folder
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.monitor import Monitor

Paths: TypeAlias = AnyPath | Iterable[AnyPath]


@dataclass(frozen=True)
class CorpusFiles:
    """The files and folders that a user named as a corpus, and how to read them."""

    paths: tuple[Path, ...]
    files: tuple[Path, ...]
    options: ReadOptions
    size: int
    fingerprint: str
    """Changes when a file, or the way of reading it, does."""

    @classmethod
    def find(cls, paths: Paths, options: ReadOptions | None = None) -> Self:
        named = [paths] if isinstance(paths, str | os.PathLike) else paths
        roots, options = tuple(map(Path, named)), options or ReadOptions()
        if not roots:
            raise RareVecError("No corpus was given. Name at least one file or folder.")
        files = {os.path.realpath(file): file for root in roots for file in files_under(root)}
        states = {real: _state(file, file in roots) for real, file in files.items()}
        size = sum(state[0] for state in states.values())
        identity = fingerprint(
            READING_VERSION,
            [(real, file.name, states[real]) for real, file in files.items()],
            replace(options, trust_pickle=False, first_words=None),  # These concern only vectors.
        )
        return cls(roots, tuple(files.values()), options, size, identity)

    @property
    def name(self) -> str:
        others = f" and {len(self.paths) - 1} more" if len(self.paths) > 1 else ""
        return Path(os.path.abspath(self.paths[0])).name + others  # noqa: PTH100 (keeps links' names)

    def documents(self, stage: str, monitor: Monitor) -> Iterator[tuple[Path, Document]]:
        """Stream every document. A bad file among several is reported, and the rest are read."""
        return Walk(stage, self.size, monitor).documents(self.files, self.options)

    def no_words(self) -> FileError:
        return FileError(self.paths[0], "the corpus has no words. Give files that hold text.")


def files_under(root: Path) -> list[Path]:
    """A folder's files in order, without clutter. What cannot be opened is listed too."""
    if not is_folder(root):
        return [root]
    found: list[Path] = []
    visited = set()

    def keep_unlisted(error: OSError) -> None:
        found.append(Path(error.filename))

    for folder, subfolders, names in os.walk(root, onerror=keep_unlisted, followlinks=True):
        if (real := Path(folder).resolve()) in visited:  # Links can form a loop.
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not is_clutter(name, is_folder=True))
        found += [Path(folder, name) for name in sorted(names) if not is_clutter(name)]
    if not found:
        raise FileError(root, "the folder has no files that can be read.")
    return found


def _state(path: Path, is_named: bool) -> tuple[int, ...]:
    try:
        return file_state(path)
    except FileError:
        if is_named:
            raise
        return (0,)
