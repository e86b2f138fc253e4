"""Inference for the words that a corpus uses: from their uses first, and then from the rest."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice, tee
from math import inf

import numpy as np

from rarevec.adaptation.changes import Changes
from rarevec.adaptation.combining import Combiner, UsedWord
from rarevec.adaptation.descriptions import MOST_USES
from rarevec.adaptation.estimates import Estimates, Request
from rarevec.adaptation.model import AdaptedModel, Naming
from rarevec.contexts.concordance import find_uses, quote
from rarevec.contexts.postings import NO_USES, Uses, evenly
from rarevec.corpus.encoded import token_id
from rarevec.errors import counted
from rarevec.inference.evidence import ExampleOrigin, ExampleRecord
from rarevec.inference.fused.parts import split_phrase
from rarevec.inference.inferrer import Inferrer, WordTask, infer_edited
from rarevec.inference.paper import EXCLUDED
from rarevec.inference.result import BARELY_KNOWN, Inference, Share, Status, VectorEstimate
from rarevec.inference.settings import NO_EDITS, Edits, Evidence, Meaning
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, Workers, map_on_threads
from rarevec.search.source import Example, Hit, LocalSource
from rarevec.vectors.arrays import unit
from rarevec.vectors.table import exact_row

_EXAMPLES = 6
_WORDS_PER_BLOCK = 256
_TINY = 200
"""A number of shared words. A tiny corpus's own map is poor, so its examples count as hits too."""

_Planned = Inference | UsedWord | str
"""A string is an unedited word that the corpus never uses."""


