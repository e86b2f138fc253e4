"""What can be downloaded, and fetching it. Nothing is put in its place until it is checked."""

import hashlib
import re
import shutil
import tempfile
import tomllib
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import cache
from importlib import resources
from pathlib import Path, PurePosixPath

from rarevec.errors import FileError, RareVecError, SettingError, require_choice
from rarevec.evaluation.pairs import read_pairs
from rarevec.files.network import Bounds, Connection, NetworkError
from rarevec.files.paths import data_folder
from rarevec.files.reading import ReadOptions, open_chosen
from rarevec.files.writing import remove_abandoned, try_writing_in
from rarevec.lexicons.wordnet import download_folder, find_wordnet, install_wordnet
from rarevec.monitor import Monitor
from rarevec.text.language import fasttext_name, get_language
from rarevec.vectors.files import read_vectors

_SILENCE = 60
_WORDS_CHECKED = 1000
_FASTTEXT = re.compile(r"fasttext-crawl-([a-z]{2})-300")


class ItemKind(StrEnum):
    VECTORS = "vectors"
    PAIRS = "pairs"
    WORDNET = "wordnet"


@dataclass(frozen=True, kw_only=True)
class Item:
    """The fields are explained in `rarevec_resources/downloads.toml`."""

    name: str
    kind: ItemKind
    description: str
    megabytes: int
    licence: str
    url: str
    md5: str = ""
    member: str = ""
    pairs: int = 0

    def __post_init__(self) -> None:
        require_choice(self, kind=ItemKind)

    @property
    def destination(self) -> Path:
        if self.kind == ItemKind.WORDNET:
            return download_folder()
        suffix = PurePosixPath(self.member or self.url).suffix
        return data_folder() / self.kind / f"{self.name}{suffix}"

    def find(self) -> Path | None:
        """Where it is, if this computer has it."""
        if self.kind == ItemKind.WORDNET:
            return find_wordnet()
        return self.destination if self.destination.is_file() else None


@cache
def catalogue() -> dict[str, Item]:
    text = (resources.files("rarevec_resources") / "downloads.toml").read_text("utf-8")
    return {name: Item(name=name, **facts) for name, facts in tomllib.loads(text).items()}


def fasttext_for(code: str) -> Item | None:
    """The catalogue lists fastText's vectors for two languages. The others differ only in name."""
    language, english = get_language(code), catalogue()["fasttext-crawl-en-300"]
    if not (name := fasttext_name(language)):
        return None
    return catalogue().get(name) or replace(
        english,
        name=name,
        description=f"fastText, up to 2 million {language.name} words × 300, from the web",
        url=english.url.replace("/cc.en.", f"/cc.{language.code}."),
    )


def item_named(name: str) -> Item:
    if item := catalogue().get(name.lower()):
        return item
    if (code := _FASTTEXT.fullmatch(name.lower())) and (item := fasttext_for(code[1])):
        return item
    close = get_close_matches(name.lower(), catalogue(), 1, 0.4)
    guess = f"Did you mean {close[0]}? " if close else ""
    raise SettingError(f"There is no download “{name}”. {guess}“rarevec download” lists them all.")


def download(name: str, *, monitor: Monitor | None = None) -> Path:
    """Fetch an item of the catalogue, unless this computer has it, and return its path.

    Args:
        name: One of those that `rarevec download` lists.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> path = rarevec.download("wordnet")  # doctest: +SKIP
    """
    item = item_named(name)
    return item.find() or fetch(item, monitor or Monitor())


def fetch(item: Item, monitor: Monitor) -> Path:
    folder = item.destination.parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try_writing_in(folder)
        remove_abandoned(folder)
        with tempfile.TemporaryDirectory(".part", ".rarevec-", folder) as scratch:
            received = Path(scratch, PurePosixPath(item.url).name)
            _receive(item, received, monitor)
            monitor.report(f"Checking {item.name}")
            _install(item, received, monitor)
    except NetworkError as error:
        raise _failure(item, f"the request to its publisher failed: {error}.") from error
    except FileError as error:
        raise _failure(item, f"what arrived is not usable: {error.details.text}") from error
    except OSError as error:
        raise _failure(item, f"it cannot be saved in {folder} ({error.strerror}).") from error
    return item.destination


def _receive(item: Item, path: Path, monitor: Monitor) -> None:
    digest, expected = hashlib.md5(usedforsecurity=False), item.megabytes * 10**6
    with path.open("wb") as file:

        def write(chunk: bytes) -> None:
            file.write(chunk)
            digest.update(chunk)

        def report() -> None:
            done = file.tell()
            monitor.report(f"Downloading {item.name}", done, max(expected, done + 1), "bytes")

        report()
        bounds = Bounds(most_bytes=2 * expected + (16 << 20), silence=_SILENCE)
        status = Connection().get(item.url, {}, bounds, write, report).status_code
    if status != 200:
        raise NetworkError(f"it answered HTTP {status}")
    if item.md5 and digest.hexdigest() != item.md5:
        raise FileError(path, "its checksum is not the one that the publisher lists.")


def _install(item: Item, received: Path, monitor: Monitor) -> None:
    match item.kind:
        case ItemKind.WORDNET:
            install_wordnet(received)
        case ItemKind.VECTORS:
            read_vectors(received, options=ReadOptions(first_words=_WORDS_CHECKED), monitor=monitor)
            received.replace(item.destination)
        case ItemKind.PAIRS:
            unpacked = received.with_name(f"unpacked{item.destination.suffix}")
            options = ReadOptions(member=item.member or None)
            with (
                open_chosen(received, options, monitor, lambda _: True) as file,
                unpacked.open("wb") as out,
            ):
                shutil.copyfileobj(file.bytes, out)
            if (pairs := len(read_pairs(unpacked, monitor=monitor).pairs)) != item.pairs:
                raise FileError(received, f"it has {pairs:,} pairs, not {item.pairs:,}.")
            unpacked.replace(item.destination)


def _failure(item: Item, cause: str) -> RareVecError:
    if item.kind == ItemKind.WORDNET:
        use = f"unpack its files into {item.destination}"
    else:
        use = f"open {f'the file {item.member} in it' if item.member else 'it'} in RareVec"
    return RareVecError(
        f"{item.name} was not downloaded, because {cause} "
        f"You can fetch {item.url} with a browser and {use}."
    )
