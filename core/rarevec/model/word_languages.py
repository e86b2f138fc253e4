"""The language of a few words, such as a query or a list, by how often each language uses them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from math import log
from statistics import geometric_mean, median_low

from rarevec.model.language_pack import LanguagePack, language_pack
from rarevec.model.space import occurrences
from rarevec.text.language import DEFAULT_LANGUAGE, known_languages

_MOST_WORDS = 300
"""Of a long list, evenly spread."""
_KNOWN_SHARE = 0.8
"""If the usual language's dictionary has so many of the words, no other language is asked."""
_RARE_SHARE = 1e-6
"""Of running text. A rarer word in a pack's dictionary is often another language's."""
_UNSEEN_SHARE = 1e-8
"""Of running text: a little under that of a starter's rarest word."""
_COMPOUND_SHARE = 1e-6
"""Of an unseen word that is made of two in the dictionary."""
_OF_QUOTED_ENGLISH = 0.1
"""Times the share of an English word in another language's text, most of which quotes English."""
_SHORTEST_PART = 4
"""Letters. Shorter words are found in any string."""
_LONGEST_COMPOUND = 40
"""Letters."""
_LEAST_ODDS = 50
"""How many times as likely the words must be in another language."""
_MOST_ODDS_IF_LISTED = 20
"""Of a word in the usual language's dictionary, so that a false friend alone decides nothing."""
_LEAST_ODDS_OF_A_WORD = 2
"""The same on average, so that small differences do not add up over a long list."""


def likeliest_language(
    words: Iterable[str], usual: str, own_shares: Mapping[str, float] | None = None
) -> str:
    """The code of a language with a starter. It is `usual` unless another is plainly likelier.

    A word may be a phrase. `own_shares` say how often the user's text, which is in the usual
    language, has any of `words`. So its jargon and its loans speak for no other language.
    """
    pack, own = language_pack(usual), own_shares or {}
    asked = [word for word in dict.fromkeys(words) if any(map(str.isalpha, word))]
    asked = asked[:: len(asked) // _MOST_WORDS + 1]
    if not (asked and pack.has_starter):
        return usual
    home = _frequencies(pack)
    if sum(map(home.is_plainly_own, asked)) >= _KNOWN_SHARE * len(asked):
        return usual
    shares = {p.rules.code: [*map(_frequencies(p).share, asked)] for p in starter_packs()}
    at_home = shares.pop(pack.rules.code)

    def familiar_share(word: str, *elsewhere: float) -> float:
        """A new word that most languages use, such as a brand, is as usual here as there."""
        shared = 0 if _english().knows(word) else median_low(elsewhere)
        listed = max(elsewhere) / _MOST_ODDS_IF_LISTED if home.knows(word) else 0
        return max(own.get(word, 0), shared, listed)

    familiar = list(map(familiar_share, asked, *shares.values()))

    def log_odds(code: str) -> float:
        return sum(
            log(foreign / max(share, min(known, foreign)))
            for share, foreign, known in zip(at_home, shares[code], familiar, strict=True)
        )

    best = max(shares, key=log_odds)
    least_odds = max(log(_LEAST_ODDS), len(asked) * log(_LEAST_ODDS_OF_A_WORD))
    return best if log_odds(best) >= least_odds else usual


def in_dictionary(word: str, pack: LanguagePack) -> bool:
    """Whether it is an ordinary word of a language with a starter, and not a name or a loan."""
    return _frequencies(pack).knows(word)


def starter_packs() -> list[LanguagePack]:
    """Those of the languages that have a starter."""
    packs = (language_pack(language.code) for language in known_languages())
    return [pack for pack in packs if pack.has_starter]


class _WordFrequencies:
    """A packed language's come from its table of words, which loads no vectors."""

    def __init__(self, pack: LanguagePack) -> None:
        self._rules, self._classes, table = pack.rules, pack.word_classes, pack.word_table
        self._row = table.row if table else pack.starter().find_folded
        self._counts = table.counts if table else occurrences(pack.starter())
        self._is_packed = pack.is_packed
        self._total = int(self._counts.sum())

    def knows(self, word: str) -> bool:
        """Whether its dictionary has every token. Running text has words of any language."""
        return all(map(self._knows_token, self._tokens(word)))

    def is_plainly_own(self, word: str) -> bool:
        """A pack's dictionary also has rare loans, and the English words of well-known titles."""
        if not (self._is_packed and self.knows(word)):
            return self.knows(word)
        return self.share(word) >= max(_RARE_SHARE, _english().share(word) * _OF_QUOTED_ENGLISH)

    def share(self, word: str) -> float:
        """Of running text. For several tokens it is their mean, since languages split otherwise."""
        return geometric_mean([*map(self._share_of_token, self._tokens(word))] or [_UNSEEN_SHARE])

    def _tokens(self, word: str) -> list[str]:
        return [word.lower()] if word.isascii() and word.isalpha() else self._rules.parts(word)

    def _share_of_token(self, token: str) -> float:
        if (row := self._row(token)) is not None:
            share = int(self._counts[row]) / self._total
            is_quoted = not self._knows_token(token) and _english().knows(token)
            return _UNSEEN_SHARE + share * (_OF_QUOTED_ENGLISH if is_quoted else 1)
        is_compound = any(all(map(self._is_listed, pair)) for pair in self._halves(token))
        return _COMPOUND_SHARE if is_compound else _UNSEEN_SHARE

    def _halves(self, token: str) -> Iterator[tuple[str, str]]:
        """Only a language with joints makes compounds freely."""
        if self._rules.joints and len(token) <= _LONGEST_COMPOUND:
            for cut in range(_SHORTEST_PART, len(token) - _SHORTEST_PART + 1):
                for joint in ("", *self._rules.joints):
                    if len(first := token[:cut].removesuffix(joint)) >= _SHORTEST_PART:
                        yield first, token[cut:]

    def _knows_token(self, token: str) -> bool:
        return token in self._rules.stop_words or self._is_listed(token)

    def _is_listed(self, token: str) -> bool:
        row = self._row(token)
        return row is not None and self._classes is not None and bool(self._classes[row].any())


_frequencies = cache(_WordFrequencies)


def _english() -> _WordFrequencies:
    return _frequencies(language_pack(DEFAULT_LANGUAGE))
