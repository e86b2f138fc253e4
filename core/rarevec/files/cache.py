"""Where RareVec keeps what it can compute again: encoded corpora, vectors, indexes, and so on."""

import hashlib
import json
import math
import os
import shutil
import time
import weakref
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

import msgspec
import numpy as np
import platformdirs

from rarevec.errors import FileError, Problem, SettingError
from rarevec.files.housekeeping import KINDS, CacheItem, CacheKind, Origin, evict, items_in, tidy
from rarevec.files.writing import remove_whole, replacing_file, replacing_folder
from rarevec.monitor import Monitor
from rarevec.text.word_index import in_chunks

Loaded = TypeVar("Loaded")
Written = TypeVar("Written")

_USUAL_GIGABYTES = 20
_ATTEMPTS = 3
_COPIES_SEEN_A_MINUTE = 5000
_SMALL_FILE = 1 << 20
_SUMMARY_FILE, _WORDS_FILE = "summary.json", "words.jsonl"
_BYTES_PER_SUM, _BYTES_MAPPED = 1 << 16, 1 << 21

# What this program is working with does not go to make room.
_loaded: dict[int, Path] = {}
"""By the `id` of each living object that was made of an entry."""
_latest: dict[str, Path] = {}
"""The entry of each kind that was last asked for."""

_copies_seen: Counter[tuple[Path, float]] = Counter()


def cache_folder() -> Path:
    return Path(os.environ.get("RAREVEC_CACHE") or platformdirs.user_cache_dir("rarevec", False))


def fingerprint(*values: object) -> str:
    """A short name for `values`, whose `repr` must be the same in every run."""
    return hashlib.sha256(repr(values).encode(errors="backslashreplace")).hexdigest()[:24]


def cache_limit() -> int:
    """In bytes."""
    given = os.environ.get("RAREVEC_CACHE_GB") or _USUAL_GIGABYTES
    with suppress(ValueError):
        if 0 <= (limit := float(given) * 1e9) < math.inf:
            return round(limit)
    raise SettingError(f"RAREVEC_CACHE_GB must be a number such as 50 or 0.5, not “{given}”.")


def cache_entry(kind: str, name: str, *, tidies: bool = True) -> Path:
    """The path of an entry, which may not exist yet.

    `name` is a `fingerprint`, with or without a suffix. Tidying looks through the whole cache, so
    it does not suit entries that are asked for by the thousand.
    """
    entry = _latest[kind] = cache_folder() / kind / name
    make_private_folder(entry.parent)
    with suppress(OSError):
        os.utime(entry)
    if tidies:
        _tidy_sparingly(entry)
    return entry


def _tidy_sparingly(wanted: Path) -> list[CacheItem]:
    """Or a program that reads thousands of corpora would look at them all for each."""
    minute = cache_folder(), time.monotonic() // 60
    if _copies_seen[minute] > _COPIES_SEEN_A_MINUTE:
        return []
    items = tidy(cache_folder(), wanted)
    _copies_seen[minute] += sum(bool(item.kind.files) for item in items)
    return items


def make_private_folder(folder: Path) -> None:
    try:
        for each in (*reversed(folder.parents), folder):
            if not each.is_dir():
                each.mkdir(0o700, exist_ok=True)
        os.scandir(folder).close()  # It may be another user's.
    except OSError as error:
        raise FileError(
            folder,
            f"RareVec cannot keep its working files here ({error.strerror}). "
            "Set RAREVEC_CACHE to a folder that you can write to.",
        ) from error


def load_entry(entry: Path, load: Callable[[Path], Loaded]) -> Loaded | None:
    """What `load` makes of a folder in the cache, or `None`. A damaged one is removed."""
    if not entry.exists():
        return None
    try:
        loaded = load(entry)
    except (OSError, ValueError, KeyError, TypeError, FileError):
        remove_whole(entry)
        return None
    _loaded[id(loaded)] = entry
    weakref.finalize(loaded, _loaded.pop, id(loaded))
    return loaded


def store_folder(
    entry: Path,
    origin: Origin | None,
    write: Callable[[Path], Written],
    load: Callable[[Written], Loaded],
) -> Loaded:
    """Have `write` fill an entry that replaces the outdated ones, and `load` it once it is there.

    Another RareVec may finish the same entry first, and be using it. Then that one stays.
    A copy of a text with no `origin` goes when the cache is next tidied.
    """
    limit = cache_limit()

    def attempt() -> Loaded | None:
        with replacing_folder(entry, keep_earlier=True, private=True) as folder:
            if origin:
                origin.write(folder)
            written = write(folder)
        loaded = load_entry(entry, lambda _: load(written))
        _shrink(_tidy_sparingly(entry), limit)
        return loaded

    return _until_stored(entry, attempt)


def store_file(entry: Path, write: Callable[[BinaryIO], object]) -> None:
    def attempt() -> int:
        with replacing_file(entry, private=True) as file:
            write(file)
            return file.tell()

    if _until_stored(entry, attempt) > _SMALL_FILE:  # Small ones are stored by the thousand.
        _shrink(items_in(cache_folder()), cache_limit())


