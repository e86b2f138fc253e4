"""A closer look at a word's result: where each method would put it, and how it was tuned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rarevec.errors import RareVecError
from rarevec.inference.neighbours import NeighbourFinder, Neighbourhood, infer_otherwise
from rarevec.inference.paper import Replay, tune_related
from rarevec.inference.result import Inference, Status, overlay
from rarevec.inference.settings import Evidence, InferenceSettings, Method
from rarevec.monitor import Monitor
from rarevec.project.recipe import Recipe, applicable
from rarevec.project.word_list import WordResult
from rarevec.vectors.table import Vectors

NEIGHBOURS = 20


@dataclass(frozen=True)
class Opinion:
    title: str
    found: Neighbourhood | None
    note: str


def opinions(
    result: WordResult, recipe: Recipe, finder: NeighbourFinder, monitor: Monitor
) -> Iterator[Opinion]:
    """The vector in use comes first. Nothing is sent."""
    inference, base = result.inference, recipe.base.load(monitor)
    in_use = result.provenance.settings and result.provenance.settings.method

    def opinion(title: str, of: Inference) -> Opinion:
        found = finder.neighbourhood(of, NEIGHBOURS)
        return Opinion(title, found, of.summary if found else "It finds no evidence.")

    if inference.status == Status.KNOWN:
        yield opinion("The base (in use)", inference)
        return
    if is_adapted(result, recipe):
        in_use = None  # Fused by itself only searches the corpus, and is compared too.
        yield opinion("Adapted (in use)", inference)
    else:
        yield opinion(f"{in_use.capitalize()} (in use)" if in_use else "In use", inference)
    if (own := base.get(inference.word)) is not None:
        yield opinion(
            "The base", replace(inference, vector=own, summary="Its own vector for the word.")
        )
    if inference.status == Status.SHIFTED:  # Every other method would keep the base's meaning.
        return
    edits = applicable(result.edits, base)
    for method in (each for each in reversed(Method) if each != in_use):
        try:
            other = infer_otherwise(recipe.open(monitor), inference, method, edits, monitor)
            yield opinion(method.capitalize(), other)
        except RareVecError as error:
            monitor.check()  # Being cancelled is no fault to show.
            yield Opinion(method.capitalize(), None, str(error))


def is_adapted(result: WordResult, recipe: Recipe) -> bool:
    return bool(recipe.adapted) and result.provenance == recipe.provenance


def is_fitted(result: WordResult) -> bool:
    """Whether a fitted method made it. A result of release 0.1 may show that only by its shares."""
    if settings := result.provenance.settings:
        return not settings.method.is_papers
    kinds = {share.evidence for share in result.inference.shares}
    return bool(result.inference.confidence or kinds - {Evidence.TITLES, Evidence.BASE})


def can_replay(result: WordResult) -> bool:
    """Found without fine-tuning, which may take long."""
    edits = result.edits
    return bool(result.inference.related or edits.added_words or edits.definition)


def replay(
    result: WordResult, trial: InferenceSettings | None, base: Vectors | None
) -> Replay | None:
    """The result's fine-tuning, or the one that the n, K and Δ of `trial` would have given."""
    edits, tuning = result.edits, result.inference.fine_tuning
    trial = trial or (None if tuning else result.provenance.settings)  # Adapting does not tune.
    if trial and base is not None:
        added = applicable(edits, base).added_words
        candidates = [word for word in added if word not in edits.excluded_words]
        candidates += (related.word for related in result.inference.related)
        tuning = tune_related(candidates, base, trial)
    return Replay(tuning) if tuning else None


def similarity(
    base: Vectors, inferences: Sequence[Inference], pair: tuple[str, str]
) -> tuple[float | None, str]:
    """The cosine of two words, or else the one of them that has no vector."""
    table = overlay(base, inferences)
    lacking = next((word for word in pair if word not in table), "")
    return None if lacking else table.similarity(*pair), lacking
