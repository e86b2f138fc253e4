"""One-way rules from the words of queries that find little to the corpus's own terms.

Nothing here can reach a source: all evidence is the corpus, the starter and the shipped glossary.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from rarevec.adaptation.model import AdaptedModel
from rarevec.inference.missing import usual_min_count
from rarevec.monitor import Monitor
from rarevec.terms.analyzer import STOP_WORDS
from rarevec.terms.general_words import GeneralWords
from rarevec.terms.meanings import Meanings
from rarevec.terms.query_abbreviations import Abbreviations
from rarevec.terms.query_spellings import Respeller
from rarevec.terms.query_synonyms import OtherNames
from rarevec.terms.stemmed import StemmedCorpus
from rarevec.terms.synonyms import Reason, SynonymGroup
from rarevec.terms.term import Terms

_TOKENS_PER_USE = 50_000
"""A word finds little if it has one use, and at most one more for so many tokens of the corpus."""
_MOST_FEW_USES = 15
"""However large the corpus, more uses fill a page of results."""
_LEAST_GAIN = 5
"""How many times as often as the query's term the corpus must use the one that is proposed."""
_LONGEST_EXPRESSION = 4
"""Words."""
_MOST_NEIGHBOURS = 5
"""Of a word: the commonest phrases of the queries that it stands in."""
_STAGE = "Trying the queries"


def query_groups(
    queries: Sequence[str], terms: Terms, learn: Callable[[], AdaptedModel], monitor: Monitor
) -> list[SynonymGroup]:
    """Those for the most queries first.

    `learn` gives the starter as the corpus adapts it. It is called only if there is a glossary.
    """
    if not queries:
        return []
    text = StemmedCorpus(terms.corpus, monitor)
    log = _Log(queries, text, monitor)
    meanings = Meanings(learn(), text) if text.pack.has_glossary else None
    proposer = _Proposer(text, terms, meanings, log, monitor)
    found: dict[str, tuple[str, str]] = {}
    for term in monitor.track(log.asked, _STAGE, "terms"):
        if proposal := proposer.proposal(term):
            found[term] = proposal
    return [
        SynonymGroup((term, own), Reason.QUERY, _describe(why, log.asked[term]))
        for term, (own, why) in sorted(found.items(), key=lambda rule: -log.asked[rule[0]])
    ]


def _finds_little(term: str, text: StemmedCorpus) -> bool:
    few = min(1 + text.corpus.distinct.tokens // _TOKENS_PER_USE, _MOST_FEW_USES)
    return text.uses(term) <= few


def _describe(why: str, queries: int) -> str:
    return f"{why}; in {queries:,} {'query' if queries == 1 else 'queries'}"


class _Log:
    """The words of the queries, and their runs of words that might be an expression."""

    def __init__(self, queries: Sequence[str], text: StemmedCorpus, monitor: Monitor) -> None:
        self._text = text
        self.asked = Counter[str]()
        """In how many queries each is."""
        for query, count in monitor.track(Counter(queries).items(), _STAGE, "queries"):
            tokens = " ".join(text.pack.rules.tokenize(query))
            words = tokens.replace("-", " ").replace("/", " ").split()
            for term in dict.fromkeys(self._terms(words)):
                self.asked[term] += count

    @cached_property
    def neighbours(self) -> dict[str, list[tuple[str, str]]]:
        """For each word and each pair of words, a word before it or else one after it."""
        found = defaultdict[str, list[tuple[str, str]]](list)
        for term, _ in self.asked.most_common():
            if 1 < len(words := term.split()) < 4:
                first, *middle, last = words
                for rest, around in (
                    ([*middle, last], (first, "")),
                    ([first, *middle], ("", last)),
                ):
                    known = found[" ".join(rest)]
                    if len(known) < _MOST_NEIGHBOURS and not self._text.is_stop_word(max(around)):
                        known.append(around)
        return found

    def _terms(self, words: Sequence[str]) -> Iterator[str]:
        is_stop_word = self._text.is_stop_word
        for start, word in enumerate(words):
            if not is_stop_word(word) and any(map(str.isalpha, word)):
                yield word
            if word not in STOP_WORDS:
                yield from (
                    " ".join(words[start:stop])
                    for stop in range(start + 2, min(start + _LONGEST_EXPRESSION, len(words)) + 1)
                    if stop == start + 2
                    or not (is_stop_word(word) or is_stop_word(words[stop - 1]))
                )


class _Proposer:
    def __init__(
        self,
        text: StemmedCorpus,
        terms: Terms,
        meanings: Meanings | None,
        log: _Log,
        monitor: Monitor,
    ) -> None:
        general: GeneralWords | None = meanings
        if text.pack.is_packed:
            general = GeneralWords(text.pack.starter().space(monitor), text)
        self._text, self._log, self._spellings = text, log, Respeller(text, general)
        self._least_uses = usual_min_count(text.corpus.distinct.tokens)
        self._abbreviations = meanings and Abbreviations(text, terms, meanings, monitor)
        self._other_names = meanings and OtherNames(text, terms, meanings, monitor)
        # The glossary ignores spaces, so that "me a" would be taken for "MEA".
        ends = ((term, term.split()) for term in log.asked if " " in term)
        runs = [
            term for term, words in ends if not any(map(text.is_stop_word, (words[0], words[-1])))
        ]
        self._expressions = meanings.defined_among(runs, monitor) if meanings else set()

    def proposal(self, term: str) -> tuple[str, str] | None:
        """The corpus's term and the reason, by the surest kind of evidence that gives one."""
        text = self._text
        for why, found in self._ways(term):
            for own in found:
                least = max(_LEAST_GAIN * text.uses(term), self._least_uses)
                if text.key(own) != text.key(term) and text.uses(own) >= least:
                    return own, why
        return None

    def _ways(self, term: str) -> Iterator[tuple[str, Iterable[str]]]:
        """A word that is only written otherwise needs a rule even if it finds more than little."""
        spellings, abbreviations = self._spellings, self._abbreviations
        other_names = self._other_names
        phrases = self._log.neighbours.get(term, [])
        if " " in term:
            yield "The text writes it as one word", spellings.together(term)
        else:
            yield "Another spelling", spellings.regional(term)
            yield "The text writes it apart", spellings.apart(term)
            if not _finds_little(term, self._text):
                return
            yield "A slip, or another spelling", spellings.corrected(term)
        if abbreviations and other_names:
            yield "The text abbreviates it", abbreviations.shortened(term)
            if " " not in term:
                yield "The text writes it out", abbreviations.written_out(term, phrases)
            if " " not in term or (term in self._expressions and _finds_little(term, self._text)):
                yield (
                    "A synonym, by the glossary and the text's use of it",
                    other_names.of(term, phrases),
                )
