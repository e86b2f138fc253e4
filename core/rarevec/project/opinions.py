"""Where each method would put a word that a project has inferred."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rarevec.errors import RareVecError
from rarevec.inference.neighbours import Neighbourhood, infer_otherwise, neighbourhood
from rarevec.inference.result import Inference, Status
from rarevec.inference.settings import Method
from rarevec.monitor import Monitor
from rarevec.project.recipe import Recipe, applicable
from rarevec.project.word_list import WordResult

NEIGHBOURS = 20


@dataclass(frozen=True)
class Opinion:
    title: str
    found: Neighbourhood | None
    note: str


def opinions(
    result: WordResult, recipe: Recipe, others: Sequence[Inference], monitor: Monitor
) -> Iterator[Opinion]:
    """The vector in use comes first. Neighbours are from the base and `others`. Nothing is sent."""
    inference, base = result.inference, recipe.base.load(monitor)
    in_use = result.provenance.settings and result.provenance.settings.method

    def opinion(title: str, of: Inference) -> Opinion:
        found = neighbourhood(of, base, NEIGHBOURS, others)
        return Opinion(title, found, of.summary if found else "It finds no evidence.")

    if inference.status == Status.KNOWN:
        yield opinion("The base (in use)", inference)
        return
    yield opinion(f"{in_use.capitalize()} (in use)" if in_use else "In use", inference)
    if (own := base.get(inference.word)) is not None:
        yield opinion("The base", replace(inference, vector=own, summary="Before refining."))
    edits = applicable(result.edits, base)
    for method in (each for each in reversed(Method) if each != in_use):
        try:
            other = infer_otherwise(recipe.open(monitor), inference, method, edits, monitor)
            yield opinion(method.capitalize(), other)
        except RareVecError as error:
            monitor.check()  # Being cancelled is no fault to show.
            yield Opinion(method.capitalize(), None, str(error))
