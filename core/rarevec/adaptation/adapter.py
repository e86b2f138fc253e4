"""Inference for the words that a corpus uses: from their uses first, and then from the rest."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import islice, tee
from typing import NamedTuple

import numpy as np

from rarevec.adaptation.changes import Changes
from rarevec.adaptation.descriptions import MOST_USES
from rarevec.adaptation.estimates import Estimates, Request
from rarevec.adaptation.model import AdaptedModel
from rarevec.adaptation.weighing import other_senses, weigh
from rarevec.contexts.concordance import find_uses, quote
from rarevec.contexts.postings import NO_USES, Uses, evenly
from rarevec.corpus.encoded import token_id
from rarevec.errors import counted
from rarevec.inference.confidence import level_by_cosine
from rarevec.inference.evidence import ExampleOrigin, ExampleRecord
from rarevec.inference.fused import ngrams, relatives, typos
from rarevec.inference.fused.clues import ClueQuery
from rarevec.inference.fused.fusion import FusedClues
from rarevec.inference.fused.method import FusedMethod
from rarevec.inference.fused.parts import split_phrase
from rarevec.inference.inferrer import Inferrer, WordTask, fused_method, infer_edited
from rarevec.inference.paper import EXCLUDED
from rarevec.inference.result import (
    Inference,
    Share,
    Status,
    VectorEstimate,
    pooled_shares,
    scaled_share,
)
from rarevec.inference.settings import NO_EDITS, Edits, Evidence, Meaning
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, Workers, map_on_threads
from rarevec.search.source import Example, Hit, LocalSource
from rarevec.vectors.arrays import unit
from rarevec.vectors.table import exact_row

_EXAMPLES = 6
_WORDS_PER_BLOCK = 256
_TINY, _SMALL = 200, 1000
"""Numbers of shared words. A tiny corpus's own map is poor, so its examples count as hits too."""
_FEW_USES = 2
_ENOUGH_FOR_A_PHRASE = 10
"""With so many uses, its parts would only draw a phrase towards themselves."""
_LONG_FORM_COSINE = 0.55
_LOOK_ALIKES = ngrams.PROVIDER.name, typos.PROVIDER.name
"""In a corpus that is not small, they help only with a new single word of few uses."""


class _Word(NamedTuple):
    """One that is to get a vector from the corpus."""

    task: WordTask
    request: Request
    examples: list[Hit]
    """With their text, where that is needed."""
    own_parts: dict[str, int]
    """The ids of those parts of a phrase whose meaning only the corpus has."""
    is_shifted: bool


class _PlannedBlock(NamedTuple):
    listed: list[Inference | _Word | str]
    """A string is an unedited word that the corpus never uses."""
    words: list[_Word]
    new_parts: list[Uses]
    """The `own_parts` that no earlier block has."""

    @property
    def requests(self) -> list[Request]:
        return [*(word.request for word in self.words), *map(Request, self.new_parts)]


