"""What the cache holds, and keeping it private, current and small.

The cache's folder may also hold the user's own files, even in a folder such as "corpora". Only what
has one of our names is ever counted, changed or removed.
"""

import json
import os
import re
import stat
import time
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from rarevec.errors import FileError
from rarevec.files.paths import file_state
from rarevec.files.writing import remove_abandoned, remove_whole

LOG_FILE = "rarevec.log"
KERNELS_FOLDER = "kernels"
"""The frozen app's compiled code, and notes of what is compiled. None of it is the user's."""

_ORIGIN_FILE = ".origin.json"
_KEPT_SECONDS = 30 * 24 * 3600
_FILES_WATCHED = 1000
_KEY, _PART = "[0-9a-f]{24}", re.compile(r"\.rarevec-[0-9a-f]{12}\.part")
_ARRAYS = r"words\.jsonl|tokens\.i32|text\.utf8|matrix\.f32"
_INDEX = r"rarevec-index\.json|[0-9a-f]{32}\.store"


class CacheKind(NamedTuple):
    name: str
    """That of its folder."""
    title: str
    pattern: str
    """The names of its entries."""
    files: str = ""
    """For a copy of the user's files, which is a folder: names that show it to be ours."""
    copies_text: bool = False
    loss: str = ""
    """What is lost with it, if it cannot be computed again. It never goes to make room."""


KINDS = (
    CacheKind("corpora", "Copies of your texts", _KEY, _ARRAYS, copies_text=True),
    CacheKind("indexes", "Search indexes of your texts", _KEY, _INDEX, copies_text=True),
    CacheKind("postings", "Places of the words of your texts", _KEY, _ARRAYS, copies_text=True),
    CacheKind("terms", "Terms of your texts", _KEY, _ARRAYS, copies_text=True),
    CacheKind("adapted", "What was learned from your texts", _KEY, _ARRAYS, copies_text=True),
    CacheKind("retrieval", "Encoders of your texts", _KEY, _ARRAYS, copies_text=True),
    CacheKind("comparisons", "What compares your texts", _KEY, _ARRAYS, copies_text=True),
    CacheKind("vectors", "Copies of large vector files", _KEY, _ARRAYS),
    CacheKind("hashes", "Checksums of large files", _KEY),
    CacheKind("fits", "What was learned about base vectors", rf"{_KEY}\.npz"),
    CacheKind("bases", "Vectors trained for experiments", rf"{_KEY}\.npz"),
    CacheKind("cells", "Results of experiments", rf"{_KEY}\.json"),
    CacheKind(
        "checkpoints",
        "Unfinished training",
        rf"{_KEY}(\.finished)?\.npz",
        loss="Unfinished training has to start again.",
    ),
    CacheKind(
        "answers",
        "Words searched online, and the answers",
        _KEY,
        loss="Online sources have to be asked again before their answers can be used offline.",
    ),
    CacheKind("", "The window's log of errors", rf"{re.escape(LOG_FILE)}(\.1)?"),
)


