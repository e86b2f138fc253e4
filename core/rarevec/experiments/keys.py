"""Naming a piece of work by everything that determines its result."""

from dataclasses import fields, is_dataclass
from enum import Enum
from importlib.metadata import version

from rarevec.evaluation.pairs import PairSet
from rarevec.files.cache import fingerprint
from rarevec.project.inputs import Base
from rarevec.project.recipe import Recipe

FORMAT_VERSION = 2
"""Of stored cells and bases. It is part of every key, so those of another version are not found."""

RELEASE = version("rarevec")


def key_of(work: object) -> str:
    """Fields with `compare=False`, such as where a file lies, determine nothing."""
    return fingerprint(FORMAT_VERSION, RELEASE, _plain(work))


def _plain(value: object) -> object:
    """`value` in a form whose `repr` is the same in every process."""
    if isinstance(value, PairSet):  # Its name and its ratings change no cosine.
        return [pair[:2] for pair in value.pairs]
    if isinstance(value, Recipe | Base):  # Each covers the model's fit.
        return value.fingerprint
    if is_dataclass(value):
        named = {f.name: _plain(getattr(value, f.name)) for f in fields(value) if f.compare}
        return type(value).__name__, sorted(named.items())
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.value if isinstance(value, Enum) else value
