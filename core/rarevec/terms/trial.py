"""One query tried with and without the synonyms, as two pages of results to show side by side."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from rarevec.corpus.encoded import written_text
from rarevec.errors import SettingError, counted
from rarevec.files.limits import MAX_QUERY
from rarevec.monitor import Monitor
from rarevec.terms.analyzer import rule_stems, standard_tokens, stem_spans, stems
from rarevec.terms.review import Decision, GroupStatus, ListedGroup
from rarevec.terms.synonyms import SynonymGroup
from rarevec.terms.trial_index import TrialIndex, is_among
from rarevec.terms.trial_search import NO_RULES, Clause, Matches, Rules, TrialSearch

_CHARACTERS_BEFORE = 50
"""Of a passage, before the word that it is chosen for."""
_CHARACTERS_AFTER = 90
"""Of a passage, from that word on."""
_QUERIES_KEPT = 10_000
"""The answers for so many are remembered, since a search log repeats its commonest."""

_latest_rules = lru_cache(2)(Rules)
"""The live and the held-back ones are read once for all the queries that are tried with them."""


@dataclass(frozen=True)
class TrialHit:
    """A document on a first page of results.

    Attributes:
        document: Its number, from 0.
        title: Its title, or else its file and its number.
        parts: A short passage in pieces, each with why it matches: `"query"`, `"rule"` or `""`.
        is_added: The query finds it only with the rules.
        place: The passage's page, slide or row, such as "page 3", if the format has any.

    Example:
        >>> rarevec.TrialHit(0, "Notes", (("An ", ""), ("otter", "query")), False).passage
        'An otter'
    """

    document: int
    title: str
    parts: tuple[tuple[str, str], ...]
    is_added: bool
    place: str = ""

    @property
    def passage(self) -> str:
        """The text of its `parts`."""
        return "".join(text for text, _ in self.parts)


@dataclass(frozen=True)
class SynonymTrial:
    """What a query finds without and with the rules.

    Attributes:
        before: The first ten documents without the rules.
        after: The first ten with them.
        found: How many documents it finds without the rules.
        added: How many it finds only with them.
        lost: How many it finds only without them.
        note: Which rules apply, and which would if they were not held back.

    Example:
        >>> rarevec.SynonymTrial((), (), found=3, added=2, lost=0, note="").headings
        ('Without synonyms: 3 documents', 'With synonyms: 5 documents (2 added)')
    """

    before: tuple[TrialHit, ...]
    after: tuple[TrialHit, ...]
    found: int
    added: int
    lost: int
    note: str

    @property
    def headings(self) -> tuple[str, str]:
        """For the two lists, with their numbers of documents."""
        changes = f"{self.added:,} added" + (f", {self.lost:,} lost" if self.lost else "")
        after = counted(self.found + self.added - self.lost, "document")
        return (
            f"Without synonyms: {counted(self.found, 'document')}",
            f"With synonyms: {after} ({changes})",
        )


def check_query(query: str) -> None:
    if not isinstance(query, str) or not query.strip():
        raise SettingError("Give a query to try: a text with at least one word.")
    if len(query) > MAX_QUERY:
        raise SettingError(f"The query has over {MAX_QUERY:,} characters, which is the limit.")


def try_query(
    search: TrialSearch,
    query: str,
    groups: Sequence[ListedGroup],
    previewed: SynonymGroup | None = None,
) -> SynonymTrial:
    """Without any rule, and with those of the live `groups`.

    If the group `previewed` is held back, it is tried as if it were accepted.
    """
    check_query(query)
    preview = [
        replace(listed, decision=Decision.ACCEPTED)
        for listed in groups
        if listed.group == previewed and listed.status == GroupStatus.HELD_BACK
    ]
    if preview:
        groups = [*preview, *(listed for listed in groups if listed.group != previewed)]
    rules, held_back = _rules(groups, GroupStatus.LIVE), _rules(groups, GroupStatus.HELD_BACK)
    before, after = search.matches(query), search.matches(query, rules)
    typed, clauses = set(stems(query)), list(rules.clauses(query))

    def page(matches: Matches, terms: Iterable[str]) -> tuple[TrialHit, ...]:
        documents, phrases = matches.first_page(), set(map(rule_stems, terms))
        is_added = ~is_among(documents, before.documents)
        hits = []
        for at, is_new in zip(documents.tolist(), is_added.tolist(), strict=True):
            parts, place = _passage(search, at, phrases, typed)
            hits.append(TrialHit(at, _title(search.index, at), parts, is_new, place))
        return tuple(hits)

    applied = _described(clauses)
    note = f"Applied: {applied}" if applied else "No live rule applies to this query."
    if preview and applied:
        note = f"If you accept this rule: {applied}"
    if not typed and not len(after.documents):
        note = "A search engine finds no word in this query. It leaves out stop words and signs."
    if lost := before.count_without(after):
        note += " Under a rule, a term of several words needs them all."
    whole = search.as_one_word([term for clause in clauses for term in clause.terms]).documents
    added = after.documents[~is_among(after.documents, before.documents)]
    if apart := int(np.count_nonzero(~is_among(added, whole))):
        note += (
            f" In {apart:,} of the added documents the words stand apart. The set-up at the top of "
            "the exported file leaves those out."
        )
    if waiting := _described(held_back.clauses(query)):
        note += f" Held back: {waiting}"
    return SynonymTrial(
        page(before, standard_tokens(query)),
        page(after, (term for clause in clauses for term in clause.terms)),
        len(before.documents),
        after.count_without(before),
        lost,
        note,
    )


def tally_queries(
    search: TrialSearch, queries: Sequence[str], groups: Sequence[ListedGroup], monitor: Monitor
) -> str:
    """Tells how many of the queries find little, without and with the live rules."""
    rules = _rules(groups, GroupStatus.LIVE)

    @cache
    def finds_nothing(terms: tuple[str, ...]) -> bool:
        return any(map(rule_stems, terms)) and not len(search.of_terms(terms).documents)

    @lru_cache(_QUERIES_KEPT)
    def finds_little(query: str, rules: Rules) -> bool:
        return any(finds_nothing(clause.terms) for clause in rules.clauses(query))

    before = after = 0
    for query in monitor.track(queries, "Trying the queries", "queries"):
        if finds_little(query, NO_RULES):
            before, after = before + 1, after + finds_little(query, rules)
    return (
        f"With a word that finds nothing: {before:,}. "
        f"Of those, mended by the live rules: {before - after:,}."
    )


def _rules(groups: Sequence[ListedGroup], status: GroupStatus) -> Rules:
    return _latest_rules(tuple(listed.group for listed in groups if listed.status == status))


def _described(clauses: Iterable[Clause]) -> str:
    """Such as "dvt → deep vein thrombosis.", or nothing."""
    others = {
        typed: dict.fromkeys(term.replace("’", "'") for term in terms if term != typed)
        for typed, terms in clauses
    }
    rules = "; ".join(f"{typed} → {', '.join(own)}" for typed, own in others.items() if own)
    return rules and f"{rules}."


def _title(index: TrialIndex, number: int) -> str:
    file, document = next(written_text(index.corpus).document(number))
    return " ".join(document.title.split()) or f"{file}, document {number}"


def _passage(
    search: TrialSearch, document: int, phrases: Set[tuple[str, ...]], typed: Set[str]
) -> tuple[tuple[tuple[str, str], ...], str]:
    """Around the rarest term that the document has, and its page. What a rule added comes first."""
    index = search.index
    start, stop = index.starts[document : document + 2].tolist()
    places = {stem: index.places(stem, start, stop) for stem in chain.from_iterable(phrases)}
    matched = [own for own in phrases if own and all(len(places[stem]) for stem in own)]

    def rarest(phrase: Iterable[str]) -> tuple[bool, int, str]:
        return min((stem in typed, len(search.counts(stem).documents), stem) for stem in phrase)

    phrase = min(sorted(matched), key=rarest)
    stem = rarest(phrase)[-1]
    # Its words may stand anywhere, but a use of them in a row is the one to show.
    at = phrase.index(stem)
    in_row = [is_among(places[stem] + other - at, places[own]) for other, own in enumerate(phrase)]
    neighbours = np.sum(in_row, axis=0)
    best = places[stem][neighbours == neighbours.max()]
    text, middle, page = index.locate(int(best[len(best) // 2]))  # The first is often in a menu.
    return tuple(_marked(_around(text, middle), set(chain.from_iterable(matched)), typed)), page


def _around(text: str, middle: int) -> str:
    start, stop = max(middle - _CHARACTERS_BEFORE, 0), middle + _CHARACTERS_AFTER
    before, after = (re.sub(r"\s+", " ", part) for part in (text[start:middle], text[middle:stop]))
    if start:
        before = "…" + before.split(" ", 1)[-1]
    return before + (after.rsplit(" ", 1)[0] + "…" if stop < len(text) else after.rstrip())


def _marked(text: str, searched: Set[str], typed: Set[str]) -> Iterator[tuple[str, str]]:
    done = 0
    for stem, start, stop in stem_spans(text):
        if stem in searched:
            yield text[done:start], ""
            yield text[start:stop], "query" if stem in typed else "rule"
            done = stop
    yield text[done:], ""
