"""Hashes of the content of files and folders, by which a project knows that they have changed."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from rarevec.corpus.files import CorpusFiles
from rarevec.errors import FileError
from rarevec.files.cache import cache_entry, fingerprint, store_file
from rarevec.files.paths import unreadable
from rarevec.monitor import Monitor
from rarevec.search.zim import is_zim
from rarevec.vectors.numpy_formats import word_files

_BLOCK_BYTES = 1 << 16
_REMEMBERED_BYTES = 1 << 20
"""Hashing less takes about a millisecond."""
_SAMPLED_BLOCKS = 512
"""How many blocks project formats 1 and 2 read of a file or folder."""
_FINGERPRINT = re.compile(rb"[0-9a-f]{24}")


def fingerprint_file(path: Path, monitor: Monitor) -> str:
    """A hash of all the content of a file or folder, which copying it does not change.

    That of a NumPy matrix covers the list of its words too. The cache remembers it for as long as
    every file keeps its size and time.
    """
    if is_zim(path):  # It may have 100 GB, and begins with an id that is new for each edition.
        return _hash(path, lambda file, count: islice(_all_blocks(file, count), 1), monitor)
    files = CorpusFiles.find([path, *word_files(path)])
    if files.size < _REMEMBERED_BYTES:
        return _hash(path, _all_blocks, monitor)
    key = fingerprint(path.absolute(), files.fingerprint)
    with suppress(OSError, FileError):
        known = cache_entry("hashes", key, tidies=False).read_bytes()
        if _FINGERPRINT.fullmatch(known):
            return known.decode()
    content = _hash(path, _all_blocks, monitor)
    with suppress(FileError):  # A full cache must not make the file count as lost.
        entry = cache_entry("hashes", key, tidies=False)
        store_file(entry, lambda file: file.write(content.encode()))
    return content


def fingerprint_or_none(path: Path, monitor: Monitor) -> str | None:
    with suppress(FileError):
        return fingerprint_file(path, monitor)
    return None


def has_fingerprint(path: Path, stored: str, monitor: Monitor) -> bool:
    """Whether the content is what a project stored, perhaps in a format that hashed a sample."""
    with suppress(FileError):
        return stored == fingerprint_file(path, monitor) or stored == _hash(
            path, _sampled_blocks, monitor
        )
    return False


def _hash(path: Path, blocks: Callable[[Path, int], Iterator[bytes]], monitor: Monitor) -> str:
    corpus, digest, done = CorpusFiles.find(path), hashlib.sha256(), 0
    for file in corpus.files:
        digest.update(file.relative_to(path).as_posix().encode(errors="replace"))
        try:
            if not file.is_file():
                raise FileError(file, "it is a pipe or a device, not a file.")
            digest.update(b"%d\n" % file.stat().st_size)
            for block in blocks(file, len(corpus.files)):
                digest.update(block)
                if (done := done + len(block)) < _REMEMBERED_BYTES:
                    monitor.check()
                else:
                    monitor.report(f"Checking {corpus.name}", done, corpus.size, "bytes")
        except OSError as error:
            if file == path:
                raise unreadable(path, error) from error
    for words in word_files(path):
        with suppress(FileError):
            digest.update(_hash(words, blocks, monitor).encode())
    return digest.hexdigest()[:24]


def _all_blocks(path: Path, _: int) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _BLOCK_BYTES), b"")


def _sampled_blocks(path: Path, files: int) -> Iterator[bytes]:
    """Evenly spread blocks of one of so many files."""
    count, size = max(2, _SAMPLED_BLOCKS // files), path.stat().st_size
    if size <= count * _BLOCK_BYTES:
        yield from _all_blocks(path, files)
        return
    with path.open("rb") as file:
        for number in range(count):
            file.seek((size - _BLOCK_BYTES) * number // (count - 1))
            yield file.read(_BLOCK_BYTES)
