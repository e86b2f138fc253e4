"""Which words of the base adapting changes: those in another meaning, and those it seldom saw."""

from collections.abc import Collection, Iterator, Mapping

from rarevec.adaptation.model import AdaptedModel
from rarevec.contexts.capitals import has_case_of
from rarevec.corpus.encoded import token_id
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.result import BARELY_KNOWN
from rarevec.model.language_pack import language_pack
from rarevec.model.space import Bag
from rarevec.text.words import parts
from rarevec.vectors.table import exact_row

_UNRELATED = 0.15
"""A cosine. An abbreviation that is further from its long form is another one in the base."""


class Changes:
    def __init__(
        self, model: AdaptedModel, inferrer: Inferrer, long_forms: Mapping[str, str]
    ) -> None:
        self._model, self._text, self._space = model, model.text, model.words.space
        self._long_forms = long_forms
        # Words such as "following" fit their contexts badly everywhere, and mean nothing else here.
        vague = language_pack(inferrer.settings.language).term_rules.general
        shifted = (token for token in model.shifted if self._text.words[token] not in vague)
        self.shifted = dict.fromkeys([*shifted, *self._defined_otherwise()])
        self._variants = dict(self._case_variants())
        self.shifted_rows = frozenset(
            [*model.words.rows[list(self.shifted)].tolist(), *self._variants]
        )
        is_refining, pseudo_count = inferrer.settings.refine, inferrer.model.pseudo_count
        self.refined = dict.fromkeys(self._barely_known(pseudo_count) if is_refining else ())

    @property
    def words(self) -> list[str]:
        """The shifted, then those that the base seldom saw."""
        shifted, refined = (
            [self._text.words[token] for token in tokens] for tokens in (self.shifted, self.refined)
        )
        return list(dict.fromkeys([*shifted, *self._variants.values(), *refined]))

    def long_form(self, word: str, excluded: Collection[str] = ()) -> Bag | None:
        """The words of an abbreviation's long form, if the base has any."""
        if word not in self._long_forms:
            return None
        kept = (piece for piece in parts(self._long_forms[word]) if piece not in excluded)
        return self._space.bag(((piece, 1.0) for piece in kept), frozenset())

    def _defined_otherwise(self) -> Iterator[int]:
        """The abbreviations that stand for something else in the base, however seldom used."""
        for word in self._long_forms:
            token = token_id(self._text, word)
            if token is None or (row := int(self._model.words.rows[token])) < 0:
                continue
            bag = self.long_form(word)
            if bag and bag.direction @ self._space.directions([row])[0] < _UNRELATED:
                yield token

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
