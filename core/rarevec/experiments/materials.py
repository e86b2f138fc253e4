"""What cells are made from, as plain data that any machine can open: text, bases and a recipe."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from rarevec.corpus.encoded import Corpus, encode_corpus
from rarevec.corpus.files import CorpusFiles
from rarevec.experiments.design import Design
from rarevec.experiments.downsampling import beginning
from rarevec.experiments.keys import key_of
from rarevec.files.cache import cache_entry, fingerprint
from rarevec.files.reading import ReadOptions
from rarevec.files.writing import replacing_file
from rarevec.inference.settings import InferenceSettings
from rarevec.monitor import Memo, Monitor
from rarevec.project.inputs import other_copy
from rarevec.project.recipe import Recipe
from rarevec.project.references import fingerprint_file
from rarevec.training.settings import TrainingSettings
from rarevec.training.trainer import train_encoded
from rarevec.vectors.table import Vectors

Made = TypeVar("Made")

_making = Memo()


@dataclass(frozen=True)
class Text:
    """The first `tokens` tokens of a corpus, known by their content."""

    paths: tuple[Path, ...] = field(compare=False)
    options: ReadOptions = field(compare=False)
    as_in_paper: bool
    content: str
    tokens: int

    @classmethod
    def of(cls, design: Design, monitor: Monitor, *, as_in_paper: bool = False) -> Self:
        paths, options, tokens = design.corpus, design.options, design.tokens
        whole = encode_corpus(CorpusFiles.find(paths, options), monitor, as_in_paper=as_in_paper)
        if tokens and tokens > whole.tokens:
            monitor.warn(f"{whole.name} gives only {whole.tokens:,} tokens, not {tokens:,}.")
        used = min(tokens or whole.tokens, whole.tokens)
        absolute = tuple(path.absolute() for path in paths)
        return cls(absolute, options, as_in_paper, _content(whole), used)

    def open(self, monitor: Monitor) -> Corpus:
        files = CorpusFiles.find(self.paths, self.options)
        encode = partial(encode_corpus, files, monitor, as_in_paper=self.as_in_paper)
        whole = _one_at_a_time(self.content, encode, monitor)
        if _content(whole) != self.content:
            raise other_copy(self.paths[0])
        return beginning(whole, self.tokens, monitor)


@dataclass(frozen=True)
class TrainedBase:
    """Vectors that are trained by the first cell to need them, and then cached."""

    text: Text
    settings: TrainingSettings
    unseen: tuple[str, ...] = ()
    """Words that fastText is to spell out, if the text lacks them."""

    def load(self, monitor: Monitor) -> Vectors:
        path = cache_entry("bases", f"{key_of(self)}.npz")

        def load_or_train() -> Vectors:
            # A damaged archive can raise nearly anything, and the remedy is always to train again.
            with suppress(Exception):
                return _load(path)
            corpus = self.text.open(monitor)
            vectors = train_encoded(corpus, self.settings, monitor, unseen=self.unseen)
            _save(vectors, path)
            return vectors

        return _one_at_a_time(path.name, load_or_train, monitor)


def recipe_of(design: Design, monitor: Monitor) -> Recipe:
    """Its files are known by their whole content, since a score must not outlive any change.

    They are opened here once, so that a fault shows at the start and a corpus is indexed only here.
    """
    settings = replace(design.settings or InferenceSettings(), language=design.options.language)
    recipe = Recipe.of(
        design.vectors, design.sources, design.lexicon, settings, design.options, design.online
    )
    recipe = recipe.checked(monitor, partial(fingerprint_file, whole=True))
    recipe.require_all(monitor)
    recipe.open(monitor)
    return recipe


def _one_at_a_time(key: str, make: Callable[[], Made], monitor: Monitor) -> Made:
    """Cells on other threads wait for what one of them is making, and then find it cached."""
    return _making.get(key, make, monitor, keep=lambda _: False)


def _content(corpus: Corpus) -> str:
    return fingerprint(corpus.digest, corpus.words)


def _save(vectors: Vectors, path: Path) -> None:
    words = np.frombuffer("\n".join(vectors.words).encode(), np.uint8)
    arrays: dict[str, Any] = {"words": words, "matrix": vectors.matrix, "counts": vectors.counts}
    with replacing_file(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def _load(path: Path) -> Vectors:
    with path.open("rb") as file, np.load(file) as saved:
        words = saved["words"].tobytes().decode().split("\n")
        return Vectors(words, saved["matrix"], saved["counts"])
