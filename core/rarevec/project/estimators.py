"""The two ways in which a project makes vectors: by searching its sources, and by adapting."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice
from typing import TypeAlias

from rarevec.adaptation.adapter import Adapter
from rarevec.adaptation.changes import Changes
from rarevec.adaptation.model import AdaptedModel, Naming
from rarevec.adaptation.sense_adapter import PlacedSense, SenseAdapter
from rarevec.adaptation.senses import SenseFinder
from rarevec.corpus.encoded import encode_corpus
from rarevec.errors import Problem
from rarevec.inference.fits import fit_for, keep_fit
from rarevec.inference.inferrer import Inferrer, infer_edited
from rarevec.inference.missing import missing_words
from rarevec.inference.result import Inference, with_library
from rarevec.inference.settings import NO_EDITS, Edits, language_of
from rarevec.model.fit import Fit
from rarevec.monitor import Monitor, part, unheard
from rarevec.project.recipe import Recipe
from rarevec.project.refs import GLOSSARY, CorpusRef, other_copy
from rarevec.project.usage import Suggestions, Usage, suggested_terms
from rarevec.runtime.executor import THIS_PROCESS, Workers, map_blocks
from rarevec.runtime.processes import usable_cores
from rarevec.search.glossary import Glossary
from rarevec.vectors.table import Vectors

Words: TypeAlias = Iterable[tuple[str, Edits]]
_BlockResult: TypeAlias = tuple[list[Inference], Sequence[Problem]]

_WORDS_PER_BLOCK = 64
_WORDS_AHEAD = 8192
"""The senses of so many words are sought together."""
_WORDS_PER_PROCESS = 2500
"""Starting a process takes about as long as inferring half as many words."""
_BYTES_PER_PROCESS = 500_000_000
"""Besides the base."""
_ONE_PROCESS = "One process is used: online sources and add-ons cannot be shared."


@dataclass(frozen=True)
class SearchingEstimator:
    """Each word's vector comes from what the sources find for it."""

    recipe: Recipe

    def usage(self, monitor: Monitor) -> Usage:
        return _counted(
            [ref for ref in self.recipe.searched if isinstance(ref, CorpusRef)], monitor
        )

    def suggestions(
        self, corpora: Sequence[CorpusRef], min_count: int | None, monitor: Monitor
    ) -> Suggestions:
        """The words that the base lacks, or barely knows and would refine, most used first."""
        usage, base, least = (
            _counted(corpora, monitor),
            self.recipe.base.load(monitor),
            min_count or 1,
        )
        missing = missing_words(usage.corpora, base, min_count=least, monitor=monitor)
        words = [word for word, _, in_base in missing if self.recipe.settings.refine or not in_base]
        return Suggestions(words, sum(not word.in_base for word in missing), least, usage)

    def changed_words(self, monitor: Monitor) -> list[str]:
        return []

    def infer(
        self, words: Words, count: int, keeps_hits: bool, monitor: Monitor
    ) -> Generator[Inference]:
        """About `count` words, in order. For any workers, the vectors agree within 1e-5."""
        # First, so that an index or a fit is made once, and a fault is reported from here.
        inferrer, workers = self.recipe.open(monitor), self.recipe.workers
        if self.recipe.services:  # The pace of each service is kept in this process.
            if workers.scheduler or (workers.jobs or 1) > 1:
                monitor.warn(_ONE_PROCESS)
            workers = THIS_PROCESS
        jobs = min(
            workers.jobs or _usual_jobs(count, inferrer), math.ceil(count / _WORDS_PER_BLOCK)
        )
        if jobs <= 1 and not workers.scheduler:
            return _infer_with(inferrer, words, keeps_hits, monitor)
        settings, fit, waiting = self.recipe.settings, None, iter(words)
        if not (
            inferrer.model.fit or settings.method.is_papers
        ):  # A worker's would round otherwise.
            fit = fit_for(inferrer.model, inferrer.sources, language_of(settings), monitor)
        results = map_blocks(
            partial(_set_up_worker, self.recipe, fit, keeps_hits),
            partial(_infer_block, inferrer, keeps_hits),
            iter(lambda: list(islice(waiting, _WORDS_PER_BLOCK)), []),
            workers if workers.scheduler else Workers(jobs),
            monitor,
        )
        return _with_warnings(results, monitor)


