"""The one update: a stream of steps, computed from a snapshot, for `ProjectState.apply` to take."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import tee

import numpy as np

from rarevec.inference.settings import NO_EDITS
from rarevec.monitor import Monitor, Part, part
from rarevec.project.estimators import estimator_of
from rarevec.project.list_language import list_language, outsider_note, starter_note
from rarevec.project.listing import (
    find_suggestions,
    needs_completing,
    needs_suggestions,
    plan_listing,
)
from rarevec.project.refs import BaseRef
from rarevec.project.state import Checked, ListLanguage, ProjectState, Step
from rarevec.project.word_list import LABELS, NOT_INFERRED, WordResult
from rarevec.runtime.executor import Workers
from rarevec.text.language import DEFAULT_LANGUAGE
from rarevec.vectors.arrays import Longs

_SHARES_OF_ADAPTING = 0.65, 0.35, 0.0
"""Of the time: for learning, for the words, and for whatever else they call for."""


def update_steps(
    snapshot: ProjectState,
    monitor: Monitor,
    *,
    only: Longs | None = None,
    workers: Workers,
    keeps_hits: bool = True,
    is_still_due: Callable[[int, str], bool] = lambda number, fingerprint: True,
) -> Generator[Step]:
    """Look at the files, bring the list up to date, and infer each word that is due.

    With `only`, just those words are inferred. `is_still_due` is asked at each word's turn, so
    that one which the user has removed meanwhile is not sent to an online source.
    """
    snapshot.set_recipe(replace(snapshot.recipe, workers=workers))
    if found := _other_language(snapshot, only, monitor):
        snapshot.apply(found)
        yield found
    preparing = inferring = monitor
    if snapshot.recipe.is_adapted_model:  # It has a dozen stages, which are shown as one bar.
        whole = part(monitor)
        preparing, inferring, monitor = (part(whole, share) for share in _SHARES_OF_ADAPTING)
    if only is None:
        for step in _preparation(snapshot, preparing):
            snapshot.apply(step)
            yield step
    if isinstance(preparing, Part):
        preparing.complete()
    recipe, words = snapshot.recipe, snapshot.words
    numbers = words.in_order(words.listed) if only is None else only
    numbers = numbers[words.due(recipe, numbers)]
    if not len(numbers):
        return
    is_selected = numbers == words.numbers.get(snapshot.selected, -1)  # The user is looking at it.
    numbers = np.concatenate([numbers[is_selected], numbers[~is_selected]])
    asked, sent = tee(
        (words.words[number], words.edits.get(number, NO_EDITS))
        for number in numbers.tolist()
        if is_still_due(number, recipe.fingerprint)
    )
    inferences = estimator_of(recipe).infer(sent, len(numbers), keeps_hits, monitor)
    inferring.report("Inferring", 0, len(numbers), "words")
    with closing(inferences):
        for done, (inference, (_, edits)) in enumerate(zip(inferences, asked, strict=True), 1):
            yield WordResult(inference, recipe.provenance, edits)
            inferring.report("Inferring", done, len(numbers), "words")


def _other_language(
    state: ProjectState, only: Longs | None, monitor: Monitor
) -> ListLanguage | None:
    """It is looked for when words are inferred for the first time."""
    words, recipe = state.words, state.recipe
    if not state.follows_words:
        return None
    listed = words.in_order(words.listed)
    if LABELS.index(NOT_INFERRED) not in words.labels(recipe, listed if only is None else only):
        return None
    language = list_language(words.words_of(words.listed))
    if language == recipe.settings.language:
        if only is not None and len(only) < len(listed):
            own = list_language([words.words[number] for number in only.tolist()])
            if own not in (language, DEFAULT_LANGUAGE):
                monitor.warn(outsider_note(own, language))
        return None
    monitor.warn(starter_note(language))
    return ListLanguage(language, BaseRef.starter(language).checked(monitor))


def _preparation(state: ProjectState, monitor: Monitor) -> Iterator[Step]:
    """Each step must be applied to `state` before the next is asked for."""
    aside = part(monitor, 0) if isinstance(monitor, Part) else monitor
    yield Checked(state.recipe, state.recipe.checked(aside))
    setup, basis = state.setup, state.list_basis
    completes = needs_completing(setup, basis)
    if completes or needs_suggestions(setup, basis):
        changed = estimator_of(setup.recipe).changed_words(monitor) if completes else None
        yield plan_listing(setup, state.words, basis, find_suggestions(setup, aside), changed)
