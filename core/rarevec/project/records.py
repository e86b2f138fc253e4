"""Dataclasses as JSON and back. Types come from the annotations, never from the data."""

import base64
import dataclasses
import math
import reprlib
from collections.abc import Callable
from enum import Enum
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeAlias, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np

from rarevec.vectors.arrays import Floats

Record = TypeVar("Record")
Plain: TypeAlias = Any
"""What `json` reads and writes."""
Hint: TypeAlias = Any
Reader: TypeAlias = Callable[[Plain], object]


def to_plain(value: object) -> Plain:
    """`value` as what `json` can write. The fields of a dataclass keep their names."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple | list):
        return [to_plain(each) for each in value]
    if dataclasses.is_dataclass(value):
        kind: Hint = type(value)
        return {name: to_plain(getattr(value, name)) for name in _field_types(kind)}
    if isinstance(value, dict):
        return {key: to_plain(each) for key, each in value.items()}
    if isinstance(value, frozenset):
        return sorted(map(to_plain, value), key=repr)
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, np.ndarray):
        values = base64.b64encode(value.astype("<f4").tobytes()).decode()
        return {"shape": list(value.shape), "values": values}
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"A project cannot hold a {type(value).__name__}.")


def from_plain(kind: type[Record], data: Plain) -> Record:
    """Raises `TypeError`, `ValueError` or `KeyError` for data that does not fit `kind`.

    A field that the data lacks takes its default, so adding one does not outdate any project.
    """
    hint: Hint = kind
    return cast(Record, _reader(hint)(data))


@cache
def _field_types(kind: Hint) -> dict[str, Hint]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind) if field.init}


@cache
def _reader(kind: Hint) -> Reader:
    origin: Hint = get_origin(kind)
    arguments = get_args(kind)
    if kind == Floats:
        return _read_floats
    if origin in (UnionType, Union):
        (present,) = (_reader(each) for each in arguments if each is not NoneType)
        return lambda data: None if data is None else present(data)
    if origin in (tuple, list, frozenset):
        item = _reader(arguments[0])
        return lambda data: origin(map(item, _expect(list, data)))
    if origin is dict:
        return partial(_expect, dict)
    if hasattr(kind, "__dataclass_fields__"):
        readers = {name: _reader(hint) for name, hint in _field_types(kind).items()}
        return partial(_read_dataclass, kind, readers)
    if issubclass(kind, tuple):
        parts = list(map(_reader, get_type_hints(kind).values()))
        return lambda data: kind(*(read(each) for read, each in zip(parts, data, strict=True)))
    if issubclass(kind, Enum | Path):
        return lambda data: kind(_expect(str, data))
    return _read_number if kind is float else partial(_expect, kind)


def _expect(kind: type[Record], data: object) -> Record:
    if not isinstance(data, kind):
        raise TypeError(f"{reprlib.repr(data)} is not of the type {kind.__name__}")
    return data


def _read_dataclass(kind: Hint, readers: dict[str, Reader], data: object) -> object:
    given = _expect(dict, data)
    return kind(**{name: read(given[name]) for name, read in readers.items() if name in given})


def _read_number(data: Plain) -> float:
    if not math.isfinite(data):
        raise ValueError("a number is not finite")
    return float(data)


def _read_floats(data: Plain) -> Floats:
    values = np.frombuffer(base64.b64decode(data["values"]), "<f4").reshape(data["shape"])
    if not np.isfinite(values).all():
        raise ValueError("a vector is not finite")
    return values.astype(np.float32)
