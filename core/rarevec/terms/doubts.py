"""Why a suggested group of synonyms might break a search, and so waits to be accepted."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import regex

from rarevec.corpus.encoded import Corpus
from rarevec.monitor import Monitor
from rarevec.terms.analyzer import STOP_WORDS, standard_tokens, stems
from rarevec.terms.synonyms import Reason, SynonymGroup
from rarevec.terms.trial_search import TrialIndex

_SIGN = regex.compile(r"[+#%$€£]")
"""A tokenizer drops these, though they are part of a term's meaning."""
_OF_REASONS = {
    Reason.ALIAS: "An alias may be a wider or a narrower term.",
    Reason.NEAR: "Words that are near in meaning may be opposites.",
}


class Suggestion(NamedTuple):
    group: SynonymGroup
    doubt: str
    """A sentence for the user, or nothing."""


def own_doubt(group: SynonymGroup) -> str:
    """What would go wrong with this group in any corpus."""
    if len(group.tokenized) < 2:
        return "A search engine reads these terms alike, so they make no rule."
    for tokens in (term.lower().split() for term in group.tokenized):
        # Lucene's graph of synonyms falls apart if a path loses its first or last token.
        if dropped := next((end for end in (tokens[0], tokens[-1]) if end in STOP_WORDS), ""):
            return f"“{dropped}” is a stop word, so the rule breaks searches in Solr's text_en."
    if term := next(filter(_SIGN.search, group.terms), ""):
        return f"A search engine reads “{term}” as “{' '.join(standard_tokens(term))}”."
    if group.reason == Reason.ABBREVIATION and len(group.terms[0]) == 1:
        return f"The letter “{group.terms[0]}” may stand for many things."
    if group.ordinary_word:
        return f"“{group.ordinary_word}” would be confused with an ordinary word."
    return ""


def with_doubts(
    groups: Sequence[SynonymGroup], corpus: Corpus, monitor: Monitor
) -> list[Suggestion]:
    """Each group with the first doubt that applies to it."""
    meanings: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for short, long in (group.terms for group in groups if group.reason == Reason.ABBREVIATION):
        meanings[stems(short)].add("".join(stems(long)))

    def doubt_without_trial(group: SynonymGroup) -> str:
        doubt = own_doubt(group) or _OF_REASONS.get(group.reason, "")
        if not doubt and group.reason == Reason.ABBREVIATION:
            count = len(meanings[stems(group.terms[0])])
            return f"The text has {count} long forms for “{group.terms[0]}”." if count > 1 else ""
        return doubt

    doubts = {group: doubt_without_trial(group) for group in groups}
    tried = [group for group, doubt in doubts.items() if not doubt]
    index = TrialIndex(corpus, [term for group in tried for term in group.rule], monitor)
    for group in monitor.track(tried, "Trying the synonyms", "groups"):
        if term := index.harmed_term(group.rule):
            doubts[group] = f"In a trial on your text, it made the results for “{term}” worse."
    return [Suggestion(group, doubt) for group, doubt in doubts.items()]
