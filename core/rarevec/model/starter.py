"""The models that ship with RareVec."""

from functools import cache
from importlib import resources
from pathlib import Path

from rarevec.model.model import STARTER_FILE, Model
from rarevec.model.packed import WordTable, unpack_starter

EARLIER_STARTERS = ("09c680d612eab6153e4ffb92", "f8a4c3257f34b6b91575396b")
"""That of release 0.1, as each version of the project file names it. The starter is rotated onto
the one before it, so results that were made with that stay roughly comparable."""

STARTER_LICENCE = (
    "Vectors from a starter model are under CC BY-SA 4.0, so if you share them, credit RareVec's "
    "starter model and keep that licence (https://creativecommons.org/licenses/by-sa/4.0/)."
)
"""Shown after a file is written that holds rows of a starter, in any language."""

_RESOURCES = Path(str(resources.files("rarevec_resources")))


@cache
def load_english() -> Model:
    return Model.load(_RESOURCES / STARTER_FILE)


@cache
def load_packed(language: str) -> Model:
    return unpack_starter(pack_file(language), language, load_word_table(language), load_english())


@cache
def load_word_table(language: str) -> WordTable:
    return WordTable.load(pack_file(language))


def pack_file(language: str) -> Path:
    return _RESOURCES / "packs" / f"{language}.npz"
