"""A project's groups of synonyms: those that its corpora and vectors suggest, and their file."""

from collections.abc import Sequence
from functools import partial

from rarevec.adaptation.model import AdaptedModel
from rarevec.contexts.concordance import quote_uses
from rarevec.corpus.written import Quotation
from rarevec.errors import SettingError
from rarevec.inference.settings import language_of
from rarevec.monitor import Monitor
from rarevec.project.recipe import Recipe
from rarevec.project.refs import BaseRef
from rarevec.project.state import ProjectState
from rarevec.terms.doubts import Suggestion, with_doubts
from rarevec.terms.near_pairs import near_groups
from rarevec.terms.query_rules import query_groups
from rarevec.terms.review import GroupStatus, ListedGroup, counted_groups, listed_groups
from rarevec.terms.synonyms import SynonymGroup, stated_groups
from rarevec.terms.trial_search import TrialSearch, trial_search

_USES_QUOTED, _USES_READ = 3, 30


def suggest_synonyms(
    state: ProjectState, monitor: Monitor, *, near: bool, queries: Sequence[str] = ()
) -> list[Suggestion]:
    """`near` adds an adapted corpus's pairs that are near in meaning, and `queries` their rules."""
    if not (recipe := state.recipe).texts:
        return []
    terms = recipe.terms(monitor)
    groups = stated_groups(terms, monitor)
    groups += query_groups(queries, terms, partial(_adapted, recipe, BaseRef(), monitor), monitor)
    if near and recipe.adapted:
        results = state.inferences()
        vectors = {found.word: found.vector for found in results if found.vector is not None}
        groups += near_groups(vectors, _adapted(recipe, recipe.base, monitor), terms, monitor)
    return with_doubts(groups, terms.corpus, monitor)


def _adapted(recipe: Recipe, base: BaseRef, monitor: Monitor) -> AdaptedModel:
    stop_words = language_of(recipe.settings).stop_words
    return recipe.loader.adapted(recipe.texts, base, stop_words, monitor, recipe.workers)


def exported_groups(
    state: ProjectState, monitor: Monitor, queries: Sequence[str] = ()
) -> list[ListedGroup]:
    """The live and the held-back groups. Of the pairs that are near in meaning, the accepted.

    Rules are proposed from the project's own queries, and from `queries` too.
    """
    queries = (*state.setup.queries, *queries)
    suggested = suggest_synonyms(state, monitor, near=False, queries=queries)
    groups = listed_groups(suggested, state.setup.synonyms)
    groups = [listed for listed in groups if listed.status != GroupStatus.REJECTED]
    if not state.recipe.texts:
        return groups
    return counted_groups(groups, search_of(state.recipe, monitor), monitor)


def search_of(recipe: Recipe, monitor: Monitor) -> TrialSearch:
    """Over the project's corpora together. It stays open until they change."""
    if not recipe.texts:
        raise SettingError("The project has no corpus to try a query on.")
    text = recipe.loader.text(recipe.texts, monitor, recipe.workers)
    make = partial(trial_search, text, monitor)
    return recipe.loader.remember("trial", recipe.texts, text.folder, make, monitor)


def quote_group(state: ProjectState, group: SynonymGroup, monitor: Monitor) -> list[Quotation]:
    """A few uses of each of its terms, with the most text around them, by which to judge it."""
    if not state.recipe.texts:
        return []
    corpus = state.recipe.terms(monitor).corpus
    quoted: list[Quotation] = []
    for term in group.terms:
        uses = quote_uses(corpus, [term], monitor, limit=_USES_READ)
        quoted += sorted(uses, key=lambda use: -min(len(use.before), len(use.after)))[:_USES_QUOTED]
    return quoted
