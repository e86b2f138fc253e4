"""A closer look at a word's result: where each method would put it, and what is near it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rarevec.comparison.comparing import compare_or_follow
from rarevec.comparison.result import CorpusComparison
from rarevec.comparison.settings import ComparisonSettings
from rarevec.comparison.trends import WordTrends
from rarevec.corpus.files import CorpusFiles
from rarevec.errors import RareVecError
from rarevec.inference.neighbours import (
    NeighbourFinder,
    Neighbourhood,
    NeighbourLimits,
    english_finder,
    infer_otherwise,
    nearest_in_base,
)
from rarevec.inference.result import Inference, Status, overlay
from rarevec.inference.settings import Method
from rarevec.monitor import Monitor
from rarevec.project.estimators import applicable
from rarevec.project.recipe import Recipe
from rarevec.project.refs import BaseRef
from rarevec.project.word_list import WordResult
from rarevec.vectors.table import Vectors

NEIGHBOURS = 20


class Nearest(NamedTuple):
    """The words that are nearest to a result."""

    now: Sequence[str] = ()
    before: Sequence[str] = ()
    """Those that a shifted word had in the base."""
    english: Sequence[str] = ()
    """On the starter of another language."""


@dataclass(frozen=True)
class Opinion:
    title: str
    found: Neighbourhood | None
    note: str
    is_english: bool = False
    """Its words are the English starter's, and not the base's."""


def opinions(
    result: WordResult,
    recipe: Recipe,
    finder: NeighbourFinder,
    monitor: Monitor,
    *,
    with_inflections: bool = False,
) -> Iterator[Opinion]:
    """The vector in use comes first, and then any English words for it. Nothing is sent."""
    inference, base = result.inference, recipe.base.load(monitor)
    in_use: Method | None = result.provenance.method

    def opinion(title: str, of: Inference) -> Opinion:
        found = finder.neighbourhood(of, NEIGHBOURS)
        return Opinion(title, found, of.summary if found else "It finds no evidence.")

    if inference.status == Status.KNOWN:
        yield opinion("The base (in use)", inference)
    elif result.provenance.is_adapted:
        in_use = None  # Fused by itself only searches the corpus, and is compared too.
        yield opinion("Adapted (in use)", inference)
    else:
        yield opinion(f"{result.provenance.method.capitalize()} (in use)", inference)
    english = english_finder(base, with_inflections=with_inflections)
    if english and (found := english.neighbourhood(inference, NEIGHBOURS)):
        note = "The English words that are nearest to the vector in use."
        yield Opinion("In English", found, note, is_english=True)
    if inference.status == Status.KNOWN:
        return
    if (own := base.get(inference.word)) is not None:
        yield opinion(
            "The base", replace(inference, vector=own, summary="Its own vector for the word.")
        )
    if inference.status == Status.SHIFTED:  # Every other method would keep the base's meaning.
        return
    edits = applicable(result.edits, base)
    for method in (method for method in reversed(Method) if method != in_use):
        try:
            other = infer_otherwise(recipe.open(monitor), inference, method, edits, monitor)
            yield opinion(method.capitalize(), other)
        except RareVecError as error:
            monitor.check()  # Being cancelled is no fault to show.
            yield Opinion(method.capitalize(), None, str(error))


def find_nearest(
    inference: Inference,
    recipe: Recipe,
    finder: NeighbourFinder,
    limits: NeighbourLimits,
    monitor: Monitor,
) -> Nearest:
    base, word = recipe.base.load(monitor), inference.word
    shifted = [inference] if inference.status == Status.SHIFTED else []
    before = nearest_in_base(shifted, base, limits, recipe.settings.language, monitor).get(word, [])
    english = english_finder(base, with_inflections=limits.with_inflections)
    translated = english.nearest_words([inference], monitor)[word] if english else []
    return Nearest(finder.nearest_words([inference], monitor)[word], before, translated)


def compare_on_base(
    corpora: Sequence[CorpusFiles], settings: ComparisonSettings, base: BaseRef, monitor: Monitor
) -> CorpusComparison | WordTrends:
    """It takes a reference, so that a worker process loads the base for itself."""
    model = None if base.is_starter else base.load(monitor)
    return compare_or_follow(corpora, settings, model, monitor)


def similarity(
    base: Vectors, inferences: Sequence[Inference], pair: tuple[str, str]
) -> tuple[float | None, str]:
    """The cosine of two words, or else the one of them that has no vector."""
    table = overlay(base, inferences)
    lacking = next((word for word in pair if word not in table), "")
    return None if lacking else table.similarity(*pair), lacking
