"""A cell is one model on some sets of pairs: plain data, which any machine can turn into cosines.

Cosines are stored rather than scores, so that any statistic can be had without measuring again.
They are named by everything that determines them.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

import msgspec
import numpy as np

from rarevec.corpus.encoded import Corpus, encode_corpus
from rarevec.corpus.files import CorpusFiles
from rarevec.errors import SourceError
from rarevec.evaluation.pairs import PairSet
from rarevec.evaluation.scores import Cosines, cosines_of, evaluate
from rarevec.experiments.design import Design
from rarevec.experiments.downsampling import beginning, downsample, stand_in
from rarevec.files.cache import cache_entry, fingerprint, store_file
from rarevec.files.reading import ReadOptions
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.settings import InferenceSettings
from rarevec.model.model import as_model
from rarevec.monitor import Memo, Monitor, unheard
from rarevec.project.recipe import Recipe
from rarevec.project.refs import BaseRef, other_copy
from rarevec.runtime.cluster import release
from rarevec.text.language import DEFAULT_LANGUAGE, get_language
from rarevec.training.settings import TrainingSettings
from rarevec.training.trainer import train_encoded
from rarevec.vectors.table import Vectors

FORMAT_VERSION = 2
"""Of stored cells and bases. It is part of every key, so those of another version are not found."""


Made = TypeVar("Made")

_making = Memo()

FREQUENT = 100
"""A word counts as frequent with more occurrences than this, the paper's highest θ."""


def key_of(work: object) -> str:
    """Fields with `compare=False`, such as where a file lies, determine nothing."""
    return fingerprint(FORMAT_VERSION, release(), _plain(work))


def _plain(value: object) -> object:
    """`value` in a form whose `repr` is the same in every process."""
    if isinstance(value, PairSet):  # Its name and its ratings change no cosine.
        return [pair[:2] for pair in value.pairs]
    if isinstance(value, Recipe | BaseRef):  # Each covers the model's fit.
        return value.fingerprint
    if is_dataclass(value):
        named = {f.name: _plain(getattr(value, f.name)) for f in fields(value) if f.compare}
        return type(value).__name__, sorted(named.items())
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.value if isinstance(value, Enum) else value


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
        return _one_at_a_time(path.name, partial(self._load_or_train, path, monitor), monitor)

    def _load_or_train(self, path: Path, monitor: Monitor) -> Vectors:
        # A damaged archive can raise nearly anything, and the remedy is always to train again.
        with suppress(Exception), path.open("rb") as file, np.load(file) as saved:
            words = saved["words"].tobytes().decode().split("\n")
            return Vectors(words, saved["matrix"], saved["counts"])
        vectors = train_encoded(self.text.open(monitor), self.settings, monitor, unseen=self.unseen)
        spelled = np.frombuffer("\n".join(vectors.words).encode(), np.uint8)
        arrays: dict[str, Any] = {"matrix": vectors.matrix, "counts": vectors.counts}
        store_file(path, partial(np.savez, allow_pickle=False, words=spelled, **arrays))
        return vectors


def recipe_of(design: Design, monitor: Monitor) -> Recipe:
    """Its files are opened once, so that a fault shows early and a corpus is indexed only here."""
    language = design.options.language or DEFAULT_LANGUAGE
    settings = replace(design.settings or InferenceSettings(), language=language)
    recipe = Recipe.of(
        design.vectors, design.sources, design.lexicon, settings, design.options, design.online
    )
    recipe = recipe.checked(monitor)
    recipe.require_all(monitor)
    recipe.open(monitor)
    return recipe


def _one_at_a_time(key: str, make: Callable[[], Made], monitor: Monitor) -> Made:
    """Cells on other threads wait for what one of them is making, and then find it cached."""
    return _making.get(key, make, monitor, keep=lambda _: False)


def _content(corpus: Corpus) -> str:
    return fingerprint(corpus.digest, corpus.words)


class Measured(msgspec.Struct):
    """Each field has the cosines of one set after another."""

    cosines: list[Cosines]
    frequent: list[Cosines]
    """After downsampling: between the stand-ins, where both are frequent."""
    version: int = FORMAT_VERSION


@dataclass(frozen=True)
class TrainingCell:
    """One run of Sergienya and Schütze. The θ and seed of `settings` downsample the text too."""

    text: Text
    settings: TrainingSettings
    pair_sets: tuple[PairSet, ...]


@dataclass(frozen=True)
class InferenceCell:
    """A base with its missing words inferred or, with no recipe, as it is."""

    base: BaseRef | TrainedBase
    pair_sets: tuple[PairSet, ...]
    recipe: Recipe | None = None
    """For a base that is trained, it names the starter, whose fit is where fitting begins."""


Cell: TypeAlias = TrainingCell | InferenceCell


def measure(cell: Cell, monitor: Monitor | None = None) -> Measured:
    """The work that an executor runs. The client has already heard the warnings about files."""
    monitor = monitor or unheard()
    return _train(cell, monitor) if isinstance(cell, TrainingCell) else _infer(cell, monitor)


def _train(cell: TrainingCell, monitor: Monitor) -> Measured:
    settings, normalise = cell.settings, get_language(cell.text.options.language).normalise
    tokens = {word: normalise(word) for each in cell.pair_sets for word in each.words}
    text = cell.text.open(monitor)
    corpus = downsample(text, tokens.values(), settings.theta, settings.seed, monitor)
    trained = train_encoded(corpus, settings, monitor)

    def cosines(names: dict[str, str]) -> list[Cosines]:
        found = {word: trained[name] for word, name in names.items() if name in trained}
        return [cosines_of(each, found) for each in cell.pair_sets]

    least = max(FREQUENT, settings.theta)
    others = {word: stand_in(token) for word, token in tokens.items()}
    frequent = {word: name for word, name in others.items() if corpus.count(name) > least}
    return Measured(cosines(tokens), cosines(frequent))


def _infer(cell: InferenceCell, monitor: Monitor) -> Measured:
    base = cell.base.load(monitor)
    model: Vectors | Inferrer = base
    if cell.recipe:
        model = replace(cell.recipe, base=BaseRef(model=as_model(base), is_fixed=True)).open(
            monitor
        )
    scores = [evaluate(each, model, monitor=monitor) for each in cell.pair_sets]
    if failures := [failure for score in scores for failure in score.failures]:
        raise SourceError(failures[0])
    return Measured([score.cosines for score in scores], [])


def store(cell: Cell, measured: Measured) -> None:
    store_file(_path(cell), lambda file: file.write(msgspec.json.encode(measured)))


def recall(cell: Cell) -> Measured | None:
    """The stored result. One that is absent or damaged has to be measured."""
    try:
        measured = msgspec.json.decode(_path(cell).read_bytes(), type=Measured)
    except (OSError, msgspec.DecodeError):
        return None
    sizes = [len(each.pairs) for each in cell.pair_sets]
    return measured if list(map(len, measured.cosines)) == sizes else None


def _path(cell: Cell) -> Path:
    return cache_entry("cells", f"{key_of(cell)}.json", tidies=False)
