"""Making a `Fit`, by hiding base words and finding their clues as if they were new."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from rarevec.inference.confidence import are_right, chance_inputs, fit_chances
from rarevec.inference.fused.clues import (
    Clue,
    ClueProvider,
    ClueQuery,
    ParsedHit,
    WordBatch,
    find_clues,
)
from rarevec.inference.fused.fusion import (
    FROM_CONTEXTS,
    GATE_INPUTS,
    PROVIDERS,
    ClueTable,
    usable_providers,
)
from rarevec.inference.fused.relatives import learn_rules
from rarevec.model.fit import PROVIDER_VERSIONS, USUAL_LOG_ODDS, Fit
from rarevec.model.space import COMMON_WORDS, Space
from rarevec.monitor import Monitor
from rarevec.search.source import Source, search_all
from rarevec.text.language import Language
from rarevec.vectors.arrays import Doubles, Floats

_FEWEST_TO_CHOOSE_FROM = 5000
_WORDS_PER_BATCH = 16
_HITS_SEARCHED = 40
_HITS_KEPT = (0, 0, 1, 1, 2, 3, 5, 10, 30)
"""A hidden word keeps one of these numbers of hits, so that it resembles a rare word."""
_EXAMPLES_PER_WORD = 3
_DEFINITION_KEPT = 0.5
_MISSPELLED = 0.1
"""The chance that a hidden word is also given a typo."""
_MAP_RIDGE = 20.0
_GATE_RIDGE = 1.0


class HiddenWord(NamedTuple):
    row: int
    clues: list[Clue]


def make_fit(
    space: Space,
    sources: Sequence[Source],
    language: Language,
    rows: Sequence[int],
    prior: Fit | None,
    monitor: Monitor,
) -> Fit:
    """Fit by hiding `rows` in turn. Where examples are few, weights stay near `prior`'s."""
    failures: dict[str, str] = {}  # The first of each source.

    def search(word: str) -> list[ParsedHit]:
        hits, failed = search_all(sources, word, _HITS_SEARCHED, monitor)
        for failure in failed:
            failures.setdefault(failure.partition(": ")[0], failure)
        return [ParsedHit(word, hit, language) for hit in hits]

    random, examples = np.random.default_rng(0), list[HiddenWord]()
    batch = WordBatch((), space, learn_rules(space, monitor), monitor, language.joints)
    tracked = monitor.track(rows, "Fitting to the base (once only)", "words")
    while some := {row: search(space.words[row]) for row in islice(tracked, _WORDS_PER_BATCH)}:
        examples += hidden_examples(some, PROVIDERS, batch, random)
    fit = replace(_fit_weights(examples, batch, prior), failures=tuple(failures.values()))
    # Maps are stored at half precision, and a new fit must give the same vectors as its copy.
    return replace(fit, maps=fit.maps.astype(np.float16).astype(np.float32))


