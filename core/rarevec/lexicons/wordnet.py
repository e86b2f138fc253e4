"""Princeton WordNet 3.0, from nltk's data, the system's package, or a download."""

import io
import os
import threading
import warnings
import zipfile
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

import platformdirs

from rarevec.errors import FileError, RareVecError
from rarevec.monitor import Monitor
from rarevec.words import fold, underscored
from rarevec.writing import replacing_folder

WORDNET_URL = (
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
)

_SYSTEM_FOLDERS = ("/usr/share/wordnet", "/usr/share/wordnet-3.0/dict")
_FILES = tuple(
    name
    for part in ("noun", "verb", "adj", "adv")
    for name in (f"data.{part}", f"index.{part}", f"{part}.exc")
)
_LEXICOGRAPHER_FILES = 45
_MAX_DOWNLOAD = 100 << 20
_LOADING = threading.Lock()


class WordNetMissingError(RareVecError):
    def __str__(self) -> str:
        return (
            "WordNet is not installed. Run “rarevec download wordnet” (11 MB), "
            "or install your system's wordnet-base package."
        )


class Meaning(NamedTuple):
    names: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]


class WordNet:
    """Loading takes a few seconds. `location` is a folder or a zip, and is found by default."""

    def __init__(self, location: Path | None = None) -> None:
        location = location or find_wordnet()
        if location is None:
            raise WordNetMissingError
        self._reader = _load_reader(location)
        self._senses: dict[str, int] = {}
        # The reader seeks in shared files.
        self._lock = threading.Lock()

    def senses(self, word: str) -> int:
        """The number of synsets of `word`, or of the word that it is an inflection of."""
        if word not in self._senses:
            self._senses[word] = len(self._synsets(word))
        return self._senses[word]

    def meanings(self, word: str) -> list[Meaning]:
        """The synsets of `word`, commonest first."""
        return [
            Meaning(
                names=tuple(name.replace("_", " ") for name in synset.lemma_names()),
                definition=synset.definition(),
                examples=tuple(synset.examples()),
            )
            for synset in self._synsets(word)
        ]

    def _synsets(self, word: str) -> list[Any]:
        with self._lock:
            return list(dict.fromkeys(self._reader.synsets(fold(underscored(word)))))


def load_wordnet(monitor: Monitor) -> WordNet:
    """The installed WordNet, loaded once for the whole program."""
    monitor.report("Loading WordNet")
    with _LOADING:
        return _installed_wordnet()


@cache
def _installed_wordnet() -> WordNet:
    return WordNet()


def find_wordnet() -> Path | None:
    import nltk.data

    in_nltk = [
        Path(folder, "corpora", name)
        for folder in nltk.data.path
        for name in ("wordnet", "wordnet.zip")
    ]
    places = [_download_folder(), *in_nltk, *map(Path, _SYSTEM_FOLDERS)]
    return next((place for place in places if _holds_wordnet(place)), None)


def download_wordnet(*, url: str = WORDNET_URL, monitor: Monitor | None = None) -> Path:
    """Fetch nltk's copy of WordNet into RareVec's data folder."""
    import requests

    monitor, folder, content = monitor or Monitor(), _download_folder(), io.BytesIO()
    by_hand = f"You can also fetch {url} yourself and unpack its files into {folder}."
    try:
        with requests.get(url, stream=True, timeout=30) as reply:
            reply.raise_for_status()
            size = int(reply.headers.get("Content-Length", 0))
            for chunk in reply.iter_content(1 << 16):
                monitor.report("Downloading WordNet", content.tell(), size, "bytes")
                if content.write(chunk) and content.tell() > _MAX_DOWNLOAD:
                    break
        with zipfile.ZipFile(content) as archive:
            members = {name: archive.read(f"wordnet/{name}") for name in (*_FILES, "LICENSE")}
    except requests.RequestException as error:
        raise RareVecError(f"WordNet could not be downloaded ({error}). {by_hand}") from error
    except (zipfile.BadZipFile, KeyError) as error:
        raise RareVecError(f"What was downloaded is not WordNet. {by_hand}") from error
    with replacing_folder(folder, parents=True) as temporary:
        for name, data in members.items():
            (temporary / name).write_bytes(data)
    return folder


def _download_folder() -> Path:
    data = os.environ.get("RAREVEC_DATA") or platformdirs.user_data_dir("rarevec", False)
    return Path(data, "wordnet")


def _root(location: Path) -> Path | zipfile.Path:
    return zipfile.Path(location, "wordnet/") if location.suffix == ".zip" else location


def _holds_wordnet(location: Path) -> bool:
    try:
        root = _root(location)
        return all((root / name).is_file() for name in _FILES)
    except (OSError, zipfile.BadZipFile):
        return False


def _load_reader(location: Path) -> Any:  # noqa: ANN401 (nltk has no types)
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        """Reads the twelve files that every copy has: Debian's lacks the other two."""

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

    if not _holds_wordnet(location):
        raise FileError(location, "it does not hold WordNet's data and index files.")
    # nltk refuses to read from outside its search path.
    location = location.resolve()
    zipped = location.is_file()
    if (allowed := str(location.parent if zipped else location)) not in nltk.data.path:
        nltk.data.path.append(allowed)
    root = nltk.data.ZipFilePathPointer(str(location), "wordnet/") if zipped else str(location)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return Reader(root, None)
