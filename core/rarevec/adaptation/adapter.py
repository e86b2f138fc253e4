"""Inference for the words that a corpus uses: from all their uses first, and then from the rest."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from rarevec.adaptation.model import AdaptedModel, ContextEstimate
from rarevec.adaptation.text import NO_USES, Uses
from rarevec.adaptation.weighing import other_senses, weighed
from rarevec.corpus.encoded import token_id
from rarevec.errors import counted
from rarevec.inference.confidence import level
from rarevec.inference.evidence import ExampleOrigin
from rarevec.inference.fused import ngrams, relatives, typos
from rarevec.inference.fused.clues import ClueQuery
from rarevec.inference.fused.method import FusedMethod
from rarevec.inference.fused.parts import split_phrase
from rarevec.inference.inferrer import Inferrer, WordTask, fused_method, infer_edited
from rarevec.inference.paper import EXCLUDED, ReadHit
from rarevec.inference.result import BARELY_KNOWN, Inference, Share, Status, VectorEstimate
from rarevec.inference.settings import NO_EDITS, Edits, Evidence, Meaning
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.search.source import Example, Hit, LocalSource
from rarevec.text.words import parts
from rarevec.vectors.arrays import unit
from rarevec.vectors.table import exact_row

_EXAMPLES = 6
_WORDS_PER_BATCH = 32
_TINY, _SMALL = 200, 1000
"""Numbers of shared words. A tiny corpus's own map is poor, so its examples count as hits too."""
_FEW_USES = 2
_ENOUGH_FOR_A_PHRASE = 10
"""With so many uses, its parts would only draw a phrase towards themselves."""
_LONG_FORM_COSINE, _UNRELATED = 0.55, 0.15
_LOOK_ALIKES = ngrams.PROVIDER.name, typos.PROVIDER.name
"""For a word of more uses in a corpus that is not small, they add nothing but time."""


class _Gathered(NamedTuple):
    """A word that lacks only its clues, which are found for a whole batch."""

    task: WordTask
    from_contexts: ContextEstimate
    query: ClueQuery
    is_shifted: bool