class Origin(NamedTuple):
    """The files that an entry was made from, as they were then."""

    time: float
    roots: dict[str, int]
    """For each file or folder that was named, a checksum of the states of all its files."""
    states: dict[str, list[int]]
    """Of each file. Of very many, only some, and the folders, whose times show a deletion."""

    @classmethod
    def of(cls, roots: Iterable[Path], files_in: Callable[[Path], Sequence[Path]]) -> Self:
        origin = cls(time.time(), {}, {})
        for root in roots:
            states = [(str(file.absolute()), _state(file)) for file in files_in(root)]
            origin.roots[str(root.absolute())] = zlib.crc32(json.dumps(states).encode())
            origin.states.update(states[:: -(-len(states) // _FILES_WATCHED)])
            if len(states) > _FILES_WATCHED:
                folders = {Path(file).parent for file, _ in states}
                origin.states.update((str(folder), _state(folder)) for folder in folders)
        return origin

    @classmethod
    def read(cls, entry: Path) -> Self | None:
        with suppress(OSError, ValueError, TypeError):
            made, roots, states = json.loads((entry / _ORIGIN_FILE).read_bytes())
            return cls(float(made), dict(roots), dict(states))
        return None

    def write(self, entry: Path) -> None:
        (entry / _ORIGIN_FILE).write_text(json.dumps(self), "ascii")

    def has_changed(self) -> bool:
        return any(_state(Path(file)) != state for file, state in self.states.items())


class CacheItem(NamedTuple):
    """An entry, or one that is being written."""

    path: Path
    kind: CacheKind
    status: os.stat_result

    @property
    def is_whole(self) -> bool:
        return not _PART.fullmatch(self.path.name)

    def size(self) -> int:
        if not stat.S_ISDIR(self.status.st_mode):
            return self.status.st_size
        return sum(status.st_size for _, status in _listed(self.path))


def items_in(root: Path, kinds: Iterable[CacheKind] = KINDS) -> list[CacheItem]:
    return [
        CacheItem(path, kind, status)
        for kind in kinds
        for path, status in _listed(root / kind.name)
        if not stat.S_ISLNK(status.st_mode) and _is_ours(path, kind)
    ]


def tidy(root: Path, wanted: Path | None = None) -> list[CacheItem]:
    """Make the cache private, and remove what is outdated or long unused, other than `wanted`.

    Returns what is left.
    """
    items = items_in(root)
    _make_private(root, items)
    for folder in {item.path.parent for item in items if not item.is_whole}:
        remove_abandoned(folder)
    whole = [item for item in items if item.is_whole]
    needless = {*_outdated(whole), *(item.path for item in whole if _has_expired(item, wanted))}
    removed = {path for path in needless if path != wanted and remove_whole(path)}
    return [item for item in items if item.path not in removed]


def evict(items: Sequence[CacheItem], most: int, spared: Collection[Path]) -> None:
    """Remove the longest unused that can be computed again, until all take `most` bytes or less."""
    sizes = {item.path: item.size() for item in items}
    excess = sum(sizes.values()) - most
    for item in sorted(items, key=lambda each: each.status.st_mtime):
        may_go = item.is_whole and not item.kind.loss and item.path not in spared
        if excess > 0 and may_go and remove_whole(item.path):
            excess -= sizes[item.path]


def _is_ours(path: Path, kind: CacheKind) -> bool:
    if not re.fullmatch(kind.pattern, path.name):
        return bool(kind.name and _PART.fullmatch(path.name))
    return not kind.files or any(re.fullmatch(kind.files, file.name) for file, _ in _listed(path))


def _has_expired(item: CacheItem, wanted: Path | None) -> bool:
    # Answers never do. A checkpoint does only once another is wanted, since a run that is just
    # starting may yet ask for it.
    is_passed_over = wanted and wanted.parent.name == item.kind.name == "checkpoints"
    may_expire = bool(is_passed_over) or not item.kind.loss
    return may_expire and time.time() - item.status.st_mtime > _KEPT_SECONDS


def _outdated(items: Iterable[CacheItem]) -> Iterator[Path]:
    """The copies whose originals have been changed or deleted."""
    unchanged: dict[Path, Origin] = {}
    for item in (each for each in items if each.kind.files):
        if (origin := Origin.read(item.path)) and not origin.has_changed():
            unchanged[item.path] = origin
        # A copy with no origin may be of a text that is long deleted.
        elif origin or item.kind.copies_text:
            yield item.path
    # Only a later reading shows that a folder has gained a file.
    latest: dict[str, int] = {}
    for path, origin in sorted(unchanged.items(), key=lambda each: -each[1].time):
        if [root for root, own in origin.roots.items() if latest.setdefault(root, own) != own]:
            yield path


def _make_private(root: Path, items: Iterable[CacheItem]) -> None:
    """Close each entry to other users, and each folder that holds nothing but what is ours."""
    ours = {root / KERNELS_FOLDER}
    for item in items:
        ours.add(item.path)
        _close(item.path, item.status.st_mode)
    for folder in (*(root / kind.name for kind in KINDS if kind.name), root):
        with suppress(OSError):
            mode = folder.stat().st_mode
            # The sticky bit marks a folder that is meant for everyone, such as /tmp.
            if not mode & stat.S_ISVTX and ours.issuperset(folder.iterdir()):
                ours.add(folder)
                _close(folder, mode)


def _close(path: Path, mode: int) -> None:
    if mode & (stat.S_IRWXG | stat.S_IRWXO):
        with suppress(OSError):  # Some file systems have no permissions.
            path.chmod(mode & stat.S_IRWXU)


def _listed(folder: Path) -> list[tuple[Path, os.stat_result]]:
    """Another RareVec may be tidying up at the same moment."""
    found = []
    with suppress(OSError):
        for path in folder.iterdir():
            with suppress(OSError):
                found.append((path, path.lstat()))
    return found


def _state(file: Path) -> list[int]:
    with suppress(FileError):
        return list(file_state(file))
    return []
