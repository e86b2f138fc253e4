"""What can be downloaded, and where each item is kept."""

import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from functools import cache
from importlib import resources
from pathlib import Path, PurePosixPath

from rarevec.errors import SettingError, require_choice
from rarevec.files.paths import data_folder
from rarevec.lexicons.wordnet import download_folder, find_wordnet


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


def item_named(name: str) -> Item:
    if item := catalogue().get(name.lower()):
        return item
    close = get_close_matches(name.lower(), catalogue(), 1, 0.4)
    guess = f"Did you mean {close[0]}? " if close else ""
    raise SettingError(f"There is no download “{name}”. {guess}“rarevec download” lists them all.")
