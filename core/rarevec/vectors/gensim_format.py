"""The formats that only gensim reads: its own pickled models, and fastText's binary ones."""

from pathlib import Path

import numpy as np

from rarevec.errors import FileError
from rarevec.vectors.table import Vectors

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def is_pickle(head: bytes) -> bool:
    return head[:2] in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def is_fasttext(head: bytes) -> bool:
    return head.startswith(_FASTTEXT_MAGIC)


def read_pickle(path: Path, *, trusted: bool) -> Vectors:
    if not trusted:
        raise FileError(
            path,
            "it is a pickle, as gensim saves its models, and opening a pickle can run any code. "
            "If you trust where it came from, allow it (--trust-pickle).",
        )
    from gensim.utils import SaveLoad

    try:
        model = SaveLoad.load(str(path.resolve()))
        keyed = getattr(model, "wv", model)
        words, matrix = list(map(str, keyed.index_to_key)), keyed.vectors
    except FileNotFoundError as error:
        missing = Path(error.filename).name
        raise FileError(
            path, f"the file {missing} is missing. Copy it to the same folder."
        ) from error
    except Exception as error:
        raise FileError(path, f"gensim cannot load it as word vectors ({error}).") from error
    return _checked(path, Vectors(words, matrix))


def read_fasttext(path: Path) -> Vectors:
    from gensim.models.fasttext import load_facebook_vectors

    try:
        keyed = load_facebook_vectors(str(path.resolve()))
    except Exception as error:
        raise FileError(path, f"gensim cannot load this fastText model ({error}).") from error
    return _checked(path, Vectors(keyed.index_to_key, keyed.vectors))


def _checked(path: Path, vectors: Vectors) -> Vectors:
    if not np.isfinite(vectors.matrix).all():
        raise FileError(path, "the values are NaN or infinite. Its training probably diverged.")
    return vectors