def _until_stored(entry: Path, attempt: Callable[[], Loaded | None]) -> Loaded:
    """The cache may be deleted at any moment, even while an entry is being written."""
    for _ in range(_ATTEMPTS):
        make_private_folder(entry.parent)
        try:
            if (result := attempt()) is not None:
                return result
        except FileError as error:
            if error.details.path != entry or not isinstance(cause := error.__cause__, OSError):
                raise
            if not isinstance(cause, FileNotFoundError):
                raise unwritable_cache(cause.strerror or str(cause)) from error
    raise unwritable_cache("what is written there does not stay")


def unwritable_cache(cause: str) -> FileError:
    return FileError(
        cache_folder(),
        f"RareVec's cache cannot be written ({cause}). Make room on its disk, clear the cache, or "
        "set RAREVEC_CACHE to another folder.",
    )


def _shrink(items: Sequence[CacheItem], limit: int) -> None:
    evict(items, limit, {*_loaded.copy().values(), *_latest.copy().values()})


def make_room(entry: Path, size: int, most: int) -> bool:
    """Remove the longest unused of `entry`'s kind until `size` more bytes fit within `most`.

    The kind never takes more of the disk than it leaves free. False if they cannot fit.
    """
    others = items_in(cache_folder(), [each for each in KINDS if each.name == entry.parent.name])
    used = sum(other.size() for other in others)
    room = min(most, cache_limit(), (shutil.disk_usage(entry.parent).free + used) // 2) - size
    if room >= 0:
        evict(others, room, set(_loaded.copy().values()))
    return room >= 0


class CacheContents(NamedTuple):
    folder: Path
    limit: int
    sizes: dict[CacheKind, int]
    """The bytes of every kind."""

    @property
    def size(self) -> int:
        return sum(self.sizes.values())

    @property
    def losses(self) -> list[str]:
        """What clearing all of it costs, other than time."""
        return [kind.loss for kind, size in self.sizes.items() if size and kind.loss]


def tidy_cache() -> None:
    tidy(cache_folder())


def measure_cache() -> CacheContents:
    """What it holds once it is tidy and within its limit."""
    _shrink(tidy(cache_folder()), limit := cache_limit())
    sizes = dict.fromkeys(KINDS, 0)
    for item in items_in(cache_folder()):
        sizes[item.kind] += item.size()
    return CacheContents(cache_folder().absolute(), limit, sizes)


def clear_cache(kinds: Iterable[CacheKind] = KINDS) -> None:
    """Work that is under way goes on with the files that it has open."""
    items = items_in(cache_folder(), kinds)
    if left := [item.path for item in items if not remove_whole(item.path)]:
        raise FileError(
            left[0],
            "the rest of the cache was cleared, but this cannot be removed. Close every RareVec "
            "that has it open, check that you may write to its folder, and clear the cache again.",
        )


def finish_entry(
    folder: Path, words: Sequence[str], summary: dict[str, Any], warnings: Sequence[Problem]
) -> None:
    """Add to an entry its words, its summary and warnings, and a checksum of the whole."""
    with (folder / _WORDS_FILE).open("w", encoding="ascii") as out:
        out.writelines(f"{json.dumps(chunk)}\n" for chunk in in_chunks(words))
    # The entry may be used from another working folder. msgspec's JSON refuses lone surrogates.
    plain = msgspec.to_builtins(warnings, enc_hook=lambda path: str(path.absolute()))
    summary = summary | {"warnings": plain}
    stored = {"summary": summary, "checksum": _checksum(folder, summary)}
    (folder / _SUMMARY_FILE).write_text(json.dumps(stored), "ascii")


def read_entry(folder: Path, monitor: Monitor) -> tuple[list[str], dict[str, Any]]:
    """The words and the summary; the warnings go to `monitor`. Damage raises, for `load_entry`."""
    stored = json.loads((folder / _SUMMARY_FILE).read_bytes())
    if stored["checksum"] != _checksum(folder, summary := stored["summary"]):
        raise ValueError("The cache entry is damaged.")
    words: list[str] = []
    with (folder / _WORDS_FILE).open("rb") as chunks:
        for chunk in chunks:
            monitor.check()
            words += json.loads(chunk)
    warnings = msgspec.convert(summary["warnings"], list[Problem], dec_hook=lambda _, at: Path(at))
    for warning in warnings:
        monitor.warn(warning)
    return words, summary


def _checksum(folder: Path, summary: dict[str, Any]) -> int:
    """A CRC of the sums of blocks, which is several times as quick as a CRC of every byte."""
    checksum = zlib.crc32(json.dumps(summary).encode())
    for path in sorted(folder.glob("*.*")):
        if path.name != _SUMMARY_FILE and not path.name.startswith("."):
            size = path.stat().st_size
            for start in range(0, size, _BYTES_MAPPED):
                data = np.memmap(path, np.uint8, "r", start, min(_BYTES_MAPPED, size - start))
                whole = len(data) - len(data) % _BYTES_PER_SUM
                sums = data[:whole].view(np.uint64).reshape(-1, _BYTES_PER_SUM // 8).sum(axis=1)
                checksum = zlib.crc32(sums.tobytes() + data[whole:].tobytes(), checksum)
    return checksum
