"""One comparison, as a job."""

from collections.abc import Iterator
from dataclasses import dataclass

from rarevec import Inferrer, Method, Monitor, PairSet, Vectors, read_vectors
from rarevec.evaluation.comparison import BASE_ALONE, Result, by_method, compare
from rarevec.evaluation.hidden import HiddenResult, hide_and_infer
from rarevec.evaluation.report import Report
from rarevec.project.contents import SavedFile
from rarevec_gui.state.recipe import Recipe

HIDDEN_COUNT = 200


@dataclass(frozen=True, kw_only=True)
class Request:
    recipe: Recipe
    base_name: str
    pair_sets: tuple[PairSet, ...]
    hidden_words: bool
    base_alone: bool
    methods: tuple[Method, ...]
    rivals: tuple[SavedFile, ...]

    @property
    def results(self) -> int:
        """How many there will be."""
        models = self.base_alone + len(self.methods) + len(self.rivals)
        return models * len(self.pair_sets) + self.hidden_words * len(self.methods)


def run_comparison(request: Request, monitor: Monitor) -> Iterator[Report]:
    """A fuller report after each result, so that cancelling keeps those that came before."""
    recipe, made_with = request.recipe, f"Base: {request.base_name}."
    inferrers: dict[str, Inferrer] = {}
    if request.methods:
        inferrer = recipe.inferrer(monitor)
        inferrers = by_method(inferrer, request.methods)
        made_with += f" Sources: {', '.join(each.name for each in inferrer.sources) or 'none'}."
        made_with += " The methods' settings are those of the Words page."
    models: list[tuple[str, Vectors | Inferrer]] = [(BASE_ALONE, recipe.base)] * request.base_alone
    models += inferrers.items()
    for rival in request.rivals if request.pair_sets else ():
        vectors = read_vectors(rival.path, options=rival.options, monitor=monitor)
        models.append((rival.path.name, vectors))

    scored: list[Result] = []
    hidden: list[HiddenResult] = []
    for result in compare(request.pair_sets, models, monitor):
        scored.append(result)
        yield Report.of(scored, hidden, made_with)
    if request.hidden_words and inferrers:
        for each in hide_and_infer(inferrers, HIDDEN_COUNT, monitor):
            hidden.append(each)
            yield Report.of(scored, hidden, made_with)
