"""What an encoder is made from: a corpus's passages and tokens, and its words' vectors."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import Stemmer
from scipy import sparse

from rarevec.corpus.encoded import Corpus
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.model.space import row_chunks
from rarevec.monitor import Monitor
from rarevec.retrieval.passages import CutCorpus
from rarevec.retrieval.tokens import Splitter, TokenSet, splitter_for
from rarevec.terms.term import Terms
from rarevec.text.word_index import tracked
from rarevec.text.words import HAN_RUN, script_converter
from rarevec.vectors.arrays import Doubles, Floats, Longs, lengths

_ONE_WORD = re.compile("['./]")
"""A contraction, or a name such as "i/o", means more than its parts do."""
_OF_AN_EDIT = 1000
"""An edited word outweighs the other forms of its stem so many times."""


@dataclass(frozen=True, eq=False)
class Material:
    corpus: Corpus
    terms: Terms
    base: Model
    added: Mapping[str, Floats]
    """The vectors of the project's words, which replace the base's."""
    edited: Set[str]
    """Those of them that the user has edited."""

    @cached_property
    def fingerprint(self) -> str:
        """Of all but the corpus."""
        known = [Stemmer.version(), self.base.vectors_fingerprint]
        if (pack := language_pack(self.corpus.files.language)).is_packed:
            # They decide the lemmas and the parts of compounds.
            known += pack.starter().vectors_fingerprint, *sorted(pack.rules.stop_words)
        known += *sorted(self.terms.in_capitals), "", *sorted(self.edited)
        digest = hashlib.sha256(ascii(known).encode())
        for word in sorted(self.added):
            digest.update(ascii(word).encode() + self.added[word].tobytes())
        return digest.hexdigest()

    @cached_property
    def passages(self) -> CutCorpus:
        return CutCorpus(self.corpus)

    @property
    def splitter(self) -> Splitter:
        return splitter_for(self.corpus.files.language)

    @cached_property
    def tokens(self) -> TokenSet:
        """Every word of the corpus and of its titles, and each phrase that has a vector."""
        language, words = self.splitter.language, self.corpus.words
        titled = chain.from_iterable(map(language.tokenize, self.passages.titles()))
        compounds = (w for w in words if _ONE_WORD.search(w) or ("-" in w and w in self.base))
        phrases = [*compounds, *self._with_inflections(sorted(self.added))]
        if language.code == "zh":  # The corpus's words are in one script, and its text is not.
            chinese = list(filter(HAN_RUN.match, chain(words, phrases)))
            phrases += chain(chinese, map(script_converter("s2t"), chinese))
        capitals = (word for word in self.terms.in_capitals if word.lower() in language.stop_words)
        return TokenSet(self.splitter, chain(words, titled), phrases, capitals)

    @cached_property
    def uses(self) -> Doubles:
        """Of each of `tokens` as a word of the corpus, or as a part of one."""
        uses, splitter, ids = np.zeros(len(self.tokens.tokens)), self.splitter, self.tokens.ids
        for word, count in zip(self.corpus.words, self.corpus.counts.tolist(), strict=True):
            token, pieces = splitter.split(word)
            for piece in chain(pieces, *map(splitter.parts, pieces)):
                uses[ids[piece]] += count
            if len(pieces) > 1 and HAN_RUN.match(token) and token in ids:
                uses[ids[token]] += count
        return uses

    @cached_property
    def _added_by_token(self) -> dict[str, str]:
        """Of "WHO" and "who", the second has the token, unless it is not listed."""
        capitals = self.tokens.capitals
        words = sorted(self.added, key=lambda word: (word in self.edited, word))
        return {word if word in capitals else self.splitter.split(word)[0]: word for word in words}

    def vector(self, token: str) -> Floats | None:
        """The project's, or else the base's."""
        return next(iter(self.vectors(token)), None)

    def vectors(self, token: str) -> list[Floats]:
        """The project's and then the base's, of those that it has."""
        word, row = self._added_by_token.get(token), self._base_row(token)
        own = [] if word is None else [self.added[word]]
        return own if row < 0 else [*own, self.base.matrix[row]]

    def base_rows(self, tokens: TokenSet, monitor: Monitor) -> Longs:
        """That of each token, or -1."""
        looked_up = map(self._base_row, tracked(tokens.tokens, "Looking up the words", monitor))
        return np.fromiter(looked_up, np.int64, len(tokens.tokens))

    def _base_row(self, token: str) -> int:
        """The base's "who" does not stand for "WHO"."""
        if " " not in token:
            row = None if token.isupper() else self.base.find_folded(token)
        else:
            found = (self.base.find_folded(token.replace(" ", joint)) for joint in "-_'")
            row = next((row for row in found if row is not None), None)
        return -1 if row is None else row

    def edited_tokens(self, tokens: TokenSet) -> list[int]:
        edited = (token for token, word in self._added_by_token.items() if word in self.edited)
        return [tokens.ids[token] for token in edited if token in tokens.ids]

    def directions(
        self, tokens: TokenSet, base_rows: Longs, uses: Doubles, monitor: Monitor
    ) -> tuple[Longs, Floats]:
        """The stems that have a vector, and the mean direction of each one's tokens.

        A token counts by the root of its `uses`.
        """
        space, pull = self.base.space(monitor), np.sqrt(uses + 1).astype(np.float32)
        pull[self.edited_tokens(tokens)] *= _OF_AN_EDIT
        listed = {tokens.ids[t]: w for t, w in self._added_by_token.items() if t in tokens.ids}
        numbers = np.union1d(np.flatnonzero(base_rows >= 0), np.array([*listed], np.int64))
        directions = np.empty((len(numbers), self.base.dim), np.float32)
        for block in row_chunks(directions):
            monitor.check()
            directions[block] = space.direction(self.base.matrix[base_rows[numbers[block]]])
        for number, word in listed.items():
            directions[numbers.searchsorted(number)] = space.direction(self.added[word])
        stems, places = np.unique(tokens.own_stems[numbers], return_inverse=True)
        entries = pull[numbers], (places, np.arange(len(numbers)))
        sums = sparse.csr_array(entries, (len(stems), len(numbers))) @ directions
        sums /= lengths(sums)[:, None]
        return stems, sums

    def _with_inflections(self, phrases: Iterable[str]) -> Iterator[str]:
        """Each, and its other forms: those that the corpus has, with any form of the last word."""
        splitter, forms = self.splitter, defaultdict[str, list[str]](list)
        for word, stem in zip(self.corpus.words, splitter.stems(self.corpus.words), strict=True):
            forms[stem].append(word)
        for phrase in phrases:
            yield phrase
            token, words = splitter.split(phrase)
            if len(words) > 1 and (start := token.removesuffix(words[-1])).endswith(" "):
                yield from (start + form for form in forms[splitter.stems(words[-1:])[0]])
