"""From a corpus to its ranked terms."""

from operator import attrgetter
from typing import NamedTuple

import numpy as np

from rarevec.contexts.concordance import token_runs
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.inference.missing import usual_min_count
from rarevec.model.model import Model
from rarevec.monitor import Monitor, Part, part
from rarevec.runtime.executor import Workers
from rarevec.terms.abbreviations import OtherName
from rarevec.terms.candidates import find_candidates
from rarevec.terms.definitions import DefiningSentence
from rarevec.terms.forms import TermForms
from rarevec.terms.names import distinct_names, find_aliases, scan_text, with_names
from rarevec.terms.promoting import with_introductions
from rarevec.terms.ranking import IN_GLOSSARY, score_candidates
from rarevec.terms.term import Term
from rarevec.terms.words import DescribedWords, hash_keys, ids_with_case

_LEAST_SCORE = -3.5
"""Of a term that is listed."""
_MOST_CANDIDATES = 200_000
"""Of those without another name that become terms, which take about 400 bytes each."""


class FoundTerms(NamedTuple):
    """What `Terms` are made from, and what is stored."""

    cased_ids: list[int]
    """The words that capitals make other words."""
    ranked: list[Term]
    abbreviations: list[OtherName]
    aliases: list[OtherName]
    spellings: list[tuple[str, ...]]
    junk: frozenset[str]
    true_case: dict[str, str]
    defining: dict[str, list[DefiningSentence]]


def find_ranked_terms(
    corpus: IndexedCorpus,
    general: Model | None,
    min_count: int | None,
    monitor: Part,
    workers: Workers,
) -> FoundTerms:
    """The `general` vectors stand for general language. Each stage's share is that of its time."""
    defined, cues = scan_text(corpus, part(monitor, 0.15))
    shorts = [name.first for name in defined]
    cased_ids = ids_with_case(corpus, shorts, general, part(monitor, 0.02))
    words = DescribedWords(corpus.with_capitals_apart(cased_ids), general, part(monitor, 0.13))
    abbreviations = distinct_names(defined, words)
    aliases = find_aliases(cues, words, part(monitor, 0.01))

    least_if_defined = min_count or 1
    min_count = min_count or max(usual_min_count(corpus.distinct.tokens) - 1, 1)
    forms = TermForms(words, part(monitor, 0.04))
    named = [name for pair in (*abbreviations, *aliases) for name in pair[:2]]
    terms = _best_candidates(words, named, forms, min_count, part(monitor, 0.27), workers)
    terms = with_names(terms, abbreviations, aliases, words, forms, part(monitor, 0.04))
    terms, defining = with_introductions(terms, words, forms, part(monitor, 0.28))
    ranked = [
        term
        for term in terms
        if term.score >= _LEAST_SCORE
        and forms.count_distinct(term) >= (least_if_defined if term.definition else min_count)
    ]
    ranked.sort(key=attrgetter("text"))
    ranked.sort(key=attrgetter("score"), reverse=True)
    varied = [term for term in ranked if len(term.forms) > 1]
    tracked = part(monitor, 0.06).track(varied, "Finding spellings", "terms")
    spelled = (forms.spellings(term, min(min_count, 2)) for term in tracked)
    spellings = [group for group in spelled if len(group) > 1]
    true_case = words.grammar.true_case if words.grammar else {}
    defining = {term.text: defining[term.text] for term in ranked if term.definition}
    return FoundTerms(
        cased_ids, ranked, abbreviations, aliases, spellings, words.junk, true_case, defining
    )


def _best_candidates(
    words: DescribedWords,
    named: list[str],
    forms: TermForms,
    min_count: int,
    monitor: Monitor,
    workers: Workers,
) -> list[Term]:
    """Those that the glossary or another name may yet lift to the least score."""
    batches = find_candidates(words.corpus, words.facts, min_count, part(monitor, 0.6), workers)
    scores = score_candidates(batches, words, part(monitor, 0.1))
    cut, left_out = -np.inf, -_MOST_CANDIDATES - 1
    if sum(map(len, scores)) > _MOST_CANDIDATES:
        cut = np.partition(np.concatenate(scores), left_out)[left_out]
    named_keys, _ = hash_keys(
        [words.key(next(token_runs(words.corpus, name), ())) for name in named]
    )
    terms: list[Term] = []
    scored = list(zip(batches, scores, strict=True))
    for candidates, own_scores in part(monitor, 0.3).track(scored, "Listing terms"):
        is_kept = (own_scores > cut) | np.isin(candidates.keys, named_keys)
        groups = np.flatnonzero(is_kept & (own_scores >= _LEAST_SCORE - IN_GLOSSARY / 2))
        terms += forms.terms(candidates, groups, own_scores[groups])
    return terms
