"""What a starter knows of the words of a corpus and of its queries."""

from rarevec.model.space import Space
from rarevec.model.word_languages import in_dictionary
from rarevec.terms.stemmed import StemmedCorpus
from rarevec.vectors.arrays import Floats

_PHRASE_SHARE = 0.1
"""A guess at a phrase's share of its rarest word's uses, since the base counts no phrases."""


class GeneralWords:
    def __init__(self, space: Space, text: StemmedCorpus) -> None:
        self.space, self._text = space, text

    def is_defined(self, word: str) -> bool:
        return in_dictionary(word, self._text.pack)

    def in_general(self, word: str) -> Floats | None:
        """Its direction in the base."""
        row = self.space.row(word)
        return None if row is None else self.space.directions([row])[0]

    def general_share(self, word: str) -> float:
        """Of all the tokens of general text."""
        row = self.space.row(word)
        return 0.0 if row is None else float(self.space.counts[row] / self.space.total_count)

    def keyness(self, term: str) -> float:
        """How many times as often as general text the corpus uses it."""
        least, words = 1 / self._text.corpus.distinct.tokens, term.split()
        uses = self._text.counts.get(term) or self._text.uses(term) or 1
        general = min(map(self.general_share, words)) * (_PHRASE_SHARE if words[1:] else 1)
        return uses * least / max(general, least)

    def plain_forms(self, term: str) -> list[str]:
        """Itself, and what it might be without its ending."""
        endings, key = self._text.pack.inflections, self._text.key
        cut = (term.removesuffix(old) + new for old, new in endings if term.endswith(old))
        return [term, *(form for form in cut if len(form) > 2 and key(form) == key(term))]
