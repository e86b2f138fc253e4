"""A static encoder of texts, and the folder that model2vec and sentence-transformers load."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from rarevec.errors import FileError, one_or_many
from rarevec.files.reading import AnyPath
from rarevec.files.writing import check_folder_output, replacing_folder
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats, unit

if TYPE_CHECKING:
    from scipy import sparse
    from tokenizers import Tokenizer

FORMAT_VERSION = 1

_TABLE, _TOKENIZER, _CONFIG = "model.safetensors", "tokenizer.json", "config.json"
_MODULES, _CARD = "modules.json", "README.md"
_TENSOR, _VERSION_KEY = "embeddings", "rarevec_encoder"
_STEPS = ("StaticEmbedding", "."), ("Normalize", "1_Normalize")
"""The modules of sentence-transformers, with their folders. The second needs no files."""
_CHARACTERS_PER_BATCH = 1 << 18
_CARD_TEXT = """\
# An encoder of texts, made by RareVec

A text's vector is the mean of its tokens' rows, at length 1. Load this folder with
`model2vec.StaticModel.from_pretrained`, `sentence_transformers.SentenceTransformer` or
`rarevec.TextEncoder.load`.

Its vocabulary lists the words and phrases of the corpus that it was made from.
"""


class TextEncoder:
    """Gives whole texts vectors, by which to search, group or classify them.

    `Project.encoder` makes one. Its vectors are comparable with one another, and not with those of
    words or of another encoder.

    Args:
        tokenizer: A `Tokenizer` of the `tokenizers` library.
        table: A row for each of its tokens. A row's length is the token's weight.
        licence: The terms that apply to the table, if any.

    Example:
        >>> encoder = rarevec.adapt("papers").encoder()
        >>> encoder.encode(["A drug against blood clots", "zorvex"]).shape == (2, encoder.dim)
        True
        >>> encoder.save("encoder")
        >>> rarevec.TextEncoder.load("encoder").dim == encoder.dim
        True
    """

    def __init__(self, tokenizer: "Tokenizer", table: Floats, licence: str = "") -> None:
        self.tokenizer, self.table, self.licence = tokenizer, table, licence

    def __repr__(self) -> str:
        return f"<TextEncoder: {len(self.table):,} tokens × {self.dim}>"

    @property
    def dim(self) -> int:
        """The number of values in a vector."""
        return int(self.table.shape[1])

    def encode(self, texts: Iterable[str], *, monitor: Monitor | None = None) -> Floats:
        """A row of length 1 for each of `texts`, or of zeros if it has no known word.

        No text is cut short. A lone string gives one vector. `monitor` follows the work.
        """
        given, monitor = one_or_many(str, texts=texts), monitor or Monitor()
        vectors, done = np.empty((len(given), self.dim), np.float32), 0
        for batch in in_batches(given):
            vectors[done : done + len(batch)] = unit(self._sums(batch))
            monitor.report("Encoding", done := done + len(batch), len(given), "texts")
        return vectors[0] if isinstance(texts, str) else vectors

    def save(self, folder: AnyPath) -> None:
        """Write `folder`, which must be new, empty, or one that this method wrote."""
        check_encoder_folder(folder := Path(folder))
        config = {
            "model_type": "model2vec",
            "architectures": ["StaticModel"],
            "hidden_dim": self.dim,
            "normalize": True,
            "max_length": None,
            "licence": self.licence,
            _VERSION_KEY: FORMAT_VERSION,
        }
        modules = [
            {
                "idx": at,
                "name": str(at),
                "path": path,
                "type": f"sentence_transformers.models.{name}",
            }
            for at, (name, path) in enumerate(_STEPS)
        ]
        with replacing_folder(folder) as temporary:
            for name, text in (
                (_TOKENIZER, self.tokenizer.to_str()),
                (_CONFIG, json.dumps(config, indent=1)),
                (_MODULES, json.dumps(modules, indent=1)),
                (_CARD, f"{_CARD_TEXT}{self.licence}\n"),
            ):
                (temporary / name).write_text(text, "utf-8")
            _write_table(self.table, temporary / _TABLE)
            shutil.copymode(temporary / _CONFIG, temporary / _TABLE)  # It is written as private.

    @classmethod
    def load(cls, folder: AnyPath) -> Self:
        """Read a `folder` that `save` wrote."""
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        folder = Path(folder)
        if (version := (config := _config(folder)).get(_VERSION_KEY)) is None:
            raise FileError(folder, "it is not a folder to which RareVec wrote an encoder.")
        if version != FORMAT_VERSION:
            raise FileError(folder, "a later RareVec wrote this encoder. Upgrade RareVec.")
        try:
            tokenizer = Tokenizer.from_str((folder / _TOKENIZER).read_text("utf-8"))
            table = load_file(folder / _TABLE)[_TENSOR]
            if table.ndim != 2 or len(table) != tokenizer.get_vocab_size():
                raise ValueError("its table and its tokenizer do not belong together")
        except Exception as error:  # Both libraries raise plain exceptions.
            raise FileError(
                folder, f"the encoder is damaged ({error}). Export it again."
            ) from error
        return cls(tokenizer, table, str(config.get("licence", "")))

    def _sums(self, texts: Sequence[str]) -> Floats:
        sums: Floats = count_tokens(self.tokenizer, texts) @ self.table
        return sums


def check_encoder_folder(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise now, and not after the work, if `TextEncoder.save` would refuse it."""
    check_folder_output(folder, inputs)
    names = {path.name for path in folder.iterdir()} if folder.exists() else set()
    others = names - {_TABLE, _TOKENIZER, _CONFIG, _MODULES, _CARD, ".DS_Store"}
    if others or (names - {".DS_Store"} and _VERSION_KEY not in _config(folder)):
        raise FileError(
            folder, "it holds other things than an encoder, which would be lost. Name a new folder."
        )


def place_for_encoder(chosen: Path) -> Path:
    """The chosen folder if it is empty or an encoder's, and otherwise a new one in it."""
    try:
        check_encoder_folder(chosen)
    except FileError:
        names = ("encoder" if number == 1 else f"encoder {number}" for number in count(1))
        return next(chosen / name for name in names if not os.path.lexists(chosen / name))
    return chosen


def _write_table(table: Floats, path: Path) -> None:
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    try:
        save_file({_TENSOR: np.ascontiguousarray(table)}, path)
    except SafetensorError as error:
        raise OSError(str(error)) from error


def _config(folder: Path) -> dict[str, object]:
    try:
        return dict(json.loads((folder / _CONFIG).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def count_tokens(tokenizer: "Tokenizer", texts: Sequence[str]) -> "sparse.csr_array":
    """A row for each text, and a column for each token."""
    from scipy import sparse

    whole = [text if text.isascii() else without_surrogates(text) for text in texts]
    ids = [found.ids for found in tokenizer.encode_batch_fast(whole, add_special_tokens=False)]
    columns = np.fromiter(chain.from_iterable(ids), np.int32)
    starts = np.cumsum([0, *map(len, ids)], dtype=np.int32)
    shape = len(texts), tokenizer.get_vocab_size(with_added_tokens=False)
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape)
    counts.sum_duplicates()
    return counts


def without_surrogates(text: str) -> str:
    """A string may hold half of a character, which the tokenizer refuses."""
    return text.encode(errors="replace").decode()


def in_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Each is enough for the tokenizer's threads, and is soon done."""
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text) + 1) >= _CHARACTERS_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
