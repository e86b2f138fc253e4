"""Telling, before a vector file is opened, whether opening it could run code."""

from pathlib import Path

from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions, open_input
from rarevec.vectors.gensim_format import is_pickle


def needs_trust(path: AnyPath) -> bool:
    """Whether `read_vectors` would refuse the file without `ReadOptions.trust_pickle`."""
    with open_input(Path(path), ReadOptions(), Monitor()) as file:
        return is_pickle(file.head)