class Adapter:
    """`inferrer` has the sources other than the corpus, and takes the words that it never uses."""

    def __init__(
        self,
        model: AdaptedModel,
        inferrer: Inferrer,
        naming: Naming,
        monitor: Monitor,
        text_fingerprint: str = "",
    ) -> None:
        """`text_fingerprint` goes with each example, to tell whether its place still holds."""
        self._monitor, self._text_fingerprint = monitor, text_fingerprint
        self._model, self._text, self._space = model, model.text, model.words.space
        self._plain, self._refining = (
            inferrer.varied(settings=replace(inferrer.settings, refine=refine))
            for refine in (False, True)
        )
        self.changes, self._name = Changes(model, inferrer, naming), model.text.name
        self._unused_names = naming.unused_names
        self._combiner = Combiner(model, self._plain, naming, self.changes, monitor)

    def infer(
        self, words: Iterable[tuple[str, Edits]], workers: Workers = THIS_PROCESS
    ) -> Generator[Inference]:
        """Lazily and in order. `workers` estimate the next blocks while one is being finished."""
        # No word goes to the network ahead of its turn, and its answer is handed over at once.
        is_local = all(isinstance(source, LocalSource) for source in self._plain.sources)
        waiting, size = iter(words), _WORDS_PER_BLOCK if is_local else 1
        blocks, sent = tee(map(self._plan, iter(lambda: list(islice(waiting, size)), [])))
        estimate = self._model.estimator.estimate
        requests = ([word.request for word in _used(block)] for block in sent)
        estimated = (
            map_on_threads(estimate, requests, workers, self._monitor)
            if is_local
            else (estimate(block) for block in requests)
        )
        with closing(estimated):
            for contexts, block in zip(estimated, blocks, strict=True):
                yield from self._finish(block, contexts)

    def infer_from(self, words: Sequence[tuple[str, Edits, Uses]]) -> list[Inference]:
        """Each word from these of its uses alone, and without its vector in the base."""
        begun = []
        for word, edits, uses in words:
            task = WordTask(self._refining, word, edits, self._monitor, is_lazy=True)
            examples = self._show_examples(task, uses)
            request = self._request(task, uses)._replace(has_all_uses=False)
            begun.append(UsedWord(task, request, examples, is_shifted=True))
        contexts = self._model.estimator.estimate([word.request for word in begun])
        return list(self._adapt(begun, contexts)) if begun else []

    def _plan(self, words: Sequence[tuple[str, Edits]]) -> list[_Planned]:
        used = [self._unused_names.get(word, word) for word, _ in words]
        found = find_uses(self._text, used, MOST_USES)
        return [self._begin(*word, uses) for word, uses in zip(words, found, strict=True)]

    def _begin(self, word: str, edits: Edits, uses: Uses | None) -> _Planned:
        if not (uses or self._has_own_parts(word)):
            return word if edits == NO_EDITS else self._without_uses(word, edits)
        task = WordTask(self._refining, word, edits, self._monitor, is_lazy=True)
        uses = uses or NO_USES
        if uses.tokens and word.isupper() and self._text.words[uses.tokens[0]] == word:
            task.row = exact_row(self._space.base, word)  # "WHO" is not "who".
        examples = self._show_examples(task, uses)
        token = uses.tokens[0] if len(uses.tokens) == 1 else -1
        has_shifted_row = token in self.changes.shifted and task.row in self.changes.shifted_rows
        is_shifted = edits.meaning == Meaning.CORPUS if edits.meaning else has_shifted_row
        if task.row is not None and not is_shifted:
            # In a base that has both, "apple" is refined without "Apple".
            is_refined = token in self.changes.refined and self._model.words.rows[token] == task.row
            if edits.meaning or not (is_refined or edits.added_hits):
                return self._in_base_meaning(task, task.row)
        return UsedWord(task, self._request(task, uses), examples, is_shifted)

    def _without_uses(self, word: str, edits: Edits) -> Inference:
        if edits.meaning == Meaning.CORPUS:
            self._monitor.warn(f"The corpus never uses “{word}”, so it has no meaning for it.")
        inferrer = self._refining if replace(edits, meaning=None) != NO_EDITS else self._plain
        return next(infer_edited(inferrer, [(word, edits)], self._monitor))

    def _in_base_meaning(self, task: WordTask, row: int) -> Inference:
        unchanged = VectorEstimate(self._space.base.matrix[row], (Share(Evidence.BASE, 1.0, ()),))
        if (edited := self._combiner.method.with_additions(unchanged, task.edits)) is not unchanged:
            return task.result(edited, "The base's vector, with your edits mixed in.")
        if task.edits.meaning:
            return task.result(None, "It keeps the base's meaning, as you chose.")
        return task.result(None, "The base has this word, and the corpus shows no other meaning.")

    def _has_own_parts(self, word: str) -> bool:
        pieces = split_phrase(word)
        return len(pieces) > 1 and any(map(self._combiner.has_own_meaning, pieces))

    def _show_examples(self, task: WordTask, uses: Uses) -> list[Hit]:
        """Give the task uses from all over the corpus. Returns those that count as hits."""
        places, excluded = evenly(uses.places, _EXAMPLES), task.edits.excluded_hits
        task.examples = [ExampleRecord(self._name, (), None, place) for place in places.tolist()]
        if not task.examples:
            return []
        tokens = tuple(self._text.words[token] for token in uses.tokens)
        task.origin = ExampleOrigin(self._text_fingerprint, tokens)
        if not ((is_tiny := len(self._model.words.shared) < _TINY) or excluded):
            return []
        examples: list[Hit] = []
        for record, use in zip(task.examples, quote(self._text, uses.tokens, places), strict=True):
            examples.append(Example(use.title, use.text, self._name, use.location, record.place))
            record.dropped = EXCLUDED if examples[-1] in excluded else None
        return list(dict.fromkeys(examples)) if is_tiny else []

    def _request(self, task: WordTask, uses: Uses) -> Request:
        if Evidence.CONTEXTS in task.edits.excluded_evidence:
            return Request(NO_USES._replace(total=uses.total))
        tokens = (token_id(self._text, word) for word in task.edits.excluded_words)
        excluded = [token for token in tokens if token is not None]
        if unwanted := [example.place for example in task.examples if example.dropped]:
            uses = Uses(
                uses.tokens, np.setdiff1d(uses.places, unwanted), uses.total - len(unwanted)
            )
        return Request(uses, excluded, not unwanted)

    def _finish(self, block: Sequence[_Planned], contexts: Estimates) -> Iterator[Inference]:
        adapted = self._adapt(_used(block), contexts)
        unused = [(word, NO_EDITS) for word in block if isinstance(word, str)]
        inferred = infer_edited(self._plain, unused, self._monitor)
        for word in block:
            if isinstance(word, Inference):
                yield word
            else:
                yield next(inferred if isinstance(word, str) else adapted)

    def _adapt(self, words: Sequence[UsedWord], contexts: Estimates) -> Iterator[Inference]:
        yield from map(self._result, words, self._combiner.combine(words, contexts))

    def _result(self, word: UsedWord, estimate: VectorEstimate | None) -> Inference:
        task = word.task
        if estimate and task.row is not None and word.is_shifted:
            length = np.linalg.norm(self._space.base.matrix[task.row]) or 1
            estimate = replace(estimate, vector=unit(estimate.vector) * length)
        else:
            is_defined = self._combiner.parts.long_form(task.word) is not None
            estimate = task.refined(estimate, BARELY_KNOWN if is_defined else inf)
        if not (estimate := self._combiner.method.with_additions(estimate, task.edits)):
            return task.result(None, "Neither its contexts nor its spelling give any evidence.")
        uses = counted(word.request.uses.total, "distinct use")
        summary = f"From {estimate.shares_text}; {uses} of this spelling."
        status = Status.SHIFTED if word.is_shifted else Status.REFINED
        return task.result(estimate, summary, self._combiner.method.fit.failures, status)


def _used(block: Sequence[_Planned]) -> list[UsedWord]:
    return [word for word in block if isinstance(word, UsedWord)]
