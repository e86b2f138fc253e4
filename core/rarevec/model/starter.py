"""The models that ship with RareVec."""

from functools import cache
from importlib import resources

from rarevec.model.model import STARTER_FILE, Model

EARLIER_STARTERS = ("09c680d612eab6153e4ffb92", "f8a4c3257f34b6b91575396b")
"""That of release 0.1, as each version of the project file names it. The starter is rotated onto
the one before it, so results that were made with that stay roughly comparable."""

STARTER_LICENCE = (
    "Vectors from the starter model are under CC BY-SA 4.0, so if you share them, credit RareVec's "
    "starter model and keep that licence (https://creativecommons.org/licenses/by-sa/4.0/)."
)
"""Shown after a file is written that holds the starter's rows."""


def load_starter() -> Model:
    """English vectors that RareVec learned from Wikipedia, dictionaries and a sentence encoder.

    Example:
        >>> rarevec.load_starter()["river"].shape
        (300,)
    """
    return load_shipped(STARTER_FILE)


@cache
def load_shipped(file_name: str) -> Model:
    with resources.as_file(resources.files("rarevec_resources") / file_name) as path:
        return Model.load(path)
