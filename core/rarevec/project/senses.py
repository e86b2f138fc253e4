"""A word's senses as users get them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rarevec.adaptation.sense_adapter import PlacedSense
from rarevec.corpus.encoded import written_text
from rarevec.errors import SettingError, counted
from rarevec.inference.neighbours import NeighbourFinder, english_finder
from rarevec.inference.result import Inference, with_library
from rarevec.inference.settings import NO_EDITS, SenseEdit
from rarevec.monitor import Monitor
from rarevec.project.estimators import AdaptingEstimator
from rarevec.project.state import ProjectState
from rarevec.project.usage import Usage
from rarevec.search.source import Example
from rarevec.vectors.arrays import Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class Sense:
    """One of the meanings in which a corpus uses a word.

    Attributes:
        number: From 1, which is the commonest or the chosen one. An export calls the next `word#2`.
        name: The user's, if any.
        is_chosen: Whether the user chose it for the plain word.
        uses: How many it has in this spelling, with those in repeated text.
        share: Of all the uses of this spelling.
        term_uses: Those of the word in all its senses and variants, as `Term.uses` has them.
        keywords: Those of the glossary's definition that fits it, if one does.
        neighbours: The nearest words to its vector.
        english_neighbours: The nearest English ones, on the starter of another language.
        examples: Some of its uses, from all over the corpus.
        example_sources: The title, the file and the page or row of each of those.
        documents: The numbers of those that use the word so, from 0 in the order of reading.
        vector: It is comparable with the base's. `None` if the uses have no contexts.

    Example:
        >>> [sense] = rarevec.find_senses("papers", "zorvex")["zorvex"]
        >>> sense.number, sense.share
        (1, 1.0)
    """

    number: int
    name: str
    is_chosen: bool
    uses: int
    share: float
    term_uses: int
    keywords: tuple[str, ...]
    neighbours: tuple[str, ...]
    english_neighbours: tuple[str, ...] = ()
    examples: tuple[str, ...] = field(repr=False)
    example_sources: tuple[str, ...] = field(repr=False)
    documents: tuple[int, ...] = field(repr=False)
    vector: Floats | None = field(repr=False)


def word_senses(state: ProjectState, word: str, monitor: Monitor) -> list[Sense]:
    recipe, found = state.recipe, _results(state, word, monitor)
    starts = written_text(recipe.loader.text(recipe.texts, monitor)).document_starts()
    terms = recipe.terms(monitor)
    count = terms.corpus.count
    term_uses = Usage(terms=terms).count(word) or sum(len(places) for _, places in found)
    base, limits = recipe.base.load(monitor), state.setup.neighbours
    finder = NeighbourFinder(
        base, state.inferences(), limits, count, monitor, recipe.settings.language
    )
    english = english_finder(base, with_inflections=limits.with_inflections)

    def nearest(among: NeighbourFinder | None, sense: Inference) -> tuple[str, ...]:
        return tuple(among.nearest_words([sense], monitor)[word]) if among else ()

    quoted = [sense_examples(result, monitor) for result, _ in found]
    return [
        Sense(
            number=result.sense,
            name=usage.edit.name,
            is_chosen=usage.edit.is_chosen,
            uses=usage.uses,
            share=usage.share,
            term_uses=term_uses,
            keywords=usage.keywords,
            neighbours=nearest(finder, result),
            english_neighbours=nearest(english, result),
            examples=tuple(example.snippet for example in examples),
            example_sources=tuple(example.citation for example in examples),
            documents=tuple(np.unique(starts.searchsorted(places, "right") - 1).tolist()),
            vector=result.vector,
        )
        for (result, places), examples in zip(found, quoted, strict=True)
        if (usage := result.usage)
    ]


def sense_examples(sense: Inference, monitor: Monitor) -> list[Example]:
    hits = (read.hit for read in sense.evidence.hits(monitor))
    return [hit for hit in hits if isinstance(hit, Example)]


def numbered_senses(
    state: ProjectState, word: str, numbers: Sequence[int], monitor: Monitor
) -> list[SenseEdit]:
    """What edits know those senses by."""
    senses = [result.usage.edit for result, _ in _results(state, word, monitor) if result.usage]
    if not senses:
        raise SettingError(f"The corpus never uses “{word}”.")
    if len(senses) == 1 and not senses[0].cues[0]:
        raise SettingError(f"“{word}” has only one sense here, so there is nothing to tell apart.")
    for number in numbers:
        if not 1 <= number <= len(senses):
            raise SettingError(
                f"“{word}” has {counted(len(senses), 'sense')}, and none is {number}."
            )
    return [senses[number - 1] for number in numbers]


def _results(state: ProjectState, word: str, monitor: Monitor) -> list[PlacedSense]:
    if not state.recipe.adapted:
        raise SettingError("Senses are found in a corpus that the project adapts to. It has none.")
    edits = entry.edits if (entry := state.words.get(word)) else NO_EDITS
    found = AdaptingEstimator(state.recipe).senses(word, edits, monitor)
    return [(with_library(result, state.library), places) for result, places in found]