def fitting_rows(space: Space, count: int) -> list[int]:
    """Rows that are common enough to have a sound vector, and not so common as to be grammar."""
    size = min(len(space.base), COMMON_WORDS)
    rows = range(size // 50, max(size // 4, min(size, _FEWEST_TO_CHOOSE_FROM)))
    words = [row for row in rows if space.words[row][:1].isalpha()]
    chosen: list[int] = np.random.default_rng(0).permutation(words)[:count].tolist()
    return chosen


def hidden_examples(
    hits: dict[int, list[ParsedHit]],
    providers: Sequence[ClueProvider],
    batch: WordBatch,
    random: np.random.Generator,
) -> Iterator[HiddenWord]:
    """A base word has far more evidence than a rare word, so each example keeps only a part."""
    space, words = batch.space, [batch.space.words[row] for row in hits]
    queries = [ClueQuery(word, space.rows_of(word)) for word in words]
    readers = [provider for provider in providers if provider.reads_hits]
    others = [provider for provider in providers if not provider.reads_hits]
    thinned: dict[ClueQuery, HiddenWord] = {}
    misspelled: dict[ClueQuery, HiddenWord] = {}
    found = find_clues(others, batch._replace(queries=queries))
    for row, query, clues in zip(hits, queries, found, strict=True):
        for _ in range(_EXAMPLES_PER_WORD if hits[row] else 1):
            kept = [c for c in clues if c.kind.kept == 1 or random.random() < c.kind.kept]
            thinned[replace(query, hits=_thin_out(hits[row], random))] = HiddenWord(row, kept)
        typo = _misspell(query.word, random)
        if random.random() < _MISSPELLED and space.row(typo) is None:
            misspelled[ClueQuery(typo)] = HiddenWord(row, [])
    for asked, examples in ((readers, thinned), (others, misspelled)):
        found = find_clues(asked, batch._replace(queries=list(examples)))
        for (row, clues), more in zip(examples.values(), found, strict=True):
            if clues or more:
                yield HiddenWord(row, clues + more)


def _thin_out(hits: Sequence[ParsedHit], random: np.random.Generator) -> list[ParsedHit]:
    """As many hits as a rare word might have. Some such words have a definition, and some none."""
    senses = [hit for hit in hits if hit.has_keywords]
    naming = [hit for hit in hits if hit.other_names is not None and not hit.has_keywords]
    others = [hit for hit in hits if hit.other_names is None and not hit.has_keywords]
    kept = [others[at] for at in random.permutation(len(others))[: random.choice(_HITS_KEPT)]]
    for definitions in (naming, senses):
        kept = definitions + kept if random.random() < _DEFINITION_KEPT else kept
    return kept


def _misspell(word: str, random: np.random.Generator) -> str:
    at = int(random.integers(1, max(len(word), 2)))
    before, after, letter = word[:at], word[at:], word[random.integers(len(word))]
    slips = (after[1:], before[-1] + after, after[1:2] + after[:1] + after[2:], letter + after[1:])
    return before + slips[random.integers(len(slips))]


def _fit_weights(examples: Sequence[HiddenWord], batch: WordBatch, prior: Fit | None) -> Fit:
    """Weights are fitted on other words than maps are, or they would trust the maps too far."""
    names = [kind.name for provider in PROVIDERS for kind in provider.kinds]
    for_maps, for_gates = [e for e in examples if e.row % 3], [e for e in examples if not e.row % 3]
    maps = np.array([_fit_map(for_maps, name, batch.space) for name in names])
    fit = fit_with_maps(for_gates, PROVIDERS, maps, batch, prior)
    return replace(fit, maps=np.array([_fit_map(examples, name, batch.space) for name in names]))


def fit_with_maps(
    examples: Sequence[HiddenWord],
    providers: Sequence[ClueProvider],
    maps: Floats,
    batch: WordBatch,
    prior: Fit | None,
) -> Fit:
    """Fit each clue's weight, its expected cosine, and the chance of being right."""
    kinds = [kind for provider in providers for kind in provider.kinds]
    names, space = [kind.name for kind in kinds], batch.space
    corrections, gates, calibration = np.zeros((3, len(kinds), GATE_INPUTS))
    corrections[:, 0] = np.log([kind.correction for kind in kinds])
    for at, kind in enumerate(kinds):
        if prior and any(kind in provider.kinds for provider in usable_providers(prior)):
            row = prior.kinds.index(kind.name)
            gates[at], calibration[at] = prior.gates[row] - corrections[at], prior.calibration[row]

    table = ClueTable.of([example.clues for example in examples], names, maps)
    rows = np.array([example.row for example in examples], np.int64)
    truths = space.directions(rows)
    closeness = np.einsum("wkd,wd->wk", table.directions, truths).astype(np.float64)
    gates = _fit_gates(table, closeness, gates) + corrections
    # For each kind, ridge regression from a clue's inputs to its cosine with the truth.
    grams = np.einsum("wki,wkj->kij", table.inputs, table.inputs) + np.eye(GATE_INPUTS)
    moments = np.einsum("wki,wk->ki", table.inputs, closeness) + calibration
    calibration = np.linalg.solve(grams, moments[..., None])[..., 0]
    weights = table.weights(gates)
    fused = np.einsum("wk,wkd->wd", weights.astype(np.float32), table.directions)
    right = are_right(space, fused, rows, batch.monitor)
    of_contexts = weights @ [kind.evidence in FROM_CONTEXTS for kind in kinds]
    inputs = chance_inputs(table.expected_cosines(weights, calibration), of_contexts)
    log_odds = fit_chances(inputs, right, np.array(USUAL_LOG_ODDS)).tolist()
    versions = {provider.name: PROVIDER_VERSIONS.get(provider.name, 0) for provider in providers}
    return Fit(versions, names, batch.rules, maps, gates, calibration, log_odds)


def _fit_map(examples: Sequence[HiddenWord], kind: str, space: Space) -> Floats:
    """Ridge regression, drawn towards leaving a clue as it is, so that few examples do no harm."""
    pairs = [(c.direction, e.row) for e in examples for c in e.clues if c.kind.name == kind]
    dim, identity = space.base.dim, np.eye(space.base.dim)
    clues = np.reshape([direction for direction, _ in pairs], (-1, dim))
    truths = space.directions([row for _, row in pairs])
    scale = max(float(np.sum(clues * truths)) / max(len(pairs), 1), 0.05)
    ridge = _MAP_RIDGE * (1 + len(pairs) / dim)
    gram = clues.T @ clues + ridge * identity
    return np.linalg.solve(gram, clues.T @ truths + ridge * scale * identity).astype(np.float32)


def _fit_gates(table: ClueTable, closeness: Doubles, prior: Doubles) -> Doubles:
    """Maximise the summed cosine between fused and true directions."""
    from scipy.optimize import minimize

    def cost(change: Doubles) -> tuple[float, Doubles]:
        weights = table.weights(prior + change.reshape(prior.shape))
        pulls = np.einsum("wjk,wk->wj", table.cosines, weights)
        lengths = np.sqrt(np.maximum(np.sum(weights * pulls, axis=1), 1e-9))[:, None]
        cosines = np.sum(weights * closeness, axis=1, keepdims=True) / lengths
        slopes = (closeness - cosines * pulls / lengths) / lengths  # Of a cosine, by each weight.
        gradient = np.einsum("wk,wki->ki", weights * slopes, table.inputs).ravel()
        return _GATE_RIDGE * change @ change / 2 - cosines.sum(), _GATE_RIDGE * change - gradient

    best: Doubles = minimize(cost, np.zeros(prior.size), jac=True, method="L-BFGS-B").x
    return prior + best.reshape(prior.shape)
