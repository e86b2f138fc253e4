"""One-way rules from the words of queries that find little to the words of the corpus."""

from collections import Counter
from collections.abc import Sequence

from rarevec.monitor import Monitor
from rarevec.terms.analyzer import stems
from rarevec.terms.synonyms import Reason, SynonymGroup
from rarevec.terms.term import Terms
from rarevec.text.speller import Speller
from rarevec.text.words import fold, tokenize


def query_groups(queries: Sequence[str], terms: Terms, monitor: Monitor) -> list[SynonymGroup]:
    corpus = terms.corpus
    known = {stem for word in corpus.words for stem in stems(word)}
    speller = Speller(list(map(fold, corpus.words)), corpus.counts)
    asked = Counter(word for query in queries for word in dict.fromkeys(tokenize(query)))
    groups = []
    for word, count in monitor.track(asked.most_common(), "Trying the queries", "words"):
        if not known.issuperset(stems(word)) and (meant := speller.meant(word)):
            evidence = f"Another spelling; in {count:,} of the queries"
            groups.append(SynonymGroup((word, meant[0][0]), Reason.QUERY, evidence))
    return groups
