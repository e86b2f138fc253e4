"""The records of a project file.

msgspec checks every record against these types. `tests/project/test_schema.py` holds their JSON
Schema, so that no change to a class that they name can alter the format unnoticed.
"""

import base64
import json
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from rarevec.errors import SettingError
from rarevec.inference.neighbours import NeighbourLimits
from rarevec.inference.settings import InferenceSettings
from rarevec.monitor import Monitor
from rarevec.project.benchmarks import BenchmarkSetup
from rarevec.project.contents import ProjectFile, Work
from rarevec.project.inputs import Input
from rarevec.project.references import Reference
from rarevec.terms.review import Reviews
from rarevec.training.settings import TrainingSettings

Record = TypeVar("Record")


class Head(Struct, kw_only=True):
    base: Input | None
    """`None` for the starter model, and for vectors that the project holds."""
    vectors_fingerprint: str
    sources: tuple[Input, ...]
    lexicon: Input | None
    most_suggested: Annotated[int, Meta(ge=0)] | None
    min_count: Annotated[int, Meta(ge=1)] | None
    training: TrainingSettings
    references: tuple[Reference, ...]
    selected: str
    origin: ProjectFile | None
    adapts: bool = False
    neighbours: NeighbourLimits = NeighbourLimits()
    synonyms: Reviews = ()
    unlisted: tuple[str, ...] = ()


class TableHead(Struct):
    name: str
    exported: bool
    dim: int


RECORDS = {
    "head": Head,
    "settings": InferenceSettings,
    "benchmarks": BenchmarkSetup,
    "work": Work,
    "base": TableHead,
    "waiting": TableHead,
}
"""The type of each part that is not a plain list or a block of floats."""


def encode(record: object) -> bytes:
    """Through `json`, since msgspec's own encoder refuses the lone surrogates of file names."""
    plain = msgspec.to_builtins(record, enc_hook=_encode_other)
    return json.dumps(plain, separators=(",", ":")).encode()


def parse(body: bytes) -> object:
    return json.loads(body, parse_constant=_refuse_constant)


def convert(plain: object, kind: type[Record]) -> Record:
    """Raises `msgspec.ValidationError` or `SettingError` for data that does not fit `kind`."""
    return msgspec.convert(plain, kind, dec_hook=_decode_other)


def convert_or(default: Record, plain: object, monitor: Monitor) -> Record:
    """For settings, which are quick to choose again, and must not keep the words from opening."""
    try:
        return convert(plain, type(default))
    except (msgspec.ValidationError, SettingError) as error:
        monitor.warn(f"Some of the project's settings are damaged ({error}), and have been reset.")
        return default


def _encode_other(value: object) -> object:
    if isinstance(value, np.ndarray):
        values = base64.b64encode(value.astype("<f4").tobytes()).decode()
        return {"shape": value.shape, "values": values}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Path | str):
        return str(value)
    raise TypeError(f"A project cannot hold a {type(value).__name__}.")


def _decode_other(kind: type, plain: Any) -> object:  # noqa: ANN401 (unchecked JSON)
    if kind is Path:
        return Path(plain)
    values = np.frombuffer(base64.b64decode(plain["values"]), "<f4").reshape(plain["shape"])
    if not np.isfinite(values).all():
        raise ValueError("a vector is not finite")
    return values.astype(np.float32)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"a number is {name}")
