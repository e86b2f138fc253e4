"""Reading the passages that a project's results refer to, from its corpora as they are now."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from rarevec.corpus.encoded import written_text
from rarevec.errors import FileError, SourceError
from rarevec.inference.evidence import ExampleOrigin
from rarevec.model.model import Model
from rarevec.monitor import Monitor
from rarevec.project.recipe import Recipe
from rarevec.project.refs import CorpusRef, FileRef
from rarevec.search.source import Example, Hit


class ProjectLibrary:
    """A `Library` that follows its project's recipe. What cannot be read is left out."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    @property
    def base(self) -> Model | None:
        return self.recipe.base.model

    def search(self, source: str, query: str, limit: int, monitor: Monitor) -> Iterator[Hit]:
        """A file may have been renamed, and an index has the name of its corpus."""
        recipe = self.recipe
        files = [file for file in recipe.corpora if file.key not in recipe.absent]
        others = (ref for ref in recipe.searched if isinstance(ref, FileRef))
        unadapted = [ref for ref in others if not (recipe.adapted and isinstance(ref, CorpusRef))]
        for file in [file for file in files if file.path.name == source] or unadapted:
            with suppress(FileError, SourceError):
                yield from recipe.open_source(file, monitor).search(query, limit, monitor)

    def quote(
        self, origin: ExampleOrigin, places: Sequence[int], monitor: Monitor
    ) -> Iterable[Example]:
        recipe = self.recipe
        if recipe.texts and origin.corpus == recipe.text_fingerprint:
            with suppress(FileError, IndexError):  # The places of a damaged project are anywhere.
                text = recipe.loader.text(recipe.texts, monitor)
                uses = written_text(text).quote(np.array(places, np.int64), origin.tokens)
                return [
                    Example(use.title, use.text, text.name, use.location, place)
                    for place, use in zip(places, uses, strict=True)
                ]
        return ()
