"""From a corpus to its ranked terms."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.corpus.encoded import written_text
from rarevec.inference.missing import usual_min_count
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.monitor import Monitor, Part, part
from rarevec.runtime.executor import Workers
from rarevec.terms.abbreviations import OtherName, find_abbreviations
from rarevec.terms.candidates import find_candidates
from rarevec.terms.forms import TermForms
from rarevec.terms.names import distinct_names, find_aliases, with_names
from rarevec.terms.ranking import IN_GLOSSARY, score_candidates
from rarevec.terms.term import Term
from rarevec.terms.words import CorpusWords, ids_with_case

_LEAST_SCORE = -3.5
"""Of a term that is listed."""
_MOST_CANDIDATES = 200_000
"""Of those that become terms, which take about 400 bytes each."""


class FoundTerms(NamedTuple):
    """What `Terms` are made from, and what is stored."""

    cased_ids: list[int]
    """The words that capitals make other words."""
    ranked: list[Term]
    abbreviations: list[OtherName]
    aliases: list[OtherName]
    spellings: list[tuple[str, ...]]
    junk: frozenset[str]


def find_ranked_terms(
    corpus: IndexedCorpus,
    general: Model | None,
    min_count: int | None,
    monitor: Part,
    workers: Workers,
) -> FoundTerms:
    """The `general` vectors stand for general language. Each stage's share is that of its time."""
    stop_words = language_pack(corpus.files.language).rules.stop_words
    blocks = written_text(corpus).blocks("Finding abbreviations", part(monitor, 0.12))
    defined = [name for block in blocks for name in find_abbreviations(block, stop_words)]
    shorts = [name.first for name in defined]
    cased_ids = ids_with_case(corpus, shorts, general, part(monitor, 0.03))
    words = CorpusWords(corpus.with_capitals_apart(cased_ids), general, part(monitor, 0.22))
    abbreviations = distinct_names(defined, words)
    aliases = find_aliases(words, part(monitor, 0.05))

    min_count = min_count or max(usual_min_count(corpus.distinct.tokens) - 1, 1)
    forms = TermForms(words)
    best = _best_candidates(words, forms, min_count, part(monitor, 0.5), workers)
    terms = with_names(best, abbreviations, aliases, words, forms, part(monitor, 0.08))
    ranked = [
        term
        for term in terms
        if term.score >= _LEAST_SCORE and forms.count_distinct(term) >= min_count
    ]
    ranked.sort(key=attrgetter("text"))
    ranked.sort(key=attrgetter("score"), reverse=True)
    varied = (forms.spellings(term, min(min_count, 2)) for term in ranked if len(term.forms) > 1)
    spellings = [spelled for spelled in varied if len(spelled) > 1]
    return FoundTerms(cased_ids, ranked, abbreviations, aliases, spellings, words.junk)


def _best_candidates(
    words: CorpusWords, forms: TermForms, min_count: int, monitor: Monitor, workers: Workers
) -> Iterator[Term]:
    """Those that the glossary or another name may yet lift to the least score."""
    batches = find_candidates(words.corpus, words.facts, min_count, part(monitor, 0.45), workers)
    scores = score_candidates(batches, words, part(monitor, 0.2))
    least = _LEAST_SCORE - IN_GLOSSARY / 2
    if sum(map(len, scores)) > _MOST_CANDIDATES:
        left_out = -_MOST_CANDIDATES - 1
        least = max(least, np.partition(np.concatenate(scores), left_out)[left_out])
    scored = list(zip(batches, scores, strict=True))
    for candidates, own_scores in part(monitor, 0.35).track(scored, "Listing terms"):
        groups = np.flatnonzero(own_scores > least)
        yield from forms.terms(candidates, groups, own_scores[groups])
