"""One vector for each word of a block, from its contexts and all its other evidence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rarevec.adaptation.changes import Changes
from rarevec.adaptation.descriptions import MOST_USES
from rarevec.adaptation.estimates import Estimates, Request
from rarevec.adaptation.model import AdaptedModel, Naming
from rarevec.adaptation.parts import PartTable, PartVector, PhraseParts, fit_weights
from rarevec.adaptation.weighing import USUAL_RELEVANCE, fit_relevance, other_senses, weigh
from rarevec.contexts.capitals import capitalised_shares
from rarevec.contexts.concordance import find_uses
from rarevec.contexts.postings import NO_USES
from rarevec.corpus.encoded import token_id
from rarevec.inference.confidence import chance_inputs, chances
from rarevec.inference.fused import ngrams, parts, relatives, typos
from rarevec.inference.fused.clues import ClueQuery
from rarevec.inference.fused.fusion import FusedClues
from rarevec.inference.fused.method import FusedMethod
from rarevec.inference.inferrer import Inferrer, WordTask, fused_method
from rarevec.inference.result import EVEN_COUNT, Share, VectorEstimate, pooled_shares, scaled_share
from rarevec.inference.settings import NO_EDITS, Evidence
from rarevec.model.fit import USUAL_LOG_ODDS
from rarevec.monitor import Monitor
from rarevec.search.source import Hit
from rarevec.vectors.arrays import Doubles, Floats

_LOOK_ALIKES = ngrams.PROVIDER.name, typos.PROVIDER.name
_LARGE, _FEW_USES = 300_000, 2
"""From so many tokens on, look-alikes are sought only for a listed word with so few uses."""
_OF_SPELLING = (*_LOOK_ALIKES, relatives.PROVIDER.name, parts.PROVIDER.name)
_PARTS_COSINE = 0.68
"""Expected of the sum of a phrase's words, if the phrase means what they say."""
_FORM_COSINE = 0.85
"""Of two forms of one term."""
_RELEVANCE_IF_SHIFTED = 0.1
"""A shifted word's spelling and definitions are mostly of the meaning that it does not have."""
_NAME = 0.5
"""The least share of a name's uses that have capitals."""


class UsedWord(NamedTuple):
    """One that is to get a vector from the corpus."""

    task: WordTask
    request: Request
    examples: Sequence[Hit] = ()
    """Those that count as hits too."""
    is_shifted: bool = False
    is_listed: bool = True


class _PhraseFit(NamedTuple):
    coefficients: Doubles
    relevance: Doubles


