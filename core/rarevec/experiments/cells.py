"""A cell is one model on some sets of pairs: plain data, which `measure` turns into cosines.

Cosines are stored rather than scores, so that any statistic can be had without measuring again.
"""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from rarevec.errors import SourceError
from rarevec.evaluation.pairs import PairSet
from rarevec.evaluation.scores import Cosines, cosines_of, evaluate
from rarevec.experiments.downsampling import downsample, stand_in
from rarevec.experiments.keys import FORMAT_VERSION, key_of
from rarevec.experiments.materials import Text, TrainedBase
from rarevec.files.cache import cache_entry
from rarevec.files.writing import replacing_file
from rarevec.inference.inferrer import Inferrer
from rarevec.monitor import Monitor
from rarevec.project.inputs import Base
from rarevec.project.recipe import Recipe
from rarevec.text.language import get_language
from rarevec.training.settings import TrainingSettings
from rarevec.training.trainer import train_encoded
from rarevec.vectors.table import Vectors

FREQUENT = 100
"""A word counts as frequent with more occurrences than this, the paper's highest θ."""


class Measured(NamedTuple):
    """Each field has the cosines of one set after another."""

    cosines: list[Cosines]
    frequent: list[Cosines]
    """After downsampling: between the stand-ins, where both are frequent."""


@dataclass(frozen=True)
class TrainingCell:
    """One run of Sergienya and Schütze. The θ and seed of `settings` downsample the text too."""

    text: Text
    settings: TrainingSettings
    pair_sets: tuple[PairSet, ...]


@dataclass(frozen=True)
class InferenceCell:
    """A base with its missing words inferred or, with no recipe, as it is."""

    base: Base | TrainedBase
    pair_sets: tuple[PairSet, ...]
    recipe: Recipe | None = None
    """For a base that is trained, it names the starter, whose fit is where fitting begins."""


Cell: TypeAlias = TrainingCell | InferenceCell


def measure(cell: Cell, monitor: Monitor | None = None) -> Measured:
    """The work that an executor runs. The client has already heard the warnings about files."""
    monitor = monitor or Monitor(on_warning=lambda _: None)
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
        model = replace(cell.recipe, base=Base(vectors=base)).open(monitor)
    scores = [evaluate(each, model, monitor=monitor) for each in cell.pair_sets]
    if failures := [failure for score in scores for failure in score.failures]:
        raise SourceError(failures[0])
    return Measured([score.cosines for score in scores], [])


def store(cell: Cell, measured: Measured) -> None:
    with replacing_file(_path(cell)) as file:
        file.write(json.dumps({"version": FORMAT_VERSION, **measured._asdict()}).encode())


def recall(cell: Cell) -> Measured | None:
    """The stored result. One that is absent or damaged has to be measured."""
    try:
        saved = json.loads(_path(cell).read_bytes())
        measured = Measured(*(list(map(tuple, saved[name])) for name in Measured._fields))
    except (OSError, ValueError, KeyError, TypeError):
        return None
    sizes = [len(each.pairs) for each in cell.pair_sets]
    return measured if list(map(len, measured.cosines)) == sizes else None


def _path(cell: Cell) -> Path:
    return cache_entry("cells", f"{key_of(cell)}.json")
