"""A base as a user gives it: as vectors or as a file, and perhaps in the wrong language."""

import os

from rarevec.errors import Problem, require_type
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.model.model import Model, as_model
from rarevec.monitor import Monitor
from rarevec.text.language import get_language
from rarevec.text.recognition import other_language
from rarevec.vectors.files import read_vectors
from rarevec.vectors.table import Vectors

_COMMONEST_WORDS = 300
"""So many first words of a base tell its language."""


def open_model(vectors: Vectors | AnyPath, options: ReadOptions | None, monitor: Monitor) -> Model:
    if isinstance(vectors, str | os.PathLike):
        vectors = read_vectors(vectors, options=options, monitor=monitor)
    require_type(Vectors, "Vectors or the path of a file", vectors=vectors)
    return as_model(vectors)


def warn_of_other_language(base: Vectors, language: str, monitor: Monitor) -> None:
    """A file of vectors seldom says its language, but it begins with the commonest words."""
    own = get_language(language)
    if found := other_language(tuple(base.words[:_COMMONEST_WORDS]), own.code):
        text = (
            f"The base looks {get_language(found).name}, but the language is {own.name}. "
            "Give vectors of that language, or choose the other."
        )
        monitor.warn(Problem(text, settings=("vectors", "language")))
