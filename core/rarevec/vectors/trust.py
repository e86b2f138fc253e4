"""Telling, before a vector file is opened, whether opening it could run code."""

from pathlib import Path

from rarevec.files.reading import AnyPath, ReadOptions, open_chosen
from rarevec.monitor import Monitor
from rarevec.vectors.files import holds_vectors
from rarevec.vectors.gensim_format import is_pickle


def needs_trust(path: AnyPath, options: ReadOptions | None = None) -> bool:
    """Whether `read_vectors` would refuse the file without `ReadOptions.trust_pickle`."""
    with open_chosen(Path(path), options or ReadOptions(), Monitor(), holds_vectors) as file:
        return is_pickle(file.head)
