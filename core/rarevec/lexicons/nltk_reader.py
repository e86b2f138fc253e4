"""nltk's WordNet reader, made to start quickly and to read the copy that any system has."""

import io
import warnings
import zipfile
from collections import UserDict
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import IO, Any

from nltk.corpus.reader.wordnet import WordNetCorpusReader
from nltk.data import PathPointer, SeekableUnicodeStreamReader

_LEXICOGRAPHER_FILES = 45


class _Pointer(PathPointer):  # type: ignore[misc]
    """A file or folder, in a zip or not.

    nltk's own pointers refuse links, and files that a group may write to, since some of its data
    are pickles. Package managers install both kinds, and WordNet is only text.
    """

    def __init__(self, path: Traversable) -> None:
        self._path = path

    def open(self, encoding: str = "utf-8") -> SeekableUnicodeStreamReader:
        return SeekableUnicodeStreamReader(io.BytesIO(self._path.read_bytes()), encoding)

    def file_size(self) -> int:
        return len(self._path.read_bytes())

    def join(self, fileid: str) -> "_Pointer":
        return _Pointer(self._path / fileid)


class QuickWordNetReader(WordNetCorpusReader):  # type: ignore[misc]
    """Reads the twelve files that every copy has, from a folder or a zip. Debian's has no more."""

    def __init__(self, location: Path) -> None:
        folder = zipfile.Path(location, "wordnet/") if location.is_file() else location
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            super().__init__(_Pointer(folder), None)

    def map_wn(self, version: str = "") -> None:
        """Skip the mapping between versions, which needs `index.sense` and nltk's own copy."""

    def open(self, file: str) -> IO[str]:
        if file == "lexnames":  # Their names are never used here, only their number.
            return io.StringIO("".join(f"{n} file{n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))
        stream: IO[str] = self.root.join(file).open()
        # Data are read by offset, which needs nltk's stream. It is very slow to read line by line.
        return stream if file.startswith("data.") else io.StringIO(stream.read())

    def _scan_satellites(self) -> None:
        """Only nltk's own way of loading the index needs these."""

    def _load_lemma_pos_offset_map(self) -> None:
        self._lemma_pos_offset_map = _LazyIndex()
        lines = self._lemma_pos_offset_map.data
        for part in self._FILEMAP.values():
            for line in self.open(f"index.{part}"):
                if lemma := line.partition(" ")[0]:  # The licence is indented.
                    lines[lemma] = lines.get(lemma, "") + line


class _LazyIndex(UserDict[str, Any]):
    """Each lemma's synsets by part of speech. Parsing all 155,000 lines would take seconds."""

    def __getitem__(self, lemma: str) -> dict[str, list[int]]:
        offsets = {}
        for line in self.data[lemma].splitlines():
            _, part, count, *rest = line.split()
            offsets[part] = list(map(int, rest[-int(count) :]))
        if "a" in offsets:  # nltk looks up a satellite among the adjectives to give it its name.
            offsets["s"] = offsets["a"]
        return offsets
