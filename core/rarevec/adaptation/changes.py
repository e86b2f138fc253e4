"""Which words of the base adapting changes: those in another meaning, and those it seldom saw."""

from collections.abc import Iterator

from rarevec.adaptation.model import AdaptedModel, Naming
from rarevec.contexts.capitals import has_case_of
from rarevec.corpus.encoded import token_id
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.result import BARELY_KNOWN
from rarevec.text.words import parts
from rarevec.vectors.table import exact_row

_UNRELATED = 0.35
"""A cosine. An abbreviation that is further from its long form is another one in the base."""


class Changes:
    def __init__(self, model: AdaptedModel, inferrer: Inferrer, naming: Naming) -> None:
        self._model, self._text, self._space = model, model.text, model.words.space
        self._naming = naming
        defined = dict(self._abbreviations())
        otherwise = (token for token, cosine in defined.items() if cosine < _UNRELATED)
        self.shifted = dict.fromkeys([*model.shifted, *otherwise])
        self._variants = dict(self._case_variants())
        self.shifted_rows = frozenset(
            [*model.words.rows[list(self.shifted)].tolist(), *self._variants]
        )
        is_refining, pseudo_count = inferrer.settings.refine, inferrer.model.pseudo_count
        refined = [*defined, *self._barely_known(pseudo_count)] if is_refining else ()
        self.refined = dict.fromkeys(token for token in refined if token not in self.shifted)

    @property
    def words(self) -> list[str]:
        """The shifted, then those that the base seldom saw."""
        shifted, refined = (
            [self._text.words[token] for token in tokens] for tokens in (self.shifted, self.refined)
        )
        words, true_case = [*shifted, *self._variants.values(), *refined], self._naming.true_case
        return list(dict.fromkeys(true_case.get(word, word) for word in words))

    def main_form(self, word: str) -> str | None:
        """A more used form of the same word or term, whose meaning it shares."""
        if (token := token_id(self._text, word)) is not None:
            main = self._model.shifted.get(token, token)
            if self._text.counts[main] > self._text.counts[token]:
                return self._text.words[main]
        return self._naming.main_forms.get(word)

    def _abbreviations(self) -> Iterator[tuple[int, float]]:
        """The known words that the corpus defines, each with its cosine to its long form."""
        for word, long_form in self._naming.long_forms.items():
            token = token_id(self._text, word)
            if token is None or (row := int(self._model.words.rows[token])) < 0:
                continue
            bag = self._space.bag(((piece, 1.0) for piece in parts(long_form)), frozenset())
            yield token, float(bag.direction @ self._space.directions([row])[0]) if bag else 1.0

    def _case_variants(self) -> Iterator[tuple[int, str]]:
        """The base's other rows that a shifted token stands for, each with its spelling.

        One that the corpus never writes, and that is another word in the base, keeps its meaning.
        """
        text, words = self._text, self._model.words
        for token in self.shifted:
            own_row = int(words.rows[token])
            for spelling in words.with_capitals.get(text.words[token], ()):
                row = exact_row(self._space.base, spelling)
                if row is None or row == own_row or token_id(text, spelling) != token:
                    continue
                if has_case_of(text, token, spelling) or words.are_related(row, own_row):
                    yield row, spelling

    def _barely_known(self, pseudo_count: float) -> list[int]:
        """The words that the base seldom saw, and less often than the corpus uses them."""
        shared = self._model.words.shared
        seen, uses = self._space.counts[self._model.words.rows[shared]], self._text.distinct.counts
        tokens: list[int] = shared[
            (seen < BARELY_KNOWN) & (seen + pseudo_count < uses[shared])
        ].tolist()
        return tokens