class Combiner:
    """How far each kind of evidence holds in this corpus is fitted on `naming.sample`."""

    def __init__(
        self,
        model: AdaptedModel,
        inferrer: Inferrer,
        naming: Naming,
        changes: Changes,
        monitor: Monitor,
    ) -> None:
        self._model, self._text, self._space = model, model.text, model.words.space
        self._inferrer, self._naming, self._changes = inferrer, naming, changes
        self._monitor = monitor
        self.parts = PhraseParts(model, inferrer.model, naming)
        self._of_parts: dict[str, PartVector] = {}

    @cached_property
    def method(self) -> FusedMethod:
        return fused_method(self._inferrer, self._monitor)

    def combine(
        self, words: Sequence[UsedWord], contexts: Estimates
    ) -> list[VectorEstimate | None]:
        others, relevance = self._of_single_words(words, contexts, self._word_relevance)
        if len((table := self._part_table(words)).words):
            others += self._sums(words, table, self._phrase_fit.coefficients)
            relevance = np.hstack([relevance, np.tile(self._phrase_fit.relevance, (len(words), 1))])
        directions, expected, weights = weigh(contexts, others, relevance)
        # A corpus's own terms belong among common words, however rare they are elsewhere.
        vectors = self._space.vector(table.kept_apart(directions), is_common=True)
        names = self._text.words
        found = self._chances(expected, weights[:, 0]).tolist()
        estimates: list[VectorEstimate | None] = []
        for at, (ids, (own_weight, *other_weights), cosine) in enumerate(
            zip(contexts.context_ids.tolist(), weights.tolist(), expected.tolist(), strict=True)
        ):
            named = tuple([names[token] for token in ids if token >= 0])
            shares = [Share(Evidence.CONTEXTS, own_weight, named)] if own_weight else []
            for other, weight in zip(others, other_weights, strict=True):
                if weight:
                    shares += [scaled_share(share, weight) for share in other.shares[at]]
            estimate = VectorEstimate(vectors[at], pooled_shares(shares), None, cosine, found[at])
            estimates.append(estimate if shares else None)
        return estimates

    def has_own_meaning(self, word: str) -> bool:
        """Whether the corpus uses it, and the base lacks it or has it in another meaning."""
        token = token_id(self._text, word)
        if token is None:
            return False
        return token in self._changes.shifted or bool(self._model.words.rows[token] < 0)

    def _chances(self, expected: Doubles, of_contexts: Doubles) -> Doubles:
        """The corpus tests only its contexts, so no other evidence is surer than in inferring."""
        inputs = chance_inputs(expected)
        fitted = chances(inputs, self._model.log_odds)
        usual = chances(inputs, np.array(USUAL_LOG_ODDS[:2]))
        found: Doubles = fitted - (1 - of_contexts) * (fitted - usual).clip(0)
        return found

    @cached_property
    def _sample(self) -> tuple[list[UsedWord], Estimates]:
        is_wanted = self.has_own_meaning, self.parts.has_parts
        return self._unedited([w for w in self._naming.sample if any(f(w) for f in is_wanted)])

    @cached_property
    def _word_relevance(self) -> Doubles:
        words, contexts = self._sample
        usual = np.full(3, USUAL_RELEVANCE)
        return fit_relevance(contexts, self._of_single_words(words, contexts, usual)[0])

    @cached_property
    def _phrase_fit(self) -> _PhraseFit:
        words, contexts = self._sample
        table, trust = self._part_table(words), contexts.expected_cosines.astype(np.float32)
        coefficients = fit_weights(table, contexts.directions * trust[:, None])
        return _PhraseFit(
            coefficients, fit_relevance(contexts, self._sums(words, table, coefficients))
        )

    def _requests(self, words: Sequence[str]) -> list[Request]:
        return [Request(uses or NO_USES) for uses in find_uses(self._text, words, MOST_USES)]

    def _unedited(self, words: Sequence[str]) -> tuple[list[UsedWord], Estimates]:
        requests = self._requests(words)
        tasks = (WordTask(self._inferrer, word, NO_EDITS, self._monitor) for word in words)
        used = [
            UsedWord(task, request, (), task.row is not None, is_listed=False)
            for task, request in zip(tasks, requests, strict=True)
        ]
        return used, self._model.estimator.estimate(requests)

    def _of_single_words(
        self, words: Sequence[UsedWord], contexts: Estimates, usual: Doubles
    ) -> tuple[list[FusedClues], Doubles]:
        """From spelling, hits and the main form, with each one's chance of being relevant."""
        relevance = np.tile(usual, (len(words), 1))
        shifted = [w.is_shifted and not self.parts.long_form(w.task.word) for w in words]
        relevance[shifted, :2] = _RELEVANCE_IF_SHIFTED
        found = list(map(self._search, words))
        queries = list(map(self._query, words, found))
        for at, unfitting in enumerate(
            other_senses(queries, contexts, self._space, relevance[:, 1])
        ):
            task, examples = words[at].task, list(words[at].examples)
            task.read(found[at], {parsed.hit for parsed in unfitting})
            if unfitting or examples:
                kept = [hit for hit in queries[at].hits if hit not in unfitting]
                kept += self.method.query(task.word, task.edits, examples).hits
                queries[at] = replace(queries[at], hits=kept)
        spelled, from_hits = self.method.estimate_apart(queries, self._monitor)
        return [spelled, from_hits, self._main_forms(words)], relevance

    def _search(self, word: UsedWord) -> list[Hit]:
        """Only a listed word goes to the network. A long form is the corpus's own text."""
        task, long_form = word.task, self.parts.long_form(word.task.word)
        may_send = word.is_listed and long_form is None
        return task.search(long_form or task.word, only_local=not may_send, is_own=True)

    def _query(self, word: UsedWord, hits: list[Hit]) -> ClueQuery:
        """A shifted word misleads as a clue, and a phrase's letters say no more than its words."""
        task, is_rare = word.task, word.is_listed and self._text.count(word.task.word) <= _FEW_USES
        query, unneeded = self.method.query(task.word, task.edits, hits), list[str]()
        if self.parts.has_parts(task.word):
            unneeded += _OF_SPELLING
        elif word.is_shifted or (self._text.tokens >= _LARGE and not is_rare):
            unneeded += _LOOK_ALIKES
        shifted = self._changes.shifted_rows
        hidden = shifted if query.hidden <= shifted else query.hidden | shifted
        return ClueQuery(task.word, hidden, query.hits, query.evidence, {}, unneeded)

    def _main_forms(self, words: Sequence[UsedWord]) -> FusedClues:
        """A form of a term that is used less, such as its plural, shares the term's contexts."""
        forms = {
            at: form
            for at, (task, *_) in enumerate(words)
            if (form := self._changes.main_form(task.word))
            if Evidence.MAIN_FORM not in task.edits.excluded_evidence
            if form not in task.edits.excluded_words
        }
        estimates = self._model.estimator.estimate(self._requests(list(forms.values())))
        expected = _FORM_COSINE * estimates.expected_cosines
        shares = [Share(Evidence.MAIN_FORM, 1.0, (form,)) for form in forms.values()]
        return _placed(len(words), list(forms), estimates.directions, expected, shares)

    def _part_table(self, words: Sequence[UsedWord]) -> PartTable:
        phrases = [
            self.parts.of(task.word, task.edits.excluded_words)
            if self._kind_of_parts(task) not in _excluded(task)
            else []
            for task, *_ in words
        ]
        uses = [w.request.uses if own else NO_USES for w, own in zip(words, phrases, strict=True)]
        new = dict.fromkeys(part for own in phrases for part in own if part not in self._of_parts)
        self._add_parts(list(new))
        names = capitalised_shares(self._text.postings, uses) * [len(u.tokens) > 1 for u in uses]
        return self.parts.table(phrases, names, self._of_parts)

    def _add_parts(self, pieces: list[str]) -> None:
        """Each has the base's direction, or else the one that it gets here as a single word."""
        rows = {piece: self._space.row(piece) for piece in pieces}
        known = {p: row for p, row in rows.items() if row is not None}
        known = {p: row for p, row in known.items() if row not in self._changes.shifted_rows}
        seen = self._space.counts[list(known.values())] + self._inferrer.model.pseudo_count
        directions = self._space.directions(list(known.values()))
        vectors = map(PartVector, directions, np.sqrt(seen / (seen + EVEN_COUNT)))
        self._of_parts |= zip(known, vectors, strict=True)
        if new := [piece for piece in pieces if piece not in known]:
            words, contexts = self._unedited(new)
            others = self._of_single_words(words, contexts, self._word_relevance)
            directions, expected, _ = weigh(contexts, *others)
            vectors = map(PartVector, directions * (expected > 0)[:, None], np.sqrt(expected))
            self._of_parts |= zip(new, vectors, strict=True)

    def _sums(
        self, words: Sequence[UsedWord], table: PartTable, coefficients: Doubles
    ) -> list[FusedClues]:
        """Of phrases, of names and of long forms, since each holds in another share of cases."""
        weights = table.weights(coefficients)
        directions = self.parts.sharpened(table.sums(weights))
        expected = _PARTS_COSINE * table.mean_soundness(weights)
        named: dict[int, list[str]] = {}
        for at in np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)].tolist():
            named.setdefault(int(table.owners[at]), []).append(table.words[at])
        phrases, names, abbreviations = groups = list[int](), list[int](), list[int]()
        shares = {}
        for at, pieces in named.items():
            if (kind := self._kind_of_parts(words[at].task)) == Evidence.LONG_FORM:
                abbreviations.append(at)
            else:
                (names if table.capitalised[at] > _NAME else phrases).append(at)
            shares[at] = Share(kind, 1.0, tuple(dict.fromkeys(pieces)))
        return [
            _placed(len(words), rows, directions[rows], expected[rows], [shares[at] for at in rows])
            for rows in groups
        ]

    def _kind_of_parts(self, task: WordTask) -> Evidence:
        return Evidence.LONG_FORM if self.parts.long_form(task.word) else Evidence.PARTS


def _excluded(task: WordTask) -> frozenset[Evidence]:
    excluded = task.edits.excluded_evidence
    return excluded | {Evidence.PARTS} if Evidence.SPELLING in excluded else excluded


def _placed(
    count: int, rows: list[int], directions: Floats, expected: Doubles, shares: list[Share]
) -> FusedClues:
    """Estimates for these of `count` words."""
    clues = FusedClues(
        np.zeros((count, directions.shape[1]), np.float32), np.zeros(count), [[]] * count
    )
    clues.directions[rows], clues.expected_cosines[rows] = directions, expected
    for at, share in zip(rows, shares, strict=True):
        clues.shares[at] = [share]
    return clues
