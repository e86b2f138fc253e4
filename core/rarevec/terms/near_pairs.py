"""Pairs of a corpus's words that are near in meaning."""

from collections.abc import Mapping
from math import inf

from rarevec.inference.neighbours import NeighbourFinder
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.search.glossary import Glossary
from rarevec.terms.synonyms import Reason, SynonymGroup
from rarevec.terms.term import TermKind, Terms
from rarevec.text.words import fold, parts
from rarevec.vectors.arrays import Floats

_Pair = tuple[str, str, float]

_CANDIDATES, _LEAST_COSINE, _MOST_NEAR = 10, 0.5, 300


def near_groups(
    vectors: Mapping[str, Floats], finder: NeighbourFinder, terms: Terms, monitor: Monitor
) -> list[SynonymGroup]:
    """Near words that a dictionary gives as synonyms, then pairs that are each other's nearest."""
    found = finder.nearest(vectors, _CANDIDATES, monitor)
    has_glossary = language_pack(terms.corpus.files.language).has_glossary
    glossary, listed, best = Glossary(), list[_Pair](), dict[str, tuple[str, float]]()
    for word, nearest in monitor.track(found.items(), "Finding synonyms", "words"):
        others = [each for each in nearest if _may_be_synonyms(word, each[0], terms)]
        senses = glossary.senses(word) if has_glossary and others else []
        names = {fold(name) for sense in senses for name in sense.synonyms}
        listed += ((word, other, cosine) for other, cosine in others if other in names)
        best[word] = others[0] if others else ("", 0.0)
    mutual = [
        (word, other, cosine)
        for word, (other, cosine) in best.items()
        if cosine >= _LEAST_COSINE and word < other and best.get(other, ("",))[0] == word
    ]

    def merit(pair: _Pair) -> float:
        return min(
            terms.by_form[word].score if word in terms.by_form else -inf for word in pair[:2]
        )

    # Of words that are no terms here, the glossary gives meanings that the corpus does not use.
    listed = [pair for pair in listed if merit(pair) >= 0]
    return [
        SynonymGroup((word, other), Reason.NEAR, f"{why}; cosine {cosine:.2f}")
        for pairs, why in ((listed, "Synonyms in the glossary"), (mutual, "Each other's nearest"))
        for word, other, cosine in sorted(pairs, key=merit, reverse=True)[:_MOST_NEAR]
    ]


def _may_be_synonyms(first: str, second: str, terms: Terms) -> bool:
    """Not if they are variants, or one is in the other. Two names or keywords are two things."""
    found = [terms.by_form.get(word) for word in (first, second)]
    if found[0] and found[0] is found[1]:
        return False
    if all(term and (term.kind == TermKind.NAME or not term.text.islower()) for term in found):
        return False
    shorter, longer = sorted(("".join(parts(word)) for word in (first, second)), key=len)
    return shorter not in longer
