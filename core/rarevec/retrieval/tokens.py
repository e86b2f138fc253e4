"""The tokens of an encoder, the stems that they stand for, and the tokenizer that finds them.

The tokenizer is made of the stock parts of the `tokenizers` library, so that any program can run
it from its file. A phrase is one token, which stands for its own stem and for those of its words.
So does a compound, in a language that writes it as one word.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import Stemmer
from scipy import sparse
from tokenizers import (
    AddedToken,
    PreTokenizedString,
    Regex,
    Tokenizer,
    models,
    normalizers,
    pre_tokenizers,
)

from rarevec.model.language_pack import language_pack
from rarevec.retrieval.compounds import Compounds
from rarevec.retrieval.encoder import count_tokens
from rarevec.text.language import Language, get_language
from rarevec.text.word_index import in_chunks
from rarevec.text.words import HAN_RUN
from rarevec.vectors.arrays import Longs

UNKNOWN = "[UNK]"
"""Token 0, which stands for no stem."""

_DROPPED = (
    r"https?://\S+"
    r"|['’]s\b"
    r"|[\u00ad\u2060\ufeff\ufe0e\ufe0f\u0307™²³¹⁰⁴-⁹]"  # Unseen or raised signs; İ's dot.
    r"|[\u0640\u064b-\u0652\u0670\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]"  # Vowel marks.
)
_GAP = r"[\s_'’\u200b\u2010\u2011\u2013-]{2,}|[^\S ]|[_'’\u200b\u2010\u2011\u2013-]"
_RUN = r"[^\W\p{Han}]+"
_WORD = (
    r"\p{L}(?:\.\p{L}\b)+"  # u.s.a
    r"|\p{Latin}(?:\+\+|#)(?!\w)"  # c++, c#
    rf"|{_RUN}(?:(?:&|(?<=\d)[.,](?=\d)){_RUN})*"  # otter, at&t, 3.14
    r"|[\p{Han}\u2600-\u27bf🌀-🫿]"  # One character, or one emoji.
)


class LocatedWord(NamedTuple):
    text: str
    """As a token spells it."""
    stem: str
    start: int
    stop: int
    is_phrase: bool = False
    is_part: bool = False
    """Of the compound that stands there."""


class Splitter:
    """The tokenizer's rules for a language, applied to single words and phrases."""

    def __init__(self, language: Language) -> None:
        self.language, pack = language, language_pack(language.code)
        self._table = table = pack.word_table
        self._compounds = Compounds(pack, table) if table and language.joints else None
        steps = [
            normalizers.Lowercase(),
            normalizers.Replace(Regex(_DROPPED), ""),
            normalizers.NFKC(),
            normalizers.Replace(Regex(_GAP), " "),
        ]
        if (small_i := language.normalise("I")) != "i":
            steps.insert(0, normalizers.Replace("I", small_i))
        self.normalizer = normalizers.Sequence(steps)
        self.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "removed", invert=True)

    def split(self, word: str) -> tuple[str, list[str]]:
        """Its spelling as one token, and the words in that."""
        if word.isascii() and word.isalnum() and word.islower():
            return word, [word]
        token = self.normalizer.normalize_str(word).strip()
        found = self.pre_tokenizer.pre_tokenize_str(token)
        words = [piece for piece, _ in found]
        if HAN_RUN.fullmatch(joined := "".join(words)) or len(words) < 2:
            return joined, words
        return token[found[0][1][0] : found[-1][1][1]], words

    def locate(self, text: str) -> list[LocatedWord]:
        """Its single words, whether or not they are known, and then their parts."""
        pieces = PreTokenizedString(text)
        pieces.normalize(self.normalizer.normalize)
        self.pre_tokenizer.pre_tokenize(pieces)
        found = pieces.get_splits(offset_referential="original", offset_type="char")
        stems = self.stems([word for word, *_ in found])
        words = [
            LocatedWord(w, stem, *span) for (w, span, _), stem in zip(found, stems, strict=True)
        ]
        return words + [
            LocatedWord(part, stem, word.start, word.stop, is_part=True)
            for word in words
            if (parts := self.parts(word.text))
            for part, stem in zip(parts, self.stems(parts), strict=True)
        ]

    def parts(self, word: str) -> tuple[str, ...]:
        """Those of a single word that is a compound."""
        found = self._compounds.parts(word) if self._compounds else ()
        return tuple(filter(str.isalpha, found)) if found else ()

    def stems(self, words: Sequence[str]) -> list[str]:
        """By Snowball, for the languages that it has, and of the lemma if the pack has one."""
        try:
            stemmer = Stemmer.Stemmer(self.language.code, 0)
        except KeyError:
            return list(map(self.language.normalise, words))
        if table := self._table:
            words = [(table.lemma(word) or word).lower() for word in words]
        return [stem for chunk in in_chunks(words) for stem in stemmer.stemWords(chunk)]


