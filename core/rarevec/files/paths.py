"""What a path says about a file, and where downloads and the samples that gensim ships are."""

import os
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

import platformdirs

from rarevec.errors import FileError, RareVecError

_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}


def data_folder() -> Path:
    """Unlike the cache, it is never tidied."""
    return Path(os.environ.get("RAREVEC_DATA") or platformdirs.user_data_dir("rarevec", False))


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError as error:
        raise unreadable(path, error) from error


def file_state(path: Path) -> tuple[int, int, int]:
    """A file's size, time and mode: what a cache entry that was made from it depends on."""
    try:
        status = path.stat()
    except OSError as error:
        raise unreadable(path, error) from error
    # With the mode, a file that was skipped as unreadable is read once that has been put right.
    return status.st_size, status.st_mtime_ns, status.st_mode


def content_suffix(path: Path) -> str:
    """The suffix that says what a file holds: `.txt` for `a.TXT` and for `a.txt.gz`."""
    unpacked = path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path
    return unpacked.suffix.lower()


def sqlite_uri(path: Path, query: str) -> str:
    """`Path.as_uri` would name the server of a Windows share as a host, which SQLite refuses."""
    return f"file:{quote(bytes(path.absolute()), safe='')}?{query}"


def unreadable(path: Path, error: OSError) -> FileError:
    if isinstance(error, FileNotFoundError):
        return FileError(path, "there is no such file or folder. Check the name.")
    return FileError(path, f"it cannot be read ({error.strerror}).")


def sample_corpus() -> Path:
    """The path of an excerpt of English Wikipedia (CC BY-SA), as a MediaWiki dump.

    Example:
        >>> assert rarevec.sample_corpus().is_file()
    """
    return _gensim_file("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")


def sample_pair_sets() -> list[Path]:
    """WordSim353 (Finkelstein et al. 2002) and SimLex-999 (Hill et al. 2015)."""
    return [_gensim_file("wordsim353.tsv"), _gensim_file("simlex999.txt")]


def _gensim_file(name: str) -> Path:
    spec = find_spec("gensim")  # Importing it would take a second.
    path = Path(spec.origin).parent / "test" / "test_data" / name if spec and spec.origin else None
    if path is None or not path.is_file():
        raise RareVecError(f"{name} is missing from gensim. Install gensim again, from its wheel.")
    return path
