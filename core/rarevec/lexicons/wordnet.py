"""Princeton WordNet 3.0, from nltk's data, the system's package, or a download."""

import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from rarevec.errors import FileError, RareVecError
from rarevec.files.paths import data_folder
from rarevec.files.writing import replacing_folder
from rarevec.lexicons.lexicon import LexiconEntry
from rarevec.monitor import Monitor
from rarevec.text.words import fold, underscored

_SYSTEM_FOLDERS = ("/usr/share/wordnet", "/usr/share/wordnet-3.0/dict")
_FILES = tuple(
    name
    for part in ("noun", "verb", "adj", "adv")
    for name in (f"data.{part}", f"index.{part}", f"{part}.exc")
)
_LOADING = threading.Lock()


class WordNetMissingError(RareVecError):
    def __init__(self, *_: object) -> None:  # Unpickling passes the message.
        super().__init__(
            "WordNet is not installed. Run “rarevec download wordnet” (11 MB), "
            "or install your system's wordnet-base package."
        )


class WordNet:
    """The copy that `find_wordnet` finds: a folder or a zip. Importing nltk takes seconds."""

    def __init__(self) -> None:
        from rarevec.lexicons.nltk_reader import QuickWordNetReader

        if (location := find_wordnet()) is None:
            raise WordNetMissingError
        self._location = location
        with self._reporting_damage():
            self._reader = QuickWordNetReader(location)
        self._senses: dict[str, int] = {}
        # The reader seeks in shared files.
        self._lock = threading.Lock()

    def senses(self, word: str) -> int:
        """The number of synsets of `word`, or of the word that it is an inflection of."""
        if word not in self._senses:
            self._senses[word] = len(self._synsets(word))
        return self._senses[word]

    def meanings(self, word: str) -> list[LexiconEntry]:
        """The synsets of `word`, commonest first."""
        return [
            LexiconEntry(
                names=tuple(name.replace("_", " ") for name in synset.lemma_names()),
                definition=synset.definition(),
                examples=tuple(synset.examples()),
            )
            for synset in self._synsets(word)
        ]

    def _synsets(self, word: str) -> list[Any]:
        with self._lock, self._reporting_damage():
            synsets = self._reader.synsets(fold(underscored(word)))
            # An inflected word may reach a synset twice. A truncated file gives `None` instead.
            return list({(each.pos(), each.offset()): each for each in synsets}.values())

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except PermissionError as error:
            text = "you may not read this copy of WordNet. Ask its owner for permission."
            raise FileError(self._location, text) from error
        except Exception as error:  # nltk's parser lets every kind through.
            raise FileError(
                self._location, "this copy of WordNet is damaged. Delete it and install it again."
            ) from error


_installed_wordnet = cache(WordNet)


def load_wordnet(monitor: Monitor) -> WordNet:
    """The installed WordNet, loaded once for the whole program."""
    if not _installed_wordnet.cache_info().currsize:  # Each report restarts the caller's stage.
        monitor.report("Loading WordNet")
    with _LOADING:
        return _installed_wordnet()


def find_wordnet() -> Path | None:
    return next(filter(_holds_wordnet, _places()), None)


def download_folder() -> Path:
    return data_folder() / "wordnet"


def install_wordnet(archive: Path) -> None:
    """Unpack nltk's wordnet.zip into `download_folder`."""
    try:
        with zipfile.ZipFile(archive) as packed:
            members = {name: packed.read(f"wordnet/{name}") for name in (*_FILES, "LICENSE")}
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise FileError(archive, "it is not a whole copy of WordNet.") from error
    with replacing_folder(download_folder()) as temporary:
        for name, data in members.items():
            (temporary / name).write_bytes(data)


def _places() -> Iterator[Path]:
    yield download_folder()
    yield from map(Path, _SYSTEM_FOLDERS)
    import nltk.data  # Last, because importing nltk takes seconds.

    for folder in nltk.data.path:
        yield from (Path(folder, "corpora", name) for name in ("wordnet", "wordnet.zip"))


def _holds_wordnet(location: Path) -> bool:
    try:
        root = zipfile.Path(location, "wordnet/") if location.suffix == ".zip" else location
        return all((root / name).is_file() for name in _FILES)
    except (OSError, zipfile.BadZipFile):
        return False
