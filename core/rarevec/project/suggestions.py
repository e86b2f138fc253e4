"""The words of a project's corpora that need a vector."""

from collections.abc import Sequence
from typing import NamedTuple

from rarevec.corpus.encoded import Corpus
from rarevec.inference.missing import missing_words
from rarevec.monitor import Monitor
from rarevec.project.recipe import Recipe
from rarevec.vectors.table import Vectors


class Suggestions(NamedTuple):
    """Both lists have the most used words first."""

    weak: list[str]
    """The words that the base lacks or barely knows."""
    lacking: list[str]

    @classmethod
    def find(
        cls, base: Vectors, corpora: Sequence[Corpus], min_count: int, monitor: Monitor
    ) -> "Suggestions":
        missing = missing_words(corpora, base, min_count=min_count, monitor=monitor)[::-1]
        found = cls([], [])
        # Freed one by one: a long list freed at once holds the GIL, and stalls a window.
        for _ in monitor.track(range(len(missing)), "Listing missing words", "words"):
            each = missing.pop()
            found.weak.append(each.word)
            if not each.in_base:
                found.lacking.append(each.word)
        return found

    def wanted(self, recipe: Recipe) -> list[str]:
        return self.weak if recipe.settings.refine else self.lacking
