"""A word's way through the method of Li et al.: its titles, its related words and their tuning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rarevec.contexts.concordance import find_uses, quote
from rarevec.inference.inferrer import WordTask
from rarevec.inference.paper import SET_ASIDE, ReadHit, RelatedWord, Replay, tune_related
from rarevec.inference.result import Inference, Status
from rarevec.inference.settings import InferenceSettings, Method
from rarevec.monitor import Monitor
from rarevec.project.estimators import AdaptingEstimator, applicable
from rarevec.project.recipe import Recipe
from rarevec.project.word_list import WordResult
from rarevec.search.source import Example, Hit, in_turn


@dataclass(frozen=True, eq=False)
class Story:
    result: WordResult
    titles: Sequence[ReadHit]
    """The hits that have one."""
    related: Sequence[RelatedWord]
    replay: Replay | None
    tuned: Inference | None
    """With the vector at which the replay ends."""
    is_trial: bool

    @property
    def caveat(self) -> str:
        """How the vector at which the replay ends stands to the one in use."""
        status, made = self.result.inference.status, self.result.provenance
        if self.is_trial:
            return "This is a trial, and has changed no vector."
        if status == Status.KNOWN:
            in_use = "the base's own"
        elif made.is_adapted and status != Status.GUESSED:
            in_use = "adapted to your text"
        elif made.method != Method.FINE:
            in_use = f"the {made.method.capitalize()} method's"
        elif status == Status.REFINED:
            return "The vector in use is a mix of this result and the base's own vector."
        else:
            return "This result is the vector in use."
        return f"This shows the Fine method at work. The vector in use is {in_use}."


def tell_story(
    result: WordResult, recipe: Recipe, trial: InferenceSettings | None, monitor: Monitor
) -> Story:
    """With the tuning that made the result, if one did. `trial` has another n, K or Δ.

    Nothing is sent.
    """
    inference, base = result.inference, recipe.base.load(monitor)
    edits = applicable(result.edits, base)
    hits: Sequence[ReadHit] = inference.evidence.hits(monitor)
    related: Sequence[RelatedWord] = inference.related
    if result.provenance.is_adapted and recipe.adapted:
        inferrer = AdaptingEstimator(recipe).inferrer(monitor)
        task = WordTask(inferrer, inference.word, edits, monitor)
        searched = [read.hit for read in hits if not isinstance(read.hit, Example)]
        searched = list(dict.fromkeys([*searched, *edits.added_hits]))
        set_aside = {read.hit for read in hits if read.dropped == SET_ASIDE}
        task.read(list(in_turn([_documents(inference.word, recipe, monitor), searched])), set_aside)
        hits, related = task.hits, task.related
    if trial or not result.provenance.method.is_papers:
        leading = inference.evidence.leading or edits.added_words
        words = [word for word in leading if word not in edits.excluded_words]
        words += [candidate.word for candidate in related]
        tuning = tune_related(filter(base.__contains__, words), base, trial or recipe.settings)
    else:
        tuning = inference.fine_tuning
    replay = tuned = None
    if tuning:
        replay = Replay(tuning)
        tuned = replace(inference, vector=tuning.path()[-1], status=Status.INFERRED)
    titles = [read for read in hits if read.hit.title]
    return Story(result, titles, related, replay, tuned, bool(trial))


def _documents(word: str, recipe: Recipe, monitor: Monitor) -> list[Hit]:
    """Adapting searches no corpus, so a use from each document stands in for a search result."""
    text, found = recipe.loader.text(recipe.texts, monitor), dict[str, Hit]()
    if uses := find_uses(text, [word], recipe.settings.hits)[0]:
        for use in quote(text, uses.tokens, uses.places):
            found.setdefault(use.citation, Example(use.title, use.text, text.name, use.location))
    return list(found.values())
