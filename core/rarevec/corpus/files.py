"""Finding the files of a corpus, and choosing a reader for each by its content."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeAlias

from rarevec.cache import fingerprint
from rarevec.corpus.document import Document
from rarevec.corpus.json_lines import is_json, read_json_lines
from rarevec.corpus.plain_text import read_plain_text
from rarevec.errors import FileError, RareVecError
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, InputFile, ReadOptions, is_folder, open_input, unreadable

Paths: TypeAlias = AnyPath | Iterable[AnyPath]

_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)
_MEDIAWIKI = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<mediawiki[\s>]")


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
        files = {file.resolve(): file for root in roots for file in _files_under(root)}
        states = [(str(real), *_state(file)) for real, file in files.items()]
        size = sum(state[1] for state in states)
        identity = fingerprint(states, options.encoding, options.language)
        return cls(roots, tuple(files.values()), options, size, identity)

    @property
    def name(self) -> str:
        others = f" and {len(self.paths) - 1} more" if len(self.paths) > 1 else ""
        return Path(os.path.abspath(self.paths[0])).name + others  # noqa: PTH100 (keeps links' names)

    def documents(self, stage: str, monitor: Monitor) -> Iterator[tuple[Path, Document]]:
        """Stream every document. A bad file in a folder is reported, and the rest are read."""
        done = 0
        for path in self.files:
            monitor.report(stage, done, self.size, "bytes")
            number = size = 0
            try:
                with open_input(path, self.options, monitor) as file:
                    size = file.size
                    for number, document in enumerate(self._read(file), 1):
                        if number % 64 == 0 or len(document.text) > 4096:
                            monitor.report(stage, done + file.position, self.size, "bytes")
                        yield path, document
            except FileError as error:
                if path in self.paths or len(self.files) == 1:
                    raise
                monitor.warn(f"Skipped {'the rest of ' if number else ''}{error}")
            done += size
        monitor.report(stage, self.size, self.size, "bytes")

    def no_words(self) -> FileError:
        return FileError(self.paths[0], "the corpus has no words. Give files that hold text.")

    @staticmethod
    def _read(file: InputFile) -> Iterator[Document]:
        if _MEDIAWIKI.match(file.head):
            from rarevec.corpus.mediawiki import read_mediawiki

            return read_mediawiki(file)
        file.refuse_other_kinds("a corpus", "Give plain text, JSON Lines or a MediaWiki dump.")
        return read_json_lines(file) if is_json(file) else read_plain_text(file)


def _files_under(root: Path) -> list[Path]:
    if not is_folder(root):
        return [root]
    found, visited = [], set()
    for folder, subfolders, names in os.walk(root, onerror=_refuse_folder, followlinks=True):
        if (real := Path(folder).resolve()) in visited:  # Links can form a loop.
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not _CLUTTER.fullmatch(name))
        found += [Path(folder, name) for name in sorted(names) if not _CLUTTER.fullmatch(name)]
    if not (files := [path for path in found if path.is_file()]):
        raise FileError(root, "the folder has no files that can be read.")
    return files


def _refuse_folder(error: OSError) -> None:
    raise unreadable(Path(error.filename), error) from error


def _state(path: Path) -> tuple[int, int, int]:
    try:
        status = path.stat()
    except OSError as error:
        raise unreadable(path, error) from error
    # With the mode, a file that was skipped as unreadable is read once that has been put right.
    return status.st_size, status.st_mtime_ns, status.st_mode
