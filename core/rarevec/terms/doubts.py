"""Why a suggested group of synonyms might break a search, and so waits to be accepted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from rarevec.corpus.encoded import Corpus
from rarevec.monitor import Monitor
from rarevec.terms.analyzer import STOP_WORDS, standard_tokens, stems
from rarevec.terms.synonyms import Reason, SynonymGroup
from rarevec.terms.trial_search import TrialSearch, trial_search

_SIGN = regex.compile(r"[+#%$€£]")
"""A tokenizer drops these, though they are part of a term's meaning."""
_OF_REASONS = {
    Reason.ALIAS: "An alias may be a wider or a narrower term.",
    Reason.NEAR: "Words that are near in meaning may be opposites.",
    Reason.QUERY: "It is a guess at what a query meant.",
}


class Suggestion(NamedTuple):
    group: SynonymGroup
    doubt: str
    """A sentence for the user, or nothing."""


def own_doubt(group: SynonymGroup) -> str:
    """What would go wrong with this group in any corpus."""
    if not group.makes_rule:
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
    """Each group with the first doubt that applies to it. One that has none may become one-way."""
    meanings: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for short, long in (group.terms for group in groups if group.reason == Reason.ABBREVIATION):
        meanings[stems(short)].add("".join(stems(long)))

    def doubt_without_trial(group: SynonymGroup) -> str:
        doubt = own_doubt(group) or _OF_REASONS.get(group.reason, "")
        if not doubt and group.reason == Reason.ABBREVIATION:
            count = len(meanings[stems(group.terms[0])])
            return f"The text has {count} long forms for “{group.terms[0]}”." if count > 1 else ""
        return doubt

    search = trial_search(corpus, monitor)
    return [
        Suggestion(group, doubt) if (doubt := doubt_without_trial(group)) else _tried(group, search)
        for group in monitor.track(dict.fromkeys(groups), "Trying the synonyms", "groups")
    ]


def _tried(group: SynonymGroup, search: TrialSearch) -> Suggestion:
    """Of a pair, only a term whose search gains by the rule is expanded."""
    if len(group.tokenized) == 2 and not group.only_from:
        helped = [term for term in group.terms if _gains(term, group, search)]
        if not helped:
            return Suggestion(group, "Each term finds most of the documents without the rule.")
        if len(helped) < len(group.terms):
            group = replace(group, only_from=helped[0])
    if term := search.harmed_term(group):
        return Suggestion(
            group, f"In a trial on your text, it made the results for “{term}” worse."
        )
    return Suggestion(group, "")


def _gains(term: str, group: SynonymGroup, search: TrialSearch) -> bool:
    """The usual spelling of a compound must also find no fewer documents than it did."""
    is_usual = group.reason == Reason.SPELLING and stems(term) == stems(group.terms[0])
    if is_usual and search.loses_more_than_it_adds(term, group):
        return False
    return not search.is_needless(term, group)