class Adapter:
    """`inferrer` has the sources other than the corpus, and takes the words that it never uses."""

    def __init__(
        self,
        model: AdaptedModel,
        inferrer: Inferrer,
        long_forms: Mapping[str, str],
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
        self.changes, self._name = Changes(model, inferrer, long_forms), model.text.name
        self._is_tiny, self._is_small = (len(model.words.shared) < size for size in (_TINY, _SMALL))
        self._of_parts: dict[int, VectorEstimate | None] = {}
        """By id. One that a block on its way will bring is `None`."""

    def infer(
        self, words: Iterable[tuple[str, Edits]], workers: Workers = THIS_PROCESS
    ) -> Generator[Inference]:
        """Lazily and in order. `workers` estimate the next blocks while one is being finished."""
        # No word goes to the network ahead of its turn, and its answer is handed over at once.
        is_local = all(isinstance(source, LocalSource) for source in self._plain.sources)
        waiting, size = iter(words), _WORDS_PER_BLOCK if is_local else 1
        blocks, sent = tee(map(self._plan, iter(lambda: list(islice(waiting, size)), [])))
        estimate, requests = self._model.estimator.estimate, (block.requests for block in sent)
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
            begun.append(_Word(task, request, examples, {}, is_shifted=True))
        contexts = self._model.estimator.estimate([word.request for word in begun])
        return list(self._adapt(begun, contexts)) if begun else []

    @cached_property
    def _method(self) -> FusedMethod:
        return fused_method(self._plain, self._monitor)

    def _plan(self, words: Sequence[tuple[str, Edits]]) -> _PlannedBlock:
        found = find_uses(self._text, [word for word, _ in words], MOST_USES)
        listed = [self._begin(*word, uses) for word, uses in zip(words, found, strict=True)]
        begun = [word for word in listed if isinstance(word, _Word)]
        parts = (token for word in begun for token in word.own_parts.values())
        new_parts = dict.fromkeys(token for token in parts if token not in self._of_parts)
        self._of_parts |= new_parts
        return _PlannedBlock(listed, begun, self._text.postings.sample(list(new_parts), MOST_USES))

    def _begin(self, word: str, edits: Edits, uses: Uses | None) -> Inference | _Word | str:
        if not ((own_parts := self._own_parts(word)) or uses):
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
            if edits.meaning or not is_refined:
                return self._in_base_meaning(task, task.row)
        return _Word(task, self._request(task, uses), examples, own_parts, is_shifted)

    def _without_uses(self, word: str, edits: Edits) -> Inference:
        if edits.meaning == Meaning.CORPUS:
            self._monitor.warn(f"The corpus never uses “{word}”, so it has no meaning for it.")
        inferrer = self._refining if replace(edits, meaning=None) != NO_EDITS else self._plain
        return next(infer_edited(inferrer, [(word, edits)], self._monitor))

    def _in_base_meaning(self, task: WordTask, row: int) -> Inference:
        unchanged = VectorEstimate(self._space.base.matrix[row], (Share(Evidence.BASE, 1.0, ()),))
        if (edited := self._method.with_additions(unchanged, task.edits)) is not unchanged:
            return task.result(edited, "The base's vector, with your edits mixed in.")
        if task.edits.meaning:
            return task.result(None, "It keeps the base's meaning, as you chose.")
        return task.result(None, "The base has this word, and the corpus shows no other meaning.")

    def _own_parts(self, word: str) -> dict[str, int]:
        if len(pieces := split_phrase(word)) < 2:
            return {}
        tokens = {piece: token_id(self._text, piece) for piece in pieces if piece.isalpha()}
        return {
            piece: token
            for piece, token in tokens.items()
            if token is not None
            if token in self.changes.shifted
            or (self._model.words.rows[token] < 0 and self._text.counts[token] > _FEW_USES)
        }

    def _show_examples(self, task: WordTask, uses: Uses) -> list[Hit]:
        """Give the task uses from all over the corpus. Returns them, if their text is needed."""
        places, excluded = evenly(uses.places, _EXAMPLES), task.edits.excluded_hits
        task.examples = [ExampleRecord(self._name, (), None, place) for place in places.tolist()]
        if not task.examples:
            return []
        tokens = tuple(self._text.words[token] for token in uses.tokens)
        task.origin = ExampleOrigin(self._text_fingerprint, tokens)
        if not (self._is_tiny or excluded):
            return []
        examples: list[Hit] = []
        for record, use in zip(task.examples, quote(self._text, uses.tokens, places), strict=True):
            examples.append(Example(use.title, use.text, self._name, use.file, record.place))
            record.dropped = EXCLUDED if examples[-1] in excluded else None
        return list(dict.fromkeys(examples))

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

    def _finish(self, block: _PlannedBlock, estimates: Estimates) -> Iterator[Inference]:
        for at, uses in enumerate(block.new_parts, len(block.words)):
            shares = (Share(Evidence.SPELLING, 1.0, (self._text.words[uses.tokens[0]],)),)
            expected = float(estimates.expected_cosines[at])
            direction = estimates.directions[at].copy()
            self._of_parts[uses.tokens[0]] = VectorEstimate(direction, shares, None, expected)
        adapted = self._adapt(block.words, estimates.take(slice(len(block.words))))
        unused = [(word, NO_EDITS) for word in block.listed if isinstance(word, str)]
        inferred = infer_edited(self._plain, unused, self._monitor)
        for word in block.listed:
            if isinstance(word, Inference):
                yield word
            else:
                yield next(inferred if isinstance(word, str) else adapted)

    def _adapt(self, words: Sequence[_Word], contexts: Estimates) -> Iterator[Inference]:
        queries = self._queries(words, contexts)
        others = *self._method.estimate_apart(queries, self._monitor), self._long_forms(words)
        weighed, names = weigh(contexts, others), self._text.words
        vectors, expected = (
            self._space.vector(weighed.directions),
            weighed.expected_cosines.tolist(),
        )
        context_ids, weights = contexts.context_ids.tolist(), weighed.weights.tolist()
        for at, word in enumerate(words):
            own_weight, *other_weights = weights[at]
            named = tuple([names[token] for token in context_ids[at] if token >= 0])
            shares = [Share(Evidence.CONTEXTS, own_weight, named)] if own_weight else []
            for other, weight in zip(others, other_weights, strict=True):
                shares += [scaled_share(share, weight) for share in other.shares[at] if weight]
            confidence = level_by_cosine(expected[at], self._model.thresholds)
            estimate = VectorEstimate(vectors[at], pooled_shares(shares), confidence, expected[at])
            yield self._result(word, estimate if shares else None)

    def _queries(self, words: Sequence[_Word], contexts: Estimates) -> list[ClueQuery]:
        """What to find clues in, without the definitions of other senses than the corpus's."""
        found = [word.task.search(word.task.word) for word in words]
        queries = list(map(self._query, words, found, contexts.expected_cosines.tolist()))
        for at, unfitting in enumerate(other_senses(queries, contexts, self._space)):
            task, examples = words[at].task, words[at].examples
            task.read(found[at], {parsed.hit for parsed in unfitting})
            if unfitting or self._is_tiny:
                kept = [hit for hit in queries[at].hits if hit not in unfitting]
                if self._is_tiny:
                    kept += self._method.query(task.word, task.edits, examples).hits
                queries[at] = replace(queries[at], hits=kept)
        return queries

    def _query(self, word: _Word, hits: list[Hit], expected_cosine: float) -> ClueQuery:
        """A shifted word misleads as a clue. As a part of a phrase, it has the corpus's meaning."""
        task, uses = word.task, word.request.uses
        query = self._method.query(task.word, task.edits, hits)
        evidence, unneeded = query.evidence, [relatives.PROVIDER.name] if query.is_phrase else []
        if query.is_phrase and uses.total >= _ENOUGH_FOR_A_PHRASE and expected_cosine:
            evidence -= {Evidence.SPELLING}
        is_rare_word = len(uses.tokens) == 1 and self._text.counts[uses.tokens[0]] <= _FEW_USES
        if not self._is_small and (word.is_shifted or not is_rare_word):
            unneeded += _LOOK_ALIKES
        parts = {
            piece: estimate
            for piece, token in word.own_parts.items()
            if Evidence.SPELLING in evidence and piece not in task.edits.excluded_words
            if (estimate := self._of_parts[token])
        }
        shifted = self.changes.shifted_rows
        hidden = shifted if query.hidden <= shifted else query.hidden | shifted
        return ClueQuery(task.word, hidden, query.hits, evidence, parts, unneeded)

    def _long_forms(self, words: Sequence[_Word]) -> FusedClues:
        """The estimate that each abbreviation's long form gives."""
        directions = np.zeros((len(words), self._space.base.dim), np.float32)
        shares: list[list[Share]] = [[] for _ in words]
        for at, task in enumerate(word.task for word in words):
            bag = self.changes.long_form(task.word, task.edits.excluded_words)
            if bag and Evidence.DEFINITIONS not in task.edits.excluded_evidence:
                directions[at], shares[at] = (
                    bag.direction,
                    [Share(Evidence.DEFINITIONS, 1.0, bag.words)],
                )
        return FusedClues(directions, np.full(len(words), _LONG_FORM_COSINE), shares)

    def _result(self, word: _Word, estimate: VectorEstimate | None) -> Inference:
        task = word.task
        if estimate and task.row is not None and word.is_shifted:
            length = np.linalg.norm(self._space.base.matrix[task.row]) or 1
            estimate = replace(estimate, vector=unit(estimate.vector) * length)
        else:
            estimate = task.refined(estimate)
        if not (estimate := self._method.with_additions(estimate, task.edits)):
            return task.result(None, "Neither its contexts nor its spelling give any evidence.")
        summary = (
            f"From {estimate.shares_text}; {counted(word.request.uses.total, 'distinct use')}."
        )
        status = Status.SHIFTED if word.is_shifted else Status.REFINED
        return task.result(estimate, summary, self._method.fit.failures, status)