@dataclass(frozen=True)
class AdaptingEstimator:
    """The corpora are learned from as a whole, and only the other sources are searched."""

    recipe: Recipe

    def usage(self, monitor: Monitor) -> Usage:
        return Usage(terms=self.recipe.terms(monitor))

    def suggestions(
        self, corpora: Sequence[CorpusRef], min_count: int | None, monitor: Monitor
    ) -> Suggestions:
        """The words that the base lacks and the key terms, most characteristic first."""
        recipe, listing = self.recipe, {corpus.key for corpus in corpora}
        texts = [text for text in recipe.texts if text.key in listing]
        terms = recipe.loader.terms(texts, recipe.base, monitor, recipe.workers)
        return suggested_terms(terms, recipe.base.load(monitor), min_count, monitor)

    def changed_words(self, monitor: Monitor) -> list[str]:
        """The known words whose vectors change."""
        with part(monitor) as whole:
            model = self._model(part(whole))
            return Changes(model, self.inferrer(whole), self._naming(whole)).words

    def infer(
        self, words: Words, count: int, keeps_hits: bool, monitor: Monitor
    ) -> Generator[Inference]:
        """Evidence is made only when it is asked for, so `keeps_hits` saves nothing."""
        recipe, base = self.recipe, self.recipe.base.load(monitor)
        usable = ((word, applicable(edits, base)) for word, edits in words)
        # No word goes to the network ahead of its turn.
        words_ahead = 1 if recipe.services else _WORDS_AHEAD
        return self._adapter(monitor).infer(usable, words_ahead, recipe.workers)

    def senses(self, word: str, edits: Edits, monitor: Monitor) -> list[PlacedSense]:
        return self._adapter(monitor).senses(
            word, applicable(edits, self.recipe.base.load(monitor))
        )

    def _adapter(self, monitor: Monitor) -> SenseAdapter:
        recipe, inferrer = self.recipe, self.inferrer(monitor)
        model, naming = self._model(monitor), self._naming(monitor)
        adapter = Adapter(model, inferrer, naming, monitor, recipe.text_fingerprint)
        return SenseAdapter(adapter, self.sense_finder(monitor), monitor)

    def sense_finder(self, monitor: Monitor) -> SenseFinder:
        recipe, model = self.recipe, self._model(monitor)
        has_glossary = any(ref.key == GLOSSARY.key for ref in recipe.searched)
        make = partial(SenseFinder, model, Glossary() if has_glossary else None)
        return recipe.loader.remember("senses", recipe.texts, (model, has_glossary), make, monitor)

    def _model(self, monitor: Monitor) -> AdaptedModel:
        recipe, stop_words = self.recipe, language_of(self.recipe.settings).stop_words
        return recipe.loader.adapted(recipe.texts, recipe.base, stop_words, monitor, recipe.workers)

    def inferrer(self, monitor: Monitor) -> Inferrer:
        """With the sources other than the corpora."""
        others = tuple(ref for ref in self.recipe.sources if not isinstance(ref, CorpusRef))
        return replace(self.recipe, sources=others).open(monitor)

    def _naming(self, monitor: Monitor) -> Naming:
        return self.recipe.terms(monitor).naming


def estimator_of(recipe: Recipe) -> SearchingEstimator | AdaptingEstimator:
    return AdaptingEstimator(recipe) if recipe.adapted else SearchingEstimator(recipe)


def applicable(edits: Edits, base: Vectors) -> Edits:
    """Without the added words that only an earlier base had."""
    kept = tuple(word for word in edits.added_words if word in base)
    return edits if kept == edits.added_words else replace(edits, added_words=kept)


def _counted(corpora: Iterable[CorpusRef], monitor: Monitor) -> Usage:
    return Usage([encode_corpus(corpus.files, monitor) for corpus in corpora])


def _usual_jobs(count: int, inferrer: Inferrer) -> int:
    if (jobs := min(usable_cores(), count // _WORDS_PER_PROCESS)) <= 1:
        return 1
    import psutil

    needed = _BYTES_PER_PROCESS + inferrer.model.matrix.nbytes
    return min(jobs, int(psutil.virtual_memory().available // 2 // needed))


def _infer_with(
    plain: Inferrer, words: Words, keeps_hits: bool, monitor: Monitor
) -> Generator[Inference]:
    """An edited word is always refined, or edits to a word of the base would do nothing."""
    refining = plain.varied(settings=replace(plain.settings, refine=True))
    for is_edited, group in groupby(words, lambda word_and_edits: word_and_edits[1] != NO_EDITS):
        usable = ((word, applicable(edits, plain.base)) for word, edits in group)
        inferrer = refining if is_edited else plain
        yield from infer_edited(inferrer, usable, monitor, keeps_hits=keeps_hits)


def _set_up_worker(
    sent: Recipe, fit: Fit | None, keeps_hits: bool
) -> Callable[[Words], _BlockResult]:
    """The process that sent the recipe has given the warnings of opening it."""
    recipe = sent.checked(monitor := unheard())
    for ref in (*recipe.changed_since(sent), *recipe.lacking):
        if ref.key not in sent.absent:
            raise other_copy(ref.key)
    inferrer = recipe.open(monitor)
    if fit:
        keep_fit(inferrer.model, fit, inferrer.sources, language_of(recipe.settings))
    return partial(_infer_block, inferrer, keeps_hits)


def _infer_block(inferrer: Inferrer, keeps_hits: bool, words: Words) -> _BlockResult:
    monitor = unheard()
    results = _infer_with(inferrer, words, keeps_hits, monitor)
    return [with_library(result, None) for result in results], monitor.warnings


def _with_warnings(results: Generator[_BlockResult], monitor: Monitor) -> Generator[Inference]:
    with closing(results):
        for inferences, warnings in results:
            for warning in warnings:
                monitor.warn(warning)
            yield from inferences