@cache
def splitter_for(code: str) -> Splitter:
    return Splitter(get_language(code))


class TokenSet:
    """Numbered tokens and stems.

    Args:
        words: They are split into tokens.
        phrases: So are these, and each is a token too. One word with an apostrophe stays whole.
        capitals: Words such as "WHO", which are tokens only in capitals.
    """

    def __init__(
        self,
        splitter: Splitter,
        words: Iterable[str],
        phrases: Iterable[str],
        capitals: Iterable[str] = (),
    ) -> None:
        self.splitter, self.capitals = splitter, sorted(capitals)
        singles = dict.fromkeys(chain.from_iterable(splitter.split(word)[1] for word in words))
        self.phrases: dict[str, list[str]] = {}
        """The words of each token that has several."""
        self.contractions: set[str] = set()
        """Those of them that stand for no stem but their own."""
        for phrase in phrases:
            token, own = splitter.split(phrase)
            singles.update(dict.fromkeys(own))
            if len(own) > 1:
                self.phrases[token] = own
                if len(own) == 2 and "'" in phrase and " " not in phrase and "-" not in phrase:
                    self.contractions.add(token)
        singles.update(dict.fromkeys(word.lower() for word in self.capitals))
        self._parts = {word: parts for word in singles if (parts := splitter.parts(word))}
        singles.update(dict.fromkeys(chain.from_iterable(self._parts.values())))
        self.tokens = [UNKNOWN, *singles, *self.phrases, *self.capitals]
        self.ids = {token: number for number, token in enumerate(self.tokens)}
        stem_of = dict(zip(singles, splitter.stems(list(singles)), strict=True))
        for token, own in self.phrases.items():
            stem_of[token] = ("" if HAN_RUN.match(token) else " ").join(
                map(stem_of.__getitem__, own)
            )
        self._stem_names = [stem_of.get(token, token) for token in self.tokens]
        self.stems = {name: at for at, name in enumerate(dict.fromkeys(self._stem_names))}
        self.own_stems: Longs = np.array([*map(self.stems.__getitem__, self._stem_names)])
        """For each token, the number of its stem as a whole."""

    def extended(self, kept: Iterable[str], words: Iterable[str]) -> "TokenSet":
        """Only the `kept` tokens, with a token for each of `words`."""
        spelled = (t.replace(" ", "'") if t in self.contractions else t for t in kept)
        return TokenSet(self.splitter, (), chain(spelled, words), self.capitals)

    def is_phrase(self, token: str) -> bool:
        """Not a contraction, nor a Chinese word."""
        return token in self.phrases and not (token in self.contractions or HAN_RUN.match(token))

    def locate(self, text: str) -> list[LocatedWord]:
        """A word for each stem that `count_stems` counts, and for each unknown one, in order."""
        words, found = self.splitter.locate(text), self.tokenizer.encode(text)
        for number, (start, stop) in zip(found.ids, found.offsets, strict=True):
            if (token := self.tokens[number]) in self.contractions:
                words = [word for word in words if not start <= word.start < stop]
            if token in self.phrases or token in self.capitals:
                stem = self._stem_names[number]
                words.append(LocatedWord(token, stem, start, stop, self.is_phrase(token)))
        return sorted(words, key=lambda word: word.start)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """The language's as tokens, and their contractions."""
        listed = {self.splitter.split(word)[0] for word in self.splitter.language.stop_words}
        return frozenset(listed | {t for t in self.contractions if self.phrases[t][0] in listed})

    @cached_property
    def to_stems(self) -> sparse.csr_array:
        """A row for each token, with a 1 for each stem that it stands for."""
        rows, parts = list(range(1, len(self.tokens))), list(range(1, len(self.tokens)))
        for token in chain(self.phrases, self.capitals, self._parts):
            words = [] if token in self.contractions else self.phrases.get(token, [token.lower()])
            within = [part for word in words for part in self._parts.get(word, ())]
            words = within if token in self._parts else words + within
            rows += [self.ids[token]] * len(words)
            parts += map(self.ids.__getitem__, words)
        entries = np.ones(len(rows), np.float32), (rows, self.own_stems[parts])
        return sparse.csr_array(entries, (len(self.tokens), len(self.stems)))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer(models.WordLevel(self.ids, UNKNOWN))
        tokenizer.normalizer = self.splitter.normalizer
        tokenizer.pre_tokenizer = self.splitter.pre_tokenizer
        tokenizer.add_tokens(
            [AddedToken(token, single_word=not HAN_RUN.match(token)) for token in self.phrases]
            + [AddedToken(word, single_word=True, normalized=False) for word in self.capitals]
        )
        return tokenizer

    def count_stems(self, texts: Sequence[str]) -> sparse.csr_array:
        """A row for each text."""
        return count_tokens(self.tokenizer, texts) @ self.to_stems
