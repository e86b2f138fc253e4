"""gensim's own files. They are pickles, with each large array in a `.npy` file beside them."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from rarevec.errors import FileError
from rarevec.files.reading import InputFile, naming_full_disk, open_input
from rarevec.vectors.table import Vectors

_UNPACKED_NAME = "model"


def is_pickle(head: bytes) -> bool:
    return head[:2] in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def read_pickle(file: InputFile, path: Path) -> Vectors:
    """Read `file`, which is `path` or a member of it."""
    if not file.options.trust_pickle:
        raise FileError(
            file.path,
            "it is a pickle, as gensim saves its models, and opening a pickle can run any code. "
            "If you trust where it came from, allow it (--trust-pickle).",
        )
    # gensim takes only names, and unpacks by their suffixes.
    if file.path == path and file.is_on_disk != (path.suffix in (".gz", ".bz2")):
        return _load(file, path.absolute())
    with naming_full_disk(path), tempfile.TemporaryDirectory() as folder:
        _unpack(file, model := Path(folder, _UNPACKED_NAME))
        if file.path != path:
            _unpack_arrays(file, path, model)
        return _load(file, model)


def _load(file: InputFile, model: Path) -> Vectors:
    from gensim.utils import SaveLoad

    try:
        loaded = SaveLoad.load(str(model))
        keyed = getattr(loaded, "wv", loaded)
        words = [str(key) for key in keyed.index_to_key[: file.options.first_words]]
        vectors = Vectors(words, keyed.vectors[: len(words)])
    except FileNotFoundError as error:
        missing = file.path.name + Path(error.filename).name.removeprefix(model.name)
        raise FileError(
            file.path, f"the file {missing} is missing. Copy it to the same folder."
        ) from error
    except Exception as error:
        raise FileError(file.path, f"gensim cannot load it as word vectors ({error}).") from error
    if not words or not np.isfinite([vectors.matrix.min(), vectors.matrix.max()]).all():
        raise FileError(file.path, "the values are missing, NaN or infinite. Train it again.")
    return vectors


def _unpack_arrays(file: InputFile, path: Path, model: Path) -> None:
    own = file.path.relative_to(path).as_posix()
    with open_input(path, replace(file.options, member=None)) as archive:
        for member in archive.members():
            ending = member.name.removeprefix(own)
            if member.name.startswith(own) and ending.endswith(".npy") and "/" not in ending:
                with archive.open(member) as array:
                    _unpack(array, model.with_name(model.name + ending))


def _unpack(file: InputFile, target: Path) -> None:
    with target.open("wb") as out:
        shutil.copyfileobj(file.bytes, out)