class Adapter:
    """`inferrer` has the sources other than the corpus, and takes the words that it never uses."""

    def __init__(
        self,
        model: AdaptedModel,
        inferrer: Inferrer,
        long_forms: Mapping[str, str],
        text_fingerprint: str = "",
    ) -> None:
        """`text_fingerprint` goes with each example, to tell whether its place still holds."""
        self._text_fingerprint = text_fingerprint
        self._model, self._text, self._space = model, model.text, model.words.space
        self._plain, self._refining = (
            inferrer.varied(settings=replace(inferrer.settings, refine=refine))
            for refine in (False, True)
        )
        self._long_forms = long_forms
        # Words such as "following" fit their contexts badly everywhere, and mean nothing else here.
        vague = language_pack(inferrer.settings.language).term_rules.general
        shifted = (token for token in model.shifted if self._text.words[token] not in vague)
        self._shifted = dict.fromkeys([*shifted, *self._defined_otherwise()])
        self._shifted_variants = dict(self._case_variants())
        self._shifted_rows = frozenset(
            [*model.words.rows[list(self._shifted)].tolist(), *self._shifted_variants]
        )
        self._is_tiny, self._is_small = (len(model.words.shared) < size for size in (_TINY, _SMALL))
        self._pseudo_count = inferrer.model.pseudo_count
        self._refined = dict.fromkeys(self._barely_known() if inferrer.settings.refine else ())

    def changed_words(self) -> list[str]:
        """The known words whose vectors change: the shifted, then those the base seldom saw."""
        shifted, refined = (
            [self._text.words[token] for token in tokens]
            for tokens in (self._shifted, self._refined)
        )
        return list(dict.fromkeys([*shifted, *self._shifted_variants.values(), *refined]))

    def infer(self, words: Iterable[tuple[str, Edits]], monitor: Monitor) -> Iterator[Inference]:
        method = cache(partial(fused_method, self._plain, monitor))
        begun = (self._begin(word, edits, method, monitor) for word, edits in words)
        # An answer from the network is slow to get again, so it is handed over at once.
        is_local = all(isinstance(source, LocalSource) for source in self._plain.sources)
        while batch := list(islice(begun, _WORDS_PER_BATCH if is_local else 1)):
            queries = [word.query for word in batch if isinstance(word, _Gathered)]
            others = iter(method().estimate_apart(queries, monitor) if queries else ())
            unused = [(word, NO_EDITS) for word in batch if isinstance(word, str)]
            inferred = infer_edited(self._plain, unused, monitor)
            for word in batch:
                if isinstance(word, _Gathered):
                    yield self._finish(word, next(others), method())
                else:
                    yield next(inferred) if isinstance(word, str) else word

    def _begin(
        self, word: str, edits: Edits, method: Callable[[], FusedMethod], monitor: Monitor
    ) -> Inference | _Gathered | str:
        """An unedited word that the corpus never uses is given back, to be inferred in a batch."""
        if (uses := self._text.find(word)) or self._own_parts(word):
            task = WordTask(self._refining, word, edits, monitor)
            if uses and word.isupper() and self._text.words[uses.tokens[0]] == word:
                task.row = exact_row(self._space.base, word)  # "WHO" is not "who".
            return self._gather(task, uses or NO_USES, method(), monitor)
        if edits == NO_EDITS:
            return word
        if edits.meaning == Meaning.CORPUS:
            monitor.warn(f"The corpus never uses “{word}”, so it has no meaning for it.")
        inferrer = self._refining if replace(edits, meaning=None) != NO_EDITS else self._plain
        return next(infer_edited(inferrer, [(word, edits)], monitor))

    def _gather(
        self, task: WordTask, uses: Uses, method: FusedMethod, monitor: Monitor
    ) -> Inference | _Gathered:
        edits, token = task.edits, uses.tokens[0] if len(uses.tokens) == 1 else -1
        examples = self._examples(uses, with_text=bool(self._is_tiny or edits.excluded_hits))
        task.examples = [
            ReadHit(hit, (), EXCLUDED if hit in edits.excluded_hits else None)
            for hit in examples.values()
        ]
        tokens = tuple(self._text.words[token] for token in uses.tokens)
        task.origin = ExampleOrigin(self._text_fingerprint, tokens) if examples else None
        # In a base that has both, "apple" is refined without "Apple".
        is_judged = not edits.meaning and token >= 0 and self._model.words.rows[token] == task.row
        has_shifted_row = token in self._shifted and task.row in self._shifted_rows
        is_shifted = edits.meaning == Meaning.CORPUS if edits.meaning else has_shifted_row
        is_changed = is_shifted or (is_judged and token in self._refined)
        if task.row is not None and not is_changed:
            return self._in_base_meaning(task, task.row, method)

        from_contexts = self._estimate(task, uses, examples, monitor)
        query = self._query(
            task, from_contexts, [*dict.fromkeys(examples.values())], method, monitor
        )
        return _Gathered(task, from_contexts, query, is_shifted)

    def _finish(
        self, word: _Gathered, others: list[VectorEstimate], method: FusedMethod
    ) -> Inference:
        task, from_contexts, query, is_shifted = word
        if Evidence.DEFINITIONS in query.evidence:
            others = [*others, *self._by_long_form(task.word, task.edits.excluded_words)]
        if estimate := weighed(from_contexts, others):
            confidence = level(estimate.expected_cosine or 0.0, self._model.thresholds)
            vector = self._space.vector(estimate.vector)
            estimate = replace(estimate, vector=vector, confidence=confidence)
        if estimate and task.row is not None:
            known = self._space.base.matrix[task.row]
            if is_shifted:
                vector = unit(estimate.vector) * (np.linalg.norm(known) or 1)
                estimate = replace(estimate, vector=vector)
            else:
                estimate = estimate.refining(
                    known, self._space.counts[task.row] + self._pseudo_count
                )
        if not (estimate := method.with_additions(estimate, task.edits)):
            return task.result(None, "Neither its contexts nor its spelling give any evidence.")
        summary = f"From {estimate.shares_text}; {counted(from_contexts.uses, 'distinct use')}."
        status = Status.SHIFTED if is_shifted else Status.REFINED
        return task.result(estimate, summary, method.fit.failures, status)

    def _in_base_meaning(self, task: WordTask, row: int, method: FusedMethod) -> Inference:
        unchanged = VectorEstimate(self._space.base.matrix[row], (Share(Evidence.BASE, 1.0, ()),))
        if (edited := method.with_additions(unchanged, task.edits)) is not unchanged:
            return task.result(edited, "The base's vector, with your edits mixed in.")
        if task.edits.meaning:
            return task.result(None, "It keeps the base's meaning, as you chose.")
        return task.result(None, "The base has this word, and the corpus shows no other meaning.")

    def _query(
        self,
        task: WordTask,
        from_contexts: ContextEstimate,
        examples: list[Hit],
        method: FusedMethod,
        monitor: Monitor,
    ) -> ClueQuery:
        hits = task.search(task.word)
        query = method.query(task.word, task.edits, hits)
        if (
            query.is_phrase
            and from_contexts.uses >= _ENOUGH_FOR_A_PHRASE
            and from_contexts.expected_cosine
        ):
            query = replace(query, evidence=query.evidence - {Evidence.SPELLING})
        query = self._in_corpus_meanings(query, task.edits, monitor)
        unfitting = other_senses(query, from_contexts, self._space)
        task.read(hits, {parsed.hit for parsed in unfitting})
        kept = [hit for hit in query.hits if hit not in unfitting]
        unneeded = [relatives.PROVIDER.name] if query.is_phrase else []
        if (
            not self._is_small
            and max(from_contexts.uses, self._text.whole.count(task.word)) > _FEW_USES
        ):
            unneeded += _LOOK_ALIKES
        if self._is_tiny:
            kept += method.query(task.word, task.edits, examples).hits
        return replace(query, hits=kept, unneeded=unneeded)

    def _examples(self, uses: Uses, *, with_text: bool) -> dict[int, Example]:
        """Uses from all over the corpus, by their places in the text without its repeats."""
        text = self._text
        places = uses.places[:: max(math.ceil(len(uses.places) / _EXAMPLES), 1)]
        examples = [Example("", "", text.name, "", at) for at in text.origins[places].tolist()]
        if with_text:
            quoted = zip(examples, text.quote(uses._replace(places=places)), strict=True)
            examples = [
                replace(example, title=use.title, snippet=use.text, location=use.file)
                for example, use in quoted
            ]
        return dict(zip(places.tolist(), examples, strict=True))

    def _estimate(
        self, task: WordTask, uses: Uses, examples: Mapping[int, Example], monitor: Monitor
    ) -> ContextEstimate:
        edits = task.edits
        if Evidence.CONTEXTS in edits.excluded_evidence or not len(uses.places):
            nothing = np.zeros(self._space.base.dim, np.float32)
            return ContextEstimate(nothing, nothing, 0.0, len(uses.places), ())
        unwanted = [place for place, hit in examples.items() if hit in edits.excluded_hits]
        excluded = {token_id(self._text.whole, word) for word in edits.excluded_words} - {None}
        if not (unwanted or excluded):
            if len(uses.tokens) > 1:
                return self._model.estimate_phrase(task.word, uses, monitor)
            return self._model.estimate(uses.tokens[0], monitor)
        kept = uses._replace(places=np.setdiff1d(uses.places, unwanted))
        return self._model.estimate_uses(kept, [at for at in excluded if at is not None], monitor)

    def _in_corpus_meanings(self, query: ClueQuery, edits: Edits, monitor: Monitor) -> ClueQuery:
        """A shifted word misleads as a clue. As a part of a phrase, it has the corpus's meaning."""
        own = {}
        for piece, token in self._own_parts(query.word).items():
            if Evidence.SPELLING in query.evidence and piece not in edits.excluded_words:
                from_contexts, shares = (
                    self._model.estimate(token, monitor),
                    (Share(Evidence.SPELLING, 1.0, (piece,)),),
                )
                own[piece] = VectorEstimate(
                    from_contexts.direction, shares, None, from_contexts.expected_cosine
                )
        return replace(query, hidden=query.hidden | self._shifted_rows, parts=own)

    def _own_parts(self, word: str) -> dict[str, int]:
        """The ids of those parts of a phrase whose meaning only the corpus has."""
        corpus, pieces = self._text.whole, split_phrase(word)
        if len(pieces) < 2:
            return {}
        tokens = {each: token_id(corpus, each) for each in pieces if each.isalpha()}
        return {
            piece: token
            for piece, token in tokens.items()
            if token is not None
            if token in self._shifted
            or (self._model.words.rows[token] < 0 and corpus.counts[token] > _FEW_USES)
        }

    def _by_long_form(self, word: str, excluded: Collection[str] = ()) -> list[VectorEstimate]:
        """The estimate that an abbreviation's long form gives, if the base has its words."""
        pieces = parts(self._long_forms.get(word, ""))
        bag = self._space.bag(((each, 1.0) for each in pieces if each not in excluded), frozenset())
        if bag is None:
            return []
        share = Share(Evidence.DEFINITIONS, 1.0, bag.words)
        return [VectorEstimate(bag.direction, (share,), None, _LONG_FORM_COSINE)]

    def _defined_otherwise(self) -> Iterator[int]:
        """The abbreviations that stand for something else in the base, however seldom used."""
        for word in self._long_forms:
            token = token_id(self._text.whole, word)
            if token is not None and (row := int(self._model.words.rows[token])) >= 0:
                known = self._space.directions([row])[0]
                if any(each.vector @ known < _UNRELATED for each in self._by_long_form(word)):
                    yield token

    def _case_variants(self) -> Iterator[tuple[int, str]]:
        """The base's other rows that a shifted token stands for, each with its spelling.

        One that the corpus never writes, and that is another word in the base, keeps its meaning.
        """
        text, words = self._text, self._model.words
        for token in self._shifted:
            own_row = int(words.rows[token])
            for spelling in words.with_capitals.get(text.words[token], ()):
                row = exact_row(self._space.base, spelling)
                if row is None or row == own_row or token_id(text.whole, spelling) != token:
                    continue
                if text.has_case_of(token, spelling) or words.are_related(row, own_row):
                    yield row, spelling

    def _barely_known(self) -> list[int]:
        """The words that the base seldom saw, and less often than the corpus uses them."""
        shared = self._model.words.shared
        seen = self._space.counts[self._model.words.rows[shared]]
        is_weak = (seen < BARELY_KNOWN) & (seen + self._pseudo_count < self._text.counts[shared])
        tokens: list[int] = shared[is_weak].tolist()
        return tokens
