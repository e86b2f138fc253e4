"""nltk's WordNet reader, made to start quickly and to read the copy that any system has."""

import io
import warnings
from collections import UserDict
from pathlib import Path
from typing import IO, Any

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader

_LEXICOGRAPHER_FILES = 45


class QuickWordNetReader(WordNetCorpusReader):  # type: ignore[misc]
    """Reads the twelve files that every copy has, from a folder or a zip. Debian's has no more."""

    def __init__(self, location: Path) -> None:
        location = location.resolve()
        zipped = location.is_file()
        # nltk refuses to read from outside its search path.
        if (allowed := str(location.parent if zipped else location)) not in nltk.data.path:
            nltk.data.path.append(allowed)
        root = nltk.data.ZipFilePathPointer(str(location), "wordnet/") if zipped else str(location)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            super().__init__(root, None)

    def map_wn(self, version: str = "") -> None:
        """Skip the mapping between versions, which needs `index.sense` and nltk's own copy."""

    def open(self, file: str) -> IO[str]:
        if file == "lexnames":  # Their names are never used here, only their number.
            return io.StringIO("".join(f"{n} file{n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))
        if file.startswith("data."):  # Read by offset, which needs nltk's seekable stream.
            stream: IO[str] = super().open(file)
            return stream
        with super().open(file) as whole:  # That stream is very slow to read line by line.
            return io.StringIO(whole.read())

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
